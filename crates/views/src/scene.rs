//! What the graph draws, and the lists beside it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use codegraph_facts::{self as facts, FileId, NodeKind};
use codegraph_index::{Edge, NodeId, View};
use codegraph_query::relations::owner;
use codegraph_query::{Certainty, paths};
use codegraph_tools::json::Brief;
use serde::Serialize;

/// A list is for reading. Whoever needs all of a longer one has the command line.
const MAX_LISTED: usize = 100;

/// How many of its dependencies a card on a map shows while it is pointed at.
const LINKS_A_CARD: usize = 4;

#[derive(Default, Serialize)]
pub struct Scene<'a> {
    pub layout: Layout,
    pub cards: Vec<Card>,
    pub links: Vec<Link>,
    /// The titles of the columns.
    pub columns: Vec<String>,
    pub caption: String,
    pub groups: Vec<Group<'a>>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Columns,
    Chain,
    Map,
}

#[derive(Serialize)]
pub struct Card {
    key: String,
    kind: &'static str,
    label: String,
    detail: String,
    column: usize,
    size: usize,
    emphasis: Emphasis,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Emphasis {
    Plain,
    Focus,
    Lit,
    Faint,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Link {
    source: usize,
    target: usize,
    weight: usize,
    confidence: Confidence,
    is_lit: bool,
    is_main: bool,
}

/// The surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Exact,
    Inferred,
    Dispatch,
    Possible,
}

#[derive(Serialize)]
pub struct Group<'a> {
    title: String,
    total: usize,
    items: Vec<Item<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    #[serde(flatten)]
    symbol: Brief<'a>,
    confidence: Option<Confidence>,
    sites: usize,
    site: Option<String>,
}

/// A symbol, and how it is tied to the one in focus.
#[derive(Clone, Copy)]
pub struct Relation {
    pub id: NodeId,
    pub confidence: Option<Confidence>,
    pub sites: usize,
    /// Where in that symbol the one in focus is mentioned first.
    pub site: Option<(FileId, u32)>,
}

impl Scene<'_> {
    /// Returns the card's place.
    pub fn add(&mut self, card: Card, column: usize, emphasis: Emphasis) -> usize {
        self.cards.push(Card { column, emphasis, ..card });
        self.cards.len() - 1
    }

    pub fn link(&mut self, source: usize, target: usize, relation: &Relation, is_lit: bool) {
        let confidence = relation.confidence.unwrap_or(Confidence::Exact);
        self.links.push(Link { source, target, weight: relation.sites.max(1), confidence, is_lit, is_main: true });
    }

    /// A map of the strongest of the given dependencies. Its main links are a maximum spanning forest of them.
    pub fn map(cards: Vec<Card>, uses: impl IntoIterator<Item = (usize, usize, usize)>) -> Self {
        let mut weights = BTreeMap::<(usize, usize), usize>::new();
        for (source, target, weight) in uses.into_iter().filter(|(source, target, _)| source != target) {
            *weights.entry((source, target)).or_default() += weight;
        }
        let mut strongest: Vec<_> = weights.into_iter().collect();
        strongest.sort_by_key(|&(_, weight)| Reverse(weight));
        let (mut links, mut trees) = (Vec::<Link>::new(), Vec::from_iter(0..cards.len()));
        for ((source, target), weight) in strongest {
            let (from, to) = (trees[source], trees[target]);
            trees.iter_mut().filter(|tree| **tree == from).for_each(|tree| *tree = to);
            if from != to || links.iter().filter(|link| link.source == source).count() < LINKS_A_CARD {
                let confidence = Confidence::Exact;
                links.push(Link { source, target, weight, confidence, is_lit: false, is_main: from != to });
            }
        }
        Self { layout: Layout::Map, cards, links, ..Self::default() }
    }
}

impl Card {
    pub fn new(kind: &'static str, key: &str, label: &str, detail: String, size: usize) -> Self {
        Self { key: key.to_owned(), kind, label: label.to_owned(), detail, column: 0, size, emphasis: Emphasis::Plain }
    }

    /// Under its name is what tells it from its namesakes: its type, or else its file or folder.
    pub fn of(view: &View, id: NodeId) -> Self {
        let node = view.node(id);
        let path = view.path(node.file);
        let detail = match owner(view, id) {
            _ if node.kind == NodeKind::File => format!("{}/", paths::file_name(paths::folder(path))),
            Some(owner) => view.name(owner).to_owned(),
            None => path.rmatch_indices('/').nth(1).map_or(path, |(at, _)| &path[at + 1..]).to_owned(),
        };
        Self::new(node.kind.as_str(), &view.public_id(id), view.name(id), detail, view.in_degree(id))
    }
}

impl Confidence {
    pub fn of(certainty: Certainty, edge: Option<Edge>) -> Self {
        match (certainty, edge.map(|edge| edge.confidence)) {
            (Certainty::Possible, _) => Self::Possible,
            (Certainty::Dispatch, _) => Self::Dispatch,
            (Certainty::Certain, Some(facts::Confidence::Inferred)) => Self::Inferred,
            (Certainty::Certain, _) => Self::Exact,
        }
    }
}

impl<'a> Group<'a> {
    /// `None` if there is nothing to list.
    pub fn of(view: &'a View, title: &str, relations: &[Relation]) -> Option<Self> {
        let item = |&Relation { id, confidence, sites, site }: &Relation| {
            let site = site.map(|(file, line)| format!("{}:{line}", view.path(file)));
            Item { symbol: Brief::of(view, id), confidence, sites, site }
        };
        let items = relations.iter().take(MAX_LISTED).map(item).collect();
        (!relations.is_empty()).then(|| Self { title: title.to_owned(), total: relations.len(), items })
    }
}

impl Relation {
    pub fn plain(ids: impl IntoIterator<Item = NodeId>) -> Vec<Self> {
        ids.into_iter().map(|id| Self { id, confidence: None, sites: 0, site: None }).collect()
    }
}
