//! What the feedback on earlier questions says about a new one.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_facts::FileId;
use codegraph_facts::terms::Term;
use codegraph_index::View;
use codegraph_query::question::Hints;

use super::Feedback;
use crate::remarks::question_terms;

/// Every question is compared with each of the newest so many.
const MOST: usize = 1000;

/// Questions that are less alike than this share a word by chance.
const LEAST_COSINE: f32 = 0.15;

#[derive(Default)]
pub struct Precedents {
    cases: Vec<Case>,
    /// How many of the questions have each word.
    frequencies: BTreeMap<Term, usize>,
}

struct Case {
    feedback: Feedback,
    terms: BTreeSet<Term>,
    length: f32,
}

impl Precedents {
    /// Takes the newest first.
    pub fn new(feedback: impl IntoIterator<Item = Feedback>) -> Self {
        let case = |feedback: Feedback| Case { terms: question_terms(&feedback.query), feedback, length: 0.0 };
        let mut all = Self { cases: feedback.into_iter().take(MOST).map(case).collect(), ..Self::default() };
        all.cases.iter().flat_map(|it| &it.terms).for_each(|&term| *all.frequencies.entry(term).or_default() += 1);
        for place in 0..all.cases.len() {
            all.cases[place].length = all.product(&all.cases[place].terms).sqrt();
        }
        all
    }

    /// The files that were right for similar questions, and those that were right for any. `counts` picks the feedback.
    pub fn hints(&self, view: &View, query: &str, counts: impl Fn(&Feedback) -> bool) -> Hints {
        if self.cases.is_empty() {
            return Hints::default();
        }
        let asked = question_terms(query);
        let (length, mut files) = (self.product(&asked).sqrt(), BTreeMap::<FileId, (f32, f32)>::new());
        for case in self.cases.iter().filter(|case| counts(&case.feedback)) {
            let cosine = self.product(asked.intersection(&case.terms)) / (length * case.length).max(f32::MIN_POSITIVE);
            for file in case.feedback.right_files(view) {
                let (times, nearest) = files.entry(file).or_default();
                (*times, *nearest) = (*times + 1.0, nearest.max(cosine));
            }
        }
        Hints {
            proven: files.iter().map(|(&file, &(times, _))| (file, times.ln_1p())).collect(),
            precedent: files.iter().map(|(&file, it)| (file, it.1)).filter(|it| it.1 >= LEAST_COSINE).collect(),
            ..Hints::default()
        }
    }

    /// The dot product of two questions that share these words, each weighed by its rarity.
    fn product<'a>(&self, terms: impl IntoIterator<Item = &'a Term>) -> f32 {
        let frequency = |term| self.frequencies.get(term).copied().unwrap_or(0).max(1) as f32;
        terms.into_iter().map(|term| (self.cases.len() as f32 / frequency(term)).ln_1p().powi(2)).sum()
    }
}
