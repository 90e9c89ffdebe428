//! An index that follows its files.

use std::sync::Arc;

use serde::Serialize;

use crate::{Host, View};

pub struct Index {
    view: View,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the project's folder: {0}")]
    Root(std::io::Error),
    #[error("cannot write the index: {0}")]
    Write(#[from] std::io::Error),
    #[error("the index is damaged")]
    Damaged,
    #[error("this is not a codegraph snapshot")]
    NotASnapshot,
    #[error("the index was written by another version of codegraph")]
    OtherVersion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Progress {
    pub phase: Phase,
    pub current: usize,
    /// Zero while it is not known.
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Scanning,
    Parsing,
    Resolving,
    Storing,
}

/// What an update did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub files_checked: usize,
    pub files_added: usize,
    pub files_modified: usize,
    pub files_removed: usize,
    pub files_skipped: usize,
    /// The changed files, and those that had looked up something that changed.
    pub files_resolved: usize,
    pub nodes_updated: usize,
}

impl Index {
    /// An index of no files, until the first [`sync`](Self::sync).
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { view: View { host } }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn sync(&mut self, _progress: &(dyn Fn(Progress) + Sync)) -> Result<Report, Error> {
        Ok(Report::default())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        Vec::new()
    }

    pub fn from_bytes(_host: Arc<dyn Host>, _bytes: crate::Bytes) -> Result<Self, Error> {
        Err(Error::NotASnapshot)
    }

    pub fn save(&self, _out: &mut dyn std::io::Write) -> Result<(), Error> {
        Err(Error::NotASnapshot)
    }

    pub fn load(_bytes: crate::Bytes) -> Result<Self, Error> {
        Err(Error::NotASnapshot)
    }
}
