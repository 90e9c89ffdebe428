//! What TypeScript knows by the order of statements, and a function's border would hide from it.

use codegraph_index::View;
use codegraph_navigate::{ancestors, children, descendants, mentions};
use codegraph_tools::text::signature;
use tree_sitter::Node;

use super::{Exit, Flow, Selection};
use crate::script::{Access, Script, Use, has_token, holds, is_field, is_function};
use crate::words::is_in;
use crate::{Result, refuse};

/// The members that most often tell a union's alternatives apart, and so narrow those that are unpacked with them.
const TAGS: &str = "error success ok done kind type";

impl<'a> Selection<'a> {
    /// Gives the variables that must be passed in with the type that they have been narrowed to.
    pub fn check_narrowing(&self, flow: &Flow<'a>) -> Result<Vec<&'a str>> {
        let (script, mut passed) = (self.script, Vec::new());
        let inside: Vec<_> = self.statements.iter().flat_map(|&it| descendants(it, |_| true)).collect();
        for (test, path) in self.narrowed_paths().into_iter().filter(|it| it.0.start_byte() < self.lines.start) {
            let variable = self.variable(path);
            // Inside another function, a variable stays narrowed only if nothing can change it.
            let is_constant = variable.is_some_and(|it| {
                script.is_const(it)
                    || it.scope.is_some_and(is_function)
                        && script.all_of(it).all(|it| {
                            it.access == Access::Read
                                || it.access == Access::Declare
                                    && ancestors(it.node).all(|it| it.kind() != "variable_declaration")
                        })
            });
            let is_constant = is_constant && variable.is_none_or(|it| !self.is_unpacked_with_tag(it));
            let is_outer = variable.is_none() && !holds(&self.function.byte_range(), test);
            if is_constant || is_outer || !inside.iter().any(|&it| self.relies_on(it, path)) {
                continue;
            }
            let is_passable = |it: &&Use<'a>| {
                let is_unchanged = script.all_of(it).all(|it| it.access == Access::Read || !self.holds(it.node));
                let is_captured = |it: &Use<'_>| self.holds(it.node) && !self.own_nodes.contains(&it.node);
                script.is_steady(it) && is_unchanged && !script.all_of(it).any(is_captured)
            };
            match variable.filter(is_passable) {
                Some(variable) => passed.extend((!passed.contains(&variable.name)).then_some(variable.name)),
                None => return self.refuse_narrowed(test, path),
            }
        }
        self.check_added_members()?;
        let kept = self.kept_assignment().map(|it| it.0);
        if let Some(&(test, path)) = self.narrowed_for_later().iter().find(|it| Some(it.0) != kept) {
            return self.refuse_narrowed(test, path);
        }
        if let Some(&field) = self.initialised_fields().iter().find(|&&it| Some(it) != kept) {
            refuse!("the checker wants the constructor to assign `{}` itself", script.of(field));
        }
        let is_followed = |variable: &&Use<'a>| {
            let Some(holder) = self.declarator(variable) else { return false };
            let (written, value) = (holder.child_by_field_name("type"), holder.child_by_field_name("value"));
            let is_written = script
                .all_of(variable)
                .any(|it| it.access != Access::Read && self.holds(it.node) && Some(it.node) != kept);
            let is_read_later = script.all_of(variable).any(|it| it.reads() && !self.holds(it.node));
            match (written, value) {
                (None, value) => value.is_none_or(|it| matches!(script.of(it), "[]" | "null" | "undefined")),
                (Some(written), None) => {
                    is_written
                        && is_read_later
                        && holds(&self.function.byte_range(), holder)
                        && !script.of(written).ends_with("| undefined")
                        && script.of(written) != ": any"
                }
                (Some(_), Some(_)) => false,
            }
        };
        if let Some(it) = flow.parameters.iter().chain(&flow.overwritten).chain(&flow.results).find(is_followed) {
            refuse!("the checker follows the assignments to `{}` to know its type or that it has a value", it.name);
        }
        Ok(passed)
    }

    fn refuse_narrowed<T>(&self, test: Node<'_>, path: Node<'_>) -> Result<T> {
        refuse!(
            "the type of `{}` is narrowed at {}, which would not hold across a function",
            self.script.of(path),
            self.at(test)
        )
    }

    /// The two sides of a last assignment that the checker must see in the old function. The new one gives its value.
    pub fn kept_assignment(&self) -> Option<(Node<'a>, Node<'a>)> {
        let last = self.last().named_child(0).filter(|it| it.kind() == "assignment_expression")?;
        let (left, right) = (last.child_by_field_name("left")?, last.child_by_field_name("right")?);
        let is_plain = left.kind() == "identifier"
            || left.child_by_field_name("object").is_some_and(|it| it.kind() == "this")
                && left.kind() == "member_expression";
        let is_local = self.variable(left).and_then(|it| self.declarator(it)).is_some_and(|it| self.holds(it));
        let is_unset = self
            .variable(left)
            .and_then(|it| self.declarator(it))
            .is_some_and(|it| it.child_by_field_name("value").is_none());
        let is_possible = self.script.is_typed
            && self.exit == Exit::End
            && self.last().kind() == "expression_statement"
            && is_plain
            && !is_local;
        let is_narrowing = || self.narrowed_for_later().iter().any(|it| it.0 == left);
        let is_due = || match takes_type_from_context(right) {
            false => is_unset || is_narrowing() || self.initialised_fields().contains(&left),
            true => {
                !is_narrowing()
                    && self.written_type(left).is_some()
                    && (is_unset || self.initialised_fields().contains(&left))
            }
        };
        (is_possible && is_due()).then_some((left, right))
    }

    /// Each test that may be felt after itself, with each variable or member whose type it may narrow.
    fn narrowed_paths(&self) -> Vec<(Node<'a>, Node<'a>)> {
        let (script, mut all) = (self.script, Vec::new());
        // What has been tested so far, felt later or not.
        let mut tested = Vec::new();
        for test in script.tests(self.function) {
            let Some(parent) = test.parent() else { continue };
            let statement = ancestors(test).find(|it| it.kind().ends_with("_statement")).unwrap_or(test);
            let is_jump = |it: &Node<'_>| {
                matches!(it.kind(), "return_statement" | "throw_statement" | "continue_statement" | "break_statement")
                    || it.kind() == "expression_statement"
                        && ["exit(", "fail(", "throw"].iter().any(|word| script.of(*it).contains(word))
            };
            let is_around = |it: Node<'_>| holds(&it.byte_range(), self.statements[0]);
            let mut paths = subjects(script, test);
            let implied: Vec<_> = paths.iter().flat_map(|&it| self.implied_by(it)).collect();
            paths.extend(implied.iter().map(|it| it.1));
            let is_felt = match parent.kind() {
                "assignment_expression" => {
                    paths = descendants(test, |it| it.kind().contains("pattern") && !is_path(test));
                    paths.retain(|&it| it == test || !is_path(test) && script.uses_in(it.byte_range()).len() == 1);
                    // One that happens on some paths only leaves the type as wide as it was, unless it was narrow.
                    let is_narrow = |it: &Node<'a>| {
                        tested.contains(&script.of(*it))
                            || self
                                .variable(*it)
                                .and_then(|it| self.declarator(it))
                                .is_some_and(|it| it.child_by_field_name("type").is_some())
                    };
                    statement.parent().is_some_and(is_around) || paths.iter().any(is_narrow)
                }
                "augmented_assignment_expression" => {
                    paths =
                        Vec::from_iter(["??=", "||=", "&&="].iter().any(|it| has_token(parent, it)).then_some(test));
                    true
                }
                "binary_expression" | "ternary_expression" => is_around(parent),
                "expression_statement" | "while_statement" | "do_statement" => true,
                _ => is_around(parent) || descendants(statement, |it| !is_function(it)).iter().any(is_jump),
            };
            tested.extend(paths.iter().map(|&it| script.of(it)));
            let own = paths.into_iter().map(|path| (test, path));
            all.extend(
                own.chain(implied)
                    .filter(|it| (is_felt || it.0 != test && self.holds(it.0)) && !self.has_one_type(it.1)),
            );
        }
        // A variable of a union has the type of its first value until it is assigned to.
        for holder in descendants(self.function, |_| true).into_iter().filter(|it| it.kind() == "variable_declarator") {
            let [name, written, value] = ["name", "type", "value"].map(|it| holder.child_by_field_name(it));
            let is_narrowing = written.is_some_and(|it| script.of(it).contains('|'))
                && value.is_some_and(|it| !matches!(script.of(it), "null" | "undefined"));
            all.extend(value.zip(name).filter(|it| is_narrowing && is_path(it.1)));
        }
        all
    }

    /// What else a test of a constant narrows, each with what ties the two: its condition, or its pattern.
    fn implied_by(&self, path: Node<'a>) -> Vec<(Node<'a>, Node<'a>)> {
        let script = self.script;
        let Some(variable) = self.variable(path).filter(|it| script.is_const(it)) else { return Vec::new() };
        let holder = self.holder(path).filter(|it| it.child_by_field_name("type").is_none());
        match holder.map(|it| (it, it.child_by_field_name("value"))) {
            Some((_, Some(value)))
                if matches!(value.kind(), "unary_expression" | "binary_expression") || is_in(TAGS, variable.name) =>
            {
                let is_condition =
                    !["??", "||"].iter().any(|it| has_token(value, it)) || script.of(value).contains("==");
                subjects(script, value).into_iter().filter(|_| is_condition).map(|it| (value, it)).collect()
            }
            Some((pattern, None)) if pattern.kind() == "object_pattern" && is_in(TAGS, variable.name) => {
                children(pattern)
                    .into_iter()
                    .filter(|&it| self.variable(it).is_some())
                    .map(|it| (pattern, it))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn is_unpacked_with_tag(&self, variable: &Use<'a>) -> bool {
        let pattern = self.holder(variable.node).filter(|it| it.kind() == "object_pattern");
        pattern.is_some_and(|it| children(it).into_iter().any(|it| is_in(TAGS, self.script.of(it))))
    }

    /// `run.cancel = …` declares a member of the function `run`, but only in the scope that defines that.
    fn check_added_members(&self) -> Result<()> {
        let targets = descendants(self.function, |_| true).into_iter().filter(|&it| is_assigned(it));
        for target in targets {
            let holder = target.child_by_field_name("object").and_then(|it| self.holder(it));
            let value = holder
                .filter(|it| it.child_by_field_name("type").is_none())
                .map(|it| it.child_by_field_name("value").unwrap_or(it));
            if value.is_some_and(|it| is_function(it) && self.holds(it) != self.holds(target)) {
                refuse!("{} gives a function a member, which must be done beside its definition", self.at(target));
            }
        }
        Ok(())
    }

    /// Refuses lines that call a function that never returns, since a new one around it would not say so.
    pub fn check_endings(&self, view: &View) -> Result<()> {
        let known = mentions(view, self.script.document);
        let calls = self.own_nodes.iter().filter(|it| self.script.is_typed && it.kind() == "expression_statement");
        for callee in calls.filter_map(|it| it.named_child(0)?.child_by_field_name("function")) {
            let called = known.range(callee.byte_range()).next_back().map_or(&[][..], |it| it.1.targets());
            if self.script.of(callee) == "process.exit"
                || called.iter().any(|&it| signature(view, it, usize::MAX).ends_with(": never"))
            {
                refuse!("the checker knows that the call at {} never returns", self.at(callee));
            }
        }
        Ok(())
    }

    /// What the lines narrow and the code after them relies on.
    fn narrowed_for_later(&self) -> Vec<(Node<'a>, Node<'a>)> {
        let mut after = descendants(self.function, |_| true);
        after.retain(|it| it.start_byte() >= self.lines.end && self.exit != Exit::Final);
        let mut all = self.narrowed_paths();
        all.retain(|&(test, path)| {
            // A variable of the lines comes back with the type that it has at their end.
            let is_own = self
                .variable(path)
                .is_some_and(|it| self.script.all_of(it).any(|it| it.access == Access::Declare && self.holds(it.node)));
            self.own_nodes.contains(&test)
                && (!is_own || test.kind() == "object_pattern")
                && after.iter().any(|&it| self.relies_on(it, path))
        });
        all
    }

    /// Whether a node reads a path in a way that may need a narrow type.
    fn relies_on(&self, node: Node<'_>, path: Node<'_>) -> bool {
        let root = |it: Node<'_>| self.script.uses_in(it.byte_range()).first().map(|it| it.scope);
        is_path(node) && self.script.of(node) == self.script.of(path) && root(node) == root(path) && !is_assigned(node)
    }

    /// Whether a path is declared with a type that cannot be narrowed to one that allows more.
    fn has_one_type(&self, path: Node<'a>) -> bool {
        let script = self.script;
        let is_plain = |it: Node<'_>| {
            matches!(script.of(it), "number" | "string" | "boolean" | "any") || it.kind() == "array_type"
        };
        let is_evident = |it: Node<'_>| {
            matches!(
                it.kind(),
                "number" | "string" | "template_string" | "true" | "false" | "unary_expression" | "array" | "regex"
            ) || it.kind() == "binary_expression" && !["&&", "||", "??"].iter().any(|word| has_token(it, word))
                || it.kind() == "member_expression" && script.of(it).ends_with(".length")
        };
        let is_constant =
            path.child_by_field_name("object").is_some_and(|it| script.of(it).starts_with(char::is_uppercase))
                && path.child_by_field_name("property").is_some_and(|it| !script.of(it).contains(char::is_lowercase));
        let is_global = is_constant
            || self.variable(path).is_some_and(|it| {
                it.scope.is_none()
                    || it.scope == Some(script.root) && (self.declarator(it).is_none() || script.is_const(it))
            });
        is_global
            || self.holder(path).is_some_and(|it| match self.written_type(path) {
                Some(written) => is_plain(written) && !has_token(it, "?"),
                None => it.child_by_field_name("value").is_some_and(is_evident),
            })
    }

    /// The fields that the lines assign, if only a constructor may or if it must.
    fn initialised_fields(&self) -> Vec<Node<'a>> {
        let is_constructor = self.is_constructor();
        let is_due = |&target: &Node<'a>| {
            let name = self.script.of(target).trim_start_matches("this.");
            let is_parameter = || self.script.uses_in(self.function.byte_range()).iter().any(|it| it.name == name);
            // In TypeScript a field that its class does not declare is inherited.
            self.holder(target).map_or_else(is_parameter, |field| {
                has_token(field, "readonly")
                    || self.written_type(target).is_none() && field.child_by_field_name("value").is_none()
                    || field.child_by_field_name("value").is_none()
                        && !["?", "!", "declare"].iter().any(|it| has_token(field, it))
            })
        };
        let is_own = |it: &Node<'_>| {
            is_constructor && is_assigned(*it) && it.child_by_field_name("object").is_some_and(|it| it.kind() == "this")
        };
        self.own_nodes.iter().copied().filter(is_own).filter(is_due).collect()
    }

    pub fn written_type(&self, path: Node<'a>) -> Option<Node<'a>> {
        self.holder(path)?.child_by_field_name("type")?.named_child(0)
    }

    /// What declares a variable, or a field of `this`.
    fn holder(&self, path: Node<'a>) -> Option<Node<'a>> {
        let script = self.script;
        if let Some(variable) = self.variable(path) {
            return script.all_of(variable).find(|it| it.access == Access::Declare)?.node.parent();
        }
        let name = script.of(path).strip_prefix("this.")?;
        let method = ancestors(path).find(|&it| is_function(it) && it.kind() != "arrow_function")?;
        let members = children(method.parent().filter(|it| it.kind() == "class_body")?);
        members
            .into_iter()
            .find(|it| !is_function(*it) && it.child_by_field_name("name").is_some_and(|it| script.of(it) == name))
    }

    pub fn declarator(&self, variable: &Use<'a>) -> Option<Node<'a>> {
        self.holder(variable.node).filter(|it| it.kind() == "variable_declarator")
    }

    fn variable(&self, path: Node<'_>) -> Option<&'a Use<'a>> {
        self.script.uses_in(path.byte_range()).first().filter(|it| it.node == path)
    }
}

/// Whether an expression may get another type when nothing is expected of it.
pub fn takes_type_from_context(value: Node<'_>) -> bool {
    let is_shaped = |it: &Node<'_>| {
        is_function(*it)
            || matches!(it.kind(), "object" | "array" | "string" | "number")
            || it.kind() == "new_expression"
                && it.child_by_field_name("arguments").is_none_or(|it| it.named_child_count() == 0)
    };
    descendants(value, |it| it.kind() != "arguments").iter().any(is_shaped)
}

/// The variables and members whose types a condition may narrow.
fn subjects<'a>(script: &Script<'_>, test: Node<'a>) -> Vec<Node<'a>> {
    let part = |field| test.child_by_field_name(field);
    let has = |words: &[&str]| words.iter().any(|it| has_token(test, it));
    let inner = match test.kind() {
        "parenthesized_expression" | "non_null_expression" | "sequence_expression" => children(test),
        "unary_expression" if has(&["!", "typeof"]) => children(test),
        "binary_expression" if has(&["&&", "||", "??", "===", "!==", "==", "!="]) => children(test),
        "binary_expression" if has(&["in"]) => Vec::from_iter(part("right")),
        "binary_expression" if has(&["instanceof"]) => Vec::from_iter(part("left")),
        "assignment_expression" => children(test),
        // A function may be a type predicate, of an argument or of `this`.
        "call_expression" => {
            let is_asking = |it: &Node<'_>| [".is", ".has", "?."].iter().any(|word| script.of(*it).contains(word));
            let owner = part("function").filter(is_asking).and_then(|it| it.child_by_field_name("object"));
            part("arguments").map(children).into_iter().flatten().chain(owner).collect()
        }
        _ if is_path(test) && !script.of(test).ends_with(".length") || script.of(test).contains("?.") => {
            // A member may tell apart the types of what has it, and a chain with `?.` shows that each link is there.
            let links = if script.of(test).contains("?.") { usize::MAX } else { 2 };
            let chain = std::iter::successors(Some(test), |it| it.child_by_field_name("object")).take(links);
            return chain.filter(|it| is_path(*it) && it.kind() != "this").collect();
        }
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|it| subjects(script, it)).collect()
}

fn is_path(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "identifier"
            | "shorthand_property_identifier"
            | "shorthand_property_identifier_pattern"
            | "this"
            | "member_expression"
            | "subscript_expression"
    )
}

fn is_assigned(node: Node<'_>) -> bool {
    is_field(node, "left") && node.parent().is_some_and(|it| it.kind() == "assignment_expression")
}
