//! What a host may know of a project besides its index, and how that joins an answer.

use codegraph_index::NodeId;
use codegraph_query::Weights;
use codegraph_query::question::Hints;
use serde_json::Value;

use crate::{Call, Error, say};

pub const REMARKS_HEADING: &str = "Noted about this:";

/// The most characters that remarks add to a text, and the most of a smaller answer that they may take.
const REMARKS_CHARS: usize = 1000;
const REMARKS_SHARE: usize = 3;

/// For the line that says how many remarks were left out.
const CLOSING_CHARS: usize = 50;

/// The user's own knowledge of a project. It is consulted only by the tools that it bears on.
pub trait Companion {
    /// How to rank for a question.
    fn guide(&self, query: &str) -> Guidance;

    /// Hears what an answer shows, and gives what bears on that, the most pertinent first.
    fn remark(&self, shown: &Shown<'_>) -> Vec<Remark>;
}

#[derive(Default)]
pub struct Guidance {
    pub weights: Weights,
    pub hints: Hints,
    /// Whether to leave room for remarks.
    pub has_remarks: bool,
}

pub struct Shown<'a> {
    /// The most important first.
    pub symbols: &'a [NodeId],
    /// The question in words, if there was one.
    pub query: Option<&'a str>,
    /// Whether the caller asked to see these very symbols.
    pub is_read: bool,
}

pub struct Remark {
    pub line: String,
    pub json: Value,
}

impl Guidance {
    /// What is left of an answer's characters for all but the remarks.
    pub fn room(&self, max_chars: usize) -> usize {
        max_chars - if self.has_remarks { REMARKS_CHARS.min(max_chars / REMARKS_SHARE) } else { 0 }
    }
}

impl Call<'_> {
    pub fn guidance(&self, query: &str) -> Guidance {
        self.project.companion.map(|companion| companion.guide(query)).unwrap_or_default()
    }

    /// As [`Call::text`], with as many remarks after it as fit in `max_chars`.
    pub fn text_about(&mut self, text: &str, shown: &Shown<'_>, max_chars: Option<usize>) -> Result<(), Error> {
        let remarks = self.remarks(shown);
        if remarks.is_empty() {
            return self.text(text);
        }
        let mut out = format!("{}\n\n{REMARKS_HEADING}\n", text.trim_end());
        let end = (text.len() + REMARKS_CHARS).min(max_chars.unwrap_or(usize::MAX));
        let mut left = remarks.len();
        for Remark { line, .. } in &remarks {
            if out.len() + line.len() + CLOSING_CHARS < end {
                say!(out, "  {line}");
                left -= 1;
            }
        }
        if left > 0 {
            say!(out, "  … {left} more; see notes and concepts");
        }
        self.text(&out)
    }

    /// As [`Call::json`], with any remarks under the key `memory`.
    pub fn json_about(&mut self, mut object: Value, shown: &Shown<'_>) -> Result<(), Error> {
        let remarks = self.remarks(shown);
        if !remarks.is_empty() {
            object["memory"] = remarks.into_iter().map(|remark| remark.json).collect();
        }
        self.json(&object)
    }

    fn remarks(&self, shown: &Shown<'_>) -> Vec<Remark> {
        self.project.companion.map(|companion| companion.remark(shown)).unwrap_or_default()
    }
}
