//! Turns the bytes of one source file into facts, in one walk of its syntax tree.

mod terms;

use std::borrow::Cow;

/// Why a file gives no facts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it holds binary data")]
    Binary,
    #[error("it is minified")]
    Minified,
    #[error("parsing it takes more work than the limit allows")]
    TooMuchWork,
    #[error("its grammar is not loaded")]
    NoGrammar,
    #[error("it cannot be parsed: {0}")]
    Malformed(String),
}

/// A file's text: UTF-8, or what its byte order mark says. Every position in facts refers to this text.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
