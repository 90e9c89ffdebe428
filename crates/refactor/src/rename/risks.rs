//! The ways in which a name can matter without any reference to it.

use std::path::Path;

use codegraph_facts::{FileFlags, NodeKind, SymbolFlags};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, Meaning, ancestors, mentions};
use codegraph_query::paths;
use codegraph_query::relations::owner;
use codegraph_query::role::family;
use codegraph_tools::text::signature;
use tree_sitter::Node;

use super::group::Group;
use super::names::{is_distinctive, is_protocol, is_test_name};
use crate::Result;
use crate::origins::Origins;
use crate::script::{Script, may_be_in_globals};
use crate::words::is_in;

/// Methods of Go's standard types, for which projects often write interfaces of their own.
const OF_GO_TYPES: &str = "Reset Grow Bytes WriteRune UnreadRune UnreadByte ReadString Peek Sum Sync Fd Printf Println Print \
    Errorf Fatalf Fatal Logf Helper Do Encode Decode Exec Query QueryRow Prepare MatchString";

/// Derives that write a member's name into data, or read it from there.
const NAMING_DERIVES: [&str; 9] =
    ["Serialize", "Deserialize", "Parser", "Args", "Subcommand", "ValueEnum", "EnumString", "FromRow", "Builder"];

impl Group<'_> {
    /// Why a library may know a definition by its name.
    pub fn risk(&self, id: NodeId, origins: &mut Origins<'_>) -> Result<Option<&'static str>> {
        let (view, node) = (self.view, self.view.node(id));
        let holder = owner(view, id);
        let is_private = self.name.starts_with(['_', '#']) && self.family != "python"
            || self.family == "go" && !self.name.starts_with(char::is_uppercase);
        let is_abstract = |&id: &NodeId| view.node(id).flags.contains(SymbolFlags::ABSTRACT);
        let text_of = |id: NodeId| -> Result<String> {
            let (document, symbol) = (Document::open(view, view.node(id).file)?, view.symbol(id));
            let above = (1..symbol.name_line).rev().map(|line| document.text[document.line(line)].trim());
            let attributes = above.take_while(|line| !line.is_empty() && !line.ends_with(['}', ';', '{']));
            Ok(attributes
                .filter(|line| !line.starts_with("//"))
                .chain([&document.text[document.line(symbol.name_line)]])
                .collect())
        };
        Ok(match (self.family, holder) {
            _ if view.file(node.file).flags.contains(FileFlags::GENERATED) => Some("its file is generated"),
            _ if self.is_defined_elsewhere(id)? => Some("it only declares what is defined outside the project"),
            _ if self.may_be_composed(id)? => {
                Some("the program may put its name together, or build another name from it")
            }
            _ if self.is_member
                && is_protocol(self.family, self.name)
                && (self.family != "go" || node.kind.is_callable()) =>
            {
                Some("the standard library looks for members of this name")
            }
            ("rust", Some(holder)) if !node.kind.is_callable() => {
                let derives = text_of(holder)?;
                NAMING_DERIVES
                    .iter()
                    .any(|it| derives.contains(it))
                    .then_some("a derive puts this name into data or code")
            }
            ("rust", None) if self.takes_snapshot(id)? => Some("its snapshot is kept under its name"),
            ("rust", _) => {
                let attributes = text_of(id)?;
                ["no_mangle", "proc_macro", "wasm_bindgen", "pyfunction"]
                    .iter()
                    .any(|it| attributes.contains(it))
                    .then_some("it is exported under its name")
            }
            ("go", _)
                if node.flags.contains(SymbolFlags::ABSTRACT)
                    && self.ids.iter().all(is_abstract)
                    && (!is_private || self.has_namesake()) =>
            {
                Some("it is not known which types implement it")
            }
            ("go", _)
                if node.flags.contains(SymbolFlags::ABSTRACT)
                    && (is_in(OF_GO_TYPES, self.name) || self.has_foreign_implementer(id)) =>
            {
                Some("a type from outside the project may implement it too")
            }
            ("python", None) if may_be_in_globals(&Document::open(view, node.file)?.text, self.name) => {
                Some("its file looks names up in `globals()`")
            }
            ("python", Some(holder)) if node.kind == NodeKind::Field && self.is_made_from_data(holder)? => {
                Some("the fields of its class are also the keys of a dictionary")
            }
            ("python", Some(holder)) if node.kind == NodeKind::Field && self.is_told_to_descriptor(holder) => {
                Some("a descriptor may make another name from it")
            }
            ("python", Some(holder)) if self.is_fallback(holder)? => {
                Some("its class stands in for another of the same name")
            }
            ("python", Some(_)) if node.kind == NodeKind::Field && self.reads_slots(id)? => {
                Some("its file reads the names in `__slots__`")
            }
            ("python", Some(holder)) if node.kind == NodeKind::EnumMember => {
                self.shows_member_names(holder)?.then_some("the program may read or look up its enum's names")
            }
            ("javascript", Some(holder)) if node.kind == NodeKind::EnumMember => {
                self.is_enum_searched(holder).then_some("the program may read or look up its enum's names")
            }
            ("go", Some(holder)) if node.kind == NodeKind::Field && !is_private => {
                let encodes = |document: Document<'_>| {
                    ["\"encoding/json\"", "\"encoding/xml\"", "template\"", "yaml"]
                        .iter()
                        .any(|it| document.text.contains(it))
                };
                let mut files: Vec<_> = view.incoming(holder).map(|edge| edge.file).chain([node.file]).collect();
                files.sort_unstable();
                files.dedup();
                let is_encoded = files.into_iter().filter_map(|file| Document::open(view, file).ok()).any(encodes);
                (is_encoded && !has_key_in_tag(&Document::open(view, node.file)?, self, id))
                    .then_some("an encoder or a template may go by this field's name")
            }
            _ if self.has_foreign_decorator(id)? => Some("a decorator from outside the project may go by its name"),
            (_, Some(holder)) if !is_private && self.family != "rust" && !is_test_name(self.family, self.name) => self
                .may_override(holder, origins)?
                .then_some("a supertype from outside the project may have a member of this name"),
            _ => None,
        })
    }

    /// As Go asserts it with `var _ Matcher = (*regexp.Regexp)(nil)`.
    fn has_foreign_implementer(&self, method: NodeId) -> bool {
        let view = self.view;
        owner(view, method).into_iter().flat_map(|it| view.incoming(it)).any(|edge| {
            let Ok(document) = Document::open(view, edge.file) else { return false };
            let rest = document.offset(edge.line, edge.column)..document.line(edge.line).end;
            let is_asserted =
                document.text[document.line(edge.line)].trim_start().trim_start_matches("var ").starts_with("_ ");
            is_asserted
                && mentions(view, &document).range(rest).any(|it| it.1.is_member && it.1.meaning == Meaning::External)
        })
    }

    fn is_fallback(&self, class: NodeId) -> Result<bool> {
        let document = Document::open(self.view, self.view.node(class).file)?;
        let name = self.view.name(class);
        // Most files can be told without parsing them.
        let is_rebound = |script: Script<'_>| {
            script.bindings(name).any(|it| it.node.parent().is_some_and(|it| it.kind() != "class_definition"))
        };
        Ok(document.text.lines().any(|it| it.starts_with("try:") || it.starts_with("if "))
            && Script::new(&document).is_ok_and(is_rebound))
    }

    /// As in `declare global`, an `extern` block, or a prototype of a library's function.
    fn is_defined_elsewhere(&self, id: NodeId) -> Result<bool> {
        let (view, symbol) = (self.view, self.view.symbol(id));
        let document = Document::open(view, view.node(id).file)?;
        let at = document.offset(symbol.name_line, symbol.name_column);
        // The types that a module exports in a namespace are its own.
        let is_own_type = |node| {
            let is_type = |it: Node<'_>| matches!(it.kind(), "interface_declaration" | "type_alias_declaration");
            let is_exported = |it: Node<'_>| document.of(it).starts_with("export declare namespace ");
            ancestors(node).any(is_type) && ancestors(node).any(is_exported)
        };
        let is_ambient = |node| {
            ancestors(node).any(|it| matches!(it.kind(), "ambient_declaration" | "foreign_mod_item"))
                && !is_own_type(node)
        };
        let is_prototype =
            |&id: &NodeId| view.symbol(id).is(SymbolFlags::DECLARATION) && !view.symbol(id).is(SymbolFlags::ABSTRACT);
        let is_native = self.family == "java" && signature(view, id, usize::MAX).contains("native ");
        Ok(document.node_at(at..at + 1).is_some_and(is_ambient)
            || document.file.path.ends_with(".d.ts")
            || is_native
            || self.family == "c" && self.ids.iter().all(is_prototype))
    }

    /// A script's functions are global, so a page that code in another language writes may call them.
    pub fn foreign_files(&self) -> Result<Vec<String>> {
        let (view, id) = (self.view, self.ids[0]);
        let is_script =
            || view.source(view.node(id).file).is_some_and(|it| !it.contains("export") && !it.contains("import "));
        if self.family != "javascript"
            || self.is_member
            || self.is_local()
            || !is_distinctive(self.name)
            || !is_script()
        {
            return Ok(Vec::new());
        }
        let mut lines = Vec::new();
        for file in view.files().into_iter().filter(|it| family(view, it.id) != self.family) {
            let document = Document::open(view, file.id)?;
            let first = document.places_of(self.name).next();
            lines.extend(first.map(|at| format!("{}  (code in another language names it)", document.location(at))));
        }
        Ok(lines)
    }

    /// The files of its language that are not indexed, and so could not be searched.
    pub fn unread_files(&self, root: Option<&Path>) -> Vec<String> {
        let extension = |path: &str| path.rsplit('.').next().map(str::to_owned);
        let own = extension(self.view.path(self.view.node(self.ids[0]).file));
        let is_source = |why: &codegraph_index::Skip| !why.to_string().contains("minified");
        let skipped = self.view.skipped().into_iter().filter(|(path, why)| extension(path) == own && is_source(why));
        let leads_to_source = |path: &str| {
            let target = root.and_then(|root| std::fs::read_link(root.join(path)).ok());
            target.is_some_and(|it| {
                self.view.file_at(&paths::normalize(&format!("{}/{}", paths::folder(path), it.display()))).is_some()
            })
        };
        skipped
            .filter(|(path, _)| !leads_to_source(path))
            .map(|(path, why)| format!("{path}  (not searched, because {why})"))
            .collect()
    }
}

/// As in `json:"age"`, but not `json:",omitempty"`.
fn has_key_in_tag(document: &Document<'_>, group: &Group<'_>, field: NodeId) -> bool {
    let at = group.name_of(document, field);
    let tag = document.node_at(at..at + 1).and_then(|it| it.parent()?.child_by_field_name("tag"));
    tag.is_some_and(|it| document.of(it).contains(":\"") && !document.of(it).contains(":\","))
}
