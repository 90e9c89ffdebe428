//! Which notes and concepts bear on an answer.

use std::collections::{BTreeSet, HashSet};

use codegraph_facts::terms::Term;
use codegraph_facts::{NodeKind, words};
use codegraph_index::{NodeId, View};
use codegraph_query::relations::owner;
use codegraph_tools::{Remark, Shown};
use codegraph_userdata::{Place, now};
use serde_json::json;

use crate::concepts::trace::Follower;
use crate::concepts::{Concept, show};
use crate::notes::Note;

/// A note that names nothing in an answer bears on it if it has this many of the question's words.
const LEAST_SHARED_WORDS: usize = 2;

/// Past this many words, a question shares some with any note, so only its start counts.
const QUESTION_TERMS: usize = 30;

/// Concepts and then notes, each in the order of the symbols that they are about.
pub fn bearing(view: &View, shown: &Shown<'_>, notes: &[Note], concepts: &[Concept], place: &Place) -> Vec<Remark> {
    let around = surroundings(view, shown.symbols);
    let asked = question_terms(shown.query.unwrap_or_default());
    let is_asked = |name: &str| terms(name).next().is_some() && terms(name).all(|term| asked.contains(&term));

    let (mut follower, mut found) = (Follower::new(view), Vec::new());
    for concept in concepts {
        let attached = concept.attachments.iter().filter_map(|trace| {
            let beside = around.iter().position(|&id| view.path(view.node(id).file) == trace.file_path);
            if beside.is_none() && !around.iter().any(|&id| trace.may_be(view, id)) {
                return None;
            }
            let id = follower.find(concept.id, trace);
            // One that is lost is told of in the file where it was.
            Some((id.map_or(beside, |id| around.iter().position(|&other| other == id))?, trace, id))
        });
        let nearest = attached.min_by_key(|it| it.0);
        if nearest.is_some() || is_asked(&concept.name) {
            let at =
                nearest.map(|(_, trace, id)| format!(" ({})", show::describe(view, trace, id))).unwrap_or_default();
            let attachment = nearest.map(|(_, trace, id)| show::shape(view, trace, id));
            let Concept { name, kind, summary, .. } = concept;
            let json =
                json!({ "concept": { "name": name, "kind": kind, "summary": summary, "attachment": attachment } });
            found.push((false, nearest.map_or(usize::MAX, |it| it.0), Remark { line: concept.line() + &at, json }));
        }
    }
    follower.save(place);

    let names: Vec<&str> = around.iter().map(|&id| view.name(id)).collect();
    for note in notes.iter().filter(|note| note.expires.is_none_or(|time| time > now())) {
        let naming = names.iter().enumerate().position(|(place, name)| names_it(&note.text, name, place == 0));
        let shared = terms(&note.text).filter(|term| asked.contains(term)).collect::<HashSet<_>>().len();
        if naming.is_some() || shared >= LEAST_SHARED_WORDS || note.tags.iter().any(|tag| is_asked(tag)) {
            let remark = Remark { line: note.line(), json: json!({ "note": note.json() }) };
            found.push((true, naming.unwrap_or(usize::MAX), remark));
        }
    }
    found.sort_by_key(|it| (it.0, it.1));
    found.into_iter().map(|it| it.2).collect()
}

/// Each symbol with its type and its file, since what holds for those holds for it.
fn surroundings(view: &View, symbols: &[NodeId]) -> Vec<NodeId> {
    let mut seen = HashSet::new();
    let outwards = |&id: &NodeId| {
        let is_inside = |id: &NodeId| view.node(*id).kind != NodeKind::File;
        let parents =
            std::iter::successors(Some(id), move |id| Some(*id).filter(is_inside).and_then(|id| view.parent(id)));
        parents.chain(owner(view, id))
    };
    symbols.iter().flat_map(outwards).filter(|&id| seen.insert(id)).collect()
}

/// Whether a text has a name as a whole word. A short name such as `get` is also English, so it counts only if it is
/// marked as code, or if it `is_subject` of the answer.
fn names_it(text: &str, name: &str, is_subject: bool) -> bool {
    const SHORT: usize = 5;
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let is_plain = name.len() <= SHORT && name.bytes().all(|byte| byte.is_ascii_lowercase());
    !name.is_empty()
        && text.match_indices(name).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            let is_marked = before.ends_with(['`', '.', ':']) || after.starts_with('(');
            !before.ends_with(is_part) && !after.starts_with(is_part) && (is_subject || is_marked || !is_plain)
        })
}

pub fn question_terms(query: &str) -> BTreeSet<Term> {
    terms(query).take(QUESTION_TERMS).collect()
}

/// The stems of a text's words, less those that say nothing.
fn terms(text: &str) -> impl Iterator<Item = Term> {
    let pieces = words::identifiers(text.as_bytes()).flat_map(move |range| words::pieces(&text[range]));
    pieces.filter(|piece| !words::is_stop_word(piece)).filter_map(words::stem)
}
