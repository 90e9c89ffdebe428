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

/// How many of its dependencies a card on a map shows. With more the arrows cannot be followed.
const LINKS_A_CARD: usize = 2;

#[derive(Default, Serialize)]
pub struct Scene<'a> {
    pub cards: Vec<Card>,
    pub links: Vec<Link>,
    /// The titles of the columns. A map has none.
    pub columns: Vec<String>,
    pub caption: String,
    pub groups: Vec<Group<'a>>,
}

#[derive(Serialize)]
pub struct Card {
    key: String,
    kind: &'static str,
    label: String,
    detail: String,
    column: usize,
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
pub struct Link {
    source: usize,
    target: usize,
    weight: usize,
    confidence: Confidence,
    lit: bool,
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

    pub fn link(&mut self, source: usize, target: usize, relation: &Relation, lit: bool) {
        let confidence = relation.confidence.unwrap_or(Confidence::Exact);
        self.links.push(Link { source, target, weight: relation.sites.max(1), confidence, lit });
    }

    /// A map with only the strongest of the given dependencies, but at least one for each card that has any.
    pub fn map(cards: Vec<Card>, uses: impl IntoIterator<Item = (usize, usize, usize)>) -> Self {
        let mut weights = BTreeMap::<(usize, usize), usize>::new();
        for (source, target, weight) in uses.into_iter().filter(|(source, target, _)| source != target) {
            *weights.entry((source, target)).or_default() += weight;
        }
        let mut strongest: Vec<_> = weights.into_iter().collect();
        strongest.sort_by_key(|&(_, weight)| Reverse(weight));
        let mut links: Vec<Link> = Vec::new();
        for is_second_pass in [false, true] {
            for &((source, target), weight) in &strongest {
                let touches = |link: &Link, card| link.source == card || link.target == card;
                let is_wanted = match is_second_pass {
                    false => links.iter().filter(|link| link.source == source).count() < LINKS_A_CARD,
                    true => !links.iter().any(|link| touches(link, target)),
                };
                if is_wanted && !links.iter().any(|link| touches(link, source) && touches(link, target)) {
                    links.push(Link { source, target, weight, confidence: Confidence::Exact, lit: false });
                }
            }
        }
        Self { cards, links, ..Self::default() }
    }
}

impl Card {
    pub fn new(kind: &'static str, key: &str, label: &str, detail: String) -> Self {
        Self { key: key.to_owned(), kind, label: label.to_owned(), detail, column: 0, emphasis: Emphasis::Plain }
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
        Self::new(node.kind.as_str(), &view.public_id(id), view.name(id), detail)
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
