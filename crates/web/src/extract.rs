//! What a parsing worker calls.

use codegraph_index::{Extraction, content_hash};
use codegraph_languages::Language;
use wasm_bindgen::prelude::*;

/// Hands in a grammar, as the address that its module's `tree_sitter_<name>` returned.
#[wasm_bindgen(js_name = addGrammar)]
pub fn add_grammar(name: &str, address: usize) {
    if let Some(language) = Language::all().find(|language| language.grammar == Some(name)) {
        // SAFETY: the package links a grammar into this memory before it calls here, and never frees it.
        language.load_grammar(unsafe { tree_sitter::Language::from_raw(address as *const _) });
    }
}

/// The grammar that `extract` needs for a file. It depends on the content, since a `.h` file may hold C++.
#[wasm_bindgen(js_name = grammarOf)]
pub fn grammar_of(language: &str, content: &[u8]) -> Option<String> {
    Language::by_id(language)?.dialect(content).grammar.map(str::to_owned)
}

/// A file's facts for `Intake.add`, or nothing if its content still has the known hash.
#[wasm_bindgen]
pub fn extract(language: &str, content: &[u8], known_hash: Option<u64>) -> Option<Vec<u8>> {
    let language = Language::by_id(language).expect("languages come from Intake.sift");
    known_hash.is_none_or(|hash| hash != content_hash(content)).then(|| Extraction::of(language, content).to_bytes())
}

/// Whether a file of this name is source code.
#[wasm_bindgen(js_name = isSource)]
pub fn is_source(name: &str) -> bool {
    Language::of_path(name).is_some()
}
