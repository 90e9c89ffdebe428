//! Modules, paths and `use` declarations, as they are written.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space};

use super::modules::{ALIAS, CHILD, CRATE, EXTERN, SUPER};
use super::{attributes, items};

const EVERYTHING: Space = Space::ANY.union(Space::MACRO);

pub fn module(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = items::define(w, NodeKind::Module, name, node);
    w.bind_decl(decl, Space::TYPE);
    if let Some(body) = node.field("body") {
        // What rules the module out says nothing about which of its own items is meant.
        let outer = std::mem::take(&mut w.facts.condition);
        w.within(decl, |w| w.lower(body));
        w.facts.condition = outer;
        return ExprId::UNKNOWN;
    }
    let mut inline: Vec<&str> =
        modules(w).filter(|&id| id != DeclId::FILE).map(|id| w.facts.text(w.facts.decls[id.index()].name)).collect();
    inline.reverse();
    let path = attributes::above(node).find_map(|(text, _)| text.strip_prefix("path")?.split('"').nth(1));
    let specifier = format!("{CHILD}{} {}", inline.join("/"), path.unwrap_or(name.text().trim_start_matches("r#")));
    w.facts.set(CHILD, &specifier);
    let file = w.module(&specifier);
    w.decl(decl).value = file;
    w.refer(EdgeKind::Imports, name, file);
    ExprId::UNKNOWN
}

/// The modules around this point, innermost first.
fn modules<'w>(w: &'w Walker<'_>) -> impl Iterator<Item = DeclId> + 'w {
    w.scopes().filter(|(_, decl)| decl.kind() == DeclKind::Module).map(|(id, _)| id)
}

/// The module `levels` above this point.
fn outer_module(w: &mut Walker<'_>, levels: usize) -> ExprId {
    let (inline, count) = (modules(w).nth(levels), modules(w).count());
    match inline {
        Some(decl) => w.add(Expr::Decl(decl)),
        None => w.module(&format!("{SUPER}{}", levels + 1 - count)),
    }
}

pub fn value_path(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    path(w, node, None, Space::TERM)
}

pub fn type_path(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    path(w, node, None, Space::TYPE)
}

/// Lowers a path whose last name is in `space`. Inside a `use` list it goes on from `prefix`.
pub fn path(w: &mut Walker<'_>, node: Node<'_>, prefix: Option<ExprId>, space: Space) -> ExprId {
    match node.kind() {
        "crate" => w.module(CRATE),
        "self" => prefix.unwrap_or_else(|| outer_module(w, 0)),
        _ if node.text().ends_with("super") && node.text().split("::").all(|part| matches!(part, "super" | "self")) => {
            outer_module(w, node.text().matches("super").count())
        }
        "scoped_identifier" | "scoped_type_identifier" => match (node.field("path"), node.field("name")) {
            (Some(owner), Some(name)) => {
                let owner = path(w, owner, prefix, Space::TYPE);
                w.member(owner, name, space)
            }
            (None, Some(name)) => w.module(&format!("{EXTERN}{}", name.text())),
            _ => ExprId::UNKNOWN,
        },
        "identifier" | "type_identifier" => match prefix {
            Some(owner) => w.member(owner, node, space),
            None => w.name(node, space),
        },
        _ => w.lower(node),
    }
}

pub fn declaration(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let flags = if node.has("visibility_modifier") { BindingFlags::empty() } else { BindingFlags::PRIVATE };
    node.field("argument").inspect(|&tree| use_tree(w, tree, None, flags));
    ExprId::UNKNOWN
}

/// `prefix` is the path before a list, with its last name.
fn use_tree<'t>(w: &mut Walker<'_>, tree: Node<'t>, prefix: Option<(ExprId, &'t str)>, flags: BindingFlags) {
    let owner = prefix.map(|prefix| prefix.0);
    let extend = |w: &mut Walker<'_>, part: Option<Node<'t>>| match part {
        Some(part) => Some((path(w, part, owner, Space::TYPE), part.field("name").unwrap_or(part).text())),
        None => prefix,
    };
    match tree.kind() {
        "use_list" => tree.children().for_each(|item| use_tree(w, item, prefix, flags)),
        "scoped_use_list" => {
            let prefix = extend(w, tree.field("path"));
            tree.items("list").for_each(|item| use_tree(w, item, prefix, flags));
        }
        "use_wildcard" => {
            extend(w, tree.first()).inspect(|&(module, _)| w.glob(module, flags));
        }
        _ => {
            let target = tree.field("path").filter(|_| tree.is("use_as_clause")).unwrap_or(tree);
            let last = target.field("name").unwrap_or(target);
            let own_name = if last.is("self") { prefix.map_or("", |prefix| prefix.1) } else { last.text() };
            let name = tree.field("alias").map_or(own_name, Node::text);
            // In `use a::a` and `use a`, the first `a` is not the one that is being bound.
            let whole =
                tree.ancestors().find(|outer| outer.is("use_declaration")).and_then(|all| all.field("argument"));
            let is_own_root = whole.is_some_and(|whole| whole.text().split("::").next() == Some(name));
            let space = if is_own_root { EVERYTHING - Space::TYPE } else { EVERYTHING };
            if is_own_root && (last.is("self") || prefix.is_none() && last == target) {
                // It is in scope already, but `pub use a;` also offers it to others, if it is a crate.
                if !flags.contains(BindingFlags::PRIVATE) {
                    let (other, name) = (w.module(&format!("{EXTERN}{name}")), w.facts.intern(name));
                    w.bind(name, other, Space::TYPE, BindingFlags::UNLIKELY);
                }
                return;
            }
            let before = w.facts.references.len();
            let value = path(w, target, owner, EVERYTHING);
            if w.facts.references[before..].last().is_some_and(|last| { last.expr } == value) {
                w.facts.references.pop();
            }
            w.refer(EdgeKind::Imports, last, value);
            let name = w.facts.intern(name);
            w.bind(name, value, space, flags);
        }
    }
}

pub fn extern_crate(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let (Some(name), Some(alias)) = (node.field("name"), node.field("alias")) {
        let value = if name.text() == "self" { w.module(CRATE) } else { w.module(&format!("{EXTERN}{}", name.text())) };
        w.facts.set(&format!("{ALIAS}{}", alias.text()), name.text());
        let alias = w.facts.intern(alias.text());
        w.bind(alias, value, Space::TYPE, BindingFlags::empty());
    }
    ExprId::UNKNOWN
}
