//! The npm packages of a project.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_facts::{EdgeKind, FileId, SymbolId};
use codegraph_index::View;
use codegraph_query::paths;
use serde_json::Value;

/// Their `package.json` files, by folder.
pub struct Packages<'v> {
    view: &'v View,
    manifests: BTreeMap<&'v str, FileId>,
}

impl<'v> Packages<'v> {
    pub fn of(view: &'v View) -> Self {
        let all = view.files_and_manifests().into_iter().filter(|it| paths::file_name(it.path) == "package.json");
        Self { view, manifests: all.map(|it| (paths::folder(it.path), it.id)).collect() }
    }

    /// The nearest one above a path.
    pub fn manifest_of(&self, path: &str) -> Option<FileId> {
        paths::folders(path).find_map(|it| self.manifests.get(it).copied())
    }

    pub fn settings(&self, manifest: FileId) -> Value {
        self.view.source(manifest).and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default()
    }

    /// The packages that never run together with that of a file, such as its website: no import or dependency links them.
    pub fn apart_from(&self, file: FileId) -> BTreeSet<FileId> {
        let view = self.view;
        let Some(home) = self.manifest_of(view.path(file)).filter(|_| self.manifests.len() > 1) else {
            return BTreeSet::new();
        };
        let links = &self.imports(home) | &self.dependencies();
        // One above it may hold its tests.
        let is_above = |it: FileId| paths::is_within(view.path(home), paths::folder(view.path(it)));
        let (mut open, mut apart): (Vec<FileId>, Vec<FileId>) = self.manifests.values().partition(|&&it| is_above(it));
        while let Some(near) = open.pop() {
            open.extend(apart.extract_if(.., |it| links.contains(&[near, *it]) || links.contains(&[*it, near])));
        }
        apart.into_iter().collect()
    }

    /// Each package with one that it imports from. One that works out a path to load may reach `home` that way.
    fn imports(&self, home: FileId) -> BTreeSet<[FileId; 2]> {
        let (view, mut links) = (self.view, BTreeSet::new());
        for file in view.files().into_iter().filter(|it| it.language.family() == "javascript") {
            let Some(own) = self.manifest_of(file.path) else { continue };
            let edges = view.outgoing(view.node_id(file.id, SymbolId::FILE)).filter(|it| it.kind == EdgeKind::Imports);
            let targets = edges.filter_map(|it| self.manifest_of(view.path(view.node(it.target).file)));
            let may_reach_home = own != home && view.source(file.id).is_some_and(|it| loads_by_computed_path(&it));
            links.extend(targets.chain(may_reach_home.then_some(home)).map(|it| [own, it]));
        }
        links
    }

    /// Each package with one that its manifest names.
    fn dependencies(&self) -> BTreeSet<[FileId; 2]> {
        let settings: Vec<(FileId, Value)> = self.manifests.values().map(|&it| (it, self.settings(it))).collect();
        let named: BTreeMap<&str, FileId> =
            settings.iter().filter_map(|(id, it)| Some((it["name"].as_str()?, *id))).collect();
        let mut links = BTreeSet::new();
        for (id, own) in &settings {
            let lists = own.as_object().into_iter().flatten().filter(|it| it.0.ends_with("ependencies"));
            let needed = lists.filter_map(|it| it.1.as_object()).flat_map(|it| it.keys());
            links.extend(needed.filter_map(|it| Some([*id, *named.get(it.as_str())?])));
        }
        links
    }
}

fn loads_by_computed_path(code: &str) -> bool {
    let mut arguments = ["import(", "require("].into_iter().flat_map(|call| code.split(call).skip(1));
    arguments.any(|it| !it.trim_start().starts_with(['"', '\'']))
}
