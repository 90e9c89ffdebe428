//! Statements that declare variables.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{Expr, ExprId, NodeKind, Space};
use smallvec::SmallVec;

use super::declarations::define;

/// The values for `count` names: one each, or the parts of a single call.
fn spread<'t>(
    w: &mut Walker<'_>,
    count: usize,
    nodes: impl Iterator<Item = Node<'t>> + Clone,
) -> SmallVec<[ExprId; 8]> {
    let values = w.lower_each(nodes.clone());
    // The grammar takes `F[T](x)` for a conversion.
    let is_call = |node: Node<'t>| node.is("call_expression") || node.is("type_conversion_expression");
    match values[..] {
        [whole] if count > 1 && nodes.into_iter().all(is_call) => {
            (0..count as u32).map(|index| w.unary(|whole| Expr::Part(whole, index), whole)).collect()
        }
        _ => values,
    }
}

pub fn variables(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let names = node.fields("name");
    let kind = if node.is("const_spec") { NodeKind::Constant } else { NodeKind::Variable };
    let stored =
        if w.in_function() { Vec::new() } else { names.clone().map(|name| define(w, kind, name, node)).collect() };
    let (declared, values) = w.on_behalf_of(stored.first().copied().unwrap_or(w.scope()), |w| {
        let declared = if kind == NodeKind::Constant && node.field("value").is_none() {
            repeated_type(w, node)
        } else {
            w.lower_type(node.field("type"))
        };
        (declared, spread(w, names.clone().count(), node.items("value")))
    });
    for (index, name) in names.enumerate() {
        let value = values.get(index).copied().unwrap_or_default();
        match stored.get(index) {
            Some(&decl) => w.initialize(decl, declared, value),
            None => w.declare(name, declared, value, Space::ANY),
        }
    }
    ExprId::UNKNOWN
}

/// A constant without a value repeats the one before it, type and all.
fn repeated_type(w: &mut Walker<'_>, spec: Node<'_>) -> ExprId {
    let previous = spec.before().next().and_then(|previous| previous.field("name"));
    let name = w.facts.intern(previous.map_or("", Node::text));
    match w.defined(w.scope(), name) {
        Some(previous) => w.decl(previous).value,
        None => previous.map_or(ExprId::UNKNOWN, |previous| w.declared_type(previous)),
    }
}

pub fn short_variables(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(right) = node.field("right").filter(|_| node.has(":=")) else { return w.visit(node) };
    let count = node.items("left").count();
    let values = if right.is("expression_list") { spread(w, count, right.children()) } else { w.lower_each([right]) };
    for (index, name) in node.items("left").enumerate() {
        // A variable of the same block is only assigned to, and keeps its type.
        if count == 1 || !w.is_in_block(name) {
            w.declare(name, ExprId::UNKNOWN, values.get(index).copied().unwrap_or_default(), Space::ANY);
        }
    }
    ExprId::UNKNOWN
}

pub fn range(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if !node.has(":=") {
        return w.visit(node);
    }
    let items = w.lower(node.field("right"));
    let pair = w.unary(Expr::Element, items);
    for (index, name) in node.items("left").enumerate() {
        let value = w.unary(|pair| Expr::Part(pair, index as u32), pair);
        w.declare(name, ExprId::UNKNOWN, value, Space::ANY);
    }
    ExprId::UNKNOWN
}

pub fn type_switch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        w.lower(node.field("initializer"));
        let subject = w.lower(node.field("value"));
        for case in node.children().filter(|case| matches!(case.kind(), "type_case" | "default_case")) {
            w.block(|w| {
                let value = match w.lower_each(case.fields("type"))[..] {
                    [only] => w.instance(only),
                    _ => subject,
                };
                node.items("alias").for_each(|name| w.declare(name, value, ExprId::UNKNOWN, Space::ANY));
                w.lower(case.child("statement_list"));
            });
        }
    });
    ExprId::UNKNOWN
}
