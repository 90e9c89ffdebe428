//! Project-relative paths, which have `/` between their parts on every host. The root is the empty path.

use codegraph_resolve::{Files, Source, Target};

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path without its file ending.
pub fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(path, |(_, ending)| &path[..path.len() - ending.len() - 1])
}

/// The folders around a path, innermost first, down to the root.
pub fn folders(path: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

/// `None` if the result would be outside the project.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut joined = String::with_capacity(folder.len() + relative.len() + 12);
    joined.push_str(folder);
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(self::folder(&joined).len()),
            _ if joined.is_empty() => joined.push_str(part),
            _ => joined.extend(["/", part]),
        }
    }
    (!relative.starts_with('/')).then_some(joined)
}

/// A name directly inside a folder.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// Of several files, the first of those that share most folders with `from`.
pub fn nearest<'a>(from: &str, files: impl IntoIterator<Item = Source<'a>>) -> Option<Source<'a>> {
    files.into_iter().min_by_key(|file| std::cmp::Reverse(codegraph_resolve::shared_folders(from, file.path())))
}

/// Labels a file with its name, for [`by_ending`].
pub fn label_by_name(path: &str, _: codegraph_facts::Facts<'_>, label: &mut dyn FnMut(&str)) {
    label(file_name(path));
}

/// The nearest file whose path ends with the written one, for languages whose search path is set outside the source.
pub fn by_ending<'a>(files: &mut dyn Files<'a>, from: Source<'a>, written: &str) -> Option<Source<'a>> {
    let ends_so = |file: &Source<'a>| {
        file.path() != from.path()
            && file.path().strip_suffix(written).is_some_and(|root| root.is_empty() || root.ends_with('/'))
    };
    let mut found = files.labelled(file_name(written));
    found.retain(ends_so);
    found.sort_by_key(|file| file.path().len());
    nearest(from.path(), found)
}

/// The file at a path from the folder of another.
pub fn beside<'a>(files: &mut dyn Files<'a>, from: Source<'a>, relative: &str) -> Option<Source<'a>> {
    files.file(&join(folder(from.path()), relative)?)
}

/// An import that finds no file leaves the project.
pub fn target(found: Option<Source<'_>>) -> Target<'_> {
    found.map_or(Target::Foreign, Target::File)
}

/// A script's path to another starts with something that is computed, so its literal end must do.
pub fn sourced<'a>(files: &mut dyn Files<'a>, from: Source<'a>, written: &str) -> Target<'a> {
    let written = written.replace('\\', "/");
    let computed = written.rfind(['$', ')', '}']).map(|at| written[at..].split_once('/').map_or("", |(_, rest)| rest));
    let path = computed.unwrap_or(&written);
    target(beside(files, from, path).or_else(|| by_ending(files, from, path.trim_start_matches(['.', '/']))))
}
