//! When a variable may change, and what TypeScript knows of its type.

use codegraph_navigate::{ancestors, descendants};
use tree_sitter::Node;

use super::{Access, Script, Use, is_field, is_function};
use codegraph_navigate::is_word_char;

impl<'a> Script<'a> {
    /// Whether only the function that has a variable changes it, so that no call can.
    pub fn is_steady(&self, variable: &Use<'a>) -> bool {
        let owner = |node| ancestors(node).find(|&it| is_function(it));
        let mut changes = self.all_of(variable).filter(|it| matches!(it.access, Access::Write | Access::Update));
        changes.all(|it| owner(it.node) == variable.scope.and_then(owner))
    }

    /// Whether a variable gets only one value.
    pub fn is_fixed(&self, variable: &Use<'a>) -> bool {
        let bindings: Vec<_> = self.all_of(variable).filter(|it| it.access != Access::Read).collect();
        let is_repeated = |it: &Use<'_>| {
            let mut around = ancestors(it.node).take_while(|&node| Some(node) != it.scope);
            around.any(|it| it.kind().starts_with("for_") || matches!(it.kind(), "while_statement" | "do_statement"))
        };
        match bindings[..] {
            [] => true,
            [only] => !is_repeated(only),
            _ => false,
        }
    }

    pub fn is_const(&self, variable: &Use<'a>) -> bool {
        self.all_of(variable).filter(|it| it.access == Access::Declare).any(|it| {
            let holder = ancestors(it.node)
                .skip(1)
                .find(|it| !it.kind().contains("pattern") && it.kind() != "variable_declarator");
            holder.and_then(|it| it.child_by_field_name("kind")).is_some_and(|it| it.kind() == "const")
        })
    }

    /// The type that a variable is declared with, if it still has just that type at a use.
    pub fn declared_type(&self, used: Node<'a>) -> Option<Node<'a>> {
        let variable =
            self.uses_in(used.byte_range()).first().filter(|_| self.is_typed && used.kind() == "identifier")?;
        let holder = self.all_of(variable).find(|it| it.access == Access::Declare)?.node.parent()?;
        let written = holder.child_by_field_name("type")?.named_child(0)?;
        let is_exact = holder.kind() == "required_parameter"
            || holder.kind() == "variable_declarator" && written.kind() == "predefined_type";
        (is_exact && !self.is_narrowed(used)).then_some(written)
    }

    /// Whether something before a use may have narrowed the variable's type.
    pub fn is_narrowed(&self, used: Node<'a>) -> bool {
        let is_same = |it: &Use<'_>| it.name == self.of(used) && it.node != used;
        let is_test =
            |it: &Node<'_>| it.start_byte() < used.start_byte() && self.uses_in(it.byte_range()).iter().any(is_same);
        self.is_typed && self.tests(used).iter().any(is_test)
    }

    /// What may narrow a type in the functions around a node: conditions, assignments and assertions.
    pub fn tests(&self, within: Node<'a>) -> Vec<Node<'a>> {
        let outermost = ancestors(within).filter(|&it| is_function(it)).last().unwrap_or(self.root);
        let narrows = |it: &Node<'_>| match it.parent().map_or("", |it| it.kind()) {
            "switch_statement" => is_field(*it, "value"),
            "for_in_statement" => it.prev_sibling().is_some_and(|it| it.kind() == "in"),
            "assignment_expression" | "augmented_assignment_expression" => is_field(*it, "left"),
            "binary_expression" => it.next_sibling().is_some_and(|it| matches!(it.kind(), "&&" | "||" | "??")),
            "expression_statement" => it
                .child_by_field_name("function")
                .is_some_and(|it| ["assert", "invariant"].iter().any(|word| self.of(it).contains(word))),
            _ => is_field(*it, "condition"),
        };
        descendants(outermost, |_| true).into_iter().filter(narrows).collect()
    }
}

/// Whether some use of `globals()` in Python code can care for a name.
pub fn may_be_in_globals(code: &str, name: &str) -> bool {
    // At the top level, `locals()` gives the same.
    let is_filled_in =
        code.contains("locals(") && [format!("%({name})"), format!("{{{name}}}")].iter().any(|it| code.contains(it));
    is_filled_in
        || code.split("globals()").skip(1).any(|rest| {
            let key = ["[f\"", "[f'", "[\"", "['"].iter().find_map(|opening| rest.strip_prefix(opening));
            let start = key.and_then(|key| key.split(|c| !is_word_char(c)).next());
            !rest.starts_with(".values()") && start.is_none_or(|start| name.starts_with(start))
        })
}
