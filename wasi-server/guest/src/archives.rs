//! An archive as a project. It is indexed in memory, and nothing is unpacked to disk.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use codegraph_archive::Archive;
use codegraph_index::Index;
use codegraph_projects::Saved;

/// The size of a tar header, which is the longest signature.
const SIGNATURE_BYTES: u64 = 512;

pub fn is_archive(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(SIGNATURE_BYTES).read_to_end(&mut start)).is_ok()
        && codegraph_archive::is_archive(&start)
}

pub fn open(path: &Path) -> Result<Saved> {
    let unpack = || anyhow::Ok(Archive::unpack(&fs::read(path)?)?);
    let mut index = Index::new(Arc::new(unpack().with_context(|| format!("cannot open {}", path.display()))?));
    index.sync(&|_| {})?;
    Ok(Saved::new(path.into(), index.view().clone()))
}
