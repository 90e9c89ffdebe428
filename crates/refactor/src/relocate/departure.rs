//! What changes in the old file.

use super::{Move, Way};
use crate::change::Draft;
use crate::script::may_be_in_globals;
use crate::script::{Importer, Needs, any_holds};
use crate::{Result, refuse};

impl Move<'_> {
    /// Tells whether the old file imports the target at its top level.
    pub(super) fn depart(&self, needs: &Needs<'_>, is_passed_on: bool, draft: &mut Draft) -> Result<bool> {
        let (source, name) = (self.source, self.name);
        let is_used = source
            .uses
            .iter()
            .any(|it| it.name == name && it.scope == Some(source.root) && !any_holds(&self.code, it.node));
        let is_named = source.document.places_of(name).any(|at| {
            !self.code.iter().any(|it| it.contains(&at))
                && source.document.node_at(at..at + name.len()).is_some_and(|it| {
                    it.kind() == "string_content"
                        && it.byte_range().len() < name.len() + 40
                        && !source.of(it).contains(' ')
                })
        });
        let acts = self.acts_on_load()?;
        let is_kept =
            source.is_python && (is_named || is_passed_on || acts || may_be_in_globals(&source.document.text, name));
        let mut back = Importer::new(self.view, source.path(), source);
        back.add(self.path, name, name, self.is_type)?;
        let is_exported = !source.is_python && source.is_exported(name) && is_passed_on;
        let is_default = self.default_keyword().is_some();
        let is_reexported = is_default || is_exported && self.statement.kind() == "export_statement";
        let mut passed = Importer::new(self.view, source.path(), source);
        passed.add(self.path, name, if is_default { "default" } else { name }, self.is_type)?;
        let statements =
            [(is_used || is_kept).then(|| back.text("import", "")), is_reexported.then(|| passed.text("export", ""))];
        let mut statements: String = statements.into_iter().flatten().collect();
        if acts && statements.is_empty() {
            let mut loader = Importer::new(self.view, source.path(), source);
            loader.load(self.path)?;
            statements = loader.text("import", "");
        }

        let cuts = source.cut_paragraphs(&self.code, draft);
        match self.way {
            Way::Late if is_kept => refuse!("{} must pass it on", source.path()),
            Way::Late => {
                self.import_late(source, name, &self.code, draft)?;
                statements.clear();
            }
            Way::InPlace => {
                let cut = &cuts[cuts.partition_point(|it| it.start <= self.statement.start_byte()) - 1];
                let is_last = cut.end == source.document.text.len();
                let text = if is_last { [source.gap(), &statements] } else { [statements.as_str(), source.gap()] };
                draft.insert(source.path(), cut.start, text.concat());
                draft.notes.push(format!(
                    "{} imports it where it stood, and its users still get it there, since the two files need each other.",
                    source.path()
                ));
            }
            Way::Direct | Way::PassedOn => {
                let at = source.end_of_imports().min(cuts[0].start);
                let is_first = at == 0 && !statements.is_empty() && cuts[0] != (0..source.document.text.len());
                draft.insert(source.path(), at, format!("{statements}{}", if is_first { source.gap() } else { "" }));
                draft.notes.extend((self.way == Way::PassedOn).then(|| {
                    format!(
                        "Its users still get it from {}, which keeps the order in which the files load.",
                        source.path()
                    )
                }));
            }
        }
        source.cut_imports(&needs.idle_imports(self.view, &self.code, |_| false)?, false, draft)?;
        Ok(!statements.is_empty())
    }
}
