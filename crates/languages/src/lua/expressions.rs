//! Calls, functions' bodies, and loops.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{DeclKind, Expr, ExprId, Space};

use super::{modules, tables, types};
use crate::shared::{functions, names};

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut arguments = node.items("arguments");
    match (node.field("name").map_or("", Node::text), arguments.clone().next()) {
        ("require", Some(module)) => modules::require(w, module),
        ("setmetatable", Some(_)) => {
            // A metatable is mostly its own `__index`.
            let (object, meta) = (w.lower(arguments.next()), w.lower(arguments.next()));
            tables::lend_fields(w, node.items("arguments").nth(1), object);
            let index = w.implied_member(meta, "__index", Space::TERM);
            w.both(&[object, index, meta])
        }
        _ => {
            let callee = w.callee(node.field("name"));
            w.call(callee, arguments)
        }
    }
}

/// Lowers a function's parameters and code. `receiver` is the table that it is a member of.
pub fn body(w: &mut Walker<'_>, code: Node<'_>, receiver: ExprId, is_method: bool) {
    if is_method {
        w.alias("self", receiver, Space::TERM);
    }
    w.parameter(ExprId::UNKNOWN, Arity::Variadic);
    for parameter in code.items("parameters") {
        let name = parameter.first().unwrap_or(parameter);
        let declared = types::written(w, name.next().filter(|_| name != parameter));
        let value = if name.text() == "self" { w.both(&[receiver, declared]) } else { declared };
        w.declare(name, ExprId::UNKNOWN, value, Space::TERM);
    }
    let stated = code.field("parameters").and_then(Node::next).filter(|next| next.field_name() != "body");
    let result = types::written(w, stated);
    code.field("body").inspect(|&block| _ = w.visit(block));
    functions::finish(w, result);
}

pub fn closure(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let decl = w.anonymous(DeclKind::Function);
    w.within(decl, |w| body(w, node, ExprId::UNKNOWN, false));
    w.add(Expr::Decl(decl))
}

pub fn for_loop(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(clause) = node.field("clause") else { return w.visit(node) };
    w.block(|w| {
        let source = clause.child("expression_list").and_then(Node::first);
        let iterated =
            source.filter(|call| call.text().starts_with("ipairs(")).and_then(|call| call.items("arguments").next());
        let item = names::element_of(w, iterated);
        w.lower_each(clause.children().skip(1).filter(|_| iterated.is_none()));
        for (index, name) in clause.child("variable_list").unwrap_or(clause).fields("name").enumerate() {
            w.declare(name, ExprId::UNKNOWN, if index == 1 { item } else { ExprId::UNKNOWN }, Space::TERM);
        }
        w.lower(node.field("body"))
    })
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let sides = w.lower_each(node.children());
    match node.operator() {
        "or" => w.both(&sides),
        "and" => sides.last().copied().unwrap_or_default(),
        ".." => w.builtin("string", &[]),
        _ => w.builtin("number", &[]),
    }
}
