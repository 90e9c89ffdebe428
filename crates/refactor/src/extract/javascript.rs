//! Writes the new function and its call in JavaScript or TypeScript.
//!
//! It goes to the top level where it can. Lines that use `this`, a variable that a closure shares, or one whose type is
//! not written down, become an arrow function in their own place, which sees those as they are.

use codegraph_navigate::{ancestors, children, descendants};
use tree_sitter::Node;

use super::{Flow, Selection};
use crate::change::{Draft, Piece};
use crate::script::{Access, Use, holds, is_field};
use crate::{Result, refuse};

pub fn write(selection: &Selection<'_>, flow: &Flow<'_>, name: &str, _: bool, draft: &mut Draft) -> Result<()> {
    let (script, first, end) = (selection.script, selection.statements[0], selection.script.terminator());
    let all: Vec<_> = selection.statements.iter().flat_map(|&it| descendants(it, |_| true)).collect();
    if all.iter().any(|it| it.kind() == "super" && is_field(*it, "function")) {
        refuse!("a constructor must call `super` itself");
    }
    if script.is_typed {
        check_types(selection, flow, &all)?;
    }
    let returned = result_type(selection)?;
    let types = |list: &[Use<'_>]| list.iter().map(|it| written_type(selection, it)).collect::<Option<Vec<_>>>();
    let is_bound = all.iter().any(|it| {
        matches!(it.kind(), "this" | "super" | "meta_property" | "private_property_identifier" | "this_type")
    });
    let may_be_private = script.is_typed
        && ancestors(first).any(|it| {
            it.kind() == "class_body" && ["private ", "protected "].iter().any(|word| script.of(it).contains(word))
        });
    let signature = types(&flow.parameters).zip(types(&flow.overwritten)).filter(|_| {
        !flow.needs_closure && !is_bound && !may_be_private && returned.is_none_or(|it| is_global(selection, it))
    });

    let is_declared =
        |it: &&Use<'_>| script.all_of(it).any(|it| it.access == Access::Declare && selection.holds(it.node));
    let (declared, assigned): (Vec<&Use<'_>>, Vec<_>) = flow.results.iter().partition(is_declared);
    if let Some(it) = declared.iter().find(|it| it.node.kind() == "type_identifier" || it.scope != first.parent()) {
        refuse!("`{}` is declared in the lines for use outside them, and is no variable of their block", it.name);
    }
    // An arrow function assigns to the outer variables itself.
    let results = if signature.is_some() { [&declared[..], &assigned[..]].concat() } else { declared.clone() };
    if !declared.is_empty() && results.len() > declared.len() {
        refuse!(
            "the lines both declare `{}` and assign to `{}`; choose lines that do one of these",
            declared[0].name,
            assigned[0].name
        );
    }
    let names = results.iter().map(|it| it.name).collect::<Vec<_>>().join(", ");
    let packed = if results.len() > 1 { format!("{{ {names} }}") } else { names };

    let (old, step) = (script.margin(first), selection.step());
    let (keyword, wait) = if selection.is_async() { ("async ", "await ") } else { ("", "") };
    let annotation = returned.map_or(String::new(), |it| script.of(it).to_owned());
    let (outer, head, arguments) = match &signature {
        Some((parameters, overwritten)) => {
            let typed = |(variable, written): (&Use<'_>, &String)| format!("{}{written}", variable.name);
            let locals: String =
                flow.overwritten.iter().zip(overwritten).map(|it| format!("{step}let {}{end}\n", typed(it))).collect();
            let list = flow.parameters.iter().zip(parameters).map(typed).collect::<Vec<_>>().join(", ");
            (
                "",
                format!("{keyword}function {name}({list}){annotation} {{\n{locals}"),
                flow.parameters.iter().map(|it| it.name).collect(),
            )
        }
        None => (old, format!("{old}const {name} = {keyword}(){annotation} => {{\n"), Vec::new()),
    };
    let mut definition: Vec<Piece> = vec![head.into()];
    definition.extend(script.reindent(selection.lines.clone(), old, &format!("{outer}{step}")));
    definition.extend((!results.is_empty()).then(|| format!("{outer}{step}return {packed}{end}\n").into()));
    definition.push(if signature.is_some() { "}\n\n".to_owned() } else { format!("{old}}}{end}\n") }.into());
    let at =
        if signature.is_some() { script.lines_of(first_overload(selection))?.start } else { selection.lines.start };
    draft.replace(script.path(), at..at, definition);

    let call = format!("{wait}{name}({})", arguments.join(", "));
    let is_reassigned =
        |it: &&Use<'_>| script.all_of(it).any(|it| it.access != Access::Read && !selection.holds(it.node));
    let statement = match (&results[..], declared.is_empty()) {
        ([], _)
            if selection.has("return_statement")
                || super::flow::always_leaves(selection.statements[selection.statements.len() - 1]) =>
        {
            format!("return {call}")
        }
        ([], _) => call,
        ([_], true) => format!("{packed} = {call}"),
        (_, true) => format!("{}({packed} = {call})", if end.is_empty() { ";" } else { "" }),
        _ => format!("{} {packed} = {call}", if declared.iter().any(is_reassigned) { "let" } else { "const" }),
    };
    draft.replace(script.path(), selection.lines.clone(), [format!("{old}{statement}{end}\n").into()]);
    Ok(())
}

/// Nothing may stand between a function and its overloads.
fn first_overload<'a>(selection: &Selection<'a>) -> Node<'a> {
    let is_signature =
        |it: &Node<'_>| it.child_by_field_name("declaration").unwrap_or(*it).kind() == "function_signature";
    let (script, own) = (selection.script, selection.script.top_statement(selection.function));
    children(script.root)
        .into_iter()
        .rev()
        .skip_while(|&it| it != own)
        .skip(1)
        .take_while(is_signature)
        .last()
        .unwrap_or(own)
}

/// The annotation for a function whose result its caller returns.
fn result_type<'a>(selection: &Selection<'a>) -> Result<Option<Node<'a>>> {
    let script = selection.script;
    let throws = !selection.has("return_statement")
        && super::flow::always_leaves(selection.statements[selection.statements.len() - 1]);
    if !script.is_typed || !selection.has("return_statement") && !throws {
        return Ok(None);
    }
    let written = selection.function.child_by_field_name("return_type");
    let is_shaped = |it: &Node<'_>| {
        it.kind() == "return_statement"
            && descendants(*it, |it| it.kind() != "arguments")
                .iter()
                .any(|it| matches!(it.kind(), "object" | "array" | "arrow_function" | "function_expression" | "string"))
    };
    let is_plain = |it: &Node<'_>| {
        it.kind() == "type_annotation"
            && selection.is_async() == crate::script::has_token(selection.function, "async")
            && !crate::script::has_token(selection.function, "*")
    };
    let is_expression = matches!(selection.function.kind(), "arrow_function" | "function_expression")
        || selection.function.parent().is_some_and(|it| it.kind() == "object");
    match written.filter(is_plain) {
        None if throws || (written.is_some() || is_expression) && selection.own_nodes.iter().any(is_shaped) => {
            refuse!("the type of what the lines return comes from around their function, and is not written there")
        }
        written => Ok(written),
    }
}

/// The annotation for a parameter, from its colon on.
fn written_type(selection: &Selection<'_>, variable: &Use<'_>) -> Option<String> {
    let script = selection.script;
    if !script.is_typed {
        return Some(String::new());
    }
    let holder = script.all_of(variable).find(|it| it.access == Access::Declare)?.node.parent()?;
    let is_variable = matches!(holder.kind(), "variable_declarator" | "required_parameter" | "optional_parameter");
    let value = holder.child_by_field_name("value");
    let written = match holder.child_by_field_name("type") {
        Some(written) if is_global(selection, written) => script.of(written),
        None if holder.parent().is_some_and(|it| !script.of(it).starts_with("const")) => match value?.kind() {
            "number" => ": number",
            "string" | "template_string" => ": string",
            _ => return None,
        },
        _ => return None,
    };
    let is_narrowed = !is_primitive(written)
        && tests(selection).iter().any(|it| {
            it.start_byte() < selection.lines.start
                && script.uses_in(it.byte_range()).iter().any(|it| it.is_same(variable))
        });
    let is_optional =
        holder.kind() == "optional_parameter" || holder.kind() == "variable_declarator" && value.is_none();
    let is_assigned_a_part = written.contains('|') && value.is_some();
    (is_variable && !(is_narrowed || is_optional || is_assigned_a_part)).then(|| written.to_owned())
}

fn is_assigned(node: Node<'_>) -> bool {
    is_field(node, "left") && node.parent().is_some_and(|it| it.kind() == "assignment_expression")
}

fn is_primitive(annotation: &str) -> bool {
    matches!(annotation.trim_start_matches([':', ' ']), "number" | "string" | "any")
}

fn is_global(selection: &Selection<'_>, written: Node<'_>) -> bool {
    let script = selection.script;
    let is_outside =
        |it: &Use<'_>| it.scope.is_none_or(|scope| scope == script.root || holds(&written.byte_range(), scope));
    script.uses_in(written.byte_range()).iter().all(is_outside)
        && !descendants(written, |_| true).iter().any(|it| it.kind() == "this_type")
}

/// What may narrow a type in the function: conditions, assignments and assertions.
fn tests<'a>(selection: &Selection<'a>) -> Vec<Node<'a>> {
    let outermost =
        ancestors(selection.function).filter(|&it| crate::script::is_function(it)).last().unwrap_or(selection.function);
    let narrows = |it: &Node<'_>| match it.parent().map_or("", |it| it.kind()) {
        "switch_statement" => is_field(*it, "value"),
        "assignment_expression" | "augmented_assignment_expression" => is_field(*it, "left"),
        "expression_statement" => it
            .child_by_field_name("function")
            .is_some_and(|it| ["assert", "invariant"].iter().any(|word| selection.script.of(it).contains(word))),
        _ => is_field(*it, "condition"),
    };
    descendants(outermost, |_| true).into_iter().filter(narrows).collect()
}

/// Refuses where the checker knows something by the order of statements that a function's border would hide from it.
fn check_types(selection: &Selection<'_>, flow: &Flow<'_>, all: &[Node<'_>]) -> Result<()> {
    let (script, lines) = (selection.script, &selection.lines);
    let is_path = |it: &Node<'_>| {
        matches!(it.kind(), "identifier" | "this" | "member_expression" | "subscript_expression")
            && !is_field(*it, "function")
    };
    let is_constant = |path: Node<'_>| {
        let variable = script.uses_in(path.byte_range()).first().filter(|_| path.kind() == "identifier");
        variable.is_some_and(|it| {
            script.all_of(it).all(|it| {
                it.access == Access::Read
                    || it.access == Access::Declare
                        && ancestors(it.node).any(|it| {
                            it.kind() == "lexical_declaration"
                                && script.of(it).starts_with("const")
                                && !crate::script::holds(&it.byte_range(), selection.statements[0])
                        })
            })
        })
    };
    let is_simple = |path: Node<'_>| {
        let variable = script.uses_in(path.byte_range()).first().filter(|_| path.kind() == "identifier");
        variable.is_some_and(|it| {
            it.scope.is_none_or(|scope| scope == script.root)
                || written_type(selection, it).is_some_and(|it| is_primitive(&it))
        })
    };
    let after: Vec<_> = descendants(selection.function, |_| true)
        .into_iter()
        .filter(|it| it.start_byte() >= lines.end && is_path(it))
        .collect();
    for test in tests(selection) {
        let statement = ancestors(test).find(|it| it.kind().ends_with("_statement")).unwrap_or(test);
        let exits = || {
            descendants(statement, |_| true).iter().any(|it| {
                matches!(
                    it.kind(),
                    "return_statement"
                        | "throw_statement"
                        | "continue_statement"
                        | "break_statement"
                        | "assignment_expression"
                )
            })
        };
        let is_felt = holds(&statement.byte_range(), selection.statements[0])
            || statement.kind() == "expression_statement"
            || exits();
        let is_whole = |it: &Node<'_>| {
            is_path(it)
                && (!is_field(*it, "object")
                    || it.parent().is_some_and(|it| {
                        is_field(it, "function") || it.child_by_field_name("optional_chain").is_some()
                    }))
        };
        for path in descendants(test, |_| true).into_iter().filter(|it| is_felt && is_whole(it) && !is_simple(*it)) {
            let is_same = |it: &Node<'_>| is_path(it) && script.of(*it) == script.of(path) && !is_assigned(*it);
            let is_lost = match () {
                () if test.start_byte() < lines.start => !is_constant(path) && all.iter().any(is_same),
                () => selection.holds(test) && after.iter().any(is_same),
            };
            if is_lost {
                refuse!(
                    "the type of `{}` is narrowed at {}, which would not hold across a function",
                    script.of(path),
                    selection.at(test)
                );
            }
        }
    }
    let is_widened = |variable: &&Use<'_>| {
        let is_annotated = variable
            .node
            .parent()
            .is_some_and(|it| it.kind() == "variable_declarator" && it.child_by_field_name("type").is_some());
        is_annotated && script.all_of(variable).any(|it| it.access != Access::Read && !selection.holds(it.node))
    };
    if let Some(it) = flow.results.iter().find(is_widened) {
        refuse!("`{}` is assigned to later, and would lose the type that it is declared with", it.name);
    }
    let is_constructor =
        selection.function.child_by_field_name("name").is_some_and(|it| script.of(it) == "constructor");
    if is_constructor && all.iter().any(|it| is_assigned(*it) && script.of(*it).starts_with("this.")) {
        refuse!("the checker wants a constructor to assign the fields itself");
    }
    let is_unset = |variable: &&Use<'_>| {
        let holder = script
            .all_of(variable)
            .find(|it| it.access == Access::Declare)
            .and_then(|it| it.node.parent())
            .filter(|it| it.kind() == "variable_declarator");
        holder.is_some_and(|it| {
            it.child_by_field_name("value").is_none_or(|value| {
                it.child_by_field_name("type").is_none() && matches!(script.of(value), "[]" | "null" | "undefined")
            })
        })
    };
    if let Some(it) = flow.parameters.iter().chain(&flow.overwritten).chain(&flow.results).find(is_unset) {
        refuse!("the checker follows the assignments to `{}` to know its type or that it has a value", it.name);
    }
    Ok(())
}
