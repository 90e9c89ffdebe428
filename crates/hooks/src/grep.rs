//! After a search of the text: which symbols hold the hits, and what uses those.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use codegraph_facts::{FileId, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_query::relations::{is_hub, place, sort_by_prominence, symbol_at};
use codegraph_query::{Role, Sources, impact, paths};
use codegraph_tools::text::{count, located, some};
use regex_lite::Regex;

use crate::budget::Block;
use crate::{Event, after_tool};

const TOKENS: usize = 320;

/// Hits in one file show their own context.
const MIN_FILES: usize = 2;

/// These bound the time that a search with thousands of hits costs. The block has room for a handful anyway.
const MAX_LINES: usize = 400;
const MAX_FILES_READ: usize = 24;

const SEARCHERS: [&str; 4] = ["rg", "grep", "egrep", "fgrep"];

struct Search<'a> {
    /// Each is `path`, `path:count`, `path:text` or `path:number:text`.
    lines: Vec<&'a str>,
    /// Finds the lines when the output has only files.
    pattern: Option<Regex>,
}

pub fn answer(event: &Event<'_>) -> Option<String> {
    let search = Search::of(event).filter(|search| search.lines.len() >= MIN_FILES)?;
    let (project, folder) = (event.project()?, event.folder());
    project.read(|it| describe(it.view, search.hits(it.view, project.root(), &folder))).ok()?.map(after_tool)
}

impl<'a> Search<'a> {
    fn of(event: &'a Event<'_>) -> Option<Self> {
        let (output, pattern) = match event.text("/tool_name")? {
            "Grep" => (event.text("/tool_response/content"), event.text("/tool_input/pattern").map(str::to_owned)),
            "Bash" => {
                let words = shlex::split(&event.text("/tool_input/command")?.replace(['|', ';'], " ; "))?;
                let start = words.iter().position(|word| SEARCHERS.contains(&paths::file_name(word)))?;
                let pattern = words.into_iter().skip(start + 1).find(|word| !word.starts_with('-'));
                (event.text("/tool_response/stdout"), pattern.map(|it| it.replace("\\ ; ", "|").replace(" ; ", "|")))
            }
            _ => return None,
        };
        let files =
            event.fields["tool_response"]["filenames"].as_array().into_iter().flatten().flat_map(|it| it.as_str());
        let lines = output.unwrap_or_default().lines().chain(files).take(MAX_LINES).collect();
        Some(Self { lines, pattern: pattern.and_then(|pattern| Regex::new(&pattern).ok()) })
    }

    fn hits(&self, view: &View, root: &Path, folder: &Path) -> BTreeMap<FileId, Vec<u32>> {
        let file_at = |path: &str| {
            let inside = folder.join(path).strip_prefix(root).ok().map(|it| paths::normalize(&it.to_string_lossy()));
            // The command may have changed its folder first.
            let by_ending = || <[FileId; 1]>::try_from(paths::files_ending_with(view, &paths::normalize(path))).ok();
            inside.and_then(|path| Some(view.file_at(&path)?.id)).or_else(|| Some(by_ending()?[0]))
        };
        let (mut known, mut hits) = (HashMap::new(), BTreeMap::<FileId, Vec<u32>>::new());
        for line in &self.lines {
            let (path, rest) = line.split_once(':').unwrap_or((line, ""));
            let is_source = codegraph_languages::Language::of_path(path).is_some() && rest != "0";
            if let Some(file) = is_source.then(|| *known.entry(path).or_insert_with(|| file_at(path))).flatten() {
                hits.entry(file).or_default().extend(rest.split_once(':').and_then(|it| it.0.parse::<u32>().ok()));
            }
        }
        let mut unplaced: Vec<_> = hits.iter_mut().filter(|(_, lines)| lines.is_empty()).collect();
        unplaced.sort_by_key(|(file, _)| (Role::of_file(view, **file), view.path(**file)));
        for (&file, lines) in unplaced.into_iter().take(MAX_FILES_READ) {
            let source = Sources::new(view).of(file);
            let is_hit = |&line: &u32| self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(source.line(line)));
            lines.extend((1..=source.line_count()).filter(is_hit).take(MAX_LINES));
        }
        hits
    }
}

fn describe(view: &View, hits: BTreeMap<FileId, Vec<u32>>) -> Option<String> {
    let mut owners = HashMap::<NodeId, (bool, usize)>::new();
    for (&file, lines) in hits.iter().filter(|_| hits.len() >= MIN_FILES) {
        for &line in lines {
            let owner = symbol_at(view, file, line);
            let (defines, times) = owners.entry(owner).or_default();
            (*defines, *times) = (*defines || { view.symbol(owner).name_line } == line, *times + 1);
        }
    }
    let mut owners = Vec::from_iter(owners.into_iter().filter(|owner| view.node(owner.0).kind != NodeKind::File));
    owners.sort_by_cached_key(|&(id, hits)| (Role::of(view, id), Reverse(hits), place(view, id)));
    let mut block = Block::new(TOKENS, &format!("The hits are in {}, chiefly:", count(owners.len(), "symbol")));
    let shown = owners.iter().take_while(|owner| block.add(&with_dependents(view, owner.0))).count();
    (shown > 0).then(|| block.finish())
}

fn with_dependents(view: &View, id: NodeId) -> String {
    if is_hub(view, id) {
        return format!("- {}; used throughout", located(view, id));
    }
    let mut users = Vec::new();
    impact::uses(view, id, false, |user, _, _| users.push(user));
    users.retain(|&user| user != id);
    users.sort_unstable();
    users.dedup();
    sort_by_prominence(view, &mut users);
    let names = some(&users, 2, |&user| view.qualified_name(user));
    format!("- {}{}{names}", located(view, id), if users.is_empty() { "" } else { "; used by " })
}
