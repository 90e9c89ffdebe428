//! The agents, and where each keeps what.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use codegraph_tools::Registry;
use serde_json::{Value, json};

use crate::settings::Setting;

pub struct Agent {
    pub id: &'static str,
    pub name: &'static str,
    /// The folder of the user's settings, which tells that the agent is installed.
    folder: fn(&Setup) -> PathBuf,
    /// The file with the server comes first. Empty if the agent has no settings at this location.
    pub files: fn(&Setup) -> Vec<File>,
}

/// A file, and what goes in it.
type File = (PathBuf, Vec<Setting>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    Global,
    Local,
}

impl Location {
    pub const BOTH: [Self; 2] = [Self::Global, Self::Local];
}

/// All that decides what is written where.
#[derive(Clone)]
pub struct Setup {
    pub location: Location,
    pub permissions: bool,
    pub home: PathBuf,
    pub project: PathBuf,
    pub read_only_tools: Vec<&'static str>,
}

pub static AGENTS: &[Agent] = &[
    Agent { id: "claude", name: "Claude Code", folder: claude_folder, files: claude },
    Agent {
        id: "cursor",
        name: "Cursor",
        folder: |at| at.home.join(".cursor"),
        // Cursor starts its servers outside the project.
        files: |at| {
            let root = at.either("${workspaceFolder}".into(), "");
            vec![server(at.either(at.home.join(".cursor"), ".cursor").join("mcp.json"), &["mcpServers"], rooted(root))]
        },
    },
    Agent {
        id: "codex",
        name: "Codex",
        folder: codex_folder,
        files: |at| {
            let file = at.either(codex_folder(at), ".codex").join("config.toml");
            vec![
                server(file, &["mcp_servers"], plain(json!({}))),
                guidance(at.either(codex_folder(at), ""), "AGENTS.md"),
            ]
        },
    },
    Agent { id: "opencode", name: "opencode", folder: |at| at.config().join("opencode"), files: opencode },
    Agent {
        id: "hermes",
        name: "Hermes",
        folder: hermes_folder,
        files: |at| {
            let entry = plain(json!({ "timeout": 120, "connect_timeout": 60, "enabled": true }));
            let (file, mut settings) = server(hermes_folder(at).join("config.yaml"), &["mcp_servers"], entry);
            settings.push(Setting::Toolset);
            at.only_global((file, settings))
        },
    },
    Agent {
        id: "gemini",
        name: "Gemini CLI",
        folder: |at| at.home.join(".gemini"),
        files: |at| {
            let file = at.either(at.home.join(".gemini"), ".gemini").join("settings.json");
            let rules = guidance(at.either(at.home.join(".gemini"), ""), "GEMINI.md");
            vec![server(file, &["mcpServers"], stdio(json!({}))), rules]
        },
    },
    Agent {
        id: "antigravity",
        name: "Antigravity",
        folder: antigravity_folder,
        files: |at| {
            at.only_global(server(antigravity_folder(at).join("mcp_config.json"), &["mcpServers"], plain(json!({}))))
        },
    },
    Agent {
        id: "kiro",
        name: "Kiro",
        folder: |at| at.home.join(".kiro"),
        files: |at| {
            let file = at.either(at.home.join(".kiro"), ".kiro").join("settings/mcp.json");
            vec![server(file, &["mcpServers"], stdio(json!({})))]
        },
    },
    Agent {
        id: "copilot-vscode",
        name: "Copilot in VS Code",
        folder: vscode_folder,
        files: |at| {
            let entry = if at.location == Location::Local { rooted(at.project.clone()) } else { stdio(json!({})) };
            vec![server(at.either(vscode_folder(at), ".vscode").join("mcp.json"), &["servers"], entry)]
        },
    },
    Agent {
        id: "copilot-cli",
        name: "Copilot CLI",
        folder: copilot_folder,
        files: |at| {
            let entry = stdio(json!({ "tools": ["*"], "deferTools": "never" }));
            at.only_global(server(copilot_folder(at).join("mcp-config.json"), &["mcpServers"], entry))
        },
    },
    Agent {
        id: "copilot-jetbrains",
        name: "Copilot in JetBrains",
        folder: jetbrains_folder,
        files: |at| at.only_global(server(jetbrains_folder(at).join("mcp.json"), &["servers"], stdio(json!({})))),
    },
    Agent {
        id: "pi",
        name: "pi",
        folder: pi_folder,
        files: |at| {
            // By default pi offers a server's tools only to scripts.
            let entry = plain(json!({ "exposure": "direct" }));
            let file = at.either(pi_folder(at), ".pi").join("mcp.json");
            vec![server(file, &["mcpServers"], entry), guidance(at.either(pi_folder(at), ""), "AGENTS.md")]
        },
    },
];

impl Agent {
    pub fn by_id(id: &str) -> Result<&'static Self> {
        let found = AGENTS.iter().find(|agent| agent.id == id);
        found.with_context(|| format!("there is no agent `{id}`; the agents are {}", Self::ids()))
    }

    pub fn ids() -> String {
        AGENTS.iter().map(|agent| agent.id).collect::<Vec<_>>().join(", ")
    }

    pub fn is_found(&self, setup: &Setup) -> bool {
        (self.folder)(setup).is_dir() || (self.files)(setup).first().is_some_and(|(file, _)| file.exists())
    }
}

impl Setup {
    pub fn new(registry: &Registry, location: Location, permissions: bool) -> Result<Self> {
        Ok(Self {
            location,
            permissions,
            home: env::home_dir().context("there is no home folder; set HOME")?,
            project: env::current_dir()?,
            read_only_tools: registry.tools().filter(|tool| tool.read_only).map(|tool| tool.name).collect(),
        })
    }

    pub fn state_folder(&self) -> PathBuf {
        self.folder("XDG_STATE_HOME", ".local/state").join("codegraph")
    }

    /// The folder that a variable names, or else one in the home folder.
    fn folder(&self, variable: &str, default: &str) -> PathBuf {
        env::var_os(variable).filter(|it| !it.is_empty()).map_or_else(|| self.home.join(default), PathBuf::from)
    }

    fn config(&self) -> PathBuf {
        self.folder("XDG_CONFIG_HOME", ".config")
    }

    fn either(&self, global: PathBuf, local: &str) -> PathBuf {
        if self.location == Location::Global { global } else { self.project.join(local).components().collect() }
    }

    fn only_global<T>(&self, file: T) -> Vec<T> {
        if self.location == Location::Global { vec![file] } else { Vec::new() }
    }
}

fn claude(at: &Setup) -> Vec<File> {
    let (folder, global) = (at.either(claude_folder(at), ".claude"), at.folder("CLAUDE_CONFIG_DIR", ""));
    let settings = vec![
        Setting::Permissions { tools: at.read_only_tools.clone(), wanted: at.permissions },
        Setting::Hook { event: "UserPromptSubmit", matcher: None, command: "prompt-hook" },
        Setting::Hook { event: "PostToolUse", matcher: Some("Grep|Bash"), command: "grep-hook" },
        Setting::Hook { event: "SessionStart", matcher: Some("startup|clear|compact"), command: "session-hook" },
    ];
    vec![
        server(
            at.either(global.join(".claude.json"), ".mcp.json"),
            &["mcpServers"],
            stdio(json!({ "alwaysLoad": true })),
        ),
        (folder.join("settings.json"), settings),
        guidance(folder, "CLAUDE.md"),
    ]
}

fn opencode(at: &Setup) -> Vec<File> {
    let folder = at.either(at.config().join("opencode"), "");
    let name = ["opencode.jsonc", "opencode.json"].into_iter().find(|name| folder.join(name).exists());
    let entry =
        json!({ "type": "local", "command": ["codegraph", "serve", "--mcp"], "disabled": false, "codemode": false });
    let (file, mut settings) = server(folder.join(name.unwrap_or("opencode.jsonc")), &["mcp", "servers"], entry);
    settings.push(Setting::Outdated(&["mcp", "codegraph"]));
    vec![(file, settings), guidance(folder, "AGENTS.md")]
}

fn claude_folder(at: &Setup) -> PathBuf {
    at.folder("CLAUDE_CONFIG_DIR", ".claude")
}

fn codex_folder(at: &Setup) -> PathBuf {
    at.folder("CODEX_HOME", ".codex")
}

fn hermes_folder(at: &Setup) -> PathBuf {
    at.folder("HERMES_HOME", ".hermes")
}

fn copilot_folder(at: &Setup) -> PathBuf {
    at.folder("COPILOT_HOME", ".copilot")
}

fn pi_folder(at: &Setup) -> PathBuf {
    at.folder("PI_CODING_AGENT_DIR", ".pi/agent")
}

fn antigravity_folder(at: &Setup) -> PathBuf {
    let moved = at.home.join(".gemini/config");
    if moved.join(".migrated").exists() { moved } else { at.home.join(".gemini/antigravity") }
}

fn vscode_folder(at: &Setup) -> PathBuf {
    let data = match env::consts::OS {
        "windows" => at.folder("APPDATA", "AppData/Roaming"),
        "macos" => at.home.join("Library/Application Support"),
        _ => at.config(),
    };
    data.join("Code/User")
}

fn jetbrains_folder(at: &Setup) -> PathBuf {
    if cfg!(windows) { at.folder("LOCALAPPDATA", "AppData/Local") } else { at.config() }.join("github-copilot/intellij")
}

fn server(file: PathBuf, under: &'static [&'static str], entry: Value) -> File {
    (file, vec![Setting::Server { under, entry }])
}

fn guidance(folder: PathBuf, name: &str) -> File {
    (folder.join(name), vec![Setting::Guidance])
}

fn plain(more: Value) -> Value {
    joined(json!({ "command": "codegraph", "args": ["serve", "--mcp"] }), more)
}

fn stdio(more: Value) -> Value {
    joined(json!({ "type": "stdio" }), plain(more))
}

fn rooted(root: PathBuf) -> Value {
    stdio(json!({ "args": ["serve", "--mcp", "--path", root.to_string_lossy()] }))
}

fn joined(first: Value, second: Value) -> Value {
    [first, second].iter().flat_map(Value::as_object).flatten().map(|(key, value)| (key, value.clone())).collect()
}
