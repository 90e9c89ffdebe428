//! Files that hold the output that tests expect, in which a type or a field may be printed by its name.

use std::collections::BTreeSet;
use std::path::Path;

use codegraph_facts::NodeKind;
use codegraph_index::{DiskHost, EntryKind, Host, MAX_FILE_SIZE, NodeId};
use codegraph_navigate::{Document, is_word_char};
use codegraph_query::{Role, paths};

use super::group::Group;
use crate::Result;
use crate::words::is_in;

const FOLDERS: &str = "snapshots __snapshots__ golden";
/// These mostly hold inputs, and count only if a test speaks of such files.
const DATA_FOLDERS: &str = "testdata fixtures __fixtures__";
const MAX_LISTED: usize = 5;

impl Group<'_> {
    /// Each as a line to show.
    pub fn snapshots(&self, root: &Path) -> Vec<String> {
        let view = self.view;
        let is_field = self.is_member && self.ids.iter().any(|&id| view.node(id).kind != NodeKind::Method);
        if !is_field && !self.is_printed_type() {
            return Vec::new();
        }
        let tests: Vec<_> = view.files().into_iter().filter(|it| Role::of_file(view, it.id) == Role::Test).collect();
        let has_goldens = tests
            .iter()
            .filter_map(|it| view.source(it.id))
            .any(|it| it.contains("FileSnapshot") || it.contains("olden"));
        let is_output = |name: &str| is_in(FOLDERS, name) || has_goldens && is_in(DATA_FOLDERS, name);
        let is_holder = |name: &str| is_output(name) || is_field && self.shapes.is_some() && is_in(DATA_FOLDERS, name);
        // They are looked for only in and below the folders that have source.
        let folders = view.files().into_iter().map(|it| paths::folder(it.path).to_owned());
        let mut open: BTreeSet<String> = folders.collect();
        let (host, mut seen, mut found) = (DiskHost::new(root), open.clone(), Vec::new());
        while let Some(folder) = open.pop_first().filter(|_| found.len() < MAX_LISTED) {
            let is_inside = folder.split('/').any(is_holder);
            for entry in host.list(&folder).unwrap_or_default() {
                let path = paths::normalize(&format!("{folder}/{}", entry.name));
                if entry.kind == EntryKind::Folder && (is_inside || is_holder(&entry.name)) {
                    open.extend(seen.insert(path.clone()).then_some(path));
                } else if is_inside && view.file_at(&path).is_none() {
                    let is_data = !folder.split('/').any(is_output);
                    let bytes = (!is_data || path.ends_with(".json")).then(|| host.read(&path, MAX_FILE_SIZE).ok());
                    let text = bytes.flatten().and_then(|it| String::from_utf8(it).ok()).unwrap_or_default();
                    let has_word = || text.split(|c| !is_word_char(c)).any(|word| word == self.name);
                    found.extend((if is_data { self.may_be_dumped_in(&text) } else { has_word() }).then_some(path));
                }
            }
        }
        found.sort();
        found
            .iter()
            .take(MAX_LISTED)
            .map(|path| format!("{path}  (a test may expect the name in its output)"))
            .collect()
    }

    /// Whether some JSON has the member as a key, and most of those beside it.
    fn may_be_dumped_in(&self, json: &str) -> bool {
        let has_key = |name: &str| json.contains(&format!("\"{name}\":"));
        let mut keys = self.ids.iter().filter_map(|&id| self.shapes.as_ref()?.names_beside(id));
        has_key(self.name) && keys.any(|all| 2 * all.iter().filter(|it| has_key(it)).count() > all.len())
    }

    /// Rust's `insta` keeps a snapshot under the name of the test that takes it.
    pub fn takes_snapshot(&self, id: NodeId) -> Result<bool> {
        let document = Document::open(self.view, self.view.node(id).file)?;
        let at = self.name_of(&document, id);
        let function =
            document.node_at(at..at + 1).and_then(|it| it.parent()).filter(|it| it.kind() == "function_item");
        Ok(function.is_some_and(|it| document.of(it).contains("snapshot!")))
    }
}
