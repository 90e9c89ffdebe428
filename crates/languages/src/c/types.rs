//! Structs, classes, enums and names for types.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space};

use super::declarators::{Declarator, last_part};
use super::{declarations, functions};

pub fn primitive(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    match node.text() {
        "void" => w.add(Expr::Null),
        name @ ("char" | "bool") => w.builtin(name, &[]),
        "float" | "double" => w.builtin("double", &[]),
        _ => w.builtin("int", &[]),
    }
}

pub fn descriptor(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (declarator, base) = (Declarator::read(node.field("declarator")), w.lower_type(node.field("type")));
    let value = declarator.value(w, base);
    declarator.function.map_or(value, |function| functions::function_type(w, function, value))
}

/// Puts the parameters of the templates around a definition in scope.
pub fn generics(w: &mut Walker<'_>, node: Node<'_>) {
    for template in node.ancestors().take_while(|outer| outer.is("template_declaration")) {
        for parameter in template.items("parameters") {
            let name = parameter
                .field("name")
                .or(Declarator::read(parameter.field("declarator")).name)
                .or(parameter.child("type_identifier"));
            w.generic(name.map_or("?", Node::text), Space::ANY);
        }
    }
}

pub fn record(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let name = node.field("name");
    if node.field("body").is_none() {
        // On its own, `struct a;` only says that there is such a type.
        let is_forward = node.parent().is_some_and(|outer| {
            outer.field("declarator").is_none() && !outer.is("type_descriptor") && !outer.is("parameter_declaration")
        });
        return w.lower(name.filter(|_| !is_forward));
    }
    // `typedef struct { … } name;` gives the struct that name.
    let typedef = node.parent().filter(|outer| outer.is("type_definition") && name.is_none());
    let name = name.or(typedef.and_then(|outer| outer.field("declarator")).filter(|name| name.is("type_identifier")));
    let Some(qualified) = name else {
        let decl = w.anonymous(DeclKind::Type);
        return contents(w, decl, node);
    };
    let kind = match node.kind() {
        "class_specifier" => NodeKind::Class,
        "union_specifier" => NodeKind::Union,
        "enum_specifier" => NodeKind::Enum,
        _ => NodeKind::Struct,
    };
    functions::in_owner(w, qualified, |w| {
        let decl = w.define(kind, last_part(qualified), typedef.unwrap_or(node));
        // A specialisation shares the name of its template, which stands for all of them.
        if !qualified.is("template_type") {
            declarations::bind(w, decl, Space::TYPE, node);
        }
        contents(w, decl, node)
    })
}

fn contents(w: &mut Walker<'_>, decl: DeclId, node: Node<'_>) -> ExprId {
    let own = w.add(Expr::Decl(decl));
    let first_member = w.facts.decls.len();
    w.within(decl, |w| {
        w.in_heading(|w| {
            generics(w, node);
            for base in node
                .child("base_class_clause")
                .into_iter()
                .flat_map(Node::children)
                .filter(|base| !base.is("access_specifier"))
            {
                let base = w.lower_as(base, EdgeKind::Extends);
                let base = w.instance(base);
                w.base(base);
            }
        });
        if node.is("enum_specifier") {
            let number = w.builtin("int", &[]);
            w.base(number);
        }
        node.items("body").for_each(|child| member(w, child));
    });
    // The constants of a plain enum are also names of the scope around it.
    if node.is("enum_specifier") && !node.has("class") && !node.has("struct") {
        for constant in (first_member..w.facts.decls.len()).map(DeclId::at) {
            let (name, value) = (w.decl(constant).name, w.add(Expr::Decl(constant)));
            if { w.decl(constant).parent } == decl {
                w.bind(name, value, Space::VALUE, BindingFlags::PRIVATE);
            }
        }
    }
    own
}

/// Lowers one item of a body.
pub fn member(w: &mut Walker<'_>, node: Node<'_>) {
    let Some(name) = node.field("name").filter(|_| node.is("enumerator")) else {
        w.lower(node);
        return;
    };
    let (decl, owner) = (w.define(NodeKind::EnumMember, name, node), w.add(Expr::Decl(w.scope())));
    w.decl(decl).value = w.instance(owner);
    w.bind_decl(decl, Space::VALUE);
    w.on_behalf_of(decl, |w| w.lower(node.field("value")));
}

pub fn typedef(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = node.field("type");
    let base = w.lower_type(written);
    let tag = written.and_then(|written| written.field("name")).map(Node::text);
    let is_named_by_it = tag.is_none() && written.is_some_and(|written| written.field("body").is_some());
    for (index, written) in node.fields("declarator").enumerate() {
        let declarator = Declarator::read(Some(written));
        // In `typedef struct a a;` the struct is all that there is.
        let is_new = |name: &Node<'_>| Some(name.text()) != tag && !(is_named_by_it && index == 0 && *name == written);
        let Some(name) = declarator.name.filter(is_new) else { continue };
        let decl = w.define(NodeKind::TypeAlias, name, node);
        declarations::bind(w, decl, Space::TYPE, node);
        w.decl(decl).value = w.on_behalf_of(decl, |w| {
            let value = declarator.value(w, base);
            declarator.function.map_or(value, |function| functions::function_type(w, function, value))
        });
    }
    ExprId::UNKNOWN
}

pub fn alias(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = w.define(NodeKind::TypeAlias, name, node);
    w.within(decl, |w| {
        generics(w, node);
        let target = w.lower_type(node.last());
        w.result(target);
    });
    declarations::bind(w, decl, Space::TYPE, node);
    ExprId::UNKNOWN
}
