//! Units, types, routines and variables.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::expressions;
use crate::shared::definitions;
use crate::shared::functions::Parameter;

/// A unit that is named later hides those before it.
pub fn unit(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.child("moduleName").inspect(|&name| _ = w.define(NodeKind::Module, name, name));
    let clauses = node
        .children()
        .flat_map(|section| [section].into_iter().chain(section.children()))
        .filter(|clause| clause.is("declUses"));
    let used: Vec<Node<'_>> = clauses.flat_map(Node::children).filter(|name| name.is("moduleName")).collect();
    for name in used.into_iter().rev() {
        let unit = w.module(name.text());
        w.refer(EdgeKind::Imports, name, unit);
        w.glob(unit, BindingFlags::PRIVATE);
        w.alias(&expressions::unit_alias(name.text()), unit, Space::TYPE);
    }
    w.visit(node)
}

/// Binds a definition, for other units too if it is in the interface.
fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>, space: Space) -> DeclId {
    let decl = w.define(kind, name, node);
    let section = node.ancestors().take(2).find(|outer| outer.is("declSection"));
    let access = section
        .into_iter()
        .flat_map(Node::children)
        .take(2)
        .filter(|word| word.kind().starts_with('k'))
        .map(Node::text);
    let is_exported = node.ancestors().any(|outer| outer.is("interface"));
    definitions::modify(w, decl, access, if is_exported { Visibility::Public } else { Visibility::Internal });
    // A unit sees the private members of all its classes.
    w.decl(decl).flags = { w.decl(decl).flags } - DeclFlags::UNINHERITED;
    w.bind_decl(decl, space);
    if is_exported && w.scope() == DeclId::FILE {
        export(w, name);
    }
    decl
}

/// Through its name, so that the body is found and not only the heading.
fn export(w: &mut Walker<'_>, name: Node<'_>) {
    let text = w.facts.intern(name.text());
    let value = w.add(Expr::Name(text, DeclId::FILE, Space::ANY));
    w.facts.bind(DeclId::FILE, text, value, Space::EXPORT, BindingFlags::empty());
}

/// The name without its type parameters.
fn plain(name: Node<'_>) -> Node<'_> {
    name.field("entity").unwrap_or(name)
}

fn generics(w: &mut Walker<'_>, name: Node<'_>) {
    definitions::generics(
        w,
        name.items("args").flat_map(|group| group.fields("name").map(move |name| (name, group.field("type")))),
    );
}

pub fn named_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(name), Some(body)) = (node.field("name"), node.field("type")) else { return ExprId::UNKNOWN };
    let constants = body.child("declEnum");
    let kind = match body.kind() {
        "declClass" | "declIntf" if body.children().count() == 1 => return ExprId::UNKNOWN,
        "declClass" if body.has("kRecord") => NodeKind::Struct,
        "declClass" | "declHelper" => NodeKind::Class,
        "declIntf" => NodeKind::Interface,
        _ if constants.is_some() => NodeKind::Enum,
        _ => NodeKind::TypeAlias,
    };
    let decl = define(w, kind, plain(name), node, Space::TYPE);
    definitions::flag_interface(w, decl);
    let members = w.within(decl, |w| {
        generics(w, name);
        if kind == NodeKind::TypeAlias {
            let target = w.lower_type(body);
            w.result(target);
            return Vec::new();
        }
        w.in_heading(|w| {
            body.children()
                .filter(|child| child.is("typeref"))
                .for_each(|base| _ = definitions::supertype(w, base, EdgeKind::Extends))
        });
        w.lower_each(body.children().filter(|child| !child.is("typeref") && constants.is_none()));
        let names = constants.into_iter().flat_map(Node::children).filter_map(|constant| constant.field("name"));
        names.map(|name| (name, definitions::enum_member(w, name, name))).collect()
    });
    // The constants of an enum are also names of the scope around it.
    for (name, member) in members {
        w.bind_decl(member, Space::VALUE);
        export(w, name);
    }
    // A helper lends its members to the type that it is for.
    if let Some(written) = body.child("typeref").filter(|_| body.is("declHelper")) {
        let (target, own) = (w.quietly(|w| w.lower_type(written)), w.add(Expr::Decl(decl)));
        let helper = w.instance(own);
        definitions::extend(w, written.text(), target, |w| w.base(helper));
    }
    ExprId::UNKNOWN
}

pub fn parameters<'t>(w: &mut Walker<'_>, heading: Node<'t>) -> Vec<Parameter<'t>> {
    let mut all = Vec::new();
    for group in heading.items("args") {
        let shared = Parameter::lower(w, None, group.field("type"), group.field("defaultValue"));
        all.extend(group.fields("name").map(|name| Parameter { name: Some(name), ..shared }));
    }
    all
}

pub fn routine(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let heading = node.field("header").unwrap_or(node);
    let Some(path) = heading.field("name") else { return w.visit(node) };
    let Some((class, name)) = path.field("lhs").zip(path.field("rhs")) else {
        return define_routine(w, node, heading, path);
    };
    let last = plain(class.field("rhs").unwrap_or(class));
    let owners = class
        .descendants()
        .chain([class])
        .filter(|part| part.is("identifier") && part.field_name() != "name" || *part == last);
    let class_value = owners.fold(None, |owner, part| {
        Some(
            owner
                .map(|owner| w.implied_member(owner, part.text(), Space::TYPE))
                .unwrap_or_else(|| w.peek(part.text(), Space::TYPE)),
        )
    });
    let target = w.instance(class_value.unwrap_or_default());
    let written = w.source().get(last.range()).unwrap_or_default();
    definitions::extend(w, last.text(), target, |w| {
        let extension = w.scope();
        w.decl(extension).name = w.facts.intern(written);
        generics(w, class);
        define_routine(w, node, heading, name)
    })
}

fn define_routine(w: &mut Walker<'_>, node: Node<'_>, heading: Node<'_>, name: Node<'_>) -> ExprId {
    let decl = define(w, definitions::function_kind(w), plain(name), node, Space::FUNCTION);
    let has = |word: &str| heading.children().any(|attribute| attribute.is("procAttribute") && attribute.has(word));
    let (own, is_constructor) = (w.this(), heading.has("kConstructor"));
    w.mark(decl, SymbolFlags::DECLARATION, node == heading);
    w.mark(decl, SymbolFlags::ABSTRACT, has("kAbstract") || definitions::in_interface(w));
    w.mark(decl, SymbolFlags::OVERRIDE, has("kOverride"));
    w.mark(decl, SymbolFlags::STATIC, heading.has("kClass"));
    w.mark(decl, SymbolFlags::CONSTRUCTOR, is_constructor);
    w.within(decl, |w| {
        generics(w, name);
        parameters(w, heading).into_iter().for_each(|parameter| parameter.take(w));
        let result = if is_constructor { own } else { w.lower_type(heading.field("type")) };
        w.result(result);
        body(w, node, result)
    })
}

/// Lowers the local declarations and the code of a routine.
pub fn body(w: &mut Walker<'_>, node: Node<'_>, result: ExprId) -> ExprId {
    w.alias("result", result, Space::VALUE);
    w.lower_each(node.fields("local").chain(node.field("body")));
    ExprId::UNKNOWN
}

pub fn variables(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (written, value) = (node.field("type"), node.field("defaultValue"));
    for name in node.fields("name") {
        if w.scope_kind() == DeclKind::Function {
            definitions::local(w, Some(name), written, value);
            continue;
        }
        let node = node.unless_crowded(name);
        let member = if node.is("declProp") { NodeKind::Property } else { NodeKind::Field };
        let decl = define(w, definitions::variable_kind(w, member, node.is("declConst")), name, node, Space::VALUE);
        let declared = definitions::initialize(w, decl, written, value);
        w.on_behalf_of(decl, |w| {
            node.fields("getter").chain(node.fields("setter")).for_each(|accessor| _ = w.name(accessor, Space::TERM))
        });
        if node.field("args").is_some() {
            if node.children().any(|attribute| attribute.is("procAttribute") && attribute.has("kDefault")) {
                w.bind_unnamed(Decl::INDEX, declared, Space::FUNCTION);
            }
            w.decl(decl).value = w.builtin("Array", &[declared]);
        }
    }
    ExprId::UNKNOWN
}
