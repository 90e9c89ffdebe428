//! Types and their members.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::expressions::with_dimensions;
use crate::shared::definitions;

/// Annotations that say nothing about who uses a declaration.
const INERT: [&str; 9] = [
    "Override",
    "SuppressWarnings",
    "Deprecated",
    "SafeVarargs",
    "FunctionalInterface",
    "Nullable",
    "NonNull",
    "Nonnull",
    "Serial",
];

fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    modifiers(node).is_some_and(|modifiers| modifiers.has(keyword))
}

fn modifiers(node: Node<'_>) -> Option<Node<'_>> {
    node.first().filter(|first| first.is("modifiers"))
}

/// `statement` holds the modifiers.
fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, statement: Node<'_>) -> DeclId {
    let decl = w.define(kind, name, statement);
    let in_interface = w.decl(w.scope()).is(DeclFlags::INTERFACE);
    let visibility = match () {
        () if has_modifier(statement, "private") => Visibility::Private,
        () if has_modifier(statement, "protected") => Visibility::Protected,
        () if has_modifier(statement, "public") || in_interface || kind == NodeKind::EnumMember => Visibility::Public,
        () => Visibility::Internal,
    };
    w.symbol_of(decl).set_visibility(Some(visibility));
    w.flag(decl, if visibility == Visibility::Private { DeclFlags::UNINHERITED } else { DeclFlags::empty() });
    w.mark(decl, SymbolFlags::EXPORTED, visibility == Visibility::Public);
    w.mark(decl, SymbolFlags::STATIC, has_modifier(statement, "static"));
    w.mark(decl, SymbolFlags::ABSTRACT, has_modifier(statement, "abstract"));
    for annotation in modifiers(statement).into_iter().flat_map(Node::children) {
        let Some(path) = annotation.field("name") else { continue };
        let name = path.field("name").unwrap_or(path).text();
        w.mark(decl, SymbolFlags::OVERRIDE, name == "Override");
        w.mark(decl, SymbolFlags::TEST, name.ends_with("Test"));
        w.mark(decl, SymbolFlags::DECORATED, !INERT.contains(&name));
        if !INERT.contains(&name) {
            w.on_behalf_of(decl, |w| {
                w.decorator(Some(path));
                annotation
                    .items("arguments")
                    .for_each(|argument| _ = w.lower(argument.field("value").unwrap_or(argument)));
            });
        }
    }
    decl
}

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let kind = match node.kind() {
        "interface_declaration" | "annotation_type_declaration" => NodeKind::Interface,
        "enum_declaration" => NodeKind::Enum,
        _ => NodeKind::Class,
    };
    let decl = define(w, kind, name, node);
    w.flag(decl, if kind == NodeKind::Interface { DeclFlags::INTERFACE } else { DeclFlags::empty() });
    w.bind_decl(decl, Space::TYPE);
    w.within(decl, |w| {
        w.in_heading(|w| {
            generics(w, node);
            supertypes(w, node);
        });
        if kind == NodeKind::Enum {
            enum_members(w, decl);
        }
        if node.is("record_declaration") {
            components(w, node);
        }
        w.lower(node.field("body"))
    })
}

fn supertypes(w: &mut Walker<'_>, node: Node<'_>) {
    let listed = |kind| node.child(kind).and_then(Node::first).into_iter().flat_map(Node::children);
    let extended = node.items("superclass").chain(listed("extends_interfaces")).map(|base| (base, EdgeKind::Extends));
    for (base, kind) in extended.chain(listed("super_interfaces").map(|base| (base, EdgeKind::Implements))) {
        let base = w.lower_as(base, kind);
        let base = w.instance(base);
        w.base(base);
    }
}

/// What the compiler gives every enum.
pub fn enum_members(w: &mut Walker<'_>, decl: DeclId) {
    let own = w.add(Expr::Decl(decl));
    let own = w.instance(own);
    let (base, all) = (w.builtin("Enum", &[own]), w.builtin("Array", &[own]));
    w.base(base);
    implied_method(w, "values", all, Arity::Optional);
    implied_method(w, "valueOf", own, Arity::Required);
}

/// A method that the compiler writes. It takes one argument, any number of them, or none if that is optional.
pub fn implied_method(w: &mut Walker<'_>, name: &str, result: ExprId, arity: Arity) -> DeclId {
    let name = w.facts.intern(name);
    let decl = w.hidden(DeclKind::Function, name);
    w.decl(decl).value = result;
    w.bind_decl(decl, Space::FUNCTION);
    if arity != Arity::Optional {
        w.within(decl, |w| w.parameter(ExprId::UNKNOWN, arity));
    }
    decl
}

/// A record's component is a field and a method that reads it, under one symbol.
fn components(w: &mut Walker<'_>, record: Node<'_>) {
    let is_written = |name: &str| {
        record.items("body").any(|member| {
            member.field("name").is_some_and(|own| own.text() == name) && member.items("parameters").count() == 0
        })
    };
    let mut values = Vec::new();
    for component in record.items("parameters") {
        let (name, value) = parameter(w, component);
        values.push(value);
        let Some(name) = name else { continue };
        let field = define(w, NodeKind::Field, name, component);
        w.decl(field).value = value;
        w.bind_decl(field, Space::VALUE);
        if !is_written(name.text()) {
            let accessor = implied_method(w, name.text(), value, Arity::Optional);
            w.decl(accessor).symbol = w.decl(field).symbol;
        }
    }
    if !record.items("body").any(|member| member.is("compact_constructor_declaration")) {
        let canonical = w.anonymous(DeclKind::Function);
        w.flag(canonical, DeclFlags::DECLARATION);
        w.bind_role(canonical, Decl::CONSTRUCTOR);
        w.within(canonical, |w| values.into_iter().for_each(|value| w.parameter(value, Arity::Required)));
    }
}

fn generics(w: &mut Walker<'_>, node: Node<'_>) {
    let named = node
        .items("type_parameters")
        .filter_map(|parameter| Some((parameter.child("type_identifier")?.text(), parameter)));
    named.clone().for_each(|(name, _)| _ = w.generic(name, Space::TYPE));
    for (name, parameter) in named {
        let bound = parameter.child("type_bound");
        let bound = if bound.is_some() { w.lower_type(bound) } else { w.builtin("Object", &[]) };
        w.bound(name, bound);
    }
}

/// The name of a parameter and a value of its type; of a variadic one, that of each argument.
pub fn parameter<'t>(w: &mut Walker<'_>, node: Node<'t>) -> (Option<Node<'t>>, ExprId) {
    let declarator = node.child("variable_declarator").unwrap_or(node);
    let written = node.field("type").or_else(|| node.children().find(|child| !child.is("modifiers")));
    let value = w.lower_type(written.filter(|written| written.text() != "var"));
    (declarator.field("name"), with_dimensions(w, value, declarator))
}

pub fn method(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let decl = define(w, NodeKind::Method, name, node);
    if node.field("type").is_none() {
        w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
        w.bind_role(decl, Decl::CONSTRUCTOR);
    } else {
        w.bind_decl(decl, Space::FUNCTION);
    }
    if w.decl(w.scope()).is(DeclFlags::INTERFACE) && node.field("body").is_none() {
        w.mark(decl, SymbolFlags::ABSTRACT, true);
        // A lambda stands for the one abstract method that `Object` does not have.
        if !matches!(name.text(), "equals" | "hashCode" | "toString") {
            w.bind_role(decl, Decl::CALL);
        }
    }
    let is_compact = node.is("compact_constructor_declaration");
    let owner = if is_compact { node.ancestors().nth(1).unwrap_or(node) } else { node };
    w.within(decl, |w| {
        generics(w, node);
        for written in owner.items("parameters").filter(|written| !written.is("receiver_parameter")) {
            let (name, value) = if is_compact { w.quietly(|w| parameter(w, written)) } else { parameter(w, written) };
            let is_variadic = written.is("spread_parameter");
            w.parameter(value, if is_variadic { Arity::Variadic } else { Arity::Required });
            let held = if is_variadic { w.builtin("Array", &[value]) } else { value };
            name.inspect(|&name| w.declare(name, held, ExprId::UNKNOWN, Space::VALUE));
        }
        let result = w.lower_type(node.field("type"));
        let result = with_dimensions(w, result, node);
        w.result(result);
        w.lower(node.child("throws"));
        w.lower(node.field("body"))
    })
}

pub fn fields(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let is_constant = node.is("constant_declaration") || has_modifier(node, "static") && has_modifier(node, "final");
    let mut declared = None;
    for declarator in node.fields("declarator") {
        let Some(name) = declarator.field("name") else { continue };
        let decl = define(w, if is_constant { NodeKind::Constant } else { NodeKind::Field }, name, node);
        w.bind_decl(decl, Space::VALUE);
        w.on_behalf_of(decl, |w| {
            let value = *declared.get_or_insert_with(|| w.lower_type(node.field("type")));
            let value = with_dimensions(w, value, declarator);
            w.decl(decl).value = value;
            w.lower_expecting(declarator.field("value"), value);
        });
    }
    ExprId::UNKNOWN
}

pub fn enum_constant(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let enumeration = w.add(Expr::Decl(w.scope()));
    let (decl, own) = (define(w, NodeKind::EnumMember, name, node), w.instance(enumeration));
    w.decl(decl).value = own;
    w.bind_decl(decl, Space::VALUE);
    w.on_behalf_of(decl, |w| {
        if node.field("arguments").is_some() {
            let constructor = w.callee_with(Some(name), |w| w.implied_member(own, Decl::CONSTRUCTOR, Space::FUNCTION));
            w.call(constructor, node.items("arguments"));
        }
        node.field("body").map_or(ExprId::UNKNOWN, |body| anonymous_class(w, own, body))
    })
}

/// Gives a value of it.
pub fn anonymous_class(w: &mut Walker<'_>, base: ExprId, body: Node<'_>) -> ExprId {
    definitions::anonymous_type(w, |w| {
        w.base(base);
        w.visit(body);
    })
}
