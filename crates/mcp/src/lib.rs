//! The tool registry as an MCP server on standard input and output, natively and under WASI.

mod catalog;
mod offer;
mod roots;
mod server;
mod stdio;

use std::sync::Arc;

use anyhow::Result;
pub use catalog::Home;
use codegraph_projects::Projects;
use codegraph_tools::Registry;
pub use offer::PREFIX;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
pub use server::Server;
pub use stdio::MAX_REQUEST_BYTES;
use tokio::runtime::Builder;
use tokio::sync::mpsc::{self, Sender};

use crate::catalog::Catalog;
use crate::offer::Offer;
use crate::stdio::{Line, Stdio};

/// Without threads a tool runs on the one that reads requests, and nothing can be waited for with a time limit.
const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// Serves until standard input closes.
pub fn serve(registry: &Registry, projects: Arc<dyn Projects>, home: Home, watch: bool) -> Result<()> {
    let offer = Offer::new(registry, std::env::var("CODEGRAPH_MCP_TOOLS").ok().as_deref())?;
    let server = Server::new(offer, Catalog::new(projects, home, watch));
    let (sender, lines) = mpsc::channel(1);
    let mut builder = Builder::new_current_thread();
    builder.enable_time().thread_stack_size(codegraph_index::STACK_SIZE);
    feed(&mut builder, sender);
    let runtime = builder.build()?;
    let outcome = runtime.block_on(async {
        match server.serve(Stdio::new(lines)).await {
            Ok(service) => Ok(service.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    });
    // An index that is being built must not keep the process alive: stopping at any moment is safe.
    runtime.shutdown_background();
    outcome
}

#[cfg(not(target_family = "wasm"))]
fn feed(_: &mut Builder, sender: Sender<Line>) {
    std::thread::spawn(move || std::iter::from_fn(stdio::read_line).try_for_each(|line| sender.blocking_send(line)));
}

/// The only thread blocks on input when it has nothing else to do, so every reply is out before the next read.
#[cfg(target_family = "wasm")]
fn feed(builder: &mut Builder, sender: Sender<Line>) {
    let sender = std::sync::Mutex::new(Some(sender));
    builder.on_thread_park(move || {
        let mut sender = sender.lock().expect("there is one thread");
        if let Some(Ok(permit)) = sender.clone().map(Sender::try_reserve_owned) {
            *sender = stdio::read_line().map(|line| permit.send(line));
        }
    });
}
