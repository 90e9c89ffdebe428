//! The old name where the index has a reference.

use codegraph_facts::{EdgeKind, NodeKind, SymbolFlags};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, Meaning, Mention, Mentions, ancestors, descendants};
use codegraph_query::paths;
use codegraph_query::relations::{owner, subtypes};
use codegraph_tools::text::signature;
use tree_sitter::Node;

use super::audit::{Audit, Verdict, is_variable};
use super::literals::{is_asked_for, is_string};
use super::names::is_distinctive;
use super::receivers::Receiver;
use crate::hierarchy::kin;

const MAY_BE_OTHER: Verdict = Verdict::Doubt("it can also mean a member of another type");

impl Audit<'_> {
    pub(super) fn judge_own(&self, document: &Document<'_>, at: usize, mention: &Mention) -> Verdict {
        let view = self.group.view;
        // A shorthand means a field and a variable, and is spelled out.
        let is_rival = |&id: &NodeId| {
            let is_member = matches!(view.node(id).kind, NodeKind::Method | NodeKind::Field | NodeKind::Property);
            view.name(id) == self.group.name && !self.group.ids.contains(&id) && is_member == self.group.is_member
        };
        let is_open = || {
            let group = self.group;
            self.duck_receiver(document, at).is_some_and(|it| {
                group.may_be_foreign(&it)
                    || it.has("?") && self.has_rival_member()
                    || it.is_cut() && group.shapes.is_none()
            })
        };
        if mention.targets().iter().any(is_rival) || is_open() || self.may_be_either(document, at) {
            MAY_BE_OTHER
        } else {
            Verdict::Rename
        }
    }

    pub(super) fn judge_other(
        &self,
        document: &Document<'_>,
        at: usize,
        node: Option<Node<'_>>,
        mention: &Mention,
    ) -> Option<Verdict> {
        let group = self.group;
        let is_local = !mention.is_member && is_variable(document, at..at + group.name.len());
        let is_shorthand = node.is_some_and(|it| it.kind() == "shorthand_property_identifier");
        let is_quoted = node.is_some_and(is_string) && mention.is_member;
        let follows_dot = document.text[..at].trim_end().ends_with('.')
            && node.is_some_and(|it| it.kind() == "identifier")
            && group.family == "rust";
        let is_mistaken = || self.duck_receiver(document, at).is_some_and(|it| group.is_mistaken(&it));
        let meaning =
            if mention.meaning == Meaning::External && is_mistaken() { &Meaning::Possible } else { &mention.meaning };
        match meaning {
            Meaning::Symbols(_) if self.may_be_either(document, at) => Some(MAY_BE_OTHER),
            Meaning::Possible if is_quoted && !group.is_member && !group.is_local() => {
                Some(Verdict::Doubt("a string that may name it"))
            }
            // To ask for an attribute is to say that the value's type does not tell.
            Meaning::External if is_quoted && group.is_member && node.is_some_and(|it| is_asked_for(document, it)) => {
                Some(Verdict::Doubt("a string that may name it"))
            }
            _ if is_shorthand && group.is_member => Some(Verdict::Doubt("a key of this name")),
            Meaning::Possible if is_local || document.text[..at].ends_with("import.meta.") => None,
            Meaning::Possible | Meaning::External if self.is_exported_macro(document, at, mention) => {
                Some(Verdict::Rename)
            }
            // A value's member is no top-level name, unless the value can be a module.
            Meaning::Possible
                if !group.is_member
                    && mention.is_member
                    && !self.may_be_module(document)
                    && !document.text[..at].ends_with("::") =>
            {
                None
            }
            // In a macro's body, the index does not know what stands before the dot.
            Meaning::Possible if group.is_member && !mention.is_member && !follows_dot && self.needs_receiver() => None,
            Meaning::Possible | Meaning::External if let Some(verdict) = self.judge_by_subclasses(document, at) => {
                verdict
            }
            Meaning::Possible if let Some(verdict) = self.judge_by_origins(document, at) => verdict,
            Meaning::Possible => Some(Verdict::Doubt("what it is reached through is unknown")),
            Meaning::Symbols(_) if self.duck_receiver(document, at).is_some_and(|it| it.has("?")) => {
                let doubt = Verdict::Doubt("what it is reached through is partly unknown");
                self.judge_by_origins(document, at).unwrap_or(Some(doubt))
            }
            Meaning::External if self.duck_receiver(document, at).is_some_and(|it| it.is_stand_in()) => {
                Some(Verdict::Doubt("a member of a mock"))
            }
            Meaning::External
                if group.family == "rust" && mention.is_member && group.is_member && self.extends_foreign() =>
            {
                Some(Verdict::Doubt("its trait is also implemented for types from outside the project"))
            }
            // Go's embedded field is named after its type.
            Meaning::External
                if group.family == "go"
                    && group
                        .receiver(document, at)
                        .is_some_and(|it| it.names_any(&subtypes(group.view, group.ids[0]))) =>
            {
                Some(Verdict::Rename)
            }
            Meaning::External
                if !is_local
                    && !document.text[at..].starts_with(group.name)
                    && (group.is_member || !document.text[..at].ends_with("->")) =>
            {
                Some(Verdict::Doubt("it is the name in another letter case"))
            }
            Meaning::External
                if group.shapes.is_some() && group.receiver(document, at).is_some_and(|it| it.has("Record")) =>
            {
                Some(Verdict::Doubt("any object can pass for a `Record`"))
            }
            // A subclass in the project may supply what a library's type was taken to have.
            Meaning::External
                if !is_local
                    && is_distinctive(group.name)
                    && mention.is_member == group.is_member
                    && mention.kind != EdgeKind::Imports
                    && self.has_module_values() =>
            {
                Some(Verdict::Doubt("it seems to be from outside the project, but has the same rare name"))
            }
            _ => None,
        }
    }

    fn extends_foreign(&self) -> bool {
        let view = self.group.view;
        self.group
            .ids
            .iter()
            .any(|&id| view.node(id).flags.contains(SymbolFlags::OVERRIDE) && owner(view, id).is_none())
    }

    /// What a member is read from, in a language whose values are not bound to one type.
    fn duck_receiver(&self, document: &Document<'_>, at: usize) -> Option<Receiver> {
        let is_duck = matches!(self.group.family, "python" | "javascript") && self.group.is_member;
        is_duck.then(|| self.group.receiver(document, at)).flatten()
    }

    /// Whether something else in or outside the project is known to have a member of the name.
    pub(super) fn has_rival_member(&self) -> bool {
        let group = self.group;
        let is_external = |(document, mentions): &(&Document<'_>, Mentions)| {
            let mut known = document.places_of(group.name).filter_map(|at| mentions.get(&at));
            known.any(|it| it.is_member && it.meaning == Meaning::External)
        };
        group.has_namesake() || self.files.iter().any(is_external)
    }

    /// Without a type checker, a member that a value's class lacks is that of one of its subclasses, if any has it.
    fn judge_by_subclasses(&self, document: &Document<'_>, at: usize) -> Option<Option<Verdict>> {
        let (group, view) = (self.group, self.group.view);
        let receiver = self.duck_receiver(document, at).filter(|_| !document.file.language.id.starts_with('t'))?;
        let class = receiver.only_type()?;
        if !receiver.has(view.name(class)) || signature(view, class, 200).contains("Protocol") {
            return None;
        }
        match group.members_among(&kin(view, class)) {
            (0, 0) => None,
            (0, _) => Some(None),
            (_, 0) => Some(Some(Verdict::Rename)),
            _ => Some(Some(MAY_BE_OTHER)),
        }
    }

    /// As in `const { name } = await loader.import("./till")`, where the index does not know what the call gives.
    pub(super) fn is_taken_from_loader(&self, document: &Document<'_>, mentions: &Mentions, node: Node<'_>) -> bool {
        let (group, view) = (self.group, self.group.view);
        let is_key = node.kind().contains("property_identifier") && group.family == "javascript" && !group.is_member;
        let module = paths::module_name(view.path(view.node(group.ids[0]).file));
        let is_path = |it: &Node<'_>| {
            it.kind() == "string_fragment"
                && document.of(*it).starts_with('.')
                && paths::module_name(document.of(*it)) == module
        };
        is_key
            && mentions.get(&node.start_byte()).is_none_or(|it| it.targets().is_empty())
            && ancestors(node)
                .take(3)
                .find_map(|it| it.child_by_field_name("value").or(it.child_by_field_name("object")))
                .is_some_and(|it| descendants(it, |it| it.kind() != "object").iter().any(is_path))
    }

    /// Whether a member of an unknown value can be a name of a module.
    fn may_be_module(&self, document: &Document<'_>) -> bool {
        let loads = ["import(", "require(", "import_module(", "sys.modules", "importorskip("]
            .iter()
            .any(|it| document.text.contains(it));
        let is_likely = self.is_unique || is_distinctive(self.group.name) || self.look_ups.is_handed_on;
        self.has_module_values()
            && !self.group.is_local()
            && match self.group.family {
                "python" => is_likely || loads,
                "javascript" => loads || is_likely && self.group.is_in_namespace(),
                _ => true,
            }
    }
}
