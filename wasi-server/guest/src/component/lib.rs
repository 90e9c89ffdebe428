//! The edge indexer as a `wasi:http` component, for runtimes such as `wasmtime serve`.
//!
//! It keeps nothing: an upload is answered with its snapshot, and questions are about the snapshots in a mounted folder.

#![cfg(target_os = "wasi")]

mod exchange;
#[path = "../threads.rs"]
mod threads;

use std::io::{ErrorKind, Read};
use std::path::Path;

use codegraph_edge_api::{
    Guard, Id, Limits, MAX_QUESTION_BYTES, Media, Refusal, Reply, Route, TOKEN_VARIABLE, check_size, declared_size,
};
use codegraph_service::{Hosted, Storage, index, openapi};
use http::StatusCode;
use http::request::Parts;

/// Where the runtime mounts the snapshots, each as `ID.codegraph`.
const MOUNT: &str = "/indexes";

/// The names that the server goes by, with commas between them.
const HOSTS_VARIABLE: &str = "CODEGRAPH_EDGE_HOSTS";

fn respond(request: &Parts, body: impl Read) -> Result<Reply, Refusal> {
    match guard()?.admit(request)? {
        Route::Health => Ok(Reply::healthy()),
        Route::OpenApi => Ok(Reply::json(StatusCode::OK, &openapi(Storage::Mounted))),
        Route::Upload { base } => {
            let base = base.map(|id| mounted(&id)).transpose()?;
            let archive = read(request, body, Limits::DEFAULT.upload_bytes)?;
            let upload = index(archive, base.map(Into::into), Limits::DEFAULT)?;
            Ok(Reply::new(StatusCode::OK, Media::Snapshot, upload.snapshot))
        }
        Route::Snapshot(id) => Ok(Reply::new(StatusCode::OK, Media::Snapshot, mounted(&id)?)),
        Route::Ask(id, question) => {
            let body = read(request, body, MAX_QUESTION_BYTES)?;
            Hosted::open(mounted(&id)?.into())?.answer(&id.to_string(), question, body.into())
        }
        Route::List => Err(Refusal::wrong_method("POST")),
        Route::Delete(_) => Err(Refusal::wrong_method("GET")),
        Route::Metrics | Route::App(_) => Err(Refusal::no_route()),
    }
}

/// A component cannot see which address it is bound to, so a token is taken to mean that it is exposed.
fn guard() -> Result<Guard, Refusal> {
    let (token, hosts) = (std::env::var(TOKEN_VARIABLE).ok(), std::env::var(HOSTS_VARIABLE).unwrap_or_default());
    let hosts = hosts.split(',').map(str::trim).filter(|host| !host.is_empty()).map(str::to_owned).collect();
    Guard::new(token.as_deref(), hosts, token.is_some())
        .map_err(|fault| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, fault))
}

fn read(request: &Parts, body: impl Read, limit: u64) -> Result<Vec<u8>, Refusal> {
    check_size(declared_size(request), limit)?;
    let mut bytes = Vec::new();
    body.take(limit + 1).read_to_end(&mut bytes).map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, error))?;
    check_size(bytes.len() as u64, limit).map(|()| bytes)
}

fn mounted(id: &Id) -> Result<Vec<u8>, Refusal> {
    std::fs::read(Path::new(MOUNT).join(id.file())).map_err(|error| match error.kind() {
        ErrorKind::NotFound => id.missing(),
        _ => Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, format!("cannot read the snapshots in {MOUNT}: {error}")),
    })
}
