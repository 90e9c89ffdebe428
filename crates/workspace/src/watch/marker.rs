//! macOS and Windows deliver events late, but in order. So the barrier makes a file and waits for that file's event.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::News;
use crate::live::lock;
use crate::locate::INDEX_FOLDER;
use crate::store::{Store, TEMPORARY};

/// A file system that takes longer sends no events, or is slower than comparing stamps.
const PATIENCE: Duration = Duration::from_millis(500);

/// Past this many paths, comparing stamps is as quick and needs no memory.
const MOST_PATHS: usize = 1 << 14;

pub struct Watcher {
    store: Store,
    inbox: Arc<(Mutex<Inbox>, Condvar)>,
    _events: RecommendedWatcher,
}

#[derive(Default)]
struct Inbox {
    paths: BTreeSet<String>,
    is_lost: bool,
    is_woken: bool,
    /// The marker whose event has not come yet.
    awaited: Option<OsString>,
}

impl Watcher {
    pub fn new(root: &Path) -> Option<Self> {
        let inbox = Arc::<(Mutex<Inbox>, Condvar)>::default();
        let (shared, prefix) = (Arc::clone(&inbox), root.to_owned());
        let receive = move |event| {
            lock(&shared.0).receive(&prefix, event);
            shared.1.notify_all();
        };
        let mut events = notify::recommended_watcher(receive).ok()?;
        events.watch(root, RecursiveMode::Recursive).ok()?;
        let watcher = Self { store: Store::of(root), inbox, _events: events };
        (watcher.drain() != News::Failed).then_some(watcher)
    }

    /// The one watch covers every folder.
    pub fn add(&self, _folder: &str) {}

    pub fn drain(&self) -> News {
        let (mut inbox, changed) = (lock(&self.inbox.0), &self.inbox.1);
        let mut builder = tempfile::Builder::new();
        let marker = self
            .store
            .refuse_links()
            .ok()
            .and_then(|()| builder.suffix(TEMPORARY).tempfile_in(self.store.folder()).ok());
        inbox.awaited = marker.as_ref().and_then(|marker| marker.path().file_name()).map(OsString::from);
        let waited = changed.wait_timeout_while(inbox, PATIENCE, |inbox| inbox.awaited.is_some());
        let (mut inbox, timeout) = waited.unwrap_or_else(PoisonError::into_inner);
        let (paths, is_lost) = (std::mem::take(&mut inbox.paths), std::mem::take(&mut inbox.is_lost));
        match () {
            () if marker.is_none() || timeout.timed_out() => News::Failed,
            () if is_lost => News::Lost,
            () => News::Paths(paths.into_iter().collect()),
        }
    }

    /// Returns when there is news, or after [`wake`](Self::wake).
    pub fn wait(&self) {
        let is_quiet =
            |inbox: &mut Inbox| inbox.paths.is_empty() && !inbox.is_lost && !std::mem::take(&mut inbox.is_woken);
        drop(self.inbox.1.wait_while(lock(&self.inbox.0), is_quiet));
    }

    pub fn wake(&self) {
        lock(&self.inbox.0).is_woken = true;
        self.inbox.1.notify_all();
    }
}

impl Inbox {
    fn receive(&mut self, root: &Path, event: notify::Result<Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else { return self.is_lost = true };
        for path in event.paths.iter().filter(|_| !event.kind.is_access()) {
            match path.strip_prefix(root) {
                Ok(inside) if inside.starts_with(&*INDEX_FOLDER) => {
                    self.awaited.take_if(|marker| inside.file_name() == Some(marker));
                }
                Ok(inside) if self.paths.len() < MOST_PATHS => {
                    self.paths.insert(inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"));
                }
                _ => self.is_lost = true,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn news_is_complete_when_drained() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        assert!(Watcher::new(&root).is_none(), "there is no folder for the marker");
        Store::of(&root).create().unwrap();
        std::fs::create_dir(root.join("shop")).unwrap();
        let watcher = Watcher::new(&root).unwrap();
        watcher.add("shop");
        for round in 0..20 {
            let path = format!("shop/cart{round}.py");
            std::fs::write(root.join(&path), "").unwrap();
            assert!(matches!(watcher.drain(), News::Paths(paths) if paths.contains(&path)));
        }
        watcher.wake();
        watcher.wait();
    }
}
