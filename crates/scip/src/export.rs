//! The graph as a SCIP index: every definition, and every certain reference.

use codegraph_facts::{EdgeKind, FileId, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, mentions};
use codegraph_tools::builtin::export::{Arguments, Format, check, deliver};
use codegraph_tools::json::Node;
use codegraph_tools::{Call, Error, Tool};
use prost::Message;

use crate::schema::{
    self, DEFINITION, IMPORT, Index, Metadata, Occurrence, Relationship, SymbolInformation, ToolInfo, UTF8,
};

/// `export`, able to write SCIP as well as SQLite.
pub static EXPORT: Tool = Tool { answer, ..codegraph_sqlite::EXPORT };

fn answer(call: &mut Call<'_>) -> Result<(), Error> {
    let arguments = &Arguments::read(call)?;
    if arguments.format != Format::Scip {
        return (codegraph_sqlite::EXPORT.answer)(call);
    }
    check(call, arguments)?;
    let view = call.project.view;
    let metadata = Metadata {
        tool_info: Some(ToolInfo { name: "codegraph".into(), version: env!("CARGO_PKG_VERSION").into() }),
        project_root: call
            .project
            .root
            .and_then(|root| url::Url::from_file_path(root).ok())
            .map_or("file:///".into(), String::from),
        text_document_encoding: UTF8,
    };
    // Messages that follow each other are read as one, so only a file at a time is in memory.
    deliver(call, arguments, |out| {
        out.write_all(&Index { metadata: Some(metadata), documents: Vec::new() }.encode_to_vec())?;
        for file in view.files() {
            out.write_all(&Index { metadata: None, documents: vec![describe(view, file.id)?] }.encode_to_vec())?;
        }
        Ok(())
    })
}

fn describe(view: &View, file: FileId) -> Result<schema::Document, Error> {
    let document = Document::open(view, file)?;
    let occurrence = |at: usize, id: NodeId, symbol_roles| {
        let (line, column) = document.position(at);
        let word = document.word_at(at).filter(|word| word.start == at).map_or(0, |word| word.len());
        let length = if document.text[at..].starts_with(view.name(id)) { view.name(id).len() } else { word };
        let range = vec![line as i32 - 1, column as i32, (column + length) as i32];
        Occurrence { range, symbol: symbol(view, id), symbol_roles, ..Occurrence::default() }
    };
    let (mut occurrences, mut symbols) = (Vec::new(), Vec::new());
    for id in view.nodes_of(file).map(|node| node.id) {
        let (node, place) = (Node::of(view, id), view.symbol(id));
        let enclosing_range = vec![
            node.start_line as i32 - 1,
            node.start_column.into(),
            node.end_line as i32 - 1,
            node.end_column.into(),
        ];
        let mut defined = Occurrence {
            enclosing_range,
            ..occurrence(document.offset(place.name_line, place.name_column), id, DEFINITION)
        };
        if node.kind == NodeKind::File {
            defined.range = vec![0; 3];
        }
        occurrences.push(defined);
        let inherited = view
            .outgoing(id)
            .filter(|edge| matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements | EdgeKind::Overrides));
        let relate = |edge: codegraph_index::Edge| Relationship {
            symbol: symbol(view, edge.target),
            is_reference: edge.kind == EdgeKind::Overrides,
            is_implementation: true,
        };
        let mut relationships: Vec<_> = inherited.map(relate).collect();
        relationships.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        let signature = node.signature.map(|text| format!("```{}\n{text}\n```", node.language));
        let documentation = signature.into_iter().chain(node.docstring.map(str::to_owned)).collect();
        symbols.push(SymbolInformation {
            symbol: symbol(view, id),
            documentation,
            relationships,
            kind: kind(node.kind),
            display_name: node.name.into(),
        });
    }
    for (at, mention) in mentions(view, &document) {
        let roles = if mention.kind == EdgeKind::Imports { IMPORT } else { 0 };
        occurrences.extend(mention.targets().iter().map(|&id| occurrence(at, id, roles)));
    }
    occurrences.sort_by(|a, b| (&a.range, &a.symbol).cmp(&(&b.range, &b.symbol)));
    let (relative_path, language) = (document.file.path.to_owned(), document.file.language.id.to_owned());
    Ok(schema::Document { relative_path, occurrences, symbols, language, position_encoding: UTF8 })
}

/// The folders and the file are its first namespaces, which makes it unique without a package.
fn symbol(view: &View, id: NodeId) -> String {
    let escaped =
        |name: &str| match !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_+-$".contains(c)) {
            true => name.to_owned(),
            false => format!("`{}`", name.replace('`', "``")),
        };
    let descriptor = |id: NodeId| {
        let (node, symbol) = (view.node(id), view.symbol(id));
        let (name, qualifier, ordinal) = (view.name(id), view.facts(node.file).text(symbol.qualifier), symbol.ordinal);
        let owner = if qualifier.is_empty() { String::new() } else { escaped(qualifier) + "#" };
        let place = if ordinal == 0 { String::new() } else { format!("+{ordinal}") };
        owner
            + &match node.kind {
                NodeKind::File => view.path(node.file).split('/').map(|part| escaped(part) + "/").collect(),
                kind if kind.is_callable() => format!("{}({place}).", escaped(name)),
                NodeKind::Module | NodeKind::Namespace => escaped(&format!("{name}{place}")) + "/",
                kind if kind.is_type() || kind == NodeKind::TypeAlias => escaped(&format!("{name}{place}")) + "#",
                _ => escaped(&format!("{name}{place}")) + ".",
            }
    };
    let path: Vec<NodeId> = std::iter::successors(Some(id), |&id| view.parent(id)).collect();
    format!("codegraph . . . {}", path.into_iter().rev().map(descriptor).collect::<String>())
}

/// The numbers of `SymbolInformation.Kind`.
fn kind(kind: NodeKind) -> i32 {
    match kind {
        NodeKind::Class => 7,
        NodeKind::Constant => 8,
        NodeKind::Enum => 11,
        NodeKind::EnumMember => 12,
        NodeKind::Field => 15,
        NodeKind::File => 16,
        NodeKind::Function | NodeKind::Component => 17,
        NodeKind::Interface => 21,
        NodeKind::Method => 26,
        NodeKind::Module => 29,
        NodeKind::Namespace => 30,
        NodeKind::Property => 41,
        NodeKind::Protocol => 42,
        NodeKind::Struct => 49,
        NodeKind::Trait => 53,
        NodeKind::TypeAlias => 55,
        NodeKind::Union => 59,
        NodeKind::Variable => 61,
        _ => 0,
    }
}
