//! Razor. A file is a class of C#, whose members are its `@code` blocks and its injections.
//!
//! Markup and code nest in each other, so a scanner finds each expression and statement and the grammar gets them one by
//! one.

use std::ops::Range;

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{
    BindingFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, FileFlags, NodeKind, Space, SymbolFlags, Wire, WireId,
};
use codegraph_resolve::{Files, Source, Target};

use super::markup::{balanced, keeping};
use crate::csharp;
use crate::language::{Language, Reader, linked};
use crate::shared::text::{is_word_char, quoted_length, unquoted};
use crate::shared::{packages, paths};

pub static RAZOR: Language = Language {
    id: "razor",
    extensions: &["razor", "cshtml"],
    grammar: Some("c_sharp"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("csharp", tree_sitter_c_sharp::LANGUAGE), dialect: None },
    rules: &csharp::RULES,
};

static SYNTAX: Syntax = Syntax {
    roles: &[csharp::SYNTAX.roles[0], &[("compilation_unit", Role::Hook(file))]],
    prepare: Some(|source| keeping(source, [])),
    ..csharp::SYNTAX
};

/// Goes before a file's name in the import of a component, and in its label.
const COMPONENT: &str = "component ";
/// The import of the class in `Name.razor.cs`.
const CODE_BEHIND: &str = "code behind";
/// The setting of a file of C# that has the names which lead to its first class.
const FIRST_CLASS: &str = "class";
/// What a file binds its own class as.
const OWN: &str = "@component";
const MAX_BLOCKS: usize = 100;

const DIRECTIVES: &str = "using inject inherits model page namespace implements layout attribute typeparam rendermode \
    addTagHelper removeTagHelper preservewhitespace";
const BLOCKS: &str = "if else for foreach while do switch try catch finally lock using section";

pub fn label(path: &str, label: &mut dyn FnMut(&str)) {
    if path.ends_with(".razor") || path.ends_with(".cshtml") {
        label(&[COMPONENT, paths::file_name(paths::stem(path))].concat());
    }
}

pub fn import<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    if specifier == CODE_BEHIND {
        let behind = files.file(&format!("{}.cs", from.path()));
        return behind
            .and_then(|file| Some(Target::Inside(file, file.setting(FIRST_CLASS)?)))
            .unwrap_or(Target::Foreign);
    }
    paths::nearest(from.path(), files.labelled(specifier)).map_or(Target::Foreign, |file| Target::Inside(file, OWN))
}

/// Notes how to reach the first class of a file of C#, in case it is the code behind a page.
pub fn note_first_class(w: &mut Walker<'_>, _: Node<'_>) {
    let decls = &w.facts.decls;
    let first = decls.iter().find(|decl| decl.kind() == DeclKind::Type && !{ decl.name }.is_empty());
    if let Some(class) = first {
        let path = [w.facts.text(decls[{ class.parent }.index()].name), w.facts.text(class.name)].join("/");
        w.facts.set(FIRST_CLASS, &path.replace('.', "/"));
    }
}

fn file(w: &mut Walker<'_>, root: Node<'_>) -> ExprId {
    packages::declare(w, "");
    let page = Page { root, source: w.source() };
    let directives: Vec<_> = page.source.lines().filter_map(|line| page.directive(line)).collect();
    // A file of nothing but directives is there to hand them to the files around it.
    if page.source.lines().all(|line| line.trim().is_empty() || page.directive(line).is_some()) {
        w.facts.set(csharp::GLOBAL, "");
    }
    for (word, range) in &directives {
        let names = page.source[range.clone()].match_indices('.').map(|(dot, _)| range.start + dot).chain([range.end]);
        match *word {
            "using" => _ = page.parse(w, range.clone(), ["using ", ";"], "using_directive"),
            "namespace" => {
                names.for_each(|end| _ = page.parse(w, range.start..end, ["using ", ";"], "using_directive"))
            }
            _ => {}
        }
    }
    let class = w.define_range(NodeKind::Component, "", 0..page.source.len());
    w.decl(class).set_kind(DeclKind::Type);
    w.symbol_of(class).signature = Default::default();
    w.mark(class, SymbolFlags::EXPORTED, true);
    let own = w.add(Expr::Decl(class));
    w.bind_in(DeclId::FILE, OWN, own, Space::TYPE, BindingFlags::PRIVATE);
    w.within(class, |w| {
        page.members(w, &directives);
        let rendering = w.anonymous(DeclKind::Function);
        let mut blocks = Vec::new();
        w.within(rendering, |w| page.markup(w, 0..page.source.len(), 0, &mut blocks));
        blocks.into_iter().for_each(|block| _ = page.parse(w, block, ["class _ {", "\n}"], "declaration_list"));
    });
    for (_, range) in
        directives.iter().filter(|(word, range)| *word == "page" && page.source[range.clone()].starts_with("\"/"))
    {
        crate::wiring::route(w, Wire::PAGE, unquoted(&page.source[range.clone()]), range.clone(), WireId::NONE, own);
    }
    ExprId::UNKNOWN
}

struct Page<'a> {
    root: Node<'a>,
    source: &'a str,
}

/// The `@code` blocks that were met, which are lowered as members once the markup is done.
type Blocks = Vec<Range<usize>>;

fn word_of(text: &str) -> &str {
    &text[..text.find(|letter| !is_word_char(letter)).unwrap_or(text.len())]
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

impl<'a> Page<'a> {
    /// The word of a line such as `@inject Clock Clock`, and the rest of it.
    fn directive(&self, line: &'a str) -> Option<(&'a str, Range<usize>)> {
        let line = line.trim().strip_prefix('@')?;
        let (word, rest) = line.split_at(word_of(line).len());
        let value = rest.trim_start().trim_end_matches(';');
        let start = value.as_ptr().addr() - self.source.as_ptr().addr();
        let is_directive =
            is_among(DIRECTIVES, word) && (rest.is_empty() || rest.starts_with(' ')) && !value.starts_with('(');
        is_directive.then_some((word, start..start + value.len()))
    }

    fn members(&self, w: &mut Walker<'_>, directives: &[(&str, Range<usize>)]) {
        let behind = w.module(CODE_BEHIND);
        let behind = w.instance(behind);
        // The code behind a Razor page is its model, and that behind a component is a part of it.
        if !directives.iter().any(|(word, _)| *word == "model") {
            w.base(behind);
        }
        for (word, range) in directives {
            match *word {
                "inject" => _ = self.parse(w, range.clone(), ["class _ { private ", "; }"], "declaration_list"),
                "inherits" | "implements" | "layout" | "model" => {
                    let written = self.parse(w, range.clone(), ["class _ : ", " {}"], "base_list");
                    let value = w.instance(written);
                    match *word {
                        "model" => {
                            let model = w.both(&[behind, value]);
                            w.bind_unnamed("Model", model, Space::TERM);
                        }
                        "layout" => {}
                        _ => w.base(value),
                    }
                }
                _ => {}
            }
        }
    }

    /// Lowers the first node of a kind in a stretch that has been made to parse. Lists give their last child's value.
    fn parse(&self, w: &mut Walker<'_>, range: Range<usize>, [before, after]: [&str; 2], kind: &str) -> ExprId {
        let text = [before, &self.source[range.clone()], after].concat();
        let lower = |w: &mut Walker<'_>, root: Node<'_>, has_error: bool| {
            if has_error && kind == "declaration_list" {
                w.facts.flags |= FileFlags::SYNTAX_ERROR;
            }
            let node = root.descendants().find(|node| node.is(kind))?;
            if kind == "using_directive" { Some(w.lower(node)) } else { w.lower_each(node.children()).last().copied() }
        };
        w.embedded(self.root, (&text, before.len()), range.start, lower).flatten().unwrap_or_default()
    }

    fn expression(&self, w: &mut Walker<'_>, range: Range<usize>) -> ExprId {
        self.parse(w, range, ["_(", "\n);"], "argument")
    }

    /// Where the bracket at an offset is closed, or the end of the range.
    fn close(&self, open: usize, end: usize) -> usize {
        let brackets = match self.source.as_bytes()[open] {
            b'(' => b"()",
            b'[' => b"[]",
            _ => b"{}",
        };
        open + balanced(&self.source.as_bytes()[open..end], *brackets)
    }

    fn rest(&self, at: usize, end: usize) -> &'a str {
        self.source.get(at..end).unwrap_or_default()
    }

    fn past_space(&self, at: usize, end: usize) -> usize {
        end - self.rest(at, end).trim_start().len()
    }

    fn markup(
        &self,
        w: &mut Walker<'_>,
        Range { start: mut at, end }: Range<usize>,
        depth: usize,
        blocks: &mut Blocks,
    ) {
        while let Some(skipped) = memchr::memchr2(b'@', b'<', self.rest(at, end).as_bytes()) {
            at += skipped;
            let is_in_word = self.source[..at].ends_with(is_word_char) && !self.rest(at, end).starts_with("@(");
            at = match self.source.as_bytes()[at] {
                b'<' => self.tag(w, at + 1, end),
                _ if is_in_word => at + 1,
                _ => self.transition(w, at, end, depth, blocks),
            };
        }
    }

    /// A tag that names a component, or a partial view, makes one. Gives the end of the name.
    fn tag(&self, w: &mut Walker<'_>, start: usize, end: usize) -> usize {
        let rest = self.rest(start, end);
        let written = &rest[..rest.find(|letter| !is_word_char(letter) && letter != '.').unwrap_or(rest.len())];
        let partial = || rest[..rest.find('>')?].split_once("name=\"")?.1.split('"').next();
        let name = match written {
            "partial" => partial().map(|path| paths::file_name(path).trim_end_matches(".cshtml")),
            _ => written.rsplit('.').next().filter(|name| name.starts_with(char::is_uppercase)),
        };
        if let Some(name) = name {
            let (file, text) = (w.module(&[COMPONENT, name].concat()), w.facts.intern(name));
            let own = w.peek(name, Space::TYPE);
            let class = w.either(&[file, own]);
            let made = w.group(|arguments| Expr::Construct(class, arguments), &[]);
            w.refer_at(EdgeKind::Instantiates, text, start, made);
        }
        start + written.len()
    }

    /// Lowers what follows an `@`, and gives its end.
    fn transition(&self, w: &mut Walker<'_>, at: usize, end: usize, depth: usize, blocks: &mut Blocks) -> usize {
        let (start, rest) = (at + 1, self.rest(at + 1, end));
        let (word, line) = (word_of(rest), self.rest(at, end).lines().next().unwrap_or_default());
        let starts_line =
            matches!(self.source[..at].trim_end_matches([' ', '\t']).chars().next_back(), None | Some('\n'));
        let after = self.past_space(start + word.len(), end);
        let name_end = start + rest.find(|it| !is_word_char(it) && !":-".contains(it)).unwrap_or(rest.len());
        match rest.as_bytes().first() {
            Some(b'*') => rest.find("*@").map_or(end, |length| start + length + 2),
            Some(b'@') => start + 1,
            Some(b'(') => {
                let close = self.close(start, end);
                self.expression(w, start + 1..close);
                close
            }
            // The variables of a plain block last to the end of the one around it.
            Some(b'{') => {
                let close = self.close(start, end);
                self.code(w, start + 1..close, depth + 1, blocks);
                close
            }
            _ if word.is_empty() => start,
            _ if starts_line && self.directive(line).is_some() => at + line.len(),
            _ if matches!(word, "code" | "functions") && self.rest(after, end).starts_with('{') => {
                let close = self.close(after, end);
                blocks.push(after + 1..close);
                close
            }
            _ if is_among(BLOCKS, word) => self.blocks(w, start, end, depth, blocks),
            // An attribute such as `@onclick="Save"`.
            _ if self.rest(name_end, end).starts_with("=\"") && !self.rest(name_end, end).starts_with("=\"@") => {
                let close = name_end + quoted_length(self.rest(name_end + 1, end).as_bytes());
                self.expression(w, name_end + 2..self.source.floor_char_boundary(close.max(name_end + 2)));
                self.source.ceil_char_boundary(close)
            }
            _ => {
                let close = self.implicit_end(if word == "await" { after } else { start }, end);
                self.expression(w, start..close);
                close
            }
        }
    }

    /// An expression without parentheses goes on over members, arguments and subscripts.
    fn implicit_end(&self, mut at: usize, end: usize) -> usize {
        at += word_of(self.rest(at, end)).len();
        loop {
            let rest = self.rest(at, end);
            let step = rest.strip_prefix(['?', '!']).unwrap_or(rest);
            at = match step.strip_prefix('.').map(word_of) {
                Some(name) if !name.is_empty() => end - step.len() + 1 + name.len(),
                _ if step.starts_with(['(', '[']) => (self.close(end - step.len(), end) + 1).min(end),
                _ => return at,
            };
        }
    }

    /// Lowers `if (…) { … } else { … }` and the like, and gives the end of the last block.
    fn blocks(&self, w: &mut Walker<'_>, mut at: usize, end: usize, depth: usize, blocks: &mut Blocks) -> usize {
        loop {
            let keyword = word_of(self.rest(at, end));
            let Some(mut open) = self.rest(at, end).find(['(', '{', ';', '<']).map(|length| at + length) else {
                return end;
            };
            let mut header = open..open;
            if self.rest(open, end).starts_with('(') {
                header = open + 1..self.close(open, end);
                open = self.past_space(header.end + 1, end);
            }
            let close = if self.rest(open, end).starts_with('{') { self.close(open, end) } else { open };
            w.block(|w| {
                self.header(w, keyword, header);
                match keyword {
                    "section" if depth < MAX_BLOCKS => self.markup(w, open..close, depth + 1, blocks),
                    _ => self.code(w, open + 1..close, depth + 1, blocks),
                }
            });
            at = self.past_space(close + usize::from(close > open), end);
            if !matches!(word_of(self.rest(at, end)), "else" | "catch" | "finally") {
                return at;
            }
        }
    }

    fn header(&self, w: &mut Walker<'_>, keyword: &str, range: Range<usize>) {
        let text = &self.source[range.clone()];
        match (keyword, text.split_once(" in ")) {
            ("foreach", Some((variable, items))) => {
                let items = self.expression(w, range.end - items.len()..range.end);
                let item = w.unary(Expr::Element, items);
                w.alias(variable.split_whitespace().next_back().unwrap_or_default(), item, Space::TERM);
            }
            ("for" | "using", _) => _ = self.parse(w, range, ["{", "\n;}"], "block"),
            _ if !range.is_empty() && keyword != "catch" => _ = self.expression(w, range),
            _ => {}
        }
    }

    /// Statements, with markup among them.
    fn code(&self, w: &mut Walker<'_>, Range { start: mut at, end }: Range<usize>, depth: usize, blocks: &mut Blocks) {
        while depth < MAX_BLOCKS && self.past_space(at, end) < end {
            at = self.past_space(at, end);
            let (rest, word) = (self.rest(at, end), word_of(self.rest(at, end)));
            let line_end = at + rest.lines().next().map_or(0, str::len);
            let next = if rest.starts_with('<') || rest.starts_with("@:") {
                let close = if rest.starts_with('<') { at + element_length(rest) } else { line_end };
                self.markup(w, at..close, depth + 1, blocks);
                close
            } else if rest.starts_with('@') {
                self.transition(w, at, end, depth, blocks)
            } else if rest.starts_with("//") || matches!(word, "case" | "default") {
                line_end
            } else if is_among(BLOCKS, word) && !rest.starts_with("using var") {
                self.blocks(w, at, end, depth, blocks)
            } else {
                let close = self.statement_end(at, end);
                self.parse(w, at..close, ["{", "\n}"], "block");
                close
            };
            at = self.source.ceil_char_boundary(next.max(at + 1));
        }
    }

    fn statement_end(&self, mut at: usize, end: usize) -> usize {
        while let Some(skipped) = self.rest(at, end).find([';', '(', '{', '"']) {
            at += skipped;
            at = match self.source.as_bytes()[at] {
                b';' => return at + 1,
                b'"' => at + quoted_length(self.rest(at, end).as_bytes()),
                _ => self.close(at, end) + 1,
            };
        }
        end
    }
}

/// The length of the element that starts a text, with all inside it.
fn element_length(text: &str) -> usize {
    const EMPTY: &str = "area br col embed hr img input link meta source track wbr";
    let name =
        &text[1..text[1..].find(|it: char| it.is_whitespace() || "/>".contains(it)).map_or(text.len(), |it| it + 1)];
    let mut open = 0;
    for (at, _) in text.match_indices('<') {
        let (is_close, tag) = text[at + 1..].strip_prefix('/').map_or((false, &text[at + 1..]), |tag| (true, tag));
        if tag.strip_prefix(name).is_some_and(|after| !after.starts_with(is_word_char)) {
            // The arrow of a lambda in an attribute does not end the tag.
            let ends = text[at..].match_indices('>').map(|(length, _)| at + length + 1);
            let tag_end = ends.into_iter().find(|&end| !text[..end].ends_with("=>")).unwrap_or(text.len());
            let is_empty = text[..tag_end].ends_with("/>") || is_among(EMPTY, name) || name.starts_with('!');
            open += if is_close { -1 } else { i32::from(!is_empty) };
            if open <= 0 {
                return tag_end;
            }
        }
    }
    text.len()
}
