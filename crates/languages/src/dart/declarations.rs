//! Classes, extensions, functions and fields.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::expressions;
use crate::shared::functions::{self, Parameter};
use crate::shared::{definitions, names};

fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define(kind, name, node);
    let keywords =
        [Some(node), node.field("signature"), node.field("body")].into_iter().flatten().flat_map(Node::tokens);
    definitions::modify(
        w,
        decl,
        keywords.filter(|word| matches!(word.kind(), "static" | "abstract" | "async")).map(Node::text),
        Visibility::Public,
    );
    // A private name is its library's, and so is inherited there.
    if name.text().starts_with('_') {
        w.symbol_of(decl).set_visibility(Some(Visibility::Private));
        w.symbol_of(decl).flags = { w.symbol_of(decl).flags } - SymbolFlags::EXPORTED;
    }
    for annotation in node
        .children()
        .chain(node.before().take(8).filter(|_| node.is("declaration")))
        .filter(|child| child.is("annotation"))
    {
        annotation
            .field("name")
            .inspect(|&name| definitions::annotate(w, decl, name, |w| w.peek(name.text(), Space::ANY)));
    }
    decl
}

pub fn generics(w: &mut Walker<'_>, node: Node<'_>) {
    let listed = node.child("type_parameters").into_iter().flat_map(Node::children);
    definitions::generics(w, listed.filter_map(|parameter| Some((parameter.field("name")?, parameter.field("bound")))));
}

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let kind = match node.kind() {
        "enum_declaration" => NodeKind::Enum,
        "mixin_declaration" => NodeKind::Trait,
        _ => NodeKind::Class,
    };
    let decl = match node.field("name") {
        Some(name) => {
            let decl = define(w, kind, name.child("identifier").unwrap_or(name), node);
            w.bind_decl(decl, Space::TYPE);
            decl
        }
        None => w.anonymous(DeclKind::Type),
    };
    let receiver = w.within(decl, |w| {
        let mut receiver = None;
        w.in_heading(|w| {
            generics(w, node);
            receiver = node.field("class").map(|written| w.lower_type(written));
            receiver.inspect(|&receiver| w.base(receiver));
            supertypes(w, node);
        });
        if let Some(wrapped) = node.field("representation") {
            let value = w.lower_type(wrapped.field("type"));
            w.bind_unnamed(wrapped.field("name").map_or("_", Node::text), value, Space::VALUE);
        }
        w.lower(node.field("body"));
        receiver
    });
    if receiver.is_some() {
        functions::export_extensions(w, decl, receiver);
    }
    ExprId::UNKNOWN
}

/// The last mixin comes first, then the superclass, then the interfaces.
fn supertypes(w: &mut Walker<'_>, node: Node<'_>) {
    let parent = node.field("superclass").unwrap_or(node);
    let mixins: Vec<Node<'_>> = parent.child("mixins").into_iter().flat_map(Node::children).collect();
    mixins.into_iter().rev().for_each(|mixin| _ = definitions::supertype(w, mixin, EdgeKind::Implements));
    for written in parent.children().filter(|child| child.is("type") && child.field_name() != "class") {
        definitions::supertype(w, written, EdgeKind::Extends);
    }
    for written in node.child("interfaces").into_iter().flat_map(Node::children) {
        definitions::supertype(w, written, EdgeKind::Implements);
    }
}

pub fn enum_entry(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = definitions::enum_member(w, name, node);
    w.on_behalf_of(decl, |w| w.lower(node.child("arguments")))
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.child("type_identifier") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::TypeAlias, name, node);
    w.bind_decl(decl, Space::TYPE);
    w.within(decl, |w| {
        generics(w, node);
        let target = if node.has("formal_parameter_list") {
            expressions::function_type(w, node)
        } else {
            w.lower_type(node.last())
        };
        w.result(target);
    });
    ExprId::UNKNOWN
}

/// The grammar gives functions, accessors, constructors and variables the same few kinds of node.
pub fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let is_signature = |child: &Node<'_>| child.kind().ends_with("_signature");
    let heading = node.child("method_signature").unwrap_or(node);
    if let Some(signature) = heading.children().find(is_signature) {
        function(w, node, heading, signature);
    }
    for variable in node.children().filter(|child| child.kind().ends_with("_list")).flat_map(Node::children) {
        let name = variable.field("name").unwrap_or(variable);
        let is_constant = node.has("const") || node.has("final") && (node.has("static") || !definitions::in_type(w));
        let decl = define(w, definitions::variable_kind(w, NodeKind::Field, is_constant), name, node);
        w.bind_decl(decl, Space::VALUE);
        definitions::initialize(w, decl, node.child("type"), variable.field("value"));
    }
    ExprId::UNKNOWN
}

fn function(w: &mut Walker<'_>, node: Node<'_>, heading: Node<'_>, signature: Node<'_>) {
    let Some(name) =
        signature.fields("name").last().or(signature.tokens().skip_while(|token| !token.is("operator")).nth(1))
    else {
        return;
    };
    let is_accessor = matches!(signature.kind(), "getter_signature" | "setter_signature");
    let decl = define(w, if is_accessor { NodeKind::Property } else { definitions::function_kind(w) }, name, node);
    let (body, is_constructor) = (node.child("function_body"), signature.kind().contains("constructor"));
    w.mark(decl, SymbolFlags::CONSTRUCTOR, is_constructor);
    w.mark(decl, SymbolFlags::ABSTRACT, body.is_none() && !is_constructor && !node.has("external"));
    let (text, value) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
    match signature.kind() {
        "getter_signature" => w.bind_decl(decl, Space::VALUE),
        "setter_signature" => w.bind(text, value, Space::VALUE, BindingFlags::WEAK),
        _ if is_constructor && signature.fields("name").count() == 1 => w.bind_role(decl, Decl::CONSTRUCTOR),
        _ if name.text() == "call" => w.bind_role(decl, Decl::CALL),
        _ => {}
    }
    if !is_accessor && (!is_constructor || signature.fields("name").count() > 1) {
        w.bind_decl(decl, Space::FUNCTION);
    }
    let own = is_constructor.then(|| definitions::own_instance(w));
    w.within(decl, |w| {
        generics(w, signature);
        let taken = parameters(w, signature.child("formal_parameter_list"));
        taken.iter().for_each(|parameter| parameter.take(w));
        let assigned = taken.first().filter(|_| is_accessor).map(|parameter| parameter.value);
        let result = own.or(assigned).unwrap_or_else(|| w.lower_type(signature.field("return_type")));
        w.result(result);
        heading
            .child("initializers")
            .into_iter()
            .flat_map(Node::children)
            .chain(heading.child("redirection"))
            .for_each(|entry| initializer(w, entry));
        w.lower(signature.field("target"));
        let value = w.lower_result(body);
        functions::finish(w, value);
    });
}

/// What follows a constructor's colon: a field's value, or a call of another constructor.
fn initializer(w: &mut Walker<'_>, entry: Node<'_>) {
    let (Some(keyword), Some(arguments)) = (entry.first(), entry.child("arguments")) else {
        let field = entry.first().filter(|field| field.is("field_initializer"));
        w.lower(field.map_or(Some(entry), Node::last));
        return;
    };
    let made = w.lower(keyword);
    match entry.child("identifier") {
        Some(name) => {
            let callee = w.callee_with(None, |w| w.member(made, name, Space::FUNCTION));
            w.call(callee, arguments.children());
        }
        None => functions::delegate(w, keyword, made, arguments.children()),
    }
}

/// The parameters of a list, with those in its brackets or braces.
pub fn each_parameter(list: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    let all = list.into_iter().flat_map(Node::children).flat_map(|child| {
        [child].into_iter().chain(child.children().filter(move |_| child.is("optional_formal_parameters")))
    });
    all.filter(|child| child.is("formal_parameter"))
}

pub fn parameters<'t>(w: &mut Walker<'_>, list: Option<Node<'t>>) -> Vec<Parameter<'t>> {
    let lower = |written: Node<'t>| {
        w.lower(written.next().filter(|next| next.field_name() == "default_value"));
        let field = written.children().find(|inner| inner.kind().ends_with("_formal_parameter"));
        let name = field.unwrap_or(written).child("identifier");
        let value = match (field, name) {
            (Some(_), Some(name)) => {
                let own = w.this();
                let field = w.implied_member(own, name.text(), Space::VALUE);
                names::mention(w, name, field)
            }
            _ if written.has("formal_parameter_list") => expressions::function_type(w, written),
            _ => w.lower_type(written.child("type")),
        };
        Parameter { name, value, arity: if written.parent() == list { Arity::Required } else { Arity::Optional } }
    };
    each_parameter(list).map(lower).collect()
}
