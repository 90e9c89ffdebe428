//! Where one file calls the function, imports it, or may use it otherwise.

use std::collections::BTreeSet;

use codegraph_facts::{EdgeKind, FileId, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, Meaning, ancestors, mentions};
use tree_sitter::Node;

use crate::script::{Access, Import, Script, Use, is_field};

#[derive(Default)]
pub struct Sites<'a> {
    /// Each before those inside it.
    pub calls: Vec<Node<'a>>,
    pub imports: Vec<Import<'a>>,
    /// The files that those name.
    pub sources: Vec<FileId>,
    pub other_use: Option<String>,
    /// Some code, and not just a string, has the name in another way than a call.
    pub is_named: bool,
}

impl<'a> Sites<'a> {
    pub fn find(view: &View, id: NodeId, script: &'a Script<'a>) -> Self {
        let (name, known, imports) = (view.name(id), mentions(view, script.document), script.imports());
        let mut places: BTreeSet<usize> = script.document.places_of(name).collect();
        places.extend(known.iter().filter(|(_, it)| it.targets().contains(&id)).map(|(at, _)| *at));
        let mut sites = Self::default();
        for at in places {
            let Some(node) = script.document.word_at(at).and_then(|word| script.document.node_at(word)) else {
                continue;
            };
            let mention = known.get(&at);
            let callee =
                node.parent().filter(|_| is_field(node, "attribute") || is_field(node, "property")).unwrap_or(node);
            // The graph also follows a variable that holds the function, and which may hold another.
            let is_own_name = |it: &Use<'_>| {
                script.all_of(it).filter(|it| matches!(it.access, Access::Write | Access::Update)).count()
                    <= usize::from(script.document.file.id == view.node(id).file && script.is_python)
                    && (imports.iter().any(|import| import.local == it.name)
                        || it.name == name && it.scope.is_none_or(|scope| scope == script.root))
            };
            // What it is reached through would no longer be worked out.
            let is_path = script.of(callee).chars().all(|c| c == '.' || codegraph_navigate::is_word_char(c));
            let is_direct = mention.is_some_and(|it| it.targets() == [id])
                && is_path
                && script.uses_in(node.byte_range()).first().map_or(script.of(node) == name, is_own_name);
            let is_passed_on =
                ancestors(node).any(|it| it.kind() == "export_statement") || script.path().ends_with("__init__.py");
            let is_string =
                node.kind().starts_with("string") && script.of(node).rsplit(['.', ':']).next() == Some(name);
            match (mention.filter(|it| it.targets().contains(&id)), callee.parent()) {
                (Some(_), Some(call)) if is_direct && is_field(callee, "function") => sites.calls.push(call),
                (Some(it), _) if it.kind == EdgeKind::Imports && !is_passed_on => {}
                (None, _) if mention.is_none_or(|it| it.meaning != Meaning::Possible) && !is_string => {}
                _ => {
                    sites.other_use.get_or_insert(script.document.location(at));
                    // In Python, `__all__` or a patch may name what the file imports.
                    sites.is_named |= script.is_python || !script.uses_in(node.byte_range()).is_empty();
                }
            }
        }
        let targets = |node: Node<'_>| known.range(node.byte_range()).flat_map(|(_, it)| it.targets()).copied();
        let binds_it =
            |it: &Import<'_>| it.statement.kind() != "export_statement" && targets(it.item).any(|it| it == id);
        sites.imports = imports.into_iter().filter(binds_it).collect();
        let named = sites.imports.iter().flat_map(|it| targets(it.statement)).map(|it| view.node(it));
        sites.sources = named.filter(|it| it.kind == NodeKind::File).map(|it| it.file).collect();
        sites
    }
}

/// Where a file in another language may mean the function.
pub fn possible_use(view: &View, id: NodeId, document: &Document<'_>) -> Option<String> {
    let is_named = |at: usize| document.word_at(at).is_some_and(|word| document.text[word] == *view.name(id));
    let known = mentions(view, document);
    let found =
        known.iter().find(|&(&at, it)| it.targets().contains(&id) || it.meaning == Meaning::Possible && is_named(at));
    found.map(|(&at, _)| document.location(at))
}
