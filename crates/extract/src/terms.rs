//! Gathers each symbol's search terms. It reads every byte of every file, so an identifier costs one cache look-up.

use std::cell::RefCell;
use std::ops::Range;

use codegraph_facts::terms::{self, Hit, Term};
use codegraph_facts::{FactsBuilder, SymbolId, Text, words};
use xxhash_rust::xxh3::xxh3_64;

/// Fills in `builder.terms`. `spans[i]` is the byte range of symbol `i` with its doc comment.
pub(crate) fn gather(builder: &mut FactsBuilder, source: &str, spans: &[Range<u32>]) {
    thread_local!(static GATHERER: RefCell<Gatherer> = RefCell::new(Gatherer::new()));
    builder.terms = GATHERER.with_borrow_mut(|gatherer| {
        gatherer.entries.clear();
        let mut lengths = vec![0; spans.len()];
        own_ranges(spans, source.len(), |symbol, range| {
            lengths[symbol] += gatherer.add(&source.as_bytes()[range], symbol, 1);
        });
        for (index, symbol) in builder.symbols.iter().enumerate().skip(1) {
            let parent = builder.symbols.get({ symbol.parent }.index()).map_or(Text::EMPTY, |parent| parent.name);
            let owner = if { symbol.qualifier } == Text::EMPTY { parent } else { symbol.qualifier };
            gatherer.add(builder.text(symbol.name).as_bytes(), index, IN_NAME);
            gatherer.add(builder.text(owner).as_bytes(), index, IN_OWNER);
        }
        gatherer.entries.sort_unstable();
        terms::write(gatherer.entries.chunk_by(|a, b| a >> KEY_SHIFT == b >> KEY_SHIFT).map(merge), &lengths)
    });
}

/// Gives each byte to the innermost symbol around it.
fn own_ranges(spans: &[Range<u32>], length: usize, mut found: impl FnMut(usize, Range<usize>)) {
    let mut order: Vec<usize> = (0..spans.len()).collect();
    order.sort_by_key(|&symbol| spans[symbol].start);
    let (mut open, mut done) = (Vec::<usize>::new(), 0);
    for next in order.into_iter().map(Some).chain([None]) {
        let start = next.map_or(u32::MAX, |symbol| spans[symbol].start);
        while let Some(&symbol) = open.last() {
            let end = (spans[symbol].end.min(start) as usize).clamp(done, length);
            found(symbol, done..end);
            done = end;
            if spans[symbol].end > start {
                break;
            }
            open.pop();
        }
        open.extend(next);
    }
}

// An entry is a term, a symbol, two flags and a count in one number, so that entries sort as plain numbers.
const COUNT: u64 = 0xff;
const IN_NAME: u64 = 1 << 8;
const IN_OWNER: u64 = 1 << 9;
const KEY_SHIFT: u32 = 10;
const SYMBOLS: usize = 1 << (32 - KEY_SHIFT);

fn merge(entries: &[u64]) -> (Term, Hit) {
    let (count, bits) = entries.iter().fold((0, 0), |(count, bits), entry| (count + (entry & COUNT), bits | entry));
    let hit = Hit {
        symbol: SymbolId(bits as u32 >> KEY_SHIFT),
        count: count.min(COUNT) as u8,
        in_name: bits & IN_NAME != 0,
        in_owner: bits & IN_OWNER != 0,
    };
    (Term((bits >> 32) as u32), hit)
}

/// The caches forget by overwriting, so they stay small enough for the processor's cache and never change a result.
struct Gatherer {
    identifiers: Vec<Identifier>,
    stems: Vec<(u64, Option<Term>)>,
    /// Where each term was last added, so that most repeats are counted before the sort.
    recent: Vec<u32>,
    entries: Vec<u64>,
    missed: Vec<Term>,
}

const CACHED_IDENTIFIERS: usize = 1 << 13;
const CACHED_STEMS: usize = 1 << 15;
const RECENT_TERMS: usize = 1 << 10;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Identifier {
    hash: u64,
    count: u32,
    terms: [Term; 5],
}

impl Gatherer {
    fn new() -> Self {
        Self {
            identifiers: vec![Identifier { hash: 0, count: 0, terms: [Term(0); 5] }; CACHED_IDENTIFIERS],
            stems: vec![(0, None); CACHED_STEMS],
            recent: vec![0; RECENT_TERMS],
            entries: Vec::new(),
            missed: Vec::new(),
        }
    }

    /// Adds `bits`, a count of one or a flag, to each term of the text. Returns how many terms there were.
    fn add(&mut self, text: &[u8], symbol: usize, bits: u64) -> u32 {
        let mut length = 0;
        for word in words::identifiers(text).map(|range| &text[range]).filter(|word| word.len() > 1) {
            let hash = xxh3_64(word);
            let cached = &mut self.identifiers[hash as usize % CACHED_IDENTIFIERS];
            let terms = if cached.hash == hash {
                &cached.terms[..cached.count as usize]
            } else {
                split(word, &mut self.stems, &mut self.missed);
                if let Some(room) = cached.terms.get_mut(..self.missed.len()) {
                    room.copy_from_slice(&self.missed);
                    (cached.hash, cached.count) = (hash, self.missed.len() as u32);
                }
                &self.missed
            };
            length += terms.len() as u32;
            for term in terms {
                let key = u64::from(term.0) << 32 | (symbol.min(SYMBOLS - 1) as u64) << KEY_SHIFT;
                let recent = &mut self.recent[term.0 as usize % RECENT_TERMS];
                match self.entries.get_mut(*recent as usize) {
                    Some(entry) if bits == 1 && *entry ^ key < COUNT => *entry += 1,
                    _ => {
                        *recent = self.entries.len() as u32;
                        self.entries.push(key | bits);
                    }
                }
            }
        }
        length
    }
}

#[inline(never)]
fn split(identifier: &[u8], stems: &mut [(u64, Option<Term>)], terms: &mut Vec<Term>) {
    let cached_stem = |piece: &str| {
        let hash = xxh3_64(piece.as_bytes());
        let cached = &mut stems[hash as usize % CACHED_STEMS];
        if cached.0 != hash {
            *cached = (hash, words::stem(piece));
        }
        cached.1
    };
    terms.clear();
    words::split(str::from_utf8(identifier).unwrap_or_default(), cached_stem, |term| terms.push(term));
}

#[cfg(test)]
mod tests {
    use codegraph_facts::terms::Terms;
    use codegraph_facts::{Facts, Symbol};

    use super::*;

    #[test]
    fn each_word_belongs_to_the_innermost_symbol() {
        let source = "import tax\nclass Cart:\n  def add_item(tax): tax.items\n  total = tax\n";
        let mut builder = FactsBuilder::default();
        for (name, parent) in [("", 0), ("Cart", 0), ("add_item", 1)] {
            let mut symbol = Symbol::default();
            (symbol.name, symbol.parent) = (builder.intern(name), SymbolId(parent));
            builder.symbols.push(symbol);
        }
        gather(&mut builder, source, &[0..source.len() as u32, 11..source.len() as u32, 25..53]);
        let bytes = builder.finish();
        let facts = Facts::read(&bytes).unwrap();
        let hits = |word| {
            let mut hits = Vec::new();
            Terms::of(facts)
                .hits(Term::of(word), |hit| hits.push((hit.symbol.0, hit.count, hit.in_name, hit.in_owner)));
            hits
        };
        assert_eq!(hits("tax"), [(0, 1, false, false), (1, 1, false, false), (2, 2, false, false)]);
        assert_eq!(hits("item"), [(2, 2, true, false)]);
        assert_eq!(hits("cart"), [(1, 1, true, false), (2, 0, false, true)]);
        assert_eq!(hits("absent"), []);

        let postings = terms::postings("shop/tax.py", facts);
        let presence = |word| postings.iter().find(|posting| posting.0 == Term::of(word)).unwrap().1;
        assert_eq!((presence("tax").count(), presence("tax").symbols(), presence("tax").in_path()), (4, 3, true));
        assert!(presence("shop").in_path() && presence("additem").in_name());
    }
}
