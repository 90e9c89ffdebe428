//! What some files offer to the rest of the world.

use std::cmp::Reverse;

use codegraph_facts::{FileId, NodeKind, SymbolFlags, Visibility};
use codegraph_index::{NodeId, View};

use crate::dead::is_exported;
use crate::lookup::is_package_level;
use crate::paths;
use crate::relations::{is_called_implicitly, is_code, members};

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
    let ids = nodes.map(|node| node.id).filter(|&id| is_package_level(view, id));
    let mut found: Vec<(usize, NodeId)> =
        ids.map(|id| (outside_uses(id), id)).filter(|&(uses, id)| uses > 0 || is_exported(view, id)).collect();
    found.sort_by_key(|&(uses, id)| Reverse((uses, view.in_degree(id))));
    found.into_iter().map(|entry| entry.1).collect()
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
