//! The old name among the tokens of a Rust macro, or as that of a macro, where the index has no edge.

use codegraph_facts::{EdgeKind, NodeKind, SymbolFlags};
use codegraph_navigate::{Document, Mention, ancestors, is_word_char};
use codegraph_query::relations::owner;
use tree_sitter::Node;

use super::audit::{Audit, Verdict};
use super::names::is_distinctive;

impl Audit<'_> {
    /// `None` unless the tokens around it leave only one meaning.
    pub(super) fn judge_token(&self, document: &Document<'_>, node: Node<'_>) -> Option<Option<Verdict>> {
        let (group, view) = (self.group, self.group.view);
        (group.family == "rust" && ancestors(node).all(|it| it.kind() != "attribute_item")).then_some(())?;
        let (id, before, after) =
            (group.ids[0], &document.text[..node.start_byte()], &document.text[node.end_byte()..]);
        let qualifier =
            before.strip_suffix("::").and_then(|it| document.word_at(it.len())).map(|it| &document.text[it]);
        let is_of_trait =
            || group.ids.iter().filter_map(|&id| owner(view, id)).any(|it| view.node(it).kind == NodeKind::Trait);
        let is_meant = match (qualifier, view.node(id).kind) {
            // It may bring in any name.
            _ if ancestors(node)
                .find(|it| it.kind() == "macro_rule")
                .is_some_and(|it| document.of(it).contains("use ")) =>
            {
                false
            }
            (Some(name), NodeKind::EnumMember) => {
                let [named] = view.named(name)[..] else { return None };
                let path = before.rsplit(|c| !is_word_char(c) && c != ':').next()?;
                let is_known_here = || {
                    view.node(named).file == document.file.id
                        || view.incoming(named).any(|it| it.file == document.file.id)
                };
                let is_that = path.starts_with("crate::") || path.matches("::").count() == 1 && is_known_here();
                let has_it = group.members_among(&[named]) != (0, 0);
                return (is_that && has_it).then_some((owner(view, id) == Some(named)).then_some(Verdict::Rename));
            }
            _ if !self.is_unique => false,
            (Some(name), _) => name == "crate" && !group.is_member,
            _ if !is_distinctive(group.name) || before.ends_with("::") => false,
            // A macro that writes the methods of an `impl`.
            _ if group.is_member => before.ends_with("fn ") && is_of_trait(),
            (None, kind) => kind.is_type() && after.starts_with([':', '>', '<']),
        };
        is_meant.then_some(Some(Verdict::Rename))
    }

    /// `#[macro_export]` puts a macro at the root of its crate, whichever module defines it.
    pub(super) fn is_exported_macro(&self, document: &Document<'_>, at: usize, mention: &Mention) -> bool {
        let (group, flags) = (self.group, self.group.view.node(self.group.ids[0]).flags);
        group.family == "rust"
            && flags.contains(SymbolFlags::MACRO | SymbolFlags::EXPORTED)
            && (mention.kind == EdgeKind::Imports || document.text[at + group.name.len()..].starts_with('!'))
            && group.receiver(document, at).is_some_and(|it| it.is_module())
    }
}
