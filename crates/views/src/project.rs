//! The project as a whole.

use codegraph_languages::Language;
use codegraph_tools::{Call, Error};
use serde_json::json;

pub fn summary(call: &mut Call<'_>) -> Result<(), Error> {
    let view = call.project.view;
    let mut counts = view.counts();
    counts.files_by_language.sort_by_key(|&(id, files)| (std::cmp::Reverse(files), id));
    let language = |&(id, files): &(&str, usize)| json!({ "id": id, "grammar": Language::by_id(id).and_then(|it| it.grammar), "files": files });
    let skipped = view.skipped().into_iter().map(|(path, why)| json!({ "path": path, "reason": why.to_string() }));
    call.json(&json!({
        "name": call.project.root.and_then(|root| root.file_name()).map_or("project".into(), |it| it.to_string_lossy()),
        "files": counts.files,
        "symbols": counts.nodes,
        "edges": counts.edges,
        "languages": counts.files_by_language.iter().map(language).collect::<Vec<_>>(),
        "supported": Language::all().filter(|it| !it.is_manifest()).map(|it| it.id).collect::<Vec<_>>(),
        "skipped": skipped.collect::<Vec<_>>(),
        "warnings": view.warnings(),
    }))
}

/// Changes whenever the index does.
pub fn revision(call: &mut Call<'_>) -> Result<(), Error> {
    call.json(&call.project.view.generation())
}

pub fn paths(call: &mut Call<'_>) -> Result<(), Error> {
    call.json(&call.project.view.files().iter().map(|file| file.path).collect::<Vec<_>>())
}
