//! A small graph to look at, written as DOT or Mermaid.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_facts::{EdgeKind, FileId};
use codegraph_index::{NodeId, View};
use codegraph_query::communities::main_files;
use codegraph_query::deps::FileGraph;
use codegraph_query::impact::with_members;
use codegraph_query::relations::sort_by_place;

use crate::say;

pub(crate) struct Diagram {
    boxes: Vec<String>,
    /// Labels, by the positions of the two boxes.
    arrows: BTreeMap<(usize, usize), String>,
    /// How many boxes were left out.
    cut: usize,
}

impl Diagram {
    /// The dependencies among production files, or among the deepest folders of which there are at most `most`.
    pub fn of_files(view: &View, files: Vec<FileId>, most: usize) -> Self {
        let graph = FileGraph::new(view, main_files(view, files), |kind| kind != EdgeKind::Contains);
        let name = |file: FileId, depth: usize| {
            let path = view.path(file);
            path.match_indices('/').nth(depth).map_or(path, |(at, _)| &path[..=at])
        };
        let names = |depth| graph.files.iter().map(|&file| name(file, depth)).collect::<BTreeSet<_>>();
        let deepest = graph.files.iter().map(|&file| view.path(file).matches('/').count()).max().unwrap_or(0);
        let fitting = (0..=deepest).rev().find(|&depth| names(depth).len() <= most).unwrap_or(0);
        // One box says nothing, so a folder that holds everything is opened even if that is too much.
        let depth = (fitting..deepest).find(|&depth| names(depth).len() > 1).unwrap_or(deepest);
        let mut boxes = Vec::from_iter(names(depth));
        let cut = boxes.split_off(most.min(boxes.len())).len();
        let position = |at: usize| boxes.binary_search(&name(graph.files[at], depth)).ok();
        let mut counts = BTreeMap::<(usize, usize), usize>::new();
        for (from, uses) in graph.uses.iter().enumerate() {
            for (ends, references) in
                uses.iter().filter_map(|&(to, count)| Some((position(from).zip(position(to))?, count)))
            {
                *counts.entry(ends).or_default() += references;
            }
        }
        let arrows =
            counts.into_iter().filter(|(ends, _)| ends.0 != ends.1).map(|(ends, count)| (ends, count.to_string()));
        Self { arrows: arrows.collect(), boxes: boxes.into_iter().map(str::to_owned).collect(), cut }
    }

    /// The callers and callees of some symbols, nearest first.
    pub fn of_calls(view: &View, roots: &[NodeId], depth: usize, most: usize) -> Self {
        let is_drawn = |kind: EdgeKind| {
            kind.is_call() || matches!(kind, EdgeKind::Overrides | EdgeKind::Extends | EdgeKind::Implements)
        };
        let mut ids = with_members(view, roots);
        let (mut callees, mut callers) = (ids.clone(), ids.clone());
        for _ in 0..depth {
            callees = callees
                .iter()
                .flat_map(|&id| view.outgoing(id))
                .filter(|it| is_drawn(it.kind))
                .map(|it| it.target)
                .collect();
            callers = callers
                .iter()
                .flat_map(|&id| view.incoming(id))
                .filter(|it| is_drawn(it.kind))
                .map(|it| it.source)
                .collect();
            for level in [&mut callees, &mut callers] {
                let known: BTreeSet<NodeId> = ids.iter().copied().collect();
                level.retain(|id| !known.contains(id));
                sort_by_place(view, level);
                ids.extend_from_slice(level);
            }
        }
        let cut = ids.split_off(most.min(ids.len())).len();
        let positions: BTreeMap<NodeId, usize> = ids.iter().copied().zip(0..).collect();
        let mut edges: Vec<_> =
            ids.iter().flat_map(|&id| view.outgoing(id)).filter(|edge| is_drawn(edge.kind)).collect();
        edges.sort_by_key(|edge| edge.kind);
        let arrows = edges.iter().filter_map(|edge| {
            let label = if edge.kind == EdgeKind::Calls { "" } else { edge.kind.as_str() };
            Some(((positions[&edge.source], *positions.get(&edge.target)?), label.to_owned()))
        });
        Self { boxes: ids.iter().map(|&id| view.qualified_name(id)).collect(), arrows: arrows.collect(), cut }
    }

    pub fn dot(&self) -> String {
        let mut out = "digraph codegraph {\n  rankdir=LR;\n  node [shape=box];\n".to_owned();
        for (index, name) in self.boxes.iter().enumerate() {
            let name = name.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', " ");
            say!(out, "  n{index} [label=\"{name}\"];");
        }
        self.arrows.iter().for_each(|((from, to), label)| say!(out, "  n{from} -> n{to} [label=\"{label}\"];"));
        out + &self.note("//") + "}\n"
    }

    pub fn mermaid(&self) -> String {
        let mut out = "flowchart LR\n".to_owned();
        for (index, name) in self.boxes.iter().enumerate() {
            // Labels are read as HTML and Markdown, so all but plain characters go by their numbers.
            let spell = |c: char| {
                if c.is_alphanumeric() || "/.:- ".contains(c) { c.to_string() } else { format!("#{};", c as u32) }
            };
            say!(out, "  n{index}[\"{}\"]", name.chars().map(spell).collect::<String>());
        }
        for ((from, to), label) in &self.arrows {
            say!(out, "  n{from} -->{} n{to}", if label.is_empty() { String::new() } else { format!("|{label}|") });
        }
        out + &self.note("%%")
    }

    fn note(&self, comment: &str) -> String {
        if self.cut == 0 { String::new() } else { format!("  {comment} {} more are past the limit\n", self.cut) }
    }
}
