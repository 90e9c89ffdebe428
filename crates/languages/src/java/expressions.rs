//! Expressions, types and the statements that declare variables.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{Decl, DeclKind, Expr, ExprId, Space};

use super::{OBJECT, declarations};

/// Wraps a value in an array for each `[]` that follows a name.
pub fn with_dimensions(w: &mut Walker<'_>, value: ExprId, node: Node<'_>) -> ExprId {
    let count = |written: Node<'_>| if written.is("dimensions") { written.text().matches('[').count() } else { 1 };
    (0..node.fields("dimensions").map(count).sum()).fold(value, |held, _| w.builtin("Array", &[held]))
}

pub fn array(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let item = w.lower_type(node.field("element").or(node.field("type")));
    w.lower_each(node.children().skip(1));
    with_dimensions(w, item, node)
}

pub fn primitive(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.builtin(node.text(), &[])
}

pub fn number(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let name = match node.kind() {
        "decimal_floating_point_literal" if node.text().ends_with(['f', 'F']) => "float",
        "decimal_floating_point_literal" => "double",
        _ if node.text().ends_with(['l', 'L']) => "long",
        _ => "int",
    };
    w.builtin(name, &[])
}

pub fn qualified_type(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = w.lower(node.first());
    node.last().map_or(ExprId::UNKNOWN, |name| w.member(owner, name, Space::TYPE))
}

pub fn class_literal(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let described = w.lower_type(node.first());
    w.builtin("Class", &[described])
}

fn written_type(w: &mut Walker<'_>, written: Option<Node<'_>>) -> ExprId {
    w.lower_type(written.filter(|written| written.text() != "var"))
}

pub fn locals(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let declared = written_type(w, node.field("type"));
    node.fields("declarator").for_each(|declarator| declare(w, declarator, declared));
    ExprId::UNKNOWN
}

fn declare(w: &mut Walker<'_>, declarator: Node<'_>, declared: ExprId) {
    let declared = with_dimensions(w, declared, declarator);
    let value = w.lower_expecting(declarator.field("value"), declared);
    if let Some(name) = declarator.field("name").or(declarator.last()).filter(|name| name.is("identifier")) {
        w.declare(name, declared, value, Space::VALUE);
    }
}

/// A resource, a caught exception or a pattern: a type and then a name.
pub fn variable(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.children().count() < 2 {
        return w.visit(node);
    }
    let declared = written_type(w, node.children().find(|child| !child.is("modifiers")));
    declare(w, node, declared);
    ExprId::UNKNOWN
}

pub fn for_each(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let (declared, items) = (written_type(w, node.field("type")), w.lower(node.field("value")));
        let (declared, item) = (with_dimensions(w, declared, node), w.unary(Expr::Element, items));
        node.field("name").inspect(|&name| w.declare(name, declared, item, Space::VALUE));
        w.lower(node.field("body"))
    })
}

pub fn instance_test(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.field("left"));
    let tested = w.lower_type(node.field("right").or(node.field("pattern")));
    node.field("name").inspect(|&name| w.declare(name, tested, ExprId::UNKNOWN, Space::VALUE));
    w.builtin("boolean", &[])
}

pub fn labeled(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.last())
}

pub fn switch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (subject, mut values) = (w.lower(node.field("condition")), Vec::new());
    w.block(|w| {
        for part in node.items("body").flat_map(Node::children) {
            if !part.is("switch_label") {
                values.push(w.lower(part));
                continue;
            }
            for label in part.children() {
                // A bare name is a constant of the enum that is switched on, or else one that is in scope.
                if label.is("identifier") {
                    let constant = w.peek(label.text(), Space::VALUE);
                    let own = w.implied_member(subject, label.text(), Space::VALUE);
                    let either = w.either(&[own, constant]);
                    w.refer(codegraph_facts::EdgeKind::References, label, either);
                } else {
                    w.lower(label);
                }
            }
        }
    });
    values.retain(|value| value.is_known());
    let is_rules = node.items("body").all(|arm| arm.is("switch_rule"));
    if is_rules { w.both(&values) } else { ExprId::UNKNOWN }
}

/// `Outer.this` and `Interface.super` are values of the type that they name.
fn object(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let value = w.lower(node.field("object"));
    if node.children().skip(1).any(|part| part.is("super") || part.is("this")) { w.instance(value) } else { value }
}

pub fn field(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = object(w, node);
    node.field("field").filter(|name| !name.is("this")).map_or(owner, |name| w.member(owner, name, OBJECT))
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return w.visit(node) };
    let callee = w.callee_with(None, |w| {
        let method = match node.field("object") {
            Some(_) => {
                let owner = object(w, node);
                w.member(owner, name, Space::FUNCTION)
            }
            None => w.name(name, Space::FUNCTION),
        };
        w.apply(method, node.items("type_arguments"))
    });
    w.call(callee, node.items("arguments"))
}

pub fn delegation(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.lower(node.field("object"));
    let keyword = node.field("constructor");
    let callee = w.callee_with(keyword, |w| {
        let own = w.lower(keyword);
        w.unary(Expr::TypeOf, own)
    });
    w.call(callee, node.items("arguments"))
}

pub fn construct(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let written = node.field("type");
    let expected =
        if written.is_some_and(|written| written.text().ends_with("<>")) { w.expected(node) } else { ExprId::UNKNOWN };
    let callee = match (node.tokens().next().filter(|outer| outer.is_named()), written) {
        (Some(outer), Some(name)) => w.callee_with(None, |w| {
            let outer = w.lower(outer);
            w.member(outer, name.first().unwrap_or(name), Space::TYPE)
        }),
        _ => w.callee(written),
    };
    let made = w.construct(callee, node.items("arguments"));
    let Some(body) = node.child("class_body") else { return made };
    let named = w.instance(callee.value);
    let base = if expected.is_known() { w.both(&[expected, named]) } else { named };
    declarations::anonymous_class(w, base, body)
}

pub fn method_reference(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = w.lower(node.first());
    match node.last().filter(|_| !node.has("new")) {
        Some(name) => w.member(owner, name, Space::FUNCTION),
        None => w.implied_member(owner, Decl::CONSTRUCTOR, Space::FUNCTION),
    }
}

pub fn lambda(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (expected, decl) = (w.expected(node), w.anonymous(DeclKind::Function));
    w.within(decl, |w| {
        for written in node.items("parameters").chain(node.field("parameters").filter(|name| name.is("identifier"))) {
            let (name, declared) = if written.is("identifier") {
                (Some(written), ExprId::UNKNOWN)
            } else {
                declarations::parameter(w, written)
            };
            let value = w.expected_parameter(expected);
            w.parameter(declared, Arity::Required);
            name.inspect(|&name| w.declare(name, declared, value, Space::VALUE));
        }
        w.expect_result(expected);
        let value = w.lower_result(node.field("body"));
        if value.is_known() {
            w.returns(value);
        }
        w.infer_result("Iterator", None);
    });
    w.add(Expr::Decl(decl))
}

pub fn assignment(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let target = w.lower(node.field("left"));
    w.lower_expecting(node.field("right"), target);
    target
}

pub fn cast(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let targets: Vec<ExprId> = node.fields("type").map(|written| w.lower_type(written)).collect();
    let target = w.both(&targets);
    w.lower_expecting(node.field("value"), target);
    target
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let expected = w.expected(node);
    w.lower(node.field("condition"));
    let arms = ["consequence", "alternative"].map(|arm| w.lower_expecting(node.field(arm), expected));
    w.both(&arms)
}

pub fn binary(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (left, right) = (w.lower(node.field("left")), w.lower(node.field("right")));
    let name_of = |value| if let Expr::Builtin(name, _) = w.facts.expr(value) { w.facts.text(name) } else { "" };
    let widest =
        ["String", "double", "float", "long"].into_iter().find(|name| [name_of(left), name_of(right)].contains(name));
    let is_small = matches!(name_of(left), "int" | "char" | "byte" | "short");
    match (node.operator(), widest) {
        ("==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||", _) => w.builtin("boolean", &[]),
        ("<<" | ">>" | ">>>", _) if !is_small => left,
        (_, Some(name)) => w.builtin(name, &[]),
        _ if is_small && !name_of(right).is_empty() => w.builtin("int", &[]),
        _ if is_small => right,
        _ => left,
    }
}
