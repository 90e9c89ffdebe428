//! Finds where a local variable is bound, by the words that grammars use for their kinds of node.

use std::ops::Range;

use tree_sitter::Node;

use crate::{Document, ancestors};

/// Nodes that a bound name may be wrapped in.
const PATTERNS: [&str; 7] =
    ["pattern", "expression_list", "declarator", "variable_name", "destructuring", "tuple_expression", "value_binding"];

/// Fields that hold what a binding is made from, and not what it binds.
const SOURCES: [&str; 7] = ["type", "right", "value", "default_value", "body", "return_type", "size"];

const BINDERS: [&str; 14] = [
    "parameter",
    "let_",
    "var_declaration",
    "var_spec",
    "const_spec",
    "variable_declara",
    "variable_definition",
    "for_",
    "foreach",
    "range_clause",
    "match_arm",
    "catch_",
    "as_pattern_target",
    "receive_statement",
];

const FUNCTIONS: [&str; 6] = ["function", "method", "lambda", "closure", "func_literal", "constructor"];

/// The binding that the name at a place refers to, if a function around it has one.
pub fn binding_of(document: &Document<'_>, word: Range<usize>) -> Option<usize> {
    let outermost = ancestors(document.node_at(word.clone())?).filter(|node| is_function(*node)).last()?;
    let name = &document.text[word.clone()];
    let is_assigned = matches!(document.file.language.id, "python" | "ruby" | "php" | "r");
    let places = document.places_of(name).filter(|at| outermost.byte_range().contains(at));
    let bindings = places.filter_map(|at| {
        let binder = binder(document.node_at(at..at + name.len())?, is_assigned)?;
        let is_scope = |node: &Node<'_>| {
            is_function(*node) || node.kind().contains("comprehension") || !is_assigned && is_block(*node)
        };
        let scope = ancestors(binder).find(is_scope)?;
        // `let x = x + 1` reads the earlier one.
        let source = ["value", "right"].into_iter().find_map(|field| binder.child_by_field_name(field));
        let is_early = word.start < at
            || binder.kind() != "match_arm" && source.is_some_and(|it| it.byte_range().contains(&word.start));
        (scope.byte_range().contains(&word.start) && (is_assigned || !is_early)).then_some((scope.start_byte(), at))
    });
    // Where assigning declares, a function has one variable of each name.
    let nearest = |&(scope, at): &(usize, usize)| (scope, if is_assigned { usize::MAX - at } else { at });
    bindings.max_by_key(nearest).map(|binding| binding.1)
}

/// The node that makes this name a variable or a parameter.
fn binder(name: Node<'_>, is_assigned: bool) -> Option<Node<'_>> {
    if !name.kind().contains("identifier") && name.kind() != "name" {
        return None;
    }
    for (node, parent) in ancestors(name).zip(ancestors(name).skip(1)) {
        let kind = parent.kind();
        let is_in = |field: &str| parent.child_by_field_name(field) == Some(node);
        if SOURCES.into_iter().any(is_in) && kind != "pair_pattern" || kind == "pair_pattern" && is_in("key") {
            return None;
        }
        let declares = kind == "declaration" || kind == "arrow_function" && is_in("parameter");
        let assigns = is_assigned && (kind.starts_with("assignment") || kind == "named_expression");
        if declares || assigns || has_part(kind, &BINDERS) {
            return Some(parent);
        }
        if !has_part(kind, &PATTERNS) || kind == "function_declarator" {
            return None;
        }
    }
    None
}

fn is_function(node: Node<'_>) -> bool {
    let kind = node.kind();
    has_part(kind, &FUNCTIONS) && !has_part(kind, &["parameters", "declarator", "call", "invocation"])
}

fn is_block(node: Node<'_>) -> bool {
    has_part(
        node.kind(),
        &["block", "compound_statement", "for_statement", "for_in_statement", "for_expression", "match_arm"],
    )
}

fn has_part(kind: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| kind.contains(part))
}
