//! The index that one process answers from: loading or building it, the barrier, and saving.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use codegraph_index::{Error as IndexError, Fold, Host, Index, Progress, Report, View};

use crate::host::NativeHost;
use crate::locate::sibling_worktrees;
use crate::store::{Parts, Store};
use crate::watch::{News, Watcher};
use crate::{Error, Options};

pub struct Live {
    pub host: Arc<NativeHost>,
    options: Options,
    current: Mutex<Option<Current>>,
    is_built: AtomicBool,
    /// Held while saving, so that an older state of this process never replaces a newer one.
    saving: Mutex<()>,
    pub stored: Mutex<Stored>,
}

struct Current {
    index: Index,
    /// The generation and revision that are stored, if any are.
    saved: Option<(u64, u64)>,
    /// The identity of the root when all its folders came to be watched.
    watched: Option<u64>,
    /// The watcher's last news was of use.
    has_news: bool,
}

/// How storing has gone.
#[derive(Clone, Default)]
pub struct Stored {
    pub at: Option<SystemTime>,
    pub failure: Option<String>,
}

/// How much to distrust what is known.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// The watcher's news will do.
    None,
    Watcher,
    Stamps,
    Index,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Live {
    pub fn new(host: NativeHost, options: Options) -> Self {
        let (current, saving, stored) = Default::default();
        Self { host: Arc::new(host), options, current, is_built: false.into(), saving, stored }
    }

    pub fn is_built(&self) -> bool {
        self.is_built.load(Relaxed)
            || match self.current.try_lock() {
                Ok(mut current) => self.load(&mut current) && self.is_built.load(Relaxed),
                // Another thread is building the index, or only loading it.
                Err(_) => self.host.store.load(self.host.clone()).is_some(),
            }
    }

    pub fn is_watching(&self) -> bool {
        self.host.watcher().is_some() && self.current().as_ref().is_none_or(|current| current.has_news)
    }

    /// The barrier: gives a view that is no older than the files were when it was called.
    pub fn refresh(&self, doubt: Doubt) -> Result<(View, Report), Error> {
        let mut slot = self.current();
        let mut building = None;
        if doubt == Doubt::Index || !self.load(&mut slot) {
            building = Some(self.host.store.lock());
            // Whoever held the lock may have done the work.
            if doubt == Doubt::Index || !self.load(&mut slot) {
                *slot = None;
            }
        }
        let seed = || (doubt != Doubt::Index).then(|| self.seed()).flatten();
        let is_new = slot.is_none();
        let current = slot.get_or_insert_with(|| Current::new(seed().unwrap_or_else(|| Index::new(self.host.clone()))));
        self.is_built.fetch_and(!is_new, Relaxed);

        let revision = current.index.revision();
        let report = match self.update(current, doubt, is_new) {
            Ok(report) => report,
            Err(IndexError::Damaged) if doubt != Doubt::Index => {
                drop((slot, building));
                return self.refresh(Doubt::Index);
            }
            Err(error) => return Err(error.into()),
        };
        let (view, has_changed) = (current.index.view().clone(), current.index.revision() != revision);
        self.is_built.store(true, Relaxed);
        drop(slot);
        if building.is_some() {
            // Others are waiting for it. A failure is kept for the status, and the answer comes from memory.
            let _ = self.save();
        } else if let Some(watcher) = self.host.watcher().filter(|_| has_changed) {
            watcher.wake();
        }
        Ok((view, report))
    }

    /// What a watching process does between answers. It never starts a first index.
    pub fn catch_up(&self) {
        if self.is_built.load(Relaxed) && self.refresh(Doubt::None).is_ok() {
            let view = self
                .current()
                .as_ref()
                .filter(|current| current.index.needs_fold())
                .map(|current| current.index.view().clone());
            if let Some(fold) = view.and_then(|view| Fold::of(&view).ok())
                && let Some(current) = &mut *self.current()
            {
                current.index.adopt(fold);
            }
            let _ = self.save();
        }
    }

    pub fn enrich(&self, rulings: Vec<codegraph_index::Rulings>) -> Result<(), Error> {
        self.refresh(Doubt::Watcher)?;
        self.current().as_mut().map(|current| current.index.enrich(rulings)).transpose()?;
        self.save()
    }

    pub fn save(&self) -> Result<(), Error> {
        let _saving = lock(&self.saving);
        let (parts, version) = match &*self.current() {
            Some(current)
                if self.is_built.load(Relaxed) && !current.is_saved() && !current.index.view().is_damaged() =>
            {
                (Parts::of(&current.index), version_of(&current.index))
            }
            _ => return Ok(()),
        };
        let outcome = self.host.store.save(&parts);
        let mut stored = lock(&self.stored);
        stored.failure = outcome.as_ref().err().map(Error::to_string);
        if outcome.is_ok() {
            stored.at = Some(SystemTime::now());
            drop(stored);
            self.host.in_memory.store(false, Relaxed);
            self.current().iter_mut().for_each(|current| current.saved = Some(version));
        }
        outcome
    }

    pub fn set_watcher(&self, watcher: Option<Arc<Watcher>>) {
        let mut current = self.current();
        self.host.set_watcher(watcher);
        current.iter_mut().for_each(|current| current.watched = None);
    }

    /// An update that panicked may have left the stamps ahead of the index, so it is loaded again.
    fn current(&self) -> MutexGuard<'_, Option<Current>> {
        self.current.lock().unwrap_or_else(|poisoned| {
            self.current.clear_poison();
            let mut current = poisoned.into_inner();
            *current = None;
            current
        })
    }

    /// Tells whether there is an index now.
    fn load(&self, slot: &mut Option<Current>) -> bool {
        if slot.is_none()
            && let Some((index, at)) = self.host.store.load(self.host.clone())
        {
            *slot = Some(Current { saved: Some(version_of(&index)), ..Current::new(index) });
            lock(&self.stored).at = Some(at);
            self.is_built.store(true, Relaxed);
        }
        slot.is_some()
    }

    /// The index of another worktree of the same repository, most of whose files are the same.
    fn seed(&self) -> Option<Index> {
        let mut indexes = sibling_worktrees(self.host.root()).into_iter();
        indexes
            .find_map(|other| Store::of(&other).load(self.host.clone()))
            .map(|(index, _)| index.with_host(self.host.clone()))
    }

    fn update(&self, current: &mut Current, doubt: Doubt, is_new: bool) -> Result<Report, IndexError> {
        let progress = |progress: Progress| self.options.progress.iter().for_each(|report| report(progress));
        if doubt == Doubt::Stamps {
            current.index.forget_stamps();
        }
        let outcome = match self.news(current).filter(|_| doubt == Doubt::None) {
            Some(paths) => current.index.sync_paths(&paths, &progress),
            None => current.index.sync(&progress),
        };
        let report = match outcome {
            Err(IndexError::Write(_)) if !self.host.in_memory.swap(true, Relaxed) => current.index.sync(&progress),
            outcome => outcome,
        }?;
        // A watching process folds in the background. A seeded index must not go on holding another checkout's code.
        let is_seeded = is_new && current.index.layers().count() > 1;
        if is_seeded || current.index.needs_fold() && self.host.watcher().is_none() {
            match Fold::of(current.index.view()) {
                Ok(fold) => _ = current.index.adopt(fold),
                Err(IndexError::Write(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(report)
    }

    /// `None` if stamps must be compared. Every folder is watched by then, so nothing falls between the two.
    fn news(&self, current: &mut Current) -> Option<Vec<String>> {
        let watcher = self.host.watcher()?;
        let (news, identity) = (watcher.drain(), Some(self.host.identity()));
        current.has_news = news != News::Failed;
        match news {
            News::Paths(paths) if current.watched == identity => return Some(paths),
            News::Failed => {}
            _ => current.index.folders().for_each(|folder| watcher.add(folder)),
        }
        current.watched = identity;
        None
    }
}

impl Current {
    fn new(index: Index) -> Self {
        Self { index, saved: None, watched: None, has_news: true }
    }

    fn is_saved(&self) -> bool {
        self.saved == Some(version_of(&self.index))
    }
}

/// A rebuilt index counts its revisions from the start, so the revision alone would not do.
fn version_of(index: &Index) -> (u64, u64) {
    (index.view().generation(), index.revision())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_that_another_thread_is_loading_counts_as_built() {
        let root = tempfile::tempdir().unwrap();
        let is_built_while_busy = || {
            let live = Live::new(NativeHost::new(root.path()), Options::default());
            let _busy = live.current();
            live.is_built()
        };
        assert!(!is_built_while_busy());
        crate::Workspace::init(root.path(), Options::default()).unwrap().sync().unwrap();
        assert!(is_built_while_busy());
    }
}
