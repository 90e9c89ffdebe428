//! Finds the root of a project, and the other checkouts of its repository.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{env, fs, io};

use codegraph_projects::roots;

use crate::Error;
use crate::store::DATABASE;

/// `CODEGRAPH_DIR` gives two systems that share a checkout an index each. It cannot lead out of the root.
pub static INDEX_FOLDER: LazyLock<String> = LazyLock::new(|| {
    let is_one_name =
        |name: &String| matches!(Path::new(name).components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
    let name = env::var("CODEGRAPH_DIR").ok().filter(|name| is_one_name(name) && name != ".git");
    name.map_or_else(|| ".codegraph".to_owned(), |name| name.trim_end_matches(['/', '\\']).to_owned())
});

pub fn is_set(variable: &str, value: &str) -> bool {
    env::var_os(variable).is_some_and(|actual| actual == value)
}

pub fn canonical(path: &Path) -> Result<PathBuf, Error> {
    dunce::canonicalize(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::NotFound(path.into()),
        _ => Error::Unreadable { path: path.into(), cause },
    })
}

/// The nearest indexed folder. A linked worktree is a project of its own, even inside another.
pub fn indexed_root(start: &Path) -> Option<&Path> {
    for folder in start.ancestors() {
        if folder.join(&*INDEX_FOLDER).join(DATABASE).symlink_metadata().is_ok() {
            return Some(folder);
        }
        if common_git_folder(folder).is_some() {
            break;
        }
    }
    None
}

pub fn natural_root(start: &Path) -> &Path {
    roots::natural_root(start, &INDEX_FOLDER, home().as_deref())
}

pub fn is_too_broad(folder: &Path) -> bool {
    roots::is_too_broad(folder, home().as_deref())
}

fn home() -> Option<PathBuf> {
    dunce::canonicalize(env::home_dir()?).ok()
}

/// If `root` is a linked worktree, the roots of its repository's other worktrees, the main one first.
pub fn sibling_worktrees(root: &Path) -> Vec<PathBuf> {
    let Some(common) = common_git_folder(root) else { return Vec::new() };
    let linked = fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
    let git_entries = [common].into_iter().chain(linked.filter_map(|entry| follow(&entry.path(), "gitdir", "")));
    git_entries.filter_map(|git| Some(git.parent()?.to_owned())).filter(|other| other != root).collect()
}

pub fn index_folder(root: &Path) -> PathBuf {
    root.join(&*INDEX_FOLDER)
}

/// When the index folder was made. Its ignore file is written then, and never again.
pub fn first_indexed(root: &Path) -> Option<SystemTime> {
    index_folder(root).join(".gitignore").symlink_metadata().ok()?.modified().ok()
}

/// The git folder that all worktrees of `root`'s repository share, and the path from its own worktree's top to `root`.
pub fn git_folder(root: &Path) -> Option<(PathBuf, &Path)> {
    let (top, entry) = root.ancestors().find_map(|top| Some((top, top.join(".git").symlink_metadata().ok()?)))?;
    let folder = if entry.is_dir() { top.join(".git") } else { common_git_folder(top)? };
    Some((folder, root.strip_prefix(top).ok()?))
}

/// `None` unless `root` is a linked worktree, and its repository agrees.
fn common_git_folder(root: &Path) -> Option<PathBuf> {
    let own = follow(root, ".git", "gitdir:")?;
    follow(&own, "gitdir", "").filter(|back| *back == root.join(".git"))?;
    follow(&own, "commondir", "")
}

/// The path that one of git's small files holds, which may be relative to that file's folder.
fn follow(folder: &Path, name: &str, label: &str) -> Option<PathBuf> {
    use codegraph_index::{DiskHost, Host};

    let text = String::from_utf8(DiskHost::new(folder).read(name, 1 << 16).ok()?).ok()?;
    dunce::canonicalize(folder.join(text.strip_prefix(label)?.trim())).ok()
}
