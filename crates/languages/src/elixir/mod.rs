//! Elixir, in which every construct is a call.

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{BindingFlags, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility};

use crate::erlang::{self, RULES};
use crate::language::{Language, Reader, linked};
use crate::shared::text::unquoted;
use crate::shared::{definitions, packages};

pub static ELIXIR: Language = Language {
    id: "elixir",
    extensions: &["ex", "exs"],
    grammar: Some("elixir"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("elixir", tree_sitter_elixir::LANGUAGE), dialect: None },
    rules: &RULES,
};

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("comment", Role::Comment),
        ("call", Role::Hook(call)),
        ("alias", Role::Hook(mention)),
        ("identifier", Role::Hook(piped_name)),
        ("unary_operator", Role::Hook(prefixed)),
    ]],
    ..Syntax::PLAIN
};

/// What a module's own symbol is bound under among its members.
const ITSELF: &str = "@module";

fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.child("arguments").into_iter().flat_map(Node::children)
}

/// A module's name with its first part's alias written out.
fn expanded(w: &mut Walker<'_>, written: &str) -> String {
    let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
    match w.local(first, Space::TYPE).map(|module| w.facts.expr(module)) {
        Some(Expr::Module(full_name)) => [w.facts.text(full_name), rest].concat(),
        _ => written.to_owned(),
    }
}

fn module_of(w: &mut Walker<'_>, node: Node<'_>) -> Option<ExprId> {
    let is_module = node.is("alias") || node.is("atom") || node.text().starts_with("__MODULE__");
    let name = expanded(w, node.text().trim_start_matches(':'));
    is_module.then(|| w.module(&name))
}

fn refer_to_module(w: &mut Walker<'_>, place: Node<'_>, module: ExprId) {
    let symbol = w.implied_member(module, ITSELF, Space::TYPE);
    w.refer(EdgeKind::Imports, place, symbol);
}

fn mention(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    module_of(w, node).inspect(|&module| refer_to_module(w, node, module));
    ExprId::UNKNOWN
}

fn is_piped(node: Node<'_>) -> bool {
    node.field_name() == "right" && node.parent().is_some_and(|outer| outer.operator() == "|>")
}

fn piped_name(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if is_piped(node) {
        erlang::refer(w, EdgeKind::Calls, None, node, 1);
    }
    ExprId::UNKNOWN
}

/// The module and the name of what is called. The module is unknown if a variable holds it.
fn target<'t>(w: &mut Walker<'_>, node: Node<'t>) -> Option<(Option<ExprId>, Node<'t>)> {
    let target = node.field("target").unwrap_or(node);
    match (target.field("left"), target.field("right")) {
        (Some(owner), Some(name)) if name.is("identifier") => {
            let module = module_of(w, owner);
            if module.is_none() {
                w.lower(owner);
            }
            // Without parentheses, a variable's member is a field.
            (module.is_some() || node.has("arguments")).then_some((Some(module.unwrap_or_default()), name))
        }
        _ if target.is("identifier") => Some((None, target)),
        _ => {
            w.visit(target);
            None
        }
    }
}

/// `&name/2` is a function as a value, and `@name …` an attribute.
fn prefixed(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(operand) = node.field("operand") else { return w.visit(node) };
    match (node.operator(), operand.field("left"), operand.field("right").and_then(|arity| arity.text().parse().ok())) {
        ("&", Some(function), Some(arity)) => {
            _ = target(w, function)
                .inspect(|&(module, name)| erlang::refer(w, EdgeKind::References, module, name, arity))
        }
        ("@", ..)
            if matches!(
                operand.field("target").map(Node::text),
                Some("spec" | "type" | "typep" | "opaque" | "callback")
            ) => {}
        ("@", ..) => _ = w.lower(operand.child("arguments")),
        _ => _ = w.lower(operand),
    }
    ExprId::UNKNOWN
}

fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match (node.field("target").map_or("", Node::text), arguments(node).next()) {
        ("defmodule" | "defprotocol", Some(name)) => module(w, node, name),
        ("def" | "defp" | "defmacro" | "defmacrop" | "defguard" | "defguardp" | "defdelegate", Some(heading)) => {
            function(w, node, heading)
        }
        ("test", Some(title)) if title.is("string") && node.has("do_block") => {
            let decl = w.define_as(NodeKind::Function, unquoted(title.text()), title, node);
            w.mark(decl, SymbolFlags::TEST, true);
            w.within(decl, |w| w.lower(node.child("do_block")));
        }
        ("alias", Some(path)) => alias(w, node, path),
        ("import", Some(name)) => {
            let module = module_of(w, name).unwrap_or_default();
            refer_to_module(w, name, module);
            w.glob(module, BindingFlags::PRIVATE);
        }
        _ => {
            let arity = arguments(node).count() + usize::from(is_piped(node)) + usize::from(node.has("do_block"));
            target(w, node).inspect(|&(module, name)| erlang::refer(w, EdgeKind::Calls, module, name, arity));
            w.lower_each(node.children().skip(1));
        }
    }
    ExprId::UNKNOWN
}

fn module(w: &mut Walker<'_>, node: Node<'_>, name: Node<'_>) {
    let (full_name, first) = (packages::full_name(w, name.text()), name.text().split('.').next().unwrap_or_default());
    // A nested module is known by its first name from here on.
    let short = w.module(&packages::full_name(w, first));
    w.alias(first, short, Space::TYPE);
    let decl = w.define(NodeKind::Module, name, node);
    let (own, value) = (w.module(&full_name), w.add(Expr::Decl(decl)));
    w.decl(decl).set_kind(DeclKind::Namespace);
    w.decl(decl).name = w.facts.intern(&full_name);
    w.bind_extension(decl, &full_name);
    w.bind_in(decl, ITSELF, value, Space::TYPE, BindingFlags::empty());
    let body = node.child("do_block");
    body.into_iter()
        .flat_map(Node::children)
        .take(4)
        .find_map(|one| documentation(one, "moduledoc"))
        .inspect(|text| w.document(decl, text));
    w.within(decl, |w| {
        w.alias("__MODULE__", own, Space::TYPE);
        w.lower(body)
    });
}

fn documentation<'t>(attribute: Node<'t>, name: &str) -> Option<&'t str> {
    let call =
        attribute.field("operand").filter(|call| call.field("target").is_some_and(|word| word.text() == name))?;
    Some(arguments(call).next()?.child("quoted_content")?.text())
}

fn function(w: &mut Walker<'_>, node: Node<'_>, guarded: Node<'_>) {
    let heading = guarded.field("left").filter(|_| guarded.operator() == "when").unwrap_or(guarded);
    let Some(name) = Some(heading.field("target").unwrap_or(heading)).filter(|name| name.is("identifier")) else {
        w.lower_each(node.children().skip(1));
        return;
    };
    let (arity, defaults) =
        (arguments(heading).count(), arguments(heading).filter(|one| one.operator() == "\\\\").count());
    let decl = erlang::clause(w, name, arity, node);
    let value = w.add(Expr::Decl(decl));
    for fewer in arity - defaults..arity {
        w.bind_in(w.scope(), &erlang::with_arity(name.text(), fewer), value, Space::FUNCTION, BindingFlags::empty());
    }
    let is_private = node.field("target").is_some_and(|keyword| keyword.text().ends_with('p'));
    definitions::modify(w, decl, [], if is_private { Visibility::Private } else { Visibility::Public });
    node.before()
        .take_while(|above| above.is("unary_operator"))
        .take(4)
        .find_map(|one| documentation(one, "doc"))
        .inspect(|text| w.document(decl, text));
    w.on_behalf_of(decl, |w| {
        let guard = guarded.field("right").filter(|_| guarded != heading);
        w.lower_each(arguments(heading).chain(guard).chain(arguments(node).skip(1)).chain(node.child("do_block")));
        if let Some(module) = option(node, "to:").and_then(|module| module_of(w, module)) {
            erlang::refer(w, EdgeKind::Calls, Some(module), name, arity);
        }
    });
}

/// The value of a keyword among a call's arguments.
fn option<'t>(call: Node<'t>, key: &str) -> Option<Node<'t>> {
    let mut pairs = arguments(call).filter(|last| last.is("keywords")).flat_map(Node::children);
    pairs.find(|pair| pair.text().starts_with(key))?.field("value")
}

/// `alias A.B`, `alias A.B, as: C` or `alias A.{B, C}`.
fn alias(w: &mut Walker<'_>, node: Node<'_>, path: Node<'_>) {
    let group = path.field("right").filter(|names| names.is("tuple"));
    let prefix = group.and(path.field("left")).map_or(String::new(), |prefix| format!("{}.", prefix.text()));
    for name in group.map_or(vec![path], |names| names.children().collect()) {
        let full_name = expanded(w, &[&prefix, name.text()].concat());
        let module = w.module(&full_name);
        refer_to_module(w, name, module);
        w.alias(
            option(node, "as:").map_or(full_name.rsplit('.').next().unwrap_or_default(), Node::text),
            module,
            Space::TYPE,
        );
    }
}
