//! The text that takes the place of one call.
//!
//! It is the body with the arguments in it. Arguments that cannot stand there get a variable before the statement.
//! Where neither is right, the function is written out and applied in place.

use std::collections::BTreeSet;
use std::ops::Range;

use codegraph_navigate::{ancestors, descendants};
use tree_sitter::Node;

use super::arguments::{Call, Value};
use super::brackets::{bracket, cast, fits, is_atom, is_roomy};
use super::order::is_postponed;
use super::substitution::{Substitution, breaks_f_string, is_block};
use crate::change::{Piece, copy};
use crate::script::{Access, has_token, is_field};
use crate::{Result, refuse};

#[derive(Default)]
pub struct Expansion {
    pub edits: Vec<(Range<usize>, Vec<Piece>)>,
    /// The new variables.
    pub names: Vec<String>,
    /// Why the function had to be applied in place, if so.
    pub obstacle: Option<String>,
}

impl<'a> Call<'a> {
    /// `taken` has the variables that other calls nearby have got.
    pub fn expand(&self, taken: &BTreeSet<String>) -> Result<Expansion> {
        let script = self.function.script;
        let is_private = |it: &Node<'_>| {
            it.kind() == "identifier" && script.of(*it).starts_with("__") && !script.of(*it).ends_with("__")
        };
        let is_tagged = self.node.child_by_field_name("arguments").is_some_and(|it| it.kind() == "template_string");
        let statement = ancestors(self.node).find(|it| it.parent().is_some_and(is_block)).unwrap_or(self.node);
        let above = self.caller.document.line_around(statement.start_byte()).start.saturating_sub(1);
        let lines = self.caller.document.line_around(above).start..self.node.end_byte();
        if self.caller.document.text[lines].contains("@ts-expect-error") {
            refuse!("an error is expected at {}, which may come from the function's signature", self.here());
        }
        let expansion = self.substituted(taken).or_else(|obstacle| match self.applied() {
            Some(pieces) => Ok(Expansion {
                edits: vec![self.in_place_of(self.node, pieces, false)],
                names: Vec::new(),
                obstacle: Some(super::reason(&obstacle)),
            }),
            None => Err(obstacle),
        })?;
        // An f-string cannot hold every expression.
        let is_quoted = ancestors(self.node).any(|it| it.kind() == "interpolation");
        let is_echoed = self.node.next_sibling().is_some_and(|it| it.kind() == "=");
        if is_quoted && (is_echoed || expansion.edits.last().is_some_and(|it| it.1.iter().any(breaks_f_string)))
            || script.is_python && descendants(self.function.body, |_| true).iter().any(is_private)
            || has_token(self.node, "optional_chain")
            || is_tagged
        {
            refuse!("the expression cannot be written where the call at {} stands", self.here());
        }
        Ok(expansion)
    }

    fn substituted(&self, taken: &BTreeSet<String>) -> Result<Expansion> {
        let (function, values) = (self.function, self.values()?);
        let arguments = self.caller.uses_in(self.node.byte_range());
        if arguments
            .iter()
            .any(|it| matches!(it.access, Access::Write | Access::Update) && !is_postponed(it.node, self.node))
        {
            refuse!("an argument at {} assigns to a variable", self.here());
        }
        if let Some(it) = values.iter().find(|it| self.tests_constant(it) || self.orphans(it)) {
            refuse!("TypeScript would object to what `{}` is at {}", it.variable.name, self.here());
        }
        let mut plan = Substitution { call: self, types: self.type_arguments(&values), names: Vec::new(), values };
        plan.name_values(taken);
        if self.loses_narrowing(&plan.values, plan.names.iter().any(Option::is_some)) {
            refuse!("the code after {} may rely on the type that `{}` narrows to", self.here(), function.name);
        }
        let mut edits = Vec::from_iter(plan.declarations()?);

        let (mut place, mut pieces) = (self.node, plan.write(function.body)?);
        let passed = plan.values.iter().find(|it| function.script.of(function.body) == it.variable.name);
        let body = passed.and_then(Value::node).unwrap_or(function.body);
        let mut is_bare = true;
        if function.is_async() {
            let is_nested =
                ancestors(place).any(|it| it.kind().ends_with("comprehension") || it.kind() == "generator_expression");
            match place.parent().filter(|it| it.kind().starts_with("await") && !is_nested) {
                Some(wait) => place = wait,
                None => refuse!("the call at {} is not simply awaited", self.here()),
            }
            // JavaScript also waits for a promise that the function returns.
            if !self.caller.is_python && body.kind() != "await_expression" {
                pieces = [vec!["await ".into()], bracket(pieces, !is_atom(body))].concat();
                is_bare = false;
            }
        }
        if is_field(place, "function")
            && matches!(body.kind(), "member_expression" | "subscript_expression" | "parenthesized_expression")
        {
            refuse!("what the call at {} gives would be called as a method", self.here());
        }
        let whole = match self.result_type() {
            Some(written) => cast(bracket(pieces, !is_bare || !is_atom(body)), plan.write(written)?, place),
            None => bracket(pieces, if is_bare { !fits(body, place) } else { !is_roomy(place) }),
        };
        edits.push(self.in_place_of(place, whole, !edits.is_empty()));
        Ok(Expansion { edits, names: plan.names.into_iter().flatten().collect(), obstacle: None })
    }

    /// The function as an expression, with the call's own arguments.
    fn applied(&self) -> Option<Vec<Piece>> {
        let (function, caller) = (self.function, self.caller);
        let (script, part) = (function.script, |field| function.node.child_by_field_name(field));
        let of = |node: Node<'_>| self.copy(node.byte_range());
        let mut pieces: Vec<Piece> = vec!["(".into()];
        if script.is_python {
            let is_plain = |it: &super::function::Parameter<'_>| it.default.is_none_or(|it| function.is_repeatable(it));
            (!function.is_async() && function.parameters.iter().all(is_plain)).then_some(())?;
            pieces.push("lambda".into());
            for (place, node) in part("parameters").map(codegraph_navigate::children).into_iter().flatten().enumerate()
            {
                let parameter = function.parameters.iter().find(|it| it.node == node);
                pieces.push(if place == 0 { " " } else { ", " }.into());
                pieces.extend(of(parameter.map_or(node, |it| it.pattern)));
                pieces.extend(
                    parameter.and_then(|it| it.default).into_iter().flat_map(|it| [vec!["=".into()], of(it)].concat()),
                );
            }
            pieces.push(": ".into());
        } else {
            (script.is_typed == caller.is_typed).then_some(())?;
            pieces.extend(function.is_async().then(|| "async ".into()));
            if let Some(list) = part("type_parameters") {
                // Beside JSX, `<T>` would open a tag.
                let needs_comma = caller.path().ends_with('x') && !script.of(list).contains(',');
                pieces.extend(self.copy(list.start_byte()..list.end_byte() - 1));
                pieces.push(if needs_comma { ",>" } else { ">" }.into());
            }
            pieces.extend(part("parameters").or(part("parameter")).into_iter().chain(function.returned()).flat_map(of));
            pieces.push(" => ".into());
        }
        let is_open = matches!(function.body.kind(), "expression_list" | "sequence_expression")
            || !script.is_python && script.of(function.body).starts_with('{');
        pieces.extend(bracket(of(function.body), is_open));
        pieces.push(")".into());
        let callee = self.node.child_by_field_name("function")?;
        Some([pieces, copy(caller.document, callee.end_byte()..self.node.end_byte())].concat())
    }

    /// Some of the function, indented for the call's line.
    pub fn copy(&self, range: Range<usize>) -> Vec<Piece> {
        let (script, body) = (self.function.script, self.function.body);
        let from = script.indentation(if range.start < body.start_byte() { self.function.node } else { body });
        script.reindent(range, from, self.caller.indentation(self.node))
    }

    /// Without semicolons, a statement that opens with a bracket would go on from the one before.
    fn in_place_of(&self, place: Node<'_>, mut pieces: Vec<Piece>, has_variables: bool) -> (Range<usize>, Vec<Piece>) {
        let opened =
            ancestors(place).find(|it| it.kind() == "expression_statement" && it.start_byte() == place.start_byte());
        let first = pieces.iter().find(|it| !it.text.is_empty());
        if let Some(statement) = opened.filter(|_| !self.caller.is_python)
            && first.is_some_and(|it| it.text.starts_with(['(', '[', '`', '+', '-', '/']))
            && statement.parent().is_some_and(is_block)
            && if has_variables { self.caller.terminator().is_empty() } else { !self.follows_block(statement) }
        {
            pieces.insert(0, ";".into());
        }
        (place.byte_range(), pieces)
    }

    /// Whether the code before a statement is closed by a semicolon or a block.
    fn follows_block(&self, statement: Node<'_>) -> bool {
        let before = std::iter::successors(statement.prev_named_sibling(), Node::prev_named_sibling)
            .find(|it| it.kind() != "comment");
        before.is_none_or(|it| {
            self.caller.of(it).ends_with(';')
                || self.caller.of(it).ends_with('}')
                    && matches!(
                        it.kind(),
                        "if_statement"
                            | "for_statement"
                            | "for_in_statement"
                            | "while_statement"
                            | "try_statement"
                            | "function_declaration"
                    )
        })
    }
}
