//! The other files that use the symbol.

use codegraph_facts::{EdgeKind, NodeKind};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, Meaning, mentions};
use codegraph_query::paths;

use super::{Move, Way};
use crate::change::Draft;
use crate::packages::Packages;
use crate::script::{self, Import, Imported, Importer, Needs, Script, loads};

use crate::{Result, refuse};

impl Move<'_> {
    /// Mends the imports that name the symbol in its old file. Tells whether something else reaches it there.
    pub(super) fn redirect_users(&self, users: &[Document<'_>], needs: &Needs<'_>, draft: &mut Draft) -> Result<bool> {
        let (view, home) = (self.view, self.source.document.file.id);
        let mut is_passed_on = self.must_stay_named || self.is_public() || self.is_exported_whole()?;
        let is_loaded_anyway = needs.names.iter().any(|(name, it)| it.imports.is_empty() && !needs.is_type_only(name));
        let must_stay_loaded = !is_loaded_anyway && self.leaves_actions();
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
            let own = self.imports_of_it(&user);
            let is_last_import = || {
                let is_alike = |it: &&Import<'_>| own.iter().any(|own| own.module == it.module);
                user.imports().iter().filter(is_alike).count() == own.len()
            };
            // Whoever loads the old module later would put it in the place of this name in its package.
            let hides_module = user.path().ends_with("__init__.py")
                && own.iter().any(|it| it.local == paths::module_name(self.source.path()));
            if user.path() == self.path {
                if own.iter().any(|it| it.local != self.name || it.statement.kind() == "export_statement") {
                    refuse!("{} imports it under another name, or passes it on", self.path);
                }
            } else if matches!(self.way, Way::PassedOn | Way::InPlace)
                || must_stay_loaded && is_last_import()
                || hides_module
            {
                is_passed_on |= !own.is_empty();
            } else {
                self.redirect(&user, &own, draft)?;
            }
        }
        Ok(is_passed_on)
    }

    /// Whether the old file is the face of a package, where users outside the project look for it.
    fn is_public(&self) -> bool {
        let path = self.source.path();
        match paths::file_name(path).split('.').next() {
            Some("__init__") => !self.name.starts_with('_'),
            Some("index") => {
                let package = Packages::of(self.view).manifest_of(path).map(|it| paths::folder(self.view.path(it)));
                let folder = paths::folder(path);
                package.is_some_and(|it| [folder, paths::folder(folder)].contains(&it))
            }
            _ => false,
        }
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

    /// The imports that name the symbol in its old file.
    pub(super) fn imports_of_it<'u>(&self, user: &Script<'u>) -> Vec<Import<'u>> {
        let (view, known) = (self.view, mentions(self.view, user.document));
        let is_old_file =
            |&id: &NodeId| view.node(id).kind == NodeKind::File && view.node(id).file == self.source.document.file.id;
        let names_old_file = |it: &Import<'_>| {
            known.range(it.statement.byte_range()).any(|(_, it)| it.targets().iter().any(is_old_file))
        };
        user.imports().into_iter().filter(|it| it.what == Imported::Name(self.name) && names_old_file(it)).collect()
    }

    fn redirect(&self, user: &Script<'_>, own: &[Import<'_>], draft: &mut Draft) -> Result<()> {
        let mut is_replaced = true;
        for import in own {
            if self.way == Way::Late
                && import.statement.parent() == Some(user.root)
                && self.is_loaded_by_target(user)?
            {
                if user.path().ends_with("__init__.py")
                    || user.uses.iter().all(|it| it.name != import.local || !it.reads())
                {
                    refuse!("{} passes it on, and is imported by {}", user.path(), self.path);
                }
                user.check_unpatched(self.view, &[import.local])?;
                self.import_late(user, import.local, &[], draft)?;
                is_replaced = false;
                continue;
            }
            let (mut importer, at) =
                (Importer::new(self.view, user.path(), user), user.past_line(import.statement.end_byte()));
            importer.redirect(import, self.path, self.name)?;
            let verb = if import.statement.kind() == "export_statement" { "export" } else { "import" };
            let lead = if user.document.text[..at].ends_with('\n') { "" } else { "\n" };
            // `import a as a` marks a name as public.
            let text = importer
                .text(verb, user.margin(import.statement))
                .replace(&format!("import {}\n", self.name), &format!("import {}\n", user.of(import.item)));
            draft.insert(user.path(), at, format!("{lead}{text}"));
        }
        user.cut_imports(own, is_replaced, draft)
    }

    fn is_loaded_by_target(&self, user: &Script<'_>) -> Result<bool> {
        self.target.map_or(Ok(false), |it| loads(self.view, it.document.file.id, &[user.document.file.id]))
    }
}
