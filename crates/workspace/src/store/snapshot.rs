//! Layers as files. One is written aside and renamed, and never changed after.
//!
//! A process locks each file that it writes or reads, so one that can be locked alone is used by nobody. Files are not
//! synced: after a power cut their checksums tell, and the index is rebuilt.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use codegraph_index::{Bytes, LayerId, Medium};
use memmap2::Mmap;
use tempfile::{NamedTempFile, TempPath};

use super::TEMPORARY;

const EXTENSION: &str = ".layer";
/// Earlier versions left these. Jest takes such a file for an obsolete snapshot of its own, and fails.
const OLD_EXTENSION: &str = ".snap";
const BUFFER: usize = 1 << 18;

pub struct SnapshotFile {
    written: Option<Mmap>,
    file: BufWriter<File>,
    temporary: TempPath,
    folder: PathBuf,
}

/// The file is kept open for its lock.
struct Mapped {
    map: Mmap,
    _file: File,
}

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.map
    }
}

impl SnapshotFile {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let (file, temporary) = temporary_file(folder)?.into_parts();
        Ok(Self { written: None, file: BufWriter::with_capacity(BUFFER, file), temporary, folder: folder.into() })
    }
}

impl Write for SnapshotFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written = None;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Medium for SnapshotFile {
    fn written(&mut self) -> io::Result<&[u8]> {
        self.file.flush()?;
        Ok(self.written.insert(map_file(self.file.get_ref())?))
    }

    fn finish(self: Box<Self>, layer: LayerId) -> io::Result<Bytes> {
        let file = self.file.into_inner().map_err(io::IntoInnerError::into_error)?;
        // Windows will not replace a file that is in use. One of the same name has the same bytes, and saving looks
        // whether it is there.
        let _ = self.temporary.persist(path(&self.folder, layer));
        let _ = file.unlock();
        share(file)
    }
}

/// Locked, and deleted when dropped. It gets the permissions of any new file, so that whoever may read the project may
/// read its index.
pub fn temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    let file = tempfile::Builder::new().prefix("new-").suffix(TEMPORARY).make_in(folder, create)?;
    let _ = file.as_file().try_lock();
    Ok(file)
}

pub fn path(folder: &Path, layer: LayerId) -> PathBuf {
    folder.join(format!("{:016x}{EXTENSION}", layer.0))
}

pub fn map(folder: &Path, layer: LayerId) -> io::Result<Bytes> {
    share(File::open(path(folder, layer))?)
}

/// Deletes the snapshots and temporary files that are neither in `used` nor held by a process.
pub fn sweep(folder: &Path, used: &[LayerId]) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, file) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let is_ours = [EXTENSION, OLD_EXTENSION, TEMPORARY].iter().any(|it| name.ends_with(it));
        let is_held =
            || File::open(&file).is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)));
        if is_ours && !used.iter().any(|&layer| path(folder, layer) == file) && !is_held() {
            let _ = fs::remove_file(&file);
        }
    }
}

fn share(file: File) -> io::Result<Bytes> {
    // Where locks do not work, the file may be deleted early, which costs a rebuild.
    let _ = file.try_lock_shared();
    Ok(Bytes::from_owner(Mapped { map: map_file(&file)?, _file: file }))
}

fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: bytes of a snapshot are never changed once written, and the file is replaced, not truncated.
    unsafe { Mmap::map(file) }
}
