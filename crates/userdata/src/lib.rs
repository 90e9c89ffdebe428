//! What a user has told codegraph about a project: one SQLite file in their data folder.
//!
//! Unlike the index, it cannot be made again. So it lies where `git clean` cannot reach it and no repository can plant
//! it, every change is one synced transaction, and a file that is damaged or too new is reported and left as it is.

mod database;
mod identity;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use codegraph_tools::{Call, Error};
pub use rusqlite;
use unicode_normalization::UnicodeNormalization;

pub use crate::database::{Data, set_setting, setting};
pub use crate::identity::Place;

/// Milliseconds since 1970, as every time in the file is.
pub type Time = i64;

pub const HOUR: Time = 3_600_000;
pub const DAY: Time = 24 * HOUR;

pub fn now() -> Time {
    time_of(SystemTime::now())
}

pub fn time_of(time: SystemTime) -> Time {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as Time
}

/// In RFC 3339.
pub fn date(time: Time) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(time.max(0) as u64)).to_string()
}

/// codegraph's part of the user's data folder.
pub fn folder() -> Result<PathBuf> {
    match std::env::var_os("CODEGRAPH_DATA_DIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => {
            Ok(dirs::data_local_dir().context("there is no home folder; set CODEGRAPH_DATA_DIR")?.join("codegraph"))
        }
    }
}

/// What names are compared by: neither letter case nor the way in which an accent is encoded tells two apart.
pub fn key(name: &str) -> String {
    one_line(name).to_lowercase()
}

/// The words of a text with single spaces between them, and accents composed.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// Whether the text that these bytes were decoded to has lost characters, as that of a Latin-1 file does.
pub fn is_misread(bytes: &[u8], text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(bytes).is_err()
}

/// The folder of the project that a tool is asked about.
pub fn root<'a>(call: &Call<'a>) -> Result<&'a Path> {
    call.project.root.context("this needs a project's folder, and a snapshot has none")
}

/// Lets a tool's body fail with any error.
pub fn answer(call: &mut Call<'_>, body: fn(&mut Call<'_>) -> Result<()>) -> Result<(), Error> {
    body(call).map_err(|error| error.downcast().unwrap_or_else(|error| Error::Failed(format!("{error:#}"))))
}
