//! What depends on some symbols, by distance.

use codegraph_facts::{EdgeKind, NodeKind, SymbolFlags};
use codegraph_index::{Edge, NodeId, View};
use rustc_hash::FxHashSet;

use crate::Certainty;
use crate::relations::{can_dispatch, is_called_implicitly, is_code, members, overridden, owner, place};

/// A symbol that depends on the start, and the nearest reason.
#[derive(Clone, Copy, Debug)]
pub struct Dependent {
    pub id: NodeId,
    pub distance: usize,
    /// The symbol one step nearer to the start.
    pub via: NodeId,
    pub edge: Edge,
    /// Dispatch if any step on the way is.
    pub certainty: Certainty,
}

/// The starts with all that is inside them: changing a type or a file may change any member.
pub fn with_members(view: &View, starts: &[NodeId]) -> Vec<NodeId> {
    let mut all = Vec::new();
    for &id in starts {
        let node = view.node(id);
        match node.kind {
            NodeKind::File => all.extend(view.nodes_of(node.file).map(|node| node.id)),
            kind if is_code(kind) => all.push(id),
            _ => all.extend([id].into_iter().chain(members(view, id))),
        }
    }
    all
}

/// The dependents up to a distance, nearest first and then by place.
pub fn dependents(view: &View, starts: &[NodeId], depth: usize) -> Vec<Dependent> {
    let mut seen: FxHashSet<NodeId> = starts.iter().copied().collect();
    let mut frontier: Vec<(NodeId, Certainty)> = starts.iter().map(|&id| (id, Certainty::Certain)).collect();
    let mut all = Vec::new();
    for distance in 1..=depth {
        let mut level = Vec::new();
        for &(via, so_far) in &frontier {
            uses(view, via, distance == 1, |id, edge, certainty| {
                if !seen.contains(&id) {
                    level.push(Dependent { id, distance, via, edge, certainty: certainty.max(so_far) });
                }
            });
        }
        // The sort is stable and the frontier is in order, so each symbol's reason is always the same one.
        level.sort_by_cached_key(|it| {
            (place(view, it.id), it.certainty, it.edge.kind == EdgeKind::Imports, it.edge.line, it.edge.column)
        });
        level.retain(|dependent| seen.insert(dependent.id));
        // An import or an override must follow a change, but does not pass a change of behaviour on.
        let passes_on = |it: &&Dependent| {
            !matches!(it.edge.kind, EdgeKind::Overrides | EdgeKind::Imports) && !is_own_type(view, it.id, it.via)
        };
        frontier = level.iter().filter(passes_on).map(|it| (it.id, it.certainty)).collect();
        all.extend(level);
    }
    all
}

/// A type whose body mentions one of its members does not hand that member's behaviour to all who name the type.
pub(crate) fn is_own_type(view: &View, user: NodeId, used: NodeId) -> bool {
    view.node(user).kind.is_type() && view.parent(used) == Some(user)
}

/// Gives each symbol that uses this one. `changed` adds those that only a change of its signature concerns.
pub fn uses(view: &View, id: NodeId, changed: bool, mut found: impl FnMut(NodeId, Edge, Certainty)) {
    for edge in view.incoming(id) {
        if edge.kind != EdgeKind::Contains && (changed || !matches!(edge.kind, EdgeKind::Overrides | EdgeKind::Imports))
        {
            found(edge.source, edge, Certainty::Certain);
        }
    }
    if !is_code(view.node(id).kind) {
        return;
    }
    if changed {
        let declared = view.outgoing(id).filter(|edge| edge.kind == EdgeKind::Overrides);
        declared.for_each(|edge| found(edge.target, edge, Certainty::Certain));
    }
    if view.node(id).flags.contains(SymbolFlags::CONSTRUCTOR) {
        return;
    }
    if let Some(holder) = is_called_implicitly(view, id).then(|| owner(view, id)).flatten() {
        let made = view.incoming(holder).filter(|edge| edge.kind == EdgeKind::Instantiates);
        made.for_each(|edge| found(edge.source, edge, Certainty::Dispatch));
    }
    for edge in overridden(view, id).into_iter().flat_map(|base| view.incoming(base)) {
        if edge.kind.is_call() && can_dispatch(view, &edge, id) {
            found(edge.source, edge, Certainty::Dispatch);
        }
    }
}
