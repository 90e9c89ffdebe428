//! Turns the protocol's addresses and positions into the index's, and back.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use codegraph_facts::FileId;
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Cursor, Document, Place, Unit};
use serde_json::{Value, json};
use url::Url;

pub struct Editor<'a> {
    pub view: &'a View,
    pub capabilities: &'a Value,
    /// The root as the editor spells it, which may be through a link.
    pub root: PathBuf,
    unit: Unit,
    /// The file that the request is about, if it is in the index.
    pub file: Option<FileId>,
    documents: RefCell<HashMap<FileId, Rc<Document<'a>>>>,
}

pub fn path_of(uri: &Value) -> Option<PathBuf> {
    Url::parse(uri.as_str()?).ok()?.to_file_path().ok()
}

pub fn relative(path: &Path, root: &Path) -> Option<String> {
    Some(codegraph_query::paths::normalize(dunce::canonicalize(path).ok()?.strip_prefix(root).ok()?.to_str()?))
}

impl<'a> Editor<'a> {
    pub fn new(view: &'a View, root: &Path, unit: Unit, capabilities: &'a Value, params: &Value) -> Self {
        let path = [&params["textDocument"]["uri"], &params["item"]["uri"]].into_iter().find_map(path_of);
        let file = path.as_ref().and_then(|path| view.file_at(&relative(path, root)?));
        let spelled = path.as_ref().zip(file).filter(|(path, file)| path.ends_with(file.path));
        let root = spelled.and_then(|(path, file)| path.ancestors().nth(file.path.split('/').count())).unwrap_or(root);
        Self { view, capabilities, root: root.into(), unit, file: file.map(|it| it.id), documents: RefCell::default() }
    }

    pub fn cursor(&self, params: &Value) -> Result<Option<Cursor<'a>>> {
        let Some(file) = self.file else { return Ok(None) };
        let (document, number) =
            (Document::open(self.view, file)?, |key: &str| params["position"][key].as_u64().unwrap_or(0));
        let line = document.line((number("line") as u32).saturating_add(1));
        let offset = line.start + self.unit.bytes(&document.text[line], number("character") as usize);
        Ok(Some(Cursor::new(self.view, document, offset)))
    }

    pub fn document(&self, file: FileId) -> Result<Rc<Document<'a>>> {
        let known = self.documents.borrow().get(&file).cloned();
        let document = known.map_or_else(|| Document::open(self.view, file).map(Rc::new), Ok)?;
        self.documents.borrow_mut().insert(file, document.clone());
        Ok(document)
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.root.join(path)).map(String::from).unwrap_or_default()
    }

    pub fn range(&self, document: &Document<'_>, range: Range<usize>) -> Value {
        let position = |offset: usize| {
            let (line, column) = document.position(offset);
            json!({ "line": line - 1, "character": self.unit.count(&document.text[offset - column..offset]) })
        };
        json!({ "start": position(range.start), "end": position(range.end) })
    }

    pub fn name_range(&self, file: FileId, line: u32, column: usize) -> Result<Value> {
        let document = self.document(file)?;
        let start = document.offset(line, column);
        Ok(self.range(&document, start..document.word_at(start).map_or(start, |word| word.end)))
    }

    pub fn location(&self, place: &Place) -> Result<Value> {
        let range = self.name_range(place.file, place.line, place.column)?;
        Ok(json!({ "uri": self.uri(self.view.path(place.file)), "range": range }))
    }

    /// A symbol in the form that outlines and call hierarchies share.
    pub fn item(&self, id: NodeId) -> Result<Value> {
        let (view, symbol) = (self.view, self.view.symbol(id));
        let document = self.document(view.node(id).file)?;
        let name = document.offset(symbol.name_line, symbol.name_column);
        let name = name..document.word_at(name).map_or(name, |word| word.end);
        // Editors reject a name that is empty, or that lies outside its symbol.
        let whole = document.offset(symbol.start_line, symbol.start_column).min(name.start)
            ..document.offset(symbol.end_line, symbol.end_column).max(name.end);
        Ok(json!({
            "name": Some(view.name(id)).filter(|name| !name.trim().is_empty()).unwrap_or("(anonymous)"),
            "detail": codegraph_tools::text::signature(view, id, 200),
            "kind": kind(view.node(id).kind),
            "uri": self.uri(document.file.path),
            "range": self.range(&document, whole),
            "selectionRange": self.range(&document, name),
            "data": view.public_id(id),
        }))
    }
}

/// The numbers of `SymbolKind`.
fn kind(kind: codegraph_facts::NodeKind) -> u8 {
    use codegraph_facts::NodeKind::*;
    match kind {
        File => 1,
        Module => 2,
        Namespace => 3,
        Class | TypeAlias => 5,
        Method => 6,
        Property => 7,
        Field => 8,
        Enum => 10,
        Interface | Trait | Protocol => 11,
        Function | Component | Route => 12,
        Variable => 13,
        Constant => 14,
        EnumMember => 22,
        Struct | Union => 23,
    }
}
