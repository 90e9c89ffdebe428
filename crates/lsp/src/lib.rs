//! `codegraph lsp`: navigation and rename for any editor, in every language at once.

mod answers;
mod buffers;
mod editor;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use codegraph_commands::clap::ArgMatches;
use codegraph_commands::{App, Command, project_flags, switch};
use codegraph_navigate::Unit;
use codegraph_projects::{Indexed, Open};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::buffers::Buffers;
use crate::editor::{Editor, path_of};

pub const LSP: Command = Command {
    name: "lsp",
    define: |command| {
        let [path, _] = project_flags();
        let about = "Serve an editor, over the Language Server Protocol on standard input and output";
        command.about(about).args([path, switch("stdio", "Accepted because editors pass it")])
    },
    run: serve,
};

/// The whole text is sent at each change.
const FULL_SYNC: u8 = 1;

struct Server {
    /// The reason if there is none, which every request then gets.
    project: Result<Arc<dyn Indexed>, String>,
    buffers: Buffers,
    unit: Unit,
    capabilities: Value,
}

fn serve(app: &App, matches: &ArgMatches) -> Result<()> {
    (app.before_serving)();
    let (connection, _threads) = Connection::stdio();
    let (id, hello) = connection.initialize_start()?;
    let named = [&hello["workspaceFolders"][0]["uri"], &hello["rootUri"]].into_iter().find_map(path_of);
    let folder = matches.get_one::<PathBuf>("project").cloned().or(named).unwrap_or_else(|| ".".into());
    let project = app.open(&folder, Open::OrStart, false).map_err(|error| format!("{error:#}"));
    let encodings = hello["capabilities"]["general"]["positionEncodings"].as_array();
    let unit = if encodings.is_some_and(|all| all.contains(&json!("utf-8"))) { Unit::Byte } else { Unit::Utf16 };
    let capabilities = json!({
        "positionEncoding": if unit == Unit::Byte { "utf-8" } else { "utf-16" },
        "textDocumentSync": { "openClose": true, "change": FULL_SYNC },
        "definitionProvider": true,
        "typeDefinitionProvider": true,
        "implementationProvider": true,
        "referencesProvider": true,
        "hoverProvider": true,
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "callHierarchyProvider": true,
        "renameProvider": { "prepareProvider": true },
    });
    let about = json!({ "name": "codegraph", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities, "serverInfo": about }))?;
    if let Ok(project) = &project {
        project.watch();
        // A failure is met again, and reported, by the first request.
        let _ = project.sync();
    }

    let mut server = Server { project, buffers: Buffers::default(), unit, capabilities: hello["capabilities"].clone() };
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(Notification { method, .. }) if method == "exit" => {
                anyhow::bail!("the editor left without a shutdown")
            }
            Message::Notification(Notification { method, params }) => server.buffers.follow(&method, &params),
            Message::Response(_) => {}
        }
    }
    Ok(())
}

impl Server {
    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let Some(answer) = answers::of(&method) else {
            return Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("codegraph does not offer {method}"),
            );
        };
        let Self { project, buffers, unit, capabilities } = self;
        let outcome = project.as_deref().map_err(|reason| anyhow::anyhow!("{reason}")).and_then(|project| {
            project.read(|it| {
                let view = buffers.applied_to(it.view, project.root())?;
                answer(&Editor::new(&view, project.root(), *unit, capabilities, &params), &params)
            })?
        });
        match outcome {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, format!("{error:#}")),
        }
    }
}
