//! Namespaces, `use` statements, qualified names and included files.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclKind, EdgeKind, Expr, ExprId, Space};
use codegraph_resolve::{Files, Source, Target};

use crate::shared::text::unquoted;
use crate::shared::{names, packages, paths};

/// A namespace lasts to its closing brace, or else to the next one.
pub fn file(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    packages::declare(w, "");
    let mut statements = node.children().peekable();
    while let Some(statement) = statements.next() {
        if !statement.is("namespace_definition") {
            w.lower(statement);
            continue;
        }
        let namespace = packages::namespace(w, statement.field("name").map_or("", Node::text));
        w.within(namespace, |w| match statement.field("body") {
            Some(body) => _ = w.visit(body),
            None => {
                _ = w.lower_each(std::iter::from_fn(|| statements.next_if(|next| !next.is("namespace_definition"))))
            }
        });
    }
    ExprId::UNKNOWN
}

/// What a full name means.
fn absolute(w: &mut Walker<'_>, path: &str, space: Space) -> ExprId {
    let path = path.trim_start_matches('\\');
    let (namespace, name) = path.rsplit_once('\\').unwrap_or(("", path));
    let namespace = w.module(&format!("\\{namespace}"));
    w.implied_member(namespace, name, space)
}

/// The alias under which an import's full name is kept, since it may also start a longer name.
fn prefix_alias(name: &str) -> String {
    format!("{name}\\")
}

pub fn import(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let prefix = node.child("namespace_name").map_or(String::new(), |prefix| prefix_alias(prefix.text()));
    for clause in node.field("body").unwrap_or(node).children().filter(|clause| clause.is("namespace_use_clause")) {
        let Some(path) = clause.first() else { continue };
        let space = match (clause.has("function") || node.has("function"), clause.has("const") || node.has("const")) {
            (true, _) => Space::FUNCTION,
            (_, true) => Space::VALUE,
            _ => Space::TYPE,
        };
        let (full_name, last) = ([&prefix, path.text()].concat(), path.last().unwrap_or(path));
        let (value, alias) = (absolute(w, &full_name, space), clause.field("alias").unwrap_or(last).text());
        w.refer(EdgeKind::Imports, last, value);
        w.bind_in(w.scope(), alias, value, space, BindingFlags::PRIVATE);
        let namespace = w.module(&full_name);
        w.alias(&prefix_alias(alias), namespace, Space::TYPE);
    }
    ExprId::UNKNOWN
}

/// What a name means here, qualified or not. No reference is made.
pub fn meaning(w: &mut Walker<'_>, path: &str, space: Space) -> ExprId {
    match path.split_once('\\') {
        None if space == Space::TYPE && matches!(path, "self" | "static" | "$this") => {
            let own = w.this();
            w.unary(Expr::TypeOf, own)
        }
        None if space == Space::TYPE && path == "parent" => {
            w.enclosing_type().map_or(ExprId::UNKNOWN, |own| w.add(Expr::Super(own)))
        }
        None => w.peek(path, space),
        Some(("", _)) => absolute(w, path, space),
        Some((first, rest)) => {
            let start = match w.local(&prefix_alias(first), Space::TYPE).map(|imported| w.facts.expr(imported)) {
                Some(Expr::Module(imported)) => w.facts.text(imported).to_owned(),
                _ => {
                    let own =
                        w.scopes().find(|(_, scope)| scope.kind() == DeclKind::Namespace).map(|(_, scope)| scope.name);
                    let own = w.facts.text(own.unwrap_or_default());
                    if first == "namespace" { own.to_owned() } else { format!("{own}\\{first}") }
                }
            };
            absolute(w, &format!("{start}\\{rest}"), space)
        }
    }
}

/// Lowers a name, qualified or not.
pub fn name(w: &mut Walker<'_>, node: Node<'_>, space: Space) -> ExprId {
    let value = meaning(w, node.text(), space);
    match w.facts.expr(value) {
        Expr::TypeOf(_) | Expr::Super(_) => value,
        _ => names::mention(w, node.last().unwrap_or(node), value),
    }
}

/// A bare name is a class where one is needed, and a constant elsewhere.
pub fn constant(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let wants_class = node.parent().is_some_and(|outer| {
        matches!(
            outer.kind(),
            "base_clause" | "class_interface_clause" | "use_declaration" | "object_creation_expression"
        ) || matches!(outer.operator(), "::" | "instanceof")
    });
    name(w, node, if wants_class { Space::TYPE } else { Space::VALUE })
}

pub fn named_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.first().map_or(ExprId::UNKNOWN, |path| name(w, path, Space::TYPE))
}

/// Only the literal end of the path is known: what comes before it is `__DIR__` or a setting.
pub fn include(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let Some(path) = node.descendants().filter(|part| matches!(part.kind(), "string" | "encapsed_string")).last() {
        let written = unquoted(path.text()).trim_start_matches('/');
        let (file, name) = (w.module(written), w.facts.intern(written));
        w.refer_at(EdgeKind::Imports, name, path.range().start, file);
    }
    w.visit(node)
}

/// A namespace starts with a backslash, and anything else is a file.
pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    match specifier.strip_prefix('\\') {
        Some(namespace) => Target::Package(namespace.to_owned()),
        None => {
            paths::target(paths::beside(files, from, specifier).or_else(|| paths::by_ending(files, from, specifier)))
        }
    }
}
