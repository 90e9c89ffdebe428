//! The read side. The signatures are final; the bodies are placeholders.
#![allow(unused_variables, dead_code)]

use std::sync::Arc;

use codegraph_facts::terms::{Presence, Term};
use codegraph_facts::{Confidence, EdgeKind, Facts, FileFlags, FileId, NodeKind, Symbol, SymbolFlags, SymbolId};
use codegraph_languages::Language;

use crate::{Host, Skip};

/// The index at one moment. It never changes, and a clone is cheap.
#[derive(Clone)]
pub struct View {
    pub(crate) host: Arc<dyn Host>,
}

/// A symbol's number, below [`View::node_bound`]. It carries no order: an updated index numbers its symbols otherwise
/// than a fresh one, so break ties by path and [`Node::symbol`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is known of a symbol without opening its file's facts.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub id: NodeId,
    pub file: FileId,
    pub symbol: SymbolId,
    pub kind: NodeKind,
    pub flags: SymbolFlags,
    /// PageRank, scaled so that the mean is 1. It lags behind edits until the next fold.
    pub rank: f32,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub id: FileId,
    pub path: &'a str,
    pub language: &'static Language,
    pub size: u64,
    /// Milliseconds since 1970, or zero if the host has no clock.
    pub modified: u64,
    pub flags: FileFlags,
    /// Counts the file's own symbol.
    pub symbol_count: usize,
    /// The sum of its symbols' lengths.
    pub length: u32,
    pub content_hash: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub source: NodeId,
    pub target: NodeId,
    pub kind: EdgeKind,
    pub confidence: Confidence,
    /// The file that `line` and `column` are in. It is the source's, unless another file adds to a type.
    pub file: FileId,
    pub line: u32,
    pub column: u16,
}

/// A reference whose target is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Possible<'a> {
    pub source: NodeId,
    pub name: &'a str,
    pub kind: EdgeKind,
    pub file: FileId,
    pub line: u32,
    pub column: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Posting {
    pub file: FileId,
    pub presence: Presence,
    /// As [`File::length`].
    pub length: u32,
}

/// Totals for BM25, in constant time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub files: u64,
    pub nodes: u64,
    pub length: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Counts {
    pub files: usize,
    pub nodes: usize,
    /// Includes the containment that [`Symbol::parent`] states.
    pub edges: usize,
    pub possible: usize,
    pub nodes_by_kind: Vec<(NodeKind, usize)>,
    pub files_by_language: Vec<(&'static str, usize)>,
}

impl View {
    /// Every [`FileId`] is below this.
    pub fn file_bound(&self) -> usize {
        0
    }
    /// Every [`NodeId`] is below this. A few numbers may be unused.
    pub fn node_bound(&self) -> usize {
        0
    }
    /// The indexed source files, by path.
    pub fn files(&self) -> Vec<File<'_>> {
        Vec::new()
    }
    pub fn file(&self, file: FileId) -> File<'_> {
        unimplemented!()
    }
    pub fn file_at(&self, path: &str) -> Option<File<'_>> {
        None
    }
    pub fn path(&self, file: FileId) -> &str {
        ""
    }
    pub fn facts(&self, file: FileId) -> Facts<'_> {
        Facts::default()
    }
    /// The decoded text that the facts were made from. `None` if the file has changed since.
    pub fn source(&self, file: FileId) -> Option<String> {
        None
    }
    /// What looks like source but is not indexed, by path.
    pub fn skipped(&self) -> Vec<(&str, Skip)> {
        Vec::new()
    }
    /// Faults in the settings and ignore files, each naming its file.
    pub fn warnings(&self) -> &[String] {
        &[]
    }
    /// Whether the settings ask for this path to rank lower.
    pub fn is_deprioritized(&self, path: &str) -> bool {
        false
    }
    pub fn counts(&self) -> Counts {
        Counts::default()
    }
    pub fn statistics(&self) -> Statistics {
        Statistics::default()
    }

    pub fn node(&self, id: NodeId) -> Node {
        unimplemented!()
    }
    pub fn node_id(&self, file: FileId, symbol: SymbolId) -> NodeId {
        NodeId(0)
    }
    /// In the order of [`Facts::symbols`].
    pub fn nodes_of(&self, file: FileId) -> impl Iterator<Item = Node> {
        std::iter::empty()
    }
    pub fn symbol(&self, id: NodeId) -> Symbol {
        Symbol::default()
    }
    /// For a file, the last part of its path.
    pub fn name(&self, id: NodeId) -> &str {
        ""
    }
    /// For a file, its path.
    pub fn qualified_name(&self, id: NodeId) -> String {
        String::new()
    }
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        None
    }
    /// `<kind>:<32 hex digits>`, the same on every host and wherever the symbol moves within its file.
    pub fn public_id(&self, id: NodeId) -> String {
        String::new()
    }
    pub fn by_public_id(&self, id: &str) -> Option<NodeId> {
        None
    }

    pub fn named(&self, name: &str) -> Vec<NodeId> {
        Vec::new()
    }
    pub fn named_ignoring_case(&self, name: &str) -> Vec<NodeId> {
        Vec::new()
    }
    /// Lower-case names in order, for [`named_ignoring_case`](Self::named_ignoring_case).
    pub fn names_starting_with(&self, prefix: &str, limit: usize) -> Vec<String> {
        Vec::new()
    }
    /// As above. This one reads every name.
    pub fn names_containing(&self, part: &str, limit: usize) -> Vec<String> {
        Vec::new()
    }
    /// Lower-case names within `distance` edits, with their distance, nearest first.
    pub fn names_near(&self, name: &str, distance: u32) -> Vec<(String, u32)> {
        Vec::new()
    }

    /// In no fixed order. Containment that [`Symbol::parent`] states is not repeated here.
    pub fn outgoing(&self, source: NodeId) -> impl Iterator<Item = Edge> {
        std::iter::empty()
    }
    pub fn incoming(&self, target: NodeId) -> impl Iterator<Item = Edge> {
        std::iter::empty()
    }
    pub fn possible_named(&self, name: &str) -> impl Iterator<Item = Possible<'_>> {
        std::iter::empty()
    }
    /// In the order of [`Facts::references`].
    pub fn possible_in(&self, file: FileId) -> impl Iterator<Item = Possible<'_>> {
        std::iter::empty()
    }
    /// The files that hold a term.
    pub fn postings(&self, term: Term) -> impl Iterator<Item = Posting> {
        std::iter::empty()
    }
}
