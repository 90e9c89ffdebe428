//! Bash and other POSIX shells.

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{BindingFlags, DeclId, Expr, ExprId, Facts, NodeKind, Space, SymbolFlags};
use codegraph_resolve::{Files, Rules, Source, Target};

use crate::language::{Language, Reader, linked};
use crate::shared::{NO_LIBRARY, names, paths};

pub static BASH: Language = Language {
    id: "bash",
    extensions: &["sh", "bash", "bats"],
    grammar: Some("bash"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("bash", tree_sitter_bash::LANGUAGE), dialect: None },
    rules: &RULES,
};

static RULES: Rules =
    Rules { import: paths::sourced, unbound: Some(unbound), labels, ..Rules::plain("bash", &NO_LIBRARY) };

fn labels(path: &str, facts: Facts<'_>, label: &mut dyn FnMut(&str)) {
    label(paths::file_name(path));
    let functions = facts.symbols().iter().filter(|symbol| symbol.kind().is_callable());
    functions.for_each(|function| label(facts.text(function.name)));
}

/// A script may count on whoever sources it to have sourced another.
fn unbound<'a>(files: &mut dyn Files<'a>, _: Source<'a>, name: &str, space: Space) -> Target<'a> {
    if space == Space::FUNCTION && !files.labelled(name).is_empty() { Target::Unknown } else { Target::Foreign }
}

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("comment", Role::Comment),
        ("function_definition", Role::Hook(function)),
        ("variable_assignment", Role::Hook(assignment)),
        ("command", Role::Hook(command)),
        ("variable_name", Role::Name(Space::VALUE)),
    ]],
    wrappers: &["declaration_command"],
    ..Syntax::PLAIN
};

/// Wherever it is written, a definition belongs to the whole script.
fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>, space: Space) -> DeclId {
    let decl = w.define(kind, name, node);
    let value = w.add(Expr::Decl(decl));
    w.mark(decl, SymbolFlags::EXPORTED, true);
    w.bind_in(DeclId::FILE, name.text(), value, space, BindingFlags::empty());
    decl
}

fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let decl = define(w, NodeKind::Function, name, node, Space::FUNCTION);
    w.within(decl, |w| w.lower(node.field("body")))
}

fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.field("value"));
    let (Some(name), Some(outer)) = (node.field("name").filter(|name| name.is("variable_name")), node.parent()) else {
        return ExprId::UNKNOWN;
    };
    let text = w.facts.intern(name.text());
    if w.in_function() && outer.is("declaration_command") {
        w.declare(name, ExprId::UNKNOWN, ExprId::UNKNOWN, Space::VALUE);
    } else if !w.in_function() && !outer.is("command") && w.defined(DeclId::FILE, text).is_none() {
        define(
            w,
            if outer.has("readonly") { NodeKind::Constant } else { NodeKind::Variable },
            name,
            node,
            Space::VALUE,
        );
    }
    ExprId::UNKNOWN
}

fn command(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match (node.field("name").and_then(Node::first).filter(|name| name.is("word")), node.field("argument")) {
        (Some(name), Some(path)) if matches!(name.text(), "source" | ".") => {
            let script = names::import(w, path);
            w.glob(script, BindingFlags::empty());
        }
        (Some(name), _) => {
            let callee = w.callee_with(None, |w| w.name(name, Space::FUNCTION));
            w.call_with(callee, &[]);
        }
        _ => {}
    }
    w.visit(node)
}
