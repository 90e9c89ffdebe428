//! Rewrites conditional directives, which may stand anywhere, so that the code parses.

use std::ops::Range;

use crate::c::tokens::blank;

/// Deeper groups keep all their branches, or the same text would be blanked again for each level.
const MAX_NESTING: usize = 32;

/// Keeps the branches that are whole declarations or statements, and else one of them.
pub fn prepare(source: &str) -> Option<String> {
    let mut text = source.to_ascii_lowercase().into_bytes();
    // For each open group: where its current branch starts, and whether an earlier one was kept.
    let mut groups: Vec<(usize, bool)> = Vec::new();
    let mut at = 0;
    while let Some(directive) = next_directive(&text, at) {
        at = directive.end;
        let starts = |word: &str| text[directive.start + 2..].starts_with(word.as_bytes());
        let (opens, continues) = (starts("if") && !starts("ifend"), starts("else"));
        if (continues || starts("endif") || starts("ifend"))
            && let Some((start, is_taken)) = groups.pop()
        {
            let code = text[start..directive.start].trim_ascii();
            let is_empty = code.is_empty();
            if is_taken && groups.len() < MAX_NESTING && !is_whole(code) {
                blank(&mut text[start..directive.start]);
            }
            groups.extend(continues.then_some((at, is_taken || !is_empty)));
        }
        groups.extend(opens.then_some((at, false)));
        blank(&mut text[directive]);
    }
    // The grammar wants something to raise.
    for found in memchr::memmem::find_iter(&text, b" raise;").collect::<Vec<_>>() {
        blank(&mut text[found..found + " raise".len()]);
    }
    // Nor does it know the path that a program gives for a unit.
    for found in memchr::memmem::find_iter(&text, b" in '").collect::<Vec<_>>() {
        let length = memchr::memchr2(b'\'', b'\n', &text[found + 5..]).map_or(0, |inside| inside + 6);
        if text[found..found + length].ends_with(b".pas'") {
            blank(&mut text[found..found + length]);
        }
    }
    String::from_utf8(text).ok()
}

/// Whether code can stand beside another branch: it ends a statement, and opens no block or clause that it leaves open.
fn is_whole(code: &[u8]) -> bool {
    /// A longer branch is hardly a piece of a construct, and nested ones must not be read again and again.
    const MAX_EXAMINED: usize = 2000;
    let words = || code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    let count = |wanted: &[&str]| words().filter(|word| wanted.iter().any(|one| one.as_bytes() == *word)).count();
    code.ends_with(b";")
        && (code.len() > MAX_EXAMINED
            || count(&["begin", "try", "case", "record"]) <= count(&["end"])
                && count(&["uses"]) == 0
                && (code.contains(&b':') || code.contains(&b'(') || count(&["end"]) > 0)
                && (count(&["procedure", "function"]) == 0
                    || count(&["begin", "record", "class"]) > 0 && count(&["end"]) > 0))
}

fn next_directive(text: &[u8], at: usize) -> Option<Range<usize>> {
    let start = at + memchr::memmem::find(&text[at..], b"{$")?;
    Some(start..start + memchr::memchr(b'}', &text[start..])? + 1)
}
