//! Functions, methods and types.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility};

/// Defines and binds a symbol, which is exported if its name starts with a capital.
pub fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define(kind, name, node);
    let is_exported = name.text().starts_with(char::is_uppercase);
    w.mark(decl, SymbolFlags::EXPORTED, is_exported);
    w.symbol_of(decl).set_visibility(Some(if is_exported { Visibility::Public } else { Visibility::Internal }));
    if name.text() != "_" && (name.text() != "init" || kind != NodeKind::Function) {
        w.bind_decl(decl, Space::ANY);
    }
    decl
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let decl = define(w, NodeKind::Function, name, node);
    w.within(decl, |w| signature_and_body(w, node))
}

pub fn method(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let receiver = node.items("receiver").next();
    let written = receiver.and_then(|receiver| receiver.field("type"));
    let mut names = written.into_iter().flat_map(|written| [written].into_iter().chain(written.descendants()));
    let (Some(name), Some(owner)) = (node.field("name"), names.find(|name| name.is("type_identifier"))) else {
        return w.visit(node);
    };
    let generics: Vec<Node<'_>> = names.filter(|name| name.is("type_identifier")).collect();
    // The methods of one type in one file share an extension, unless each names the type's parameters anew.
    let key = w.facts.intern(&format!("({})", owner.text()));
    let shared = w.defined(DeclId::FILE, key).filter(|_| generics.is_empty());
    let extension = shared.unwrap_or_else(|| {
        let text = w.facts.intern(owner.text());
        let extension = w.hidden(DeclKind::Extension, text);
        w.bind_extension(extension, owner.text());
        w.remember(DeclId::FILE, key, extension);
        extension
    });
    let owner_type = w.peek(owner.text(), Space::ANY);
    w.within(extension, |w| {
        let arguments: Vec<ExprId> = generics.iter().map(|generic| w.generic(generic.text(), Space::ANY)).collect();
        let applied =
            if arguments.is_empty() { owner_type } else { w.group(|list| Expr::Apply(owner_type, list), &arguments) };
        let own = w.instance(applied);
        w.result(own);
        let decl = define(w, NodeKind::Method, name, node);
        w.flag(decl, DeclFlags::RECEIVER);
        w.within(decl, |w| {
            w.refer(EdgeKind::References, owner, owner_type);
            signature(w, node, receiver.and_then(|receiver| Some((receiver.field("name")?, own))));
            body(w, node)
        })
    })
}

pub fn interface_method(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::Method, name, node);
    w.mark(decl, SymbolFlags::ABSTRACT, true);
    w.within(decl, |w| signature_and_body(w, node))
}

pub fn anonymous_function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let decl = w.anonymous(DeclKind::Function);
    w.within(decl, |w| signature_and_body(w, node));
    w.add(Expr::Decl(decl))
}

fn signature_and_body(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    generics(w, node);
    signature(w, node, None);
    body(w, node)
}

/// The parameters and the body's own variables are in one block.
fn body(w: &mut Walker<'_>, function: Node<'_>) -> ExprId {
    function.field("body").map_or(ExprId::UNKNOWN, |body| w.visit(body))
}

fn generics(w: &mut Walker<'_>, node: Node<'_>) {
    let groups = node.items("type_parameters");
    groups.clone().flat_map(|group| group.fields("name")).for_each(|name| _ = w.generic(name.text(), Space::ANY));
    for group in groups {
        let bound = w.lower_type(group.field("type"));
        group.fields("name").for_each(|name| w.bound(name.text(), bound));
    }
}

fn signature<'t>(w: &mut Walker<'_>, node: Node<'t>, receiver: Option<(Node<'t>, ExprId)>) {
    let mut variables: smallvec::SmallVec<[(Node<'t>, ExprId); 8]> = receiver.into_iter().collect();
    for group in node.items("parameters") {
        let (value, is_variadic) = (w.lower_type(group.field("type")), group.is("variadic_parameter_declaration"));
        for _ in 0..group.fields("name").count().max(1) {
            w.parameter(value, if is_variadic { Arity::Variadic } else { Arity::Required });
        }
        let held = if is_variadic { w.builtin("slice", &[value]) } else { value };
        variables.extend(group.fields("name").map(|name| (name, held)));
    }
    let mut results = smallvec::SmallVec::<[ExprId; 4]>::new();
    match node.field("result") {
        Some(list) if list.is("parameter_list") => {
            for group in list.children() {
                let value = w.lower_type(group.field("type"));
                results.extend(std::iter::repeat_n(value, group.fields("name").count().max(1)));
                variables.extend(group.fields("name").map(|name| (name, value)));
            }
        }
        single => results.extend(single.map(|single| w.lower_type(single))),
    }
    let result = match results[..] {
        [] => w.add(Expr::Null),
        [only] => only,
        _ => w.group(Expr::Tuple, &results),
    };
    w.result(result);
    // A parameter may be named like a package that a later one's type uses.
    variables.into_iter().for_each(|(name, value)| w.declare(name, value, ExprId::UNKNOWN, Space::ANY));
}

pub fn named_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(name), Some(written)) = (node.field("name"), node.field("type")) else { return ExprId::UNKNOWN };
    let kind = match written.kind() {
        "struct_type" => NodeKind::Struct,
        "interface_type" => NodeKind::Interface,
        _ => NodeKind::TypeAlias,
    };
    let decl = define(w, kind, name, node);
    w.decl(decl).set_kind(DeclKind::Type);
    w.within(decl, |w| {
        generics(w, node);
        if kind == NodeKind::TypeAlias {
            let underlying = w.lower_type(written);
            w.base(underlying);
        } else {
            members(w, written);
        }
    });
    ExprId::UNKNOWN
}

pub fn anonymous_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.is("interface_type") && node.first().is_none() {
        return w.builtin("any", &[]);
    }
    let decl = w.anonymous(DeclKind::Type);
    w.within(decl, |w| members(w, node));
    w.add(Expr::Decl(decl))
}

fn members(w: &mut Walker<'_>, node: Node<'_>) {
    w.flag(w.scope(), if node.is("interface_type") { DeclFlags::INTERFACE } else { DeclFlags::empty() });
    for member in node.children() {
        if member.is("type_elem") && member.children().count() == 1 {
            embed(w, member.first());
        } else {
            w.lower(member);
        }
    }
}

fn embed(w: &mut Walker<'_>, written: Option<Node<'_>>) -> ExprId {
    let base = w.lower_as(written, EdgeKind::Extends);
    let base = w.instance(base);
    w.base(base);
    base
}

pub fn field(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(written) = node.field("type") else { return ExprId::UNKNOWN };
    if node.field("name").is_none() {
        // An embedded type is also a field of that name.
        let (value, path) = (embed(w, Some(written)), written.field("type").unwrap_or(written));
        w.bind_unnamed(path.field("name").unwrap_or(path).text(), value, Space::ANY);
    }
    let mut value = None;
    for name in node.fields("name") {
        let decl = define(w, NodeKind::Field, name, node);
        w.decl(decl).value = *value.get_or_insert_with(|| w.on_behalf_of(decl, |w| w.lower_type(written)));
    }
    ExprId::UNKNOWN
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::TypeAlias, name, node);
    w.within(decl, |w| {
        generics(w, node);
        let target = w.lower_type(node.field("type"));
        w.result(target);
    });
    ExprId::UNKNOWN
}
