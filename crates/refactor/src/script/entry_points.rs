//! Python's symbols as they are named from outside the code: by a dotted path, in a string or in a manifest.

use std::path::Path;

use codegraph_facts::{EdgeKind, FileId};
use codegraph_index::{DiskHost, Host, MAX_FILE_SIZE, NodeId, View};
use codegraph_navigate::is_word_char;
use codegraph_query::paths;

const MANIFESTS: [&str; 2] = ["pyproject.toml", "setup.cfg"];

/// Whether a file is imported by this absolute name.
fn is_module_path(view: &View, file: FileId, module: &str) -> bool {
    let stem = view.path(file).trim_end_matches(".py").trim_end_matches("/__init__");
    let above = stem.strip_suffix(&module.replace('.', "/")).filter(|it| it.is_empty() || it.ends_with('/'));
    above.is_some_and(|it| view.file_at(&format!("{it}__init__.py")).is_none())
}

/// Whether the module of this absolute name defines a symbol or imports it.
pub fn is_in_module(view: &View, id: NodeId, module: &str) -> bool {
    let importers = view.incoming(id).filter(|it| it.kind == EdgeKind::Imports).map(|it| it.file);
    importers.chain([view.node(id).file]).any(|file| is_module_path(view, file, module))
}

/// The manifests above a symbol that name it, as in `shop = "shop.cli:main"`, each with the line.
pub fn entry_points(view: &View, root: &Path, id: NodeId) -> Vec<String> {
    let (home, name) = (view.node(id).file, view.name(id));
    let names_it = |path: &str| {
        path.match_indices([':', '.'])
            .any(|(at, _)| path[at + 1..].split('.').next() == Some(name) && is_in_module(view, id, &path[..at]))
    };
    let mut found = Vec::new();
    for path in paths::folders(view.path(home))
        .flat_map(|folder| MANIFESTS.map(|it| paths::normalize(&format!("{folder}/{it}"))))
    {
        let bytes = DiskHost::new(root).read(&path, MAX_FILE_SIZE).unwrap_or_default();
        for (line, number) in String::from_utf8_lossy(&bytes).lines().zip(1..) {
            let mut words = line.split(|c| !is_word_char(c) && !".:".contains(c));
            found.extend(words.any(names_it).then(|| format!("{path}:{number}")));
        }
    }
    found
}
