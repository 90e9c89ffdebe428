//! PowerShell. A module's files are mostly loaded by a loop, so all its commands see each other.

use codegraph_extract::{Arity, Node, Role, Syntax, Walker};
use codegraph_facts::{BindingFlags, Decl, EdgeKind, Expr, ExprId, Facts, NodeKind, Space, SymbolFlags};
use codegraph_resolve::{Files, Rules, Source, Target};

use crate::language::{Language, Reader, linked};
use crate::shared::{NO_LIBRARY, definitions, names, packages, paths};

pub static POWERSHELL: Language = Language {
    id: "powershell",
    extensions: &["ps1", "psm1"],
    grammar: Some("powershell"),
    reader: Reader::Source {
        syntax: &SYNTAX,
        linked: linked!("powershell", tree_sitter_powershell::LANGUAGE),
        dialect: None,
    },
    rules: &RULES,
};

static RULES: Rules = Rules { import, labels, ..Rules::plain("powershell", &NO_LIBRARY) };

fn labels(path: &str, _: Facts<'_>, label: &mut dyn FnMut(&str)) {
    label(&paths::file_name(path).to_ascii_lowercase());
}

/// The path is in lower case, as all the text is.
fn import<'a>(files: &mut dyn Files<'a>, from: Source<'a>, path: &str) -> Target<'a> {
    paths::target(paths::nearest(from.path(), files.labelled(path.rsplit(['/', '\\']).next().unwrap_or(path))))
}

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("comment", Role::Comment),
        ("program", Role::Hook(packages::global_file)),
        ("function_statement", Role::Hook(function)),
        ("class_method_definition", Role::Hook(function)),
        ("class_statement", Role::Hook(class)),
        ("enum_statement", Role::Hook(class)),
        ("enum_member", Role::Hook(member)),
        ("class_property_definition", Role::Hook(member)),
        ("script_parameter", Role::Hook(parameter)),
        ("class_method_parameter", Role::Hook(parameter)),
        ("assignment_expression", Role::Hook(assignment)),
        ("command", Role::Hook(command)),
        ("invokation_expression", Role::Hook(invocation)),
        ("variable", Role::Hook(variable)),
        ("type_identifier", Role::Name(Space::TYPE)),
        ("type_literal", Role::Hook(operand)),
    ]],
    members_in_scope: false,
    prepare: Some(|source| Some(source.to_ascii_lowercase())),
    ignores_case: true,
    ..Syntax::PLAIN
};

/// The grammar wraps a value in a node for each level of precedence.
fn operand(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let only = |node: &Node<'_>| node.first().is_some_and(|first| Some(first) == node.last()) && !node.is("command");
    let inner = std::iter::successors(node.first(), |node| node.first().filter(|_| only(node))).last();
    w.lower(inner)
}

fn variable(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.text() == "$this" { w.this() } else { w.local(node.text(), Space::VALUE).unwrap_or_default() }
}

fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.child("function_name").or(node.child("simple_name")) else { return w.visit(node) };
    let (class, plain) = (w.decl(w.scope()).name, name.text().rsplit(':').next().unwrap_or_default());
    let decl = w.define_as(definitions::function_kind(w), plain, name, node);
    w.symbol_of(decl).name =
        w.facts.intern(w.source().get(name.range().end - plain.len()..name.range().end).unwrap_or(plain));
    w.mark(decl, SymbolFlags::EXPORTED, true);
    if definitions::in_type(w) && { w.decl(decl).name } == class {
        w.mark(decl, SymbolFlags::CONSTRUCTOR, true);
        w.bind_role(decl, Decl::CONSTRUCTOR);
    } else {
        // A name that is no verb and noun is a script's own helper, or a stand-in for a program.
        let flags = if plain.contains('-') { BindingFlags::empty() } else { BindingFlags::PRIVATE };
        let (text, value) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
        w.bind(text, value, Space::FUNCTION, flags);
    }
    w.within(decl, |w| {
        let result = w.lower_type(node.child("type_literal"));
        w.result(result);
        w.lower_each(node.children().filter(|child| !child.is("type_literal")));
    });
    ExprId::UNKNOWN
}

fn parameter(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = node.descendants().filter(|part| part.is("type_literal")).last();
    if node.is("class_method_parameter") {
        w.parameter(ExprId::UNKNOWN, Arity::Required);
    }
    definitions::local(w, node.child("variable"), written, node.child("script_parameter_default"));
    ExprId::UNKNOWN
}

fn class(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut names = node.children().filter(|child| child.is("simple_name"));
    let Some(name) = names.next() else { return w.visit(node) };
    let decl = w.define(if node.is("enum_statement") { NodeKind::Enum } else { NodeKind::Class }, name, node);
    w.bind_decl(decl, Space::TYPE);
    w.within(decl, |w| {
        for base in names {
            let class = w.peek(base.text(), Space::TYPE);
            w.refer(EdgeKind::Extends, base, class);
            let base = w.instance(class);
            w.base(base);
        }
        w.visit(node)
    })
}

fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match (node.child("variable"), node.child("simple_name")) {
        (Some(name), _) => {
            let decl = w.define(NodeKind::Property, name, node);
            definitions::initialize(w, decl, node.child("type_literal"), name.next());
        }
        (_, name) => name.into_iter().for_each(|name| _ = definitions::enum_member(w, name, node)),
    }
    ExprId::UNKNOWN
}

fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = node.field("value").map_or(ExprId::UNKNOWN, |value| operand(w, value));
    let Some(target) = node.first() else { return value };
    match target.descendants().last().filter(|name| name.is("variable") && name.text() == target.text()) {
        Some(name) => w.assign(name, ExprId::UNKNOWN, value),
        None => _ = w.visit(target),
    }
    value
}

fn command(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("command_name") else { return w.visit(node) };
    let is_script = |word: &Node<'_>| {
        [".ps1", ".psm1"].iter().any(|ending| word.text().trim_end_matches(['"', '\'', ')']).ends_with(ending))
    };
    if let Some(path) = [name]
        .into_iter()
        .chain(node.items("command_elements").filter(|_| name.text() == "import-module"))
        .find(is_script)
    {
        let script = names::import(w, path);
        w.glob(script, BindingFlags::PRIVATE);
    } else if let Some(name) = [name].into_iter().chain(name.first()).find(|name| name.is("command_name")) {
        let callee = w.callee_with(None, |w| w.name(name, Space::FUNCTION));
        w.call_with(callee, &[]);
    }
    w.visit(node)
}

fn invocation(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.child("member_name") else { return w.visit(node) };
    let arguments = node.child("argument_list").and_then(Node::first).into_iter().flat_map(Node::children);
    if name.text() == "new" {
        let class = w.callee(node.first());
        return w.construct(class, arguments);
    }
    let callee = w.callee_with(None, |w| {
        let owner = w.lower(node.first());
        w.member(owner, name, Space::FUNCTION)
    });
    w.call(callee, arguments)
}
