//! Finds what the first pass made of a stretch of the text: the symbol around it, and the references in it.

use std::ops::Range;

use codegraph_extract::Walker;
use codegraph_facts::{EdgeKind, NodeKind, Reference, SymbolFlags, SymbolId};

pub struct Places {
    /// The line, column and index of each reference, ascending.
    references: Vec<(u32, u16, usize)>,
    /// Where each symbol starts, ascending, outer ones first.
    symbols: Vec<(u32, SymbolId)>,
}

impl Places {
    pub fn of(w: &Walker<'_>) -> Self {
        let references = w.facts.references.iter().enumerate().map(|(index, it)| (it.line, it.column, index));
        let symbols = w.spans().iter().enumerate().map(|(index, span)| (span.start, SymbolId::at(index)));
        let mut places = Self { references: references.collect(), symbols: symbols.collect() };
        places.references.sort_unstable();
        places.symbols.sort_unstable();
        places
    }

    /// The innermost symbol around an offset.
    pub fn symbol_at(&self, w: &Walker<'_>, offset: usize) -> SymbolId {
        let before = self.symbols.partition_point(|entry| entry.0 as usize <= offset);
        let last = self.symbols[before.saturating_sub(1)].1;
        let outer = |id: &SymbolId| Some(w.facts.symbols[id.index()].parent).filter(|parent| parent < id);
        let holds = |id: &SymbolId| w.spans()[id.index()].contains(&(offset as u32));
        // A field that a method assigns to has its type as its parent, so the symbol before it is tried too.
        let earlier = self.symbols[..before].iter().rev().take(MAX_PASSED).map(|entry| entry.1).find(holds);
        earlier.or_else(|| std::iter::successors(Some(last), outer).find(holds)).unwrap_or(SymbolId::FILE)
    }

    /// The symbol whose name starts at an offset.
    pub fn symbol_named_at(&self, w: &mut Walker<'_>, offset: usize) -> Option<SymbolId> {
        let (position, before) = (w.position(offset), self.symbols.partition_point(|it| it.0 as usize <= offset));
        let mut near = self.symbols[..before].iter().rev().take(MAX_PASSED).map(|entry| entry.1);
        near.find(|id| (w.facts.symbols[id.index()].name_line, w.facts.symbols[id.index()].name_column) == position)
    }

    /// Their indices, in the order of the source.
    pub fn indices_in(
        &self,
        w: &mut Walker<'_>,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = usize> + use<'_> {
        let [start, end] = [range.start, range.end].map(|offset| {
            let position = w.position(offset);
            self.references.partition_point(|entry| (entry.0, entry.1) < position)
        });
        self.references[start..end.max(start)].iter().map(|entry| entry.2)
    }

    /// Makes a symbol of a stretch that a framework calls, out of the symbol around it.
    pub fn carve(&self, w: &mut Walker<'_>, kind: NodeKind, name: &str, range: Range<usize>) -> SymbolId {
        let parent = self.symbol_at(w, range.start);
        let id = w.mark_out(kind, name, range.clone(), parent);
        self.hand_over(w, range.start + 1..range.end, parent, id);
        let symbol = &mut w.facts.symbols[id.index()];
        symbol.flags = { symbol.flags } | SymbolFlags::DECORATED;
        id
    }

    /// Makes a new symbol the source of the references that another makes in its text.
    pub fn hand_over(&self, w: &mut Walker<'_>, range: Range<usize>, from: SymbolId, to: SymbolId) {
        for index in self.indices_in(w, range) {
            let reference = &mut w.facts.references[index];
            if { reference.source } == from && reference.kind() != EdgeKind::Imports {
                reference.source = to;
            }
        }
    }

    pub fn references_in(&self, w: &mut Walker<'_>, range: Range<usize>) -> Vec<Reference> {
        self.indices_in(w, range).map(|index| w.facts.references[index]).collect()
    }
}

/// How many symbols before an offset are tried one by one.
const MAX_PASSED: usize = 16;
