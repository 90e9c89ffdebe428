//! The tools that work on every host.

mod affected;
mod callees;
mod callers;
mod export;
mod files;
mod impact;
mod node;
mod search;
mod status;

use crate::Tool;

pub(crate) static ALL: &[&Tool] = &[
    &search::TOOL,
    &node::TOOL,
    &callers::TOOL,
    &callees::TOOL,
    &impact::TOOL,
    &affected::TOOL,
    &files::TOOL,
    &status::TOOL,
    &export::TOOL,
];

/// The most that any `limit` can be.
const MAX_LIMIT: usize = 10_000;

/// The most steps that any `depth` can be.
const MAX_DEPTH: usize = 50;
