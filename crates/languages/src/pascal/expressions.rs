//! Expressions, statements and types. A routine is called by naming it.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{DeclKind, EdgeKind, Expr, ExprId, Space};

use super::declarations;
use crate::shared::{definitions, functions, names};

/// The alias of a used unit, whose name may have dots and qualifies what it exports.
pub fn unit_alias(name: &str) -> String {
    format!("{name}.")
}

/// What a name, a selection or `inherited` means, and the node that spells it unless it is a variable.
fn meaning<'t>(w: &mut Walker<'_>, node: Node<'t>) -> (ExprId, Option<Node<'t>>) {
    if node.is("inherited") {
        let method = w.scopes().find(|(_, scope)| scope.kind() == DeclKind::Function && !{ scope.name }.is_empty());
        let name = node.child("identifier");
        let text = name.map(|name| w.facts.intern(name.text())).or(method.map(|(_, method)| method.name));
        let supertypes = w.enclosing_type().map_or(ExprId::UNKNOWN, |own| w.add(Expr::Super(own)));
        return (
            w.unary(|supertypes| Expr::Member(supertypes, text.unwrap_or_default(), Space::TERM), supertypes),
            name.or(Some(node)),
        );
    }
    match (node.field("lhs"), node.field("rhs").filter(|name| name.is("identifier"))) {
        (Some(left), Some(name)) => {
            let unit = Some(left)
                .filter(|left| left.is_path())
                .and_then(|left| w.local(&unit_alias(left.text()), Space::TYPE));
            let owner = unit.unwrap_or_else(|| w.lower(left));
            (w.implied_member(owner, name.text(), Space::ANY), Some(name))
        }
        (None, _) if node.text() == "self" => (w.local("self", Space::VALUE).unwrap_or_else(|| w.this()), None),
        (None, _) if node.is("identifier") => match w.local(node.text(), names::OBJECT) {
            Some(value) => (value, None),
            None => (w.peek(node.text(), Space::ANY), Some(node)),
        },
        _ => (if node.is("exprDot") { w.visit(node) } else { w.lower(node) }, None),
    }
}

pub fn read(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    refer(w, node, EdgeKind::References)
}

fn refer(w: &mut Walker<'_>, node: Node<'_>, kind: EdgeKind) -> ExprId {
    let (value, name) = meaning(w, node);
    let Some(name) = name else { return value };
    // A bare `inherited` passes on whatever was given.
    let any = w.add(Expr::Spread(ExprId::UNKNOWN));
    let read =
        if name.is("inherited") { w.group(|list| Expr::Call(value, list), &[any]) } else { w.unary(Expr::Read, value) };
    w.refer(kind, name, read);
    read
}

pub fn statement(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.first().filter(|inner| matches!(inner.kind(), "identifier" | "exprDot" | "inherited")) {
        Some(routine) => refer(w, routine, EdgeKind::Calls),
        None => w.visit(node),
    }
}

fn named(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (value, name) = meaning(w, node.field("entity").filter(|_| node.is("exprTpl")).unwrap_or(node));
    name.inspect(|&name| _ = names::mention(w, name, value));
    let arguments: Vec<ExprId> =
        node.fields("args").filter(|_| node.is("exprTpl")).map(|written| type_name(w, written)).collect();
    if arguments.is_empty() { value } else { w.group(|list| Expr::Apply(value, list), &arguments) }
}

pub fn generic(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = named(w, node);
    w.unary(Expr::Read, value)
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(routine) = node.field("entity") else { return w.visit(node) };
    let callee = w.callee_with(None, |w| named(w, routine));
    let written = w.source().get(routine.range()).unwrap_or_default();
    // By convention the name of a type starts with one of these and another capital, and calling one converts.
    let is_type = routine.is("identifier")
        && written
            .strip_prefix(['T', 'P', 'I', 'E'])
            .is_some_and(|rest| rest.starts_with(char::is_uppercase) && rest.contains(char::is_lowercase));
    if is_type && node.items("args").count() == 1 {
        w.lower(node.field("args"));
        return w.instance(callee.value);
    }
    w.call(callee, node.items("args"))
}

pub fn unary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.field("operand") {
        Some(routine) if node.has("kAt") => named(w, routine),
        operand => w.lower(operand),
    }
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (left, right) = (w.lower(node.field("lhs")), w.lower(node.field("rhs")));
    match node.field("operator").map_or("", Node::text) {
        "as" => w.instance(right),
        "+" | "-" | "*" | "/" | "div" | "mod" => left,
        _ => w.builtin("boolean", &[]),
    }
}

pub fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.field("lhs") {
        Some(variable) if variable.is("varAssignDef") => {
            definitions::local(w, variable.child("identifier"), variable.field("type"), node.field("rhs"))
        }
        // Assigning to a function's name sets its result, and does not call it.
        Some(target) => {
            let target = named(w, target);
            w.lower_expecting(node.field("rhs"), target);
        }
        None => {}
    }
    ExprId::UNKNOWN
}

pub fn local(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    definitions::local(w, node.child("identifier"), node.child("typeref"), None);
    w.lower(node.field("body"))
}

pub fn for_each(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let item = names::element_of(w, node.field("iterable"));
    node.field("iterator")
        .and_then(|variable| variable.child("identifier"))
        .inspect(|&name| w.declare(name, ExprId::UNKNOWN, item, Space::VALUE));
    w.lower(node.field("body"))
}

pub fn with(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut objects = w.lower_each(node.fields("entity"));
    objects.reverse();
    let receiver = w.both(&objects);
    let own = w.this();
    functions::with_receiver(w, receiver, |w| {
        w.alias("self", own, Space::VALUE);
        w.lower(node.field("body"))
    })
}

pub fn closure(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::function_type(w, |w| {
        let result = heading(w, node);
        declarations::body(w, node, result);
        result
    })
}

pub fn routine_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::function_type(w, |w| heading(w, node))
}

/// Takes the parameters, and gives a value of the result's type.
fn heading(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    declarations::parameters(w, node).into_iter().for_each(|parameter| parameter.take(w));
    w.lower_type(node.field("type"))
}

pub fn written(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.children().find(|part| !part.kind().starts_with('k')).map_or(ExprId::UNKNOWN, |name| type_name(w, name))
}

fn type_name(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match (node.kind(), node.field("entity").or(node.field("operand"))) {
        ("identifier", _) => w.name(node, Space::TYPE),
        ("typerefDot", _) => {
            let (owner, name) = node.text().rsplit_once('.').unwrap_or_default();
            let owner = w.local(&unit_alias(owner), Space::TYPE).unwrap_or_else(|| w.peek(owner, Space::TYPE));
            w.member_at(owner, name, node.range().end - name.len(), Space::TYPE)
        }
        (_, Some(generic)) => {
            let generic = type_name(w, generic);
            let arguments: Vec<ExprId> = node.items("args").map(|written| type_name(w, written)).collect();
            if arguments.is_empty() { generic } else { w.group(|list| Expr::Apply(generic, list), &arguments) }
        }
        _ => w.lower(node),
    }
}

pub fn array(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let item = w.lower_type(node.last());
    w.builtin("Array", &[item])
}

pub fn class_reference(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let class = w.lower(node.last());
    w.unary(Expr::TypeOf, class)
}
