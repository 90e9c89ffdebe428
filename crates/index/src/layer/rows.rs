//! The rows of a layer.

use codegraph_facts::{Confidence, EdgeKind, FileFlags, FileId, SymbolFlags, SymbolId};
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::{FromBytes, Immutable, IntoBytes, Unaligned};

use super::Span;
use crate::NodeId;

// Rows are read in place, and saved snapshots travel between machines.
const _: () = assert!(cfg!(target_endian = "little"));

/// A file whose facts are in this layer. These rows ascend by id.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C, packed)]
pub struct FileRow {
    pub id: FileId,
    pub path_start: u32,
    pub path_length: u32,
    pub facts_start: u64,
    pub outline_length: u32,
    pub detail_length: u32,
    /// Where the numbers of its symbols start in the list of all.
    pub first_number: u32,
    pub symbol_count: u32,
    pub term_count: u32,
    pub size: u32,
    pub modified: u64,
    pub content_hash: u64,
    pub flags: FileFlags,
    /// A place in the manifest's list of languages.
    pub language: u8,
}

impl FileRow {
    pub fn outline(&self) -> Span {
        Span { start: self.facts_start, length: self.outline_length.into() }
    }

    pub fn detail(&self) -> Span {
        Span { start: self.facts_start.saturating_add(self.outline_length.into()), length: self.detail_length.into() }
    }
}

/// A symbol of a file of this layer. These rows ascend by id.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C, packed)]
pub struct NodeRow {
    pub id: NodeId,
    pub file: FileId,
    pub symbol: SymbolId,
    pub flags: SymbolFlags,
    pub kind: u8,
}

/// The number of one symbol.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C, packed)]
pub struct NumberRow(pub NodeId);

/// A file whose references were resolved in this layer.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, Unaligned)]
#[repr(C, packed)]
pub struct ResolvedRow {
    pub file: FileId,
    pub edges: u32,
    pub possible: u32,
}

/// A reference's column, kind and confidence as one number.
pub fn pack_site(column: u16, kind: EdgeKind, confidence: Confidence) -> u32 {
    u32::from(column) << 6 | (kind as u32) << 1 | confidence as u32
}

pub fn unpack_site(site: u32) -> Option<(u16, EdgeKind, Confidence)> {
    Some(((site >> 6) as u16, EdgeKind::from_repr(site as u8 >> 1 & 0x1f)?, Confidence::from_repr(site as u8 & 1)?))
}

/// The key of a path or a name. Keys collide, so whoever finds a row by one compares the text.
pub fn key_of(text: &str) -> u32 {
    xxh3_64(text.as_bytes()) as u32
}
