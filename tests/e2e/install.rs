//! The installer, always in a scratch home folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{Outcome, Project, SHOP, assert_has, binary};

/// Each agent, its file in the home folder and in a project, and the keys above its entry.
const AGENTS: &[(&str, &str, &str, &str)] = &[
    ("claude", ".claude.json", ".mcp.json", "/mcpServers"),
    ("cursor", ".cursor/mcp.json", ".cursor/mcp.json", "/mcpServers"),
    ("codex", ".codex/config.toml", ".codex/config.toml", "/mcp_servers"),
    ("opencode", ".config/opencode/opencode.jsonc", "opencode.jsonc", "/mcp/servers"),
    ("hermes", ".hermes/config.yaml", "", "/mcp_servers"),
    ("gemini", ".gemini/settings.json", ".gemini/settings.json", "/mcpServers"),
    ("antigravity", ".gemini/antigravity/mcp_config.json", "", "/mcpServers"),
    ("kiro", ".kiro/settings/mcp.json", ".kiro/settings/mcp.json", "/mcpServers"),
    ("copilot-vscode", ".config/Code/User/mcp.json", ".vscode/mcp.json", "/servers"),
    ("copilot-cli", ".copilot/mcp-config.json", "", "/mcpServers"),
    ("copilot-jetbrains", ".config/github-copilot/intellij/mcp.json", "", "/servers"),
    ("pi", ".pi/agent/mcp.json", ".pi/mcp.json", "/mcpServers"),
];

/// Files as people keep them. `KEY` stands for the agent's outermost key.
fn samples(file: &str) -> &'static [&'static str] {
    match file.rsplit('.').next().unwrap() {
        "toml" => &[
            "# Mine\nmodel = \"x\" # why\n\n[mcp_servers.other]\ncommand = \"other\"\n\n# The end\n",
            "model = \"x\"",
            "[KEY]\n",
        ],
        "yaml" => &[
            "# Mine\nKEY:\n    other:\n        command: other # why\n\nplatform_toolsets:\n  cli:\n  - web\n# The end\n",
            "KEY: {} # none\nplatform_toolsets:\n  cli: [web, file]",
            "model: x\nKEY:\nplatform_toolsets:\n  cli: []\n",
            "# Nothing yet\n",
        ],
        _ => &[
            "// Mine\n{ // why\n\t/* first */\n\t\"KEY\": {\n\t\t\"other\": { \"command\": \"x\" }, // too\n\t},\n}\n",
            "{\"theme\":\"dark\",\"KEY\":{}}",
            "{\n  \"KEY\": {\n  },\n  \"theme\": 1\n}",
            "{ }\n",
            "// Nothing yet",
        ],
    }
}

fn parse(file: &Path) -> Value {
    let text = fs::read_to_string(file).unwrap();
    let text = text.trim_start_matches('\u{feff}');
    match file.extension().unwrap().to_str().unwrap() {
        "toml" => toml::from_str(text).unwrap(),
        "yaml" => serde_norway::from_str(text).unwrap(),
        _ => {
            let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
            jsonc_parser::parse_to_serde_value(text, &options).unwrap()
        }
    }
}

/// Every file with its bytes, and every folder, of the project and its home.
fn everything(project: &Project) -> BTreeMap<PathBuf, Option<String>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![project.root.parent().unwrap().to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            folders.extend(path.is_dir().then(|| path.clone()));
            found.insert(path.clone(), fs::read_to_string(path).ok());
        }
    }
    found
}

fn put(project: &Project, file: &str, text: &str) -> PathBuf {
    project.write(&format!("../home/{file}"), text);
    project.home().join(file)
}

#[test]
fn every_agent_is_set_up_once_and_left_as_it_was() {
    for &(agent, global, local, keys) in AGENTS {
        let key = keys.split('/').nth(1).unwrap();
        let mut starts = vec![None, Some(String::new()), Some("\u{feff}".to_owned())];
        for sample in samples(global).iter().map(|sample| sample.replace("KEY", key)) {
            starts.extend([Some(format!("\u{feff}{}", sample.replace('\n', "\r\n"))), Some(sample)]);
        }
        let places = starts.iter().map(|start| ("global", format!("../home/{global}"), start));
        for (location, file, start) in places.chain((!local.is_empty()).then(|| ("local", local.to_owned(), &None))) {
            let project = Project::new(&[]);
            start.iter().for_each(|text| project.write(&file, text));
            let (before, file) = (everything(&project), project.root.join(file));
            let run = |command| project.run(&[command, "--yes", "-t", agent, "-l", location]).ok();

            run("install");
            let (entry, text) =
                (command_line(&parse(&file).pointer(keys).unwrap()["codegraph"]), fs::read_to_string(&file).unwrap());
            assert!(entry.starts_with("codegraph serve --mcp"), "{agent}: {text}");
            if start.as_ref().is_some_and(|text| text.contains('\r')) {
                assert!(text.starts_with('\u{feff}') && !text.replace("\r\n", "").contains('\n'), "{agent}: {text:?}");
            }
            let once = everything(&project);
            assert_has(&run("install"), "Nothing to change");
            assert_eq!(everything(&project), once, "{agent}");
            run("uninstall");
            assert_eq!(everything(&project), before, "{agent}, after {text}");
        }
    }
}

fn command_line(entry: &Value) -> String {
    let parts = [&entry["command"], &entry["args"]].map(|it| it.as_array().cloned().unwrap_or(vec![it.clone()]));
    parts.iter().flatten().flat_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_broken_file_is_named_and_left_and_the_others_are_set_up() {
    for &(agent, file, _, keys) in AGENTS {
        let wrong_type = json!({ keys.split('/').nth(1).unwrap(): 3 }).to_string();
        for broken in ["{ \"codegraph\": [ }\n  = :", &wrong_type] {
            let project = Project::new(&[]);
            let path = put(&project, file, broken);
            let outcome = project.run(&["install", "-y", "-t", "all"]);
            assert_eq!(outcome.code, Some(1), "{agent}: {outcome:?}");
            assert_has(&outcome.stderr, &format!("{file} is left alone"));
            assert!(AGENTS.iter().all(|other| project.home().join(other.1).exists()));
            project.run(&["uninstall", "-y"]);
            assert_eq!(fs::read_to_string(path).unwrap(), broken);
        }
    }
}

#[test]
fn the_npm_tools_entries_are_taken_over_and_its_wildcard_goes() {
    let project = Project::new(&[]);
    let entry = json!({ "command": "npx", "args": ["@colbymchenry/codegraph", "serve"], "env": { "A": "1" } });
    let servers = put(&project, ".claude.json", &format!("{:#}", json!({ "mcpServers": { "codegraph": entry } })));
    let hooks = json!([{ "hooks": [{ "command": "mine" }, { "command": "npx @colbymchenry/codegraph prompt-hook" }] }]);
    let old =
        json!({ "permissions": { "allow": ["Read", "mcp__codegraph__*"] }, "hooks": { "UserPromptSubmit": hooks } });
    let settings = put(&project, ".claude/settings.json", &format!("{old:#}"));
    let rules = put(&project, ".claude/CLAUDE.md", "A\n\n<!-- CODEGRAPH_START -->\nold\n<!-- CODEGRAPH_END -->\nB\n");
    let opencode = put(&project, ".config/opencode/opencode.json", r#"{"mcp":{"codegraph":{"type":"local"}}}"#);
    let codex =
        put(&project, ".codex/config.toml", "[mcp_servers.codegraph]\ncommand = 'npx'\nargs = [\n 'x',\n]\nk = 1\n");

    assert_has(&project.run(&["doctor"]).stdout, "FAULT  Claude Code is out of date");
    project.run(&["install", "--refresh"]).ok();
    assert!(!project.home().join(".cursor").exists());
    let entry = &parse(&servers)["mcpServers"]["codegraph"];
    assert_eq!((command_line(entry).as_str(), &entry["env"]["A"]), ("codegraph serve --mcp", &json!("1")));
    let new = parse(&settings);
    let allowed = new["permissions"]["allow"].to_string();
    assert!(allowed.contains("\"Read\"") && allowed.contains("mcp__codegraph__codegraph_explore"), "{allowed}");
    assert!(!allowed.contains('*') && !allowed.contains("rename"), "{allowed}");
    assert_eq!(
        new["hooks"]["UserPromptSubmit"],
        json!([{ "hooks": [{ "command": "mine" }, { "command": "codegraph prompt-hook" }] }])
    );
    assert_eq!(new["hooks"]["PostToolUse"][0]["matcher"], "Grep|Bash");
    assert_has(&fs::read_to_string(&rules).unwrap(), "codegraph_explore");
    assert_eq!(Vec::from_iter(parse(&opencode)["mcp"].as_object().unwrap().keys()), ["servers"]);
    assert_eq!(
        parse(&codex)["mcp_servers"]["codegraph"],
        json!({ "command": "codegraph", "args": ["serve", "--mcp"], "k": 1 })
    );

    project.run(&["uninstall", "--yes", "--keep-cli"]).ok();
    let left = json!({ "permissions": { "allow": ["Read"] }, "hooks": { "UserPromptSubmit": [{ "hooks": [{ "command": "mine" }] }] } });
    assert_eq!(parse(&settings), left);
    assert_eq!(fs::read_to_string(&rules).unwrap(), "A\nB\n");
}

#[cfg(unix)]
#[test]
fn links_and_modes_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new(&[]);
    let real = put(&project, "dotfiles/claude.json", "{}");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("dotfiles/claude.json", project.home().join(".claude.json")).unwrap();
    project.run(&["install", "-y", "--no-permissions"]).ok();
    assert!(project.home().join(".claude.json").is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(parse(&real)["mcpServers"]["codegraph"]["alwaysLoad"], true);
    assert_eq!(parse(&project.home().join(".claude/settings.json")).get("permissions"), None);
}

#[test]
fn nothing_is_written_without_consent() {
    let project = Project::new(SHOP);
    assert_has(&project.run(&["install"]).stderr, "found no coding agent");
    put(&project, ".cursor/mcp.json", "{\n  \"token\": \"secret\"\n}\n");
    let before = everything(&project);
    assert_has(&project.run(&["install"]).stderr, "--yes");
    assert_has(&project.pipe(&["install"], "n\n").ok(), "Cursor: set the MCP server in ");
    let diff = project.run(&["install", "--dry-run"]).ok();
    assert!(diff.contains("+  \"mcpServers\"") && !diff.contains("secret"), "{diff}");
    assert_has(&project.run(&["install", "--print-config", "codex"]).ok(), "config.toml\n\n[mcp_servers.codegraph]");
    assert_has(&project.run(&["install", "-y", "-t", "none"]).ok(), "Nothing to change");
    assert_has(&project.run(&["install", "-y", "-t", "cursor,emacs"]).fails(), "no agent `emacs`");
    assert_eq!(everything(&project), before);
    assert_has(&project.pipe(&["install", "--init"], "y\n").ok(), "Indexed 2 files");
    assert_has(&fs::read_to_string(project.home().join(".cursor/mcp.json")).unwrap(), "${workspaceFolder}");
}

#[test]
fn agents_that_share_a_file_keep_it_until_the_last_goes() {
    let project = Project::new(&[("AGENTS.md", "# Ours")]);
    project.run(&["install", "-y", "-l", "local", "-t", "codex,pi"]).ok();
    let rules = || fs::read_to_string(project.root.join("AGENTS.md")).unwrap();
    project.run(&["uninstall", "-y", "-l", "local", "-t", "pi"]).ok();
    assert_eq!(rules().matches("CODEGRAPH_START").count(), 1);
    project.run(&["uninstall", "-y", "-l", "local", "-t", "codex"]).ok();
    assert_eq!(rules(), "# Ours");
}

#[test]
fn the_doctor_says_how_to_mend_each_fault() {
    let project = Project::new(SHOP);
    let doctor = |path: &Path| Outcome::of(project.command(&["doctor"]).env("PATH", path), "");
    let moved = project.home().join("elsewhere");
    Outcome::of(project.command(&["install", "-y", "-t", "codex"]).env("CODEX_HOME", &moved), "").ok();
    assert!(moved.join("config.toml").exists());
    project.run(&["install", "-y", "-t", "kiro"]).ok();
    let healthy = doctor(binary().parent().unwrap()).ok();
    assert_has(&healthy, "ok     Kiro is set up");
    assert_has(&healthy, "run `codegraph init`");

    project.write("codegraph.json", "{ \"exclude\": [ }");
    project.run(&["init"]).ok();
    let sick = doctor(&project.root);
    assert_eq!(sick.code, Some(1));
    assert_has(&sick.stdout, "FAULT  agents will not find `codegraph`; add ");
    assert_has(&sick.stdout, "FAULT  codegraph.json");
}
