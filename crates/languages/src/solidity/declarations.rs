//! Contracts, libraries, structs and their members.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{Decl, DeclFlags, DeclId, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility};

use crate::shared::definitions;
use crate::shared::functions::{self, Parameter};

fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define(kind, name, node);
    let words = node.tokens().filter(|word| matches!(word.kind(), "visibility" | "abstract")).map(Node::text);
    definitions::modify(
        w,
        decl,
        words,
        if node.is("state_variable_declaration") { Visibility::Internal } else { Visibility::Public },
    );
    w.mark(decl, SymbolFlags::OVERRIDE, node.has("override_specifier"));
    decl
}

pub fn contract(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let kind = match node.kind() {
        "interface_declaration" => NodeKind::Interface,
        "enum_declaration" => NodeKind::Enum,
        "struct_declaration" | "user_defined_type_definition" => NodeKind::Struct,
        _ => NodeKind::Class,
    };
    let decl = define(w, kind, name, node);
    definitions::flag_interface(w, decl);
    w.bind_decl(decl, Space::TYPE);
    w.within(decl, |w| {
        if node.is("user_defined_type_definition") {
            let (own, wrapped) = (definitions::own_instance(w), w.lower(node.last()));
            for (name, result) in [("wrap", own), ("unwrap", wrapped)] {
                let conversion = functions::function_type(w, |w| {
                    w.flag(w.scope(), DeclFlags::VARIADIC);
                    result
                });
                w.bind_unnamed(name, conversion, Space::FUNCTION);
            }
        }
        // The last base is the most derived.
        let bases: Vec<Node<'_>> = node.children().filter(|child| child.is("inheritance_specifier")).collect();
        for written in bases.into_iter().rev() {
            w.in_heading(|w| _ = definitions::supertype(w, written.field("ancestor"), EdgeKind::Extends));
            w.lower_each(written.children().skip(1));
        }
        w.lower(node.field("body"))
    })
}

pub fn enum_value(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    definitions::enum_member(w, node, node);
    ExprId::UNKNOWN
}

/// Events, errors and modifiers are called as functions are.
pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name").or(node.tokens().next()) else { return ExprId::UNKNOWN };
    let decl = define(w, definitions::function_kind(w), name, node);
    w.mark(decl, SymbolFlags::ABSTRACT, node.is("function_definition") && node.field("body").is_none());
    w.mark(decl, SymbolFlags::TEST, ["test", "invariant"].iter().any(|start| name.text().starts_with(start)));
    if node.is("constructor_definition") {
        w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
        w.bind_role(decl, Decl::CONSTRUCTOR);
    } else {
        w.bind_decl(decl, Space::FUNCTION);
    }
    let written = || node.children().filter(|child| child.kind().ends_with("parameter"));
    let in_library = node.ancestors().nth(1).is_some_and(|outer| outer.is("library_declaration"));
    let extends = in_library && node.is("function_definition") && written().next().is_some();
    if extends {
        w.flag(decl, DeclFlags::RECEIVER);
        functions::bind_extending(w, decl);
    }
    w.within(decl, |w| {
        for (index, written) in written().enumerate() {
            let parameter = Parameter::lower(w, written.field("name"), written.field("type"), None);
            if extends && index == 0 {
                w.base(parameter.value);
                parameter.declare(w);
            } else {
                parameter.take(w);
            }
        }
        let results = w.lower_each(node.items("return_type"));
        let result = if let [only] = results[..] { only } else { w.group(Expr::Tuple, &results) };
        w.result(result);
        w.lower_each(node.children().filter(|child| child.is("modifier_invocation")).chain(node.field("body")));
    });
    ExprId::UNKNOWN
}

pub fn variable(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let decl = define(w, definitions::variable_kind(w, NodeKind::Field, node.has("constant")), name, node);
    w.bind_decl(decl, Space::VALUE);
    definitions::initialize(w, decl, node.field("type"), node.field("value"));
    ExprId::UNKNOWN
}
