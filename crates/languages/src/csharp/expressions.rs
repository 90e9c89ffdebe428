//! Expressions, types and the statements that declare variables.

use std::borrow::Cow;

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{Expr, ExprId, Space};

use crate::shared::names::{self, OBJECT};
use crate::shared::{definitions, functions};

/// The alias under which the object before `?.` waits for the member after it.
const ACCESSED: &str = "?.";

pub fn with_arity<'t>(name: &'t str, arguments: Option<Node<'_>>) -> Cow<'t, str> {
    arguments.map_or(name.into(), |list| format!("{name}`{}", list.children().count().max(1)).into())
}

/// The identifier of `Name` or `Name<T>`, and the type arguments.
fn split(node: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    (node.first().filter(|_| node.is("generic_name")).unwrap_or(node), node.child("type_argument_list"))
}

fn applied(w: &mut Walker<'_>, name: Node<'_>, value: ExprId, arguments: Option<Node<'_>>) -> ExprId {
    names::mention(w, name, value);
    w.apply(value, arguments.into_iter().flat_map(Node::children))
}

/// A property often has the name of its type, so a name must be read by its place.
fn is_type(node: Node<'_>) -> bool {
    let whole =
        std::iter::successors(Some(node), |node| node.parent().filter(|outer| outer.is("qualified_name"))).last();
    let whole = whole.unwrap_or(node);
    let is_list = |outer: Node<'_>| matches!(outer.kind(), "type_argument_list" | "base_list" | "using_directive");
    matches!(whole.field_name(), "type" | "returns")
        || whole
            .parent()
            .is_some_and(|outer| is_list(outer) || outer.is("as_expression") && whole.field_name() == "right")
}

pub fn name(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match split(node) {
        (name, None) if is_type(node) => w.name(name, Space::TYPE),
        (name, None) => names::read(w, name),
        (name, Some(list)) if matches!(name.text(), "Func" | "Action") => functions::function_type(w, |w| {
            let mut types: Vec<ExprId> = list.children().map(|written| w.lower_type(written)).collect();
            let result = types.pop_if(|_| name.text() == "Func").unwrap_or_else(|| w.add(Expr::Null));
            types.into_iter().for_each(|value| w.parameter(value, Arity::Required));
            result
        }),
        (name, arguments) => {
            let value = w.peek(&with_arity(name.text(), arguments), Space::TYPE);
            applied(w, name, value, arguments)
        }
    }
}

fn object(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.kind() {
        "member_binding_expression" => w.local(ACCESSED, Space::VALUE).unwrap_or_default(),
        _ => w.lower(node.first()),
    }
}

pub fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = object(w, node);
    let Some((name, arguments)) = node.field("name").map(split) else { return ExprId::UNKNOWN };
    let space = if node.is("qualified_name") { Space::TYPE } else { OBJECT };
    let value = names::member(w, owner, &with_arity(name.text(), arguments), space, Space::FUNCTION);
    applied(w, name, value, arguments)
}

pub fn conditional_access(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = w.lower(node.first());
    w.alias(ACCESSED, owner, Space::VALUE);
    w.lower(node.last())
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return w.visit(node) };
    if function.text() == "nameof" {
        w.lower(node.field("arguments"));
        return w.builtin("String", &[]);
    }
    let callee = w.callee_with(None, |w| match (function.kind(), function.field("name").map(split)) {
        ("identifier" | "generic_name", _) => {
            let (name, arguments) = split(function);
            let value = names::called(w, name, Space::FUNCTION);
            w.apply(value, arguments.into_iter().flat_map(Node::children))
        }
        ("member_access_expression" | "member_binding_expression", Some((name, arguments))) => {
            let owner = object(w, function);
            let value = names::method(w, owner, name.text(), Space::FUNCTION);
            applied(w, name, value, arguments)
        }
        _ => w.lower(function),
    });
    w.call(callee, node.items("arguments"))
}

pub fn argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::argument(w, node, node.field("name"), node.last())
}

pub fn construct(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let arguments = node.child("argument_list").into_iter().flat_map(Node::children);
    let is_implicit = node.field("type").is_none();
    let expected = if is_implicit { w.expected(node) } else { ExprId::UNKNOWN };
    let callee = match node.field("type") {
        Some(written) => w.callee(written),
        None => w.callee_with(node.child("new").filter(|_| expected.is_known()), |w| w.unary(Expr::TypeOf, expected)),
    };
    let made = w.construct(callee, arguments);
    initialize(w, made, node.child("initializer_expression"));
    // Its type comes from the overload that is chosen, so it cannot help to choose one.
    if is_implicit { ExprId::UNKNOWN } else { made }
}

fn initialize(w: &mut Walker<'_>, made: ExprId, items: Option<Node<'_>>) {
    for item in items.into_iter().flat_map(Node::children) {
        match item.field("left").filter(|name| item.is("assignment_expression") && name.is("identifier")) {
            Some(name) => {
                let member = w.member(made, name, Space::VALUE);
                match item.field("right") {
                    Some(nested) if nested.is("initializer_expression") => initialize(w, member, Some(nested)),
                    value => _ = w.lower_expecting(value, member),
                }
            }
            None => _ = w.lower(item),
        }
    }
}

pub fn anonymous_object(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    for item in node.children() {
        let is_label = item.is("identifier") && names::mark_after(w, item) == Some('=');
        w.lower(Some(item).filter(|_| !is_label));
    }
    w.builtin("anonymous", &[])
}

pub fn lambda(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::closure(w, node, |w, expected| {
        for written in node.items("parameters").chain(node.child("implicit_parameter")) {
            functions::closure_parameter(w, expected, written.field("name").or(Some(written)), written.field("type"));
        }
        w.lower_result(node.last())
    })
}

pub fn initializer(declarator: Node<'_>) -> Option<Node<'_>> {
    declarator.children().skip(1).last()
}

pub fn locals(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    for declarator in node.children().filter(|child| child.is("variable_declarator")) {
        definitions::local(w, declarator.field("name"), node.field("type"), initializer(declarator));
    }
    ExprId::UNKNOWN
}

/// A pattern, an `out` argument or a caught exception: a type and then a name.
pub fn variable(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = w.expected(node);
    let declared = w.lower_type(node.field("type"));
    w.lower_each(node.children().filter(|child| child.kind().ends_with("_clause")));
    node.field("name").inspect(|&name| w.declare(name, declared, expected, Space::VALUE));
    declared
}

fn bind(w: &mut Walker<'_>, target: Node<'_>, declared: ExprId, value: ExprId) {
    match target.kind() {
        "identifier" => w.declare(target, declared, value, Space::VALUE),
        "declaration_expression" => target.children().skip(1).for_each(|inner| bind(w, inner, declared, value)),
        _ => {
            for (index, inner) in target.children().enumerate() {
                let part = names::part(w, value, index);
                bind(w, inner, ExprId::UNKNOWN, part);
            }
        }
    }
}

pub fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(pattern) = node.field("left").filter(|left| left.is("declaration_expression")) else {
        return names::assignment(w, node);
    };
    let value = w.lower(node.field("right"));
    bind(w, pattern, ExprId::UNKNOWN, value);
    value
}

pub fn for_each(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let (declared, item) = (w.lower_type(node.field("type")), names::element_of(w, node.field("right")));
        node.field("left").inspect(|&target| bind(w, target, declared, item));
        w.lower(node.field("body"))
    })
}

pub fn range_variable(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (declared, item) = (w.lower_type(node.field("type")), names::element_of(w, node.last()));
    node.field("name").inspect(|&name| w.declare(name, declared, item, Space::VALUE));
    ExprId::UNKNOWN
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let sides = w.lower_each(node.children());
    let text = w.builtin("String", &[]);
    match node.operator() {
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => w.builtin("bool", &[]),
        "??" => w.both(&sides),
        "+" if sides.contains(&text) => text,
        _ => sides.first().copied().unwrap_or_default(),
    }
}

pub fn predefined(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.text() {
        "void" => w.add(Expr::Null),
        "string" => w.builtin("String", &[]),
        "object" => w.builtin("Object", &[]),
        name => w.builtin(name, &[]),
    }
}

pub fn array(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let item = w.lower_type(node.field("type"));
    w.lower(node.field("rank"));
    w.builtin("Array", &[item])
}

pub fn tuple_element(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.field("type"))
}
