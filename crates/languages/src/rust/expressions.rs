//! Expressions that no plain role describes.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{Decl, DeclKind, EdgeKind, Expr, ExprId, Space};

use super::{attributes, patterns, uses};

pub fn block(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| attributes::items(w, node))
}

pub fn receiver(w: &mut Walker<'_>, _: Node<'_>) -> ExprId {
    w.peek("self", Space::VALUE)
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = w.expected(node);
    let first = w.block(|w| {
        w.lower(node.field("condition"));
        w.lower_expecting(node.field("consequence"), expected)
    });
    let second = w.lower_expecting(node.field("alternative"), expected);
    w.both(&[first, second])
}

/// A variable that was declared without a value, or with one as bare as `None`, gets its type from a later one.
pub fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let target = w.lower(node.field("left"));
    let value = w.lower_expecting(node.field("right"), target);
    if let Some(name) = node.field("left").filter(|name| name.is("identifier") && w.is_local(*name, Space::VALUE)) {
        let first =
            if let Expr::Inferred(first) = w.facts.expr(target) { w.facts.expr(first) } else { w.facts.expr(target) };
        if matches!(first, Expr::Unknown | Expr::Name(..)) {
            w.assign(name, ExprId::UNKNOWN, value);
        }
    }
    ExprId::UNKNOWN
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(written) = node.field("function") else { return w.visit(node) };
    let function =
        Some(written).filter(|generic| generic.is("generic_function")).and_then(Node::first).unwrap_or(written);
    if let ("Default::default", Some(name)) = (function.text(), function.field("name")) {
        let wanted = w.expected(node);
        let wanted = w.unary(Expr::TypeOf, wanted);
        let callee = w.callee_with(None, |w| w.member(wanted, name, Space::FUNCTION));
        return w.call_with(callee, &[]);
    }
    let callee = w.callee_with(Some(function).filter(|name| name.is("identifier")), |w| {
        let callee = match function.field("field").filter(|name| name.is("field_identifier")) {
            Some(method) => {
                let receiver = w.lower(function.field("value"));
                w.member(receiver, method, Space::FUNCTION)
            }
            None => w.lower(function),
        };
        w.apply(callee, written.items("type_arguments").filter(|argument| !argument.is("lifetime")))
    });
    w.call(callee, node.items("arguments").filter(|argument| !argument.is("attribute_item")))
}

pub fn record(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let callee = w.callee_with(Some(name).filter(|name| name.text() == "Self"), |w| uses::type_path(w, name));
    let made = w.instance(callee.value);
    w.relabel(callee, EdgeKind::Instantiates, callee.value);
    for field in node.items("body") {
        match field.field("field") {
            Some(name) => {
                let expected = w.member(made, name, Space::FIELD);
                w.lower_expecting(field.field("value"), expected);
            }
            None => _ = w.lower_expecting(field.last(), made),
        }
    }
    made
}

/// References are left out, so one `*` changes nothing. A second must go through a smart pointer.
pub fn unary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let operand = w.lower(node.first());
    if !node.text().starts_with("**") {
        return operand;
    }
    let target = w.implied_call(operand, Decl::DEREF, &[]);
    w.both(&[target, operand])
}

pub fn index(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let container = w.lower_each(node.children()).first().copied().unwrap_or_default();
    if node.has("range_expression") { container } else { w.unary(Expr::Index, container) }
}

pub fn closure(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (expected, decl) = (w.expected(node), w.anonymous(DeclKind::Function));
    w.within(decl, |w| {
        for parameter in node.field("parameters").into_iter().flat_map(Node::tokens).filter(|token| !token.is("|")) {
            let written = parameter.field("type").filter(|_| parameter.is("parameter"));
            let declared = w.lower_type(written);
            let value = if declared.is_known() { declared } else { w.expected_parameter(expected) };
            w.parameter(declared, Arity::Required);
            patterns::bind(
                w,
                if written.is_some() { parameter.field("pattern") } else { Some(parameter) },
                value,
                declared.is_known(),
            );
        }
        let declared = w.lower_type(node.field("return_type"));
        w.result(declared);
        w.expect_result(expected);
        let value = w.lower_result(node.field("body"));
        w.returns(value);
        w.infer_result("Iterator", None);
    });
    w.add(Expr::Decl(decl))
}

pub fn async_block(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = w.lower(node.first());
    w.builtin("Future", &[value])
}
