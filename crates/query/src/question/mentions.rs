//! The symbols that a question names. Only what is shaped like code is an anchor; a plain word is a hint at most.

use codegraph_facts::{NodeKind, words};
use codegraph_index::{NodeId, View};

use super::intent::{Intent, is_chatter, is_filler, is_framing};
use crate::Weights;
use crate::lookup::{Case, lookup, parts, qualified};

pub struct Mention<'a> {
    pub text: &'a str,
    /// Where the question first has it, in bytes.
    pub at: usize,
    /// In no fixed order, and empty if the project has no such name.
    pub ids: Vec<NodeId>,
    /// It is qualified, called, quoted in backticks, or spelled as no word is.
    pub is_code: bool,
    /// From 0 to 1.
    pub stress: f32,
}

const MAX_MENTIONS: usize = 80;
const MAX_UNQUALIFIED: usize = 6;

pub(super) fn read<'a>(view: &View, text: &'a str, weights: &Weights) -> Vec<Mention<'a>> {
    let title_end = text.find('\n').unwrap_or(text.len());
    let mut all: Vec<Mention<'a>> = Vec::new();
    for (at, chunk) in chunks(text) {
        let names = parts(chunk);
        let (before, after) = (&text[..at], &text[at + chunk.len()..]);
        let is_marked = after.starts_with(['(', '`']) || before.ends_with(['`', '.', '@']);
        let is_compound =
            chunk.contains('_') || chunk.chars().skip(1).any(char::is_uppercase) && chunk.contains(char::is_lowercase);
        let is_dotted = names.len() > 1 && names.iter().any(|name| name.len() > 1);
        let is_code = is_marked || is_compound || is_dotted;
        let opens_sentence =
            before.trim_end().is_empty() || before.trim_end_matches(' ').ends_with(['.', '\n', ':', '?']);
        let is_proper = chunk.starts_with(char::is_uppercase) && !opens_sentence;
        let is_hint = (at < title_end || is_proper)
            && (chunk.len() > 2 || is_proper && chunk != "I")
            && !words::is_stop_word(&chunk.to_lowercase())
            && (is_proper || !is_chatter(chunk) && !is_filler(chunk, Intent::Flow))
            && !is_framing(chunk, before);
        let is_path = chunk.contains(['/', '\\']);
        if all.len() >= MAX_MENTIONS {
            break;
        }
        if !(is_code || is_hint) || is_path && !chunk.contains("::") || all.iter().any(|known| known.text == chunk) {
            continue;
        }
        let of_shape = if is_code {
            1.0
        } else if is_proper {
            weights.plain_mention.sqrt()
        } else {
            weights.plain_mention
        };
        let stress = if at < title_end { of_shape } else { of_shape / weights.title.sqrt() };
        let mut add = |text, mut ids: Vec<NodeId>, is_code, stress| {
            ids.retain(|&id| !matches!(view.node(id).kind, NodeKind::File | NodeKind::Namespace));
            if is_code || !ids.is_empty() {
                all.push(Mention { text, at, ids, is_code, stress });
            }
        };
        let mut ids = if is_path { lookup(view, chunk) } else { qualified(view, &names, Case::Exact) };
        // The start of `shop.order.items.add` may be a variable, whose type the question does not say.
        for from in (1..names.len()).rev().take(2).rev() {
            if ids.is_empty() && (from + 1 < names.len() || !names[from - 1].starts_with(char::is_uppercase)) {
                ids = qualified(view, &names[from..], Case::Exact);
            }
        }
        // A name of several words that is defined only a few times is known whatever is said to hold it.
        if let Some(&name) = names.last().filter(|name| ids.is_empty() && words::pieces(name).count() > 2) {
            ids = Some(view.named(name)).filter(|found| found.len() <= MAX_UNQUALIFIED).unwrap_or_default();
        }
        if ids.is_empty() && !is_dotted && chunk.len() > 3 {
            ids = view.named_ignoring_case(chunk);
            ids.retain(|&id| is_code || view.node(id).kind.is_type());
        }
        let is_known = !ids.is_empty();
        add(chunk, ids, is_code, stress);
        // A member that is yet to be written still says which type the question is about.
        if let Some(end) = (1..names.len()).rev().find(|&end| names[end - 1].starts_with(char::is_uppercase)) {
            let holder = Some(qualified(view, &names[..end], Case::Exact)).filter(|found| !found.is_empty());
            let holder = holder.unwrap_or_else(|| view.named(names[end - 1]));
            add(names[end - 1], holder, false, if is_known { stress / 2.0 } else { stress });
        }
    }
    all
}

/// The runs of names joined by `.`, `::`, `->`, `#` or slashes, each with its offset.
pub(super) fn chunks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Scripts without letter case have no spaces either, so a name may sit right against their words.
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$' || c.is_lowercase() || c.is_uppercase();
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = done + text[done..].find(is_letter)?;
        done = start;
        loop {
            done += text[done..].find(|c| !is_letter(c)).unwrap_or(text.len() - done);
            let joints = ["::", "->", ".", "#", "/", "\\", "/.", "/@"].into_iter();
            let in_path = text[start..done].contains('/').then_some("-");
            let joins = |joint: &&str| text[done..].strip_prefix(joint).is_some_and(|rest| rest.starts_with(is_letter));
            match joints.chain(in_path).find(joins).filter(|_| done - start < 300) {
                Some(joint) => done += joint.len(),
                None => return Some((start, &text[start..done])),
            }
        }
    })
}
