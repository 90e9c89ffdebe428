//! The whole graph as rows in a stable order, for the formats that `export` writes.

use codegraph_facts::{Confidence, EdgeKind};
use codegraph_index::{Edge, File, NodeId, View};
use serde::Serialize;

use crate::json;

/// One line of a JSON Lines export.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Row<'a> {
    Node(json::Node<'a>),
    Edge {
        source: &'a str,
        target: &'a str,
        kind: EdgeKind,
        file_path: &'a str,
        line: u32,
        column: u16,
        confidence: Confidence,
    },
    Possible {
        source: &'a str,
        kind: EdgeKind,
        name: &'a str,
        file_path: &'a str,
        line: u32,
        column: u16,
    },
}

/// Gives the nodes, then the edges, then the possible references, each by path and position.
pub fn rows<E>(view: &View, mut found: impl FnMut(Row<'_>) -> Result<(), E>) -> Result<(), E> {
    let files: Vec<File<'_>> = view.files();
    let nodes = || files.iter().flat_map(|file| view.nodes_of(file.id));
    // Node numbers differ between a fresh index and an updated one, and places in this order do not.
    let (mut places, mut ids) = (vec![0; view.node_bound()], Vec::new());
    for node in nodes() {
        let row = json::Node { updated_at: None, ..json::Node::of(view, node.id) };
        places[node.id.index()] = ids.len();
        ids.push(row.id.clone());
        found(Row::Node(row))?;
    }
    let id = |node: NodeId| ids[places[node.index()]].as_str();
    let mut edges = Vec::new();
    for node in nodes() {
        edges.clear();
        edges.extend(view.outgoing(node.id));
        edges.sort_unstable_by_key(|edge| {
            let elsewhere = (edge.file != node.file).then(|| view.path(edge.file));
            (elsewhere, edge.line, edge.column, edge.kind, places[edge.target.index()], edge.confidence)
        });
        let containment = view.parent(node.id).map(|source| {
            let symbol = view.symbol(node.id);
            let (line, column) = (symbol.start_line, symbol.start_column);
            let (kind, confidence) = (EdgeKind::Contains, Confidence::Exact);
            Edge { source, target: node.id, kind, confidence, file: node.file, line, column }
        });
        for &Edge { source, target, kind, confidence, file, line, column } in containment.iter().chain(&edges) {
            let file_path = view.path(file);
            found(Row::Edge { source: id(source), target: id(target), kind, file_path, line, column, confidence })?;
        }
    }
    for file in &files {
        for it in view.possible_in(file.id) {
            let (source, file_path) = (id(it.source), file.path);
            found(Row::Possible { source, kind: it.kind, name: it.name, file_path, line: it.line, column: it.column })?;
        }
    }
    Ok(())
}
