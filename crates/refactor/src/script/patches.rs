//! Tests and other files that put a stand-in into a module.

use codegraph_index::View;
use codegraph_navigate::{Document, ancestors};
use codegraph_query::paths;

use super::Script;
use crate::verify::files_with;
use crate::{Result, refuse};

const PATCHERS: [&str; 4] = ["patch", "setattr", "mock", "spyOn"];

impl Script<'_> {
    /// Refuses if a test replaces one of these names in this module, since code that leaves would not see that.
    pub fn check_unpatched(&self, view: &View, names: &[&str]) -> Result<()> {
        let module = paths::module_name(self.path());
        for document in files_with(view, self.document.file.id, &[&PATCHERS, names].concat())? {
            let lines = document.text.lines().filter(|line| line.contains("import ") && line.contains(module));
            let aliases = lines.filter_map(|line| line.split_once(" as ")?.1.split([' ', ',', ';']).next());
            let holders: Vec<&str> = aliases.chain([module]).collect();
            // As in `vi.mock("./till")`.
            let is_mocked = document
                .text
                .split(".mock(")
                .skip(1)
                .any(|rest| rest.split(['"', '\'']).nth(1).is_some_and(|path| paths::module_name(path) == module));
            let is_patched = |name: &&&str| {
                let spell = |holder| {
                    ['"', '\''].map(|it| [format!("{holder}.{name}{it}"), format!("{holder}, {it}{name}{it}")])
                };
                let spellings: Vec<String> = holders.iter().flat_map(spell).flatten().collect();
                let mut places = spellings.iter().flat_map(|it| document.text.match_indices(it.as_str()));
                let is_assigned = |holder: &&str| {
                    let path = format!("{holder}.{name}");
                    let mut rests =
                        document.text.split(&path).skip(1).map(|it| it.trim_start_matches([' ', '+', '-', '|']));
                    rests.any(|it| it.starts_with('=') && !it.starts_with("=="))
                };
                places.any(|(at, _)| may_patch(&document, at))
                    || self.is_python && holders.iter().any(is_assigned)
                    || is_mocked && self.is_exported(name) && document.places_of(name).next().is_some()
            };
            if let Some(name) = names.iter().find(is_patched) {
                refuse!(
                    "{} replaces `{name}` in {}, which would no longer reach the code",
                    document.file.path,
                    self.path()
                );
            }
        }
        Ok(())
    }
}

/// A text in a call of something else is no patch.
fn may_patch(document: &Document<'_>, at: usize) -> bool {
    let around = document.node_at(at..at + 1).into_iter().flat_map(ancestors);
    let callees: Vec<_> =
        around.filter_map(|it| it.child_by_field_name("function")).map(|it| document.of(it)).collect();
    callees.is_empty() || callees.iter().any(|it| PATCHERS.iter().chain(&["param"]).any(|word| it.contains(word)))
}
