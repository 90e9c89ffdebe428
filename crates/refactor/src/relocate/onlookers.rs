//! Code that sees which Python module a symbol is in, without using the symbol.

use codegraph_facts::NodeKind;
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, ancestors};
use codegraph_query::{Role, paths};

use crate::script::Script;
use crate::verify::files_where;
use crate::{Result, refuse};

/// `users` are the files that have the symbol's name.
pub fn check(
    view: &View,
    id: NodeId,
    source: &Script<'_>,
    target: Option<&Script<'_>>,
    users: &[Document<'_>],
) -> Result<()> {
    if !source.is_python {
        return Ok(());
    }
    target.map_or(Ok(()), |it| it.check_unlisted(view))?;
    for document in files_where(view, source.document.file.id, |it| it.text.contains("open("))? {
        if let Some(at) = place_that_reads(view, &document, source.path()) {
            refuse!("{} may read {} as text", document.location(at), source.path());
        }
    }
    for document in users.iter().filter(|_| view.node(id).kind == NodeKind::Class) {
        if let Some(at) = place_that_prints(view, document, paths::module_name(source.path()), view.name(id)) {
            refuse!("{} expects it to be printed with the name of its module", document.location(at));
        }
    }
    Ok(())
}

/// As in a tool that joins a package's files into one, and so follows no import.
fn place_that_reads(view: &View, document: &Document<'_>, path: &str) -> Option<usize> {
    let name = paths::file_name(path);
    (!name.starts_with("__") && Role::of_file(view, document.file.id) != Role::Test).then_some(())?;
    document.text.match_indices(name).map(|it| it.0).find(|&at| {
        let quoted = document.node_at(at..at + name.len()).filter(|it| it.kind() == "string_content");
        quoted.is_some_and(|it| paths::ends_with(path, document.of(it)))
    })
}

fn place_that_prints(view: &View, document: &Document<'_>, module: &str, class: &str) -> Option<usize> {
    let is_test = Role::of_file(view, document.file.id) == Role::Test;
    document.places_of(class).find(|&at| {
        let line = &document.text[document.line_around(at).start..at];
        let is_sentence = is_test && document.text[at + class.len()..].starts_with([' ', '(']);
        (line.contains('<') && !line.contains(">>>") || line.contains("\\.") || is_sentence)
            && [".", "\\."].iter().any(|dot| line.contains(&format!("{module}{dot}")))
            && document.node_at(at..at + 1).is_some_and(|it| ancestors(it).take(2).any(|it| it.kind() == "string"))
    })
}
