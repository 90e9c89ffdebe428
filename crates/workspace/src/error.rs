//! What can go wrong, with what to do about it.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is not indexed; run `codegraph init` there", .0.display())]
    NotIndexed(PathBuf),
    #[error("{} does not exist; check the path", .0.display())]
    NotFound(PathBuf),
    #[error("{} is not a folder; give the folder of a project", .0.display())]
    NotAFolder(PathBuf),
    #[error("cannot open {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error(
        "{} is or holds your home folder, not a project; go to a project's folder, or run `codegraph init --force`",
        .0.display()
    )]
    TooBroad(PathBuf),
    #[error("{} is a link or a special file, which an index never has; delete it", .0.display())]
    Link(PathBuf),
    #[error("cannot store the index in {}: {cause}; check that it is writable and the disk has room", folder.display())]
    Store { folder: PathBuf, cause: io::Error },
    #[error(transparent)]
    Index(#[from] codegraph_index::Error),
}
