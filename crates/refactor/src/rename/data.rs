//! Types whose members' names become data: records that meet dictionaries, descriptors and enums.

use std::collections::BTreeSet;

use codegraph_facts::{EdgeKind, FileId};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, Meaning, ancestors, children, mentions};
use codegraph_query::relations::{members, subtypes, supertypes};
use codegraph_tools::text::signature;

use super::group::Group;
use crate::Result;
use crate::hierarchy::lineage;
use crate::words::is_in;

/// They turn a record into a dictionary, or list its fields.
const UNPACKERS: [&str; 4] = ["asdict(", "._fields", "fields(", "__dataclass_fields__"];

impl Group<'_> {
    /// Whether a class without a constructor of its own is called with `**`, or taken apart by its fields' names.
    pub fn is_made_from_data(&self, class: NodeId) -> Result<bool> {
        let view = self.view;
        if members(view, class).iter().any(|&it| view.name(it) == "__init__") {
            return Ok(false);
        }
        let classes: Vec<NodeId> = subtypes(view, class).into_iter().chain([class]).collect();
        let is_record = classes.iter().any(|&it| {
            view.symbol(it).is(codegraph_facts::SymbolFlags::DECORATED)
                || signature(view, it, 200).contains("NamedTuple")
        });
        for file in if is_record { self.files_that_use(&classes) } else { BTreeSet::new() } {
            let document = Document::open(view, file)?;
            let calls = classes.iter().flat_map(|&it| view.incoming(it));
            let mut calls =
                calls.filter(|it| it.file == file && it.kind == EdgeKind::Instantiates).filter_map(|edge| {
                    let at = document.offset(edge.line, edge.column);
                    ancestors(document.node_at(at..at + 1)?).find_map(|it| it.child_by_field_name("arguments"))
                });
            if calls.any(|it| children(it).iter().any(|it| it.kind() == "dictionary_splat"))
                || UNPACKERS.iter().any(|it| document.text.contains(it))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a descriptor is told this name, or the same without its underscore, and may store under what it makes of it.
    pub fn is_told_to_descriptor(&self, class: NodeId) -> bool {
        let view = self.view;
        let is_told = |descriptor| {
            lineage(view, descriptor)
                .into_iter()
                .flat_map(|it| members(view, it))
                .any(|it| view.name(it) == "__set_name__")
        };
        let fields = members(view, class)
            .into_iter()
            .filter(|&it| view.name(it).trim_start_matches('_') == self.name.trim_start_matches('_'));
        fields.flat_map(|it| view.outgoing(it)).any(|it| it.kind == EdgeKind::Instantiates && is_told(it.target))
    }

    /// Whether a field's file goes through `__slots__`, and so may make other names from its own.
    pub fn reads_slots(&self, field: NodeId) -> Result<bool> {
        let text = Document::open(self.view, self.view.node(field).file)?.text;
        Ok(text.lines().any(|line| line.contains(" in ") && line.contains("__slots__") && !line.contains(['#', '`'])))
    }

    /// Whether a program can tell what an enum's members are called.
    pub fn shows_member_names(&self, class: NodeId) -> Result<bool> {
        let view = self.view;
        if signature(view, class, 200).contains("StrEnum") || !supertypes(view, class).is_empty() {
            return Ok(true);
        }
        for file in self.files_that_use(&[class]) {
            let document = Document::open(view, file)?;
            let known = mentions(view, &document);
            let reads_name =
                |at: usize| known.get(&at).is_some_and(|it| it.is_member && !matches!(it.meaning, Meaning::Symbols(_)));
            // To be passed on or subscripted is the class's only other use.
            let is_handed_on = |at: usize| {
                let name = document.word_at(at).and_then(|word| document.node_at(word));
                let whole = name.map(|it| it.parent().filter(|up| up.end_byte() == it.end_byte()).unwrap_or(it));
                let is_plain = whole.is_some_and(|it| {
                    document.text[it.end_byte()..].starts_with(['.', '('])
                        || ancestors(it).any(|it| is_in("type import_from_statement", it.kind()))
                });
                !is_plain
            };
            if document.places_of("name").any(reads_name)
                || ["__members__", "_name_", "_generate_next_value_"]
                    .iter()
                    .any(|it| document.places_of(it).next().is_some())
                || known.iter().any(|(&at, it)| it.targets().contains(&class) && is_handed_on(at))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same in TypeScript, where `Day[text]` gives a member and `Day[day]` its name.
    pub fn is_enum_searched(&self, id: NodeId) -> bool {
        self.view.incoming(id).filter(|it| it.kind == EdgeKind::References).any(|edge| {
            let Ok(document) = Document::open(self.view, edge.file) else { return true };
            let Some(word) = document.word_at(document.offset(edge.line, edge.column)) else { return false };
            let (before, after) = (&document.text[..word.start], &document.text[word.end..]);
            after.starts_with('[')
                || !after.starts_with('.') && ["keys(", "entries(", " in "].iter().any(|it| before.ends_with(it))
        })
    }

    /// Those that define these classes, or refer to them or their members.
    fn files_that_use(&self, classes: &[NodeId]) -> BTreeSet<FileId> {
        let view = self.view;
        let symbols = classes.iter().flat_map(|&it| members(view, it).into_iter().chain([it]));
        symbols.flat_map(|id| view.incoming(id).map(|it| it.file).chain([view.node(id).file])).collect()
    }
}
