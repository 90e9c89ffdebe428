//! Expressions. Pointers, optionals and error unions stand for what they hold.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{DeclId, EdgeKind, Expr, ExprId, Space};

use super::{MEMBER, METHOD};
use crate::shared::names;

/// Each link of a chain of calls looks back to its start.
const MAX_PATH: usize = 16;

/// `.name` without an object is a member of the type that is expected.
fn owner(w: &mut Walker<'_>, path: Node<'_>, whole: Node<'_>) -> ExprId {
    if path.field("object").is_some() {
        return w.lower(path.field("object"));
    }
    let expected = w.expected(whole);
    let expected = w.unary(Expr::Inferred, expected);
    w.unary(Expr::TypeOf, expected)
}

pub fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = owner(w, node, node);
    let is_literal = node.field("object").is_none();
    match node.field("member") {
        Some(name) if owner.is_known() || !is_literal => {
            let value = w.member(owner, name, MEMBER);
            if is_literal { ExprId::UNKNOWN } else { value }
        }
        _ => ExprId::UNKNOWN,
    }
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return w.visit(node) };
    let arguments = node.children().skip(1);
    // The standard library's containers are made by functions of the type that they hold.
    let name = function.field("member").unwrap_or(function).text();
    if name.starts_with("ArrayList") || name.contains("HashMap") {
        let held = w.lower_each(arguments);
        let held = held.get(usize::from(held.len() > 1)).map_or(ExprId::UNKNOWN, |&held| w.instance(held));
        let container = w.builtin(if name.contains("HashMap") { "HashMap" } else { "ArrayList" }, &[held]);
        return w.add(Expr::TypeOf(container));
    }
    let callee =
        w.callee_with(Some(function).filter(|name| name.is("identifier")), |w| match function.field("member") {
            Some(name) => {
                let owner = owner(w, function, node);
                let first = if is_value(w, function.field("object")) { METHOD } else { Space::TYPE };
                let value = names::member(w, owner, name.text(), first, MEMBER);
                names::mention(w, name, value)
            }
            None => w.lower(function),
        });
    w.call(callee, arguments)
}

/// Whether an object is a value and not a type or a file, judged by where its path starts and by its letter case.
fn is_value(w: &mut Walker<'_>, object: Option<Node<'_>>) -> bool {
    let start = std::iter::successors(object, |part| part.first()).take(MAX_PATH).last();
    let last = object.map(|object| object.field("member").unwrap_or(object).text());
    last.is_some_and(|name| !name.starts_with(char::is_uppercase))
        && start.is_some_and(|name| w.is_local(name, Space::VALUE))
}

pub fn builtin(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut arguments = node.child("arguments").into_iter().flat_map(Node::children);
    match (node.first().map_or("", Node::text), arguments.next()) {
        ("@import", Some(path)) => names::import(w, path),
        ("@This", _) => w.add(Expr::Decl(names::nearest_type(w).unwrap_or(DeclId::FILE))),
        ("@as", written) => {
            let declared = w.lower_type(written);
            w.lower_expecting(arguments.next(), declared);
            declared
        }
        _ => w.visit(node),
    }
}

pub fn initializer(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = node.first().filter(|_| node.is("struct_initializer"));
    let made = match written {
        Some(list) if list.kind().ends_with("_type") => w.lower_type(list),
        Some(_) => {
            let class = w.callee(written);
            w.relabel(class, EdgeKind::Instantiates, class.value);
            w.instance(class.value)
        }
        None => w.expected(node),
    };
    for item in node.child("initializer_list").into_iter().flat_map(Node::children) {
        match item.field("left").and_then(|left| left.field("member")).filter(|_| item.is("assignment_expression")) {
            Some(name) => {
                let field = if made.is_known() { w.member(made, name, Space::FIELD) } else { made };
                w.lower_expecting(item.field("right"), field)
            }
            None => w.lower(item),
        };
    }
    if written.is_some() { made } else { ExprId::UNKNOWN }
}

pub fn index(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let items = w.value_of(node, node.first());
    if node.has("range_expression") { items } else { w.unary(Expr::Index, items) }
}

pub fn list(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let item = names::cast(w, node);
    let list = w.builtin("slice", &[item]);
    w.add(Expr::TypeOf(list))
}

/// `if`, `while` and `for` hand the values in their parentheses to the names between the bars.
pub fn capturing(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(payload) = node.child("payload") else { return w.block(|w| w.value_of(node, node.children().nth(1))) };
    w.block(|w| {
        let values = w.lower_each(node.children().take_while(|&part| part != payload));
        for (name, value) in payload.children().zip(values) {
            let value = if node.has("for") { w.unary(Expr::Element, value) } else { value };
            w.declare(name, ExprId::UNKNOWN, value, Space::ANY);
        }
        w.lower_each(std::iter::successors(payload.next(), |part| part.next())).first().copied().unwrap_or_default()
    })
}

/// An error, or something else whose type is not followed.
pub fn payload(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.children().for_each(|name| w.declare(name, ExprId::UNKNOWN, ExprId::UNKNOWN, Space::ANY));
    ExprId::UNKNOWN
}

pub fn switch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (expected, subject) = (w.expected(node), w.lower(node.first()));
    let arm = |case: Node<'_>| {
        w.block(|w| {
            let labels = case.children().take_while(|&part| Some(part) != case.last() && !part.is("payload"));
            labels.for_each(|label| _ = w.lower_expecting(label, subject));
            let tag = case.first().and_then(|label| label.field("member"));
            let held = tag.map_or(ExprId::UNKNOWN, |tag| w.implied_member(subject, tag.text(), Space::FIELD));
            case.child("payload")
                .into_iter()
                .flat_map(Node::children)
                .for_each(|name| w.declare(name, ExprId::UNKNOWN, held, Space::ANY));
            w.lower_expecting(case.last(), expected)
        })
    };
    let values: Vec<ExprId> = node.children().skip(1).map(arm).collect();
    w.both(&values)
}
