//! `codegraph ui`: the browser app, served on this machine against the native index.

mod assets;
mod server;

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result, ensure};
use codegraph_commands::clap::{Arg, ArgMatches, value_parser};
use codegraph_commands::{App, Command, note, project_flags, say};

use crate::server::Site;

pub const UI: Command = Command {
    name: "ui",
    define: |command| {
        let port = Arg::new("port").long("port").value_name("N").value_parser(value_parser!(u16));
        command
            .about("Serve the browser app on this machine, live as files change")
            .args(project_flags())
            .arg(port.help("The port on 127.0.0.1 [default: any that is free]"))
    },
    run,
};

fn run(app: &App, matches: &ArgMatches) -> Result<()> {
    ensure!(assets::get("").is_some(), "this binary was built without the browser app; `cargo xtask install` adds it");
    let port = matches.get_one("port").copied().unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    let project = app.project(matches)?;
    project.watch();
    project.read(|_| ())?;
    (app.meter)(None);

    let registry = codegraph_views::added_to(app.registry.clone()).with(&codegraph_knowledge::VIEW);
    let site = Site::new(project, registry, listener.local_addr()?.port());
    note("open this address, and keep it to yourself: whoever has it can read the project. Ctrl+C stops");
    say(&site.url())?;
    site.serve(listener)
}
