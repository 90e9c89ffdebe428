//! Imports, exports, parts, and the packages that `pubspec.yaml` names.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, EdgeKind, ExprId, Facts, FactsBuilder, Space};
use codegraph_resolve::{Files, Source, Target};

use crate::shared::text::unquoted;
use crate::shared::{names, paths};

const NAME: &str = "name";
const PART_OF: &str = "part of";

/// Of the addresses that settings choose among, the first.
fn address(node: Node<'_>) -> Option<Node<'_>> {
    node.descendants().find(|part| part.is("uri"))
}

pub fn directive(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(uri) = address(node) else { return ExprId::UNKNOWN };
    let library = names::import(w, uri);
    let flags = if node.is("import_specification") { BindingFlags::PRIVATE } else { BindingFlags::empty() };
    let shown = node.children().find(|child| child.is("combinator") && child.has("show"));
    match (node.field("alias"), shown) {
        (Some(prefix), _) => w.bind_in(DeclId::FILE, prefix.text(), library, Space::ANY, flags),
        (None, Some(shown)) => {
            for name in shown.children() {
                let value = w.implied_member(library, name.text(), Space::ANY);
                w.refer(EdgeKind::Imports, name, value);
                w.bind_in(DeclId::FILE, name.text(), value, Space::ANY, flags);
            }
        }
        (None, None) => w.glob(library, flags),
    }
    ExprId::UNKNOWN
}

pub fn part_of(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    // A library that is given by name is mostly in a file of the name's last part.
    let by_name = || node.last().and_then(Node::last).map(|name| format!("{}.dart", name.text()));
    let library = address(node).map(|uri| unquoted(uri.text()).to_owned()).or_else(by_name);
    library.inspect(|library| w.facts.set(PART_OF, library));
    ExprId::UNKNOWN
}

pub fn pubspec(text: &str, facts: &mut FactsBuilder) -> Result<(), String> {
    let name = text.lines().find_map(|line| line.strip_prefix("name:")?.split_whitespace().next());
    name.inspect(|name| facts.set(NAME, unquoted(name)));
    Ok(())
}

pub fn labels(_: &str, facts: Facts<'_>, label: &mut dyn FnMut(&str)) {
    facts.setting(NAME).into_iter().for_each(label);
}

fn find<'a>(files: &mut dyn Files<'a>, from: Source<'a>, address: &str) -> Option<Source<'a>> {
    let Some(rest) = address.strip_prefix("package:") else { return paths::beside(files, from, address) };
    let (package, path) = rest.split_once('/')?;
    let pubspec = paths::nearest(from.path(), files.labelled(package))?;
    paths::beside(files, pubspec, &paths::child("lib", path))
}

pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, address: &str) -> Target<'a> {
    paths::target(find(files, from, address))
}

/// The library that a file is a part of.
pub fn owner<'a>(files: &mut dyn Files<'a>, from: Source<'a>) -> Vec<Source<'a>> {
    let Some(library) = from.setting(PART_OF) else { return Vec::new() };
    find(files, from, library).or_else(|| find(files, from, &paths::child("..", library))).into_iter().collect()
}
