//! The answer to a question in words: a conclusion, and then the source that bears it out.

mod flow;
mod names;
mod topic;

use codegraph_facts::FileId;
use codegraph_index::{NodeId, View};
use codegraph_query::excerpt::Excerpt;
use codegraph_query::pack::Pack;
use codegraph_query::question::{Intent, Question};
use codegraph_query::rank::{Ranked, rank};
use codegraph_query::{Sources, Weights, paths};

pub(crate) use flow::{describe_hops, hops_json};
pub(crate) use topic::reason;

use crate::say;
use crate::text::{is_production, located, note_partial, note_skipped, quoted, some};

/// How large an answer may be.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub chars: usize,
    pub files: usize,
}

#[derive(Default)]
pub struct Exploration {
    pub text: String,
    /// The source that the text shows, in its order.
    pub excerpts: Vec<Excerpt>,
    pub hops: Vec<codegraph_query::flow::Hop>,
}

/// What the closing notes may take.
const NOTES_CHARS: usize = 360;

pub fn explore(view: &View, question: &Question<'_>, weights: &Weights, budget: Budget) -> Exploration {
    let mut sources = Sources::new(view);
    let ranked = rank(view, question, &mut sources, weights);
    let mut out = String::new();
    if let Some(text) = nothing_found(view, question, &ranked) {
        return Exploration { text, ..Exploration::default() };
    }
    let mut absent = question.absent();
    absent.retain(|word| word.len() > 3 && word.is_ascii());
    if (1..=3).contains(&absent.len()) && question.words.len() < 20 && question.intent != Intent::Names {
        say!(out, "The code nowhere has {}; this goes by the other words.", some(&absent, 3, |word| quoted(word)));
    }
    let pack = Pack::new(view, question, weights, sources, budget.chars.saturating_sub(NOTES_CHARS), budget.files);
    let mut draft =
        Draft { view, question, weights, ranked: &ranked, pack, order: None, left: Vec::new(), hops: Vec::new() };
    if question.is_doubtful() && question.intent != Intent::Names {
        topic::list_suspects(&mut out, &draft);
        say!(out, "These are weak matches, so no source is shown; node shows one.");
        note_skipped(&mut out, view, is_production);
        return Exploration { text: out, ..Exploration::default() };
    }
    match question.intent {
        Intent::Flow if flow::write(&mut out, &mut draft) => {}
        Intent::Flow if question.only_names().is_some() && names::write(&mut out, &mut draft) => {}
        Intent::Names if names::write(&mut out, &mut draft) => {}
        _ => topic::write(&mut out, &mut draft),
    }

    let mut excerpts = std::mem::take(&mut draft.pack.excerpts);
    if let Some(order) = &draft.order {
        // The function in which a program stopped is read first, wherever its file has it.
        let stop = ranked.first().filter(|_| !question.frames.is_empty()).map(|best| best.id);
        excerpts.sort_by_key(|it| (order.iter().position(|&file| file == it.file), Some(it.id) != stop, it.lines[0]));
    }
    let mut previous: Option<&Excerpt> = None;
    for excerpt in &excerpts {
        let (source, beside) = (draft.pack.sources.of(excerpt.file), previous.filter(|it| it.file == excerpt.file));
        if beside.is_none() {
            say!(out, "\n{}", view.path(excerpt.file));
        }
        if beside.is_none_or(|it| it.opener != excerpt.opener) {
            out += &excerpt.print_opener(&source);
        }
        out += &excerpt.print(&source);
        previous = Some(excerpt);
    }
    out.push('\n');
    if !excerpts.iter().all(Excerpt::is_whole) {
        say!(out, "… marks folded lines; node with includeCode shows a symbol whole.");
    }
    note_partial(&mut out, view, excerpts.iter().map(|excerpt| excerpt.file));
    note_skipped(&mut out, view, |path| question.covers(paths::module_name(path)) == 1.0);
    let list = |most| format!("Not shown: {}\n", some(&draft.left, most, |&id| located(view, id)));
    let mut lists = (1..=draft.left.len().min(5)).rev().map(list);
    out += &lists.find(|list| out.len() + list.len() <= budget.chars).unwrap_or_default();
    Exploration { text: out, excerpts, hops: draft.hops }
}

/// An answer while it is being put together.
struct Draft<'a> {
    view: &'a View,
    question: &'a Question<'a>,
    weights: &'a Weights,
    ranked: &'a [Ranked],
    pack: Pack<'a>,
    /// The order of the files, if the source is to be grouped by file rather than left as it was added.
    order: Option<Vec<FileId>>,
    /// Likely symbols that did not fit.
    left: Vec<NodeId>,
    hops: Vec<codegraph_query::flow::Hop>,
}

impl Draft<'_> {
    /// Takes the conclusion out of the room for source.
    fn pay_for(&mut self, text: &str) {
        self.pack.room = self.pack.room.saturating_sub(text.len());
    }
}

/// The whole answer, if the project has nothing on the question.
pub(crate) fn nothing_found(view: &View, question: &Question<'_>, ranked: &[Ranked]) -> Option<String> {
    if !ranked.is_empty() && !question.is_foreign() {
        return None;
    }
    let (mut out, absent) = (String::new(), question.absent());
    if absent.is_empty() {
        say!(out, "The question has no word to search for. Name a symbol, or say what the code does.");
    } else {
        say!(
            out,
            "Nothing in this project's code is about that. It nowhere has {}.",
            some(&absent, 8, |word| quoted(word))
        );
        let mut nearest: Vec<NodeId> =
            absent.iter().take(3).flat_map(|word| codegraph_query::search::near(view, word)).collect();
        codegraph_query::relations::sort_by_prominence(view, &mut nearest);
        if !nearest.is_empty() && question.intent == Intent::Names {
            say!(out, "Nearest in spelling: {}", some(&nearest, 4, |&id| located(view, id)));
        }
    }
    note_skipped(&mut out, view, is_production);
    Some(out)
}
