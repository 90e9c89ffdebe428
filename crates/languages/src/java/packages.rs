//! Packages and imports. A type is found by the package that its file declares, whatever folder that is in.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, Decl, DeclId, EdgeKind, ExprId, Space};
use codegraph_resolve::{Files, Source, Target};

use crate::shared::packages;

pub fn file(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let package = node.child("package_declaration").and_then(Node::last);
    packages::declare(w, package.map_or("", Node::text));
    w.visit(node)
}

pub fn import(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(path) = node.first() else { return ExprId::UNKNOWN };
    let parts: Vec<Node<'_>> = path.descendants().chain([path]).filter(|part| part.is("identifier")).collect();
    let (is_static, is_glob) = (node.has("static"), node.has("asterisk"));
    let last_type = parts.len().saturating_sub(usize::from(!is_glob) + usize::from(is_static));
    let packages = parts[..last_type].iter().take_while(|part| !part.text().starts_with(char::is_uppercase)).count();
    let package: Vec<&str> = parts[..packages].iter().map(|part| part.text()).collect();
    let mut value = w.module(&package.join("."));
    let (owners, member) = parts[packages..]
        .split_at(parts.len() - packages - usize::from(is_static && !is_glob && parts.len() > packages));
    for owner in owners {
        value = w.implied_member(value, owner.text(), Space::TYPE);
    }
    let Some(name) = parts.last() else { return ExprId::UNKNOWN };
    if is_glob {
        w.glob(value, BindingFlags::PRIVATE);
    } else if member.is_empty() {
        w.bind_in(DeclId::FILE, name.text(), value, Space::TYPE, BindingFlags::PRIVATE);
    } else {
        for space in [Space::VALUE, Space::TYPE, Space::FUNCTION] {
            let member = w.implied_member(value, name.text(), space);
            w.bind_in(DeclId::FILE, name.text(), member, space, BindingFlags::PRIVATE);
        }
    }
    w.refer(EdgeKind::Imports, *owners.last().unwrap_or(name), value);
    ExprId::UNKNOWN
}

pub fn resolve<'a>(_: &mut dyn Files<'a>, _: Source<'a>, package: &str) -> Target<'a> {
    Target::Package(package.to_owned())
}

/// What a package does not define is a package further in, or a type outside the project.
pub fn inner<'a>(_: &mut dyn Files<'a>, package: &str, name: &str) -> Target<'a> {
    match name {
        _ if is_file_class(name) => Target::Package(package.to_owned()),
        _ if name.starts_with(char::is_uppercase) => Target::Foreign,
        _ => Target::Package(format!("{package}.{name}")),
    }
}

/// Java sees the functions of a Kotlin file as members of a class that is named after the file.
fn is_file_class(name: &str) -> bool {
    name.ends_with("Kt")
}

/// The first name of a qualified one, such as `com` or `org`.
pub fn unbound<'a>(files: &mut dyn Files<'a>, from: Source<'a>, name: &str, space: Space) -> Target<'a> {
    if is_file_class(name) {
        return Target::Package(from.package().to_owned());
    }
    // Scala also sees the packages inside its own.
    let nested = from.path().ends_with(".scala").then(|| format!("{}.{name}", from.package()));
    if let Some(nested) = nested.filter(|nested| space.contains(Space::TYPE) && files.package(nested).is_some()) {
        return Target::Package(nested);
    }
    let is_package =
        space.contains(Space::TYPE) && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    if is_package { Target::Package(name.to_owned()) } else { Target::Foreign }
}

/// Imports all that a package or an object has under a name: a type, a value, functions and extensions.
pub fn import_member(w: &mut Walker<'_>, owner: ExprId, name: Node<'_>, alias: Option<Node<'_>>) {
    let (scope, alias) = (w.scope_of_names(), alias.unwrap_or(name).text());
    for (prefix, space) in
        [("", Space::VALUE), ("", Space::TYPE), ("", Space::FUNCTION), (Decl::EXTENDING, Space::FUNCTION)]
    {
        let member = w.implied_member(owner, &[prefix, name.text()].concat(), space);
        w.bind_in(scope, &[prefix, alias].concat(), member, space, BindingFlags::PRIVATE);
    }
    let imported = w.implied_member(owner, name.text(), Space::ANY);
    w.refer(EdgeKind::Imports, name, imported);
}
