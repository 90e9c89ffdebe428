//! What codegraph puts in a file, and how it finds that again, also where the npm tool wrote it.

use anyhow::Result;
use serde_json::{Value, json};

use crate::formats::{Document, markdown};

pub enum Setting {
    /// The entry `codegraph` in a table of servers.
    Server {
        under: &'static [&'static str],
        entry: Value,
    },
    /// An entry in a place that the agent no longer reads.
    Outdated(&'static [&'static str]),
    /// Claude Code's approvals. They are written if they are `wanted`, or else in the place of a wildcard.
    Permissions {
        tools: Vec<&'static str>,
        wanted: bool,
    },
    Hook {
        event: &'static str,
        matcher: Option<&'static str>,
        command: &'static str,
    },
    /// Hermes offers only the servers in its list of tool sets.
    Toolset,
    Guidance,
}

const GUIDANCE: &str = "\
## codegraph

The `codegraph_*` tools answer from a graph of the project's symbols and calls, which is never older than the files.

- Before you grep or read to understand code, ask `codegraph_explore`: a question, a bug report or some names.
- Before you change a symbol, `codegraph_callers` lists its call sites and `codegraph_impact` what depends on it.
- Without the tools, `codegraph explore \"QUESTION\"` in a shell gives the same answer.";

/// The keys that say what runs. The rest of an entry that exists is the user's.
const LAUNCH_KEYS: [&str; 3] = ["type", "command", "args"];

const ALLOW: &[&str] = &["permissions", "allow"];
/// Either would also approve the tools that write source or use the network.
const WILDCARDS: [&str; 2] = ["mcp__codegraph__*", "mcp__codegraph"];

const TOOLSETS: &[&str] = &["platform_toolsets", "cli"];
const TOOLSET: &str = "mcp-codegraph";
const DEFAULT_TOOLSET: &str = "hermes-cli";

impl Setting {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Server { .. } | Self::Outdated(_) | Self::Toolset => "the MCP server",
            Self::Permissions { .. } => "approval of the read-only tools",
            Self::Hook { .. } => "hooks",
            Self::Guidance => "guidance",
        }
    }

    pub fn add(&self, document: &mut Document) -> Result<()> {
        match self {
            Self::Server { under, entry } => {
                let path = [under, &["codegraph"][..]].concat();
                let Some(old) = document.get(&path).cloned() else { return document.set(&path, entry) };
                for (key, value) in entry.as_object().into_iter().flatten() {
                    if old.get(key).is_none_or(|old| old != value && LAUNCH_KEYS.contains(&key.as_str())) {
                        document.set(&[&path[..], &[key.as_str()]].concat(), value)?;
                    }
                }
            }
            Self::Outdated(path) => document.remove(path)?,
            Self::Permissions { tools, wanted } => {
                let is_wildcard = |item: &Value| WILDCARDS.iter().any(|it| item == it);
                if *wanted || document.items(ALLOW).iter().any(is_wildcard) {
                    tools.iter().rev().try_for_each(|tool| document.include(ALLOW, &permission(tool).into()))?;
                    document.exclude(ALLOW, is_wildcard)?;
                }
            }
            Self::Hook { event, matcher, command } => {
                let own = Value::from(format!("codegraph {command}"));
                if let Some((group, hook)) = find_hook(document, event, command) {
                    return document.set(&["hooks", event, &group, "hooks", &hook, "command"], &own);
                }
                let mut group = matcher.map_or(json!({}), |matcher| json!({ "matcher": matcher }));
                group["hooks"] = json!([{ "type": "command", "command": own }]);
                document.include(&["hooks", event], &group)?;
            }
            Self::Toolset => {
                // A list replaces the default, so a new one must repeat it.
                if document.get(TOOLSETS).is_none() {
                    document.include(TOOLSETS, &DEFAULT_TOOLSET.into())?;
                }
                document.include(TOOLSETS, &TOOLSET.into())?;
            }
            Self::Guidance => document.text = markdown::set_block(&document.text, Some(GUIDANCE))?,
        }
        Ok(())
    }

    pub fn remove(&self, document: &mut Document) -> Result<()> {
        match self {
            Self::Server { under, .. } => document.remove(&[under, &["codegraph"][..]].concat())?,
            Self::Outdated(path) => document.remove(path)?,
            Self::Permissions { tools, .. } => {
                let own: Vec<String> =
                    tools.iter().map(|tool| permission(tool)).chain(WILDCARDS.map(Into::into)).collect();
                document.exclude(ALLOW, |item| own.iter().any(|it| item == it))?;
            }
            Self::Hook { event, command, .. } => {
                while let Some((group, hook)) = find_hook(document, event, command) {
                    let path = ["hooks", event, &group, "hooks", &hook];
                    let is_alone = document.items(&path[..4]).len() == 1;
                    document.remove(&path[..if is_alone { 3 } else { 5 }])?;
                }
            }
            Self::Toolset => {
                document.exclude(TOOLSETS, |item| item == TOOLSET)?;
                if document.was_made(TOOLSETS) && document.items(TOOLSETS) == [DEFAULT_TOOLSET] {
                    document.remove(TOOLSETS)?;
                }
            }
            Self::Guidance => document.text = markdown::set_block(&document.text, None)?,
        }
        Ok(())
    }
}

fn permission(tool: &str) -> String {
    format!("mcp__codegraph__codegraph_{tool}")
}

/// The places of a hook's group and of the hook in it, however its command reaches codegraph.
fn find_hook(document: &Document, event: &str, command: &str) -> Option<(String, String)> {
    let is_own = |hook: &Value| {
        let words: Vec<&str> = hook["command"].as_str().unwrap_or_default().split_whitespace().collect();
        matches!(words[..], [.., program, last] if program.contains("codegraph") && last == command)
    };
    let mut groups = document.items(&["hooks", event]).iter().enumerate();
    groups.find_map(|(at, it)| Some((at.to_string(), it["hooks"].as_array()?.iter().position(is_own)?.to_string())))
}
