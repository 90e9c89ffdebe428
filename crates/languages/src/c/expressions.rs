//! Expressions.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{DeclFlags, Expr, ExprId, Space};

use super::declarations;
use super::declarators::{self, Declarator, last_part, unqualified};

pub fn qualified(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    path(w, node, Space::TERM)
}

fn path(w: &mut Walker<'_>, node: Node<'_>, space: Space) -> ExprId {
    let owner = declarators::owner(w, node);
    declarators::part(w, owner, unqualified(node), space)
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return w.visit(node) };
    if function.is("template_function") && last_part(function).text().ends_with("_cast") {
        w.lower(node.field("arguments"));
        return w.lower_type(function.items("arguments").next());
    }
    // A name that is called may be a type's.
    let is_name = matches!(function.kind(), "identifier" | "qualified_identifier" | "template_function");
    let callee = w.callee_with(Some(function).filter(|name| name.is("identifier")), |w| {
        let constness = if w.decl(w.scope()).is(DeclFlags::CONST) { Space::CONSTANT } else { Space::empty() };
        match function.kind() {
            "field_expression" => member(w, function, Space::TERM | constness),
            _ if is_name => path(w, function, Space::ANY | constness),
            _ => w.lower(function),
        }
    });
    w.call(callee, node.items("arguments"))
}

pub fn construct(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower_each(node.field("placement").into_iter().chain(node.field("declarator")));
    if node.field("type").is_some_and(|written| written.text() == "char") {
        return w.builtin("chars", &[]);
    }
    let callee = w.callee(node.field("type"));
    w.construct(callee, node.items("arguments"))
}

pub fn field(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    member(w, node, Space::TERM)
}

fn member(w: &mut Walker<'_>, node: Node<'_>, space: Space) -> ExprId {
    let object = w.lower(node.field("argument"));
    let is_this = node.field("argument").is_some_and(|object| object.is("this"));
    let object = if node.has("->") && !is_this { w.unary(Expr::Unwrap, object) } else { object };
    match node.field("field") {
        Some(name) if name.is("qualified_identifier") => path(w, name, space),
        Some(name) => declarators::part(w, Some(object), name, space),
        None => ExprId::UNKNOWN,
    }
}

pub fn pointer(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let operand = w.lower(node.field("argument"));
    if node.operator() == "*" { w.unary(Expr::Unwrap, operand) } else { operand }
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let left = w.lower(node.field("left"));
    let right = w.lower(node.field("right"));
    match node.operator() {
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => w.builtin("bool", &[]),
        "+" if node.field("left").is_some_and(|left| left.is("string_literal")) => right,
        _ => left,
    }
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let parts = w.lower_each(node.children());
    w.both(parts.get(1..).unwrap_or_default())
}

pub fn number(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.builtin(if node.text().contains('.') { "double" } else { "int" }, &[])
}

pub fn compound_literal(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.field("type").is_some_and(|written| !written.is("type_descriptor")) {
        let callee = w.callee(node.field("type"));
        return w.construct(callee, node.items("value"));
    }
    let made = w.lower_type(node.field("type"));
    w.lower_expecting(node.field("value"), made);
    made
}

/// A designator such as `.read = …` refers to a field of the expected type.
pub fn initializers(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let has_designators = node.children().any(|item| matches!(item.kind(), "initializer_pair" | "initializer_list"));
    let whole = if has_designators { w.expected(node) } else { ExprId::UNKNOWN };
    for item in node.children() {
        let target =
            item.fields("designator").fold(whole, |owner, designator| match designator.child("field_identifier") {
                Some(name) => w.member(owner, name, Space::TERM),
                None => {
                    w.visit(designator);
                    owner
                }
            });
        w.lower_expecting(if item.is("initializer_pair") { item.field("value") } else { Some(item) }, target);
    }
    ExprId::UNKNOWN
}

/// `name(arguments)` after a constructor's colon sets up a field or a base class.
pub fn member_initializer(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(name), Some(arguments)) = (node.first(), node.last()) else { return ExprId::UNKNOWN };
    if name.is("field_identifier") && !name.text().starts_with(char::is_uppercase) {
        let this = w.this();
        w.member(this, name, Space::VALUE);
        return w.lower(arguments);
    }
    let callee = w.callee_with(None, |w| path(w, name, Space::ANY));
    w.construct(callee, arguments.children())
}

/// An argument that the grammar took for a parameter's type: `a`, `a::b` or `a(b)`.
pub fn misread_argument(w: &mut Walker<'_>, parameter: Node<'_>) -> ExprId {
    let Some(name) = parameter.field("type") else { return ExprId::UNKNOWN };
    let Some(inner) = Declarator::read(parameter.field("declarator")).function else {
        return path(w, name, Space::ANY);
    };
    let callee = w.callee_with(None, |w| path(w, name, Space::ANY));
    let arguments: Vec<ExprId> = inner.items("parameters").map(|argument| misread_argument(w, argument)).collect();
    w.call_with(callee, &arguments)
}

pub fn for_each(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        w.lower(node.field("initializer"));
        let (declared, items) = (w.lower_type(node.field("type")), w.lower(node.field("right")));
        let item = w.unary(Expr::Element, items);
        Declarator::read(node.field("declarator")).name.inspect(|&name| declarations::declare(w, name, declared, item));
        w.lower(node.field("body"))
    })
}
