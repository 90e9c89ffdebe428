//! Classes, and the members of classes, interfaces and object types.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::{functions, imports};
use crate::shared::text::unquoted;

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let decl = match node.field("name") {
        Some(name) => w.define(NodeKind::Class, name, node),
        None => w.anonymous(DeclKind::Type),
    };
    if !node.is("class") {
        imports::declare(w, decl, Space::ANY, node);
    }
    class_body(w, decl, node);
    w.add(Expr::Decl(decl))
}

pub fn class_body(w: &mut Walker<'_>, decl: DeclId, node: Node<'_>) {
    w.mark(decl, SymbolFlags::ABSTRACT, node.is("abstract_class_declaration"));
    decorate(w, decl, node);
    let is_nested = w.in_function();
    w.within(decl, |w| {
        if let Some(name) = node.field("name").filter(|_| node.is("class")) {
            let own = w.add(Expr::Decl(decl));
            w.alias(name.text(), own, Space::ANY);
        }
        // It hides that of a plain function around the class.
        if is_nested {
            let this = w.this();
            w.alias("this", this, Space::VALUE);
        }
        functions::generics(w, node);
        for clause in node.child("class_heritage").into_iter().flat_map(Node::children) {
            if clause.is("implements_clause") {
                clause.children().for_each(|interface| supertype(w, interface, EdgeKind::Implements));
                continue;
            }
            let base = clause.field("value").unwrap_or(clause);
            let base = if base.is_path() { w.lower_as(base, EdgeKind::Extends) } else { w.lower(base) };
            let base = w.apply(base, clause.items("type_arguments"));
            let base = w.instance(base);
            w.base(base);
        }
        w.lower(node.field("body"));
    });
}

pub fn supertype(w: &mut Walker<'_>, node: Node<'_>, kind: EdgeKind) {
    let base = w.lower_as(node, kind);
    let base = w.instance(base);
    w.base(base);
}

fn decorate(w: &mut Walker<'_>, decl: DeclId, node: Node<'_>) {
    let above = node.before().take_while(|sibling| !sibling.is_named() || sibling.is("decorator"));
    for decorator in above.chain(node.fields("decorator")).filter(|decorator| decorator.is("decorator")) {
        w.on_behalf_of(decl, |w| w.decorator(decorator.first()));
        w.mark(decl, SymbolFlags::DECORATED, true);
    }
}

fn modifiers(w: &mut Walker<'_>, decl: DeclId, name: Node<'_>, node: Node<'_>) {
    let scope = w.scope();
    let is_signature = w.decl(scope).is(DeclFlags::INTERFACE);
    w.mark(decl, SymbolFlags::STATIC, node.has("static") || node.has("static get"));
    w.mark(decl, SymbolFlags::ABSTRACT, node.has("abstract") || is_signature && node.is("method_signature"));
    w.mark(decl, SymbolFlags::OVERRIDE, node.has("override_modifier"));
    let visibility = match node.child("accessibility_modifier").map(Node::text) {
        Some("protected") => Visibility::Protected,
        Some("private") => Visibility::Private,
        _ if name.is("private_property_identifier") => Visibility::Private,
        _ => Visibility::Public,
    };
    if { w.decl(decl).symbol } != codegraph_facts::SymbolId::NONE {
        w.symbol_of(decl).set_visibility(Some(visibility));
    }
    decorate(w, decl, node);
}

/// The name of a member. A computed one is known only by its text.
pub fn key<'t>(w: &mut Walker<'_>, name: Node<'t>) -> &'t str {
    if name.is("computed_property_name") {
        w.visit(name);
    }
    Some(unquoted(name.text())).filter(|text| !text.is_empty() && text.len() < 200).unwrap_or("\"\"")
}

pub fn method(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = w.expected(node);
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let text = key(w, name);
    let is_getter = node.has("get") || node.has("static get");
    let kind = if is_getter || node.has("set") { NodeKind::Property } else { NodeKind::Method };
    let decl = functions::define_or_overload(w, kind, text, name, node);
    modifiers(w, decl, name, node);
    w.flag(decl, if is_getter { DeclFlags::GETTER } else { DeclFlags::empty() });
    let scope = w.scope();
    if w.decl(scope).is(DeclFlags::LITERAL) {
        w.flag(decl, DeclFlags::RECEIVER);
    }
    let own = w.add(Expr::Decl(decl));
    if text == "constructor" {
        w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
        w.bind_role(decl, Decl::CONSTRUCTOR);
    } else {
        // A setter stands for its property only where there is no getter.
        let flags = if node.has("set") { BindingFlags::UNLIKELY } else { BindingFlags::empty() };
        w.bind_in(scope, text, own, Space::TERM, flags);
    }
    functions::body(w, decl, node, expected);
    own
}

pub fn field(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name").or(node.field("property")) else { return ExprId::UNKNOWN };
    let (text, value) = (key(w, name), node.field("value"));
    let function = value.filter(|value| functions::is_function(*value));
    let plain = if node.is("property_signature") { NodeKind::Property } else { NodeKind::Field };
    let decl = w.define_as(if function.is_some() { NodeKind::Method } else { plain }, text, name, node);
    modifiers(w, decl, name, node);
    w.bind_decl(decl, Space::TERM);
    let declared = w.on_behalf_of(decl, |w| w.lower_type(node.field("type")));
    match function {
        Some(function) => functions::body(w, decl, function, declared),
        None => {
            let value = w.on_behalf_of(decl, |w| w.lower_expecting(value, declared));
            w.initialize(decl, declared, if node.field("type").is_some() { declared } else { value });
        }
    }
    ExprId::UNKNOWN
}

/// A constructor's parameter that is also a field.
pub fn parameter_property(w: &mut Walker<'_>, parameter: Node<'_>, name: Node<'_>, declared: ExprId, value: ExprId) {
    let Some(class) = w.enclosing_type() else { return };
    let decl = w.define_from_method(class, name, parameter);
    w.initialize(decl, declared, value);
    let field = w.add(Expr::Decl(decl));
    w.bind_in(class, name.text(), field, Space::TERM, BindingFlags::empty());
}
