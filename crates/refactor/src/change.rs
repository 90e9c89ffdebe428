//! Edits of several files: planned, shown, and written all or not at all.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use codegraph_facts::FileId;
use codegraph_index::{DiskHost, Host, MAX_FILE_SIZE, View, content_hash};
use codegraph_navigate::Document;
use codegraph_tools::Error;
use codegraph_workspace::Replacement;

use crate::{Result, refuse};

/// A place in a file as it was before the change.
pub type Origin = (FileId, usize);

/// New text, with plain line feeds.
#[derive(Clone)]
pub struct Piece {
    pub text: String,
    /// Where it was copied from, or the name that it stands for.
    pub origin: Option<Origin>,
}

impl<T: Into<String>> From<T> for Piece {
    fn from(text: T) -> Self {
        Self { text: text.into(), origin: None }
    }
}

/// Some of a file's text, a line at a time.
pub fn copy(document: &Document<'_>, range: Range<usize>) -> Vec<Piece> {
    let mut at = range.start;
    let piece = |line: &str| {
        at += line.len();
        Piece { text: line.replace("\r\n", "\n"), origin: Some((document.file.id, at - line.len())) }
    };
    document.text[range].split_inclusive('\n').map(piece).collect()
}

type Edit = (Range<usize>, Vec<Piece>);

/// A change while it is being planned.
#[derive(Default)]
pub struct Draft {
    edits: BTreeMap<String, Vec<Edit>>,
    new_paths: BTreeMap<String, String>,
    pub notes: Vec<String>,
}

pub struct Change {
    pub files: Vec<FileChange>,
    /// What the user should know besides the diff.
    pub notes: Vec<String>,
}

pub struct FileChange {
    /// `None` for a file that is made.
    pub old: Option<FileId>,
    pub old_path: String,
    pub path: String,
    pub before: String,
    pub after: String,
    /// In order, by offsets in `before`.
    pub edits: Vec<(Range<usize>, String)>,
    /// Where each stretch of `after` came from, in order.
    origins: Vec<(Range<usize>, Origin)>,
}

impl Draft {
    /// Insertions at one place keep their order. A file that is not in the index is made.
    pub fn replace(&mut self, path: &str, range: Range<usize>, pieces: impl IntoIterator<Item = Piece>) {
        self.edits.entry(path.to_owned()).or_default().push((range, pieces.into_iter().collect()));
    }

    pub fn insert(&mut self, path: &str, at: usize, text: impl Into<Piece>) {
        self.replace(path, at..at, [text.into()]);
    }

    pub fn rename_file(&mut self, path: &str, new_path: String) {
        self.new_paths.insert(path.to_owned(), new_path);
    }

    /// For edits that only add comments, which must leave every name as it is.
    pub fn finish_comments(self, view: &View) -> Result<Change> {
        let change = self.finish(view)?;
        crate::verify::verify(view, &change, &[], &Default::default(), crate::verify::Strictness::Renamed)?;
        Ok(change)
    }

    pub(crate) fn finish(self, view: &View) -> Result<Change> {
        let mut files = Vec::new();
        for (old_path, mut edits) in self.edits {
            let old = view.file_at(&old_path).map(|file| file.id);
            let before = old.map(|file| Document::open(view, file)).transpose()?.map(|it| it.text).unwrap_or_default();
            // A new file ends its lines as the one that its text comes from.
            let model = old.or_else(|| Some(edits.iter().flat_map(|edit| &edit.1).find_map(|piece| piece.origin)?.0));
            let is_crlf = model.and_then(|file| view.source(file)).is_some_and(|text| text.contains("\r\n"));
            let path = self.new_paths.get(&old_path).unwrap_or(&old_path).clone();
            let (after, origins) = Default::default();
            let mut file = FileChange { old, old_path, path, before, after, edits: Vec::new(), origins };
            edits.retain(|edit| !edit.0.is_empty() || edit.1.iter().any(|piece| !piece.text.is_empty()));
            if edits.is_empty() {
                continue;
            }
            edits.sort_by_key(|edit| (edit.0.start, edit.0.end));
            let mut done = 0;
            for (range, pieces) in edits {
                if range.start < done {
                    refuse!("two of its edits overlap in {}", file.path);
                }
                file.keep(done..range.start);
                let start = file.after.len();
                for Piece { text, origin } in pieces {
                    file.push(&if is_crlf { text.replace('\n', "\r\n") } else { text }, origin);
                }
                done = range.end;
                file.edits.push((range, file.after[start..].to_owned()));
            }
            file.keep(done..file.before.len());
            files.push(file);
        }
        Ok(Change { files, notes: self.notes })
    }
}

impl FileChange {
    fn keep(&mut self, range: Range<usize>) {
        let text = self.before[range.clone()].to_owned();
        self.push(&text, self.old.map(|file| (file, range.start)));
    }

    fn push(&mut self, text: &str, origin: Option<Origin>) {
        let range = self.after.len()..self.after.len() + text.len();
        self.origins.extend(origin.filter(|_| !text.is_empty()).map(|origin| (range, origin)));
        self.after += text;
    }

    pub fn origin(&self, offset: usize) -> Option<Origin> {
        let (range, (file, start)) = self.origins.get(self.origins.partition_point(|it| it.0.end <= offset))?;
        Some((*file, start + offset.checked_sub(range.start)?))
    }

    /// Whether the text from an offset in `before` on is replaced.
    pub(crate) fn replaces(&self, offset: usize) -> bool {
        self.edits.binary_search_by_key(&offset, |edit| edit.0.start).is_ok_and(|at| !self.edits[at].0.is_empty())
    }

    pub(crate) fn origins(&self) -> &[(Range<usize>, Origin)] {
        &self.origins
    }
}

impl Change {
    pub fn diff(&self) -> String {
        let diff = |file: &FileChange| {
            let old = if file.old.is_some() { format!("a/{}", file.old_path) } else { "/dev/null".to_owned() };
            let [before, after] = [&file.before, &file.after].map(|text| text.replace("\r\n", "\n"));
            let lines = similar::TextDiff::from_lines(&before, &after);
            lines.unified_diff().header(&old, &format!("b/{}", file.path)).to_string()
        };
        self.files.iter().map(diff).collect()
    }

    /// Writes every file, or leaves them all as they were.
    pub fn write(&self, view: &View, root: &Path) -> Result<()> {
        let failed = |path: &str, error: std::io::Error| {
            Error::Failed(format!("cannot write {path}: {error}; nothing was changed"))
        };
        let (host, mut staged) = (DiskHost::new(root), Vec::new());
        for file in &self.files {
            let old = file.read(view, &host)?;
            let bytes = match &old {
                Some(old) => encode_like(old, &file.before, &file.after),
                None => Some(file.after.clone().into_bytes()),
            };
            let Some(bytes) = bytes else {
                refuse!("{} is not in UTF-8 or UTF-16, so its bytes could not be kept", file.old_path)
            };
            let replacement = Replacement::new(&host.locate(&file.old_path), &bytes);
            staged.push((replacement.map_err(|error| failed(&file.path, error))?, old));
        }
        // Staging waits for the disk, which is time enough for an editor to save.
        self.files.iter().try_for_each(|file| file.read(view, &host).map(drop))?;

        let mut undo = Vec::new();
        for (file, (replacement, old)) in self.files.iter().zip(staged) {
            let (from, to) = (host.locate(&file.old_path), host.locate(&file.path));
            let written = replacement.commit().and_then(|()| {
                undo.push((from.clone(), to.clone(), old));
                if from == to { Ok(()) } else { std::fs::rename(from, to) }
            });
            if let Err(error) = written {
                for (from, to, old) in undo {
                    let _ = std::fs::rename(to, &from);
                    old.map_or_else(|| std::fs::remove_file(&from), |old| Replacement::new(&from, &old)?.commit())?;
                }
                return Err(failed(&file.path, error));
            }
        }
        Ok(())
    }
}

impl FileChange {
    /// The file's bytes, which must be those that the change was planned on.
    fn read(&self, view: &View, host: &DiskHost) -> Result<Option<Vec<u8>>> {
        let is_new = self.old.is_none() || self.path != self.old_path;
        if is_new && host.metadata(&self.path).is_ok() {
            refuse!("{} exists, and is not an indexed source file", self.path);
        }
        let folders = self.path.match_indices('/').map(|(end, _)| &self.path[..end]);
        if let Some(folder) = folders
            .into_iter()
            .find(|it| !host.metadata(it).is_ok_and(|it| it.kind == codegraph_index::EntryKind::Folder))
        {
            refuse!("{folder} is not a folder of the project; make it first");
        }
        let Some(old) = self.old else { return Ok(None) };
        if host.locate(&self.old_path).metadata().is_ok_and(|it| it.permissions().readonly()) {
            refuse!("{} is read-only", self.old_path);
        }
        match host.read(&self.old_path, MAX_FILE_SIZE) {
            Ok(bytes) if content_hash(&bytes) == view.file(old).content_hash => Ok(Some(bytes)),
            _ => refuse!("{} has changed meanwhile; try again", self.old_path),
        }
    }
}

/// Encodes a text in the way that gives the old bytes for the old text.
fn encode_like(old: &[u8], before: &str, after: &str) -> Option<Vec<u8>> {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let mut ways = ["\n", "\r"]
        .into_iter()
        .flat_map(|end| encodings.map(|encode| move |text: &str| encode(&text.replace('\n', end))));
    ways.find(|encode| encode(before) == old).map(|encode| encode(after))
}
