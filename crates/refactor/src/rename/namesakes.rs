//! Members of the same name in unrelated types, which a value may have in place of the symbol.

use codegraph_facts::{EdgeKind, NodeKind, SymbolFlags};
use codegraph_index::{Edge, NodeId};
use codegraph_navigate::{Document, related};
use codegraph_query::relations::{is_inheritance, members, owner};
use codegraph_tools::text::signature;

use super::group::Group;
use super::ties::is_member;

impl Group<'_> {
    /// Whether an unrelated namesake may stand in for it, in a language whose types go by their shape.
    pub fn may_stand_in(&self, other: NodeId) -> bool {
        let view = self.view;
        let is_class =
            |id| owner(view, id).is_some_and(|it| matches!(view.node(it).kind, NodeKind::Class | NodeKind::Enum));
        let is_implemented = |id| owner(view, id).is_some_and(|it| view.outgoing(it).any(|edge| is_inheritance(&edge)));
        let is_protocol = |id| owner(view, id).is_some_and(|it| signature(view, it, 200).contains("Protocol"));
        self.is_member
            && is_member(view, other)
            && match self.family {
                "python" | "javascript" if self.is_called_unseen(other) => true,
                "javascript" => {
                    !(is_class(other) && (is_implemented(other) || self.ids.iter().all(|&id| is_class(id))))
                        && self.shapes.as_ref().is_none_or(|it| self.ids.iter().any(|&id| it.are_alike(id, other)))
                }
                "go" if view.node(other).kind == NodeKind::Field => self.is_convertible(other),
                // An interface without a name, or one whose implementations are not known.
                "go" => {
                    view.node(other).flags.contains(SymbolFlags::ABSTRACT)
                        && view.incoming(other).all(|it| it.kind != EdgeKind::Overrides)
                }
                "python" => is_protocol(other) || self.ids.iter().any(|&id| is_protocol(id)),
                _ => false,
            }
    }

    /// A method that nothing is known to call, of a class that is in use, is likely called in place of a namesake.
    fn is_called_unseen(&self, other: NodeId) -> bool {
        let view = self.view;
        // The closer reading also refers to it where its object is passed on.
        let is_named = |edge: &Edge| {
            Document::open(view, edge.file)
                .is_ok_and(|it| it.text[it.offset(edge.line, edge.column)..].starts_with(self.name))
        };
        let is_used =
            |id| view.incoming(id).any(|it| it.kind.is_call() || it.kind == EdgeKind::References && is_named(&it));
        let is_made = |id| view.incoming(id).any(|it| it.kind == EdgeKind::Instantiates);
        let is_typed = view.file(view.node(other).file).language.id.starts_with('t');
        !is_typed
            && view.node(other).kind == NodeKind::Method
            && owner(view, other).is_some_and(|it| view.node(it).kind == NodeKind::Class && is_made(it))
            && !related(view, other).into_iter().any(is_used)
            && self.ids.iter().any(|&id| view.node(id).kind == NodeKind::Method && is_used(id))
    }

    /// Go converts one struct to another only while their fields have the same names.
    fn is_convertible(&self, other: NodeId) -> bool {
        let view = self.view;
        let fields = |field| {
            let all = owner(view, field).map(|it| members(view, it)).unwrap_or_default().into_iter();
            all.filter(|&it| view.node(it).kind == NodeKind::Field).map(|it| view.name(it)).collect::<Vec<_>>()
        };
        let is_converted_to = |field| {
            owner(view, field).into_iter().flat_map(|it| view.incoming(it)).any(|edge| {
                let Ok(document) = Document::open(view, edge.file) else { return true };
                let name = document.word_at(document.offset(edge.line, edge.column));
                name.is_some_and(|it| {
                    document.text[it.end..].starts_with('(') || document.text[it.end..].starts_with(")(")
                })
            })
        };
        self.ids.iter().any(|&id| fields(id) == fields(other) && (is_converted_to(id) || is_converted_to(other)))
    }
}
