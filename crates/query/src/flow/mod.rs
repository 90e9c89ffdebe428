//! Follows calls from one thing to another.
//!
//! Often a question names only its start. So the search goes forward from the likeliest starts, cheaply through
//! functions that match the question or lead to one that does, and keeps the paths whose two ends match it best.

mod ends;
mod matching;
mod search;
mod steps;

use codegraph_index::{NodeId, View};
use rustc_hash::FxHashMap;

use ends::Ends;
use matching::{Matching, Shares};
pub use search::path;
use search::{Limits, Reached, ancestry, grow};
pub use steps::{Link, Step, Steps, body_of};

use crate::order::descending;
use crate::question::Question;
use crate::rank::Ranked;
use crate::relations::popularity;
use crate::{Weights, paths};

/// A function on the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hop {
    pub id: NodeId,
    /// The position of the hop that leads here, and how. A start has none.
    pub from: Option<(usize, Step)>,
    /// The position of an earlier hop that this one leads on to, and how, if it ends another way there.
    pub rejoins: Option<(usize, Step)>,
}

impl Hop {
    fn new(id: NodeId, from: Option<(usize, Step)>) -> Self {
        Self { id, from, rejoins: None }
    }
}

/// How many paths are kept as candidates for further branches.
const MAX_PATHS: usize = 120;

/// How many callers are put before a start that the question does not name.
const MAX_LEAD_IN: usize = 3;

/// How much dearer the best path's functions are made, to find another way between its ends.
const DETOUR_COST: f32 = 6.0;

/// The best path and then its branches, of at most `most` hops in all. Each hop comes after the one that leads to it.
pub fn flow(view: &View, question: &Question<'_>, ranked: &[Ranked], weights: &Weights, most: usize) -> Vec<Hop> {
    let (mut matching, mut steps) = (Matching::new(view, question, weights), Steps::new(view));
    let ends = Ends::find(view, question, ranked, weights, &mut matching, &mut steps);
    let mut finder = Finder { view, weights, ends: &ends, matching, friction: FxHashMap::default() };
    let (mut trees, mut paths) = (Vec::new(), Vec::new());
    let total: f32 = ends.starts.iter().map(|start| start.1.powi(4)).sum();
    for &(start, fitness) in &ends.starts {
        let reached = (weights.most_reached * fitness.powi(4) / total.max(1.5)) as usize;
        let tree = grow(
            &mut steps,
            &[start],
            Limits { reached, sharing: reached / 8 },
            |from, step| Some(finder.cost(from, step)),
            |_| false,
        );
        finder.value_paths(&tree, trees.len(), fitness, &mut paths);
        trees.push(tree);
    }
    let mut ending = finder.matching.ending;
    let value = |path: &Path, ending: &Shares| path.worth + weights.flow_end * path.own.dot(ending);
    paths.sort_by_cached_key(|path| descending(value(path, &ending)));
    paths.retain(|path| ancestry(&trees[path.tree], path.index).nth(most).is_none());
    paths.truncate(MAX_PATHS);
    let Some(best) = paths.first() else { return Vec::new() };
    let top = value(best, &ending);

    let mut hops = Vec::new();
    graft(&mut hops, ancestry(&trees[best.tree], best.index).collect());
    let (first, last) = (hops[0].id, hops[hops.len() - 1].id);
    let detour_cost = |from, step: &Step| {
        let is_taken = step.to != last && hops.iter().any(|hop| hop.id == step.to);
        let is_sure = matches!(step.link, Link::Call | Link::Dispatch(_) | Link::Passed);
        (is_taken || is_sure).then(|| finder.cost(from, step) * if is_taken { DETOUR_COST } else { 1.0 })
    };
    let detour = grow(
        &mut steps,
        &[first],
        Limits { reached: weights.most_reached as usize / 3, sharing: 0 },
        detour_cost,
        |id| id == last,
    );
    for _ in 0..if ends.is_anchored { 0 } else { MAX_LEAD_IN.min(most - hops.len()) } {
        let Some((caller, step)) = ends::sole_caller(view, &hops, &mut steps) else { break };
        hops.iter_mut().for_each(|hop| hop.from = Some(hop.from.map_or((0, step), |(from, step)| (from + 1, step))));
        hops.insert(0, Hop::new(caller, None));
    }
    if detour.last().is_some_and(|end| end.hop.id == last) {
        let way: Vec<Hop> = ancestry(&detour, detour.len() - 1).collect();
        if way.iter().filter(|hop| position(&hops, hop.id).is_none()).count()
            <= (most - hops.len()).min(weights.flow_other_way as usize)
        {
            graft(&mut hops, way);
        }
    }

    // Each further branch is the one that adds most for its new functions.
    let mut latest = best;
    loop {
        ending = ending.with(&latest.own, |worth, had| worth * (1.0 - had * weights.flow_repeat_decay));
        let fresh = |path: &Path| {
            ancestry(&trees[path.tree], path.index).take_while(|hop| position(&hops, hop.id).is_none()).count()
        };
        let fitting =
            paths.iter().map(|path| (path, fresh(path))).filter(|&(_, count)| count > 0 && hops.len() + count <= most);
        let valued =
            fitting.map(|(path, count)| (path, count, value(path, &ending) - weights.flow_branch * count as f32));
        let is_on_topic = |path: &Path| path.own.dot(&finder.matching.overall) >= weights.flow_least_match;
        let worthy = valued.filter(|it| it.2 >= top - weights.flow_floor && is_on_topic(it.0));
        let Some((path, count, _)) = worthy.min_by(|a, b| b.2.total_cmp(&a.2)) else { return hops };
        graft(&mut hops, ancestry(&trees[path.tree], path.index).take(count + 1).collect());
        latest = path;
    }
}

fn position(hops: &[Hop], id: NodeId) -> Option<usize> {
    hops.iter().position(|hop| hop.id == id)
}

/// Adds those hops of a path that are new. The path is given from its end back.
fn graft(hops: &mut Vec<Hop>, path: Vec<Hop>) {
    let (known, mut previous) = (hops.len(), None);
    for hop in path.into_iter().rev() {
        let step = hop.from.map(|(_, step)| step);
        let place = position(hops, hop.id);
        match (place, previous) {
            (None, _) => hops.push(Hop::new(hop.id, previous.zip(step))),
            (Some(place), Some(previous)) if previous >= known => {
                hops[previous].rejoins = step.map(|step| (place, step))
            }
            _ => {}
        }
        previous = place.or(Some(hops.len() - 1));
    }
}

/// A path, known by its last function.
struct Path {
    tree: usize,
    index: usize,
    /// All of its worth but for how well that function matches the question's end.
    worth: f32,
    own: Shares,
}

struct Finder<'a> {
    view: &'a View,
    weights: &'a Weights,
    ends: &'a Ends,
    matching: Matching<'a>,
    /// For each function met: what stepping to it costs, what that is divided by, and its folder.
    friction: FxHashMap<NodeId, (f32, f32, &'a str)>,
}

impl Finder<'_> {
    fn cost(&mut self, from: NodeId, step: &Step) -> f32 {
        let (view, weights, overall) = (self.view, self.weights, self.matching.overall);
        let [(_, _, here), (friction, promise, there)] = [from, step.to].map(|id| {
            *self.friction.entry(id).or_insert_with(|| {
                let hub = weights.hop_hub * (1.0 + popularity(view, id) as f32 / 4.0).log2();
                let promise = weights.hop_relevant * self.matching.of(id).dot(&overall)
                    + weights.hop_toward * self.ends.nearness(id);
                (hub, 1.0 + promise, paths::folder(view.path(view.node(id).file)))
            })
        });
        (step.cost(weights) + friction + weights.hop_away * f32::from(here != there)) / promise
    }

    /// Values the path to each function of a tree.
    fn value_paths(&mut self, tree: &[Reached], number: usize, fitness: f32, paths: &mut Vec<Path>) {
        let (weights, overall) = (self.weights, self.matching.overall);
        // For each function: the words that the way to it covers, the sum of its matches, and its doubtful steps.
        let mut so_far: Vec<(Shares, f32, f32)> = Vec::with_capacity(tree.len());
        for (index, Reached { hop, cost }) in tree.iter().enumerate() {
            let own = self.matching.of(hop.id);
            let (covered, along, doubt) = hop.from.map(|(parent, _)| so_far[parent]).unwrap_or_default();
            let doubt = doubt + hop.from.map_or(0.0, |(_, step)| step.cost(weights) - 1.0);
            let ranks = weights.flow_ranked * self.ends.standing.get(&hop.id).unwrap_or(&0.0);
            let (covered, along) =
                (covered.with(&own, f32::max), along + weights.flow_along * own.dot(&overall) + ranks);
            so_far.push((covered, along, doubt));
            let way = weights.flow_covered * covered.dot(&overall) + along.min(weights.flow_along_most);
            let price = weights.hop * cost + weights.flow_doubt * doubt + f32::from(index == 0);
            let as_end = weights.flow_end * f32::from(self.ends.named.contains(&hop.id));
            paths.push(Path { tree: number, index, worth: weights.flow_start * fitness + way + as_end - price, own });
        }
    }
}
