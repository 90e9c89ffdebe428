//! Strings by which a program may select the symbol.

use codegraph_navigate::{Document, Mentions, ancestors};
use tree_sitter::Node;

use super::audit::Audit;
use super::code::is_in_class_body;
use super::literals::{callee_name, function_around, keyword_of, looks_up_by_name};
use super::names::is_distinctive;
use super::strings::Quoted;
use crate::script::is_field;

/// Parts of the names of functions that take a member's name as a string, in lower case.
const REFLECTORS: [&str; 14] = [
    "attr", "patch", "spy", "stub", "mock", "property", "getter", "caller", "pick", "omit", "reflect", "byname",
    "send", "invoke",
];

impl Audit<'_> {
    pub(super) fn may_select(&self, quoted: &Quoted<'_>, mentions: &Mentions) -> bool {
        let (group, &Quoted { document, literal, before, after, .. }) = (self.group, quoted);
        let is_qualified = (before.len() > 1 || after.len() > 1)
            && (is_distinctive(group.name) || self.has_module_values() && before.ends_with(['.', ':']));
        let is_reflected = quoted.is_path()
            && (is_qualified || quoted.statement.starts_with("__") || self.is_reflective(document, literal));
        if !document.text[quoted.at..].starts_with(group.name) {
            // In another letter case, a word like "user" is far more often a key than the class `User`.
            return is_reflected || quoted.is_exact() && group.is_function();
        }
        // The keys of plain data are looked up in more ways than can be told.
        let has_keys = group.shapes.as_ref().is_some_and(|it| group.ids.iter().any(|&id| it.is_literal(id)));
        let is_dumped = has_keys && after.trim_start_matches(['"', '\'', '\\']).starts_with(':');
        is_dumped
            || quoted.is_exact() && (has_keys || !self.knows_reflection())
            || !group.is_local()
                && (is_reflected || quoted.is_exact() && self.may_be_looked_up(document, mentions, literal))
    }

    /// Whether a string that is exactly the name may be carried to where it selects the symbol.
    fn may_be_looked_up(&self, document: &Document<'_>, mentions: &Mentions, literal: Node<'_>) -> bool {
        let group = self.group;
        let function = function_around(literal).filter(|it| it.kind() == "function_definition");
        // A function that nothing calls is likely reached by its name, but a module's export only through the whole module.
        let is_suspect = || {
            (is_distinctive(group.name) || group.is_member && group.is_unused())
                && (group.is_member || group.family != "javascript" || group.is_in_namespace())
        };
        self.look_ups.is_searched
            || self.has_module_values() && group.is_function() && is_suspect()
            || (group.is_member || is_distinctive(group.name))
                && function.is_some()
                && looks_up_by_name(document, function)
            || group.is_member && self.has_module_values() && group.is_passed_to_look_up(document, mentions, literal)
    }

    /// Whether a string stands where it could select a member or a module's name.
    fn is_reflective(&self, document: &Document<'_>, literal: Node<'_>) -> bool {
        let group = self.group;
        let around = || ancestors(literal).skip(1).take(3);
        let callee = around().find_map(|it| {
            it.child_by_field_name("function").or(it.child_by_field_name("method")).or(it.child_by_field_name("name"))
        });
        let is_reflector = |name: &str| REFLECTORS.iter().any(|part| name.to_lowercase().contains(part));
        // Python's take each name as an argument of its own.
        let is_passed = match around().take(2).find(|it| it.kind() == "argument_list") {
            Some(list) if group.family == "python" && literal.parent().is_none_or(|it| it.kind() != "list") => {
                is_reflector(callee_name(document, list)) || callee.is_some_and(|it| document.of(it).contains("patch"))
            }
            _ if group.family == "python" => callee.is_some_and(|it| document.of(it).to_lowercase().contains("mock")),
            _ => callee.is_some_and(|it| is_reflector(document.of(it))),
        };
        let parent = literal.parent().map_or("", |it| it.kind());
        let is_kept = around().nth(1).is_some_and(|it| !matches!(it.kind(), "argument_list" | "comparison_operator"));
        let is_listed = matches!(parent, "list" | "tuple" | "set" | "array" | "expression_list")
            && is_kept
            && match group.family {
                "javascript" => group.is_member,
                // Other files read what a class lists, too.
                "python" => {
                    group.is_member && is_in_class_body(literal)
                        || looks_up_by_name(document, document.root())
                            && (group.is_member || keyword_of(document, literal).is_none())
                }
                _ => false,
            };
        let is_key = is_field(literal, "index")
            || is_field(literal, "key")
            || parent == "literal_type"
            || literal.next_sibling().is_some_and(|it| it.kind() == "in");
        let code = function_around(literal).map_or(&*document.text, |it| document.of(it));
        let is_namespace = parent == "subscript_expression"
            || ["globals()", "__dict__", "vars(", "state__("].iter().any(|it| code.contains(it));
        is_passed
            || is_listed
            || around().any(|it| {
                it.kind() == "attribute_item"
                    || it.kind() == "annotation_argument_list"
                    || it.kind() == "attribute" && group.family != "python"
            })
            || group.family == "javascript" && group.is_member && is_key
            || is_namespace && (is_key || parent == "subscript")
            || is_distinctive(group.name) && !self.knows_reflection()
    }

    /// In other languages any string that is the name may select it.
    fn knows_reflection(&self) -> bool {
        matches!(self.group.family, "python" | "javascript" | "rust" | "go")
    }
}
