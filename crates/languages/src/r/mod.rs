//! R. The files of a package, or those that a session sources, share one scope.

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{DeclKind, ExprId, NodeKind, Space, SymbolFlags};
use codegraph_resolve::Rules;

use crate::language::{Language, Reader, linked};
use crate::shared::text::unquoted;
use crate::shared::{NO_LIBRARY, names, packages, paths};

pub static R: Language = Language {
    id: "r",
    extensions: &["r"],
    grammar: Some("r"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("r", tree_sitter_r::LANGUAGE), dialect: None },
    rules: &RULES,
};

static RULES: Rules = Rules { import: paths::sourced, labels: paths::label_by_name, ..Rules::plain("r", &NO_LIBRARY) };

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("comment", Role::Comment),
        ("program", Role::Hook(packages::global_file)),
        ("binary_operator", Role::Hook(assignment)),
        ("function_definition", Role::Hook(closure)),
        ("call", Role::Hook(call)),
        ("argument", Role::Hook(argument)),
        ("for_statement", Role::Hook(for_loop)),
        ("identifier", Role::Name(Space::TERM)),
        ("extract_operator", Role::Member("lhs", "rhs", Space::TERM)),
        ("namespace_operator", Role::Skip),
    ]],
    hoists: true,
    ..Syntax::PLAIN
};

fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    // The tree has no node for `=`.
    let is_assigned = matches!(node.operator(), "<-" | "<<-") || node.tokens().count() == 2;
    let name = node.field("lhs").filter(|name| is_assigned && matches!(name.kind(), "identifier" | "string"));
    let (Some(name), Some(value)) = (name, node.field("rhs")) else { return w.visit(node) };
    let (is_function, text) = (value.is("function_definition"), w.facts.intern(unquoted(name.text())));
    if !is_function && (w.in_function() || w.defined(w.scope(), text).is_some()) {
        w.lower(value);
        // A call passes over variables that are not functions.
        if w.in_function() {
            w.declare(name, ExprId::UNKNOWN, ExprId::UNKNOWN, Space::VALUE);
        }
        return ExprId::UNKNOWN;
    }
    let decl = w.define_as(
        if is_function { NodeKind::Function } else { NodeKind::Variable },
        unquoted(name.text()),
        name,
        node,
    );
    w.mark(decl, SymbolFlags::EXPORTED, w.comment_of(node).contains("@export"));
    w.bind_decl(decl, if is_function { Space::TERM } else { Space::VALUE });
    w.within(decl, |w| if is_function { body(w, value) } else { w.lower(value) })
}

/// A function that is passed by name, as a class's methods are, is a symbol.
fn argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let is_listed =
        || node.ancestors().nth(1).and_then(|call| call.field("function")).is_some_and(|name| name.text() == "list");
    match (node.field("name"), node.field("value")) {
        (Some(name), Some(code)) if code.is("function_definition") && is_listed() => {
            let decl = w.define(NodeKind::Method, name, node);
            w.within(decl, |w| body(w, code))
        }
        (_, value) => w.lower(value),
    }
}

fn closure(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let decl = w.anonymous(DeclKind::Function);
    w.within(decl, |w| body(w, node))
}

fn body(w: &mut Walker<'_>, function: Node<'_>) -> ExprId {
    for parameter in function.items("parameters") {
        w.lower(parameter.field("default"));
        parameter.field("name").inspect(|&name| w.declare(name, ExprId::UNKNOWN, ExprId::UNKNOWN, Space::TERM));
    }
    w.lower(function.field("body"));
    ExprId::UNKNOWN
}

fn for_loop(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.field("variable").inspect(|&name| w.declare(name, ExprId::UNKNOWN, ExprId::UNKNOWN, Space::VALUE));
    w.visit(node)
}

fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return w.visit(node) };
    if let Some(path) = node
        .items("arguments")
        .next()
        .and_then(Node::last)
        .filter(|path| function.text() == "source" && path.is("string"))
    {
        return names::import(w, path);
    }
    let callee = w.callee_with(Some(function).filter(|name| name.is("identifier")), |w| {
        if function.is("identifier") { w.name(function, Space::FUNCTION) } else { w.lower(function) }
    });
    w.lower(node.field("arguments"));
    w.call_with(callee, &[]);
    ExprId::UNKNOWN
}
