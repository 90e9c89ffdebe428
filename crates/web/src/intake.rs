//! Builds or updates an index from files that JavaScript lists, reads and has parsed in workers.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use codegraph_index::{Entry, EntryKind, Extraction, Index, MemoryHost, Progress, Rules, Skip, Update};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::project::Project;

/// Resolving reports every file, and each report is a message to the page.
const FILES_A_REPORT: usize = 64;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ report(progress: string): void }")]
    pub type Observer;

    #[wasm_bindgen(method)]
    fn report(this: &Observer, progress: &str);
}

#[wasm_bindgen]
pub struct Intake {
    host: Arc<MemoryHost>,
    index: Index,
    update: Update,
    /// What to sift each folder with. The root's stay, for its settings.
    rules: HashMap<String, Rules>,
    warnings: Vec<String>,
    /// The paths of the previous index that have not turned up yet.
    unseen: BTreeSet<String>,
}

#[wasm_bindgen]
impl Intake {
    /// Starts from nothing, or from the index of an earlier state of the same files.
    #[wasm_bindgen(constructor)]
    pub fn new(previous: Option<Project>) -> Result<Self, JsError> {
        let host = Arc::new(MemoryHost::default());
        let index = previous.map_or_else(|| Index::new(host.clone()), |it| it.into_index().with_host(host.clone()));
        let view = index.view();
        let files = view.files_and_manifests().into_iter().map(|file| file.path);
        let unseen = files.chain(view.skipped().into_iter().map(|skip| skip.0)).map(str::to_owned).collect();
        Ok(Self { update: index.begin(0)?, host, index, rules: HashMap::new(), warnings: Vec::new(), unseen })
    }

    /// The settings files to `write` before the root is sifted, if they exist.
    #[wasm_bindgen(js_name = rootFiles)]
    pub fn root_files(&self) -> Vec<String> {
        Rules::root_files(&*self.host).into()
    }

    /// Whether a file of this name must be written before its folder is sifted.
    pub fn reads(&self, name: &str) -> bool {
        Rules::reads(name)
    }

    pub fn write(&self, path: String, content: Vec<u8>) {
        self.host.write(path, content);
    }

    /// Takes a folder's entries, with a slash after each subfolder, and gives those that count.
    pub fn sift(&mut self, folder: &str, names: Vec<String>) -> String {
        let entry = |name: String| match name.strip_suffix('/') {
            Some(name) => Entry { name: name.to_owned(), kind: EntryKind::Folder },
            None => Entry { name, kind: EntryKind::File },
        };
        let rules = self.rules.entry(folder.to_owned()).or_insert_with(|| Rules::root(&*self.host));
        let sifted = rules.sift(folder, names.into_iter().map(entry).collect(), &*self.host);
        let path = |name: &str| if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
        self.warnings.extend(sifted.warnings);
        for (name, reason) in sifted.skipped {
            self.skip(&path(&name), reason);
        }
        let folders: Vec<String> = sifted.folders.iter().map(|name| path(name)).collect();
        self.rules.extend(folders.iter().map(|folder| (folder.clone(), sifted.rules.clone())));
        let files = sifted
            .files
            .iter()
            .map(|(name, it)| json!({ "path": path(name), "language": it.id, "grammar": it.grammar }));
        json!({ "folders": folders, "files": files.collect::<Vec<_>>() }).to_string()
    }

    /// Whether a file of this size is to be read. If not, it is recorded as skipped.
    pub fn admits(&mut self, path: &str, size: f64) -> bool {
        let limit = self.rules[""].max_file_size();
        if size as u64 > limit {
            self.skip(path, Skip::TooLarge { limit });
        }
        size as u64 <= limit
    }

    /// The hash that a file had in the previous index.
    #[wasm_bindgen(js_name = knownHash)]
    pub fn known_hash(&self, path: &str, language: &str) -> Option<u64> {
        let file = self.index.view().file_at(path).filter(|file| file.language.id == language)?;
        Some(file.content_hash)
    }

    /// Takes a file, with what `extract` made of it unless it is unchanged.
    pub fn add(
        &mut self,
        path: String,
        modified: f64,
        content: Vec<u8>,
        facts: Option<Vec<u8>>,
    ) -> Result<(), JsError> {
        if let Some(facts) = facts {
            let extraction =
                Extraction::from_bytes(&facts).ok_or_else(|| JsError::new("a worker's facts are damaged"))?;
            self.update.add(&path, modified as u64, extraction)?;
        }
        self.unseen.remove(&path);
        self.host.write(path, content);
        Ok(())
    }

    #[wasm_bindgen(js_name = skipUnreadable)]
    pub fn skip_unreadable(&mut self, path: &str, reason: String) {
        self.skip(path, Skip::Unreadable(reason));
    }

    #[wasm_bindgen(js_name = skipCrashed)]
    pub fn skip_crashed(&mut self, path: &str) {
        self.skip(path, Skip::Crashed);
    }

    pub fn finish(self, observer: &Observer) -> Result<Project, JsError> {
        let Self { mut index, mut update, rules, warnings, unseen, .. } = self;
        unseen.iter().for_each(|path| update.remove(path));
        update.describe(&rules[""], warnings);
        let report = index.apply(update, &|progress: Progress| {
            if progress.current.is_multiple_of(FILES_A_REPORT) {
                observer.report(&json!(progress).to_string());
            }
        })?;
        index.tidy()?;
        Ok(Project::new(index, report))
    }
}

impl Intake {
    fn skip(&mut self, path: &str, reason: Skip) {
        self.unseen.remove(path);
        self.update.skip(path, reason);
    }
}
