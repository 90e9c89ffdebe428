//! Finding symbols by name, and files by term.

use codegraph_facts::FileId;
use codegraph_facts::terms::{Presence, Term};
use fst::Automaton;
use fst::automaton::AlwaysMatch;

use crate::layer::{Near, fold_case, key_of, search};
use crate::{NodeId, View};

#[derive(Clone, Copy, Debug)]
pub struct Posting {
    pub file: FileId,
    pub presence: Presence,
    /// As [`File::length`](crate::File::length).
    pub length: u32,
}

impl View {
    /// In no fixed order.
    pub fn named(&self, name: &str) -> Vec<NodeId> {
        self.with_key_of(&fold_case(name)).filter(|&id| self.name(id) == name).collect()
    }

    pub fn named_ignoring_case(&self, name: &str) -> Vec<NodeId> {
        self.with_folded_name(&fold_case(name)).collect()
    }

    /// Lower-case names in order, for [`named_ignoring_case`](Self::named_ignoring_case).
    pub fn names_starting_with(&self, prefix: &str, limit: usize) -> Vec<String> {
        let prefix = fold_case(prefix);
        self.names(&prefix, Prefix(prefix.as_bytes()), limit, |name, _| Some(name.to_owned()))
    }

    /// As above. This one reads every name.
    pub fn names_containing(&self, part: &str, limit: usize) -> Vec<String> {
        let part = fold_case(part);
        self.names("", AlwaysMatch, limit, |name, ()| name.contains(&part).then(|| name.to_owned()))
    }

    /// Lower-case names within `distance` edits, which is at most 3, with their distance, nearest first.
    pub fn names_near(&self, name: &str, distance: u32) -> Vec<(String, u32)> {
        let Some(near) = Near::new(&fold_case(name), distance) else { return Vec::new() };
        let mut names =
            self.names("", &near, usize::MAX, |name, state| Some((name.to_owned(), near.distance_of(&state)?)));
        names.sort_by_key(|name| name.1);
        names
    }

    /// The files that hold a term, in no fixed order.
    pub fn postings(&self, term: Term) -> impl Iterator<Item = Posting> {
        self.stack.levels().flat_map(move |(level, layer)| {
            layer.manifest.postings.get(&layer.blocks, term.0).filter_map(move |[_, file, presence]| {
                let file = Some(FileId(file)).filter(|&file| self.stack.has_facts(level, file))?;
                Some(Posting { file, presence: Presence(presence as u16), length: layer.file(file)?.term_count })
            })
        })
    }

    fn with_key_of(&self, folded: &str) -> impl Iterator<Item = NodeId> + use<'_> {
        let (key, bound) = (key_of(folded), self.node_bound());
        self.stack.levels().flat_map(move |(level, layer)| {
            let ids = layer.manifest.by_name.get(&layer.blocks, key).map(|[_, id]| NodeId(id));
            ids.filter(move |&id| {
                id.index() < bound && layer.node(id).is_some_and(|node| self.stack.has_facts(level, node.file))
            })
        })
    }

    fn with_folded_name(&self, folded: &str) -> impl Iterator<Item = NodeId> {
        self.with_key_of(folded).filter(move |&id| match self.name(id) {
            name if name.is_ascii() => name.eq_ignore_ascii_case(folded),
            name => fold_case(name) == folded,
        })
    }

    /// What `pick` makes of the first names that match and still have a symbol.
    fn names<A: Automaton<State: Clone>, T: Ord>(
        &self,
        prefix: &str,
        automaton: A,
        limit: usize,
        pick: impl Fn(&str, A::State) -> Option<T>,
    ) -> Vec<T> {
        let mut all = Vec::new();
        for (level, layer) in self.stack.levels() {
            let is_top = level + 1 == self.stack.layers.len();
            let mut room = limit;
            let mut found = |name: &str, state| {
                if let Some(picked) =
                    pick(name, state).filter(|_| is_top || self.with_folded_name(name).next().is_some())
                {
                    all.push(picked);
                    room = room.saturating_sub(1);
                }
                room > 0
            };
            let _ = layer.name_sets(prefix).all(|set| search(set, &automaton, &mut found));
        }
        all.sort();
        all.dedup();
        all.truncate(limit);
        all
    }
}

/// The state is how many bytes of the prefix have matched.
struct Prefix<'a>(&'a [u8]);

impl Automaton for Prefix<'_> {
    type State = Option<usize>;

    fn start(&self) -> Self::State {
        Some(0)
    }

    fn is_match(&self, state: &Self::State) -> bool {
        *state == Some(self.0.len())
    }

    fn can_match(&self, state: &Self::State) -> bool {
        state.is_some()
    }

    fn accept(&self, state: &Self::State, byte: u8) -> Self::State {
        let matched = (*state)?;
        self.0.get(matched).map_or(Some(matched), |&next| (next == byte).then_some(matched + 1))
    }
}
