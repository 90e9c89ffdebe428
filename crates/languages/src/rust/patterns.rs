//! Patterns, and the expressions that match them.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{Expr, ExprId, Space};

use super::uses;

/// Declares the variables of a pattern that matches `value`, which is `typed` if it comes from a written type.
pub fn bind(w: &mut Walker<'_>, pattern: Option<Node<'_>>, value: ExprId, typed: bool) {
    let Some(pattern) = pattern else { return };
    match pattern.kind() {
        "identifier" if pattern.text().starts_with(char::is_uppercase) => _ = w.lower(pattern),
        "identifier" | "shorthand_field_identifier" => {
            w.declare(pattern, if typed { value } else { ExprId::UNKNOWN }, value, Space::TERM);
        }
        "mut_pattern" | "ref_pattern" | "reference_pattern" | "captured_pattern" | "or_pattern" => {
            pattern.children().for_each(|inner| bind(w, Some(inner), value, typed));
        }
        "slice_pattern" => {
            let item = w.unary(Expr::Element, value);
            pattern.children().for_each(|inner| bind(w, Some(inner), item, typed));
        }
        "tuple_pattern" => {
            for (index, part) in parts(pattern) {
                let held = w.unary(|whole| Expr::Part(whole, index), value);
                bind(w, Some(part), held, typed);
            }
        }
        "tuple_struct_pattern" => {
            let variant = w.lower(pattern.field("type"));
            for (index, part) in parts(pattern) {
                let held = w.group(|pair| Expr::Payload(pair, index), &[variant, value]);
                bind(w, Some(part), held, typed);
            }
        }
        "struct_pattern" => {
            let named = pattern.field("type").map_or(ExprId::UNKNOWN, |path| uses::type_path(w, path));
            let named = w.instance(named);
            let owner = w.both(&[value, named]);
            for field in pattern.children().filter(|field| field.is("field_pattern")) {
                let held = field.field("name").map_or(ExprId::UNKNOWN, |name| w.member(owner, name, Space::FIELD));
                bind(w, field.field("pattern").or(field.field("name")), held, typed);
            }
        }
        _ => _ = w.lower(pattern),
    }
}

/// The sub-patterns by position. Those after a `..` have none that is known.
fn parts(pattern: Node<'_>) -> impl Iterator<Item = (u32, Node<'_>)> {
    let mut next = 0;
    pattern.tokens().filter(|part| part.field_name() != "type").filter_map(move |part| {
        next = if part.text() == ".." { 1000 } else { next + 1 };
        part.is_named().then_some((next - 1, part))
    })
}

pub fn binding(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let declared = w.lower_type(node.field("type"));
    let value = w.lower_expecting(node.field("value"), declared);
    w.lower(node.field("alternative"));
    // What a written type leaves open, the value may fill in.
    let is_partial = node.field("type").is_some_and(|written| written.descendants().any(|part| part.text() == "_"));
    let held = match declared.is_known() {
        true if is_partial => w.group(|pair| Expr::Payload(pair, Expr::COMPLETED), &[declared, value]),
        true => declared,
        false => value,
    };
    bind(w, node.field("pattern"), held, declared.is_known());
    ExprId::UNKNOWN
}

pub fn matching(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = w.expected(node);
    let subject = w.lower(node.field("value"));
    let mut values = Vec::new();
    for arm in node.items("body") {
        let (value, end) = w.branch(|w| {
            let pattern = arm.field("pattern");
            let guard = pattern.and_then(|pattern| pattern.field("condition"));
            bind(w, pattern.and_then(Node::first).filter(|first| Some(*first) != guard), subject, false);
            w.lower(guard);
            w.lower_expecting(arm.field("value"), expected)
        });
        values.extend(value.is_known().then_some(value));
        w.join(&[end], false);
    }
    // All arms have one type, so any that is known will do.
    w.both(&values)
}

pub fn for_loop(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let items = w.lower(node.field("value"));
        let item = w.unary(Expr::Element, items);
        bind(w, node.field("pattern"), item, false);
        w.lower(node.field("body"));
    });
    ExprId::UNKNOWN
}
