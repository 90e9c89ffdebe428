//! The old name in a string: one that follows it, one that may mean it, or just text.

use codegraph_facts::{EdgeKind, NodeKind};
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, Mentions, ancestors, is_word_char, locals};
use codegraph_query::Role;
use codegraph_query::relations::members;
use tree_sitter::Node;

use super::audit::{Audit, Verdict};
use super::examples::Examples;
use super::literals::{callee_name, is_message, is_no_key, is_test_title, keyword_of};
use super::names::is_distinctive;
use crate::hierarchy::lineage;
use crate::script::{is_docstring, is_field, is_in_module};
use crate::words::is_in;

const MAY_NAME: Verdict = Verdict::Doubt("a string that may name it");

/// One place where a string holds the name.
pub struct Quoted<'a> {
    pub document: &'a Document<'a>,
    pub at: usize,
    pub literal: Node<'a>,
    /// The string's text around the name.
    pub before: &'a str,
    pub after: &'a str,
    pub statement: &'a str,
}

impl<'a> Quoted<'a> {
    /// `node` is the smallest one around the name.
    pub fn new(document: &'a Document<'a>, node: Node<'a>, at: usize, name: &str) -> Self {
        let literal = ancestors(node).take_while(|it| it.kind().contains("string")).last().unwrap_or(node);
        let statement = ancestors(node).find(|it| it.kind().ends_with("statement")).map_or("", |it| document.of(it));
        let (before, after) = (&document.text[node.start_byte()..at], &document.text[at + name.len()..node.end_byte()]);
        Self { document, at, literal, before, after, statement }
    }

    /// Whether the string is the name and nothing else.
    pub fn is_exact(&self) -> bool {
        self.rest().next().is_none()
    }

    /// Whether it is the name with at most some qualifiers.
    pub fn is_path(&self) -> bool {
        self.rest().all(|c| is_word_char(c) || ".:".contains(c))
    }

    fn rest(&self) -> impl Iterator<Item = char> {
        [self.before, self.after].into_iter().flat_map(|part| part.trim_matches(['"', '\'', '`']).chars())
    }
}

impl Audit<'_> {
    pub(super) fn judge_string(
        &self,
        quoted: &Quoted<'_>,
        mentions: &Mentions,
        is_bound_here: bool,
        examples: Option<&Examples>,
    ) -> Option<Verdict> {
        let (group, &Quoted { document, at, literal, .. }) = (self.group, quoted);
        let statement = ancestors(literal).find(|it| it.kind().ends_with("statement"));
        if group.family == "python" && statement.is_some_and(is_docstring) {
            self.judge_prose(document, at, examples)
        } else if self.is_text(document, literal) {
            None
        } else if quoted.statement.starts_with("__all__") {
            self.judge_export(document, mentions, is_bound_here)
        } else if is_bound_here && self.is_own_label(quoted) || self.is_import_path(quoted) || self.is_in_repr(quoted) {
            Some(Verdict::Rename)
        } else {
            let is_spelled_alike = document.text[at..].starts_with(group.name);
            let may_mean = || {
                self.is_placeholder(quoted)
                    || self.may_be_printed(quoted)
                    || self.is_annotation(quoted, is_bound_here)
                    || self.is_generated_code(document, at) && keyword_of(document, literal) != Some("match")
            };
            (self.may_select(quoted, mentions) || is_spelled_alike && may_mean()).then_some(MAY_NAME)
        }
    }

    /// Whether the string is known to be something other than a name in code.
    fn is_text(&self, document: &Document<'_>, literal: Node<'_>) -> bool {
        let group = self.group;
        let names_parameters = |list: Node<'_>| {
            list.kind() == "argument_list"
                && list.named_child(0) == Some(literal)
                && callee_name(document, list) == "parametrize"
        };
        is_field(literal, "source")
            || literal.parent().is_some_and(|it| matches!(it.kind(), "import_spec" | "preproc_include"))
            || group.is_member && literal.parent().is_some_and(names_parameters)
            || group.family == "javascript" && group.is_member && is_no_key(document, literal)
            || matches!(group.family, "python" | "javascript") && is_test_title(document, literal)
            || is_message(document, literal)
    }

    /// What `__all__` lists without the file binding it comes from an `import *` or from `__getattr__`.
    fn judge_export(&self, document: &Document<'_>, mentions: &Mentions, is_bound_here: bool) -> Option<Verdict> {
        let group = self.group;
        let mut known = document.places_of(group.name).filter_map(|at| mentions.get(&at));
        match is_bound_here {
            true => Some(Verdict::Rename),
            _ if group.is_member || group.is_local() => None,
            _ if self.defines_rival(document) || known.any(|it| it.kind == EdgeKind::Imports) => None,
            _ if self.is_unique && document.text.contains("import *") => Some(Verdict::Rename),
            _ => Some(MAY_NAME),
        }
    }

    /// `TypeVar("T")` and its kin repeat the name that they are assigned to, and a JavaScript error that of its class.
    fn is_own_label(&self, quoted: &Quoted<'_>) -> bool {
        let (group, literal) = (self.group, quoted.literal);
        quoted.is_exact()
            && (group.is_printed_type() && quoted.statement.starts_with("this.name = ")
                || group.family == "python"
                    && quoted.statement.split('=').next().is_some_and(|it| it.trim() == group.name)
                    && literal.prev_named_sibling().is_none()
                    && literal.parent().is_some_and(|it| it.kind() == "argument_list"))
    }

    /// As in `"shop.till.Till"`, which Python's frameworks import.
    fn is_import_path(&self, quoted: &Quoted<'_>) -> bool {
        let (group, view) = (self.group, self.group.view);
        let module = quoted.before.strip_suffix(['.', ':']).filter(|it| it.contains('.') && quoted.is_path());
        let has_it = |module: &str| group.ids.iter().any(|&id| is_at_top(view, id) && is_in_module(view, id, module));
        let is_file_name = || is_in("json yaml toml csv html xml txt log py", group.name);
        group.family == "python" && module.is_some_and(has_it) && !is_file_name()
    }

    /// Whether it is the name of a Python class as its `__repr__` gives it, be that written out or looked up.
    fn is_in_repr(&self, quoted: &Quoted<'_>) -> bool {
        let (group, view) = (self.group, self.group.view);
        let is_about_repr = || {
            let code = ancestors(quoted.literal).find(|it| it.kind() == "function_definition");
            code.map_or(quoted.statement, |it| quoted.document.of(it)).contains("repr")
        };
        let (opening, closing) = match (quoted.before, quoted.after) {
            _ if group.family != "python" || !group.is_printed_type() || !self.is_unique => return false,
            (before, after) if before.ends_with('<') && after.starts_with([' ', '(', '.']) => ("<", ""),
            ("", after) if after.starts_with('(') && is_about_repr() => ("", "("),
            _ => return false,
        };
        let mut methods = lineage(view, group.ids[0]).into_iter().flat_map(|it| members(view, it));
        let Some(method) = methods.find(|&it| view.name(it) == "__repr__") else { return false };
        let (symbol, home) = (view.symbol(method), Document::open(view, view.node(method).file));
        home.is_ok_and(|home| {
            let code = &home.text[home.lines_of(symbol)];
            [group.name, "{self.__class__.__name__}", "{type(self).__name__}"]
                .iter()
                .any(|name| ['"', '\''].iter().any(|quote| code.contains(&format!("{quote}{opening}{name}{closing}"))))
        })
    }

    /// As in `"{name}"` or `"{it.name}"`, unless that is a variable.
    fn is_placeholder(&self, quoted: &Quoted<'_>) -> bool {
        let (group, &Quoted { document, at, before, after, .. }) = (self.group, quoted);
        let is_braced = before.ends_with(['{', '.']) && after.starts_with(['}', ':']);
        match group.family {
            "javascript" => false,
            "python" => is_braced && before.ends_with('.'),
            "rust" => {
                (is_braced || after.starts_with('$'))
                    && !group.is_member
                    && locals::binding_of(document, at..at + group.name.len()).is_none()
            }
            _ => is_braced,
        }
    }

    /// Whether it stands as the name of a type does in what a program prints.
    fn may_be_printed(&self, quoted: &Quoted<'_>) -> bool {
        let &Quoted { before, after, .. } = quoted;
        // A traceback ends with the type's name and a colon.
        let is_raised = after.starts_with(':') && is_distinctive(self.group.name);
        let is_expected =
            || is_distinctive(self.group.name) && Role::of_file(self.group.view, quoted.document.file.id) == Role::Test;
        let is_pattern =
            before.ends_with("\\.") || before.ends_with('|') || before.ends_with('(') && after.starts_with('|');
        self.group.is_printed_type()
            && (quoted.is_path()
                || is_raised
                || is_expected()
                || after.starts_with(['(', '{', '['])
                || after.starts_with(" {")
                || after.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_uppercase))
                || before.ends_with('<')
                || is_pattern
                || before.strip_suffix('.').or(before.strip_suffix("::")).is_some_and(|it| it.ends_with(is_word_char)))
    }

    fn is_annotation(&self, quoted: &Quoted<'_>, is_bound_here: bool) -> bool {
        !self.group.is_member
            && self.group.family == "python"
            && ancestors(quoted.literal).any(|it| it.kind() == "type")
            && !quoted.statement.contains("Literal")
            && (is_bound_here || !self.defines_rival(quoted.document))
    }

    /// A file that defines a namesake means that one.
    fn defines_rival(&self, document: &Document<'_>) -> bool {
        let (group, view) = (self.group, self.group.view);
        group.named(group.name).into_iter().any(|id| view.node(id).file == document.file.id && is_at_top(view, id))
    }

    /// Whether the name stands in a string as it would in a template, or in code that the program writes and runs.
    fn is_generated_code(&self, document: &Document<'_>, at: usize) -> bool {
        let group = self.group;
        let (before, after) = (&document.text[..at], &document.text[at + group.name.len()..]);
        let receiver = before.strip_suffix('.').filter(|it| it.ends_with(|c| is_word_char(c) || ")]}".contains(c)));
        if group.family == "rust" {
            // As in the name of a type that a function defines.
            return before.ends_with("::") && after.starts_with("::");
        } else if group.family == "go" {
            // Templates and interpreters reach what is exported by reflection.
            let is_in_template = before.ends_with('.') && before.rfind("{{") > before.rfind("}}");
            let is_run = self.look_ups.is_searched && (receiver.is_some() || after.starts_with('('));
            return group.is_member && group.name.starts_with(char::is_uppercase) && (is_in_template || is_run);
        }
        matches!(group.family, "python" | "javascript")
            && !group.is_local()
            && if group.is_member {
                receiver.is_some()
            } else {
                let module = receiver.and_then(|it| it.rsplit("\\n").next()?.rsplit(|c| !is_word_char(c)).next());
                let home = group.view.path(group.view.node(group.ids[0]).file);
                let line = before.rsplit(['\n', '"', '\'', '`', ';']).next().unwrap_or_default().trim_start();
                is_distinctive(group.name) && after.starts_with('(')
                    || module.is_some_and(|module| home.split(['/', '.']).any(|part| part == module))
                    || line.starts_with("from ") && line.contains(" import ")
                    || line.starts_with("import ")
            }
    }
}

pub(super) fn is_at_top(view: &View, id: NodeId) -> bool {
    view.parent(id).is_some_and(|it| view.node(it).kind == NodeKind::File)
}
