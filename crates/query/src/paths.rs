//! Finds the indexed files that a user's path means.

use codegraph_facts::{FileId, words};
use codegraph_index::View;

/// Puts a path in the index's form: forward slashes, and no `.` or empty parts.
pub fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// Whether `path` is `folder` or lies below it. Everything lies below the empty path.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether `suffix` is the last whole parts of `path`, in any letter case.
pub fn ends_with(path: &str, suffix: &str) -> bool {
    let Some(start) = path.len().checked_sub(suffix.len()) else { return false };
    let path = path.as_bytes();
    path[start..].eq_ignore_ascii_case(suffix.as_bytes()) && (start == 0 || path[start - 1] == b'/')
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders above a path, from the nearest to the root.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |it| (!it.is_empty()).then(|| folder(it))).skip(1)
}

/// What a module is called: its file's name without extensions, or its folder's for `index.ts` and the like.
pub fn module_name(path: &str) -> &str {
    match file_name(path).split('.').next().unwrap_or_default() {
        "__init__" | "index" | "mod" if path.contains('/') => file_name(folder(path)),
        stem => stem,
    }
}

/// The file at a path, or else all whose paths end with it.
pub fn files_ending_with(view: &View, path: &str) -> Vec<FileId> {
    let path = normalize(path);
    if let Some(file) = view.file_at(&path) {
        return vec![file.id];
    }
    let mut found = files_named_like(view, &path);
    found.retain(|&file| ends_with(view.path(file), &path));
    found
}

/// The files that share the most last parts with a path from another machine, as in a stack trace.
pub fn files_resembling(view: &View, path: &str) -> (Vec<FileId>, usize) {
    let path = normalize(path);
    let shared = |file| view.path(file).rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count();
    let mut found = files_named_like(view, &path);
    let most = found.iter().map(|&file| shared(file)).max().unwrap_or(0);
    found.retain(|&file| most > 0 && shared(file) == most);
    (found, most)
}

/// By path, some files that include all with this one's name.
fn files_named_like(view: &View, path: &str) -> Vec<FileId> {
    let name = file_name(path);
    let Some((stem, _)) = name.rsplit_once('.') else { return Vec::new() };
    // A word of the name narrows the files down without reading every path.
    let mut found: Vec<FileId> = match words::terms_of(stem).last() {
        Some(&term) => view.postings(term).filter(|it| it.presence.in_path()).map(|it| it.file).collect(),
        None => view.files().iter().map(|file| file.id).collect(),
    };
    found.retain(|&file| ends_with(view.path(file), name));
    found.sort_by_key(|&file| view.path(file));
    found
}

/// The files that a path means, whether it names a folder, a file, or the end of either.
pub fn files_under(view: &View, path: &str) -> Vec<FileId> {
    let (path, all) = (normalize(path), view.files());
    let select = |keep: &dyn Fn(&str) -> bool| all.iter().filter(|it| keep(it.path)).map(|it| it.id).collect();
    let found: Vec<FileId> = select(&|other| is_within(other, &path));
    if found.is_empty() { select(&|other| holds(other, &path)) } else { found }
}

/// Whether `part` is some run of whole parts of `path`.
pub fn holds(path: &str, part: &str) -> bool {
    ends_with(path, part) || path.match_indices('/').any(|(at, _)| ends_with(&path[..at], part))
}

/// The deepest folder that holds both.
pub fn common_folder<'a>(a: &'a str, b: &str) -> &'a str {
    std::iter::successors(Some(a), |a| Some(folder(a))).find(|a| is_within(b, a)).unwrap_or_default()
}
