//! Imports, remappings and `using … for`.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, EdgeKind, ExprId, FactsBuilder, Space};
use codegraph_resolve::{Files, Source, Target};

use crate::shared::{names, paths};

pub const REMAPPINGS: &str = "remappings.txt";

/// What a file imports, its own importers see too.
pub fn directive(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(path) = node.field("source") else { return ExprId::UNKNOWN };
    let module = names::import(w, path);
    for name in node.fields("import_name") {
        let (value, alias) = (
            w.implied_member(module, name.text(), Space::ANY),
            name.next().filter(|next| next.field_name() == "alias"),
        );
        w.refer(EdgeKind::Imports, name, value);
        w.bind_in(DeclId::FILE, alias.unwrap_or(name).text(), value, Space::ANY, BindingFlags::empty());
    }
    match (node.field("import_name"), node.field("alias")) {
        (None, Some(alias)) => w.bind_in(DeclId::FILE, alias.text(), module, Space::ANY, BindingFlags::empty()),
        (None, None) => w.glob(module, BindingFlags::empty()),
        _ => {}
    }
    ExprId::UNKNOWN
}

/// Brings in the functions of a library as extensions of their first parameters' types.
pub fn using(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let Some(path) = node.child("type_alias") {
        let library = names::path(w, path.children(), Space::TYPE);
        w.glob(library, BindingFlags::PRIVATE);
    }
    w.lower(node.field("source"));
    ExprId::UNKNOWN
}

pub fn remappings(text: &str, facts: &mut FactsBuilder) -> Result<(), String> {
    text.lines().filter_map(|line| line.trim().split_once('=')).for_each(|(prefix, folder)| facts.set(prefix, folder));
    Ok(())
}

pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, path: &str) -> Target<'a> {
    if path.starts_with('.') {
        return paths::target(paths::beside(files, from, path));
    }
    let remapped = paths::folders(from.path()).find_map(|folder| {
        let list = files.file(&paths::child(folder, REMAPPINGS))?;
        let (prefix, target) =
            list.settings().filter(|(prefix, _)| path.starts_with(prefix)).max_by_key(|(prefix, _)| prefix.len())?;
        paths::beside(files, list, &[target, &path[prefix.len()..]].concat())
    });
    paths::target(remapped.or_else(|| paths::by_ending(files, from, path)))
}
