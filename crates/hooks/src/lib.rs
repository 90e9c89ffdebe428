//! Context that an agent gets without asking: the commands that Claude Code runs on its events.
//!
//! A hook is in the way of the user's prompt. So it says nothing rather than fail, and never builds an index.

mod budget;
mod grep;
mod prompt;
mod session;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use codegraph_commands::{App, Command, say};
use codegraph_projects::{Indexed, Open};
use codegraph_tools::MAX_PIPED_BYTES;
use serde_json::{Value, json};

pub const PROMPT_HOOK: Command =
    Command { name: "prompt-hook", define: |command| command.hide(true), run: |app, _| answer(app, prompt::answer) };

pub const GREP_HOOK: Command =
    Command { name: "grep-hook", define: |command| command.hide(true), run: |app, _| answer(app, grep::answer) };

pub const SESSION_HOOK: Command =
    Command { name: "session-hook", define: |command| command.hide(true), run: |app, _| answer(app, session::answer) };

/// What the agent wrote to standard input.
struct Event<'a> {
    app: &'a App,
    fields: Value,
}

impl Event<'_> {
    fn text(&self, pointer: &str) -> Option<&str> {
        self.fields.pointer(pointer)?.as_str()
    }

    fn folder(&self) -> PathBuf {
        let folder = Path::new(self.text("/cwd").unwrap_or("."));
        folder.canonicalize().unwrap_or_else(|_| folder.into())
    }

    fn project(&self) -> Option<Arc<dyn Indexed>> {
        self.app.open(&self.folder(), Open::Existing, false).ok().filter(|project| project.is_built())
    }
}

fn answer(app: &App, hook: fn(&Event<'_>) -> Option<String>) -> anyhow::Result<()> {
    let is_set = |name, value| std::env::var_os(name).is_some_and(|it| it == value);
    let respond = || {
        let mut input = Vec::new();
        std::io::stdin().take(MAX_PIPED_BYTES as u64).read_to_end(&mut input).ok()?;
        if is_set("CODEGRAPH_NO_PROMPT_HOOK", "1") || is_set("CODEGRAPH_PROMPT_HOOK", "0") {
            return None;
        }
        say(&hook(&Event { app, fields: serde_json::from_slice(&input).ok()? })?).ok()
    };
    // An exit code other than 0 is shown to the user as an error of their prompt.
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(respond));
    Ok(())
}

/// After a tool, plain output goes to a log and not to the model.
fn after_tool(context: String) -> String {
    json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "additionalContext": context } }).to_string()
}
