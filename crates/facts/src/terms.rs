//! Which search terms each symbol of a file holds.
//!
//! Search has two levels. The index maps a term to files, from [`postings`]; a file's own [`Terms`] map it to symbols.
//! So the index inverts a third as many entries, and a question reads the symbols of promising files only.

use zerocopy::little_endian::U16;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::reader::Word;
use crate::{Facts, SymbolId, words};

/// The hash of a stemmed word or a whole identifier. It is never zero, and the same on every host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Term(pub u32);

impl Term {
    pub fn of(word: &str) -> Self {
        Self::of_bytes(word.as_bytes())
    }

    pub(crate) fn of_bytes(word: &[u8]) -> Self {
        Self((xxhash_rust::xxh3::xxh3_64(word) as u32).max(1))
    }
}

/// The search terms of one file, read in place.
///
/// The layout is two counts, the terms ascending, where every [`STRIDE`]th term's hits start, each symbol's length,
/// and the hits as variable-length numbers.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    terms: &'a [Word],
    starts: &'a [Word],
    lengths: &'a [U16],
    hits: &'a [u8],
}

/// A start for every term would make the table half as large again.
const STRIDE: usize = 8;

/// The counts that three bits stand for. Ranking cannot tell finer steps apart.
const COUNTS: [u8; 8] = [0, 1, 2, 3, 4, 6, 10, 20];
const IN_NAME: u32 = 1 << 3;
const IN_OWNER: u32 = 1 << 4;
const LAST: u32 = 1 << 5;
const FLAG_BITS: u32 = 6;

/// One term in one symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub symbol: SymbolId,
    /// How often it is in the symbol's text and doc comment, outside its children. Rounded down above four.
    pub count: u8,
    pub in_name: bool,
    /// It is in the name of the type or function that the symbol belongs to.
    pub in_owner: bool,
}

impl<'a> Terms<'a> {
    /// Takes constant time. Damaged bytes give no terms.
    pub fn of(facts: Facts<'a>) -> Self {
        let read = || {
            let ([terms, symbols], rest) = <[Word; 2]>::ref_from_prefix(facts.terms()).ok()?;
            let (terms, rest) = <[Word]>::ref_from_prefix_with_elems(rest, terms.get() as usize).ok()?;
            let (starts, rest) = <[Word]>::ref_from_prefix_with_elems(rest, terms.len().div_ceil(STRIDE)).ok()?;
            let (lengths, hits) = <[U16]>::ref_from_prefix_with_elems(rest, symbols.get() as usize).ok()?;
            Some(Self { terms, starts, lengths, hits })
        };
        read().unwrap_or_default()
    }

    /// How many terms a symbol's own text has, with repeats.
    pub fn length(&self, symbol: SymbolId) -> u32 {
        self.lengths.get(symbol.index()).map_or(0, |length| length.get().into())
    }

    /// The symbols that hold a term, ascending.
    pub fn hits(&self, term: Term, found: impl FnMut(Hit)) {
        if let Ok(index) = self.terms.binary_search_by_key(&term.0, |word| word.get()) {
            let mut rest = self.hits.get(self.starts[index / STRIDE].get() as usize..).unwrap_or_default();
            (0..index % STRIDE).for_each(|_| read_hits(&mut rest, |_| {}));
            read_hits(&mut rest, found);
        }
    }
}

#[inline]
fn read_hits(rest: &mut &[u8], mut found: impl FnMut(Hit)) {
    let (mut symbol, mut value, mut shift) = (0u32, 0u32, 0u32);
    while let Some(&byte) = rest.split_off_first() {
        value |= u32::from(byte & 0x7f).wrapping_shl(shift);
        shift = shift.wrapping_add(7);
        if byte < 0x80 {
            symbol = symbol.wrapping_add(value >> FLAG_BITS);
            let (in_name, in_owner) = (value & IN_NAME != 0, value & IN_OWNER != 0);
            found(Hit { symbol: SymbolId(symbol), count: COUNTS[value as usize & 7], in_name, in_owner });
            if value & LAST != 0 {
                return;
            }
            (value, shift) = (0, 0);
        }
    }
}

/// Lays out hits that ascend by term and then by symbol, for [`Terms::of`].
pub fn write(hits: impl Iterator<Item = (Term, Hit)>, lengths: &[u32]) -> Vec<u8> {
    let most = hits.size_hint().1.unwrap_or(0);
    let (mut terms, mut starts) = (Vec::<Word>::with_capacity(most), Vec::new());
    let mut bytes = Vec::with_capacity(2 * most);
    let (mut previous, mut previous_at) = (0, 0);
    for (term, hit) in hits {
        if terms.last().map(|last| last.get()) == Some(term.0) {
            bytes[previous_at] &= !(LAST as u8);
        } else {
            if terms.len() % STRIDE == 0 {
                starts.push(Word::new(bytes.len() as u32));
            }
            terms.push(Word::new(term.0));
            previous = 0;
        }
        let count = COUNTS[1..].iter().filter(|&&step| step <= hit.count).count() as u32;
        let flags = LAST | (u32::from(hit.in_name) * IN_NAME) | (u32::from(hit.in_owner) * IN_OWNER);
        let mut value = (hit.symbol.0 - previous) << FLAG_BITS | flags | count;
        (previous, previous_at) = (hit.symbol.0, bytes.len());
        while value >= 0x80 {
            bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        bytes.push(value as u8);
    }
    let counts = [terms.len(), lengths.len()].map(|count| Word::new(count as u32));
    let lengths: Vec<U16> = lengths.iter().map(|&length| U16::new(length.try_into().unwrap_or(u16::MAX))).collect();
    [counts.as_bytes(), terms.as_bytes(), starts.as_bytes(), lengths.as_bytes(), &bytes].concat()
}

/// One term in one file: all that ranking needs to know before it reads the file's facts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Presence(pub u16);

impl Presence {
    const IN_NAME: u16 = 1 << 14;
    const IN_PATH: u16 = 1 << 15;

    /// How often the term occurs, up to 255.
    pub fn count(self) -> u32 {
        u32::from(self.0 & 0xff)
    }

    /// How many symbols hold it, up to 63.
    pub fn symbols(self) -> u32 {
        u32::from(self.0 >> 8 & 0x3f)
    }

    pub fn in_name(self) -> bool {
        self.0 & Self::IN_NAME != 0
    }

    pub fn in_path(self) -> bool {
        self.0 & Self::IN_PATH != 0
    }
}

/// What the index must give back for a file, ascending by term. A manifest has no terms.
pub fn postings(path: &str, facts: Facts<'_>) -> Vec<(Term, Presence)> {
    if facts.symbols().is_empty() {
        return Vec::new();
    }
    let in_path = words::terms_of(path.rsplit_once('.').map_or(path, |(stem, _)| stem));
    let Terms { terms, mut hits, .. } = Terms::of(facts);
    let mut all = Vec::with_capacity(terms.len() + in_path.len());
    for term in terms {
        let (mut count, mut symbols, mut in_name) = (0u8, 0u8, false);
        read_hits(&mut hits, |hit| {
            (count, symbols) = (count.saturating_add(hit.count), symbols.saturating_add(1));
            in_name |= hit.in_name;
        });
        let bits = u16::from(count) | u16::from(symbols.min(0x3f)) << 8 | (u16::from(in_name) * Presence::IN_NAME);
        all.push((Term(term.get()), Presence(bits)));
    }
    for term in in_path {
        match all.binary_search_by_key(&term, |posting| posting.0) {
            Ok(index) => all[index].1.0 |= Presence::IN_PATH,
            Err(index) => all.insert(index, (term, Presence(Presence::IN_PATH))),
        }
    }
    all
}
