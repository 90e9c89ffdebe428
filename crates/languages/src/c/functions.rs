//! Functions, prototypes and lambdas.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, NodeKind, Space, SymbolFlags};

use super::declarations::{self, is_static};
use super::declarators::{self, Declarator, last_part, spelling};
use super::types;
use crate::shared::definitions;
use crate::shared::text::is_shouted;

pub fn definition(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let declarator = Declarator::read(node.field("declarator"));
    // Inside a function this is a macro that takes a block, such as a loop over a list.
    if w.in_function() {
        if let (Some(name), Some(_)) = (node.field("type").filter(|name| name.is("type_identifier")), declarator.name) {
            let callee = w.callee_with(None, |w| w.name(name, Space::TERM));
            w.call_with(callee, &[]);
        }
        return w.lower(node.field("body"));
    }
    match (declarator.name, declarator.function) {
        (Some(name), Some(function))
            if node.field("type").is_none() && is_shouted(name.text()) && w.scope_kind() != DeclKind::Type =>
        {
            made_by_macro(w, node, name, function.items("parameters").collect());
        }
        (Some(name), Some(_)) => declare(w, node, name, &declarator),
        (Some(argument), None) if node.field("type").is_some_and(|name| is_shouted(name.text())) => {
            made_by_macro(w, node, node.field("type").unwrap_or(argument), vec![argument]);
        }
        _ => _ = w.lower(node.field("body")),
    }
    ExprId::UNKNOWN
}

/// `TEST_F(Fixture, Name) { … }` is a method of its fixture, and `HANDLER(name, …) { … }` a function of that name.
fn made_by_macro(w: &mut Walker<'_>, node: Node<'_>, maker: Node<'_>, arguments: Vec<Node<'_>>) {
    let is_test = maker.text().contains("TEST");
    let define = |w: &mut Walker<'_>, kind, name: Node<'_>| {
        let decl = w.define(kind, name, node);
        w.mark(decl, if is_test { SymbolFlags::TEST } else { SymbolFlags::DECORATED }, true);
        w.within(decl, |w| w.lower(node.field("body")));
    };
    match arguments[..] {
        [fixture, name] if is_test && fixture.is_path() && name.is_path() => {
            let owner = w.peek(fixture.text(), Space::TYPE);
            extend(w, fixture.text(), owner, |w| define(w, NodeKind::Method, name));
        }
        _ => define(w, NodeKind::Function, arguments.first().copied().filter(|name| name.is_path()).unwrap_or(maker)),
    }
}

/// Lowers a definition that is written outside the type or namespace that it belongs to.
pub fn extend<R>(w: &mut Walker<'_>, name: &str, owner: ExprId, lower: impl FnOnce(&mut Walker<'_>) -> R) -> R {
    let target = w.instance(owner);
    definitions::extend(w, name, target, lower)
}

/// Runs `lower` inside the scope that a qualified name points to.
pub fn in_owner<R>(w: &mut Walker<'_>, name: Node<'_>, lower: impl FnOnce(&mut Walker<'_>) -> R) -> R {
    let Some(scope) = declarators::scopes(name).last() else { return lower(w) };
    // Template arguments here only repeat the type's own parameters.
    let owner = declarators::scopes(name).fold(None, |owner, scope| {
        let scope = last_part(scope).text();
        Some(match owner {
            Some(owner) => w.implied_member(owner, scope, Space::TYPE),
            None => w.peek(scope, Space::TYPE),
        })
    });
    extend(w, last_part(scope).text(), owner.unwrap_or_default(), lower)
}

/// Defines a function or a prototype.
pub fn declare(w: &mut Walker<'_>, node: Node<'_>, qualified: Node<'_>, declarator: &Declarator<'_>) {
    let Some(function) = declarator.function else { return };
    in_owner(w, qualified, |w| {
        let (name, scope) = (last_part(qualified), *w.decl(w.scope()));
        let is_member = matches!(scope.kind(), DeclKind::Type | DeclKind::Extension);
        let decl =
            w.define_as(if is_member { NodeKind::Method } else { NodeKind::Function }, &spelling(name), name, node);
        let is_pure = node.has("pure_virtual_clause") || node.field("default_value").is_some();
        w.mark(decl, SymbolFlags::DECLARATION, !node.is("function_definition") || is_pure);
        w.mark(decl, SymbolFlags::ABSTRACT, is_pure);
        w.mark(decl, SymbolFlags::OVERRIDE, function.has("virtual_specifier"));
        w.mark(decl, SymbolFlags::STATIC, is_static(node));
        w.flag(
            decl,
            if function.child("type_qualifier").is_some_and(|word| word.text() == "const") {
                DeclFlags::CONST
            } else {
                DeclFlags::empty()
            },
        );
        if is_member && { w.decl(decl).name } == { scope.name } {
            w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
            w.bind_role(decl, Decl::CONSTRUCTOR);
        } else {
            declarations::bind(w, decl, Space::FUNCTION, node);
        }
        if spelling(name) == "operator()" {
            w.bind_role(decl, Decl::CALL);
        }
        w.within(decl, |w| {
            types::generics(w, node);
            let trailing = function.child("trailing_return_type").and_then(Node::first);
            let base = w.lower_type(trailing.or(node.field("type")).or(name.field("type")));
            let result = declarator.value(w, base);
            w.result(result);
            parameters(w, function);
            w.lower(node.child("field_initializer_list"));
            w.lower(node.field("body").or(node.child("try_statement")));
            if node.field("type").is_some_and(|auto| auto.text() == "auto") {
                w.infer_result("", None);
            }
        });
    });
}

fn parameters(w: &mut Walker<'_>, function: Node<'_>) {
    for parameter in
        function.field("parameters").into_iter().flat_map(Node::tokens).filter(|parameter| parameter.text() != "void")
    {
        let declarator = Declarator::read(parameter.field("declarator"));
        let base = w.lower_type(parameter.field("type"));
        let value = declarator.value(w, base);
        let value = declarator.function.map_or(value, |function| function_type(w, function, value));
        w.lower(parameter.field("default_value"));
        let arity = match parameter.kind() {
            "optional_parameter_declaration" => Arity::Optional,
            "variadic_parameter_declaration" | "variadic_parameter" | "..." => Arity::Variadic,
            _ => Arity::Required,
        };
        w.parameter(value, arity);
        // An old-style definition lists bare names.
        if let Some(name) = declarator.name.or(Some(parameter).filter(|name| name.is("identifier"))) {
            w.declare(name, value, ExprId::UNKNOWN, Space::TERM);
        }
    }
}

/// A value of a function's type.
pub fn function_type(w: &mut Walker<'_>, function: Node<'_>, result: ExprId) -> ExprId {
    let decl = w.anonymous(DeclKind::Function);
    w.within(decl, |w| {
        w.result(result);
        parameters(w, function);
    });
    w.add(Expr::Decl(decl))
}

pub fn lambda(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let decl: DeclId = w.anonymous(DeclKind::Function);
    w.within(decl, |w| {
        for capture in node.items("captures").filter(|capture| capture.is("lambda_capture_initializer")) {
            let value = w.lower(capture.field("right"));
            capture.field("left").inspect(|&name| w.declare(name, ExprId::UNKNOWN, value, Space::TERM));
        }
        if let Some(function) = node.field("declarator") {
            parameters(w, function);
            let result = w.lower_type(function.child("trailing_return_type").and_then(Node::first));
            w.result(result);
        }
        w.lower(node.field("body"));
        w.infer_result("", None);
    });
    w.add(Expr::Decl(decl))
}

pub fn catch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        node.items("parameters").for_each(|caught| _ = declarations::declaration(w, caught));
        w.lower(node.field("body"))
    })
}
