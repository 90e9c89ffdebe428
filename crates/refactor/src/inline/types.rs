//! What TypeScript knew from the function's signature, and must still know without it.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_navigate::{ancestors, children, descendants, is_word_char};
use tree_sitter::Node;

use super::arguments::{Call, Source, Value};
use super::brackets::{is_literal, is_roomy};
use crate::script::{Access, has_token, holds, is_field, is_function};

/// What the type parameters stand for, as the caller writes it.
pub type TypeArguments<'a> = BTreeMap<&'a str, Node<'a>>;

impl<'a> Call<'a> {
    /// They are known if the call writes them, or if the arguments are declared just as their parameters are.
    pub fn type_arguments(&self, values: &[Value<'a>]) -> TypeArguments<'a> {
        let (script, function) = (self.function.script, self.function.node);
        let declared = function.child_by_field_name("type_parameters").map(children).unwrap_or_default();
        let names: Vec<_> =
            declared.iter().filter_map(|it| it.child_by_field_name("name")).map(|it| script.of(it)).collect();
        if let Some(written) = self.node.child_by_field_name("type_arguments") {
            return names.into_iter().zip(children(written)).collect();
        }
        let mut found = TypeArguments::new();
        for value in values {
            let is_generic = |it: &Node<'_>| script.uses_in(it.byte_range()).iter().any(|it| names.contains(&it.name));
            let Some(wanted) = value.parameter.written_type.filter(is_generic) else { continue };
            let given = if let Source::Argument(node) = value.source { self.caller.declared_type(node) } else { None };
            if !given.is_some_and(|given| self.unify(&names, wanted, given, &mut found)) {
                return TypeArguments::new();
            }
        }
        found
    }

    fn unify(&self, names: &[&str], wanted: Node<'a>, given: Node<'a>, found: &mut TypeArguments<'a>) -> bool {
        let (text, caller) = (self.function.script.of(wanted), self.caller);
        if wanted.kind() == "type_identifier" && names.contains(&text) {
            return caller.of(*found.entry(text).or_insert(given)) == caller.of(given);
        }
        let [own, theirs] = [wanted, given].map(|it| it.children(&mut it.walk()).collect::<Vec<_>>());
        wanted.kind() == given.kind()
            && own.len() == theirs.len()
            && (!own.is_empty() || text == caller.of(given) || is_field(wanted, "pattern"))
            && own.into_iter().zip(theirs).all(|(own, theirs)| self.unify(names, own, theirs, found))
    }

    /// The type that the expression must be told to have, since alone it might get another.
    pub fn result_type(&self) -> Option<Node<'a>> {
        let annotation = self.function.returned().filter(|it| self.is_typed() && it.kind() == "type_annotation")?;
        let written = annotation.named_child(0)?;
        let promised = written.child_by_field_name("type_arguments").filter(|_| self.function.is_async());
        let written = promised.and_then(|it| it.named_child(0)).unwrap_or(written);
        let (script, body) = (self.function.script, self.function.body);
        let is_evident = matches!(script.of(written), "string" | "number" | "boolean" | "void") && !is_literal(body)
            || body.kind() == "as_expression"
                && children(body).last().is_some_and(|&it| script.of(it) == script.of(written));
        (!is_evident).then_some(written)
    }

    /// Whether the body may be checked otherwise with this value than with a parameter of the written type.
    pub fn needs_declaring(&self, value: &Value<'a>) -> bool {
        let is_shaped = |it: Node<'_>| is_function(it) || matches!(it.kind(), "object" | "array");
        self.is_typed()
            && match &value.source {
                Source::Gathered(nodes) => {
                    nodes.iter().any(|&it| is_shaped(it))
                        || value.uses(self.function).iter().any(|&it| value.spread_at(it).is_none())
                }
                _ => value.node().is_some_and(is_shaped) || self.would_hide_narrowing(value),
            }
    }

    /// A test of `(it as T)` narrows nothing for the next `(it as T)`.
    fn would_hide_narrowing(&self, value: &Value<'a>) -> bool {
        let (uses, body) = (value.uses(self.function), self.function.script.of(self.function.body));
        let written = value.parameter.written_type.map(|it| self.function.script.of(it));
        uses.len() > 1
            && written != Some("any")
            && written != Some("unknown")
            && ["&&", "||", " ? "].iter().any(|it| body.contains(it))
            && uses.iter().any(|&it| self.is_loose(value, it))
    }

    /// Whether the body tests a value that is a constant here. TypeScript objects to a test whose outcome it knows.
    pub fn tests_constant(&self, value: &Value<'a>) -> bool {
        let is_only_passed = |&used: &Node<'_>| {
            let parent = used.parent().unwrap_or(used);
            let is_arithmetic = ["+", "-", "*", "/", "%", "<", ">", "<=", ">="].iter().any(|it| has_token(parent, it));
            is_roomy(used) && parent.kind() != "parenthesized_expression"
                || value.node().is_some_and(|it| match it.kind() {
                    "string" | "number" => {
                        is_arithmetic || is_field(used, "object") && !has_token(parent, "optional_chain")
                    }
                    "true" | "false" => is_field(used, "condition"),
                    _ => false,
                })
        };
        self.is_typed()
            && (matches!(value.source, Source::Missing) || value.node().is_some_and(is_literal))
            && !value.uses(self.function).iter().all(is_only_passed)
    }

    /// Whether the body was checked against `any` or `unknown`, and may not fit the type that a value has here.
    pub fn is_loose(&self, value: &Value<'a>, used: Node<'_>) -> bool {
        let takes_anything =
            |it: Node<'_>| is_roomy(it) || it.prev_sibling().is_some_and(|it| matches!(it.kind(), "typeof" | "!"));
        let written = value.parameter.written_type.filter(|_| self.is_typed()).map(|it| self.function.script.of(it));
        let given = match value.source {
            Source::Argument(node) if node.kind() == "as_expression" => children(node).pop(),
            Source::Argument(node) => self.caller.declared_type(node),
            _ => None,
        };
        let is_asked = used.prev_sibling().is_some_and(|it| it.kind() == "typeof");
        given.map(|it| self.caller.of(it)) != written
            && !(is_asked && written == Some("any"))
            && !self.narrows_alike()
            && match written {
                Some(text) if text.split(|c| !is_word_char(c)).any(|it| it == "any") => true,
                Some("unknown") => !value.uses(self.function).into_iter().all(takes_anything),
                _ => self.has_other_type(value) && !value.uses(self.function).into_iter().all(is_argument),
            }
    }

    /// Whether an argument is seen to have a narrower type than its parameter, or none at all.
    fn has_other_type(&self, value: &Value<'a>) -> bool {
        let (script, caller) = (self.function.script, self.caller);
        let (Source::Argument(node), Some(written), true) =
            (&value.source, value.parameter.written_type, self.is_typed())
        else {
            return false;
        };
        let wanted = script.of(written);
        if script.uses_in(written.byte_range()).iter().any(|it| it.scope == Some(self.function.node)) {
            return false;
        }
        let variable = caller.uses_in(node.byte_range()).first().filter(|it| it.node == *node);
        let holder = variable.and_then(|it| caller.all_of(it).find(|it| it.access == Access::Declare)?.node.parent());
        let part = |field| holder.and_then(|it| it.child_by_field_name(field));
        let is_primitive = matches!(wanted, "string" | "number" | "boolean");
        match (part("type").and_then(|it| it.named_child(0)).map(|it| caller.of(it)), part("value")) {
            (Some(given), _) if is_primitive => given.contains(['"', '\'']),
            (Some(given), _) => !given.split('|').any(|it| it.trim() == wanted) && given != wanted,
            _ if is_primitive => false,
            (None, Some(held)) => {
                matches!(held.kind(), "object" | "array" | "as_expression")
                    || is_function(held)
                    || caller.of(held).starts_with("JSON.parse(")
            }
            // A member of an enum.
            (None, None) => node.child_by_field_name("object").is_some_and(|it| caller.of(it) == wanted),
        }
    }

    /// Whether the caller may rely on a type predicate that the body alone would not give it.
    pub fn loses_narrowing(&self, values: &[Value<'a>], is_named: bool) -> bool {
        let (script, caller) = (self.function.script, self.caller);
        let Some((name, _)) = self.predicate().filter(|_| is_named || !self.narrows_alike()) else { return false };
        let Some(subject) = values.iter().find(|it| it.variable.name == script.of(name)).and_then(Value::node) else {
            return false;
        };
        let around = ancestors(self.node).find(|&it| is_function(it)).unwrap_or(caller.root);
        // A function that only returns such a call is a predicate itself.
        let is_inferred = around.child_by_field_name("return_type").is_none()
            && caller.uses_in(subject.byte_range()).iter().any(|it| it.scope == Some(around))
            && ancestors(self.node)
                .any(|it| it.kind() == "return_statement" || is_field(it, "body") && it.kind() != "statement_block");
        // Testing a member also narrows what has it, and what was taken apart with it.
        let root = descendants(subject, |_| true).into_iter().find(|it| matches!(it.kind(), "identifier" | "this"));
        let is_later = |it: &Node<'_>| {
            it.start_byte() >= self.node.end_byte() && root.is_some_and(|root| caller.of(*it) == caller.of(root))
        };
        let is_unpacked = caller
            .uses_in(subject.byte_range())
            .iter()
            .flat_map(|it| caller.all_of(it))
            .any(|it| it.node.parent().is_some_and(|it| it.kind().ends_with("_pattern")));
        subject.kind() != "call_expression"
            && (is_inferred || is_unpacked || descendants(around, |_| true).iter().any(is_later))
    }

    /// The parameter and the type of `name is Type`.
    fn predicate(&self) -> Option<(Node<'a>, Node<'a>)> {
        let predicate = self.function.returned().filter(|_| self.is_typed())?.named_child(0)?;
        (predicate.kind() == "type_predicate").then_some(())?;
        predicate.child_by_field_name("name").zip(predicate.child_by_field_name("type"))
    }

    /// Whether the body is only `instanceof` and `typeof` tests for exactly the types that its predicate names.
    fn narrows_alike(&self) -> bool {
        let (script, Some((name, promised))) = (self.function.script, self.predicate()) else { return false };
        let leaves = |top: Node<'a>, joins: &dyn Fn(Node<'a>) -> bool| -> Vec<Node<'a>> {
            let all = if joins(top) { descendants(top, joins) } else { vec![top] };
            all.into_iter().filter(|&it| it.is_named() && it.kind() != "comment" && !joins(it)).collect()
        };
        let tested = |test: Node<'a>| {
            let (left, right) = (test.child_by_field_name("left")?, script.of(test.child_by_field_name("right")?));
            let kind = right.trim_matches(['"', '\'']);
            if has_token(test, "instanceof") {
                return (script.of(left) == script.of(name)).then_some(right);
            }
            let is_primitive = matches!(kind, "string" | "number" | "bigint" | "boolean" | "symbol") && kind != right;
            (has_token(test, "===") && is_primitive && script.of(left) == format!("typeof {}", script.of(name)))
                .then_some(kind)
        };
        let tests = leaves(self.function.body, &|it| has_token(it, "||") || it.kind() == "parenthesized_expression");
        let promised: BTreeSet<_> =
            leaves(promised, &|it| it.kind() == "union_type").into_iter().map(|it| script.of(it)).collect();
        tests.into_iter().map(tested).collect::<Option<BTreeSet<_>>>() == Some(promised)
    }

    /// Whether dropping an argument would leave a variable or an import unused, which TypeScript can be told to forbid.
    pub fn orphans(&self, value: &Value<'a>) -> bool {
        let is_elsewhere = |it: &crate::script::Use<'_>| it.reads() && !holds(&self.node.byte_range(), it.node);
        self.caller.is_typed
            && matches!(value.source, Source::Argument(_))
            && value.uses(self.function).is_empty()
            && value
                .mentions(self)
                .into_iter()
                .any(|it| it.scope.is_some() && !self.caller.all_of(it).any(is_elsewhere))
    }
}

fn is_argument(used: Node<'_>) -> bool {
    used.parent().is_some_and(|it| it.kind() == "arguments")
}
