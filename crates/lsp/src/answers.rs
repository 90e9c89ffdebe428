//! The answer to each request.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use codegraph_facts::SymbolId;
use codegraph_index::NodeId;
use codegraph_navigate::{Cursor, Place};
use codegraph_query::calls::{self, Site};
use codegraph_query::relations::{overriders, subtypes};
use codegraph_query::search::{Filter, search};
use codegraph_query::{Certainty, Definition};
use codegraph_refactor::Doubts;
use codegraph_tools::json::Node;
use codegraph_tools::text::{count, signature};
use serde_json::{Map, Value, json};

use crate::editor::Editor;

type Answer = fn(&Editor<'_>, &Value) -> Result<Value>;

const MAX_SYMBOLS: usize = 200;
const MAX_SHOWN: usize = 8;

pub fn of(method: &str) -> Option<Answer> {
    Some(match method {
        "textDocument/definition" => |editor, params| places(editor, params, |cursor| Ok(cursor.definitions())),
        "textDocument/references" => |editor, params| {
            let declared = |cursor: &Cursor<'_>| {
                if params["context"]["includeDeclaration"] == true { cursor.definitions() } else { Vec::new() }
            };
            places(editor, params, |cursor| Ok([declared(cursor), cursor.references()].concat()))
        },
        "textDocument/typeDefinition" => |editor, params| {
            places(editor, params, |cursor| {
                Ok(defined(editor, cursor.value_type()?.into_iter().flat_map(|it| it.symbols)))
            })
        },
        "textDocument/implementation" => |editor, params| {
            let below = |(id, _)| [overriders(editor.view, id), subtypes(editor.view, id)].concat();
            places(editor, params, |cursor| Ok(defined(editor, cursor.symbols().into_iter().flat_map(below))))
        },
        "textDocument/hover" => hover,
        "textDocument/signatureHelp" => signature_help,
        "textDocument/documentSymbol" => outline,
        "workspace/symbol" => |editor, params| {
            let found =
                search(editor.view, params["query"].as_str().unwrap_or_default(), &Filter::default(), MAX_SYMBOLS);
            found.iter().take(MAX_SYMBOLS).map(|it| flat_symbol(editor, it.id)).collect()
        },
        "textDocument/prepareCallHierarchy" => |editor, params| {
            editor.cursor(params)?.iter().flat_map(Cursor::symbols).map(|(id, _)| editor.item(id)).collect()
        },
        "callHierarchy/incomingCalls" => |editor, params| {
            neighbours(editor, params, "from", |it| calls::callers(editor.view, it).calls, |site| Some(site.source))
        },
        "callHierarchy/outgoingCalls" => |editor, params| {
            neighbours(editor, params, "to", |it| calls::callees(editor.view, it), |site| Some(site.edge?.target))
        },
        "textDocument/prepareRename" => |editor, params| {
            let (cursor, _) = renamed(editor, params)?;
            Ok(cursor.word().map(|word| editor.range(&cursor.document, word)).into())
        },
        "textDocument/rename" => rename,
        _ => return None,
    })
}

fn places(editor: &Editor<'_>, params: &Value, find: impl Fn(&Cursor<'_>) -> Result<Vec<Place>>) -> Result<Value> {
    editor
        .cursor(params)?
        .as_ref()
        .map(find)
        .transpose()?
        .iter()
        .flatten()
        .map(|place| editor.location(place))
        .collect()
}

fn defined(editor: &Editor<'_>, ids: impl Iterator<Item = NodeId>) -> Vec<Place> {
    ids.map(|id| Place::of(editor.view, id, Certainty::Certain)).collect()
}

fn hover(editor: &Editor<'_>, params: &Value) -> Result<Value> {
    let Some(cursor) = editor.cursor(params)? else { return Ok(Value::Null) };
    let describe = |(id, certainty): (NodeId, Certainty)| {
        let doubt = if certainty == Certainty::Possible { "Possibly: " } else { "" };
        let doc = Node::of(editor.view, id).docstring.map(|doc| format!("\n\n{doc}")).unwrap_or_default();
        format!("{doubt}{}{doc}", signature(editor.view, id, usize::MAX))
    };
    let symbols = cursor.symbols();
    let is_value = symbols.iter().all(|it| codegraph_query::relations::is_data(editor.view.node(it.0).kind));
    let mut parts: Vec<String> = symbols.into_iter().take(MAX_SHOWN).map(describe).collect();
    parts.extend(is_value.then(|| cursor.value_type()).transpose()?.flatten().map(|it| format!("Type: {}", it.text)));
    // As plain text, since a comment's markup is its author's and not the editor's to follow.
    Ok(if parts.is_empty() {
        Value::Null
    } else {
        json!({ "contents": { "kind": "plaintext", "value": parts.join("\n\n") } })
    })
}

fn signature_help(editor: &Editor<'_>, params: &Value) -> Result<Value> {
    let found = editor
        .cursor(params)?
        .map(|cursor| cursor.signatures(true))
        .filter(|it| it.argument.is_some() && !it.symbols.is_empty());
    let Some(found) = found else { return Ok(Value::Null) };
    let describe = |&(id, _): &(NodeId, Certainty)| {
        let label = signature(editor.view, id, usize::MAX);
        let parameters: Value =
            parameters(&label, editor.view.name(id)).iter().map(|it| json!({ "label": it })).collect();
        json!({ "label": label, "documentation": Node::of(editor.view, id).docstring.unwrap_or_default(), "parameters": parameters })
    };
    Ok(
        json!({ "signatures": found.symbols.iter().take(MAX_SHOWN).map(describe).collect::<Value>(), "activeParameter": found.argument }),
    )
}

/// The parameters in a signature's text, without a receiver.
fn parameters<'a>(signature: &'a str, name: &str) -> Vec<&'a str> {
    let list = signature.split_once(name).and_then(|(_, rest)| rest.split_once('(')).map_or("", |(_, list)| list);
    let (mut all, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in list.char_indices() {
        match c {
            '(' | '[' | '{' | '<' => depth += 1,
            '>' if list[..at].ends_with(['-', '=']) => {}
            ')' | ']' | '}' | '>' => depth -= 1,
            _ => {}
        }
        if depth < 0 || depth == 0 && c == ',' {
            all.push(list[std::mem::replace(&mut start, at + 1)..at].trim());
        }
        if depth < 0 {
            break;
        }
    }
    all.retain(|it| {
        !matches!(it.trim_start_matches(['&']).trim_start_matches("mut "), "" | "self" | "cls" | "*" | "/")
    });
    all
}

fn outline(editor: &Editor<'_>, _: &Value) -> Result<Value> {
    let (Some(file), view) = (editor.file, editor.view) else { return Ok(Value::Null) };
    let nodes: Vec<_> = view.nodes_of(file).filter(|node| node.symbol != SymbolId::FILE).collect();
    if editor.capabilities["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"] != true {
        return nodes.iter().map(|node| flat_symbol(editor, node.id)).collect();
    }
    // A parent comes before its children, so going backwards finds them done.
    let mut inside = BTreeMap::<Option<NodeId>, Vec<Value>>::new();
    for node in nodes.iter().rev() {
        let mut item = editor.item(node.id)?;
        item["children"] = inside.remove(&Some(node.id)).into_iter().flatten().rev().collect();
        inside.entry(view.parent(node.id)).or_default().push(item);
    }
    Ok(inside.into_values().flatten().rev().collect())
}

fn flat_symbol(editor: &Editor<'_>, id: NodeId) -> Result<Value> {
    let (item, qualified) = (editor.item(id)?, editor.view.qualified_name(id));
    let container = qualified.rsplit_once("::").map_or("", |(container, _)| container);
    let location = json!({ "uri": item["uri"], "range": item["range"] });
    Ok(json!({ "name": item["name"], "kind": item["kind"], "containerName": container, "location": location }))
}

fn neighbours<'a>(
    editor: &Editor<'a>,
    params: &Value,
    key: &str,
    sites: impl Fn(&Definition) -> Vec<Site<'a>>,
    far_end: fn(&Site<'_>) -> Option<NodeId>,
) -> Result<Value> {
    let Some(id) = params["item"]["data"].as_str().and_then(|id| editor.view.by_public_id(id)) else {
        return Ok(Value::Null);
    };
    let mut ranges = BTreeMap::<_, Vec<Value>>::new();
    for site in sites(&Definition { id, roots: vec![id] }) {
        if let Some(other) = far_end(&site).filter(|_| site.certainty != Certainty::Possible) {
            let range = editor.name_range(site.file, site.line, site.column.into())?;
            ranges.entry((codegraph_query::relations::place(editor.view, other), other)).or_default().push(range);
        }
    }
    ranges
        .into_iter()
        .map(|((_, other), ranges)| Ok(json!({ key: editor.item(other)?, "fromRanges": ranges })))
        .collect()
}

fn renamed<'a>(editor: &Editor<'a>, params: &Value) -> Result<(Cursor<'a>, NodeId)> {
    let cursor = editor.cursor(params)?.context("this file is not indexed")?;
    let is_meant = |&(id, certainty): &(NodeId, Certainty)| {
        certainty == Certainty::Certain
            && cursor.word().is_some_and(|word| &cursor.document.text[word] == editor.view.name(id))
    };
    let (id, _) = cursor
        .symbols()
        .into_iter()
        .find(is_meant)
        .context("only a symbol of the project can be renamed, not a local variable or an alias")?;
    Ok((cursor, id))
}

fn rename(editor: &Editor<'_>, params: &Value) -> Result<Value> {
    let (id, new_name) = (renamed(editor, params)?.1, params["newName"].as_str().unwrap_or_default());
    let (change, doubts) =
        codegraph_refactor::rename(editor.view, Some(&editor.root), id, new_name, &Doubts::default())?;
    if !doubts.is_empty() {
        let (places, shown) = (count(doubts.len(), "more place"), doubts[..doubts.len().min(MAX_SHOWN)].join("\n"));
        bail!("{places} may mean it too; `codegraph rename` lets you rule on them:\n{shown}");
    }
    let (mut changes, mut moves) = (Map::new(), Vec::new());
    for file in &change.files {
        let document = editor.document(file.old.context("a rename makes no file")?)?;
        let edits = file
            .edits
            .iter()
            .map(|(range, text)| json!({ "range": editor.range(&document, range.clone()), "newText": text }));
        changes.insert(editor.uri(&file.old_path), edits.collect());
        let (old, new) = (editor.uri(&file.old_path), editor.uri(&file.path));
        moves.extend((old != new).then(|| json!({ "kind": "rename", "oldUri": old, "newUri": new })));
    }
    if moves.is_empty() {
        return Ok(json!({ "changes": changes }));
    }
    let operations = editor.capabilities["workspace"]["workspaceEdit"]["resourceOperations"].as_array();
    ensure!(
        operations.is_some_and(|all| all.contains(&json!("rename"))),
        "a file must be renamed too, which this editor cannot; use `codegraph rename`"
    );
    let edits = changes
        .into_iter()
        .map(|(uri, edits)| json!({ "textDocument": { "uri": uri, "version": null }, "edits": edits }));
    Ok(json!({ "documentChanges": edits.chain(moves).collect::<Value>() }))
}
