//! The index as it would be with other contents for some files, which are written nowhere.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use codegraph_facts::{Expr, FileId};
use codegraph_languages::Language;

use crate::scan::Survey;
use crate::{Entry, Error, Extraction, Host, Index, Metadata, NodeId, View};

struct Overlay {
    below: Arc<dyn Host>,
    contents: BTreeMap<String, Option<Vec<u8>>>,
}

impl View {
    /// A file without content is removed. Files and symbols that stay keep their numbers.
    pub fn edited(&self, contents: impl IntoIterator<Item = (String, Option<Vec<u8>>)>) -> Result<Self, Error> {
        let overlay = Arc::new(Overlay { below: self.host.clone(), contents: contents.into_iter().collect() });
        let mut index =
            Index::from_parts(overlay.clone(), self.stack.layers.clone(), (*self.notes).clone(), Survey::default());
        let mut update = index.begin(overlay.contents.len())?;
        for (path, content) in &overlay.contents {
            let language = self.file_at(path).map(|file| file.language).or_else(|| Language::of_path(path));
            match language.zip(content.as_ref()) {
                Some((language, content)) => update.add(path, 0, Extraction::of(language, content))?,
                None => update.remove(path),
            }
        }
        index.apply(update, &|_| {})?;
        Ok(index.view)
    }

    /// Whether a compiler's rulings stand in a file.
    pub fn is_enriched(&self, file: FileId) -> bool {
        self.notes.compiled.contains_key(self.path(file))
    }

    /// The type of what is defined or mentioned at a position, as text and with the symbols that the text names.
    pub fn type_at(&self, file: FileId, line: u32, column: usize) -> Option<(String, Vec<NodeId>)> {
        let whole = self.whole_facts(file);
        let facts = whole.facts();
        let mention = facts.references().iter().find(|it| (it.line, it.column.into()) == (line, column));
        let is_here = |it: &codegraph_facts::Decl| {
            (facts.symbol(it.symbol).name_line, facts.symbol(it.symbol).name_column.into()) == (line, column)
        };
        let definition = || facts.decl_ids().map(|id| facts.decl(id)).find(is_here).map(|it| it.value);
        crate::update::type_of(self, file, mention.map(|it| it.expr).or_else(definition)?)
    }

    /// The same for the value that the member at a position is read from.
    pub fn receiver_type_at(&self, file: FileId, line: u32, column: usize) -> Option<(String, Vec<NodeId>)> {
        let whole = self.whole_facts(file);
        let facts = whole.facts();
        let named = match facts
            .expr(facts.references().iter().find(|it| (it.line, it.column.into()) == (line, column))?.expr)
        {
            Expr::Call(callee, _) => facts.expr(callee),
            other => other,
        };
        let Expr::Member(receiver, ..) = named else { return None };
        crate::update::type_of(self, file, receiver)
    }
}

impl Host for Overlay {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.below.list(folder)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        self.below.metadata(path)
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        match self.contents.get(path) {
            Some(content) => content.clone().ok_or(io::ErrorKind::NotFound.into()),
            None => self.below.read(path, limit),
        }
    }

    fn in_parallel(&self, wanted: usize, work: &(dyn Fn() + Sync)) {
        self.below.in_parallel(wanted, work);
    }
}
