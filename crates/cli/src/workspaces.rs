//! Native workspaces as the projects of commands and servers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use codegraph_memory::Memory;
use codegraph_projects::{Indexed, NotIndexed, Observer, Open, Projects, Report};
use codegraph_tools::{Project, Storage};
use codegraph_workspace::{Error, Options, Workspace};

pub struct Workspaces;

impl Projects for Workspaces {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        Workspace::find(path)
    }

    fn open(&self, path: &Path, how: Open, observer: Observer) -> Result<Arc<dyn Indexed>> {
        let options = Options { force: how == Open::Start { force: true }, progress: Some(observer) };
        let opened = match how {
            Open::Existing => Workspace::open(path, options),
            Open::OrStart => Workspace::open_or_init(path, options),
            Open::Start { .. } => Workspace::init(path, options),
        };
        match opened {
            Ok(workspace) => Ok(Arc::new(Native(workspace))),
            Err(Error::NotIndexed(path)) => Err(NotIndexed(path).into()),
            Err(error) => Err(error.into()),
        }
    }

    fn uninit(&self, root: &Path) -> Result<bool> {
        Ok(Workspace::uninit(root)?)
    }
}

struct Native(Workspace);

impl Indexed for Native {
    fn root(&self) -> &Path {
        self.0.root()
    }

    fn is_built(&self) -> bool {
        self.0.is_built()
    }

    fn sync(&self) -> Result<Report> {
        Ok(self.0.sync()?)
    }

    fn rebuild(&self) -> Result<Report> {
        Ok(self.0.index_all()?)
    }

    fn enrich(&self, rulings: Vec<codegraph_projects::Rulings>) -> Result<()> {
        Ok(self.0.enrich(rulings)?)
    }

    fn watch(&self) {
        self.0.watch();
    }

    fn visit(&self, answer: &mut dyn FnMut(&Project<'_>)) -> Result<()> {
        let (root, storage) = (self.root(), &|| self.storage());
        Ok(self.0.read(|view| {
            answer(&Project { view, root: Some(root), storage, companion: Some(&Memory::new(root, view)) });
        })?)
    }
}

impl Native {
    fn storage(&self) -> Storage {
        let status = self.0.status();
        Storage {
            index_path: Some(status.index_path.to_string_lossy().into_owned()),
            last_indexed: status.last_indexed.map(|time| humantime::format_rfc3339_millis(time).to_string()),
            size_bytes: status.size_bytes,
            backend: Some("sqlite"),
            journal_mode: Some("delete"),
            watching: status.watching,
            unsaved: status.unsaved,
        }
    }
}
