//! A rough lexer, for the rewriting that is done before parsing.

use std::ops::Range;

use crate::shared::text::quoted_length;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Literal,
    /// A whole preprocessor line, with its continuations.
    Directive,
    Mark(u8),
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

/// The next token at or after `at`. Comments are passed over.
pub fn next(text: &[u8], mut at: usize) -> Option<Token> {
    loop {
        at += text.get(at..)?.iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &text[at..];
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || *byte >= 0x80;
        let (kind, length) = match rest {
            [b'/', b'/' | b'*', ..] => {
                at += comment_length(rest);
                continue;
            }
            [b'#', ..] => (Kind::Directive, directive_length(rest)),
            [b'R', b'"', ..] => (Kind::Literal, raw_string_length(rest)),
            [b'"' | b'\'', ..] => (Kind::Literal, quoted_length(rest)),
            [b'0'..=b'9', ..] => {
                (Kind::Literal, rest.iter().take_while(|byte| is_word(byte) || **byte == b'\'').count())
            }
            [first, ..] if is_word(first) => (Kind::Word, rest.iter().take_while(|byte| is_word(byte)).count()),
            _ => (Kind::Mark(rest[0]), 1),
        };
        return Some(Token { kind, range: at..at + length });
    }
}

fn comment_length(rest: &[u8]) -> usize {
    match rest[1] {
        b'*' => {
            memchr::memchr_iter(b'/', rest).find(|&at| at > 2 && rest[at - 1] == b'*').map_or(rest.len(), |at| at + 1)
        }
        _ => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
    }
}

fn directive_length(rest: &[u8]) -> usize {
    let mut at = 0;
    while let Some(found) = rest.get(at..).and_then(|ahead| memchr::memchr3(b'\n', b'/', b'"', ahead)) {
        at += found;
        match &rest[at..] {
            [b'\n', ..] if !rest[..at].ends_with(b"\\") && !rest[..at].ends_with(b"\\\r") => return at,
            [b'/', b'/' | b'*', ..] => at += comment_length(&rest[at..]),
            [b'"', ..] => at += quoted_length(&rest[at..]),
            _ => at += 1,
        }
    }
    rest.len()
}

fn raw_string_length(rest: &[u8]) -> usize {
    let Some(open) = rest.iter().take(19).position(|&byte| byte == b'(') else { return 1 };
    let close = [b")", &rest[2..open], b"\""].concat();
    memchr::memmem::find(rest, &close).map_or(rest.len(), |at| at + close.len())
}

/// Replaces text by spaces, and keeps its lines.
pub fn blank(text: &mut [u8]) {
    text.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// The grammar ends a macro's body at its first comment, so those go. Their line continuations stay.
pub fn blank_comments(directive: &mut [u8]) {
    let mut at = 0;
    while let Some(found) = directive.get(at..).and_then(|ahead| memchr::memchr2(b'/', b'"', ahead)) {
        at += found;
        let rest = &mut directive[at..];
        at += match rest {
            [b'/', b'*', ..] => {
                let length = comment_length(rest);
                let goes_on = !rest[length..].trim_ascii().is_empty();
                for index in (0..length).filter(|_| goes_on) {
                    rest[index] = if rest[index] == b'\n' {
                        b'\n'
                    } else if rest.get(index + 1) == Some(&b'\n') {
                        b'\\'
                    } else {
                        b' '
                    };
                }
                length
            }
            [b'"', ..] => quoted_length(rest),
            _ => 1,
        };
    }
}
