//! A project on disk. The signatures are final; the bodies are placeholders.
#![allow(unused_variables)]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub use codegraph_index::{Phase, Progress, Report, View};

/// Share it between threads by reference or in an `Arc`. Dropping it saves what is not yet saved.
pub struct Workspace {
    root: PathBuf,
}

#[derive(Clone, Default)]
pub struct Options {
    /// Allows the home folder and the file system's root.
    pub force: bool,
    /// Called from any thread, and often.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is not indexed; run `codegraph init` there", .0.display())]
    NotIndexed(PathBuf),
    #[error(transparent)]
    Index(#[from] codegraph_index::Error),
}

/// Where and how the index is stored.
#[derive(Clone, Debug)]
pub struct Status {
    pub index_path: PathBuf,
    pub last_indexed: Option<SystemTime>,
    pub size_bytes: u64,
    pub watching: bool,
    /// Why the index is held in memory only, if it is.
    pub unsaved: Option<String>,
}

impl Workspace {
    /// Makes `root` a project. Like the other constructors it returns at once: the first `sync` or `read` indexes.
    pub fn init(root: &Path, options: Options) -> Result<Self, Error> {
        Ok(Self { root: root.into() })
    }
    /// The project at or above `path`.
    pub fn open(path: &Path, options: Options) -> Result<Self, Error> {
        Err(Error::NotIndexed(path.into()))
    }
    /// As `open`, but starts a project if there is none, unless `CODEGRAPH_AUTO_INDEX=0`.
    pub fn open_or_init(path: &Path, options: Options) -> Result<Self, Error> {
        Self::init(path, options)
    }
    /// The root of the project at or above `path`.
    pub fn find(path: &Path) -> Option<PathBuf> {
        None
    }
    /// Removes the index folder of `root`, and tells whether there was one.
    pub fn uninit(root: &Path) -> Result<bool, Error> {
        Ok(false)
    }
    pub fn root(&self) -> &Path {
        &self.root
    }
    /// Whether there is an index to update. If not, the next `sync` or `read` builds one. Never waits.
    pub fn is_built(&self) -> bool {
        false
    }
    /// Builds the index from nothing.
    pub fn index_all(&self) -> Result<Report, Error> {
        Ok(Report::default())
    }
    /// Brings the index up to date with the files, and saves it.
    pub fn sync(&self) -> Result<Report, Error> {
        Ok(Report::default())
    }
    /// Answers from a view that is no older than the files. `answer` runs again if it met damage or a changing file.
    pub fn read<T>(&self, answer: impl FnMut(&View) -> T) -> Result<T, Error> {
        Err(Error::NotIndexed(self.root.clone()))
    }
    /// For a long-lived process: follow file events instead of comparing stamps, and save in the background.
    pub fn watch(&self) -> bool {
        false
    }
    pub fn unwatch(&self) {}
    pub fn status(&self) -> Status {
        unimplemented!()
    }
}
