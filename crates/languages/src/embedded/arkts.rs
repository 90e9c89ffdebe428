//! ArkTS, which is TypeScript with `struct` components and blocks of children after a call.

use codegraph_extract::Syntax;

use super::components::typed;
use super::markup::balanced;
use crate::language::Language;
use crate::shared::text::{is_word_char, words};
use crate::typescript::{CODE, SYNTAX, TYPES};

pub static ARKTS: Language = typed("arkts", &["ets"], &ARKTS_SYNTAX, None);

static ARKTS_SYNTAX: Syntax = Syntax { roles: &[CODE, TYPES], prepare: Some(prepare), ..SYNTAX };

/// A component's arguments are short, and a search for their end must be too.
const MAX_ARGUMENTS: usize = 2000;

/// Turns `struct` into `class`, and `Row() { … } .width(1)` into `Row();{ … }_.width(1)`.
fn prepare(source: &str) -> Option<String> {
    let (bytes, mut text) = (source.as_bytes(), source.as_bytes().to_vec());
    for (start, word) in words(source) {
        let (before, end) = (source[..start].trim_end_matches([' ', '\t']), start + word.len());
        let is_declaration = || source[end..].starts_with(' ') && source[end..].trim_start().starts_with(is_word_char);
        if word == "struct" && is_declaration() {
            text[start..end].copy_from_slice(b"class ");
        } else if word.starts_with(char::is_uppercase) && before.ends_with(['\n', '{']) && bytes.get(end) == Some(&b'(')
        {
            let close = end + balanced(&bytes[end..bytes.len().min(end + MAX_ARGUMENTS)], *b"()");
            let is_method = before.trim_end().ends_with("@Builder");
            if bytes[close..].starts_with(b") {") && !is_method {
                text[close + 1] = b';';
            }
        }
    }
    // An attribute after a block, or first in one, needs something to be called on.
    for dot in memchr::memchr_iter(b'.', bytes).filter(|&dot| bytes.get(dot + 1).is_some_and(u8::is_ascii_alphabetic)) {
        let before = bytes[..dot].trim_ascii_end();
        match (before.last(), bytes[..dot].last()) {
            (Some(b'}' | b'{'), Some(b' ' | b'\t')) => text[dot - 1] = b'_',
            (Some(b'}'), Some(b'}')) if !bytes[..dot - 1].rsplit(|&it| it == b'\n').next()?.contains(&b'{') => {
                text[dot] = b' '
            }
            _ => {}
        }
    }
    String::from_utf8(text).ok()
}
