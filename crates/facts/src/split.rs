//! Facts in two parts, for storing. The outline is what most questions read, and stays readable in place. The detail is
//! two thirds of the bytes and is mostly the evaluator's, so it is arranged to compress well.

use zerocopy::{FromBytes, IntoBytes};

use crate::expr::StoredExpr;
use crate::reader::{Header, SECTIONS, Word};
use crate::{Binding, Decl, Reference};

/// The size of a record in each section of the detail. They follow each other, after the symbols.
const RECORDS: [usize; 5] =
    [size_of::<Reference>(), size_of::<Decl>(), size_of::<Binding>(), size_of::<StoredExpr>(), size_of::<Word>()];

type Lengths = [Word; RECORDS.len()];

/// The outline and the detail. The outline is facts without references, declarations, bindings and expressions.
pub fn split(facts: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let (mut header, mut rest) = Header::read_from_prefix(facts).ok()?;
    let mut lengths: [u32; SECTIONS] = header.lengths;
    let symbols = rest.split_off(..lengths[0] as usize)?;
    let moved: Lengths = std::array::from_fn(|index| Word::new(std::mem::take(&mut lengths[1 + index])));
    header.lengths = lengths;

    let mut detail = Vec::with_capacity(rest.len());
    detail.extend(moved.as_bytes());
    for (length, size) in moved.into_iter().zip(RECORDS) {
        // The first bytes of all records, then the second, and so on: most are equal, or count up.
        let records = rest.split_off(..length.get() as usize)?;
        (0..size).for_each(|place| detail.extend(records.chunks_exact(size).map(|record| record[place])));
    }
    Some(([header.as_bytes(), symbols, rest].concat(), detail))
}

/// Undoes [`split`].
pub fn join(outline: &[u8], detail: &[u8]) -> Option<Vec<u8>> {
    let (mut header, mut rest) = Header::read_from_prefix(outline).ok()?;
    let (moved, mut columns) = Lengths::read_from_prefix(detail).ok()?;
    let mut lengths: [u32; SECTIONS] = header.lengths;
    lengths[1..=RECORDS.len()].copy_from_slice(&moved.map(Word::get));
    header.lengths = lengths;

    let mut facts = Vec::with_capacity(outline.len() + detail.len());
    facts.extend(header.as_bytes());
    facts.extend(rest.split_off(..lengths[0] as usize)?);
    for (length, size) in moved.into_iter().zip(RECORDS) {
        let (section, start) = (columns.split_off(..length.get() as usize)?, facts.len());
        facts.resize(start + section.len(), 0);
        for (place, column) in section.chunks_exact((section.len() / size).max(1)).take(size).enumerate() {
            facts[start..].chunks_exact_mut(size).zip(column).for_each(|(record, &byte)| record[place] = byte);
        }
    }
    facts.extend(rest);
    Some(facts)
}
