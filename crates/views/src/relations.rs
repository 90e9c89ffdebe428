//! Everything that is tied to one symbol or file, for the details panel and the graph of its neighbours.

use std::cmp::Reverse;

use codegraph_facts::{EdgeKind, NodeKind, SymbolFlags, SymbolId};
use codegraph_index::{Edge, NodeId, View};
use codegraph_query::calls::{Site, callees, callers};
use codegraph_query::lookup::definitions;
use codegraph_query::relations::{members, owner, place, subtypes, supertypes};
use codegraph_query::{Certainty, Definition, Role};
use codegraph_tools::{Call, Error, arguments, json};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::find;
use crate::scene::{Confidence, Group, Relation};

arguments!(
    pub struct Arguments {
        /// A symbol's id or a file's path
        symbol: String,
    }
);

/// Where a kind of relation stands in the graph of neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Users,
    Used,
    Neither,
}

pub struct Ties {
    pub title: &'static str,
    pub side: Side,
    pub relations: Vec<Relation>,
}

#[derive(Serialize)]
struct Details<'a> {
    #[serde(flatten)]
    symbol: json::Node<'a>,
    groups: Vec<Group<'a>>,
}

pub fn details(call: &mut Call<'_>) -> Result<(), Error> {
    let view = call.project.view;
    let id = find(view, &Arguments::read(call)?.symbol)?;
    let groups = ties(view, id).iter().filter_map(|it| Group::of(view, it.title, &it.relations)).collect();
    call.json(&Details { symbol: json::Node::of(view, id), groups })
}

/// In the order in which they are listed.
pub fn ties(view: &View, id: NodeId) -> Vec<Ties> {
    let ties = |title, side, relations| Ties { title, side, relations };
    let (node, inside) = (view.node(id), Relation::plain(members(view, id)));
    if node.kind == NodeKind::File {
        let nodes = || view.nodes_of(node.file).map(|node| node.id);
        let users = files(view, id, nodes().flat_map(|id| view.incoming(id)).map(|edge| (edge.source, edge)));
        let used = files(view, id, nodes().flat_map(|id| view.outgoing(id)).map(|edge| (edge.target, edge)));
        return vec![
            ties("Defines", Side::Neither, inside),
            ties("Used by", Side::Users, users),
            ties("Uses", Side::Used, used),
        ];
    }
    let namesakes = definitions(view, &view.named(view.name(id)));
    let roots = namesakes.into_iter().map(|it| it.roots).find(|roots| roots.contains(&id)).unwrap_or_else(|| vec![id]);
    let definition = Definition { id, roots };
    let found = callers(view, &definition);
    let is_certain = |site: &&Site<'_>| site.certainty != Certainty::Possible;
    let mentions = found.references.iter().filter(is_certain);
    let mentions = mentions.filter(|site| !matches!(site.kind, EdgeKind::Extends | EdgeKind::Implements));
    let called = callees(view, &definition).into_iter().filter_map(|site| {
        let target = site.edge?.target;
        let confidence = Some(Confidence::of(site.certainty, site.edge));
        (!node.kind.is_type() || owner(view, target) != Some(id)).then_some(Relation {
            id: target,
            confidence,
            sites: 1,
            site: None,
        })
    });
    vec![
        ties("Member of", Side::Neither, Relation::plain(owner(view, id))),
        ties("Extends", Side::Used, Relation::plain(supertypes(view, id))),
        ties("Overrides", Side::Neither, Relation::plain(found.overridden)),
        ties("Members", Side::Neither, inside),
        ties(
            if node.kind.is_type() { "Created by" } else { "Called by" },
            Side::Users,
            sources(found.calls.iter().filter(is_certain)),
        ),
        ties("Calls", Side::Used, merged(called)),
        ties("Subtypes", Side::Users, Relation::plain(subtypes(view, id))),
        ties(
            "Overridden by",
            if node.flags.contains(SymbolFlags::ABSTRACT) { Side::Used } else { Side::Neither },
            Relation::plain(found.overriders),
        ),
        ties("Referenced by", Side::Users, sources(mentions)),
        ties("Possibly called by", Side::Users, sources(found.calls.iter().filter(|site| !is_certain(site)))),
        ties("Imported by", Side::Neither, sources(found.imports.iter())),
    ]
}

/// The symbols that the sites are in.
fn sources<'a>(sites: impl Iterator<Item = &'a Site<'a>>) -> Vec<Relation> {
    merged(sites.map(|site| Relation {
        id: site.source,
        confidence: Some(Confidence::of(site.certainty, site.edge)),
        sites: 1,
        site: Some((site.file, site.line)),
    }))
}

/// The other files at the far ends of a file's edges, production code first and then by how many lead there.
fn files(view: &View, own: NodeId, ends: impl Iterator<Item = (NodeId, Edge)>) -> Vec<Relation> {
    let ends = ends.filter(|(_, edge)| edge.kind != EdgeKind::Contains);
    let files = ends.map(|(end, _)| view.node_id(view.node(end).file, SymbolId::FILE)).filter(|&file| file != own);
    let mut files = merged(files.map(|id| Relation { id, confidence: None, sites: 1, site: None }));
    files.sort_by_cached_key(|it| (Role::of(view, it.id), Reverse(it.sites), place(view, it.id)));
    files
}

/// One relation for each symbol, in the order in which they first come.
fn merged(relations: impl Iterator<Item = Relation>) -> Vec<Relation> {
    let (mut all, mut places) = (Vec::<Relation>::new(), FxHashMap::default());
    for relation in relations {
        let place = *places.entry(relation.id).or_insert(all.len());
        match all.get_mut(place) {
            Some(known) => known.sites += 1,
            None => all.push(relation),
        }
    }
    all
}
