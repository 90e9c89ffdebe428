//! Edges in both directions, and the references that could not be made edges.

use codegraph_facts::{Confidence, EdgeKind, Expr, Facts, FileId, Reference, SymbolId, Text};

use crate::layer::{Manifest, Table, key_of, unpack_site};
use crate::{MAX_FILE_SIZE, NodeId, View};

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

/// What a member is reached through, which limits the overrides that a call can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    Super,
    This,
    Other,
}

impl Receiver {
    pub(crate) fn of(facts: Facts<'_>, reference: &Reference) -> Self {
        let named = match facts.expr(reference.expr) {
            Expr::Call(callee, _) => facts.expr(callee),
            other => other,
        };
        let Expr::Member(receiver, ..) = named else { return Self::Other };
        match facts.expr(receiver) {
            Expr::Super(_) => Self::Super,
            Expr::This(_) => Self::This,
            _ => Self::Other,
        }
    }
}

impl View {
    /// In no fixed order. Containment that a symbol's parent states is not repeated here.
    pub fn outgoing(&self, source: NodeId) -> impl Iterator<Item = Edge> {
        self.stored_outgoing(source).chain(self.requests_from(source).iter().copied())
    }

    /// As [`outgoing`](Self::outgoing).
    pub fn incoming(&self, target: NodeId) -> impl Iterator<Item = Edge> {
        self.stored_incoming(target).chain(self.requests_to(target).iter().copied())
    }

    pub(crate) fn stored_outgoing(&self, source: NodeId) -> impl Iterator<Item = Edge> {
        self.edges(source, |manifest| &manifest.outgoing)
    }

    pub(crate) fn stored_incoming(&self, target: NodeId) -> impl Iterator<Item = Edge> {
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
                let edge = Edge { source: from, target, kind, confidence, file, line: plausible(line), column };
                (self.stack.has_edges(level, file) && target.index() < bound).then_some(edge)
            })
        })
    }

    /// A file's are together, by position.
    pub fn possible_named(&self, name: &str) -> impl Iterator<Item = Possible<'_>> {
        let key = key_of(name);
        let rows = self.stack.levels().flat_map(move |(level, layer)| {
            let rows = layer.manifest.possible_by_name.get(&layer.blocks, key);
            rows.filter(move |&[_, file, ..]| self.stack.has_edges(level, FileId(file)))
        });
        rows.filter_map(|[_, row @ ..]| self.possible(row)).filter(move |found| found.name == name)
    }

    /// By position.
    pub fn possible_in(&self, file: FileId) -> impl Iterator<Item = Possible<'_>> {
        let layers = self.stack.levels().filter(move |(level, _)| self.stack.has_edges(*level, file));
        let rows = layers.flat_map(move |(_, layer)| layer.manifest.possible_by_file.get(&layer.blocks, file.0));
        rows.filter_map(|row| self.possible(row))
    }

    /// For the position of an edge or a possible reference.
    pub fn receiver_at(&self, file: FileId, line: u32, column: u16) -> Receiver {
        let layers = self.stack.levels().filter(|(level, _)| self.stack.has_edges(*level, file));
        let mut rows = layers.flat_map(|(_, layer)| layer.manifest.receivers.get(&layer.blocks, file.0));
        let position = [line, column.into()];
        match rows.find(|row| [row[1], row[2] >> 1] >= position).filter(|row| [row[1], row[2] >> 1] == position) {
            Some([.., place]) if place & 1 == Receiver::Super as u32 => Receiver::Super,
            Some(_) => Receiver::This,
            None => Receiver::Other,
        }
    }

    fn possible(&self, [file, line, site, source, name]: [u32; 5]) -> Option<Possible<'_>> {
        let (file, (column, kind, _)) = (FileId(file), unpack_site(site)?);
        let (layer, row) = self.stack.file(file)?;
        let source = layer.number(&row, SymbolId(source)).filter(|id| id.index() < self.node_bound())?;
        Some(Possible { source, name: layer.facts(&row).text(Text(name)), kind, file, line: plausible(line), column })
    }
}

/// Readers count up and down from a line, which a forged one would make overflow.
pub(super) fn plausible(line: u32) -> u32 {
    line.clamp(1, MAX_FILE_SIZE as u32 + 1)
}
