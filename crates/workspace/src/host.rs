//! The native host: a folder, all the cores, snapshot files, and a watch on each folder that is listed.

use std::io;
use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use codegraph_index::{DiskHost, Entry, Host, Medium, Metadata, STACK_SIZE};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::locate::INDEX_FOLDER;
use crate::store::Store;
use crate::watch::Watcher;

/// A layer of fewer files is made in memory and stored in the database, so that an edit touches no file.
const MANY_FILES: usize = 32;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// Threads last, and with them their parsers. One is spare, so that an edit does not queue behind a fold.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().num_threads(*CORES + 1).stack_size(STACK_SIZE);
    pool.thread_name(|number| format!("codegraph-{number}")).build().expect("threads can be started")
});

/// As [`Host::in_parallel`], on the threads that index.
pub fn in_parallel(wanted: usize, work: &(dyn Fn() + Sync)) {
    if wanted > 0 {
        POOL.in_place_scope(|scope| (0..wanted.min(*CORES)).for_each(|_| scope.spawn(|_| work())));
    }
}

pub struct NativeHost {
    disk: DiskHost,
    pub store: Store,
    /// Set after a write has failed, so that the next try needs no disk.
    pub in_memory: AtomicBool,
    watcher: RwLock<Option<Arc<Watcher>>>,
}

impl NativeHost {
    pub fn new(root: &Path) -> Self {
        Self { disk: DiskHost::new(root), store: Store::of(root), in_memory: false.into(), watcher: None.into() }
    }

    pub fn root(&self) -> &Path {
        self.disk.root()
    }

    pub fn watcher(&self) -> Option<Arc<Watcher>> {
        self.watcher.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set_watcher(&self, watcher: Option<Arc<Watcher>>) {
        *self.watcher.write().unwrap_or_else(PoisonError::into_inner) = watcher;
    }
}

impl Host for NativeHost {
    /// Watching comes first, so whatever the listing misses is an event.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        if let Some(watcher) = self.watcher() {
            watcher.add(folder);
        }
        self.disk.list(folder)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        self.disk.metadata(path)
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.disk.read(path, limit)
    }

    fn in_parallel(&self, wanted: usize, work: &(dyn Fn() + Sync)) {
        in_parallel(wanted, work);
    }

    fn medium(&self, files: usize) -> io::Result<Box<dyn Medium>> {
        let file = (files >= MANY_FILES && !self.in_memory.load(Relaxed)).then(|| self.store.new_snapshot().ok());
        Ok(file.flatten().unwrap_or_else(|| Box::new(Vec::new())))
    }

    fn index_folder(&self) -> &str {
        &INDEX_FOLDER
    }

    fn identity(&self) -> u64 {
        self.disk.identity()
    }
}
