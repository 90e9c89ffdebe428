//! Import statements, and the files that they name.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, EdgeKind, Expr, ExprId, Facts, Space};
use codegraph_resolve::{Files, Source, Target};

use crate::shared::paths::{self, child, file_name, folder, folders};

pub fn import(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    for item in node.fields("name") {
        let path = item.field("name").unwrap_or(item);
        let module = w.module(path.text());
        w.refer(EdgeKind::Imports, path, module);
        // `import a.b` binds `a`.
        let Some(name) = item.field("alias").or(path.first()) else { continue };
        let value = if item.field("alias").is_some() { module } else { w.module(name.text()) };
        let name = w.facts.intern(name.text());
        w.bind(name, value, Space::ANY, BindingFlags::empty());
    }
    ExprId::UNKNOWN
}

pub fn import_from(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(path) = node.field("module_name") else { return ExprId::UNKNOWN };
    let module = w.module(path.text());
    w.refer(EdgeKind::Imports, path, module);
    if node.has("wildcard_import") {
        w.glob(module, BindingFlags::empty());
    }
    for item in node.fields("name") {
        let name = item.field("name").unwrap_or(item);
        let text = w.facts.intern(name.text());
        let value = w.add(Expr::Member(module, text, Space::ANY));
        w.refer(EdgeKind::Imports, name, value);
        let bound = w.facts.intern(item.field("alias").unwrap_or(name).text());
        w.bind(bound, value, Space::ANY, BindingFlags::empty());
    }
    ExprId::UNKNOWN
}

/// A package is found by its name wherever it is, and a folder without an index by its path.
pub fn labels(path: &str, _: Facts<'_>, label: &mut dyn FnMut(&str)) {
    if file_name(paths::stem(path)) == "__init__" {
        label(&format!("package {}", file_name(folder(path))));
    } else {
        folders(path).filter(|folder| !folder.is_empty()).for_each(label);
    }
}

pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    let specifier = &specifier.replace(' ', "");
    let dotted = specifier.trim_start_matches('.');
    let relative = dotted.replace('.', "/");
    if let Some(up) = (specifier.len() - dotted.len()).checked_sub(1) {
        let base = folders(from.path()).nth(up).and_then(|base| paths::join(base, &relative));
        return base.map_or(Target::Unknown, |path| module_at(files, &path));
    }
    let top = dotted.split('.').next().unwrap_or_default();
    root_of(files, from, top).map_or(Target::Foreign, |root| module_at(files, &child(&root, &relative)))
}

/// The folder on the import path that holds a top-level package or module.
fn root_of<'a>(files: &mut dyn Files<'a>, from: Source<'a>, top: &str) -> Option<String> {
    // A package's own folder is never on the path, so its `json.py` does not hide the standard one.
    let mut roots: Vec<String> = Vec::new();
    for around in folders(from.path()).filter(|around| index_of(files, around).is_none() || around.is_empty()) {
        roots.extend([around.to_owned(), child(around, "src")]);
    }
    if let Some(root) = roots.iter().find(|root| file_at(files, &child(root, top)).is_some()) {
        return Some(root.clone());
    }
    let mut packages = files.labelled(&format!("package {top}"));
    packages.retain(|index| index_of(files, folder(folder(index.path()))).is_none());
    if let Some(index) = paths::nearest(from.path(), packages) {
        return Some(folder(folder(index.path())).to_owned());
    }
    if is_standard_python_module(top) {
        return None;
    }
    roots.into_iter().find(|root| !files.labelled(&child(root, top)).is_empty())
}

pub fn is_standard_python_module(name: &str) -> bool {
    include_str!("standard_modules.txt").split_ascii_whitespace().any(|standard| standard == name)
}

fn index_of<'a>(files: &mut dyn Files<'a>, folder: &str) -> Option<Source<'a>> {
    files.file(&child(folder, "__init__.py"))
}

fn file_at<'a>(files: &mut dyn Files<'a>, path: &str) -> Option<Source<'a>> {
    let stubs = || [child(path, "__init__.pyi"), format!("{path}.pyi")];
    index_of(files, path)
        .or_else(|| files.file(&format!("{path}.py")))
        .or_else(|| stubs().iter().find_map(|stub| files.file(stub)))
}

fn module_at<'a>(files: &mut dyn Files<'a>, path: &str) -> Target<'a> {
    match file_at(files, path) {
        Some(file) => Target::File(file),
        None if path.is_empty() || !files.labelled(path).is_empty() => Target::Package(path.to_owned()),
        None => Target::Unknown,
    }
}

pub fn submodule<'a>(files: &mut dyn Files<'a>, parent: &str, name: &str) -> Target<'a> {
    match file_name(paths::stem(parent)) {
        "__init__" => module_at(files, &child(folder(parent), name)),
        _ if parent.contains(".py") => Target::Unknown,
        _ => module_at(files, &child(parent, name)),
    }
}
