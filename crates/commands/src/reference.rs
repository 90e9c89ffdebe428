//! Prints the reference page from the declarations, so that it cannot drift from them.

use std::fmt::{self, Write};

use clap::Arg;
use codegraph_mcp::PREFIX;
use codegraph_tools::Tool;

use crate::{App, Command, say};

pub const REFERENCE: Command =
    Command { name: "reference", define: |command| command.hide(true), run: |app, _| say(page(app)?.trim_end()) };

const INTRODUCTION: &str = "\
# Reference

Every command and tool. `cargo xtask reference` writes this page from their declarations.

A command that is also a tool takes the three flags below as well. Over MCP a tool takes `projectPath` instead.

| Flag | Meaning |
|---|---|
| `-p, --path DIR` | The project, or a folder in it. The default is the working folder |
| `--snapshot FILE` | Use a saved snapshot instead of a project |
| `-j, --json` | Print the result as JSON |
";

fn page(app: &App) -> Result<String, fmt::Error> {
    let mut page = INTRODUCTION.to_owned();
    let definition = app.definition();
    for command in definition.get_subcommands().filter(|command| !command.is_hide_set()) {
        let tool = app.registry.get(command.get_name());
        let about = command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default();
        writeln!(page, "\n## {}\n\n{}.", command.get_name(), about.trim_end_matches('.'))?;
        if let Some(tool) = tool {
            writeln!(page, "\nMCP tool `{PREFIX}{}`, in the group `{}`: {}.", tool.name, tool.group, standing(tool))?;
        }
        let is_shared = |arg: &&Arg| tool.is_some() && ["project", "snapshot", "json"].contains(&arg.get_id().as_str());
        let arguments: Vec<&Arg> = command.get_arguments().filter(|arg| !is_shared(arg)).collect();
        if !arguments.is_empty() {
            let (title, rule) = if tool.is_some() { (" MCP |", "---|") } else { ("", "") };
            writeln!(page, "\n| Command line |{title} Meaning |\n|---|{rule}---|")?;
        }
        for arg in arguments {
            let remote = tool.map(|tool| format!(" {} |", remote_name(tool, arg))).unwrap_or_default();
            writeln!(page, "| `{}` |{remote} {} |", spelling(arg), meaning(arg).replace('|', "\\|"))?;
        }
    }
    Ok(page)
}

fn standing(tool: &Tool) -> &'static str {
    match (tool.listed, tool.is_offered()) {
        (true, _) => "listed by default",
        (false, true) => "callable, but not listed by default",
        (false, false) => "offered only when `CODEGRAPH_MCP_TOOLS` names it",
    }
}

fn remote_name(tool: &Tool, arg: &Arg) -> String {
    let name = arg.get_id().as_str().split_once(' ').map(|(_, name)| name);
    let parameter = tool.parameters.iter().find(|it| !it.local && Some(it.name().as_str()) == name);
    parameter.map(|it| format!("`{}`", it.name())).unwrap_or_default()
}

fn spelling(arg: &Arg) -> String {
    let value = arg.get_value_names().and_then(<[_]>::first).map(ToString::to_string).unwrap_or_default();
    let Some(long) = arg.get_long() else {
        let more = if matches!(arg.get_action(), clap::ArgAction::Append) { "..." } else { "" };
        return if arg.is_required_set() { format!("{value}{more}") } else { format!("[{value}{more}]") };
    };
    let short = arg.get_short().map(|letter| format!("-{letter}, ")).unwrap_or_default();
    format!("{short}--{long} {value}").trim_end().to_owned()
}

fn meaning(arg: &Arg) -> String {
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    let values: Vec<String> = arg.get_possible_values().iter().map(|it| format!("`{}`", it.get_name())).collect();
    if arg.get_action().takes_values() && !values.is_empty() {
        format!("{help}. One of {}", values.join(", "))
    } else {
        help
    }
}
