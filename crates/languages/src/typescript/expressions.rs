//! Expressions and statements that no plain role describes.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclFlags, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space};

use super::{classes, functions};
use crate::shared::flow;
use crate::shared::text::unquoted;

pub fn this(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    // A `this` parameter or a plain function hides the one of the class.
    if w.is_local(node, Space::VALUE) { w.peek("this", Space::VALUE) } else { w.this() }
}

pub fn block(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| w.visit(node))
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(function), Some(arguments)) = (node.field("function"), node.field("arguments")) else {
        return w.visit(node);
    };
    if let ("require" | "import", Some(path)) = (function.text(), arguments.child("string")) {
        let module = w.module(unquoted(path.text()));
        let name = w.facts.intern(unquoted(path.text()));
        w.refer_at(EdgeKind::Imports, name, path.range().start, module);
        let taker = node.ancestors().find(|it| !it.is("member_expression"));
        let is_promised = function.is("import") && !taker.is_some_and(|it| it.kind().contains("type"));
        return if is_promised { w.builtin("Promise", &[module]) } else { module };
    }
    let variable = Some(function).filter(|name| matches!(name.kind(), "identifier" | "super"));
    let callee = w.callee_with(variable, |w| {
        let callee = w.lower(function);
        let callee = if function.is("super") { w.unary(Expr::TypeOf, callee) } else { callee };
        w.apply(callee, node.items("type_arguments"))
    });
    let call = if arguments.is("template_string") {
        w.call(callee, [arguments])
    } else {
        w.call(callee, arguments.children())
    };
    match w.facts.expr(call) {
        Expr::Call(_, given) if function.text() == "Promise.all" => {
            let promises = w.facts.items(given).next().unwrap_or_default();
            all_awaited(w, promises)
        }
        _ => call,
    }
}

/// Each part of a tuple keeps its own type, which no signature in the library's table can say.
fn all_awaited(w: &mut Walker<'_>, promises: ExprId) -> ExprId {
    let results = if let Expr::Tuple(parts) = w.facts.expr(promises) {
        let parts: Vec<ExprId> = w.facts.items(parts).collect();
        let parts: Vec<ExprId> = parts.into_iter().map(|it| w.unary(Expr::Await, it)).collect();
        w.group(Expr::Tuple, &parts)
    } else {
        let promise = w.unary(Expr::Element, promises);
        let result = w.unary(Expr::Await, promise);
        w.builtin("Array", &[result])
    };
    w.builtin("Promise", &[results])
}

pub fn construct(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let class = node.field("constructor");
    let callee = w.callee_with(class.filter(|class| class.is("identifier")), |w| {
        let class = w.lower(class);
        w.apply(class, node.items("type_arguments"))
    });
    w.construct(callee, node.items("arguments"))
}

/// A JSX element calls its component, whose parameter gives the attributes their types.
pub fn element(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let name = node.field("name").filter(|name| !name.is("identifier") || !name.text().starts_with(char::is_lowercase));
    let mut props = ExprId::UNKNOWN;
    if name.is_some() {
        let component = w.callee(name);
        let any = w.add(Expr::Spread(ExprId::UNKNOWN));
        w.call_with(component, &[any]);
        props = w.unary(|component| Expr::Parameter(component, 0), component.value);
    }
    for attribute in node.fields("attribute") {
        let value = attribute.child("jsx_expression").unwrap_or(attribute);
        let key = attribute.child("property_identifier").filter(|_| value.first().is_some_and(takes_context));
        let expected = key.map_or(ExprId::UNKNOWN, |key| w.implied_member(props, key.text(), Space::TERM));
        w.lower_expecting(value, expected);
    }
    ExprId::UNKNOWN
}

fn takes_context(node: Node<'_>) -> bool {
    functions::is_function(node) || matches!(node.kind(), "object" | "array" | "method_definition")
}

pub fn subscript(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let object = w.lower(node.field("object"));
    let Some(index) = node.field("index") else { return ExprId::UNKNOWN };
    if index.is("string") {
        return w.member_at(object, unquoted(index.text()), index.range().start + 1, Space::TERM);
    }
    w.lower(index);
    match index.text().parse() {
        Ok(position) => w.unary(|whole| Expr::Part(whole, position), object),
        Err(_) => w.unary(Expr::Index, object),
    }
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.operator() {
        "&&" => flow::short_circuit(w, assume, node, true),
        "||" | "??" => flow::short_circuit(w, assume, node, false),
        _ => w.visit(node),
    }
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let next = |arm: &Node<'_>| -> bool { arm.field("alternative").is_some_and(|other| other.has("if_statement")) };
    let mut arms = vec![node];
    while let Some(arm) = arms.last().filter(|arm| next(arm)).and_then(|arm| arm.field("alternative")?.first()) {
        arms.push(arm);
    }
    let otherwise = arms.last().and_then(|arm| arm.field("alternative"));
    let otherwise = otherwise.and_then(|other| if other.is("else_clause") { other.first() } else { Some(other) });
    let arms = arms.iter().map(|arm| (arm.field("condition"), arm.field("consequence")));
    let expected = if node.is("ternary_expression") { w.expected(node) } else { ExprId::UNKNOWN };
    flow::branches(w, assume, arms, otherwise, |w, body| match body {
        Some(block) if block.is("statement_block") => w.visit(block),
        _ => w.lower_expecting(body, expected),
    })
}

fn assume(w: &mut Walker<'_>, condition: Node<'_>, holds: bool) {
    match (condition.kind(), condition.operator()) {
        ("parenthesized_expression", _) => condition.children().for_each(|inner| assume(w, inner, holds)),
        ("unary_expression", "!") => condition.children().for_each(|inner| assume(w, inner, !holds)),
        ("binary_expression", operator @ ("&&" | "||")) if holds == (operator == "&&") => {
            condition.children().for_each(|part| assume(w, part, holds));
        }
        ("binary_expression", "instanceof") if holds => {
            if let (Some(subject), Some(class)) =
                (condition.field("left"), condition.field("right").filter(|class| class.is_path()))
            {
                w.narrow(subject, |w, wide| {
                    let tested = w.quietly(|w| w.lower_type(class));
                    w.both(&[tested, wide])
                });
            }
        }
        ("binary_expression", operator @ ("===" | "==" | "!==" | "!=")) if holds == operator.starts_with('=') => {
            let test = condition.field("left").filter(|left| left.operator() == "typeof");
            let tested = condition.field("right").map(|right| unquoted(right.text()));
            if let (Some(subject), Some(name @ ("string" | "number" | "boolean"))) =
                (test.and_then(Node::first), tested)
            {
                w.narrow(subject, |w, _| w.builtin(name, &[]));
            }
        }
        ("call_expression", _) if holds => {
            let guard = condition.field("function").filter(|guard| guard.is_path());
            if let (Some(guard), Some(subject)) = (guard, condition.items("arguments").next()) {
                w.narrow(subject, |w, wide| {
                    if guard.text() == "Array.isArray" {
                        let array = w.builtin("Array", &[]);
                        return w.both(&[wide, array]);
                    }
                    let guard = w.quietly(|w| w.lower(guard));
                    w.group(|pair| Expr::Payload(pair, Expr::RESULT), &[guard, wide])
                });
            }
        }
        _ => {}
    }
}

pub fn array(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = if node.children().any(takes_context) { w.expected(node) } else { ExprId::UNKNOWN };
    let expected = w.unary(Expr::Element, expected);
    let mut items = Vec::new();
    for item in node.children() {
        let value = w.lower_expecting(item, expected);
        items.push(if item.is("spread_element") { w.unary(Expr::Element, value) } else { value });
    }
    // A short list of different things is nearly always taken apart by position.
    if (2..=4).contains(&items.len()) && !node.has("spread_element") && items.iter().any(|&item| item != items[0]) {
        return w.group(Expr::Tuple, &items);
    }
    let item = w.either(&items);
    w.builtin("Array", &[item])
}

pub fn object(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.first().is_none() {
        return ExprId::UNKNOWN;
    }
    let wants_context = node.children().any(|entry| takes_context(entry.field("value").unwrap_or(entry)));
    let expected = if wants_context { w.expected(node) } else { ExprId::UNKNOWN };
    let literal = w.anonymous(DeclKind::Type);
    w.flag(literal, DeclFlags::LITERAL);
    w.within(literal, |w| node.children().for_each(|node| entry(w, node, expected)));
    w.add(Expr::Decl(literal))
}

pub fn entry(w: &mut Walker<'_>, node: Node<'_>, expected: ExprId) {
    if node.is("spread_element") {
        let spread = w.lower(node.first());
        return w.base(spread);
    }
    let (name, value) = (node.field("key").or(node.field("name")).unwrap_or(node), node.field("value").unwrap_or(node));
    let expected = if takes_context(value) {
        w.implied_member(expected, unquoted(name.text()), Space::TERM)
    } else {
        ExprId::UNKNOWN
    };
    if node.is("method_definition") {
        w.lower_expecting(node, expected);
        return;
    }
    let text = classes::key(w, name);
    let held = if functions::is_function(value) {
        let decl = w.define_as(NodeKind::Method, text, name, node);
        w.flag(decl, if value.is("arrow_function") { DeclFlags::empty() } else { DeclFlags::RECEIVER });
        functions::body(w, decl, value, expected);
        w.add(Expr::Decl(decl))
    } else {
        w.lower_expecting(value, expected)
    };
    match w.facts.expr(held) {
        // Tables of plain data would fill the facts, and nothing of the project's is reached through them.
        Expr::Unknown | Expr::Null | Expr::Builtin(_, codegraph_facts::List::EMPTY) => {}
        expr if matches!(expr, Expr::Decl(_)) || is_exported_as_it_is(node) => {
            w.bind_in(w.scope(), text, held, Space::TERM, BindingFlags::empty());
        }
        _ => {
            let member = w.bind_unnamed(text, held, Space::TERM);
            w.flag(member, DeclFlags::INFERRED);
        }
    }
}

/// As in `module.exports = { name }`.
fn is_exported_as_it_is(entry: Node<'_>) -> bool {
    let target = || entry.ancestors().nth(1)?.field("left");
    entry.is("shorthand_property_identifier") && target().is_some_and(|it| it.text() == "module.exports")
}

pub fn yielded(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = w.lower(node.first());
    let value = if node.has("*") { w.unary(Expr::Element, value) } else { value };
    w.yields(value);
    ExprId::UNKNOWN
}
