//! A saved snapshot, opened as a project that never changes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use codegraph_index::{Index, Report, View};
use codegraph_tools::Project;

use crate::Indexed;

pub struct Saved {
    file: PathBuf,
    view: View,
}

impl Saved {
    /// `file` is what the view was made from.
    pub fn new(file: PathBuf, view: View) -> Self {
        Self { file, view }
    }

    pub fn open(file: &Path) -> Result<Self> {
        let load = || anyhow::Ok(Index::load(std::fs::read(file)?.into())?);
        let index = load().with_context(|| format!("cannot open the snapshot {}", file.display()))?;
        Ok(Self::new(file.into(), index.view().clone()))
    }
}

impl Indexed for Saved {
    fn root(&self) -> &Path {
        &self.file
    }

    fn is_built(&self) -> bool {
        true
    }

    fn sync(&self) -> Result<Report> {
        Ok(Report::default())
    }

    fn rebuild(&self) -> Result<Report> {
        bail!("a saved snapshot cannot be rebuilt")
    }

    fn visit(&self, answer: &mut dyn FnMut(&Project<'_>)) -> Result<()> {
        answer(&Project::in_memory(&self.view));
        Ok(())
    }
}
