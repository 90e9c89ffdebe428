//! The examples in Rust's doc comments and Python's docstrings are run as tests, so their names are resolved like any others.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use codegraph_facts::EdgeKind;
use codegraph_index::{DiskHost, Host, MAX_FILE_SIZE, View};
use codegraph_navigate::{Document, Meaning, Mention, Mentions, is_word_char, mentions};
use codegraph_query::paths;
use codegraph_query::relations::overridden;

use crate::words::is_in;

/// What may follow a fence without making its code something other than Rust.
const OPTIONS: &str = "no_run should_panic compile_fail test_harness standalone_crate";

/// What an example's names mean, by their offsets in the file that has the comments.
pub struct Examples {
    lines: Vec<Range<usize>>,
    pub mentions: Mentions,
}

impl Examples {
    /// Indexes the file with all but its examples blanked out. `None` unless one of them holds the name.
    pub fn of(view: &View, document: &Document<'_>, name: &str) -> Option<Self> {
        let own = document.file.path;
        let ((text, lines), path) = match document.file.language.id {
            "rust" => {
                let package = own.rsplit_once("src/").map_or("", |it| it.0);
                (fenced(document)?, format!("{package}examples/codegraph_doc_tests.rs"))
            }
            "python" => {
                (prompted(document), paths::normalize(&format!("{}/codegraph_doc_tests.py", paths::folder(own))))
            }
            _ => return None,
        };
        document.places_of(name).find(|at| lines.iter().any(|line| line.contains(at)))?;
        let edited = view.edited([(path.clone(), Some(text.into_bytes()))]).ok()?;
        let code = Document::open(&edited, edited.file_at(&path)?.id).ok()?;
        let mut mentions = mentions(&edited, &code);
        // What an example defines is its own, unless that implements something of the project.
        for id in edited.named(name).into_iter().filter(|&id| edited.node(id).file == code.file.id) {
            let (symbol, above) = (edited.symbol(id), overridden(&edited, id));
            let own = Mention { meaning: Meaning::Symbols(vec![id]), kind: EdgeKind::References, is_member: false };
            mentions.insert(code.offset(symbol.name_line, symbol.name_column), own);
            for mention in mentions.values_mut().filter(|it| it.targets().contains(&id)) {
                mention.meaning = Meaning::Symbols([mention.targets(), &above].concat());
            }
        }
        Some(Self { lines, mentions })
    }

    pub fn holds(&self, offset: usize) -> bool {
        self.lines.iter().any(|line| line.contains(&offset))
    }
}

/// Rust's examples, each as a function, and their lines.
fn fenced(document: &Document<'_>) -> Option<(String, Vec<Range<usize>>)> {
    let (mut text, mut lines, mut fence) = (String::new(), Vec::new(), None);
    let mut is_in_block = false;
    for line in document.text.split_inclusive('\n') {
        let (start, comment) = (text.len(), line.trim_start());
        is_in_block = (is_in_block || comment.starts_with("/*!") || comment.starts_with("/**")) && !line.contains("*/");
        let in_block = is_in_block.then(|| comment.strip_prefix("* ").unwrap_or(comment));
        let code = comment.strip_prefix("///").or(comment.strip_prefix("//!")).or(in_block).map(str::trim_start);
        let kept = match (
            code.map(|code| {
                (
                    code,
                    code.strip_prefix("```").or(code.strip_prefix("~~~")).map(|it| it.trim_start_matches(['`', '~'])),
                )
            }),
            fence,
        ) {
            (Some((_, Some(_))), Some(is_rust)) => {
                fence = None;
                if is_rust { "}" } else { "" }
            }
            (Some((_, Some(label))), None) => {
                let mut words = label.split([',', ' ', '{', '}', '.']).map(str::trim).filter(|it| !it.is_empty());
                let is_option = |it: &str| {
                    is_in(OPTIONS, it) || ["edition", "ignore", "E0"].iter().any(|start| it.starts_with(start))
                };
                let is_rust = words.clone().any(|it| it == "rust") || words.all(is_option);
                fence = Some(is_rust);
                // A fence without comment marks is too short for a function's head.
                ["fn f(){", "{"].into_iter().find(|head| is_rust && head.len() < line.len()).unwrap_or("")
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
    Some((text, lines))
}

/// Python's examples, those of each docstring as a function that sees the module's names, and their lines.
fn prompted(document: &Document<'_>) -> (String, Vec<Range<usize>>) {
    const HEAD: &str = "def f():";
    let (mut text, mut lines) = (String::new(), Vec::<Range<usize>>::new());
    let (mut room_for_head, mut is_new_docstring) = (None, true);
    for line in document.text.split_inclusive('\n') {
        let (start, prompted) = (text.len(), line.trim_start());
        let continues = lines.last().is_some_and(|last| last.end == start);
        let code = prompted.strip_prefix(">>> ").or(prompted.strip_prefix("... ").filter(|_| continues));
        if let Some(code) = code {
            if let Some(at) = room_for_head.take().filter(|_| std::mem::take(&mut is_new_docstring)) {
                text.replace_range(at..at + HEAD.len(), HEAD);
            }
            lines.push(start..start + line.len());
            text += &format!("{}{code}", " ".repeat(line.len() - code.len()));
        } else {
            is_new_docstring |= line.contains("\"\"\"") || line.contains("'''");
            room_for_head = (line.len() > HEAD.len()).then_some(start).or(room_for_head);
            text += &format!("{}\n", " ".repeat(line.len() - 1));
        }
    }
    let module = paths::file_name(document.file.path).split('.').next().filter(|&it| it != "__init__");
    (format!("{text}\nfrom .{} import *\n", module.unwrap_or_default()), lines)
}

/// The Markdown files that Rust source takes in as documentation, and that hold a name in an example.
pub fn included_documents(view: &View, root: &Path, name: &str) -> Vec<String> {
    let mut paths = BTreeSet::new();
    for file in view.files().into_iter().filter(|file| file.language.id == "rust") {
        let text = view.source(file.id).unwrap_or_default();
        let included =
            text.split("!(\"").skip(1).filter_map(|rest| rest.split('"').next()).filter(|path| path.ends_with(".md"));
        paths.extend(included.map(|path| paths::normalize(&format!("{}/{path}", paths::folder(file.path)))));
    }
    let has_example = |path: &String| {
        let text =
            String::from_utf8_lossy(&DiskHost::new(root).read(path, MAX_FILE_SIZE).unwrap_or_default()).into_owned();
        text.split("```").skip(1).step_by(2).flat_map(|code| code.split(|c| !is_word_char(c))).any(|word| word == name)
    };
    paths
        .into_iter()
        .filter(has_example)
        .map(|path| format!("{path}  (its examples are run as tests; change them yourself)"))
        .collect()
}
