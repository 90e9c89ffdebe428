//! Plays through the loading of files that import each other, to find a name that is used before it is there.
//!
//! Each file of a cycle is tried as the first. A fault counts only if it was not there before the change.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_facts::{EdgeKind, FileId};
use codegraph_index::View;
use codegraph_navigate::Document;
use codegraph_tools::Error;

use super::Script;
use super::loading::{Startup, packages_of};
use super::steps::{Module, Name, Step};
use crate::change::Change;
use crate::{Result, refuse};

/// Refuses a change after which loading would fail. A new Python file must load if `home` did.
pub fn check_loading(view: &View, change: &Change, home: &str) -> Result<()> {
    let written = change.files.iter().map(|file| (file.path.clone(), Some(file.after.clone().into_bytes())));
    let after = view.edited(written).map_err(|error| Error::Failed(error.to_string()))?;
    let changed = change.files.iter().filter_map(|it| after.file_at(&it.path)).map(|it| it.id);
    let paths: Vec<&str> = entangled(&after, changed.collect()).into_iter().map(|it| after.path(it)).collect();
    let (old, new) = (read_all(view, &paths)?, read_all(&after, &paths)?);
    // A call is only known to be possible, so what is sure to happen is compared by itself too.
    for (&first, follows_calls) in [false, true].into_iter().flat_map(|calls| new.keys().map(move |it| (it, calls))) {
        let path = after.path(first);
        let Some(earlier) = view.file_at(path).or(view.file_at(home).filter(|_| path.ends_with(".py"))) else {
            continue;
        };
        let faults = Rehearsal::faults(&after, &new, first, follows_calls);
        let known = if faults.is_empty() { continue } else { Rehearsal::faults(view, &old, earlier.id, follows_calls) };
        match faults.into_iter().find(|(need, _)| !known.contains_key(need)).map(|(need, files)| (need.0, files)) {
            Some((name, [user, owner])) if user == owner => {
                refuse!("{} would use `{name}` before it defines it", after.path(user))
            }
            Some((name, [user, owner])) => refuse!(
                "{} and {} would import each other, and the first would need `{name}` while the second is still loading",
                after.path(user),
                after.path(owner)
            ),
            None => {}
        }
    }
    match view.file_at(home).zip(after.file_at(home)) {
        Some((old, new)) => Startup::of(view, old.id)?.check_same(&Startup::of(&after, new.id)?),
        None => Ok(()),
    }
}

/// The changed files, and those that both are imported by one and import one, directly or not.
fn entangled(view: &View, changed: Vec<FileId>) -> BTreeSet<FileId> {
    let (mut importers, mut open) = (BTreeMap::<FileId, Vec<FileId>>::new(), changed.clone());
    let mut seen = BTreeSet::from_iter(changed.iter().copied());
    while let Some(file) = open.pop() {
        let edges = view.nodes_of(file).flat_map(|it| view.outgoing(it.id)).filter(|it| it.kind == EdgeKind::Imports);
        for target in edges.map(|it| view.node(it.target).file).chain(packages_of(view, file)) {
            importers.entry(target).or_default().push(file);
            open.extend(seen.insert(target).then_some(target));
        }
    }
    let (mut found, mut open) = (BTreeSet::from_iter(changed.iter().copied()), changed);
    while let Some(file) = open.pop() {
        open.extend(importers.remove(&file).into_iter().flatten().filter(|&it| found.insert(it)));
    }
    found
}

fn read_all(view: &View, paths: &[&str]) -> Result<BTreeMap<FileId, Module>> {
    let mut modules = BTreeMap::new();
    for file in paths.iter().filter_map(|path| view.file_at(path)) {
        let document = Document::open(view, file.id)?;
        if let Ok(script) = Script::new(&document) {
            modules.insert(file.id, Module::read(view, &script));
        }
    }
    Ok(modules)
}

/// For each name that is missed, the file that needs it and the one that should have it. A Python import of a name is a
/// fault of its own: a function may never come to its use of the name, but it does come to an import at its start.
type Faults<'a> = BTreeMap<(&'a str, bool), [FileId; 2]>;

struct Rehearsal<'a> {
    view: &'a View,
    modules: &'a BTreeMap<FileId, Module>,
    follows_calls: bool,
    /// The names that each file has so far, once it has begun to load.
    bound: BTreeMap<FileId, BTreeSet<&'a str>>,
    /// The code that the file which is being loaded has run.
    has_run: BTreeSet<&'a Name>,
    faults: Faults<'a>,
}

impl<'a> Rehearsal<'a> {
    fn faults(view: &'a View, modules: &'a BTreeMap<FileId, Module>, first: FileId, follows_calls: bool) -> Faults<'a> {
        let (bound, has_run, faults) = Default::default();
        let mut rehearsal = Self { view, modules, follows_calls, bound, has_run, faults };
        rehearsal.load(first);
        rehearsal.faults
    }

    fn load(&mut self, file: FileId) {
        for file in packages_of(self.view, file).into_iter().chain([file]) {
            if let Some(module) = self.modules.get(&file).filter(|_| !self.bound.contains_key(&file)) {
                self.bound.insert(file, BTreeSet::new());
                let outer = std::mem::take(&mut self.has_run);
                self.play(file, &module.steps);
                self.has_run = outer;
            }
        }
    }

    fn need(&mut self, file: FileId, owner: FileId, name: &'a str) {
        let is_due = self.modules.get(&owner).is_some_and(|it| it.names.contains(name));
        if is_due && self.bound.get(&owner).is_none_or(|it| !it.contains(name)) {
            let is_import = file != owner && self.view.path(file).ends_with(".py");
            self.faults.entry((name, is_import)).or_insert([file, owner]);
        }
    }

    fn play(&mut self, file: FileId, steps: &'a [(usize, Step)]) {
        for (_, step) in steps {
            match step {
                Step::Load(other) => self.load(*other),
                Step::Bind(name) => _ = self.bound.entry(file).or_default().insert(name),
                Step::Need((owner, name)) => self.need(file, *owner, name),
                Step::NeedAll(owner) => {
                    let names = self.modules.get(owner).into_iter().flat_map(|it| &it.names);
                    names.filter(|it| !it.starts_with('_')).for_each(|name| self.need(file, *owner, name));
                }
                // The first run finds the fewest names, so later ones show nothing new.
                Step::Run(name)
                    if self.follows_calls && self.bound.contains_key(&name.0) && self.has_run.insert(name) =>
                {
                    if let Some(body) = self.modules.get(&name.0).and_then(|it| it.bodies.get(&name.1)) {
                        self.play(name.0, body);
                    }
                }
                Step::Run(_) => {}
            }
        }
    }
}
