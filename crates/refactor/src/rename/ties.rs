//! Namesakes that one place can mean alike, where values are not bound to one class: in JavaScript and Python.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_facts::{EdgeKind, FileId, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, Meaning, Mentions, ancestors, is_word_char, locals, mentions};
use codegraph_query::role::family;
use codegraph_tools::Error;
use tree_sitter::Node;

use super::group::Group;
use crate::Result;
use crate::verify::files_with;
use crate::words::is_in;

/// What keeps or compares a value without caring for the names of its members.
const INDIFFERENT: &str = "expect assert console vi jest Object Array Promise Map Set WeakMap WeakSet WeakRef Boolean Number String Math structuredClone";

/// The project in the closer reading that a member needs in JavaScript, TypeScript and Python, and the symbol in it.
pub fn probed(view: &View, id: NodeId) -> Result<Option<(View, NodeId)>> {
    let (name, home) = (view.name(id), view.node(id).file);
    // A compiler's rulings would end in every file that is read again.
    if !is_member(view, id) || view.is_enriched(home) || name.starts_with('#') {
        return Ok(None);
    }
    let with = |names: &[&str]| -> Result<BTreeSet<FileId>> {
        Ok(files_with(view, home, names)?.iter().map(|it| it.file.id).collect())
    };
    let files = match family(view, home) {
        "python" => with(&[name, "fixture"])?,
        "javascript" => {
            let naming = with(&[name])?;
            let users = naming.iter().flat_map(|&file| view.nodes_of(file)).flat_map(|node| view.incoming(node.id));
            users.map(|edge| edge.file).chain(naming.iter().copied()).collect()
        }
        _ => return Ok(None),
    };
    let marked = |file: FileId| {
        let text = codegraph_languages::marked_for_rename(view.file(file).language, &view.source(file)?, name)?;
        Some((view.path(file).to_owned(), Some(text.into_bytes())))
    };
    let closer = view.edited(files.into_iter().filter_map(marked)).map_err(|error| Error::Failed(error.to_string()))?;
    let place = |view: &View, id| (view.node(id).file, view.symbol(id).name_line, view.symbol(id).name_column);
    let same = closer.named(name).into_iter().find(|&it| place(&closer, it) == place(view, id));
    Ok(same.map(|id| (closer, id)))
}

pub fn is_member(view: &View, id: NodeId) -> bool {
    matches!(view.node(id).kind, NodeKind::Method | NodeKind::Field | NodeKind::Property)
}

/// The sets of members that are referred to at one place.
pub fn ties(view: &View, namesakes: &[NodeId]) -> BTreeSet<BTreeSet<NodeId>> {
    let mut places = BTreeMap::<_, BTreeSet<NodeId>>::new();
    for edge in namesakes.iter().filter(|&&id| is_member(view, id)).flat_map(|&id| view.incoming(id)) {
        if edge.kind == EdgeKind::References || edge.kind.is_call() {
            places.entry((edge.file, edge.line, edge.column)).or_default().insert(edge.target);
        }
    }
    places.into_values().filter(|tied| tied.len() > 1).collect()
}

impl Group<'_> {
    /// The places where the name of a member of plain data matters without being written, each as a line to show.
    pub fn exposures(&self) -> Result<Vec<String>> {
        let Some(shapes) = &self.shapes else { return Ok(Vec::new()) };
        let (mut places, mut lines) = (BTreeMap::<FileId, BTreeSet<_>>::new(), BTreeSet::new());
        for edge in self.ids.iter().filter(|&&id| !shapes.is_class(id)).flat_map(|&id| self.view.incoming(id)) {
            places.entry(edge.file).or_default().insert((edge.line, edge.column));
        }
        let holds_function = self.ids.iter().any(|&id| self.view.node(id).kind == NodeKind::Method);
        for (file, places) in places {
            let document = Document::open(self.view, file)?;
            let known = mentions(self.view, &document);
            for at in places.into_iter().map(|(line, column)| document.offset(line, column)) {
                if let Some(reason) =
                    exposure(&document, &known, at, holds_function).or_else(|| self.foreign_type(&document, at))
                {
                    lines.insert(super::listed(&document, at, reason));
                }
            }
        }
        Ok(lines.into_iter().collect())
    }

    fn foreign_type(&self, document: &Document<'_>, at: usize) -> Option<&'static str> {
        let ending = ending_at(document, at);
        // Nothing is known of what a foreign type asks of a literal's parts.
        let whole = ancestors(*ending.last()?).take_while(|it| is_part(it) || ending.contains(it)).last()?;
        let is_value = ending.iter().all(|it| !matches!(it.kind(), "union_type" | "intersection_type"));
        let mut receivers = [at, whole.end_byte()].into_iter().filter_map(|at| self.receiver(document, at));
        (is_value && receivers.any(|it| self.may_be_foreign(&it)))
            .then_some("its object meets a type from outside the project")
    }
}

fn exposure(document: &Document<'_>, known: &Mentions, at: usize, holds_function: bool) -> Option<&'static str> {
    let is_bracket =
        |it: Node<'_>| it.kind() == "]" && it.parent().is_some_and(|it| it.kind() == "subscript_expression");
    if document.node_at(at..at + 1).is_some_and(is_bracket) {
        return Some("a computed key may select it");
    }
    let ending = ending_at(document, at);
    let taker = ancestors(*ending.last()?).skip(1).find(|it| !is_part(it)).filter(|it| it.kind() == "arguments");
    let mut calls = ending.iter().copied().chain(taker.and_then(|it| it.parent()));
    // JSON has no functions.
    calls
        .any(|call| {
            !(holds_function && document.of(call).starts_with("JSON."))
                && is_outside(document, known, call) == Some(true)
        })
        .then_some("its object goes to or comes from code outside the project")
}

/// From the inside out. There is none where a name starts, since that is a plain reference.
fn ending_at<'d>(document: &'d Document<'_>, at: usize) -> Vec<Node<'d>> {
    let last = document.node_at(document.text.floor_char_boundary(at.saturating_sub(1))..at);
    let last = last.filter(|_| !document.text[at..].starts_with(is_word_char));
    last.into_iter().flat_map(ancestors).take_while(|it| it.end_byte() == at).collect()
}

fn is_part(node: &Node<'_>) -> bool {
    matches!(node.kind(), "array" | "spread_element" | "pair" | "object")
}

fn is_outside(document: &Document<'_>, known: &Mentions, call: Node<'_>) -> Option<bool> {
    let callee = call.child_by_field_name("function").or(call.child_by_field_name("constructor"))?;
    let last = callee.child_by_field_name("property").unwrap_or(callee);
    let chain = std::iter::successors(Some(callee), |it| {
        it.child_by_field_name("object").or(it.child_by_field_name("function"))
    });
    let root = chain.last()?;
    let meaning = |node: Node<'_>| known.get(&node.start_byte()).map(|it| &it.meaning);
    let name = document.of(root);
    let is_hook = name.strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_foreign = root.kind() == "identifier"
        && meaning(root) == Some(&Meaning::External)
        && locals::binding_of(document, root.byte_range()).is_none()
        && !is_hook
        && (!is_in(INDIFFERENT, name)
            || is_in("keys entries create defineProperty defineProperties", document.of(last)));
    Some(!matches!(meaning(last), Some(Meaning::Symbols(_))) && (is_foreign || document.of(last) == "json"))
}
