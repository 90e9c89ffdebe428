//! The definitions that change their name together.

use codegraph_facts::{EdgeKind, NodeKind, SymbolFlags};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, ancestors, related};
use codegraph_query::lookup::is_package_level;
use codegraph_query::paths;
use codegraph_query::relations::{overridden, overriders, owner};
use codegraph_query::role::family;
use codegraph_tools::text::{located, signature};

use super::shapes::Shapes;
use super::spellings::ignores_case;
use super::ties::{is_member, ties};
use crate::hierarchy::{kin, lineage};
use crate::{Result, refuse};

pub struct Group<'v> {
    pub view: &'v View,
    pub ids: Vec<NodeId>,
    pub name: &'v str,
    pub family: &'static str,
    /// It is reached through a type or a value.
    pub is_member: bool,
    pub ignores_case: bool,
    /// For a member in the closer reading of JavaScript and TypeScript.
    pub shapes: Option<Shapes>,
    /// Those of `ids` that follow only because a value can have either.
    pub tied: Vec<NodeId>,
}

impl<'v> Group<'v> {
    pub fn of(view: &'v View, id: NodeId, is_probed: bool) -> Result<Self> {
        let (node, name) = (view.node(id), view.name(id));
        if matches!(node.kind, NodeKind::File | NodeKind::Module | NodeKind::Route) {
            refuse!("{} is a {}, whose name is also a path", located(view, id), node.kind);
        }
        let is_member = owner(view, id).is_some() && !node.flags.contains(SymbolFlags::CONSTRUCTOR)
            || matches!(node.kind, NodeKind::Method | NodeKind::Field | NodeKind::Property)
                && !node.flags.contains(SymbolFlags::CONSTRUCTOR);
        let (family, ignores_case) = (family(view, node.file), ignores_case(view, id));
        let mut group =
            Self { view, ids: vec![id], name, family, is_member, ignores_case, shapes: None, tied: Vec::new() };
        let mut namesakes = group.named(name);
        namesakes.retain(|&it| codegraph_query::role::family(view, view.node(it).file) == family);
        let ties = ties(view, if is_probed || family == "python" && is_member { &namesakes } else { &[] });
        group.shapes =
            (is_probed && family == "javascript").then(|| Shapes::of(view, &namesakes, &ties)).transpose()?;
        group.ids = group.related(id);
        loop {
            let mut others = namesakes.iter().copied().filter(|it| !group.ids.contains(it));
            let follower = others.find(|&it| group.ids.iter().any(|&id| group.must_follow(id, it)));
            let tied = || {
                let own = ties.iter().filter(|tied| tied.iter().any(|it| group.ids.contains(it)));
                own.flatten().copied().find(|it| !group.ids.contains(it))
            };
            let Some(joined) = follower.or_else(tied) else { return Ok(group) };
            group.tied.extend(follower.is_none().then_some(joined));
            for id in group.related(joined) {
                group.ids.extend((!group.ids.contains(&id)).then_some(id));
            }
        }
    }

    /// The keys of all the literals in one function have one qualified name, and yet are no overloads.
    fn related(&self, id: NodeId) -> Vec<NodeId> {
        match self.shapes {
            Some(_) => [vec![id], overridden(self.view, id), overriders(self.view, id)].concat(),
            None => related(self.view, id).into_iter().filter(|&it| !self.is_key_beside(it)).collect(),
        }
    }

    /// A JavaScript literal's method has the qualified name of a function that is defined beside the literal.
    fn is_key_beside(&self, other: NodeId) -> bool {
        self.family == "javascript" && !self.is_member && is_member(self.view, other)
    }

    /// How many members of the name these types have: of the group, and others.
    pub fn members_among(&self, types: &[NodeId]) -> (usize, usize) {
        let mut all = self.named(self.name);
        all.retain(|&id| owner(self.view, id).is_some_and(|it| types.contains(&it)));
        let own = all.iter().filter(|id| self.ids.contains(id)).count();
        (own, all.len() - own)
    }

    /// Whether another type of the project has a member of the name.
    pub fn has_namesake(&self) -> bool {
        self.named(self.name).iter().any(|id| !self.ids.contains(id) && is_member(self.view, *id))
    }

    pub fn is_function(&self) -> bool {
        self.ids.iter().any(|&id| self.view.node(id).kind.is_callable())
    }

    /// Whether nothing is known to refer to it.
    pub fn is_unused(&self) -> bool {
        let mut edges = self.ids.iter().flat_map(|&id| self.view.incoming(id));
        edges.all(|edge| matches!(edge.kind, EdgeKind::Contains | EdgeKind::Overrides))
    }

    /// Whether a program can show its name by printing a value.
    pub fn is_printed_type(&self) -> bool {
        self.ids.iter().any(|&id| match self.view.node(id).kind {
            NodeKind::Interface => self.family != "javascript",
            NodeKind::TypeAlias => self.family == "go",
            kind => kind.is_type() || kind == NodeKind::EnumMember,
        })
    }

    /// Whether it is defined in a function, where nothing can ask for it by name.
    pub fn is_local(&self) -> bool {
        let is_inner = |&id: &NodeId| self.view.parent(id).is_some_and(|it| self.view.node(it).kind.is_callable());
        !self.is_member && matches!(self.family, "python" | "javascript") && self.ids.iter().all(is_inner)
    }

    /// Whether a namesake is tied to a symbol by something that has no `overrides` edge.
    fn must_follow(&self, id: NodeId, other: NodeId) -> bool {
        let view = self.view;
        match self.family {
            _ if family(view, view.node(other).file) != self.family || self.is_key_beside(other) => false,
            _ if let Some(is_beside) = self.shapes.as_ref().and_then(|it| it.share_body(id, other)) => {
                is_beside || self.shares_hierarchy(id, other)
            }
            _ if self.shapes.is_some() && !is_member(view, other) => false,
            // A build constraint chooses among namesakes in a package, and an embedded field is named after its type.
            "go" => {
                let symbol = view.symbol(other);
                let is_embedding = |edge: codegraph_index::Edge| {
                    (edge.file, edge.line, edge.column) == (view.node(other).file, symbol.name_line, symbol.name_column)
                        && edge.kind != EdgeKind::Overrides
                };
                self.shares_scope(id, other) || view.node(id).kind.is_type() && view.incoming(id).any(is_embedding)
            }
            "csharp" if [id, other].iter().all(|&it| signature(view, it, 200).contains("partial ")) => {
                view.qualified_name(id) == view.qualified_name(other)
            }
            // A trait's constants and types.
            "rust" => {
                !view.node(id).kind.is_callable()
                    && view.node(id).kind == view.node(other).kind
                    && (self.shares_hierarchy(id, other) || self.implements(other, id) || self.implements(id, other))
            }
            "c" => {
                self.shares_hierarchy(id, other)
                    || view.node(id).file == view.node(other).file && self.shares_scope(id, other)
            }
            "python" if self.is_member && self.is_used_above(id, other) => true,
            _ => self.shares_hierarchy(id, other) || self.shares_scope(id, other),
        }
    }

    /// Whether an item is in an `impl` of the trait that has another, be it for a type from outside the project.
    fn implements(&self, item: NodeId, declared: NodeId) -> bool {
        let (view, Ok(document)) = (self.view, Document::open(self.view, self.view.node(item).file)) else {
            return false;
        };
        let at = self.name_of(&document, item);
        let written = document.node_at(at..at + 1).and_then(|it| ancestors(it).nth(3)?.child_by_field_name("trait"));
        written.zip(owner(view, declared)).is_some_and(|(written, wanted)| {
            let path = written.child_by_field_name("type").unwrap_or(written);
            document.of(path).rsplit("::").next() == Some(view.name(wanted))
        })
    }

    /// Whether a base class of both members' classes uses the name, and leaves it to them to define.
    fn is_used_above(&self, id: NodeId, other: NodeId) -> bool {
        let view = self.view;
        let [own, others] = [id, other].map(|it| owner(view, it).map(|it| lineage(view, it)).unwrap_or_default());
        own.into_iter().filter(|it| others.contains(it)).any(|base| {
            let (symbol, Ok(home)) = (view.symbol(base), Document::open(view, view.node(base).file)) else {
                return false;
            };
            let body = home.lines_of(symbol);
            home.places_of(self.name)
                .any(|at| body.contains(&at) && ["self.", "cls."].iter().any(|it| home.text[..at].ends_with(it)))
        })
    }

    pub fn shares_hierarchy(&self, id: NodeId, other: NodeId) -> bool {
        let (Some(own), Some(others)) = (owner(self.view, id), owner(self.view, other)) else { return false };
        // Two supertypes of one class meet in it, except in Rust.
        let related = if self.family == "rust" { lineage } else { kin };
        related(self.view, own).contains(&others) || related(self.view, others).contains(&own)
    }

    pub fn shares_scope(&self, id: NodeId, other: NodeId) -> bool {
        let view = self.view;
        let (path, other_path) = (view.path(view.node(id).file), view.path(view.node(other).file));
        match (owner(view, id), owner(view, other)) {
            (None, None)
                if matches!(self.family, "go" | "java")
                    && is_package_level(view, id)
                    && is_package_level(view, other) =>
            {
                paths::folder(path) == paths::folder(other_path)
            }
            (None, None)
                if self.family == "python" && path.trim_end_matches('i') == other_path.trim_end_matches('i') =>
            {
                view.parent(id).map(|it| view.facts(view.node(it).file).qualified_name(view.node(it).symbol))
                    == view.parent(other).map(|it| view.facts(view.node(it).file).qualified_name(view.node(it).symbol))
            }
            (None, None) => view.parent(id) == view.parent(other),
            (own, others) => own == others,
        }
    }
}
