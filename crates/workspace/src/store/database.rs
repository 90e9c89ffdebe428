//! `codegraph.db`: for each version of codegraph, the state of its index and its small layers.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use codegraph_index::{Bytes, FORMAT, LayerId};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior, params};

use super::{Parts, snapshot};

pub const DATABASE: &str = "codegraph.db";

/// Where the npm tool's database is moved.
const MOVED_ASIDE: &str = "codegraph.npm.db";

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"CGrs");

const SCHEMA: &str = "
    PRAGMA auto_vacuum = FULL;
    CREATE TABLE indexes (format INTEGER PRIMARY KEY, saved_at INTEGER NOT NULL, state BLOB NOT NULL);
    CREATE TABLE layers (format INTEGER NOT NULL, id INTEGER NOT NULL, content BLOB, PRIMARY KEY (format, id));
";

/// How long the index of one other version is kept, so that two installed versions do not rebuild in turn.
const OTHER_VERSION_KEPT: Duration = Duration::from_secs(3 * 24 * 60 * 60);

/// Transactions take milliseconds, so a process that holds one longer is stuck.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Database<'a> {
    folder: &'a Path,
    /// Of the index folder. The header holds it, so a database that was copied in is known before SQLite reads it.
    identity: i32,
    /// Closing a file drops all of a process's POSIX locks on it, SQLite's too, so its threads take turns.
    _turn: MutexGuard<'static, ()>,
}

#[derive(PartialEq)]
enum Owner {
    Us,
    OtherTool,
    /// It is missing, damaged or copied in.
    Nobody,
}

impl<'a> Database<'a> {
    pub fn new(folder: &'a Path, identity: u64) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        Self { folder, identity: (identity ^ identity >> 32) as i32, _turn }
    }

    /// Makes sure that the database is one of ours.
    pub fn claim(&self) -> io::Result<()> {
        match self.owner() {
            Owner::Us => Ok(()),
            Owner::Nobody => self.replace(),
            Owner::OtherTool => {
                for suffix in ["-wal", "-shm"] {
                    let _ = fs::rename(self.file(DATABASE, suffix), self.file(MOVED_ASIDE, suffix));
                }
                fs::rename(self.file(DATABASE, ""), self.file(MOVED_ASIDE, ""))?;
                self.replace()
            }
        }
    }

    /// `open_file` is called while no writer can take the file away.
    pub fn read(&self, open_file: impl Fn(LayerId) -> Option<Bytes>) -> Option<(Parts, SystemTime)> {
        let read = || {
            let mut connection = connect(&self.file(DATABASE, ""))?;
            let transaction = connection.transaction()?;
            let query = "SELECT state, saved_at FROM indexes WHERE format = ?";
            let (state, saved_at): (_, i64) = transaction.query_row(query, [FORMAT as i64], |row| row.try_into())?;
            let mut layers = Vec::new();
            let mut query = transaction.prepare("SELECT id, content FROM layers WHERE format = ?")?;
            for row in query.query_map([FORMAT as i64], |row| <(i64, Option<Vec<u8>>)>::try_from(row))? {
                let (id, content) = row.map(|(id, content)| (LayerId(id as u64), content))?;
                layers.extend(content.map(Bytes::from).or_else(|| open_file(id)).map(|bytes| (id, bytes)));
            }
            let saved_at = UNIX_EPOCH.checked_add(Duration::from_millis(saved_at as u64)).unwrap_or(UNIX_EPOCH);
            Ok::<_, rusqlite::Error>((Parts { state, layers }, saved_at))
        };
        (self.owner() == Owner::Us).then(read)?.ok()
    }

    /// `sweep` gets the layers that some stored index uses, while no other process can add to them.
    pub fn write(
        &self,
        parts: &Parts,
        has_file: impl Fn(LayerId) -> bool,
        sweep: impl Fn(&[LayerId]),
    ) -> io::Result<()> {
        self.claim()?;
        let write = || {
            let mut connection = connect(&self.file(DATABASE, ""))?;
            store(&mut connection, parts, &has_file)?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut query = transaction.prepare("SELECT id FROM layers WHERE content IS NULL")?;
            let used = query.query_map([], |row| Ok(LayerId(row.get::<_, i64>(0)? as u64)))?;
            sweep(&used.collect::<Result<Vec<_>, _>>()?);
            Ok(())
        };
        match write() {
            Err(error) if is_damage(&error) => {
                self.replace()?;
                write().map_err(io::Error::other)
            }
            outcome => outcome.map_err(io::Error::other),
        }
    }

    fn owner(&self) -> Owner {
        let mut header = [0; 72];
        let is_read = File::open(self.file(DATABASE, "")).and_then(|mut file| file.read_exact(&mut header)).is_ok();
        let (user_version, application_id) = (&header[60..64], &header[68..]);
        match () {
            () if !is_read || !header.starts_with(b"SQLite format 3\0") => Owner::Nobody,
            () if application_id != APPLICATION_ID.to_be_bytes() => Owner::OtherTool,
            () if user_version == self.identity.to_be_bytes() => Owner::Us,
            () => Owner::Nobody,
        }
    }

    /// Puts an empty database in place in one step.
    fn replace(&self) -> io::Result<()> {
        let file = snapshot::temporary_file(self.folder)?;
        let mut empty = Connection::open_in_memory().map_err(io::Error::other)?;
        let marks = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {};", self.identity);
        let bytes = empty.execute_batch(&[SCHEMA, &marks].concat()).and_then(|()| empty.serialize(rusqlite::MAIN_DB));
        io::Write::write_all(&mut file.as_file(), &bytes.map_err(io::Error::other)?)?;
        for suffix in ["-journal", "-wal", "-shm"] {
            let _ = fs::remove_file(self.file(DATABASE, suffix));
        }
        file.persist(self.file(DATABASE, ""))?;
        Ok(())
    }

    fn file(&self, name: &str, suffix: &str) -> PathBuf {
        self.folder.join([name, suffix].concat())
    }
}

/// SQLite falls back to reading where it may not write. Its journal survives a killed process without `fsync`.
fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch("PRAGMA synchronous = OFF")?;
    Ok(connection)
}

fn store(connection: &mut Connection, parts: &Parts, has_file: impl Fn(LayerId) -> bool) -> rusqlite::Result<()> {
    let (format, now) = (FORMAT as i64, SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default());
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    transaction
        .execute("REPLACE INTO indexes VALUES (?, ?, ?)", params![format, now.as_millis() as i64, parts.state])?;
    transaction.execute(
        "DELETE FROM indexes WHERE format != ?1 AND (saved_at < ?2
             OR saved_at < (SELECT max(saved_at) FROM indexes WHERE format != ?1))",
        [format, now.saturating_sub(OTHER_VERSION_KEPT).as_millis() as i64],
    )?;
    // Every row is written anew, since one of the same id may be what was damaged.
    transaction
        .execute("DELETE FROM layers WHERE format = ? OR format NOT IN (SELECT format FROM indexes)", [format])?;
    for (id, bytes) in &parts.layers {
        let content = (!has_file(*id)).then_some(&bytes[..]);
        transaction.execute("REPLACE INTO layers VALUES (?, ?, ?)", params![format, id.0 as i64, content])?;
    }
    transaction.commit()
}

/// Anything but a busy, full, failing or read-only disk.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, PermissionDenied, ReadOnly, SystemIoFailure};
    !matches!(
        error.sqlite_error_code(),
        Some(CannotOpen | DatabaseBusy | DiskFull | PermissionDenied | ReadOnly | SystemIoFailure)
    )
}
