//! BM25 over files, and over the symbols of one file.

use codegraph_facts::terms::Terms;
use codegraph_facts::{Facts, FileId, NodeKind, SymbolId};
use codegraph_index::{NodeId, View};

use crate::Weights;
use crate::question::Question;
use crate::relations::{is_code, is_data};

/// A score for each file number.
pub(crate) fn file_scores(view: &View, question: &Question<'_>, weights: &Weights) -> Vec<f32> {
    let totals = view.statistics();
    let mean_length = totals.length.max(1) as f32 / totals.files.max(1) as f32;
    let mut scores = vec![0.0; view.file_bound()];
    for word in &question.words {
        for posting in &word.postings {
            let (presence, relative) = (posting.presence, posting.length as f32 / mean_length);
            let norm = weights.file_saturation * (1.0 - weights.file_length + weights.file_length * relative);
            let count = presence.count() as f32;
            let placed = weights.file_path * f32::from(presence.in_path());
            scores[posting.file.index()] += word.stress * word.file_rarity * (count / (count + norm) + placed);
        }
    }
    scores
}

/// The files with the best scores once each is weighed, and a few of the best of the rest, which may be tests.
pub(crate) fn best_files(view: &View, scores: &[f32], most: usize, weigh: impl Fn(FileId) -> f32) -> Vec<FileId> {
    let better =
        |a: &(FileId, f32), b: &(FileId, f32)| b.1.total_cmp(&a.1).then_with(|| view.path(a.0).cmp(view.path(b.0)));
    let mut all: Vec<(FileId, f32)> = (0..).map(FileId).zip(scores.iter().copied()).filter(|it| it.1 > 0.0).collect();
    if all.len() > 10 * most {
        all.select_nth_unstable_by(10 * most, better);
        all.truncate(10 * most);
    }
    all.sort_unstable_by(better);
    let unweighed: Vec<FileId> = all.iter().take(most / 8).map(|entry| entry.0).collect();
    all.iter_mut().for_each(|entry| entry.1 *= weigh(entry.0));
    all.sort_unstable_by(better);
    let mut best: Vec<FileId> = all.iter().take(most).map(|entry| entry.0).collect();
    let rest: Vec<FileId> = unweighed.into_iter().filter(|file| !best.contains(file)).collect();
    best.extend(rest);
    best
}

/// A function up to this many lines is read as one, with the functions inside it.
const MAX_UNIT_LINES: u32 = 80;

/// The symbol that is ranked and shown for this one: its type for a field, its function for a small closure.
pub fn unit_of(view: &View, id: NodeId) -> NodeId {
    let node = view.node(id);
    view.node_id(node.file, unit_in(view.facts(node.file), node.symbol))
}

fn unit_in(facts: Facts<'_>, mut id: SymbolId) -> SymbolId {
    while let Some(parent) = facts.parent(id) {
        let (kind, around) = (facts.symbol(id).kind(), facts.symbol(parent));
        let is_small = around.end_line.saturating_sub(around.start_line) < MAX_UNIT_LINES;
        let is_holder = matches!(around.kind(), NodeKind::File | NodeKind::Module | NodeKind::Namespace);
        let is_field = is_data(kind) || kind == NodeKind::Property && around.kind() != NodeKind::Class;
        if is_holder || !(is_field || is_small && is_code(around.kind())) {
            break;
        }
        id = parent;
    }
    id
}

/// Gives each symbol of a file that has a word of the question, with its score.
pub(crate) fn symbol_scores(
    view: &View,
    question: &Question<'_>,
    file: FileId,
    weights: &Weights,
    mut found: impl FnMut(NodeId, f32),
) {
    let facts = view.facts(file);
    let (terms, count) = (Terms::of(facts), facts.symbols().len());
    let units: Vec<usize> = (0..count).map(|index| unit_in(facts, SymbolId::at(index)).index()).collect();
    let mut lengths = vec![0; count];
    units.iter().enumerate().for_each(|(index, &unit)| lengths[unit] += terms.length(SymbolId::at(index)));
    let totals = view.statistics();
    // About every second symbol is a unit.
    let mean_length = 2.0 * totals.length.max(1) as f32 / totals.nodes.max(1) as f32;
    let saturate = |count: f32| count / (count + weights.saturation);

    let path_terms = codegraph_facts::words::terms_of(view.path(file).rsplit_once('.').map_or("", |(stem, _)| stem));
    let (mut scores, mut counts, mut touched) = (vec![0.0; count], vec![0.0; count], Vec::new());
    let mut of_path = 0.0;
    for word in question.words.iter().filter(|word| !word.postings.is_empty()) {
        terms.hits(word.term, |hit| {
            let Some(&unit) = units.get(hit.symbol.index()) else { return };
            let norm = 1.0 - weights.length + weights.length * lengths[unit] as f32 / mean_length;
            let placed = weights.name * f32::from(hit.in_name) + weights.owner * f32::from(hit.in_owner);
            let added = f32::from(hit.count) / norm + if unit == hit.symbol.index() { placed } else { 0.0 };
            if counts[unit] == 0.0 && added > 0.0 {
                touched.push(unit);
            }
            counts[unit] += added;
        });
        let in_path = if path_terms.contains(&word.term) { weights.path } else { 0.0 };
        let worth = word.stress * word.rarity;
        of_path += worth * saturate(in_path);
        for unit in touched.drain(..) {
            scores[unit] += worth * (saturate(std::mem::take(&mut counts[unit]) + in_path) - saturate(in_path));
        }
    }
    for (unit, score) in scores.into_iter().enumerate().filter(|entry| entry.1 > 0.0) {
        found(view.node_id(file, SymbolId::at(unit)), score + of_path);
    }
}

/// The words of the question that a symbol has, the most telling first.
pub fn words_in<'a>(view: &View, question: &Question<'a>, id: NodeId) -> Vec<&'a str> {
    let (node, facts) = (view.node(id), view.facts(view.node(id).file));
    let mut found: Vec<(f32, &str)> = Vec::new();
    for word in &question.words {
        let mut strength = 0.0f32;
        Terms::of(facts).hits(word.term, |hit| {
            let own = if hit.in_name { 2.0 } else { 1.0 };
            strength = if unit_in(facts, hit.symbol) == node.symbol { strength.max(own) } else { strength };
        });
        found.extend((strength > 0.0).then_some((strength * word.stress * word.rarity, word.text)));
    }
    found.sort_by_cached_key(|entry| crate::order::descending(entry.0));
    let mut texts: Vec<&str> = Vec::new();
    for (_, text) in found {
        texts.extend(texts.iter().all(|whole| !whole.contains(text)).then_some(text));
    }
    texts
}
