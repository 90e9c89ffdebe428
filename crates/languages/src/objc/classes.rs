//! Interfaces, protocols, categories, implementations and their members.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    BindingFlags, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags,
};

use super::bridge;
use crate::c::Declarator;
use crate::shared::{definitions, names};

/// A protocol may have the name of a class.
fn protocol_name(name: &str) -> String {
    format!("<{name}>")
}

fn protocol(w: &mut Walker<'_>, name: Node<'_>) -> ExprId {
    let value = w.peek(&protocol_name(name.text()), Space::TYPE);
    let swift = w.peek(name.text(), Space::TYPE);
    let value = names::or(w, value, swift);
    names::mention(w, name, value)
}

fn is_plain_c(member: &Node<'_>) -> bool {
    let inner = member.first().filter(|_| member.is("implementation_definition")).unwrap_or(*member);
    matches!(inner.kind(), "function_definition" | "declaration" | "type_definition")
}

/// Only the first `@interface` defines the class. A category and an implementation add to it.
pub fn interface(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.first().filter(|name| name.is("identifier")).or(node.child("identifier")) else {
        return w.visit(node);
    };
    let is_protocol = node.is("protocol_declaration");
    // What is written in C belongs to the file, wherever it stands.
    w.lower_each(node.children().filter(is_plain_c));
    let contents = |w: &mut Walker<'_>, adopter: Option<ExprId>| {
        w.in_heading(|w| {
            node.field("superclass").inspect(|&base| {
                let class = w.peek(base.text(), Space::TYPE);
                w.refer(EdgeKind::Extends, base, class);
                let class = w.instance(class);
                w.base(class);
            });
            let lists = node
                .children()
                .filter(|child| matches!(child.kind(), "parameterized_arguments" | "protocol_reference_list"));
            for adopted in lists
                .last()
                .filter(|list| list.next().is_none_or(|next| next.field_name() != "superclass"))
                .into_iter()
                .flat_map(Node::children)
            {
                let value = w.quietly(|w| protocol(w, adopted));
                let edge = adopter.map_or(value, |adopter| w.group(Expr::Tuple, &[adopter, value]));
                w.refer(if is_protocol { EdgeKind::Extends } else { EdgeKind::Implements }, adopted, edge);
                let base = w.instance(value);
                w.base(base);
            }
        });
        let is_heading = |child: &Node<'_>| {
            matches!(child.kind(), "identifier" | "parameterized_arguments" | "protocol_reference_list")
        };
        w.lower_each(node.children().filter(|child| !is_heading(child) && !is_plain_c(child)));
    };
    if !is_protocol && (node.is("class_implementation") || node.field("superclass").is_none()) {
        let class = w.name(name, Space::TYPE);
        let target = w.instance(class);
        definitions::extend(w, name.text(), target, |w| contents(w, Some(target)));
        return ExprId::UNKNOWN;
    }
    let decl = w.define(if is_protocol { NodeKind::Protocol } else { NodeKind::Class }, name, node);
    let value = w.add(Expr::Decl(decl));
    w.mark(decl, SymbolFlags::EXPORTED, true);
    definitions::flag_interface(w, decl);
    w.bind_in(
        DeclId::FILE,
        name.text(),
        value,
        Space::TYPE,
        if is_protocol { BindingFlags::WEAK } else { BindingFlags::empty() },
    );
    if is_protocol {
        w.bind_in(DeclId::FILE, &protocol_name(name.text()), value, Space::TYPE, BindingFlags::empty());
    }
    w.within(decl, |w| contents(w, None));
    ExprId::UNKNOWN
}

pub fn method(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(first) = node.child("identifier") else { return w.visit(node) };
    let mut selector = String::new();
    for part in node.children() {
        match part.kind() {
            "identifier"
                if selector.is_empty() || selector.ends_with(':') && names::mark_after(w, part) == Some(':') =>
            {
                selector.push_str(part.text())
            }
            "method_parameter" => selector.push(':'),
            _ => {}
        }
    }
    let decl = w.define_as(NodeKind::Method, &selector, first, node);
    w.flag(decl, DeclFlags::SIDED);
    w.mark(decl, SymbolFlags::STATIC, node.has("+"));
    w.mark(decl, SymbolFlags::DECLARATION, node.is("method_declaration"));
    w.mark(decl, SymbolFlags::ABSTRACT, definitions::in_interface(w));
    w.mark(decl, SymbolFlags::TEST, selector.starts_with("test") && !selector.contains(':'));
    w.bind_decl(decl, Space::FUNCTION);
    bridge::swift_names(&selector).into_iter().for_each(|name| bridge::bind_bridged(w, decl, name, &selector));
    w.within(decl, |w| {
        let own = w.this();
        let own = if node.has("+") { w.unary(Expr::TypeOf, own) } else { own };
        w.alias("self", own, Space::TERM);
        // The selector alone says which method is meant, so the types do not need to be compared.
        for parameter in node.children().filter(|child| child.is("method_parameter")) {
            let value = w.lower_type(parameter.child("method_type"));
            w.parameter(ExprId::UNKNOWN, Arity::Required);
            parameter.child("identifier").inspect(|&name| w.declare(name, value, ExprId::UNKNOWN, Space::TERM));
        }
        w.flag(decl, if node.has("...") { DeclFlags::VARIADIC } else { DeclFlags::empty() });
        let result = w.lower_type(node.child("method_type"));
        w.result(result);
        w.lower(node.child("compound_statement"));
    });
    ExprId::UNKNOWN
}

/// A property or an instance variable.
pub fn variables(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let property = node.parent().filter(|outer| outer.is("property_declaration"));
    for written in node.children().filter(|child| child.is("struct_declarator")) {
        let declarator = Declarator::read(written.first());
        let Some(name) = declarator.name else { continue };
        let decl = w.define(
            if property.is_some() { NodeKind::Property } else { NodeKind::Field },
            name,
            property.unwrap_or(node),
        );
        w.bind_decl(decl, Space::VALUE);
        w.decl(decl).value = w.on_behalf_of(decl, |w| {
            let base = w.lower_type(node.children().find(|part| !part.is("type_qualifier")));
            declarator.value(w, base)
        });
        // A property that a class's extension states again is still one, and its accessors may be written there.
        w.flag(decl, DeclFlags::DECLARATION);
        if property.is_some() && w.scope_kind() != DeclKind::Namespace {
            let value = w.add(Expr::Decl(decl));
            w.bind_in(w.scope(), &format!("_{}", name.text()), value, Space::VALUE, BindingFlags::WEAK);
        }
    }
    ExprId::UNKNOWN
}

/// `id` says nothing of an object but the protocols that follow it.
pub fn named_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let Some(list) = node.child("protocol_reference_list") {
        let adopted: Vec<ExprId> = list.children().map(|name| protocol(w, name)).collect();
        return w.both(&adopted);
    }
    match (node.text(), node.child("type_identifier")) {
        ("instancetype", _) => w.this(),
        ("id" | "Class", _) => ExprId::UNKNOWN,
        (_, Some(name)) => {
            let generic = w.name(name, Space::TYPE);
            w.apply(generic, node.children().skip(1))
        }
        _ => w.name(node, Space::TYPE),
    }
}

pub fn written_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let is_block = node.has("abstract_function_declarator");
    let named = w.value_of(node, node.children().find(|part| !part.is("type_qualifier")));
    if is_block { w.builtin("Block", &[]) } else { named }
}
