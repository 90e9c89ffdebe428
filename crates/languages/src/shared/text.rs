//! Finds calls in text that no grammar can parse, such as the body of a macro.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{EdgeKind, Expr, ExprId, Space};

/// Records each `name(` of a node's text as a call with unknown arguments. `skips` names what is never one.
pub fn scan_calls(w: &mut Walker<'_>, node: Node<'_>, skips: impl Fn(&str) -> bool) {
    let (text, offset) = (node.text(), node.range().start);
    for (start, word) in words(text) {
        let (before, after) = (text[..start].trim_ascii_end(), &text[start + word.len()..]);
        let is_defined = before.ends_with(['$', '#']) || before.strip_suffix("fn").is_some_and(ends_token);
        let is_called = after.trim_ascii_start().starts_with('(') || is_generic_call(after);
        if !is_called || is_defined || skips(word) {
            continue;
        }
        let name = w.facts.intern(word);
        let callee = match owner_before(w, before) {
            Some(owner) => w.add(Expr::Member(owner, name, Space::TERM)),
            None if before.ends_with('.') || before.ends_with("->") => ExprId::UNKNOWN,
            None => w.peek(word, Space::TERM),
        };
        let any = w.add(Expr::Spread(ExprId::UNKNOWN));
        let call = w.group(|arguments| Expr::Call(callee, arguments), &[any]);
        w.refer_at(EdgeKind::Calls, name, offset + start, call);
    }
}

/// What the path at the end of a text leads to, if the text ends with `::`. Type arguments are passed over.
fn owner_before(w: &mut Walker<'_>, mut text: &str) -> Option<ExprId> {
    let mut names = Vec::new();
    while let Some(rest) = text.strip_suffix("::").filter(|_| names.len() < 16) {
        let rest = without_type_arguments(rest);
        text = rest.trim_end_matches(is_word_char);
        names.push(&rest[text.len()..]);
    }
    let first = match names.pop()? {
        "crate" => w.module("crate"),
        name if name.is_empty() || text.ends_with('$') => ExprId::UNKNOWN,
        name => w.peek(name, Space::TYPE),
    };
    Some(names.into_iter().rev().fold(first, |owner, name| w.implied_member(owner, name, Space::TYPE)))
}

fn without_type_arguments(text: &str) -> &str {
    let mut depth = 0;
    let open = text.bytes().rev().take(200).position(|byte| {
        depth += i32::from(byte == b'>') - i32::from(byte == b'<');
        depth <= 0
    });
    open.filter(|_| text.ends_with('>')).map_or(text, |back| text[..text.len() - back - 1].trim_end_matches("::"))
}

/// Lowers what the parser could not fit together. A name before a parenthesis there is kept as a possible call.
pub fn recover(w: &mut Walker<'_>, error: Node<'_>) -> ExprId {
    for piece in error.children() {
        let is_called = piece.first().is_none()
            && piece.kind().ends_with("identifier")
            && w.source().get(piece.range().end..).is_some_and(|after| after.starts_with('('));
        if is_called {
            w.refer(EdgeKind::Calls, piece, ExprId::UNKNOWN);
        } else {
            w.lower(piece);
        }
    }
    ExprId::UNKNOWN
}

/// Whether a text may hold a call at all.
pub fn has_call(text: &str) -> bool {
    memchr::memchr_iter(b'(', text.as_bytes()).any(|at| text[..at].ends_with(|c| is_word_char(c) || c == '>'))
}

/// Whether a text starts with type arguments and then a call's.
fn is_generic_call(after: &str) -> bool {
    let Some(arguments) = after.trim_start_matches("::").strip_prefix('<') else { return false };
    let mut depth = 1;
    let close = arguments.bytes().take(200).take_while(|byte| !b";{}=".contains(byte)).position(|byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    });
    close.is_some_and(|close| arguments[close + 1..].starts_with('('))
}

fn ends_token(text: &str) -> bool {
    !text.ends_with(is_word_char)
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The identifiers outside strings and comments, with their offsets.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, &text[at..]);
            let first = rest.chars().next()?;
            at += match first {
                '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
                '/' if rest.starts_with("/*") => rest.find("*/").unwrap_or(rest.len()),
                '"' if !text[..start].ends_with('\'') => quoted_length(rest.as_bytes()),
                _ if is_word_char(first) => rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            if is_word_char(first) && !first.is_ascii_digit() {
                return Some((start, &text[start..at]));
            }
        }
    })
}

/// The length of the literal that starts a text, up to the end of its line if it is not closed.
pub fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\\' => at += if text[at..].starts_with(b"\\\r\n") { 3 } else { 2 },
            b'\n' => return at,
            _ if byte == text[0] => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}

/// `user_list` and `user-list` as `UserList`.
pub fn pascal_case(name: &str) -> String {
    let capitalized = |word: &str| -> String {
        word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
    };
    name.split(['_', '-']).map(capitalized).collect()
}

/// A string literal without its quotes.
pub fn unquoted(literal: &str) -> &str {
    literal.trim_matches(['"', '\'', '`'])
}

/// Whether a name is written as constants and macros are.
pub fn is_shouted(name: &str) -> bool {
    name.len() > 1 && name.bytes().any(|byte| byte.is_ascii_uppercase()) && !name.contains(char::is_lowercase)
}
