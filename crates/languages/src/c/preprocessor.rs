//! Macro definitions, and the `#if` groups that the grammar has parsed.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{BindingFlags, DeclFlags, DeclId, DeclKind, Expr, ExprId, NodeKind, Space, SymbolFlags};

use super::conditionals::{holds, is_usually_defined};
use crate::shared::text::{is_word_char, scan_calls};

const KEYWORDS: &str =
    "if while for switch return sizeof defined typeof __typeof__ void int char __attribute__ asm volatile";

pub fn definition(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let (body, is_function) = (node.field("value"), node.is("preproc_function_def"));
    // A guard against a second inclusion is of no interest.
    let guard = node.parent().filter(|group| group.is("preproc_ifdef")).and_then(|group| group.field("name"));
    if body.is_none() && !is_function && guard.is_some_and(|guard| guard.text() == name.text()) {
        return ExprId::UNKNOWN;
    }
    let decl = w.define(if is_function { NodeKind::Function } else { NodeKind::Constant }, name, node);
    w.mark(decl, SymbolFlags::MACRO, true);
    let (text, value) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
    w.decl(decl).parent = DeclId::FILE;
    w.remember(DeclId::FILE, text, decl);
    let space = if is_function { Space::FUNCTION } else { Space::VALUE };
    // A macro that stands for its own name only says that the thing exists.
    if body.is_none_or(|body| body.text().trim() != name.text()) {
        w.bind_in(DeclId::FILE, name.text(), value, space, BindingFlags::PRIVATE);
    }
    let Some(body) = body else { return ExprId::UNKNOWN };
    let code = body.text().split("/*").next().unwrap_or_default().trim();
    if !is_function && code.starts_with(|c: char| c.is_alphabetic() || c == '_') && code.chars().all(is_word_char) {
        w.decl(decl).value = w.on_behalf_of(decl, |w| w.name_at(code, body.range().start, Space::TERM));
    } else if code.contains('(') {
        let is_parameter = |word: &str| node.items("parameters").any(|parameter| parameter.text() == word);
        w.on_behalf_of(decl, |w| {
            scan_calls(w, body, |word| {
                word == name.text() || is_parameter(word) || KEYWORDS.split(' ').any(|keyword| keyword == word)
            })
        });
    }
    if w.decl(decl).kind() == DeclKind::Function {
        w.within(decl, |w| w.parameter(ExprId::UNKNOWN, Arity::Variadic));
        w.flag(decl, DeclFlags::VARIADIC);
    }
    ExprId::UNKNOWN
}

/// Lowers every branch. Those that are not likely to be compiled give way to namesakes in the one that is.
pub fn conditional(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (outer, mut is_taken) = (w.facts.condition, false);
    for branch in std::iter::successors(Some(node), |branch| branch.field("alternative")) {
        let head = branch.field("condition").or(branch.field("name"));
        let length = head.map_or("#else".len(), |head| head.range().end - branch.range().start);
        let directive =
            if branch.is("preproc_else") { "#else" } else { branch.text().get(..length).unwrap_or_default() };
        let words = directive.split(|c| !is_word_char(c)).skip_while(|word| word.is_empty()).skip(1).take(32);
        let own: Vec<&str> = words
            .filter(|word| {
                let text = w.facts.intern(word);
                w.defined(DeclId::FILE, text).is_some_and(|decl| !w.decl(decl).is(DeclFlags::UNLIKELY))
            })
            .collect();
        let is_likely = !is_taken && holds(directive, |name| own.contains(&name) || is_usually_defined(name));
        is_taken |= is_likely;
        w.facts.condition.unlikely = outer.unlikely || !is_likely;
        for child in branch.children().filter(|child| Some(*child) != head && child.field_name() != "alternative") {
            super::types::member(w, child);
        }
    }
    w.facts.condition = outer;
    ExprId::UNKNOWN
}
