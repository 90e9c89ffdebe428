//! The phrases that text answers share.

use codegraph_facts::{FileFlags, FileId, NodeKind, words};
use codegraph_index::{NodeId, View};
use codegraph_languages::Language;
use codegraph_query::role::{Role, family};
use codegraph_query::source::clip;

/// Adds a formatted line to a string.
#[macro_export]
macro_rules! say {
    ($out:expr, $($format:tt)*) => {{
        let _ = ::std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
        $out.push('\n');
    }};
}

/// Where a symbol's name is, as `path:line`.
pub fn location(view: &View, id: NodeId) -> String {
    let node = view.node(id);
    let path = view.path(node.file);
    if node.kind == NodeKind::File { path.to_owned() } else { format!("{path}:{}", { view.symbol(id).name_line }) }
}

/// A symbol's qualified name and location.
pub fn located(view: &View, id: NodeId) -> String {
    match view.node(id).kind {
        NodeKind::File => location(view, id),
        _ => format!("{} {}", view.qualified_name(id), location(view, id)),
    }
}

/// A symbol's name where its path is already given.
pub fn label(view: &View, id: NodeId) -> String {
    if view.node(id).kind == NodeKind::File { "(top level)".to_owned() } else { view.qualified_name(id) }
}

/// A symbol's signature on one line, or else its kind and name.
pub fn signature(view: &View, id: NodeId, most: usize) -> String {
    let node = view.node(id);
    let text = view.facts(node.file).text(view.symbol(id).signature);
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.is_empty() { format!("{} {}", node.kind, view.name(id)) } else { clip(&text, most).into_owned() }
}

/// The first sentence of a symbol's documentation, if it is short enough to give whole.
pub fn summary(view: &View, id: NodeId, most: usize) -> Option<String> {
    let doc = view.facts(view.node(id).file).text(view.symbol(id).doc).split_whitespace().collect::<Vec<_>>().join(" ");
    let ends = |&(at, _): &(usize, &str)| doc[at + 2..].starts_with(char::is_uppercase);
    let sentence = &doc[..doc.match_indices(". ").find(ends).map_or(doc.len(), |(at, _)| at + 1)];
    (1..=most).contains(&sentence.len()).then(|| sentence.to_owned())
}

/// `1 call` or `2 calls`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `most` items joined by commas, and how many more there are.
pub fn some<T>(items: &[T], most: usize, show: impl FnMut(&T) -> String) -> String {
    let shown = items.iter().take(most).map(show).collect::<Vec<_>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}

/// A caller's own text, short enough to repeat.
pub fn quoted(text: &str) -> String {
    format!("`{}`", clip(text.trim().lines().next().unwrap_or_default(), 100))
}

/// Why some of a file's code may be missing from the index.
pub fn gap(flags: FileFlags) -> Option<&'static str> {
    if flags.contains(FileFlags::TOO_DEEP) {
        Some("code nested past the limit was left out")
    } else {
        flags.contains(FileFlags::SYNTAX_ERROR).then_some("the parser recovered from a syntax error")
    }
}

/// Names those of some files that were only partly parsed.
pub fn note_partial(out: &mut String, view: &View, files: impl IntoIterator<Item = FileId>) {
    let partial = files.into_iter().map(|file| view.file(file)).filter(|file| gap(file.flags).is_some());
    let mut paths: Vec<&str> = partial.map(|file| file.path).collect();
    paths.sort_unstable();
    paths.dedup();
    if !paths.is_empty() {
        say!(*out, "Partly parsed, so something may be missing: {}", some(&paths, 3, |path| (*path).to_owned()));
    }
}

pub fn is_production(path: &str) -> bool {
    Role::of_path(path) == Role::Production
}

/// Names the skipped files that `concerns` picks.
pub fn note_skipped(out: &mut String, view: &View, concerns: impl Fn(&str) -> bool) {
    let mut skipped = view.skipped();
    skipped.retain(|(path, _)| concerns(path));
    if !skipped.is_empty() {
        say!(*out, "Not indexed: {}", some(&skipped, 3, |(path, why)| format!("{path} ({why})")));
    }
}

/// Names the files that could hide a use or a definition of a name. `home` is a file that defines it.
pub fn note_gaps(out: &mut String, view: &View, name: &str, home: Option<FileId>) {
    let holders = words::terms_of(name).pop().into_iter().flat_map(|term| view.postings(term)).map(|it| it.file);
    note_partial(out, view, holders.filter(|&file| home.is_none_or(|home| family(view, file) == family(view, home))));
    let is_own = |path: &str| Role::of_path(path) != Role::Secondary;
    fn extension(path: &str) -> Option<&str> {
        path.rsplit_once('.').map(|(_, extension)| extension)
    }
    // A manifest that cannot be read leaves its language's imports unresolved.
    let steers = |path: &str, home| {
        Language::of_path(path).is_some_and(|it| it.is_manifest() && it.family() == family(view, home))
    };
    note_skipped(out, view, |path| {
        is_own(path) && home.is_none_or(|home| extension(path) == extension(view.path(home)) || steers(path, home))
    });
}
