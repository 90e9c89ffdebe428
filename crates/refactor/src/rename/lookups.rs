//! Code that reaches the symbol's class or module by names that it does not write, so that any string may select it.

use std::collections::BTreeSet;
use std::ops::Range;

use codegraph_facts::{EdgeKind, FileId, SymbolFlags, SymbolId};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, Meaning, Mentions, ancestors, is_word_char};
use codegraph_query::lookup::is_package_level;
use codegraph_query::paths;
use codegraph_query::relations::{is_data, owner};
use codegraph_query::role::family;
use tree_sitter::Node;

use super::group::Group;
use super::listed;
use super::literals::{callee_name, function_around, looks_up_by_name};
use crate::Result;
use crate::hierarchy::kin;
use crate::script::{LISTERS, lister_of, packages_of};
use crate::verify::files_where;
use crate::words::is_in;

#[derive(Default)]
pub struct LookUps {
    /// Some code selects by a name that is worked out.
    pub is_searched: bool,
    /// The symbol's module is used as a value, as a plugin is.
    pub is_handed_on: bool,
    /// The places where the name matters without being written, each as a line to show.
    pub places: BTreeSet<String>,
}

impl LookUps {
    pub fn of(group: &Group<'_>) -> Result<Self> {
        let mut found = Self::default();
        match (group.family, group.is_member) {
            ("python", true) => found.add_python(group)?,
            ("javascript", true) => found.add_javascript(group)?,
            ("python" | "javascript", false) if !group.is_local() => found.add_module(group)?,
            ("go", true) if group.name.starts_with(char::is_uppercase) => {
                let reflects =
                    |it: &Document<'_>| ["MethodByName(", "FieldByName("].iter().any(|call| it.text.contains(call));
                found.is_searched = !files_where(group.view, group.view.node(group.ids[0]).file, reflects)?.is_empty();
            }
            _ => {}
        }
        Ok(found)
    }

    /// The facts have `vars(x)` and `getattr(x, name)` as a use of `x.__dict__`, at the parenthesis.
    fn add_python(&mut self, group: &Group<'_>) -> Result<()> {
        let (view, classes) = (group.view, group.classes());
        let may_look =
            |it: &Document<'_>| ["__dict__", "etattr"].iter().chain(&LISTERS).any(|word| it.text.contains(word));
        for document in files_where(view, view.node(group.ids[0]).file, may_look)? {
            let whole = view.whole_facts(document.file.id);
            for reference in whole.facts().references().iter().filter(|it| whole.facts().text(it.name) == "__dict__") {
                let at = document.offset(reference.line, reference.column);
                if group.receiver(&document, at).is_some_and(|it| it.names_any(&classes)) {
                    self.add_search(group, &document, at);
                    let is_dumped = document.node_at(at..at + 1).is_some_and(|it| is_handed_on(&document, it));
                    self.add_dump(group, &document, Some(at).filter(|_| is_dumped));
                }
            }
        }
        Ok(())
    }

    /// The closer reading refers to a member at the bracket of a computed key, and at the end of an argument.
    fn add_javascript(&mut self, group: &Group<'_>) -> Result<()> {
        let view = group.view;
        let mut edges: Vec<_> = group.ids.iter().flat_map(|&id| view.incoming(id)).collect();
        edges.sort_by_key(|edge| edge.file);
        for edges in edges.chunk_by(|a, b| a.file == b.file) {
            let document = Document::open(view, edges[0].file)?;
            for edge in edges {
                let at = document.offset(edge.line, edge.column);
                if document.text[at..].starts_with(']') {
                    self.add_search(group, &document, at);
                }
                let is_class = group.shapes.as_ref().is_some_and(|it| it.is_class(edge.target));
                let is_argument = is_class && document.text[at..].starts_with([')', ',']);
                let call = is_argument.then(|| document.node_at(at..at + 1)?.parent()?.parent()).flatten();
                self.add_dump(
                    group,
                    &document,
                    call.filter(|&it| document.of(it).starts_with("JSON.stringify(")).map(|_| at),
                );
            }
        }
        let mut files = view.files().into_iter().filter(|it| family(view, it.id) == group.family);
        self.is_searched =
            self.is_searched || files.any(|it| view.source(it.id).is_some_and(|it| it.contains("keyof ")));
        Ok(())
    }

    /// In a file that imports the symbol's module as a whole.
    fn add_module(&mut self, group: &Group<'_>) -> Result<()> {
        let view = group.view;
        let module = view.node_id(view.node(group.ids[0]).file, SymbolId::FILE);
        for edge in view.incoming(module).filter(|edge| edge.kind == EdgeKind::Imports) {
            let document = Document::open(view, edge.file)?;
            let line = &document.text[document.line(edge.line)];
            let alias = line.split_once(" as ").and_then(|it| it.1.split(|c| !is_word_char(c)).next());
            let own = (group.family == "python").then(|| paths::module_name(view.path(view.node(module).file)));
            let local = alias.filter(|_| own.is_some() || line.contains('*')).or(own).filter(|it| !it.is_empty());
            self.is_handed_on |= local.is_some_and(|it| document.places_of(it).any(|at| is_value(&document, at)));
            let is_whole = group.family == "python" || line.contains('*') || !line.contains('{');
            let mut names = line.split(|c| !is_word_char(c)).filter(|it| is_whole && !it.is_empty());
            if let Some(at) =
                names.find_map(|name| document.places_of(name).find(|&at| is_searched(&document, at..at + name.len())))
            {
                self.add_search(group, &document, at);
            }
        }
        Ok(())
    }

    /// A function that is never named is there to be found this way, by a name that may be made from anything.
    fn add_search(&mut self, group: &Group<'_>, document: &Document<'_>, at: usize) {
        self.is_searched = true;
        if group.is_function() && group.is_unused() {
            self.add(document, at, "a name that is worked out may select it, and nothing else does");
        }
    }

    fn add_dump(&mut self, group: &Group<'_>, document: &Document<'_>, at: Option<usize>) {
        if let Some(at) = at.filter(|_| group.ids.iter().any(|&id| is_data(group.view.node(id).kind))) {
            self.add(document, at, "its object's fields become keys");
        }
    }

    fn add(&mut self, document: &Document<'_>, at: usize, reason: &str) {
        self.places.insert(listed(document, at, reason));
    }
}

/// Whether a module's name stands for the module as a whole.
fn is_value(document: &Document<'_>, at: usize) -> bool {
    let word = document.word_at(at).filter(|it| !document.text[it.end..].starts_with('.'));
    let node = word.and_then(|it| document.node_at(it)).filter(|it| it.kind().contains("identifier"));
    node.is_some_and(|it| ancestors(it).all(|it| !it.kind().contains("import")))
}

/// Whether the module of this name is gone through, or looked into by a name that is worked out.
fn is_searched(document: &Document<'_>, name: Range<usize>) -> bool {
    let (before, after) = (&document.text[..name.start], &document.text[name.end..]);
    let is_python = document.file.language.id == "python";
    let key = after.strip_prefix(if is_python { "," } else { "[" }).map(str::trim_start);
    key.is_some_and(|it| !it.starts_with(['"', '\'', ']'])) && (!is_python || before.ends_with("attr("))
        || LISTERS.iter().any(|it| before.ends_with(it)) && after.starts_with(')')
}

/// Whether the `x.__dict__` or `vars(x)` around a token goes where its keys count, and not into a copy of the object.
fn is_handed_on(document: &Document<'_>, token: Node<'_>) -> bool {
    let whole = match token.parent() {
        Some(list) if list.kind() == "argument_list" => list.parent().filter(|_| callee_name(document, list) == "vars"),
        attribute => attribute,
    };
    let is_state = || function_around(token).is_some_and(|it| document.of(it).starts_with("def __"));
    whole.and_then(|it| it.parent()).is_some_and(|taker| match taker.kind() {
        "argument_list" => !is_in("update len dict copy deepcopy assertIn assertNotIn", callee_name(document, taker)),
        "dictionary_splat" | "binary_operator" => true,
        "return_statement" => !is_state(),
        _ => false,
    })
}

impl Group<'_> {
    /// Whether a JavaScript symbol is global, in a namespace, or exported by a module that is taken as a whole.
    pub fn is_in_namespace(&self) -> bool {
        let (ids, view) = (&self.ids, self.view);
        let imports = |id| view.incoming(id).filter(|edge| edge.kind == EdgeKind::Imports);
        let is_exported = |&id: &NodeId| {
            view.node(id).flags.contains(SymbolFlags::EXPORTED)
                && super::strings::is_at_top(view, id)
                && view.source(view.node(id).file).is_some_and(|text| !text.contains("exports"))
        };
        let mut passers: Vec<FileId> = ids.iter().map(|&id| view.node(id).file).collect();
        passers.extend(ids.iter().flat_map(|&id| imports(id)).map(|edge| edge.file));
        let mut seen = BTreeSet::new();
        while let Some(file) = passers.pop() {
            for edge in view.nodes_of(file).take(usize::from(seen.insert(file))).flat_map(|it| imports(it.id)) {
                let Ok(document) = Document::open(view, edge.file) else { return true };
                let line = document.text[document.line(edge.line)].trim_start();
                if line.starts_with("export * from") {
                    passers.push(edge.file);
                } else if line.contains('*') || !line.contains(" from") {
                    return true;
                }
            }
        }
        !ids.iter().all(is_exported)
    }

    /// Whether a string is passed to a function that looks members up by name, or to a library beside its class.
    pub fn is_passed_to_look_up(&self, document: &Document<'_>, mentions: &Mentions, argument: Node<'_>) -> bool {
        let view = self.view;
        let arguments = ancestors(argument).take(4).find(|it| is_in("argument_list arguments", it.kind()));
        let callee = arguments.and_then(|it| mentions.range(it.parent()?.start_byte()..it.start_byte()).next_back());
        let looks_up = |&id: &NodeId| {
            let (symbol, Ok(home)) = (view.symbol(id), Document::open(view, view.node(id).file)) else { return true };
            let at = home.offset(symbol.name_line, symbol.name_column);
            view.node(id).kind.is_callable()
                && looks_up_by_name(&home, home.node_at(at..at + 1).and_then(|it| it.parent()))
        };
        let has_class = |(&at, _): (&usize, _)| {
            let (line, column) = document.position(at);
            view.type_at(document.file.id, line, column)
                .is_some_and(|it| self.classes().iter().any(|class| it.1.contains(class)))
        };
        let is_beside_class = || {
            arguments
                .filter(|&it| argument.parent() == Some(it))
                .is_some_and(|it| mentions.range(it.byte_range()).any(has_class))
        };
        callee.is_some_and(|it| {
            it.1.targets().iter().any(looks_up) || it.1.meaning == Meaning::External && is_beside_class()
        })
    }

    /// Where a module that has the symbol is gone through, if it may be compared with one that has a namesake.
    pub fn listers(&self) -> Result<Vec<String>> {
        let view = self.view;
        let mut namesakes = self.named(self.name);
        namesakes.retain(|&id| self.family == "python" && is_package_level(view, id));
        if self.is_member || namesakes.iter().all(|id| self.ids.contains(id)) {
            return Ok(Vec::new());
        }
        let homes = namesakes.into_iter().map(|id| view.node(id).file);
        let modules: BTreeSet<FileId> = homes.flat_map(|it| packages_of(view, it).into_iter().chain([it])).collect();
        let places = modules.into_iter().map(|it| lister_of(view, it)).collect::<Result<BTreeSet<_>>>()?;
        Ok(places
            .into_iter()
            .flatten()
            .map(|it| format!("{it}  (it goes through a module that has this name)"))
            .collect())
    }

    /// Those whose values may have the member.
    fn classes(&self) -> Vec<NodeId> {
        let holders = self.ids.iter().filter_map(|&id| owner(self.view, id));
        holders.flat_map(|it| kin(self.view, it)).collect()
    }
}
