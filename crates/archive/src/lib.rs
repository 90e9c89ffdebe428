//! A zip, tar or gzipped tar archive as a project's files.
//!
//! It is read twice: first the names and the ignore files, then only the files that count. Nothing is written to disk.

mod members;

use std::collections::HashMap;
use std::io::{self, Read};

use codegraph_index::{Entry, Host, MAX_FILE_SIZE, MemoryHost, Metadata, Rules};

pub use crate::members::is_archive;
use crate::members::{Member, each_member};

/// The most source that is taken from one archive. With its index, more would not fit a 32-bit memory.
pub const MAX_SOURCE_BYTES: u64 = 500_000_000;

/// The most that a tar archive may unpack to, since all of it is passed through to reach what counts.
pub const MAX_UNPACKED_BYTES: u64 = 2_000_000_000;

pub const MAX_ENTRIES: usize = 500_000;

/// Ignore and settings files are held before anything is known to count, so they have a limit of their own.
const MAX_RULE_BYTES: u64 = 32_000_000;

/// What a caller allows, where that is less than what an archive may always be.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Of all members, whether they count or not.
    pub unpacked_bytes: u64,
    pub entries: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the archive is damaged: {0}")]
    Damaged(#[from] io::Error),
    #[error("the archive cannot be read: {0}")]
    Zip(#[from] zip::result::ZipError),
    #[error("the archive unpacks to more than the limit of {} MB", *.0 as f64 / 1e6)]
    TooLarge(u64),
    #[error("the archive has more than the limit of {0} entries")]
    TooManyEntries(usize),
}

/// The files of an archive, less the one folder that they are usually all in. Links are left out.
pub struct Archive {
    /// Files that do not count are here too, empty, since their names tell what a folder is.
    files: MemoryHost,
    sizes: HashMap<String, u64>,
}

impl Archive {
    pub fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        Self::unpack_within(bytes, Limits { unpacked_bytes: u64::MAX, entries: MAX_ENTRIES })
    }

    pub fn unpack_within(bytes: &[u8], limits: Limits) -> Result<Self, Error> {
        let (mut names, mut rule_bytes) = (Vec::new(), 0);
        each_member(bytes, limits, |mut member| {
            let content = if is_rule_file(&member.path) { read(&mut member)? } else { Vec::new() };
            rule_bytes += content.len() as u64;
            names.push((member.path, member.size, content));
            if rule_bytes > MAX_RULE_BYTES { Err(Error::TooLarge(MAX_RULE_BYTES)) } else { Ok(()) }
        })?;
        let top = common_folder(names.iter().map(|(path, ..)| path.as_str())).to_owned();
        let mut archive = Self { files: MemoryHost::default(), sizes: HashMap::new() };
        for (path, size, content) in names {
            archive.files.write(&path[top.len()..], content);
            archive.sizes.insert(path[top.len()..].to_owned(), size);
        }

        let wanted = archive.wanted();
        if wanted.values().sum::<u64>() > MAX_SOURCE_BYTES {
            return Err(Error::TooLarge(MAX_SOURCE_BYTES));
        }
        // Many members may have one path, so what is really read is counted too.
        let mut room = MAX_SOURCE_BYTES;
        each_member(bytes, limits, |mut member| {
            let path = member.path[top.len()..].to_owned();
            if wanted.get(&path) == Some(&member.size) {
                room = room.checked_sub(member.size).ok_or(Error::TooLarge(MAX_SOURCE_BYTES))?;
                archive.files.write(path, read(&mut member)?);
            }
            Ok(())
        })?;
        Ok(archive)
    }

    /// The files that an index would read, with their sizes.
    fn wanted(&self) -> HashMap<String, u64> {
        let (mut wanted, mut folders) = (HashMap::new(), vec![(String::new(), Rules::root(self))]);
        while let Some((folder, rules)) = folders.pop() {
            let sifted = rules.sift(&folder, self.list(&folder).unwrap_or_default(), self);
            let path = |name: &str| if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
            let files = sifted.files.iter().map(|(name, _)| (path(name), self.sizes[&path(name)]));
            wanted.extend(files.filter(|(_, size)| *size <= rules.max_file_size()));
            folders.extend(sifted.folders.iter().map(|name| (path(name), sifted.rules.clone())));
        }
        wanted
    }
}

impl Host for Archive {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.files.list(folder)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        Ok(Metadata { size: self.sizes.get(path).copied().unwrap_or_default(), ..self.files.metadata(path)? })
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        if self.metadata(path)?.size > limit {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.files.read(path, limit)
        }
    }
}

/// The root is not known yet, so a settings file is taken at any depth.
fn is_rule_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    Rules::reads(name) || Rules::root_files(&MemoryHost::default()).iter().any(|file| path.ends_with(file))
}

/// Stops at the stated size, so that a member that lies about it gains nothing.
fn read(member: &mut Member<'_>) -> Result<Vec<u8>, Error> {
    if member.size > MAX_FILE_SIZE {
        return Ok(Vec::new());
    }
    let mut content = Vec::with_capacity(member.size as usize);
    // One more byte is asked for, because a zip member's checksum is compared at its end.
    if member.content.take(member.size + 1).read_to_end(&mut content)? as u64 != member.size {
        return Err(io::Error::other(format!("{} is not of its stated size", member.path)).into());
    }
    Ok(content)
}

/// The top folder with its slash, if every path is in the same one.
fn common_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let top = paths.next().and_then(|path| Some(&path[..=path.find('/')?]));
    top.filter(|top| paths.all(|path| path.starts_with(top))).unwrap_or_default()
}
