//! `extract`: some statements become a function, and a call of it takes their place.

mod exits;
mod flow;
mod javascript;
mod narrowing;
mod python;

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use codegraph_facts::FileId;
use codegraph_index::View;
use codegraph_navigate::{Document, ancestors, children, descendants};
use tree_sitter::Node;

use crate::change::{Change, Draft};
use crate::rename::check_name;
use crate::script::{self, Script, has_token, holds, is_function};
use crate::verify::{Strictness, files_with, verify};
use crate::{Result, refuse};
use exits::Exit;
use flow::Flow;

/// The chosen statements.
struct Selection<'a> {
    script: &'a Script<'a>,
    statements: Vec<Node<'a>>,
    /// Their whole lines.
    lines: Range<usize>,
    function: Node<'a>,
    /// All their nodes, but for those inside other functions.
    own_nodes: Vec<Node<'a>>,
    exit: Exit<'a>,
}

const LOOPS: [&str; 4] = ["for_statement", "for_in_statement", "while_statement", "do_statement"];

/// Comments that speak of the next line.
const DIRECTIVES: [&str; 5] = ["@ts-expect-error", "@ts-ignore", "-next-line", "biome-ignore", "prettier-ignore"];

pub fn extract(view: &View, file: FileId, lines: RangeInclusive<u32>, name: &str) -> Result<Change> {
    let document = script::open(view, file)?;
    let script = Script::new(&document)?;
    script.check_handwritten()?;
    check_name(view, file, name)?;
    if let Some(taken) = script.uses.iter().find(|it| it.name == name) {
        refuse!("`{name}` is used already, at {}", document.location(taken.node.start_byte()));
    }
    let selection = Selection::new(&script, lines)?;
    selection.check_statements()?;
    script.check_frames(view, selection.lines.clone())?;
    selection.check_endings(view)?;
    if ancestors(selection.function).all(|it| it.kind() != "class_definition") {
        script.check_unlisted(view)?;
    }
    let (flow, mut draft) = (Flow::of(&selection)?, Draft::default());
    // A method could override or hide a member of any class that is related to its own.
    let may_be_method =
        view.named(name).is_empty() && document.places_of(name).next().is_none() && !selection.is_borrowed(view)?;
    let write = if script.is_python { python::write } else { javascript::write };
    write(&selection, &flow, name, may_be_method, &mut draft)?;
    let change = draft.finish(view)?;
    verify(view, &change, &[], &BTreeSet::new(), Strictness::Moved)?;
    Ok(change)
}

/// Without blank lines, and with each directive such as `@ts-expect-error` on the same side as the line below it.
fn own_lines(script: &Script<'_>, start: usize, statements: &[Node<'_>]) -> Range<usize> {
    let document = script.document;
    let mut start = document.line_around(document.text.len() - document.text[start..].trim_start().len()).start;
    while let Some(above) = start.checked_sub(2).map(|at| document.line_around(document.text.floor_char_boundary(at))) {
        let line = document.text[above.clone()].trim_start();
        if !line.starts_with(['/', '#']) || !DIRECTIVES.iter().any(|it| line.contains(it)) {
            break;
        }
        start = above.start;
    }
    start..script.past_line(statements[statements.len() - 1].end_byte())
}

impl<'a> Selection<'a> {
    fn new(script: &'a Script<'a>, numbers: RangeInclusive<u32>) -> Result<Self> {
        let (document, first, last) = (script.document, *numbers.start(), *numbers.end());
        let lines = document.line(first).start..script.past_line(document.line(last).end);
        let is_block =
            |node: Node<'_>| matches!(node.kind(), "block" | "statement_block" | "switch_case" | "switch_default");
        let is_chosen = |node: &Node<'_>| {
            holds(&lines, *node) && node.is_named() && node.kind() != "comment" && node.parent().is_some_and(is_block)
        };
        let start = descendants(script.root, |node| node.end_byte() > lines.start).into_iter().find(is_chosen);
        let statements: Vec<_> =
            start.and_then(|it| it.parent()).map(children).into_iter().flatten().filter(is_chosen).collect();
        let function = start
            .and_then(|start| ancestors(start).skip(1).find(|it| is_function(*it) || it.kind().starts_with("class")));
        let is_left_out = |leaf: &Node<'_>| {
            let is_code =
                leaf.child_count() == 0 && !matches!(leaf.kind(), "comment" | ";") && !leaf.byte_range().is_empty();
            is_code
                && leaf.start_byte() < lines.end
                && leaf.end_byte() > lines.start
                && !statements.iter().any(|it| holds(&it.byte_range(), *leaf))
        };
        let is_whole = first <= last
            && !descendants(script.root, |node| node.end_byte() > lines.start && node.start_byte() < lines.end)
                .iter()
                .any(is_left_out);
        let Some(function) = function.filter(|&it| is_whole && is_function(it)) else {
            refuse!("lines {first} to {last} are not whole statements of one block inside a function");
        };
        let lines = own_lines(script, lines.start, &statements);
        let is_own = |node: Node<'_>| !is_function(node);
        let own_nodes =
            statements.iter().flat_map(|&it| if is_own(it) { descendants(it, is_own) } else { vec![it] }).collect();
        let selection = Self { script, statements, lines, function, own_nodes, exit: Exit::End };
        Ok(Self { exit: selection.find_exit()?, ..selection })
    }

    fn has(&self, kind: &str) -> bool {
        self.own_nodes.iter().any(|node| node.kind() == kind)
    }

    fn holds(&self, node: Node<'_>) -> bool {
        holds(&self.lines, node)
    }

    fn at(&self, node: Node<'_>) -> String {
        self.script.document.location(node.start_byte())
    }

    /// The nodes around the statements, inside their function.
    fn surroundings(&self) -> impl Iterator<Item = Node<'a>> {
        let function = self.function;
        ancestors(self.statements[0]).skip(1).take_while(move |&it| it != function)
    }

    fn is_async(&self) -> bool {
        self.has("await") || self.has("async") && self.script.is_python
    }

    /// Whether the method is reached through its class, as in `Float.add(n)`, so that `self` may be of any class.
    fn is_borrowed(&self, view: &View) -> Result<bool> {
        let class = ancestors(self.function).find(|it| it.kind() == "class_definition");
        let name = |it: Node<'_>| it.child_by_field_name("name").map(|it| self.script.of(it));
        let Some((class, method)) = class.and_then(name).zip(name(self.function)) else { return Ok(false) };
        let path = format!("{class}.{method}");
        let is_code = |document: &Document<'_>, at| {
            document.node_at(at..at + path.len()).is_some_and(|it| it.kind() == "attribute")
        };
        let users = files_with(view, self.script.document.file.id, &[&path])?;
        Ok(users.iter().any(|it| it.places_of(&path).any(|at| is_code(it, at))))
    }

    fn is_constructor(&self) -> bool {
        self.function.child_by_field_name("name").is_some_and(|it| self.script.of(it) == "constructor")
    }

    fn yields(&self) -> bool {
        self.has("yield") || self.has("yield_expression")
    }

    fn last(&self) -> Node<'a> {
        self.statements[self.statements.len() - 1]
    }

    fn check_statements(&self) -> Result<()> {
        for &node in &self.own_nodes {
            match node.kind() {
                "yield" | "yield_expression" if has_token(self.function, "async") => {
                    refuse!("the `yield` at {} cannot move out of an asynchronous generator", self.at(node))
                }
                "global_statement" | "nonlocal_statement" | "delete_statement"
                    if node.kind() != "delete_statement"
                        || children(node).iter().any(|it| it.kind() != "subscript" && it.kind() != "attribute") =>
                {
                    refuse!("the statement at {} changes what a name of the function means", self.at(node))
                }
                _ => {}
            }
        }
        let is_reflective = |name| matches!(name, "locals" | "vars" | "eval" | "exec" | "arguments");
        if let Some(it) =
            self.script.uses_in(self.function.byte_range()).iter().find(|it| {
                it.scope.is_none() && is_reflective(it.name) && (it.name != "arguments" || self.holds(it.node))
            })
        {
            refuse!("`{}` at {} can reach any variable of the function", it.name, self.at(it.node));
        }
        let stops = |it: Node<'_>| {
            let handlers = children(it).into_iter().filter(|it| matches!(it.kind(), "except_clause" | "with_clause"));
            { handlers }.any(|it| self.script.of(it).contains("StopIteration"))
        };
        if self.yields() && self.surroundings().any(stops) {
            refuse!("the lines yield, and a `StopIteration` cannot leave a generator of their own to be caught");
        }
        if self.is_async() && !has_token(self.function, "async") {
            refuse!("the lines wait, and their function is not asynchronous");
        }
        Ok(())
    }

    /// One level of indentation.
    fn step(&self) -> &'a str {
        let first = self.function.child_by_field_name("body").and_then(|body| children(body).first().copied());
        let outer = &self.script.document.text[self.script.document.line_around(self.function.start_byte())];
        let outer = &outer[..outer.len() - outer.trim_start().len()];
        let step = first.and_then(|it| self.script.margin(it).strip_prefix(outer));
        step.filter(|step| !step.is_empty() && step.trim().is_empty()).unwrap_or("    ")
    }
}
