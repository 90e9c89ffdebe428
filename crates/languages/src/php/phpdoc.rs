//! The types that doc comments state with `@var`, `@param` and `@return`.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{ExprId, Space};

use super::namespaces;

/// Real types are short, and each level of a longer one would be searched again.
const MAX_TYPE_BYTES: usize = 200;

/// A value of the type that a tag of a node's comment gives, for the variable of this name if the tag names one.
pub fn stated(w: &mut Walker<'_>, node: Node<'_>, tag: &str, variable: &str) -> ExprId {
    let comment = w.comment_of(node);
    let written = comment.match_indices(tag).take(64).find_map(|(at, _)| {
        let rest = comment[at + tag.len()..].strip_prefix([' ', '\t'])?.trim_ascii_start();
        let (written, after) = rest.split_at(top_level(rest, b" \t\r\n*").unwrap_or(rest.len()));
        let named = after.split_ascii_whitespace().next().filter(|word| word.starts_with('$') && !variable.is_empty());
        (named.map_or(tag != "@param", |named| named == variable) && written.len() < MAX_TYPE_BYTES).then_some(written)
    });
    written.map_or(ExprId::UNKNOWN, |written| value(w, written))
}

/// The first of some marks that is outside all brackets.
fn top_level(text: &str, marks: &[u8]) -> Option<usize> {
    let mut depth = 0;
    text.bytes().take(MAX_TYPE_BYTES + 1).position(|byte| {
        depth += i32::from(b"<({".contains(&byte)) - i32::from(b">)}".contains(&byte));
        depth == 0 && marks.contains(&byte)
    })
}

fn value(w: &mut Walker<'_>, written: &str) -> ExprId {
    let written = written.trim_ascii().trim_start_matches('?');
    if let Some(at) = top_level(written, b"|&") {
        let sides = [value(w, &written[..at]), value(w, &written[at + 1..])];
        return w.both(&sides);
    }
    if let Some(item) = written.strip_suffix("[]") {
        let item = value(w, item);
        return w.builtin("Array", &[item]);
    }
    let (name, arguments) = written.strip_suffix('>').and_then(|open| open.split_once('<')).unwrap_or((written, ""));
    if matches!(name, "array" | "list" | "iterable" | "non-empty-array" | "non-empty-list") {
        let item = value(w, top_level(arguments, b",").map_or(arguments, |comma| &arguments[comma + 1..]));
        return w.builtin("Array", &[item]);
    }
    // A lone capital, or one that starts with `T` and another, is a template's parameter.
    let is_template =
        name.len() == 1 || name.strip_prefix('T').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_class =
        name.starts_with(|c: char| c.is_uppercase() || c == '\\') || matches!(name, "self" | "static" | "$this");
    if !is_class || is_template {
        return ExprId::UNKNOWN;
    }
    let class = namespaces::meaning(w, name, Space::TYPE);
    w.instance(class)
}

/// Lowers a written type. The comment says more where that is missing, a bare array or a wider class.
pub fn refine(w: &mut Walker<'_>, written: Option<Node<'_>>, node: Node<'_>, tag: &str, variable: &str) -> ExprId {
    let (declared, stated) = (w.lower_type(written), stated(w, node, tag, variable));
    let known: Vec<ExprId> = [stated, declared].into_iter().filter(|value| value.is_known()).collect();
    w.both(&known)
}
