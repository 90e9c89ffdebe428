//! Bytes with a checksum for each block, compared when the block is first read. So opening costs the same at any size.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::{FromBytes, Unaligned};

use crate::Medium;
use crate::codec::CHECKSUMS_COUNT;

/// A page, so that checking reads nothing that would not be read anyway.
const BLOCK: usize = 4096;

pub struct Blocks {
    bytes: Bytes,
    checksums: Bytes,
    /// A bit for each block.
    verified: Box<[AtomicU64]>,
    damaged: AtomicBool,
}

/// A range of a layer's bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Span {
    pub start: u64,
    pub length: u64,
}

impl Span {
    /// Empty if the part does not lie inside.
    #[inline]
    pub fn part(self, start: u64, length: u64) -> Self {
        match start.checked_add(length) {
            Some(end) if end <= self.length => Self { start: self.start.saturating_add(start), length },
            _ => Self::default(),
        }
    }

    /// How many rows of this type it holds.
    #[inline]
    pub fn count<T>(self) -> usize {
        (self.length / size_of::<T>() as u64) as usize
    }

    #[inline]
    pub fn range(self) -> Option<std::ops::Range<usize>> {
        Some(self.start.try_into().ok()?..self.start.checked_add(self.length)?.try_into().ok()?)
    }
}

impl Blocks {
    /// Takes `length` bytes followed by their checksums.
    pub fn new(mut bytes: Bytes, length: u64) -> Option<Self> {
        let length = usize::try_from(length).ok().filter(|&length| length <= bytes.len())?;
        let checksums = bytes.split_off(length);
        let count = length.div_ceil(BLOCK);
        let verified = (0..count.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        (checksums.len() == 4 * count).then(|| Self { bytes, checksums, verified, damaged: AtomicBool::new(false) })
    }

    /// Damaged bytes read as none, and are remembered.
    #[inline]
    pub fn get(&self, span: Span) -> &[u8] {
        let Some(range) = span.range().filter(|range| range.end <= self.bytes.len()) else { return self.fail() };
        for block in range.start / BLOCK..range.end.div_ceil(BLOCK) {
            if self.verified[block / 64].load(Relaxed) & 1 << (block % 64) == 0 && !self.verify(block) {
                return self.fail();
            }
        }
        &self.bytes[range]
    }

    #[inline]
    pub fn row<T: FromBytes + Unaligned>(&self, rows: Span, index: usize) -> Option<T> {
        let size = size_of::<T>() as u64;
        T::read_from_bytes(self.get(rows.part((index as u64).checked_mul(size)?, size))).ok()
    }

    /// The number of the first row that is not `before` what is sought, reading only the rows that it tries.
    #[inline]
    pub fn partition_point<T: FromBytes + Unaligned>(&self, rows: Span, before: impl Fn(T) -> bool) -> usize {
        let (mut low, mut high) = (0, rows.count::<T>());
        while low < high {
            let middle = low + (high - low) / 2;
            if self.row(rows, middle).is_some_and(&before) { low = middle + 1 } else { high = middle }
        }
        low
    }

    pub fn verify_all(&self) {
        self.get(Span { start: 0, length: self.bytes.len() as u64 });
    }

    pub fn is_damaged(&self) -> bool {
        self.damaged.load(Relaxed)
    }

    #[cold]
    fn verify(&self, block: usize) -> bool {
        let bytes = &self.bytes[block * BLOCK..self.bytes.len().min((block + 1) * BLOCK)];
        let sound = checksum(bytes) == self.checksums[4 * block..][..4] || !CHECKSUMS_COUNT;
        self.verified[block / 64].fetch_or(u64::from(sound) << (block % 64), Relaxed);
        sound
    }

    #[cold]
    fn fail(&self) -> &[u8] {
        self.damaged.store(true, Relaxed);
        &[]
    }
}

fn checksum(block: &[u8]) -> [u8; 4] {
    (xxh3_64(block) as u32).to_le_bytes()
}

/// Writes what [`Blocks`] reads.
pub struct BlockWriter {
    medium: Box<dyn Medium>,
    length: u64,
    /// A copy of the last block while it is not full.
    tail: Vec<u8>,
    checksums: Vec<u8>,
}

impl BlockWriter {
    pub fn new(medium: Box<dyn Medium>) -> Self {
        Self { medium, length: 0, tail: Vec::with_capacity(BLOCK), checksums: Vec::new() }
    }

    pub fn append(&mut self, mut bytes: &[u8]) -> io::Result<Span> {
        self.medium.write_all(bytes)?;
        let span = Span { start: self.length, length: bytes.len() as u64 };
        self.length += span.length;
        while let Some(filling) = bytes.split_off(..BLOCK - self.tail.len()) {
            self.tail.extend_from_slice(filling);
            self.checksums.extend(checksum(&self.tail));
            self.tail.clear();
        }
        self.tail.extend_from_slice(bytes);
        Ok(span)
    }

    pub fn written(&mut self) -> io::Result<&[u8]> {
        self.medium.written()
    }

    /// Adds the checksums. Gives back the medium, the length before them, and a hash of all.
    pub fn finish(mut self) -> io::Result<(Box<dyn Medium>, u64, u64)> {
        if !self.tail.is_empty() {
            self.checksums.extend(checksum(&self.tail));
        }
        self.medium.write_all(&self.checksums)?;
        Ok((self.medium, self.length, xxh3_64(&self.checksums)))
    }
}
