//! Terraform and OpenTofu. The files of a folder are one module, and a block has the name by which others refer to it.

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{DeclId, EdgeKind, ExprId, NodeKind, Space, SymbolFlags};
use codegraph_resolve::{Files, Rules, Source, Target};

use crate::language::{Language, Reader, linked};
use crate::shared::text::unquoted;
use crate::shared::{NO_LIBRARY, names, packages, paths};

pub static TERRAFORM: Language = Language {
    id: "terraform",
    extensions: &["tf", "tofu"],
    grammar: Some("hcl"),
    reader: Reader::Source { syntax: &SYNTAX, linked: linked!("terraform", tree_sitter_hcl::LANGUAGE), dialect: None },
    rules: &RULES,
};

static RULES: Rules = Rules {
    import,
    submodule: Some(packages::foreign),
    package: |path, _| paths::folder(path).into(),
    ..Rules::plain("terraform", &NO_LIBRARY)
};

fn import<'a>(_: &mut dyn Files<'a>, from: Source<'a>, source: &str) -> Target<'a> {
    paths::join(paths::folder(from.path()), source)
        .filter(|_| source.starts_with('.'))
        .map_or(Target::Foreign, Target::Package)
}

static SYNTAX: Syntax = Syntax {
    roles: &[&[
        ("comment", Role::Comment),
        ("config_file", Role::Hook(file)),
        ("variable_expr", Role::Hook(reference)),
    ]],
    ..Syntax::PLAIN
};

fn file(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    packages::declare(w, "");
    node.child("body").into_iter().flat_map(Node::children).for_each(|top| block(w, top));
    ExprId::UNKNOWN
}

fn define(w: &mut Walker<'_>, kind: NodeKind, name: &str, place: Node<'_>, node: Node<'_>) -> DeclId {
    let decl = w.define_as(kind, name, place, node);
    w.mark(decl, SymbolFlags::EXPORTED, true);
    w.bind_decl(decl, Space::VALUE);
    w.on_behalf_of(decl, |w| w.visit(node));
    decl
}

fn block(w: &mut Walker<'_>, node: Node<'_>) {
    let attributes = || {
        node.child("body")
            .into_iter()
            .flat_map(Node::children)
            .filter(|entry| entry.is("attribute"))
            .filter_map(|entry| Some((entry.first()?, entry)))
    };
    let heading: Vec<Node<'_>> = node.children().take_while(|part| !part.is("block_start")).collect();
    let words: Vec<&str> = heading.iter().map(|word| unquoted(word.text())).collect();
    let (kind, name) = match words[..] {
        ["locals"] => {
            return attributes().for_each(|(name, entry)| {
                _ = define(w, NodeKind::Constant, &format!("local.{}", name.text()), name, entry)
            });
        }
        ["resource", kind, name] => (NodeKind::Class, format!("{kind}.{name}")),
        ["data" | "ephemeral", _, _] => (NodeKind::Class, words.join(".")),
        ["variable", name] => (NodeKind::Variable, format!("var.{name}")),
        ["module" | "output" | "provider", _] => (NodeKind::Variable, words.join(".")),
        _ => {
            w.visit(node);
            return;
        }
    };
    let decl = define(w, kind, &name, heading[heading.len() - 1], node);
    let Some(source) = attributes()
        .find(|(name, _)| words[0] == "module" && name.text() == "source")
        .and_then(|(_, entry)| entry.last())
    else {
        return;
    };
    // The arguments of a module block set the variables of that folder.
    w.decl(decl).value = w.on_behalf_of(decl, |w| {
        let module = names::import(w, source);
        for (name, _) in attributes() {
            let variable = w.implied_member(module, &format!("var.{}", name.text()), Space::VALUE);
            w.refer(EdgeKind::References, name, variable);
        }
        module
    });
}

fn reference(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let steps = std::iter::successors(node.next(), |step| step.next())
        .take_while(|step| matches!(step.kind(), "get_attr" | "index"));
    let mut names = steps.filter(|step| step.is("get_attr")).filter_map(Node::first);
    let length = if matches!(node.text(), "data" | "ephemeral") { 2 } else { 1 };
    let path: Vec<&str> = [node].into_iter().chain(names.by_ref().take(length)).map(Node::text).collect();
    let block = w.name_at(&path.join("."), node.range().start, Space::VALUE);
    if let Some(output) = names.next().filter(|_| node.text() == "module") {
        w.member_at(block, &format!("output.{}", output.text()), output.range().start, Space::VALUE);
    }
    ExprId::UNKNOWN
}
