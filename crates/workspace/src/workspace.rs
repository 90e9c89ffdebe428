//! The handle on a project.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use codegraph_index::{Progress, Report, View};

use crate::Error;
use crate::host::NativeHost;
use crate::live::{Doubt, Live, Stored, lock};
use crate::locate::{canonical, indexed_root, is_set, is_too_broad, natural_root};
use crate::store::{DATABASE, Store};
use crate::watch::Watcher;

/// How long the background work waits after an event, so that a burst is handled once. No answer waits for it.
const SETTLING: Duration = Duration::from_millis(250);

/// Share it between threads by reference or in an `Arc`. Dropping it saves what is not yet saved.
pub struct Workspace {
    live: Arc<Live>,
    keeper: Mutex<Option<Keeper>>,
}

#[derive(Clone, Default)]
pub struct Options {
    /// Allows the home folder and the file system's root.
    pub force: bool,
    /// Called from any thread, and often.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// Where and how the index is stored.
#[derive(Clone, Debug)]
pub struct Status {
    /// The index folder.
    pub index_path: PathBuf,
    pub last_indexed: Option<SystemTime>,
    pub size_bytes: u64,
    pub watching: bool,
    /// Why the index is held in memory only, if it is.
    pub unsaved: Option<String>,
}

/// The thread that updates, folds and saves between answers.
struct Keeper {
    thread: JoinHandle<()>,
    /// Dropping it ends the thread.
    leash: mpsc::Sender<()>,
    watcher: Arc<Watcher>,
}

impl Workspace {
    /// Makes `root` a project. Like the other constructors it returns at once: the first `sync` or `read` indexes.
    pub fn init(root: &Path, options: Options) -> Result<Self, Error> {
        let workspace = Self::start(&canonical(root)?, options)?;
        workspace.live.host.store.create()?;
        Ok(workspace)
    }

    /// The project at or above `path`.
    pub fn open(path: &Path, options: Options) -> Result<Self, Error> {
        let path = canonical(path)?;
        let root = indexed_root(&path).ok_or_else(|| Error::NotIndexed(path.clone()))?;
        Ok(Self::at(root, options))
    }

    /// As [`open`](Self::open), but starts a project if there is none, unless `CODEGRAPH_AUTO_INDEX=0`. Its root is
    /// the top of the repository that `path` is in, or else `path`. Where it cannot be stored, it is held in memory.
    pub fn open_or_init(path: &Path, options: Options) -> Result<Self, Error> {
        match Self::open(path, options.clone()) {
            Err(Error::NotIndexed(path)) if !is_set("CODEGRAPH_AUTO_INDEX", "0") => {
                let workspace = Self::start(natural_root(&path), options)?;
                let _ = workspace.live.host.store.create();
                Ok(workspace)
            }
            opened => opened,
        }
    }

    /// The root of the project at or above `path`.
    pub fn find(path: &Path) -> Option<PathBuf> {
        indexed_root(&canonical(path).ok()?).map(Path::to_owned)
    }

    /// Removes the index folder of `root`, and tells whether there was one.
    pub fn uninit(root: &Path) -> Result<bool, Error> {
        let store = Store::of(&canonical(root)?);
        // `CODEGRAPH_DIR` could name a folder of source code.
        let is_index = store.folder().ends_with(".codegraph") || store.folder().join(DATABASE).exists();
        if is_index { store.remove() } else { Ok(false) }
    }

    pub fn root(&self) -> &Path {
        self.live.host.root()
    }

    /// Whether there is an index to update. If not, the next `sync` or `read` builds one. Never waits for a build.
    pub fn is_built(&self) -> bool {
        self.live.is_built()
    }

    /// Builds the index from nothing. The stored one stays in use until the new one is whole.
    pub fn index_all(&self) -> Result<Report, Error> {
        self.refresh_and_save(Doubt::Index)
    }

    /// Brings the index up to date with the files, and saves it.
    pub fn sync(&self) -> Result<Report, Error> {
        self.refresh_and_save(Doubt::Watcher)
    }

    /// Lets a compiler's rulings stand in each of these files until it changes, or until the index is rebuilt.
    pub fn enrich(&self, rulings: Vec<codegraph_index::Rulings>) -> Result<(), Error> {
        self.live.enrich(rulings)
    }

    /// Answers from a view that is no older than the files.
    ///
    /// `answer` runs again if it met damage or a file that changed meanwhile. One that cannot be repeated, because it
    /// prints as it goes, should first return if [`View::verify`] fails.
    pub fn read<T>(&self, mut answer: impl FnMut(&View) -> T) -> Result<T, Error> {
        let mut doubts = [Doubt::Watcher, Doubt::Stamps].into_iter();
        let (mut doubt, mut is_rebuilt) = (Doubt::None, false);
        loop {
            let (view, _) = self.live.refresh(doubt)?;
            let result = answer(&view);
            doubt = if view.is_damaged() {
                if std::mem::replace(&mut is_rebuilt, true) {
                    return Err(codegraph_index::Error::Damaged.into());
                }
                Doubt::Index
            } else {
                // A file that is written without pause is left without its text in the end.
                match doubts.next().filter(|_| !view.outdated().is_empty()) {
                    Some(doubt) => doubt,
                    None => return Ok(result),
                }
            };
        }
    }

    /// For a long-lived process: follow file events instead of comparing stamps, and save in the background.
    ///
    /// Tells whether that is possible here. Answers are as fresh either way.
    pub fn watch(&self) -> bool {
        let mut keeper = lock(&self.keeper);
        if keeper.is_none() && !is_set("CODEGRAPH_NO_WATCH", "1") {
            *keeper = Watcher::new(self.root()).and_then(|watcher| Keeper::start(&self.live, Arc::new(watcher)));
        }
        keeper.is_some()
    }

    pub fn unwatch(&self) {
        if let Some(Keeper { thread, leash, watcher }) = lock(&self.keeper).take() {
            drop(leash);
            watcher.wake();
            let _ = thread.join();
            self.live.set_watcher(None);
        }
    }

    pub fn status(&self) -> Status {
        let store = &self.live.host.store;
        let watching = self.live.is_watching();
        let Stored { at, failure } = lock(&self.live.stored).clone();
        Status {
            index_path: store.folder().into(),
            last_indexed: at,
            size_bytes: store.size(),
            watching,
            unsaved: failure,
        }
    }

    fn start(root: &Path, options: Options) -> Result<Self, Error> {
        if !root.is_dir() {
            return Err(Error::NotAFolder(root.into()));
        }
        if !options.force && is_too_broad(root) {
            return Err(Error::TooBroad(root.into()));
        }
        Ok(Self::at(root, options))
    }

    fn at(root: &Path, options: Options) -> Self {
        Self { live: Arc::new(Live::new(NativeHost::new(root), options)), keeper: Mutex::default() }
    }

    fn refresh_and_save(&self, doubt: Doubt) -> Result<Report, Error> {
        let (_, report) = self.live.refresh(doubt)?;
        self.live.save()?;
        Ok(report)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.unwatch();
        // What is not saved is found again by its stamps.
        let _ = self.live.save();
    }
}

impl Keeper {
    fn start(live: &Arc<Live>, watcher: Arc<Watcher>) -> Option<Self> {
        let (leash, pulled) = mpsc::channel();
        let (own_live, own_watcher) = (Arc::clone(live), Arc::clone(&watcher));
        let keep = move || {
            own_watcher.wait();
            while pulled.recv_timeout(SETTLING) == Err(RecvTimeoutError::Timeout) {
                own_live.catch_up();
                own_watcher.wait();
            }
        };
        let thread = thread::Builder::new().name("codegraph-keeper".into()).spawn(keep).ok()?;
        live.set_watcher(Some(Arc::clone(&watcher)));
        Some(Self { thread, leash, watcher })
    }
}
