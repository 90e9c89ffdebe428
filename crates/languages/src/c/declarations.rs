//! Variables, fields, namespaces and `using`.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{
    BindingFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::declarators::{self, Declarator, last_part};
use super::functions;

pub fn file(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.decl(DeclId::FILE).set_kind(DeclKind::Namespace);
    w.visit(node)
}

fn has_storage(node: Node<'_>, keyword: &str) -> bool {
    specifiers(node).any(|child| child.is("storage_class_specifier") && child.text() == keyword)
}

/// What comes before the declarators.
fn specifiers(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().take_while(|child| child.field_name() != "declarator")
}

pub fn is_static(node: Node<'_>) -> bool {
    has_storage(node, "static")
}

/// Binds a declaration, for other files too unless its linkage is internal.
pub fn bind(w: &mut Walker<'_>, decl: DeclId, space: Space, node: Node<'_>) {
    let mut flags = BindingFlags::empty();
    let name = w.decl(decl).name;
    match w.scope_kind() {
        DeclKind::Namespace => {
            let is_hidden =
                node.ancestors().any(|outer| outer.is("namespace_definition") && outer.field("name").is_none());
            // A definition is as internal as its prototype.
            let first = w.defined(w.scope(), name).filter(|&first| w.decl(first).kind() == DeclKind::Function);
            let is_internal =
                is_hidden || is_static(node) || first.is_some_and(|first| w.symbol_of(first).is(SymbolFlags::STATIC));
            // A type is seen only by the files that hold its text.
            flags.set(BindingFlags::PRIVATE, is_internal || space == Space::TYPE);
            w.mark(decl, SymbolFlags::EXPORTED, !is_internal);
        }
        DeclKind::Type => {
            let visibility = access(node);
            w.symbol_of(decl).set_visibility(visibility);
        }
        _ => {}
    }
    let value = w.add(Expr::Decl(decl));
    w.bind(name, value, space, flags);
}

/// A member's access, if its label is close enough above it to look for.
fn access(member: Node<'_>) -> Option<Visibility> {
    let member = member.parent().filter(|outer| outer.is("template_declaration")).unwrap_or(member);
    let mut above = member.before();
    match above.by_ref().take(200).find(|label| label.is("access_specifier")).map(Node::text) {
        Some("private") => Some(Visibility::Private),
        Some("protected") => Some(Visibility::Protected),
        None if above.next().is_some() => None,
        None if member.ancestors().nth(1).is_some_and(|owner| owner.is("class_specifier")) => Some(Visibility::Private),
        _ => Some(Visibility::Public),
    }
}

pub fn declaration(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = node.field("type");
    let mut base = None;
    for item in node.fields("declarator") {
        let declarator = Declarator::read(Some(item));
        let Some(name) = declarator.name else { continue };
        match declarator.function {
            Some(function) if w.in_function() => local_function(w, node, name, function),
            Some(_) if written.is_none() && w.scope_kind() != DeclKind::Type => {}
            Some(_) => functions::declare(w, node, name, &declarator),
            None if w.in_function() => local(w, node, item, &declarator, &mut base),
            None => {
                if written.is_some_and(|written| written.field("body").is_some()) {
                    base.get_or_insert_with(|| w.lower_type(written));
                }
                functions::in_owner(w, name, |w| stored(w, node, item, &declarator, &mut base));
            }
        }
    }
    if node.field("declarator").is_none() {
        let value = w.lower_type(written);
        // The fields of an unnamed struct or union are those of the one around it.
        if w.scope_kind() == DeclKind::Type
            && written.is_some_and(|inner| inner.field("name").is_none() && !inner.is("enum_specifier"))
        {
            w.base(value);
        }
    }
    ExprId::UNKNOWN
}

/// Lowers the type that the declarators of one statement share, once. Records a construction if the variable is one.
fn declared_value(
    w: &mut Walker<'_>,
    node: Node<'_>,
    item: Node<'_>,
    declarator: &Declarator<'_>,
    base: &mut Option<ExprId>,
) -> (ExprId, ExprId) {
    let initializer = item.field("value").or(item.next().filter(|next| next.field_name().ends_with("value")));
    let is_object = declarator.pointers == 0 && !item.text().starts_with('&');
    if let Some(arguments) = initializer.filter(|list| list.is("argument_list")).filter(|_| is_object) {
        let callee = w.callee(node.field("type"));
        w.construct(callee, arguments.children());
        return (w.instance(callee.value), ExprId::UNKNOWN);
    }
    let base = *base.get_or_insert_with(|| w.lower_type(node.field("type")));
    let declared = declarator.value(w, base);
    item.field("declarator").unwrap_or(item).fields("size").for_each(|size| _ = w.lower(size));
    (declared, w.lower_expecting(initializer, declared))
}

fn local(w: &mut Walker<'_>, node: Node<'_>, item: Node<'_>, declarator: &Declarator<'_>, base: &mut Option<ExprId>) {
    let (declared, value) = declared_value(w, node, item, declarator, base);
    declarator.name.inspect(|&name| declare(w, name, declared, value));
}

/// Declares a variable, or the several of `auto [a, b]`.
pub fn declare(w: &mut Walker<'_>, name: Node<'_>, declared: ExprId, value: ExprId) {
    if !name.is("structured_binding_declarator") {
        return w.declare(name, declared, value, Space::TERM);
    }
    for (index, part) in name.children().enumerate() {
        let held = w.unary(|whole| Expr::Part(whole, index as u32), value);
        w.declare(part, ExprId::UNKNOWN, held, Space::TERM);
    }
}

/// In a function, `Type name(a, b)` makes an object, though it reads as a prototype whose parameters are types.
fn local_function(w: &mut Walker<'_>, node: Node<'_>, name: Node<'_>, function: Node<'_>) {
    let is_prototype = function.items("parameters").any(|parameter| {
        parameter.field("type").is_some_and(|written| written.is("primitive_type"))
            || parameter.field("declarator").is_some_and(|name| !name.kind().starts_with("abstract"))
    });
    if is_prototype || has_storage(node, "extern") || function.items("parameters").next().is_none() {
        return;
    }
    let callee = w.callee(node.field("type"));
    let arguments: Vec<ExprId> =
        function.items("parameters").map(|parameter| super::expressions::misread_argument(w, parameter)).collect();
    let made = w.group(|list| Expr::Construct(callee.value, list), &arguments);
    w.relabel(callee, EdgeKind::Instantiates, made);
    let declared = w.instance(callee.value);
    w.declare(name, declared, ExprId::UNKNOWN, Space::TERM);
}

fn stored(w: &mut Walker<'_>, node: Node<'_>, item: Node<'_>, declarator: &Declarator<'_>, base: &mut Option<ExprId>) {
    let Some(name) = declarator.name.map(last_part) else { return };
    let is_constant = declarator.pointers == 0
        && specifiers(node).any(|word| word.is("type_qualifier") && word.text().starts_with("const"));
    let kind = match w.scope_kind() {
        DeclKind::Type | DeclKind::Extension => NodeKind::Field,
        _ if is_constant => NodeKind::Constant,
        _ => NodeKind::Variable,
    };
    let decl = w.define(kind, name, node);
    w.mark(decl, SymbolFlags::STATIC, is_static(node));
    w.mark(decl, SymbolFlags::DECLARATION, has_storage(node, "extern") && item.field("value").is_none());
    bind(w, decl, Space::VALUE, node);
    let (declared, value) = w.on_behalf_of(decl, |w| declared_value(w, node, item, declarator, base));
    w.initialize(decl, declared, value);
}

pub fn namespace(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    // An unnamed or inline namespace adds its names to the one around it.
    let path = node.field("name").filter(|_| !node.has("inline"));
    let names: Vec<Node<'_>> = path
        .into_iter()
        .flat_map(|path| path.descendants().chain([path]))
        .filter(|name| name.is("namespace_identifier"))
        .collect();
    nest(w, node, &names);
    ExprId::UNKNOWN
}

fn nest(w: &mut Walker<'_>, node: Node<'_>, names: &[Node<'_>]) {
    let Some((name, inner)) = names.split_first() else {
        w.lower(node.field("body"));
        return;
    };
    let (decl, outer) = (w.define(NodeKind::Namespace, *name, node), w.decl(w.scope()).name);
    w.bind_decl(decl, Space::TYPE);
    let full_name = format!("{}::{}", w.facts.text(outer), name.text());
    w.decl(decl).name = w.facts.intern(&full_name);
    w.bind_extension(decl, &full_name);
    w.within(decl, |w| nest(w, node, inner));
}

pub fn namespace_alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut names = node.descendants().filter(|name| name.is("namespace_identifier"));
    let (Some(alias), Some(first)) = (names.next(), names.next()) else { return ExprId::UNKNOWN };
    let start = w.name(first, Space::TYPE);
    let (value, alias) =
        (names.fold(start, |owner, name| w.member(owner, name, Space::TYPE)), w.facts.intern(alias.text()));
    w.bind(alias, value, Space::TYPE, BindingFlags::PRIVATE);
    ExprId::UNKNOWN
}

pub fn using(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(path) = node.last() else { return ExprId::UNKNOWN };
    let (owner, name) = (declarators::owner(w, path), last_part(path));
    if node.has("namespace") {
        let value = declarators::part(w, owner, name, Space::TYPE);
        w.glob(value, BindingFlags::PRIVATE);
    } else if let Some(owner) = owner {
        // `using Base::Base` brings in the constructors.
        let is_constructor =
            declarators::scopes(path).last().is_some_and(|scope| last_part(scope).text() == name.text())
                && w.scope_kind() == DeclKind::Type;
        let text = if is_constructor { codegraph_facts::Decl::CONSTRUCTOR } else { name.text() };
        let (value, text) = (w.implied_member(owner, text, Space::ANY), w.facts.intern(text));
        w.refer(EdgeKind::Imports, name, value);
        w.bind(text, value, Space::ANY, BindingFlags::PRIVATE);
    }
    ExprId::UNKNOWN
}

/// A friend's prototype declares nothing of the class, but one with a body is defined here.
pub fn friend(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.child("function_definition"))
}
