//! Turns a tool's `symbol` or `file` argument into what it means, or into the answer that says why it means nothing.

use codegraph_facts::FileId;
use codegraph_index::{NodeId, View};
use codegraph_query::lookup::{definitions, parts};
use codegraph_query::relations::sort_by_prominence;
use codegraph_query::search::{Filter, near, search};
use codegraph_query::{Definition, lookup, paths};
use serde_json::{Map, Value, json};

use crate::json::Brief;
use crate::text::{located, note_gaps, quoted, some};
use crate::{Call, say};

/// The definitions that a request is about.
pub struct Subject {
    pub symbol: String,
    pub file: Option<String>,
    /// Likeliest first.
    pub definitions: Vec<Definition>,
    /// Why there are none.
    pub note: Option<String>,
    filtered_out: bool,
}

impl Subject {
    pub fn find(call: &Call<'_>, symbol: &str, file: Option<&str>) -> Self {
        let view = call.project.view;
        let is_absolute = call.project.root.is_some_and(|root| std::path::Path::new(symbol).starts_with(root));
        let all = lookup(view, &if is_absolute { call.path(symbol) } else { symbol.to_owned() });
        let file = file.map(|file| call.path(file));
        let path_of = |id: NodeId| view.path(view.node(id).file);
        let within = |keep: &dyn Fn(&str) -> bool| all.iter().copied().filter(|&id| keep(path_of(id))).collect();
        let kept: Vec<NodeId> = match &file {
            Some(file) if view.file_at(file).is_some() => within(&|path| path == file),
            Some(file) => within(&|path| file.is_empty() || paths::holds(path, file)),
            None => all.clone(),
        };
        let note = kept.is_empty().then(|| match &file {
            Some(file) if !all.is_empty() => {
                let mut note = skipped(view, file).map(|why| why + "\n").unwrap_or_default();
                let elsewhere = some(&all, 8, |&id| located(view, id));
                say!(note, "{} is not defined in {}. It is defined at: {elsewhere}", quoted(symbol), quoted(file));
                note
            }
            _ => unknown_symbol(view, symbol),
        });
        let filtered_out = kept.is_empty() && !all.is_empty();
        Self { symbol: symbol.to_owned(), file, definitions: definitions(view, &kept), note, filtered_out }
    }

    /// The keys that begin the JSON of `callers`, `callees` and `impact`, followed by those of `rest`.
    pub fn json(&self, view: &View, rest: Value) -> Map<String, Value> {
        let ambiguous = self.definitions.len() > 1;
        let head = json!({
            "symbol": self.symbol,
            "targets": Brief::all(view, self.definitions.iter().map(|definition| definition.id)),
            "ambiguous": ambiguous,
            "aggregation": if ambiguous { "union" } else { "definition" },
            "filteredOut": self.filtered_out,
        });
        let optional = [("file", self.file.as_deref()), ("note", self.note.as_deref().map(str::trim_end))];
        let optional = optional.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.into())));
        let entries = |value| if let Value::Object(map) = value { map } else { Map::new() };
        entries(head).into_iter().chain(optional).chain(entries(rest)).collect()
    }
}

pub fn unknown_symbol(view: &View, symbol: &str) -> String {
    if let Some(why) = skipped(view, &paths::normalize(symbol.split(':').next().unwrap_or_default())) {
        return why;
    }
    let name = parts(symbol).last().copied().unwrap_or_default();
    let mut nearest = [view.named_ignoring_case(name), near(view, name)].concat();
    sort_by_prominence(view, &mut nearest);
    if nearest.is_empty() && !name.is_empty() {
        nearest = search(view, name, &Filter::default(), 1).iter().map(|found| found.id).collect();
    }
    let mut note = format!("Unknown symbol {}.", quoted(symbol));
    nearest.truncate(5);
    if nearest.is_empty() {
        say!(note, " Nothing in the project has a name like it.");
    } else {
        say!(note, " Nearest: {}", some(&nearest, 5, |&id| located(view, id)));
    }
    note_gaps(&mut note, view, name, None);
    note
}

/// The one indexed file that a path means.
pub fn one_file(view: &View, path: &str) -> Result<FileId, String> {
    match paths::files_ending_with(view, path)[..] {
        [file] => Ok(file),
        [] => Err(unknown_path(view, path)),
        ref all => {
            Err(format!("{} could be any of: {}", quoted(path), some(all, 20, |&file| view.path(file).to_owned())))
        }
    }
}

pub fn unknown_path(view: &View, path: &str) -> String {
    skipped(view, path).unwrap_or_else(|| {
        let (alike, _) = paths::files_resembling(view, path);
        let alike = some(&alike, 5, |&file| view.path(file).to_owned());
        let hint = if alike.is_empty() { String::new() } else { format!(" With that name: {alike}") };
        format!("Unknown path {}: no indexed source file is there.{hint}", quoted(path))
    })
}

fn skipped(view: &View, path: &str) -> Option<String> {
    let (path, why) = view.skipped().into_iter().find(|(other, _)| paths::ends_with(other, path))?;
    Some(format!("{path} is not indexed, because {why}."))
}
