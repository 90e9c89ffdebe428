//! Expressions that no plain role describes.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{Expr, ExprId, Space};

use super::annotations::{self, last_name};
use super::reflection;
use super::statements::{self, Binder};
use crate::shared::flow;

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(function), Some(list)) = (node.field("function"), node.field("arguments")) else { return w.visit(node) };
    match (function.text(), list.first(), list.last()) {
        ("super", ..) => {
            w.visit(list);
            return w.enclosing_type().map_or(ExprId::UNKNOWN, |class| w.add(Expr::Super(class)));
        }
        ("cast" | "typing.cast" | "t.cast", Some(target), Some(value)) if target != value => {
            let target = annotations::written(w, target);
            w.lower(value);
            return w.instance(target);
        }
        _ => {}
    }
    let callee = w.callee(function);
    let call = if list.is("generator_expression") { w.call(callee, [list]) } else { w.call(callee, list.children()) };
    let Expr::Call(_, arguments) = w.facts.expr(call) else { return call };
    let first = w.facts.items(arguments).next().unwrap_or_default();
    reflection::selected(w, function, list, first);
    if function.text().ends_with(".__new__") { w.instance(first) } else { call }
}

pub fn keyword_argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.field("value"));
    let name = w.facts.intern("");
    w.add(Expr::Named(name, ExprId::UNKNOWN))
}

pub fn subscript(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if annotations::is_special(node) || annotations::is_container(node) {
        return annotations::written(w, node);
    }
    let value = w.lower(node.field("value"));
    let index = node.field("subscript");
    if let Some(position) = index.and_then(|index| index.text().parse::<u32>().ok()) {
        return w.unary(|whole| Expr::Part(whole, position | Expr::SUBSCRIPT), value);
    }
    let indexes = w.lower_each(node.fields("subscript"));
    if index.is_some_and(|index| index.is("slice")) {
        value
    } else if last_name(node).trim_start_matches('_').starts_with(char::is_uppercase)
        || matches!(last_name(node), "list" | "dict" | "set" | "type")
    {
        w.group(|list| Expr::Apply(value, list), &indexes)
    } else {
        w.unary(Expr::Index, value)
    }
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut parts = node.children();
    let (value, condition, otherwise) = (parts.next(), parts.next(), parts.next());
    flow::branches(w, assume, [(condition, value)], otherwise, |w, node| w.lower(node))
}

pub fn boolean(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    flow::short_circuit(w, assume, node, node.operator() == "and")
}

/// An operator nearly always gives the type of its left side.
pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (left, right) = (w.lower(node.field("left")), w.lower(node.field("right")));
    if node.operator() == "|" { w.either(&[left, right]) } else { left }
}

pub fn assume(w: &mut Walker<'_>, condition: Node<'_>, holds: bool) {
    match condition.kind() {
        "parenthesized_expression" => condition.children().for_each(|inner| assume(w, inner, holds)),
        "not_operator" => condition.children().for_each(|inner| assume(w, inner, !holds)),
        "boolean_operator" if holds == (condition.operator() == "and") => {
            condition.children().for_each(|part| assume(w, part, holds));
        }
        "call" if holds && condition.field("function").is_some_and(|function| function.text() == "isinstance") => {
            let mut arguments = condition.items("arguments");
            let (Some(subject), Some(tested)) = (arguments.next(), arguments.next()) else { return };
            let subject = subject.child("named_expression").unwrap_or(subject);
            w.narrow(subject.field("name").unwrap_or(subject), |w, _| w.quietly(|w| instance_of_any(w, tested)));
        }
        _ => {}
    }
}

/// A value of a class, or of one of a tuple of them.
pub fn instance_of_any(w: &mut Walker<'_>, classes: Node<'_>) -> ExprId {
    let each: Vec<Node<'_>> = if classes.is("tuple") { classes.children().collect() } else { vec![classes] };
    let values: Vec<ExprId> =
        each.into_iter().map(|class| w.lower_type(Some(class).filter(|class| class.is_path()))).collect();
    w.either(&values)
}

pub fn comprehension(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        for clause in node.children().skip(1) {
            if clause.is("for_in_clause") {
                let items = w.lower(clause.field("right"));
                let item = w.unary(Expr::Element, items);
                statements::bind(w, clause.field("left"), item, Binder::Scoped);
            } else if let Some(condition) = clause.first() {
                w.lower(condition);
                assume(w, condition, true);
            }
        }
        let body = node.field("body");
        let (container, parts) = match node.kind() {
            "dictionary_comprehension" => ("dict", w.lower_each(body.into_iter().flat_map(Node::children))),
            "list_comprehension" => ("list", w.lower_each(body)),
            "set_comprehension" => ("set", w.lower_each(body)),
            _ => ("Iterator", w.lower_each(body)),
        };
        w.builtin(container, &parts)
    })
}

pub fn dictionary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (mut keys, mut values) = (Vec::new(), Vec::new());
    for entry in node.children() {
        keys.push(w.lower(entry.field("key")));
        values.push(w.lower(entry.field("value").unwrap_or(entry)));
    }
    let parts = [w.either(&keys), w.either(&values)];
    w.builtin("dict", &parts)
}

pub fn yielded(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = w.lower(node.first());
    let value = if node.has("from") { w.unary(Expr::Element, value) } else { value };
    w.yields(value);
    ExprId::UNKNOWN
}

/// Whether a node is the receiver of the method around it.
pub fn is_receiver(w: &mut Walker<'_>, node: Node<'_>) -> bool {
    let value =
        if node.is("identifier") && w.is_local(node, Space::VALUE) { w.declared_type(node) } else { return false };
    let value = if let Expr::TypeOf(inner) = w.facts.expr(value) { inner } else { value };
    matches!(w.facts.expr(value), Expr::This(class) if Some(class) == w.enclosing_type())
}
