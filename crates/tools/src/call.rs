//! What a tool is given, and the only ways in which its answer leaves.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::Write;
use std::path::Path;

use codegraph_index::View;
use codegraph_query::paths;
use serde::Serialize;

use crate::{Caller, Companion, Error, Kind, Parameter, Request};

/// The most text that a remote caller gets. Agents' clients commonly refuse a result a little larger.
pub const MAX_ANSWER_CHARS: usize = 60_000;

/// The most JSON that a remote caller gets. JSON cannot be cut, so more is an error.
const MAX_JSON_BYTES: usize = 32 << 20;

/// The project that a question is about.
pub struct Project<'a> {
    pub view: &'a View,
    /// Its folder, on a host that has folders.
    pub root: Option<&'a Path>,
    /// Called only by the tools that report it.
    pub storage: &'a dyn Fn() -> Storage,
    /// The user's notes and habits, on a host that keeps them.
    pub companion: Option<&'a dyn Companion>,
}

/// Where and how a host keeps the index.
#[derive(Clone, Debug, Default)]
pub struct Storage {
    pub index_path: Option<String>,
    /// In ISO 8601.
    pub last_indexed: Option<String>,
    pub size_bytes: u64,
    /// Such as `sqlite`. `None` for an index that is only in memory.
    pub backend: Option<&'static str>,
    pub journal_mode: Option<&'static str>,
    pub watching: bool,
    /// Why the index could not be saved.
    pub unsaved: Option<String>,
}

impl<'a> Project<'a> {
    /// A project without a folder or a store.
    pub fn in_memory(view: &'a View) -> Self {
        Self { view, root: None, storage: &Storage::default, companion: None }
    }
}

/// A tool at work.
pub struct Call<'a> {
    pub project: &'a Project<'a>,
    pub request: Request<'a>,
    /// For answers that are streamed or binary. Others go through [`Call::text`] and [`Call::json`].
    pub out: &'a mut dyn Write,
    pub(crate) parameters: &'static [Parameter],
}

impl Call<'_> {
    /// An argument as this caller would write it, for the hint that follows a cut.
    pub fn spell(&self, name: &str, value: impl Display) -> String {
        if self.request.caller == Caller::Remote {
            return format!("{name}={value}");
        }
        let parameter = self.parameters.iter().find(|parameter| parameter.name() == name);
        let flag = parameter.map_or_else(|| name.to_owned(), Parameter::flag);
        match parameter.map(|parameter| parameter.kind) {
            Some(Kind::Switch { .. }) => format!("--{flag}"),
            _ => format!("--{flag} {value}"),
        }
    }

    /// A path that the caller gave, relative to the root and in the index's form.
    pub fn path(&self, given: &str) -> String {
        let inside = self.project.root.and_then(|root| Path::new(given.trim()).strip_prefix(root).ok());
        paths::normalize(inside.and_then(Path::to_str).unwrap_or(given))
    }

    /// Tells a person at a terminal what an answer that is meant for a pipe has no place for.
    pub fn warn(&self, text: &str) {
        for line in text.lines().filter(|_| self.request.caller == Caller::CommandLine) {
            let _ = writeln!(std::io::stderr(), "warning: {}", printable(line));
        }
    }

    pub fn text(&mut self, text: &str) -> Result<(), Error> {
        let text = printable(text.trim_end());
        let whole = text.len() < MAX_ANSWER_CHARS || self.request.caller == Caller::CommandLine;
        if whole {
            write!(self.out, "{text}{}", if text.is_empty() { "" } else { "\n" })?;
        } else {
            let room = text.floor_char_boundary(MAX_ANSWER_CHARS - 200);
            let (kept, cut) = text.split_at(text[..room].rfind('\n').unwrap_or(room));
            let lines = cut.trim_start().lines().count();
            writeln!(self.out, "{kept}\n… {lines} more lines are past the size limit; ask a narrower question")?;
        }
        Ok(())
    }

    pub fn json(&mut self, value: &impl Serialize) -> Result<(), Error> {
        let mut bytes = match self.request.caller {
            Caller::CommandLine => serde_json::to_vec_pretty(value),
            Caller::Remote => serde_json::to_vec(value),
        }
        .map_err(std::io::Error::from)?;
        if self.request.caller == Caller::Remote && bytes.len() > MAX_JSON_BYTES {
            return Err(Error::Failed(format!(
                "the answer is over {} MB; ask a narrower question",
                MAX_JSON_BYTES >> 20
            )));
        }
        bytes.push(b'\n');
        write_json(self.out, &bytes)
    }
}

/// Writes serialised JSON, escaping the controls that JSON lets through.
pub(crate) fn write_json(out: &mut dyn Write, json: &[u8]) -> Result<(), Error> {
    let text = str::from_utf8(json).map_err(std::io::Error::other)?;
    Ok(out.write_all(printable_json(text).as_bytes())?)
}

/// As [`printable`], in the spelling of JSON.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    escape(json, |c, out| write!(out, "\\u{:04x}", c as u32))
}

/// Spells out the characters that could command a terminal or reorder what it shows.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |c, out| write!(out, "{}", c.escape_unicode()))
}

fn escape(text: &str, spell: impl Fn(char, &mut String) -> std::fmt::Result) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.wrapping_sub(b' ') < 0x5f || byte == b'\n' || byte == b'\t';
    // A fold has no early exit, so it is vectorised.
    if text.bytes().fold(true, |plain, byte| plain & is_plain(byte)) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            let _ = spell(c, &mut safe);
        } else {
            safe.push(c);
        }
    }
    safe.into()
}
