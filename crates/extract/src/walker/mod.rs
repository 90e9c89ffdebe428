//! The one walk. Language hooks build facts through its methods, which are grouped by subject in this folder.

mod definitions;
mod expressions;
mod locals;
mod marks;
mod scopes;

use std::ops::Range;

use codegraph_facts::{DeclId, Expr, ExprId, FactsBuilder, FileFlags, SymbolId, Text};
use rustc_hash::FxHashMap;

pub use expressions::Callee;
pub use locals::Branch;
pub use scopes::Arity;

use crate::tree::{Place, Tree};
use crate::{Grammar, Node, content, terms};

/// Each level parses its text again, so deep nesting would cost the square of its size.
const MAX_EMBEDDING: usize = 6;

pub struct Walker<'s> {
    pub facts: FactsBuilder,
    grammar: &'s Grammar,
    source: &'s str,
    line_starts: &'s [u32],
    /// The line of the last position asked for, since the next is nearly always close by.
    last_line: usize,
    /// The text of each symbol, with its doc comment.
    spans: Vec<Range<u32>>,
    /// The symbol that references are made from.
    symbol: SymbolId,
    frames: Vec<scopes::Frame>,
    locals: locals::Locals,
    /// Equal expressions get one id, so they are stored and evaluated once.
    shared: FxHashMap<Expr, ExprId>,
    first_defined: FxHashMap<(DeclId, Text), DeclId>,
    expectation: expressions::Expectation,
    embedding: usize,
    scratch: String,
}

impl<'s> Walker<'s> {
    pub(crate) fn new(grammar: &'s Grammar, source: &'s str, line_starts: &'s [u32]) -> Self {
        Self {
            facts: FactsBuilder::default(),
            grammar,
            source,
            line_starts,
            last_line: 0,
            spans: Vec::new(),
            symbol: SymbolId::FILE,
            frames: vec![scopes::Frame::new(DeclId::FILE)],
            locals: locals::Locals::default(),
            shared: FxHashMap::with_capacity_and_hasher(source.len() / 80, Default::default()),
            first_defined: FxHashMap::default(),
            expectation: expressions::Expectation::default(),
            embedding: 0,
            scratch: String::new(),
        }
    }

    pub(crate) fn file(&mut self, tree: &Tree<'_>) {
        self.facts.flags.set(FileFlags::SYNTAX_ERROR, tree.has_error);
        self.facts.flags.set(FileFlags::TOO_DEEP, tree.too_deep);
        self.facts.flags.set(FileFlags::GENERATED, content::is_generated(self.source));
        self.define_file(tree.root());
        self.lower(tree.root());
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.number_namesakes();
        terms::gather(&mut self.facts, self.source, &self.spans);
        self.facts.finish()
    }

    /// The text of the file as it was written.
    pub fn source(&self) -> &'s str {
        self.source
    }

    /// Parses part of the file that the grammar left as plain text, such as a macro's arguments.
    ///
    /// `text` is that part, which starts at `offset` inside `host`, behind `lead` bytes that make it parse.
    /// `lower` gets the root and whether it has errors. `None` if the text is too deep or too costly.
    pub fn embedded<R>(
        &mut self,
        host: Node<'_>,
        (text, lead): (&str, usize),
        offset: usize,
        lower: impl FnOnce(&mut Self, Node<'_>, bool) -> R,
    ) -> Option<R> {
        let place = Place { shift: offset as isize - lead as isize, depth: host.depth() };
        let tree = (self.embedding < MAX_EMBEDDING).then(|| Tree::parse(self.grammar, text, place).ok()).flatten();
        if tree.as_ref().is_none_or(|tree| tree.too_deep) {
            self.facts.flags |= FileFlags::TOO_DEEP;
        }
        let tree = tree?;
        self.embedding += 1;
        let result = lower(self, tree.root(), tree.has_error);
        self.embedding -= 1;
        Some(result)
    }

    /// The line and column of an offset.
    pub fn position(&mut self, offset: usize) -> (u32, u16) {
        let starts_by = |line: usize| self.line_starts.get(line).is_some_and(|&start| start as usize <= offset);
        let near = (self.last_line..self.last_line + 3).find(|&line| starts_by(line) && !starts_by(line + 1));
        let line = near.unwrap_or_else(|| self.line_starts.partition_point(|&start| start as usize <= offset) - 1);
        self.last_line = line;
        (line as u32 + 1, u16::try_from(offset - self.line_starts[line] as usize).unwrap_or(u16::MAX))
    }

    /// A name in the letter case that it has at an offset.
    #[inline]
    fn as_written(&mut self, name: Text, offset: usize) -> Text {
        if !self.grammar.syntax.ignores_case {
            return name;
        }
        let written = self.slice(offset..offset + self.facts.text(name).len());
        if written.eq_ignore_ascii_case(self.facts.text(name)) { self.facts.intern(written) } else { name }
    }

    fn slice(&self, range: Range<usize>) -> &'s str {
        self.source.get(range).unwrap_or_default()
    }
}
