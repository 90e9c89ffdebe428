//! Lowers the markup of a component: its expressions, the variables of its loops, and its uses of other components.

use std::ops::Range;

use codegraph_extract::{Node, Walker};
use codegraph_facts::{EdgeKind, Expr, ExprId, Name, NodeKind, Space};
use rustc_hash::FxHashMap;

use super::markup::{Piece, Tag};
use crate::shared::text::{is_word_char, pascal_case};
use crate::typescript::GLOBAL_COMPONENT;

/// Deeper blocks share the variables of the one around them, which bounds the stack.
const MAX_BLOCKS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    Svelte,
    Vue,
    Astro,
    Html,
}

pub struct Template<'a> {
    root: Node<'a>,
    flavour: Flavour,
    pieces: &'a [Piece<'a>],
}

fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| !it.is_ascii_digit()) && text.chars().all(|it| is_word_char(it) || it == '$')
}

impl<'a> Template<'a> {
    pub fn new(root: Node<'a>, flavour: Flavour, pieces: &'a [Piece<'a>]) -> Self {
        Self { root, flavour, pieces }
    }

    /// For each piece that opens something, the piece that closes it.
    fn ends(&self, source: &str) -> FxHashMap<usize, usize> {
        let (mut open, mut ends): (FxHashMap<&str, Vec<usize>>, _) = Default::default();
        let keyword =
            |hole: &Range<usize>, mark| source[hole.clone()].strip_prefix(mark)?.split(|it| !is_word_char(it)).next();
        for (index, piece) in self.pieces.iter().enumerate() {
            let (opens, closes) = match piece {
                Piece::Open(tag) => (Some(tag.name), None),
                Piece::Close(name) => (None, Some(*name)),
                Piece::Hole(hole) => (keyword(hole, '#'), keyword(hole, '/')),
                Piece::Script(..) => continue,
            };
            opens.into_iter().for_each(|name| open.entry(name).or_default().push(index));
            FxHashMap::extend(&mut ends, closes.and_then(|name| open.get_mut(name)?.pop()).map(|start| (start, index)));
        }
        ends
    }

    pub fn lower(&self, w: &mut Walker<'_>) {
        self.lower_with(w, 0..self.pieces.len(), 0, &self.ends(w.source()));
    }

    fn lower_with(&self, w: &mut Walker<'_>, range: Range<usize>, depth: usize, ends: &FxHashMap<usize, usize>) {
        let mut index = range.start;
        while index < range.end {
            let end = ends.get(&index).copied().filter(|&end| end <= range.end && depth < MAX_BLOCKS).unwrap_or(index);
            let inside = |w: &mut Walker<'_>| self.lower_with(w, index + 1..end, depth + 1, ends);
            match &self.pieces[index] {
                Piece::Open(tag) => w.block(|w| {
                    self.tag(w, tag);
                    inside(w);
                }),
                Piece::Hole(hole) if self.flavour == Flavour::Svelte => {
                    let last = if let Piece::Hole(last) = &self.pieces[end] { last.end + 1 } else { hole.end };
                    self.block(w, hole.clone(), last, end > index, inside);
                }
                Piece::Hole(hole) => _ = self.expression(w, hole.clone()),
                Piece::Script(tag, _) => source_of(w, tag),
                Piece::Close(_) => {}
            }
            index = end + 1;
        }
    }

    /// One of Svelte's `{#each …}`, `{:else if …}` and the like, or a plain expression.
    fn block(
        &self,
        w: &mut Walker<'_>,
        hole: Range<usize>,
        end: usize,
        is_closed: bool,
        inside: impl FnOnce(&mut Walker<'_>),
    ) {
        let text = &w.source()[hole.clone()];
        let keyword =
            if text.starts_with(['#', ':', '@', '/']) { text.split(char::is_whitespace).next() } else { None };
        let rest = text[keyword.map_or(0, str::len)..].trim_start();
        let rest = rest.strip_prefix("if ").filter(|_| keyword == Some(":else")).unwrap_or(rest);
        let start = hole.end - rest.len();
        let before = |mark: &str| rest.split_once(mark).map_or((rest.len(), ""), |(head, tail)| (head.len(), tail));
        match keyword {
            Some("#snippet") if is_closed => {
                let (length, parameters) = before("(");
                let snippet = w.define_range(NodeKind::Function, rest[..length].trim(), hole.start - 1..end);
                w.bind_decl(snippet, Space::TERM);
                w.within(snippet, |w| {
                    declare(w, parameters, ExprId::UNKNOWN);
                    inside(w);
                });
            }
            Some(keyword @ ("#each" | "#await")) => w.block(|w| {
                let is_loop = keyword == "#each";
                let (length, names) = before(if is_loop { " as " } else { " then " });
                let value = self.expression(w, start..start + length);
                let value = w.unary(if is_loop { Expr::Element } else { Expr::Await }, value);
                declare(w, names.split('(').next().unwrap_or_default(), value);
                inside(w);
            }),
            Some(":then" | ":catch") => declare(w, rest, ExprId::UNKNOWN),
            Some("@const") => {
                let (length, written) = before("=");
                let value = self.expression(w, hole.end - written.len()..hole.end);
                declare(w, &rest[..length], value);
            }
            Some(keyword) if keyword.starts_with('/') => {}
            _ => {
                self.expression(w, start..hole.end);
                w.block(inside);
            }
        }
    }

    fn tag(&self, w: &mut Walker<'_>, tag: &Tag<'_>) {
        let source = w.source();
        if let (Flavour::Vue, Some(each)) = (self.flavour, tag.value("v-for")) {
            let written = &source[each.clone()];
            let (names, items) = written.split_once(" in ").or(written.split_once(" of ")).unwrap_or_default();
            let items = self.expression(w, each.end - items.len()..each.end);
            let item = w.unary(Expr::Element, items);
            declare(w, names, item);
        }
        self.component(w, tag);
        for hole in &tag.holes {
            let text = &source[hole.clone()];
            let text = text.strip_prefix("@attach").or(text.strip_prefix("...")).unwrap_or(text);
            self.expression(w, hole.end - text.len()..hole.end);
        }
        for attribute in &tag.attributes {
            let (name, value) = (attribute.name, attribute.value.clone());
            let starts = |marks: &[&str]| marks.iter().any(|mark| name.starts_with(mark));
            match (self.flavour, name.split_once(':')) {
                (Flavour::Vue, _) if starts(&["#", "v-slot", "slot-scope"]) => {
                    declare(w, &source[value], ExprId::UNKNOWN)
                }
                (Flavour::Vue, _) if starts(&["@", "v-on:"]) => _ = self.parse(w, value, ["", ""]),
                (Flavour::Vue, _) if starts(&[":", "v-"]) && name != "v-for" => _ = self.expression(w, value),
                (Flavour::Html, _) if starts(&["on", "ON"]) => _ = self.parse(w, value, ["", ""]),
                (Flavour::Svelte, Some(("let", variable))) => declare(w, variable, ExprId::UNKNOWN),
                (Flavour::Svelte, Some((kind @ ("use" | "transition" | "in" | "out" | "animate"), action))) => {
                    let action = action.split(['|', '.']).next().unwrap_or(action);
                    let callee = w.peek(action, Space::TERM);
                    call(w, callee, action, attribute.offset + kind.len() + 1);
                }
                _ => {}
            }
        }
    }

    /// A tag that names a component calls it.
    fn component(&self, w: &mut Walker<'_>, tag: &Tag<'_>) {
        let is_spelt_out = self.flavour == Flavour::Vue && tag.name.contains('-');
        if self.flavour == Flavour::Html
            || !(is_spelt_out || tag.name.starts_with(char::is_uppercase) || tag.name.contains('.'))
        {
            return;
        }
        let mut parts = tag.name.split('.');
        let first = parts.next().unwrap_or_default();
        let mut name = if is_spelt_out { pascal_case(first) } else { first.to_owned() };
        let small = name.chars().take(1).flat_map(char::to_lowercase).chain(name.chars().skip(1)).collect::<String>();
        let is_bound = |name: &str| w.facts.find(Name::new(name)).is_some_and(|name| w.facts.is_bound(name));
        if is_spelt_out && !is_bound(&name) && is_bound(&small) {
            name = small;
        }
        let callee = if self.flavour == Flavour::Vue && !is_bound(&name) {
            let module = w.module(&[GLOBAL_COMPONENT, &name].concat());
            w.implied_member(module, "default", Space::TERM)
        } else {
            w.peek(&name, Space::TERM)
        };
        let last = parts.clone().next_back().unwrap_or(&name);
        let callee = parts.fold(callee, |owner, member| w.implied_member(owner, member, Space::TERM));
        call(w, callee, last, tag.offset + tag.name.rfind('.').map_or(0, |dot| dot + 1));
    }

    fn expression(&self, w: &mut Walker<'_>, range: Range<usize>) -> ExprId {
        let text = &w.source()[range.clone()];
        match text.trim() {
            "" | "true" | "false" | "null" | "undefined" => ExprId::UNKNOWN,
            name if is_name(name) => w.name_at(name, range.end - text.trim_start().len(), Space::TERM),
            _ => self.parse(w, range, ["(", "\n)"]),
        }
    }

    fn parse(&self, w: &mut Walker<'_>, range: Range<usize>, [before, after]: [&str; 2]) -> ExprId {
        let text = [before, &w.source()[range.clone()], after].concat();
        let lower = |w: &mut Walker<'_>, root: Node<'_>, _| {
            let statements =
                root.children().map(|it| it.first().filter(|_| it.is("expression_statement")).unwrap_or(it));
            w.lower_each(statements).last().copied()
        };
        w.embedded(self.root, (&text, before.len()), range.start, lower).flatten().unwrap_or_default()
    }
}

fn call(w: &mut Walker<'_>, callee: ExprId, name: &str, offset: usize) {
    let (any, name) = (w.add(Expr::Spread(ExprId::UNKNOWN)), w.facts.intern(name));
    let call = w.group(|arguments| Expr::Call(callee, arguments), &[any]);
    w.refer_at(EdgeKind::Calls, name, offset, call);
}

/// Declares the names of a pattern. The first holds `value`, unless the pattern takes that apart.
fn declare(w: &mut Walker<'_>, pattern: &str, value: ExprId) {
    let mut value = if pattern.contains(['{', '[']) { ExprId::UNKNOWN } else { value };
    for part in pattern.split([',', '{', '[', '(']) {
        let name = part.trim_start().split(|it| !is_word_char(it)).next().unwrap_or_default();
        if !name.is_empty() {
            w.alias(name, std::mem::take(&mut value), Space::TERM);
        }
    }
}

/// `<script src="…">` imports a file.
fn source_of(w: &mut Walker<'_>, tag: &Tag<'_>) {
    let Some(range) = tag.value("src") else { return };
    let path = &w.source()[range.clone()];
    if !path.contains("//") && !path.contains('{') {
        let (module, name) = (w.module(&format!("./{}", path.trim_start_matches('/'))), w.facts.intern(path));
        w.refer_at(EdgeKind::Imports, name, range.start, module);
    }
}
