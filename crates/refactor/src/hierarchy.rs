//! The types that a type shares its members with.

use codegraph_index::{NodeId, View};
use codegraph_query::relations::{subtypes, supertypes};
use codegraph_tools::text::signature;

/// A type, and then its supertypes.
pub fn lineage(view: &View, id: NodeId) -> Vec<NodeId> {
    [vec![id], supertypes(view, id)].concat()
}

/// The types whose members a value of this type can have: it may be of a subtype, which has other supertypes too.
pub fn kin(view: &View, id: NodeId) -> Vec<NodeId> {
    let mut all: Vec<NodeId> = subtypes(view, id).into_iter().chain([id]).flat_map(|it| lineage(view, it)).collect();
    let metaclasses: Vec<NodeId> = all.iter().filter_map(|&it| metaclass(view, it)).collect();
    all.extend(metaclasses.into_iter().flat_map(|it| lineage(view, it)));
    all.sort_unstable();
    all.dedup();
    all
}

/// What a Python metaclass stores on `cls`, the objects of its classes have.
fn metaclass(view: &View, class: NodeId) -> Option<NodeId> {
    let head = signature(view, class, usize::MAX);
    let written = head.split_once("metaclass=")?.1.split([',', ')']).next()?.rsplit('.').next()?.trim();
    view.outgoing(class).map(|edge| edge.target).find(|&it| view.name(it) == written)
}
