//! `inline`: each call of a function that is one expression becomes that expression.

mod arguments;
mod brackets;
mod expansion;
mod function;
mod order;
mod sites;
mod substitution;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, ancestors, children};
use codegraph_tools::Error;
use codegraph_tools::text::{count, located};
use tree_sitter::Node;

use crate::change::{Change, Draft};
use crate::script::{self, Importer, Needs, Script, holds, is_type_declaration};
use crate::verify::{Strictness, files_with, verify};
use crate::{Result, refuse};
use arguments::Call;
use expansion::Expansion;
use function::Function;
use sites::Sites;

/// A function that would have to be written out whole at more calls than this is better left as it is.
const MAX_COPIES: usize = 3;

/// One call that can be replaced.
struct Replacement<'a> {
    call: Node<'a>,
    expansion: Expansion,
    needs: Needs<'a>,
    /// What its file must import for it.
    lacking: Vec<&'a str>,
}

/// One file that mentions the function.
struct User<'a> {
    script: &'a Script<'a>,
    sites: Sites<'a>,
    replacements: Vec<Replacement<'a>>,
}

pub fn inline(view: &View, root: Option<&Path>, id: NodeId, keep: bool) -> Result<Change> {
    let (home, name) = (view.node(id).file, view.name(id));
    let document = script::open(view, home)?;
    let script = Script::new(&document)?;
    let (statement, holder) = script.definition(view, id)?;
    let function = Function::read(&script, holder, name)?;

    let mut files: BTreeSet<_> = files_with(view, home, &[name])?.iter().map(|it| it.file.id).collect();
    files.extend(view.incoming(id).map(|edge| edge.file));
    let documents =
        files.iter().filter(|&&it| it != home).map(|&it| Document::open(view, it)).collect::<Result<Vec<_>>>()?;
    // A page or a component may hold code too, which is left as it is.
    let (documents, others): (Vec<_>, Vec<_>) =
        documents.into_iter().partition(|it| script::open(view, it.file.id).is_ok());
    let by_name = || {
        let is_global = script::may_be_in_globals(&document.text, name);
        let manifests = root.map(|it| script::entry_points(view, it, id)).unwrap_or_default();
        manifests.into_iter().next().or(is_global.then(|| format!("`globals()` in {}", script.path())))
    };
    let foreign_use =
        others.iter().find_map(|it| sites::possible_use(view, id, it)).or_else(|| script.is_python.then(by_name)?);
    let scripts = documents.iter().map(Script::new).collect::<Result<Vec<_>>>()?;
    let mut users: Vec<_> = std::iter::once(&script)
        .chain(&scripts)
        .map(|it| User { script: it, sites: Sites::find(view, id, it), replacements: Vec::new() })
        .collect();
    if users.iter().all(|it| it.sites.calls.is_empty()) {
        refuse!("nothing is known to call {}", located(view, id));
    }
    script.check_handwritten()?;
    function.check(view)?;

    let mut draft = Draft::default();
    let left = plan(view, &function, &mut users, &mut draft.notes)?;
    for user in users.iter().filter(|it| !it.replacements.is_empty()) {
        let needed = user
            .replacements
            .iter()
            .filter(|_| user.script.path() != script.path())
            .flat_map(|it| it.needs.names.keys().copied());
        script.check_unpatched(view, &Vec::from_iter(needed.chain([name])))?;
        user.script.check_unpatched(view, &Vec::from_iter(user.sites.imports.iter().map(|it| it.local)))?;
    }
    // Nothing can reach what a TypeScript module keeps to itself, and it may be an error to leave that unused.
    let is_module = children(script.root).iter().any(|it| it.kind().ends_with("port_statement"));
    let is_reachable = !script.is_typed || !is_module || script.is_exported(name) || users[0].sites.is_named;
    let other_use =
        users.iter().find_map(|it| it.sites.other_use.as_ref()).or(foreign_use.as_ref()).filter(|_| is_reachable);
    let reason = match (left.first(), other_use, function.decorators().first()) {
        (Some((place, why)), ..) => {
            Some(format!("{} could not be replaced. The first is at {place}: {why}", count(left.len(), "call")))
        }
        (_, Some(place), _) => Some(format!("{place} may use it in another way")),
        (.., Some(&decorator)) => Some(format!("`{}` may keep it somewhere", script.of(decorator))),
        _ => None,
    };
    let is_used = reason.is_some();
    draft.notes.extend(reason.map(|it| format!("The definition stays, since {it}.")));

    let mut exported = BTreeSet::new();
    for user in &users {
        // Another file may import it from a Python file that has stopped using it.
        let is_passed_on = script.is_python
            && users.iter().any(|it| it.needs_name() && it.sites.sources.contains(&user.script.document.file.id));
        user.write(view, !is_passed_on, &mut exported, &mut draft)?;
    }
    let lines = script.lines_defining(name, statement)?;
    let needs = Needs::of(view, &script, std::slice::from_ref(&lines), |_| true);
    needs.export(view, &exported, &mut draft)?;
    if !is_used && !keep {
        let is_kept = |name: &str| {
            exported.contains(name) || users[0].replacements.iter().any(|it| it.needs.names.contains_key(name))
        };
        // The types of its signature go with it, if nothing else has them.
        let types = script.helpers_of(view, lines.clone(), |it| is_type_declaration(it.node) && !is_kept(it.name));
        let gone: Vec<_> = types.into_iter().map(|it| it.1).chain([lines]).collect();
        script.cut_paragraphs(&gone, &mut draft);
        script.cut_imports(&needs.idle_imports(view, &gone, is_kept)?, false, &mut draft)?;
    }
    let change = draft.finish(view)?;
    verify(view, &change, &Vec::from_iter(files), &BTreeSet::new(), Strictness::Moved)?;
    script::check_loading(view, &change, script.path())?;
    Ok(change)
}

/// Finds the replacement of each call that has one. Tells where the others are, and why.
fn plan<'a>(
    view: &View,
    function: &'a Function<'a>,
    users: &mut [User<'a>],
    notes: &mut Vec<String>,
) -> Result<Vec<(String, String)>> {
    let mut left = Vec::new();
    for user in users.iter_mut() {
        let mut taken = BTreeMap::<usize, BTreeSet<String>>::new();
        for &node in &user.sites.calls {
            let call = Call { function, caller: user.script, node };
            let is_in_function = ancestors(node).any(script::is_function);
            let taken = taken.entry(if is_in_function { user.script.top_statement(node).id() } else { 0 }).or_default();
            let overlaps = |it: &Replacement<'_>| holds(&it.call.byte_range(), node);
            match Replacement::of(view, &call, taken) {
                _ if user.replacements.iter().any(overlaps) => {
                    left.push((call.here(), "it is inside another call, so run `inline` again".to_owned()));
                }
                _ if function.script.is_typed && !user.script.is_typed => {
                    left.push((call.here(), "JavaScript cannot hold TypeScript's code".to_owned()));
                }
                Ok(replacement) => {
                    taken.extend(replacement.expansion.names.iter().cloned());
                    user.replacements.push(replacement);
                }
                Err(error) => left.push((call.here(), reason(&error))),
            }
        }
    }
    let copies: Vec<_> = users
        .iter()
        .flat_map(|user| {
            let place = |it: &Replacement<'_>| user.script.document.location(it.call.start_byte());
            user.replacements.iter().filter_map(move |it| Some((place(it), it.expansion.obstacle.clone()?)))
        })
        .collect();
    // A copy is worth it only if the definition is then needed by no call.
    if copies.len() > MAX_COPIES || !left.is_empty() {
        users.iter_mut().for_each(|user| user.replacements.retain(|it| it.expansion.obstacle.is_none()));
        left.splice(0..0, copies);
    } else {
        notes.extend(
            copies.iter().map(|(place, why)| format!("At {place} the function is applied in place, since {why}.")),
        );
    }
    match left.first() {
        Some((_, why)) if users.iter().all(|it| it.replacements.is_empty()) => refuse!("{why}"),
        _ => Ok(left),
    }
}

impl<'a> Replacement<'a> {
    fn of(view: &View, call: &Call<'a>, taken: &BTreeSet<String>) -> Result<Self> {
        let (home, caller, expansion) = (call.function.script, call.caller, call.expand(taken)?);
        let pieces = expansion.edits.iter().flat_map(|it| &it.1);
        let copied: Vec<_> = pieces
            .filter_map(|it| {
                it.origin.filter(|origin| origin.0 == home.document.file.id).map(|(_, at)| at..at + it.text.len())
            })
            .collect();
        let needs = Needs::of(view, home, &[call.function.node.byte_range()], |it| script::any_holds(&copied, it.node));
        needs.check_at(caller, call.node)?;
        let lacking = if caller.path() == home.path() { Vec::new() } else { needs.lacking(view, Some(caller))? };
        for name in lacking.iter().filter(|_| home.is_python) {
            for &file in &needs.names[name].loads {
                if script::loads(view, file, &[caller.document.file.id])? {
                    refuse!("{} would have to import `{name}` from a file that imports it", caller.path());
                }
            }
        }
        Ok(Self { call: call.node, expansion, needs, lacking })
    }
}

impl User<'_> {
    fn needs_name(&self) -> bool {
        self.sites.is_named || self.replacements.len() < self.sites.calls.len()
    }

    fn write(
        &self,
        view: &View,
        may_drop_import: bool,
        exported: &mut BTreeSet<String>,
        draft: &mut Draft,
    ) -> Result<()> {
        let (script, mut lacking) = (self.script, BTreeMap::<&str, Vec<&Needs<'_>>>::new());
        for replacement in &self.replacements {
            replacement.lacking.iter().for_each(|name| lacking.entry(name).or_default().push(&replacement.needs));
        }
        let mut importer = Importer::new(view, script.path(), script);
        let mut going = if may_drop_import && !self.needs_name() { self.sites.imports.clone() } else { Vec::new() };
        for (name, all) in lacking {
            let as_type = script.document.text.contains("import type") && all.iter().all(|it| it.is_type_only(name));
            all[0].supply(name, &mut importer, as_type, exported)?;
            going.extend(script.import_of(name));
        }
        draft.insert(script.path(), script.end_of_imports(), importer.text("import", ""));
        for (range, pieces) in self.replacements.iter().flat_map(|it| &it.expansion.edits) {
            draft.replace(script.path(), range.clone(), pieces.clone());
        }
        script.cut_imports(&going, false, draft)
    }
}

fn reason(error: &Error) -> String {
    error.to_string().trim_start_matches("refused: ").to_owned()
}
