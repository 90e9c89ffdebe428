//! Which tools a client sees, and which it may call.

use anyhow::{Result, bail};
use codegraph_tools::{Registry, Tool};
use rmcp::model::{self, MetaObject, ToolAnnotations};
use serde_json::{Map, json};

/// What a tool's name starts with over MCP.
pub const PREFIX: &str = "codegraph_";

/// The argument that every tool takes, to ask about another project.
pub const PROJECT_PATH: &str = "projectPath";

pub struct Offer {
    callable: Vec<&'static Tool>,
    /// Whether the user chose the tools, so that all of them are listed.
    chosen: bool,
}

impl Offer {
    /// `choice` is a list of tools and groups, with commas between them.
    pub fn new(registry: &Registry, choice: Option<&str>) -> Result<Self> {
        let words = choice.unwrap_or_default().split(',').map(str::trim).filter(|word| !word.is_empty());
        let words: Vec<&str> = words.map(|word| word.strip_prefix(PREFIX).unwrap_or(word)).collect();
        let names = |tool: &Tool, word: &str| tool.name == word || tool.group == word;
        let chosen = !words.is_empty();
        let wanted = |tool: &&Tool| if chosen { words.iter().any(|word| names(tool, word)) } else { tool.is_offered() };
        let callable: Vec<_> = registry.tools().filter(wanted).collect();
        let unknown: Vec<&str> =
            words.iter().copied().filter(|word| !callable.iter().any(|tool| names(tool, word))).collect();
        if !unknown.is_empty() {
            let known: Vec<&str> = registry.tools().map(|tool| tool.name).collect();
            let fault = format!("CODEGRAPH_MCP_TOOLS names {}; the tools are {}", unknown.join(", "), known.join(", "));
            if callable.is_empty() {
                bail!(fault);
            }
            eprintln!("warning: {fault}");
        }
        Ok(Self { callable, chosen })
    }

    pub fn get(&self, name: &str) -> Option<&'static Tool> {
        let name = name.strip_prefix(PREFIX)?;
        self.callable.iter().copied().find(|tool| tool.name == name)
    }

    pub fn list(&self) -> Vec<model::Tool> {
        let mut listed: Vec<_> =
            self.callable.iter().copied().filter(|tool| self.chosen || tool.listed).map(describe).collect();
        // Some clients hide tools until the model searches for one. The first is the way in, so it stays in sight.
        if let Some(first) = listed.first_mut() {
            first.meta = Some(MetaObject(Map::from_iter([("anthropic/alwaysLoad".into(), true.into())])));
        }
        listed
    }
}

fn describe(tool: &Tool) -> model::Tool {
    let mut schema = tool.schema();
    schema["properties"][PROJECT_PATH] = json!({ "type": "string", "description": "Another indexed project" });
    let mut hints = ToolAnnotations::new().read_only(tool.read_only);
    if tool.read_only {
        hints = hints.idempotent(true);
    }
    model::Tool::new(format!("{PREFIX}{}", tool.name), tool.description, schema).with_annotations(hints)
}
