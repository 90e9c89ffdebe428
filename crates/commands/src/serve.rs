//! `codegraph serve --mcp`.

use codegraph_mcp::Home;

use crate::{Command, given_folder, project_flags, saved, switch};

pub const SERVE: Command = Command {
    name: "serve",
    define: |command| {
        command
            .about("Serve the tools to an agent, over MCP on standard input and output")
            .arg(switch("mcp", "Speak MCP").required(true))
            .args(project_flags())
            .arg(switch("no-watch", "Compare file stamps before each answer instead of following file events"))
    },
    run: |app, matches| {
        let home = match (saved(matches)?, given_folder(matches)) {
            (Some(saved), _) => Home::Opened(saved),
            (None, Some(folder)) => Home::Folder(folder.into()),
            (None, None) => Home::Discovered,
        };
        (app.before_serving)();
        codegraph_mcp::serve(&app.registry, app.projects.clone(), home, !matches.get_flag("no-watch"))
    },
};
