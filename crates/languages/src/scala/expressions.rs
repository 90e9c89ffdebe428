//! Expressions, patterns and types.

use codegraph_extract::{Arity, Callee, Node, Walker};
use codegraph_facts::{DeclKind, Expr, ExprId, Space};

use super::declarations;
use crate::shared::{definitions, functions, names};

/// The alias of the parameter that an underscore stands for.
const PLACEHOLDER: &str = "_";

/// What a name or a selection means where it is called, or else read, and the node that spells it.
fn meaning<'t>(w: &mut Walker<'_>, node: Node<'t>, is_called: bool) -> (ExprId, Option<Node<'t>>) {
    let (space, otherwise) = if is_called { (Space::FUNCTION, Space::VALUE) } else { (Space::VALUE, Space::FUNCTION) };
    let value = match (node.field("field"), node.text()) {
        (Some(name), _) => {
            let owner = operand(w, node.field("value"));
            let (own, added) =
                (names::member(w, owner, name.text(), space, otherwise), names::extending(w, owner, name.text()));
            let (term, class) = (names::or(w, own, added), w.implied_member(owner, name.text(), Space::TYPE));
            return (if is_called { term } else { names::or(w, term, class) }, Some(name));
        }
        (_, "this") => names::nearest_type(w).map_or(ExprId::UNKNOWN, |own| w.add(Expr::This(own))),
        (_, "super") => names::supertypes(w, node),
        (_, name) => match w.local(name, Space::VALUE) {
            Some(value) => value,
            None => {
                let (term, class) = (names::free(w, name, space, otherwise), w.peek(name, Space::TYPE));
                return (names::or(w, term, class), Some(node));
            }
        },
    };
    (value, None)
}

fn operand(w: &mut Walker<'_>, node: Option<Node<'_>>) -> ExprId {
    if node.is_some_and(|node| node.is("wildcard")) {
        w.local(PLACEHOLDER, Space::VALUE).unwrap_or_default()
    } else {
        w.lower(node)
    }
}

/// `_.name` is a function, when it is an argument.
fn section(w: &mut Walker<'_>, node: Node<'_>, lower: impl FnOnce(&mut Walker<'_>) -> ExprId) -> ExprId {
    let is_argument = node.parent().is_some_and(|outer| outer.is("arguments") || outer.field_name() == "arguments");
    if !is_argument || !node.text().starts_with("_.") {
        return lower(w);
    }
    functions::closure(w, node, |w, expected| {
        functions::implicit_parameters(w, expected, &[PLACEHOLDER]);
        lower(w)
    })
}

pub fn name(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    section(w, node, |w| match meaning(w, node, false) {
        (value, Some(name)) => {
            let read = w.unary(Expr::Read, value);
            names::mention(w, name, read)
        }
        (value, None) => value,
    })
}

pub fn generic(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let function = node.field("function");
    if function.and_then(|function| function.field("field")).is_some_and(|name| name.text() == "asInstanceOf") {
        operand(w, function.and_then(Node::first));
        return w.lower_type(node.items("type_arguments").next());
    }
    let callee = callee(w, node);
    w.call_with(callee, &[])
}

fn callee(w: &mut Walker<'_>, function: Node<'_>) -> Callee {
    let named = function.field("function").filter(|_| function.is("generic_function")).unwrap_or(function);
    w.callee_with(None, |w| {
        let value = match named.kind() {
            "identifier" | "field_expression" => match meaning(w, named, true) {
                (value, Some(name)) => names::mention(w, name, value),
                (value, None) => value,
            },
            _ => w.lower(named),
        };
        w.apply(value, function.items("type_arguments"))
    })
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(function), Some(list)) = (node.field("function"), node.field("arguments")) else { return w.visit(node) };
    let arguments: Vec<Node<'_>> = if list.is("arguments") { list.children().collect() } else { vec![list] };
    if function.text() == "this" {
        let own = w.lower(function);
        functions::delegate(w, function, own, arguments);
        return own;
    }
    section(w, node, |w| {
        let callee = callee(w, function);
        w.call(callee, arguments)
    })
}

/// An operator is a method too. Those that the project does not define are not worth listing as possible calls.
pub fn infix(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("operator").filter(|name| !name.text().ends_with(':')) else { return w.visit(node) };
    if matches!(name.text(), "==" | "!=" | "&&" | "||" | "<" | ">" | "<=" | ">=") {
        w.lower_each(node.children().filter(|&side| side != name));
        return w.builtin("boolean", &[]);
    }
    section(w, node, |w| {
        let callee = w.callee_with(None, |w| {
            let owner = operand(w, node.field("left"));
            let method = names::method(w, owner, name.text(), Space::FUNCTION);
            if name.is("identifier") || method.is_known() { names::mention(w, name, method) } else { method }
        });
        w.call(callee, node.field("right"))
    })
}

pub fn construct(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = node.children().filter(|part| part.kind().contains("type"));
    if let Some(body) = node.child("template_body") {
        return definitions::anonymous_type(w, |w| {
            declarations::supertypes(
                w,
                written.flat_map(|one| if one.is("compound_type") { one.children().collect() } else { vec![one] }),
            );
            w.lower(body);
        });
    }
    let callee = w.callee({ written }.next());
    w.construct(callee, node.items("arguments"))
}

pub fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node
        .field("left")
        .filter(|name| name.is("identifier") && node.parent().is_some_and(|list| list.is("arguments")))
    {
        Some(name) => functions::argument(w, node, Some(name), node.field("right")),
        None => names::assignment(w, node),
    }
}

/// A block in a class's body has variables of its own, which are no fields.
pub fn block(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if w.in_function() {
        return w.block(|w| w.value_of(node, node.last()));
    }
    let scope = w.anonymous(DeclKind::Function);
    w.within(scope, |w| w.value_of(node, node.last()))
}

pub fn lambda(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::closure(w, node, |w, expected| {
        let list = node.field("parameters");
        for written in node.items("parameters").chain(list.filter(|name| !name.is("bindings"))) {
            functions::closure_parameter(w, expected, written.field("name").or(Some(written)), written.field("type"));
        }
        let rest = w.lower_each(node.children().filter(|&part| Some(part) != list));
        rest.last().copied().unwrap_or_default()
    })
}

pub fn partial_function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::closure(w, node, |w, expected| {
        functions::implicit_parameters(w, expected, &[]);
        let subject = w.expected_parameter(expected);
        cases(w, node, subject)
    })
}

pub fn matching(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let subject = w.lower(node.field("value"));
    node.field("body").map_or(ExprId::UNKNOWN, |body| cases(w, body, subject))
}

fn cases(w: &mut Walker<'_>, list: Node<'_>, subject: ExprId) -> ExprId {
    let arm = |clause: Node<'_>| {
        w.block(|w| {
            clause.field("pattern").inspect(|&pattern| bind(w, pattern, subject));
            w.lower_each(clause.children().skip(1)).last().copied().unwrap_or_default()
        })
    };
    let values: Vec<ExprId> = list.children().map(arm).collect();
    w.both(&values)
}

pub fn bind(w: &mut Walker<'_>, pattern: Node<'_>, value: ExprId) {
    match pattern.kind() {
        "identifier" if !pattern.text().starts_with(char::is_uppercase) => {
            w.declare(pattern, ExprId::UNKNOWN, value, Space::VALUE)
        }
        "typed_pattern" => {
            let tested = w.lower_type(pattern.field("type"));
            pattern.field("pattern").inspect(|&inner| bind(w, inner, tested));
        }
        "case_class_pattern" => {
            let class = w.lower(pattern.field("type"));
            for (index, inner) in pattern.fields("pattern").enumerate() {
                let is_option = pattern.field("type").is_some_and(|name| name.text() == "Some");
                let held = if is_option {
                    w.unary(Expr::Element, value)
                } else {
                    w.group(|pair| Expr::Payload(pair, index as u32), &[class, value])
                };
                bind(w, inner, held);
            }
        }
        "tuple_pattern" => {
            for (index, inner) in pattern.children().enumerate() {
                let part = names::part(w, value, index);
                bind(w, inner, part);
            }
        }
        "capture_pattern" | "alternative_pattern" => pattern.children().for_each(|inner| bind(w, inner, value)),
        "infix_pattern" | "identifiers" => pattern.children().for_each(|inner| bind(w, inner, ExprId::UNKNOWN)),
        _ => _ = w.lower(pattern),
    }
}

pub fn comprehension(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        for step in node.child("enumerators").into_iter().flat_map(Node::children) {
            let mut parts = step.children().filter(|part| !part.is("guard"));
            if let (Some(pattern), Some(source)) = (parts.next(), parts.next()) {
                let value = if step.has("<-") { names::element_of(w, source) } else { w.lower(source) };
                bind(w, pattern, value);
            }
            w.lower(step.child("guard"));
        }
        let item = w.lower(node.field("body"));
        w.builtin("Seq", &[item])
    })
}

/// `a.b.C`, as a type or in a pattern.
pub fn stable(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = w.lower(node.first());
    let Some(name) = node.last() else { return owner };
    let (space, otherwise) =
        if name.is("type_identifier") { (Space::TYPE, Space::VALUE) } else { (Space::VALUE, Space::TYPE) };
    let value = names::member(w, owner, name.text(), space, otherwise);
    names::mention(w, name, value)
}

pub fn function_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::function_type(w, |w| {
        for written in node.items("parameter_types") {
            let value = w.lower_type(written);
            w.parameter(value, Arity::Required);
        }
        w.lower_type(node.field("return_type"))
    })
}
