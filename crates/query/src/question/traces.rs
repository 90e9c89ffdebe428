//! The paths, stack frames and error messages in a report.

use codegraph_facts::{FileId, words};
use codegraph_index::{NodeId, View};

use super::mentions::chunks;
use crate::paths;
use crate::relations::{is_code, symbol_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub id: NodeId,
    /// Absent if the code has moved since the trace was made.
    pub line: Option<u32>,
}

const MAX_FRAMES: usize = 40;
const MAX_PATHS: usize = 400;
const MAX_MESSAGES: usize = 4;
const MAX_MESSAGE_BYTES: usize = 600;

/// The files that a text names, and its frames from the innermost out.
pub(super) fn read(view: &View, text: &str) -> (Vec<(FileId, f32)>, Vec<Frame>) {
    let (mut files, mut frames) = (Vec::<(FileId, f32)>::new(), Vec::new());
    let (mut previous, mut innermost_last, mut tried) = ("", false, 0);
    for line in text.lines() {
        for (at, chunk) in chunks(line).filter(|(_, chunk)| chunk.contains(['.', '/']) || chunk.contains("::")) {
            tried += 1;
            if tried > MAX_PATHS {
                break;
            }
            let path = chunk.split('#').next().unwrap_or(chunk);
            let found = files_meant(view, path);
            let number = line_number(&line[at + path.len()..]);
            let frame = number.and_then(|number| {
                let all = found.iter().map(|&file| frame(view, file, number, [line, previous]));
                all.min_by_key(|&(frame, is_named)| (!is_named, frame.line.is_none()))
                    .filter(|it| it.1 || found.len() == 1)
            });
            match frame {
                Some((frame, _)) => frames.push(frame),
                None if found.len() <= 4 => files.extend(found.iter().map(|&file| (file, 1.0 / found.len() as f32))),
                None => {}
            }
            innermost_last |= frame.is_some() && path.ends_with(".py");
        }
        previous = line;
    }
    if innermost_last {
        frames.reverse();
    }
    let mut distinct: Vec<Frame> = Vec::new();
    for frame in frames {
        if distinct.len() < MAX_FRAMES && distinct.iter().all(|known| known.id != frame.id) {
            distinct.push(frame);
        }
    }
    (files, distinct)
}

/// The files that a path from any machine, or a module's dotted name, may mean.
fn files_meant(view: &View, text: &str) -> Vec<FileId> {
    let (found, shared) = paths::files_resembling(view, text);
    let depth = text.split(['/', '\\']).count();
    // `/usr/lib/json/decoder.py` is not the project's `codec/decoder.py`.
    let is_whole = |&file: &FileId| shared > 1 || depth == 1 || !view.path(file).contains('/');
    if found.iter().any(is_whole) {
        return found.into_iter().filter(is_whole).collect();
    }
    let names = crate::lookup::parts(text);
    let module = |end: usize| {
        let term = words::terms_of(names[end - 1]).pop()?;
        let tail = names[end.saturating_sub(3)..end].join("/");
        let is_module = |path: &str| {
            let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
            paths::ends_with(
                if paths::module_name(path) == paths::file_name(stem) { stem } else { paths::folder(path) },
                &tail,
            )
        };
        let holders = view.postings(term).filter(|it| it.presence.in_path() && is_module(view.path(it.file)));
        Some(holders.map(|it| it.file).collect::<Vec<_>>()).filter(|files| !files.is_empty())
    };
    let mut found = (2..=names.len()).rev().take(3).find_map(module).unwrap_or_default();
    found.sort_by_key(|&file| view.path(file));
    found
}

/// The number in `:12`, `(12)`, `#L12`, `", line 12` or `" in name\n 12.`, right after a path.
fn line_number(after: &str) -> Option<u32> {
    let marks = [":", "(", "#L", "\", line ", ", line ", " line ", ":line "];
    let rest = marks
        .iter()
        .filter_map(|mark| after.strip_prefix(mark))
        .find(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    match rest {
        Some(rest) => rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())].parse().ok(),
        None => after.starts_with("\" in ").then_some(0),
    }
}

/// Lines drift, so a function that the frame names counts for more than its line. Says whether one was named.
fn frame(view: &View, file: FileId, line: u32, texts: [&str; 2]) -> (Frame, bool) {
    let named_in = |text: &str| {
        let names = chunks(text).filter_map(|(at, chunk)| {
            let is_path = chunk.contains(['/', '\\']) && !text[at + chunk.len()..].starts_with(['(', '.']);
            crate::lookup::parts(chunk).pop().filter(|_| !is_path)
        });
        let ids = names.take(12).flat_map(|name| view.named(name));
        let ids = ids.filter(|&id| view.node(id).file == file && is_code(view.node(id).kind));
        ids.min_by_key(|&id| {
            (line.abs_diff(line.max(view.symbol(id).start_line).min(view.symbol(id).end_line)), view.node(id).symbol)
        })
    };
    // Go and Rust name the function on the line before its path.
    let named = named_in(texts[0]).or_else(|| named_in(texts[1]).filter(|_| texts[0].split_whitespace().count() <= 2));
    let id = named.unwrap_or_else(|| symbol_at(view, file, line));
    let symbol = view.symbol(id);
    (
        Frame { id, line: Some(line).filter(|line| (symbol.start_line..=symbol.end_line).contains(line)) },
        named.is_some(),
    )
}

/// What follows `SomeError:`, what is quoted, and the first line, which may be nothing but the message.
pub(super) fn messages(text: &str) -> Vec<&str> {
    let after_label = text.lines().filter_map(|line| {
        let is_label = |label: &str| {
            let label = label.rsplit(' ').next().unwrap_or(label).to_ascii_lowercase();
            ["error", "exception", "warning", "panic", "fatal"].iter().any(|kind| label.contains(kind))
        };
        line.match_indices(": ").find(|&(at, _)| is_label(&line[..at])).map(|(at, _)| &line[at + 2..])
    });
    let quoted = text.lines().flat_map(|line| line.split(['"', '“', '”', '`']).skip(1).step_by(2));
    let title = text.lines().next().filter(|line| !line.contains("(most recent call last)"));
    let mut found: Vec<&str> = Vec::new();
    for message in after_label.chain(quoted).chain(title).map(str::trim) {
        let is_sentence = message.len() <= MAX_MESSAGE_BYTES && (2..60).contains(&message.split_whitespace().count());
        if is_sentence && found.len() < MAX_MESSAGES && !found.contains(&message) {
            found.push(message);
        }
    }
    found
}
