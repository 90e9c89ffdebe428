//! The tools that work on every host.

mod affected;
mod callees;
pub mod callers;
pub mod context;
mod dead;
mod deps;
pub mod diff;
mod explore;
pub mod export;
mod files;
pub mod impact;
mod neighbours;
mod node;
mod overview;
mod path;
mod routes;
mod search;
mod status;

use crate::Tool;

pub(crate) static ALL: &[&Tool] = &[
    &explore::TOOL,
    &search::TOOL,
    &node::TOOL,
    &callers::TOOL,
    &callees::TOOL,
    &impact::TOOL,
    &files::TOOL,
    &status::TOOL,
    &context::TOOL,
    &overview::TOOL,
    &path::TOOL,
    &deps::TOOL,
    &routes::TOOL,
    &dead::TOOL,
    &affected::TOOL,
    &diff::TOOL,
    &export::TOOL,
];

/// The most that any `limit` can be.
const MAX_LIMIT: usize = 10_000;

/// The most steps that any `depth` can be.
const MAX_DEPTH: usize = 50;
