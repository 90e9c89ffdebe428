//! The folders that the client says it is working in.

#![expect(deprecated, reason = "revision 2026-07-28 drops roots, and clients of earlier ones still send them")]

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use rmcp::{Peer, RoleServer};
use tokio::sync::Mutex;

use crate::HAS_THREADS;

/// Some clients declare roots and never answer for them.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Roots(Mutex<Option<Arc<[PathBuf]>>>);

impl Roots {
    pub async fn get(&self, client: &Peer<RoleServer>) -> Arc<[PathBuf]> {
        let mut known = self.0.lock().await;
        match &*known {
            Some(roots) => roots.clone(),
            None => known.insert(ask(client).await.unwrap_or_default()).clone(),
        }
    }

    pub async fn forget(&self) {
        *self.0.lock().await = None;
    }
}

async fn ask(client: &Peer<RoleServer>) -> Option<Arc<[PathBuf]>> {
    // The client's paths mean nothing inside a sandbox, which is also the only host without threads.
    client
        .peer_info()
        .filter(|info| HAS_THREADS && info.protocol_version.has_initialize() && info.capabilities.roots.is_some())?;
    let answer = tokio::time::timeout(PATIENCE, client.list_roots()).await.ok()?.ok()?;
    Some(answer.roots.iter().filter_map(|root| path_of(&root.uri)).filter(|path| path.is_dir()).collect())
}

fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8().ok()?;
    let local = path.strip_prefix('/')?;
    Some(if cfg!(windows) { local } else { &path }.into())
}
