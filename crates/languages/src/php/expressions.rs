//! Expressions, and the statements that bind variables.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclFlags, DeclKind, Expr, ExprId, Space};

use super::{PROPERTY, declarations, namespaces, phpdoc};
use crate::shared::{definitions, flow, functions, names};

pub fn variable(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.text() == "$this" { w.this() } else { w.local(node.text(), Space::VALUE).unwrap_or_default() }
}

pub fn primitive(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.text() {
        "void" | "null" | "false" | "never" => w.add(Expr::Null),
        "array" | "iterable" => w.builtin("Array", &[]),
        "mixed" | "object" | "callable" => ExprId::UNKNOWN,
        name => w.builtin(name, &[]),
    }
}

fn owner(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.first() {
        Some(keyword) if keyword.is("relative_scope") => namespaces::meaning(w, keyword.text(), Space::TYPE),
        object => w.lower(object),
    }
}

pub fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = owner(w, node);
    match (node.kind(), node.last()) {
        ("class_constant_access_expression", Some(name)) if name.text() == "class" => owner,
        ("class_constant_access_expression", Some(name)) => w.member(owner, name, Space::VALUE),
        ("scoped_property_access_expression", Some(name)) => w.member(owner, name.last().unwrap_or(name), PROPERTY),
        (_, Some(name)) if name.is("name") => w.member(owner, name, PROPERTY),
        (_, computed) => {
            w.lower(computed);
            ExprId::UNKNOWN
        }
    }
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let callee = w.callee_with(None, |w| match (node.field("function"), node.field("name")) {
        (Some(path), _) if matches!(path.kind(), "name" | "qualified_name") => {
            namespaces::name(w, path, Space::FUNCTION)
        }
        (Some(function), _) => w.lower(function),
        (None, Some(name)) if name.is("name") => {
            let owner = owner(w, node);
            w.member(owner, name, Space::FUNCTION)
        }
        (None, computed) => {
            owner(w, node);
            w.lower(computed);
            ExprId::UNKNOWN
        }
    });
    w.call(callee, node.items("arguments"))
}

pub fn argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::argument(w, node, node.field("name"), node.last())
}

pub fn construct(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let Some(class) = node.child("anonymous_class") {
        w.lower(class.child("arguments"));
        return definitions::anonymous_type(w, |w| declarations::contents(w, class));
    }
    let callee = w.callee_with(node.first().filter(|name| name.is("name")), |w| w.lower(node.first()));
    w.construct(callee, node.child("arguments").into_iter().flat_map(Node::children))
}

pub fn closure(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::closure(w, node, |w, expected| {
        for written in node.items("parameters") {
            functions::closure_parameter(w, expected, written.field("name"), written.field("type"));
        }
        let result = w.lower_type(node.field("return_type"));
        w.result(result);
        w.lower_result(node.field("body"))
    })
}

/// `/** @var Type $name */` above an assignment says what it assigns.
pub fn statement(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.visit(node);
    if let Some(name) = node.first().and_then(|inner| inner.field("left")).filter(|left| left.is("variable_name")) {
        let stated = phpdoc::stated(w, node, "@var", name.text());
        if stated.is_known() {
            w.narrow(name, |w, before| w.both(&[stated, before]));
        }
    }
    ExprId::UNKNOWN
}

pub fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = w.lower(node.field("right"));
    match node.field("left") {
        Some(target) if node.is("assignment_expression") || node.has("??=") => bind(w, target, value),
        target => _ = w.lower(target),
    }
    value
}

fn bind(w: &mut Walker<'_>, target: Node<'_>, value: ExprId) {
    match target.kind() {
        "variable_name" => w.assign(target, ExprId::UNKNOWN, value),
        "pair" | "by_ref" => target.last().into_iter().for_each(|inner| bind(w, inner, value)),
        "list_literal" => target.children().for_each(|inner| bind(w, inner, ExprId::UNKNOWN)),
        _ => {
            w.lower(target);
            let is_own = target.field("object").is_some_and(|object| object.text() == "$this");
            let name = target.field("name").filter(|name| is_own && name.is("name") && value.is_known());
            if let Some((class, name)) = w.enclosing_type().zip(name) {
                // A property that states no type has that of what is assigned to it.
                let text = w.facts.intern(name.text());
                let decl = w.defined(class, text).filter(|&known| w.decl(known).kind() == DeclKind::Variable);
                let decl = decl.map(|known| w.redefine(known)).unwrap_or_else(|| w.hidden(DeclKind::Variable, text));
                w.decl(decl).parent = class;
                w.decl(decl).value = value;
                w.flag(decl, DeclFlags::INFERRED);
                let property = w.add(Expr::Decl(decl));
                w.bind_in(class, name.text(), property, PROPERTY, BindingFlags::WEAK);
            }
        }
    }
}

pub fn for_each(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let item = names::element_of(w, node.first());
    if let Some(target) = node.children().nth(1) {
        let stated =
            phpdoc::stated(w, node, "@var", target.last().filter(|_| target.is("pair")).unwrap_or(target).text());
        bind(w, target, if stated.is_known() { stated } else { item });
    }
    w.block(|w| w.lower(node.field("body")))
}

pub fn catch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        definitions::local(w, node.field("name"), node.field("type"), None);
        w.lower(node.field("body"))
    })
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let arms = [node].into_iter().chain(node.fields("alternative").filter(|arm| arm.is("else_if_clause")));
    let arms = arms.map(|arm| (arm.field("condition"), arm.field("body")));
    flow::branches(w, assume, arms, node.child("else_clause"), |w, body| w.lower(body))
}

fn assume(w: &mut Walker<'_>, condition: Node<'_>, holds: bool) {
    match condition.operator() {
        "instanceof" if holds => flow::narrow(w, condition.field("left"), condition.field("right")),
        _ => flow::assume_operands(w, assume, condition, holds),
    }
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = match node.operator() {
        "&&" | "and" => flow::short_circuit(w, assume, node, true),
        _ => flow::short_circuit(w, assume, node, false),
    };
    if node.operator() == "??" { value } else { w.builtin("scalar", &[]) }
}
