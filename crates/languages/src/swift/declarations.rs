//! Types, extensions and their members.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::{patterns, types};
use crate::shared::definitions;
use crate::shared::functions::Parameter;

fn modifiers(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.child("modifiers").into_iter().flat_map(Node::children)
}

fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define(kind, name, node);
    definitions::modify(
        w,
        decl,
        modifiers(node).map(Node::text).chain(node.child("async").map(Node::text)),
        Visibility::Internal,
    );
    let is_class_member = !kind.is_type() && (node.has("class") || modifiers(node).any(|word| word.text() == "class"));
    w.mark(decl, SymbolFlags::STATIC, is_class_member);
    for name in modifiers(node).filter(|word| word.is("attribute")).filter_map(Node::first) {
        definitions::annotate(w, decl, name, |w| w.peek(name.text(), Space::TYPE));
    }
    decl
}

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let bases = || node.children().filter(|child| child.is("inheritance_specifier")).filter_map(Node::first);
    if node.has("extension") {
        let target = w.lower_type(name);
        let last = name.children().filter(|part| part.is("type_identifier")).last().unwrap_or(name);
        return definitions::extend(w, last.text(), target, |w| {
            w.in_heading(|w| bases().for_each(|written| adopt(w, target, written)));
            w.lower(node.field("body"))
        });
    }
    let kind = match () {
        () if node.is("protocol_declaration") => NodeKind::Protocol,
        () if node.has("struct") => NodeKind::Struct,
        () if node.has("enum") => NodeKind::Enum,
        () => NodeKind::Class,
    };
    let decl = define(w, kind, name, node);
    definitions::flag_interface(w, decl);
    definitions::bind(w, decl, Space::TYPE);
    w.within(decl, |w| {
        w.in_heading(|w| {
            types::generics(w, node);
            bases().for_each(|written| _ = definitions::supertype(w, written, EdgeKind::Extends));
        });
        // An extension names the type's parameters without declaring them.
        for name in node.child("type_parameters").into_iter().flat_map(Node::children).filter_map(Node::first) {
            let (alias, generic) = (w.anonymous(DeclKind::Alias), w.peek(name.text(), Space::TYPE));
            w.decl(alias).value = w.instance(generic);
            let alias = w.add(Expr::Decl(alias));
            w.bind_in(decl, name.text(), alias, Space::TYPE, BindingFlags::empty());
        }
        w.lower(node.field("body"))
    })
}

/// The edge starts at the extended type, which may be in another file.
fn adopt(w: &mut Walker<'_>, target: ExprId, written: Node<'_>) {
    let protocol = w.quietly(|w| w.lower(written));
    let (base, pair) = (w.instance(protocol), w.group(Expr::Tuple, &[target, protocol]));
    w.base(base);
    w.refer(EdgeKind::Implements, written.last().unwrap_or(written), pair);
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let keyword = node.tokens().find(|token| matches!(token.kind(), "init" | "deinit" | "subscript"));
    let Some(name) = keyword.or_else(|| node.tokens().skip_while(|token| !token.is("func")).nth(1)) else {
        return w.visit(node);
    };
    let decl = define(w, definitions::function_kind(w), name, node);
    w.flag(decl, DeclFlags::SIDED);
    w.mark(decl, SymbolFlags::ABSTRACT, definitions::in_interface(w));
    let is_test = name.text().starts_with("test")
        && w.source().get(..4096.min(w.source().len())).is_some_and(|head| head.contains("XCTest"));
    w.mark(decl, SymbolFlags::TEST, is_test);
    match name.kind() {
        "init" => {
            w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
            w.bind_role(decl, Decl::CONSTRUCTOR);
        }
        "subscript" => w.bind_role(decl, Decl::INDEX),
        _ if name.text() == "callAsFunction" => w.bind_role(decl, Decl::CALL),
        _ => definitions::bind(w, decl, Space::FUNCTION),
    }
    expose(w, decl, name, node);
    w.within(decl, |w| {
        types::generics(w, node);
        for written in node.children().filter(|child| child.is("parameter")) {
            let default = written.next().filter(|next| next.field_name() == "default_value");
            let parameter = Parameter::lower(w, written.field("name"), types::written(written), default);
            // What takes an automatic closure is given that closure's result.
            let is_automatic =
                written.child("parameter_modifiers").is_some_and(|words| words.text().contains("@autoclosure"));
            let taken = if is_automatic {
                w.unary(|closure| Expr::Parameter(closure, Expr::RESULT), parameter.value)
            } else {
                parameter.value
            };
            Parameter { value: taken, ..parameter }.variadic_if(written.has("...")).take_as(w, label(written));
            parameter.variadic_if(written.has("...")).declare(w);
        }
        let result = types::written(node).map(|written| w.lower_type(written)).unwrap_or_else(|| w.add(Expr::Null));
        w.result(result);
        w.lower_result(node.field("body").or(node.child("computed_property")));
    });
    ExprId::UNKNOWN
}

fn label(parameter: Node<'_>) -> &str {
    parameter.field("external_name").or(parameter.field("name")).map_or("_", |label| label.text().trim_matches('`'))
}

/// Binds a method under the selector by which Objective-C calls it, if it is marked for that.
fn expose(w: &mut Walker<'_>, decl: DeclId, name: Node<'_>, node: Node<'_>) {
    let marked = |node| modifiers(node).map(Node::text).find(|word| word.starts_with("@objc") || *word == "@IBAction");
    let Some(attribute) = marked(node).or_else(|| marked(node.ancestors().nth(1)?).map(|_| "")) else { return };
    let labels = node.children().filter(|child| child.is("parameter")).map(label);
    let selector = match attribute.strip_prefix("@objc(") {
        Some(written) => written.trim_end_matches(')').to_owned(),
        None => crate::objc::selector_of(name.text(), labels),
    };
    crate::objc::bind_bridged(w, decl, &selector, name.text());
}

pub fn variables(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    for pattern in node.children().filter(|child| child.is("pattern")) {
        let node = node.unless_crowded(pattern);
        let rest = || std::iter::successors(pattern.next(), |part| part.next()).take_while(|part| !part.is("pattern"));
        let (written, value) =
            (rest().find(|part| part.is("type_annotation")), rest().find(|part| part.field_name() == "value"));
        let accessors = || rest().filter(|part| part.is("computed_property") || part.is("willset_didset_block"));
        match pattern.field("bound_identifier") {
            Some(name) if !w.in_function() => {
                let is_constant =
                    !definitions::in_type(w) && node.child("value_binding_pattern").is_some_and(|word| word.has("let"));
                let decl = define(w, definitions::variable_kind(w, NodeKind::Property, is_constant), name, node);
                definitions::bind(w, decl, Space::VALUE);
                let declared = definitions::initialize(w, decl, written, value);
                w.within(decl, |w| {
                    ["newValue", "oldValue"].into_iter().for_each(|alias| w.alias(alias, declared, Space::VALUE));
                    accessors().for_each(|body| _ = w.lower_expecting(body, declared));
                });
            }
            Some(name) => {
                definitions::local(w, Some(name), written, value);
                w.lower_each(accessors());
            }
            None => {
                let value = w.lower(value);
                patterns::bind(w, &[pattern], value, true);
            }
        }
    }
    ExprId::UNKNOWN
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.child("type_identifier") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::TypeAlias, name, node);
    definitions::bind(w, decl, Space::TYPE);
    w.within(decl, |w| {
        types::generics(w, node);
        let target = w.lower_type(types::written(node));
        if node.is("typealias_declaration") {
            return w.result(target);
        }
        w.flag(decl, DeclFlags::DECLARATION);
        w.base(target);
    });
    ExprId::UNKNOWN
}

/// A case with values is a function that makes one.
pub fn cases(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    for name in node.fields("name") {
        let decl = definitions::enum_member(w, name, node);
        let Some(payload) = name.next().filter(|next| next.is("enum_type_parameters")) else { continue };
        w.decl(decl).set_kind(DeclKind::Function);
        w.decl(decl).value = w.this();
        w.flag(decl, DeclFlags::LITERAL);
        w.bind_decl(decl, Space::FUNCTION);
        w.within(decl, |w| {
            for written in payload.children().filter(|child| types::is_type(*child)) {
                let value = w.lower_type(written);
                w.parameter(value, Arity::Optional);
            }
        });
    }
    ExprId::UNKNOWN
}
