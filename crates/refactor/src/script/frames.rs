//! Python code that counts the calls above it, so that one function more or less changes what it does.

use std::collections::BTreeSet;
use std::ops::Range;

use codegraph_index::View;
use codegraph_navigate::{Document, mentions};

use super::Script;
use crate::{Result, refuse};

const COUNTERS: [&str; 3] = ["_getframe", "currentframe", "stacklevel"];

impl Script<'_> {
    /// Refuses if some code, or a function that it calls, looks at the stack beyond that code.
    pub fn check_frames(&self, view: &View, code: Range<usize>) -> Result<()> {
        if !self.is_python {
            return Ok(());
        }
        let counts = |text: &str| COUNTERS.iter().any(|it| text.contains(it));
        if counts(&self.document.text[code.clone()]) {
            refuse!("the code at {} counts the calls above it", self.document.location(code.start));
        }
        let known = mentions(view, self.document);
        let called = known.range(code).filter(|it| it.1.kind.is_call()).flat_map(|it| it.1.targets());
        for &id in BTreeSet::from_iter(called).into_iter().filter(|&&id| view.node(id).kind.is_callable()) {
            let (home, symbol) = (Document::open(view, view.node(id).file)?, view.symbol(id));
            let body = &home.text[home.lines_of(symbol)];
            // Level 2 is the call itself, wherever that stands.
            if counts(&body.replace("stacklevel=2", "")) {
                refuse!("it calls `{}`, which counts the calls above it", view.name(id));
            }
        }
        Ok(())
    }
}
