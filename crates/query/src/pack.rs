//! Fits ranked symbols into a budget: whole source, then folded source, then signatures, then names.

use codegraph_facts::{FileId, NodeKind};
use codegraph_index::{NodeId, View};

use crate::excerpt::{Excerpt, Wanted};
use crate::order::descending;
use crate::question::Question;
use crate::rank::{Ranked, Reason};
use crate::{Sources, Weights};

/// The source that an answer shows, and what it costs.
pub struct Pack<'a> {
    view: &'a View,
    question: &'a Question<'a>,
    weights: &'a Weights,
    pub sources: Sources<'a>,
    /// In the order in which they were added. None lies inside another, but for a file's top level.
    pub excerpts: Vec<Excerpt>,
    /// The characters that are left.
    pub room: usize,
    /// Whether the excerpts of a file will be printed together, so that they share its heading.
    pub is_by_file: bool,
    max_files: usize,
}

/// Fewer lines than this say no more than a signature does.
const MIN_LINES: usize = 4;

impl<'a> Pack<'a> {
    pub fn new(
        view: &'a View,
        question: &'a Question<'a>,
        weights: &'a Weights,
        sources: Sources<'a>,
        room: usize,
        max_files: usize,
    ) -> Self {
        Self { view, question, weights, sources, excerpts: Vec::new(), room, is_by_file: false, max_files }
    }

    /// Adds a symbol with at most so many lines, or as many as fit. Says whether it is shown.
    pub fn add(&mut self, id: NodeId, mut lines: usize, focus: &[u32]) -> bool {
        let file = self.view.node(id).file;
        let is_new_file = self.excerpts.iter().all(|shown| shown.file != file);
        if is_new_file && self.files().len() >= self.max_files {
            return false;
        }
        let source = self.sources.of(file);
        let heading = if is_new_file || !self.is_by_file { self.view.path(file).len() + 2 } else { 0 };
        let size = |it: &Excerpt| {
            let is_shared = self.is_by_file
                && self
                    .excerpts
                    .iter()
                    .any(|other| other.id != it.id && (other.file, other.opener) == (file, it.opener));
            it.print(&source).len() + if is_shared { 0 } else { it.print_opener(&source).len() }
        };
        loop {
            let wanted = Wanted { lines, focus, question: self.question, weights: self.weights };
            let mut excerpt = Excerpt::of(self.view, &source, id, wanted);
            let is_top_level = |it: &Excerpt| self.view.node(it.id).kind == NodeKind::File;
            let nests = |it: &Excerpt| {
                it.id == id
                    || !is_top_level(it) && !is_top_level(&excerpt) && (it.contains(&excerpt) || excerpt.contains(it))
            };
            let nested: Vec<usize> = (0..self.excerpts.len()).filter(|&index| nests(&self.excerpts[index])).collect();
            let mut paid = 0;
            for mut other in nested.iter().map(|&index| self.excerpts[index].clone()) {
                paid += size(&other);
                if other.contains(&excerpt) {
                    std::mem::swap(&mut other, &mut excerpt);
                }
                excerpt.absorb(&other, &source);
            }
            let cost = (size(&excerpt) + heading).saturating_sub(paid);
            if excerpt.lines.is_empty() || cost > self.room && lines <= MIN_LINES {
                return false;
            }
            if cost <= self.room {
                self.room -= cost;
                nested.iter().rev().for_each(|&index| _ = self.excerpts.remove(index));
                self.excerpts.insert(nested.first().copied().unwrap_or(self.excerpts.len()), excerpt);
                return true;
            }
            lines = (lines.min(excerpt.lines.len()) * self.room / cost).min(lines - 1).max(MIN_LINES);
        }
    }

    /// Adds the likeliest symbols, with more lines for the likelier. Returns those that were likely but did not fit.
    pub fn fill(&mut self, ranked: &[Ranked]) -> Vec<NodeId> {
        let (weights, mut left) = (self.weights, Vec::new());
        // A larger budget buys longer excerpts as well as more of them.
        let scale = (self.room as f32 / 11_000.0).clamp(0.3, 4.0).sqrt();
        for it in ranked {
            let likelihood = ((it.score - ranked[0].score) / weights.spread).exp();
            if likelihood < weights.least_likelihood || left.len() >= 8 {
                break;
            }
            let lines =
                weights.least_lines + (weights.best_lines - weights.least_lines) * likelihood.powf(weights.lines_power);
            if self.room < 120 || !self.add(it.id, (lines * scale) as usize, it.focus.as_slice()) {
                left.push(it.id);
            }
        }
        left
    }

    /// The files shown, in the order in which they were first added.
    pub fn files(&self) -> Vec<FileId> {
        let mut files: Vec<FileId> = Vec::new();
        self.excerpts.iter().for_each(|it| files.extend((!files.contains(&it.file)).then_some(it.file)));
        files
    }

    pub fn shows(&self, id: NodeId) -> bool {
        let (file, line) = (self.view.node(id).file, self.view.symbol(id).name_line);
        self.excerpts.iter().any(|it| it.id == id || it.file == file && it.lines.contains(&line))
    }
}

/// The files of some ranked symbols, likeliest first, each with its likelihood against the first's and its symbols.
pub fn by_file(view: &View, ranked: &[Ranked], weights: &Weights) -> Vec<(FileId, f32, Vec<Ranked>)> {
    let mut files: Vec<(FileId, f32, Vec<Ranked>)> = Vec::new();
    for &it in ranked {
        let (file, likelihood) = (view.node(it.id).file, ((it.score - ranked[0].score) / weights.file_spread).exp());
        match files.iter_mut().find(|entry| entry.0 == file) {
            Some(entry) => {
                // A file's tenth match is weaker evidence than its first.
                entry.1 += likelihood / (1 + entry.2.len()) as f32;
                entry.2.push(it);
            }
            None => files.push((file, likelihood, vec![it])),
        }
    }
    let fixed = ranked.first().is_some_and(|best| matches!(best.reason, Reason::Frame(_) | Reason::Message));
    files[usize::from(fixed)..].sort_by_cached_key(|entry| descending(entry.1));
    files
}
