//! `move`: a top-level symbol goes to another file, with the imports that it needs, and its users follow it.

use std::collections::BTreeSet;

use codegraph_facts::{EdgeKind, FileId, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_languages::Language;
use codegraph_navigate::{Document, Meaning, ancestors, children, descendants, mentions};
use codegraph_query::paths;
use tree_sitter::Node;

use crate::change::{Change, Draft, Piece, copy};
use crate::script::{
    self, Import, Imported, Importer, Needs, Script, has_token, holds, is_function, is_type_declaration, loads,
};
use crate::verify::{Strictness, files_with, verify};
use crate::{Result, refuse};

struct Move<'a> {
    view: &'a View,
    id: NodeId,
    name: &'a str,
    source: &'a Script<'a>,
    statement: Node<'a>,
    /// The function, class or declarator that has the name.
    holder: Node<'a>,
    path: &'a str,
    /// `None` for a file that is made.
    target: Option<&'a Script<'a>>,
    is_type: bool,
    draft: Draft,
}

pub fn relocate(view: &View, id: NodeId, path: &str) -> Result<Change> {
    let (home, name) = (view.node(id).file, view.name(id));
    let document = script::open(view, home)?;
    let source = Script::new(&document)?;
    let (statement, holder) = source.definition(view, id)?;
    if source.is_python && name.starts_with("__") && name.ends_with("__") {
        refuse!("the language gives `{name}` a meaning of its own, in the module that has it");
    }
    let language = Language::of_path(path).map_or("", |it| it.id);
    if path == source.path()
        || language.get(..1) != document.file.language.id.get(..1)
        || !matches!(language, "python" | "typescript" | "tsx" | "javascript" | "jsx")
    {
        refuse!("{path} must be another file in the language of {}", source.path());
    }
    let is_module = |script: &Script<'_>| {
        script.is_python
            || children(script.root).iter().all(|it| it.kind() == "comment")
            || children(script.root).iter().any(|it| it.kind().ends_with("port_statement"))
    };
    let existing = view.file_at(path).map(|file| script::open(view, file.id)).transpose()?;
    let target = existing.as_ref().map(Script::new).transpose()?;
    if !is_module(&source) || !target.as_ref().is_none_or(is_module) {
        refuse!("only files with `import` and `export` can be mended, not CommonJS modules or scripts");
    }
    let declared = source
        .uses_in(statement.byte_range())
        .iter()
        .filter(|it| it.scope == Some(source.root) && it.access != script::Access::Read);
    if let Some(assigned) =
        declared.clone().find(|it| it.access != script::Access::Declare && source.is_deferred(it.node))
    {
        refuse!("it assigns `{}`, which only code in {} can do", assigned.name, source.path());
    }
    if declared.count() > 1 || has_token(statement, "default") {
        refuse!("its statement binds other names too, or is the default export");
    }

    script::check_target(view, &source, path)?;
    if let Some(target) = &existing {
        let guards = [script::guard_on_load(view, home)?, script::guard_on_load(view, target.file.id)?];
        if let Some(guard) = guards.iter().flatten().next().filter(|_| guards[0] != guards[1]) {
            refuse!("the users of one of the two files would come to run {guard}, which may stop them from loading");
        }
    }

    let is_type = holder.child_by_field_name("name").is_some_and(is_type_declaration);
    let mut plan = Move {
        view,
        id,
        name,
        source: &source,
        statement,
        holder,
        path,
        target: target.as_ref(),
        is_type,
        draft: Draft::default(),
    };
    let users = files_with(view, home, &[name])?;
    let is_passed_on = plan.redirect_users(&users)?;
    plan.transplant(is_passed_on)?;
    let change = plan.draft.finish(view)?;
    let others: Vec<FileId> = users.iter().map(|it| it.file.id).collect();
    verify(view, &change, &others, &BTreeSet::new(), Strictness::Moved)?;
    Ok(change)
}

impl<'a> Move<'a> {
    /// Mends the imports that name the symbol in its old file. Tells whether something else reaches it there.
    fn redirect_users(&mut self, users: &[Document<'_>]) -> Result<bool> {
        let (view, home) = (self.view, self.source.document.file.id);
        let is_old_file = |&id: &NodeId| view.node(id).kind == NodeKind::File && view.node(id).file == home;
        let mut is_passed_on = self.is_exported_whole()?;
        for document in users.iter().filter(|it| it.file.id != home) {
            let known = mentions(view, document);
            let is_indirect = |at: usize| match known.get(&at) {
                Some(it) => {
                    it.is_member
                        && it.kind != EdgeKind::Imports
                        && (it.meaning == Meaning::Possible || it.targets().contains(&self.id))
                }
                None => {
                    document.text[..at].ends_with('.')
                        && document.node_at(at..at + 1).is_some_and(|it| it.kind().starts_with("string"))
                }
            };
            is_passed_on |= document.places_of(self.name).any(is_indirect);
            if !known.values().any(|it| it.kind == EdgeKind::Imports && it.targets().contains(&self.id)) {
                continue;
            }
            let Some(user) = script::open(view, document.file.id).ok().and_then(|_| Script::new(document).ok()) else {
                is_passed_on = true;
                continue;
            };
            let names_old_file = |it: &Import<'_>| {
                known.range(it.statement.byte_range()).any(|(_, it)| it.targets().iter().any(is_old_file))
            };
            let own: Vec<_> = user
                .imports()
                .into_iter()
                .filter(|it| it.what == Imported::Name(self.name) && names_old_file(it))
                .collect();
            if let Some(target) = self.target.filter(|it| !own.is_empty() && !self.is_type && it.path() != user.path())
                && own.iter().any(|it| !it.is_type && !user.is_deferred(it.statement))
                && loads(view, target.document.file.id, &[document.file.id])?
            {
                refuse!("{} would import it from {}, which imports that file itself", user.path(), self.path);
            }
            for import in &own {
                if user.path() == self.path
                    && (import.local != self.name || import.statement.kind() == "export_statement")
                {
                    refuse!("{} imports it under another name, or passes it on", self.path);
                }
                if user.path() != self.path {
                    let (mut importer, at) =
                        (Importer::new(view, user.path(), &user), user.past_line(import.statement.end_byte()));
                    importer.add(self.path, self.name, import.local, import.is_type && !user.is_python)?;
                    let verb = if import.statement.kind() == "export_statement" { "export" } else { "import" };
                    let lead = if document.text[..at].ends_with('\n') { "" } else { "\n" };
                    // `import a as a` marks a name as public.
                    let text = importer
                        .text(verb, user.margin(import.statement))
                        .replace(&format!("import {}\n", self.name), &format!("import {}\n", user.of(import.item)));
                    self.draft.insert(user.path(), at, format!("{lead}{text}"));
                }
            }
            user.cut_imports(&own, user.path() != self.path, &mut self.draft)?;
        }
        Ok(is_passed_on)
    }

    /// Whether a file takes all that the old one has, with `*`.
    fn is_exported_whole(&self) -> Result<bool> {
        let file = self.view.node_id(self.source.document.file.id, Default::default());
        for edge in self.view.incoming(file).filter(|edge| edge.kind == EdgeKind::Imports) {
            let document = Document::open(self.view, edge.file)?;
            if document.text[document.line(edge.line)].contains('*') && self.source.is_exported(self.name) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn transplant(&mut self, is_passed_on: bool) -> Result<()> {
        let (view, source, name, path) = (self.view, self.source, self.name, self.path);
        let lines = source.lines_defining(name, self.statement)?;
        if self.statement.kind() != "export_statement" {
            script::check_exportable(view, source, self.statement)?;
        }
        if !source.is_exported(name) && source.bindings(name).count() > 1 {
            refuse!("it has overloads and is not exported; export it first");
        }
        if let Some(target) = self.target.filter(|it| {
            it.uses.iter().any(|used| used.name == name && used.scope.is_none_or(|scope| scope == it.root))
                && it.import_of(name).is_empty()
        }) {
            refuse!("{} has another `{name}`", target.path());
        }
        let remaining: Vec<Node<'_>> = source
            .uses
            .iter()
            .filter(|it| it.name == name && it.scope == Some(source.root) && !holds(&lines, it.node))
            .map(|it| it.node)
            .collect();
        let is_named = source.document.places_of(name).any(|at| {
            !lines.contains(&at)
                && source.document.node_at(at..at + name.len()).is_some_and(|it| {
                    it.kind() == "string_content"
                        && it.byte_range().len() < name.len() + 40
                        && !source.of(it).contains(' ')
                })
        });
        let is_imported = !remaining.is_empty() || source.is_python && (is_named || is_passed_on);
        let needs = Needs::of(view, source, lines.clone(), |_| true);
        self.check_patches(&needs)?;

        let (model, home) = (self.target.unwrap_or(source), source.document.file.id);
        let goals: Vec<FileId> = (is_imported || is_passed_on)
            .then_some(home)
            .into_iter()
            .chain(self.target.map(|it| it.document.file.id))
            .collect();
        let (mut top, mut inner, mut exports) =
            (Importer::new(view, path, model), Importer::new(view, path, model), BTreeSet::new());
        let mut cycle = None;
        for needed in needs.lacking(view, self.target)? {
            let need = &needs.names[needed];
            // Its other users would load it before the old file, which may be in a cycle with what it needs.
            let reaches = |&file: &FileId| {
                loads(view, file, &[&goals[..], &[home][..usize::from(source.is_python && file != home)]].concat())
            };
            let is_cyclic = need.imports.iter().all(|it| !it.is_type)
                && need.loads.iter().map(reaches).collect::<Result<Vec<_>>>()?.contains(&true);
            let is_type_only = needs.is_type_only(needed);
            let is_late = need.uses.iter().all(|&it| source.is_deferred(it) || it.kind() == "string_content");
            let is_local = is_cyclic && source.is_python && !is_type_only;
            if is_cyclic
                && !is_type_only
                && !self.is_type
                && !(is_late && (!source.is_python || is_function(self.holder)))
            {
                refuse!(
                    "it needs `{needed}` as it is defined, and {path} and the file with that would import each other"
                );
            }
            if need.imports.is_empty() && !(is_cyclic && is_type_only) && script::is_run_as_script(view, source) {
                refuse!(
                    "it needs `{needed}` from {}, which is run as a script and would be loaded twice; move `{needed}` first",
                    source.path()
                );
            }
            cycle = cycle.or((is_cyclic && !is_type_only).then_some(needed));
            needs.supply(
                needed,
                if is_local { &mut inner } else { &mut top },
                is_cyclic && is_type_only,
                &mut exports,
            )?;
            if is_local && need.uses.iter().any(|&it| source.is_in_type(it)) {
                needs.supply(needed, &mut top, true, &mut exports)?;
            }
        }
        let is_circular = match self.target {
            Some(target) if is_imported || is_passed_on => loads(view, target.document.file.id, &[home])?,
            _ => false,
        };
        if !self.is_type
            && (is_circular && source.is_python
                || (is_circular || cycle.is_some()) && !source.is_python && self.runs_while_loading(&remaining))
        {
            refuse!("{} and {path} would import each other while one of them is still loading", source.path());
        }
        self.write_target(&needs, lines.clone(), top.text("import", ""), &inner)?;

        let mut back = Importer::new(view, source.path(), source);
        back.add(path, name, name, self.is_type)?;
        let exported = self.statement.kind() == "export_statement" && is_passed_on;
        let statements = [is_imported.then(|| back.text("import", "")), exported.then(|| back.text("export", ""))];
        let (statements, gone) =
            (statements.into_iter().flatten().collect::<String>(), source.paragraph_of(lines.clone()));
        let at = source.end_of_imports().min(gone.start);
        let gap =
            if at == 0 && !statements.is_empty() && gone.end < source.document.text.len() { source.gap() } else { "" };
        self.draft.insert(source.path(), at, statements + gap);
        self.draft.replace(source.path(), gone, []);
        needs.export(view, &exports, &mut self.draft)?;
        source.cut_imports(&needs.idle_imports(view, lines, |_| false)?, false, &mut self.draft)
    }

    fn write_target(
        &mut self,
        needs: &Needs<'_>,
        lines: std::ops::Range<usize>,
        mut imports: String,
        inner: &Importer<'_>,
    ) -> Result<()> {
        let (source, start) = (self.source, self.statement.start_byte());
        let mut pieces: Vec<Piece> = copy(source.document, lines.start..start);
        pieces.extend((!source.is_python && self.statement.kind() != "export_statement").then(|| "export ".into()));
        let is_docstring = |it: &Node<'_>| {
            it.kind() == "expression_statement" && it.named_child(0).is_some_and(|it| it.kind() == "string")
        };
        let first = self
            .holder
            .child_by_field_name("body")
            .and_then(|body| children(body).into_iter().find(|it| !is_docstring(it)));
        match first.map(|it| (it, inner.text("import", source.margin(it)))).filter(|(_, text)| !text.is_empty()) {
            Some((first, _)) if !source.margin(first).trim().is_empty() => {
                refuse!("its body is on the line of its `def`")
            }
            Some((first, text)) => {
                let at = source.lines_of(first)?.start;
                pieces.extend(
                    [
                        copy(source.document, start..at),
                        vec![format!("{text}\n").into()],
                        copy(source.document, at..lines.end),
                    ]
                    .concat(),
                );
                self.draft.notes.push(
                    "Some imports are inside the function, since the files would otherwise import each other.".into(),
                );
            }
            None => pieces.extend(copy(source.document, start..lines.end)),
        }
        pieces.extend((!source.document.text[..lines.end].ends_with('\n')).then(|| "\n".into()));

        let postpones = source.postpones_annotations()
            && descendants(self.statement, |_| true).iter().any(|it| it.kind() == "type");
        let Some(target) = self.target.filter(|it| !it.document.text.trim().is_empty()) else {
            imports.insert_str(0, if postpones { "from __future__ import annotations\n\n" } else { "" });
            let gap = if imports.is_empty() { "" } else { source.gap() };
            self.draft.replace(
                self.path,
                0..0,
                [format!("{}{gap}", imports.trim_end().to_owned() + &"\n"[..gap.len().min(1)]).into()]
                    .into_iter()
                    .chain(pieces),
            );
            return Ok(());
        };
        if postpones && !target.postpones_annotations() {
            refuse!("its annotations are postponed, and {} lacks `from __future__ import annotations`", self.path);
        }
        let top = target.end_of_imports();
        self.draft.insert(
            self.path,
            top,
            if top == 0 && !imports.is_empty() { imports + target.gap() } else { imports },
        );
        // It goes before the first statement that needs it while the file loads, and after all that it needs itself.
        let users =
            target.uses.iter().filter(|it| it.name == self.name && it.reads()).map(|it| target.top_statement(it.node));
        let is_main = |it: &Node<'_>| it.kind() == "if_statement" && target.of(*it).starts_with("if __name__");
        let next = users.into_iter().next().or(children(target.root).into_iter().find(is_main));
        let at = next.map(|it| target.lines_of(it)).transpose()?.map_or(target.document.text.len(), |it| it.start);
        let is_early = |(name, need): (&&str, &script::Need<'_>)| {
            need.uses.iter().any(|&it| !source.is_deferred(it))
                && target.bindings(name).any(|it| it.node.start_byte() > at)
        };
        if needs.names.iter().any(is_early) {
            refuse!("{} uses it before it defines what it needs", self.path);
        }
        let lead = if next.is_some() {
            String::new()
        } else {
            format!("{}{}", if target.document.text.ends_with('\n') { "" } else { "\n" }, target.gap())
        };
        self.draft.replace(
            self.path,
            at..at,
            [lead.into()].into_iter().chain(pieces).chain(next.map(|_| target.gap().into())),
        );
        Ok(())
    }

    /// Whether the old file may reach the symbol before both files are loaded: by naming it, or by calling its own code.
    fn runs_while_loading(&self, remaining: &[Node<'_>]) -> bool {
        let source = self.source;
        let is_early =
            |node: Node<'_>| !source.is_deferred(node) && !ancestors(node).any(|it| it.kind() == "export_specifier");
        let is_invoked = |node: Node<'_>| {
            ancestors(node).any(|it| matches!(it.kind(), "call_expression" | "new_expression" | "decorator"))
        };
        let is_own =
            |it: &&script::Use<'_>| it.reads() && it.scope == Some(source.root) && source.import_of(it.name).is_empty();
        remaining.iter().any(|&it| is_early(it))
            || source.uses.iter().filter(|it| is_early(it.node) && is_invoked(it.node)).any(|it| is_own(&it))
    }

    /// A test that replaces a name in the old module would no longer reach the code.
    fn check_patches(&self, needs: &Needs<'_>) -> Result<()> {
        let (module, home) = (paths::module_name(self.source.path()), self.source.document.file.id);
        let names: Vec<&str> = needs.names.keys().copied().chain([self.name]).collect();
        for document in files_with(self.view, home, &["patch", "setattr", "mock", "spyOn"])? {
            let is_patch = |name: &&&str| {
                [
                    format!("{module}.{name}\""),
                    format!("{module}.{name}'"),
                    format!("{module}, \"{name}\""),
                    format!("{module}, '{name}'"),
                ]
                .iter()
                .any(|it| document.text.contains(it))
            };
            if let Some(name) = names.iter().find(is_patch) {
                refuse!("{} replaces `{name}` in the old module, and would miss the new one", document.file.path);
            }
        }
        Ok(())
    }
}
