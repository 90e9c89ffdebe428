//! Code that goes through all the names of a Python module, as `getmembers(till)` does.

use codegraph_facts::FileId;
use codegraph_index::View;
use codegraph_navigate::{Document, is_word_char};
use codegraph_query::paths;

use super::Script;
use crate::verify::files_where;
use crate::{Result, refuse};

pub const LISTERS: [&str; 3] = ["getmembers(", "vars(", "dir("];

impl Script<'_> {
    /// Refuses to add a name to such a module.
    pub fn check_unlisted(&self, view: &View) -> Result<()> {
        match lister_of(view, self.document.file.id)? {
            Some(place) => refuse!("{place} goes through all that {} has", self.path()),
            None => Ok(()),
        }
    }
}

/// The first such place.
pub fn lister_of(view: &View, file: FileId) -> Result<Option<String>> {
    if view.file(file).language.id != "python" {
        return Ok(None);
    }
    let module = paths::module_name(view.path(file));
    let place = |document: &Document<'_>| {
        let calls = LISTERS.iter().flat_map(|it| document.text.match_indices(it));
        let mut calls = calls.filter(|it| !document.text[..it.0].ends_with(is_word_char));
        let is_meant = |&(at, call): &(usize, &str)| {
            let rest = &document.text[at + call.len()..];
            let argument = rest.split([',', ')']).next().unwrap_or_default();
            // A variable may have the module's name too.
            let is_module = || argument.contains(['.', '[']) || document.text.contains(&format!("import {module}"));
            argument.trim_end_matches([']', '"', '\'']).rsplit(['.', '"', '\'']).next() == Some(module) && is_module()
                || argument.ends_with("[__name__]") && document.file.id == file
        };
        calls.find(is_meant).map(|it| document.location(it.0))
    };
    Ok(files_where(view, file, |it| place(it).is_some())?.first().and_then(place))
}
