//! Expressions.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{Expr, ExprId, Space};

use super::types;
use crate::shared::names::{self, CALLED, OBJECT};
use crate::shared::{definitions, functions};

pub fn name(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.text() == "Self" { types::own_type(w) } else { names::read(w, node) }
}

fn member_name(node: Node<'_>) -> Option<Node<'_>> {
    node.field("suffix").map_or(node.field("target"), Node::last)
}

/// `.name` is a member of the type that is expected.
fn is_implicit(node: Node<'_>) -> bool {
    node.is("prefix_expression") && node.text().starts_with('.') && !node.text().starts_with("..")
}

fn expected_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = w.expected(node);
    let expected = w.unary(Expr::Inferred, expected);
    w.unary(Expr::TypeOf, expected)
}

pub fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = w.lower(node.field("target"));
    let Some(name) = member_name(node).filter(|name| name.text() != "self") else { return owner };
    let value = names::member(w, owner, name.text(), OBJECT, Space::FUNCTION);
    names::mention(w, name, value)
}

pub fn prefixed(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("target").filter(|name| is_implicit(node) && name.is("simple_identifier")) else {
        return w.value_of(node, node.field("target"));
    };
    let owner = expected_type(w, node);
    w.member(owner, name, Space::TERM);
    implicit_value(w, name)
}

/// An implicit member takes its type from the overload that is chosen, so only its name can help to choose one.
fn implicit_value(w: &mut Walker<'_>, name: Node<'_>) -> ExprId {
    match name.text() {
        "init" | "none" | "some" => ExprId::UNKNOWN,
        name => w.builtin(&format!(".{name}"), &[]),
    }
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(mut function), Some(last)) = (node.first(), node.last()) else { return ExprId::UNKNOWN };
    let mut suffixes = vec![last];
    if last.text().starts_with('[') {
        let items = w.lower(function);
        w.lower(last);
        return w.unary(Expr::Index, items);
    }
    if function.is("call_expression") && last.text().starts_with('{') {
        suffixes.splice(0..0, function.last());
        function = function.first().unwrap_or(function);
    }
    // The grammar reads `a + b.c()` as a call of `a + b.c`.
    while let Some(right) = function.last().filter(|_| is_operation(function)) {
        w.lower_each(function.children().filter(|&operand| operand != right));
        function = right;
    }
    let arguments = suffixes.into_iter().flat_map(Node::children).flat_map(|part| {
        let list = Some(part).filter(|part| part.is("value_arguments"));
        list.into_iter().flat_map(Node::children).chain(Some(part).filter(|part| part.is("lambda_literal")))
    });
    let implicit = is_implicit(function).then(|| expected_type(w, node));
    let name = if function.is("simple_identifier") { Some(function) } else { member_name(function) };
    let owner = implicit.or_else(|| function.is("navigation_expression").then(|| w.lower(function.field("target"))));
    let is_delegation =
        function.first().is_some_and(|own| matches!(own.kind(), "self_expression" | "super_expression"));
    let value = match (owner, name) {
        (Some(own), Some(keyword)) if keyword.text() == "init" && is_delegation => {
            functions::delegate(w, keyword, own, arguments);
            own
        }
        (Some(class), Some(keyword)) if keyword.text() == "init" => {
            let callee = w.callee_with(Some(keyword).filter(|_| class.is_known()), |_| class);
            w.construct(callee, arguments)
        }
        (Some(owner), Some(name)) => {
            let callee = w.callee_with(None, |w| {
                let method = names::member(w, owner, name.text(), CALLED, Space::VALUE);
                names::mention(w, name, method)
            });
            names::invoke(w, Some(name), callee, arguments)
        }
        (None, Some(name)) if name == function && name.text() != "Self" => {
            let callee = w.callee_with(None, |w| names::called(w, name, CALLED));
            names::invoke(w, Some(name), callee, arguments)
        }
        _ => {
            let callee = w.callee_with(Some(function).filter(|own| own.text() == "Self"), |w| w.lower(function));
            names::invoke(w, Some(function), callee, arguments)
        }
    };
    implicit.and(name).map_or(value, |name| implicit_value(w, name))
}

fn is_operation(node: Node<'_>) -> bool {
    node.field("rhs").is_some()
        || matches!(
            node.kind(),
            "try_expression" | "await_expression" | "nil_coalescing_expression" | "range_expression"
        )
        || matches!(node.kind(), "ternary_expression" | "prefix_expression") && !is_implicit(node)
}

pub fn argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::argument(w, node, node.field("name"), node.field("value"))
}

pub fn closure(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let closure = functions::closure(w, node, |w, expected| {
        for capture in node.items("captures").filter(|capture| capture.field("value").is_some()) {
            definitions::local(w, capture.field("name"), None, capture.field("value"));
        }
        let signature = node.field("type");
        match signature.and_then(|signature| signature.child("lambda_function_type_parameters")) {
            Some(list) => list.children().for_each(|written| {
                _ = functions::closure_parameter(w, expected, written.field("name"), types::written(written))
            }),
            None => functions::implicit_parameters(w, expected, &["$0", "$1"]),
        }
        let result = w.lower_type(signature.and_then(types::written));
        w.result(result);
        w.lower_result(node.child("statements"))
    });
    match node.parent().filter(|outer| outer.kind().ends_with("_suffix")) {
        Some(_) => {
            let label = node.before().next().filter(|label| label.is("simple_identifier"));
            functions::named(w, label.map_or(Expr::TRAILING, Node::text), closure)
        }
        None => closure,
    }
}

pub fn tuple(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.children().count() == 1 {
        return w.value_of(node, node.first());
    }
    let parts = w.lower_each(node.fields("value"));
    w.group(Expr::Tuple, &parts)
}

pub fn array(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = w.expected(node);
    let expected = w.unary(Expr::Element, expected);
    let items: Vec<ExprId> = node.children().map(|item| w.lower_expecting(item, expected)).collect();
    // A literal can stand for a set or any other collection, so an empty one tells nothing.
    let item = w.either(&items);
    if item.is_known() { w.builtin("Array", &[item]) } else { item }
}

pub fn comparison(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    names::assignment(w, node);
    w.builtin("Bool", &[])
}

pub fn jump(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.has("return") {
        let value = w.lower_result(node.field("result"));
        w.returns(value);
    } else if node.has("throw_keyword") {
        w.visit(node);
    }
    w.exit()
}
