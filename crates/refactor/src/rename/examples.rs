//! The examples in Rust's doc comments are compiled as tests, so their names are resolved like any others.

use std::ops::Range;

use codegraph_index::View;
use codegraph_navigate::{Document, Mentions, mentions};

/// What an example's names mean, by their offsets in the file that has the comments.
pub struct Examples {
    lines: Vec<Range<usize>>,
    pub mentions: Mentions,
}

impl Examples {
    /// Indexes the file with all but its examples blanked out. `None` unless one of them holds the name.
    pub fn of(view: &View, document: &Document<'_>, name: &str) -> Option<Self> {
        let (mut text, mut lines, mut fence) = (String::new(), Vec::new(), None);
        for line in document.text.split_inclusive('\n').filter(|_| document.file.language.id == "rust") {
            let (start, comment) = (text.len(), line.trim_start());
            let code = comment.strip_prefix("///").or(comment.strip_prefix("//!")).map(str::trim_start);
            let kept = match (code.map(|code| (code, code.strip_prefix("```"))), fence) {
                (Some((_, Some(_))), Some(is_rust)) => {
                    fence = None;
                    if is_rust { "}" } else { "" }
                }
                (Some((_, Some(label))), None) => {
                    let is_rust = !label.split(',').any(|it| {
                        !["", "rust", "no_run", "should_panic", "ignore", "compile_fail"].contains(&it.trim())
                            && !it.contains("edition")
                    });
                    fence = Some(is_rust);
                    if is_rust { "fn f(){" } else { "" }
                }
                (Some((code, None)), Some(true)) => {
                    lines.push(start..start + line.len());
                    // A line that starts with a lone `#` is compiled, but not shown.
                    code.strip_prefix('#').filter(|rest| rest.starts_with([' ', '\n', '\r'])).unwrap_or(code)
                }
                _ => "",
            };
            let end = if kept.ends_with('\n') || kept.len() == line.len() { "" } else { "\n" };
            text += &format!("{}{kept}{end}", " ".repeat(line.len().checked_sub(kept.len() + end.len())?));
        }
        document.places_of(name).find(|at| lines.iter().any(|line| line.contains(at)))?;
        let package = document.file.path.rsplit_once("src/").map_or("", |it| it.0);
        let path = format!("{package}examples/codegraph_doc_tests.rs");
        let edited = view.edited([(path.clone(), Some(text.into_bytes()))]).ok()?;
        let mentions = mentions(&edited, &Document::open(&edited, edited.file_at(&path)?.id).ok()?);
        Some(Self { lines, mentions })
    }

    pub fn holds(&self, offset: usize) -> bool {
        self.lines.iter().any(|line| line.contains(&offset))
    }
}
