//! Expressions, types and the statements that declare variables.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{Expr, ExprId, Space};

use super::declarations;
use crate::shared::names::{self, CALLED, OBJECT};
use crate::shared::{definitions, flow, functions};

pub fn written(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(first) = node.first() else { return ExprId::UNKNOWN };
    match first.text() {
        "void" => w.add(Expr::Null),
        "dynamic" => ExprId::UNKNOWN,
        _ if !first.is("type_identifier") => w.lower(first),
        _ => {
            let named = names::path(w, node.children().filter(|part| part.is("type_identifier")), Space::TYPE);
            w.apply(named, node.child("type_arguments").into_iter().flat_map(Node::children))
        }
    }
}

/// `R Function(A)`, or the older `R name(A a)`.
pub fn function_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::function_type(w, |w| {
        declarations::parameters(w, node.child("formal_parameter_list"))
            .into_iter()
            .for_each(|parameter| parameter.take(w));
        for parameter in node.child("parameter_type_list").into_iter().flat_map(Node::children) {
            let value = w.lower_type(parameter.descendants().find(|part| part.is("type")));
            w.parameter(value, Arity::Required);
        }
        w.lower_type(node.child("type"))
    })
}

pub fn list(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let stated = node.child("type_arguments");
    let items = w.lower_each(node.children().filter(|&item| Some(item) != stated));
    let item = if stated.is_some() { w.lower_type(stated.and_then(Node::first)) } else { w.either(&items) };
    w.builtin("List", &[item])
}

fn property(w: &mut Walker<'_>, owner: ExprId, name: Node<'_>) -> ExprId {
    let (own, added) =
        (names::member(w, owner, name.text(), OBJECT, Space::FUNCTION), names::extending(w, owner, name.text()));
    let value = names::or(w, own, added);
    names::mention(w, name, value)
}

pub fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("property") else {
        return w.value_of(node, node.first().filter(|&only| Some(only) == node.last()));
    };
    let owner = w.lower(node.first());
    property(w, owner, name)
}

fn send<'t>(
    w: &mut Walker<'_>,
    owner: ExprId,
    name: Node<'_>,
    types: Option<Node<'_>>,
    arguments: impl Iterator<Item = Node<'t>>,
) -> ExprId {
    let callee = w.callee_with(None, |w| {
        let method = names::method(w, owner, name.text(), CALLED);
        names::mention(w, name, method);
        w.apply(method, types.into_iter().flat_map(Node::children))
    });
    names::invoke(w, Some(name), callee, arguments)
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(whole) = node.field("function") else { return w.visit(node) };
    let types = whole.field("type_arguments");
    let function = whole.field("function").filter(|_| types.is_some()).unwrap_or(whole);
    if let Some(name) = function.field("property") {
        let owner = w.lower(function.first());
        return send(w, owner, name, types, node.items("arguments"));
    }
    let name = Some(function).filter(|name| name.is("identifier"));
    let callee = w.callee_with(None, |w| {
        let value = name.map(|name| names::called(w, name, CALLED)).unwrap_or_else(|| w.lower(function));
        w.apply(value, types.into_iter().flat_map(Node::children))
    });
    names::invoke(w, name, callee, node.items("arguments"))
}

/// Each section starts again from the object, which is the value of the whole.
pub fn cascade(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let object = w.lower(node.first());
    for section in node.children().skip(1) {
        section.children().for_each(|part| _ = cascaded(w, object, part));
    }
    object
}

fn cascaded(w: &mut Walker<'_>, object: ExprId, node: Node<'_>) -> ExprId {
    if !node.kind().starts_with("cascade_") {
        return w.lower(node);
    }
    let inner = node.first().filter(|inner| inner.kind().starts_with("cascade_"));
    let owner = inner.map_or(object, |inner| cascaded(w, object, inner));
    match (node.field("property").or(node.child("identifier")), node.field("arguments")) {
        (Some(name), Some(arguments)) => send(w, owner, name, node.child("type_arguments"), arguments.children()),
        (Some(name), None) => property(w, owner, name),
        (None, _) => {
            w.lower_each(node.children().filter(|&part| Some(part) != inner));
            ExprId::UNKNOWN
        }
    }
}

/// In `new a.b()`, the last name is a constructor's unless it starts with a capital.
pub fn construct(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = node.child("type").unwrap_or(node);
    let mut parts: Vec<Node<'_>> = written.children().filter(|part| part.is("type_identifier")).collect();
    let is_named = |name: &mut Node<'_>| !name.text().trim_start_matches('_').starts_with(char::is_uppercase);
    let named = node.field("constructor").or_else(|| parts.pop_if(is_named));
    let class = |w: &mut Walker<'_>| {
        let class = names::path(w, parts.iter().copied(), Space::TYPE);
        w.apply(class, written.child("type_arguments").into_iter().flat_map(Node::children))
    };
    let Some(name) = named else {
        let callee = w.callee_with(None, class);
        return w.construct(callee, node.items("arguments"));
    };
    let class = class(w);
    send(w, class, name, None, node.items("arguments"))
}

pub fn named_argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::argument(w, node, node.first().and_then(Node::first), node.last())
}

pub fn closure(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::closure(w, node, |w, expected| {
        for written in declarations::each_parameter(node.child("formal_parameter_list")) {
            functions::closure_parameter(w, expected, written.child("identifier"), written.child("type"));
        }
        w.lower_result(node.field("body"))
    })
}

pub fn locals(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    for variable in [node].into_iter().chain(node.children().filter(|child| child.is("initialized_identifier"))) {
        definitions::local(w, variable.field("name"), node.child("type"), variable.field("value"));
    }
    ExprId::UNKNOWN
}

pub fn for_loop(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let Some(name) = node.field("name") else { return w.visit(node) };
        let (declared, item) = (w.lower_type(node.child("type")), names::element_of(w, node.field("value")));
        w.declare(name, declared, item, Space::VALUE);
        w.lower(node.last())
    })
}

pub fn catch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let caught = w.quietly(|w| w.lower_type(node.before().next().filter(|written| written.is("type"))));
    for (index, name) in node.children().enumerate() {
        w.declare(name, if index == 0 { caught } else { ExprId::UNKNOWN }, ExprId::UNKNOWN, Space::VALUE);
    }
    ExprId::UNKNOWN
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(condition) = node.field("condition").filter(|_| !node.has("case")) else {
        return w.block(|w| w.visit(node));
    };
    flow::branches(w, assume, [(Some(condition), node.field("consequence"))], node.field("alternative"), |w, body| {
        body.map_or(ExprId::UNKNOWN, |body| if body.is("block") { w.visit(body) } else { w.lower(body) })
    })
}

fn assume(w: &mut Walker<'_>, condition: Node<'_>, holds: bool) {
    match condition.child("type_test") {
        Some(test) if holds != test.text().starts_with("is!") => flow::narrow(w, condition.first(), test.last()),
        _ => flow::assume_operands(w, assume, condition, holds),
    }
}

pub fn logical(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    flow::short_circuit(w, assume, node, node.is("logical_and_expression"));
    w.builtin("bool", &[])
}
