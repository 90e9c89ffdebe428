//! Imports, classes, objects, functions and properties.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::{expressions, types};
use crate::java;
use crate::shared::functions::{self, Parameter};
use crate::shared::names::{self, OBJECT};
use crate::shared::{definitions, packages};

pub fn file(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    packages::declare(w, node.child("package_header").and_then(Node::first).map_or("", Node::text));
    w.visit(node)
}

pub fn import(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut parts: Vec<Node<'_>> = node.first().into_iter().flat_map(Node::children).collect();
    let name = parts.pop_if(|_| !node.has("wildcard_import"));
    let packages = parts.iter().take_while(|part| !part.text().starts_with(char::is_uppercase)).count();
    let package = w.module(&parts[..packages].iter().map(|part| part.text()).collect::<Vec<_>>().join("."));
    let owner = parts[packages..].iter().fold(package, |owner, part| w.implied_member(owner, part.text(), Space::TYPE));
    match name {
        Some(name) => java::import_member(w, owner, name, node.child("import_alias").and_then(Node::last)),
        None => w.glob(owner, BindingFlags::PRIVATE),
    }
    ExprId::UNKNOWN
}

fn modifiers(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.child("modifiers").into_iter().flat_map(Node::children)
}

fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    modifiers(node).any(|word| word.text() == keyword)
}

fn define(w: &mut Walker<'_>, kind: NodeKind, name: &str, place: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define_as(kind, name.trim_matches('`'), place, node);
    definitions::modify(w, decl, modifiers(node).map(Node::text).filter(|&word| word != "open"), Visibility::Public);
    w.mark(decl, SymbolFlags::DECLARATION, has_modifier(node, "expect"));
    for annotation in modifiers(node).filter(|word| word.is("annotation")).filter_map(Node::last) {
        let Some(name) = annotation.child("user_type").unwrap_or(annotation).child("type_identifier") else { continue };
        definitions::annotate(w, decl, name, |w| {
            w.lower(annotation.child("value_arguments"));
            w.peek(name.text(), Space::TYPE)
        });
    }
    decl
}

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(place) = node.child("type_identifier").or(node.child("companion")) else { return w.visit(node) };
    let kind = match () {
        () if node.has("interface") => NodeKind::Interface,
        () if node.has("enum") => NodeKind::Enum,
        () => NodeKind::Class,
    };
    let (owner, decl) =
        (w.scope(), define(w, kind, if place.is_named() { place.text() } else { "Companion" }, place, node));
    let (own, is_object) = (w.add(Expr::Decl(decl)), !node.is("class_declaration"));
    definitions::flag_interface(w, decl);
    definitions::bind(w, decl, if is_object { OBJECT } else { Space::TYPE });
    if node.is("companion_object") {
        w.flag(owner, DeclFlags::COMPANION);
        w.decl(owner).value = own;
        w.bind_unnamed(Decl::DEREF, own, Space::FUNCTION);
    }
    w.within(decl, |w| {
        if is_object {
            w.flag(decl, DeclFlags::LITERAL);
            w.bind_unnamed("INSTANCE", own, Space::VALUE);
        }
        if kind == NodeKind::Enum {
            java::enum_members(w, decl);
        }
        contents(w, node);
    });
    ExprId::UNKNOWN
}

fn contents(w: &mut Walker<'_>, node: Node<'_>) {
    w.in_heading(|w| types::generics(w, node));
    if let Some(constructor) = node.child("primary_constructor") {
        let written = || constructor.children().filter(|child| child.is("class_parameter"));
        let parameters: Vec<Parameter<'_>> =
            written().map(|one| parameter(w, one, one.last(), has_modifier(one, "vararg"))).collect();
        functions::implied_constructor(w, &parameters);
        for (index, (written, parameter)) in written().zip(parameters).enumerate() {
            match parameter.name.filter(|_| written.has("binding_pattern_kind")) {
                Some(name) => {
                    let property = define(w, NodeKind::Property, name.text(), name, written);
                    w.decl(property).value = parameter.held(w);
                    bind_property(w, property, name);
                    if has_modifier(node, "data") {
                        w.bind_unnamed(&index.to_string(), parameter.value, Space::FIELD);
                    }
                }
                None => _ = w.bind_unnamed(parameter.name.map_or("_", Node::text), parameter.value, Space::VALUE),
            }
        }
    }
    if has_modifier(node, "data") {
        let own = w.this();
        java::implied_method(w, "copy", own, Arity::Variadic);
    }
    for specifier in node.children().filter(|child| child.is("delegation_specifier")).filter_map(Node::first) {
        let written = specifier.child("user_type").unwrap_or(specifier);
        let mut base = ExprId::UNKNOWN;
        w.in_heading(|w| base = definitions::supertype(w, written, EdgeKind::Extends));
        match specifier.child("value_arguments") {
            Some(arguments) => {
                functions::delegate(w, written.child("type_identifier").unwrap_or(written), base, arguments.children())
            }
            None => _ = w.lower(specifier.last().filter(|_| specifier.is("explicit_delegation"))),
        }
    }
    w.lower(node.child("class_body").or(node.child("enum_class_body")));
}

pub fn object_literal(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    definitions::anonymous_type(w, |w| contents(w, node))
}

pub fn enum_entry(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.child("simple_identifier") else { return ExprId::UNKNOWN };
    let (decl, own) = (definitions::enum_member(w, name, node), definitions::own_instance(w));
    w.on_behalf_of(decl, |w| {
        w.lower(node.child("value_arguments"));
        node.child("class_body").map_or(ExprId::UNKNOWN, |body| java::anonymous_class(w, own, body))
    })
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.child("type_identifier") else { return ExprId::UNKNOWN };
    let decl = define(w, NodeKind::TypeAlias, name.text(), name, node);
    definitions::bind(w, decl, Space::TYPE);
    w.within(decl, |w| {
        types::generics(w, node);
        let target = w.lower_type(types::written(node));
        w.result(target);
    });
    ExprId::UNKNOWN
}

/// An `init` block has variables of its own, which are no properties.
pub fn initializer(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let block = w.anonymous(DeclKind::Function);
    w.within(block, |w| w.visit(node))
}

fn parameter<'t>(w: &mut Walker<'_>, node: Node<'t>, after: Option<Node<'t>>, is_variadic: bool) -> Parameter<'t> {
    let default = after.filter(|&value| names::mark_before(w, value) == Some('='));
    Parameter::lower(w, node.child("simple_identifier"), types::written(node), default).variadic_if(is_variadic)
}

/// Lowers the body of a function or a property, with its receiver if it extends a type.
fn body(w: &mut Walker<'_>, node: Node<'_>, lower: impl FnOnce(&mut Walker<'_>) -> ExprId) -> ExprId {
    let Some(receiver) = node.field("receiver") else { return lower(w) };
    let receiver = w.lower_type(receiver);
    w.base(receiver);
    functions::with_receiver(w, receiver, lower)
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.child("simple_identifier").or(node.child("constructor")) else { return w.visit(node) };
    let decl = define(w, definitions::function_kind(w), name.text(), name, node);
    if name.is_named() {
        definitions::bind(w, decl, Space::FUNCTION);
    } else {
        w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
        w.bind_role(decl, Decl::CONSTRUCTOR);
    }
    let is_required = !node.has("function_body") && definitions::in_interface(w);
    w.mark(decl, SymbolFlags::ABSTRACT, is_required);
    match name.text() {
        _ if is_required && node.ancestors().nth(1).is_some_and(|owner| owner.has("fun")) => {
            w.bind_role(decl, Decl::CALL)
        }
        "invoke" if has_modifier(node, "operator") => w.bind_role(decl, Decl::CALL),
        "get" if has_modifier(node, "operator") => w.bind_role(decl, Decl::INDEX),
        _ => {}
    }
    if node.field("receiver").is_some() {
        functions::bind_extending(w, decl);
    }
    w.within(decl, |w| {
        types::generics(w, node);
        for written in node
            .child("function_value_parameters")
            .into_iter()
            .flat_map(Node::children)
            .filter(|child| child.is("parameter"))
        {
            let is_variadic = written
                .before()
                .next()
                .is_some_and(|words| words.is("parameter_modifiers") && words.text().contains("vararg"));
            parameter(w, written, written.next(), is_variadic).take(w);
        }
        // An override has the defaults of the function that it overrides.
        if has_modifier(node, "override") {
            w.decl(decl).required = 0;
        }
        let result = w.lower_type(types::written(node));
        w.result(result);
        if let Some((call, keyword)) =
            node.child("constructor_delegation_call").and_then(|call| Some((call, call.tokens().next()?)))
        {
            let own = names::nearest_type(w).unwrap_or(DeclId::FILE);
            let made = w.add(if keyword.is("this") { Expr::This(own) } else { Expr::Super(own) });
            functions::delegate(w, keyword, made, call.last().into_iter().flat_map(Node::children));
        }
        let code = node.child("function_body").or(node.child("statements"));
        let value = body(w, node, |w| w.lower_result(code));
        let value = if code.is_some_and(|code| code.text().starts_with('=')) { value } else { w.add(Expr::Null) };
        functions::finish(w, value);
    });
    ExprId::UNKNOWN
}

/// Java reads a property through a getter.
fn bind_property(w: &mut Walker<'_>, decl: DeclId, name: Node<'_>) {
    definitions::bind(w, decl, Space::VALUE);
    if w.symbol_of(decl).is(SymbolFlags::EXPORTED) {
        let value = w.add(Expr::Decl(decl));
        let getter = java::implied_method(w, &expressions::getter_name(name.text()), value, Arity::Optional);
        w.decl(getter).symbol = w.decl(decl).symbol;
    }
}

pub fn property(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(variable) = node.child("variable_declaration").or(node.child("multi_variable_declaration")) else {
        return w.visit(node);
    };
    let value =
        |w: &mut Walker<'_>, declared| match variable.next().filter(|next| !matches!(next.kind(), "getter" | "setter"))
        {
            Some(delegate) if delegate.is("property_delegate") => {
                let holder = w.lower(delegate.last());
                w.implied_member(holder, "value", Space::VALUE)
            }
            value => w.lower_expecting(value, declared),
        };
    let Some(name) = variable.child("simple_identifier").filter(|_| !w.in_function()) else {
        let declared = w.lower_type(types::written(variable));
        let value = value(w, declared);
        expressions::declare(w, variable, declared, value);
        return ExprId::UNKNOWN;
    };
    let decl = define(
        w,
        definitions::variable_kind(w, NodeKind::Property, has_modifier(node, "const")),
        name.text(),
        name,
        node,
    );
    bind_property(w, decl, name);
    if node.field("receiver").is_some() {
        functions::bind_extending(w, decl);
    }
    // An accessor on a line of its own follows the declaration in the tree.
    let is_accessor = |part: &Node<'_>| matches!(part.kind(), "getter" | "setter");
    let following = std::iter::successors(node.next(), |part| part.next()).take_while(is_accessor);
    let (declared, value) = w.within(decl, |w| {
        types::generics(w, node);
        let declared = w.lower_type(types::written(variable));
        let value = body(w, node, |w| {
            let mut values = vec![value(w, declared)];
            for accessor in node.children().filter(is_accessor).chain(following) {
                w.alias("field", declared, Space::VALUE);
                let given = accessor.child("parameter_with_optional_type").and_then(Node::first);
                given.inspect(|&name| w.declare(name, declared, ExprId::UNKNOWN, Space::VALUE));
                values.push(w.lower(accessor.child("function_body")));
            }
            values.into_iter().find(|value| value.is_known()).unwrap_or_default()
        });
        (declared, value)
    });
    w.initialize(decl, declared, value);
    ExprId::UNKNOWN
}
