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
        self.seal().is_ok()
    }

    /// The stored index, unless it was made somewhere else and came with the repository.
    pub fn read(&self) -> Option<Bytes> {
        let seal = self.seal().ok()?;
        fs::symlink_metadata(self.file()).ok().filter(fs::Metadata::is_file)?;
        let mut bytes = fs::read(self.file()).ok()?;
        bytes.truncate(bytes.strip_suffix(&seal)?.len());
        Some(bytes.into())
    }

    /// Replaces the file in one step, so that a reader finds the old index or the new one.
    pub fn write(&self, index: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let seal = self.seal()?;
        // `create_new` never writes through a link.
        if let Ok(mut ignore) = File::create_new(self.folder.join(".gitignore")) {
            ignore.write_all(b"*\n!.gitignore\n!config.json\n")?;
        }
        let aside = self.folder.join(format!("{FILE}.{}.tmp", nanoseconds(SystemTime::now())));
        let written = File::create_new(&aside).and_then(|mut file| {
            file.write_all(index)?;
            file.write_all(&seal)?;
            fs::rename(&aside, self.file())
        });
        written.inspect_err(|_| drop(fs::remove_file(&aside)))
    }

    pub fn remove(&self) -> io::Result<bool> {
        if self.exists() { fs::remove_dir_all(&self.folder).map(|()| true) } else { Ok(false) }
    }

    /// When the folder was made, which a repository can neither set nor foresee.
    fn seal(&self) -> io::Result<[u8; 16]> {
        let folder = fs::symlink_metadata(&self.folder)?;
        if !folder.is_dir() {
            return Err(io::Error::other(format!("{} is not a folder", self.folder.display())));
        }
        Ok(nanoseconds(folder.created()?).to_le_bytes())
    }
}

fn nanoseconds(time: SystemTime) -> u128 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos()
}
