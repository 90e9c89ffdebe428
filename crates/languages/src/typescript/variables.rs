//! Variable declarations and the patterns that take values apart.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, EdgeKind, Expr, ExprId, NodeKind, Space};

use super::{classes, functions, imports};
use crate::shared::text::unquoted;

#[derive(Clone, Copy, PartialEq)]
pub enum Binder<'t> {
    /// A local whose value comes from a written type.
    Typed,
    Local,
    /// A `var`, which outlives its block.
    Var,
    /// A variable of a module, in this declarator.
    Stored(Node<'t>),
    /// A name for something of a required module.
    Import,
}

pub fn declarator(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let (annotation, value) = (node.field("type"), node.field("value"));
    if value.is_some_and(imports::is_required) {
        let module = w.lower(value);
        bind(w, Some(name), module, Binder::Import);
        return ExprId::UNKNOWN;
    }
    let is_local = w.in_function() || !is_top_level(node);
    match value.filter(|_| name.is("identifier")) {
        Some(function) if functions::is_function(function) => {
            let decl = w.define(NodeKind::Function, name, node);
            imports::declare(w, decl, Space::TERM, node);
            let declared = w.on_behalf_of(decl, |w| w.lower_type(annotation));
            functions::body(w, decl, function, declared);
        }
        Some(class) if class.is("class") => {
            let decl = w.define(NodeKind::Class, name, node);
            imports::declare(w, decl, Space::ANY, node);
            classes::class_body(w, decl, class);
        }
        _ if name.is("identifier") && !is_local => {
            let decl = w.define(kind_of(node), name, node);
            imports::declare(w, decl, Space::TERM, node);
            let (declared, value) = w.on_behalf_of(decl, |w| initializer(w, node));
            w.initialize(decl, declared, value);
        }
        _ => {
            let (declared, value) = initializer(w, node);
            let is_var = node.parent().is_some_and(|statement| statement.is("variable_declaration"));
            let local = if annotation.is_some() {
                Binder::Typed
            } else if is_var {
                Binder::Var
            } else {
                Binder::Local
            };
            bind(
                w,
                Some(name),
                if annotation.is_some() { declared } else { value },
                if is_local { local } else { Binder::Stored(node) },
            );
        }
    }
    ExprId::UNKNOWN
}

fn initializer(w: &mut Walker<'_>, declarator: Node<'_>) -> (ExprId, ExprId) {
    let declared = w.lower_type(declarator.field("type"));
    let value = match declarator.field("value") {
        Some(value) => w.lower_expecting(value, declared),
        None => w.add(Expr::Null),
    };
    (declared, if declarator.field("type").is_some() { declared } else { value })
}

/// Whether a declarator is directly in a file or a namespace, and not in a loop or a block.
fn is_top_level(declarator: Node<'_>) -> bool {
    let mut around = declarator.ancestors().skip(1).map(Node::kind);
    match around.next() {
        Some("statement_block") => matches!(around.next(), Some("internal_module" | "module" | "ambient_declaration")),
        kind => matches!(kind, Some("program" | "export_statement" | "ambient_declaration" | "ERROR")),
    }
}

fn kind_of(declarator: Node<'_>) -> NodeKind {
    if declarator.parent().is_some_and(|statement| statement.has("const")) {
        NodeKind::Constant
    } else {
        NodeKind::Variable
    }
}

pub fn bind(w: &mut Walker<'_>, pattern: Option<Node<'_>>, value: ExprId, binder: Binder<'_>) {
    let Some(pattern) = pattern else { return };
    match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => bind_name(w, pattern, value, binder),
        "assignment_pattern" | "object_assignment_pattern" => {
            let default = w.lower(pattern.field("right"));
            bind(w, pattern.field("left"), if value.is_known() { value } else { default }, binder);
        }
        "rest_pattern" => bind(w, pattern.first(), value, binder),
        "array_pattern" => {
            let start = pattern.range().start;
            for (index, part) in pattern.children().enumerate() {
                // Holes are not nodes, but the leading ones are plain to see.
                let lead = pattern.first().and_then(|first| pattern.text().get(..first.range().start - start));
                let index = (index + lead.map_or(0, |lead| lead.matches(',').count())) as u32;
                let held =
                    if part.is("rest_pattern") { value } else { w.unary(|whole| Expr::Part(whole, index), value) };
                bind(w, Some(part), held, binder);
            }
        }
        "object_pattern" => {
            for entry in pattern.children() {
                let key = entry.field("key").or(entry.field("left")).unwrap_or(entry);
                let held = match key.kind() {
                    "rest_pattern" => value,
                    "computed_property_name" => w.visit(key),
                    _ => w.member_at(value, unquoted(key.text()), key.range().start, Space::TERM),
                };
                if let Some(reference) =
                    w.facts.references.last_mut().filter(|last| binder == Binder::Import && { last.expr } == held)
                {
                    reference.set_kind(EdgeKind::Imports);
                }
                bind(w, entry.field("value").or(Some(entry)), held, binder);
            }
        }
        _ => _ = w.lower(pattern),
    }
}

fn bind_name(w: &mut Walker<'_>, name: Node<'_>, value: ExprId, binder: Binder<'_>) {
    match binder {
        Binder::Typed => w.declare(name, value, ExprId::UNKNOWN, Space::TERM),
        Binder::Local => w.declare(name, ExprId::UNKNOWN, value, Space::TERM),
        Binder::Var => w.declare_past_block(name, value),
        Binder::Import => {
            let text = w.facts.intern(name.text());
            w.bind(text, value, Space::ANY, BindingFlags::empty());
        }
        Binder::Stored(declarator) => {
            let decl = w.define(kind_of(declarator), name, name);
            w.initialize(decl, ExprId::UNKNOWN, value);
            imports::declare(w, decl, Space::TERM, declarator);
        }
    }
}

pub fn for_each(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let items = w.lower(node.field("right"));
        let item = if node.has("of") { w.unary(Expr::Element, items) } else { w.builtin("string", &[]) };
        bind(w, node.field("left"), item, Binder::Local);
        w.lower(node.field("body"))
    })
}

pub fn catch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        bind(w, node.field("parameter"), ExprId::UNKNOWN, Binder::Local);
        w.lower(node.field("body"))
    })
}
