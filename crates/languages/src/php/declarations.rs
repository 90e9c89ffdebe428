//! Classes, their members, and functions.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::{PROPERTY, namespaces, phpdoc};
use crate::shared::definitions;
use crate::shared::functions::{self, Parameter};

fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define(kind, name, node);
    let words = node.children().filter(|child| child.kind().ends_with("_modifier")).map(Node::text);
    definitions::modify(w, decl, words, Visibility::Public);
    for attribute in node.items("attributes").flat_map(Node::children) {
        let Some(path) = attribute.first() else { continue };
        definitions::annotate(w, decl, path.last().unwrap_or(path), |w| {
            w.lower(attribute.field("parameters"));
            namespaces::meaning(w, path.text(), Space::TYPE)
        });
    }
    decl
}

/// Wherever it is written, a class or a function belongs to the namespace.
fn bind_globally(w: &mut Walker<'_>, decl: DeclId, name: Node<'_>, space: Space) {
    let namespace = w.scopes().find(|(_, scope)| scope.kind() == DeclKind::Namespace);
    let value = w.add(Expr::Decl(decl));
    w.bind_in(namespace.map_or(DeclId::FILE, |(id, _)| id), name.text(), value, space, BindingFlags::empty());
}

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let kind = match node.kind() {
        "interface_declaration" => NodeKind::Interface,
        "trait_declaration" => NodeKind::Trait,
        "enum_declaration" => NodeKind::Enum,
        _ => NodeKind::Class,
    };
    let decl = define(w, kind, name, node);
    w.flag(decl, if kind == NodeKind::Interface { DeclFlags::INTERFACE } else { DeclFlags::empty() });
    bind_globally(w, decl, name, Space::TYPE);
    w.within(decl, |w| contents(w, node));
    ExprId::UNKNOWN
}

/// Traits come before the parent class, whose methods they override.
pub fn contents(w: &mut Walker<'_>, node: Node<'_>) {
    let uses =
        node.items("body").filter(|member| member.is("use_declaration")).map(|list| (list, EdgeKind::Implements));
    let listed = [("base_clause", EdgeKind::Extends), ("class_interface_clause", EdgeKind::Implements)];
    for (list, kind) in uses.chain(listed.into_iter().filter_map(|(list, kind)| Some((node.child(list)?, kind)))) {
        list.children().filter(|base| !base.is("use_list")).for_each(|base| _ = definitions::supertype(w, base, kind));
    }
    w.lower(node.field("body"));
}

pub fn enum_case(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.field("name").inspect(|&name| _ = definitions::enum_member(w, name, node));
    ExprId::UNKNOWN
}

pub fn variables(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    for element in node.children().filter(|child| child.kind().ends_with("_element")) {
        let Some(written) = element.first() else { continue };
        let (node, is_constant) = (node.unless_crowded(element), element.is("const_element"));
        let name = written.child("name").unwrap_or(written);
        let decl = define(w, definitions::variable_kind(w, NodeKind::Property, is_constant), name, node);
        w.bind_decl(decl, if is_constant { Space::VALUE } else { PROPERTY });
        let (declared, value) = w.within(decl, |w| {
            (phpdoc::refine(w, node.field("type"), node, "@var", written.text()), w.lower(written.next()))
        });
        w.initialize(decl, declared, value);
    }
    ExprId::UNKNOWN
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let is_method = node.is("method_declaration");
    let decl = define(w, if is_method { NodeKind::Method } else { NodeKind::Function }, name, node);
    if is_method {
        w.bind_decl(decl, Space::FUNCTION);
    } else {
        bind_globally(w, decl, name, Space::FUNCTION);
    }
    w.mark(decl, SymbolFlags::ABSTRACT, node.field("body").is_none());
    match name.text() {
        "__construct" => {
            w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
            w.bind_role(decl, Decl::CONSTRUCTOR);
        }
        "__invoke" => w.bind_role(decl, Decl::CALL),
        _ => {}
    }
    let parameters = w.within(decl, |w| {
        let parameters = parameters(w, node);
        parameters.iter().for_each(|parameter| parameter.take(w));
        let result = phpdoc::refine(w, node.field("return_type"), node, "@return", "");
        w.result(result);
        w.lower(node.field("body"));
        functions::finish(w, ExprId::UNKNOWN);
        parameters
    });
    for (written, parameter) in node.items("parameters").zip(parameters) {
        let promoted = parameter.name.filter(|_| written.is("property_promotion_parameter")).and_then(Node::last);
        if let Some(name) = promoted {
            let property = define(w, NodeKind::Property, name, written);
            w.decl(property).value = parameter.value;
            w.bind_decl(property, PROPERTY);
        }
    }
    ExprId::UNKNOWN
}

fn parameters<'t>(w: &mut Walker<'_>, function: Node<'t>) -> Vec<Parameter<'t>> {
    let lower = |written: Node<'t>| {
        let parameter = Parameter::lower(w, written.field("name"), None, written.field("default_value"));
        let value = phpdoc::refine(w, written.field("type"), function, "@param", parameter.name.map_or("", Node::text));
        Parameter { value, ..parameter }.variadic_if(written.is("variadic_parameter"))
    };
    function.items("parameters").map(lower).collect()
}
