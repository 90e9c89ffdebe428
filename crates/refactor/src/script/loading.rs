//! What happens when a file is imported.

use std::collections::BTreeSet;

use codegraph_facts::{EdgeKind, FileId, NodeKind, SymbolId};
use codegraph_index::View;
use codegraph_navigate::{Document, ancestors, children, descendants};
use codegraph_query::paths;
use tree_sitter::Node;

use super::{Script, has_token};
use crate::Result;

/// Whether loading one file may load another, directly or not.
pub fn loads(view: &View, start: FileId, goals: &[FileId]) -> Result<bool> {
    let is_for_types = |document: &Document<'_>, node: Node<'_>| {
        let condition = node.child_by_field_name("condition").filter(|_| node.kind() == "if_statement");
        has_token(node, "type") && node.kind().ends_with("port_statement")
            || condition.is_some_and(|it| document.of(it).ends_with("TYPE_CHECKING"))
    };
    Ok(find(view, start, is_for_types, |document| goals.contains(&document.file.id).then_some(()))?.is_some())
}

/// Where loading a file is sure to meet an assertion or an exception, as in a module for one platform.
pub fn guard_on_load(view: &View, start: FileId) -> Result<Option<String>> {
    let is_guard = |it: &Node<'_>| matches!(it.kind(), "assert_statement" | "raise_statement" | "throw_statement");
    find(
        view,
        start,
        |_, node| node.kind() == "block",
        |document| {
            let statements = children(document.root()?);
            let conditional =
                statements.iter().filter_map(|it| it.child_by_field_name("consequence")).flat_map(children);
            let guard = conditional.chain(statements.iter().copied()).find(is_guard)?;
            Some(document.location(guard.start_byte()))
        },
    )
}

/// Python loads the file that it runs a second time if something imports it.
pub fn is_run_as_script(view: &View, script: &Script<'_>) -> bool {
    let file = script.document.file;
    let statements = descendants(script.root, |it| !it.kind().ends_with("_definition"));
    let is_guard = |it: &Node<'_>| it.kind() == "comparison_operator" && script.of(*it).contains("__main__");
    let is_action =
        |it: &Node<'_>| it.kind() == "call" && it.parent().is_some_and(|it| it.kind() == "expression_statement");
    script.is_python
        && (paths::file_name(file.path) == "__main__.py"
            || statements.iter().any(is_guard)
            || !is_imported(view, file.id)
                && paths::file_name(file.path) != "__init__.py"
                && (script.document.text.starts_with("#!") || statements.iter().any(is_action)))
}

pub(super) fn is_imported(view: &View, file: FileId) -> bool {
    view.incoming(view.node_id(file, SymbolId::FILE)).any(|edge| edge.kind == EdgeKind::Imports)
}

/// Searches a file and all that it imports, but for imports inside a node that `skips` picks.
fn find<T>(
    view: &View,
    start: FileId,
    skips: impl Fn(&Document<'_>, Node<'_>) -> bool,
    test: impl Fn(&Document<'_>) -> Option<T>,
) -> Result<Option<T>> {
    let (mut seen, mut open) = (BTreeSet::from([start]), vec![start]);
    while let Some(file) = open.pop() {
        let document = Document::open(view, file)?;
        if let Some(found) = test(&document) {
            return Ok(Some(found));
        }
        let edges = view.outgoing(view.node_id(file, SymbolId::FILE));
        for edge in edges.filter(|edge| edge.kind == EdgeKind::Imports && view.node(edge.target).kind == NodeKind::File)
        {
            let (at, target) = (document.offset(edge.line, edge.column), view.node(edge.target).file);
            let is_skipped =
                document.node_at(at..at + 1).is_some_and(|node| ancestors(node).any(|it| skips(&document, it)));
            open.extend((!is_skipped && seen.insert(target)).then_some(target));
        }
    }
    Ok(None)
}
