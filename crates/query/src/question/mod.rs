//! Reads a question: its words, the code that it names, and what kind of answer it wants.

mod intent;
mod mentions;
mod traces;

use codegraph_facts::terms::Term;
use codegraph_facts::{FileId, words};
use codegraph_index::{NodeId, Posting, View};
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
    pub hints: Hints,
    places: FxHashMap<Term, usize>,
    /// Which first three letters the words have, to spare most pieces of source the stemmer.
    openings: Vec<bool>,
}

/// What a host knows of a question from outside the index. Each worth is scaled by the weight of the same name.
#[derive(Clone, Default)]
pub struct Hints {
    pub recent: Vec<(FileId, f32)>,
    pub proven: Vec<(FileId, f32)>,
    pub precedent: Vec<(FileId, f32)>,
    pub similar: Vec<(NodeId, f32)>,
}

pub struct Word<'a> {
    pub text: &'a str,
    pub term: Term,
    /// Where the question first has it, in bytes.
    pub at: usize,
    /// How much the question stresses it.
    pub stress: f32,
    repeats: usize,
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

/// The same share for a question of at most so many words to get names and no source.
const DOUBTFUL_SHARE: f32 = 0.5;
const SHORT_WORDS: usize = 6;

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
            messages: if intent == Intent::Topic { traces::messages(text) } else { Vec::new() },
            wants_tests: intent::wants_tests(text),
            hints: Hints::default(),
            places: FxHashMap::default(),
            openings: vec![false; OPENINGS],
        };
        question.add_words(view, text, weights);
        question
    }

    pub fn with(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }

    fn add_words(&mut self, view: &View, text: &'a str, weights: &Weights) {
        let title_end = text.find('\n').unwrap_or(text.len());

        for range in words::identifiers(text.as_bytes()).filter(|range| range.len() <= words::MAX_IDENTIFIER) {
            let (identifier, at) = (&text[range.clone()], range.start);
            let is_filler = intent::is_filler(identifier, self.intent) || intent::is_framing(identifier, &text[..at]);
            if is_filler && !text[range.end..].starts_with('(') {
                continue;
            }
            let stress = if at < title_end && title_end < text.len() { weights.title } else { 1.0 };

            let pieces: Vec<&str> = words::pieces(identifier).collect();
            let is_whole = pieces.len() > 1;
            let mut forms: Vec<Form<'a>> = Vec::new();
            for (text, term) in pieces.iter().filter_map(|&piece| Some((piece, words::stem(piece)?))) {
                let stress = if is_whole { stress * weights.piece } else { stress };
                forms.push(Form { text, term, at, stress, is_whole: false, is_guess: false });
            }
            // `queryset` must find `QuerySet`, and `DateTime` must find `datetime`.
            if is_whole || !forms.is_empty() {
                let stress = if is_whole { stress * weights.whole } else { stress };
                let whole = Form {
                    text: identifier,
                    term: words::whole(identifier),
                    at,
                    stress,
                    is_whole,
                    is_guess: !is_whole,
                };
                forms.push(whole);
                forms.extend(words::stem(&pieces.concat()).map(|term| Form { term, is_guess: true, ..whole }));
            }
            for (index, form) in forms.iter().enumerate() {
                if forms[..index].iter().all(|earlier| earlier.term != form.term) {
                    self.add(view, *form);
                }
            }
        }
        self.words.iter_mut().for_each(|word| word.stress *= (word.repeats as f32).powf(weights.repeats));
    }

    fn add(&mut self, view: &View, Form { text, term, at, stress, is_whole, is_guess }: Form<'a>) {
        if let Some(&place) = self.places.get(&term) {
            let word = &mut self.words[place];
            (word.repeats, word.stress) = (word.repeats + 1, word.stress.max(stress));
        } else if self.words.len() < MAX_WORDS {
            let postings: Vec<Posting> = view.postings(term).collect();
            if is_guess && postings.is_empty() {
                return;
            }
            let rarity =
                |all: u64, some: u64| (1.0 + (all.saturating_sub(some) as f32 + 0.5) / (some as f32 + 0.5)).ln();
            let symbols = postings.iter().map(|posting| u64::from(posting.presence.symbols().max(1))).sum();
            let totals = view.statistics();
            let (file_rarity, rarity) = (rarity(totals.files, postings.len() as u64), rarity(totals.nodes, symbols));
            self.openings[opening(text)] = true;
            self.places.insert(term, self.words.len());
            self.words.push(Word { text, term, at, stress, repeats: 1, file_rarity, rarity, is_whole, postings });
        }
    }

    /// The word of the question that a piece of an identifier is a form of.
    pub fn word_like(&self, piece: &str) -> Option<usize> {
        self.openings[opening(piece)].then(|| self.places.get(&words::stem(piece)?).copied()).flatten()
    }

    /// The share of a name's words that the question has.
    pub fn covers(&self, name: &str) -> f32 {
        let pieces = words::pieces(name).filter(|piece| piece.len() > 1 && !words::is_stop_word(piece));
        let (held, all) =
            pieces.fold((0, 0), |(held, all), it| (held + u32::from(self.word_like(it).is_some()), all + 1));
        held as f32 / all.max(1) as f32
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

    /// The two names, if they are all that the question has to go by.
    pub fn only_names(&self) -> Option<[&Mention<'a>; 2]> {
        let mut names = self.mentions.chunk_by(|a, b| a.at == b.at).map(|same| &same[0]);
        let both = [names.next()?, names.next()?];
        let is_in_one = |word: &Word<'_>| both.iter().any(|it| (it.at..it.at + it.text.len()).contains(&word.at));
        (self.words.iter().all(is_in_one) && both.iter().any(|it| it.is_code)).then_some(both)
    }

    /// Whether the question is about something else than this project: it names nothing, and its words are not there.
    pub fn is_foreign(&self) -> bool {
        self.lacks(FOREIGN_SHARE)
    }

    /// Whether the question is short and the project lacks the words that set it apart, so that any match is a guess.
    pub fn is_doubtful(&self) -> bool {
        self.words.len() <= SHORT_WORDS && self.absent().len() >= 2 && self.lacks(DOUBTFUL_SHARE)
    }

    fn lacks(&self, share: f32) -> bool {
        let is_anchored = self.mentions.iter().any(|mention| mention.is_code && !mention.ids.is_empty());
        let worth = |word: &Word<'_>| if word.is_whole { 0.0 } else { word.stress * word.rarity };
        let absent: f32 =
            self.words.iter().filter(|word| word.postings.is_empty() && word.text.is_ascii()).map(worth).sum();
        !is_anchored
            && self.hints.similar.is_empty()
            && self.frames.is_empty()
            && self.files.is_empty()
            && absent > share * self.words.iter().map(worth).sum::<f32>()
    }

    /// The words that the project has nowhere.
    pub fn absent(&self) -> Vec<&'a str> {
        let is_present = |text| self.words.iter().any(|word| word.text == text && !word.postings.is_empty());
        let mut absent: Vec<&str> = self.words.iter().map(|word| word.text).filter(|&text| !is_present(text)).collect();
        absent.dedup();
        absent
    }
}

/// One way to read a word of the text.
#[derive(Clone, Copy)]
struct Form<'a> {
    text: &'a str,
    term: Term,
    at: usize,
    stress: f32,
    is_whole: bool,
    /// It counts only if the project has it.
    is_guess: bool,
}

const OPENINGS: usize = 1 << 15;

/// Stemming changes no word's first three letters, but for `ids` and a few like `dying`.
fn opening(word: &str) -> usize {
    word.bytes().take(3).fold(0, |key, byte| key << 5 | usize::from(byte & 0x1f))
}
