//! Finds the code that still uses a definition or a file which is gone.

use codegraph_facts::{EdgeKind, Expr, FileId, Reference, SymbolFlags, words};
use codegraph_index::{NodeId, View};
use rustc_hash::FxHashSet;

use crate::patch::Change;
use crate::paths::{self, file_name, folder, module_name};
use crate::role::family;

/// A use of a name that nothing answers to any more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BrokenUse<'a> {
    pub name: &'a str,
    pub source: NodeId,
    pub file: FileId,
    pub line: u32,
}

/// The most removed names that are looked for. It bounds the work for a patch that deletes a library.
const MAX_NAMES: usize = 500;

/// Where the names that a patch took out of their files are still used.
pub fn removed_but_used<'a>(view: &View, changes: &'a [Change]) -> Vec<BrokenUse<'a>> {
    let (mut found, mut room) = (Vec::new(), MAX_NAMES);
    for change in changes.iter().filter(|change| !change.removed_names.is_empty()) {
        let path = paths::normalize(&change.path);
        let home = view.file_at(&path).map(|file| file.id);
        let Some(language) = family_of_path(view, &path) else { continue };
        let mut names: Vec<&str> = change.removed_names.iter().map(String::as_str).collect();
        names.sort_unstable();
        names.dedup();
        names.retain(|name| view.named(name).into_iter().all(|id| Some(view.node(id).file) != home));
        names.truncate(room);
        room -= names.len();
        let users: FxHashSet<FileId> = match home {
            _ if names.is_empty() => continue,
            Some(home) => view.nodes_of(home).flat_map(|node| view.incoming(node.id)).map(|edge| edge.file).collect(),
            None => users_of_missing(view, &path).into_iter().collect(),
        };
        for name in names {
            let namesakes = view.named(name);
            // A prototype that was left behind still resolves calls, which then fail to link.
            let is_prototype = |id| language == "c" && view.node(id).flags.contains(SymbolFlags::DECLARATION);
            let is_gone = namesakes.iter().all(|&id| is_prototype(id));
            let edges = namesakes.iter().flat_map(|&id| view.incoming(id)).filter(|it| it.kind != EdgeKind::Contains);
            let resolved: FxHashSet<_> = edges.map(|it| (it.file, it.line, it.column)).collect();
            let possible: FxHashSet<_> = view.possible_named(name).map(|it| (it.file, it.line, it.column)).collect();
            for file in files_with(view, name).into_iter().filter(|&file| family(view, file) == language) {
                let whole = view.whole_facts(file);
                let facts = whole.facts();
                let is_user = users.contains(&file);
                let is_near = is_user || folder(view.path(file)) == folder(&path);
                for reference in facts.references().iter().filter(|it| facts.text(it.name) == name) {
                    let at = (file, reference.line, reference.column);
                    let named = match facts.expr(reference.expr) {
                        Expr::Call(callee, _) | Expr::Construct(callee, _) => facts.expr(callee),
                        other => other,
                    };
                    let is_broken = if resolved.contains(&at) {
                        is_gone
                    } else if possible.contains(&at) {
                        is_gone || is_near
                    } else {
                        // What is not even possible was taken for a library's, as an unknown name or module is.
                        is_near && !matches!(named, Expr::Member(..))
                            || is_user && home.is_none() && language == "python"
                    };
                    let source = view.node_id(file, reference.source);
                    found.extend(is_broken.then_some(BrokenUse { name, source, file, line: at.1 }));
                }
            }
        }
    }
    found.sort_by_key(|it| (it.name, view.path(it.file), it.line));
    found.dedup_by_key(|it| (it.name, it.file, it.line));
    found
}

/// By path, the files that import or name a file which the index does not have.
pub fn users_of_missing(view: &View, path: &str) -> Vec<FileId> {
    let (module, language) = (module_name(path), family_of_path(view, path));
    if module.is_empty() {
        return Vec::new();
    }
    let is_user = |&file: &FileId| {
        let (whole, is_kin) = (view.whole_facts(file), Some(family(view, file)) == language);
        let facts = whole.facts();
        let names_it = |reference: &&Reference| {
            let name = facts.text(reference.name);
            if reference.kind() == EdgeKind::Imports {
                file_name(name) == file_name(path) || is_kin && name.split(['/', '.', ':']).any(|part| part == module)
            } else {
                // A class of the same package needs no import.
                is_kin && name == module && module.starts_with(char::is_uppercase)
            }
        };
        facts.references().iter().filter(names_it).any(|reference| {
            let at = (reference.line, reference.column);
            let mut edges = view.outgoing(view.node_id(file, reference.source));
            !edges.any(|edge| edge.kind != EdgeKind::Contains && (edge.line, edge.column) == at)
        })
    };
    let mut found = files_with(view, module);
    found.retain(is_user);
    // The files of a Go package use each other without naming each other.
    if language == Some("go") {
        let package = view.files().into_iter().filter(|it| folder(it.path) == folder(path));
        found.extend(package.map(|it| it.id).filter(|&file| family(view, file) == "go"));
    }
    found.sort_by_key(|&file| view.path(file));
    found.dedup();
    found
}

/// The files that may hold a name: all of them, if it is too short to be a term.
fn files_with(view: &View, name: &str) -> Vec<FileId> {
    let last = words::identifiers(name.as_bytes()).last().map_or(name, |range| &name[range]);
    match words::terms_of(last).pop() {
        Some(term) => view.postings(term).map(|it| it.file).collect(),
        None => view.files().iter().map(|file| file.id).collect(),
    }
}

/// The family of a file that may be gone, going by the files with its extension.
fn family_of_path<'a>(view: &'a View, path: &str) -> Option<&'a str> {
    let extension = &path[path.rfind('.')?..];
    let like = view.file_at(path).or_else(|| view.files().into_iter().find(|file| file.path.ends_with(extension)));
    like.map(|file| family(view, file.id))
}

/// The name that a removed line defined. The old text is not parsed, so this goes by the line's shape.
pub(crate) fn defined_name<'a>(line: &'a str, path: &str) -> Option<&'a str> {
    if crate::excerpt::is_remark(line) {
        return None;
    }
    let always_has_keyword = [".py", ".pyi", ".rs", ".go", ".rb"].iter().any(|extension| path.ends_with(extension));
    after_keyword(line, always_has_keyword || line.starts_with("export "))
        .or_else(|| if always_has_keyword { None } else { before_parameters(line.trim()) })
}

/// A line that starts with one of these uses the names that follow.
const STATEMENTS: [&str; 12] =
    ["return", "new", "await", "throw", "else", "yield", "case", "delete", "import", "if", "assert", "typeof"];

/// `pub fn name`, `class Name`, `func (r *T) name`, `export const name`. Values count only where others may use them.
fn after_keyword(line: &str, with_values: bool) -> Option<&str> {
    const KEYWORDS: [&str; 11] =
        ["def", "class", "fn", "func", "function", "struct", "enum", "trait", "interface", "type", "record"];
    let is_outermost = !line.starts_with([' ', '\t']);
    let is_keyword =
        |word| KEYWORDS.contains(&word) || with_values && is_outermost && matches!(word, "const" | "let" | "var");
    let opening = words::identifiers(line.as_bytes()).take(5).take_while(|at| !STATEMENTS.contains(&&line[at.clone()]));
    let keyword = opening.filter(|at| is_keyword(&line[at.clone()])).find_map(|keyword| {
        let mut rest = line[keyword.end..].trim_start_matches('*').strip_prefix(' ')?.trim_start();
        // A Go method's receiver comes before its name.
        if &line[keyword.clone()] == "func" && rest.starts_with('(') {
            rest = rest[rest.find(')')? + 1..].trim_start();
        }
        let name = words::identifiers(rest.as_bytes()).next().filter(|name| name.start == 0)?;
        (!KEYWORDS.contains(&&rest[name.clone()])).then_some((keyword, rest.split_at(name.end)))
    });
    let (keyword, (name, after)) = keyword?;
    // In C, `struct stat *info;` and `const char *text` use a type.
    let goes_on = after.trim_start().starts_with(|c: char| c == '*' || c.is_alphabetic());
    let uses_type =
        matches!(&line[keyword.clone()], "struct" | "enum" | "const") && goes_on && !after.contains("implements");
    let is_import = after.contains("require(");
    (!uses_type && !is_import && !line[..keyword.start].contains(['=', '"', '\'', '.'])).then_some(name)
}

/// `int Type::name(`, `name(a) {`, `name = (a) =>`, `Type.prototype.name = function (`.
fn before_parameters(line: &str) -> Option<&str> {
    let (head, parameters) = line.split_once('(')?;
    let value = head.trim_end().trim_end_matches("async").trim_end();
    let assigned = match head.split_once("function") {
        Some((target, _)) => target.trim_end().trim_end_matches("async").trim_end().strip_suffix(['=', ':']),
        None => value.strip_suffix(['=', ':']).filter(|_| parameters.contains("=>")),
    };
    let head = assigned.unwrap_or(head).trim_end();
    let head = head.strip_suffix('>').and_then(|head| head.rsplit_once('<')).map_or(head, |(head, _)| head);
    let name = words::identifiers(head.as_bytes()).last().filter(|name| name.end == head.len())?;
    let (before, name) = head.split_at(name.start);
    if assigned.is_some() {
        return Some(name);
    }
    let mut kind = before;
    while let Some(qualified) = kind.strip_suffix("::") {
        kind = qualified.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    }
    let kind = kind.trim_end();
    let is_definition = if kind.is_empty() {
        line.ends_with(['{', '}']) && !parameters.contains("=>") && !parameters.contains("function")
    } else {
        kind.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '@')
            && kind.ends_with(|c: char| c.is_alphanumeric() || "_*&>]".contains(c))
            && !["=", "\"", "->", "&&", "<<"].iter().any(|mark| kind.contains(mark))
            && !kind.split(' ').any(|word| STATEMENTS.contains(&word))
    };
    is_definition.then_some(name)
}
