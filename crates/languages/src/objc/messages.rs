//! Messages, properties and blocks.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{DeclId, EdgeKind, Expr, ExprId, Space};

use super::bridge::is_initializer;
use crate::c::{self, Declarator};
use crate::shared::{functions, names};

pub fn name(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let is_receiver = node.field_name() == "receiver" || node.field_name() == "argument";
    match node.text() {
        "super" => w.enclosing_type().map_or(ExprId::UNKNOWN, |own| w.add(Expr::Super(own))),
        "nil" => w.add(Expr::Null),
        name if w.is_local(node, Space::VALUE) => w.peek(name, Space::VALUE),
        name => {
            // A bare name is never a method, though methods are in scope.
            let (variable, global) =
                (w.peek(name, if is_receiver { names::OBJECT } else { Space::VALUE }), global(w, name));
            let value = names::or(w, variable, global);
            names::mention(w, node, value)
        }
    }
}

fn global(w: &mut Walker<'_>, name: &str) -> ExprId {
    let name = w.facts.intern(name);
    w.add(Expr::Name(name, DeclId::FILE, Space::TERM))
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(function) = node.field("function") else { return w.visit(node) };
    let callee = w.callee_with(None, |w| {
        if !function.is("identifier") || w.is_local(function, Space::VALUE) {
            return w.lower(function);
        }
        let value = global(w, function.text());
        names::mention(w, function, value)
    });
    w.call(callee, node.items("arguments"))
}

/// A property and a method without arguments can each be written as the other.
pub fn property(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = w.lower(node.field("argument"));
    let Some(name) = node.field("field") else { return ExprId::UNKNOWN };
    let member = names::member(w, owner, name.text(), Space::VALUE, Space::FUNCTION);
    let read = w.unary(Expr::Read, member);
    names::mention(w, name, read)
}

pub fn send(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(receiver), Some(first)) = (node.field("receiver"), node.field("method")) else { return w.visit(node) };
    let colon = if first.next().is_some() { ":" } else { "" };
    let selector: String = node.fields("method").flat_map(|piece| [piece.text(), colon]).collect();
    if matches!(&*selector, "alloc" | "new" | "allocWithZone:") {
        // A macro may stand in for the class's name on another platform.
        let is_class = receiver.is("identifier") && receiver.text().starts_with(char::is_uppercase);
        let class = w.callee_with(None, |w| if is_class { w.name(receiver, Space::TYPE) } else { w.lower(receiver) });
        let made = w.instance(class.value);
        w.relabel(class, EdgeKind::Instantiates, class.value);
        return made;
    }
    let owner = w.lower(receiver);
    let arguments = node.children().skip(1).filter(|part| part.field_name() != "method");
    w.lower_each(arguments);
    if selector == "class" {
        let instance = w.instance(owner);
        return w.unary(Expr::TypeOf, instance);
    }
    let method = names::member(w, owner, &selector, Space::FUNCTION, Space::VALUE);
    let any = w.add(Expr::Spread(ExprId::UNKNOWN));
    let call =
        if colon.is_empty() { w.unary(Expr::Read, method) } else { w.group(|list| Expr::Call(method, list), &[any]) };
    let text = w.facts.intern(&selector);
    w.refer_at(EdgeKind::Calls, text, first.range().start, call);
    match receiver.text() {
        "super" if is_initializer(&selector) => w.this(),
        _ if is_initializer(&selector) => owner,
        _ => call,
    }
}

/// `@selector(name:)` mostly names a method of the class that it is written in.
pub fn selector(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (own, name) = (w.this(), node.text().trim_start_matches("@selector").trim_matches(['(', ')', ' ']));
    w.member_at(own, name, node.range().start, Space::FUNCTION);
    ExprId::UNKNOWN
}

pub fn block(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::closure(w, node, |w, _| {
        for written in node.child("parameter_list").into_iter().flat_map(Node::children) {
            c::declaration(w, written);
        }
        w.lower(node.last())
    })
}

pub fn for_loop(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let Some(written) = node.field("type").filter(|_| node.has("in")) else { return w.visit(node) };
        let (variable, declared) = (written.next(), w.lower_type(written));
        let item = names::element_of(w, variable.and_then(Node::next));
        Declarator::read(variable).name.inspect(|&name| w.declare(name, declared, item, Space::TERM));
        w.lower(node.last())
    })
}
