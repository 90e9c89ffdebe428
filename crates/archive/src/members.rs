//! The regular files of each kind of archive, one after another.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

use crate::{Error, Limits, MAX_ENTRIES, MAX_UNPACKED_BYTES};

/// No file system allows a longer one.
const MAX_PATH_BYTES: usize = 4096;

pub struct Member<'a> {
    pub path: String,
    pub size: u64,
    pub content: &'a mut dyn Read,
}

const ZIP: &[u8] = b"PK";
const GZIP: &[u8] = b"\x1f\x8b";

/// Whether a file that starts with these bytes is an archive. A tar header takes 512.
pub fn is_archive(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(GZIP) || start.get(257..262) == Some(b"ustar")
}

pub fn each_member(
    bytes: &[u8],
    limits: Limits,
    mut found: impl FnMut(Member<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let most_entries = limits.entries.min(MAX_ENTRIES);
    let mut offer = |name: &str, size, content: &mut dyn Read| {
        plain_path(name).map_or(Ok(()), |path| found(Member { path, size, content }))
    };
    if bytes.starts_with(ZIP) {
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
        if zip.len() > most_entries {
            return Err(Error::TooManyEntries(most_entries));
        }
        let mut room = limits.unpacked_bytes;
        for index in 0..zip.len() {
            let mut file = zip.by_index(index)?;
            room = room.checked_sub(file.size()).ok_or(Error::TooLarge(limits.unpacked_bytes))?;
            if file.is_file() {
                let name = file.name()?.into_owned();
                offer(&name, file.size(), &mut file)?;
            }
        }
        return Ok(());
    }
    let stream: Box<dyn Read> =
        if bytes.starts_with(GZIP) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let most_bytes = limits.unpacked_bytes.min(MAX_UNPACKED_BYTES);
    let mut stream = stream.take(most_bytes + 1);
    let outcome = each_in_tar(&mut stream, most_bytes, most_entries, offer);
    // A stream that is cut off at the limit only looks damaged.
    if stream.limit() == 0 { Err(Error::TooLarge(most_bytes)) } else { outcome }
}

fn each_in_tar(
    stream: &mut dyn Read,
    most_bytes: u64,
    most_entries: usize,
    mut offer: impl FnMut(&str, u64, &mut dyn Read) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut tar = tar::Archive::new(stream);
    for (index, entry) in tar.entries()?.enumerate() {
        let mut entry = entry?;
        if index == most_entries {
            return Err(Error::TooManyEntries(most_entries));
        }
        if entry.raw_file_position().saturating_add(entry.size()) > most_bytes {
            return Err(Error::TooLarge(most_bytes));
        }
        if entry.header().entry_type().is_file() {
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            offer(&name, entry.size(), &mut entry)?;
        }
    }
    // The checksum of a gzip stream comes after the end of the archive inside it.
    io::copy(tar.into_inner(), &mut io::sink())?;
    Ok(())
}

/// `None` for a path that climbs out of the archive, and for the resource forks that macOS adds.
fn plain_path(name: &str) -> Option<String> {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let is_plain = |part: &&str| !matches!(*part, ".." | "__MACOSX") && !part.starts_with("._") && !part.contains('\0');
    (!parts.is_empty() && name.len() <= MAX_PATH_BYTES && parts.iter().all(is_plain)).then(|| parts.join("/"))
}
