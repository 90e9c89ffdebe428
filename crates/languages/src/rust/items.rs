//! Items: functions, types, traits and their implementations.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::{attributes, patterns, types};

pub fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define(kind, name, node);
    let scope = *w.decl(w.scope());
    let implements = scope.kind() == DeclKind::Extension
        && node.ancestors().nth(1).is_some_and(|block| block.field("trait").is_some());
    let visibility = match node.child("visibility_modifier").map(Node::text) {
        Some("pub") => Visibility::Public,
        Some(_) => Visibility::Internal,
        None if implements || scope.is(DeclFlags::INTERFACE) || kind == NodeKind::EnumMember => Visibility::Public,
        None => Visibility::Private,
    };
    w.symbol_of(decl).set_visibility(Some(visibility));
    w.mark(decl, SymbolFlags::EXPORTED, visibility == Visibility::Public);
    w.mark(decl, SymbolFlags::OVERRIDE, implements);
    attributes::apply(w, decl, node);
    decl
}

/// A glob takes a module's private items only into the modules inside it.
fn bind(w: &mut Walker<'_>, decl: DeclId, node: Node<'_>, space: Space) {
    let is_private = w.scope_kind() == DeclKind::Module && node.child("visibility_modifier").is_none();
    let (name, value) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
    w.bind(name, value, space, if is_private { BindingFlags::PRIVATE } else { BindingFlags::empty() });
}

fn alias_self(w: &mut Walker<'_>) {
    let this = w.this();
    let own = w.unary(Expr::TypeOf, this);
    w.alias("Self", own, Space::ANY);
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let is_member = matches!(w.scope_kind(), DeclKind::Type | DeclKind::Extension);
    let decl = define(w, if is_member { NodeKind::Method } else { NodeKind::Function }, name, node);
    let is_async = node.child("function_modifiers").is_some_and(|modifiers| modifiers.has("async"));
    w.mark(decl, SymbolFlags::ASYNC, is_async);
    w.mark(decl, SymbolFlags::ABSTRACT, is_member && node.field("body").is_none());
    bind(w, decl, node, Space::FUNCTION);
    w.within(decl, |w| {
        types::generics(w, node);
        for parameter in node.items("parameters").filter(|parameter| !parameter.is("attribute_item")) {
            let pattern = parameter.field("pattern");
            let value = if parameter.is("self_parameter") { w.this() } else { w.lower_type(parameter.field("type")) };
            if parameter.is("self_parameter") || pattern.is_some_and(|pattern| pattern.is("self")) {
                let is_wrapped = parameter.field("type").is_some_and(|written| written.text().contains('<'));
                w.flag(decl, if is_wrapped { DeclFlags::RECEIVER | DeclFlags::WRAPPED } else { DeclFlags::RECEIVER });
                w.alias("self", value, Space::VALUE);
            } else {
                w.parameter(value, Arity::Required);
                patterns::bind(w, pattern, value, true);
            }
        }
        let result = if node.field("return_type").is_some() {
            w.lower_type(node.field("return_type"))
        } else {
            w.add(Expr::Null)
        };
        w.result(result);
        w.lower_result(node.field("body"));
        if is_async {
            let future = w.builtin("Future", &[result]);
            w.result(future);
        }
    });
    let is_static = is_member && !w.decl(decl).is(DeclFlags::RECEIVER);
    w.mark(decl, SymbolFlags::STATIC, is_static);
    ExprId::UNKNOWN
}

pub fn record(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let kind = match node.kind() {
        "enum_item" => NodeKind::Enum,
        "union_item" => NodeKind::Union,
        _ => NodeKind::Struct,
    };
    let (decl, body) = (define(w, kind, name, node), node.field("body"));
    let is_tuple = body.is_some_and(|body| body.is("ordered_field_declaration_list"));
    bind(w, decl, node, if is_tuple || body.is_none() { Space::ANY } else { Space::TYPE });
    w.within(decl, |w| {
        alias_self(w);
        types::generics(w, node);
        let Some(body) = body.filter(|_| is_tuple) else {
            w.lower(body);
            return;
        };
        let fields: Vec<ExprId> = body.fields("type").map(|written| w.lower_type(written)).collect();
        for (index, &value) in fields.iter().enumerate() {
            w.bind_unnamed(&index.to_string(), value, Space::FIELD);
        }
        let constructor = w.anonymous(DeclKind::Function);
        w.bind_role(constructor, Decl::CONSTRUCTOR);
        w.within(constructor, |w| fields.into_iter().for_each(|value| w.parameter(value, Arity::Required)));
    });
    ExprId::UNKNOWN
}

/// A variant is a constant, a function or a type, by its shape. Each gives a value of the enum.
pub fn variant(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(name), owner) = (node.field("name"), w.scope()) else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::EnumMember, name, node);
    w.bind_decl(decl, Space::ANY);
    let written = node.ancestors().nth(1).into_iter().flat_map(types::generic_names);
    let arguments: Vec<ExprId> = written.map(|name| w.peek(name.text(), Space::TYPE)).collect();
    let enumeration = w.add(Expr::Decl(owner));
    let enumeration = w.group(|list| Expr::Apply(enumeration, list), &arguments);
    let value = w.instance(enumeration);
    match node.field("body") {
        Some(fields) if fields.is("field_declaration_list") => {
            w.decl(decl).set_kind(DeclKind::Type);
            w.within(decl, |w| {
                w.base(value);
                w.visit(fields);
            });
        }
        Some(fields) => {
            w.decl(decl).set_kind(DeclKind::Function);
            w.flag(decl, DeclFlags::LITERAL);
            w.within(decl, |w| {
                for written in fields.fields("type") {
                    let field = w.lower_type(written);
                    w.parameter(field, Arity::Required);
                }
                w.result(value);
            });
        }
        None => w.decl(decl).value = value,
    }
    w.on_behalf_of(decl, |w| w.lower(node.field("value")))
}

pub fn field(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let outer = w.facts.condition;
    w.facts.condition.unlikely |=
        node.before().take_while(|item| item.is("attribute_item")).any(|item| attributes::rules_out(item.text()));
    let decl = define(w, NodeKind::Field, name, node);
    w.bind_decl(decl, Space::FIELD);
    w.decl(decl).value = w.on_behalf_of(decl, |w| w.lower_type(node.field("type")));
    w.facts.condition = outer;
    ExprId::UNKNOWN
}

pub fn interface(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::Trait, name, node);
    w.flag(decl, DeclFlags::INTERFACE);
    bind(w, decl, node, Space::TYPE);
    w.within(decl, |w| {
        alias_self(w);
        types::generics(w, node);
        for bound in node.items("bounds").filter(|bound| !bound.is("lifetime")) {
            let base = w.lower_as(bound, EdgeKind::Extends);
            let base = w.instance(base);
            w.base(base);
        }
        w.lower(node.field("body"))
    })
}

pub fn implementation(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(written) = node.field("type") else { return ExprId::UNKNOWN };
    let name = types::last_name(written);
    let text = w.facts.intern(name);
    let decl = w.hidden(DeclKind::Extension, text);
    let is_for_any = types::generic_names(node).any(|generic| generic.text() == name);
    let is_bare = written.field("type").filter(|_| written.is("generic_type")).unwrap_or(written).is("type_identifier");
    let own = w.defined(w.scope(), text).filter(|_| is_bare && !is_for_any).map(|own| *w.decl(own));
    if own.is_some_and(|own| own.kind() == DeclKind::Type && !own.is(DeclFlags::UNLIKELY)) {
        // It is found through its type's file, so the namesakes in other crates need not go through it.
        let extension = w.add(Expr::Decl(decl));
        w.bind_in(DeclId::FILE, name, extension, Space::EXTENSION, BindingFlags::PRIVATE);
    } else if !is_for_any || !written.is("reference_type") {
        // One for references to any type only forwards, and references are left out.
        w.bind_extension(decl, if is_for_any { Decl::ANY_TYPE } else { name });
    }
    w.within(decl, |w| {
        types::generics(w, node);
        let owner = w.lower_type(written);
        w.result(owner);
        alias_self(w);
        if let Some(interface) = node.field("trait").filter(|_| !node.has("!")) {
            implemented(w, node, interface, owner);
        }
        w.lower(node.field("body"))
    })
}

fn implemented(w: &mut Walker<'_>, block: Node<'_>, interface: Node<'_>, owner: ExprId) {
    let before = w.facts.references.len();
    let mut base = w.lower_as(interface, EdgeKind::Implements);
    if let Some(index) =
        (before..w.facts.references.len()).find(|&index| w.facts.references[index].kind() == EdgeKind::Implements)
    {
        let named = w.facts.references[index].expr;
        w.facts.references[index].expr = w.group(Expr::Tuple, &[owner, named]);
    }
    // The library's traits have their one associated type as a parameter: `Iterator<Item>`, `Deref<Target>`.
    let associated = block
        .items("body")
        .find(|item| item.is("type_item") && item.field("name").is_some_and(|name| name.text() != "IntoIter"));
    let supplied = associated
        .and_then(|item| item.field("type"))
        .filter(|written| !interface.is("generic_type") && !written.text().contains("Self"));
    if supplied.is_some() {
        base = w.quietly(|w| w.apply(base, supplied));
    }
    let base = w.instance(base);
    w.base(base);
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::TypeAlias, name, node);
    bind(w, decl, node, Space::TYPE);
    w.within(decl, |w| {
        types::generics(w, node);
        let target = w.lower_type(node.field("type"));
        w.result(target);
        if node.is("associated_type") {
            w.flag(decl, DeclFlags::DECLARATION);
            let bound = w.lower_type(node.field("bounds"));
            w.base(bound);
        }
    });
    ExprId::UNKNOWN
}

pub fn constant(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = define(w, if node.is("const_item") { NodeKind::Constant } else { NodeKind::Variable }, name, node);
    bind(w, decl, node, Space::VALUE);
    w.within(decl, |w| {
        let declared = w.lower_type(node.field("type"));
        // Only a macro can give a static of a module its value later, and then it wraps the type too.
        let is_for_macro = node.is("static_item")
            && node.field("value").is_none()
            && !node.ancestors().any(|outer| outer.is("foreign_mod_item"));
        w.result(if is_for_macro { ExprId::UNKNOWN } else { declared });
        w.lower_result(node.field("value"))
    });
    ExprId::UNKNOWN
}
