//! What `extract`, `inline` and `move` know of Python, TypeScript and JavaScript beyond the graph.

mod entry_points;
mod exports;
mod frames;
mod header;
mod helpers;
mod imports;
mod listers;
mod loading;
mod needs;
mod patches;
mod rehearsal;
mod scopes;
mod steps;
mod target;
mod variables;

use std::cell::OnceCell;
use std::ops::Range;

use codegraph_facts::{FileFlags, FileId};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, ancestors, children, descendants};
use codegraph_tools::text::located;
use tree_sitter::Node;

use crate::change::{Draft, Piece, copy};
use crate::{Result, refuse};
pub use entry_points::{entry_points, is_in_module};
pub use imports::{Import, Imported, Importer};
pub use listers::{LISTERS, lister_of};
pub use loading::{Startup, guards_on_load, is_imported, is_run_as_script, libraries_on_load, loads, packages_of};
pub use needs::{Needs, is_type_declaration};
pub use rehearsal::check_loading;
pub use scopes::{Access, Use};
pub use target::check_target;
pub use variables::may_be_in_globals;

/// A file with its syntax tree and the scope of each name.
pub struct Script<'a> {
    pub document: &'a Document<'a>,
    pub root: Node<'a>,
    /// In the order of the text.
    pub uses: Vec<Use<'a>>,
    pub is_python: bool,
    pub is_typed: bool,
    /// The outermost bodies of functions, and unevaluated types, in order. Going up from each node would be slow.
    bodies: OnceCell<Vec<Range<usize>>>,
    types: OnceCell<Vec<Range<usize>>>,
}

pub fn open<'v>(view: &'v View, file: FileId) -> Result<Document<'v>> {
    let document = Document::open(view, file)?;
    if !matches!(document.file.language.id, "python" | "typescript" | "tsx" | "javascript" | "jsx") {
        refuse!("{} is not Python, TypeScript or JavaScript", document.file.path);
    }
    Ok(document)
}

impl<'a> Script<'a> {
    pub fn new(document: &'a Document<'a>) -> Result<Self> {
        let Some(root) = document.root().filter(|root| !root.has_error()) else {
            refuse!("{} does not parse", document.file.path)
        };
        let id = document.file.language.id;
        let is_python = id == "python";
        Ok(Self {
            document,
            root,
            uses: scopes::uses(document, root, is_python),
            is_python,
            is_typed: id.starts_with('t'),
            bodies: OnceCell::new(),
            types: OnceCell::new(),
        })
    }

    pub fn of(&self, node: Node<'_>) -> &'a str {
        self.document.of(node)
    }

    pub fn path(&self) -> &'a str {
        self.document.file.path
    }

    pub fn uses_in(&self, range: Range<usize>) -> &[Use<'a>] {
        let first = |offset| self.uses.partition_point(|it| it.node.start_byte() < offset);
        &self.uses[first(range.start)..first(range.end)]
    }

    /// Every use of the same variable.
    pub fn all_of<'s>(&'s self, variable: &'s Use<'a>) -> impl Iterator<Item = &'s Use<'a>> {
        self.uses.iter().filter(move |it| it.is_same(variable))
    }

    /// Where the file binds a name at its top level.
    pub fn bindings<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Use<'a>> {
        self.uses.iter().filter(move |it| it.name == name && it.scope == Some(self.root) && it.access != Access::Read)
    }

    /// Whether a function or a block around a node has its own variable of this name.
    pub fn is_shadowed(&self, name: &str, at: Node<'_>) -> bool {
        let scopes = self.uses.iter().filter(|it| it.name == name).filter_map(|it| it.scope);
        scopes.filter(|&scope| scope != self.root).any(|scope| ancestors(at).any(|node| node == scope))
    }

    /// Refuses to reshape a file that a tool writes.
    pub fn check_handwritten(&self) -> Result<()> {
        if self.document.file.flags.contains(FileFlags::GENERATED) {
            refuse!("{} is generated; change what it is made from", self.path());
        }
        Ok(())
    }

    /// The statement at the top level that defines a symbol, and the node that has its name.
    pub fn definition(&self, view: &View, id: NodeId) -> Result<(Node<'a>, Node<'a>)> {
        let symbol = view.symbol(id);
        let at = self.document.offset(symbol.name_line, symbol.name_column);
        let bound = self.uses_in(at..at + 1).first().filter(|it| it.scope == Some(self.root));
        let Some(Use { node, name, .. }) = bound else {
            refuse!("{} is not at the top level of its file", located(view, id))
        };
        let is_overload = |it: &&Use<'_>| {
            let holder = it.node.parent().map_or("", |it| it.kind());
            holder == "function_signature"
                || self
                    .of(self.top_statement(it.node))
                    .lines()
                    .any(|line| line.starts_with('@') && line.ends_with("overload"))
        };
        let mut bodies = self.bindings(name).filter(|it| !is_overload(it)).map(|it| &it.node);
        let node = bodies.next().unwrap_or(node);
        if let Some(other) = bodies.next() {
            refuse!("`{name}` is bound again at {}", self.document.location(other.start_byte()));
        }
        let statement = self.top_statement(*node);
        let is_wrapper = |it: Node<'_>| !matches!(it.kind(), "block" | "statement_block");
        match node.parent().filter(|&it| ancestors(it).all(is_wrapper)) {
            Some(holder) => Ok((statement, holder)),
            None => refuse!("{} is defined under a condition", located(view, id)),
        }
    }

    pub fn top_statement(&self, node: Node<'a>) -> Node<'a> {
        ancestors(node).find(|it| it.parent() == Some(self.root)).unwrap_or(node)
    }

    /// A statement's whole lines, with the comments that stand directly above it.
    pub fn lines_of(&self, statement: Node<'_>) -> Result<Range<usize>> {
        let (document, mut first) = (self.document, statement);
        while let Some(above) = first
            .prev_sibling()
            .filter(|it| it.kind() == "comment" && it.end_position().row + 1 == first.start_position().row)
        {
            let is_header = above.start_byte() == 0 && !self.of(above).starts_with("/**") || self.is_pragma(above);
            if is_header || !self.margin(above).trim().is_empty() {
                break;
            }
            first = above;
        }
        let end = document.line_around(statement.end_byte()).end;
        let rest = document.text[statement.end_byte().min(end)..end].trim_matches([' ', '\t', ';']);
        if !self.margin(first).trim().is_empty()
            || !(rest.is_empty() || rest.starts_with('#') || rest.starts_with("//"))
        {
            refuse!("{} holds more than one statement", document.location(statement.start_byte()));
        }
        Ok(document.line_around(first.start_byte()).start..self.past_line(end))
    }

    /// The lines of a top-level definition, from its first overload on.
    pub fn lines_defining(&self, name: &str, statement: Node<'a>) -> Result<Range<usize>> {
        let own: Vec<Node<'_>> = self.bindings(name).map(|it| self.top_statement(it.node)).collect();
        let lines = self.lines_of(own[0])?.start..self.lines_of(statement)?.end;
        if children(self.root).iter().filter(|it| holds(&lines, **it)).count() != own.len() {
            refuse!("the overloads of `{name}` do not stand together");
        }
        Ok(lines)
    }

    /// Cuts some lines out, with the empty ones that would be left over. Gives the cuts, in order.
    pub fn cut_paragraphs(&self, all: &[Range<usize>], draft: &mut Draft) -> Vec<Range<usize>> {
        let (mut all, mut joined) = (all.to_vec(), Vec::<Range<usize>>::new());
        all.sort_by_key(|it| it.start);
        for lines in all {
            match joined.last_mut() {
                Some(last) if self.document.text[last.end..lines.start].trim().is_empty() => last.end = lines.end,
                _ => joined.push(lines),
            }
        }
        let cuts: Vec<_> = joined.into_iter().map(|it| self.paragraph_of(it)).collect();
        cuts.iter().for_each(|it| draft.replace(self.path(), it.clone(), []));
        cuts
    }

    fn paragraph_of(&self, lines: Range<usize>) -> Range<usize> {
        let text = &self.document.text;
        let below = text[lines.end..].trim_start_matches(['\r', '\n']);
        if below.is_empty() {
            let above = text[..lines.start].trim_end().len();
            return if above == 0 { 0 } else { self.past_line(above) }..text.len();
        }
        let is_set_off =
            lines.start == 0 || text[..lines.start].ends_with("\n\n") || text[..lines.start].ends_with("\n\r\n");
        lines.start..if is_set_off { text.len() - below.len() } else { lines.end }
    }

    /// The start of the line after the one that holds an offset.
    pub fn past_line(&self, offset: usize) -> usize {
        self.document.text[offset..].find('\n').map_or(self.document.text.len(), |end| offset + end + 1)
    }

    /// What stands before a node on its line.
    pub fn margin(&self, node: Node<'_>) -> &'a str {
        &self.document.text[self.document.line_around(node.start_byte()).start..node.start_byte()]
    }

    /// The indentation of the line on which a node starts.
    pub fn indentation(&self, node: Node<'_>) -> &'a str {
        let margin = self.margin(node);
        &margin[..margin.len() - margin.trim_start().len()]
    }

    /// Copies lines from one indentation to another. Those inside a string stay as they are.
    pub fn reindent(&self, range: Range<usize>, from: &str, to: &str) -> Vec<Piece> {
        let shift = |line: Piece| {
            let is_line = |&(_, at): &(FileId, usize)| self.document.line_around(at).start == at;
            let Some((file, at)) = line.origin.filter(is_line) else { return vec![line] };
            let is_text =
                |node: Node<'_>| matches!(node.kind(), "string" | "template_string") && node.start_byte() < at;
            let is_quoted = self.document.node_at(at..at + 1).is_some_and(|node| ancestors(node).any(is_text));
            match line.text.strip_prefix(from).filter(|rest| !is_quoted && rest.trim_start_matches([' ', '\t']) != "\n")
            {
                Some(rest) => vec![to.into(), Piece { text: rest.to_owned(), origin: Some((file, at + from.len())) }],
                None => vec![line],
            }
        };
        copy(self.document, range).into_iter().flat_map(shift).collect()
    }

    /// A semicolon, if the file ends its statements with one.
    pub fn terminator(&self) -> &'static str {
        let ends = self.document.text.lines().filter(|line| line.ends_with(';')).count();
        if !self.is_python && 20 * ends > self.document.text.lines().count() { ";" } else { "" }
    }

    /// The empty lines between two definitions at the top level.
    pub fn gap(&self) -> &'static str {
        if self.is_python { "\n\n" } else { "\n" }
    }

    /// Whether code runs only once a function around it is called, or never.
    pub fn is_deferred(&self, node: Node<'_>) -> bool {
        let bodies = self.bodies.get_or_init(|| {
            let body =
                |it: Node<'a>| it.child_by_field_name("body").filter(|_| self.is_python).unwrap_or(it).byte_range();
            self.outermost(is_function).map(body).collect()
        });
        is_among(bodies, node) || self.is_in_type(node)
    }

    /// Whether a node is in a type that is not evaluated.
    pub fn is_in_type(&self, node: Node<'_>) -> bool {
        let types = self.types.get_or_init(|| {
            let kinds: &[&str] = match self.is_python {
                true if self.postpones_annotations() => &["type"],
                true => &[],
                false => &[
                    "type_identifier",
                    "type_query",
                    "type_annotation",
                    "nested_type_identifier",
                    "type_alias_declaration",
                    "interface_declaration",
                ],
            };
            self.outermost(|it| it.is_named() && kinds.contains(&it.kind())).map(|it| it.byte_range()).collect()
        });
        is_among(types, node)
    }

    fn outermost(&self, picks: impl Fn(Node<'a>) -> bool) -> impl Iterator<Item = Node<'a>> {
        descendants(self.root, |it| !picks(it)).into_iter().filter(move |&it| picks(it))
    }

    pub fn postpones_annotations(&self) -> bool {
        children(self.root)
            .into_iter()
            .any(|it| it.kind() == "future_import_statement" && self.of(it).contains("annotations"))
    }
}

pub fn is_function(node: Node<'_>) -> bool {
    node.is_named()
        && matches!(
            node.kind(),
            "function_definition"
                | "lambda"
                | "function_declaration"
                | "function_expression"
                | "generator_function"
                | "generator_function_declaration"
                | "arrow_function"
                | "method_definition"
        )
}

pub fn is_docstring(statement: Node<'_>) -> bool {
    statement.kind() == "expression_statement" && statement.named_child(0).is_some_and(|it| it.kind() == "string")
}

pub fn is_field(node: Node<'_>, field: &str) -> bool {
    node.parent().is_some_and(|parent| parent.child_by_field_name(field) == Some(node))
}

pub fn holds(outer: &Range<usize>, node: Node<'_>) -> bool {
    outer.start <= node.start_byte() && node.end_byte() <= outer.end
}

fn is_among(sorted: &[Range<usize>], node: Node<'_>) -> bool {
    sorted.get(sorted.partition_point(|it| it.end <= node.start_byte())).is_some_and(|it| holds(it, node))
}

pub fn any_holds(outer: &[Range<usize>], node: Node<'_>) -> bool {
    outer.iter().any(|it| holds(it, node))
}

/// Whether a node has a keyword such as `async` as a child.
pub fn has_token(node: Node<'_>, token: &str) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == token)
}
