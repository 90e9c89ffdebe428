//! How much of a flow question each function has, word by word.

use codegraph_facts::terms::Terms;
use codegraph_facts::{FileId, SymbolId, words};
use codegraph_index::{NodeId, View};
use rustc_hash::FxHashMap;

use crate::question::{Question, Word};
use crate::{Weights, paths};

/// The most words that steer a flow: the rarest.
const WORDS: usize = 16;

/// A number for each word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shares(pub [f32; WORDS]);

impl Shares {
    pub fn dot(&self, other: &Self) -> f32 {
        self.0.iter().zip(other.0).map(|(a, b)| a * b).sum()
    }

    pub fn with(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self(std::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }
}

pub struct Matching<'a> {
    view: &'a View,
    question: &'a Question<'a>,
    weights: &'a Weights,
    words: Vec<&'a Word<'a>>,
    /// What each word is worth: to the whole path, to its start and to its end. Each sums to 1.
    pub overall: Shares,
    pub opening: Shares,
    pub ending: Shares,
    /// For each file with any of the words, a bit for each in its text and a bit for each in its path.
    holders: FxHashMap<FileId, (u16, u16)>,
    /// The same files' symbols, and a bit for each word in their module's name.
    opened: FxHashMap<FileId, (FxHashMap<SymbolId, Shares>, u16)>,
    known: FxHashMap<NodeId, Shares>,
}

impl<'a> Matching<'a> {
    pub fn new(view: &'a View, question: &'a Question<'a>, weights: &'a Weights) -> Self {
        let mut words: Vec<&Word<'_>> = question.words.iter().filter(|word| !word.postings.is_empty()).collect();
        words.sort_by_cached_key(|word| crate::order::descending(word.rarity));
        words.truncate(WORDS);
        let mut places: Vec<usize> = words.iter().map(|word| word.at).collect();
        places.sort_unstable();
        places.dedup();
        // Questions name where a flow starts before where it ends.
        let progress =
            |word: &Word<'_>| (places.partition_point(|&at| at < word.at) as f32 + 0.5) / places.len() as f32;
        let shares = |lean: &dyn Fn(f32) -> f32| {
            let worth =
                |index: usize| words.get(index).map_or(0.0, |word| word.stress * word.rarity * lean(progress(word)));
            let total = (0..WORDS).map(worth).sum::<f32>().max(f32::MIN_POSITIVE);
            Shares(std::array::from_fn(|index| worth(index) / total))
        };
        let (overall, opening, ending) = (shares(&|_| 1.0), shares(&|x| (1.0 - x).powi(3)), shares(&|x| x));
        let mut holders = FxHashMap::<FileId, (u16, u16)>::default();
        for (index, word) in words.iter().enumerate() {
            for posting in &word.postings {
                let bits = holders.entry(posting.file).or_default();
                *bits = (bits.0 | 1 << index, bits.1 | u16::from(posting.presence.in_path()) << index);
            }
        }
        Self {
            view,
            question,
            weights,
            words,
            overall,
            opening,
            ending,
            holders,
            opened: FxHashMap::default(),
            known: FxHashMap::default(),
        }
    }

    /// From 0 for a word that a function lacks, to 1 for one that is its whole name.
    pub fn of(&mut self, id: NodeId) -> Shares {
        if let Some(&shares) = self.known.get(&id) {
            return shares;
        }
        let shares = self.work_out(id);
        *self.known.entry(id).or_insert(shares)
    }

    fn work_out(&mut self, id: NodeId) -> Shares {
        let (node, weights) = (self.view.node(id), self.weights);
        let Some(&(in_text, in_path)) = self.holders.get(&node.file) else { return Shares::default() };
        let (symbols, in_module) = self.opened.entry(node.file).or_insert_with(|| {
            let facts = self.view.facts(node.file);
            let (terms, mut symbols) = (Terms::of(facts), FxHashMap::<SymbolId, Shares>::default());
            for (index, word) in self.words.iter().enumerate().filter(|(index, _)| in_text >> index & 1 == 1) {
                terms.hits(word.term, |hit| {
                    let (count, length) = (f32::from(hit.count), terms.length(hit.symbol) as f32);
                    let in_body = 1.5 * weights.flow_body * count / (count + 0.5 + length / 100.0);
                    let share =
                        if hit.in_name { 1.0 } else { in_body.max(weights.flow_owner * f32::from(hit.in_owner)) };
                    symbols.entry(hit.symbol).or_default().0[index] = share;
                });
            }
            let module =
                if in_path == 0 { Vec::new() } else { words::terms_of(paths::module_name(self.view.path(node.file))) };
            let in_module =
                self.words.iter().enumerate().map(|(index, word)| u16::from(module.contains(&word.term)) << index);
            (symbols, in_module.sum())
        });
        let mut shares = symbols.get(&node.symbol).copied().unwrap_or_default();
        let of_name = if shares.0.contains(&1.0) { 0.6 + 0.4 * self.question.covers(self.view.name(id)) } else { 0.0 };
        for (index, share) in shares.0.iter_mut().enumerate() {
            let own = if *share == 1.0 { of_name } else { *share };
            *share = own
                .max(weights.flow_path * f32::from(in_path >> index & 1))
                .max(weights.flow_module * f32::from(*in_module >> index & 1));
        }
        shares
    }
}
