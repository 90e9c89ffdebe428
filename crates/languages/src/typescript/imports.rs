//! Imports, exports and namespaces, as they are written.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags,
};

use super::{classes, functions};
use crate::shared::text::unquoted;

/// The package of what is declared for all files.
pub const GLOBAL: &str = "globalThis";

/// Binds a declaration in its scope, and exports it if its statement says so.
pub fn declare(w: &mut Walker<'_>, decl: DeclId, space: Space, node: Node<'_>) {
    let name = w.decl(decl).name;
    let value = w.add(Expr::Decl(decl));
    if w.scope_kind() == DeclKind::Type {
        // Inside a static block.
        let name = String::from(w.facts.text(name));
        return w.alias(&name, value, space);
    }
    w.bind_decl(decl, space);
    let is_wrapper = |parent: &Node<'_>| {
        matches!(
            parent.kind(),
            "lexical_declaration" | "variable_declaration" | "ambient_declaration" | "expression_statement"
        )
    };
    let statement = node.ancestors().find(|parent| !is_wrapper(parent)).filter(|parent| parent.is("export_statement"));
    let is_ambient = w.scope_kind() == DeclKind::Module
        && node.ancestors().skip(1).any(|outer| outer.is("ambient_declaration"))
        && w.scope() != DeclId::FILE;
    if statement.is_some() || is_ambient {
        let name =
            if statement.is_some_and(|statement| statement.has("default")) { w.facts.intern("default") } else { name };
        w.facts.bind(w.scope(), name, value, Space::EXPORT, BindingFlags::empty());
        w.mark(decl, SymbolFlags::EXPORTED, true);
    } else if w.scope() == DeclId::FILE
        && node.ancestors().take(2).any(|parent| parent.is("ambient_declaration"))
        && is_script(node)
    {
        let global = global_scope(w);
        w.facts.bind(global, name, value, space, BindingFlags::empty());
    }
}

/// Whether a file has no imports or exports, so that its ambient declarations are for all files.
fn is_script(node: Node<'_>) -> bool {
    let mut statements = node.ancestors().last().into_iter().flat_map(Node::children).take(50);
    !statements.any(|statement| matches!(statement.kind(), "import_statement" | "export_statement"))
}

fn global_scope(w: &mut Walker<'_>) -> DeclId {
    let (name, marker) = (w.facts.intern(GLOBAL), w.facts.intern("@global"));
    w.defined(DeclId::FILE, marker).unwrap_or_else(|| {
        let scope = w.hidden(DeclKind::Namespace, name);
        w.bind_extension(scope, GLOBAL);
        w.remember(DeclId::FILE, marker, scope);
        scope
    })
}

pub fn ambient(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.child("statement_block").filter(|_| node.has("global")) {
        Some(block) => {
            let global = global_scope(w);
            w.within(global, |w| w.visit(block))
        }
        None => w.visit(node),
    }
}

pub fn namespace(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let parts: Vec<Node<'_>> = match name.kind() {
        "nested_identifier" => name.descendants().filter(|part| part.first().is_none()).collect(),
        _ => vec![name],
    };
    nest(w, node, &parts, false);
    ExprId::UNKNOWN
}

fn nest(w: &mut Walker<'_>, node: Node<'_>, names: &[Node<'_>], is_inner: bool) {
    let Some((name, rest)) = names.split_first() else {
        node.field("body").inspect(|&body| _ = w.visit(body));
        return;
    };
    let decl = w.define_as(NodeKind::Namespace, unquoted(name.text()), *name, node);
    w.decl(decl).set_kind(DeclKind::Module);
    w.flag(decl, DeclFlags::STATIC);
    if is_inner {
        let value = w.add(Expr::Decl(decl));
        w.bind_in(w.scope(), name.text(), value, Space::EXPORT, BindingFlags::empty());
    } else if !name.is("string") {
        declare(w, decl, Space::ANY, node);
    }
    w.within(decl, |w| nest(w, node, rest, true));
}

fn source(w: &mut Walker<'_>, statement: Node<'_>) -> Option<ExprId> {
    let path = statement.field("source")?;
    let (module, name) = (w.module(unquoted(path.text())), w.facts.intern(unquoted(path.text())));
    w.refer_at(EdgeKind::Imports, name, path.range().start, module);
    Some(module)
}

fn imported(w: &mut Walker<'_>, module: ExprId, name: &str, place: Node<'_>) -> ExprId {
    let value = w.implied_member(module, name, Space::ANY);
    w.refer(EdgeKind::Imports, place, value);
    value
}

fn bind_import(w: &mut Walker<'_>, name: Option<Node<'_>>, value: ExprId) {
    let name = w.facts.intern(name.map_or("?", Node::text));
    w.bind(name, value, Space::ANY, BindingFlags::empty());
}

pub fn import(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let required = node.child("import_require_clause");
    let Some(module) = source(w, required.unwrap_or(node)) else { return ExprId::UNKNOWN };
    required.inspect(|clause| bind_import(w, clause.first(), module));
    for part in node.child("import_clause").into_iter().flat_map(Node::children) {
        match part.kind() {
            "identifier" => {
                let value = imported(w, module, "default", part);
                bind_import(w, Some(part), value);
            }
            "namespace_import" => bind_import(w, part.first(), module),
            _ => {
                for item in part.children() {
                    let name = item.field("name").unwrap_or(item);
                    let value = imported(w, module, first_word(name), name);
                    bind_import(w, item.field("alias").or(Some(name)), value);
                }
            }
        }
    }
    ExprId::UNKNOWN
}

/// `default` is a keyword and not a node, so it is read from the text of its specifier.
fn first_word(node: Node<'_>) -> &str {
    unquoted(node.text().split_whitespace().next().unwrap_or_default())
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = w.lower(node.last());
    bind_import(w, node.first(), value);
    if let Some(name) = node.first().filter(|_| node.parent().is_some_and(|parent| parent.is("export_statement"))) {
        w.bind_in(w.scope(), name.text(), value, Space::EXPORT, BindingFlags::empty());
    }
    ExprId::UNKNOWN
}

pub fn export(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (module, scope) = (source(w, node), w.scope());
    if let Some(declaration) = node.field("declaration") {
        w.lower(declaration);
    } else if let Some(value) = node.field("value") {
        let value = default_value(w, node.child("default").unwrap_or(node), value, node);
        w.bind_in(scope, "default", value, Space::EXPORT, BindingFlags::empty());
    } else if let Some(clause) = node.child("export_clause") {
        clause.children().for_each(|item| export_item(w, module, item));
    } else if let Some(module) = module {
        match node.child("namespace_export") {
            Some(named) => w.bind_in(
                scope,
                named.first().map_or("default", first_word),
                module,
                Space::EXPORT,
                BindingFlags::empty(),
            ),
            None => w.glob(module, BindingFlags::empty()),
        }
    } else if !node.has("namespace") {
        let value = w.lower(node.first());
        export_whole(w, value);
    }
    ExprId::UNKNOWN
}

fn export_item(w: &mut Walker<'_>, module: Option<ExprId>, item: Node<'_>) {
    let name = item.field("name").unwrap_or(item);
    let value = match module {
        Some(module) => imported(w, module, first_word(name), name),
        None => exported_name(w, name),
    };
    let exported = item.text().split_whitespace().next_back().map_or("", unquoted);
    w.bind_in(w.scope(), exported, value, Space::EXPORT, BindingFlags::empty());
}

/// A name that is exported apart from its definition.
fn exported_name(w: &mut Walker<'_>, name: Node<'_>) -> ExprId {
    let text = w.facts.intern(name.text());
    if let Some(decl) = w.defined(w.scope(), text) {
        w.mark(decl, SymbolFlags::EXPORTED, true);
    }
    w.name(name, Space::ANY)
}

/// What a module exports as a whole. A function or class without a name is called `default`.
pub fn default_value(w: &mut Walker<'_>, keyword: Node<'_>, value: Node<'_>, statement: Node<'_>) -> ExprId {
    if value.is("identifier") {
        return exported_name(w, value);
    }
    let is_class = value.is("class");
    if !is_class && !functions::is_function(value) {
        for name in value.children().filter(|entry| entry.is("shorthand_property_identifier")) {
            w.quietly(|w| exported_name(w, name));
        }
        return w.lower(value);
    }
    let (name, kind) = (value.field("name"), if is_class { NodeKind::Class } else { NodeKind::Function });
    let decl = w.define_as(kind, name.map_or("default", Node::text), name.unwrap_or(keyword), statement);
    w.mark(decl, SymbolFlags::EXPORTED, true);
    if is_class {
        classes::class_body(w, decl, value)
    } else {
        functions::body(w, decl, value, ExprId::UNKNOWN)
    }
    w.add(Expr::Decl(decl))
}

/// `module.exports = value`: the module can be called as the value, and has its members.
pub fn export_whole(w: &mut Walker<'_>, value: ExprId) {
    for name in [Decl::CALL, "default"] {
        w.bind_in(DeclId::FILE, name, value, Space::EXPORT, BindingFlags::empty());
    }
    w.bind_in(DeclId::FILE, "", value, Space::GLOB, BindingFlags::empty());
}

/// `exports.name = value`. The module as a whole is then the default export, unless it has another.
pub fn export_one(w: &mut Walker<'_>, name: &str, value: ExprId) {
    w.bind_in(DeclId::FILE, name, value, Space::EXPORT, BindingFlags::empty());
    let marker = w.facts.intern("@exports");
    if w.defined(DeclId::FILE, marker).is_none() {
        w.remember(DeclId::FILE, marker, DeclId::FILE);
        w.flag(DeclId::FILE, DeclFlags::STATIC);
        let module = w.add(Expr::Decl(DeclId::FILE));
        w.bind_in(DeclId::FILE, "default", module, Space::EXPORT, BindingFlags::UNLIKELY);
        w.bind_in(DeclId::FILE, "exports", module, Space::TERM, BindingFlags::empty());
    }
}

/// Whether a node is `require("x")` or a member of that.
pub fn is_required(node: Node<'_>) -> bool {
    let call = node.field("object").unwrap_or(node);
    call.field("function").is_some_and(|function| function.text() == "require")
        && call.items("arguments").all(|path| path.is("string"))
}
