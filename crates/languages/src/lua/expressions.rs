//! Calls, functions' bodies, loops, and Luau's types.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, DeclKind, Expr, ExprId, NodeKind, Space};

use super::modules;
use crate::shared::{functions, names};

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut arguments = node.items("arguments");
    match (node.field("name").map_or("", Node::text), arguments.clone().next()) {
        ("require", Some(module)) => modules::require(w, module),
        ("setmetatable", Some(_)) => {
            // A metatable is mostly its own `__index`.
            let (object, meta) = (w.lower(arguments.next()), w.lower(arguments.next()));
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
        let declared = written_type(w, name.next().filter(|_| name != parameter));
        let value = if name.text() == "self" { w.both(&[receiver, declared]) } else { declared };
        w.declare(name, ExprId::UNKNOWN, value, Space::TERM);
    }
    let stated = code.field("parameters").and_then(Node::next).filter(|next| next.field_name() != "body");
    let result = written_type(w, stated);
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

/// A value of a Luau type, if that is a name. A type is bound apart from the variable that often has its name.
pub fn written_type(w: &mut Walker<'_>, node: Option<Node<'_>>) -> ExprId {
    let Some(node) = node else { return ExprId::UNKNOWN };
    let named = match (node.kind(), node.first(), node.last()) {
        ("identifier", ..) => w.name(node, Space::TYPE),
        ("field_type", Some(module), Some(name)) => {
            let module = w.lower(module);
            w.member(module, name, Space::TYPE)
        }
        ("generic_type" | "optional_type", first, _) => return written_type(w, first),
        _ => ExprId::UNKNOWN,
    };
    w.instance(named)
}

pub fn type_definition(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name").map(|name| name.first().unwrap_or(name)) else { return ExprId::UNKNOWN };
    let decl = w.define(NodeKind::TypeAlias, name, node);
    let (text, alias) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
    w.forget(w.scope(), text, decl);
    w.bind(text, alias, Space::TYPE, BindingFlags::PRIVATE);
    w.bind_in(DeclId::FILE, name.text(), alias, Space::EXPORT, BindingFlags::empty());
    // By convention a class's type has the name of its table.
    w.decl(decl).value = w.on_behalf_of(decl, |w| {
        let (stated, table) = (written_type(w, node.last()), w.peek(name.text(), Space::VALUE));
        if stated.is_known() { stated } else { w.unary(|table| Expr::Or(ExprId::UNKNOWN, table), table) }
    });
    ExprId::UNKNOWN
}

pub fn cast(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let sides = [w.lower(node.first()), written_type(w, node.last())];
    w.both(&sides)
}
