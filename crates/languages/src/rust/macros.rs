//! Macros. They are not expanded, but what is passed to one is read as code wherever it parses as code.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{
    BindingFlags, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags,
};

use super::{attributes, items, uses};
use crate::shared::text::{has_call, is_word_char, scan_calls};

/// The package of all top-level macros, which `#[macro_use]` makes visible by their bare names.
pub const MACROS: &str = "macro_rules";

const KEYWORDS: [&str; 15] =
    ["if", "match", "while", "for", "in", "return", "let", "mut", "pub", "fn", "cfg", "not", "all", "any", "allow"];

fn macros_scope(w: &mut Walker<'_>) -> DeclId {
    let name = w.facts.intern(MACROS);
    w.defined(DeclId::FILE, name).unwrap_or_else(|| {
        let scope = w.facts.declare(codegraph_facts::Decl::new(DeclKind::Namespace, name, DeclId::FILE));
        w.bind_extension(scope, MACROS);
        w.remember(DeclId::FILE, name, scope);
        scope
    })
}

pub fn definition(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name") else { return ExprId::UNKNOWN };
    let decl = items::define(w, NodeKind::Function, name, node);
    w.mark(decl, SymbolFlags::MACRO, true);
    w.mark(decl, SymbolFlags::EXPORTED, attributes::above(node).any(|(text, _)| text.starts_with("macro_export")));
    w.flag(decl, DeclFlags::VARIADIC);
    w.bind_decl(decl, Space::MACRO);
    if w.scope() == DeclId::FILE {
        let (scope, value) = (macros_scope(w), w.add(Expr::Decl(decl)));
        w.bind_in(scope, name.text(), value, Space::MACRO, BindingFlags::empty());
    }
    for body in node.children().filter_map(|rule| rule.field("right")) {
        // A macro that puts a `cfg` on each item passes that condition to all that it wraps.
        let lead = body.text().trim_start_matches(|c: char| c.is_whitespace() || "{($".contains(c));
        w.flag(decl, if attributes::rules_out(lead) { DeclFlags::UNLIKELY } else { DeclFlags::empty() });
        w.on_behalf_of(decl, |w| scan_calls(w, body, |word| KEYWORDS.contains(&word)));
    }
    ExprId::UNKNOWN
}

pub fn invocation(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(path), Some(tokens)) = (node.field("macro"), node.child("token_tree")) else { return ExprId::UNKNOWN };
    let name = path.field("name").unwrap_or(path);
    let before = w.facts.references.len();
    uses::path(w, path, None, Space::MACRO);
    if let Some(reference) = w.facts.references[before..].last_mut() {
        reference.set_kind(EdgeKind::Calls);
    }
    let inside = tokens.text().get(1..tokens.text().len().saturating_sub(1)).unwrap_or_default();
    let is_at_item_level = !w.in_function();
    let value = if is_at_item_level || holds_items(inside) {
        let outer = w.facts.condition;
        if is_at_item_level {
            let scope = macros_scope(w);
            let scope = w.add(Expr::Decl(scope));
            w.facts.condition.wrapper = w.implied_member(scope, name.text(), Space::MACRO);
        }
        let value = as_items(w, tokens, inside, name.text());
        w.facts.condition = outer;
        value
    } else if has_call(inside) || name.text() == "vec" || inside.contains("::") {
        as_arguments(w, tokens, inside, name.text()).or_else(|| as_statements(w, tokens, inside))
    } else {
        Some(ExprId::UNKNOWN)
    };
    let value = value.unwrap_or_else(|| {
        scan_calls(w, tokens, |word| KEYWORDS.contains(&word));
        ExprId::UNKNOWN
    });
    match name.text() {
        "vec" => w.builtin("Vec", &[value]),
        "format" => w.builtin("String", &[]),
        // By convention, these give what a result, an option or a poll holds, or else return or panic.
        name if name.split('_').any(|word| matches!(word, "ready" | "try" | "ok" | "some" | "unwrap")) => {
            let value = if name.contains("ready_ok") { w.unary(Expr::Unwrap, value) } else { value };
            w.unary(Expr::Unwrap, value)
        }
        "pin" | "dbg" | "addr_of" | "addr_of_mut" if !value.is_known() && inside.chars().all(is_word_char) => {
            w.peek(inside, Space::TERM)
        }
        "pin" | "dbg" | "addr_of" | "addr_of_mut" => value,
        _ => ExprId::UNKNOWN,
    }
}

fn holds_items(inside: &str) -> bool {
    let first = inside.trim_start().split(|c| !is_word_char(c)).next();
    matches!(first, Some("static" | "fn" | "struct" | "enum" | "impl" | "pub" | "use"))
        || inside.trim_start().starts_with("#[")
}

/// `None` if the text is not items. Errors are borne where it is mostly items, as a file's are.
fn as_items(w: &mut Walker<'_>, tokens: Node<'_>, inside: &str, name: &str) -> Option<ExprId> {
    let text = match name {
        "lazy_static" => inside.replace("static ref ", "static     "),
        // The last one needs no semicolon.
        "thread_local" => format!("{inside};"),
        "cfg_if" => inside.replace("if #[cfg", "   #[cfg").replace("} else", "}     "),
        _ => inside.to_owned(),
    };
    let lower = |w: &mut Walker<'_>, root: Node<'_>, has_error: bool| {
        let is_item = |child: &Node<'_>| child.kind().ends_with("_item") && !child.is("attribute_item");
        if has_error && !root.children().any(|child| is_item(&child)) {
            return None;
        }
        if name == "cfg_if" {
            branches(w, root);
            return Some(ExprId::UNKNOWN);
        }
        let symbols = w.facts.symbols.len();
        w.lower(root);
        if name == "thread_local" {
            wrap_statics(w, symbols);
        }
        Some(ExprId::UNKNOWN)
    };
    w.embedded(tokens, (&text, 0), tokens.range().start + 1, lower).flatten()
}

/// The blocks of a `cfg_if!` hold items of the scope around it.
fn branches(w: &mut Walker<'_>, root: Node<'_>) {
    let (outer, mut is_taken) = (w.facts.condition, false);
    for statement in root.children() {
        let Some(block) = statement.child("block") else { continue };
        let is_ruled_out = statement.before().next().is_some_and(|attribute| attributes::rules_out(attribute.text()));
        w.facts.condition.unlikely = outer.unlikely || is_taken || is_ruled_out;
        is_taken |= !is_ruled_out;
        attributes::items(w, block);
    }
    w.facts.condition = outer;
}

fn wrap_statics(w: &mut Walker<'_>, first_symbol: usize) {
    for index in (0..w.facts.decls.len()).rev() {
        let decl = w.facts.decls[index];
        if decl.symbol.index() < first_symbol {
            break;
        }
        if decl.kind() == DeclKind::Variable && { decl.parent } == w.scope() {
            w.facts.decls[index].value = w.builtin("LocalKey", &[decl.value]);
        }
    }
}

/// Gives the value of the first argument.
fn as_arguments(w: &mut Walker<'_>, tokens: Node<'_>, inside: &str, name: &str) -> Option<ExprId> {
    const LEAD: &str = "f=[";
    let arguments = if name.ends_with("matches") { before_pattern(inside) } else { inside };
    let lower = |w: &mut Walker<'_>, root: Node<'_>, has_error: bool| {
        let list = root.first()?.first()?.field("right").filter(|_| !has_error)?;
        Some(w.lower_each(list.children()).first().copied().unwrap_or_default())
    };
    let text = format!("{LEAD}{arguments}\n];");
    w.embedded(tokens, (&text, LEAD.len()), tokens.range().start + 1, lower).flatten()
}

/// The first argument of a macro whose second is a pattern.
fn before_pattern(inside: &str) -> &str {
    let mut depth = 0;
    let end = inside.find(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    });
    &inside[..end.unwrap_or(inside.len())]
}

fn as_statements(w: &mut Walker<'_>, tokens: Node<'_>, inside: &str) -> Option<ExprId> {
    let text = format!("{{{}\n}}", arms_as_statements(inside));
    let lower = |w: &mut Walker<'_>, root: Node<'_>, has_error: bool| {
        let block = root.first()?.child("block").filter(|_| !has_error)?;
        // What the statements declare stays in scope after the macro.
        Some(attributes::items(w, block))
    };
    w.embedded(tokens, (&text, 1), tokens.range().start + 1, lower).flatten()
}

/// Turns the `a = b => c,` arms of a macro such as `select!` into the statements `a = b; c;`.
fn arms_as_statements(inside: &str) -> String {
    let (mut text, mut depth) = (inside.as_bytes().to_vec(), 0);
    for at in 0..text.len() {
        depth += i32::from(b"([{".contains(&text[at])) - i32::from(b")]}".contains(&text[at]));
        if depth == 0 && text[at..].starts_with(b"=>") {
            text[at..at + 2].copy_from_slice(b"; ");
        } else if depth == 0 && text[at] == b',' {
            text[at] = b';';
        }
    }
    String::from_utf8(text).unwrap_or_default()
}
