//! Project-relative paths, which have `/` between their parts on every host. The root is the empty path.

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
pub fn nearest<'a>(
    from: &str,
    files: impl IntoIterator<Item = codegraph_resolve::Source<'a>>,
) -> Option<codegraph_resolve::Source<'a>> {
    files.into_iter().min_by_key(|file| std::cmp::Reverse(codegraph_resolve::shared_folders(from, file.path())))
}
