//! The record of questions, reads and edits.
//!
//! A synced write would cost more than an answer does. So an event is first appended to a spool file beside the
//! database, and moved over with many others. A crash may cost the newest events, and never anything else.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use codegraph_index::View;
use codegraph_query::source::clip;
use codegraph_tools::Shown;
use codegraph_userdata::rusqlite::{Connection, params};
use codegraph_userdata::{DAY, Data, Place, Time, now};
use serde::{Deserialize, Serialize};

use crate::{list_from, list_to};

pub const RETENTION: Time = 90 * DAY;

/// How many files of an answer are recorded: those that its reader looks at.
pub const FIRST_FILES: usize = 5;

/// Enough to recognise a question by.
const QUERY_BYTES: usize = 200;

/// About a hundred questions. Every ranking reads the spool, so it stays small.
const SPOOL_BYTES: u64 = 32 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Query,
    Read,
    Edit,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub kind: Kind,
    pub at: Time,
    /// A question, or a file's path.
    pub subject: String,
    pub files: Vec<String>,
}

impl Kind {
    fn as_str(self) -> &'static str {
        match self {
            Self::Query => "query",
            Self::Read => "read",
            Self::Edit => "edit",
        }
    }
}

impl Event {
    /// What an answer says about its asker's work. Being shown in one does not make a file recent, or it would stay so.
    pub fn of(view: &View, shown: &Shown<'_>) -> Option<Self> {
        let mut files: Vec<String> = Vec::new();
        for path in shown.symbols.iter().map(|&id| view.path(view.node(id).file)) {
            files.extend((files.len() < FIRST_FILES && !files.iter().any(|it| it == path)).then(|| path.to_owned()));
        }
        // Time is part of an event's key, and a server can answer twice in a millisecond.
        static LAST: AtomicI64 = AtomicI64::new(0);
        LAST.fetch_max(now(), Relaxed);
        let at = LAST.fetch_add(1, Relaxed);
        match shown.query {
            Some(query) => Some(Self { kind: Kind::Query, at, subject: subject_of(query), files }),
            None => files.first().filter(|_| shown.is_read).map(|path| Self::touch(Kind::Read, path, at)),
        }
    }

    pub fn touch(kind: Kind, path: &str, at: Time) -> Self {
        Self { kind, at, subject: path.to_owned(), files: Vec::new() }
    }
}

pub fn subject_of(query: &str) -> String {
    clip(query.trim().lines().next().unwrap_or_default(), QUERY_BYTES).into_owned()
}

/// No answer waits or fails for this.
pub fn record(place: &Place, events: &[Event]) {
    let append = || {
        let mut spool = open(place)?;
        spool.try_lock_shared()?;
        let lines: String = events.iter().map(|event| format!("{}\n", serde_json::json!(event))).collect();
        spool.write_all(lines.as_bytes())?;
        if spool.metadata()?.len() > SPOOL_BYTES {
            spool.unlock()?;
            spool.try_lock()?;
            move_over(spool, &mut Data::within(place, Duration::ZERO)?)?;
        }
        anyhow::Ok(())
    };
    if !events.is_empty() {
        let _ = append();
    }
}

/// Brings the database up to date with the spool.
pub fn settle(place: &Place, data: &mut Data) -> Result<()> {
    let spool = open(place)?;
    spool.lock()?;
    move_over(spool, data)
}

/// The reads and edits that are not in the database yet.
pub fn spooled_touches(place: &Place) -> Vec<Event> {
    let bytes = std::fs::read(place.beside("spool")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    parse(text.lines().filter(|line| !line.starts_with(r#"{"kind":"query""#)))
}

fn open(place: &Place) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(place.beside("spool"))
}

/// A line that a crash cut short is passed over.
fn parse<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Event> {
    lines.filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// Doing it twice, after a crash between its two steps, changes nothing.
fn move_over(mut spool: File, data: &mut Data) -> Result<()> {
    let mut bytes = Vec::new();
    io::Seek::rewind(&mut spool)?;
    spool.read_to_end(&mut bytes)?;
    data.write(|db| store(db, &parse(String::from_utf8_lossy(&bytes).lines())))?;
    Ok(spool.set_len(0)?)
}

pub fn store(db: &Connection, events: &[Event]) -> Result<()> {
    let mut insert = db.prepare("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?)")?;
    for Event { kind, at, subject, files } in events {
        insert.execute(params![kind.as_str(), at, subject, list_to(files)])?;
    }
    db.execute("DELETE FROM events WHERE kind IN ('query', 'read', 'edit') AND at < ?", [now() - RETENTION])?;
    Ok(())
}

/// The oldest first.
pub fn stored(db: &Connection, kind: Kind, since: Time) -> Result<Vec<Event>> {
    let mut select = db.prepare("SELECT at, subject, files FROM events WHERE kind = ? AND at >= ? ORDER BY at")?;
    let rows = select.query_map(params![kind.as_str(), since], |row| {
        Ok(Event { kind, at: row.get(0)?, subject: row.get(1)?, files: list_from(&row.get::<_, String>(2)?) })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}
