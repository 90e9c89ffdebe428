//! The edge indexer's work inside the sandbox, for the guest that the host runs and for the `wasi:http` component.

mod hosted;
mod mcp;
mod openapi;
mod upload;

use codegraph_index::View;
use codegraph_tools::{Map, Value};
use serde_json::json;

pub use crate::hosted::Hosted;
pub use crate::openapi::{Storage, openapi};
pub use crate::upload::{Upload, index};

/// What an index holds.
fn summary(view: &View) -> Value {
    let counts = view.counts();
    let languages: Map<_, _> = counts.files_by_language.iter().map(|&(id, files)| (id.into(), files.into())).collect();
    json!({
        "files": counts.files,
        "symbols": counts.nodes,
        "edges": counts.edges,
        "languages": languages,
        "skipped": view.skipped().len(),
        "warnings": view.warnings(),
    })
}
