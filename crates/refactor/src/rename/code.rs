//! The old name in code where the index has no reference.

use codegraph_index::NodeId;
use codegraph_navigate::{Document, Meaning, Mentions, ancestors, is_word_char};
use codegraph_query::relations::{is_data, members, owner, supertypes, symbol_at};
use codegraph_tools::text::signature;
use tree_sitter::Node;

use super::audit::{Audit, Verdict, is_variable};
use super::literals::callee_name;
use super::names::is_stand_in;
use crate::script::{Access, Script, Use};
use crate::words::is_in;
use crate::{Result, refuse};

/// Leaves that name a member or a key, and never a variable.
const MEMBER_NAMES: [&str; 4] =
    ["property_identifier", "field_identifier", "private_property_identifier", "shorthand_field_identifier"];

/// Functions that take the fields of another of their arguments as keywords.
const COPIERS: &str = "replace evolve partial";

impl Audit<'_> {
    /// A name in code that is no reference.
    pub(super) fn judge_code(&self, document: &Document<'_>, at: usize, node: Node<'_>) -> Option<Verdict> {
        let group = self.group;
        let parent = node.parent().map_or("", |it| it.kind());
        let is_macro =
            ancestors(node).any(|it| ["token_tree", "preproc_arg", "token_repetition", "ERROR"].contains(&it.kind()));
        let follows_dot = node.prev_sibling().is_some_and(|it| it.kind() == ".");
        let is_called = document.text[at + group.name.len()..].starts_with('(');
        let is_go_key = parent == "literal_element"
            && node.parent().is_some_and(|it| it.next_sibling().is_some_and(|next| next.kind() == ":"));
        let is_key = MEMBER_NAMES.contains(&node.kind())
            || node.kind().starts_with("shorthand_property")
            || parent == "shorthand_field_initializer"
            || is_go_key;
        // In a Rust pattern a name with a capital is a variant or a constant, though it looks like a new variable.
        let is_local = || {
            is_variable(document, node.byte_range())
                && !(group.family == "rust" && group.name.starts_with(char::is_uppercase))
        };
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
            _ if parent == "lifetime"
                || node.kind() == "jsx_text"
                || matches!(node.kind(), "metavariable" | "regex_flags") =>
            {
                None
            }
            // A page's text. Its templates reach only members.
            false if document.file.language.id == "html" && node.kind() == "program" && !is_called => None,
            true if is_macro && is_shorthand_token(document, node) => {
                Some(Verdict::Risk("it may be short for the field and a variable"))
            }
            _ if is_macro
                && !is_local()
                && let Some(verdict) = self.judge_token(document, node) =>
            {
                verdict
            }
            true if is_key || follows_dot => (self.holds_data() || group.family == "javascript" || follows_dot)
                .then_some(Verdict::Doubt("a member or key of this name")),
            _ if is_macro && !is_local() => {
                (!follows_dot).then_some(Verdict::Doubt("it is in a macro, or in code that does not parse"))
            }
            true if self.needs_receiver()
                && !document.text[..node.start_byte()].ends_with("::")
                && !is_in_class_body(node) =>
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
    pub(super) fn owner_at(&self, document: &Document<'_>, mentions: &Mentions, node: Node<'_>) -> Option<NodeId> {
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
    pub(super) fn judge_scoped(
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
    pub(super) fn judge_keyword(
        &self,
        document: &Document<'_>,
        mentions: &Mentions,
        node: Node<'_>,
    ) -> Option<Verdict> {
        let (group, view) = (self.group, self.group.view);
        let taker = callee_name(document, node.parent()?.parent()?);
        let is_namespace = || {
            let callee = ancestors(node).nth(3).and_then(|it| it.child_by_field_name("function"));
            callee
                .is_some_and(|it| document.of(it).ends_with("__dict__.update") || document.of(it).starts_with("vars("))
        };
        if taker == "multiple" || group.is_member && (is_stand_in(taker) || is_namespace()) {
            return Some(Verdict::Doubt("a keyword argument that may become an attribute"));
        } else if !group.is_member {
            return None;
        }
        let is_generated = |class: NodeId| !members(view, class).iter().any(|&it| view.name(it) == "__init__");
        let classes: Vec<NodeId> = group
            .ids
            .iter()
            .filter(|&&id| is_data(view.node(id).kind))
            .filter_map(|&id| owner(view, id))
            .filter(|&it| is_generated(it))
            .collect();
        let callee = node.parent()?.parent()?.parent()?.child_by_field_name("function").or(node.parent())?;
        let (mention, arguments) = (mentions.range(callee.byte_range()).next_back(), node.parent()?.parent()?);
        let called = mention.map_or(&[][..], |it| it.1.targets());
        // What a value inherits from a library, such as `_replace` or a manager's `filter`, may know its fields.
        let is_foreign = mention.is_some_and(|it| it.1.meaning == Meaning::External && !it.1.is_member)
            || is_in("format add_argument", taker);
        let passes_a_class =
            || mentions.range(arguments.byte_range()).flat_map(|it| it.1.targets()).any(|it| classes.contains(it));
        let stores_keywords = |&id: &NodeId| {
            let home = Document::open(view, view.node(id).file).ok();
            home.is_some_and(|home| {
                let lines = home.lines_of(view.symbol(id));
                let text = &home.text[lines];
                text.contains("**")
                    && (stores_by_name(text) || text.contains("getattr(") || text.contains("replace(self"))
            })
        };
        let takes_it = |&id: &NodeId| {
            let head = signature(view, id, usize::MAX);
            let mut parameters = head.split(['(', ',']).filter_map(|it| it.trim_start().strip_prefix(group.name));
            view.node(id).kind.is_callable() && parameters.any(|rest| !rest.starts_with(is_word_char))
        };
        match *called {
            _ if called.iter().any(takes_it) => None,
            [] if is_foreign && !is_in(COPIERS, taker) && !passes_a_class() => None,
            _ if self.holds_data() && called.iter().any(stores_keywords) => {
                Some(Verdict::Doubt("a keyword argument that may become an attribute"))
            }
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

/// A variable that an import binds as well, as where the import may fail, cannot change its name in one place alone.
pub fn check_bindings(script: &Script<'_>, verdicts: &[(usize, Verdict)]) -> Result<()> {
    let has_verdict = |it: &&Use<'_>| verdicts.iter().any(|verdict| verdict.0 == it.node.start_byte());
    let is_binding = |it: &&Use<'_>| it.access != Access::Read;
    let renamed = verdicts.iter().filter_map(|&(at, _)| script.uses_in(at..at + 1).first()).filter(is_binding);
    // Callers may pass a Python parameter by its name.
    let is_other =
        |it: &&Use<'_>| !has_verdict(it) || script.is_python && is_parameter(it.node) && it.access == Access::Declare;
    match renamed.flat_map(|it| script.all_of(it)).find(is_other) {
        Some(other) => {
            let place = script.document.location(other.node.start_byte());
            refuse!("{place} has the same variable, but may mean something else by it")
        }
        None => Ok(()),
    }
}

/// As in `Point { x, y: 1 }` among a Rust macro's tokens.
fn is_shorthand_token(document: &Document<'_>, node: Node<'_>) -> bool {
    let [before, after] = [node.prev_sibling(), node.next_sibling()].map(|it| it.map_or("", |it| it.kind()));
    let braces = node.parent().filter(|it| it.kind() == "token_tree" && document.of(*it).starts_with('{'));
    is_in("{ ,", before)
        && is_in(", }", after)
        && braces.and_then(|it| it.prev_sibling()).is_some_and(|it| document.of(it).starts_with(char::is_uppercase))
}

pub fn is_in_class_body(node: Node<'_>) -> bool {
    ancestors(node)
        .find(|it| matches!(it.kind(), "class_definition" | "function_definition"))
        .is_some_and(|it| it.kind() == "class_definition")
}

/// Whether it is a parameter of a Python function that makes attributes of its variables.
pub fn is_stored_parameter(document: &Document<'_>, node: Node<'_>) -> bool {
    let function = ancestors(node).take(4).find(|it| it.kind() == "function_definition").filter(|_| is_parameter(node));
    function.map(|it| document.of(it)).is_some_and(|text| text.contains("locals()") && stores_by_name(text))
}

fn stores_by_name(code: &str) -> bool {
    code.contains("setattr(") || code.contains("__dict__")
}

/// Also one of a signature without a body.
fn is_parameter(node: Node<'_>) -> bool {
    node.parent()
        .is_some_and(|parent| parent.kind().contains("parameter") && parent.child_by_field_name("type") != Some(node))
}
