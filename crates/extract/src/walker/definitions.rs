//! Makes symbols: their extent, signature and documentation.

use std::ops::Range;

use codegraph_facts::{Decl, DeclFlags, DeclId, DeclKind, ExprId, NodeKind, Symbol, SymbolFlags, SymbolId, Text};
use rustc_hash::FxHashMap;

use crate::{Node, Walker, prose};

/// How far into an assigned value the body of a function is looked for.
const MAX_SEARCHED: usize = 64;

impl<'s> Walker<'s> {
    /// Makes a symbol and its declaration, not yet bound to any name.
    pub fn define(&mut self, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> DeclId {
        self.define_as(kind, name.text(), name, node)
    }

    /// As [`Self::define`], for a name that is not written exactly as at `place`.
    pub fn define_as(&mut self, kind: NodeKind, name: &str, place: Node<'_>, node: Node<'_>) -> DeclId {
        let node = if kind.is_callable() { node } else { node.unless_crowded(place) };
        let name = self.facts.intern(name);
        let decl = self.hidden(decl_kind(kind), name);
        let (first, whole) = self.extent(node);
        let doc = self.comment_above(first);
        let range = first.range().start..whole.range().end;
        let mut symbol = self.symbol_at(kind, range.clone());
        symbol.name = self.as_written(name, place.range().start);
        symbol.parent = self.symbol;
        (symbol.name_line, symbol.name_column) = self.position(place.range().start);
        symbol.signature = self.shortened(prose::signature, self.header(kind, place, node));
        symbol.doc = self.shortened(prose::summary, self.slice(doc.clone()));
        symbol.flags = self.facts.symbols[self.symbol.index()].flags & SymbolFlags::TEST;
        symbol.qualifier = self.qualifier();
        self.decl(decl).symbol = SymbolId::at(self.facts.symbols.len());
        self.facts.symbols.push(symbol);
        self.spans.push(doc.start.min(range.start) as u32..range.end as u32);
        self.first_defined.entry((self.scope(), name)).or_insert(decl);
        decl
    }

    /// Extends a symbol over a further clause of the same function, if nothing was defined in between.
    pub fn prolong(&mut self, decl: DeclId, clause: Node<'_>) {
        let (symbol, end) = (self.decl(decl).symbol.index(), clause.range().end);
        if symbol + 1 == self.facts.symbols.len() {
            self.spans[symbol].end = end as u32;
            let (line, column) = self.position(end);
            (self.facts.symbols[symbol].end_line, self.facts.symbols[symbol].end_column) = (line, column);
        }
    }

    /// Makes a field of `owner` from an assignment in one of its methods. The text stays the method's.
    pub fn define_from_method(&mut self, owner: DeclId, name: Node<'_>, node: Node<'_>) -> DeclId {
        let text = self.facts.intern(name.text());
        let decl = match self.defined(owner, text) {
            Some(earlier) => self.redefine(earlier),
            None => {
                let decl = self.define(NodeKind::Field, name, node);
                let parent = self.decl(owner).symbol;
                if parent != SymbolId::NONE {
                    self.symbol_of(decl).parent = parent;
                }
                let span = self.spans.last_mut().expect("just defined");
                span.end = span.start;
                self.first_defined.remove(&(self.scope(), text));
                self.first_defined.insert((owner, text), decl);
                decl
            }
        };
        self.decl(decl).parent = owner;
        decl
    }

    /// Another value for a variable, which shares its symbol.
    pub fn redefine(&mut self, earlier: DeclId) -> DeclId {
        let Decl { name, symbol, .. } = *self.decl(earlier);
        let decl = self.hidden(DeclKind::Variable, name);
        self.decl(decl).symbol = symbol;
        decl
    }

    /// A declaration without a symbol.
    pub fn hidden(&mut self, kind: DeclKind, name: Text) -> DeclId {
        self.facts.declare(Decl::new(kind, name, self.scope()))
    }

    pub fn anonymous(&mut self, kind: DeclKind) -> DeclId {
        self.hidden(kind, Text::EMPTY)
    }

    /// The first symbol of a name in a scope.
    pub fn defined(&self, scope: DeclId, name: Text) -> Option<DeclId> {
        self.first_defined.get(&(scope, name)).copied()
    }

    /// Lets [`Self::defined`] find a declaration that has no symbol.
    pub fn remember(&mut self, scope: DeclId, name: Text, decl: DeclId) {
        self.first_defined.insert((scope, name), decl);
    }

    /// Undoes that for a symbol that is written in a scope but is a member of something else.
    pub fn forget(&mut self, scope: DeclId, name: Text, decl: DeclId) {
        if self.defined(scope, name) == Some(decl) {
            self.first_defined.remove(&(scope, name));
        }
    }

    /// Gives a variable its written type, or else the value that it starts with.
    pub fn initialize(&mut self, decl: DeclId, declared: ExprId, value: ExprId) {
        self.decl(decl).value = if declared.is_known() { declared } else { value };
        if !declared.is_known() {
            self.flag(decl, DeclFlags::INFERRED);
        }
    }

    /// # Panics
    ///
    /// If the declaration has no symbol.
    pub fn symbol_of(&mut self, decl: DeclId) -> &mut Symbol {
        let symbol = self.decl(decl).symbol;
        &mut self.facts.symbols[symbol.index()]
    }

    /// Sets flags on a declaration's symbol if it has one, and those that the evaluator needs on the declaration.
    pub fn mark(&mut self, decl: DeclId, flags: SymbolFlags, is_set: bool) {
        if !is_set {
            return;
        }
        let symbol = self.decl(decl).symbol;
        if let Some(symbol) = self.facts.symbols.get_mut(symbol.index()) {
            symbol.flags = { symbol.flags } | flags;
        }
        for (shown, needed) in [
            (SymbolFlags::STATIC, DeclFlags::STATIC),
            (SymbolFlags::DECLARATION, DeclFlags::DECLARATION),
            (SymbolFlags::CONSTRUCTOR, DeclFlags::CONSTRUCTOR),
            (SymbolFlags::MACRO, DeclFlags::MACRO),
        ] {
            if flags.contains(shown) {
                self.flag(decl, needed);
            }
        }
    }

    /// The text of the comment above a definition or a statement.
    pub fn comment_of(&self, node: Node<'_>) -> &'s str {
        self.slice(self.comment_above(self.extent(node).0))
    }

    /// Replaces the comment above a symbol as its documentation.
    pub fn document(&mut self, decl: DeclId, text: &str) {
        self.symbol_of(decl).doc = self.shortened(prose::summary, text);
    }

    pub(super) fn define_file(&mut self, root: Node<'_>) {
        self.begin_file(self.file_comment(root));
    }

    pub(crate) fn begin_file(&mut self, comment: &str) {
        let mut symbol = self.symbol_at(NodeKind::File, 0..self.source.trim_end().len());
        symbol.name_line = 1;
        symbol.parent = SymbolId::NONE;
        symbol.doc = self.shortened(prose::summary, comment);
        self.facts.symbols.push(symbol);
        self.spans.push(0..self.source.len() as u32);
        self.decl(DeclId::FILE).symbol = SymbolId::FILE;
    }

    /// The first run of comments before the code that is not a legal notice or a directive.
    fn file_comment(&self, root: Node<'_>) -> &'s str {
        let first = root.children().find(|child| !matches!(child.role(), Some(crate::Role::Skip)));
        let code = first.map_or(usize::MAX, |first| first.range().start);
        let mut comments = root.all_comments().take_while(|comment| comment.start < code).peekable();
        while let Some(mut run) = comments.next() {
            while let Some(next) = comments.next_if(|next| self.adjoins(&run, next.start)) {
                run.end = next.end;
            }
            let text = self.slice(run);
            let notices = ["Copyright", "copyright", "SPDX-", "Licensed", "go:build", "-*-", "#!/", "<reference"];
            if !notices.iter().any(|notice| text.contains(notice)) {
                return text;
            }
        }
        ""
    }

    pub(super) fn symbol_at(&mut self, kind: NodeKind, range: Range<usize>) -> Symbol {
        let mut symbol = Symbol::default();
        symbol.set_kind(kind);
        let end = range.start + self.slice(range.clone()).trim_ascii_end().len();
        (symbol.start_line, symbol.start_column) = self.position(range.start);
        (symbol.end_line, symbol.end_column) = self.position(end);
        symbol
    }

    /// The type that the current extension adds to.
    fn qualifier(&self) -> Text {
        let scope = self.facts.decls[self.scope().index()];
        if scope.kind() == DeclKind::Extension { scope.name } else { Text::EMPTY }
    }

    /// The first node that belongs to a definition, and the one that ends it.
    fn extent<'t>(&self, node: Node<'t>) -> (Node<'t>, Node<'t>) {
        let syntax = self.grammar.syntax;
        let mut whole = node;
        while let Some(parent) = whole.parent().filter(|parent| syntax.wrappers.contains(&parent.kind())) {
            let is_twin = |other: Option<Node<'_>>| other.is_some_and(|other| other.is(whole.kind()));
            if is_twin(whole.next()) || is_twin(whole.before().next()) {
                break;
            }
            whole = parent;
        }
        (whole.before().take_while(|node| syntax.attributes.contains(&node.kind())).last().unwrap_or(whole), whole)
    }

    /// The comments that stand on their own lines right above a node.
    fn comment_above(&self, node: Node<'_>) -> Range<usize> {
        let start = node.range().start;
        let mut run = start..start;
        for comment in node.comments_before() {
            let text = self.slice(comment.clone());
            let starts_line = || self.slice(0..comment.start).trim_end_matches([' ', '\t']).ends_with('\n');
            let is_block = text.starts_with("/*");
            if !self.adjoins(&comment, run.start) || text.starts_with("//!") || !(comment.start == 0 || starts_line()) {
                break;
            }
            if is_block && !run.is_empty() {
                // Line comments between a doc block and its definition are notes to tools.
                return if text.starts_with("/**") { comment } else { run };
            }
            run = comment.start..if run.is_empty() { comment.end } else { run.end };
            if is_block {
                break;
            }
        }
        run
    }

    /// Whether nothing but one line break is between a comment and an offset.
    fn adjoins(&self, comment: &Range<usize>, offset: usize) -> bool {
        let gap = self.source.as_bytes().get(comment.end.saturating_sub(1)..offset).unwrap_or_default();
        gap.iter().skip(1).all(u8::is_ascii_whitespace) && gap.iter().filter(|&&byte| byte == b'\n').count() <= 1
    }

    /// The text before a definition's body, or its first line if it has none.
    fn header(&self, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> &'s str {
        let is_attribute = |child: &Node<'_>| self.grammar.syntax.attributes.contains(&child.kind());
        let leading = node.tokens().flat_map(|child| child.tokens().next().map_or([child; 2], |first| [child, first]));
        let attributes = leading.take(2).find(is_attribute).map(|first| {
            std::iter::successors(Some(first), |node| node.next().filter(is_attribute)).last().unwrap_or(first)
        });
        let start = attributes.map_or(node.range().start, |last| last.range().end).min(name.range().start);
        let start = name.comments_before().next().map_or(start, |comment| comment.end.max(start));
        let function = node.field("value").or(node.field("right")).filter(|_| kind.is_callable());
        let heading =
            node.field("header").or_else(|| node.first().filter(|first| first.kind().ends_with("_signature")));
        if let Some(heading) = heading {
            return self.slice(start..heading.range().end);
        }
        let unlabelled = || {
            let last = node.last().filter(|last| {
                last.kind().ends_with("body") || matches!(last.kind(), "compound_statement" | "do_block")
            });
            let assigned = || node.last()?.descendants().take(MAX_SEARCHED).find(|part| part.field_name() == "body");
            last.or_else(|| kind.is_callable().then(assigned)?)
        };
        match node.field("body").or_else(|| function?.field("body")).or_else(unlabelled) {
            Some(body) => {
                let trailing = body.comments_before().take_while(|comment| comment.start > name.range().end);
                let header_end = body.before().next().map_or(0, |last| last.range().end);
                let end = trailing.take_while(|comment| comment.start >= header_end).last().unwrap_or(body.range());
                self.slice(start..end.start)
            }
            None if kind.is_callable() && !self.slice(node.range()).contains('{') => {
                self.slice(start..node.range().end)
            }
            None => {
                let rest = self.slice(name.range().start..node.range().end);
                self.slice(start..name.range().start + rest.lines().next().map_or(0, str::len))
            }
        }
    }

    pub(super) fn shortened(&mut self, shorten: fn(&str, &mut String), text: &str) -> Text {
        self.scratch.clear();
        shorten(text, &mut self.scratch);
        self.facts.prose(&self.scratch)
    }

    /// Tells apart the symbols that share a kind and a qualified name.
    pub(super) fn number_namesakes(&mut self) {
        let mut paths: Vec<u64> = Vec::with_capacity(self.facts.symbols.len());
        let mut counts: FxHashMap<(u64, NodeKind), u16> = FxHashMap::default();
        for index in 0..self.facts.symbols.len() {
            let symbol = self.facts.symbols[index];
            let outer = paths.get(symbol.parent.index()).copied().unwrap_or_default();
            let parts = [symbol.qualifier, symbol.name].map(|part| self.facts.text(part));
            let parts = parts.into_iter().flat_map(|part| part.split("::")).filter(|part| !part.is_empty());
            let path = parts.fold(outer, |path, part| xxhash_rust::xxh3::xxh3_64_with_seed(part.as_bytes(), path));
            let count = counts.entry((path, symbol.kind())).or_default();
            self.facts.symbols[index].ordinal = *count;
            *count = count.wrapping_add(1);
            paths.push(path);
        }
    }
}

pub(super) fn decl_kind(kind: NodeKind) -> DeclKind {
    match kind {
        NodeKind::File | NodeKind::Module => DeclKind::Module,
        NodeKind::Namespace => DeclKind::Namespace,
        NodeKind::TypeAlias => DeclKind::Alias,
        NodeKind::Function | NodeKind::Method | NodeKind::Component => DeclKind::Function,
        _ if kind.is_type() => DeclKind::Type,
        _ => DeclKind::Variable,
    }
}
