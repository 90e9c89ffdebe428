//! What became of each name that a file mentions.

use std::collections::BTreeMap;

use codegraph_facts::{EdgeKind, Expr};
use codegraph_index::{NodeId, View};

use crate::Document;

/// By offset.
pub type Mentions = BTreeMap<usize, Mention>;

#[derive(Clone, Debug)]
pub struct Mention {
    pub meaning: Meaning,
    pub kind: EdgeKind,
    /// It is reached through a value, a type or a module, and not through the scopes around it.
    pub is_member: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Several for a union, or for a type and its constructor.
    Symbols(Vec<NodeId>),
    Possible,
    /// It leaves the project, or is no symbol.
    External,
}

impl Mention {
    pub fn targets(&self) -> &[NodeId] {
        if let Meaning::Symbols(targets) = &self.meaning { targets } else { &[] }
    }
}

pub fn mentions(view: &View, document: &Document<'_>) -> Mentions {
    let (file, whole) = (document.file.id, view.whole_facts(document.file.id));
    let facts = whole.facts();
    let mut all = Mentions::new();
    let mut edges: Vec<_> = view.nodes_of(file).flat_map(|node| view.outgoing(node.id)).collect();
    for reference in facts.references() {
        let named = match facts.expr(reference.expr) {
            Expr::Call(callee, _) | Expr::Construct(callee, _) => facts.expr(callee),
            other => other,
        };
        let (kind, is_member) = (reference.kind(), matches!(named, Expr::Member(..)));
        all.insert(
            document.offset(reference.line, reference.column),
            Mention { meaning: Meaning::External, kind, is_member },
        );
        // Such an edge starts at the type that is added to, which another file may define.
        if kind == EdgeKind::Implements {
            edges.extend(view.named(facts.text(reference.name)).into_iter().flat_map(|id| view.incoming(id)));
        }
    }
    for possible in view.possible_in(file) {
        all.entry(document.offset(possible.line, possible.column)).and_modify(|it| it.meaning = Meaning::Possible);
    }
    let is_spelled = |kind| !matches!(kind, EdgeKind::Contains | EdgeKind::Overrides | EdgeKind::Implements);
    for edge in edges.into_iter().filter(|edge| edge.file == file) {
        let at = document.offset(edge.line, edge.column);
        if !is_spelled(edge.kind) && all.get(&at).is_none_or(|it| it.kind != edge.kind) {
            continue;
        }
        let mention =
            all.entry(at).or_insert(Mention { meaning: Meaning::External, kind: edge.kind, is_member: false });
        match &mut mention.meaning {
            Meaning::Symbols(targets) => targets.extend((!targets.contains(&edge.target)).then_some(edge.target)),
            other => *other = Meaning::Symbols(vec![edge.target]),
        }
    }
    all
}
