//! Source text by line, read once for a question.

use std::rc::Rc;

use codegraph_facts::FileId;
use codegraph_index::View;
use rustc_hash::FxHashMap;

/// The files that one answer has read.
pub struct Sources<'a> {
    view: &'a View,
    read: FxHashMap<FileId, Rc<Source>>,
}

impl<'a> Sources<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { view, read: FxHashMap::default() }
    }

    /// A file that has changed since it was indexed has no lines, so that no answer mixes two versions.
    pub fn of(&mut self, file: FileId) -> Rc<Source> {
        let read = || Rc::new(Source::new(self.view.source(file).unwrap_or_default()));
        self.read.entry(file).or_insert_with(read).clone()
    }
}

pub struct Source {
    text: String,
    ends: Vec<u32>,
}

impl Source {
    fn new(text: String) -> Self {
        let mut ends: Vec<u32> = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect();
        if !text.is_empty() && !text.ends_with('\n') {
            ends.push(text.len() as u32);
        }
        Self { text, ends }
    }

    pub fn line_count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// The first line that has `part` where the text before and after it is right.
    pub fn find(&self, part: &str, is_right: impl Fn(&str, &str) -> bool) -> Option<u32> {
        let mut places = memchr::memmem::find_iter(self.text.as_bytes(), part);
        let at = places.find(|&at| is_right(&self.text[..at], &self.text[at + part.len()..]))?;
        Some(1 + self.ends.partition_point(|&end| (end as usize) < at) as u32)
    }

    /// Counted from 1, and without its line break. Empty past the end.
    pub fn line(&self, number: u32) -> &str {
        let Some(&end) = self.ends.get((number as usize).wrapping_sub(1)) else { return "" };
        let start = if number == 1 { 0 } else { self.ends[number as usize - 2] + 1 };
        self.text[start as usize..end as usize].trim_end_matches('\r')
    }
}

/// At most `most` bytes of a text, with a mark if it was cut.
pub fn clip(text: &str, most: usize) -> std::borrow::Cow<'_, str> {
    if text.len() <= most { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(most)]).into() }
}
