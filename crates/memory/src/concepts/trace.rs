//! What is kept of a symbol or file, so that it can be found again after it has changed or moved.

use std::collections::BTreeSet;
use std::time::Duration;

use codegraph_facts::NodeKind;
use codegraph_index::{NodeId, View};
use codegraph_query::Sources;
use codegraph_userdata::{Data, Place};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// How many of a text's words stand for it: those with the lowest hashes, which makes a fair sample.
const SAMPLE: usize = 48;

/// The share of its words that a symbol elsewhere must have in common with the lost one, to be taken for it.
const LEAST_LIKENESS: f32 = 0.6;

/// A lasting format: the database and exports hold it as JSON.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub id: String,
    pub kind: String,
    pub name: String,
    pub qualified_name: String,
    pub file_path: String,
    /// Of the whole file, in hexadecimal.
    file_hash: String,
    words: BTreeSet<u32>,
    /// What was already like it, and so is not where it went.
    lookalikes: Vec<String>,
}

impl Trace {
    pub fn of(view: &View, id: NodeId) -> Self {
        let (node, file) = (view.node(id), view.file(view.node(id).file));
        let mut trace = Self {
            id: view.public_id(id),
            kind: node.kind.to_string(),
            name: view.name(id).into(),
            qualified_name: view.qualified_name(id),
            file_path: file.path.into(),
            file_hash: hash_of(view, id),
            words: words(view, id),
            lookalikes: Vec::new(),
        };
        let others = trace.matches(view).into_iter().filter(|other| other.0 != id);
        trace.lookalikes = others.map(|other| view.public_id(other.0)).collect();
        trace
    }

    /// Where it is now. Of two places that are equally like it, neither is guessed.
    pub fn find(&self, view: &View) -> Option<NodeId> {
        view.by_public_id(&self.id).or_else(|| match self.matches(view)[..] {
            [(only, _)] => Some(only),
            [(best, likeness), (_, next), ..] if likeness > next => Some(best),
            _ => None,
        })
    }

    /// As its target is now, or as it was if that is lost.
    pub fn current(&self, view: &View) -> Self {
        self.find(view).and_then(|id| self.renewed(view, id)).unwrap_or_else(|| self.clone())
    }

    /// Whether [`find`](Self::find) could give this symbol, which is far cheaper to tell.
    pub fn may_be(&self, view: &View, id: NodeId) -> bool {
        view.name(id) == self.name
            || self.is_file() && view.node(id).kind == NodeKind::File && hash_of(view, id) == self.file_hash
    }

    /// The trace to keep in place of this one, if its target has changed.
    fn renewed(&self, view: &View, id: NodeId) -> Option<Self> {
        if view.public_id(id) != self.id {
            return Some(Self::of(view, id));
        }
        // A copy that has appeared since may be the first half of a move, so it does not become a lookalike.
        let file_hash = hash_of(view, id);
        (file_hash != self.file_hash).then(|| Self { file_hash, words: words(view, id), ..self.clone() })
    }

    pub fn is_file(&self) -> bool {
        self.kind == NodeKind::File.as_str()
    }

    /// Where it was last seen.
    pub fn label(&self) -> String {
        if self.is_file() { self.file_path.clone() } else { format!("{} {}", self.qualified_name, self.file_path) }
    }

    /// The likeliest first. A symbol keeps its name when it moves, and a file its name or its content.
    fn matches(&self, view: &View) -> Vec<(NodeId, f32)> {
        let mut ids = view.named(&self.name);
        if self.is_file() {
            let tops = view.files().into_iter().filter_map(|file| Some(view.nodes_of(file.id).next()?.id));
            ids = tops.filter(|&id| self.may_be(view, id)).collect();
        }
        ids.retain(|&id| (view.node(id).kind == NodeKind::File) == self.is_file());
        ids.retain(|&id| !self.lookalikes.contains(&view.public_id(id)));
        let mut matches: Vec<_> = ids.into_iter().map(|id| (id, likeness(&self.words, &words(view, id)))).collect();
        matches.retain(|it| it.1 >= LEAST_LIKENESS);
        matches.sort_by(|a, b| b.1.total_cmp(&a.1));
        matches
    }
}

/// Finds attachments, and keeps their traces up with the code, so that many small changes do not add up to a loss.
pub struct Follower<'a> {
    view: &'a View,
    renewed: Vec<(i64, Trace, Trace)>,
}

impl<'a> Follower<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { view, renewed: Vec::new() }
    }

    pub fn find(&mut self, concept: i64, trace: &Trace) -> Option<NodeId> {
        let id = trace.find(self.view)?;
        self.renewed.extend(trace.renewed(self.view, id).map(|new| (concept, trace.clone(), new)));
        Some(id)
    }

    /// An answer does not wait or fail for this: the old traces still lead to the same places.
    pub fn save(self, place: &Place) {
        if self.renewed.is_empty() || !self.view.outdated().is_empty() {
            return;
        }
        let _ = Data::within(place, Duration::ZERO).and_then(|mut data| {
            data.write(|db| {
                for (concept, old, new) in &self.renewed {
                    if super::detach(db, *concept, old)? {
                        super::attach(db, *concept, new)?;
                    }
                }
                Ok(())
            })
        });
    }
}

fn hash_of(view: &View, id: NodeId) -> String {
    format!("{:016x}", view.file(view.node(id).file).content_hash)
}

fn words(view: &View, id: NodeId) -> BTreeSet<u32> {
    let (symbol, source) = (view.symbol(id), Sources::new(view).of(view.node(id).file));
    let lines = (symbol.start_line..=symbol.end_line.min(source.line_count())).map(|line| source.line(line));
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let hashes: BTreeSet<u32> = words.filter(|it| !it.is_empty()).map(|word| xxh3_64(word.as_bytes()) as u32).collect();
    hashes.into_iter().take(SAMPLE).collect()
}

/// Estimates the Jaccard index of two texts from their samples.
fn likeness(a: &BTreeSet<u32>, b: &BTreeSet<u32>) -> f32 {
    let sample: Vec<&u32> = a.union(b).take(SAMPLE).collect();
    let shared = sample.iter().filter(|word| a.contains(word) && b.contains(word)).count();
    if sample.is_empty() { 1.0 } else { shared as f32 / sample.len() as f32 }
}
