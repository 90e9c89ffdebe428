//! A file's facts as a layer holds them: the outline as it is, and the detail compressed.

use codegraph_facts::{Facts, join, split};

/// LZ4 cannot expand its input by more.
const MOST_EXPANSION: usize = 255;

#[derive(Clone, Copy, Default)]
pub struct Packed<'a> {
    pub outline: &'a [u8],
    pub detail: &'a [u8],
}

/// A file's facts with their references, declarations and expressions.
#[derive(Default)]
pub struct WholeFacts(Vec<u8>);

/// The outline and the detail.
pub fn pack(facts: &[u8]) -> [Vec<u8>; 2] {
    let (outline, detail) = split(facts).unwrap_or_default();
    [outline, lz4_flex::block::compress_prepend_size(&detail)]
}

impl Packed<'_> {
    pub fn unpack(self) -> WholeFacts {
        let unpack = || {
            let (size, compressed) = lz4_flex::block::uncompressed_size(self.detail).ok()?;
            let size = size.min(compressed.len().saturating_mul(MOST_EXPANSION));
            join(self.outline, &lz4_flex::block::decompress(compressed, size).ok()?)
        };
        WholeFacts(unpack().unwrap_or_default())
    }
}

impl WholeFacts {
    #[inline]
    pub fn facts(&self) -> Facts<'_> {
        Facts::read(&self.0).unwrap_or_default()
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    pub(crate) fn size(&self) -> usize {
        self.0.len()
    }
}
