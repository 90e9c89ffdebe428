//! The names by which Swift and Objective-C know each other's methods.

use codegraph_extract::Walker;
use codegraph_facts::{BindingFlags, Decl, DeclId, Expr, Space};

/// Swift cuts a selector's first piece at one of these, and makes the rest a label.
const PREPOSITIONS: [&str; 14] =
    ["With", "For", "From", "To", "At", "In", "On", "By", "Of", "Using", "After", "Before", "Into", "As"];

/// Binds a method under the other language's name for it. An edge that is found so is inferred.
pub fn bind_bridged(w: &mut Walker<'_>, decl: DeclId, bridged: &str, own: &str) {
    if bridged != own {
        let method = w.add(Expr::Decl(decl));
        let method = w.add(Expr::Inferred(method));
        w.bind_in(w.scope(), bridged, method, Space::FUNCTION, BindingFlags::empty());
    }
}

/// The selector of a Swift method with these labels.
pub fn selector_of<'t>(name: &str, labels: impl Iterator<Item = &'t str>) -> String {
    let mut selector = name.to_owned();
    for (index, label) in labels.enumerate() {
        if index == 0 && label != "_" {
            let capitalised: String =
                label.chars().take(1).flat_map(char::to_uppercase).chain(label.chars().skip(1)).collect();
            let has_preposition = name != "init" && word_starts(&capitalised).next() == Some(0);
            selector.extend([if has_preposition { "" } else { "With" }, &capitalised]);
        } else if label != "_" {
            selector.push_str(label);
        }
        selector.push(':');
    }
    selector
}

/// Where prepositions stand as words of their own.
fn word_starts(name: &str) -> impl Iterator<Item = usize> {
    let is_word = move |at: usize, word: &str| {
        name[at..].strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    name.char_indices().map(|(at, _)| at).filter(move |&at| PREPOSITIONS.iter().any(|word| is_word(at, word)))
}

/// The names that Swift may call a selector by. It drops words that only repeat a type, which is not known here.
pub fn swift_names(selector: &str) -> Vec<&str> {
    let first = selector.split(':').next().unwrap_or(selector);
    if is_initializer(first) {
        return vec![Decl::CONSTRUCTOR];
    }
    let verb = first.find(char::is_uppercase).filter(|_| selector.contains(':'));
    let cuts = word_starts(first).filter(|_| selector.contains(':')).chain(verb).filter(|&at| at > 0);
    let mut names: Vec<&str> = cuts.map(|at| &first[..at]).chain([first]).collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub fn is_initializer(selector: &str) -> bool {
    selector.strip_prefix("init").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}
