//! Syntax that names a symbol where the index has no reference: patterns, labels, aliases and promoted parameters.

use codegraph_facts::{NodeKind, SymbolFlags};
use codegraph_index::NodeId;
use codegraph_navigate::{Document, Mentions, ancestors, children};
use codegraph_query::relations::{owner, subtypes, supertypes, symbol_at};
use tree_sitter::Node;

use super::audit::{Audit, Verdict};
use crate::hierarchy::lineage;
use crate::script::is_field;
use crate::words::is_in;

/// Ruby's calls whose arguments all name methods of the class around them.
const ACCESS_CALLS: &str = "private protected public module_function private_class_method public_class_method";

impl Audit<'_> {
    /// PHP's `new Till(rate: 2)` names a property if the constructor's parameter declares it.
    pub(super) fn judge_named_argument(
        &self,
        document: &Document<'_>,
        mentions: &Mentions,
        name: Node<'_>,
    ) -> Option<Verdict> {
        let (group, view) = (self.group, self.group.view);
        let is_promoted = |&id: &NodeId| {
            let symbol = view.symbol(id);
            Document::open(view, view.node(id).file).is_ok_and(|home| {
                let at = home.offset(symbol.name_line, symbol.name_column);
                let is_parameter = |it: Node<'_>| it.kind() == "property_promotion_parameter";
                home.node_at(at..at + 1).is_some_and(|it| ancestors(it).take(4).any(is_parameter))
            })
        };
        let classes: Vec<_> = group.ids.iter().copied().filter(is_promoted).filter_map(|id| owner(view, id)).collect();
        let callee = document.word_at(name.parent()?.parent()?.start_byte()).and_then(|it| mentions.get(&it.start));
        let called = callee.map_or(&[][..], |it| it.targets());
        let is_own = |&id: &NodeId| {
            view.node(id).flags.contains(SymbolFlags::CONSTRUCTOR)
                && owner(view, id).is_some_and(|it| classes.contains(&it))
        };
        match called.iter().find(|&&id| view.node(id).kind.is_callable()) {
            _ if classes.is_empty() => None,
            Some(function) => is_own(function).then_some(Verdict::Rename),
            None if called.iter().any(|id| classes.contains(id)) => Some(Verdict::Rename),
            None => Some(Verdict::Doubt("a named argument of this name")),
        }
    }

    /// Ruby's `attr_reader :size` reads `@size`, which belongs to the class around it and to those above and below that.
    pub(super) fn judge_attribute_variable(&self, document: &Document<'_>, at: usize) -> Option<Option<Verdict>> {
        let (group, view) = (self.group, self.group.view);
        let attributes =
            group.ids.iter().filter(|&&id| group.family == "ruby" && view.node(id).kind == NodeKind::Property);
        let classes: Vec<NodeId> = attributes.filter_map(|&id| owner(view, id)).collect();
        let node = document.node_at(at..at + 1).filter(|it| !classes.is_empty() && it.kind() == "instance_variable")?;
        let around = symbol_at(view, document.file.id, document.position(at).0);
        // Elsewhere `self` is the class, or whatever a block is run for.
        let holder = ancestors(node).find(|it| is_in("method singleton_method class module", it.kind()));
        let is_plain = holder.is_some_and(|it| {
            it.kind() == "method" && ancestors(it).all(|it| !is_in("singleton_class block do_block", it.kind()))
        }) && group.ids.iter().all(|&id| !view.node(id).flags.contains(SymbolFlags::STATIC));
        let Some(class) = owner(view, around).filter(|_| is_plain) else {
            return Some(Some(Verdict::Doubt("it is not known whose variable this is")));
        };
        let meeting = subtypes(view, class).into_iter().chain([class]);
        let mut related = meeting.flat_map(|it| lineage(view, it));
        let is_own = |it: NodeId| classes.iter().any(|&own| view.qualified_name(own) == view.qualified_name(it));
        Some(match related.any(is_own) {
            // A sibling that does not have the attribute may share the variable with this class too.
            true if !is_own(class) && !supertypes(view, class).into_iter().any(is_own) => {
                Some(Verdict::Doubt("a variable of a class above the attribute's"))
            }
            true => Some(Verdict::Rename),
            false if view.node(class).kind == NodeKind::Class => None,
            false => Some(Verdict::Doubt("it is not known whose variable this is")),
        })
    }

    /// Rust's `Shape<Unit = u8>` names a type of the trait before it.
    pub(super) fn judge_type_binding(&self, mentions: &Mentions, name: Node<'_>) -> Option<Verdict> {
        let (group, view) = (self.group, self.group.view);
        let path = ancestors(name).nth(3)?.child_by_field_name("type")?;
        let named = *mentions.range(path.byte_range()).next_back()?.1.targets().first()?;
        let traits = lineage(view, named);
        group.ids.iter().any(|&id| owner(view, id).is_some_and(|it| traits.contains(&it))).then_some(Verdict::Rename)
    }

    /// Kotlin's `return@each` and `this@each` go the way of the call or the definition that they are in.
    pub(super) fn judge_label(
        &self,
        document: &Document<'_>,
        at: usize,
        verdicts: &[(usize, Verdict)],
    ) -> Option<Verdict> {
        let verdict_at = |place: usize| verdicts.iter().find(|it| it.0 == place).map(|it| it.1);
        let around: Vec<_> = labelled_around(document, self.group.name, at).into_iter().map(verdict_at).collect();
        match around.first() {
            Some(None) if around.iter().all(Option::is_none) => None,
            Some(Some(Verdict::Rename | Verdict::Risk(_)))
                if around.iter().all(|it| *it == around[0])
                    && labelled_around(document, self.new_name, at).is_empty() =>
            {
                Some(Verdict::Rename)
            }
            _ => Some(Verdict::Doubt("a label that may be named after it")),
        }
    }

    pub(super) fn is_label(&self, document: &Document<'_>, at: usize) -> bool {
        document.file.language.id == "kotlin" && follows_label_mark(document, at)
    }
}

fn follows_label_mark(document: &Document<'_>, at: usize) -> bool {
    ["return@", "this@", "super@", ">@"].iter().any(|mark| document.text[..at].ends_with(mark))
}

/// Where a name is written as that of a Kotlin call, definition or label around a place.
pub fn labelled_around(document: &Document<'_>, name: &str, at: usize) -> Vec<usize> {
    let is_around = |&place: &usize| {
        let mut outer = document.node_at(place..place + name.len()).into_iter().flat_map(ancestors).skip(1);
        let holder = outer.find(|it| !it.kind().starts_with("navigation"));
        // A lambda after the parentheses makes a second call.
        let calls = holder.into_iter().flat_map(ancestors).take_while(|it| it.kind() == "call_expression");
        calls.last().or(holder).is_some_and(|it| it.byte_range().contains(&at))
    };
    let earlier = document.places_of(name).take_while(|&place| place < at);
    earlier.filter(|&place| !follows_label_mark(document, place)).filter(is_around).collect()
}

/// Whether it is the name in Ruby's `alias other name` or `private :name`, beside a method that is renamed.
pub fn names_method_beside(document: &Document<'_>, node: Node<'_>, is_renamed: impl Fn(Node<'_>) -> bool) -> bool {
    let is_naming = |call: &Node<'_>| {
        let method = call.child_by_field_name("method").map_or("", |it| document.of(it));
        node.kind() == "simple_symbol"
            && call.child_by_field_name("receiver").is_none()
            && (is_in(ACCESS_CALLS, method) || method == "alias_method" && node.prev_named_sibling().is_some())
    };
    let statement =
        node.parent().and_then(|it| if is_field(node, "alias") { Some(it) } else { it.parent().filter(is_naming) });
    let beside = statement.and_then(|it| it.parent()).map(children).into_iter().flatten();
    beside.filter(|it| it.kind().ends_with("method")).filter_map(|it| it.child_by_field_name("name")).any(is_renamed)
}

/// Whether it is a variable of a PHP constructor, one of whose parameters declares a property that is renamed.
pub fn is_beside_promoted(node: Node<'_>, verdicts: &[(usize, Verdict)]) -> bool {
    let is_variable = node
        .parent()
        .is_some_and(|it| it.kind() == "variable_name" && it.prev_sibling().is_none_or(|before| before.kind() != "::"));
    let method = ancestors(node).take_while(|_| is_variable).find(|it| it.kind() == "method_declaration");
    let parameters = method.and_then(|it| it.child_by_field_name("parameters")).map(children).into_iter().flatten();
    parameters
        .filter(|it| it.kind() == "property_promotion_parameter")
        .filter_map(|it| it.child_by_field_name("name"))
        .any(|name| verdicts.iter().any(|it| it.1 == Verdict::Rename && name.byte_range().contains(&it.0)))
}
