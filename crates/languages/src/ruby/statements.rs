//! Assignments, and statements that have a value.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclFlags, DeclKind, Expr, ExprId, NodeKind, Space, Visibility};

use crate::shared::{definitions, flow, names};

pub fn field(w: &mut Walker<'_>, name: Node<'_>) -> ExprId {
    let own = w.this();
    w.implied_member(own, name.text(), Space::FIELD)
}

/// Declares a parameter, or the several in its parentheses.
pub fn declare(w: &mut Walker<'_>, target: Node<'_>, value: ExprId) {
    if target.is("identifier") {
        return w.declare(target, ExprId::UNKNOWN, value, Space::VALUE);
    }
    for (index, inner) in target.children().enumerate() {
        let part = names::part(w, value, index);
        declare(w, inner, part);
    }
}

pub fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(target), right) = (node.field("left"), node.field("right")) else { return w.visit(node) };
    if target.is("constant") && !w.in_function() {
        let decl = w.define(NodeKind::Constant, target, node);
        definitions::modify(w, decl, [], Visibility::Public);
        w.bind_decl(decl, Space::VALUE);
        definitions::initialize(w, decl, None, right);
        return ExprId::UNKNOWN;
    }
    let value = w.lower(right);
    if node.is("assignment") || node.has("||=") {
        bind(w, target, value);
    } else {
        w.lower(target);
    }
    value
}

fn bind(w: &mut Walker<'_>, target: Node<'_>, value: ExprId) {
    match (target.kind(), w.enclosing_type()) {
        ("identifier", _) => w.assign(target, ExprId::UNKNOWN, value),
        ("instance_variable" | "class_variable", Some(class)) => {
            let name = w.facts.intern(target.text());
            let decl = w.hidden(DeclKind::Variable, name);
            w.decl(decl).parent = class;
            w.decl(decl).value = value;
            w.flag(decl, DeclFlags::INFERRED);
            let field = w.add(Expr::Decl(decl));
            w.bind_in(class, target.text(), field, Space::FIELD, BindingFlags::empty());
        }
        ("left_assignment_list" | "destructured_left_assignment" | "rest_assignment", _) => {
            for (index, inner) in target.children().enumerate() {
                let part = names::part(w, value, index);
                bind(w, inner, part);
            }
        }
        _ => _ = w.lower(target),
    }
}

/// The value of a body is that of its last statement before any `rescue`.
pub fn body(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.value_of(node, node.children().take_while(|part| !matches!(part.kind(), "rescue" | "ensure" | "else")).last())
}

pub fn for_loop(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let item = names::element_of(w, node.field("value").and_then(Node::first));
    node.field("pattern").inspect(|&target| bind(w, target, item));
    w.block(|w| w.lower(node.field("body")))
}

pub fn rescue(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let classes: Vec<ExprId> = node.items("exceptions").map(|class| w.lower_type(class)).collect();
        let error = w.either(&classes);
        node.items("variable").for_each(|target| bind(w, target, error));
        w.lower(node.field("body"))
    })
}

/// The names in a pattern are new variables.
pub fn pattern_arm(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let pattern = node.field("pattern").into_iter().flat_map(|pattern| pattern.descendants().chain([pattern]));
        for name in pattern.filter(|name| matches!(name.kind(), "identifier" | "hash_key_symbol")) {
            w.declare(name, ExprId::UNKNOWN, ExprId::UNKNOWN, Space::VALUE);
        }
        w.value_of(node, node.last())
    })
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let test = if node.is("unless") { deny } else { assume };
    let arm = (node.field("condition"), node.field("consequence"));
    flow::branches(w, test, [arm], node.field("alternative"), |w, body| w.lower(body))
}

pub fn modifier(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let test = if node.is("unless_modifier") { deny } else { assume };
    flow::branches(w, test, [(node.field("condition"), node.field("body"))], None, |w, body| w.lower(body))
}

pub fn case(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.field("value"));
    let arms = w.lower_each(node.children().filter(|arm| arm.field_name() != "value"));
    w.either(&arms)
}

fn assume(w: &mut Walker<'_>, condition: Node<'_>, holds: bool) {
    match condition.field("method").map(Node::text) {
        Some("is_a?" | "kind_of?" | "instance_of?") if holds => {
            let class = condition.items("arguments").next().filter(|class| class.is_path());
            flow::narrow(w, condition.field("receiver").filter(|name| name.is("identifier")), class);
        }
        _ => flow::assume_operands(w, assume, condition, holds),
    }
}

fn deny(w: &mut Walker<'_>, condition: Node<'_>, holds: bool) {
    assume(w, condition, !holds);
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.operator() {
        "&&" | "and" => flow::short_circuit(w, assume, node, true),
        "||" | "or" => flow::short_circuit(w, assume, node, false),
        _ => w.visit(node),
    }
}
