//! The distinct names of a layer in lower case, for searches by prefix, by part and by spelling.
//!
//! They are cut into several sets, since an `fst` must be checked whole before it is read.

use fst::{Automaton, IntoStreamer, Set, Streamer};
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

/// About 100 KB a set.
const SET_SIZE: usize = 8192;

/// No one types a longer name, and searching costs in proportion to depth.
const LONGEST: usize = 200;

/// Names that follow each other in order, with their bytes or the place of them.
#[derive(Serialize, Deserialize)]
pub struct NameSet<T> {
    pub first: String,
    pub fst: T,
    /// The same names, each ended by a zero. A part is found in them fifty times sooner than by a walk of the `fst`.
    pub list: T,
}

pub fn fold_case(name: &str) -> String {
    name.to_lowercase()
}

/// Collects names in one buffer, since a large project has millions.
#[derive(Default)]
pub struct Names {
    text: String,
    /// The first eight bytes, which settle most comparisons, and the place in `text`.
    names: Vec<(u64, u32, u32)>,
}

impl Names {
    /// Gives the name back in lower case.
    pub fn add(&mut self, name: &str) -> &str {
        let start = self.text.len();
        if name.is_ascii() {
            self.text.push_str(name);
            self.text[start..].make_ascii_lowercase();
        } else {
            self.text.push_str(&fold_case(name));
        }
        let folded = &self.text[start..];
        if folded.len() <= LONGEST {
            let head = std::array::from_fn(|index| folded.as_bytes().get(index).copied().unwrap_or(0));
            self.names.push((u64::from_be_bytes(head), start as u32, self.text.len() as u32));
        }
        folded
    }

    pub fn into_sets(mut self) -> Vec<NameSet<Vec<u8>>> {
        let text_of = |&(_, start, end): &(u64, u32, u32)| &self.text[start as usize..end as usize];
        self.names.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| text_of(a).cmp(text_of(b))));
        self.names.dedup_by(|a, b| a.0 == b.0 && text_of(a) == text_of(b));
        let build = |names: &[(u64, u32, u32)]| {
            let set = Set::from_iter(names.iter().map(text_of)).expect("the names are in order");
            let list = names.iter().flat_map(|name| [text_of(name), "\0"]).collect::<String>().into_bytes();
            NameSet { first: text_of(&names[0]).to_owned(), fst: set.into_fst().into_inner(), list }
        };
        self.names.chunks(SET_SIZE).map(build).collect()
    }
}

/// The names of a list that hold a part, in order.
pub fn containing<'a>(mut list: &'a [u8], part: &Finder<'_>) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        let place = part.find(list)?;
        let start = memchr::memrchr(0, &list[..place]).map_or(0, |end| end + 1);
        let end = place + memchr::memchr(0, &list[place..])?;
        str::from_utf8(&list.split_off(..=end)?[start..end]).ok()
    })
}

/// Gives the names that start with a prefix to `found`, in order, and tells whether it wants more.
pub fn starting_with(fst: &[u8], prefix: &str, mut found: impl FnMut(&str) -> bool) -> bool {
    let Ok(set) = Set::new(fst) else { return true };
    let mut stream = set.range().ge(prefix).into_stream();
    while let Some(name) = stream.next().filter(|name| name.starts_with(prefix.as_bytes())) {
        if !found(str::from_utf8(name).unwrap_or_default()) {
            return false;
        }
    }
    true
}

/// Matches what is at most a few edits from a word, counting in bytes. Swapping two neighbours is one edit.
///
/// `fst` has such an automaton, but builds all its states first, which takes longer than the search.
pub struct Near {
    /// For each byte, a bit for each place in the word that has it.
    places: [u64; 256],
    whole: u64,
    distance: usize,
}

/// For each number of edits, a bit for each prefix of the word that the bytes so far can be turned into.
#[derive(Clone, Copy)]
pub struct Prefixes {
    within: [u64; Near::MOST_EDITS + 1],
    /// The same for prefixes that a swap reaches if the next byte completes it.
    swapping: [u64; Near::MOST_EDITS + 1],
}

impl Near {
    const MOST_EDITS: usize = 3;

    /// `None` if the word is too long.
    pub fn new(word: &str, distance: u32) -> Option<Self> {
        let whole = 1u64.checked_shl(word.len().try_into().ok()?)?;
        let mut places = [0; 256];
        word.bytes().enumerate().for_each(|(place, byte)| places[usize::from(byte)] |= 2 << place);
        Some(Self { places, whole, distance: Self::MOST_EDITS.min(distance as usize) })
    }

    /// The names of an `fst` that are near, with their distance.
    pub fn search(&self, fst: &[u8]) -> Vec<(String, u32)> {
        let Ok(set) = Set::new(fst) else { return Vec::new() };
        let (mut stream, mut found) = (set.search_with_state(self).into_stream(), Vec::new());
        while let Some((name, state)) = stream.next() {
            found.extend(self.distance_of(&state).map(|distance| (String::from_utf8_lossy(name).into(), distance)));
        }
        found
    }

    fn distance_of(&self, state: &Prefixes) -> Option<u32> {
        state.within[..=self.distance].iter().position(|prefixes| prefixes & self.whole != 0).map(|edits| edits as u32)
    }
}

impl Automaton for Near {
    type State = Prefixes;

    fn start(&self) -> Prefixes {
        Prefixes { within: std::array::from_fn(|edits| (2 << edits) - 1), swapping: Default::default() }
    }

    fn is_match(&self, state: &Prefixes) -> bool {
        self.distance_of(state).is_some()
    }

    fn can_match(&self, state: &Prefixes) -> bool {
        state.within[self.distance] & (self.whole | (self.whole - 1)) != 0
    }

    fn accept(&self, old: &Prefixes, byte: u8) -> Prefixes {
        let places = self.places[usize::from(byte)];
        let mut new =
            Prefixes { within: old.within.map(|prefixes| prefixes << 1 & places), swapping: Default::default() };
        for edits in 1..=self.distance {
            let fewer = old.within[edits - 1];
            let (inserted, replaced, deleted) = (fewer, fewer << 1, new.within[edits - 1] << 1);
            new.within[edits] |= inserted | replaced | deleted | old.swapping[edits] & places << 1;
            new.swapping[edits] = fewer << 2 & places;
        }
        new
    }
}
