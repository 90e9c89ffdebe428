//! Which data belongs to a project.
//!
//! The data has a random id, and each of three markers names it, since each survives something that the others do not.

use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use codegraph_index::{DiskHost, Host};
use codegraph_workspace::{git_folder, index_folder};
use tempfile::NamedTempFile;
use uuid::Uuid;
use xxhash_rust::xxh3::Xxh3;

/// Far more than an id and its line end.
const MARKER_BYTES: u64 = 100;

/// Where a project's data is, or will be.
pub struct Place {
    folder: PathBuf,
    id: Uuid,
}

impl Place {
    /// `None` for a project that was never given an id.
    pub fn find(root: &Path) -> Result<Option<Self>> {
        let folder = crate::folder()?;
        let id = markers(root, &folder).iter().find_map(|marker| read(marker));
        Ok(id.map(|id| Self { folder, id }))
    }

    /// Gives the project an id if it has none, and writes the markers that are missing.
    pub fn of(root: &Path) -> Result<Self> {
        let folder = crate::folder()?;
        let markers = markers(root, &folder);
        let named = || markers.iter().map(|marker| read(marker)).collect::<Vec<_>>();
        if let [Some(id), rest @ ..] = &named()[..]
            && rest.iter().all(|other| *other == Some(*id))
        {
            return Ok(Self { folder, id: *id });
        }
        let _lock = lock(&folder)?;
        let named = named();
        let id = named.iter().flatten().next().copied().unwrap_or_else(Uuid::new_v4);
        for (marker, _) in markers.iter().zip(&named).filter(|(_, named)| **named != Some(id)) {
            // The project may be read-only. The last marker is in the data folder, and is the one that must not fail.
            if let (Err(error), true) = (write(marker, id), markers.last() == Some(marker)) {
                return Err(error).with_context(|| format!("cannot write {}", marker.display()));
            }
        }
        Ok(Self { folder, id })
    }

    pub fn database(&self) -> PathBuf {
        self.beside("db")
    }

    /// A file of the project's with another ending.
    pub fn beside(&self, extension: &str) -> PathBuf {
        self.folder.join("projects").join(format!("{}.{extension}", self.id.simple()))
    }

    pub(crate) fn lock(&self) -> Result<File> {
        lock(&self.folder)
    }
}

/// The first one that names an id decides.
fn markers(root: &Path, folder: &Path) -> Vec<PathBuf> {
    // Shared by the worktrees, and safe from `git clean` and `uninit`. A repository may hold several projects.
    let in_git = git_folder(root).map(|(git, inside)| match inside.as_os_str().as_encoded_bytes() {
        [] => git.join("codegraph-id"),
        inside => git.join(format!("codegraph-id-{}", digest(&[inside]))),
    });
    // It goes with a folder that is moved to another disk.
    let index = Some(index_folder(root)).filter(|index| index.symlink_metadata().is_ok_and(|it| it.is_dir()));
    let by_identity = folder.join("folders").join(folder_identity(root));
    in_git.into_iter().chain(index.map(|index| index.join("id"))).chain([by_identity]).collect()
}

/// The same after a folder is moved within its disk, and never the same for a new folder at an old path.
fn folder_identity(root: &Path) -> String {
    let metadata = root.metadata().ok();
    let inode = cfg_select! {
        unix => metadata.as_ref().map_or(0, std::os::unix::fs::MetadataExt::ino),
        _ => 0u64,
    };
    match metadata.and_then(|it| it.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()) {
        Some(created) => digest(&[&inode.to_le_bytes(), &created.as_nanos().to_le_bytes()]),
        // Inodes are used again, so without a time of creation only the path can tell two folders apart.
        None => digest(&[&inode.to_le_bytes(), root.as_os_str().as_encoded_bytes()]),
    }
}

fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = Xxh3::new();
    parts.iter().for_each(|part| hasher.update(part));
    format!("{:016x}", hasher.finish())
}

/// Follows no link, and takes nothing but an id.
fn read(marker: &Path) -> Option<Uuid> {
    let bytes = DiskHost::new(marker.parent()?).read(marker.file_name()?.to_str()?, MARKER_BYTES).ok()?;
    Uuid::try_parse_ascii(bytes.trim_ascii()).ok()
}

fn write(marker: &Path, id: Uuid) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(marker.parent().unwrap_or(marker))?;
    writeln!(file, "{}", id.simple())?;
    // Users who share a checkout agree on the id, and each has their own data under it.
    #[cfg(unix)]
    file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    file.as_file().sync_all()?;
    Ok(file.persist(marker).map(drop)?)
}

/// Keeps two first writers from making an id or a file each. It also makes the folders, for the user alone to read.
fn lock(folder: &Path) -> Result<File> {
    let take = || {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        ["projects", "folders"].iter().try_for_each(|name| builder.recursive(true).create(folder.join(name)))?;
        let file = File::create(folder.join("lock"))?;
        file.lock().map(|()| file)
    };
    take().with_context(|| format!("cannot write in {}; CODEGRAPH_DATA_DIR names another folder", folder.display()))
}
