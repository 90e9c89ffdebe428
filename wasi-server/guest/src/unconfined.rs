//! The folders of a runtime that opens the whole file system, as the npm package does. Projects are then found as the
//! native command finds them: from the working folder upwards, and never at the home folder by accident.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use codegraph_projects::roots::{is_too_broad, natural_root};
use codegraph_projects::{Indexed, NotIndexed, Observer, Open, Projects};

use crate::folders::Folders;
use crate::store::Store;

pub struct Unconfined {
    here: PathBuf,
    home: Option<PathBuf>,
}

impl Unconfined {
    /// WASI has no working folder to inherit, so such a runtime names it.
    pub fn enter() -> Option<Self> {
        let here = PathBuf::from(std::env::var_os("CODEGRAPH_WORKING_FOLDER")?);
        std::env::set_current_dir(&here).ok()?;
        Some(Self { here, home: std::env::var_os("HOME").map(PathBuf::from) })
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        let mut whole = PathBuf::new();
        for part in self.here.join(path).components() {
            if part == Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
        }
        whole
    }
}

impl Projects for Unconfined {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        // Other programs keep a `.codegraph` in the home folder.
        let is_project = |root: &PathBuf| !is_too_broad(root, self.home.as_deref()) || Store::of(root).file().exists();
        Folders.find(&self.absolute(path)).filter(is_project)
    }

    fn open(&self, path: &Path, how: Open, observer: Observer) -> Result<Arc<dyn Indexed>> {
        let (path, home) = (self.absolute(path), self.home.as_deref());
        let may_start = std::env::var_os("CODEGRAPH_AUTO_INDEX").is_none_or(|it| it != "0");
        let (root, is_allowed) = match (how, self.find(&path)) {
            (Open::Start { force }, _) => (path, force),
            (_, Some(root)) => (root, true),
            (Open::OrStart, None) if may_start => (natural_root(&path, ".codegraph", home).to_owned(), false),
            _ => return Err(NotIndexed(path).into()),
        };
        ensure!(
            is_allowed || !is_too_broad(&root, home),
            "{} is or holds your home folder, not a project; go to a project's folder, or run `codegraph init --force`",
            root.display()
        );
        Folders.open(&root, Open::Start { force: true }, observer)
    }

    fn uninit(&self, root: &Path) -> Result<bool> {
        Folders.uninit(root)
    }
}
