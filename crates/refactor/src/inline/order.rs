//! Whether a call's arguments would still be worked out as they were.

use codegraph_navigate::{ancestors, children, descendants};
use tree_sitter::Node;

use super::Function;
use super::expansion::is_literal;
use crate::script::{Access, Script, has_token, holds, is_field, is_function};
use crate::{Result, refuse};

/// Nodes that run some of their parts only on a condition, or later, or more than once.
const UNCERTAIN: [&str; 10] = [
    "boolean_operator",
    "conditional_expression",
    "ternary_expression",
    "comparison_operator",
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
    "binary_expression",
    "optional_chain",
];

impl<'a> Function<'a> {
    /// Arguments are worked out once each, from left to right, before any of the body.
    pub(super) fn check_order(&self, caller: &Script<'_>, arguments: &[Option<Node<'_>>], here: &str) -> Result<()> {
        let script = self.script;
        let mut placed = Vec::new();
        for (parameter, argument) in self.parameters.iter().zip(arguments) {
            let Some(argument) = argument.filter(|&it| !is_literal(it) && it.kind() != "this") else { continue };
            let uses: Vec<Node<'_>> = script
                .all_of(parameter.variable)
                .filter(|it| it.reads() && holds(&self.body.byte_range(), it.node))
                .map(|it| it.node)
                .collect();
            let within = |node: Node<'a>| {
                ancestors(node).take_while(|&it| it != self.body).filter_map(|it| Some((it, it.parent()?)))
            };
            let is_postponed = |&node: &Node<'a>| {
                within(node).any(|(_, parent)| is_function(parent) || parent.kind() == "generator_expression")
            };
            if let Some(variable) =
                caller.uses_in(argument.byte_range()).first().filter(|_| argument.kind() == "identifier")
            {
                // Only the function that has a variable can change it, and it is not running meanwhile.
                let changes: Vec<_> =
                    caller.all_of(variable).filter(|it| matches!(it.access, Access::Write | Access::Update)).collect();
                let owner = |node| ancestors(node).find(|&it| is_function(it));
                let is_shared = changes.iter().any(|it| {
                    owner(it.node) != variable.scope.and_then(owner)
                        || arguments.iter().flatten().any(|other| holds(&other.byte_range(), it.node))
                });
                if !is_shared && (changes.is_empty() || !uses.iter().any(is_postponed)) {
                    continue;
                }
            }
            let is_uncertain = |(node, parent): (Node<'_>, Node<'_>)| {
                let is_lazy =
                    parent.kind() != "binary_expression" || ["&&", "||", "??"].iter().any(|it| has_token(parent, it));
                let is_first = node.prev_named_sibling().is_none()
                    && !parent.kind().ends_with("comprehension")
                    && parent.kind() != "conditional_expression";
                let is_source =
                    node.kind() == "for_in_clause" && node.prev_named_sibling().is_some_and(|it| is_field(it, "body"));
                is_function(parent)
                    || script.of(parent).contains("?.") && !is_first
                    || UNCERTAIN.contains(&parent.kind())
                        && is_lazy
                        && !is_source
                        && !(is_first && parent.kind() != "generator_expression")
                        && !(parent.kind() == "comparison_operator" && children(parent).len() == 2)
            };
            let acts = |it: &Node<'_>| {
                it.child_count() > 0
                    && !is_field(*it, "function")
                    && !it.kind().starts_with("string")
                    && !matches!(it.kind(), "keyword_argument" | "pair" | "type_arguments")
            };
            let is_in_turn = |&used: &Node<'a>| {
                let is_earlier = |it: &Node<'_>| {
                    it.end_byte() <= used.start_byte()
                        && !within(used)
                            .any(|(node, _)| node.kind() == "for_in_clause" && !holds(&node.byte_range(), *it))
                };
                !within(used).any(is_uncertain)
                    && !descendants(self.body, |it| {
                        !is_field(it, "function")
                            || it.kind() != "attribute" && it.kind() != "member_expression"
                            || script.of(it).contains('(')
                    })
                    .iter()
                    .any(|it| is_earlier(it) && acts(it))
            };
            match uses[..] {
                [only] if is_in_turn(&only) => placed.push((argument.start_byte(), only.start_byte())),
                _ => refuse!(
                    "`{}` at {here} would not be worked out exactly once and in its turn; give it a variable first",
                    caller.of(argument)
                ),
            }
        }
        placed.sort_unstable();
        if !placed.is_sorted_by_key(|it| it.1) {
            refuse!("the arguments at {here} would be worked out in another order; give them variables first");
        }
        Ok(())
    }
}
