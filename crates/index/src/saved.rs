//! A saved snapshot: an index with its sources, to be opened anywhere and by later versions.
//!
//! ```text
//! magic │ version │ each source as an LZ4 block │ an empty frame │ the list of files as JSON │ its hash │ the index
//! ```
//!
//! All but the index is a lasting format. An index that is old or unsound is made again from the sources.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use codegraph_languages::Language;
use serde::{Deserialize, Serialize};

use crate::scan::Survey;
use crate::{Entry, EntryKind, Error, Extraction, Host, Index, MAX_FILE_SIZE, Metadata, View};
use crate::{codec, content_hash, paths, stored};

const MAGIC: &[u8; 8] = b"CGSAVED\n";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedFile {
    path: String,
    language: String,
    size: u64,
    modified: u64,
    /// XXH3 of the content, in hexadecimal.
    hash: String,
    #[serde(skip)]
    compressed: Bytes,
}

/// The sources of a saved snapshot, by path.
struct SavedHost(BTreeMap<String, SavedFile>);

impl View {
    /// Writes a saved snapshot, for [`Index::load`].
    pub fn save(&self, out: &mut dyn Write) -> Result<(), Error> {
        if !self.verify() {
            return Err(Error::Damaged);
        }
        out.write_all(MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let mut list = Vec::new();
        for file in self.files_and_manifests() {
            let content = self.content(file.id).ok_or_else(|| Error::Outdated(file.path.to_owned()))?;
            codec::write_frame(out, &lz4_flex::block::compress(&content))?;
            let (path, language) = (file.path.to_owned(), file.language.id.to_owned());
            let (hash, compressed) = (format!("{:016x}", file.content_hash), Bytes::new());
            list.push(SavedFile { path, language, size: file.size, modified: file.modified, hash, compressed });
        }
        codec::write_frame(out, &[])?;
        let list = serde_json::to_vec(&list).map_err(io::Error::from)?;
        codec::write_frame(out, &list)?;
        codec::write_frame(out, &content_hash(&list).to_le_bytes())?;
        // Upper layers hide what was edited away, but a copy of them would still hold it.
        let folded = (self.stack.layers.len() > 1).then(|| self.folded()).transpose()?;
        Ok(stored::write(folded.as_ref().unwrap_or(self), &Survey::default(), 0, out)?)
    }
}

impl Index {
    /// As [`View::save`].
    pub fn save(&self, out: &mut dyn Write) -> Result<(), Error> {
        self.view.save(out)
    }

    /// Opens a saved snapshot, whoever wrote it. Rebuilding needs a stack of [`STACK_SIZE`](crate::STACK_SIZE) and the
    /// grammars of its [languages](Self::languages_of).
    pub fn load(bytes: Bytes) -> Result<Self, Error> {
        let (host, rest) = SavedHost::open(&bytes)?;
        let host = Arc::new(host);
        let has_these_files = |index: &Self| {
            let files = index.view.files_and_manifests();
            let indexed = files.iter().map(|file| (file.path, file.size, Some(file.content_hash)));
            indexed.eq(host.0.values().map(|file| (file.path.as_str(), file.size, file.hash())))
        };
        Self::from_bytes(host.clone(), rest).ok().filter(has_these_files).map_or_else(|| rebuild(host), Ok)
    }

    /// The languages of a saved snapshot's files.
    pub fn languages_of(bytes: &Bytes) -> Result<Vec<&'static Language>, Error> {
        let (host, _) = SavedHost::open(bytes)?;
        Ok(Language::all().filter(|language| host.0.values().any(|file| file.language == language.id)).collect())
    }
}

fn rebuild(host: Arc<SavedHost>) -> Result<Index, Error> {
    let mut index = Index::new(host.clone());
    let mut update = index.begin(host.0.len())?;
    for file in host.0.values() {
        let content = file.content().ok_or(Error::Damaged)?;
        if let Some(language) = Language::by_id(&file.language).or_else(|| Language::of_path(&file.path)) {
            update.add(&file.path, file.modified, Extraction::of(language, &content))?;
        }
    }
    index.apply(update, &|_| {})?;
    Ok(index)
}

impl SavedHost {
    /// Also gives the bytes of the index.
    fn open(bytes: &Bytes) -> Result<(Self, Bytes), Error> {
        let (version, mut rest) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or(Error::NotASnapshot)?;
        if u32::from_le_bytes(*version) != VERSION {
            return Err(Error::OtherVersion);
        }
        let mut frames = std::iter::from_fn(|| codec::take_frame(&mut rest));
        let sources: Vec<&[u8]> = frames.by_ref().take_while(|frame| !frame.is_empty()).collect();
        let list = frames
            .next()
            .filter(|list| frames.next() == Some(&content_hash(list).to_le_bytes()) || !codec::CHECKSUMS_COUNT);
        let list: Vec<SavedFile> = list.and_then(|list| serde_json::from_slice(list).ok()).ok_or(Error::Damaged)?;
        let is_sound = |file: &SavedFile| paths::is_plain(&file.path) && file.size <= MAX_FILE_SIZE;
        if list.len() != sources.len() || !list.iter().all(is_sound) {
            return Err(Error::Damaged);
        }
        let files = list.into_iter().zip(sources);
        let files =
            files.map(|(file, source)| (file.path.clone(), SavedFile { compressed: bytes.slice_ref(source), ..file }));
        let host = Self(files.collect());
        // A source that is damaged must show now, and not as a gap in some answer.
        if !host.0.values().all(|file| file.content().is_some_and(|bytes| Some(content_hash(&bytes)) == file.hash())) {
            return Err(Error::Damaged);
        }
        Ok((host, bytes.slice_ref(rest)))
    }
}

impl SavedFile {
    fn hash(&self) -> Option<u64> {
        u64::from_str_radix(&self.hash, 16).ok()
    }

    fn content(&self) -> Option<Vec<u8>> {
        lz4_flex::block::decompress(&self.compressed, self.size as usize).ok()
    }
}

impl Host for SavedHost {
    /// The files of a saved snapshot never change, so there is nothing to scan.
    fn list(&self, _: &str) -> io::Result<Vec<Entry>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "a saved snapshot has no folder"))
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let file = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Metadata { kind: EntryKind::File, size: file.size, modified: file.modified, stamp: None })
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        match self.0.get(path).ok_or(io::ErrorKind::NotFound)? {
            file if file.size > limit => Err(io::ErrorKind::FileTooLarge.into()),
            file => Ok(file.content().ok_or(io::ErrorKind::InvalidData)?),
        }
    }
}
