//! `rename`. Every place where the old name is written must be accounted for: as the symbol, as something else, or as a
//! doubt that the user settles.

mod audit;
mod code;
mod composed;
mod conflicts;
mod data;
mod examples;
mod flows;
mod group;
mod heads;
mod implied;
mod literals;
mod lookups;
mod macros;
mod names;
mod namesakes;
mod prose;
mod receivers;
mod references;
mod risks;
mod selectors;
mod shapes;
mod snapshots;
mod spellings;
mod standard;
mod strings;
mod ties;

use std::collections::BTreeSet;

use codegraph_facts::{FileId, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, ancestors};
use codegraph_query::paths;
use codegraph_query::relations::owner;
use codegraph_query::source::clip;
use codegraph_tools::text::{located, some};

use crate::change::{Change, Draft, Piece};
use crate::origins::Origins;
use crate::packages::Packages;
use crate::script::entry_points;
use crate::verify::{Strictness, files_where, verify};
use crate::{Result, refuse};
use audit::{Audit, Verdict};
use group::Group;
pub use names::check_name;

/// What the user has ruled on the places that only possibly mean the symbol.
#[derive(Default)]
pub struct Doubts {
    pub rename: bool,
    /// Those that go the other way, as `path:line`.
    pub except: Vec<String>,
}

/// Also gives the doubtful places, each as a line to show.
pub fn rename(
    view: &View,
    root: Option<&std::path::Path>,
    id: NodeId,
    new_name: &str,
    doubts: &Doubts,
) -> Result<(Change, Vec<String>)> {
    let (home, probed) = (view.node(id).file, ties::probed(view, id)?);
    let group = probed.as_ref().map_or_else(|| Group::of(view, id, false), |(view, id)| Group::of(view, *id, true))?;
    let name = group.name;
    check_name(view, home, new_name.strip_prefix('#').filter(|_| name.starts_with('#')).unwrap_or(new_name))?;
    group.check(new_name)?;

    let names = [vec![name.to_owned(), new_name.to_owned()], group.wrapper_names()].concat();
    let packages = Packages::of(view);
    let apart = if group.family == "javascript" { packages.apart_from(home) } else { BTreeSet::new() };
    let documents = files_where(group.view, home, |it| {
        packages.manifest_of(it.file.path).is_none_or(|it| !apart.contains(&it))
            && names.iter().any(|name| !group.places_in(it, name).is_empty())
    })?;
    let python =
        if group.family == "python" && group.is_member { files_where(group.view, home, |_| true)? } else { Vec::new() };
    let audit = Audit::new(&group, &documents, new_name, Origins::new(group.view, &python))?;
    let (mut draft, mut listed, mut settled) = (Draft::default(), Vec::new(), BTreeSet::new());
    let mut unused: BTreeSet<&String> = doubts.except.iter().collect();
    for (document, verdicts) in documents.iter().zip(audit.verdicts()?) {
        for (at, verdict) in verdicts {
            if let Verdict::Doubt(reason) | Verdict::Risk(reason) = verdict {
                let location = document.location(at);
                listed.push(self::listed(document, at, reason));
                settled.insert((document.file.id, at));
                unused.remove(&location);
                if matches!(verdict, Verdict::Risk(_)) || doubts.rename == doubts.except.contains(&location) {
                    continue;
                }
            }
            let start = if group.is_member { start_of_shorthand(document, at, name) } else { at };
            draft.replace(document.file.path, start..at + name.len(), respell(&group, document, at, new_name));
        }
    }
    if let Some(place) = unused.first() {
        refuse!("{place} is not one of the possible references");
    }
    listed.extend(group.exposures()?);
    listed.extend(audit.look_ups.places);
    listed.extend(group.unread_files(root));
    listed.extend(root.into_iter().flat_map(|root| group.snapshots(root)));
    listed.extend(group.foreign_files()?);
    listed.extend(group.listers()?);
    if let Some(root) = root.filter(|_| group.family == "python" && !group.is_member) {
        listed.extend(
            entry_points(view, root, id).iter().map(|it| format!("{it}  (a manifest names it; change that yourself)")),
        );
    }
    listed.extend(
        root.filter(|_| group.family == "rust")
            .into_iter()
            .flat_map(|root| examples::included_documents(view, root, name)),
    );
    rename_files(group.view, &group, new_name, &mut draft)?;
    rename_go_examples(&group, new_name, &mut draft)?;
    let mut tied = group.tied.clone();
    tied.retain(|&id| group.shapes.as_ref().is_none_or(|it| !it.is_literal(id)));
    if !tied.is_empty() {
        let others = some(&tied, 8, |&id| located(group.view, id));
        draft.notes.push(format!("Since one value can have either member, this also renames {others}."));
    }

    let change = draft.finish(view)?;
    // A file may reach the symbol under another spelling.
    let users = group.ids.iter().flat_map(|&id| group.view.incoming(id)).map(|edge| edge.file);
    let others: BTreeSet<FileId> = documents.iter().map(|document| document.file.id).chain(users).collect();
    verify(view, &change, &Vec::from_iter(others), &settled, Strictness::Renamed)?;
    Ok((change, listed))
}

/// A doubtful place, as a line to show.
fn listed(document: &Document<'_>, at: usize, reason: &str) -> String {
    format!("{}  {}  ({reason})", document.location(at), clip(document.text[document.line_around(at)].trim(), 100))
}

/// A shorthand names both a field and a variable, and only one of them changes.
fn respell(group: &Group<'_>, document: &Document<'_>, at: usize, new_name: &str) -> Vec<Piece> {
    let (old, new) = (group.name, Piece { text: new_name.to_owned(), origin: Some((document.file.id, at)) });
    let Some(node) = document.node_at(at..at + old.len()) else { return vec![new] };
    let is_export =
        || node.parent().and_then(|it| it.parent()).is_some_and(|it| document.of(it).starts_with("module.exports"));
    let is_pattern = matches!(node.kind(), "shorthand_field_identifier" | "shorthand_property_identifier_pattern");
    let is_value = node.kind() == "shorthand_property_identifier" && (group.is_member || !is_export())
        || node.parent().is_some_and(|parent| parent.kind() == "shorthand_field_initializer");
    // It is the variable's own, unless it is imported through the pattern.
    let is_binding = || {
        let is_here = |&id: &NodeId| {
            let symbol = group.view.symbol(id);
            group.view.node(id).file == document.file.id && document.offset(symbol.name_line, symbol.name_column) == at
        };
        let around = ancestors(node).skip(1).find(|it| !it.kind().contains("pattern"));
        group.ids.iter().any(is_here) || around.is_some_and(|it| it.kind() == "assignment_expression")
    };
    match (is_pattern || is_value, group.is_member) {
        (true, true) if node.kind() == "shorthand_property_identifier" => {
            vec![format!("{new_name}: ").into(), Piece { text: old.to_owned(), ..new }]
        }
        (true, true) => {
            vec![new, format!(": {}{old}", &document.text[start_of_shorthand(document, at, old)..at]).into()]
        }
        (true, false) if is_value || is_binding() => vec![format!("{old}: ").into(), new],
        _ => vec![new],
    }
}

/// In Rust's `Point { ref mut x }` the field's name must go before the keywords.
fn start_of_shorthand(document: &Document<'_>, at: usize, name: &str) -> usize {
    let shorthand = document.node_at(at..at + name.len()).filter(|it| it.kind() == "shorthand_field_identifier");
    shorthand.and_then(|it| it.parent()).map_or(at, |pattern| pattern.start_byte())
}

/// Java keeps a top-level type in the file of its name.
fn rename_files(view: &View, group: &Group<'_>, new_name: &str, draft: &mut Draft) -> Result<()> {
    for &id in group.ids.iter().filter(|&&id| view.parent(id).is_some_and(|it| !view.node(it).kind.is_type())) {
        let (node, file) = (view.node(id), view.file(view.node(id).file));
        if node.kind != NodeKind::Method && paths::file_name(file.path) == format!("{}.java", group.name) {
            let path = format!("{}{new_name}.java", &file.path[..file.path.len() - paths::file_name(file.path).len()]);
            if view.file_at(&path).is_some() {
                refuse!("{path} exists");
            }
            draft.rename_file(file.path, path);
        }
    }
    Ok(())
}

/// Go's `ExampleTill_Settle_twice` is named after what it shows, and `go test` checks that.
fn rename_go_examples(group: &Group<'_>, new_name: &str, draft: &mut Draft) -> Result<()> {
    let (view, old) = (group.view, group.name);
    for &id in group.ids.iter().filter(|_| group.family == "go") {
        let start = owner(view, id).map_or("Example".to_owned(), |holder| format!("Example{}_", view.name(holder)));
        let folder = paths::folder(view.path(view.node(id).file));
        let names = view.names_starting_with(&format!("{start}{old}"), usize::MAX);
        for example in names.iter().flat_map(|name| view.named_ignoring_case(name)) {
            let (symbol, file) = (view.symbol(example), view.file(view.node(example).file));
            let rest = view.name(example).strip_prefix(&start).and_then(|rest| rest.strip_prefix(old));
            let is_beside = file.path.ends_with("_test.go") && paths::folder(file.path) == folder;
            if let Some(rest) = rest.filter(|rest| is_beside && (rest.is_empty() || rest.starts_with('_'))) {
                let at = Document::open(view, file.id)?.offset(symbol.name_line, symbol.name_column);
                let renamed = Piece { text: format!("{start}{new_name}{rest}"), origin: Some((file.id, at)) };
                draft.replace(file.path, at..at + view.name(example).len(), vec![renamed]);
            }
        }
    }
    Ok(())
}
