//! From a name as a person writes it to the definitions that it means.

use codegraph_facts::{NodeKind, SymbolFlags, SymbolId};
use codegraph_index::{NodeId, View};
use rustc_hash::FxHashMap;

use crate::paths;
use crate::relations::{is_data, members, sort_by_prominence, supertypes, symbol_at};

/// One thing with a name. Its overloads and prototypes are all roots of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub id: NodeId,
    pub roots: Vec<NodeId>,
}

/// What a name means, likeliest first.
///
/// It takes `name`, `Type.name`, `module::Type::name`, `path::name`, `path:line`, a path, or a public id.
pub fn lookup(view: &View, text: &str) -> Vec<NodeId> {
    let text = text.trim().trim_matches('`');
    let mut found = located(view, text).unwrap_or_else(|| {
        let whole = view.named(text);
        let whole = if whole.is_empty() { with_marks(view, text) } else { whole };
        let found = if whole.is_empty() { qualified(view, &parts(text), Case::Either) } else { whole };
        if found.is_empty() { selectors(view, text) } else { found }
    });
    sort_by_prominence(view, &mut found);
    found
}

/// A member whose own name has marks that would part others, as in `Cart#save!` or `[Cart add:count:]`.
fn with_marks(view: &View, text: &str) -> Vec<NodeId> {
    let text = text.trim_matches(['-', '+', '[', ']']);
    let Some((owner, name)) = text.rsplit_once("::").or(text.rsplit_once(['.', '#', ' '])) else { return Vec::new() };
    if parts(name) == [name] { Vec::new() } else { qualified(view, &[parts(owner), vec![name]].concat(), Case::Exact) }
}

/// The Objective-C methods whose selectors start with the last of some names.
fn selectors(view: &View, text: &str) -> Vec<NodeId> {
    const MAX_SELECTORS: usize = 20;
    let mut owners = parts(text);
    let names = owners.pop().map_or(Vec::new(), |first| view.names_starting_with(&format!("{first}:"), MAX_SELECTORS));
    names.iter().flat_map(|name| qualified(view, &[&owners[..], &[name]].concat(), Case::Either)).collect()
}

fn located(view: &View, text: &str) -> Option<Vec<NodeId>> {
    if let Some(id) = text.split_once(':').filter(|(_, hex)| hex.len() == 32).and_then(|_| view.by_public_id(text)) {
        return Some(vec![id]);
    }
    let (path, rest) = text.split_once(':').unwrap_or((text, ""));
    let files = Some(paths::files_ending_with(view, path)).filter(|files| !files.is_empty())?;
    let rest = rest.trim_start_matches(':');
    Some(match rest.split([':', '-']).next().unwrap_or_default().parse() {
        Ok(line) => files.iter().map(|&file| symbol_at(view, file, line)).collect(),
        Err(_) if rest.is_empty() => files.iter().map(|&file| view.node_id(file, SymbolId::FILE)).collect(),
        Err(_) => {
            let mut found = view.named(rest);
            found.extend(qualified(view, &parts(rest), Case::Either));
            found.retain(|&id| files.contains(&view.node(id).file));
            found
        }
    })
}

/// The names in `a::B<T>.c(x)`.
pub fn parts(text: &str) -> Vec<&str> {
    let text = text.rfind('(').filter(|_| text.ends_with(')')).map_or(text, |open| &text[..open]);
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, c) in text.char_indices().chain([(text.len(), '.')]) {
        if matches!(c, '.' | ':' | '#' | '/' | '\\' | '<' | '>' | '-' | '(' | ')' | '*' | '!' | '@' | ' ') {
            if depth == 0 && start < at {
                parts.push(&text[start..at]);
            }
            depth = if c == '<' { depth + 1 } else { depth.saturating_sub(usize::from(c == '>')) };
            start = at + 1;
        }
    }
    parts
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Exact,
    /// Another letter case will do if the exact one finds nothing.
    Either,
}

/// The symbols with the last of these names that the names before it fit best.
pub fn qualified(view: &View, parts: &[&str], case: Case) -> Vec<NodeId> {
    let Some((&name, qualifiers)) = parts.split_last() else { return Vec::new() };
    let mut found = view.named(name);
    if found.is_empty() && case == Case::Either {
        found = view.named_ignoring_case(name);
    }
    let qualifiers: Vec<&str> =
        qualifiers.iter().copied().filter(|part| !matches!(*part, "crate" | "self" | "this" | "prototype")).collect();
    if qualifiers.is_empty() || found.is_empty() {
        return found;
    }
    let fits: Vec<usize> = found.iter().map(|&id| fit(view, id, &qualifiers)).collect();
    let best = fits.iter().copied().max().unwrap_or(0);
    if best < OWNER_FIT {
        let inherited = inherited(view, &qualifiers, name);
        if !inherited.is_empty() {
            return inherited;
        }
    }
    found.into_iter().zip(fits).filter(|&(_, fit)| fit == best && fit > 0).map(|(id, _)| id).collect()
}

/// What a qualifier that names a member's type is worth, against two for each other one that fits.
const OWNER_FIT: usize = 100;

/// How well qualifiers describe where a symbol is; zero if they contradict it.
fn fit(view: &View, id: NodeId, qualifiers: &[&str]) -> usize {
    let node = view.node(id);
    let facts = view.facts(node.file);
    let around = std::iter::successors(Some(node.symbol), |&id| facts.parent(id)).map(|id| facts.symbol(id));
    let written = around.flat_map(|symbol| [symbol.name, symbol.qualifier]).skip(1).map(|text| facts.text(text));
    let scopes = written.flat_map(|name| name.rsplit([':', '.'])).filter(|name| !name.is_empty());
    let path = view.path(node.file);
    let folders = path.rsplit_once('.').map_or(path, |(stem, _)| stem).rsplit('/');
    let same = |a: &str, b: &str| a.eq_ignore_ascii_case(b) || b.contains('-') && b.replace('-', "_") == a;

    let last = qualifiers[qualifiers.len() - 1];
    let owner = scopes.clone().next();
    let is_member = owner.is_some() && !is_package_level(view, id);
    let mut score = match owner {
        Some(owner) if owner == last => OWNER_FIT + 1,
        Some(owner) if same(last, owner) => OWNER_FIT,
        // `time.sleep` is a function of a module before it is a method in one.
        _ => usize::from(!is_member) * 10,
    };
    let mut outwards = scopes.chain(folders);
    for (index, qualifier) in qualifiers.iter().enumerate().rev() {
        if outwards.any(|name| same(qualifier, name)) {
            score += 2;
        } else if index > 0 || qualifier.starts_with(char::is_uppercase) || is_member && qualifiers.len() == 1 {
            // Only the first may be missing, since a package's name is often in no path.
            return 0;
        }
    }
    score
}

/// Whether a symbol is outside every type and function.
pub fn is_package_level(view: &View, id: NodeId) -> bool {
    let node = view.node(id);
    let in_holder = view
        .parent(id)
        .is_none_or(|parent| matches!(view.node(parent).kind, NodeKind::File | NodeKind::Module | NodeKind::Namespace));
    in_holder && !matches!(node.kind, NodeKind::Method | NodeKind::Field | NodeKind::Property)
}

/// The member that a type gets from its nearest supertype.
fn inherited(view: &View, of_type: &[&str], name: &str) -> Vec<NodeId> {
    let types = qualified(view, &of_type[of_type.len().saturating_sub(3)..], Case::Exact);
    let named_in = |base| members(view, base).into_iter().filter(|&id| view.name(id) == name).collect::<Vec<_>>();
    let nearest = |id| supertypes(view, id).into_iter().map(named_in).find(|found| !found.is_empty());
    types.into_iter().filter(|&id| view.node(id).kind.is_type()).take(8).filter_map(nearest).flatten().collect()
}

/// Puts overloads and prototypes with their definitions, and keeps the order.
pub fn definitions(view: &View, ids: &[NodeId]) -> Vec<Definition> {
    let (mut all, mut by_name) = (Vec::<Definition>::new(), FxHashMap::<String, Vec<usize>>::default());
    let is_prototype = |id| view.node(id).flags.contains(SymbolFlags::DECLARATION);
    for &id in ids {
        let namesakes = by_name.entry(view.qualified_name(id)).or_default();
        // A field and a method may share a name, and are still two things.
        let sort = |id| (view.node(id).file, is_data(view.node(id).kind));
        let beside = namesakes.iter().find(|&&index| sort(all[index].id) == sort(id));
        match beside.or(namesakes.first().filter(|_| is_prototype(id))) {
            Some(&index) => all[index].roots.push(id),
            None => {
                namesakes.push(all.len());
                all.push(Definition { id, roots: vec![id] });
            }
        }
    }
    // A constructor named after its class is asked about with that class.
    let has_type = ids.iter().any(|&id| view.node(id).kind.is_type());
    let constructs = |id| has_type && view.node(id).flags.contains(SymbolFlags::CONSTRUCTOR);
    // A module that is named after what it holds is not what is meant.
    let is_holder = |id| matches!(view.node(id).kind, NodeKind::Module | NodeKind::Namespace);
    let has_other = ids.iter().any(|&id| !is_holder(id));
    all.retain(|definition| !(constructs(definition.id) || has_other && is_holder(definition.id)));
    all
}
