//! What changes in the target: the code, and the imports that it needs.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_facts::FileId;
use codegraph_navigate::{children, descendants};
use tree_sitter::Node;

use super::{Move, Way, late};
use crate::change::{Draft, Piece, copy};
use crate::script::{self, Importer, Needs, Script, Startup, any_holds, loads};
use crate::{Result, refuse};

const FUTURE: &str = "from __future__ import annotations\n\n";

impl Move<'_> {
    pub(super) fn arrive(&self, needs: &Needs<'_>, is_needed_at_home: bool, draft: &mut Draft) -> Result<()> {
        let (view, source, path) = (self.view, self.source, self.path);
        let importer = || Importer::new(view, path, self.target.unwrap_or(source));
        let (mut top, mut inner, mut exports) = (importer(), BTreeMap::new(), BTreeSet::new());
        let mut going = self.target.map(|it| self.imports_of_it(it)).unwrap_or_default();
        // It may also have the symbol through a file that passes it on.
        let indirect = self.target.filter(|_| going.is_empty()).map(|it| it.import_of(self.name));
        going.extend(indirect.into_iter().flatten());
        let startup = Startup::of(view, source.document.file.id)?;
        let is_eager = |it: &Script<'_>| startup.files.contains(&it.document.file.id);
        let is_hastened = self.target.is_some_and(is_eager) && !is_eager(source);
        for name in needs.lacking(view, self.target)? {
            let (need, is_type_only) = (&needs.names[name], needs.is_type_only(name));
            let is_earlier = source.bindings(name).all(|it| it.node.start_byte() < self.statement.start_byte());
            // What the package does not load at once must stay so.
            let is_put_off = is_hastened
                && (need.imports.iter().any(|it| !startup.has(&it.module))
                    || need.loads.iter().any(|it| !startup.files.contains(it)));
            let must_wait = need.imports.iter().all(|it| !it.is_type)
                && !(self.way == Way::InPlace && self.target.is_none() && is_earlier)
                && (is_put_off || self.leads_back(&need.loads, is_needed_at_home)?);
            if need.imports.is_empty() && !(must_wait && is_type_only) && script::is_run_as_script(view, source) {
                refuse!(
                    "it needs `{name}` from {}, which is run as a script and would be loaded twice; move `{name}` first",
                    source.path()
                );
            }
            if source.bindings(name).count() > 1
                && !is_earlier
                && need.uses.iter().any(|&it| !source.is_deferred(it) && it.kind() != "string_content")
            {
                refuse!("it needs `{name}` as it is at that line of {}, which changes it later", source.path());
            }
            let known = self.target.map(|it| it.import_of(name)).unwrap_or_default();
            match late::places(source, &need.uses).filter(|_| must_wait && source.is_python && !is_type_only) {
                Some(places) => {
                    for (at, margin) in places {
                        needs.supply(
                            name,
                            &mut inner.entry(at).or_insert((margin, importer())).1,
                            false,
                            &mut exports,
                        )?;
                    }
                    if known.is_empty()
                        && need.uses.iter().any(|&it| source.is_in_type(it) || it.kind() == "string_content")
                    {
                        needs.supply(name, &mut top, true, &mut exports)?;
                    }
                }
                None => {
                    needs.supply(name, &mut top, must_wait && is_type_only, &mut exports)?;
                    going.extend(known);
                }
            }
        }
        needs.export(view, &exports, draft)?;
        late::note(draft, !inner.is_empty());
        let mut additions: BTreeMap<_, _> =
            inner.into_iter().map(|(at, (margin, it))| (at, it.text("import", margin) + "\n")).collect();
        if !source.is_python && self.statement.kind() != "export_statement" {
            additions.extend(source.exporting(view, self.statement)?);
        }
        if let Some(target) = self.target {
            target.cut_imports(&going, false, draft)?;
        }
        self.write(needs, self.text(&additions), top.text("import", ""), draft)
    }

    /// Whether loading some files may come back to the target.
    fn leads_back(&self, files: &[FileId], is_needed_at_home: bool) -> Result<bool> {
        let home = self.source.document.file.id;
        for &file in files {
            // Its other users would load it before the old file, which may be in a cycle with what it needs.
            let old = (is_needed_at_home || self.source.is_python && file != home).then_some(home);
            let goals: Vec<_> = old.into_iter().chain(self.target.map(|it| it.document.file.id)).collect();
            if loads(self.view, file, &goals)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The code, with some text added at offsets of the old file.
    fn text(&self, additions: &BTreeMap<usize, String>) -> Vec<Piece> {
        let (document, mut pieces) = (self.source.document, Vec::new());
        for lines in &self.code {
            pieces.extend((!pieces.is_empty()).then(|| self.source.gap().into()));
            let mut done = lines.start;
            if let Some(keyword) = self.default_keyword().filter(|it| lines.contains(&it.start)) {
                pieces.extend(copy(document, std::mem::replace(&mut done, keyword.end)..keyword.start));
            }
            for (&at, text) in additions.range(lines.clone()) {
                pieces.extend(copy(document, done..at).into_iter().chain([text.into()]));
                done = at;
            }
            pieces.extend(copy(document, done..lines.end));
            pieces.extend((!document.text[..lines.end].ends_with('\n')).then(|| "\n".into()));
        }
        pieces
    }

    fn write(&self, needs: &Needs<'_>, code: Vec<Piece>, mut imports: String, draft: &mut Draft) -> Result<()> {
        let (source, path) = (self.source, self.path);
        let statements = children(source.root).into_iter().filter(|&it| any_holds(&self.code, it));
        let postpones = source.postpones_annotations()
            && statements.flat_map(|it| descendants(it, |_| true)).any(|it| it.kind() == "type");
        let pragmas = source.pragmas_beyond(self.target);
        let Some(target) = self.target.filter(|it| !it.document.text.trim().is_empty()) else {
            imports.insert_str(0, &pragmas.iter().map(|it| format!("{}\n", it.1)).collect::<String>());
            imports.insert_str(0, if postpones { FUTURE } else { "" });
            let head = (!imports.is_empty()).then(|| format!("{}\n{}", imports.trim_end(), source.gap()).into());
            draft.replace(path, 0..0, head.into_iter().chain(code));
            return Ok(());
        };
        if let Some((word, _)) = pragmas.first().filter(|_| !self.is_type) {
            refuse!("{} opens with `{word}` and {path} does not, so the code would be read otherwise", source.path());
        }
        let top = target.end_of_imports();
        if postpones && !target.postpones_annotations() {
            if descendants(target.root, |_| true).iter().any(|it| it.kind() == "type") {
                refuse!("its annotations are postponed, and those of {path} are not");
            }
            let first = children(target.root).into_iter().find(|&it| !script::is_docstring(it));
            draft.insert(path, first.map_or(top, |it| it.start_byte().min(top)), FUTURE);
        }
        draft.insert(path, top, if top == 0 && !imports.is_empty() { imports + target.gap() } else { imports });
        match self.successor(target, needs) {
            Some(next) => {
                let at = target.lines_of(next)?.start;
                draft.replace(path, at..at, code.into_iter().chain([target.gap().into()]));
            }
            None => {
                let (end, line_end) =
                    (target.document.text.len(), if target.document.text.ends_with('\n') { "" } else { "\n" });
                draft.replace(path, end..end, [line_end.into(), target.gap().into()].into_iter().chain(code));
            }
        }
        Ok(())
    }

    /// The code goes before the first statement that uses it, but after all that it needs while the file loads.
    fn successor<'t>(&self, target: &Script<'t>, needs: &Needs<'_>) -> Option<Node<'t>> {
        let early = needs.names.iter().filter(|(_, need)| need.uses.iter().any(|&it| !self.source.is_deferred(it)));
        let ready = early.flat_map(|(name, _)| target.bindings(name)).map(|it| it.node.end_byte()).max().unwrap_or(0);
        let statements = children(target.root);
        let wanted = statements.iter().position(|it| {
            target.uses_in(it.byte_range()).iter().any(|it| it.name == self.name && it.reads())
                || it.kind() == "if_statement" && target.of(*it).starts_with("if __name__")
        })?;
        let is_overload =
            |it: Node<'_>| it.child_by_field_name("declaration").unwrap_or(it).kind() == "function_signature";
        let wanted = statements[..wanted].iter().rposition(|&it| !is_overload(it)).map_or(0, |it| it + 1);
        statements[wanted..].iter().copied().find(|it| it.start_byte() >= ready)
    }
}
