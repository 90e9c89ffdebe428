//! Expressions, and the statements that declare variables.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{DeclKind, Expr, ExprId, Space};

use super::types;
use crate::shared::names::{self, CALLED, OBJECT};
use crate::shared::{definitions, flow, functions};

/// The receiver of each lambda around this point that has one, and then that of the function or the class.
pub fn this(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let label = node.first().filter(|_| node.is("this_expression")).map(|label| w.facts.intern(label.text()));
    let scopes: Vec<_> =
        w.scopes().filter(|(_, scope)| matches!(scope.kind(), DeclKind::Type | DeclKind::Extension)).collect();
    let mut receivers = Vec::new();
    for (id, scope) in scopes {
        let owner = if scope.kind() == DeclKind::Type { scope } else { *w.decl(scope.parent) };
        let is_lambda = scope.kind() == DeclKind::Extension && { owner.name }.is_empty();
        if label.is_none_or(|label| label == { owner.name }) {
            receivers.push(if scope.kind() == DeclKind::Type { w.add(Expr::This(id)) } else { scope.value });
            if !is_lambda {
                break;
            }
        }
    }
    w.both(&receivers)
}

pub fn getter_name(property: &str) -> String {
    let mut letters = property.chars();
    letters.next().map_or(String::new(), |first| format!("get{}{}", first.to_ascii_uppercase(), letters.as_str()))
}

/// A property, an extension property, or what a Java getter gives.
pub fn member(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let mut value = w.lower(node.first());
    for suffix in node.children().skip(1) {
        value = match suffix.child("simple_identifier").filter(|_| suffix.is("navigation_suffix")) {
            Some(name) => {
                let (own, added) =
                    (w.implied_member(value, name.text(), OBJECT), names::extending(w, value, name.text()));
                let getter = w.implied_member(value, &getter_name(name.text()), Space::FUNCTION);
                let property = names::or(w, own, added);
                let property = names::or(w, property, getter);
                let read = w.unary(Expr::Read, property);
                names::mention(w, name, read)
            }
            None if suffix.is("indexing_suffix") => {
                w.lower(suffix);
                w.unary(Expr::Index, value)
            }
            None => w.lower(suffix),
        };
    }
    value
}

/// `::name`, `Type::name` or `Type::class`.
pub fn reference(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner = node.child("type_identifier").map(|owner| names::read(w, owner));
    let Some(name) = node.child("simple_identifier") else { return w.builtin("KClass", &[]) };
    let value = match owner {
        Some(owner) => names::method(w, owner, name.text(), CALLED),
        None => names::free(w, name.text(), CALLED, Space::VALUE),
    };
    names::mention(w, name, value)
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(mut function), Some(last)) = (node.first(), node.last()) else { return ExprId::UNKNOWN };
    let mut suffixes = vec![last];
    if function.is("call_expression") && !last.has("value_arguments") {
        suffixes.splice(0..0, function.last());
        function = function.first().unwrap_or(function);
    }
    let name = match function.kind() {
        "simple_identifier" => Some(function),
        "navigation_expression" => function.last().and_then(|suffix| suffix.child("simple_identifier")),
        _ => None,
    };
    let callee = w.callee_with(None, |w| {
        let value = match name {
            Some(name) if name == function => {
                // A variable hides no function, and an extension of the receiver needs no `this`.
                let (named, own) = (w.peek(name.text(), CALLED), this(w, node));
                let (variable, added) = (w.peek(name.text(), Space::VALUE), names::extending(w, own, name.text()));
                let named = if variable.is_known() { names::or(w, named, variable) } else { variable };
                let value = names::or(w, named, added);
                names::mention(w, name, value)
            }
            Some(name) => {
                let owner = w.lower(function.first());
                let value = names::method(w, owner, name.text(), CALLED);
                names::mention(w, name, value)
            }
            None => w.lower(function),
        };
        w.apply(value, suffixes[0].child("type_arguments").into_iter().flat_map(Node::children))
    });
    let arguments = suffixes.into_iter().flat_map(|suffix| {
        suffix.child("value_arguments").into_iter().flat_map(Node::children).chain(suffix.child("annotated_lambda"))
    });
    names::invoke(w, name, callee, arguments)
}

pub fn infix(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(name), Some(right)) = (node.children().nth(1), node.children().nth(2)) else { return w.visit(node) };
    let callee = w.callee_with(None, |w| {
        let owner = w.lower(node.first());
        let value = names::method(w, owner, name.text(), Space::FUNCTION);
        names::mention(w, name, value)
    });
    w.call(callee, [right])
}

pub fn argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let name = node.first().filter(|&name| Some(name) != node.last() && name.is("simple_identifier"));
    functions::argument(w, node, name, node.last())
}

/// Declares a variable, or the several of `(a, b)`.
pub fn declare(w: &mut Walker<'_>, variable: Node<'_>, declared: ExprId, value: ExprId) {
    if let Some(name) = variable.child("simple_identifier") {
        return w.declare(name, declared, value, Space::VALUE);
    }
    for (index, inner) in variable.children().enumerate() {
        let (declared, part) = (w.lower_type(types::written(inner)), names::part(w, value, index));
        declare(w, inner, declared, part);
    }
}

pub fn lambda(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let closure = functions::closure(w, node, |w, expected| {
        let list = node.child("lambda_parameters").or(node.child("function_value_parameters"));
        if list.is_none() {
            functions::implicit_parameters(w, expected, &["it"]);
        }
        for written in list.into_iter().flat_map(Node::children) {
            let value = functions::closure_parameter(w, expected, None, types::written(written));
            declare(w, written, ExprId::UNKNOWN, value);
        }
        let body = node.child("statements").or(node.child("function_body"));
        let receiver = w.unary(|expected| Expr::Parameter(expected, Expr::RECEIVER), expected);
        if receiver.is_known() { functions::with_receiver(w, receiver, |w| w.lower(body)) } else { w.lower(body) }
    });
    let is_trailing = node.parent().is_some_and(|outer| outer.is("annotated_lambda"));
    if is_trailing { functions::named(w, Expr::TRAILING, closure) } else { closure }
}

pub fn for_each(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(variable) = node.children().find(|child| child.kind().ends_with("variable_declaration")) else {
        return w.visit(node);
    };
    w.block(|w| {
        let (declared, item) = (w.lower_type(types::written(variable)), names::element_of(w, variable.next()));
        declare(w, variable, declared, item);
        w.lower(node.child("control_structure_body"))
    })
}

pub fn catch(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        definitions::local(w, node.child("simple_identifier"), types::written(node), None);
        w.lower(node.child("statements"))
    })
}

pub fn jump(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if node.operator().starts_with("return") {
        let value = w.lower_result(node.last().filter(|value| !value.is("label")));
        w.returns(value);
    } else {
        w.visit(node);
    }
    w.exit();
    w.add(Expr::Null)
}

pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let arm = (node.field("condition"), node.field("consequence"));
    // A block would end before the branch learns that it returns.
    flow::branches(w, assume, [arm], node.field("alternative"), |w, body| {
        let statements = body.map(|body| body.child("statements").unwrap_or(body));
        statements.map_or(ExprId::UNKNOWN, |statements| w.value_of(statements, statements.last()))
    })
}

fn assume(w: &mut Walker<'_>, condition: Node<'_>, holds: bool) {
    if !condition.is("check_expression") {
        flow::assume_operands(w, assume, condition, holds);
    } else if condition.has("is") && holds != condition.has("!") {
        flow::narrow(w, condition.first(), types::written(condition));
    }
}

pub fn logical(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    flow::short_circuit(w, assume, node, node.is("conjunction_expression"));
    w.builtin("boolean", &[])
}

pub fn when(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    w.block(|w| {
        let heading = node.child("when_subject");
        let (value, variable) =
            (w.lower(heading.and_then(Node::last)), heading.and_then(|heading| heading.child("variable_declaration")));
        variable.inspect(|&variable| declare(w, variable, ExprId::UNKNOWN, value));
        let subject = variable.map_or(heading.and_then(Node::last), Node::first);
        let mut values = Vec::new();
        for entry in node.children().filter(|child| child.is("when_entry")) {
            values.push(w.block(|w| {
                let tests: Vec<Node<'_>> =
                    entry.children().filter(|part| part.is("when_condition")).filter_map(Node::first).collect();
                w.lower_each(tests.iter().copied());
                match tests[..] {
                    [test] if test.is("type_test") && !test.text().starts_with('!') => {
                        flow::narrow(w, subject, types::written(test))
                    }
                    [test] if subject.is_none() => assume(w, test, true),
                    _ => {}
                }
                w.lower(entry.child("control_structure_body"))
            }));
        }
        w.either(&values)
    })
}
