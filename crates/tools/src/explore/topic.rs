//! A bug report, task or topic: up to five suspects, each with its reason.

use codegraph_facts::FileId;
use codegraph_index::View;
use codegraph_query::pack::by_file;
use codegraph_query::question::Question;
use codegraph_query::rank::{Ranked, Reason, words_in};

use super::Draft;
use crate::say;
use crate::text::label;

const MAX_SUSPECTS: usize = 5;

/// A file this much less likely than the first is no suspect.
const MIN_LIKELIHOOD: f32 = 0.0005;

pub(super) fn write(out: &mut String, draft: &mut Draft<'_>) {
    draft.order = Some(list_suspects(out, draft));
    draft.pay_for(out);
    draft.pack.is_by_file = true;
    draft.left = draft.pack.fill(draft.ranked);
}

/// Returns all the ranked files, likeliest first.
pub(super) fn list_suspects(out: &mut String, draft: &Draft<'_>) -> Vec<FileId> {
    let (view, question) = (draft.view, draft.question);
    let files = by_file(view, draft.ranked, draft.weights);
    say!(*out, "Likeliest places");
    let likely =
        files.iter().take(MAX_SUSPECTS.min(1 + draft.pack.room / 800)).filter(|it| it.1 >= MIN_LIKELIHOOD * files[0].1);
    for (index, (file, _, symbols)) in likely.enumerate() {
        let best = &symbols[0];
        let line = best.focus.unwrap_or(view.symbol(best.id).name_line);
        say!(
            *out,
            "{} {}:{line} {}: {}",
            index + 1,
            view.path(*file),
            label(view, best.id),
            reason(view, question, best)
        );
    }
    files.iter().map(|entry| entry.0).collect()
}

/// Why a symbol is in an answer.
pub(crate) fn reason(view: &View, question: &Question<'_>, ranked: &Ranked) -> String {
    match ranked.reason {
        Reason::Message => "has the message".to_owned(),
        Reason::Frame(0) => "innermost frame in the project".to_owned(),
        Reason::Frame(_) => "in the stack trace".to_owned(),
        Reason::Named => "named in the question".to_owned(),
        Reason::UsedBy(other) => format!("used by {}", view.qualified_name(other)),
        Reason::Meaning => "close in meaning".to_owned(),
        Reason::Words => match &words_in(view, question, ranked.id)[..] {
            [] => "its file matches".to_owned(),
            words => format!("has {}", words[..words.len().min(3)].join(", ")),
        },
    }
}
