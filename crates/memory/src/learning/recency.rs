//! How lately each file was read or edited.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use codegraph_facts::FileId;
use codegraph_index::View;
use codegraph_userdata::{DAY, HOUR, Place, Time, now, time_of};

use super::events::{self, Event, Kind};

/// After this long, a touch counts for nothing.
pub const HORIZON: Time = DAY;

const HALF_LIFE: Time = 2 * HOUR;

/// A read, against an edit.
const READ: f32 = 0.5;

/// More files than this, each changed within a moment of the last, are a checkout or a formatter's run.
const MOST_AT_ONCE: usize = 20;
const MOMENT: Time = 2000;

/// From 0 to 1 for each file that was touched. `stored` are the database's touches.
pub fn of(root: &Path, view: &View, place: &Place, stored: &[Event]) -> Vec<(FileId, f32)> {
    let mut fresh = events::spooled_touches(place);
    fresh.extend(notice_edits(root, view, place, &[stored, &fresh]));
    let (mut worths, now) = (BTreeMap::<&str, f32>::new(), now());
    for Event { kind, at, subject, .. } in stored.iter().chain(&fresh).filter(|touch| now - touch.at < HORIZON) {
        let faded = 0.5f32.powf((now - at).max(0) as f32 / HALF_LIFE as f32);
        *worths.entry(subject).or_default() += faded * if *kind == Kind::Read { READ } else { 1.0 };
    }
    worths.into_iter().filter_map(|(path, worth)| Some((view.file_at(path)?.id, worth.min(1.0)))).collect()
}

/// Records the edits that the index has taken in, whether a watcher or a comparison of stamps found them.
pub fn notice_edits(root: &Path, view: &View, place: &Place, known: &[&[Event]]) -> Vec<Event> {
    static LOOKED_AT: AtomicU64 = AtomicU64::new(0);
    if LOOKED_AT.swap(view.generation(), Relaxed) == view.generation() {
        return Vec::new();
    }
    // What is older than the first index is the project as it came, however new a clone makes it look.
    let Some(since) = codegraph_workspace::first_indexed(root).map(|time| time_of(time).max(now() - HORIZON)) else {
        return Vec::new();
    };
    let files = (0..view.file_bound() as u32).map(|id| view.file(FileId(id)));
    let mut changed: Vec<_> = files.filter(|it| it.modified as Time > since && it.symbol_count > 0).collect();
    changed.sort_by_key(|file| file.modified);
    let bursts = changed.chunk_by(|a, b| b.modified - a.modified < MOMENT as u64);
    let edits = bursts.filter(|burst| burst.len() <= MOST_AT_ONCE).flatten().filter(|it| it.modified as Time <= now());
    let mut edits: Vec<Event> = edits.map(|file| Event::touch(Kind::Edit, file.path, file.modified as Time)).collect();
    edits.retain(|edit| !known.iter().any(|known| known.contains(edit)));
    events::record(place, &edits);
    edits
}
