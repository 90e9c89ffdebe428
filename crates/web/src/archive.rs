//! An unpacked archive, as a folder that JavaScript lists and reads like any other.

use codegraph_index::{EntryKind, Host, MAX_FILE_SIZE};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Archive(codegraph_archive::Archive);

#[wasm_bindgen]
impl Archive {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self, JsError> {
        Ok(Self(codegraph_archive::Archive::unpack(bytes)?))
    }

    /// Whether a file that starts with these bytes is an archive.
    pub fn recognises(start: &[u8]) -> bool {
        codegraph_archive::is_archive(start)
    }

    #[wasm_bindgen(js_name = maxSourceBytes)]
    pub fn max_source_bytes() -> f64 {
        codegraph_archive::MAX_SOURCE_BYTES as f64
    }

    /// A folder's name ends in a slash.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.0.list(folder).unwrap_or_default().into_iter();
        entries.map(|entry| if entry.kind == EntryKind::Folder { entry.name + "/" } else { entry.name }).collect()
    }

    pub fn size(&self, path: &str) -> Option<f64> {
        Some(self.0.metadata(path).ok()?.size as f64)
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        self.0.read(path, MAX_FILE_SIZE).unwrap_or_default()
    }
}
