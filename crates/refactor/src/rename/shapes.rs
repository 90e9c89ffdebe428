//! Which namesakes in JavaScript and TypeScript may stand in for each other, though no value is seen to do so.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use codegraph_facts::{FileId, SymbolFlags, Visibility};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, ancestors, children};
use codegraph_query::relations::{members, owner};
use tree_sitter::Node;

use super::ties::is_member;
use crate::Result;
use crate::hierarchy::{kin, lineage};

/// A supertype that is one of these has members that no edge leads to.
const DERIVED: [&str; 6] = ["Omit<", "Pick<", "Partial<", "Required<", "Readonly<", "ReturnType<"];

/// The shape of the type or the literal that holds each namesake.
pub struct Shapes(BTreeMap<NodeId, Shape>);

#[derive(Default)]
struct Shape {
    /// Where its braces open.
    body: (FileId, usize),
    kind: Kind,
    /// The names between those.
    own: BTreeSet<String>,
    /// All that a value of it may have, those of its subtypes too.
    names: BTreeSet<String>,
    required: BTreeSet<String>,
    /// It has more names, which are not known.
    is_open: bool,
    /// A private or protected member is only ever met by its own declaration.
    is_nominal: bool,
    /// It is a literal of some declared type, which answers for it.
    is_typed: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    Class,
    #[default]
    Type,
    Literal,
}

impl Shapes {
    pub fn of(view: &View, namesakes: &[NodeId], ties: &BTreeSet<BTreeSet<NodeId>>) -> Result<Self> {
        let (mut documents, mut shapes) = (Documents::new(), BTreeMap::new());
        for &id in namesakes.iter().filter(|&&id| is_member(view, id)) {
            let Some(mut shape) = written(view, open(view, &mut documents, id)?, id) else { continue };
            if let Some(holder) = owner(view, id).filter(|_| shape.kind != Kind::Literal) {
                inherit(view, &mut documents, holder, &mut shape)?;
            }
            shapes.insert(id, shape);
        }
        for tied in ties {
            let is_typed = tied.iter().filter_map(|id| shapes.get(id)).any(|it| it.kind != Kind::Literal);
            for id in tied {
                shapes.entry(*id).and_modify(|it| it.is_typed |= is_typed && it.kind == Kind::Literal);
            }
        }
        Ok(Self(shapes))
    }

    /// `None` unless both are written between braces.
    pub fn share_body(&self, id: NodeId, other: NodeId) -> Option<bool> {
        Some(self.0.get(&id)?.body == self.0.get(&other)?.body)
    }

    /// Its own among them.
    pub fn names_beside(&self, id: NodeId) -> Option<&BTreeSet<String>> {
        Some(&self.0.get(&id)?.own)
    }

    pub fn is_class(&self, id: NodeId) -> bool {
        self.0.get(&id).is_some_and(|it| it.kind == Kind::Class)
    }

    pub fn is_literal(&self, id: NodeId) -> bool {
        self.0.get(&id).is_some_and(|it| it.kind == Kind::Literal)
    }

    pub fn are_alike(&self, id: NodeId, other: NodeId) -> bool {
        let (Some(one), Some(other)) = (self.0.get(&id), self.0.get(&other)) else { return true };
        let is_bound = |it: &Shape| it.is_nominal || it.is_typed;
        !is_bound(one) && !is_bound(other) && (one.may_pass_for(other) || other.may_pass_for(one))
    }
}

impl Shape {
    /// A part of a value is enough for a `Partial`, a merge, or a test that compares only some members.
    fn may_pass_for(&self, other: &Self) -> bool {
        // The name in question is in both.
        let (shared, all) = (self.own.intersection(&other.names).count(), self.own.len());
        self.is_open || other.required.is_subset(&self.names) || 2 * shared > all
    }
}

type Documents<'v> = BTreeMap<FileId, Document<'v>>;

fn open<'a, 'v>(view: &'v View, documents: &'a mut Documents<'v>, id: NodeId) -> Result<&'a Document<'v>> {
    Ok(match documents.entry(view.node(id).file) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(room) => room.insert(Document::open(view, view.node(id).file)?),
    })
}

/// What the braces around a member say.
fn written(view: &View, document: &Document<'_>, id: NodeId) -> Option<Shape> {
    let symbol = view.symbol(id);
    let at = document.offset(symbol.name_line, symbol.name_column);
    let (body, kind) = ancestors(document.node_at(at..at + 1)?).find_map(|node| match node.kind() {
        "class_body" => Some((node, Kind::Class)),
        "interface_body" | "object_type" => Some((node, Kind::Type)),
        "object" => Some((node, Kind::Literal)),
        _ => None,
    })?;
    let parent = body.parent()?;
    let head = &document.text[parent.start_byte()..body.start_byte()];
    let mut shape = Shape {
        body: (document.file.id, body.start_byte()),
        kind,
        own: BTreeSet::from([view.name(id).to_owned()]),
        is_open: parent.kind() == "intersection_type"
            || parent.kind().ends_with("declaration") && DERIVED.iter().any(|it| head.contains(it)),
        is_nominal: matches!(symbol.visibility(), Some(Visibility::Private | Visibility::Protected)),
        ..Shape::default()
    };
    for entry in children(body) {
        let key = ["name", "key", "property"].into_iter().find_map(|field| entry.child_by_field_name(field));
        let Some(key) = key.or(Some(entry).filter(|it| it.kind() == "shorthand_property_identifier")) else {
            shape.is_open |= entry.kind() == "spread_element";
            continue;
        };
        let name = document.of(key).trim_matches(['"', '\'']).to_owned();
        shape.is_open |= kind == Kind::Literal && key.kind() == "computed_property_name";
        if kind != Kind::Class && !is_optional(key) {
            shape.required.insert(name.clone());
        }
        shape.own.insert(name);
    }
    shape.names = shape.own.clone();
    Some(shape)
}

fn is_optional(key: Node<'_>) -> bool {
    key.next_sibling().is_some_and(|it| it.kind() == "?")
}

/// Adds what a named type has from the types above it, and what it may have from those below.
fn inherit<'v>(view: &'v View, documents: &mut Documents<'v>, holder: NodeId, shape: &mut Shape) -> Result<()> {
    shape
        .names
        .extend(kin(view, holder).into_iter().flat_map(|it| members(view, it)).map(|it| view.name(it).to_owned()));
    // An alias holds the members of all its alternatives.
    let above = lineage(view, holder).into_iter();
    for id in
        above.filter(|&it| view.node(it).kind != codegraph_facts::NodeKind::TypeAlias).flat_map(|it| members(view, it))
    {
        let (symbol, document) = (view.symbol(id), open(view, documents, id)?);
        let at = document.offset(symbol.name_line, symbol.name_column);
        let is_required = document.text[at..].strip_prefix(view.name(id)).is_some_and(|rest| !rest.starts_with('?'));
        if is_required && !symbol.is(SymbolFlags::STATIC) && !symbol.is(SymbolFlags::CONSTRUCTOR) {
            shape.required.insert(view.name(id).to_owned());
        }
    }
    Ok(())
}
