//! Decides, for each place where the old name is written, whether it means the symbol.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use codegraph_facts::{EdgeKind, NodeKind};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, Meaning, Mention, Mentions, ancestors, children, locals, mentions};
use codegraph_query::relations::owner;
use codegraph_query::role::family;
use codegraph_tools::text::located;
use tree_sitter::Node;

use super::code::{check_bindings, is_stored_parameter};
use super::examples::Examples;
use super::group::Group;
use super::implied::{is_beside_promoted, labelled_around, names_method_beside};
use super::literals::is_string;
use super::lookups::LookUps;
use super::names::without_suffix;
use super::strings::Quoted;
use crate::origins::Origins;
use crate::script::{Script, is_field};
use crate::{Result, refuse};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Rename,
    /// It is renamed or left as the user says.
    Doubt(&'static str),
    /// The user must know of it, but has nothing to choose there.
    Risk(&'static str),
}

/// Each with its offset.
type Verdicts = Vec<(usize, Verdict)>;

/// The symbols of the old name that a file defines, by offset.
type Definitions = BTreeMap<usize, Vec<NodeId>>;

const CAPTURED: &str = "this use of the new name could come to mean the symbol";

pub struct Audit<'a> {
    pub group: &'a Group<'a>,
    pub files: Vec<(&'a Document<'a>, Mentions)>,
    pub new_name: &'a str,
    /// Nothing else in or outside the project is known to have the name.
    pub is_unique: bool,
    pub look_ups: LookUps,
    pub origins: RefCell<Origins<'a>>,
}

impl<'a> Audit<'a> {
    pub fn new(
        group: &'a Group<'a>,
        documents: &'a [Document<'a>],
        new_name: &'a str,
        origins: Origins<'a>,
    ) -> Result<Self> {
        let view = group.view;
        let files: Vec<_> = documents.iter().map(|document| (document, mentions(view, document))).collect();
        let is_other = |id: &NodeId| !group.ids.contains(id) && family(view, view.node(*id).file) == group.family;
        let is_external = |(document, mentions): &(&Document<'_>, Mentions)| {
            document.places_of(group.name).any(|at| mentions.get(&at).is_some_and(|it| it.meaning == Meaning::External))
        };
        let is_unique = !group.named(group.name).iter().any(is_other) && !files.iter().any(is_external);
        Ok(Self { group, files, new_name, is_unique, look_ups: LookUps::of(group)?, origins: origins.into() })
    }

    /// For each document, by offset. A place that means something else has no verdict.
    pub fn verdicts(&self) -> Result<Vec<Verdicts>> {
        self.files.iter().map(|(document, mentions)| self.verdicts_in(document, mentions)).collect()
    }

    fn verdicts_in(&self, document: &Document<'_>, mentions: &Mentions) -> Result<Verdicts> {
        let defined = self.definitions_in(document)?;
        let (mut verdicts, unexplained) = self.judge_by_index(document, mentions, &defined)?;
        let is_bound_here = !self.group.is_member
            && verdicts.iter().any(|&(at, verdict)| {
                verdict == Verdict::Rename && mentions.get(&at).is_none_or(|it| it.kind == EdgeKind::Imports)
            });
        self.judge_by_syntax(document, mentions, &defined, &unexplained, is_bound_here, &mut verdicts)?;
        verdicts.extend(self.group.judge_wrappers(document, mentions));
        self.judge_new_name(document, mentions, is_bound_here, &mut verdicts)?;
        verdicts.sort_by_key(|verdict| verdict.0);
        Ok(verdicts)
    }

    fn definitions_in(&self, document: &Document<'_>) -> Result<Definitions> {
        let (group, view, mut defined) = (self.group, self.group.view, Definitions::new());
        for id in group.named(group.name).into_iter().filter(|&id| view.node(id).file == document.file.id) {
            let at = group.name_of(document, id);
            if group.ids.contains(&id) && !document.text[at..].starts_with(view.name(id)) {
                refuse!("the name of {} is not written at its definition", located(view, id));
            }
            defined.entry(at).or_default().push(id);
        }
        Ok(defined)
    }

    /// Also gives the places that the index does not explain.
    fn judge_by_index(
        &self,
        document: &Document<'_>,
        mentions: &Mentions,
        defined: &Definitions,
    ) -> Result<(Verdicts, Vec<usize>)> {
        let (group, view) = (self.group, self.group.view);
        let is_namespace =
            group.family == "javascript" && group.ids.iter().any(|&id| view.node(id).kind == NodeKind::Namespace);
        let (mut verdicts, mut unexplained) = (Vec::new(), Vec::new());
        for at in group.places_in(document, group.name) {
            let node = document.node_at(at..at + group.name.len());
            let own = defined.get(&at).and_then(|ids| ids.iter().find(|id| group.ids.contains(id)));
            let verdict = match (own, defined.get(&at), mentions.get(&at)) {
                _ if node.is_some_and(|it| self.is_longer_name(document, it)) => None,
                (Some(&id), ..) => {
                    verdicts.extend(
                        group.risk(id, &mut self.origins.borrow_mut())?.map(|reason| (at, Verdict::Risk(reason))),
                    );
                    Some(Verdict::Rename)
                }
                _ if node.is_some_and(|it| self.is_taken_from_loader(document, mentions, it)) => {
                    Some(Verdict::Doubt("a library may load it from its module"))
                }
                // A call of a variable that holds a member is recorded as one of that member.
                _ if node.is_some_and(|it| self.is_held(document, it)) => {
                    unexplained.push(at);
                    None
                }
                (_, None, Some(mention)) if mention.is_member && self.is_held_by_object(document, at) => None,
                (_, _, Some(mention)) if mention.targets().iter().any(|id| group.ids.contains(id)) => {
                    Some(self.judge_own(document, at, mention))
                }
                // A function's variable is one thing, whichever of its values the resolver has followed.
                (_, None, _) if group.is_local() && node.is_some_and(is_bare_name) => {
                    unexplained.push(at);
                    None
                }
                // A namespace that only qualifies a name has no edge, nor has a field that a method's default names.
                (_, None, Some(Mention { meaning: Meaning::External, is_member: false, .. }))
                    if is_namespace || group.family == "python" && group.is_member =>
                {
                    unexplained.push(at);
                    None
                }
                _ if let Some(name) = node.filter(|&it| is_key_of(it, "type_binding")) => {
                    self.judge_type_binding(mentions, name)
                }
                _ if node.is_some_and(|it| is_beside_promoted(it, &verdicts)) => Some(Verdict::Rename),
                _ if let Some(verdict) = self.judge_attribute_variable(document, at) => verdict,
                (_, Some(others), _) => others
                    .iter()
                    .any(|&id| group.may_stand_in(id))
                    .then_some(Verdict::Doubt("another type has a member of this name, and types go by shape")),
                (_, _, Some(mention)) if !(group.is_member && is_initializer(node) || self.is_label(document, at)) => {
                    self.judge_other(document, at, node, mention)
                }
                _ => {
                    unexplained.push(at);
                    None
                }
            };
            verdicts.extend(verdict.map(|verdict| (at, verdict)));
        }
        Ok((verdicts, unexplained))
    }

    fn judge_by_syntax(
        &self,
        document: &Document<'_>,
        mentions: &Mentions,
        defined: &Definitions,
        unexplained: &[usize],
        is_bound_here: bool,
        verdicts: &mut Verdicts,
    ) -> Result<()> {
        let (group, view) = (self.group, self.group.view);
        let is_script = matches!(document.file.language.id, "python" | "typescript" | "tsx" | "javascript" | "jsx");
        let script =
            (is_script && (is_bound_here || !unexplained.is_empty())).then(|| Script::new(document).ok()).flatten();
        let examples = Examples::of(view, document, group.name);
        for &at in unexplained {
            let is_renamed = |node: Node<'_>| verdicts.contains(&(node.start_byte(), Verdict::Rename));
            let verdict = match document.node_at(at..at + group.name.len()) {
                None => Some(Verdict::Doubt("it is not known what this means")),
                Some(node) if ancestors(node).take(3).any(|it| it.kind().contains("comment")) => {
                    self.judge_prose(document, at, examples.as_ref())
                }
                Some(node) if is_string(node) => self.judge_string(
                    &Quoted::new(document, node, at, group.name),
                    mentions,
                    is_bound_here,
                    examples.as_ref(),
                ),
                Some(_) if self.is_label(document, at) => self.judge_label(document, at, verdicts),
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
                Some(node) if group.is_member && is_stored_parameter(document, node) => {
                    Some(Verdict::Risk("this parameter may become an attribute"))
                }
                Some(node) if is_key_of(node, "keyword_argument") => self.judge_keyword(document, mentions, node),
                Some(node)
                    if let Some(verdict) = script.as_ref().and_then(|it| self.judge_scoped(it, node, verdicts)) =>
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
                Some(node) if is_overload_of(node, |it| defined.contains_key(&it.start_byte())) => None,
                Some(node) => self.judge_code(document, at, node),
            };
            verdicts.extend(verdict.map(|verdict| (at, verdict)));
        }
        script.filter(|_| !group.is_member).map_or(Ok(()), |script| check_bindings(&script, verdicts))
    }

    /// Where the new name is written already, it must not come to mean the symbol.
    fn judge_new_name(
        &self,
        document: &Document<'_>,
        mentions: &Mentions,
        is_bound_here: bool,
        verdicts: &mut Verdicts,
    ) -> Result<()> {
        let group = self.group;
        let is_recased = group.ignores_case && self.new_name.eq_ignore_ascii_case(group.name);
        for at in group.places_in(document, self.new_name).into_iter().filter(|_| !is_recased) {
            let node = document.node_at(at..at + self.new_name.len());
            if node.is_some_and(|it| is_beside_promoted(it, verdicts)) {
                refuse!("the name is taken by a variable at {}", document.location(at));
            }
            if self.judge_attribute_variable(document, at).is_some_and(|it| it.is_some()) {
                refuse!("the name is taken by a variable at {}", document.location(at));
            }
            let is_renamed = |&place: &usize| verdicts.contains(&(place, Verdict::Rename));
            let is_captured = self.is_label(document, at)
                && labelled_around(document, group.name, at).iter().any(is_renamed)
                // Without a grammar, local variables are not known.
                || document.file.language.id == "vbnet" && mentions.get(&at).is_none() && !verdicts.is_empty()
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
        Ok(())
    }

    fn is_held(&self, document: &Document<'_>, node: Node<'_>) -> bool {
        self.group.family == "javascript"
            && self.group.is_member
            && node.kind() == "identifier"
            && (self.needs_receiver() || is_variable(document, node.byte_range()))
    }

    /// As in `const all = { add }; all.add()`, where the key keeps its name.
    fn is_held_by_object(&self, document: &Document<'_>, at: usize) -> bool {
        let is_asked = self.group.family == "javascript" && !self.group.is_member;
        is_asked && self.group.receiver(document, at).is_some_and(|it| it.has(""))
    }

    /// In JavaScript a dollar or a hash is part of a name, and in Ruby a last `?` or `!`.
    fn is_longer_name(&self, document: &Document<'_>, node: Node<'_>) -> bool {
        let (group, text) = (self.group, document.of(node).trim_start_matches(':'));
        let is_name = node.kind().contains("identifier") || node.kind() == "simple_symbol";
        is_name && text != group.name && (text.contains(['$', '#']) || without_suffix(group.family, text) != text)
    }

    pub fn has_module_values(&self) -> bool {
        !matches!(self.group.family, "rust" | "go" | "java" | "c" | "csharp")
    }

    /// Whether a bare name is never a member.
    pub fn needs_receiver(&self) -> bool {
        let is_variant = self.group.ids.iter().any(|&id| self.group.view.node(id).kind == NodeKind::EnumMember);
        matches!(self.group.family, "python" | "javascript" | "go" | "rust" | "php" | "lua") && !is_variant
    }
}

/// In Rust's `Point { x }` the resolver sees only the value.
fn is_initializer(node: Option<Node<'_>>) -> bool {
    node.and_then(|it| it.parent()).is_some_and(|it| it.kind() == "shorthand_field_initializer")
}

/// Whether a name is that of a signature, in a type in which a method of that name is picked.
fn is_overload_of(name: Node<'_>, picks: impl Fn(Node<'_>) -> bool) -> bool {
    let body = name.parent().filter(|it| it.kind() == "method_signature").and_then(|it| it.parent());
    body.map(children).into_iter().flatten().filter_map(|it| it.child_by_field_name("name")).any(picks)
}

/// In PHP `$till` hides no function or class `till`.
pub fn is_variable(document: &Document<'_>, word: Range<usize>) -> bool {
    let is_marked = document.file.language.family() != "php"
        || document.text[word.start..].starts_with('$')
        || document.text[..word.start].ends_with('$');
    is_marked && locals::binding_of(document, word).is_some()
}

fn is_bare_name(node: Node<'_>) -> bool {
    node.kind() == "identifier" && node.prev_sibling().is_none_or(|it| it.kind() != ".")
}

fn is_key_of(node: Node<'_>, kind: &str) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == kind && parent.child(0) == Some(node))
}
