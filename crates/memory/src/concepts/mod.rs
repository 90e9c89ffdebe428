//! Concepts: lasting patterns, conventions and invariants, related to each other and attached to code.

pub mod change;
pub mod show;
pub mod trace;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use codegraph_tools::{Error, choice};
use codegraph_userdata::rusqlite::{Connection, OptionalExtension, params};
use codegraph_userdata::{key, one_line};

use self::trace::Trace;
use crate::check_length;

choice!(
    pub enum Kind {
        Concept = "concept",
        Pattern = "pattern",
        Convention = "convention",
        Invariant = "invariant",
        Decision = "decision",
        Architecture = "architecture",
        Risk = "risk",
        Glossary = "glossary",
    }
);

choice!(
    pub enum Relation {
        RelatedTo = "related_to",
        DependsOn = "depends_on",
        Contradicts = "contradicts",
        Refines = "refines",
        ExampleOf = "example_of",
        Implements = "implements",
        Replaces = "replaces",
        UsedBy = "used_by",
    }
);

const MAX_NAME_CHARS: usize = 80;

/// A summary is repeated in answers, and a body is not.
const MAX_SUMMARY_CHARS: usize = 300;
const MAX_BODY_CHARS: usize = 20_000;

pub struct Concept {
    pub id: i64,
    pub name: String,
    pub kind: String,
    pub summary: String,
    pub body: String,
    /// Each with its target's place in [`Concept::all`].
    pub relations: Vec<(String, usize)>,
    pub attachments: Vec<Trace>,
}

impl Concept {
    /// By name.
    pub fn all(db: &Connection) -> Result<Vec<Self>> {
        let mut select = db.prepare("SELECT id, name, kind, summary, body FROM concepts ORDER BY key")?;
        let concepts = select.query_map([], |row| {
            let (id, name, kind, summary, body) = row.try_into()?;
            Ok(Self { id, name, kind, summary, body, relations: Vec::new(), attachments: Vec::new() })
        })?;
        let mut concepts: Vec<Self> = concepts.collect::<Result<_, _>>()?;
        let places: HashMap<i64, usize> = concepts.iter().enumerate().map(|(place, it)| (it.id, place)).collect();

        let mut select = db.prepare("SELECT source, relation, target FROM relations ORDER BY rowid")?;
        for row in select.query_map([], |row| <(i64, String, i64)>::try_from(row))? {
            let (source, relation, target) = row?;
            if let Some((&source, &target)) = places.get(&source).zip(places.get(&target)) {
                concepts[source].relations.push((relation, target));
            }
        }
        let mut select = db.prepare("SELECT concept, trace FROM attachments ORDER BY rowid")?;
        for row in select.query_map([], |row| <(i64, String)>::try_from(row))? {
            let (concept, trace) = row?;
            if let Some(&place) = places.get(&concept) {
                concepts[place].attachments.push(serde_json::from_str(&trace)?);
            }
        }
        Ok(concepts)
    }

    pub fn line(&self) -> String {
        format!("{} {}{}{}", self.kind, self.name, if self.summary.is_empty() { "" } else { ": " }, self.summary)
    }
}

pub fn find(db: &Connection, name: &str) -> Result<Option<i64>> {
    Ok(db.query_row("SELECT id FROM concepts WHERE key = ?", [key(name)], |row| row.get(0)).optional()?)
}

pub fn unknown(name: &str) -> Error {
    Error::Argument(format!("there is no concept `{name:.80}`; `concepts` lists them"))
}

/// Makes a concept, or changes the parts of it that are given.
pub fn save(db: &Connection, name: &str, kind: Option<Kind>, summary: Option<&str>, body: Option<&str>) -> Result<i64> {
    let (name, summary) = (one_line(name), summary.map(one_line));
    ensure!(!name.is_empty(), Error::Argument("a concept needs a name".to_owned()));
    check_length("the name", &name, MAX_NAME_CHARS)?;
    check_length("the summary", summary.as_deref().unwrap_or_default(), MAX_SUMMARY_CHARS)?;
    check_length("the body", body.unwrap_or_default(), MAX_BODY_CHARS)?;
    Ok(db.query_row(
        "INSERT INTO concepts (key, name, kind, summary, body) VALUES (?1, ?2, ifnull(?3, ?6), ifnull(?4, ''), ifnull(?5, ''))
         ON CONFLICT DO UPDATE SET kind = ifnull(?3, kind), summary = ifnull(?4, summary), body = ifnull(?5, body)
         RETURNING id",
        params![key(&name), name, kind.map(Kind::as_str), summary, body, Kind::Concept.as_str()],
        |row| row.get(0),
    )?)
}

/// Makes the target if it is missing.
pub fn link(db: &Connection, source: i64, relation: Relation, target: &str) -> Result<()> {
    let target = save(db, target, None, None, None)?;
    ensure!(source != target, Error::Argument("a concept cannot be related to itself".to_owned()));
    db.execute("INSERT OR IGNORE INTO relations VALUES (?, ?, ?)", params![source, relation.as_str(), target])?;
    Ok(())
}

pub fn attach(db: &Connection, concept: i64, trace: &Trace) -> Result<()> {
    let values = params![concept, trace.id, serde_json::to_string(trace)?];
    db.execute("INSERT INTO attachments VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET trace = excluded.trace", values)?;
    Ok(())
}

/// Tells whether there was such an attachment.
pub fn detach(db: &Connection, concept: i64, trace: &Trace) -> Result<bool> {
    Ok(db.execute("DELETE FROM attachments WHERE concept = ? AND target = ?", params![concept, trace.id])? > 0)
}
