//! Before a prompt: the symbols that it is likely about, with their neighbours.

use std::collections::HashSet;

use codegraph_facts::{NodeKind, words};
use codegraph_index::{Edge, NodeId, View};
use codegraph_query::question::{Intent, Question};
use codegraph_query::rank::{Ranked, Reason, rank, words_in};
use codegraph_query::relations::{is_hub, sort_by_prominence};
use codegraph_query::{Role, Sources, Weights};
use codegraph_tools::MAX_ARGUMENT_BYTES;
use codegraph_tools::text::{located, some};

use crate::budget::Block;
use crate::{Event, session};

const TOKENS: usize = 640;
const MAX_SYMBOLS: usize = 8;
/// Further down, some symbol shares words with any prompt.
const MAX_TESTED: usize = 3;
const MAX_NEIGHBOURS: usize = 3;

/// Anything shorter is a reply, or says too little to search for.
const MIN_CHARS: usize = 12;

/// A prompt that opens with one of these is to be run, not researched.
const PROGRAMS: &str =
    "git gh npm npx pnpm yarn cargo pip pytest python python3 docker kubectl ls cd cat rm mv cp sudo";

/// The words of talk and of chores. Projects have symbols named after most of them.
const IDLE_WORDS: &str = "\
    again ahead all amend answer awesome back branch build bye change changes check commit continue cool day do done \
    else everything finish fine first fix format github go good great help hey joke keep last let lint look looks lot main \
    master merge message morning much need new next nice night no now ok okay one open option perfect pr proceed pull push \
    rebase request rerun revert right run same server so sorry sound sounds start stash stop suite sure tell test \
    tests thank time today try undo wait want way weather well what yes work yesterday you";

pub fn answer(event: &Event<'_>) -> Option<String> {
    let prompt = event.text("/prompt")?.trim();
    let prompt = &prompt[..prompt.floor_char_boundary(MAX_ARGUMENT_BYTES)];
    let opening = prompt.split_whitespace().next()?;
    let is_command = prompt.starts_with(['/', '!', '$']) || !prompt.contains('\n') && is_in(PROGRAMS, opening);
    if is_command || prompt.chars().count() < MIN_CHARS {
        return None;
    }
    event.project()?.read(|project| context(project.view, prompt)).ok()?
}

fn context(view: &View, prompt: &str) -> Option<String> {
    let weights = Weights::default();
    let question = Question::read(view, prompt, &weights);
    if question.intent == Intent::Overview {
        return session::architecture(view);
    }
    let mut ranked = rank(view, &question, &mut Sources::new(view), &weights);
    ranked.retain(|it| view.node(it.id).kind != NodeKind::File);
    let best = ranked.first()?.score;
    ranked.retain(|it| it.score > best - 2.0 * weights.spread || it.reason >= Reason::Named);
    ranked.sort_by_key(|it| it.reason < Reason::Named);
    ranked.truncate(MAX_SYMBOLS);
    // A question's mentions miss some names that are not in ASCII.
    let is_quoted = |it: &Ranked| prompt.contains(&format!("`{}`", view.name(it.id)));
    if !ranked.iter().take(MAX_TESTED).any(|it| is_quoted(it) || is_strong(view, &question, it)) {
        return None;
    }
    let mut block = Block::new(TOKENS, "Code that may bear on this request. codegraph_explore gives its source.");
    let shown = ranked.iter().filter(|it| block.add(&describe(view, it.id))).count();
    (shown > 0).then(|| block.finish())
}

/// Whether the prompt points at a symbol outright, or shares more telling words with it than chance would give.
fn is_strong(view: &View, question: &Question<'_>, candidate: &Ranked) -> bool {
    let is_telling = |word: &str| !is_in(IDLE_WORDS, &word.to_lowercase());
    let telling = |words: Vec<&str>| words.into_iter().filter(|word| is_telling(word)).collect::<HashSet<_>>().len();
    let name = view.qualified_name(candidate.id);
    let pieces = words::identifiers(name.as_bytes()).flat_map(|range| words::pieces(&name[range]));
    let in_name = telling(pieces.filter_map(|piece| Some(question.words[question.word_like(piece)?].text)).collect());
    let shared = telling(words_in(view, question, candidate.id));
    let asked = telling(question.words.iter().map(|word| word.text).collect());
    matches!(candidate.reason, Reason::Named | Reason::Frame(_))
        || question.mentions.iter().any(|it| it.is_code && it.ids.contains(&candidate.id))
        || candidate.reason == Reason::Message && shared >= 3
        || question.files.iter().any(|file| file.0 == view.node(candidate.id).file)
        || in_name >= 2
        || in_name == 1 && question.covers(view.name(candidate.id)) > 0.0 && (shared >= 3 || shared == 2 && asked <= 3)
}

fn describe(view: &View, id: NodeId) -> String {
    let list = |label: &str, mut ids: Vec<NodeId>| {
        ids.retain(|&it| it != id && view.node(it).kind != NodeKind::File && Role::of(view, it) != Role::Test);
        sort_by_prominence(view, &mut ids);
        let names = some(&ids, MAX_NEIGHBOURS, |&id| view.qualified_name(id));
        if ids.is_empty() { names } else { format!("; {label} {names}") }
    };
    let is_call = |edge: &Edge| edge.kind.is_call();
    let callees = list("calls", view.outgoing(id).filter(is_call).map(|edge| edge.target).collect());
    let callers = match is_hub(view, id) {
        true => "; used throughout".to_owned(),
        false => list("called by", view.incoming(id).filter(is_call).map(|edge| edge.source).collect()),
    };
    format!("- {}{callers}{callees}", located(view, id))
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
