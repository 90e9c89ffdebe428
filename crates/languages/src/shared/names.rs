//! Uses of names, where functions and variables are kept apart but each can stand in for the other.

use codegraph_extract::{Callee, Node, Walker};
use codegraph_facts::{Decl, DeclId, DeclKind, EdgeKind, Expr, ExprId, Space};

use super::text::unquoted;

/// A name before a dot may be a variable or a type.
pub const OBJECT: Space = Space::VALUE.union(Space::TYPE);
/// A name that is called may be a function or a type.
pub const CALLED: Space = Space::FUNCTION.union(Space::TYPE);

pub fn or(w: &mut Walker<'_>, first: ExprId, second: ExprId) -> ExprId {
    if first.is_known() && second.is_known() { w.add(Expr::Or(first, second)) } else { first }
}

/// Makes the reference from a name to what it means.
pub fn mention(w: &mut Walker<'_>, name: Node<'_>, value: ExprId) -> ExprId {
    w.refer(EdgeKind::References, name, value);
    value
}

/// A name that is read: a variable or a type, or else a function.
pub fn read(w: &mut Walker<'_>, name: Node<'_>) -> ExprId {
    w.local(name.text(), OBJECT).unwrap_or_else(|| {
        let value = free(w, name.text(), OBJECT, Space::FUNCTION);
        mention(w, name, value)
    })
}

/// A name that is called: a local variable, a function or a type, or else a variable.
pub fn called(w: &mut Walker<'_>, name: Node<'_>, space: Space) -> ExprId {
    let value = w.local(name.text(), Space::VALUE).unwrap_or_else(|| free(w, name.text(), space, Space::VALUE));
    mention(w, name, value)
}

pub fn free(w: &mut Walker<'_>, name: &str, space: Space, otherwise: Space) -> ExprId {
    let (first, second) = (w.peek(name, space), w.peek(name, otherwise));
    or(w, first, second)
}

/// A member in one space, or else in another. No reference is made.
pub fn member(w: &mut Walker<'_>, object: ExprId, name: &str, space: Space, otherwise: Space) -> ExprId {
    let (first, second) = (w.implied_member(object, name, space), w.implied_member(object, name, otherwise));
    or(w, first, second)
}

/// The extension functions of a name that are in sight here and suit an object.
pub fn extending(w: &mut Walker<'_>, object: ExprId, name: &str) -> ExprId {
    let name = w.facts.intern(&[Decl::EXTENDING, name].concat());
    let name = w.add(Expr::Name(name, w.scope_of_names(), Space::FUNCTION));
    w.unary(|object| Expr::Extending(object, name), object)
}

/// A member that is called: a method or a nested type, or else a field, or else an extension function.
pub fn method(w: &mut Walker<'_>, object: ExprId, name: &str, space: Space) -> ExprId {
    let (own, added) = (member(w, object, name, space, Space::VALUE), extending(w, object, name));
    or(w, own, added)
}

/// Calls what `name` means. Where types are made without a keyword, a capital letter tells a foreign one.
pub fn invoke<'t>(
    w: &mut Walker<'_>,
    name: Option<Node<'_>>,
    callee: Callee,
    arguments: impl IntoIterator<Item = Node<'t>>,
) -> ExprId {
    if name.is_some_and(|name| name.text().starts_with(char::is_uppercase)) {
        w.construct(callee, arguments)
    } else {
        w.call(callee, arguments)
    }
}

/// Folds a dotted path of types or namespaces.
pub fn path<'t>(w: &mut Walker<'_>, mut parts: impl Iterator<Item = Node<'t>>, space: Space) -> ExprId {
    let Some(first) = parts.next() else { return ExprId::UNKNOWN };
    let first = w.name(first, space);
    parts.fold(first, |owner, name| w.member(owner, name, space))
}

/// Lowers the target and then the value, which is expected to suit it.
pub fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let target = w.lower(node.first());
    w.lower_expecting(node.last().filter(|&last| Some(last) != node.first()), target);
    target
}

/// A condition, and then the arms of which one is the value.
pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = w.expected(node);
    w.lower(node.first());
    let arms: Vec<ExprId> = node.children().skip(1).map(|arm| w.lower_expecting(arm, expected)).collect();
    w.both(&arms)
}

/// A value of the type that comes last, as in a cast.
pub fn cast(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = w.value_of(node, node.last());
    w.instance(written)
}

/// What iterating a node gives.
pub fn element_of<'t>(w: &mut Walker<'_>, items: impl Into<Option<Node<'t>>>) -> ExprId {
    let items = w.lower(items);
    w.unary(Expr::Element, items)
}

pub fn part(w: &mut Walker<'_>, whole: ExprId, index: usize) -> ExprId {
    w.unary(|whole| Expr::Part(whole, index as u32), whole)
}

/// The innermost type, whether or not it is an object or lambdas with receivers of their own lie between.
pub fn nearest_type(w: &Walker<'_>) -> Option<DeclId> {
    w.scopes().find(|(_, scope)| scope.kind() == DeclKind::Type).map(|(id, _)| id)
}

pub fn supertypes(w: &mut Walker<'_>, _: Node<'_>) -> ExprId {
    nearest_type(w).map_or(ExprId::UNKNOWN, |own| w.add(Expr::Super(own)))
}

/// The last character before a node that is no white space. The tree leaves punctuation out.
pub fn mark_before(w: &Walker<'_>, node: Node<'_>) -> Option<char> {
    w.source().get(..node.range().start)?.trim_ascii_end().chars().next_back()
}

pub fn mark_after(w: &Walker<'_>, node: Node<'_>) -> Option<char> {
    w.source().get(node.range().end..)?.trim_ascii_start().chars().next()
}

/// Records an import of what a string names, and gives that module.
pub fn import(w: &mut Walker<'_>, literal: Node<'_>) -> ExprId {
    let specifier = unquoted(literal.text());
    let (module, name) = (w.module(specifier), w.facts.intern(specifier));
    w.refer_at(EdgeKind::Imports, name, literal.range().start, module);
    module
}
