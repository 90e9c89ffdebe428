//! Where a new project begins, for every host that sees the user's own folders.

use std::path::Path;

/// Where to start an index for someone working in `start`: at the top of its repository, if it is in one.
pub fn natural_root<'a>(start: &'a Path, index_folder: &str, home: Option<&Path>) -> &'a Path {
    let is_root = |folder: &&Path| folder.join(".git").exists() || folder.join(index_folder).exists();
    start.ancestors().take_while(|folder| !is_too_broad(folder, home)).find(is_root).unwrap_or(start)
}

/// Whether a folder is the file system's root, or is or holds the home folder.
pub fn is_too_broad(folder: &Path, home: Option<&Path>) -> bool {
    folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
}
