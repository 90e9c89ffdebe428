//! Answers questions that depend on each other, in circles too. Answers only grow, so that comes to an end.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::hash::Hash;

pub struct Solver<Q, V> {
    numbers: HashMap<Q, usize>,
    answers: Vec<Answer<Q, V>>,
    pending: VecDeque<usize>,
    /// The question that is being worked out.
    current: Option<usize>,
}

struct Answer<Q, V> {
    question: Q,
    values: BTreeSet<V>,
    /// Those that have all of these values too.
    includers: BTreeSet<usize>,
    /// Those that are worked out again when these grow.
    readers: BTreeSet<usize>,
    is_pending: bool,
}

impl<Q: Copy + Eq + Hash, V: Copy + Ord> Solver<Q, V> {
    pub fn new() -> Self {
        Self { numbers: HashMap::new(), answers: Vec::new(), pending: VecDeque::new(), current: None }
    }

    /// The next question to work out, which [`add`](Self::add) and [`include`](Self::include) then answer.
    pub fn advance(&mut self) -> Option<Q> {
        self.current = self.pending.pop_front();
        let answer = &mut self.answers[self.current?];
        answer.is_pending = false;
        Some(answer.question)
    }

    pub fn add(&mut self, value: V) {
        self.spread(self.current.map(|it| (it, value)).into_iter().collect());
    }

    /// Takes in another question's values, those that are found later too.
    pub fn include(&mut self, question: Q) {
        let (other, Some(current)) = (self.number(question), self.current) else { return };
        if self.answers[other].includers.insert(current) {
            self.spread(self.answers[other].values.iter().map(|&it| (current, it)).collect());
        }
    }

    /// What is known so far.
    pub fn read(&mut self, question: Q) -> BTreeSet<V> {
        let other = self.number(question);
        self.answers[other].readers.extend(self.current);
        self.answers[other].values.clone()
    }

    fn number(&mut self, question: Q) -> usize {
        *self.numbers.entry(question).or_insert_with(|| {
            let (values, includers, readers) = Default::default();
            self.pending.push_back(self.answers.len());
            self.answers.push(Answer { question, values, includers, readers, is_pending: true });
            self.answers.len() - 1
        })
    }

    fn spread(&mut self, mut open: Vec<(usize, V)>) {
        while let Some((number, value)) = open.pop() {
            if !self.answers[number].values.insert(value) {
                continue;
            }
            open.extend(self.answers[number].includers.iter().map(|&it| (it, value)));
            for reader in std::mem::take(&mut self.answers[number].readers) {
                let was_pending = std::mem::replace(&mut self.answers[reader].is_pending, true);
                self.pending.extend((!was_pending).then_some(reader));
            }
        }
    }
}
