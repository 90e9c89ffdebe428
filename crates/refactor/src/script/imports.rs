//! Reads a file's imports, and writes new ones in its style.

use std::collections::BTreeMap;
use std::ops::Range;

use codegraph_facts::SymbolId;
use codegraph_index::View;
use codegraph_navigate::{Document, ancestors, children, descendants};
use codegraph_query::paths;
use tree_sitter::Node;

use super::{Script, has_token};
use crate::change::Draft;
use crate::words::is_in;
use crate::{Result, refuse};

/// One name that an import binds, or that a JavaScript module passes on.
#[derive(Clone)]
pub struct Import<'a> {
    pub statement: Node<'a>,
    /// The part of the statement that is about this name.
    pub item: Node<'a>,
    /// As it is written, without quotes.
    pub module: String,
    pub what: Imported<'a>,
    pub local: &'a str,
    /// It is there only for the type checker.
    pub is_type: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Imported<'a> {
    Name(&'a str),
    Module,
    Default,
}

impl<'a> Script<'a> {
    /// Those inside functions and conditions too.
    pub fn imports(&self) -> Vec<Import<'a>> {
        let mut all = Vec::new();
        for statement in descendants(self.root, |_| self.is_python) {
            let source = statement.child_by_field_name(if self.is_python { "module_name" } else { "source" });
            if !matches!(statement.kind(), "import_statement" | "import_from_statement" | "export_statement")
                || !self.is_python && source.is_none()
            {
                continue;
            }
            let module = source.map(|it| self.of(it).trim_matches(['"', '\'']));
            let is_guard = |it: Node<'_>| {
                it.kind() == "if_statement"
                    && it.child_by_field_name("condition").is_some_and(|it| self.of(it).ends_with("TYPE_CHECKING"))
            };
            let is_type =
                has_token(statement, "type") || statement.parent().and_then(|it| it.parent()).is_some_and(is_guard);
            for item in
                descendants(statement, |it| matches!(it.kind(), "import_clause" | "named_imports" | "export_clause"))
            {
                let name = self.of(item.child_by_field_name("name").unwrap_or(item));
                let alias = item.child_by_field_name("alias").map(|it| self.of(it));
                let (what, local) = match item.kind() {
                    _ if Some(item) == source => continue,
                    "dotted_name" | "aliased_import" if module.is_none() => {
                        (Imported::Module, alias.unwrap_or(name.split('.').next().unwrap_or(name)))
                    }
                    "dotted_name" | "aliased_import" | "import_specifier" | "export_specifier" => {
                        (Imported::Name(name), alias.unwrap_or(name))
                    }
                    "namespace_import" => (Imported::Module, children(item).first().map_or("", |it| self.of(*it))),
                    "identifier" => (Imported::Default, name),
                    _ => continue,
                };
                let (module, is_type) = (module.unwrap_or(name).replace(". ", "."), is_type || has_token(item, "type"));
                all.push(Import { statement, item, module, what, local, is_type });
            }
        }
        all
    }

    /// The import that binds a name for the whole file, if that is all that binds it.
    pub fn import_of(&self, name: &str) -> Vec<Import<'a>> {
        let (bindings, imports): (Vec<_>, _) = (self.bindings(name).collect(), self.imports());
        let own: Vec<_> = imports
            .into_iter()
            .filter(|it| bindings.iter().any(|bound| super::holds(&it.item.byte_range(), bound.node)))
            .collect();
        let is_plain = |it: &Import<'_>| it.statement.parent() == Some(self.root) || it.is_type;
        // A name that a condition chooses is taken from the file that makes the choice.
        if own.len() == bindings.len() && own.iter().all(is_plain) { own } else { Vec::new() }
    }

    /// What to cut for some imports to go. A statement goes with its last one.
    pub fn cut_imports(&self, going: &[Import<'a>], is_replaced: bool, draft: &mut Draft) -> Result<()> {
        let all = self.imports();
        let is_going = |it: &Import<'_>| going.iter().any(|other| other.item == it.item);
        for same in all.chunk_by(|a, b| a.statement == b.statement).filter(|same| same.iter().any(is_going)) {
            let statement = same[0].statement;
            if same.iter().all(is_going) {
                let (start, block) = (
                    self.document.line_around(statement.start_byte()).start,
                    statement.parent().filter(|&it| it != self.root),
                );
                let is_emptied = block.is_some_and(|block| {
                    children(block).iter().all(|&it| {
                        all.iter().any(|import| import.statement == it)
                            && all.iter().filter(|import| import.statement == it).all(is_going)
                    }) && children(block)[0] == statement
                });
                let filler = (is_emptied && !is_replaced).then(|| format!("{}pass\n", self.margin(statement)).into());
                draft.replace(self.path(), start..self.lines_of(statement)?.end, filler);
                continue;
            }
            for (place, import) in same.iter().enumerate().filter(|(_, it)| is_going(it)) {
                let beside = |it: &&Import<'_>| it.item.parent() == import.item.parent();
                let is_followed = same[place + 1..].iter().filter(beside).any(|it| !is_going(it));
                let comma = import.item.next_sibling().filter(|it| it.kind() == ",");
                let range: Range<usize> =
                    match (comma.and_then(|it| it.next_sibling()), same[..place].iter().rfind(beside)) {
                        (Some(next), before) if is_followed || before.is_none() => {
                            import.item.start_byte()..next.start_byte()
                        }
                        (_, Some(before)) if same[..place].iter().filter(beside).any(|it| !is_going(it)) => {
                            before.item.end_byte()..import.item.end_byte()
                        }
                        _ => import.item.start_byte()..comma.unwrap_or(import.item).end_byte(),
                    };
                draft.replace(self.path(), range, []);
            }
        }
        Ok(())
    }

    pub fn is_exported(&self, name: &str) -> bool {
        let exports = |node: Node<'_>| match node.parent() {
            Some(item) if item.kind() == "export_specifier" => item.child_by_field_name("alias").is_none(),
            _ => false,
        };
        let is_declared =
            |node: Node<'_>| ancestors(node).any(|it| it.kind() == "export_statement" && !has_token(it, "default"));
        self.is_python
            || self.bindings(name).any(|it| it.access == super::Access::Declare && is_declared(it.node))
            || self.uses.iter().any(|it| it.name == name && exports(it.node))
    }
}

/// Writes imports for one file.
pub struct Importer<'a> {
    view: &'a View,
    path: &'a str,
    /// The file whose habits are followed.
    model: &'a Script<'a>,
    /// By module and whether they are only types.
    names: BTreeMap<(String, bool), Vec<String>>,
    whole: Vec<(String, bool)>,
    may_be_relative: bool,
}

impl<'a> Importer<'a> {
    pub fn new(view: &'a View, path: &'a str, model: &'a Script<'a>) -> Self {
        Self { view, path, model, names: BTreeMap::new(), whole: Vec::new(), may_be_relative: true }
    }

    /// Imports a name from a file of the project.
    pub fn add(&mut self, file: &str, name: &str, local: &str, is_type: bool) -> Result<()> {
        self.add_name(self.specifier(file)?, name, local, is_type);
        Ok(())
    }

    /// Imports from a file of the project what another import took from elsewhere.
    pub fn redirect(&mut self, import: &Import<'_>, file: &str, name: &str) -> Result<()> {
        // A file that is also run as a script may have both kinds, each for one way of running it.
        self.may_be_relative = import.module.starts_with('.');
        self.add(file, name, import.local, import.is_type && !self.model.is_python)
    }

    /// Loads a JavaScript file of the project for what it does.
    pub fn load(&mut self, file: &str) -> Result<()> {
        self.whole.push((format!("import {}", self.quote(&self.specifier(file)?)), false));
        Ok(())
    }

    /// Repeats an import of another file.
    pub fn repeat(&mut self, import: &Import<'_>, home: &Script<'_>) -> Result<()> {
        let (Import { local, is_type, .. }, module) = (import, self.rebase(&import.module, home.path())?);
        let (quoted, kind) = (self.quote(&module), if *is_type { "type " } else { "" });
        let attributes = children(import.statement).into_iter().find(|it| it.kind() == "import_attribute");
        let quoted = format!("{quoted}{}", attributes.map_or(String::new(), |it| format!(" {}", home.of(it))));
        let line = match import.what {
            Imported::Name(name) if attributes.is_some() => {
                format!("import {kind}{{ {name} as {local} }} from {quoted}")
            }
            Imported::Name(name) => {
                self.add_name(module, name, local, *is_type);
                return Ok(());
            }
            _ if self.model.is_python && module.split('.').next() == Some(local) => format!("import {module}"),
            _ if self.model.is_python => format!("import {module} as {local}"),
            Imported::Module => format!("import {kind}* as {local} from {quoted}"),
            Imported::Default => format!("import {kind}{local} from {quoted}"),
        };
        self.whole.push((line, *is_type));
        Ok(())
    }

    /// The statements, each on a line with this margin. `verb` is `import`, or in JavaScript `export`.
    pub fn text(&self, verb: &str, margin: &str) -> String {
        let named = self.names.iter().map(|((module, is_type), names)| {
            let (names, kind) = (names.join(", "), if *is_type { "type " } else { "" });
            let line = if self.model.is_python {
                format!("from {module} import {names}")
            } else {
                format!("{verb} {kind}{{ {names} }} from {}", self.quote(module))
            };
            (line, *is_type)
        });
        let (guarded, plain): (Vec<_>, Vec<_>) =
            self.whole.iter().cloned().chain(named).partition(|it| it.1 && self.model.is_python);
        let guard = (!guarded.is_empty()).then_some(["from typing import TYPE_CHECKING", "if TYPE_CHECKING:"]);
        let lines = plain
            .into_iter()
            .map(|it| it.0)
            .chain(guard.into_iter().flatten().map(Into::into))
            .chain(guarded.iter().map(|it| format!("    {}", it.0)));
        lines.map(|line| format!("{margin}{line}{}\n", self.model.terminator())).collect()
    }

    fn add_name(&mut self, module: String, name: &str, local: &str, is_type: bool) {
        let item = if name == local { name.to_owned() } else { format!("{name} as {local}") };
        self.names.entry((module, is_type)).or_default().push(item);
    }

    fn quote(&self, module: &str) -> String {
        let mark = if self.model.document.text.contains("from '") { '\'' } else { '"' };
        format!("{mark}{module}{mark}")
    }

    pub(super) fn specifier(&self, file: &str) -> Result<String> {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let imports = self.model.imports();
        let mut relatives = imports.iter().map(|it| it.module.as_str()).filter(|it| it.starts_with('.')).peekable();
        if self.model.is_python {
            let stem = stem.strip_suffix("/__init__").unwrap_or(stem);
            let top = self.top_package(file);
            let is_relative = self.may_be_relative
                && relatives.peek().is_some()
                && top.is_some()
                && top == self.top_package(self.path);
            return if is_relative { Ok(self.dotted(stem)) } else { self.absolute(stem, top.unwrap_or(file)) };
        }
        let example = relatives.find(|it| is_of_code(it)).map(str::to_owned).or_else(|| self.nearest_relative_import());
        let written = match example.as_deref().map(ending) {
            Some("ts" | "tsx" | "mts") => extension,
            _ if extension == "mjs" => extension,
            Some("js" | "mjs" | "jsx") | None if !self.model.is_typed => extension,
            Some("js" | "mjs" | "jsx") if extension == "mts" => "mjs",
            Some("js" | "mjs" | "jsx") => "js",
            _ => "",
        };
        Ok(self.relative(&[stem, written].join(if written.is_empty() { "" } else { "." })))
    }

    /// Shows whether the project spells out the endings of files.
    fn nearest_relative_import(&self) -> Option<String> {
        let mut files = self.view.files();
        files.retain(|it| it.language.id == self.model.document.file.language.id);
        files.sort_by_key(|it| std::cmp::Reverse(paths::common_folder(paths::folder(self.path), it.path).len()));
        let module = |line: &str| Some(line.split_once(" from ")?.1.split(['"', '\'']).nth(1)?.to_owned());
        files.iter().find_map(|it| {
            self.view.source(it.id)?.lines().filter_map(module).find(|it| it.starts_with('.') && is_of_code(it))
        })
    }

    /// A module that another file names, as this one must name it.
    pub fn rebase(&self, module: &str, from: &str) -> Result<String> {
        if !module.starts_with('.') || paths::folder(from) == paths::folder(self.path) {
            return Ok(module.to_owned());
        }
        if !self.model.is_python {
            return Ok(self.relative(&paths::normalize(&format!("{}/{module}", paths::folder(from)))));
        }
        let dotted = module.trim_start_matches('.');
        let up = "../".repeat(module.len() - dotted.len() - 1);
        let stem = paths::normalize(&format!("{}/{up}{}", paths::folder(from), dotted.replace('.', "/")));
        let top = self.top_package(from);
        if top == self.top_package(self.path) {
            Ok(self.dotted(&stem))
        } else {
            self.absolute(&stem, top.unwrap_or(from))
        }
    }

    /// How many folders up a path's way from this file goes, and the rest of the way.
    fn way_to<'p>(&self, path: &'p str) -> (usize, &'p str) {
        let own = paths::folder(self.path);
        let shared = paths::common_folder(own, path);
        let up = own[shared.len()..].split('/').filter(|part| !part.is_empty()).count();
        (up, path[shared.len()..].trim_start_matches('/'))
    }

    fn relative(&self, path: &str) -> String {
        let (up, rest) = self.way_to(path);
        format!("{}{rest}", if up == 0 { "./".to_owned() } else { "../".repeat(up) })
    }

    fn dotted(&self, stem: &str) -> String {
        let (up, rest) = self.way_to(stem);
        ".".repeat(up + 1) + &rest.replace('/', ".")
    }

    fn absolute(&self, stem: &str, top: &str) -> Result<String> {
        let root = self.import_root(stem).unwrap_or(paths::folder(top).len());
        let dotted = stem[root..].trim_start_matches('/').replace('/', ".");
        if !dotted.chars().all(|c| c == '.' || codegraph_navigate::is_word_char(c)) {
            refuse!("{stem} is no name that Python can import");
        }
        Ok(dotted)
    }

    /// How much of a module's path is left out when its neighbours are imported. A package need not have an `__init__.py`.
    fn import_root(&self, stem: &str) -> Option<usize> {
        let view = self.view;
        let neighbours = view.files().into_iter().filter(|it| paths::folder(it.path) == paths::folder(stem));
        let mut imports = neighbours.flat_map(|it| view.incoming(view.node_id(it.id, SymbolId::FILE)));
        imports.find_map(|edge| {
            let document = Document::open(view, edge.file).ok()?;
            let at = document.offset(edge.line, edge.column);
            // After `from shop import`, a module is named from its package.
            let start = document.text[document.line_around(at).start..at].trim();
            let written = document.text[at..]
                .split([' ', ',', '\r', '\n'])
                .next()
                .filter(|_| matches!(start, "from" | "import"))?;
            let path = view.path(view.node(edge.target).file).trim_end_matches(".py").trim_end_matches("/__init__");
            let root = path.strip_suffix(&written.replace('.', "/"))?;
            (!written.starts_with('.') && (root.is_empty() || root.ends_with('/'))).then_some(root.len())
        })
    }

    /// The outermost folder of packages that a Python file is in.
    fn top_package<'p>(&self, path: &'p str) -> Option<&'p str> {
        let folders = std::iter::successors(Some(paths::folder(path)), |it| Some(paths::folder(it)));
        // A folder without an `__init__.py` is part of one if its files import relatively.
        let is_package = |folder: &&str| {
            let mut inside = self.view.files().into_iter().filter(|it| paths::folder(it.path) == *folder);
            self.view.file_at(&format!("{folder}/__init__.py")).is_some()
                || inside.any(|it| {
                    self.view.source(it.id).is_some_and(|text| text.lines().any(|it| it.starts_with("from .")))
                })
        };
        folders.take_while(|it| !it.is_empty() && is_package(it)).last()
    }
}

/// An import of data or of a style has its ending in any project.
fn is_of_code(module: &str) -> bool {
    !is_in("json css scss sass less svg png jpg wasm txt md html vue svelte astro", ending(module))
}

fn ending(module: &str) -> &str {
    paths::file_name(module).rsplit_once('.').map_or("", |it| it.1)
}
