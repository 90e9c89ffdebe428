//! Decorators and supertypes from outside the project, which may know a definition by its name.

use std::ops::Range;

use codegraph_facts::{EdgeKind, NodeKind};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, ancestors, children, locals, mentions};
use codegraph_query::relations::owner;
use tree_sitter::Node;

use super::group::Group;
use super::standard;
use crate::Result;
use crate::hierarchy::lineage;
use crate::origins::{Origin, Origins};
use crate::words::is_in;

/// Decorators and supertypes that do nothing with a name.
const INERT: &str = "property staticmethod classmethod abstractmethod cached_property contextmanager asynccontextmanager \
    wraps skip skipIf skipUnless expectedFailure lru_cache cache overload dataclass final total_ordering setter getter deleter runtime_checkable object ABC \
    Generic Protocol NamedTuple type Exception Error Deprecated SuppressWarnings Override FunctionalInterface";

/// A name above a definition, or among its supertypes.
struct Head {
    word: Range<usize>,
    targets: Vec<NodeId>,
}

impl Head {
    fn is_inert(&self, document: &Document<'_>) -> bool {
        is_in(INERT, &document.text[self.word.clone()])
    }
}

impl Group<'_> {
    pub fn has_foreign_decorator(&self, id: NodeId) -> Result<bool> {
        let is_own = |it: &Head| {
            !it.targets.is_empty() && (self.family != "python" || it.targets.iter().all(|&id| self.ignores_names(id)))
        };
        self.any_head(id, &[EdgeKind::Decorates], |document, head| !is_own(head) && !head.is_inert(document))
    }

    /// Whether a type may inherit a member of the old name from outside the project.
    pub fn may_override(&self, class: NodeId, origins: &mut Origins<'_>) -> Result<bool> {
        self.any_foreign_supertype(class, |document, head| {
            !head.is_inert(document)
                && self.standard_has(document, head, self.name).unwrap_or_else(|| {
                    let is_without = |it: &Origin<'_>| match *it {
                        Origin::Standard(module) => !standard::may_call_by_name(module, self.name),
                        other => matches!(other, Origin::Class(_)),
                    };
                    // The fields of such a class are keys.
                    &document.text[head.word.clone()] == "TypedDict"
                        || origins.of(document.file.id, head.word.clone()).is_none_or(|it| !it.iter().all(is_without))
                })
        })
    }

    /// Whether the type of a member has another name from a standard type.
    pub fn inherits(&self, id: NodeId, name: &str) -> Result<bool> {
        let has_it = |document: &Document<'_>, head: &Head| self.standard_has(document, head, name) == Some(true);
        owner(self.view, id).map_or(Ok(false), |class| self.any_foreign_supertype(class, has_it))
    }

    fn standard_has(&self, document: &Document<'_>, head: &Head, member: &str) -> Option<bool> {
        // Many Go packages have a `Handler`.
        let start = match document.text[..head.word.start].strip_suffix('.').filter(|_| self.family == "go") {
            Some(before) => document.word_at(before.len())?.start,
            None => head.word.start,
        };
        standard::has_member(self.family, &document.text[start..head.word.end], member)
    }

    fn any_foreign_supertype(&self, class: NodeId, mut test: impl FnMut(&Document<'_>, &Head) -> bool) -> Result<bool> {
        for id in lineage(self.view, class) {
            let kinds = [EdgeKind::Extends, EdgeKind::Implements];
            if self.any_head(id, &kinds, |document, head| head.targets.is_empty() && test(document, head))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn any_head(
        &self,
        id: NodeId,
        kinds: &[EdgeKind],
        mut test: impl FnMut(&Document<'_>, &Head) -> bool,
    ) -> Result<bool> {
        let (view, node) = (self.view, self.view.node(id));
        let whole = view.whole_facts(node.file);
        let own =
            whole.facts().references().iter().filter(|it| { it.source } == node.symbol && kinds.contains(&it.kind()));
        let mut heads = own.peekable();
        if heads.peek().is_none() {
            return Ok(false);
        }
        let document = Document::open(view, node.file)?;
        let known = mentions(view, &document);
        Ok(heads.map(|it| document.offset(it.line, it.column)).any(|at| {
            let targets = known.get(&at).map(|it| it.targets().to_vec()).unwrap_or_default();
            test(&document, &Head { word: document.word_at(at).unwrap_or(at..at), targets })
        }))
    }

    /// Whether a Python decorator neither reads a name nor hands anything to code that might.
    fn ignores_names(&self, decorator: NodeId) -> bool {
        let (view, symbol) = (self.view, self.view.symbol(decorator));
        let Ok(document) = Document::open(view, view.node(decorator).file) else { return false };
        let range = document.lines_of(symbol);
        let is_harmless = |word: Range<usize>| {
            is_in(INERT, &document.text[word.clone()])
                || is_in("cast update_wrapper isinstance setattr", &document.text[word.clone()])
                || !document.text[..word.start].ends_with('.') && locals::binding_of(&document, word).is_some()
        };
        // What is only read from, as in `seen.add(f.__code__)`, is not handed on.
        let hands_nothing_on = |word: &Range<usize>| {
            let call = document.node_at(word.clone()).and_then(|it| ancestors(it).find(|it| it.kind() == "call"));
            call.and_then(|it| it.child_by_field_name("arguments")).is_some_and(|arguments| {
                let is_read =
                    |it: Node<'_>| it.kind() == "attribute" && it.child(0).is_some_and(|it| it.kind() == "identifier");
                children(arguments).into_iter().all(is_read) && arguments.named_child_count() > 0
            })
        };
        let known = mentions(view, &document);
        let mut calls = known.range(range.clone()).filter(|it| it.1.kind.is_call() || it.1.kind == EdgeKind::Decorates);
        view.node(decorator).kind == NodeKind::Function
            && !document.text[range].contains("name__")
            && calls
                .all(|(&at, _)| document.word_at(at).is_some_and(|word| hands_nothing_on(&word) || is_harmless(word)))
    }
}
