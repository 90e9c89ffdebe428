//! The parts that definitions have in most languages: modifiers, annotations, supertypes, type parameters and values.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{
    BindingFlags, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

/// Annotations that say nothing about who uses a declaration, in lower case.
const INERT: &str = "override overrideattribute suppress suppresswarnings suppressmessage deprecated obsolete nullable \
    inline jvmstatic jvmfield jvmoverloads jvmname volatile throws optin tailrec available discardableresult inlinable \
    usablefrominline escaping mainactor sendable frozen immutable protected visiblefortesting methodimpl";

/// Gives a symbol what its keywords say.
pub fn modify<'t>(w: &mut Walker<'_>, decl: DeclId, words: impl IntoIterator<Item = &'t str>, usual: Visibility) {
    let mut visibility = usual;
    for word in words {
        match word {
            "public" | "open" | "external" | "pub" | "published" => visibility = Visibility::Public,
            "protected" => visibility = Visibility::Protected,
            "internal" | "package" => visibility = Visibility::Internal,
            "private" | "fileprivate" | "file" => visibility = Visibility::Private,
            "static" | "const" => w.mark(decl, SymbolFlags::STATIC, true),
            "abstract" => w.mark(decl, SymbolFlags::ABSTRACT, true),
            "async" | "suspend" => w.mark(decl, SymbolFlags::ASYNC, true),
            "override" => w.mark(decl, SymbolFlags::OVERRIDE, true),
            _ => {}
        }
    }
    w.symbol_of(decl).set_visibility(Some(visibility));
    w.mark(decl, SymbolFlags::EXPORTED, visibility == Visibility::Public);
    let owner = *w.decl(w.scope());
    if visibility == Visibility::Private && owner.kind() == DeclKind::Type && !owner.is(DeclFlags::PARTIAL) {
        w.flag(decl, DeclFlags::UNINHERITED);
    }
}

/// Records an annotation of a symbol. `lower` gives what its name means, and is not run for an inert one.
pub fn annotate(w: &mut Walker<'_>, decl: DeclId, name: Node<'_>, lower: impl FnOnce(&mut Walker<'_>) -> ExprId) {
    let word = name.text();
    w.mark(decl, SymbolFlags::OVERRIDE, word.eq_ignore_ascii_case("override"));
    let is_test = word.ends_with("Test") || matches!(word, "Fact" | "Theory" | "TestCase" | "TestMethod" | "Suite");
    w.mark(decl, SymbolFlags::TEST, is_test);
    if !INERT.split_ascii_whitespace().any(|inert| inert.eq_ignore_ascii_case(word)) {
        w.mark(decl, SymbolFlags::DECORATED, true);
        w.on_behalf_of(decl, |w| {
            let value = lower(w);
            w.refer(EdgeKind::Decorates, name, value);
        });
    }
}

/// Binds a definition in the current scope. A private one outside any type is its file's alone.
pub fn bind(w: &mut Walker<'_>, decl: DeclId, space: Space) {
    let name = w.decl(decl).name;
    bind_as(w, decl, name, space);
}

pub fn bind_as(w: &mut Walker<'_>, decl: DeclId, name: codegraph_facts::Text, space: Space) {
    let is_private =
        w.scope_kind() == DeclKind::Namespace && w.symbol_of(decl).visibility() == Some(Visibility::Private);
    let value = w.add(Expr::Decl(decl));
    w.bind(name, value, space, if is_private { BindingFlags::PRIVATE } else { BindingFlags::empty() });
}

/// Marks the types that only state what others supply.
pub fn flag_interface(w: &mut Walker<'_>, decl: DeclId) {
    if matches!(w.symbol_of(decl).kind(), NodeKind::Interface | NodeKind::Trait | NodeKind::Protocol) {
        w.flag(decl, DeclFlags::INTERFACE);
    }
}

pub fn in_type(w: &Walker<'_>) -> bool {
    matches!(w.scope_kind(), DeclKind::Type | DeclKind::Extension)
}

pub fn in_interface(w: &Walker<'_>) -> bool {
    w.facts.decls[w.scope().index()].is(DeclFlags::INTERFACE)
}

pub fn function_kind(w: &Walker<'_>) -> NodeKind {
    if in_type(w) { NodeKind::Method } else { NodeKind::Function }
}

/// The kind of a stored variable, where `member` is what the language calls one of a type.
pub fn variable_kind(w: &Walker<'_>, member: NodeKind, is_constant: bool) -> NodeKind {
    match () {
        () if is_constant => NodeKind::Constant,
        () if in_type(w) => member,
        () => NodeKind::Variable,
    }
}

/// Adds a supertype to the current type, and gives a value of it.
pub fn supertype<'t>(w: &mut Walker<'_>, written: impl Into<Option<Node<'t>>>, kind: EdgeKind) -> ExprId {
    let base = w.lower_as(written, kind);
    let base = w.instance(base);
    w.base(base);
    base
}

/// Declares type parameters, each with its bound.
pub fn generics<'t>(w: &mut Walker<'_>, parameters: impl Iterator<Item = (Node<'t>, Option<Node<'t>>)> + Clone) {
    parameters.clone().for_each(|(name, _)| _ = w.generic(name.text(), Space::TYPE));
    for (name, bound) in parameters.filter(|parameter| parameter.1.is_some()) {
        let bound = w.lower_type(bound);
        w.bound(name.text(), bound);
    }
}

/// Gives a field or a global its written type or its first value, and gives a value of the type.
pub fn initialize(w: &mut Walker<'_>, decl: DeclId, written: Option<Node<'_>>, value: Option<Node<'_>>) -> ExprId {
    let (declared, value) = w.within(decl, |w| {
        let declared = w.lower_type(written);
        (declared, w.lower_expecting(value, declared))
    });
    w.initialize(decl, declared, value);
    declared
}

/// Declares a local variable.
pub fn local(w: &mut Walker<'_>, name: Option<Node<'_>>, written: Option<Node<'_>>, value: Option<Node<'_>>) {
    let declared = w.lower_type(written);
    let value = w.lower_expecting(value, declared);
    name.inspect(|&name| w.declare(name, declared, value, Space::VALUE));
}

/// A value of the type whose body is being lowered.
pub fn own_instance(w: &mut Walker<'_>) -> ExprId {
    let own = w.add(Expr::Decl(w.scope()));
    w.instance(own)
}

/// Defines a constant of the current enum.
pub fn enum_member(w: &mut Walker<'_>, name: Node<'_>, node: Node<'_>) -> DeclId {
    let (decl, own) = (w.define(NodeKind::EnumMember, name, node), own_instance(w));
    modify(w, decl, [], Visibility::Public);
    w.decl(decl).value = own;
    w.bind_decl(decl, Space::VALUE);
    decl
}

/// Lowers members that are added to `target`, a value of a type whose last name is `name`.
pub fn extend<R>(w: &mut Walker<'_>, name: &str, target: ExprId, lower: impl FnOnce(&mut Walker<'_>) -> R) -> R {
    let text = w.facts.intern(name);
    let extension = w.hidden(DeclKind::Extension, text);
    w.decl(extension).value = target;
    w.bind_extension(extension, name);
    w.within(extension, lower)
}

/// Lowers a type that has no name, and gives a value of it.
pub fn anonymous_type(w: &mut Walker<'_>, lower: impl FnOnce(&mut Walker<'_>)) -> ExprId {
    let decl = w.anonymous(DeclKind::Type);
    w.within(decl, lower);
    let class = w.add(Expr::Decl(decl));
    w.instance(class)
}
