//! All that the index needs of the world: files to read, and threads if there are any.

mod disk;
mod memory;

use std::io;
use std::num::NonZeroU64;

use bytes::Bytes;

use crate::LayerId;

pub use disk::DiskHost;
pub use memory::MemoryHost;

/// A project's files. Paths are relative to its root, which is `""`, with `/` between their parts.
pub trait Host: Send + Sync {
    /// A folder's entries, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;

    /// Describes a link itself, not what it points to.
    fn metadata(&self, path: &str) -> io::Result<Metadata>;

    /// Fails with [`io::ErrorKind::FileTooLarge`] past `limit` bytes, and on anything but a regular file.
    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>>;

    /// Runs `work` on at most `wanted` threads at once and waits for them all. Each needs a stack of
    /// [`STACK_SIZE`](crate::STACK_SIZE). The copies pull from one queue, so running a single one is always right.
    fn in_parallel(&self, wanted: usize, work: &(dyn Fn() + Sync)) {
        let _ = wanted;
        work();
    }

    /// Where to write a layer of about this many files.
    fn medium(&self, files: usize) -> io::Result<Box<dyn Medium>> {
        let _ = files;
        Ok(Box::new(Vec::new()))
    }

    /// The folder at the root that holds the index and `config.json`.
    fn index_folder(&self) -> &str {
        ".codegraph"
    }

    /// Tells this copy of the project from any other, so that an index that came with the files is not believed.
    fn identity(&self) -> u64 {
        0
    }
}

/// Takes a layer as it is written, so that a large one need not fit in memory.
pub trait Medium: io::Write + Send {
    /// All that has been written so far.
    fn written(&mut self) -> io::Result<&[u8]>;

    fn finish(self: Box<Self>, layer: LayerId) -> io::Result<Bytes>;
}

impl Medium for Vec<u8> {
    fn written(&mut self) -> io::Result<&[u8]> {
        Ok(self)
    }

    fn finish(self: Box<Self>, _: LayerId) -> io::Result<Bytes> {
        Ok(self.into_boxed_slice().into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A pipe, socket or device.
    Special,
    /// Its name is not valid Unicode, and is given only roughly.
    BadName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub kind: EntryKind,
    pub size: u64,
    /// Milliseconds since 1970.
    pub modified: u64,
    pub stamp: Stamp,
}

/// Changes whenever a file's content or a folder's list of entries does. `None` if the host cannot promise that.
pub type Stamp = Option<NonZeroU64>;
