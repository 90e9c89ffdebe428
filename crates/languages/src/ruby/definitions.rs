//! Classes, modules, methods, and the calls in a class's body that define things.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::statements;
use crate::shared::text::unquoted;
use crate::shared::{definitions, functions, packages};

/// The alias that holds `self`, which in a class's body and its singleton methods is the class.
pub const SELF: &str = "self";
/// An alias that is set after a bare `private` or `protected`.
const ACCESS: [&str; 2] = ["@private", "@protected"];

pub fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(path) = node.field("name") else { return w.visit(node) };
    let name = path.field("name").unwrap_or(path);
    let decl = w.define(NodeKind::Class, name, node);
    if node.is("module") {
        w.symbol_of(decl).set_kind(NodeKind::Module);
    }
    definitions::modify(w, decl, [], Visibility::Public);
    let full_name = full_name(w, path.text());
    match full_name.rsplit_once('.').filter(|_| path != name) {
        // `class A::B` adds to `A` without being inside it.
        Some((owner, _)) => {
            w.symbol_of(decl).qualifier = w.facts.intern(path.field("scope").map_or("", Node::text));
            packages::bind_in_parts(w, owner, decl, Space::TYPE);
            imply(w, owner);
        }
        None => w.bind_decl(decl, Space::TYPE),
    }
    let shared = packages::make_partial(w, decl, &full_name);
    packages::share(w, decl, shared, |w| {
        let own = w.this();
        let class = w.add(Expr::TypeOf(own));
        w.alias(SELF, class, Space::VALUE);
        ACCESS.iter().for_each(|alias| w.alias(alias, ExprId::UNKNOWN, Space::VALUE));
        // Mixins come before the superclass, and the last one first.
        let mixins: Vec<Node<'_>> =
            node.items("body").filter(|call| is_mixin(*call)).flat_map(|call| call.items("arguments")).collect();
        mixins
            .into_iter()
            .rev()
            .filter(|mixin| !mixin.is("self"))
            .for_each(|mixin| _ = definitions::supertype(w, mixin, EdgeKind::Implements));
        w.in_heading(|w| {
            node.items("superclass").for_each(|base| _ = definitions::supertype(w, base, EdgeKind::Extends))
        });
        w.lower(node.field("body"));
    });
    ExprId::UNKNOWN
}

/// A module that qualifies a class exists, though an autoloader may make it and no file may define it.
fn imply(w: &mut Walker<'_>, full_name: &str) {
    let ends = full_name.match_indices('.').map(|(at, _)| at).chain([full_name.len()]).take(8);
    for path in ends.map(|end| &full_name[..end]) {
        let (owner, name) = path.rsplit_once('.').unwrap_or(("", path));
        let text = w.facts.intern(name);
        let module = w.hidden(DeclKind::Type, text);
        packages::make_partial(w, module, path);
        if owner.is_empty() {
            let value = w.add(Expr::Decl(module));
            w.facts.bind(DeclId::FILE, text, value, Space::TYPE, BindingFlags::WEAK);
        } else {
            packages::bind_in_parts(w, owner, module, Space::TYPE);
        }
    }
}

/// A path that starts with the name of a module around it starts there, and any other in the innermost.
fn full_name(w: &Walker<'_>, path: &str) -> String {
    let dotted = path.replace("::", ".");
    if let Some(absolute) = dotted.strip_prefix('.') {
        return absolute.to_owned();
    }
    let (inside, first) = (packages::full_name(w, ""), dotted.split_once('.').map(|(first, _)| first));
    let outer = inside.split('.').take_while(|&part| !part.is_empty() && Some(part) != first);
    outer.chain([&*dotted]).collect::<Vec<_>>().join(".")
}

pub fn is_mixin(call: Node<'_>) -> bool {
    let is_in_class = call.ancestors().nth(1).is_some_and(|outer| matches!(outer.kind(), "class" | "module"));
    let name = call.field("method").filter(|_| is_in_class && call.field("receiver").is_none());
    name.is_some_and(|name| matches!(name.text(), "include" | "prepend" | "extend"))
}

/// Notes a bare `private`, `protected` or `public`. Gives whether the word is one.
pub fn set_access(w: &mut Walker<'_>, word: &str) -> bool {
    let is_access = matches!(word, "private" | "protected" | "public") && w.scope_kind() == DeclKind::Type;
    for alias in ACCESS.iter().filter(|_| is_access) {
        let state = if alias[1..] == *word { w.add(Expr::Null) } else { ExprId::UNKNOWN };
        w.alias(alias, state, Space::VALUE);
    }
    is_access
}

fn define(w: &mut Walker<'_>, kind: NodeKind, name: &str, place: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define_as(kind, name, place, node);
    w.decl(decl).set_kind(DeclKind::Function);
    let is_static = node.is("singleton_method") || node.ancestors().take(4).any(|outer| outer.is("singleton_class"));
    let access = ACCESS.iter().find(|alias| !is_static && w.local(alias, Space::VALUE).is_some_and(ExprId::is_known));
    let written = node.parent().filter(|list| list.is("argument_list")).and_then(|list| list.parent()?.field("method"));
    definitions::modify(
        w,
        decl,
        access.map(|alias| &alias[1..]).into_iter().chain(written.map(Node::text)),
        Visibility::Public,
    );
    w.mark(decl, SymbolFlags::STATIC, is_static);
    // A subclass calls private methods too, and a module's methods can be called on whoever extends it.
    w.decl(decl).flags = { w.decl(decl).flags } - DeclFlags::UNINHERITED;
    let owner = w.decl(w.scope()).symbol;
    if w.facts.symbols.get(owner.index()).is_some_and(|owner| owner.kind() == NodeKind::Class) {
        w.flag(decl, DeclFlags::SIDED);
    }
    let (text, value) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
    w.bind(text, value, Space::FUNCTION, BindingFlags::empty());
    decl
}

pub fn method(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let decl = define(w, definitions::function_kind(w), name.text(), name, node);
    if name.text() == "initialize" {
        w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
        w.bind_role(decl, Decl::CONSTRUCTOR);
    }
    w.within(decl, |w| {
        if !w.decl(decl).is(DeclFlags::STATIC) {
            let own = w.this();
            w.alias(SELF, own, Space::VALUE);
        }
        w.parameter(ExprId::UNKNOWN, Arity::Variadic);
        for parameter in node.items("parameters") {
            // A default tells of one value among all that callers may pass.
            w.lower(parameter.field("value"));
            statements::declare(w, parameter.field("name").unwrap_or(parameter), ExprId::UNKNOWN);
        }
        let value = w.lower(node.field("body"));
        functions::finish(w, value);
    });
    ExprId::UNKNOWN
}

fn symbol_text(symbol: Node<'_>) -> &str {
    unquoted(symbol.text().trim_start_matches(':'))
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let (Some(new), Some(old)) = (node.first(), node.last()) {
        let text = w.facts.intern(symbol_text(old));
        if let Some(original) = w.defined(w.scope(), text) {
            let value = w.add(Expr::Decl(original));
            w.bind_in(w.scope(), symbol_text(new), value, Space::FUNCTION, BindingFlags::empty());
        }
    }
    ExprId::UNKNOWN
}

/// Lowers a call in a class's body that defines methods. Gives whether it is one.
pub fn macro_call(w: &mut Walker<'_>, node: Node<'_>, name: &str) -> bool {
    match name {
        _ if w.scope_kind() != DeclKind::Type => return false,
        "attr_reader" | "attr_accessor" | "attr_writer" => {
            for symbol in node.items("arguments").filter(|symbol| symbol.is("simple_symbol")) {
                let decl = define(w, NodeKind::Property, symbol_text(symbol), symbol, node);
                let (own, value) = (w.this(), w.add(Expr::Decl(decl)));
                w.decl(decl).value = w.implied_member(own, &format!("@{}", symbol_text(symbol)), Space::FIELD);
                w.bind_in(
                    w.scope(),
                    &format!("{}=", symbol_text(symbol)),
                    value,
                    Space::FUNCTION,
                    BindingFlags::empty(),
                );
            }
        }
        "alias_method" => node.field("arguments").into_iter().for_each(|names| _ = alias(w, names)),
        "private" | "protected" | "public" | "module_function" | "private_class_method" => {
            _ = w.lower(node.field("arguments"))
        }
        _ => return is_mixin(node),
    }
    true
}
