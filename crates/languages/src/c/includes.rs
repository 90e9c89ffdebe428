//! Which file an `#include` names. The build's include path is not known, so the nearest file of that name is taken.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, EdgeKind, ExprId, Facts, Space};
use codegraph_resolve::{Files, INCLUDE, Source, Target, shared_folders};

use crate::shared::paths::{file_name, folder, join, stem};

pub fn directive(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    if let Some(path) = node.field("path").filter(|path| path.text().starts_with(['"', '<'])) {
        let specifier = path.text().trim_end_matches(['"', '>']);
        let (header, name) = (w.module(specifier), w.facts.intern(specifier.get(1..).unwrap_or_default()));
        w.facts.set(INCLUDE, specifier);
        // What a source file keeps to itself is published for no one, so its includer looks inside it.
        if !is_header(specifier) && specifier.contains('.') {
            w.glob(header, BindingFlags::PRIVATE);
        }
        w.refer_at(EdgeKind::Imports, name, path.range().start, header);
    }
    ExprId::UNKNOWN
}

pub fn is_header(path: &str) -> bool {
    path.get(stem(path).len() + 1..).is_some_and(|ending| ending == "cuh" || !ending.starts_with(['c', 'C', 'm', 'M']))
}

pub fn is_for_another_system(path: &str) -> bool {
    path.split(['/', '_', '-', '.'])
        .any(|part| matches!(part, "win" | "win32" | "windows" | "darwin" | "macos" | "mac"))
}

/// A header is found by its name, and by its name in its folder, since a name like `types.h` is very common.
pub fn labels(path: &str, _: Facts<'_>, label: &mut dyn FnMut(&str)) {
    if is_header(path) {
        label(file_name(path));
        label(last_two(path));
    }
}

fn last_two(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}

/// The specifier keeps its opening `"` or `<`.
pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    let Some((quote, written)) = specifier.split_at_checked(1) else { return Target::Unknown };
    let beside = join(folder(from.path()), written).filter(|_| quote == "\"").and_then(|path| files.file(&path));
    let found = beside.or_else(|| {
        let written = written.trim_start_matches(['.', '/']);
        let root = |header: &Source<'a>| {
            header.path().strip_suffix(written).filter(|root| root.is_empty() || root.ends_with('/'))
        };
        let is_on_path = |root: &str| root.is_empty() || root.split('/').any(|part| matches!(part, "include" | "inc"));
        // `<time.h>` is the system's, unless the project has one where an include path would find it.
        let is_eligible = |root: &str| {
            quote == "\""
                || written.contains('/')
                || is_on_path(root)
                || shared_folders(root, from.path()) > 0 && !is_standard(written)
        };
        let headers = files.labelled(last_two(written)).into_iter().filter(|header| header.path() != from.path());
        let ranked = headers.filter_map(|header| Some((root(&header).filter(|root| is_eligible(root))?, header)));
        ranked
            .min_by_key(|(root, _)| {
                (std::cmp::Reverse(shared_folders(root, from.path())), root.matches('/').count(), !root.contains("x86"))
            })
            .map(|entry| entry.1)
    });
    found.map_or(Target::Foreign, Target::File)
}

fn is_standard(header: &str) -> bool {
    "assert ctype errno fcntl float limits locale math signal stdio stdlib string time unistd"
        .split(' ')
        .any(|name| name == stem(header))
}

/// A project may add to the standard namespace, but the rest of it is still the library's.
pub fn standard_member<'a>(_: &mut dyn Files<'a>, namespace: &str, _: &str) -> Target<'a> {
    if namespace == "::std" { Target::Foreign } else { Target::Unknown }
}

/// A function that nothing declares may be made by a macro.
pub fn unbound<'a>(_: &mut dyn Files<'a>, _: Source<'a>, _: &str, space: Space) -> Target<'a> {
    if space.contains(Space::ANY) { Target::Unknown } else { Target::Foreign }
}
