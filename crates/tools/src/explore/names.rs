//! Bare names: each definition whole, the paths between them, and a few callers.

use codegraph_facts::EdgeKind;
use codegraph_index::NodeId;
use codegraph_query::calls::callers;
use codegraph_query::flow::{Link, Steps, body_of, path};
use codegraph_query::lookup::definitions;
use codegraph_query::question::Intent;
use codegraph_query::relations::{is_code, is_hub, owner, sort_by_prominence};
use codegraph_query::{Certainty, Role};

use super::Draft;
use crate::say;
use crate::subject::unknown_symbol;
use crate::text::{label, located, some};

const MAX_NAMES: usize = 12;

/// How many definitions of one name are shown when nothing else picks among them.
const MAX_NAMESAKES: usize = 3;

/// How many functions are searched for a path between two names.
const MAX_SEARCHED: usize = 60;

/// A shorter function may do no more than call another.
const MAX_WRAPPER_LINES: u32 = 7;

/// Says whether any name was found.
pub(super) fn write(out: &mut String, draft: &mut Draft<'_>) -> bool {
    let (view, mentions) = (draft.view, &draft.question.mentions);
    // A name's qualifier is a mention at the same place, and comes after it.
    let asked = || mentions.chunk_by(|a, b| a.at == b.at).map(|same| &same[0]).take(MAX_NAMES);
    let mut unknown = String::new();
    for mention in asked().filter(|mention| mention.ids.is_empty()).take(4) {
        say!(unknown, "{}", unknown_symbol(view, mention.text).trim_end());
    }
    let mut chosen: Vec<NodeId> = Vec::new();
    for mention in asked().filter(|mention| !mention.ids.is_empty()) {
        let mut ids = mention.ids.clone();
        sort_by_prominence(view, &mut ids);
        let others: Vec<NodeId> =
            asked().filter(|it| it.at != mention.at).flat_map(|it| it.ids.iter().copied().take(50)).collect();
        let closeness = |id: NodeId| {
            let is_member = owner(view, id).is_some_and(|holder| others.contains(&holder));
            let is_linked = view.outgoing(id).any(|edge| others.contains(&edge.target))
                || others.iter().any(|&other| view.outgoing(other).any(|edge| edge.target == id));
            let is_beside = others.iter().any(|&other| view.node(other).file == view.node(id).file);
            (std::cmp::Reverse(Role::of(view, id)), is_member, is_linked, is_beside)
        };
        let all = definitions(view, &ids);
        let fits: Vec<_> = all.iter().take(60).map(|it| closeness(it.id)).collect();
        let best = all.iter().zip(&fits).filter(|(_, fit)| Some(*fit) == fits.iter().max()).map(|(it, _)| it);
        let best: Vec<_> = best.take(if asked().count() > 3 { 1 } else { MAX_NAMESAKES }).collect();
        for definition in &best {
            let is_everywhere = is_hub(view, definition.id);
            let mut sites = if is_everywhere { Vec::new() } else { callers(view, definition).calls };
            sites.retain(|site| site.certainty != Certainty::Possible);
            let listed =
                some(&sites, 3, |site| format!("{} {}:{}", label(view, site.source), view.path(site.file), site.line));
            let calls = match sites.len() {
                0 if is_everywhere => "; used in thousands of places".to_owned(),
                0 => String::new(),
                _ => format!("; called by {listed}"),
            };
            say!(*out, "{} {}{calls}", view.node(definition.id).kind, located(view, definition.id));
            chosen.extend(definition.roots.iter().take(MAX_NAMESAKES).map(|&root| body_of(view, root)));
        }
        let rest: Vec<_> = all.iter().filter(|it| !best.contains(it)).collect();
        if !rest.is_empty() {
            say!(*out, "  namesakes: {}", some(&rest, 3, |it| located(view, it.id)));
        }
    }
    *out += &unknown;
    chosen.dedup();
    if chosen.is_empty() {
        return false;
    }

    let functions: Vec<NodeId> = chosen.iter().copied().filter(|&id| is_code(view.node(id).kind)).take(6).collect();
    let (mut steps, mut between) = (Steps::new(view), Vec::new());
    for &from in functions.iter().filter(|_| draft.question.intent == Intent::Names) {
        let others: Vec<NodeId> = functions.iter().copied().filter(|&to| view.name(to) != view.name(from)).collect();
        let Some(hops) = (!others.is_empty()).then(|| path(&mut steps, view, &[from], &others, MAX_SEARCHED)).flatten()
        else {
            continue;
        };
        let mut text = view.qualified_name(from);
        for (previous, step) in hops.iter().filter_map(|hop| hop.from) {
            let how = match step.link {
                Link::Call => "",
                Link::Dispatch(_) => " dispatch",
                Link::Possible => " possible",
                _ => " indirect",
            };
            text += &format!(" (:{}{how}) → {}", step.line, view.qualified_name(step.to));
            between.push((hops[previous].id, step.line));
        }
        say!(*out, "Path: {text}");
    }
    draft.pay_for(out);

    let focus = |id| between.iter().filter(|entry| entry.0 == id).map(|entry| entry.1).collect::<Vec<_>>();
    let length = |id| view.symbol(id).end_line.saturating_sub(view.symbol(id).start_line);
    // The short ones go first, so that what they leave of their share goes to the long ones.
    let mut by_size = chosen.clone();
    by_size.sort_by_cached_key(|&id| length(id));
    for (index, &id) in by_size.iter().enumerate() {
        let share = draft.pack.room / (by_size.len() - index + between.len() / 4) / 44;
        let lines = if is_code(view.node(id).kind) { share } else { share.min(90) };
        draft.left.extend((!draft.pack.add(id, lines, &focus(id))).then_some(id));
    }
    for &(id, _) in between.iter().filter(|entry| !chosen.contains(&entry.0)) {
        draft.left.extend((!draft.pack.add(id, 12, &focus(id))).then_some(id));
    }
    // A function that only hands over says nothing without the one that does the work.
    for &id in functions.iter().filter(|&&id| length(id) < MAX_WRAPPER_LINES) {
        let called = view.outgoing(id).filter(|edge| edge.kind == EdgeKind::Calls).map(|edge| edge.target);
        let beside = called.filter(|&to| view.node(to).file == view.node(id).file && is_code(view.node(to).kind));
        if let Some(worker) =
            beside.max_by_key(|&to| (length(to), view.node(to).symbol)).filter(|&to| length(to) > length(id))
        {
            draft.pack.add(worker, 40, &[]);
        }
    }
    draft.order =
        Some(chosen.iter().chain(between.iter().map(|entry| &entry.0)).map(|&id| view.node(id).file).collect());
    true
}
