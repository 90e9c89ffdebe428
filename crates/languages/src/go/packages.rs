//! Package clauses and imports, and the folders that they name.

use std::borrow::Cow;

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, DeclKind, EdgeKind, ExprId, Facts, FactsBuilder, Space};
use codegraph_resolve::{Files, Source, Target};

use super::constraints;
use crate::shared::paths::{self, child, folder, folders};
use crate::shared::text::unquoted;

pub fn clause(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let name = w.facts.intern(node.first().map_or("", Node::text));
    let file = w.decl(DeclId::FILE);
    file.set_kind(DeclKind::Namespace);
    file.name = name;
    w.facts.condition.unlikely =
        constraints::is_unlikely_header(w.source().get(..node.range().start).unwrap_or_default());
    ExprId::UNKNOWN
}

pub fn import(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(literal) = node.field("path") else { return ExprId::UNKNOWN };
    let path = unquoted(literal.text());
    let (package, text) = (w.module(path), w.facts.intern(path));
    w.refer_at(EdgeKind::Imports, text, literal.range().start, package);
    match node.field("name").map(Node::text) {
        Some(".") => w.glob(package, BindingFlags::PRIVATE),
        Some(name) => w.bind_in(DeclId::FILE, name, package, Space::ANY, BindingFlags::PRIVATE),
        None => {
            w.bind_in(DeclId::FILE, usual_name(path), package, Space::ANY, BindingFlags::PRIVATE);
            // Only a path with a host can be the project's and have an unusual name.
            if path.contains('.') {
                w.facts.set("import", path);
            }
        }
    }
    ExprId::UNKNOWN
}

/// The name that a package has by convention, as `yaml` for `host/go-yaml.v3` and `host/yaml/v3`.
fn usual_name(path: &str) -> &str {
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|n| n > 1));
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}

/// An imported package that does not have the name that its path suggests.
pub fn renamed_package<'a>(files: &mut dyn Files<'a>, from: Source<'a>, name: &str, _: Space) -> Target<'a> {
    let mut packages = from.each_setting("import").filter_map(|path| {
        let package = folder_of(files, from, path)?;
        files.package(&package).is_some_and(|file| file.package() == name).then_some(package)
    });
    packages.next().map_or(Target::Foreign, Target::Package)
}

/// A package is its folder. Programs and external tests share it with one that can be imported.
pub fn full_name<'p>(path: &'p str, declared: &'p str) -> Cow<'p, str> {
    if declared == "main" || declared.ends_with("_test") {
        format!("{} {declared}", folder(path)).into()
    } else {
        folder(path).into()
    }
}

pub fn read_manifest(text: &str, facts: &mut FactsBuilder) -> Result<(), String> {
    let words: Vec<&str> =
        text.lines().filter_map(|line| line.split("//").next()).flat_map(str::split_whitespace).collect();
    let path = words.iter().skip_while(|word| **word != "module").skip(1).find(|word| **word != "(");
    path.inspect(|path| facts.set("module", unquoted(path)));
    Ok(())
}

pub fn labels(_: &str, facts: Facts<'_>, label: &mut dyn FnMut(&str)) {
    facts.setting("module").into_iter().for_each(label);
}

pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, path: &str) -> Target<'a> {
    folder_of(files, from, path).map_or(Target::Foreign, Target::Package)
}

fn folder_of<'a>(files: &mut dyn Files<'a>, from: Source<'a>, path: &str) -> Option<String> {
    if path.starts_with('.') {
        return paths::join(folder(from.path()), path).filter(|package| files.package(package).is_some());
    }
    for module in [path].into_iter().chain(folders(path)).filter(|module| !module.is_empty()) {
        if let Some(manifest) = paths::nearest(from.path(), files.labelled(module)) {
            let package = paths::join(folder(manifest.path()), path[module.len()..].trim_start_matches('/'));
            return package.filter(|package| files.package(package).is_some());
        }
    }
    let manifests: Vec<Source<'a>> =
        folders(from.path()).filter_map(|around| files.file(&child(around, "go.mod"))).collect();
    // The standard library's module is the one whose name is not part of its import paths.
    if let Some(standard) = manifests.iter().find(|manifest| manifest.setting("module") == Some("std")) {
        return Some(child(folder(standard.path()), path)).filter(|package| files.package(package).is_some());
    }
    if !manifests.is_empty() || !path.contains('.') {
        return None;
    }
    // Without a manifest the project may be a whole GOPATH, or one repository inside it.
    let in_tree = folders(from.path()).map(|around| child(around, path));
    let in_repository = path.splitn(4, '/').nth(3).map(str::to_owned);
    in_tree.chain(in_repository).find(|package| files.package(package).is_some())
}
