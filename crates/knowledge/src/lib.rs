//! Knowledge sources: local files and folders, whose text is copied into the project's data and searched in full.
//!
//! Nothing here opens an original but to read it.

mod change;
mod document;
mod dropped;
mod list;
mod search;

use anyhow::Result;
use codegraph_tools::{Error, Tool};
use codegraph_userdata::key;
use codegraph_userdata::rusqlite::{Connection, OptionalExtension};

pub use crate::dropped::VIEW;

pub static TOOLS: &[&Tool] = &[&change::TOOL, &list::TOOL, &search::TOOL];

const GROUP: &str = "sources";

struct Source {
    id: i64,
    name: String,
    /// `None` for what was dropped on the app.
    place: Option<String>,
}

impl Source {
    fn find(db: &Connection, name: &str) -> Result<Option<Self>> {
        let found = db.query_row("SELECT id, name, place FROM sources WHERE key = ?", [key(name)], |row| {
            Ok(Self { id: row.get(0)?, name: row.get(1)?, place: row.get(2)? })
        });
        Ok(found.optional()?)
    }

    fn named(db: &Connection, name: &str) -> Result<Self> {
        let unknown = || Error::Argument(format!("there is no source `{name:.80}`; `sources` lists them"));
        Ok(Self::find(db, name)?.ok_or_else(unknown)?)
    }

    /// Makes a source, or finds the one of this name and place.
    fn add(db: &Connection, name: &str, place: Option<&str>) -> Result<Self> {
        let name = codegraph_userdata::one_line(name);
        anyhow::ensure!(!name.is_empty(), Error::Argument("a source needs a name".to_owned()));
        if let Some(known) = Self::find(db, &name)? {
            let advice = format!("another source is called `{name}`; remove that one, or give this one another name");
            return if known.place.as_deref() == place { Ok(known) } else { Err(Error::Argument(advice).into()) };
        }
        let values = (key(&name), &name, place, codegraph_userdata::now());
        db.execute("INSERT INTO sources (key, name, place, indexed) VALUES (?, ?, ?, ?)", values)?;
        Ok(Self { id: db.last_insert_rowid(), name, place: place.map(str::to_owned) })
    }
}

fn size(bytes: i64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
