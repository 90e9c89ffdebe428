//! The graphs around one symbol. All of them read from left to right, from user to used.

use codegraph_index::{NodeId, View};
use codegraph_query::Role;
use codegraph_query::flow::{Link, Steps, path};
use codegraph_query::impact::{Dependent, dependents, with_members};
use codegraph_query::relations::is_code;
use codegraph_tools::{Call, Error, arguments, choice};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::relations::{Side, ties};
use crate::scene::{Card, Confidence, Emphasis, Group, Layout, Relation, Scene};
use crate::{count, find, number};

/// As many as fit above the source with their names readable. The lists beside the graph have the rest.
const MAX_IN_COLUMN: usize = 7;

const IMPACT_STEPS: usize = 3;

/// How many functions a search for a path looks at.
const MAX_REACHED: usize = 50_000;

choice!(
    pub enum Lens {
        Neighbours = "neighbours",
        Impact = "impact",
        Path = "path",
    }
);

arguments!(
    pub struct Arguments {
        /// A symbol's id or a file's path
        symbol: String,
        /// What to show
        lens: Lens,
        /// The other end of a path
        to: Option<String>,
    }
);

pub fn answer(call: &mut Call<'_>) -> Result<(), Error> {
    let Arguments { symbol, lens, to } = Arguments::read(call)?;
    let view = call.project.view;
    let id = find(view, &symbol)?;
    call.json(&match (lens, to) {
        (Lens::Neighbours, _) => neighbours(view, id),
        (Lens::Impact, _) => impact(view, id),
        (Lens::Path, Some(to)) => way(view, id, find(view, &to)?),
        (Lens::Path, None) => {
            Scene { caption: "Search above for the other end of the path.".to_owned(), ..Scene::default() }
        }
    })
}

fn neighbours(view: &View, id: NodeId) -> Scene<'_> {
    let mut scene = Scene { columns: vec![String::new(); 3], ..Scene::default() };
    let focus = scene.add(Card::of(view, id), 1, Emphasis::Focus);
    let ties = ties(view, id);
    for (side, column, verb) in [(Side::Users, 0, "Used by"), (Side::Used, 2, "Uses")] {
        let mut seen = FxHashSet::from_iter([id]);
        let relations = ties.iter().filter(|it| it.side == side).flat_map(|it| &it.relations);
        let mut relations: Vec<&Relation> = relations.filter(|it| seen.insert(it.id)).collect();
        relations.sort_by_cached_key(|it| (it.confidence == Some(Confidence::Possible), Role::of(view, it.id)));
        scene.columns[column] = title(verb, relations.len().min(MAX_IN_COLUMN), relations.len());
        for relation in relations.into_iter().take(MAX_IN_COLUMN) {
            let is_possible = relation.confidence == Some(Confidence::Possible);
            let card = scene.add(
                Card::of(view, relation.id),
                column,
                if is_possible { Emphasis::Faint } else { Emphasis::Plain },
            );
            let (source, target) = if side == Side::Users { (card, focus) } else { (focus, card) };
            scene.link(source, target, relation, false);
        }
    }
    if scene.links.is_empty() {
        scene.caption = "Nothing in the project is known to use it, or to be used by it.".to_owned();
    }
    scene
}

fn impact(view: &View, id: NodeId) -> Scene<'_> {
    let starts = with_members(view, &[id]);
    let all = dependents(view, &starts, IMPACT_STEPS);
    let steps = all.last().map_or(0, |last| last.distance);
    let mut scene = Scene { columns: vec![String::new(); steps + 1], ..Scene::default() };
    let focus = scene.add(Card::of(view, id), steps, Emphasis::Focus);
    let mut cards: FxHashMap<NodeId, usize> = starts.into_iter().map(|start| (start, focus)).collect();
    let leads_on: FxHashSet<NodeId> = all.iter().map(|it| it.via).collect();
    let relation = |it: &Dependent| Relation {
        id: it.id,
        confidence: Some(Confidence::of(it.certainty, Some(it.edge))),
        sites: 1,
        site: (it.edge.source == it.id).then_some((it.edge.file, it.edge.line)),
    };
    for level in all.chunk_by(|a, b| a.distance == b.distance) {
        let distance = level[0].distance;
        let name = format!("{} away", count(distance, "step"));
        let mut level: Vec<&Dependent> = level.iter().collect();
        level.sort_by_cached_key(|it| {
            (Role::of(view, it.id), !is_code(view.node(it.id).kind), !leads_on.contains(&it.id))
        });
        scene.groups.extend(Group::of(view, &name, &level.iter().map(|it| relation(it)).collect::<Vec<_>>()));

        let mut shown: Vec<_> =
            level.iter().filter_map(|it| Some((*cards.get(&it.via)?, *it))).take(MAX_IN_COLUMN).collect();
        // In the order of the cards that they lead to, no two arrows cross.
        shown.sort_by_key(|(via, _)| *via);
        scene.columns[steps - distance] = title(&name, shown.len(), level.len());
        for (via, dependent) in shown {
            let card = scene.add(Card::of(view, dependent.id), steps - distance, Emphasis::Lit);
            cards.insert(dependent.id, card);
            scene.link(card, via, &relation(dependent), true);
        }
    }
    let files: FxHashSet<_> = all.iter().map(|it| view.node(it.id).file).collect();
    scene.caption = match all.len() {
        0 => "Nothing in the project is known to depend on it.".to_owned(),
        symbols => format!(
            "A change reaches {} in {} within {}.",
            count(symbols, "symbol"),
            count(files.len(), "file"),
            count(steps, "step")
        ),
    };
    scene
}

fn way(view: &View, from: NodeId, to: NodeId) -> Scene<'_> {
    let mut steps = Steps::new(view);
    let mut between = |from, to| path(&mut steps, view, &[from], &[to], MAX_REACHED);
    let Some((hops, remark)) = (between(from, to).map(|hops| (hops, "")))
        .or_else(|| Some((between(to, from)?, " There is none in the other direction.")))
    else {
        let caption = format!("No chain of calls was found between {} and {}.", view.name(from), view.name(to));
        return Scene { caption, ..Scene::default() };
    };
    let mut scene = Scene { layout: Layout::Chain, ..Scene::default() };
    let mut listed = Relation::plain(hops.iter().map(|hop| hop.id));
    for hop in &hops {
        let card = scene.add(Card::of(view, hop.id), 0, Emphasis::Lit);
        if let Some((before, step)) = hop.from {
            listed[before].site = Some((view.node(hops[before].id).file, step.line));
            listed[card].confidence = match step.link {
                Link::Possible => Some(Confidence::Possible),
                Link::Dispatch(_) | Link::Implicit(_) => Some(Confidence::Dispatch),
                _ => None,
            };
            scene.link(before, card, &listed[card], true);
        }
    }
    let (first, last) = (view.name(hops[0].id), view.name(hops[hops.len() - 1].id));
    scene.caption = format!("{first} reaches {last} in {}.{remark}", count(hops.len() - 1, "step"));
    scene.groups.extend(Group::of(view, "Path", &listed));
    scene
}

/// A column that shows only some says so.
fn title(name: &str, shown: usize, total: usize) -> String {
    match total {
        0 => String::new(),
        _ if shown == total => name.to_owned(),
        _ => format!("{name} · {shown} of {}", number(total)),
    }
}
