//! Replaces one of the user's files in a single step.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

/// The kernel follows no more links than this either.
const MAX_LINKS: usize = 40;

/// A file's new content, written beside it. Dropping it leaves the file as it was.
pub struct Replacement {
    aside: TempPath,
    target: PathBuf,
}

impl Replacement {
    /// Takes over the mode and owner of a file that exists. A link stays, and what it leads to is replaced.
    pub fn new(path: &Path, content: &[u8]) -> io::Result<Self> {
        let target = Self::target(path);
        let old = target.metadata().ok();
        let mut builder = Builder::new();
        #[cfg(unix)]
        if old.is_none() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut file = builder.prefix(".codegraph-").tempfile_in(target.parent().unwrap_or(Path::new(".")))?;
        file.write_all(content)?;
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and anyone else owns what they rewrite.
                let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_all()?;
        Ok(Self { aside: file.into_temp_path(), target })
    }

    pub fn commit(self) -> io::Result<()> {
        Ok(self.aside.persist(self.target)?)
    }

    /// Where a path leads if it is a link, whether or not a file is there.
    pub fn target(path: &Path) -> PathBuf {
        let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
        let last = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default();
        dunce::canonicalize(&last).unwrap_or(last)
    }
}
