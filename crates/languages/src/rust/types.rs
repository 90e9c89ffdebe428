//! Type expressions and type parameters. References are left out: a `&T` is a `T`.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{DeclKind, Expr, ExprId, Space};

/// The name by which the extensions of a type are found.
pub fn last_name(node: Node<'_>) -> &str {
    match node.kind() {
        "array_type" => "slice",
        "pointer_type" => "pointer",
        "tuple_type" | "unit_type" => "tuple",
        "function_type" => "Function",
        "bounded_type" => node.first().map_or("", last_name),
        _ => node.field("name").or(node.field("type")).or(node.field("trait")).map_or(node.text(), last_name),
    }
}

pub fn generic_names<'t>(item: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let parameters = item
        .items("type_parameters")
        .filter(|parameter| matches!(parameter.kind(), "type_parameter" | "const_parameter"));
    parameters.filter_map(|parameter| parameter.field("name"))
}

pub fn generics(w: &mut Walker<'_>, item: Node<'_>) {
    generic_names(item).for_each(|name| _ = w.generic(name.text(), Space::ANY));
    let predicates = item.child("where_clause").into_iter().flat_map(Node::children);
    for bounded in item.items("type_parameters").chain(predicates) {
        let bound = w.lower_type(bounded.field("bounds").or(bounded.field("default_type")));
        if let Some(name) = bounded
            .field("name")
            .or(bounded.field("left"))
            .filter(|name| name.is("type_identifier") && bound.is_known())
        {
            w.bound(name.text(), bound);
        }
    }
}

pub fn primitive(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.builtin(node.text(), &[])
}

pub fn generic(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let generic = node.field("type").map_or(ExprId::UNKNOWN, |path| super::uses::type_path(w, path));
    w.apply(generic, node.items("type_arguments").filter(|argument| !argument.is("lifetime")))
}

pub fn container(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let held = w.lower_type(node.field("element").or(node.field("type")));
    w.lower(node.field("length"));
    w.builtin(last_name(node), &[held])
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let decl = w.anonymous(DeclKind::Function);
    w.within(decl, |w| {
        for parameter in node.items("parameters") {
            let value = w.lower_type(
                Some(parameter)
                    .filter(|named| named.is("parameter"))
                    .map_or(Some(parameter), |named| named.field("type")),
            );
            w.parameter(value, Arity::Required);
        }
        let result = w.lower_type(node.field("return_type"));
        w.result(result);
    });
    w.add(Expr::Decl(decl))
}
