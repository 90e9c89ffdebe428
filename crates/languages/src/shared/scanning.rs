//! For languages that are read word by word, without a grammar. They all ignore letter case.

use std::iter::Peekable;
use std::ops::Range;

use codegraph_extract::{Arity, Walker};
use codegraph_facts::{BindingFlags, DeclId, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags};

use super::text::is_word_char;

/// Definitions that are nested deeper are left out.
const MAX_NESTING: usize = 32;
/// Nested lists are gone through again for each call, so only this much of one is.
const MAX_LIST_TOKENS: usize = 200;

/// How a language's text falls into tokens.
pub struct Lexicon {
    /// What starts a comment, and what ends it.
    pub comments: &'static [(&'static str, &'static str)],
    /// What starts and ends a string or a quoted name.
    pub quotes: &'static [(char, char)],
    /// What may be in a word besides letters, digits and underscores.
    pub joiners: &'static str,
}

#[derive(Clone, Copy, Default)]
pub struct Token<'s> {
    pub text: &'s str,
    pub start: usize,
    pub starts_line: bool,
}

impl<'s> Token<'s> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is one of some words that are parted by spaces.
    pub fn is(self, words: &str) -> bool {
        words.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }

    pub fn is_word(self) -> bool {
        self.text.starts_with(is_word_char)
    }

    /// The text between its quotes.
    pub fn unquoted(self) -> Self {
        let inside = self.text.get(1..self.text.len().saturating_sub(1)).filter(|_| !self.is_word());
        inside.map_or(self, |text| Self { text, start: self.start + 1, ..self })
    }
}

/// The words, marks and strings of a text. Past its end there are empty ones.
pub struct Tokens<'s>(pub Vec<Token<'s>>);

impl<'s> Tokens<'s> {
    pub fn read(source: &'s str, lexicon: &Lexicon) -> Self {
        let (mut tokens, mut at, mut starts_line) = (Vec::new(), 0, true);
        while let Some(first) = source[at..].chars().next() {
            let rest = &source[at..];
            let until = |skip: usize, end: &str| {
                rest[skip..].find(end).map_or(rest.len(), |length| skip + length + end.trim_end().len())
            };
            if let Some((open, close)) = lexicon.comments.iter().find(|comment| rest.starts_with(comment.0)) {
                at += until(open.len(), close);
                continue;
            }
            let length = match lexicon.quotes.iter().find(|quote| quote.0 == first) {
                // A string that is not closed ends with its line.
                Some(&(_, close)) => rest[1..]
                    .find([close, '\n'])
                    .map_or(rest.len(), |length| length + 1 + usize::from(rest[1 + length..].starts_with(close))),
                None if is_word_char(first) => {
                    rest.find(|c| !is_word_char(c) && !lexicon.joiners.contains(c)).unwrap_or(rest.len())
                }
                None => first.len_utf8(),
            };
            if !first.is_whitespace() {
                tokens.push(Token { text: &rest[..length], start: at, starts_line });
            }
            starts_line = first == '\n' || starts_line && first.is_whitespace();
            at += length;
        }
        Self(tokens)
    }

    /// The token at a distance from another.
    pub fn at(&self, index: usize, distance: isize) -> Token<'s> {
        index.checked_add_signed(distance).and_then(|index| self.0.get(index)).copied().unwrap_or_default()
    }

    /// The last part of the dotted name that starts at an index.
    pub fn last_of_path(&self, mut index: usize) -> usize {
        while self.at(index, 1).text == "." && !self.at(index, 2).text.is_empty() {
            index += 2;
        }
        index
    }

    /// The items between the parenthesis at an index and its partner. `None` if they are very long.
    pub fn list(&self, open: usize) -> Option<Vec<&[Token<'s>]>> {
        let (mut items, mut start, mut depth) = (Vec::new(), open + 1, 0);
        for (index, token) in self.0.iter().enumerate().skip(open).take(MAX_LIST_TOKENS) {
            depth += i32::from(token.is("( {")) - i32::from(token.is(") }"));
            if depth == 1 && token.text == "," || depth <= 0 {
                items.extend(self.0.get(start..index).filter(|item| !item.is_empty()));
                start = index + 1;
            }
            if depth <= 0 {
                return Some(items);
            }
        }
        None
    }

    /// The call that a word before a parenthesis is. `own` and `inherited` are the words for the receiver.
    pub fn call(&self, index: usize, own: &str, inherited: &str) -> Use<'s> {
        let owner = match (self.at(index, -1).text, self.at(index, -2)) {
            (".", receiver) if receiver.is(own) => Owner::Scope,
            (".", receiver) if receiver.is(inherited) => Owner::Inherited,
            (".", receiver) if receiver.is_word() && self.at(index, -3).text != "." => Owner::Named(receiver.text),
            (".", _) => Owner::Unknown,
            _ => Owner::Scope,
        };
        Use {
            kind: EdgeKind::Calls,
            name: self.at(index, 0),
            owner,
            arguments: self.list(index + 1).map(|items| items.len()),
        }
    }
}

pub struct Definition<'s> {
    pub kind: NodeKind,
    pub name: Token<'s>,
    pub range: Range<usize>,
    /// Where functions are overloaded: the name of each parameter's type, and whether a call may leave it out.
    pub parameters: Vec<(&'s str, bool)>,
}

/// An import brings in all that its file defines, if its owner is the scope.
pub struct Use<'s> {
    pub kind: EdgeKind,
    pub name: Token<'s>,
    pub owner: Owner<'s>,
    /// How many a call passes, if they were counted.
    pub arguments: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Owner<'s> {
    Scope,
    Inherited,
    Named(&'s str),
    Unknown,
}

/// What a scanner found, each in the order of the text.
#[derive(Default)]
pub struct Outline<'s> {
    pub definitions: Vec<Definition<'s>>,
    pub uses: Vec<Use<'s>>,
}

impl<'s> Outline<'s> {
    /// Starts a definition that lasts to the end of the file unless it is given another, and gives its index.
    pub fn open(&mut self, kind: NodeKind, name: Token<'s>, start: usize) -> usize {
        self.definitions.push(Definition { kind, name, range: start..usize::MAX, parameters: Vec::new() });
        self.definitions.len() - 1
    }

    pub fn close(&mut self, index: Option<usize>, end: usize) {
        if let Some(definition) = index.map(|index| &mut self.definitions[index]) {
            definition.range.end = end.max(definition.name.end());
        }
    }

    pub fn refer(&mut self, kind: EdgeKind, name: Token<'s>) {
        self.uses.push(Use { kind, name, owner: Owner::Scope, arguments: None });
    }

    pub fn lower(self, w: &mut Walker<'_>) {
        let end = w.source().len();
        lower_until(w, &mut self.definitions.into_iter().peekable(), &mut self.uses.into_iter().peekable(), end, 0);
    }
}

type Queue<T> = Peekable<std::vec::IntoIter<T>>;

fn lower_until(
    w: &mut Walker<'_>,
    definitions: &mut Queue<Definition<'_>>,
    uses: &mut Queue<Use<'_>>,
    end: usize,
    depth: usize,
) {
    loop {
        let next = definitions.next_if(|next| next.range.start < end);
        while let Some(used) = uses.next_if(|used| used.name.start < next.as_ref().map_or(end, |next| next.range.start))
        {
            refer(w, &used);
        }
        let Some(Definition { kind, name, range, parameters }) = next else { return };
        if depth < MAX_NESTING && !name.text.is_empty() {
            let range = range.start..range.end.min(end);
            let decl = w.define_range(kind, name.text, range.clone());
            let (value, space) = (
                w.add(Expr::Decl(decl)),
                if kind.is_callable() { Space::FUNCTION } else { Space::VALUE | Space::TYPE },
            );
            w.mark(decl, SymbolFlags::EXPORTED, true);
            // The members of a module need no qualifier.
            let scope = w.scope();
            let is_open = scope != DeclId::FILE && w.symbol_of(scope).kind() == NodeKind::Module;
            for scope in [scope].into_iter().chain(is_open.then_some(DeclId::FILE)) {
                w.bind_in(scope, &name.text.to_ascii_lowercase(), value, space, BindingFlags::empty());
            }
            w.within(decl, |w| {
                for (written, is_optional) in parameters {
                    let value = w.builtin(written, &[]);
                    w.parameter(value, if is_optional { Arity::Optional } else { Arity::Required });
                }
                lower_until(w, definitions, uses, range.end, depth + 1);
            });
        }
    }
}

fn refer(w: &mut Walker<'_>, used: &Use<'_>) {
    let (written, key) = (w.facts.intern(used.name.text), w.facts.intern(&used.name.text.to_ascii_lowercase()));
    let space = if used.kind == EdgeKind::Calls { Space::FUNCTION } else { Space::TYPE };
    let mut value = match used.owner {
        _ if used.kind == EdgeKind::Imports => w.add(Expr::Module(key)),
        Owner::Scope if matches!(used.kind, EdgeKind::Extends | EdgeKind::Implements) => {
            let outer = w.decl(w.scope()).parent;
            w.add(Expr::Name(key, outer, space))
        }
        Owner::Scope => w.add(Expr::Name(key, w.scope(), space)),
        Owner::Inherited => {
            let supertypes = w.enclosing_type().map_or(ExprId::UNKNOWN, |own| w.add(Expr::Super(own)));
            w.unary(|supertypes| Expr::Member(supertypes, key, space), supertypes)
        }
        Owner::Named(owner) => {
            // It is a type if the project has one of that name, and else a variable.
            let owner = w.facts.intern(&owner.to_ascii_lowercase());
            let owner = w.add(Expr::Name(owner, w.scope(), Space::TYPE));
            let owner = w.add(Expr::Or(ExprId::UNKNOWN, owner));
            w.add(Expr::Member(owner, key, space))
        }
        Owner::Unknown => ExprId::UNKNOWN,
    };
    match used.kind {
        EdgeKind::Calls => {
            let any = w.add(Expr::Spread(ExprId::UNKNOWN));
            let given = used.arguments.map_or(vec![any], |count| vec![ExprId::UNKNOWN; count]);
            value = w.group(|arguments| Expr::Call(value, arguments), &given);
        }
        EdgeKind::Imports if matches!(used.owner, Owner::Scope) => {
            w.facts.bind(DeclId::FILE, Default::default(), value, Space::GLOB, BindingFlags::empty())
        }
        EdgeKind::Extends | EdgeKind::Implements => {
            let base = w.instance(value);
            w.base(base);
        }
        _ => {}
    }
    w.refer_at(used.kind, written, used.name.start, value);
}
