//! Symbols that no node of the tree defines, such as a route or a component that is a whole file.

use std::ops::Range;

use codegraph_facts::{DeclId, NodeKind, SymbolFlags, SymbolId};

use super::definitions::decl_kind;
use crate::{Walker, prose};

impl Walker<'_> {
    /// Makes a symbol for a stretch of the text, with the start of that text as its signature.
    pub fn mark_out(&mut self, kind: NodeKind, name: &str, range: Range<usize>, parent: SymbolId) -> SymbolId {
        let mut symbol = self.symbol_at(kind, range.clone());
        (symbol.name, symbol.parent) = (self.facts.intern(name), parent);
        (symbol.name_line, symbol.name_column) = (symbol.start_line, symbol.start_column);
        symbol.signature =
            self.shortened(prose::signature, self.slice(range.clone()).lines().next().unwrap_or_default());
        symbol.flags = self.facts.symbols[parent.index()].flags & SymbolFlags::TEST;
        self.facts.symbols.push(symbol);
        self.spans.push(range.start as u32..range.end as u32);
        SymbolId::at(self.facts.symbols.len() - 1)
    }

    /// As [`Self::mark_out`], in the current symbol and with a declaration.
    pub fn define_range(&mut self, kind: NodeKind, name: &str, range: Range<usize>) -> DeclId {
        let (symbol, name) = (self.mark_out(kind, name, range, self.symbol), self.facts.intern(name));
        let decl = self.hidden(decl_kind(kind), name);
        self.decl(decl).symbol = symbol;
        decl
    }

    /// The bytes of each symbol, with its doc comment.
    pub fn spans(&self) -> &[Range<u32>] {
        &self.spans
    }
}
