//! How one thing leads to another: numbered hops, and then their source in that order.

use codegraph_facts::EdgeKind;
use codegraph_index::{NodeId, View};
use codegraph_query::Role;
use codegraph_query::flow::{Hop, Link, Step, Steps, flow, path};
use codegraph_query::relations::{is_code, is_hub, overriders, sort_by_place, sort_by_prominence};
use serde_json::{Value, json};

use super::Draft;
use crate::json::Brief;
use crate::say;
use crate::text::{count, located, quoted, some};

/// What a hop takes on average, with its line in the list.
const CHARS_PER_HOP: usize = 800;

/// What a line of source takes on average.
const CHARS_PER_LINE: usize = 44;

/// How many of the best matches for the whole question are shown even if the flow does not pass them.
const MAX_UNREACHED: usize = 3;

/// How many functions are searched, from each end, for a path between two names.
const MAX_SEARCHED: usize = 120;

/// Says whether there was a flow to write.
pub(super) fn write(out: &mut String, draft: &mut Draft<'_>) -> bool {
    let (view, question) = (draft.view, draft.question);
    let most = (draft.pack.room / CHARS_PER_HOP).clamp(6, 30);
    let hops = match question.only_names() {
        Some([first, second]) => {
            let mut steps = Steps::new(view);
            let mut between = |from: &[NodeId], to: &[NodeId]| path(&mut steps, view, from, to, MAX_SEARCHED);
            let ends = [first, second].map(|name| Some(&name.ids[..]).filter(|ids| (1..=100).contains(&ids.len())));
            ends[0].zip(ends[1]).and_then(|(a, b)| between(a, b).or_else(|| between(b, a))).unwrap_or_default()
        }
        None => flow(view, question, draft.ranked, draft.weights, most),
    };
    if hops.len() < 2 {
        say!(*out, "No short chain of calls was found; path searches the whole graph between two symbols.");
        return false;
    }
    let main = main_length(&hops);
    say!(
        *out,
        "Flow: {} → {} ({})",
        view.qualified_name(hops[0].id),
        view.qualified_name(hops[main - 1].id),
        count(main, "hop")
    );
    describe_hops(out, view, &hops);
    let is_on_the_way =
        |id: NodeId| hops.iter().any(|hop| hop.id == id || codegraph_query::relations::owner(view, hop.id) == Some(id));
    let (mut missed, mut exits): (Vec<NodeId>, Vec<(usize, u32)>) = Default::default();
    for mention in
        question.mentions.iter().filter(|it| it.is_code && !it.ids.iter().any(|&id| is_on_the_way(id))).take(3)
    {
        if let Some(exit) = exit_to(view, &hops, mention.text) {
            say!(*out, "{} uses {} at :{}, which is outside this project.", exit.0 + 1, quoted(mention.text), exit.1);
            exits.push(exit);
            continue;
        }
        let mut ids = mention.ids.clone();
        sort_by_prominence(view, &mut ids);
        match ids.first() {
            Some(&id) => say!(*out, "No call on this way leads to {}.", located(view, id)),
            None => say!(*out, "{} is not a symbol of this project.", quoted(mention.text)),
        }
        missed.extend(ids.first());
    }
    let is_missed = |id: &NodeId| !is_on_the_way(*id) && is_code(view.node(*id).kind) && !missed.contains(id);
    let unreached: Vec<NodeId> = draft.ranked.iter().take(MAX_UNREACHED).map(|it| it.id).filter(is_missed).collect();
    if !unreached.is_empty() {
        say!(*out, "Off this way, but matching well: {}", some(&unreached, MAX_UNREACHED, |&id| located(view, id)));
    }
    missed.extend(unreached);
    let edges = Some(hops[0].id).filter(|&id| !is_hub(view, id)).into_iter().flat_map(|id| view.incoming(id));
    let callers = edges.filter(|edge| edge.kind == EdgeKind::Calls).map(|edge| edge.source);
    let mut tests: Vec<NodeId> = callers.filter(|&id| Role::of(view, id) == Role::Test).collect();
    sort_by_place(view, &mut tests);
    if let Some(&best) = tests.iter().min_by_key(|&&id| std::cmp::Reverse(question.worth_of(view.name(id)) as u32)) {
        say!(*out, "Tests that call 1 ({}): {}", tests.len(), located(view, best));
    }
    draft.pay_for(out);

    // The main path gets twice the lines of a branch, and what a short function leaves goes to those after it.
    let weight = |index: usize| if index < main { 2 } else { 1 };
    for (index, hop) in hops.iter().enumerate() {
        let onward = hops.iter().filter_map(|next| next.from.filter(|from| from.0 == index)).map(|(_, step)| step.line);
        let onward = onward.chain(exits.iter().filter(|exit| exit.0 == index).map(|exit| exit.1));
        let entry = hop.from.and_then(|(_, step)| step.link.hand_over());
        let shares = (index..hops.len()).map(weight).sum::<usize>() + missed.len();
        let lines =
            (draft.pack.room * weight(index) / shares / CHARS_PER_LINE).clamp(4, if index < main { 30 } else { 12 });
        draft.left.extend(
            (!draft.pack.add(
                hop.id,
                lines,
                &onward.chain(entry).chain(hop.rejoins.map(|(_, step)| step.line)).collect::<Vec<_>>(),
            ))
            .then_some(hop.id),
        );
    }
    for id in missed {
        draft.pack.add(id, 14, &[]);
    }
    draft.hops = hops;
    true
}

/// The hop and the line at which a name is used that leads out of the project, as near to the path's end as can be.
fn exit_to(view: &View, hops: &[Hop], name: &str) -> Option<(usize, u32)> {
    let (name, main) = (name.trim_end_matches("()").rsplit(['.', ':']).next()?, main_length(hops));
    (0..main).rev().chain(main..hops.len()).find_map(|index| {
        let node = view.node(hops[index].id);
        let whole = view.facts(node.file).mentions(name).then(|| view.whole_facts(node.file))?;
        let facts = whole.facts();
        let uses = facts.references().iter().filter(|it| { it.source } == node.symbol && facts.text(it.name) == name);
        let is_settled_inside = |line: u32| {
            view.outgoing(hops[index].id).any(|edge| edge.line == line && view.name(edge.target) == name)
                || view.possible_in(node.file).any(|possible| possible.line == line && possible.name == name)
        };
        uses.map(|it| it.line).find(|&line| !is_settled_inside(line)).map(|line| (index, line))
    })
}

/// How many hops there are before the first branch.
fn main_length(hops: &[Hop]) -> usize {
    1 + hops
        .iter()
        .enumerate()
        .skip(1)
        .take_while(|(index, hop)| hop.from.is_some_and(|from| from.0 + 1 == *index))
        .count()
}

/// A line for each hop, which says how it is reached.
pub(crate) fn describe_hops(out: &mut String, view: &View, hops: &[Hop]) {
    for (index, hop) in hops.iter().enumerate() {
        if index == main_length(hops) {
            say!(*out, "Branches and other starts");
        }
        let how = hop.from.map_or_else(String::new, |(from, step)| format!("  {}", link(view, from + 1, step)));
        let onward =
            hop.rejoins.map(|(to, step)| format!("; leads on to {} at :{}", to + 1, step.line)).unwrap_or_default();
        say!(*out, "{} {}{how}{onward}", index + 1, located(view, hop.id));
    }
}

fn link(view: &View, from: usize, Step { to, link, line, choices, .. }: Step) -> String {
    match link {
        Link::Call => format!("called by {from} at :{line}"),
        Link::Dispatch(base) => {
            let mut others = overriders(view, base);
            others.retain(|&other| other != to && Role::of(view, other) == Role::Production);
            let fork = match others.len() {
                0 => String::new(),
                1..=2 => format!("; or {}", some(&others, 2, |&other| view.qualified_name(other))),
                more => format!("; or {more} others"),
            };
            format!("dispatch from {from} at :{line} via {}{fork}", view.qualified_name(base))
        }
        Link::Possible => format!("possibly called by {from} at :{line} (by name, 1 of {choices})"),
        Link::Passed => format!("handed on by {from} at :{line}, to be called later"),
        Link::Implicit(made) => format!("runs implicitly on the {} that {from} has at :{line}", view.name(made)),
        Link::Stored(field, at) => format!("no call: has {} at :{at}, which {from} calls at :{line}", view.name(field)),
        Link::Shared(field, at) => {
            format!("no call: uses {} at :{at}, which {from} writes at :{line}", view.name(field))
        }
    }
}

pub(crate) fn hops_json(view: &View, hops: &[Hop]) -> Value {
    let row = |hop: &Hop| {
        let mut row = json!(Brief::of(view, hop.id));
        if let Some((from, step)) = hop.from {
            let (link, via) = match step.link {
                Link::Call => ("certain", None),
                Link::Dispatch(base) => ("dispatch", Some(base)),
                Link::Possible => ("possible", None),
                Link::Passed => ("passed", None),
                Link::Implicit(made) => ("implicit", Some(made)),
                Link::Shared(field, _) | Link::Stored(field, _) => ("shared", Some(field)),
            };
            row["from"] =
                json!({"hop": from, "line": step.line, "link": link, "via": via.map(|id| view.qualified_name(id))});
        }
        row
    };
    hops.iter().map(row).collect()
}
