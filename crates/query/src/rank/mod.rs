//! Ranks the symbols that a question is about.
//!
//! Files are scored from the index's postings, and only the best are opened to score their symbols. What the question
//! says outright (names, frames, messages) is then added, and the best symbols pass some score along their calls.

mod messages;
mod text;

use codegraph_facts::{EdgeKind, FileId, NodeKind, SymbolFlags};
use codegraph_index::{NodeId, View};
use rustc_hash::FxHashMap;

pub use text::{unit_of, words_in};

use crate::order::descending;
use crate::question::Question;
use crate::relations::{is_code, is_data, members, place, popularity};
use crate::{Role, Sources, Weights, paths};

#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub id: NodeId,
    pub score: f32,
    pub reason: Reason,
    /// The line that a frame or a message points at.
    pub focus: Option<u32>,
}

/// The strongest kind of evidence for a symbol, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// This better symbol uses it.
    UsedBy(NodeId),
    /// Only its embedding is near.
    Meaning,
    Words,
    Named,
    /// So many project frames are further in.
    Frame(usize),
    Message,
}

/// How many files are opened. The best symbol is hardly ever in a file further down.
const MAX_FILES: usize = 40;

/// How many symbols get the signals that cost more than a look-up.
const MAX_RANKED: usize = 150;

/// How many of the best symbols pass score on.
const MAX_SPREADING: usize = 12;

/// A name with more definitions than this picks none of them out.
const MAX_NAMESAKES: usize = 30;

/// Evidence worth less than this does not get a file opened.
const NEGLIGIBLE: f32 = 0.02;

/// Best first.
pub fn rank(view: &View, question: &Question<'_>, sources: &mut Sources<'_>, weights: &Weights) -> Vec<Ranked> {
    let role_weight = |role| match role {
        Role::Test | Role::Example if question.wants_tests => 1.0,
        Role::Production if question.wants_tests => weights.secondary,
        Role::Production => 1.0,
        Role::Secondary => weights.secondary,
        Role::Test | Role::Example => weights.test,
    };
    let is_about_testing = question.word_like("test").is_some();
    let file_weight = |file| match Role::of_file(view, file) {
        Role::Secondary if is_about_testing && paths::holds(view.path(file), "test") => 1.0,
        role => role_weight(role),
    };
    let file_scores = text::file_scores(view, question, weights);
    let mut files = text::best_files(view, &file_scores, MAX_FILES, file_weight);
    let best_file = files.first().map_or(1.0, |file| file_scores[file.index()]);

    let mut evidence = Evidence::default();
    evidence.gather(view, question, sources, weights);
    let mut pointed: Vec<FileId> =
        evidence.symbols.iter().filter(|(_, it)| it.score > NEGLIGIBLE).map(|(&id, _)| view.node(id).file).collect();
    pointed.extend(evidence.files.keys());
    pointed.retain(|file| !files.contains(file));
    pointed.sort_by(|a, b| {
        file_scores[b.index()].total_cmp(&file_scores[a.index()]).then_with(|| view.path(*a).cmp(view.path(*b)))
    });
    pointed.dedup();
    files.extend(pointed.into_iter().take(MAX_FILES));

    // These only reorder the files that match: being in use does not make a file an answer.
    let mut favoured = FxHashMap::<FileId, f32>::default();
    for (hints, weight) in [(&question.hints.recent, weights.recent), (&question.hints.proven, weights.proven)] {
        hints.iter().for_each(|&(file, worth)| *favoured.entry(file).or_default() += weight * worth);
    }

    let mut own = FxHashMap::<NodeId, f32>::default();
    let mut about_files = FxHashMap::<FileId, (f32, f32)>::default();
    let mut about_file = |file: FileId| {
        *about_files.entry(file).or_insert_with(|| {
            let module = weights.module * question.covers(paths::module_name(view.path(file)));
            let named = evidence.files.get(&file).copied().unwrap_or(0.0) + favoured.get(&file).copied().unwrap_or(0.0);
            let module = module + weights.file_size * (1.0 + view.file(file).length as f32 / 100.0).log2();
            (weights.file * (file_scores[file.index()] / best_file).min(1.2) + module + named, file_weight(file))
        })
    };
    let mut best_own = f32::MIN_POSITIVE;
    for &file in &files {
        let role = about_file(file).1;
        text::symbol_scores(view, question, file, weights, |id, score| {
            best_own = best_own.max(score * role);
            own.insert(id, score);
        });
    }
    let mut score = |id: NodeId, extra: f32| {
        let node = view.node(id);
        let (of_file, role) = about_file(node.file);
        let role = if node.flags.contains(SymbolFlags::TEST) { role_weight(Role::Test) } else { role };
        let stated = evidence.symbols.get(&id).map_or(0.0, |it| it.score);
        let of_owner = evidence.members.get(&id).copied().unwrap_or(0.0);
        let kind = match node.kind {
            _ if node.flags.intersects(SymbolFlags::DECLARATION | SymbolFlags::ABSTRACT) && is_code(node.kind) => {
                weights.minor_symbol
            }
            kind if is_code(kind) => 1.0,
            kind if kind.is_type() => weights.type_symbol,
            _ => weights.minor_symbol,
        };
        role * kind * (own.get(&id).map_or(0.0, |own| own / best_own) + of_file + stated + of_owner + extra)
    };

    let mut ids: Vec<NodeId> =
        own.keys().chain(evidence.symbols.keys().filter(|id| !own.contains_key(id))).copied().collect();
    let mut scored: Vec<(NodeId, f32)> = ids.iter().map(|&id| (id, score(id, 0.0))).collect();
    keep_best(view, &mut scored, MAX_RANKED);
    let tests = own
        .iter()
        .filter(|&(&id, _)| !question.wants_tests && is_code(view.node(id).kind) && Role::of(view, id) == Role::Test);
    let mut tests: Vec<(NodeId, f32)> = tests.map(|(&id, own)| (id, (own / best_own).min(1.0))).collect();
    keep_best(view, &mut tests, MAX_SPREADING / 2);
    let passed = spread(view, &scored[..MAX_SPREADING.min(scored.len())], &tests, weights);

    ids = scored.iter().map(|entry| entry.0).chain(passed.keys().copied()).collect();
    ids.sort_unstable();
    ids.dedup();
    let closer_look = |id: NodeId| {
        let (symbol, kind) = (view.symbol(id), view.node(id).kind);
        let lines = if is_code(kind) { symbol.end_line.saturating_sub(symbol.start_line) + 1 } else { 8 };
        let covered = if kind == NodeKind::File { 0.0 } else { question.covers(view.name(id)) };
        weights.name_covered * covered
            + weights.size * (lines as f32).log2()
            + weights.central * (1.0 + popularity(view, id) as f32).log2()
            + passed.get(&id).map_or(0.0, |entry| entry.0)
    };
    let mut scored: Vec<(NodeId, f32)> = ids.iter().map(|&id| (id, score(id, closer_look(id)))).collect();
    // Where the program stopped is a fact, and all the rest is a guess, so that comes first.
    let mut frames = question.frames.iter().map(|frame| unit_of(view, frame.id));
    let innermost = frames.find(|&id| is_code(view.node(id).kind) && Role::of(view, id) == Role::Production);
    let top = scored.iter().map(|entry| entry.1).fold(0.0, f32::max);
    scored.iter_mut().filter(|entry| Some(entry.0) == innermost).for_each(|entry| entry.1 = top.next_up());
    keep_best(view, &mut scored, MAX_RANKED);
    let ranked = scored.into_iter().map(|(id, score)| {
        let is_telling = |reason| reason > Reason::Words || reason == Reason::Meaning && !own.contains_key(&id);
        let stated = evidence.symbols.get(&id).filter(|it| is_telling(it.reason));
        let used_by = passed.get(&id).filter(|_| !own.contains_key(&id)).map(|entry| Reason::UsedBy(entry.1));
        let reason = stated.map(|it| it.reason).or(used_by).unwrap_or(Reason::Words);
        Ranked { id, score, reason, focus: stated.and_then(|it| it.focus) }
    });
    ranked.collect()
}

pub(crate) fn keep_best(view: &View, scored: &mut Vec<(NodeId, f32)>, most: usize) {
    let better = |a: &(NodeId, f32), b: &(NodeId, f32)| {
        b.1.total_cmp(&a.1).then_with(|| place(view, a.0).cmp(&place(view, b.0)))
    };
    if scored.len() > most {
        scored.select_nth_unstable_by(most, better);
        scored.truncate(most);
    }
    scored.sort_unstable_by(better);
}

/// What the question says outright.
#[derive(Default)]
struct Evidence {
    symbols: FxHashMap<NodeId, Ranked>,
    /// The members of the types that it names.
    members: FxHashMap<NodeId, f32>,
    files: FxHashMap<FileId, f32>,
}

impl Evidence {
    fn gather(&mut self, view: &View, question: &Question<'_>, sources: &mut Sources<'_>, weights: &Weights) {
        let (mut named, mut holders) =
            (FxHashMap::<NodeId, (f32, bool)>::default(), FxHashMap::<NodeId, f32>::default());
        for mention in question.mentions.iter().filter(|mention| mention.ids.len() <= 10 * MAX_NAMESAKES) {
            let mut ids = mention.ids.clone();
            ids.retain(|&id| question.wants_tests || Role::of(view, id) <= Role::Secondary);
            ids.retain(|&id| mention.is_code || !is_data(view.node(id).kind));
            let share = mention.stress / (ids.len() as f32).sqrt();
            for &id in ids.iter().filter(|_| ids.len() <= MAX_NAMESAKES) {
                let entry = named.entry(unit_of(view, id)).or_default();
                *entry = (entry.0.max(share), entry.1 || mention.is_code);
                if view.node(id).kind.is_type() {
                    let entry = holders.entry(id).or_default();
                    *entry = entry.max(weights.mentioned_owner * share);
                }
            }
        }
        for (holder, share) in holders.into_iter().filter(|entry| entry.1 > NEGLIGIBLE) {
            for member in members(view, holder).into_iter().chain([holder]) {
                let entry = self.members.entry(member).or_default();
                *entry = entry.max(share);
            }
            self.files.entry(view.node(holder).file).or_default();
        }
        for (id, (share, is_code)) in named {
            self.add(id, weights.mention * share, if is_code { Reason::Named } else { Reason::Words }, None);
        }
        for &(id, worth) in &question.hints.similar {
            self.add(id, weights.similar * worth, Reason::Meaning, None);
        }
        for &(file, share) in &question.files {
            let entry = self.files.entry(file).or_default();
            *entry = entry.max(weights.mentioned_file * share);
        }
        for &(file, likeness) in question.hints.precedent.iter().filter(|_| weights.precedent > 0.0) {
            *self.files.entry(file).or_default() += weights.precedent * likeness;
        }
        for (depth, frame) in question.frames.iter().enumerate() {
            let score = weights.frame * weights.frame_decay.powi(depth as i32);
            self.add(unit_of(view, frame.id), score, Reason::Frame(depth), frame.line);
        }
        for (id, line, share) in messages::matches(view, &question.messages, sources) {
            self.add(unit_of(view, id), weights.message * share, Reason::Message, Some(line));
        }
    }

    fn add(&mut self, id: NodeId, score: f32, reason: Reason, focus: Option<u32>) {
        let entry = self.symbols.entry(id).or_insert(Ranked { id, score: 0.0, reason, focus });
        *entry =
            Ranked { id, score: entry.score + score, reason: entry.reason.max(reason), focus: focus.or(entry.focus) };
    }
}

/// What each symbol that the best symbols and tests use gains, and the first of them that uses it.
fn spread(
    view: &View,
    best: &[(NodeId, f32)],
    tests: &[(NodeId, f32)],
    weights: &Weights,
) -> FxHashMap<NodeId, (f32, NodeId)> {
    let mut passed = FxHashMap::<NodeId, (f32, NodeId)>::default();
    let top = best.first().map_or(1.0, |entry| entry.1);
    let best = best.iter().map(|&(id, score)| (id, (score / top).powi(3), weights.from_caller));
    let tests = tests.iter().map(|&(id, score)| (id, score.powi(3), weights.from_test));
    for (id, strength, forwards) in best.chain(tests) {
        let is_use = |kind| !matches!(kind, EdgeKind::Contains | EdgeKind::Imports);
        let mut neighbours: Vec<(NodeId, f32)> = Vec::new();
        for target in view.outgoing(id).filter(|edge| is_use(edge.kind)).map(|edge| edge.target) {
            // Being used by this one says little of a symbol that everything uses.
            neighbours.push((unit_of(view, target), forwards / (1.0 + (popularity(view, target) as f32).sqrt() / 8.0)));
        }
        neighbours.sort_by_cached_key(|entry| (entry.0.0, descending(entry.1)));
        neighbours.dedup_by_key(|entry| entry.0);
        for (neighbour, share) in neighbours.into_iter().filter(|entry| entry.0 != id) {
            let entry = passed.entry(neighbour).or_insert((0.0, id));
            entry.0 = entry.0.max(share * strength) + entry.0.min(share * strength) / 2.0;
        }
    }
    passed
}
