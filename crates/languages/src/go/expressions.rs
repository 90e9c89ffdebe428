//! Expressions and container types.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{EdgeKind, Expr, ExprId, Space};

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let function = node.field("function");
    if function.is_some_and(|name| matches!(name.text(), "new" | "make") && !w.is_local(name, Space::ANY)) {
        let made = w.lower_each(node.items("arguments")).first().copied().unwrap_or_default();
        return w.instance(made);
    }
    let callee = w.callee_with(function.filter(|name| name.is("identifier")), |w| {
        let callee = w.lower(function);
        w.apply(callee, node.items("type_arguments"))
    });
    w.call(callee, node.items("arguments"))
}

/// The grammar cannot tell `F[T](x)` from a conversion, and calling a type converts anyway.
pub fn conversion(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.field("type").is_some_and(|written| written.is("generic_type")) {
        let callee = w.callee(node.field("type"));
        return w.call(callee, node.field("operand"));
    }
    w.lower(node.field("operand"));
    w.lower_type(node.field("type"))
}

pub fn index(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let operand = w.lower(node.first());
    w.apply(operand, node.children().skip(1))
}

pub fn unary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let operand = w.lower(node.field("operand"));
    if node.operator() == "<-" { w.unary(Expr::Await, operand) } else { operand }
}

/// An untyped constant takes the type of the other side.
pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (left, right) = (w.lower(node.field("left")), w.lower(node.field("right")));
    match node.operator() {
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => w.builtin("bool", &[]),
        _ if matches!(w.facts.expr(left), Expr::Builtin(..)) => right,
        _ => left,
    }
}

pub fn container(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.field("length"));
    let (name, parts) = match node.kind() {
        "map_type" => ("map", vec![w.lower_type(node.field("key")), w.lower_type(node.field("value"))]),
        "channel_type" => ("chan", vec![w.lower_type(node.field("value"))]),
        _ => ("slice", vec![w.lower_type(node.field("element"))]),
    };
    w.builtin(name, &parts)
}

pub fn composite(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = node.field("type");
    let made = w.lower_as(written, EdgeKind::Instantiates);
    let made = w.instance(made);
    node.field("body").inspect(|&body| elements(w, body, made, written));
    made
}

/// Lowers the parts of a literal of the value `made`, whose type is `written` if that can be seen.
fn elements(w: &mut Walker<'_>, body: Node<'_>, made: ExprId, written: Option<Node<'_>>) {
    let inner = written.and_then(|written| written.field("element").or(written.field("value")));
    for element in body.children() {
        let key = element.field("key").and_then(Node::first);
        let field = key.filter(|key| key.is("identifier") && inner.is_none());
        match (field, key) {
            (Some(field), _) => _ = w.member(made, field, Space::ANY),
            (None, Some(key)) if key.is("literal_value") => elements(w, key, ExprId::UNKNOWN, None),
            _ => _ = w.lower(key),
        }
        match element.field("value").unwrap_or(element).first() {
            Some(nested) if nested.is("literal_value") => {
                let held = w.unary(Expr::Index, made);
                elements(w, nested, held, inner);
            }
            value => _ = w.lower(value),
        }
    }
}
