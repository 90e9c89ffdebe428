//! Any bytes as a source file or manifest: extracted, resolved, updated and asked about.

#![no_main]

use std::sync::Arc;

use codegraph_index::{Extraction, Index, MemoryHost};
use codegraph_languages::Language;

// The language is chosen by the last byte, so that ordinary source files are good seeds.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, content)) = input.split_last() else { return };
    let language = Language::all().nth(usize::from(choice) % Language::all().count()).unwrap();
    let extension = language.extensions.first().unwrap_or(&"txt");
    let host = Arc::new(MemoryHost::default());
    let mut index = Index::new(host.clone());
    for (name, content) in [("a", content), ("b", &content[content.len() / 2..]), ("a", &content[..content.len() / 2])]
    {
        let path = format!("src/{name}.{extension}");
        host.write(&path, content);
        let mut update = index.begin(1).unwrap();
        update.add(&path, 0, Extraction::of(language, content)).unwrap();
        index.apply(update, &|_| {}).unwrap();
    }
    // What is asked of a stranger's index must hold for every honest one.
    let index = Index::from_bytes(host, index.to_bytes().into()).unwrap();
    codegraph_fuzz::ask_everything(index.view(), choice >= 0x80);
});
