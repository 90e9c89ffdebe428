//! Expressions and types.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{EdgeKind, Expr, ExprId, Space};

use crate::shared::functions;
use crate::shared::names::{self, CALLED};

pub fn primitive(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.text().split_whitespace().next().unwrap_or_default() {
        "uint" => w.builtin("uint256", &[]),
        "int" => w.builtin("int256", &[]),
        name => w.builtin(name, &[]),
    }
}

pub fn named_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    names::path(w, node.children(), Space::TYPE)
}

pub fn written(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.has("function") {
        return ExprId::UNKNOWN;
    }
    w.lower(node.field("key_type"));
    let Some(held) = node.field("value_type").or(node.child("type_name")) else { return w.lower(node.first()) };
    let held = w.lower_type(held);
    w.builtin("Array", &[held])
}

pub fn local(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let declared = w.lower_type(node.field("type"));
    node.field("name").inspect(|&name| w.declare(name, declared, ExprId::UNKNOWN, Space::VALUE));
    declared
}

/// An expression without the nodes that only wrap it.
fn bare(node: Node<'_>) -> Node<'_> {
    let inner = |node: &Node<'_>| matches!(node.kind(), "expression" | "struct_expression");
    std::iter::successors(Some(node), |node| node.first().filter(|_| inner(node))).last().unwrap_or(node)
}

/// The grammar reads `a + b.c` as a member of `a + b`.
fn object(w: &mut Walker<'_>, member: Node<'_>) -> ExprId {
    let Some(mut object) = member.first().map(bare) else { return ExprId::UNKNOWN };
    while let Some(right) =
        object.last().filter(|_| matches!(object.kind(), "binary_expression" | "ternary_expression"))
    {
        w.lower_each(object.children().filter(|&operand| operand != right));
        object = bare(right);
    }
    match object.text() {
        "this" => w.this(),
        "super" => names::supertypes(w, object),
        _ => w.lower(object),
    }
}

pub fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = object(w, node);
    node.field("property").map_or(ExprId::UNKNOWN, |name| w.member(owner, name, Space::ANY))
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(mut function) = node.first().filter(|first| !first.is("revert_arguments")).map(bare) else {
        return w.visit(node);
    };
    while let Some(right) =
        function.last().filter(|_| matches!(function.kind(), "binary_expression" | "unary_expression"))
    {
        w.lower_each(function.children().filter(|&operand| operand != right));
        function = bare(right);
    }
    let arguments = node.child("revert_arguments").unwrap_or(node).children().filter(|child| child.is("call_argument"));
    // In `f({a: 1, b: 2})` one node holds all the arguments.
    let arguments =
        arguments.flat_map(|one| if one.has("call_struct_argument") { one.children().collect() } else { vec![one] });
    let callee = w.callee_with(None, |w| match function.field("property") {
        Some(name) => {
            let owner = object(w, function);
            let method = names::method(w, owner, name.text(), CALLED);
            names::mention(w, name, method)
        }
        None => w.lower(function),
    });
    // `Contract(address)` only converts, and runs no constructor.
    let name = function.field("property").unwrap_or(function);
    let is_conversion = node.is("call_expression")
        && name.is("identifier")
        && name.text().starts_with(char::is_uppercase)
        && arguments.clone().count() == 1;
    if is_conversion && !name.text().contains('_') {
        w.lower_each(arguments);
        w.relabel(callee, EdgeKind::References, callee.value);
        return w.unary(Expr::Instance, callee.value);
    }
    w.call(callee, arguments)
}

pub fn named_argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::argument(w, node, node.field("name"), node.field("value"))
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let sides = w.lower_each(node.children());
    let number = w.builtin("number", &[]);
    match node.operator() {
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => w.builtin("bool", &[]),
        _ => sides.into_iter().find(|&side| side != number).unwrap_or(number),
    }
}
