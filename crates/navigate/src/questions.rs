//! The questions about one place in a file.

use std::collections::BTreeSet;
use std::ops::Range;

use codegraph_facts::{FileId, NodeKind, SymbolFlags};
use codegraph_index::{NodeId, View};
use codegraph_query::lookup::definitions;
use codegraph_query::relations::{overridden, overriders, owner, sort_by_prominence};
use codegraph_query::role::family;
use codegraph_query::{Certainty, calls};
use codegraph_tools::Error;

use crate::{Document, Meaning, Mentions, is_word_char, locals, mentions};

/// How far back the bracket of a call is looked for.
const MAX_CALL_BYTES: usize = 20_000;

/// No project has a member of this name, so a use of it is easy to find again.
const PROBE: &str = "codegraph_probe";

pub struct Cursor<'v> {
    view: &'v View,
    pub document: Document<'v>,
    offset: usize,
    mentions: Mentions,
}

/// A name in a file. The column counts bytes.
#[derive(Clone, Copy)]
pub struct Place {
    pub file: FileId,
    pub line: u32,
    pub column: usize,
    pub certainty: Certainty,
    /// The symbol that is defined here, or else the one around a use. A local variable has none.
    pub symbol: Option<NodeId>,
}

pub struct Signatures {
    pub symbols: Vec<(NodeId, Certainty)>,
    /// Which argument the cursor is in, from 0.
    pub argument: Option<usize>,
}

pub struct Type {
    pub text: String,
    /// The project's types that the text names.
    pub symbols: Vec<NodeId>,
}

impl Place {
    pub fn of(view: &View, id: NodeId, certainty: Certainty) -> Self {
        let symbol = view.symbol(id);
        let (line, column) = (symbol.name_line.max(1), symbol.name_column.into());
        Self { file: view.node(id).file, line, column, certainty, symbol: Some(id) }
    }
}

impl<'v> Cursor<'v> {
    pub fn new(view: &'v View, document: Document<'v>, offset: usize) -> Self {
        Self { view, mentions: mentions(view, &document), document, offset }
    }

    pub fn word(&self) -> Option<Range<usize>> {
        self.document.word_at(self.offset)
    }

    /// The symbols that the name here defines or means, or else those that it may mean.
    pub fn symbols(&self) -> Vec<(NodeId, Certainty)> {
        self.word().map(|word| self.symbols_at(word)).unwrap_or_default()
    }

    /// Whether the name here is known to be defined outside the project.
    pub fn is_external(&self) -> bool {
        self.word().and_then(|word| self.mentions.get(&word.start)).is_some_and(|it| it.meaning == Meaning::External)
    }

    pub fn definitions(&self) -> Vec<Place> {
        match self.word().and_then(|word| self.local(word)) {
            Some(binding) => vec![self.place(binding)],
            None => self.symbols().into_iter().map(|(id, certainty)| Place::of(self.view, id, certainty)).collect(),
        }
    }

    /// Every use, without the definitions. The certain ones come first.
    pub fn references(&self) -> Vec<Place> {
        let Some(word) = self.word() else { return Vec::new() };
        if let Some(binding) = self.local(word.clone()) {
            let uses = self.document.places_of(&self.document.text[word.clone()]);
            let uses = uses.filter(|&at| at != binding && self.local(at..at + word.len()) == Some(binding));
            return uses.map(|at| self.place(at)).collect();
        }
        let view = self.view;
        let mut places = Vec::new();
        for (id, certainty) in self.symbols() {
            let namesakes = definitions(view, &view.named(view.name(id)));
            let own = namesakes.into_iter().find(|it| it.roots.contains(&id));
            let uses = calls::callers(view, &own.unwrap_or(codegraph_query::Definition { id, roots: vec![id] }));
            places.extend([uses.calls, uses.references, uses.imports].concat().into_iter().map(|site| Place {
                file: site.file,
                line: site.line,
                column: site.column.into(),
                certainty: site.certainty.max(certainty),
                symbol: Some(site.source),
            }));
        }
        places.sort_by_key(|it| (it.certainty, view.path(it.file), it.line, it.column));
        let mut seen = BTreeSet::new();
        places.retain(|it| seen.insert((it.file, it.line, it.column)));
        places
    }

    /// Those of the function that is named here, or else of the call that the cursor is in.
    pub fn signatures(&self, prefer_call: bool) -> Signatures {
        let named = self.symbols();
        let is_callable =
            |&(id, _): &(NodeId, _)| self.view.node(id).kind.is_callable() || self.view.node(id).kind.is_type();
        let call = self.enclosing_call().filter(|_| prefer_call || !named.iter().any(is_callable));
        let Some((callee, argument)) = call else { return Signatures { symbols: named, argument: None } };
        let mut symbols = self.symbols_at(callee.clone());
        // A call that is still being typed may not have been parsed as one.
        if symbols.is_empty() && !self.mentions.contains_key(&callee.start) {
            symbols = self.candidates(&self.document.text[callee]);
        }
        symbols.sort_by_key(|(id, _)| !self.view.node(*id).flags.contains(SymbolFlags::CONSTRUCTOR));
        Signatures { symbols, argument: Some(argument) }
    }

    /// The type of the value that is named here. For a function that is called, it is that of the result.
    pub fn value_type(&self) -> Result<Option<Type>, Error> {
        let Some(word) = self.word() else { return Ok(None) };
        let (view, file) = (self.view, self.document.file.id);
        let describe = |view: &View, at: usize| {
            let (line, column) = self.document.position(at);
            view.type_at(file, line, column).map(|(text, symbols)| Type { text, symbols })
        };
        if self.local(word.clone()).is_none() {
            return Ok(describe(view, word.start));
        }
        // Facts keep no local variables, but they keep what a member is read from. A binding has its first use's type.
        let later = self
            .references()
            .into_iter()
            .map(|it| self.document.offset(it.line, it.column))
            .find(|&at| at > word.start);
        let is_binding = self.local(word.clone()) == Some(word.start);
        let Some(end) = if is_binding { later } else { Some(word.start) }.map(|at| at + word.len()) else {
            return Ok(None);
        };
        let access = if self.document.file.language.id == "php" { "->" } else { "." };
        let probed = format!("{}{access}{PROBE}{}", &self.document.text[..end], &self.document.text[end..]);
        let edited = view.edited([(self.document.file.path.to_owned(), Some(probed.into_bytes()))]);
        let (line, column) = self.document.position(end);
        let found = edited.map_err(|error| Error::Failed(error.to_string()))?.receiver_type_at(
            file,
            line,
            column + access.len(),
        );
        Ok(found.map(|(text, symbols)| Type { text, symbols }))
    }

    fn symbols_at(&self, word: Range<usize>) -> Vec<(NodeId, Certainty)> {
        let (view, name) = (self.view, &self.document.text[word.clone()]);
        let is_here = |&id: &NodeId| {
            let symbol = view.symbol(id);
            view.node(id).kind != NodeKind::File
                && self.starts_at(self.document.offset(symbol.name_line, symbol.name_column), &word)
        };
        let defined: Vec<NodeId> = view.nodes_of(self.document.file.id).map(|node| node.id).filter(is_here).collect();
        let mention = self.mentions.range(..=word.start).next_back().filter(|(at, _)| self.starts_at(**at, &word));
        match mention.map(|(_, it)| &it.meaning) {
            _ if !defined.is_empty() => defined.into_iter().map(|id| (id, Certainty::Certain)).collect(),
            Some(Meaning::Symbols(targets)) => targets.iter().map(|&id| (id, Certainty::Certain)).collect(),
            Some(Meaning::Possible) => self.candidates(name),
            _ => Vec::new(),
        }
    }

    /// A name may begin before its word: with a sigil, a quote, or the other parts of a module's path.
    fn starts_at(&self, start: usize, word: &Range<usize>) -> bool {
        let is_path = || self.mentions.get(&start).is_some_and(|it| it.kind == codegraph_facts::EdgeKind::Imports);
        let Some(lead) = self.document.text.get(start..word.start) else { return false };
        matches!(lead, "" | "$" | "#" | "@" | "r#")
            || is_path() && lead.chars().all(|c| is_word_char(c) || "./\"'@-<".contains(c))
    }

    fn candidates(&self, name: &str) -> Vec<(NodeId, Certainty)> {
        let mut found = self.view.named(name);
        found.retain(|&id| family(self.view, self.view.node(id).file) == family(self.view, self.document.file.id));
        sort_by_prominence(self.view, &mut found);
        found.into_iter().map(|id| (id, Certainty::Possible)).collect()
    }

    /// Where the local variable is bound that a word names.
    fn local(&self, word: Range<usize>) -> Option<usize> {
        let is_symbol = |id: &NodeId| self.view.name(*id) == &self.document.text[word.clone()];
        let is_other =
            self.mentions.get(&word.start).is_some_and(|it| it.is_member || it.targets().iter().any(is_symbol));
        let node = self.document.node_at(word.clone())?;
        let is_label = node.parent().is_some_and(|it| it.kind() == "keyword_argument" && it.child(0) == Some(node));
        let is_variable =
            node.byte_range() == word && !matches!(node.kind(), "property_identifier" | "field_identifier");
        locals::binding_of(&self.document, word)
            .filter(|_| is_variable && !is_other && !is_label && !node.kind().contains("string"))
    }

    fn place(&self, offset: usize) -> Place {
        let (line, column) = self.document.position(offset);
        Place { file: self.document.file.id, line, column, certainty: Certainty::Certain, symbol: None }
    }

    /// The name before the bracket that is open at the cursor, and how many commas have followed it.
    fn enclosing_call(&self) -> Option<(Range<usize>, usize)> {
        let (text, mut depth, mut commas) = (&self.document.text, 0, 0);
        let is_code = |at: usize| {
            self.document.node_at(at..at + 1).is_none_or(|node| node.byte_range() == (at..at + 1) && !node.is_named())
        };
        for at in (0..self.offset)
            .rev()
            .take(MAX_CALL_BYTES)
            .filter(|&at| b"()[]{},".contains(&text.as_bytes()[at]) && is_code(at))
        {
            match (text.as_bytes()[at], depth) {
                (b',', _) => commas += usize::from(depth == 0),
                (b')' | b']' | b'}', _) => depth += 1,
                (b'(', 0) if text[..at].trim_end_matches('!').ends_with(is_word_char) => {
                    return Some((self.document.word_at(text[..at].trim_end_matches('!').len())?, commas));
                }
                (_, 0) => commas = 0,
                _ => depth -= 1,
            }
        }
        None
    }
}

/// A symbol with all that must share its name: its overloads and prototypes, and what it overrides or is overridden by.
pub fn related(view: &View, id: NodeId) -> Vec<NodeId> {
    let namesakes = view.named(view.name(id));
    let overloads = definitions(view, &namesakes);
    let mut group = vec![id];
    for next in 0.. {
        let Some(&id) = group.get(next) else { break };
        let roots = overloads.iter().filter(|it| it.roots.contains(&id)).flat_map(|it| it.roots.clone());
        // In some languages a constructor has its class's name.
        let constructs = |made: NodeId, by: NodeId| {
            view.node(by).flags.contains(SymbolFlags::CONSTRUCTOR) && owner(view, by) == Some(made)
        };
        let twins = namesakes.iter().copied().filter(|&other| constructs(id, other) || constructs(other, id));
        // Two Rust traits may give one type a method of the same name each.
        let roots = roots.filter(|&other| family(view, view.node(id).file) != "rust" || is_variant_of(view, id, other));
        for other in roots.chain(twins).chain(overridden(view, id)).chain(overriders(view, id)) {
            group.extend((!group.contains(&other)).then_some(other));
        }
    }
    group
}

/// Whether two namesakes are one item under different build settings.
fn is_variant_of(view: &View, id: NodeId, other: NodeId) -> bool {
    let is_supplied = |id| view.node(id).flags.contains(SymbolFlags::OVERRIDE) || !overridden(view, id).is_empty();
    view.node(id).kind == view.node(other).kind && !is_supplied(id) && !is_supplied(other)
}
