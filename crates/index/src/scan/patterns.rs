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

/// Patterns that reach into folders which would not be entered otherwise.
pub struct Inclusion {
    pub patterns: Gitignore,
    /// For each pattern, what every path that it matches starts with.
    starts: Vec<String>,
}

impl Inclusion {
    pub fn new(lines: &[String]) -> Self {
        let fixed_start = |pattern: &String| {
            let is_anchored = pattern.trim_end_matches('/').contains('/');
            let pattern = if is_anchored { pattern.trim_start_matches('/') } else { "" };
            pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default().to_owned()
        };
        Self { patterns: compile(lines, |_| {}), starts: lines.iter().map(fixed_start).collect() }
    }

    /// Whether a pattern whose fixed start has at least this length may match in a folder.
    pub fn reaches_into(&self, folder: &str, shortest_start: usize) -> bool {
        self.starts.iter().filter(|start| start.len() >= shortest_start).any(|start| {
            folder.starts_with(start) || start.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
        })
    }
}
