//! What some files offer to the rest of the world.

use std::cmp::Reverse;

use codegraph_facts::{EdgeKind, FileId, NodeKind, SymbolFlags, SymbolId, Text, Visibility};
use codegraph_index::{NodeId, View};

use crate::dead::is_exported;
use crate::lookup::is_package_level;
use crate::relations::{is_called_implicitly, is_code, members};
use crate::role::family;
use crate::source::Source;
use crate::{Sources, paths};

/// Where a program starts: `main` functions and files, then routes. The outermost come first.
pub fn entry_points(view: &View, files: &[FileId]) -> Vec<NodeId> {
    let mut found: Vec<NodeId> = Vec::new();
    for node in files.iter().flat_map(|&file| view.nodes_of(file)) {
        let is_entry = match node.kind {
            NodeKind::File => paths::file_name(view.path(node.file)) == "__main__.py",
            NodeKind::Function => view.name(node.id) == "main" && paths::file_name(view.path(node.file)) != "build.rs",
            NodeKind::Method => {
                node.flags.contains(SymbolFlags::STATIC) && matches!(view.name(node.id), "main" | "Main")
            }
            kind => kind == NodeKind::Route,
        };
        found.extend((is_entry && !node.flags.contains(SymbolFlags::TEST)).then_some(node.id));
    }
    found.sort_by_cached_key(|&id| {
        (view.node(id).kind == NodeKind::Route, view.path(view.node(id).file).matches('/').count())
    });
    found
}

/// The top-level symbols of some files that are exported or used elsewhere, those most used elsewhere first.
pub fn public_surface(view: &View, files: &[FileId]) -> Vec<NodeId> {
    let mut is_inside = vec![false; view.file_bound()];
    files.iter().for_each(|file| is_inside[file.index()] = true);
    let outside_uses = |id| view.incoming(id).filter(|edge| !is_inside[edge.file.index()]).count();
    let nodes = files.iter().flat_map(|&file| view.nodes_of(file).skip(1));
    let nodes = nodes.filter(|it| {
        !matches!(it.kind, NodeKind::Module | NodeKind::Namespace) && !it.flags.contains(SymbolFlags::TEST)
    });
    let ids = nodes.map(|node| node.id).filter(|&id| stands_alone(view, id));
    let mut found: Vec<(usize, NodeId)> =
        ids.map(|id| (outside_uses(id), id)).filter(|&(uses, id)| uses > 0 || is_exported(view, id)).collect();
    if let [file] = *files {
        found.extend(reexports(view, file).into_iter().map(|id| (outside_uses(id), id)));
    }
    found.sort_by_key(|&(uses, id)| Reverse((uses, view.in_degree(id))));
    found.into_iter().map(|entry| entry.1).collect()
}

/// Whether a symbol is at the top level, and no item of a Rust `impl` block such as `type Item`.
pub fn stands_alone(view: &View, id: NodeId) -> bool {
    let in_impl = family(view, view.node(id).file) == "rust" && { view.symbol(id).qualifier } != Text::EMPTY;
    is_package_level(view, id) && !in_impl
}

/// The most files whose exports are followed from one front file.
const MAX_REEXPORTED_FILES: usize = 200;

/// What the front file of a package, such as `index.ts` or `lib.rs`, offers from other files.
pub fn reexports(view: &View, front: FileId) -> Vec<NodeId> {
    let stem = paths::file_name(view.path(front)).split('.').next().unwrap_or_default();
    if !matches!(stem, "index" | "__init__" | "lib" | "mod") {
        return Vec::new();
    }
    let (mut files, mut found, mut sources, mut next) = (vec![front], Vec::new(), Sources::new(view), 0);
    while let Some(&file) = files.get(next).filter(|_| next < MAX_REEXPORTED_FILES) {
        next += 1;
        found.extend(view.nodes_of(file).filter(|node| !node.flags.contains(SymbolFlags::TEST)).map(|node| node.id));
        let (source, top) = (sources.of(file), view.node_id(file, SymbolId::FILE));
        let mut edges: Vec<_> = view.outgoing(top).filter(|edge| edge.kind == EdgeKind::Imports).collect();
        edges.sort_by_key(|edge| (edge.line, edge.column, view.path(view.node(edge.target).file)));
        // Rust's `pub use name::*` has no edge of its own, but `mod name` has one.
        let globs = (1..=source.line_count()).filter_map(|number| {
            source.line(number).strip_prefix("pub use ")?.strip_suffix("::*;")?.rsplit("::").next()
        });
        let globs: Vec<&str> = globs.collect();
        for edge in edges {
            let (target, line) = (view.node(edge.target), source.line(edge.line));
            let is_public = passes_on(&source, edge.line, family(view, file));
            let is_whole = is_public && (line.contains('*') || line.starts_with("module.exports = require("))
                || globs.contains(&paths::module_name(view.path(target.file)));
            if target.kind != NodeKind::File {
                found.extend(is_public.then_some(target.id));
            } else if is_whole && !files.contains(&target.file) {
                files.push(target.file);
            }
        }
    }
    found.retain(|&id| {
        let is_holder = matches!(view.node(id).kind, NodeKind::File | NodeKind::Module | NodeKind::Namespace);
        view.node(id).file != front && !is_holder && stands_alone(view, id) && is_exported(view, id)
    });
    crate::relations::sort_by_place(view, &mut found);
    found
}

/// Whether the import statement around a line offers its names to others.
fn passes_on(source: &Source, line: u32, language: &str) -> bool {
    const PUBLIC: [&str; 4] = ["export ", "pub use ", "module.exports", "exports."];
    const PRIVATE: [&str; 8] = ["import ", "use ", "pub(", "pub mod ", "mod ", "const ", "let ", "var "];
    let mut above = (1..=line).rev().take(500).map(|number| source.line(number).trim_start());
    let opening = above.find(|text| PUBLIC.iter().chain(&PRIVATE).any(|start| text.starts_with(start)));
    language == "python" || opening.is_some_and(|text| PUBLIC.iter().any(|start| text.starts_with(start)))
}

/// The methods of a type that others may call, most used first and one of each name.
pub fn public_members(view: &View, id: NodeId) -> Vec<NodeId> {
    let mut found = if view.node(id).kind.is_type() { members(view, id) } else { Vec::new() };
    found.retain(|&member| {
        let is_hidden =
            view.symbol(member).visibility() == Some(Visibility::Private) || view.name(member).starts_with(['_', '#']);
        is_code(view.node(member).kind) && !is_hidden && !is_called_implicitly(view, member)
    });
    found.sort_by_key(|&member| Reverse(view.in_degree(member)));
    let mut names = rustc_hash::FxHashSet::default();
    found.retain(|&member| names.insert(view.name(member)));
    found
}
