//! The JSON that `callers` and `callees` share.

use codegraph_facts::EdgeKind;
use codegraph_index::{NodeId, View};
use codegraph_query::calls::Site;
use codegraph_query::{Definition, Sources};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::callers::site_text;
use crate::json::{Brief, Edge};
use crate::subject::Subject;

/// The most definitions of one name whose calls are all worked out.
const MAX_DEFINITIONS: usize = 100;

#[derive(Serialize)]
struct Neighbour<'a> {
    #[serde(flatten)]
    brief: Brief<'a>,
    relationships: Vec<EdgeKind>,
    certainty: &'static str,
}

/// The JSON of `callers` and `callees`. `other_end` is the neighbour that a resolved site stands for.
pub(super) fn shape<'a>(
    view: &'a View,
    subject: &Subject,
    key: &str,
    limit: usize,
    sites_of: impl Fn(&Definition) -> Vec<Site<'a>>,
    other_end: impl Fn(&Site<'a>) -> Option<NodeId>,
) -> impl Serialize {
    let neighbours = |sites: &[Site<'a>]| {
        let (mut places, mut kept) = (FxHashMap::default(), Vec::<Neighbour<'a>>::new());
        for (site, id) in sites.iter().filter_map(|site| Some((site, other_end(site)?))) {
            let next = places.len();
            let place = *places.entry(id).or_insert(next);
            if place == next && place < limit {
                let (brief, certainty) = (Brief::of(view, id), site.certainty.as_str());
                kept.push(Neighbour { brief, relationships: Vec::new(), certainty });
            }
            if let Some(neighbour) = kept.get_mut(place).filter(|it| !it.relationships.contains(&site.kind)) {
                neighbour.relationships.push(site.kind);
            }
        }
        (json!({key: kept, "total": places.len(), "limit": limit, "truncated": places.len() > limit}), places)
    };
    let (mut sources, mut everything) = (Sources::new(view), Vec::new());
    let mut definitions: Vec<Value> = Vec::new();
    for definition in subject.definitions.iter().take(MAX_DEFINITIONS) {
        let sites = sites_of(definition);
        let (mut entry, places) = neighbours(&sites);
        let is_kept = |site: &&Site<'a>| other_end(site).is_some_and(|id| places[&id] < limit);
        let possible: Vec<&Site<'a>> = sites.iter().filter(|site| site.edge.is_none()).collect();
        let kept: Vec<&Site<'a>> = sites.iter().filter(is_kept).chain(possible.iter().copied().take(limit)).collect();
        entry["definition"] = json!(Brief::of(view, definition.id));
        entry["roots"] = definition.roots.iter().map(|&root| view.public_id(root)).collect();
        entry["edges"] = kept.iter().filter_map(|site| Some(json!(Edge::of(view, site.edge.as_ref()?)))).collect();
        entry["possibleCount"] = possible.len().into();
        let row = |site: &&Site<'a>| {
            json!({
                "certainty": site.certainty.as_str(),
                "kind": site.kind,
                "name": site.name,
                "source": view.public_id(site.source),
                "sourceName": view.qualified_name(site.source),
                "filePath": view.path(site.file),
                "line": site.line,
                "column": site.column,
                "text": site_text(&mut sources, site),
            })
        };
        entry["sites"] = kept.iter().map(row).collect();
        definitions.push(entry);
        everything.extend(sites);
    }
    let (mut rest, _) = neighbours(&everything);
    if subject.definitions.len() > MAX_DEFINITIONS {
        rest["truncated"] = true.into();
    }
    rest["definitions"] = definitions.into();
    subject.json(view, rest)
}
