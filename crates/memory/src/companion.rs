//! What the built-in tools hear from a project's data, and tell it.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use codegraph_index::{DiskHost, EntryKind, Host, Stamp, View};
use codegraph_query::Weights;
use codegraph_tools::{Companion, Guidance, Remark, Shown};
use codegraph_userdata::{Data, Place, now};
use serde_json::json;

use crate::concepts::Concept;
use crate::learning::events::{self, Event, Kind};
use crate::learning::precedents::Precedents;
use crate::learning::{self, Feedback, recency, tune};
use crate::notes::Note;
use crate::remarks;
use crate::semantic::Embedded;

/// The file that was read last, so that a server's answer costs one look at its stamp.
static LAST: Mutex<Option<(PathBuf, Stamp, Arc<Known>)>> = Mutex::new(None);

/// A project's data, for one answer. A tool that does not consult it pays nothing.
pub struct Memory<'a> {
    root: &'a Path,
    view: &'a View,
    opened: OnceCell<Option<(Place, Result<Arc<Known>>)>>,
    faults: RefCell<Vec<String>>,
}

#[derive(Default)]
struct Known {
    notes: Vec<Note>,
    concepts: Vec<Concept>,
    weights: Weights,
    precedents: Precedents,
    touches: Vec<Event>,
    embedded: Option<Embedded>,
}

impl<'a> Memory<'a> {
    pub fn new(root: &'a Path, view: &'a View) -> Self {
        Self { root, view, opened: OnceCell::new(), faults: RefCell::default() }
    }

    /// Where there is no data folder to write in, there is nothing to tell either.
    fn opened(&self) -> Option<&(Place, Result<Arc<Known>>)> {
        let open = || {
            let made = learning::is_on().then(|| Place::of(self.root).ok()).flatten();
            let place = made.or_else(|| Place::find(self.root).ok()?)?;
            let known = Known::at(&place);
            Some((place, known))
        };
        self.opened.get_or_init(open).as_ref()
    }
}

impl Companion for Memory<'_> {
    fn guide(&self, query: &str) -> Guidance {
        let (place, known) = match self.opened() {
            Some((place, Ok(known))) => (place, known),
            other => return Guidance { has_remarks: other.is_some(), ..Guidance::default() },
        };
        let similar = known.embedded.as_ref().map(|embedded| embedded.similar(place, self.view, query)).transpose();
        let mut faults = self.faults.borrow_mut();
        faults.extend(similar.as_ref().err().map(|error| format!("semantic search is off: {error:#}")));
        let mut hints = known.precedents.hints(self.view, query, |_| true);
        hints.similar = similar.ok().flatten().unwrap_or_default();
        if learning::is_on() {
            hints.recent = recency::of(self.root, self.view, place, &known.touches);
        }
        let has_remarks = !(known.notes.is_empty() && known.concepts.is_empty() && faults.is_empty());
        Guidance { weights: known.weights, hints, has_remarks }
    }

    fn remark(&self, shown: &Shown<'_>) -> Vec<Remark> {
        let warning = |text: String| Remark { line: format!("warning: {text}"), json: json!({ "warning": text }) };
        let (place, known) = match self.opened() {
            None => return Vec::new(),
            Some((_, Err(error))) => return vec![warning(format!("{error:#}"))],
            Some((place, Ok(known))) => (place, known),
        };
        if learning::is_on() {
            events::record(place, Event::of(self.view, shown).as_slice());
        }
        let faults = self.faults.take();
        let mut remarks: Vec<Remark> = faults.into_iter().map(warning).collect();
        if !(known.notes.is_empty() && known.concepts.is_empty()) {
            remarks.extend(remarks::bearing(self.view, shown, &known.notes, &known.concepts, place));
        }
        remarks
    }
}

impl Known {
    fn at(place: &Place) -> Result<Arc<Self>> {
        let path = place.database();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stamp = match DiskHost::new(path.with_file_name("")).metadata(&name) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Arc::default()),
            // The stamp of a link says nothing of the file behind it.
            metadata => metadata.map(|it| it.stamp.filter(|_| it.kind == EntryKind::File))?,
        };
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., known)) = last().as_ref().filter(|last| stamp.is_some() && (&last.0, last.1) == (&path, stamp))
        {
            return Ok(known.clone());
        }
        let known = Arc::new(Data::at(place)?.read(|db| {
            let (weights, since) = (tune::weights(db)?, now() - recency::HORIZON);
            Ok(Self {
                notes: Note::all(db)?,
                concepts: Concept::all(db)?,
                precedents: Precedents::new(Feedback::all(db)?),
                touches: [events::stored(db, Kind::Read, since)?, events::stored(db, Kind::Edit, since)?].concat(),
                embedded: Embedded::of(db)?,
                weights,
            })
        })?);
        *last() = Some((path, stamp, known.clone()));
        Ok(known)
    }
}
