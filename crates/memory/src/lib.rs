//! What a project knows beyond its code: notes, concepts, and what is learnt from use.
//!
//! The [`Memory`] stands beside the built-in tools. It guides their ranking, and adds what bears on their answers.

mod companion;
mod concepts;
mod learning;
mod notes;
mod remarks;
mod semantic;
mod start;
mod transfer;

use anyhow::{Result, ensure};
use codegraph_tools::{Call, Error, Tool};
use serde_json::Value;

pub use crate::companion::Memory;

pub static TOOLS: &[&Tool] = &[
    &notes::REMEMBER,
    &notes::NOTES,
    &notes::FORGET,
    &concepts::change::TOOL,
    &concepts::show::TOOL,
    &start::TOOL,
    &transfer::EXPORT,
    &transfer::IMPORT,
    &learning::REGISTER_EDIT,
    &learning::FEEDBACK,
    &learning::analytics::TOOL,
    &learning::tune::TOOL,
    &semantic::TOOL,
];

/// Answers in the form that was asked for.
fn reply(call: &mut Call<'_>, json: Value, text: &str) -> Result<()> {
    Ok(if call.request.json { call.json(&json) } else { call.text(text) }?)
}

/// Text is refused and never cut, since half a decision may say the opposite of the whole.
fn check_length(what: &str, text: &str, most: usize) -> Result<()> {
    let length = text.chars().count();
    ensure!(length <= most, Error::Argument(format!("{what} has {length} characters, and the limit is {most}")));
    Ok(())
}

fn list_from(json: &str) -> Vec<String> {
    serde_json::from_str(json).unwrap_or_default()
}

fn list_to(list: &[String]) -> String {
    Value::from(list).to_string()
}
