//! Reads a question: its words, the code that it names, and what kind of answer it wants.

mod intent;
mod mentions;
mod traces;

use codegraph_facts::terms::{Presence, Term};
use codegraph_facts::{FileId, words};
use codegraph_index::{Posting, View};
use rustc_hash::FxHashMap;

pub use intent::Intent;
pub use mentions::Mention;
pub use traces::Frame;

use crate::Weights;

pub struct Question<'a> {
    pub intent: Intent,
    /// In the order of the text, with those that the project does not have.
    pub words: Vec<Word<'a>>,
    pub mentions: Vec<Mention<'a>>,
    /// The files that it names, each with how sure that is.
    pub files: Vec<(FileId, f32)>,
    /// The project's frames in a stack trace, innermost first.
    pub frames: Vec<Frame>,
    /// What may be the text of an error.
    pub messages: Vec<&'a str>,
    pub wants_tests: bool,
    places: FxHashMap<Term, usize>,
    /// Which first three letters the words have, to spare most pieces of source the stemmer.
    openings: Vec<bool>,
}

pub struct Word<'a> {
    pub text: &'a str,
    pub term: Term,
    /// Where the question first has it, in bytes.
    pub at: usize,
    /// How much the question stresses it.
    pub stress: f32,
    /// BM25's inverse document frequency among files.
    pub file_rarity: f32,
    /// The same among symbols.
    pub rarity: f32,
    /// It is a whole identifier, and its pieces are words too.
    pub is_whole: bool,
    pub postings: Vec<Posting>,
}

/// The most distinct words that count. It bounds the work for a pasted log.
const MAX_WORDS: usize = 200;

/// The share of a question's worth that must be in words that the project lacks, for it to go unanswered.
const FOREIGN_SHARE: f32 = 0.7;

impl<'a> Question<'a> {
    pub fn read(view: &View, text: &'a str, weights: &Weights) -> Self {
        let text = text.trim();
        let (files, frames) = traces::read(view, text);
        let mentions = mentions::read(view, text, weights);
        let intent = Intent::of(text, &mentions, !frames.is_empty());
        let mut question = Self {
            intent,
            words: Vec::new(),
            mentions,
            files,
            frames,
            messages: traces::messages(text),
            wants_tests: intent::wants_tests(text),
            places: FxHashMap::default(),
            openings: vec![false; OPENINGS],
        };
        question.add_words(view, text, weights);
        question
    }

    fn add_words(&mut self, view: &View, text: &'a str, weights: &Weights) {
        let title_end = text.find('\n').unwrap_or(0);
        let mut counts: Vec<f32> = Vec::new();
        for range in words::identifiers(text.as_bytes()).filter(|range| range.len() <= words::MAX_IDENTIFIER) {
            let (identifier, at) = (&text[range.clone()], range.start);
            if intent::is_filler(identifier, self.intent) && !text[range.end..].starts_with('(') {
                continue;
            }
            let pieces: Vec<&str> = words::pieces(identifier).collect();
            let is_compound = pieces.len() > 1;
            let of_piece = if is_compound { weights.piece } else { 1.0 };
            let stems = pieces.iter().filter_map(|&piece| Some((piece, words::stem(piece)?, of_piece, false)));
            // `queryset` must find `QuerySet`, and `DateTime` must find `datetime`.
            let wholes = [Some(words::whole(identifier)), words::stem(&pieces.concat())];
            let wholes = wholes.into_iter().flatten().filter(|_| is_compound || words::stem(identifier).is_some());
            let wholes =
                wholes.map(|term| (identifier, term, if is_compound { weights.whole } else { 1.0 }, is_compound));
            let mut seen = Vec::new();
            for (text, term, stress, is_whole) in stems.chain(wholes) {
                let stress = if at < title_end { stress * weights.title } else { stress };
                let is_variant = seen.iter().any(|&(other, _)| other == text);
                if seen.iter().any(|&(_, other)| other == term) {
                    continue;
                }
                seen.push((text, term));
                if let Some(&place) = self.places.get(&term) {
                    counts[place] += 1.0;
                    self.words[place].stress = self.words[place].stress.max(stress);
                } else if self.words.len() < MAX_WORDS {
                    let word = Word::look_up(view, text, term, at, stress, is_whole);
                    if !(is_variant && word.postings.is_empty()) {
                        self.openings[opening(text)] = true;
                        self.places.insert(term, self.words.len());
                        self.words.push(word);
                        counts.push(1.0);
                    }
                }
            }
        }
        self.words.iter_mut().zip(counts).for_each(|(word, count)| word.stress *= count.powf(weights.repeats));
    }

    pub fn has(&self, term: Term) -> bool {
        self.places.contains_key(&term)
    }

    /// The word of the question that a piece of an identifier is a form of.
    pub fn word_like(&self, piece: &str) -> Option<usize> {
        self.openings[opening(piece)].then(|| self.places.get(&words::stem(piece)?).copied()).flatten()
    }

    /// The share of a name's words that the question has.
    pub fn covers(&self, name: &str) -> f32 {
        let pieces = words::pieces(name).filter(|piece| piece.len() > 1 && !words::is_stop_word(piece));
        let (held, all) =
            pieces.fold((0, 0), |(held, all), it| (held + u8::from(self.word_like(it).is_some()), all + 1));
        f32::from(held) / all.max(1) as f32
    }

    /// How much of the question a line of source has.
    pub fn worth_of(&self, line: &str) -> f32 {
        let mut found: Vec<usize> = Vec::new();
        for identifier in words::identifiers(line.as_bytes()).map(|range| &line[range]).take(60) {
            let before = found.len();
            found.extend(words::pieces(identifier).filter_map(|piece| self.word_like(piece)));
            if found.len() > before {
                found.extend(self.places.get(&words::whole(identifier)));
            }
        }
        found.sort_unstable();
        found.dedup();
        found.iter().map(|&place| self.words[place].stress * self.words[place].rarity).sum()
    }

    /// Whether the question is about something else than this project: it names nothing, and its words are not there.
    pub fn is_foreign(&self) -> bool {
        let is_anchored = self.mentions.iter().any(|mention| mention.is_code && !mention.ids.is_empty());
        let worth = |word: &Word<'_>| if word.is_whole { 0.0 } else { word.stress * word.rarity };
        let absent: f32 =
            self.words.iter().filter(|word| word.postings.is_empty() && word.text.is_ascii()).map(worth).sum();
        !is_anchored
            && self.frames.is_empty()
            && self.files.is_empty()
            && absent > FOREIGN_SHARE * self.words.iter().map(worth).sum::<f32>()
    }

    /// The words that the project has nowhere.
    pub fn absent(&self) -> Vec<&'a str> {
        let is_present = |text| self.words.iter().any(|word| word.text == text && !word.postings.is_empty());
        let mut absent: Vec<&str> = self.words.iter().map(|word| word.text).filter(|&text| !is_present(text)).collect();
        absent.dedup();
        absent
    }
}

impl<'a> Word<'a> {
    fn look_up(view: &View, text: &'a str, term: Term, at: usize, stress: f32, is_whole: bool) -> Self {
        let postings: Vec<Posting> = view.postings(term).collect();
        let totals = view.statistics();
        let rarity =
            |all: u64, some: usize| (1.0 + (all.saturating_sub(some as u64) as f32 + 0.5) / (some as f32 + 0.5)).ln();
        let symbols: u32 = postings.iter().map(|posting| Presence::symbols(posting.presence).max(1)).sum();
        let (file_rarity, rarity) = (rarity(totals.files, postings.len()), rarity(totals.nodes, symbols as usize));
        Self { text, term, at, stress, file_rarity, rarity, is_whole, postings }
    }
}

const OPENINGS: usize = 1 << 15;

/// Stemming changes no word's first three letters, but for `ids` and a few like `dying`.
fn opening(word: &str) -> usize {
    word.bytes().take(3).fold(0, |key, byte| key << 5 | usize::from(byte & 0x1f))
}
