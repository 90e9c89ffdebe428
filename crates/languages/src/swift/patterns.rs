//! Patterns, and the statements that match them.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{Expr, ExprId, Space};

use super::types;
use crate::shared::names::{self, mark_after, mark_before};

/// Matches a value against a pattern, whose parts the grammar does not always put under one node.
pub fn bind(w: &mut Walker<'_>, parts: &[Node<'_>], value: ExprId, declares: bool) {
    let declares = declares || parts.iter().any(|part| part.is("value_binding_pattern"));
    let inner: Vec<Node<'_>> = parts.iter().copied().filter(|part| part.is("pattern")).collect();
    let written = parts.iter().copied().find(|part| types::is_type(*part) || part.is("type_annotation"));
    let match_one = |w: &mut Walker<'_>, pattern: Node<'_>, value| {
        bind(w, &pattern.children().collect::<Vec<_>>(), value, declares)
    };
    match parts.iter().copied().find(|part| part.is("simple_identifier")) {
        Some(case) if mark_before(w, case) == Some('.') => {
            let owner = if written.is_some() { w.lower(written) } else { w.unary(Expr::TypeOf, value) };
            let variant = w.member(owner, case, Space::TERM);
            for (index, &pattern) in inner.iter().enumerate() {
                let held = w.group(|pair| Expr::Payload(pair, index as u32), &[variant, value]);
                match_one(w, pattern, held);
            }
        }
        Some(name) if inner.is_empty() && declares => {
            let declared = w.lower_type(written);
            w.declare(name, declared, value, Space::VALUE);
        }
        _ if inner.is_empty() => parts.iter().for_each(|&part| _ = w.lower_expecting(part, value)),
        _ if inner.len() == 1 => {
            let value = if written.is_some() { w.lower_type(written) } else { value };
            match_one(w, inner[0], value);
        }
        _ => {
            for (index, &pattern) in inner.iter().enumerate() {
                let part = names::part(w, value, index);
                match_one(w, pattern, part);
            }
        }
    }
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| conditions(w, node))
}

/// Lowers a list of conditions and what follows it. What they bind lasts to the end of the current block.
pub fn conditions(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (mut pattern, mut is_case) = (Vec::new(), false);
    for part in node.tokens().filter(|part| part.is_named() || part.is("case")) {
        let is_open = is_case || !pattern.is_empty();
        if part.is("case") {
            is_case = true;
        } else if is_open && mark_before(w, part) == Some('=') {
            let value = w.lower(part);
            bind(w, &std::mem::take(&mut pattern), value, false);
            is_case = false;
        } else if is_open && !is_case && part.is("simple_identifier") && !matches!(mark_after(w, part), Some('=' | ':'))
        {
            // `if let name` unwraps what the name already means.
            pattern.clear();
            w.lower(part);
        } else if is_open || part.is("value_binding_pattern") {
            pattern.push(part);
        } else {
            w.lower(part);
        }
    }
    ExprId::UNKNOWN
}

pub fn for_each(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let item = names::element_of(w, node.field("collection"));
        node.field("item").inspect(|&pattern| bind(w, &[pattern], item, true));
        w.lower_each(node.children().skip_while(|part| part.field_name() != "collection").skip(1));
        ExprId::UNKNOWN
    })
}

pub fn switch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (expected, subject) = (w.expected(node), w.lower(node.field("expr")));
    for entry in node.children().filter(|child| child.is("switch_entry")) {
        w.block(|w| {
            for part in entry.children() {
                match part.first().filter(|_| part.is("switch_pattern")) {
                    Some(pattern) => bind(w, &[pattern], subject, false),
                    None => _ = w.lower_expecting(part, expected),
                }
            }
        });
    }
    ExprId::UNKNOWN
}

pub fn catch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let error = w.builtin("Error", &[]);
        w.alias("error", error, Space::VALUE);
        node.field("error").inspect(|&pattern| bind(w, &[pattern], ExprId::UNKNOWN, false));
        w.lower(node.child("statements"))
    })
}
