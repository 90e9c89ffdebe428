//! Opens the file, and reads and writes it.
//!
//! It has a rollback journal and no write-ahead log, so between writes the one file is all of the data. It can be
//! copied, and a copy can be put back.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use codegraph_tools::Call;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior};
use tempfile::NamedTempFile;

use crate::Place;

/// Rises with any change that an older codegraph could misread. A newer one then converts the file when it opens it.
const FORMAT: i32 = 1;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"CGUD");

/// Writers take turns, and none holds the file for more than a moment.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Data {
    connection: Connection,
    path: PathBuf,
}

impl Data {
    /// The data of the project that a tool is asked about.
    pub fn of(call: &Call<'_>) -> Result<Self> {
        Self::at(&Place::of(crate::root(call)?)?)
    }

    /// Makes the file if there is none.
    pub fn at(place: &Place) -> Result<Self> {
        Self::within(place, PATIENCE)
    }

    /// The same, waiting only so long for another process's write.
    pub fn within(place: &Place, patience: Duration) -> Result<Self> {
        let path = place.database();
        if !path.try_exists()? {
            create(place).with_context(|| format!("cannot make {}", path.display()))?;
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&path, flags);
        let mut data =
            Self { connection: connection.with_context(|| format!("cannot open {}", path.display()))?, path };
        data.connection.busy_timeout(patience)?;
        let pragma = |db: &Connection, name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        let (id, format) = data.read(|db| Ok((pragma(db, "application_id")?, pragma(db, "user_version")?)))?;
        // A file is made whole before it gets its name, so an empty one has lost its content.
        ensure!(id == APPLICATION_ID, damaged(&data.path, "it is not a file of codegraph's"));
        ensure!(
            format == FORMAT,
            "{} has format {format}, and this codegraph reads format {FORMAT}; use a newer one",
            data.path.display()
        );
        data.connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST")?;
        Ok(data)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Sees one state of the data throughout.
    pub fn read<T>(&mut self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Keeps all of the changes or none.
    pub fn write<T>(&mut self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn transact<T>(&mut self, how: TransactionBehavior, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let run = |connection: &mut Connection| {
            let transaction = connection.transaction_with_behavior(how)?;
            let result = work(&transaction)?;
            anyhow::Ok(transaction.commit().map(|()| result)?)
        };
        run(&mut self.connection).map_err(|error| match error.downcast_ref::<rusqlite::Error>() {
            Some(cause) => match cause.sqlite_error_code() {
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => anyhow!(damaged(&self.path, cause)),
                _ => anyhow!("cannot use {}: {cause}", self.path.display()),
            },
            None => error,
        })
    }
}

fn create(place: &Place) -> Result<()> {
    let (_lock, path) = (place.lock()?, place.database());
    if path.try_exists()? {
        return Ok(());
    }
    // SQLite would play it back into the new file.
    let journal = place.beside("db-journal");
    ensure!(!journal.try_exists()?, "{} belongs to a file that was moved; move it too", journal.display());
    let aside = NamedTempFile::new_in(path.parent().unwrap_or(&path))?.into_temp_path();
    let marks = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};");
    Connection::open(&aside)?.execute_batch(&format!("BEGIN; {} {marks} COMMIT;", include_str!("schema.sql")))?;
    Ok(aside.persist(&path)?)
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> String {
    format!(
        "{} is damaged ({cause}), and was left as it is. Put a copy back, or move it away to start afresh",
        path.display()
    )
}

pub fn setting(db: &Connection, name: &str) -> Result<Option<String>> {
    Ok(db.query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get(0)).optional()?)
}

/// `None` removes it.
pub fn set_setting(db: &Connection, name: &str, value: Option<&str>) -> Result<()> {
    match value {
        Some(value) => db.execute("REPLACE INTO settings VALUES (?, ?)", [name, value]),
        None => db.execute("DELETE FROM settings WHERE name = ?", [name]),
    }?;
    Ok(())
}
