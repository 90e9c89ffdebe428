//! The cheapest ways forward from some functions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use codegraph_facts::SymbolFlags;
use codegraph_index::{NodeId, View};
use rustc_hash::FxHashMap;

use super::{Hop, Link, Step, Steps, body_of};
use crate::Weights;

pub(super) struct Reached {
    pub hop: Hop,
    pub cost: f32,
}

/// The hops from a function back to its start.
pub(super) fn ancestry(tree: &[Reached], index: usize) -> impl Iterator<Item = Hop> {
    std::iter::successors(Some(tree[index].hop), |hop| hop.from.map(|(parent, _)| tree[parent].hop))
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub reached: usize,
    /// From how many of the nearest functions a shared field is followed.
    pub sharing: usize,
}

/// The cheapest way to each of the nearest functions, by Dijkstra's method. It stops at a goal.
pub(super) fn grow(
    steps: &mut Steps<'_>,
    starts: &[NodeId],
    limits: Limits,
    mut cost_of: impl FnMut(NodeId, &Step) -> Option<f32>,
    is_goal: impl Fn(NodeId) -> bool,
) -> Vec<Reached> {
    let mut offers: Vec<Hop> = starts.iter().map(|&id| Hop::new(id, None)).collect();
    // Costs are never negative, so their bits are in their order. Equal ones go by when they were offered.
    let mut queue: BinaryHeap<_> = (0..offers.len()).map(|offer| Reverse((0u32, offer))).collect();
    let mut cheapest: FxHashMap<NodeId, f32> = starts.iter().map(|&id| (id, 0.0)).collect();
    let mut tree: Vec<Reached> = Vec::new();
    while let Some(Reverse((bits, offer))) = queue.pop() {
        let (hop, cost) = (offers[offer], f32::from_bits(bits));
        if cost > cheapest[&hop.id] {
            continue;
        }
        tree.push(Reached { hop, cost });
        if tree.len() >= limits.reached || hop.from.is_some() && is_goal(hop.id) {
            break;
        }
        let shared = if tree.len() <= limits.sharing { steps.shared(hop.id) } else { Vec::new() };
        for step in steps.from(hop.id).iter().chain(&shared) {
            let known = cheapest.get(&step.to).copied().unwrap_or(f32::INFINITY);
            if let Some(cost) =
                (known > cost).then(|| cost_of(hop.id, step)).flatten().map(|more| cost + more).filter(|&it| it < known)
            {
                cheapest.insert(step.to, cost);
                queue.push(Reverse((cost.to_bits(), offers.len())));
                offers.push(Hop::new(step.to, Some((tree.len() - 1, *step))));
            }
        }
    }
    tree
}

/// The surest short way from any of some functions or types to any of some others, among the `most` nearest.
pub fn path(steps: &mut Steps<'_>, view: &View, from: &[NodeId], to: &[NodeId], most: usize) -> Option<Vec<Hop>> {
    let bodies = |ids: &[NodeId]| -> Vec<NodeId> {
        let mut all: Vec<NodeId> =
            crate::impact::with_members(view, ids).into_iter().map(|id| body_of(view, id)).collect();
        let abstract_ones = all.iter().filter(|&&id| view.node(id).flags.contains(SymbolFlags::ABSTRACT));
        all.extend(abstract_ones.flat_map(|&id| crate::relations::overriders(view, id)).collect::<Vec<_>>());
        crate::relations::sort_by_place(view, &mut all);
        all
    };
    let (mut from, to, weights) = (bodies(from), bodies(to), Weights::default());
    from.retain(|id| !to.contains(id));
    // A search that must stop early goes first where the goal's callers are.
    let goals: Vec<(NodeId, f32)> = to.iter().map(|&id| (id, 1.0)).collect();
    let upstream = (most < usize::MAX).then(|| super::ends::upstream(steps, &goals, most));
    let cost = |_, step: &Step| {
        let astray = if upstream.as_ref().is_some_and(|near| !near.contains_key(&step.to)) { 8.0 } else { 1.0 };
        // A guess is worth several certain calls.
        let doubt = if step.link == Link::Possible { 3.0 } else { 1.0 };
        step.link.hand_over().is_none().then(|| astray * doubt * step.cost(&weights))
    };
    let tree = grow(steps, &from, Limits { reached: most.saturating_add(from.len()), sharing: 0 }, cost, |id| {
        to.contains(&id)
    });
    tree.last().filter(|last| to.contains(&last.hop.id))?;
    let mut hops: Vec<Hop> = ancestry(&tree, tree.len() - 1).collect();
    hops.reverse();
    for (index, hop) in hops.iter_mut().enumerate() {
        hop.from = hop.from.map(|(_, step)| (index - 1, step));
    }
    Some(hops)
}
