//! Code that sees which Python module a symbol is in, without using the symbol.

use codegraph_facts::NodeKind;
use codegraph_navigate::{Document, ancestors};
use codegraph_query::{Role, paths};

use super::Move;
use crate::verify::files_where;
use crate::{Result, refuse};

impl Move<'_> {
    /// Refuses if something lists the names of the target, or expects a class to be printed with its module.
    pub(super) fn check_onlookers(&self, users: &[Document<'_>]) -> Result<()> {
        self.target.map_or(Ok(()), |it| it.check_unlisted(self.view))?;
        self.check_readers()?;
        let module = paths::module_name(self.source.path());
        let is_class = self.source.is_python && self.view.node(self.id).kind == NodeKind::Class;
        for document in users.iter().filter(|_| is_class) {
            let is_printed = |&at: &usize| {
                let line = &document.text[document.line_around(at).start..at];
                let is_test = Role::of_file(self.view, document.file.id) == Role::Test;
                let is_sentence = is_test && document.text[at + self.name.len()..].starts_with([' ', '(']);
                let has_module = [".", "\\."].iter().any(|dot| line.contains(&format!("{module}{dot}")));
                (line.contains('<') && !line.contains(">>>") || line.contains("\\.") || is_sentence)
                    && has_module
                    && document
                        .node_at(at..at + 1)
                        .is_some_and(|it| ancestors(it).take(2).any(|it| it.kind() == "string"))
            };
            if let Some(at) = document.places_of(self.name).find(is_printed) {
                refuse!("{} expects it to be printed with the name of its module", document.location(at));
            }
        }
        Ok(())
    }

    /// As a tool does that joins a package's files into one, and so follows no import.
    fn check_readers(&self) -> Result<()> {
        let (view, home) = (self.view, self.source.document.file.id);
        let name = paths::file_name(self.source.path());
        let quoted = |document: &Document<'_>| {
            document.text.match_indices(name).map(|it| it.0).find(|&at| {
                let path = document.node_at(at..at + name.len()).filter(|it| it.kind() == "string_content");
                path.is_some_and(|it| paths::ends_with(self.source.path(), document.of(it)))
            })
        };
        let is_reader = |it: &Document<'_>| {
            Role::of_file(view, it.file.id) != Role::Test && it.text.contains("open(") && quoted(it).is_some()
        };
        let readers = files_where(view, home, |it| self.source.is_python && !name.starts_with("__") && is_reader(it))?;
        match readers.first().and_then(|it| Some(it.location(quoted(it)?))) {
            Some(place) => refuse!("{place} may read {} as text", self.source.path()),
            None => Ok(()),
        }
    }
}
