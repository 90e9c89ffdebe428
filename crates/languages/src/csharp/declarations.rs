//! Types and their members.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{Decl, DeclFlags, DeclId, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility};

use super::expressions::{initializer, with_arity};
use crate::shared::functions::{self, Parameter};
use crate::shared::{definitions, names, packages};

fn modifiers<'t>(node: Node<'t>) -> impl Iterator<Item = &'t str> {
    node.children().filter(|child| child.is("modifier")).map(Node::text)
}

fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    modifiers(node).any(|word| word == keyword)
}

fn define(w: &mut Walker<'_>, kind: NodeKind, name: &str, place: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define_as(kind, name, place, node);
    let is_explicit = node.has("explicit_interface_specifier");
    let usual = match () {
        () if definitions::in_interface(w) || is_explicit || node.is("parameter") => Visibility::Public,
        () if definitions::in_type(w) || w.in_function() => Visibility::Private,
        () => Visibility::Internal,
    };
    definitions::modify(w, decl, modifiers(node), usual);
    // A call on the class itself cannot mean an interface's member that is implemented by its full name.
    w.flag(decl, if is_explicit { DeclFlags::UNLIKELY } else { DeclFlags::empty() });
    for attribute in node.children().filter(|child| child.is("attribute_list")).flat_map(Node::children) {
        let Some(path) = attribute.field("name") else { continue };
        let name = path.field("name").unwrap_or(path);
        definitions::annotate(w, decl, name, |w| {
            attribute
                .child("attribute_argument_list")
                .inspect(|list| list.children().for_each(|item| _ = w.lower(item.last())));
            let (full, short) =
                (w.peek(&format!("{}Attribute", name.text()), Space::TYPE), w.peek(name.text(), Space::TYPE));
            names::or(w, full, short)
        });
    }
    decl
}

/// `Box` and `Box<T>` are different types, so a type is bound under its name and the number of its parameters.
fn bind_type(w: &mut Walker<'_>, decl: DeclId, name: Node<'_>, node: Node<'_>) -> String {
    let bound = with_arity(name.text(), node.child("type_parameter_list")).into_owned();
    let text = w.facts.intern(&bound);
    definitions::bind_as(w, decl, text, Space::TYPE);
    bound
}

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let kind = match node.kind() {
        "interface_declaration" => NodeKind::Interface,
        "enum_declaration" => NodeKind::Enum,
        _ if node.has("struct") => NodeKind::Struct,
        _ => NodeKind::Class,
    };
    let decl = define(w, kind, name.text(), name, node);
    definitions::flag_interface(w, decl);
    let bound = bind_type(w, decl, name, node);

    if has_modifier(node, "partial") {
        let shared = packages::make_partial(w, decl, &packages::full_name(w, &bound));
        packages::share(w, decl, shared, |w| contents(w, node));
    } else {
        w.within(decl, |w| contents(w, node));
    }
    // An extension method is in sight wherever its class is.
    functions::export_extensions(w, decl, None);
    ExprId::UNKNOWN
}

fn contents(w: &mut Walker<'_>, node: Node<'_>) {
    w.in_heading(|w| generics(w, node));
    if let Some(list) = node.child("parameter_list") {
        let parameters = parameters(w, Some(list));
        functions::implied_constructor(w, &parameters);
        for parameter in parameters {
            match parameter.name.filter(|_| node.is("record_declaration")) {
                Some(name) => {
                    let property = define(w, NodeKind::Property, name.text(), name, name.parent().unwrap_or(name));
                    w.decl(property).value = parameter.held(w);
                    w.bind_decl(property, Space::VALUE);
                }
                None => parameter.declare(w),
            }
        }
    }
    w.in_heading(|w| {
        let bases =
            node.child("base_list").filter(|_| !node.is("enum_declaration")).into_iter().flat_map(Node::children);
        for written in bases.filter(|written| !written.is("argument_list")) {
            let path = written.field("type").filter(|_| written.is("primary_constructor_base_type")).unwrap_or(written);
            let base = definitions::supertype(w, path, EdgeKind::Extends);
            let arguments = written.child("argument_list").or(written.next().filter(|next| next.is("argument_list")));
            arguments.inspect(|list| functions::delegate(w, path, base, list.children()));
        }
    });
    w.lower(node.field("body"));
}

fn generics(w: &mut Walker<'_>, node: Node<'_>) {
    let listed = node.child("type_parameter_list").into_iter().flat_map(Node::children);
    definitions::generics(w, listed.filter_map(|parameter| Some((parameter.field("name")?, None))));
    for clause in node.children().filter(|child| child.is("type_parameter_constraints_clause")) {
        for constraint in clause.children().filter_map(|constraint| constraint.field("type")) {
            let bound = w.lower_type(constraint);
            w.bound(clause.first().map_or("", Node::text), bound);
        }
    }
}

fn parameters<'t>(w: &mut Walker<'_>, list: Option<Node<'t>>) -> Vec<Parameter<'t>> {
    let Some(list) = list else { return Vec::new() };
    let mut all: Vec<Parameter<'t>> = Vec::new();
    for written in list.children().filter(|child| child.is("parameter")) {
        let name = written.field("name");
        all.push(Parameter::lower(w, name, written.field("type"), name.and_then(Node::next)));
    }
    if let Some(written) = list.field("type") {
        let items = w.lower_type(written);
        let value = w.unary(Expr::Element, items);
        all.push(Parameter { name: list.field("name"), value, arity: Arity::Variadic });
    }
    all
}

pub fn method(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(place) = node.field("name").or(node.child("operator")) else { return w.visit(node) };
    let list = node.field("parameters");
    let name = match node.kind() {
        "destructor_declaration" => format!("~{}", place.text()),
        _ if place.is_named() => place.text().to_owned(),
        _ => {
            let written = w.source().get(place.range().start..list.map_or(0, |list| list.range().start));
            written.unwrap_or("operator").trim_end().to_owned()
        }
    };
    let decl = define(w, definitions::function_kind(w), &name, place, node);
    if !node.is("constructor_declaration") {
        w.bind_decl(decl, Space::FUNCTION);
    } else if !has_modifier(node, "static") {
        w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
        w.bind_role(decl, Decl::CONSTRUCTOR);
    }
    let is_bare = node.field("body").is_none();
    let is_required = is_bare && definitions::in_interface(w);
    w.mark(decl, SymbolFlags::ABSTRACT, is_required);
    w.mark(decl, SymbolFlags::DECLARATION, is_bare && has_modifier(node, "partial"));
    let block = node.ancestors().nth(1).and_then(|outer| outer.child("receiver_parameter"));
    w.within(decl, |w| {
        generics(w, node);
        let is_extension = list.and_then(Node::first).is_some_and(|first| has_modifier(first, "this"));
        let mut parameters = parameters(w, list).into_iter();
        let receiver = block.map(|written| Parameter::lower(w, written.field("name"), written.field("type"), None));
        if let Some(receiver) = receiver.or_else(|| is_extension.then(|| parameters.next())?) {
            w.flag(decl, DeclFlags::RECEIVER);
            w.base(receiver.value);
            receiver.declare(w);
        }
        parameters.for_each(|parameter| parameter.take(w));
        let result = w.lower_type(node.field("returns").or(node.field("type")));
        w.result(result);
        if let Some((keyword, arguments)) =
            node.child("constructor_initializer").and_then(|call| call.first().zip(call.last()))
        {
            let made = w.lower(keyword);
            functions::delegate(w, keyword, made, arguments.children());
        }
        w.lower_result(node.field("body"));
    });
    ExprId::UNKNOWN
}

pub fn delegate(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::TypeAlias, name.text(), name, node);
    bind_type(w, decl, name, node);
    w.within(decl, |w| {
        generics(w, node);
        let signature = functions::function_type(w, |w| {
            parameters(w, node.field("parameters")).into_iter().for_each(|parameter| parameter.take(w));
            w.lower_type(node.field("type"))
        });
        w.result(signature);
    });
    ExprId::UNKNOWN
}

pub fn fields(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(variables) = node.child("variable_declaration") else { return w.visit(node) };
    let is_constant = has_modifier(node, "const") || has_modifier(node, "static") && has_modifier(node, "readonly");
    for declarator in variables.children().filter(|child| child.is("variable_declarator")) {
        let Some(name) = declarator.field("name") else { continue };
        let decl = define(w, definitions::variable_kind(w, NodeKind::Field, is_constant), name.text(), name, node);
        w.bind_decl(decl, Space::VALUE);
        definitions::initialize(w, decl, variables.field("type"), initializer(declarator));
    }
    ExprId::UNKNOWN
}

pub fn property(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name").or(node.child("this")) else { return w.visit(node) };
    let decl = define(w, NodeKind::Property, name.text(), name, node);
    if name.is("this") {
        w.bind_role(decl, Decl::INDEX);
    } else {
        w.bind_decl(decl, Space::VALUE);
    }
    w.within(decl, |w| {
        let value = w.lower_type(node.field("type"));
        w.result(value);
        parameters(w, node.field("parameters")).into_iter().for_each(|parameter| parameter.declare(w));
        w.lower_result(node.field("value"));
        for accessor in node.items("accessors") {
            if !accessor.has("get") {
                w.alias("value", value, Space::VALUE);
            }
            w.lower_result(accessor.field("body"));
        }
    });
    ExprId::UNKNOWN
}

pub fn enum_member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = definitions::enum_member(w, name, node);
    w.on_behalf_of(decl, |w| w.lower(node.field("value")))
}
