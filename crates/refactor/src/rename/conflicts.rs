//! The reasons why some definitions cannot take a new name.

use codegraph_facts::{NodeKind, SymbolFlags};
use codegraph_index::NodeId;
use codegraph_navigate::is_word_char;
use codegraph_query::relations::{overridden, owner};
use codegraph_query::role::family;
use codegraph_query::{Role, paths};
use codegraph_tools::text::{located, signature};

use super::group::Group;
use super::names::{broken_style, is_test_name, without_suffix};
use crate::words::is_in;
use crate::{Result, refuse};

impl Group<'_> {
    /// A PHP namespace, the global one too, spans files.
    fn shares_namespace(&self, id: NodeId, other: NodeId) -> bool {
        let view = self.view;
        let namespace = |id| view.qualified_name(id).strip_suffix(view.name(id)).map(str::to_ascii_lowercase);
        self.family == "php"
            && !self.is_member
            && view.node(id).kind.is_callable() == view.node(other).kind.is_callable()
            && owner(view, other).is_none()
            && namespace(id) == namespace(other)
    }

    /// Refuses a name that is taken, and a symbol that something outside the project knows by its name.
    pub fn check(&self, new_name: &str) -> Result<()> {
        let (view, name) = (self.view, self.name);
        if name == new_name {
            refuse!("it has that name already");
        }
        let is_special = |name: &str| {
            name.starts_with("__") && name.ends_with("__")
                || name == "main"
                || name == "_" && matches!(self.family, "go" | "rust")
                || self.family == "go" && name == "init"
                || name == "constructor"
                || self.family == "vbnet" && is_in("main new finalize", &name.to_ascii_lowercase())
        };
        if let Some(special) = [name, new_name].into_iter().find(|name| is_special(name)) {
            refuse!("the language gives `{special}` a meaning of its own");
        }
        let is_implicit = |&id: &NodeId| {
            view.node(id).flags.contains(SymbolFlags::CONSTRUCTOR)
                && self.ids.iter().all(|&it| !view.node(it).kind.is_type())
                || self.family != "python"
                    && signature(view, id, 200).split(name).next().is_some_and(|head| head.contains("operator "))
        };
        if !without_suffix(self.family, name).chars().all(|c| is_word_char(c) || "$#".contains(c))
            || self.family == "php" && name.starts_with("__")
            || self.ids.iter().any(is_implicit)
        {
            refuse!("the language gives `{name}` a meaning of its own");
        }
        if self.family == "python" && self.is_member && name.starts_with("__") != new_name.starts_with("__") {
            refuse!("a name that starts with two underscores is private to its class, so both or neither must");
        }
        for &id in &self.ids {
            let (node, here) = (view.node(id), located(view, id));
            if node.flags.contains(SymbolFlags::OVERRIDE)
                && overridden(view, id).is_empty()
                && self.ids.iter().all(|&it| !self.declares(it))
            {
                refuse!("{here} implements something outside the project, which fixes its name");
            }
            if without_suffix(self.family, new_name) != new_name && !node.kind.is_callable() {
                refuse!("only a method's name may end with `?` or `!`, and {here} is a {}", node.kind);
            }
            if Role::of(view, id) == Role::Test
                && (node.kind.is_callable() || node.kind.is_type())
                && is_test_name(self.family, name) != is_test_name(self.family, new_name)
            {
                refuse!("the test runner goes by the start of the name of {here}");
            }
            let has_beside = self.shapes.as_ref().and_then(|it| it.names_beside(id)).map(|it| it.contains(new_name));
            let is_taken = |&other: &NodeId| {
                family(view, view.node(other).file) == self.family
                    && !self.ids.contains(&other)
                    && (has_beside.is_none() && self.shares_scope(id, other)
                        || self.shares_hierarchy(id, other)
                        || self.shares_namespace(id, other))
            };
            if let Some(other) = self.named(new_name).into_iter().find(is_taken) {
                refuse!("the name is taken by {}", located(view, other));
            }
            if has_beside == Some(true) {
                refuse!("the name is taken by a key beside {here}");
            }
            if self.is_member && self.inherits(id, new_name)? {
                refuse!("the name is taken by a member that {here} inherits from outside the project");
            }
            if let Some(lint) = broken_style(view, id, new_name).filter(|_| broken_style(view, id, name).is_none()) {
                refuse!("its crate denies `{lint}`");
            }
            let folder = paths::folder(view.path(node.file));
            let hides = self.family == "go"
                && name.starts_with(char::is_uppercase)
                && !new_name.starts_with(char::is_uppercase);
            if hides
                && (self.is_member
                    || view.incoming(id).any(|edge| {
                        paths::folder(view.path(edge.file)) != folder || view.path(edge.file).ends_with("_test.go")
                    }))
            {
                refuse!("other packages could no longer see {here}; start the name with a capital");
            }
        }
        Ok(())
    }

    /// Whether it is a trait's own constant or type, which no `overrides` edge leads to.
    fn declares(&self, id: NodeId) -> bool {
        owner(self.view, id).is_some_and(|it| self.view.node(it).kind == NodeKind::Trait)
            && !self.view.node(id).kind.is_callable()
    }
}
