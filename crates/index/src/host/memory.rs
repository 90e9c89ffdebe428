//! Files held in memory, for the browser, archives and tests.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroU64;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{Entry, EntryKind, Host, Metadata};

/// A folder exists as long as there is a file below it.
#[derive(Default)]
pub struct MemoryHost(RwLock<Files>);

#[derive(Default)]
struct Files {
    by_path: BTreeMap<String, Content>,
    writes: u64,
}

struct Content {
    bytes: Vec<u8>,
    write: u64,
}

impl MemoryHost {
    pub fn write(&self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        let mut files = self.files_mut();
        files.writes += 1;
        let content = Content { bytes: content.into(), write: files.writes };
        files.by_path.insert(path.into(), content);
    }

    pub fn remove(&self, path: &str) -> Option<Vec<u8>> {
        self.files_mut().by_path.remove(path).map(|content| content.bytes)
    }

    /// In order.
    pub fn paths(&self) -> Vec<String> {
        self.files().by_path.keys().cloned().collect()
    }

    fn files(&self) -> RwLockReadGuard<'_, Files> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn files_mut(&self) -> RwLockWriteGuard<'_, Files> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<P: Into<String>, C: Into<Vec<u8>>> FromIterator<(P, C)> for MemoryHost {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let host = Self::default();
        files.into_iter().for_each(|(path, content)| host.write(path, content));
        host
    }
}

impl Files {
    /// The first path from `start` on, less `prefix`, if it has that prefix.
    fn first_below(&self, prefix: &str, start: String) -> Option<&str> {
        self.by_path.range(start..).next()?.0.strip_prefix(prefix)
    }
}

impl Host for MemoryHost {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let files = self.files();
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut entries = Vec::new();
        let mut next = prefix.clone();
        while let Some(rest) = files.first_below(&prefix, next) {
            // `0` follows `/`, so a subfolder's files are passed in one step.
            let (name, kind, successor) = match rest.split_once('/') {
                Some((name, _)) => (name, EntryKind::Folder, '0'),
                None => (rest, EntryKind::File, '\0'),
            };
            next = format!("{prefix}{name}{successor}");
            entries.push(Entry { name: name.to_owned(), kind });
        }
        if entries.is_empty() && !folder.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries) }
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let files = self.files();
        if let Some(content) = files.by_path.get(path) {
            let size = content.bytes.len() as u64;
            return Ok(Metadata { kind: EntryKind::File, size, modified: 0, stamp: NonZeroU64::new(content.write) });
        }
        let prefix = format!("{path}/");
        if path.is_empty() || files.first_below(&prefix, prefix.clone()).is_some() {
            return Ok(Metadata { kind: EntryKind::Folder, size: 0, modified: 0, stamp: None });
        }
        Err(io::ErrorKind::NotFound.into())
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        match self.files().by_path.get(path) {
            None => Err(io::ErrorKind::NotFound.into()),
            Some(content) if content.bytes.len() as u64 > limit => Err(io::ErrorKind::FileTooLarge.into()),
            Some(content) => Ok(content.bytes.clone()),
        }
    }
}
