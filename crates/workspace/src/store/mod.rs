//! The index folder. All in it but `config.json` is a cache, and none of it is believed until it proves to be ours.

mod database;
mod snapshot;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use codegraph_index::{Bytes, DiskHost, Host, Index, LayerId, Medium};

use crate::Error;
use crate::locate::INDEX_FOLDER;
pub use database::DATABASE;
use database::Database;
use snapshot::SnapshotFile;

/// Files that are being written end in this.
pub const TEMPORARY: &str = ".tmp";

/// A larger layer gets a file, since a file is mapped where a row of the database is copied.
const LARGEST_ROW: usize = 1 << 20;

pub struct Store {
    folder: PathBuf,
}

/// An index as it is stored, taken quickly so that writing it holds up no answer.
pub struct Parts {
    state: Vec<u8>,
    layers: Vec<(LayerId, Bytes)>,
}

impl Parts {
    pub fn of(index: &Index) -> Self {
        Self { state: index.state(), layers: index.layers().map(|(id, bytes)| (id, bytes.clone())).collect() }
    }
}

impl Store {
    pub fn of(root: &Path) -> Self {
        Self { folder: root.join(&*INDEX_FOLDER) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Makes the folder and an empty database, where they are missing.
    pub fn create(&self) -> Result<(), Error> {
        match fs::create_dir(&self.folder) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(self.failure(cause)),
            _ => self.refuse_links()?,
        }
        if let Ok(mut file) = File::create_new(self.folder.join(".gitignore")) {
            file.write_all(b"*\n!config.json\n").map_err(|cause| self.failure(cause))?;
        }
        self.database().claim().map_err(|cause| self.failure(cause))
    }

    /// Tells whether there was anything to remove.
    pub fn remove(&self) -> Result<bool, Error> {
        match fs::remove_dir_all(&self.folder) {
            Ok(()) => Ok(true),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(cause) => Err(self.failure(cause)),
        }
    }

    /// `None` if there is no index of this version, or it is damaged, or it came from elsewhere.
    pub fn load(&self, host: Arc<dyn Host>) -> Option<(Index, SystemTime)> {
        self.refuse_links().ok()?;
        let (parts, saved_at) = self.database().read(|id| snapshot::map(&self.folder, id).ok())?;
        let layer = |wanted| parts.layers.iter().find(|(id, _)| *id == wanted).map(|(_, bytes)| bytes.clone());
        Some((Index::restore(host, &parts.state, layer).ok()?, saved_at))
    }

    /// Replaces the stored index in one step, then deletes what no index and no process uses.
    pub fn save(&self, parts: &Parts) -> Result<(), Error> {
        self.refuse_links()?;
        let save = || {
            let mut files = Vec::new();
            for (id, bytes) in &parts.layers {
                let is_there =
                    snapshot::path(&self.folder, *id).metadata().is_ok_and(|file| file.len() == bytes.len() as u64);
                if is_there {
                    files.push((*id, None));
                } else if bytes.len() > LARGEST_ROW {
                    let mut file = SnapshotFile::create(&self.folder)?;
                    file.write_all(bytes)?;
                    // The mapping keeps other processes from deleting the file before the database names it.
                    files.push((*id, Some(Box::new(file).finish(*id)?)));
                }
            }
            let has_file = |wanted| files.iter().any(|(id, _)| *id == wanted);
            self.database().write(parts, has_file, |used| snapshot::sweep(&self.folder, used))
        };
        save().map_err(|cause| self.failure(cause))
    }

    pub fn new_snapshot(&self) -> Result<Box<dyn Medium>, Error> {
        self.refuse_links()?;
        Ok(Box::new(SnapshotFile::create(&self.folder).map_err(|cause| self.failure(cause))?))
    }

    /// Waits for any other process that is building. The lock only saves work, and it ends with its process.
    pub fn lock(&self) -> Option<File> {
        self.refuse_links().ok()?;
        let file = File::options().append(true).create(true).read(true).open(self.folder.join("lock")).ok()?;
        file.lock().ok().map(|()| file)
    }

    pub fn size(&self) -> u64 {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
    }

    pub fn failure(&self, cause: io::Error) -> Error {
        Error::Store { folder: self.folder.clone(), cause }
    }

    /// A repository can ship links, through which a write would reach any of the user's files.
    pub fn refuse_links(&self) -> Result<(), Error> {
        if !self.folder.symlink_metadata().map_err(|cause| self.failure(cause))?.is_dir() {
            return Err(Error::Link(self.folder.clone()));
        }
        let mut entries = fs::read_dir(&self.folder).map_err(|cause| self.failure(cause))?.flatten();
        // The npm tool leaves its daemon's socket here, and nothing of ours opens that.
        let is_odd = |entry: &fs::DirEntry| {
            let is_socket = entry.path().extension().is_some_and(|extension| extension == "sock");
            !is_socket && entry.file_type().is_ok_and(|kind| !kind.is_file() && !kind.is_dir())
        };
        entries.find(is_odd).map_or(Ok(()), |entry| Err(Error::Link(entry.path())))
    }

    fn database(&self) -> Database<'_> {
        Database::new(&self.folder, DiskHost::new(&self.folder).identity())
    }
}
