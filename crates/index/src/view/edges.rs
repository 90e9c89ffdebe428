//! Edges in both directions, and the references that could not be made edges.

use codegraph_facts::{Confidence, EdgeKind, FileId};

use crate::layer::{Manifest, Table, key_of, unpack_site};
use crate::{NodeId, View};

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

impl View {
    /// In no fixed order. Containment that a symbol's parent states is not repeated here.
    pub fn outgoing(&self, source: NodeId) -> impl Iterator<Item = Edge> {
        self.edges(source, |manifest| &manifest.outgoing)
    }

    /// As [`outgoing`](Self::outgoing).
    pub fn incoming(&self, target: NodeId) -> impl Iterator<Item = Edge> {
        let edges = self.edges(target, |manifest| &manifest.incoming);
        edges.map(|edge| Edge { source: edge.target, target: edge.source, ..edge })
    }

    pub fn in_degree(&self, target: NodeId) -> usize {
        self.incoming(target).count()
    }

    fn edges(&self, from: NodeId, table: fn(&Manifest) -> &Table<5>) -> impl Iterator<Item = Edge> {
        let bound = self.node_bound();
        self.stack.levels().flat_map(move |(level, layer)| {
            table(&layer.manifest).get(&layer.blocks, from.0).filter_map(move |[_, file, line, site, target]| {
                let (file, target, (column, kind, confidence)) = (FileId(file), NodeId(target), unpack_site(site)?);
                let edge = Edge { source: from, target, kind, confidence, file, line, column };
                (self.stack.has_edges(level, file) && target.index() < bound).then_some(edge)
            })
        })
    }

    /// A file's are together, in the order of its references.
    pub fn possible_named(&self, name: &str) -> impl Iterator<Item = Possible<'_>> {
        let key = key_of(name);
        let rows = self.stack.levels().flat_map(move |(level, layer)| {
            let rows = layer.manifest.possible_by_name.get(&layer.blocks, key);
            rows.filter(move |&[_, file, _]| self.stack.has_edges(level, FileId(file)))
        });
        rows.filter_map(|[_, file, index]| self.possible(FileId(file), index)).filter(move |found| found.name == name)
    }

    /// In the order of the file's references.
    pub fn possible_in(&self, file: FileId) -> impl Iterator<Item = Possible<'_>> {
        let layers = self.stack.levels().filter(move |(level, _)| self.stack.has_edges(*level, file));
        let rows = layers.flat_map(move |(_, layer)| layer.manifest.possible_by_file.get(&layer.blocks, file.0));
        rows.filter_map(move |[_, index]| self.possible(file, index))
    }

    fn possible(&self, file: FileId, index: u32) -> Option<Possible<'_>> {
        let (layer, row) = self.stack.file(file)?;
        let facts = layer.facts(&row);
        let reference = facts.references().get(index as usize)?;
        let source = layer.number(&row, reference.source).filter(|id| id.index() < self.node_bound())?;
        let (name, kind) = (facts.text(reference.name), reference.kind());
        Some(Possible { source, name, kind, file, line: reference.line, column: reference.column })
    }
}
