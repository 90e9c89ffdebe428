//! The projects that one server has open, and which of them a call is about.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use codegraph_projects::{Indexed, Open, Progress, Projects, check_exists};

/// Each holds a watcher and a mapping, so the one that was used longest ago makes room.
const MAX_OPEN: usize = 16;

/// The project that a call without `projectPath` is about.
pub enum Home {
    /// The client's root, or else the working folder.
    Discovered,
    Folder(PathBuf),
    Opened(Arc<dyn Indexed>),
}

pub struct Catalog {
    projects: Arc<dyn Projects>,
    home: Home,
    /// By name, so that a folder that is put in its place is followed.
    working_folder: PathBuf,
    watch: bool,
    /// The one used last comes last.
    open: Mutex<Vec<Served>>,
}

#[derive(Clone)]
pub struct Served {
    pub project: Arc<dyn Indexed>,
    pub progress: Gauge,
    /// It had no index when it was opened, and no answer has said so yet. Asking later would race with the warm-up.
    pub is_new: Arc<AtomicBool>,
}

/// How far indexing is, while it runs.
#[derive(Clone, Default)]
pub struct Gauge(Arc<Mutex<Option<Progress>>>);

impl Gauge {
    pub fn get(&self) -> Option<Progress> {
        *lock(&self.0)
    }

    pub fn set(&self, progress: Option<Progress>) {
        *lock(&self.0) = progress;
    }
}

impl Catalog {
    pub fn new(projects: Arc<dyn Projects>, home: Home, watch: bool) -> Self {
        // Under WASI the opened folder has no name but this.
        let named = std::env::current_dir().ok().filter(|_| cfg!(not(target_os = "wasi")));
        Self { projects, home, working_folder: named.unwrap_or_else(|| ".".into()), watch, open: Mutex::default() }
    }

    pub fn wants_roots(&self) -> bool {
        matches!(self.home, Home::Discovered)
    }

    /// The project at `asked`, or the home project. Only a folder that the user works in is indexed unasked, and
    /// only if `may_start`.
    pub fn get(&self, asked: Option<&Path>, roots: &[PathBuf], may_start: bool) -> Result<Served> {
        let home = match (&self.home, asked) {
            (Home::Opened(project), None) => {
                return Ok(Served { project: project.clone(), progress: Gauge::default(), is_new: Arc::default() });
            }
            (Home::Folder(folder), _) => folder,
            _ => {
                let indexed = roots.iter().find(|root| self.projects.find(root).is_some());
                indexed.or(roots.first()).unwrap_or(&self.working_folder)
            }
        };
        let path = asked.map_or(home.to_owned(), |asked| home.join(asked));
        check_exists(&path)?;
        let absolute = |path: &Path| std::path::absolute(path).ok();
        let is_workplace = || roots.contains(&path) || absolute(&path) == absolute(home);
        let root = self.projects.find(&path);

        let mut open = lock(&self.open);
        let served = match open.iter().position(|served| Some(served.project.root()) == root.as_deref()) {
            Some(place) => open.remove(place),
            None => {
                let how = if may_start && is_workplace() { Open::OrStart } else { Open::Existing };
                let progress = Gauge::default();
                let gauge = progress.clone();
                let project = self.projects.open(&path, how, Arc::new(move |now| gauge.set(Some(now))))?;
                // A project whose index folder was removed, or could never be made, is not found but is open.
                match open.iter().position(|served| served.project.root() == project.root()) {
                    Some(place) => open.remove(place),
                    None => {
                        let is_new = Arc::new(AtomicBool::new(!project.is_built()));
                        if self.watch {
                            project.watch();
                        }
                        Served { project, progress, is_new }
                    }
                }
            }
        };
        if open.len() == MAX_OPEN {
            open.remove(0);
        }
        open.push(served.clone());
        Ok(served)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
