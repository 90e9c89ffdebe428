//! Scopes that any file may add to: namespaces, and types that are written in parts.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, Space};
use codegraph_resolve::{Files, Target};

/// Makes the file's own scope a part of a package.
pub fn declare(w: &mut Walker<'_>, name: &str) {
    let name = w.facts.intern(name);
    let file = w.decl(DeclId::FILE);
    file.set_kind(DeclKind::Namespace);
    file.name = name;
}

/// Lowers a file all of whose definitions every other file sees.
pub fn global_file(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    declare(w, "");
    w.visit(node)
}

/// Opens a package inside the current scope. It has no symbol.
pub fn namespace(w: &mut Walker<'_>, full_name: &str) -> DeclId {
    let name = w.facts.intern(full_name);
    let decl = w.hidden(DeclKind::Namespace, name);
    w.bind_extension(decl, full_name);
    decl
}

/// The names of the namespace and the types around this point, joined by dots.
pub fn full_name(w: &Walker<'_>, name: &str) -> String {
    let mut parts = vec![name];
    for (_, scope) in w.scopes().filter(|(_, scope)| !{ scope.name }.is_empty()) {
        let is_whole = scope.is(DeclFlags::PARTIAL) || scope.kind() == DeclKind::Namespace;
        let named = match w.facts.expr(scope.value) {
            Expr::Decl(shared) if is_whole => w.facts.decls[shared.index()],
            _ => scope,
        };
        parts.push(w.facts.text(named.name).trim_start_matches(PARTS));
        if is_whole {
            break;
        }
    }
    parts.reverse();
    parts.join(".")
}

/// Keeps the packages of partial types apart from namespaces of the same name.
const PARTS: char = '@';

/// Makes a type one part of all that have this full name. Give the result to [`share`].
pub fn make_partial(w: &mut Walker<'_>, decl: DeclId, full_name: &str) -> DeclId {
    let shared = namespace(w, &format!("{PARTS}{full_name}"));
    let own = w.add(Expr::Decl(decl));
    w.flag(decl, DeclFlags::PARTIAL);
    w.decl(decl).value = w.add(Expr::Decl(shared));
    w.bind_in(shared, Decl::PART, own, Space::TYPE, BindingFlags::empty());
    shared
}

/// Lowers the body of a part, and shares its members and supertypes with the other parts.
pub fn share(w: &mut Walker<'_>, decl: DeclId, shared: DeclId, lower: impl FnOnce(&mut Walker<'_>)) {
    let count = w.facts.binding_count();
    let has_bases = w.within(decl, |w| {
        lower(w);
        w.has_bases()
    });
    w.facts.share_bindings(count, decl, shared);
    if has_bases {
        let own = w.add(Expr::Decl(decl));
        w.bind_in(shared, Decl::DERIVED_PART, own, Space::TYPE, BindingFlags::empty());
    }
}

/// Adds a member to the partial type of this full name, from outside all its parts.
pub fn bind_in_parts(w: &mut Walker<'_>, full_name: &str, decl: DeclId, space: Space) {
    let shared = namespace(w, &format!("{PARTS}{full_name}"));
    let (name, value) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
    w.facts.bind(shared, name, value, space, BindingFlags::empty());
}

/// What all parts of the type of this full name hold, even if none of them is written.
pub fn parts(w: &mut Walker<'_>, full_name: &str) -> codegraph_facts::ExprId {
    let name = w.facts.intern(&format!("{PARTS}{full_name}"));
    let shared = w.hidden(DeclKind::Namespace, name);
    w.add(Expr::Decl(shared))
}

/// What the project's packages do not define is a dependency's.
pub fn foreign<'a>(_: &mut dyn Files<'a>, _: &str, _: &str) -> Target<'a> {
    Target::Foreign
}
