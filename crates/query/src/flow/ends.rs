//! Where a flow may start, and which functions lead towards where it may end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use codegraph_facts::SymbolFlags;
use codegraph_index::{NodeId, View};
use rustc_hash::FxHashMap;

use super::matching::Matching;
use super::steps::has_body;
use super::{Hop, Step, Steps, body_of};
use crate::dead::is_exported;
use crate::question::{Mention, Question};
use crate::rank::{Ranked, keep_best};
use crate::relations::{members, overriders, popularity};
use crate::{Role, Weights};

const MAX_STARTS: usize = 8;

/// From how many likely ends the callers are followed back.
const MAX_GOALS: usize = 10;

pub(super) struct Ends {
    /// Each with how well it fits, the best as 1.
    pub starts: Vec<(NodeId, f32)>,
    /// Whether the question names the start in code.
    pub is_anchored: bool,
    /// The functions that it names in code after that.
    pub named: Vec<NodeId>,
    upstream: FxHashMap<NodeId, f32>,
    /// How well each function ranks for the whole question, the best as 1.
    pub standing: FxHashMap<NodeId, f32>,
}

impl Ends {
    pub fn find(
        view: &View,
        question: &Question<'_>,
        ranked: &[Ranked],
        weights: &Weights,
        matching: &mut Matching<'_>,
        steps: &mut Steps<'_>,
    ) -> Self {
        let opening_ends = question.words.get(question.words.len() / 2).map_or(0, |word| word.at);
        let known = || question.mentions.iter().filter(|mention| (1..=200).contains(&mention.ids.len()));
        // A name that closes a question which opened with other words is its end, however short the question.
        let closes = |mention: &Mention<'_>| {
            let after = mention.at + mention.text.len();
            question.words.iter().all(|word| word.at < after) && question.words.iter().any(|word| word.at < mention.at)
        };
        let anchor = known().find(|mention| mention.is_code && mention.at <= opening_ends && !closes(mention));
        let later = known().filter(|mention| mention.is_code && anchor.is_none_or(|anchor| mention.at > anchor.at));
        let mut named: Vec<NodeId> = later.flat_map(|mention| &mention.ids).map(|&id| body_of(view, id)).collect();
        named.retain(|&id| has_body(view, id));
        let likely: Vec<NodeId> = ranked.iter().map(|it| it.id).filter(|&id| steps.is_worth_following(id)).collect();

        let standing: FxHashMap<NodeId, f32> =
            ranked.iter().map(|it| (it.id, (it.score / ranked[0].score).powi(4))).collect();
        let ending = matching.ending;
        let as_goal = |&id: &NodeId| {
            (
                id,
                matching.of(id).dot(&ending)
                    + weights.flow_ranked * standing.get(&id).unwrap_or(&0.0)
                    + f32::from(named.contains(&id)),
            )
        };
        let mut goals: Vec<(NodeId, f32)> = likely.iter().chain(&named).map(as_goal).collect();
        keep_best(view, &mut goals, MAX_GOALS);
        let upstream = upstream(steps, &goals, weights.most_upstream as usize);

        let mut stated: Vec<(NodeId, f32)> = Vec::new();
        for mention in
            anchor.into_iter().chain(known().filter(|it| anchor.is_none() && it.at <= opening_ends && !closes(it)))
        {
            let stress = if mention.is_code { 1.0 } else { weights.start_plain * mention.stress };
            for &id in &mention.ids {
                let inside = if view.node(id).kind.is_type() { members(view, id) } else { overriders(view, id) };
                stated.push((body_of(view, id), weights.flow_named * stress));
                stated.extend(inside.into_iter().map(|it| (body_of(view, it), weights.flow_named * stress / 2.0)));
            }
        }
        stated.retain(|entry| has_body(view, entry.0));
        let is_anchored = anchor.is_some() && !stated.is_empty();
        if !is_anchored {
            stated.extend(likely.iter().chain(upstream.keys()).map(|&id| (id, 0.0)));
            // A question that opens with a thing is seldom about how that thing is made.
            stated.retain(|entry| {
                !view.node(entry.0).flags.contains(SymbolFlags::CONSTRUCTOR) && !view.name(entry.0).starts_with('~')
            });
        }
        if stated.iter().any(|entry| Role::of(view, entry.0) == Role::Production) {
            stated.retain(|entry| Role::of(view, entry.0) == Role::Production);
        }
        let mut ends = Self { starts: Vec::new(), is_anchored, named, upstream, standing };
        let mut best = FxHashMap::<NodeId, f32>::default();
        for (id, stated) in stated {
            let (shares, symbol) = (matching.of(id), view.symbol(id));
            let fitness = stated
                + shares.dot(&matching.opening)
                + weights.start_overall * shares.dot(&matching.overall)
                + weights.start_toward * ends.nearness(id)
                + weights.start_ranked * ends.standing.get(&id).unwrap_or(&0.0)
                + weights.start_exported * f32::from(is_exported(view, id))
                + weights.start_central * (1.0 + popularity(view, id) as f32).log2()
                + weights.start_size * (1.0 + symbol.end_line.saturating_sub(symbol.start_line) as f32).log2();
            best.entry(id).and_modify(|known| *known = known.max(fitness)).or_insert(fitness);
        }
        ends.starts.extend(best);
        keep_best(view, &mut ends.starts, MAX_STARTS);
        let top = ends.starts.first().map_or(1.0, |entry| entry.1.max(f32::MIN_POSITIVE));
        ends.starts.iter_mut().for_each(|entry| entry.1 /= top);
        ends.starts.retain(|entry| entry.1 > 0.6);
        // A setting's getter calls nothing. What the setting leads to is in the functions that ask for it.
        if let Some(&(best, _)) = ends.starts.first().filter(|best| steps.from(best.0).is_empty()) {
            let mut askers: Vec<(NodeId, f32)> =
                steps.callers(best).iter().map(|&id| (id, 0.9 + ends.nearness(id) / 10.0)).collect();
            keep_best(view, &mut askers, MAX_STARTS / 2);
            ends.starts.extend(askers);
        }
        ends
    }

    /// From 1 for a direct caller of the likeliest end, to 0 for a function that is not known to lead to any.
    pub fn nearness(&self, id: NodeId) -> f32 {
        self.upstream.get(&id).copied().unwrap_or(0.0)
    }
}

/// The functions from which the goals are most surely reached.
pub(super) fn upstream(steps: &mut Steps<'_>, goals: &[(NodeId, f32)], most: usize) -> FxHashMap<NodeId, f32> {
    /// What nearness keeps with each call back, before it is shared among the callers.
    const DECAY: f32 = 0.95;
    let top = goals.first().map_or(1.0, |goal| goal.1.max(f32::MIN_POSITIVE));
    let mut offers: Vec<NodeId> = goals.iter().map(|goal| goal.0).collect();
    let mut queue: BinaryHeap<_> =
        goals.iter().enumerate().map(|(offer, goal)| ((goal.1 / top).powi(2).to_bits(), Reverse(offer))).collect();
    let mut nearness = FxHashMap::default();
    while let Some((bits, Reverse(offer))) = queue.pop().filter(|_| nearness.len() < most) {
        if let std::collections::hash_map::Entry::Vacant(entry) = nearness.entry(offers[offer]) {
            let near = *entry.insert(f32::from_bits(bits));
            let callers = steps.callers(offers[offer]);
            for &caller in callers.iter() {
                queue.push(((near * DECAY / (callers.len() as f32).powf(0.15)).to_bits(), Reverse(offers.len())));
                offers.push(caller);
            }
        }
    }
    nearness
}

/// The function that leads to a path's start, if there is little doubt which.
pub(super) fn sole_caller(view: &View, hops: &[Hop], steps: &mut Steps<'_>) -> Option<(NodeId, Step)> {
    let start = hops[0].id;
    let mut callers: Vec<NodeId> = steps.callers(start).to_vec();
    // What a constructor calls is set-up, and says nothing of how the flow comes to run.
    callers.retain(|&caller| !view.node(caller).flags.contains(SymbolFlags::CONSTRUCTOR));
    callers.retain(|&caller| Role::of(view, caller) == Role::Production && hops.iter().all(|hop| hop.id != caller));
    let caller =
        callers.iter().copied().filter(|_| callers.len() <= 2).min_by_key(|&id| Reverse(popularity(view, id)))?;
    let step = steps.from(caller).iter().copied().find(|step| step.to == start && step.link.hand_over().is_none())?;
    Some((caller, step))
}
