//! Decides, for each place where the old name is written, whether it means the symbol.

use std::collections::BTreeMap;
use std::ops::Range;

use codegraph_facts::{EdgeKind, NodeKind};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, Meaning, Mention, Mentions, ancestors, children, is_word_char, locals, mentions};
use codegraph_query::relations::{is_data, members, owner, supertypes, symbol_at};
use codegraph_query::role::family;
use codegraph_tools::text::located;
use tree_sitter::Node;

use super::examples::Examples;
use super::group::Group;
use super::implied::{is_beside_promoted, labelled_around, names_method_beside};
use super::names::{is_distinctive, without_suffix};
use super::text::is_string;
use crate::script::{Access, Script, Use, is_field};
use crate::{Result, refuse};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Rename,
    /// It is renamed or left as the user says.
    Doubt(&'static str),
    /// The user must know of it, but has nothing to choose there.
    Risk(&'static str),
}

/// Leaves that name a member or a key, and never a variable.
const MEMBER_NAMES: [&str; 4] =
    ["property_identifier", "field_identifier", "private_property_identifier", "shorthand_field_identifier"];

const CAPTURED: &str = "this use of the new name could come to mean the symbol";

pub struct Audit<'a> {
    pub group: &'a Group<'a>,
    files: Vec<(&'a Document<'a>, Mentions)>,
    pub new_name: &'a str,
    /// Nothing else in or outside the project is known to have the name.
    pub is_unique: bool,
}

impl<'a> Audit<'a> {
    pub fn new(group: &'a Group<'a>, documents: &'a [Document<'a>], new_name: &'a str) -> Self {
        let view = group.view;
        let files: Vec<_> = documents.iter().map(|document| (document, mentions(view, document))).collect();
        let is_other = |id: &NodeId| !group.ids.contains(id) && family(view, view.node(*id).file) == group.family;
        let is_external = |(document, mentions): &(&Document<'_>, Mentions)| {
            document.places_of(group.name).any(|at| mentions.get(&at).is_some_and(|it| it.meaning == Meaning::External))
        };
        let is_unique = !group.named(group.name).iter().any(is_other) && !files.iter().any(is_external);
        Self { group, files, new_name, is_unique }
    }

    /// For each document, by offset. A place that means something else has no verdict.
    pub fn verdicts(&self) -> Result<Vec<Vec<(usize, Verdict)>>> {
        self.files.iter().map(|(document, mentions)| self.verdicts_in(document, mentions)).collect()
    }

    fn verdicts_in(&self, document: &Document<'_>, mentions: &Mentions) -> Result<Vec<(usize, Verdict)>> {
        let (group, view) = (self.group, self.group.view);
        let mut defined = BTreeMap::<usize, Vec<NodeId>>::new();
        for id in group.named(group.name).into_iter().filter(|&id| view.node(id).file == document.file.id) {
            let symbol = view.symbol(id);
            let at = document.offset(symbol.name_line, symbol.name_column);
            if group.ids.contains(&id) && !document.text[at..].starts_with(view.name(id)) {
                refuse!("the name of {} is not written at its definition", located(view, id));
            }
            defined.entry(at).or_default().push(id);
        }
        let (mut verdicts, mut unexplained) = (Vec::new(), Vec::new());
        for at in group.places_in(document, group.name) {
            let node = document.node_at(at..at + group.name.len());
            let own = defined.get(&at).and_then(|ids| ids.iter().find(|id| group.ids.contains(id)));
            let verdict = match (own, defined.get(&at), mentions.get(&at)) {
                _ if node.is_some_and(|it| self.is_longer_name(document, it)) => None,
                (Some(&id), ..) => {
                    verdicts.extend(group.risk(id)?.map(|reason| (at, Verdict::Risk(reason))));
                    Some(Verdict::Rename)
                }
                (_, _, Some(mention)) if mention.targets().iter().any(|id| group.ids.contains(id)) => {
                    Some(self.judge_own(mention))
                }
                _ if node.is_some_and(|it| is_beside_promoted(it, &verdicts)) => Some(Verdict::Rename),
                (_, Some(others), _) => others
                    .iter()
                    .any(|&id| group.may_stand_in(id))
                    .then_some(Verdict::Doubt("another type has a member of this name, and types go by shape")),
                (_, _, Some(mention)) if !(group.is_member && is_initializer(node) || self.is_label(document, at)) => {
                    self.judge_other(document, at, node, mention)
                }
                _ => {
                    unexplained.push((at, node));
                    None
                }
            };
            verdicts.extend(verdict.map(|verdict| (at, verdict)));
        }
        let is_bound_here = !group.is_member
            && verdicts.iter().any(|&(at, verdict)| {
                verdict == Verdict::Rename && mentions.get(&at).is_none_or(|it| it.kind == EdgeKind::Imports)
            });
        let is_script = matches!(document.file.language.id, "python" | "typescript" | "tsx" | "javascript" | "jsx");
        let script = (is_script && !unexplained.is_empty()).then(|| Script::new(document).ok()).flatten();
        let examples = Examples::of(view, document, group.name);
        for (at, node) in unexplained {
            let is_renamed = |node: Node<'_>| verdicts.contains(&(node.start_byte(), Verdict::Rename));
            let verdict = match node {
                None => Some(Verdict::Doubt("it is not known what this means")),
                Some(node) if ancestors(node).take(3).any(|it| it.kind().contains("comment")) => {
                    self.judge_prose(document, at, examples.as_ref())
                }
                Some(node) if is_string(node) => self.judge_string(document, at, node, is_bound_here),
                Some(_) if self.is_label(document, at) => self.judge_label(document, at, &verdicts),
                Some(node) if group.family == "ruby" && names_method_beside(document, node, is_renamed) => {
                    Some(Verdict::Rename)
                }
                Some(node) if group.family == "php" && is_key_of(node, "argument") && is_field(node, "name") => {
                    self.judge_named_argument(document, mentions, node)
                }
                // `import a as a` says that it is passed on. Ruby's grammar gives this field to the original.
                Some(node) if is_field(node, "alias") && group.family != "ruby" => {
                    node.prev_named_sibling().filter(|&it| is_renamed(it)).map(|_| Verdict::Rename)
                }
                Some(node) if is_key_of(node, "keyword_argument") => {
                    group.is_member.then(|| self.judge_keyword(mentions, node)).flatten()
                }
                Some(node)
                    if let Some(verdict) = script.as_ref().and_then(|it| self.judge_scoped(it, node, &verdicts)) =>
                {
                    verdict
                }
                Some(node)
                    if group.family == "rust"
                        && group.is_member
                        && let Some(holder) = self.owner_at(document, mentions, node) =>
                {
                    let is_called = document.text[node.end_byte()..].starts_with('(');
                    let is_own = |&id: &NodeId| {
                        owner(view, id).or(view.parent(id)) == Some(holder)
                            && view.node(id).kind.is_callable() == is_called
                    };
                    group.ids.iter().any(is_own).then_some(Verdict::Rename)
                }
                Some(node) if is_overload_of(node, is_renamed) => Some(Verdict::Rename),
                Some(node) => self.judge_code(document, node),
            };
            verdicts.extend(verdict.map(|verdict| (at, verdict)));
        }
        verdicts.extend(group.judge_wrappers(document, mentions));
        let is_recased = group.ignores_case && self.new_name.eq_ignore_ascii_case(group.name);
        for at in group.places_in(document, self.new_name).into_iter().filter(|_| !is_recased) {
            let node = document.node_at(at..at + self.new_name.len());
            if node.is_some_and(|it| is_beside_promoted(it, &verdicts)) {
                refuse!("the name is taken by a variable at {}", document.location(at));
            }
            let is_renamed = |&place: &usize| verdicts.contains(&(place, Verdict::Rename));
            let is_captured = self.is_label(document, at)
                && labelled_around(document, group.name, at).iter().any(is_renamed)
                || !document.text[at..].starts_with(self.new_name)
                    && mentions.get(&at).is_some_and(|it| it.targets().is_empty() && it.is_member == group.is_member);
            match mentions.get(&at) {
                _ if is_captured => verdicts.push((at, Verdict::Risk(CAPTURED))),
                Some(it) if it.meaning == Meaning::Possible && it.is_member && group.is_member => {
                    verdicts.push((at, Verdict::Risk(CAPTURED)));
                }
                Some(it) if it.kind == EdgeKind::Imports && is_bound_here => {
                    refuse!("the name is taken by an import at {}", document.location(at))
                }
                _ => {}
            }
        }
        verdicts.sort_by_key(|verdict| verdict.0);
        Ok(verdicts)
    }

    /// In JavaScript a dollar is part of a name, and in Ruby a last `?` or `!`.
    fn is_longer_name(&self, document: &Document<'_>, node: Node<'_>) -> bool {
        let (group, text) = (self.group, document.of(node).trim_start_matches(':'));
        let is_name = node.kind().contains("identifier") || node.kind() == "simple_symbol";
        is_name && text != group.name && (text.contains('$') || without_suffix(group.family, text) != text)
    }

    fn judge_own(&self, mention: &Mention) -> Verdict {
        let view = self.group.view;
        // A shorthand means a field and a variable, and is spelled out.
        let is_rival = |&id: &NodeId| {
            let is_member = matches!(view.node(id).kind, NodeKind::Method | NodeKind::Field | NodeKind::Property);
            view.name(id) == self.group.name && !self.group.ids.contains(&id) && is_member == self.group.is_member
        };
        if mention.targets().iter().any(is_rival) {
            Verdict::Doubt("it can also mean a member of another type")
        } else {
            Verdict::Rename
        }
    }

    fn judge_other(
        &self,
        document: &Document<'_>,
        at: usize,
        node: Option<Node<'_>>,
        mention: &Mention,
    ) -> Option<Verdict> {
        let group = self.group;
        let is_local = !mention.is_member && is_variable(document, at..at + group.name.len());
        let is_shorthand = node.is_some_and(|it| it.kind() == "shorthand_property_identifier");
        match mention.meaning {
            _ if is_shorthand && group.is_member => Some(Verdict::Doubt("a key of this name")),
            Meaning::Possible if is_local => None,
            // A value's member is no top-level name, unless the value can be a module.
            Meaning::Possible
                if !group.is_member
                    && mention.is_member
                    && !self.may_be_module(document)
                    && !document.text[..at].ends_with("::") =>
            {
                None
            }
            Meaning::Possible if group.is_member && !mention.is_member && self.needs_receiver() => None,
            Meaning::Possible => Some(Verdict::Doubt("what it is reached through is unknown")),
            Meaning::External
                if !is_local
                    && !document.text[at..].starts_with(group.name)
                    && (group.is_member || !document.text[..at].ends_with("->")) =>
            {
                Some(Verdict::Doubt("it is the name in another letter case"))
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

    /// A name in code that is no reference.
    fn judge_code(&self, document: &Document<'_>, node: Node<'_>) -> Option<Verdict> {
        let group = self.group;
        let parent = node.parent().map_or("", |it| it.kind());
        let is_macro =
            ancestors(node).any(|it| ["token_tree", "preproc_arg", "token_repetition", "ERROR"].contains(&it.kind()));
        let follows_dot = node.prev_sibling().is_some_and(|it| it.kind() == ".");
        let is_go_key = parent == "literal_element"
            && node.parent().is_some_and(|it| it.next_sibling().is_some_and(|next| next.kind() == ":"));
        let is_key = MEMBER_NAMES.contains(&node.kind())
            || node.kind().starts_with("shorthand_property")
            || parent == "shorthand_field_initializer"
            || is_go_key;
        let is_local = || is_variable(document, node.byte_range());
        let doubt = |reason| Some(Verdict::Doubt(reason));
        match group.is_member {
            _ if !node.is_named()
                || node.kind().contains("label")
                || node.kind() == "statement_identifier"
                || node.kind() == "package_identifier" =>
            {
                None
            }
            _ if ancestors(node).any(|it| {
                it.kind() == "package_declaration"
                    || it.kind() == "dotted_name" && it.parent().is_some_and(|it| it.kind().contains("import"))
            }) =>
            {
                None
            }
            false
                if parent == "destructor_name"
                    && group.ids.iter().any(|&id| group.view.node(id).file == document.file.id) =>
            {
                Some(Verdict::Rename)
            }
            _ if group.family == "php" && group.ignores_case && parent == "variable_name" => None,
            true if parent == "use_as_clause" && group.family == "php" => doubt("a trait's method of this name"),
            _ if parent == "lifetime" || node.kind() == "jsx_text" => None,
            true if is_key || follows_dot => (self.holds_data() || group.family == "javascript" || follows_dot)
                .then_some(Verdict::Doubt("a member or key of this name")),
            _ if is_macro && !is_local() => {
                (!follows_dot).then_some(Verdict::Doubt("it is in a macro, or in code that does not parse"))
            }
            true if self.needs_receiver()
                && !document.text[..node.start_byte()].ends_with("::")
                && !self.is_in_class_body(node) =>
            {
                None
            }
            false if MEMBER_NAMES.contains(&node.kind()) || follows_dot && !self.has_module_values() => None,
            _ if is_local() || is_parameter(node) => None,
            false if is_go_key => None,
            _ => doubt("it is not known what this means"),
        }
    }

    /// A field that the resolver passes over: in a shorthand, or read from `self` inside a macro.
    fn owner_at(&self, document: &Document<'_>, mentions: &Mentions, node: Node<'_>) -> Option<NodeId> {
        let view = self.group.view;
        let own = || {
            let around = symbol_at(view, document.file.id, document.position(node.start_byte()).0);
            std::iter::successors(Some(around), |&id| view.parent(id)).find_map(|id| owner(view, id))
        };
        let literal = ancestors(node).take(4).find(|it| matches!(it.kind(), "struct_expression" | "struct_pattern"));
        match literal.and_then(|it| it.child_by_field_name("name").or(it.child_by_field_name("type"))) {
            Some(name) if document.of(name) == "Self" => own(),
            Some(name) if node.kind() != "identifier" || node.parent()?.kind() == "shorthand_field_initializer" => {
                mentions.range(name.byte_range()).next_back()?.1.targets().first().copied()
            }
            _ => document.text[..node.start_byte()]
                .strip_suffix("self.")
                .filter(|it| !it.ends_with(is_word_char))
                .and_then(|_| own()),
        }
    }

    /// A bare name that Python or JavaScript looks up at the top of the file is whatever the file binds there.
    fn judge_scoped(
        &self,
        script: &Script<'_>,
        node: Node<'_>,
        renamed: &[(usize, Verdict)],
    ) -> Option<Option<Verdict>> {
        let used = script.uses_in(node.byte_range()).first()?;
        let is_renamed = |it: &Use<'_>| {
            it.access != Access::Read
                && (!self.group.is_member || it.node.kind() == "identifier")
                && renamed.contains(&(it.node.start_byte(), Verdict::Rename))
        };
        let verdict = used.scope.map(|_| script.all_of(used).any(is_renamed).then_some(Verdict::Rename));
        // A parameter that declares a field is a variable too.
        verdict.filter(|it| !self.group.is_member || it.is_some() && node.kind() == "identifier")
    }

    /// A keyword argument names a field only if its class has a constructor made from its fields.
    fn judge_keyword(&self, mentions: &Mentions, node: Node<'_>) -> Option<Verdict> {
        let (group, view) = (self.group, self.group.view);
        let is_generated = |class: NodeId| !members(view, class).iter().any(|&it| view.name(it) == "__init__");
        let classes: Vec<NodeId> = group
            .ids
            .iter()
            .filter(|&&id| is_data(view.node(id).kind))
            .filter_map(|&id| owner(view, id))
            .filter(|&it| is_generated(it))
            .collect();
        let callee = node.parent()?.parent()?.parent()?.child_by_field_name("function").or(node.parent())?;
        let called = mentions.range(callee.byte_range()).next_back().map_or(&[][..], |it| it.1.targets());
        match *called {
            _ if classes.is_empty()
                || called.iter().any(|&id| view.node(id).kind.is_callable() && !view.name(id).contains("replace")) =>
            {
                None
            }
            [class] if classes.contains(&class) => Some(Verdict::Rename),
            [class]
                if view.node(class).kind.is_type()
                    && !supertypes(view, class).iter().any(|it| classes.contains(it)) =>
            {
                None
            }
            _ => self.is_generated_parameter().then_some(Verdict::Doubt("a keyword argument of this name")),
        }
    }

    /// Whether a member of an unknown value can be a name of a module.
    fn may_be_module(&self, document: &Document<'_>) -> bool {
        let loads = ["import(", "require(", "import_module(", "sys.modules", "importorskip("]
            .iter()
            .any(|it| document.text.contains(it));
        self.has_module_values()
            && (self.is_unique
                || loads
                || is_distinctive(self.group.name)
                || !matches!(self.group.family, "python" | "javascript"))
    }

    pub fn has_module_values(&self) -> bool {
        !matches!(self.group.family, "rust" | "go" | "java" | "c" | "csharp")
    }

    /// Whether a bare name is never a member.
    fn needs_receiver(&self) -> bool {
        let is_variant = self.group.ids.iter().any(|&id| self.group.view.node(id).kind == NodeKind::EnumMember);
        matches!(self.group.family, "python" | "javascript" | "go" | "rust" | "php" | "lua") && !is_variant
    }

    fn is_in_class_body(&self, node: Node<'_>) -> bool {
        ancestors(node)
            .find(|it| matches!(it.kind(), "class_definition" | "function_definition"))
            .is_some_and(|it| it.kind() == "class_definition")
    }

    fn holds_data(&self) -> bool {
        self.group.ids.iter().any(|&id| is_data(self.group.view.node(id).kind))
    }

    /// Whether it is a field that a class declares in its body, from which a constructor may be made.
    fn is_generated_parameter(&self) -> bool {
        let view = self.group.view;
        let is_declared = |&id: &NodeId| {
            let (symbol, document) = (view.symbol(id), Document::open(view, view.node(id).file));
            document.is_ok_and(|it| !it.text[..it.offset(symbol.name_line, symbol.name_column)].ends_with('.'))
        };
        self.holds_data() && self.group.ids.iter().any(is_declared)
    }
}

/// In Rust's `Point { x }` the resolver sees only the value.
fn is_initializer(node: Option<Node<'_>>) -> bool {
    node.and_then(|it| it.parent()).is_some_and(|it| it.kind() == "shorthand_field_initializer")
}

/// Whether a name is that of a signature, in a type in which a method of that name is renamed.
fn is_overload_of(name: Node<'_>, is_renamed: impl Fn(Node<'_>) -> bool) -> bool {
    let body = name.parent().filter(|it| it.kind() == "method_signature").and_then(|it| it.parent());
    body.map(children).into_iter().flatten().filter_map(|it| it.child_by_field_name("name")).any(is_renamed)
}

/// In PHP `$till` hides no function or class `till`.
fn is_variable(document: &Document<'_>, word: Range<usize>) -> bool {
    let is_marked = document.file.language.family() != "php"
        || document.text[word.start..].starts_with('$')
        || document.text[..word.start].ends_with('$');
    is_marked && locals::binding_of(document, word).is_some()
}

fn is_key_of(node: Node<'_>, kind: &str) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == kind && parent.child(0) == Some(node))
}

/// Also one of a signature without a body.
fn is_parameter(node: Node<'_>) -> bool {
    node.parent()
        .is_some_and(|parent| parent.kind().contains("parameter") && parent.child_by_field_name("type") != Some(node))
}
