//! A file's text, with a link on each name that is resolved or defined in it.

use std::collections::BTreeMap;

use codegraph_facts::EdgeKind;
use codegraph_index::NodeId;
use codegraph_tools::json::Brief;
use codegraph_tools::{Call, Error, arguments};
use rustc_hash::FxHashMap;
use serde_json::json;

arguments!(
    pub struct Arguments {
        /// The path of an indexed file
        file: String,
    }
);

pub fn answer(call: &mut Call<'_>) -> Result<(), Error> {
    let view = call.project.view;
    let path = Arguments::read(call)?.file;
    let found = view.file_at(&path).and_then(|file| Some((file, view.source(file.id)?)));
    let (file, text) = found.ok_or_else(|| Error::Failed("This file is not in the project any more".to_owned()))?;
    let whole = view.whole_facts(file.id);
    let facts = whole.facts();

    // An alias is written otherwise than its target is named.
    let written: FxHashMap<(u32, u16), &str> =
        facts.references().iter().map(|it| ((it.line, it.column), facts.text(it.name))).collect();
    let mut names = BTreeMap::<(u32, u16), (&str, NodeId)>::new();
    for node in view.nodes_of(file.id) {
        let symbol = facts.symbol(node.symbol);
        names.insert((symbol.name_line, symbol.name_column), (facts.text(symbol.name), node.id));
        let is_mention = |kind| !matches!(kind, EdgeKind::Contains | EdgeKind::Overrides);
        for edge in view.outgoing(node.id).filter(|edge| edge.file == file.id && is_mention(edge.kind)) {
            if let Some(name) = written.get(&(edge.line, edge.column)) {
                names.entry((edge.line, edge.column)).or_insert((name, edge.target));
            }
        }
    }

    // The editor would break a line at a lone carriage return, where the parser does not.
    let lines: Vec<String> = text.split('\n').map(|line| line.trim_end_matches('\r').replace('\r', " ")).collect();
    let (mut targets, mut places) = (Vec::new(), FxHashMap::default());
    let links: Vec<_> = (names.into_iter())
        .filter_map(|((line, column), (name, target))| {
            let (before, rest) = lines.get((line as usize).checked_sub(1)?)?.split_at_checked(column.into())?;
            (!name.is_empty() && rest.starts_with(name)).then_some(())?;
            let from = before.encode_utf16().count();
            let place = *places.entry(target).or_insert_with(|| {
                targets.push(Brief::of(view, target));
                targets.len() - 1
            });
            Some((line, from, from + name.encode_utf16().count(), place))
        })
        .collect();
    let text = lines.join("\n");
    call.json(&json!({ "path": path, "language": file.language.id, "text": text, "links": links, "targets": targets }))
}
