//! Rewrites the macros of Apple's frameworks and of projects, which stand where the grammar expects none.

use std::ops::Range;

use crate::c::tokens::{self, Kind, blank};
use crate::shared::text::is_shouted;

pub fn prepare(source: &str) -> Option<String> {
    let mut text = source.as_bytes().to_vec();
    crate::c::straighten(&mut text);
    let (mut at, mut previous, mut in_declaration, mut depth) = (0, b';', false, 0_usize);
    while let Some(token) = tokens::next(&text, at) {
        let word = source.get(token.range.clone()).filter(|_| token.kind == Kind::Word).unwrap_or_default();
        let end = arguments_end(&text, token.range.end);
        let next = tokens::next(&text, end).map(|next| next.kind);
        at = token.range.end;
        if word.starts_with("NS_") && (word.ends_with("_ENUM") || word.ends_with("_OPTIONS")) && end > at {
            as_enum(&mut text, token.range.start..end);
            at = end;
        } else if word.starts_with("RCT_") && word.ends_with("_METHOD") && !word.contains("EXTERN") && end > at {
            as_method(&mut text, token.range.start..end, word.contains("REMAP"));
            at = end;
        } else if word == "RCT_EXPORT_MODULE" {
            let end = end + usize::from(text.get(end) == Some(&b';'));
            blank(&mut text[token.range.start..end]);
            at = end;
        } else if depth == 0 && is_annotation(word, previous, next, in_declaration) {
            blank(&mut text[token.range.start..end]);
            at = end;
        } else {
            match token.kind {
                Kind::Mark(b'{') => (depth, in_declaration) = (depth + 1, false),
                Kind::Mark(b'}') => depth = depth.saturating_sub(1),
                Kind::Mark(b';') => in_declaration = false,
                Kind::Directive => {
                    tokens::blank_comments(&mut text[token.range]);
                    continue;
                }
                _ => {
                    in_declaration |=
                        word == "property" || previous == b';' && matches!(token.kind, Kind::Mark(b'-' | b'+'))
                }
            }
            previous = if let Kind::Mark(mark) = token.kind { if mark == b'}' { b';' } else { mark } } else { b'a' };
        }
    }
    String::from_utf8(text).ok()
}

/// A macro in capitals is an annotation before an `@` keyword or a method, or after a declaration's name.
fn is_annotation(word: &str, previous: u8, next: Option<Kind>, in_declaration: bool) -> bool {
    let is_known = ["NS_", "API_", "CF_", "UI_APPEARANCE", "__deprecated", "__attribute__"]
        .iter()
        .any(|start| word.starts_with(start));
    let is_macro = is_shouted(word) && word.contains('_');
    is_known
        || matches!(word, "__nullable" | "__nonnull" | "__kindof" | "IBOutlet" | "IBInspectable")
        || is_macro && (word.ends_with("_EXPORT") || word.ends_with("_EXTERN") || word.ends_with("_INLINE"))
        || is_macro && matches!(next, None | Some(Kind::Mark(b'@' | b'-' | b'+')))
        || is_macro && previous == b'a' && in_declaration
}

/// The offset after the parentheses that follow a word at once, if there are any.
fn arguments_end(text: &[u8], word_end: usize) -> usize {
    /// Longer ones are code.
    const MAX_ARGUMENTS: usize = 600;
    let mut depth = 0;
    let close = text[word_end..].iter().take(MAX_ARGUMENTS).position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth <= 0
    });
    close.filter(|_| text.get(word_end) == Some(&b'(')).map_or(word_end, |close| word_end + close + 1)
}

/// Turns React Native's `RCT_EXPORT_METHOD(name:…)` into `- (void) name:…`. A remapped one has another name first.
fn as_method(text: &mut [u8], call: Range<usize>, is_remapped: bool) {
    let before = text[call.clone()].iter().position(|&byte| byte == if is_remapped { b',' } else { b'(' });
    blank(&mut text[call.start..=call.start + before.unwrap_or(0)]);
    text[call.end - 1] = b' ';
    text[call.start..][.."- (void)".len()].copy_from_slice(b"- (void)");
}

/// Turns `typedef NS_ENUM(Type, Name)` into `enum Name`.
fn as_enum(text: &mut [u8], call: Range<usize>) {
    let name = text[call.clone()]
        .iter()
        .rposition(|&byte| byte == b',' || byte == b'(')
        .map_or(call.end, |at| call.start + at + 1);
    let before = text[..call.start].trim_ascii_end();
    let start = before.strip_suffix(b"typedef").map_or(call.start, <[u8]>::len);
    blank(&mut text[start..name]);
    text[call.end - 1] = b' ';
    text[start..start + "enum".len()].copy_from_slice(b"enum");
}
