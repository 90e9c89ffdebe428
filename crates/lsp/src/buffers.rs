//! What the editor has open, which may not be saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use codegraph_index::{MAX_FILE_SIZE, View};
use serde_json::Value;

use crate::editor::{path_of, relative};

#[derive(Default)]
pub struct Buffers {
    texts: BTreeMap<PathBuf, String>,
    /// The last view with the buffers in it, and the generation of the one that it was made from.
    cached: Option<(u64, View)>,
}

impl Buffers {
    pub fn follow(&mut self, method: &str, params: &Value) {
        let Some(path) = path_of(&params["textDocument"]["uri"]) else { return };
        let text = match method {
            "textDocument/didOpen" => params["textDocument"]["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|all| all.last()?["text"].as_str())
            }
            "textDocument/didClose" => None,
            _ => return,
        };
        self.texts.remove(&path);
        self.texts.extend(text.map(|text| (path, text.to_owned())));
        self.cached = None;
    }

    /// Only the files of the index count, so an open secret or dependency does not become a part of it.
    pub fn applied_to(&mut self, view: &View, root: &Path) -> Result<View> {
        if let Some((_, cached)) = self.cached.as_ref().filter(|it| it.0 == view.generation()) {
            return Ok(cached.clone());
        }
        let unsaved = self.texts.iter().filter_map(|(path, text)| {
            let file = view.file_at(&relative(path, root)?)?;
            let content = (text.len() as u64 <= MAX_FILE_SIZE).then(|| text.clone().into_bytes());
            (view.source(file.id).as_ref() != Some(text)).then(|| (file.path.to_owned(), content))
        });
        Ok(self.cached.insert((view.generation(), view.edited(unsaved)?)).1.clone())
    }
}
