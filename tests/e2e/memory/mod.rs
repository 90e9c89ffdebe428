//! What a project knows beyond its code.

mod clusters;
mod concepts;
mod data;
mod learning;
mod notes;
mod semantic;
mod sources;

use std::path::PathBuf;

use crate::harness::Project;

fn data_file(project: &Project) -> PathBuf {
    project.run(&["analytics", "--json"]).json()["dataPath"].as_str().unwrap().into()
}

/// A text as people save it: plain, with a byte order mark, with CRLF, and in both kinds of UTF-16.
fn variants(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let (marked, crlf) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    vec![text.into(), marked.into(), crlf.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} in:\n{text}");
}
