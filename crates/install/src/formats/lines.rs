//! Adds and removes whole lines, so that the one undoes the other.

use std::ops::Range;

pub fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Each line with its offset, and with its line end.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').map(move |line| (line.as_ptr() as usize - text.as_ptr() as usize, line))
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Whether a line of TOML or YAML holds more than a comment.
pub fn has_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// Puts lines at the start of a line or at the end. A text that ends without a line end still does.
pub fn insert(text: &str, at: usize, lines: &str) -> String {
    let (before, end) = (&text[..at], line_end(text));
    let (lead, tail) = if before.is_empty() || before.ends_with('\n') { ("", end) } else { (end, "") };
    [before, lead, &lines.replace('\n', end), tail, &text[at..]].concat()
}

pub fn remove(text: &str, lines: Range<usize>) -> String {
    let before = &text[..lines.start];
    let before = if text[lines.clone()].ends_with('\n') { before } else { without_line_end(before) };
    [before, &text[lines.end..]].concat()
}

/// Adds a paragraph at the end.
pub fn append(text: &str, lines: &str) -> String {
    insert(text, text.len(), &if text.is_empty() { lines.to_owned() } else { format!("\n{lines}") })
}

/// Removes a paragraph with the empty line before it.
pub fn detach(text: &str, lines: Range<usize>) -> String {
    let above = without_line_end(&text[..lines.start]);
    remove(text, if above.ends_with('\n') { above.len() } else { lines.start }..lines.end)
}

pub fn without_line_end(text: &str) -> &str {
    text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text)
}
