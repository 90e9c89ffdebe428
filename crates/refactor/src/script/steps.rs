//! What a file does while it loads, step by step.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use codegraph_facts::{FileId, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Mentions, ancestors, children, descendants, mentions};
use tree_sitter::Node;

use super::loading::{is_for_types, packages_of};
use super::{Access, Import, Imported, Script, Use, any_holds, has_token, holds, is_field, is_function};

/// A name at the top level of a file.
pub type Name = (FileId, String);

pub enum Step {
    Load(FileId),
    Bind(String),
    Need(Name),
    /// Python's `import *` takes the names that a file has by then.
    NeedAll(FileId),
    /// The code that a definition holds may run.
    Run(Name),
}

#[derive(Default)]
pub struct Module {
    /// Each with its offset, in order.
    pub steps: Vec<(usize, Step)>,
    /// What each definition does when it is called.
    pub bodies: BTreeMap<String, Vec<(usize, Step)>>,
    pub names: BTreeSet<String>,
}

struct Reader<'a> {
    view: &'a View,
    script: &'a Script<'a>,
    file: FileId,
    known: Mentions,
    imports: Vec<Import<'a>>,
    /// What only a type checker reads, and lists of exports.
    unrun: Vec<Range<usize>>,
}

impl Module {
    pub fn read(view: &View, script: &Script<'_>) -> Self {
        let (file, known) = (script.document.file.id, mentions(view, script.document));
        let mut unrun = descendants(script.root, |it| !is_function(it));
        unrun.retain(|&it| {
            it.kind() == "export_clause"
                || matches!(it.kind(), "block" | "import_statement") && is_for_types(script.document, it)
        });
        let unrun = unrun.iter().map(Node::byte_range).collect();
        let (reader, mut module) =
            (Reader { view, script, file, known, imports: script.imports(), unrun }, Self::default());
        for statement in children(script.root) {
            let (mut early, mut late, mut names) = (Vec::new(), Vec::new(), Vec::new());
            let inside = descendants(statement, |_| script.is_python);
            for node in inside.into_iter().filter(|it| it.kind().contains("port_") && it.kind().ends_with("_statement"))
            {
                let at = if script.is_python { node.start_byte() } else { 0 };
                let steps = reader.import(node).into_iter().map(|step| (at, step));
                if script.is_deferred(node) { late.extend(steps) } else { early.extend(steps) }
            }
            for used in script.uses_in(statement.byte_range()).iter().filter(|it| reader.is_evaluated(it)) {
                // The name of a JavaScript function is inside it, and that of a TypeScript class is written as a type.
                let is_own_name =
                    used.access == Access::Declare && used.scope == Some(script.root) && !script.is_python;
                let (at, is_late) = (used.node.start_byte(), !is_own_name && script.is_deferred(used.node));
                if used.reads() {
                    let steps = reader
                        .reading(used, is_late || reader.is_invoked(used.node))
                        .into_iter()
                        .map(|step| (at, step));
                    if is_late { late.extend(steps) } else { early.extend(steps) }
                } else if used.scope == Some(script.root) && !is_late {
                    let holder = used.node.parent().unwrap_or(used.node);
                    let is_hoisted = holder.kind().ends_with("function_declaration");
                    early.push((if is_hoisted { 0 } else { holder.end_byte() }, Step::Bind(used.name.into())));
                    names.push(used.name.to_owned());
                }
            }
            // A function that is handed to a call may run at once, and a hook as soon as its class has a subclass.
            let is_handed =
                |&it: &Node<'_>| is_function(it) && reader.is_invoked(it) || script.of(it) == "__init_subclass__";
            let is_eager = descendants(statement, |it| !is_function(it) || it.kind() == "function_definition")
                .iter()
                .any(|it| is_handed(it) && it.parent().is_some_and(|it| !script.is_deferred(it)));
            let key = statement.start_byte().to_string();
            early.extend(is_eager.then(|| (statement.end_byte(), Step::Run((file, key.clone())))));
            for name in &names {
                module.bodies.entry(name.clone()).or_default().push((0, Step::Run((file, key.clone()))));
            }
            late.sort_by_key(|it| it.0);
            module.bodies.insert(key, late);
            module.names.extend(names);
            module.steps.extend(early);
        }
        module.steps.sort_by_key(|it| (it.0, it.0 > 0 || !matches!(it.1, Step::Bind(_))));
        module
    }
}

impl Reader<'_> {
    fn is_evaluated(&self, used: &Use<'_>) -> bool {
        let is_class =
            || used.access == Access::Declare && used.node.parent().is_some_and(|it| it.kind().contains("class"));
        (used.scope == Some(self.script.root) || self.imports.iter().any(|it| it.local == used.name))
            && (!self.script.is_in_type(used.node) || is_class())
            && !any_holds(&self.unrun, used.node)
    }

    fn import(&self, statement: Node<'_>) -> Vec<Step> {
        let script = self.script;
        let items: Vec<_> = self.imports.iter().filter(|it| it.statement == statement).collect();
        // TypeScript drops an import of which only types are used.
        let is_dropped = |import: &&Import<'_>| {
            let mut uses = script.uses.iter().filter(|it| it.name == import.local && it.reads());
            import.is_type || statement.kind() == "import_statement" && uses.all(|it| script.is_in_type(it.node))
        };
        let source = statement.child_by_field_name(if script.is_python { "module_name" } else { "source" });
        if ancestors(statement).any(|it| is_for_types(script.document, it))
            || !script.is_python && source.is_none()
            || script.is_typed && !items.is_empty() && items.iter().all(is_dropped)
        {
            return Vec::new();
        }
        let mut steps: Vec<_> = self.files_in(statement).map(Step::Load).collect();
        let package =
            || packages_of(self.view, self.file).pop().filter(|_| source.is_some_and(|it| script.of(it) == "."));
        if let Some(module) =
            source.and_then(|it| self.files_in(it).last()).or_else(package).filter(|_| script.is_python)
        {
            steps.extend(items.iter().filter(|it| self.files_in(it.item).next().is_none()).filter_map(
                |it| match it.what {
                    Imported::Name(name) => Some(Step::Need((module, name.into()))),
                    _ => None,
                },
            ));
            steps.extend(has_token(statement, "wildcard_import").then_some(Step::NeedAll(module)));
        }
        steps
    }

    fn files_in(&self, node: Node<'_>) -> impl Iterator<Item = FileId> {
        let targets = self.known.range(node.byte_range()).flat_map(|(_, it)| it.targets());
        targets.map(|&id| self.view.node(id)).filter(|it| it.kind == NodeKind::File).map(|it| it.file)
    }

    fn reading(&self, used: &Use<'_>, may_run: bool) -> Vec<Step> {
        let (script, mut steps) = (self.script, Vec::new());
        let mut named = used.node;
        let is_imported = self.imports.iter().any(|it| it.local == used.name);
        if used.scope == Some(script.root) && (script.is_python || !is_imported) {
            steps.push(Step::Need((self.file, used.name.into())));
            steps.extend(may_run.then(|| Step::Run((self.file, used.name.into()))));
        }
        // The way through modules, as in `package.module.name`.
        let whole = self.imports.iter().find(|it| it.local == used.name);
        let mut module =
            whole.and_then(|it| self.files_in(if it.what == Imported::Module { it.statement } else { it.item }).last());
        for path in ancestors(used.node).take_while(|&it| is_field(it, "object")).filter_map(|it| it.parent()) {
            let Some((owner, member)) = module.zip(children(path).pop()) else { break };
            steps.extend(script.is_python.then(|| Step::Need((owner, script.of(member).into()))));
            (named, module) = (member, self.files_in(member).last());
        }
        let item = whole.filter(|it| named == used.node && !holds(&it.item.byte_range(), named));
        let place = item.map_or(named.byte_range(), |it| it.item.byte_range());
        let targets = self.known.range(place).filter(|_| is_imported).flat_map(|(_, it)| it.targets());
        for name in targets.filter_map(|&id| self.name_of(id)) {
            steps.extend((!script.is_python).then(|| Step::Need(name.clone())));
            steps.extend(may_run.then_some(Step::Run(name)));
        }
        steps
    }

    fn name_of(&self, id: NodeId) -> Option<Name> {
        let view = self.view;
        let outwards = std::iter::successors(Some(id), |&it| view.parent(it));
        let top = outwards.take_while(|&it| view.node(it).kind != NodeKind::File).last()?;
        Some((view.node(top).file, view.name(top).into()))
    }

    /// Whether a call that is made around a node may call it.
    fn is_invoked(&self, node: Node<'_>) -> bool {
        let is_call = |it: &Node<'_>| {
            matches!(it.kind(), "call" | "call_expression" | "new_expression" | "decorator" | "keyword_argument")
        };
        let is_only_kept = |call: Node<'_>| {
            call.child_by_field_name("function").is_some_and(|it| !holds(&it.byte_range(), node) && self.is_factory(it))
        };
        ancestors(node).filter(is_call).any(|it| !is_only_kept(it))
    }

    /// Whether a name is a function of this file that only hands its arguments to a function that it returns.
    fn is_factory(&self, callee: Node<'_>) -> bool {
        let script = self.script;
        let [bound] = script.bindings(script.of(callee)).collect::<Vec<_>>()[..] else { return false };
        let function = bound.node.parent().filter(|&it| is_function(it) && it.parent() == Some(script.root));
        let Some((function, body)) = function.and_then(|it| Some((it, it.child_by_field_name("body")?))) else {
            return false;
        };
        let own = descendants(body, |it| !is_function(it));
        let is_code = |it: &Use<'_>| {
            it.scope.is_some_and(|scope| holds(&function.byte_range(), scope))
                && script.all_of(it).any(|it| it.access == Access::Declare)
        };
        let is_returned = |it: Node<'_>| it.parent().is_some_and(|it| it.kind() == "return_statement");
        let mut reads =
            script.uses_in(body.byte_range()).iter().filter(|it| it.reads() && own.contains(&it.node) && is_code(it));
        let mut nested = own.iter().filter(|&&it| is_function(it));
        reads.all(|it| is_returned(it.node)) && nested.all(|&it| is_returned(it) || it.parent() == Some(body))
    }
}
