//! One file of a source.

use std::sync::LazyLock;

use anyhow::Result;
use codegraph_userdata::rusqlite::Connection;
use serde_json::{Map, Value};

/// A larger file is a log or a data set, and is found by its name alone.
pub const MAX_TEXT_BYTES: u64 = 4_000_000;

/// The file endings of each kind that has no text. The browser app reads the same table.
static KINDS: LazyLock<Map<String, Value>> =
    LazyLock::new(|| serde_json::from_str(include_str!("kinds.json")).expect("the table is JSON"));

pub struct Document {
    pub path: String,
    pub size: u64,
    pub stamp: Option<i64>,
    pub text: Option<String>,
}

/// Such as `image`, for a file that is not worth opening.
pub fn kind_by_name(path: &str) -> Option<&'static str> {
    let ending = path.rsplit_once('.')?.1.to_lowercase();
    let has_it = |endings: &Value| endings.as_str().is_some_and(|all| all.split(' ').any(|it| it == ending));
    KINDS.iter().find(|(_, endings)| has_it(endings)).map(|(kind, _)| kind.as_str())
}

impl Document {
    /// Replaces any that has its path.
    pub fn save(&self, db: &Connection, source: i64) -> Result<()> {
        // A search marks its matches with controls, so none may be there already.
        let text = self.text.as_deref().filter(|text| !text.contains('\0'));
        let text = text.map(|it| it.replace("\r\n", "\n").replace(|c: char| c.is_control() && !c.is_whitespace(), " "));
        let kind = kind_by_name(&self.path).unwrap_or(if text.is_some() { "text" } else { "other" });
        remove(db, source, &self.path)?;
        let insert = "INSERT INTO documents (source, path, kind, size, stamp, text) VALUES (?, ?, ?, ?, ?, ?)";
        db.execute(insert, (source, &self.path, kind, self.size as i64, self.stamp, text))?;
        Ok(())
    }
}

pub fn remove(db: &Connection, source: i64, path: &str) -> Result<()> {
    db.execute("DELETE FROM documents WHERE source = ? AND path = ?", (source, path))?;
    Ok(())
}
