//! The JSON shapes that several tools share.

use codegraph_facts::{Confidence, EdgeKind, NodeKind, SymbolFlags, Visibility};
use codegraph_index::{self as index, NodeId, View};
use codegraph_query::Sources;
use codegraph_query::excerpt::Excerpt;
use serde::Serialize;

/// A symbol in full.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node<'a> {
    pub id: String,
    pub kind: NodeKind,
    pub name: &'a str,
    pub qualified_name: String,
    pub file_path: &'a str,
    pub language: &'static str,
    pub start_line: u32,
    pub end_line: u32,
    pub start_column: u16,
    pub end_column: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub docstring: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<&'a str>,
    pub visibility: Option<Visibility>,
    pub is_exported: bool,
    pub is_async: bool,
    pub is_static: bool,
    pub is_abstract: bool,
    /// When its file was last changed, in milliseconds since 1970. An export has no times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<u64>,
}

impl<'a> Node<'a> {
    pub fn of(view: &'a View, id: NodeId) -> Self {
        let node = view.node(id);
        let (file, facts) = (view.file(node.file), view.facts(node.file));
        let symbol = facts.symbol(node.symbol);
        let text = |id| Some(facts.text(id)).filter(|text| !text.is_empty());
        Self {
            id: view.public_id(id),
            kind: node.kind,
            name: view.name(id),
            qualified_name: view.qualified_name(id),
            file_path: file.path,
            language: file.language.id,
            start_line: symbol.start_line,
            end_line: symbol.end_line,
            start_column: symbol.start_column,
            end_column: symbol.end_column,
            docstring: text(symbol.doc),
            signature: text(symbol.signature),
            visibility: symbol.visibility(),
            is_exported: symbol.is(SymbolFlags::EXPORTED),
            is_async: symbol.is(SymbolFlags::ASYNC),
            is_static: symbol.is(SymbolFlags::STATIC),
            is_abstract: symbol.is(SymbolFlags::ABSTRACT),
            updated_at: Some(file.modified),
        }
    }
}

/// Enough of a symbol to name it and ask about it.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Brief<'a> {
    pub id: String,
    pub name: &'a str,
    pub qualified_name: String,
    pub kind: NodeKind,
    pub file_path: &'a str,
    pub language: &'static str,
    pub start_line: u32,
}

impl<'a> Brief<'a> {
    pub fn of(view: &'a View, id: NodeId) -> Self {
        let node = view.node(id);
        let file = view.file(node.file);
        Self {
            id: view.public_id(id),
            name: view.name(id),
            qualified_name: view.qualified_name(id),
            kind: node.kind,
            file_path: file.path,
            language: file.language.id,
            start_line: view.symbol(id).start_line,
        }
    }

    pub fn all(view: &'a View, ids: impl IntoIterator<Item = NodeId>) -> Vec<Self> {
        ids.into_iter().map(|id| Self::of(view, id)).collect()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Edge<'a> {
    pub source: String,
    pub target: String,
    pub kind: EdgeKind,
    pub metadata: EdgeMetadata<'a>,
    pub file_path: &'a str,
    pub line: u32,
    pub column: u16,
    /// Always null: no edge is a guess.
    pub provenance: (),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EdgeMetadata<'a> {
    /// A number, as in the compatible interface: 1 for an exact edge, and the least precision of an inferred one.
    pub confidence: f64,
    pub resolved_by: Confidence,
    pub ref_name: &'a str,
}

impl<'a> Edge<'a> {
    pub fn of(view: &'a View, edge: &index::Edge) -> Self {
        let confidence = if edge.confidence == Confidence::Exact { 1.0 } else { 0.95 };
        Self {
            source: view.public_id(edge.source),
            target: view.public_id(edge.target),
            kind: edge.kind,
            metadata: EdgeMetadata { confidence, resolved_by: edge.confidence, ref_name: view.name(edge.target) },
            file_path: view.path(edge.file),
            line: edge.line,
            column: edge.column,
            provenance: (),
        }
    }
}

/// Some of a symbol's source.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeBlock<'a> {
    pub file_path: &'a str,
    pub start_line: u32,
    pub end_line: u32,
    pub language: &'static str,
    /// The plain text, with a line `… first-last` for each fold.
    pub content: String,
    pub folded: bool,
    pub node_id: String,
    pub node_name: &'a str,
    pub node_kind: NodeKind,
}

impl<'a> CodeBlock<'a> {
    pub fn of(view: &'a View, sources: &mut Sources<'_>, excerpt: &Excerpt) -> Self {
        let file = view.file(excerpt.file);
        Self {
            file_path: file.path,
            start_line: excerpt.first,
            end_line: excerpt.last,
            language: file.language.id,
            content: excerpt.plain(&sources.of(file.id)),
            folded: !excerpt.is_whole(),
            node_id: view.public_id(excerpt.id),
            node_name: view.name(excerpt.id),
            node_kind: view.node(excerpt.id).kind,
        }
    }
}
