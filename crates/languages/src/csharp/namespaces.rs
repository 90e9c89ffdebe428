//! Namespaces, `using` directives, and the projects within which a global one holds.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, Facts, FactsBuilder, Space, Text};
use codegraph_resolve::{Files, Source};

use crate::shared::packages;
use crate::shared::paths::{file_name, folder, folders};

/// The setting and the label of a file that has global `using` directives.
pub const GLOBAL: &str = "/global";
/// No real name has more parts, and each is a level of the walk.
const MAX_PARTS: usize = 32;

fn identifiers(path: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    path.descendants().chain([path]).filter(|part| part.is("identifier") && part.text() != "global").take(MAX_PARTS)
}

pub fn namespace(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    nest(w, node, &mut node.field("name").into_iter().flat_map(identifiers));
    ExprId::UNKNOWN
}

/// `A.B` is `B` inside `A`, and sees the members of both.
fn nest<'t>(w: &mut Walker<'_>, node: Node<'_>, parts: &mut dyn Iterator<Item = Node<'t>>) {
    let Some(part) = parts.next() else {
        w.lower_each(node.children().filter(|child| child.field_name() != "name"));
        return;
    };
    let decl = packages::namespace(w, &packages::full_name(w, part.text()));
    let value = w.add(Expr::Decl(decl));
    w.bind_in(w.scope(), part.text(), value, Space::TYPE, BindingFlags::empty());
    w.within(decl, |w| nest(w, node, parts));
}

pub fn using(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(path) = node.last() else { return ExprId::UNKNOWN };
    if node.has("global") {
        w.facts.set(GLOBAL, "");
    }
    let mut parts = identifiers(path);
    match node.field("name").filter(|&alias| alias != path) {
        // In `using Timer = Timer.Fast`, the alias is not yet known.
        Some(alias) if parts.next().is_some_and(|first| first.text() == alias.text()) => {}
        Some(alias) => {
            let value = w.lower_as(path, EdgeKind::Imports);
            w.bind_in(w.scope(), alias.text(), value, Space::TYPE, BindingFlags::PRIVATE);
        }
        None => {
            let first = parts.next().map_or(ExprId::UNKNOWN, |first| w.peek(first.text(), Space::TYPE));
            let value = parts.fold(first, |owner, part| w.implied_member(owner, part.text(), Space::TYPE));
            identifiers(path)
                .last()
                .filter(|_| node.has("static"))
                .inspect(|&last| w.refer(EdgeKind::Imports, last, value));
            w.glob(value, BindingFlags::PRIVATE);
        }
    }
    ExprId::UNKNOWN
}

pub fn is_project(name: &str) -> bool {
    name.ends_with(".csproj") || name == "directory.build.props"
}

/// A project file's `<Using Include="…" />` items are global `using` directives.
pub fn project(text: &str, facts: &mut FactsBuilder) -> Result<(), String> {
    for item in text.split("<Using ").skip(1).filter_map(|rest| rest.split('>').next()) {
        let Some(path) = item.split("Include=").nth(1).and_then(|rest| rest.split(['"', '\'']).nth(1)) else {
            continue;
        };
        let mut value = None;
        for part in path.split('.').take(MAX_PARTS) {
            let name = facts.intern(part);
            let member = value.map(|owner| Expr::Member(owner, name, Space::TYPE));
            value = Some(facts.add(member.unwrap_or(Expr::Name(name, DeclId::FILE, Space::TYPE))));
        }
        facts.bind(DeclId::FILE, Text::EMPTY, value.unwrap_or_default(), Space::GLOB, BindingFlags::PRIVATE);
    }
    facts.decls[DeclId::FILE.index()].set_kind(DeclKind::Namespace);
    Ok(())
}

pub fn labels(path: &str, facts: Facts<'_>, label: &mut dyn FnMut(&str)) {
    crate::embedded::razor::label(path, label);
    if is_project(&file_name(path).to_ascii_lowercase()) {
        label(folder(path));
    } else if facts.setting(GLOBAL).is_some() {
        label(GLOBAL);
    }
}

/// The project files above a file, and the sources of its project that have global directives.
pub fn global_usings<'a>(files: &mut dyn Files<'a>, from: Source<'a>) -> Vec<Source<'a>> {
    let mut hosts: Vec<Source<'a>> = folders(from.path()).flat_map(|folder| files.labelled(folder)).collect();
    let project = hosts.iter().find(|host| !host.path().ends_with("props")).map_or("", |host| folder(host.path()));
    hosts.extend(files.labelled(GLOBAL).into_iter().filter(|file| folders(file.path()).any(|outer| outer == project)));
    hosts.retain(|host| host.path() != from.path());
    hosts
}
