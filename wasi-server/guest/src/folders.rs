//! Preopened folders as projects. WASI has no file events, so every answer compares stamps first.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use codegraph_index::{DiskHost, Index, Report};
use codegraph_projects::{Indexed, NotIndexed, Observer, Open, Projects};
use codegraph_tools::{Project, Storage};

use crate::archives::{self, is_archive};
use crate::store::Store;

pub struct Folders;

impl Projects for Folders {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        if is_archive(path) {
            return Some(path.into());
        }
        // The C library has no `realpath`, so `..` cannot be followed upwards.
        let levels = path.components().rev().take_while(|part| matches!(part, Component::Normal(_))).count();
        let folders = path.ancestors().take(levels + 1).map(|it| if it == "" { Path::new(".") } else { it });
        folders.map(PathBuf::from).find(|root| Store::of(root).exists())
    }

    fn open(&self, path: &Path, how: Open, observer: Observer) -> Result<Arc<dyn Indexed>> {
        if is_archive(path) {
            ensure!(!matches!(how, Open::Start { .. }), "an archive needs no stored index; ask about it with --path");
            return Ok(Arc::new(archives::open(path)?));
        }
        let may_start = how == Open::OrStart && std::env::var_os("CODEGRAPH_AUTO_INDEX").is_none_or(|it| it != "0");
        let root = match how {
            Open::Start { .. } => path.into(),
            _ => self.find(path).or(may_start.then(|| path.into())).ok_or_else(|| NotIndexed(path.into()))?,
        };
        let store = Store::of(&root);
        let host = Arc::new(DiskHost::new(root));
        // An index that is damaged, of another version or from another copy of the project is refused here.
        let index = store.read().and_then(|bytes| Index::from_bytes(host.clone(), bytes).ok());
        Ok(Arc::new(Folder { host, store, observer, state: Mutex::new(State { index, unsaved: None }) }))
    }

    fn uninit(&self, root: &Path) -> Result<bool> {
        ensure!(!is_archive(root), "an archive has no stored index to remove");
        Ok(Store::of(root).remove()?)
    }
}

struct Folder {
    host: Arc<DiskHost>,
    store: Store,
    observer: Observer,
    state: Mutex<State>,
}

struct State {
    index: Option<Index>,
    unsaved: Option<String>,
}

impl Folder {
    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn storage(&self) -> Storage {
        let file = self.store.file().metadata().ok();
        let modified = file.as_ref().and_then(|file| file.modified().ok());
        Storage {
            index_path: Some(self.store.file().to_string_lossy().into_owned()),
            last_indexed: modified.map(|time| humantime::format_rfc3339_millis(time).to_string()),
            size_bytes: file.map_or(0, |file| file.len()),
            backend: Some("file"),
            unsaved: self.state().unsaved.clone(),
            ..Storage::default()
        }
    }
}

impl Indexed for Folder {
    fn root(&self) -> &Path {
        self.host.root()
    }

    fn is_built(&self) -> bool {
        self.state().index.is_some()
    }

    fn sync(&self) -> Result<Report> {
        let mut state = self.state();
        let stored = state.index.as_ref().map(Index::revision);
        let mut index = state.index.take().unwrap_or_else(|| Index::new(self.host.clone()));
        let report = index.sync(&*self.observer)?;
        if stored != Some(index.revision()) {
            index.tidy()?;
            // A folder that is opened read-only is still answered, from memory.
            state.unsaved = self.store.write(&index.to_bytes()).err().map(|error| error.to_string());
        }
        state.index = Some(index);
        Ok(report)
    }

    fn rebuild(&self) -> Result<Report> {
        self.state().index = None;
        self.sync()
    }

    fn visit(&self, answer: &mut dyn FnMut(&Project<'_>)) -> Result<()> {
        self.sync()?;
        let view = self.state().index.as_ref().expect("a sync leaves an index").view().clone();
        answer(&Project { view: &view, root: Some(self.root()), storage: &|| self.storage(), companion: None });
        Ok(())
    }
}
