//! Reads a unified diff, and finds the symbols that it touches.

use codegraph_facts::FileId;
use codegraph_index::{NodeId, View};

use crate::relations::symbol_at;
use crate::removed::defined_name;

/// One file of a patch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub deleted: bool,
    /// The lines of the new text that were added.
    pub added: Vec<u32>,
    /// The lines of the new text before which something was removed.
    pub removed_before: Vec<u32>,
    /// The names that removed lines defined, as far as their shape tells.
    pub removed_names: Vec<String>,
}

pub fn parse(patch: &str) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    let (mut old_path, mut line, mut old_left, mut new_left) = (String::new(), 0u32, 0u32, 0u32);
    for text in patch.trim_start_matches('\u{feff}').lines() {
        // Counting a hunk's lines is the only way to tell an added `++ x` from a header.
        if let Some(change) = changes.last_mut().filter(|_| old_left > 0 || new_left > 0) {
            let (old, new) = match text.as_bytes().first() {
                Some(b'+') => (0, 1),
                Some(b'-') => (1, 0),
                Some(b'\\') => (0, 0),
                _ => (1, 1),
            };
            if (old, new) == (1, 0) {
                change.removed_names.extend(defined_name(&text[1..], &change.path).map(str::to_owned));
            }
            match (old, new) {
                (0, 1) => change.added.push(line),
                (1, 0) if change.removed_before.last() != Some(&line) => change.removed_before.push(line),
                _ => {}
            }
            (old_left, new_left) = (old_left.saturating_sub(old), new_left.saturating_sub(new));
            line = line.saturating_add(new);
        } else if let Some(path) = text.strip_prefix("--- ") {
            old_path = header_path(path);
        } else if let Some(path) = text.strip_prefix("+++ ").map(header_path) {
            let deleted = path == "/dev/null";
            changes.push(Change { path: if deleted { old_path.clone() } else { path }, deleted, ..Change::default() });
        } else if let Some(ranges) = text.strip_prefix("@@ ") {
            let mut ranges = ranges.split(' ').map(|range| {
                let range = range.trim_start_matches(['-', '+']);
                let (start, count) = range.split_once(',').unwrap_or((range, "1"));
                (start.parse().unwrap_or(0u32), count.parse().unwrap_or(0u32))
            });
            (_, old_left) = ranges.next().unwrap_or_default();
            (line, new_left) = ranges.next().unwrap_or_default();
            // An empty range names the line before it.
            line = line.saturating_add(u32::from(new_left == 0));
        }
    }
    changes
}

/// Takes off git's `a/` or `b/`, its quoting, and a date after a tab.
fn header_path(text: &str) -> String {
    let text = text.split('\t').next().unwrap_or_default();
    let path = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).map_or_else(|| text.to_owned(), unquote);
    path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(&path).to_owned()
}

fn unquote(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', other, ..] => (other, 2),
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The innermost symbols around a change, in the order of the file. Code outside them counts as the file's own.
pub fn touched(view: &View, file: FileId, change: &Change) -> Vec<NodeId> {
    let source = crate::Sources::new(view).of(file);
    let is_code = |line: &&u32| !crate::excerpt::is_remark(source.line(**line));
    let added = change.added.iter().filter(is_code).map(|&line| symbol_at(view, file, line));
    // Lines that were only removed belong to what went before them, unless they were a whole definition.
    let removed = change.removed_before.iter().filter(|line| change.added.binary_search(line).is_err());
    let removed = removed.map(|&line| {
        let before = symbol_at(view, file, line.saturating_sub(1));
        let closed = view.symbol(before).end_line < line && source.line(line.saturating_sub(1)).trim().starts_with('}');
        view.parent(before).filter(|_| closed).unwrap_or(before)
    });
    let mut ids: Vec<NodeId> = added.chain(removed).collect();
    ids.sort_by_key(|&id| view.node(id).symbol);
    ids.dedup();
    ids
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hunks_are_counted_and_paths_unquoted() {
        let patch = "--- \"a/caf\\303\\251.py\"\r\n+++ \"b/caf\\303\\251.py\"\r\n@@ -1,2 +1,3 @@\r\n x\r\n-y\r\n+++ z\r\n+w\r\n\
                     @@ -9 +9,0 @@\n-gone\n--- a/old.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
        let changes = parse(patch);
        assert_eq!(
            changes[0],
            Change {
                path: "café.py".into(),
                deleted: false,
                added: vec![2, 3],
                removed_before: vec![2, 10],
                removed_names: Vec::new()
            }
        );
        assert_eq!((changes[1].path.as_str(), changes[1].deleted, changes.len()), ("old.py", true, 2));
    }
}
