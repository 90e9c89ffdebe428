//! The one file in which WASI keeps an index, since it has neither SQLite nor locks.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use codegraph_index::Bytes;

const FILE: &str = "wasi.index";

pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn of(root: &Path) -> Self {
        Self { folder: root.join(".codegraph") }
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(FILE)
    }

    pub fn exists(&self) -> bool {
        fs::symlink_metadata(&self.folder).is_ok_and(|folder| folder.is_dir())
    }

    pub fn read(&self) -> Option<Bytes> {
        fs::symlink_metadata(self.file()).ok().filter(|file| file.is_file() && self.exists())?;
        fs::read(self.file()).ok().map(Bytes::from)
    }

    /// Replaces the file in one step, so that a reader finds the old index or the new one.
    pub fn write(&self, index: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        if !self.exists() {
            return Err(io::Error::other(format!("{} is a link", self.folder.display())));
        }
        // `create_new` never writes through a link.
        if let Ok(mut ignore) = File::create_new(self.folder.join(".gitignore")) {
            ignore.write_all(b"*\n!config.json\n")?;
        }
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let aside = self.folder.join(format!("{FILE}.{}.tmp", now.as_nanos()));
        let written = File::create_new(&aside).and_then(|mut file| {
            file.write_all(index)?;
            fs::rename(&aside, self.file())
        });
        written.inspect_err(|_| drop(fs::remove_file(&aside)))
    }

    pub fn remove(&self) -> io::Result<bool> {
        if self.exists() { fs::remove_dir_all(&self.folder).map(|()| true) } else { Ok(false) }
    }
}
