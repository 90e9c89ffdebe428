//! What the members of a class hold.

use codegraph_index::{Edge, NodeId};
use codegraph_navigate::{Meaning, children};
use codegraph_query::relations::{is_data, owner};

use super::variables::may_store;
use super::{Origin, Origins, Place, Question};
use crate::hierarchy::{kin, lineage};
use crate::words::is_in;

impl<'a> Origins<'a> {
    pub(super) fn member(&mut self, class: NodeId, name: &'a str) -> Option<()> {
        let (view, classes) = (self.view, kin(self.view, class));
        let is_ours = |&id: &NodeId| owner(view, id).is_some_and(|it| classes.contains(&it));
        let definitions: Vec<NodeId> = view.named(name).into_iter().filter(is_ours).collect();
        for &id in &definitions {
            let holder = self.name_of(view.parent(id)?)?.parent()?;
            self.solver.include(Question::Variable(holder, name));
        }
        if name.ends_with("__") {
            return Some(());
        }
        if definitions.iter().any(|&id| self.is_set_unseen(id)) {
            self.solver.add(Origin::Unknown);
        }
        for attribute in self.attributes_named(name, may_store) {
            let (file, key) = (self.file(attribute.file)?, attribute.field("attribute")?);
            let is_meant = match file.mentions.get(&key.node.start_byte()).map(|it| &it.meaning) {
                Some(Meaning::Symbols(targets)) => targets.iter().any(is_ours),
                _ if self.text(attribute.field("object")?) == "self" => {
                    self.class_around(attribute).is_some_and(|it| classes.contains(&it))
                }
                _ => true,
            };
            if is_meant {
                self.stored(attribute);
            }
        }
        if definitions.is_empty() {
            self.solver.include(Question::Inherited(class));
        }
        (!definitions.is_empty() || !view.named("__getattr__").iter().any(is_ours)).then_some(())
    }

    /// Whether a field may be set by `setattr`, or by a constructor that is made from its class's body.
    fn is_set_unseen(&mut self, field: NodeId) -> bool {
        let (view, statement) = (self.view, self.name_of(field).and_then(Place::parent));
        let is_made = statement.and_then(|it| it.field("type")).is_some_and(|it| self.annotation(Some(it)).is_none());
        let is_set = |edge: Edge| {
            let Some(document) = self.documents.get(&edge.file) else { return false };
            let before = &document.text[document.line(edge.line).start..document.offset(edge.line, edge.column)];
            before.ends_with(['"', '\'']) && ["setattr", "patch"].iter().any(|it| before.contains(it))
        };
        is_data(view.node(field).kind) && (is_made || view.incoming(field).any(is_set))
    }

    /// As by `settings.name = value` in another file.
    pub(super) fn stored_from_outside(&mut self, module: Place<'a>, name: &'a str) -> Option<()> {
        let view = self.view;
        let is_variable = |&id: &NodeId| {
            view.node(id).file == module.file && is_data(view.node(id).kind) && owner(view, id).is_none()
        };
        let edges = view.named(name).into_iter().filter(is_variable).flat_map(|id| view.incoming(id));
        for edge in edges.filter(|it| it.file != module.file) {
            let document = self.documents.get(&edge.file)?;
            if document.text.get(document.offset(edge.line, edge.column) + name.len()..).is_some_and(may_store) {
                let place = self.place_at(edge.file, edge.line, edge.column)?;
                self.stored(place.with_receiver());
            }
        }
        Some(())
    }

    fn stored(&mut self, target: Place<'a>) {
        let is_assigned = target.node.parent().is_some_and(|it| {
            it.kind().contains("pattern") || it.kind().ends_with("assignment") && it.child(0) == Some(target.node)
        });
        let outcome = if is_assigned { self.assigned(target) } else { self.put_into(target) };
        self.or_unknown(outcome);
    }

    pub(super) fn inherited(&mut self, class: NodeId) -> Option<()> {
        for id in lineage(self.view, class) {
            let Some(list) = self.name_of(id)?.parent()?.field("superclasses") else { continue };
            for base in children(list.node).into_iter().filter(|it| it.kind() != "keyword_argument") {
                let base = list.to(base).field("value").unwrap_or(list.to(base));
                let is_inert = is_in("object Generic ABC Protocol", self.text(base.field("attribute").unwrap_or(base)));
                (is_inert || self.read(base).iter().all(|it| matches!(it, Origin::Class(_)))).then_some(())?;
            }
        }
        Some(())
    }
}
