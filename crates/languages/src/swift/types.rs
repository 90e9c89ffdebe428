//! Types as they are written. An optional stands for what it holds.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{Expr, ExprId, Space};

use crate::shared::{definitions, functions};

pub fn is_type(node: Node<'_>) -> bool {
    node.kind().ends_with("_type") || node.is("metatype")
}

/// The first child that is a type.
pub fn written(node: Node<'_>) -> Option<Node<'_>> {
    node.children().find(|child| is_type(*child))
}

pub fn own_type(w: &mut Walker<'_>) -> ExprId {
    let own = w.this();
    w.unary(Expr::TypeOf, own)
}

pub fn named(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut value = None;
    for part in node.children() {
        value = Some(match (value, part.text()) {
            (None, "Self") => own_type(w),
            (None, "Void") => w.add(Expr::Null),
            (None, _) => w.name(part, Space::TYPE),
            (Some(generic), _) if part.is("type_arguments") => {
                w.apply(generic, part.children().filter(|inner| is_type(*inner)))
            }
            (Some(described), "Type" | "Protocol") => described_by(w, described),
            (Some(owner), _) => w.member(owner, part, Space::TYPE),
        });
    }
    value.unwrap_or_default()
}

/// The type whose value is the given type.
fn described_by(w: &mut Walker<'_>, described: ExprId) -> ExprId {
    w.unary(Expr::TypeOf, described)
}

pub fn metatype(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let described = w.lower(node.first());
    described_by(w, described)
}

pub fn collection(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let held: Vec<ExprId> = node.children().filter(|inner| is_type(*inner)).map(|inner| w.lower_type(inner)).collect();
    w.builtin(if node.is("array_type") { "Array" } else { "Dictionary" }, &held)
}

pub fn tuple(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let parts = w.lower_each(node.children());
    if let [only] = parts[..] { only } else { w.group(Expr::Tuple, &parts) }
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::function_type(w, |w| {
        for parameter in node.items("params") {
            let value = w.lower_type(parameter);
            w.parameter(value, Arity::Required);
        }
        w.lower_type(node.last())
    })
}

/// Declares a definition's type parameters, with the bounds that its `where` clause adds.
pub fn generics(w: &mut Walker<'_>, node: Node<'_>) {
    let listed = node.child("type_parameters").into_iter().flat_map(Node::children);
    definitions::generics(
        w,
        listed.filter_map(|parameter| Some((parameter.child("type_identifier")?, written(parameter)))),
    );
    for constraint in node.child("type_constraints").into_iter().flat_map(Node::children).filter_map(Node::first) {
        let bound = w.lower_type(written(constraint));
        w.bound(constraint.first().map_or("", Node::text), bound);
    }
}
