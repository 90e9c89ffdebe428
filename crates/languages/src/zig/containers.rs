//! Structs, enums and unions, and what is declared in them.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{
    BindingFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags, Visibility,
};

use super::METHOD;
use crate::shared::text::unquoted;
use crate::shared::{definitions, functions, names};

fn define(w: &mut Walker<'_>, kind: NodeKind, name: Node<'_>, node: Node<'_>, space: Space) -> DeclId {
    let decl = w.define(kind, name, node);
    let is_public = node.has("pub") || node.has("export") || space == Space::FIELD;
    definitions::modify(w, decl, [], if is_public { Visibility::Public } else { Visibility::Internal });
    w.bind_decl(decl, space);
    decl
}

/// What follows the equals sign.
fn initial<'t>(w: &Walker<'_>, node: Node<'t>) -> Option<Node<'t>> {
    node.last().filter(|&value| names::mark_before(w, value) == Some('='))
}

pub fn variable(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    // The grammar gives an assignment this kind too.
    let Some(name) = node.child("identifier").filter(|_| node.has("const") || node.has("var")) else {
        return names::assignment(w, node);
    };
    let (written, value) = (node.field("type"), initial(w, node));
    let kind = match value.map_or("", Node::kind) {
        "struct_declaration" | "opaque_declaration" => NodeKind::Struct,
        "enum_declaration" => NodeKind::Enum,
        "union_declaration" => NodeKind::Union,
        _ if w.in_function() => {
            let declared = w.lower_type(written);
            let value = w.lower_expecting(value, declared);
            w.declare(name, declared, value, Space::ANY);
            return ExprId::UNKNOWN;
        }
        _ if node.has("const") && written.is_none() && value.is_some_and(is_other_name) => {
            let (text, named) = (w.facts.intern(name.text()), w.lower_as(value, EdgeKind::Imports));
            w.bind(text, named, Space::ANY, BindingFlags::empty());
            return ExprId::UNKNOWN;
        }
        _ => {
            let decl = define(
                w,
                if node.has("const") { NodeKind::Constant } else { NodeKind::Variable },
                name,
                node,
                Space::ANY,
            );
            definitions::initialize(w, decl, written, value);
            return ExprId::UNKNOWN;
        }
    };
    let decl = define(w, kind, name, node, Space::ANY);
    value.map_or(ExprId::UNKNOWN, |body| w.within(decl, |w| w.visit(body)))
}

/// Whether a value only names something that is defined elsewhere.
fn is_other_name(value: Node<'_>) -> bool {
    let start =
        std::iter::successors(Some(value), |path| path.field("object").filter(|_| path.is("field_expression"))).last();
    start.is_some_and(|start| {
        start.is("identifier")
            || start.is("builtin_function") && ["@import", "@This"].iter().any(|name| start.text().starts_with(name))
    })
}

pub fn anonymous(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let decl = w.anonymous(DeclKind::Type);
    w.within(decl, |w| w.visit(node));
    w.add(Expr::Decl(decl))
}

pub fn field(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name").filter(|name| name.is("identifier") && name.text() != "_") else {
        return w.visit(node);
    };
    if node.parent().is_some_and(|outer| outer.is("enum_declaration")) {
        let decl = define(w, NodeKind::EnumMember, name, node, Space::FIELD);
        w.decl(decl).value = definitions::own_instance(w);
    } else {
        let (decl, value) = (define(w, NodeKind::Field, name, node, Space::FIELD), initial(w, node));
        definitions::initialize(w, decl, node.field("type"), value);
    }
    ExprId::UNKNOWN
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let decl = define(w, definitions::function_kind(w), name, node, Space::ANY);
    w.mark(decl, SymbolFlags::DECLARATION, node.field("body").is_none());
    w.within(decl, |w| {
        for parameter in node.child("parameters").into_iter().flat_map(Node::children) {
            let (name, written) = (parameter.field("name"), parameter.field("type"));
            let value = match name.filter(|_| written.is_some_and(|written| written.text() == "type")) {
                Some(name) => w.generic(name.text(), Space::ANY),
                None => {
                    let value = w.lower_type(written);
                    name.inspect(|&name| w.declare(name, value, ExprId::UNKNOWN, Space::ANY));
                    value
                }
            };
            w.parameter(value, Arity::Optional);
        }
        let result = w.lower_type(node.field("type").filter(|written| written.text() != "type"));
        w.result(result);
        w.lower(node.field("body"));
        functions::finish(w, ExprId::UNKNOWN);
    });
    // Called on a value, it takes one argument less.
    let mut method = *w.decl(decl);
    let rest: Vec<ExprId> = w.facts.items(method.params).skip(1).collect();
    method.params = w.facts.list(&rest);
    let method = w.facts.declare(method);
    w.bind_decl(method, METHOD);
    ExprId::UNKNOWN
}

pub fn test(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(place) = node.child("string").or(node.child("identifier")).or(node.child("test")) else {
        return w.visit(node);
    };
    let decl = w.define_as(NodeKind::Function, unquoted(place.text()), place, node);
    w.mark(decl, SymbolFlags::TEST, true);
    w.within(decl, |w| w.visit(node))
}

pub fn using(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let container = w.lower(node.last());
    w.glob(container, BindingFlags::empty());
    ExprId::UNKNOWN
}
