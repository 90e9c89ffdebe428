//! Small records as bytes with a checksum. The only module that knows `bincode`.

use bincode::config;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// A forger can compute checksums but a fuzzer cannot, and it must get as far.
pub const CHECKSUMS_COUNT: bool = !cfg!(fuzzing);

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = bincode::serde::encode_to_vec(value, config::standard()).expect("plain data can be encoded");
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// `None` if the bytes are damaged.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    /// A forged length is otherwise allocated before it is found to be false.
    const LIMIT: usize = 1 << 28;

    let (body, checksum) = bytes.split_last_chunk()?;
    if CHECKSUMS_COUNT && xxh3_64(body) != u64::from_le_bytes(*checksum) {
        return None;
    }
    Some(bincode::serde::borrow_decode_from_slice(body, config::standard().with_limit::<LIMIT>()).ok()?.0)
}

/// Joins parts, each after its length.
pub fn frame<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    parts.into_iter().for_each(|part| write_frame(&mut bytes, part).expect("a vector takes all"));
    bytes
}

pub fn write_frame(out: &mut dyn std::io::Write, part: &[u8]) -> std::io::Result<()> {
    out.write_all(&(part.len() as u64).to_le_bytes())?;
    out.write_all(part)
}

pub fn take_frame<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, after) = rest.split_first_chunk()?;
    *rest = after;
    rest.split_off(..usize::try_from(u64::from_le_bytes(*length)).ok()?)
}
