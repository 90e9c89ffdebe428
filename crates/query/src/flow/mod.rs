//! Follows calls from one thing to another.
//!
//! Often a question names only its start. So the search goes forward from the likeliest starts, cheaply through
//! functions that match the question, and keeps the paths that together cover most of its words.

mod matching;
mod steps;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use codegraph_facts::SymbolFlags;
use codegraph_index::{NodeId, View};
use rustc_hash::FxHashMap;

use matching::{Matching, Shares};
pub use steps::{Link, Step, Steps, body_of};

use crate::question::Question;
use crate::rank::{Ranked, keep_best};
use crate::relations::{is_code, members};
use crate::{Role, Weights, paths};

/// A function on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    pub id: NodeId,
    /// The position of the hop that leads here, and how. A start has none.
    pub from: Option<(usize, Step)>,
}

/// How many starts are tried, and how many functions are reached from them in all.
const MAX_STARTS: usize = 6;
const MAX_REACHED: usize = 1500;

/// How many paths are kept as candidates for further branches.
const MAX_PATHS: usize = 120;

/// The best path and then its branches, of at most `most` hops in all. Each hop comes after the one that leads to it.
pub fn flow(view: &View, question: &Question<'_>, ranked: &[Ranked], weights: &Weights, most: usize) -> Vec<Hop> {
    let mut matching = Matching::new(view, question, weights);
    let (starts, mut steps) = (starts(view, question, ranked, &mut matching), Steps::new(view));
    let named: Vec<NodeId> =
        question.mentions.iter().skip(1).filter(|it| it.is_code).flat_map(|it| it.ids.clone()).collect();
    let mut trees = Vec::new();
    let mut ends: Vec<End> = Vec::new();
    for &(start, fitness) in &starts {
        let overall = matching.overall;
        let tree = grow(
            &mut steps,
            &[start],
            MAX_REACHED / starts.len().max(2),
            |from, step| {
                let folder = |id| paths::folder(view.path(view.node(id).file));
                let away = weights.hop_away * f32::from(folder(from) != folder(step.to));
                let hub = weights.hop_hub * (1.0 + view.in_degree(step.to) as f32 / 4.0).log2();
                Some(
                    (step.cost(weights) + away + hub)
                        / (1.0 + weights.hop_relevant * matching.of(step.to).dot(&overall)),
                )
            },
            |_| false,
        );
        // Each is the words that the path up to a function covers, and the sum of its functions' own matches.
        let mut so_far: Vec<(Shares, f32)> = Vec::with_capacity(tree.len());
        for (index, reached) in tree.iter().enumerate() {
            let own = matching.of(reached.hop.id);
            let (before, along) = reached.hop.from.map(|(parent, _)| so_far[parent]).unwrap_or_default();
            so_far.push((before.with(&own, f32::max), along + own.dot(&overall)));
            let way = so_far[index].0.dot(&overall) + weights.flow_along * so_far[index].1.min(2.0)
                - weights.hop * reached.cost;
            let is_named = index > 0 && named.contains(&reached.hop.id);
            let worth = weights.flow_start * fitness + way + weights.flow_end * f32::from(is_named);
            ends.push(End { tree: trees.len(), index, worth: worth - if index == 0 { 0.3 } else { 0.0 }, own });
        }
        trees.push(tree);
    }

    let mut ending = matching.ending;
    let value = |end: &End, ending: &Shares| end.worth + weights.flow_end * end.own.dot(ending);
    ends.sort_by(|a, b| value(b, &ending).total_cmp(&value(a, &ending)));
    ends.truncate(MAX_PATHS);
    let mut hops: Vec<Hop> = Vec::new();
    let floor = ends.first().map_or(0.0, |best| 0.55 * value(best, &ending));
    loop {
        let position = |id| hops.iter().position(|hop| hop.id == id);
        let fresh =
            |end: &End| ancestry(&trees[end.tree], end.index).take_while(|hop| position(hop.id).is_none()).count();
        let price = |count: usize| if hops.is_empty() { 0.0 } else { weights.flow_branch * count as f32 };
        let fitting =
            ends.iter().map(|end| (end, fresh(end))).filter(|&(_, count)| count > 0 && hops.len() + count <= most);
        let valued = fitting.map(|(end, count)| (end, count, value(end, &ending) - price(count)));
        let Some((end, count, _)) = valued.filter(|it| it.2 >= floor).min_by(|a, b| b.2.total_cmp(&a.2)) else { break };
        let path: Vec<Hop> = ancestry(&trees[end.tree], end.index).take(count + 1).collect();
        let mut previous = path.get(count).and_then(|joint| position(joint.id));
        for hop in path[..count].iter().rev() {
            hops.push(Hop { id: hop.id, from: previous.zip(hop.from.map(|(_, step)| step)) });
            previous = Some(hops.len() - 1);
        }
        ending = ending.with(&end.own, |worth, had| worth * (1.0 - had * (1.0 - weights.flow_repeat)));
    }
    hops
}

/// A path, known by its last function.
struct End {
    tree: usize,
    index: usize,
    /// All of its worth but that of its last function as an end.
    worth: f32,
    own: Shares,
}

/// Where the flow may begin, each with how well it fits, the best as 1.
fn starts(view: &View, question: &Question<'_>, ranked: &[Ranked], matching: &mut Matching<'_>) -> Vec<(NodeId, f32)> {
    let runs = |&id: &NodeId| {
        let node = view.node(id);
        is_code(node.kind) && !node.flags.intersects(SymbolFlags::ABSTRACT | SymbolFlags::DECLARATION)
    };
    let opening_ends = question.words.get(question.words.len() / 2).map_or(0, |word| word.at);
    let early = || question.mentions.iter().filter(|mention| mention.at <= opening_ends);
    let anchor = early().find(|mention| mention.is_code && !mention.ids.is_empty());
    let mut named: Vec<(NodeId, f32)> = Vec::new();
    for mention in anchor.into_iter().chain(early().filter(|_| anchor.is_none())).filter(|it| it.ids.len() <= 200) {
        for &id in &mention.ids {
            let inside =
                if view.node(id).kind.is_type() { members(view, id) } else { crate::relations::overriders(view, id) };
            named.push((body_of(view, id), mention.stress / 2.0));
            named.extend(inside.into_iter().map(|member| (body_of(view, member), mention.stress / 4.0)));
        }
    }
    named.retain(|entry| runs(&entry.0));
    if anchor.is_none() || named.is_empty() {
        named.extend(ranked.iter().map(|it| it.id).filter(runs).map(|id| (id, 0.0)));
    }
    if named.iter().any(|entry| Role::of(view, entry.0) == Role::Production) {
        named.retain(|entry| Role::of(view, entry.0) == Role::Production);
    }
    let mut best = FxHashMap::<NodeId, f32>::default();
    for (id, stated) in named {
        let shares = matching.of(id);
        let public =
            0.03 * f32::from(crate::dead::is_exported(view, id)) + 0.015 * (1.0 + view.in_degree(id) as f32).log2();
        let fitness = stated + shares.dot(&matching.opening) + 0.3 * shares.dot(&matching.overall) + public;
        best.entry(id).and_modify(|known| *known = known.max(fitness)).or_insert(fitness);
    }
    let mut starts: Vec<(NodeId, f32)> = best.into_iter().collect();
    keep_best(view, &mut starts, MAX_STARTS);
    let top = starts.first().map_or(1.0, |entry| entry.1.max(f32::MIN_POSITIVE));
    starts.into_iter().map(|(id, fitness)| (id, fitness / top)).filter(|entry| entry.1 > 0.5).collect()
}

struct Reached {
    hop: Hop,
    cost: f32,
}

fn ancestry(tree: &[Reached], index: usize) -> impl Iterator<Item = Hop> {
    std::iter::successors(Some(tree[index].hop), |hop| hop.from.map(|(parent, _)| tree[parent].hop))
}

/// The cheapest way to each of the `most` nearest functions, by Dijkstra's method. It stops at a goal.
fn grow(
    steps: &mut Steps<'_>,
    starts: &[NodeId],
    most: usize,
    mut cost_of: impl FnMut(NodeId, &Step) -> Option<f32>,
    is_goal: impl Fn(NodeId) -> bool,
) -> Vec<Reached> {
    let mut offers: Vec<Hop> = starts.iter().map(|&id| Hop { id, from: None }).collect();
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
        if tree.len() >= most || hop.from.is_some() && is_goal(hop.id) {
            break;
        }
        for step in steps.from(hop.id).iter() {
            let known = cheapest.get(&step.to).copied().unwrap_or(f32::INFINITY);
            if let Some(cost) =
                (known > cost).then(|| cost_of(hop.id, step)).flatten().map(|more| cost + more).filter(|&it| it < known)
            {
                cheapest.insert(step.to, cost);
                queue.push(Reverse((cost.to_bits(), offers.len())));
                offers.push(Hop { id: step.to, from: Some((tree.len() - 1, *step)) });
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
    let cost = |_, step: &Step| match step.link {
        Link::Shared(..) => None,
        // A guess is worth several certain calls.
        Link::Possible => Some(3.0 * step.cost(&weights)),
        _ => Some(step.cost(&weights)),
    };
    let tree = grow(steps, &from, most.saturating_add(from.len()), cost, |id| to.contains(&id));
    tree.last().filter(|last| to.contains(&last.hop.id))?;
    let mut hops: Vec<Hop> = ancestry(&tree, tree.len() - 1).collect();
    hops.reverse();
    for (index, hop) in hops.iter_mut().enumerate() {
        hop.from = hop.from.map(|(_, step)| (index - 1, step));
    }
    Some(hops)
}
