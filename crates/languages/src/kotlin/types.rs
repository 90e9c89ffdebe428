//! Types as they are written. A nullable type stands for the type itself.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{ExprId, Space};

use crate::shared::{definitions, functions};

/// The first child that is a type, other than a receiver's.
pub fn written(node: Node<'_>) -> Option<Node<'_>> {
    node.children().find(|child| child.kind().ends_with("_type") && !child.is("receiver_type"))
}

pub fn inner(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(written(node))
}

pub fn named(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = node.children().fold(None, |owner, part| {
        Some(match owner {
            None => crate::java::standard_type(w, part),
            Some(generic) if part.is("type_arguments") => w.apply(generic, part.children()),
            Some(owner) => w.member(owner, part, Space::TYPE),
        })
    });
    value.unwrap_or_default()
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::function_type(w, |w| {
        if let Some(receiver) = node.field("receiver") {
            let receiver = w.lower_type(receiver);
            w.base(receiver);
        }
        for parameter in node.child("function_type_parameters").into_iter().flat_map(Node::children) {
            let value = w.lower_type(if parameter.is("parameter") { written(parameter) } else { Some(parameter) });
            w.parameter(value, Arity::Required);
        }
        w.lower_type(node.last())
    })
}

pub fn generics(w: &mut Walker<'_>, node: Node<'_>) {
    let listed = node.child("type_parameters").into_iter().flat_map(Node::children);
    definitions::generics(
        w,
        listed.filter_map(|parameter| Some((parameter.child("type_identifier")?, written(parameter)))),
    );
    for constraint in node.child("type_constraints").into_iter().flat_map(Node::children) {
        let bound = w.lower_type(written(constraint));
        w.bound(constraint.first().map_or("", Node::text), bound);
    }
}
