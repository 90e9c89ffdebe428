//! Calls and blocks. A name that is no variable is a call.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, Space};

use super::definitions::{self, SELF};
use super::{CONSTANT, MIXES_IN, statements};
use crate::shared::text::unquoted;
use crate::shared::{functions, names};

pub fn receiver(w: &mut Walker<'_>, _: Node<'_>) -> ExprId {
    w.local(SELF, Space::VALUE).unwrap_or_default()
}

pub fn qualified(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let owner =
        if node.field("scope").is_some() { w.lower(node.field("scope")) } else { w.add(Expr::Decl(DeclId::FILE)) };
    node.field("name").map_or(ExprId::UNKNOWN, |name| w.member(owner, name, CONSTANT))
}

pub fn bare(w: &mut Walker<'_>, name: Node<'_>) -> ExprId {
    match w.local(name.text(), Space::VALUE) {
        Some(value) => value,
        None if definitions::set_access(w, name.text()) => ExprId::UNKNOWN,
        None => send(w, None, name, name),
    }
}

pub fn call(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(name), object) = (node.field("method"), node.field("receiver")) else { return w.visit(node) };
    match (object, name.text(), node.items("arguments").last().filter(|path| path.is("string"))) {
        (None, keyword @ ("require" | "require_relative" | "autoload"), Some(path)) => {
            let written = unquoted(path.text());
            let file = w.module(&[if keyword == "require_relative" { "./" } else { "" }, written].concat());
            let text = w.facts.intern(written);
            w.refer_at(EdgeKind::Imports, text, path.range().start, file);
            ExprId::UNKNOWN
        }
        (None, "include", _) if w.scope() == DeclId::FILE => {
            w.facts.set(MIXES_IN, "");
            w.lower_each(node.items("arguments")).into_iter().for_each(|module| w.glob(module, BindingFlags::PRIVATE));
            ExprId::UNKNOWN
        }
        (None, word, _) if definitions::macro_call(w, node, word) => ExprId::UNKNOWN,
        _ => send(w, object, name, node),
    }
}

fn send(w: &mut Walker<'_>, object: Option<Node<'_>>, name: Node<'_>, node: Node<'_>) -> ExprId {
    let arguments = node.items("arguments").chain(node.field("block"));
    if name.text() == "new" {
        let place = object.map_or(name, |class| class.field("name").unwrap_or(class));
        let callee = w.callee_with(Some(place).filter(|place| place.is_path()), |w| match object {
            Some(class) => w.lower(class),
            None => receiver(w, node),
        });
        return w.construct(callee, arguments);
    }
    let is_assigned = node.field_name() == "left" && node.parent().is_some_and(|outer| outer.is("assignment"));
    let selector = [name.text(), if is_assigned { "=" } else { "" }].concat();
    let callee = w.callee_with(None, |w| {
        let method = match object {
            Some(object) => {
                let owner = w.lower(object);
                w.implied_member(owner, &selector, Space::FUNCTION)
            }
            None if name.is("super") => inherited(w),
            None => {
                // A method outside any class is one that every object has.
                let (own, text) = (receiver(w, node), w.facts.intern(&selector));
                let (own, global) = (
                    w.implied_member(own, &selector, Space::FUNCTION),
                    w.add(Expr::Name(text, DeclId::FILE, Space::FUNCTION)),
                );
                if own.is_known() { names::or(w, own, global) } else { global }
            }
        };
        names::mention(w, name, method)
    });
    w.call(callee, arguments)
}

/// The method that the one around this point overrides.
fn inherited(w: &mut Walker<'_>) -> ExprId {
    let method = w.scopes().find(|(_, scope)| scope.kind() == DeclKind::Function && !{ scope.name }.is_empty());
    let (Some((_, method)), Some(class)) = (method, w.enclosing_type()) else { return ExprId::UNKNOWN };
    let supertypes = w.add(Expr::Super(class));
    w.add(Expr::Member(supertypes, method.name, Space::FUNCTION))
}

pub fn block(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let is_in_class_body = w.scope_kind() == DeclKind::Type;
    // What a block in a class's body defines belongs to the class.
    if node.items("body").any(|statement| statement.is("method") || statement.is("singleton_method"))
        && is_in_class_body
    {
        return w.visit(node);
    }
    let closure = functions::closure(w, node, |w, expected| {
        if is_in_class_body {
            // Such a block is mostly a hook or a test, which runs on an instance.
            let sides = [receiver(w, node), w.this()];
            let own = w.both(&sides);
            w.alias(SELF, own, Space::VALUE);
        }
        if node.field("parameters").is_none() {
            functions::implicit_parameters(w, expected, &["_1"]);
        }
        for parameter in node.items("parameters") {
            let value = functions::closure_parameter(w, expected, None, None);
            statements::declare(w, parameter.field("name").unwrap_or(parameter), value);
        }
        let body = node.field("body");
        w.lower(body.filter(|_| node.is("lambda")).map_or(body, |block| block.field("body")))
    });
    if node.is("lambda") { closure } else { functions::named(w, Expr::TRAILING, closure) }
}

/// `&:name` is a block that calls that method of its argument.
pub fn block_argument(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(symbol) = node.child("simple_symbol") else { return w.visit(node) };
    let closure = functions::closure(w, node, |w, expected| {
        let item = functions::closure_parameter(w, expected, None, None);
        let item = w.unary(Expr::Inferred, item);
        let name = symbol.text().trim_start_matches(':');
        let callee = w.callee_with(None, |w| w.member_at(item, name, symbol.range().start + 1, Space::FUNCTION));
        w.call_with(callee, &[])
    });
    functions::named(w, Expr::TRAILING, closure)
}
