//! `codegraph-edge`: indexes uploaded repositories in a WASI sandbox, and answers questions about them over HTTP.
//!
//! This process only moves bytes. Whatever reads an archive, a snapshot or a question runs in the sandbox.

mod app;
mod body;
mod connections;
mod edge;
mod metrics;
mod options;
mod sandbox;
mod store;
mod warm;

use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use codegraph_edge_api::{Guard, TOKEN_VARIABLE};
use tokio::net::TcpListener;

use crate::edge::Edge;
use crate::options::Options;

fn main() -> ExitCode {
    match serve(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn serve(options: Options) -> Result<()> {
    tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_max_level(options.log)
        .with_writer(std::io::stderr)
        .init();
    let token = std::env::var_os(TOKEN_VARIABLE).map(|token| token.to_string_lossy().into_owned());
    let guard = Guard::new(token.as_deref(), options.host.clone(), !options.listen.ip().is_loopback());
    let guard = guard.map_err(|fault| anyhow!(fault))?;
    let listener = TcpListener::bind(options.listen)
        .await
        .with_context(|| format!("cannot listen on {}; choose another address with --listen", options.listen))?;
    let edge = Edge::start(options, guard).await?;
    connections::serve(listener, edge).await
}
