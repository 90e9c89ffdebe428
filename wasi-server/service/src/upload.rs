//! From an archive to a snapshot.

use std::sync::Arc;

use codegraph_archive::{Archive, Error};
use codegraph_edge_api::{Limits, Refusal};
use codegraph_index::{Bytes, Index};
use http::StatusCode;
use serde_json::{Value, json};

pub struct Upload {
    pub summary: Value,
    pub snapshot: Vec<u8>,
}

/// Indexes a whole repository. With the snapshot of a `base`, only the files that differ from it are parsed.
pub fn index(archive: Vec<u8>, base: Option<Bytes>, limits: Limits) -> Result<Upload, Refusal> {
    let files = Arc::new(unpack(archive, limits)?);
    // A base only saves time, so a damaged one is passed over.
    let mut index = match base.and_then(|base| Index::load(base).ok()) {
        Some(base) => base.with_host(files),
        None => Index::new(files),
    };
    let failed = |error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error);
    let report = index.sync(&|_| {}).map_err(failed)?;
    let mut snapshot = Vec::new();
    index.save(&mut snapshot).map_err(failed)?;
    let mut summary = crate::summary(index.view());
    summary["changes"] =
        json!({ "added": report.files_added, "modified": report.files_modified, "removed": report.files_removed });
    Ok(Upload { summary, snapshot })
}

/// Takes the bytes, so that they are freed before indexing needs the room.
fn unpack(archive: Vec<u8>, limits: Limits) -> Result<Archive, Refusal> {
    if !codegraph_archive::is_archive(&archive) {
        let advice = "the body must be a zip, tar or tar.gz archive; with curl, send it with --data-binary @FILE";
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, advice));
    }
    let limits = codegraph_archive::Limits { unpacked_bytes: limits.unpacked_bytes, entries: limits.files };
    Archive::unpack_within(&archive, limits).map_err(|error| match error {
        Error::TooLarge(_) | Error::TooManyEntries(_) => Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, error),
        Error::Damaged(_) | Error::Zip(_) => Refusal::new(StatusCode::BAD_REQUEST, error),
    })
}
