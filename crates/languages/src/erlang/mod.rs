//! Erlang. A function is known by its name and the number of its parameters.

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{BindingFlags, DeclId, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags};
use codegraph_resolve::{Files, Rules, Source, Target};

use crate::language::{Language, Reader, linked};
use crate::shared::{NO_LIBRARY, names, packages, paths};

pub static ERLANG: Language = Language {
    id: "erlang",
    extensions: &["erl", "hrl", "escript"],
    grammar: Some("erlang"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("erlang", tree_sitter_erlang::LANGUAGE), dialect: None },
    rules: &RULES,
};

/// Elixir runs on the same machine, and calls these modules by their names.
pub static RULES: Rules = Rules {
    import,
    submodule: Some(packages::foreign),
    labels: paths::label_by_name,
    ..Rules::plain("erlang", &NO_LIBRARY)
};

fn import<'a>(files: &mut dyn Files<'a>, from: Source<'a>, name: &str) -> Target<'a> {
    if !name.ends_with(".hrl") {
        return Target::Package(name.to_owned());
    }
    paths::target(paths::by_ending(files, from, paths::file_name(name)))
}

pub fn with_arity(name: &str, arity: usize) -> String {
    format!("{name}/{arity}")
}

/// Records a use of a function, of this module or of another.
pub fn refer(w: &mut Walker<'_>, kind: EdgeKind, module: Option<ExprId>, name: Node<'_>, arity: usize) {
    let key = with_arity(name.text(), arity);
    let function = module
        .map(|module| w.implied_member(module, &key, Space::FUNCTION))
        .unwrap_or_else(|| w.peek(&key, Space::FUNCTION));
    let value = if kind == EdgeKind::Calls { w.group(|none| Expr::Call(function, none), &[]) } else { function };
    w.refer(kind, name, value);
}

/// Defines a function, or adds a clause to the one that has this name and arity.
pub fn clause(w: &mut Walker<'_>, name: Node<'_>, arity: usize, node: Node<'_>) -> DeclId {
    let key = w.facts.intern(&with_arity(name.text(), arity));
    if let Some(first) = w.defined(w.scope(), key) {
        w.prolong(first, node);
        return first;
    }
    let decl = w.define(NodeKind::Function, name, node);
    let value = w.add(Expr::Decl(decl));
    w.remember(w.scope(), key, decl);
    w.bind(key, value, Space::FUNCTION, BindingFlags::empty());
    decl
}

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("comment", Role::Comment),
        ("spec", Role::Skip),
        ("callback", Role::Skip),
        ("module_attribute", Role::Hook(module)),
        ("export_attribute", Role::Hook(export)),
        ("import_attribute", Role::Hook(import_functions)),
        ("behaviour_attribute", Role::Hook(behaviour)),
        ("pp_include", Role::Hook(include)),
        ("pp_include_lib", Role::Hook(include)),
        ("fun_decl", Role::Hook(function)),
        ("record_decl", Role::Hook(named)),
        ("type_alias", Role::Hook(named)),
        ("opaque", Role::Hook(named)),
        ("pp_define", Role::Hook(named)),
        ("call", Role::Hook(call)),
        ("internal_fun", Role::Hook(function_value)),
        ("external_fun", Role::Hook(function_value)),
        ("macro_call_expr", Role::Hook(mention)),
        ("record_name", Role::Hook(mention)),
    ]],
    attributes: &["spec"],
    ..Syntax::PLAIN
};

fn module(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let Some(name) = node.field("name") {
        packages::declare(w, name.text());
        w.define(NodeKind::Module, name, node);
    }
    ExprId::UNKNOWN
}

/// The functions of a list such as `[start/0, stop/1]`.
fn listed(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, usize)> {
    node.fields("funs").filter_map(name_and_arity)
}

fn name_and_arity(node: Node<'_>) -> Option<(Node<'_>, usize)> {
    Some((node.field("fun")?, node.field("arity")?.last()?.text().parse().ok()?))
}

/// The alias that says that a function is exported.
fn exported(name: &str, arity: usize) -> String {
    format!("export {}", with_arity(name, arity))
}

fn export(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    listed(node).for_each(|(name, arity)| w.alias(&exported(name.text(), arity), ExprId::UNKNOWN, Space::VALUE));
    ExprId::UNKNOWN
}

fn import_functions(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let module = node.field("module").map_or(ExprId::UNKNOWN, |name| names::import(w, name));
    for key in listed(node).map(|(name, arity)| with_arity(name.text(), arity)) {
        let function = w.implied_member(module, &key, Space::FUNCTION);
        w.bind_in(DeclId::FILE, &key, function, Space::FUNCTION, BindingFlags::PRIVATE);
    }
    ExprId::UNKNOWN
}

fn behaviour(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.field("name").map_or(ExprId::UNKNOWN, |name| names::import(w, name))
}

fn include(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let header = node.field("file").map_or(ExprId::UNKNOWN, |path| names::import(w, path));
    w.glob(header, BindingFlags::empty());
    ExprId::UNKNOWN
}

fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some((code, name)) = node.field("clause").and_then(|code| Some((code, code.field("name")?))) else {
        return w.visit(node);
    };
    let arity = code.items("args").count();
    let (decl, is_exported) =
        (clause(w, name, arity, node), w.local(&exported(name.text(), arity), Space::VALUE).is_some());
    w.mark(decl, SymbolFlags::EXPORTED, is_exported);
    w.mark(decl, SymbolFlags::TEST, name.text().ends_with("_test") || name.text().ends_with("_test_"));
    w.on_behalf_of(decl, |w| w.visit(node))
}

/// A record, a type or a macro.
fn named(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(heading) = node.first() else { return ExprId::UNKNOWN };
    let (kind, space) = match node.kind() {
        "record_decl" => (NodeKind::Struct, Space::TYPE),
        "pp_define" => (NodeKind::Constant, Space::VALUE),
        _ => (NodeKind::TypeAlias, Space::FIELD),
    };
    let decl = w.define(kind, heading.field("name").unwrap_or(heading), node);
    w.bind_decl(decl, space);
    w.on_behalf_of(decl, |w| if kind == NodeKind::TypeAlias { ExprId::UNKNOWN } else { w.visit(node) })
}

/// What a qualified name's module is, where `?MODULE` is none.
fn qualifier(w: &mut Walker<'_>, node: Option<Node<'_>>) -> Option<ExprId> {
    let name = node?.field("module")?.first().filter(|name| name.text() != "?MODULE")?;
    Some(if name.is("atom") { w.module(name.text()) } else { ExprId::UNKNOWN })
}

fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let Some(name) = node.field("expr").filter(|name| name.is("atom")) {
        let module = qualifier(w, node.parent().filter(|_| node.field_name() == "fun"));
        refer(w, EdgeKind::Calls, module, name, node.items("args").count());
    }
    w.visit(node)
}

fn function_value(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let module = qualifier(w, Some(node));
    name_and_arity(node).inspect(|&(name, arity)| refer(w, EdgeKind::References, module, name, arity));
    ExprId::UNKNOWN
}

fn mention(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.field("name")
        .inspect(|&name| _ = w.name(name, if node.is("record_name") { Space::TYPE } else { Space::VALUE }));
    w.visit(node)
}
