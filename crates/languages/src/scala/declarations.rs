//! Packages, imports, classes, objects and their members.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::expressions;
use crate::java;
use crate::shared::functions::{self, Parameter};
use crate::shared::{definitions, names, packages};

/// After `package a` and `package b`, a file is in `a.b` and sees the members of `a` too.
pub fn file(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut name = String::new();
    for clause in node.children().filter(|child| child.is("package_clause") && child.field("body").is_none()).take(16) {
        if !name.is_empty() {
            let outer = w.module(&name);
            w.glob(outer, BindingFlags::PRIVATE);
            name.push('.');
        }
        name.push_str(clause.field("name").map_or("", Node::text));
    }
    packages::declare(w, &name);
    w.visit(node)
}

pub fn package(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return ExprId::UNKNOWN };
    let namespace = packages::namespace(w, &packages::full_name(w, name.text()));
    w.within(namespace, |w| w.lower(body))
}

pub fn import(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut parts: Vec<Node<'_>> = node.children().collect();
    let Some(last) = parts.pop() else { return ExprId::UNKNOWN };
    let owner = parts.iter().fold(None, |owner, part| {
        Some(match owner {
            // The import would otherwise mean itself.
            None if part.text() == last.text() => w.module(part.text()),
            None => w.peek(part.text(), names::OBJECT),
            Some(owner) => w.implied_member(owner, part.text(), names::OBJECT),
        })
    });
    let owner = owner.unwrap_or_default();
    for selector in if last.is("namespace_selectors") { last.children().collect() } else { vec![last] } {
        match selector.kind() {
            "namespace_wildcard" => w.glob(owner, BindingFlags::PRIVATE),
            _ => java::import_member(w, owner, selector.field("name").unwrap_or(selector), selector.field("alias")),
        }
    }
    ExprId::UNKNOWN
}

fn modifiers<'t>(node: Node<'t>) -> impl Iterator<Item = &'t str> {
    node.child("modifiers").into_iter().flat_map(Node::tokens).map(Node::text)
}

fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define(kind, name, node);
    definitions::modify(w, decl, modifiers(node), Visibility::Public);
    for name in node.children().filter(|child| child.is("annotation")).filter_map(|annotation| annotation.field("name"))
    {
        definitions::annotate(w, decl, name, |w| w.peek(name.text(), Space::TYPE));
    }
    decl
}

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let kind = match node.kind() {
        "trait_definition" => NodeKind::Trait,
        "enum_definition" => NodeKind::Enum,
        _ => NodeKind::Class,
    };
    let decl = define(w, kind, name, node);
    definitions::flag_interface(w, decl);
    if node.is("object_definition") {
        w.flag(decl, DeclFlags::LITERAL);
        let is_apply = |member: Node<'_>| member.field("name").is_some_and(|name| name.text() == "apply");
        w.bind_decl(decl, if node.items("body").any(is_apply) { Space::TERM } else { Space::VALUE });
    } else {
        // Calling a class's name makes one. Wherever its companion can be meant too, that comes first.
        let (text, class) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
        w.bind(text, class, if kind == NodeKind::Class { names::CALLED } else { Space::TYPE }, BindingFlags::WEAK);
    }
    let first = w.within(decl, |w| {
        w.in_heading(|w| generics(w, node));
        let first = fields(w, node);
        supertypes(w, node.field("extend").into_iter().flat_map(Node::children));
        w.lower(node.field("body"));
        first
    });
    if modifiers(node).any(|word| word == "implicit") && first.is_some() {
        functions::export_extensions(w, decl, first);
    }
    ExprId::UNKNOWN
}

/// The last trait that is mixed in comes first.
pub fn supertypes<'t>(w: &mut Walker<'_>, parts: impl Iterator<Item = Node<'t>>) {
    let parts: Vec<Node<'t>> = parts.filter(|part| part.kind().contains("type")).collect();
    for &written in parts.iter().rev() {
        let mut base = ExprId::UNKNOWN;
        w.in_heading(|w| base = definitions::supertype(w, written, EdgeKind::Extends));
        if let Some(arguments) = written.next().filter(|next| next.is("arguments")) {
            functions::delegate(w, written.field("type").unwrap_or(written), base, arguments.children());
        }
    }
}

/// Defines a class's parameters, and gives a value of the first one's type.
fn fields(w: &mut Walker<'_>, class: Node<'_>) -> Option<ExprId> {
    let is_case = class.has("case") || class.is("full_enum_case");
    let mut first = None;
    for list in class.fields("class_parameters") {
        let parameters = parameters(w, list);
        if first.is_none() && !is_implicit(list) {
            functions::implied_constructor(w, &parameters);
        }
        for (index, (written, parameter)) in list.children().zip(parameters).enumerate() {
            let (Some(name), value) = (parameter.name, parameter.held(w)) else { continue };
            if is_case || written.has("val") || written.has("var") {
                let field = define(w, NodeKind::Field, name, written);
                w.decl(field).value = value;
                w.bind_decl(field, Space::VALUE);
            } else {
                parameter.declare(w);
            }
            if is_case {
                w.bind_unnamed(&index.to_string(), value, Space::FIELD);
            }
            first.get_or_insert(value);
        }
    }
    if is_case {
        let own = w.add(Expr::This(w.scope()));
        java::implied_method(w, "copy", own, Arity::Variadic);
    }
    first
}

fn is_implicit(list: Node<'_>) -> bool {
    list.has("implicit") || list.has("using")
}

fn generics(w: &mut Walker<'_>, node: Node<'_>) {
    let listed = node.child("type_parameters").into_iter().flat_map(Node::children);
    definitions::generics(
        w,
        listed.filter_map(|part| match part.field_name() {
            "name" => Some((part, part.next().filter(|bound| bound.is("upper_bound")))),
            _ => Some((part.field("name")?, part.child("upper_bound"))),
        }),
    );
}

fn parameters<'t>(w: &mut Walker<'_>, list: Node<'t>) -> Vec<Parameter<'t>> {
    let lower = |written: Node<'t>| {
        let is_variadic = written.has("repeated_parameter_type");
        Parameter::lower(w, written.field("name"), written.field("type"), written.field("default_value"))
            .variadic_if(is_variadic)
    };
    list.children().map(lower).collect()
}

pub fn enum_case(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.field("name").inspect(|&name| _ = definitions::enum_member(w, name, node));
    ExprId::UNKNOWN
}

/// `self: Other =>` names the receiver, and lends it the members of another type.
pub fn self_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (own, lender) = (w.add(Expr::This(w.scope())), w.lower_type(node.children().nth(1)));
    node.first().inspect(|name| w.alias(name.text(), own, Space::VALUE));
    if lender.is_known() {
        w.bind_unnamed(Decl::DEREF, lender, Space::FUNCTION);
    }
    ExprId::UNKNOWN
}

pub fn extension(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let group = w.anonymous(DeclKind::Type);
    let receiver = w.within(group, |w| {
        generics(w, node);
        let taken: Vec<Parameter<'_>> =
            node.children().filter(|list| list.is("parameters")).flat_map(|list| parameters(w, list)).collect();
        taken.iter().for_each(|parameter| parameter.declare(w));
        w.lower_each(node.fields("body"));
        taken.first().map(|receiver| receiver.value)
    });
    functions::export_extensions(w, group, receiver);
    ExprId::UNKNOWN
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let decl = define(w, definitions::function_kind(w), name, node);
    w.mark(decl, SymbolFlags::ABSTRACT, node.field("body").is_none());
    w.mark(decl, SymbolFlags::CONSTRUCTOR, name.text() == "this");
    w.bind_decl(decl, Space::FUNCTION);
    match name.text() {
        "this" => w.bind_role(decl, Decl::CONSTRUCTOR),
        "apply" => w.bind_role(decl, Decl::CALL),
        _ => {}
    }
    let lists: Vec<Node<'_>> = node.children().filter(|list| list.is("parameters")).take(8).collect();
    w.within(decl, |w| {
        generics(w, node);
        curried(w, node, &lists);
    });

    ExprId::UNKNOWN
}

/// Each further list of parameters belongs to the function that the one before it gives.
fn curried(w: &mut Walker<'_>, node: Node<'_>, lists: &[Node<'_>]) {
    let explicit = lists.iter().position(|&list| !is_implicit(list));
    let (own, rest) = lists.split_at(
        explicit
            .and_then(|at| Some(at + 1 + lists[at + 1..].iter().position(|&list| !is_implicit(list))?))
            .unwrap_or(lists.len()),
    );
    for &list in own {
        parameters(w, list)
            .into_iter()
            .for_each(|parameter| if is_implicit(list) { parameter.declare(w) } else { parameter.take(w) });
    }
    if !rest.is_empty() {
        let next = w.anonymous(DeclKind::Function);
        w.within(next, |w| curried(w, node, rest));
        let next = w.add(Expr::Decl(next));
        return w.result(next);
    }
    let result = w.lower_type(node.field("return_type"));
    w.result(result);
    let value = w.lower_result(node.field("body"));
    functions::finish(w, value);
}

pub fn value(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (written, value) =
        (node.field("type").or(node.field("return_type")), node.field("value").or(node.field("body")));
    match node.field("pattern").or(node.field("name")) {
        Some(name) if name.is("identifier") && !w.in_function() => {
            let is_constant = !definitions::in_type(w) && node.has("val");
            let decl = define(w, definitions::variable_kind(w, NodeKind::Field, is_constant), name, node);
            w.bind_decl(decl, Space::VALUE);
            definitions::initialize(w, decl, written, value);
        }
        Some(name) if name.is("identifier") => definitions::local(w, Some(name), written, value),
        pattern => {
            let value = w.lower(value);
            pattern.inspect(|&pattern| expressions::bind(w, pattern, value));
        }
    }
    ExprId::UNKNOWN
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::TypeAlias, name, node);
    w.bind_decl(decl, Space::TYPE);
    w.within(decl, |w| {
        generics(w, node);
        let target = w.lower_type(node.field("type").or(node.child("upper_bound")));
        w.result(target);
    });
    ExprId::UNKNOWN
}
