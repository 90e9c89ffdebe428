//! What happens when a file is imported.

use std::collections::BTreeSet;

use codegraph_facts::{EdgeKind, FileId, NodeKind, SymbolId};
use codegraph_index::View;
use codegraph_languages::is_standard_python_module;
use codegraph_navigate::{Document, ancestors, children, descendants, mentions};
use codegraph_query::paths;
use tree_sitter::Node;

use super::{Script, has_token, is_field, is_function};
use crate::{Result, refuse};

/// Whether loading one file may load another, directly or not.
pub fn loads(view: &View, start: FileId, goals: &[FileId]) -> Result<bool> {
    let mut is_found = false;
    visit(view, vec![start], is_for_types, |document| {
        is_found = goals.contains(&document.file.id);
        !is_found
    })?;
    Ok(is_found)
}

/// Whether a node is an import, or holds some, that only a type checker follows.
pub(super) fn is_for_types(document: &Document<'_>, node: Node<'_>) -> bool {
    let guard = node.parent().filter(|_| is_field(node, "consequence"));
    node.kind().ends_with("port_statement") && has_token(node, "type")
        || guard
            .and_then(|it| it.child_by_field_name("condition"))
            .is_some_and(|it| document.of(it).ends_with("TYPE_CHECKING"))
}

/// The `__init__.py` files that Python loads before a file, outermost first.
pub fn packages_of(view: &View, file: FileId) -> Vec<FileId> {
    let path = view.path(file);
    let folders = path.match_indices('/').filter(|_| path.ends_with(".py")).map(|(end, _)| &path[..end]);
    folders
        .filter_map(|it| view.file_at(&format!("{it}/__init__.py")))
        .map(|it| it.id)
        .filter(|&it| it != file)
        .collect()
}

/// Where loading a file is sure to meet an assertion or an exception, as in a module for one platform.
pub fn guards_on_load(view: &View, start: FileId) -> Result<BTreeSet<String>> {
    let is_guard = |it: &Node<'_>| matches!(it.kind(), "assert_statement" | "raise_statement" | "throw_statement");
    let (mut guards, starts) = (BTreeSet::new(), [packages_of(view, start), vec![start]].concat());
    let is_skipped = |document: &Document<'_>, node: Node<'_>| node.kind() == "block" || is_for_types(document, node);
    visit(view, starts, is_skipped, |document| {
        let statements = document.root().map(children).unwrap_or_default();
        let is_run =
            |it: &&Node<'_>| it.child_by_field_name("condition").is_none_or(|it| !document.of(it).contains("__main__"));
        let conditional =
            statements.iter().filter(is_run).filter_map(|it| it.child_by_field_name("consequence")).flat_map(children);
        let all = conditional.chain(statements.iter().copied()).filter(is_guard);
        guards.extend(all.map(|it| document.location(it.start_byte())));
        true
    })?;
    Ok(guards)
}

/// The Python libraries, other than the standard one, without which a file cannot be loaded.
pub fn libraries_on_load(view: &View, start: FileId) -> Result<BTreeSet<String>> {
    let (mut libraries, starts) = (BTreeSet::new(), [packages_of(view, start), vec![start]].concat());
    let is_python = view.file(start).language.id == "python";
    visit(
        view,
        if is_python { starts } else { Vec::new() },
        |_, node| node.kind() == "block",
        |document| {
            let known = mentions(view, document);
            for statement in document.root().map(children).unwrap_or_default() {
                let is_foreign = known.range(statement.byte_range()).all(|it| it.1.targets().is_empty());
                let names = imported_modules(statement).into_iter().map(|it| first_name(document.of(it)));
                libraries.extend(
                    names
                        .filter(|it| is_foreign && !it.is_empty() && !is_standard_python_module(it))
                        .map(str::to_owned),
                );
            }
            true
        },
    )?;
    Ok(libraries)
}

fn imported_modules(statement: Node<'_>) -> Vec<Node<'_>> {
    match statement.kind() {
        "import_statement" => children(statement),
        _ => Vec::from_iter(statement.child_by_field_name("module_name")),
    }
}

/// What importing the package of a Python file loads at once.
#[derive(Default)]
pub struct Startup {
    pub files: BTreeSet<FileId>,
    /// The first names of modules from outside the package.
    modules: BTreeSet<String>,
}

impl Startup {
    pub fn of(view: &View, file: FileId) -> Result<Self> {
        let mut startup = Self::default();
        let is_put_off = |document: &Document<'_>, node: Node<'_>| is_function(node) || is_for_types(document, node);
        let packages = packages_of(view, file);
        startup.modules.extend(packages.iter().map(|&it| paths::file_name(paths::folder(view.path(it))).to_owned()));
        visit(view, packages, is_put_off, |document| {
            startup.files.insert(document.file.id);
            for node in document.root().into_iter().flat_map(|it| descendants(it, |it| !is_put_off(document, it))) {
                startup
                    .modules
                    .extend(imported_modules(node).into_iter().map(|it| first_name(document.of(it)).to_owned()));
            }
            true
        })?;
        Ok(startup)
    }

    /// Writing imports may itself need `typing`.
    pub fn has(&self, module: &str) -> bool {
        matches!(first_name(module), "" | "typing") || self.modules.contains(first_name(module))
    }

    /// A module that a package put off may be slow to load, or not be installed.
    pub fn check_same(&self, after: &Self) -> Result<()> {
        match after.modules.iter().find(|it| !self.has(it)) {
            Some(module) => refuse!("importing the package would come to load `{module}`, which it now puts off"),
            None => Ok(()),
        }
    }
}

fn first_name(module: &str) -> &str {
    module.split(['.', ' ']).next().unwrap_or(module)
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

pub fn is_imported(view: &View, file: FileId) -> bool {
    view.incoming(view.node_id(file, SymbolId::FILE)).any(|edge| edge.kind == EdgeKind::Imports)
}

/// Visits files and all that they import while `goes_on` says so, but for imports inside a node that `skips` picks.
fn visit(
    view: &View,
    mut open: Vec<FileId>,
    skips: impl Fn(&Document<'_>, Node<'_>) -> bool,
    mut goes_on: impl FnMut(&Document<'_>) -> bool,
) -> Result<()> {
    let mut seen = BTreeSet::from_iter(open.iter().copied());
    while let Some(file) = open.pop() {
        let document = Document::open(view, file)?;
        if !goes_on(&document) {
            break;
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
    Ok(())
}
