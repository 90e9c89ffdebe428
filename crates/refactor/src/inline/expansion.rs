//! The text that takes the place of one call.

use codegraph_navigate::{ancestors, children, descendants};
use tree_sitter::Node;

use super::Function;
use crate::change::{Piece, copy};
use crate::script::{Script, Use, has_token, is_field};
use crate::{Result, refuse};

/// Expressions that need no brackets around them, wherever they stand.
const ATOMS: [&str; 17] = [
    "identifier",
    "string",
    "template_string",
    "true",
    "false",
    "none",
    "null",
    "undefined",
    "this",
    "call",
    "attribute",
    "subscript",
    "list",
    "array",
    "tuple",
    "dictionary",
    "parenthesized_expression",
];

const LITERALS: [&str; 9] = ["integer", "float", "number", "string", "true", "false", "none", "null", "undefined"];

impl Function<'_> {
    pub(super) fn expand(&self, caller: &Script<'_>, call: Node<'_>) -> Result<Vec<Piece>> {
        let (script, here) = (self.script, caller.document.location(call.start_byte()));
        let arguments = self.bind(caller, call)?;
        self.check_order(caller, &arguments, &here)?;
        let is_quoted = |node: Node<'_>| caller.is_python && ancestors(node).any(|it| it.kind() == "interpolation");
        let is_plain = |text: &str| !text.contains(['"', '\'', '\n', '\\', '#', '!', ':', '{']);
        let is_private = script.is_python
            && descendants(self.body, |_| true).iter().any(|it| {
                it.kind() == "identifier" && script.of(*it).starts_with("__") && !script.of(*it).ends_with("__")
            });
        if is_quoted(call) && !is_plain(script.of(self.body)) || is_private || has_token(call, "optional_chain") {
            refuse!("the expression cannot be written where the call at {here} stands");
        }

        let (mut pieces, mut done) = (Vec::new(), self.body.start_byte());
        for used in script.uses_in(self.body.byte_range()) {
            let Some(place) = self.parameters.iter().position(|it| it.variable.is_same(used)) else { continue };
            pieces.extend(copy(script.document, done..used.node.start_byte()));
            done = used.node.end_byte();
            pieces.extend(
                (used.node.kind() == "shorthand_property_identifier").then(|| format!("{}: ", used.name).into()),
            );
            let (owner, value) = match (arguments[place], self.parameters[place].default) {
                (Some(value), _) => (caller, value),
                (None, Some(default)) => (script, default),
                (None, None) => {
                    pieces.push("undefined".into());
                    continue;
                }
            };
            let is_captured = |it: &Use<'_>| {
                script.is_shadowed(it.name, used.node) && self.parameters.iter().all(|own| own.variable.name != it.name)
            };
            let is_method = is_field(used.node, "function") && value.kind() == "member_expression";
            let is_echoed = used.node.next_sibling().is_some_and(|it| it.kind() == "=") && is_quoted(used.node);
            if owner.uses_in(value.byte_range()).iter().any(is_captured)
                || is_method
                || is_echoed
                || is_quoted(used.node) && !is_plain(owner.of(value))
            {
                refuse!("the argument `{}` at {here} would mean something else inside the expression", owner.of(value));
            }
            let is_loose = self.parameters[place]
                .written_type
                .is_some_and(|it| script.is_typed && matches!(script.of(it), "any" | "unknown"));
            let copied = copy(owner.document, value.byte_range());
            let is_cast = used.node.parent().is_some_and(|it| it.kind() == "as_expression");
            pieces.extend(if is_loose && caller.is_typed && (is_cast || !is_roomy(used.node)) {
                cast(bracket(copied, !is_atom(value)), ["any".into()])
            } else {
                bracket(copied, !is_atom(value) && !fits(value, used.node))
            });
        }
        pieces.extend(copy(script.document, done..self.body.end_byte()));

        let is_unbound = is_field(call, "function") && self.body.kind() == "member_expression";
        let body = self
            .parameters
            .iter()
            .position(|it| script.of(self.body) == it.variable.name)
            .and_then(|at| arguments[at])
            .unwrap_or(self.body);
        let whole = match self.cast().filter(|_| caller.is_typed) {
            Some(written) => cast(bracket(pieces, !is_atom(body)), copy(script.document, written.byte_range())),
            None => bracket(pieces, !is_atom(body) && !fits(body, call)),
        };
        let statement = ancestors(call)
            .find(|it| it.kind() == "expression_statement")
            .filter(|it| it.start_byte() == call.start_byte());
        let opens = whole
            .iter()
            .find(|it| !it.text.is_empty())
            .is_some_and(|it| it.text.starts_with(['(', '[', '`', '+', '-', '/', '{']));
        if is_unbound
            || !caller.is_python
                && opens
                && statement.is_some()
                && !caller.document.text[..call.start_byte()].trim_end().ends_with([';', '{'])
        {
            refuse!("the expression would join what stands beside the call at {here}");
        }
        Ok(whole)
    }

    /// The argument of each parameter.
    fn bind<'c>(&self, caller: &Script<'_>, call: Node<'c>) -> Result<Vec<Option<Node<'c>>>> {
        let here = caller.document.location(call.start_byte());
        let given = match call.child_by_field_name("arguments") {
            Some(list) if matches!(list.kind(), "argument_list" | "arguments") => children(list),
            other => other.into_iter().collect(),
        };
        let mut bound = vec![None; self.parameters.len()];
        for (position, argument) in given.into_iter().enumerate() {
            let label = argument.child_by_field_name("name").filter(|_| argument.kind() == "keyword_argument");
            let place = label.map_or(Some(position), |label| {
                self.parameters.iter().position(|it| it.variable.name == caller.of(label))
            });
            let is_tagged = argument.kind() == "template_string" && argument.parent() == Some(call);
            match place.and_then(|place| bound.get_mut(place)) {
                Some(slot @ None)
                    if !argument.kind().contains("splat") && argument.kind() != "spread_element" && !is_tagged =>
                {
                    *slot = if label.is_some() { argument.child_by_field_name("value") } else { Some(argument) };
                }
                _ => refuse!("the arguments at {here} do not match the parameters one to one"),
            }
        }
        for (parameter, argument) in self.parameters.iter().zip(&bound) {
            // In JavaScript `undefined` asks for the default too, and in Python a default is made only once.
            let is_safe = match (parameter.default, argument) {
                (Some(_), Some(argument)) => {
                    caller.is_python || is_literal(*argument) && argument.kind() != "undefined"
                }
                (Some(default), None) => is_literal(default),
                (None, argument) => argument.is_some() || !caller.is_python && !caller.is_typed,
            };
            if !is_safe {
                refuse!("the value of `{}` at {here} is not certain", parameter.variable.name);
            }
        }
        Ok(bound)
    }
}

pub fn is_literal(node: Node<'_>) -> bool {
    LITERALS.contains(&node.kind()) && !descendants(node, |_| true).iter().any(|it| it.kind() == "interpolation")
}

fn is_atom(node: Node<'_>) -> bool {
    let is_chain = matches!(node.kind(), "call_expression" | "member_expression" | "subscript_expression")
        && !descendants(node, |it| it.kind() != "arguments").iter().any(|it| it.kind() == "optional_chain");
    is_chain
        || ATOMS.contains(&node.kind())
        || node.kind().ends_with("comprehension")
        || node.kind() == "generator_expression"
}

/// Whether a node stands where any single expression may.
fn is_roomy(node: Node<'_>) -> bool {
    let parent = node.parent().map_or("", |it| it.kind());
    matches!(
        parent,
        "argument_list"
            | "arguments"
            | "return_statement"
            | "parenthesized_expression"
            | "list"
            | "array"
            | "tuple"
            | "template_substitution"
    ) || matches!(parent, "keyword_argument" | "pair" | "variable_declarator") && is_field(node, "value")
        || matches!(parent, "assignment" | "assignment_expression") && is_field(node, "right")
        || matches!(parent, "if_statement" | "elif_clause" | "while_statement") && is_field(node, "condition")
}

fn fits(value: Node<'_>, place: Node<'_>) -> bool {
    let is_number = LITERALS.contains(&value.kind()) && !is_field(place, "object");
    is_number
        || is_roomy(place)
            && !matches!(value.kind(), "expression_list" | "sequence_expression" | "named_expression" | "yield")
}

fn bracket(pieces: Vec<Piece>, is_needed: bool) -> Vec<Piece> {
    if is_needed { [vec!["(".into()], pieces, vec![")".into()]].concat() } else { pieces }
}

fn cast(value: Vec<Piece>, written: impl IntoIterator<Item = Piece>) -> Vec<Piece> {
    bracket(value.into_iter().chain([" as ".into()]).chain(written).collect(), true)
}
