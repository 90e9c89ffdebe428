//! Small questions about one symbol, which the larger ones are built from.

use std::cmp::Reverse;

use codegraph_facts::{EdgeKind, FileId, NodeKind, SymbolFlags, SymbolId, Text};
use codegraph_index::{Edge, NodeId, View};
use rustc_hash::FxHashSet;

use crate::Role;

/// Orders symbols by where they are written, which is the same in a fresh index and an updated one.
pub fn place(view: &View, id: NodeId) -> (&str, SymbolId) {
    let node = view.node(id);
    (view.path(node.file), node.symbol)
}

/// Sorts production code first, then by place.
pub fn sort_by_place(view: &View, ids: &mut Vec<NodeId>) {
    ids.sort_by_cached_key(|&id| (Role::of(view, id), place(view, id)));
    ids.dedup();
}

/// Sorts the likeliest meaning of a name first: production code, definitions, and what is used most.
pub fn sort_by_prominence(view: &View, ids: &mut Vec<NodeId>) {
    ids.sort_by_cached_key(|&id| {
        let node = view.node(id);
        let minor = node.flags.contains(SymbolFlags::DECLARATION) || is_data(node.kind);
        let holder = matches!(node.kind, NodeKind::File | NodeKind::Module | NodeKind::Namespace);
        (Role::of(view, id), holder, minor, Reverse(view.incoming(id).take(HUB_USES).count()), place(view, id))
    });
    ids.dedup();
}

/// How many uses a symbol has, up to a number past which it is simply common. Counting takes time with each.
pub fn popularity(view: &View, id: NodeId) -> usize {
    view.incoming(id).take(128).count()
}

/// A symbol with more uses than this is a hub. An answer that only passes by does not list them.
const HUB_USES: usize = 3000;

pub fn is_hub(view: &View, id: NodeId) -> bool {
    view.incoming(id).nth(HUB_USES).is_some()
}

pub fn is_data(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::Field | NodeKind::Variable | NodeKind::Constant | NodeKind::EnumMember)
}

/// Whether symbols of this kind have a body that runs.
pub fn is_code(kind: NodeKind) -> bool {
    kind.is_callable() || matches!(kind, NodeKind::Property | NodeKind::Component | NodeKind::Route)
}

/// The type that a member belongs to, wherever the member is written.
pub fn owner(view: &View, id: NodeId) -> Option<NodeId> {
    let parent = view.parent(id).filter(|&parent| view.node(parent).kind.is_type());
    let added_to = || view.incoming(id).find(|edge| edge.kind == EdgeKind::Contains).map(|edge| edge.source);
    parent.or_else(|| may_be_member(view, id).then(added_to).flatten())
}

/// Spares a look through all the uses of a free function.
fn may_be_member(view: &View, id: NodeId) -> bool {
    !crate::lookup::is_package_level(view, id) || { view.symbol(id).qualifier } != Text::EMPTY
}

/// What is directly inside a symbol, and for a type what is added to it elsewhere.
pub fn members(view: &View, id: NodeId) -> Vec<NodeId> {
    let node = view.node(id);
    let symbols = view.facts(node.file).symbols().iter().enumerate().skip(node.symbol.index() + 1);
    let inside = symbols.filter(|(_, symbol)| { symbol.parent } == node.symbol);
    let mut all: Vec<NodeId> = inside.map(|(index, _)| view.node_id(node.file, SymbolId::at(index))).collect();
    let mut added: Vec<NodeId> =
        view.outgoing(id).filter(|edge| edge.kind == EdgeKind::Contains).map(|edge| edge.target).collect();
    added.retain(|&member| view.parent(member) != Some(id));
    sort_by_place(view, &mut added);
    all.extend(added);
    all
}

/// The members that this one overrides or implements, nearest first.
pub fn overridden(view: &View, id: NodeId) -> Vec<NodeId> {
    closure(view, id, |id| view.outgoing(id).filter(|edge| edge.kind == EdgeKind::Overrides).map(|edge| edge.target))
}

/// The members that override or implement this one, nearest first.
pub fn overriders(view: &View, id: NodeId) -> Vec<NodeId> {
    if !may_be_member(view, id) {
        return Vec::new();
    }
    closure(view, id, |id| view.incoming(id).filter(|edge| edge.kind == EdgeKind::Overrides).map(|edge| edge.source))
}

pub fn supertypes(view: &View, id: NodeId) -> Vec<NodeId> {
    closure(view, id, |id| view.outgoing(id).filter(is_inheritance).map(|edge| edge.target))
}

pub fn subtypes(view: &View, id: NodeId) -> Vec<NodeId> {
    closure(view, id, |id| view.incoming(id).filter(is_inheritance).map(|edge| edge.source))
}

pub fn is_inheritance(edge: &Edge) -> bool {
    matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements)
}

fn closure<I: Iterator<Item = NodeId>>(view: &View, start: NodeId, next: impl Fn(NodeId) -> I) -> Vec<NodeId> {
    let mut level: Vec<NodeId> = next(start).collect();
    let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
    while !level.is_empty() {
        level.retain(|&id| id != start && seen.insert(id));
        level.sort_by_cached_key(|&id| place(view, id));
        all.extend_from_slice(&level);
        level = level.iter().flat_map(|&id| next(id)).collect();
    }
    all
}

/// Whether the language or a library calls this member without the project naming it.
pub fn is_called_implicitly(view: &View, id: NodeId) -> bool {
    let (flags, name) = (view.node(id).flags, view.name(id));
    let overrides_the_outside = || view.outgoing(id).all(|edge| edge.kind != EdgeKind::Overrides);
    flags.contains(SymbolFlags::CONSTRUCTOR)
        || name.starts_with("__") && name.ends_with("__")
        || name.starts_with(['~', '['])
        || name
            .strip_prefix("operator")
            .is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphanumeric() && c != '_'))
        || flags.contains(SymbolFlags::OVERRIDE) && overrides_the_outside()
}

pub use codegraph_index::Receiver;

pub fn receiver_at(view: &View, file: FileId, line: u32, column: u16) -> Receiver {
    view.receiver_at(file, line, column)
}

/// Whether a call that names a base member can run this override of it.
pub fn can_dispatch(view: &View, call: &Edge, implementation: NodeId) -> bool {
    match receiver_at(view, call.file, call.line, call.column) {
        Receiver::Super => false,
        Receiver::This => {
            let caller = std::iter::successors(Some(call.source), |&id| view.parent(id)).find_map(|id| owner(view, id));
            let (Some(caller), Some(holder)) = (caller, owner(view, implementation)) else { return true };
            caller == holder || owner(view, call.target) == Some(caller) || supertypes(view, holder).contains(&caller)
        }
        Receiver::Other => true,
    }
}

/// The innermost symbol around a line, or else the file's own.
pub fn symbol_at(view: &View, file: FileId, line: u32) -> NodeId {
    let symbols = view.facts(file).symbols().iter().enumerate().skip(1);
    let around = symbols.filter(|(_, symbol)| (symbol.start_line..=symbol.end_line).contains(&line));
    let innermost = around.min_by_key(|(_, symbol)| symbol.end_line - symbol.start_line);
    view.node_id(file, innermost.map_or(SymbolId::FILE, |(index, _)| SymbolId::at(index)))
}
