//! A Python member, judged by where the value that has it comes from.

use codegraph_index::NodeId;
use codegraph_navigate::{Document, ancestors};
use codegraph_tools::text::signature;
use tree_sitter::Node;

use super::audit::{Audit, Verdict};
use super::literals::function_around;
use super::names::is_distinctive;
use super::standard::{is_member_in, is_python_member};
use crate::hierarchy::kin;
use crate::origins::Origin;

/// What can get to one place.
struct Arrivals {
    has_own: bool,
    /// Another class of the project with a member of the name.
    has_other_class: bool,
    /// That, or something of the standard library that may have one.
    has_other: bool,
    has_library: bool,
    /// The trail was nowhere lost.
    is_whole: bool,
}

impl Audit<'_> {
    /// For a value whose type the index does not know. `None` if this leaves it open too.
    pub(super) fn judge_by_origins(&self, document: &Document<'_>, at: usize) -> Option<Option<Verdict>> {
        let (name, found) = (self.group.name, self.arrivals(document, self.receiver_node(document, at)?)?);
        // Whatever else gets here must have a member of the name too, and nothing is known that has.
        let is_alone =
            || !is_python_member(name) && !self.has_rival_member() && (!found.has_library || is_distinctive(name));
        match (found.has_own, found.has_other) {
            (true, false) if found.is_whole || is_alone() => Some(Some(Verdict::Rename)),
            (false, true) if found.is_whole => Some(None),
            _ => None,
        }
    }

    /// The index goes by a variable's first value or a base class's, and others may be put in its place.
    pub(super) fn may_be_either(&self, document: &Document<'_>, at: usize) -> bool {
        let Some(receiver) = self.receiver_node(document, at).filter(|_| self.group.has_namesake()) else {
            return false;
        };
        let test = format!("isinstance({},", document.of(receiver));
        self.arrivals(document, receiver).is_some_and(|it| it.has_own && it.has_other_class && it.is_whole)
            && !function_around(receiver).is_some_and(|it| document.of(it).contains(&test))
    }

    fn receiver_node<'d>(&self, document: &'d Document<'_>, at: usize) -> Option<Node<'d>> {
        let is_asked = self.group.family == "python" && self.group.is_member;
        let name = is_asked.then(|| document.node_at(at..at + self.group.name.len()))??;
        match name.parent()? {
            attribute if attribute.kind() == "attribute" => {
                attribute.child_by_field_name("object").filter(|&it| it != name)
            }
            // As in `getattr(receiver, "name")`.
            _ => ancestors(name)
                .nth(1)?
                .prev_named_sibling()
                .filter(|it| name.kind() == "string_content" && it.prev_named_sibling().is_none()),
        }
    }

    fn arrivals(&self, document: &Document<'_>, receiver: Node<'_>) -> Option<Arrivals> {
        let (group, view) = (self.group, self.group.view);
        let origins = self.origins.borrow_mut().of(document.file.id, receiver.byte_range())?;
        let classes = origins.iter().filter_map(|it| if let Origin::Class(id) = *it { Some(id) } else { None });
        let holders: Vec<NodeId> = classes.flat_map(|it| kin(view, it)).collect();
        let (own, others) = group.members_among(&holders);
        // What a module gives may be of a class of any other.
        let has_standard = origins.iter().any(|it| match it {
            Origin::Standard("builtins") => is_member_in("builtins", group.name) == Some(true),
            other => matches!(other, Origin::Standard(_)) && is_python_member(group.name),
        });
        let has_library = origins.contains(&Origin::Library);
        let is_protocol = |&id: &NodeId| signature(view, id, 200).contains("Protocol");
        Some(Arrivals {
            has_own: own > 0,
            has_other_class: others > 0,
            has_other: others > 0 || has_standard,
            has_library,
            is_whole: !has_library && !origins.contains(&Origin::Unknown) && !holders.iter().any(is_protocol),
        })
    }
}
