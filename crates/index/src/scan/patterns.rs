//! Lists of patterns in the syntax of `.gitignore`.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Matches paths relative to the list's own folder. `faulty` gets the place, from 1, of each line that is left out.
pub fn compile(lines: impl IntoIterator<Item: AsRef<str>>, mut faulty: impl FnMut(usize)) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for (index, line) in lines.into_iter().enumerate() {
        if builder.add_line(None, line.as_ref()).is_err() {
            faulty(index + 1);
        }
    }
    builder.build().unwrap_or_else(|_| {
        faulty(0);
        Gitignore::empty()
    })
}

/// Whether the list names this path or a folder above it.
pub fn matches_within(patterns: &Gitignore, path: &str, is_folder: bool) -> bool {
    !patterns.is_empty()
        && crate::paths::is_plain(path)
        && patterns.matched_path_or_any_parents(path, is_folder).is_ignore()
}

/// What every path that the pattern matches starts with.
pub fn fixed_start(pattern: &str) -> &str {
    let is_anchored = pattern.trim_end_matches('/').contains('/');
    let pattern = if is_anchored { pattern.trim_start_matches('/') } else { "" };
    pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default()
}
