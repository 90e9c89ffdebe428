//! A folder reached through `std::fs`, natively or under WASI.

use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustc_hash::FxBuildHasher;

use super::{Entry, EntryKind, Host, Metadata, Stamp};

/// File times come from a clock that ticks as seldom as every 16 ms, so a second write that soon may leave no trace.
const FINE_TICK: Duration = Duration::from_millis(40);

/// The same on a file system that keeps whole seconds. FAT keeps every other one.
const COARSE_TICK: Duration = Duration::from_millis(2100);

pub struct DiskHost {
    root: PathBuf,
}

impl DiskHost {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The place of a file, with the platform's own separators.
    pub fn locate(&self, path: &str) -> PathBuf {
        if cfg!(windows) { self.root.join(path.replace('/', "\\")) } else { self.root.join(path) }
    }
}

impl Host for DiskHost {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let describe = |entry: fs::DirEntry| match entry.file_name().into_string() {
            // An entry that has just gone has no type.
            Ok(name) => Some(Entry { name, kind: kind_of(entry.file_type().ok()?) }),
            Err(name) => Some(Entry { name: name.to_string_lossy().into_owned(), kind: EntryKind::BadName }),
        };
        fs::read_dir(self.locate(folder))?.filter_map(|entry| entry.map(describe).transpose()).collect()
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let now = since_epoch(Ok(SystemTime::now()));
        let metadata = fs::symlink_metadata(self.locate(path))?;
        let modified = since_epoch(metadata.modified());
        let stamp = stamp_of(&metadata, modified, now);
        let kind = kind_of(metadata.file_type());
        Ok(Metadata { kind, size: metadata.len(), modified: modified.as_millis() as u64, stamp })
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let path = self.locate(path);
        // Opening would follow a link, and wait for ever on a pipe.
        let metadata = fs::symlink_metadata(&path)?;
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
        }
        if metadata.len() <= limit {
            let mut content = Vec::with_capacity(metadata.len() as usize + 1);
            if fs::File::open(path)?.take(limit + 1).read_to_end(&mut content)? as u64 <= limit {
                return Ok(content);
            }
        }
        Err(io::ErrorKind::FileTooLarge.into())
    }

    fn identity(&self) -> u64 {
        let Ok(metadata) = fs::metadata(&self.root) else { return 0 };
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let inode = 0u64;
        FxBuildHasher.hash_one((inode, since_epoch(metadata.created())))
    }
}

fn kind_of(file_type: fs::FileType) -> EntryKind {
    match file_type {
        _ if file_type.is_symlink() => EntryKind::Link,
        _ if file_type.is_dir() => EntryKind::Folder,
        _ if file_type.is_file() => EntryKind::File,
        _ => EntryKind::Special,
    }
}

fn since_epoch(time: io::Result<SystemTime>) -> Duration {
    time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}

fn stamp_of(metadata: &fs::Metadata, modified: Duration, now: Duration) -> Stamp {
    // No program can set the time of the last change, so it tells of an edit that kept the size and put the time back.
    #[cfg(unix)]
    let (changed, identity) = {
        use std::os::unix::fs::MetadataExt;
        (Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32), metadata.ino())
    };
    #[cfg(not(unix))]
    let (changed, identity) = (modified, since_epoch(metadata.created()));

    let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
    if changed.is_zero() || changed.abs_diff(now) < tick {
        return None;
    }
    NonZeroU64::new(FxBuildHasher.hash_one((metadata.len(), modified, changed, identity)))
}
