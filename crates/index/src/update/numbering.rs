//! Numbers the symbols of changed files. One that was there before keeps its number, so edges to it stay true.

use std::hash::{DefaultHasher, Hash, Hasher};

use codegraph_facts::{Facts, FileId, SymbolId};
use rustc_hash::FxHashMap;

use crate::layer::Contents;
use crate::{NodeId, View};

/// Also finds the files that have an edge at a symbol that is no more.
pub fn number(old: &View, contents: &mut Contents, written: &[u8]) -> Vec<FileId> {
    let mut vanished = Vec::new();
    for record in &mut contents.records {
        let mut before = FxHashMap::default();
        let mut identities_now = Vec::new();
        if let Some((layer, row)) = old.stack.file(record.id) {
            for (identity, id) in identities(layer.facts(&row)).into_iter().zip(layer.numbers(&row)) {
                vanished.extend(before.insert(identity, id));
            }
            identities_now = identities(record.facts(written));
        }
        for (index, number) in record.numbers.iter_mut().enumerate() {
            *number = identities_now.get(index).and_then(|identity| before.remove(identity)).unwrap_or_else(|| {
                contents.node_bound += 1;
                NodeId(contents.node_bound - 1)
            });
        }
        vanished.extend(before.into_values());
    }
    vanished.extend(contents.removed.iter().flat_map(|&file| old.nodes_of(file)).map(|node| node.id));
    vanished.sort_unstable();
    let wired = old.wired_rows().filter(|row| vanished.binary_search(&NodeId(row[3])).is_ok());
    let edges = vanished.iter().flat_map(|&id| old.stored_incoming(id).chain(old.stored_outgoing(id)));
    edges.map(|edge| edge.file).chain(wired.map(|row| FileId(row[0]))).collect()
}

/// What each symbol is known by across edits: its parent, kind and name.
///
/// Overloads share those, and their places shift when one is added or moved. So they are known by their place only as
/// long as the signatures of the whole family stay as they are.
fn identities(facts: Facts<'_>) -> Vec<u64> {
    let mut paths: Vec<u64> = Vec::with_capacity(facts.symbols().len());
    let mut places = Vec::with_capacity(facts.symbols().len());
    let mut families: FxHashMap<u64, (u32, u64)> = FxHashMap::default();
    for (index, symbol) in facts.symbols().iter().enumerate() {
        let parent = facts.parent(SymbolId::at(index)).map(|parent| paths[parent.index()]);
        let path = hash((parent, symbol.kind(), facts.text(symbol.qualifier), facts.text(symbol.name)));
        let (count, signatures) = families.entry(path).or_default();
        paths.push(path);
        places.push(*count);
        (*count, *signatures) = (*count + 1, hash((*signatures, facts.text(symbol.signature))));
    }
    let identity = |(path, place): (u64, u32)| match families[&path] {
        (1, _) => path,
        family => hash((path, place, family)),
    };
    paths.into_iter().zip(places).map(identity).collect()
}

/// A collision would move an edge to another symbol, so this is a strong hash with 64 bits on every host.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
