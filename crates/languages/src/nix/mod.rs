//! Nix. A file is one expression, and importing it gives that value.

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{BindingFlags, Decl, DeclId, DeclKind, Expr, ExprId, NodeKind, Space};
use codegraph_resolve::{Files, Rules, Source, Target};

use crate::language::{Language, Reader, linked};
use crate::shared::{NO_LIBRARY, functions, names, paths};

pub static NIX: Language = Language {
    id: "nix",
    extensions: &["nix"],
    grammar: Some("nix"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("nix", tree_sitter_nix::LANGUAGE), dialect: None },
    rules: &RULES,
};

static RULES: Rules = Rules { import, variables_are_called: true, ..Rules::plain("nix", &NO_LIBRARY) };

fn import<'a>(files: &mut dyn Files<'a>, from: Source<'a>, path: &str) -> Target<'a> {
    paths::target(
        paths::beside(files, from, path).or_else(|| paths::beside(files, from, &paths::child(path, "default.nix"))),
    )
}

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("comment", Role::Comment),
        ("source_code", Role::Hook(file)),
        ("let_expression", Role::Hook(bindings)),
        ("attrset_expression", Role::Hook(bindings)),
        ("rec_attrset_expression", Role::Hook(bindings)),
        ("function_expression", Role::Hook(closure)),
        ("apply_expression", Role::Hook(call)),
        ("select_expression", Role::Hook(select)),
        ("path_expression", Role::Hook(names::import)),
        ("variable_expression", Role::Name(Space::TERM)),
        ("parenthesized_expression", Role::First),
        ("with_expression", Role::Last),
        ("assert_expression", Role::Last),
    ]],
    hoists: true,
    ..Syntax::PLAIN
};

fn file(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = w.lower(node.field("expression"));
    w.bind_in(DeclId::FILE, Decl::CALL, value, Space::TERM, BindingFlags::empty());
    ExprId::UNKNOWN
}

/// The names of `let` and `rec` see each other, so all are bound before any is lowered.
fn bindings(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (scope, is_recursive) = (w.anonymous(DeclKind::Module), !node.is("attrset_expression"));
    let entries = || node.child("binding_set").into_iter().flat_map(Node::children);
    // Only functions are symbols inside another definition, where the rest is mostly data.
    let is_outermost = w.scopes().all(|(id, decl)| id == DeclId::FILE || { decl.name }.is_empty());
    let lower = |w: &mut Walker<'_>| {
        let mut defined = Vec::new();
        for entry in entries() {
            let source = w.lower(entry.field("expression").filter(|_| entry.is("inherit_from")));
            for name in entry.items("attrs") {
                let value =
                    if entry.is("inherit") { inherited(w, scope, name) } else { w.member(source, name, Space::TERM) };
                w.bind_in(scope, name.text(), value, Space::TERM, BindingFlags::empty());
            }
            let Some((name, value)) = entry.field("attrpath").zip(entry.field("expression")) else { continue };
            let text = w.facts.intern(name.text());
            let decl = match (value.is("function_expression"), is_outermost) {
                (true, _) => w.define(NodeKind::Function, name, entry),
                (_, true) => w.define(NodeKind::Variable, name, entry),
                _ => w.hidden(DeclKind::Variable, text),
            };
            let own = w.add(Expr::Decl(decl));
            if is_recursive {
                w.bind(text, own, Space::TERM, BindingFlags::empty())
            } else {
                w.facts.bind(scope, text, own, Space::TERM, BindingFlags::empty())
            }
            defined.push((decl, value));
        }
        for (decl, value) in defined {
            let held =
                w.within(decl, |w| if value.is("function_expression") { body(w, value) } else { w.lower(value) });
            w.initialize(decl, ExprId::UNKNOWN, held);
        }
        if node.is("let_expression") { w.lower(node.field("body")) } else { w.add(Expr::Decl(scope)) }
    };
    if is_recursive { w.within(scope, lower) } else { lower(w) }
}

/// `inherit name` takes the name from outside the scope that it binds it in.
fn inherited(w: &mut Walker<'_>, scope: DeclId, name: Node<'_>) -> ExprId {
    let (text, outer) = (w.facts.intern(name.text()), w.decl(scope).parent);
    w.local(name.text(), Space::TERM).unwrap_or_else(|| w.add(Expr::Name(text, outer, Space::TERM)))
}

fn closure(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    functions::function_type(w, |w| body(w, node))
}

fn body(w: &mut Walker<'_>, function: Node<'_>) -> ExprId {
    let names = function.items("formals").filter_map(|formal| formal.field("name")).chain(function.field("universal"));
    names.for_each(|name| w.declare(name, ExprId::UNKNOWN, ExprId::UNKNOWN, Space::TERM));
    w.lower_each(function.items("formals").filter_map(|formal| formal.field("default")));
    w.lower(function.field("body"))
}

fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (function, argument) = (node.field("function"), node.field("argument"));
    if function.is_some_and(|name| name.text() == "import" || name.text().ends_with("callPackage")) {
        let file = w.lower(argument);
        return w.implied_member(file, Decl::CALL, Space::TERM);
    }
    let callee = w.callee(function);
    w.call(callee, argument)
}

fn select(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let start = w.lower(node.field("expression"));
    w.lower(node.field("default"));
    node.items("attrpath").fold(start, |owner, name| {
        if name.is("identifier") { w.member(owner, name, Space::TERM) } else { w.visit(name) }
    })
}
