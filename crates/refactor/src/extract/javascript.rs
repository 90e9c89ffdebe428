//! Writes the new function and its call in JavaScript or TypeScript.
//!
//! It goes to the top level where it can. Lines that use `this`, a variable that a closure shares, or one whose type is
//! not written down, become an arrow function in their own place, which sees those as they are.

use codegraph_navigate::{ancestors, children, descendants};
use tree_sitter::Node;

use super::flow::always_leaves;
use super::narrowing::takes_type_from_context;
use super::{Exit, Flow, Selection};
use crate::change::{Draft, Piece};
use crate::script::{Access, Use, has_token, holds, is_field, is_function};
use crate::{Result, refuse};

pub fn write<'a>(selection: &Selection<'a>, flow: &Flow<'a>, name: &str, _: bool, draft: &mut Draft) -> Result<()> {
    let (script, first, end) = (selection.script, selection.statements[0], selection.script.terminator());
    let all: Vec<_> = selection.statements.iter().flat_map(|&it| descendants(it, |_| true)).collect();
    if all.iter().any(|it| it.kind() == "super" && is_field(*it, "function")) {
        refuse!("a constructor must call `super` itself");
    }
    let narrowed = if script.is_typed { selection.check_narrowing(flow)? } else { Vec::new() };
    let (annotation, returned) = result_type(selection)?;
    let types = |list: &[Use<'_>]| list.iter().map(|it| written_type(selection, it)).collect::<Option<Vec<_>>>();
    let is_bound = all.iter().any(|it| {
        matches!(it.kind(), "this" | "super" | "meta_property" | "private_property_identifier" | "this_type")
    });
    let may_be_private = script.is_typed
        && ancestors(first).any(|it| {
            it.kind() == "class_body" && ["private ", "protected "].iter().any(|word| script.of(it).contains(word))
        });
    let needs_types_around =
        !narrowed.is_empty() || selection.yields() && script.is_typed || selection.kept_assignment().is_some();
    let signature = types(&flow.parameters).zip(types(&flow.overwritten)).filter(|_| {
        !(needs_types_around || flow.needs_closure || is_bound || may_be_private)
            && returned.is_none_or(|it| is_global(selection, it))
    });

    let is_declared =
        |it: &&Use<'_>| script.all_of(it).any(|it| it.access == Access::Declare && selection.holds(it.node));
    let (declared, assigned): (Vec<&Use<'_>>, Vec<_>) = flow.results.iter().partition(is_declared);
    if let Some(it) = declared.iter().find(|it| it.node.kind() == "type_identifier" || it.scope != first.parent()) {
        refuse!("`{}` is declared in the lines for use outside them, and is no variable of their block", it.name);
    }
    let is_widened = |it: &&&Use<'a>| {
        let holder = selection.declarator(it).filter(|it| it.child_by_field_name("type").is_none());
        let Some(value) = holder.and_then(|it| it.child_by_field_name("value")).filter(|_| script.is_typed) else {
            return false;
        };
        let is_text = |field| value.child_by_field_name(field).is_some_and(|it| it.kind() == "string");
        value.kind() == "member_expression" && script.of(value).starts_with(char::is_uppercase)
            || script.is_const(it)
                && (value.kind() == "string"
                    || script.of(value).starts_with("Symbol(")
                    || declared.len() > 1 && is_text("consequence") && is_text("alternative"))
    };
    if let Some(it) = declared.iter().find(is_widened) {
        refuse!("`{}` has the type of one value, which a function's result would widen; write its type", it.name);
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
    if let Some(it) = declared.first().filter(|_| selection.kept_assignment().is_some()) {
        refuse!("the lines both declare `{}` and end in an assignment that the checker must see", it.name);
    }
    let names = results.iter().map(|it| it.name).collect::<Vec<_>>().join(", ");
    let packed = if results.len() > 1 { format!("{{ {names} }}") } else { names };

    let (old, step) = (script.margin(first), selection.step());
    let (keyword, wait) = if selection.is_async() { ("async ", "await ") } else { ("", "") };
    let star = if selection.yields() { "*" } else { "" };
    let (outer, head, arguments) = match &signature {
        Some((parameters, overwritten)) => {
            let typed = |(variable, written): (&Use<'_>, &String)| format!("{}{written}", variable.name);
            let locals: String =
                flow.overwritten.iter().zip(overwritten).map(|it| format!("{step}let {}{end}\n", typed(it))).collect();
            let list = flow.parameters.iter().zip(parameters).map(typed).collect::<Vec<_>>().join(", ");
            (
                "",
                format!("{keyword}function{star} {name}({list}){annotation} {{\n{locals}"),
                flow.parameters.iter().map(|it| it.name).collect(),
            )
        }
        None => {
            let (aliases, mut list) = aliases(selection, name, &narrowed);
            let head = if selection.yields() {
                list.splice(
                    0..0,
                    receiver(selection, &all)?.filter(|_| script.is_typed).map(|it| format!("this: {it}")),
                );
                format!("function* ({}){annotation}", list.join(", "))
            } else {
                format!("{keyword}({}){annotation} =>", list.join(", "))
            };
            (old, format!("{aliases}{old}const {name} = {head} {{\n"), narrowed)
        }
    };
    let mut definition: Vec<Piece> = vec![head.into()];
    definition.extend(selection.body(&format!("{outer}{step}")));
    let last = selection.fallthrough().or(Some(packed.as_str()).filter(|it| !it.is_empty()));
    definition.extend(last.map(|it| format!("{outer}{step}return {it}{end}\n").into()));
    definition.push(if signature.is_some() { "}\n\n".to_owned() } else { format!("{old}}}{end}\n") }.into());
    let at =
        if signature.is_some() { script.lines_of(first_overload(selection))?.start } else { selection.lines.start };
    draft.replace(script.path(), at..at, definition);

    let call = match selection.yields() {
        true if is_bound => format!("yield* {name}.call({})", [&["this"], &arguments[..]].concat().join(", ")),
        true => format!("yield* {name}({})", arguments.join(", ")),
        false => format!("{wait}{name}({})", arguments.join(", ")),
    };
    let is_reassigned =
        |it: &&Use<'_>| script.all_of(it).any(|it| it.access != Access::Read && !selection.holds(it.node));
    let written = |it: &Use<'a>| selection.declarator(it)?.child_by_field_name("type");
    if let Some(it) = declared.iter().find(|it| is_reassigned(it) && written(it).is_some() && declared.len() > 1) {
        refuse!("`{}` is assigned to later, and would lose the type that it is declared with", it.name);
    }
    let statement = match (&results[..], declared.is_empty()) {
        ([], _) if selection.exit == Exit::End && always_leaves(selection.last()) => format!("return {call}"),
        ([], _) => call,
        ([_], true) => format!("{packed} = {call}"),
        (_, true) => format!("{}({packed} = {call})", if end.is_empty() { ";" } else { "" }),
        _ if declared.iter().any(is_reassigned) => {
            let written = written(declared[0]).filter(|_| declared.len() == 1);
            format!("let {packed}{} = {call}", written.map_or("", |it| script.of(it)))
        }
        _ => format!("const {packed} = {call}"),
    };
    draft.replace(script.path(), selection.lines.clone(), selection.leave(&statement));
    Ok(())
}

/// Statements that name the types of some narrowed variables, and the parameters that have those.
fn aliases(selection: &Selection<'_>, function: &str, narrowed: &[&str]) -> (String, Vec<String>) {
    let capital =
        |name: &str| name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect::<String>();
    let (script, alias) = (selection.script, |name: &str| capital(function) + &capital(name));
    let (margin, end) = (script.margin(selection.statements[0]), script.terminator());
    narrowed
        .iter()
        .map(|it| (format!("{margin}type {} = typeof {it}{end}\n", alias(it)), format!("{it}: {}", alias(it))))
        .unzip()
}

/// The type of `this` for a generator, which cannot be an arrow function.
fn receiver<'a>(selection: &Selection<'a>, all: &[Node<'_>]) -> Result<Option<&'a str>> {
    let (script, method) = (selection.script, selection.function);
    let class = method
        .parent()
        .filter(|it| it.kind() == "class_body" && !has_token(method, "static"))
        .and_then(|it| it.parent());
    let name = class
        .filter(|it| it.child_by_field_name("type_parameters").is_none())
        .and_then(|it| it.child_by_field_name("name"));
    let has = |kinds: &[&str]| all.iter().any(|it| kinds.contains(&it.kind()));
    if has(&["super", "meta_property", "this_type"]) || has(&["this"]) && script.is_typed && name.is_none() {
        refuse!("the lines yield, and a generator of their own would not have their `this`");
    }
    Ok(name.filter(|_| has(&["this"])).map(|it| script.of(it)))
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

/// The annotation of the new function's result, and the type that it is made from.
fn result_type<'a>(selection: &Selection<'a>) -> Result<(String, Option<Node<'a>>)> {
    let (script, function) = (selection.script, selection.function);
    let throws = selection.exit == Exit::End && always_leaves(selection.last());
    let gives = throws || matches!(selection.exit, Exit::Final | Exit::Value);
    let annotation = function.child_by_field_name("return_type").filter(|_| script.is_typed);
    let written = annotation.filter(|it| it.kind() == "type_annotation").and_then(|it| it.named_child(0));
    let argument = |place: usize| children(written?.child_by_field_name("type_arguments")?).get(place).copied();
    let promise = |text: &str| if selection.is_async() { format!(": Promise<{text}>") } else { format!(": {text}") };
    if selection.yields() && script.is_typed {
        let is_used = |it: &Node<'_>| {
            it.kind() == "yield_expression"
                && !has_token(*it, "*")
                && it.parent().is_some_and(|it| it.kind() != "expression_statement")
        };
        let result = match selection.exit {
            _ if selection.own_nodes.iter().any(is_used) => None,
            Exit::Flag(_) => Some("boolean"),
            Exit::Final => argument(1).map(|it| script.of(it)),
            Exit::End | Exit::Always(_) if !throws && selection.kept_assignment().is_none() => Some("void"),
            _ => None,
        };
        let declares = selection.statements.iter().any(|it| it.kind().ends_with("_declaration"));
        let is_shaped = |it: &Node<'_>| it.kind() == "yield_expression" && takes_type_from_context(*it);
        return match argument(0).zip(result) {
            Some((item, result)) if !declares || result != "void" => {
                Ok((format!(": Generator<{}, {result}>", script.of(item)), written))
            }
            _ if result.is_some() && !gives && !selection.own_nodes.iter().any(is_shaped) => Ok(Default::default()),
            _ => refuse!("the lines yield, and the type of a generator of their own cannot be written"),
        };
    }
    if let Some((target, _)) = selection.kept_assignment().filter(|it| takes_type_from_context(it.1)) {
        let written = selection.written_type(target);
        return Ok((written.map_or(String::new(), |it| promise(script.of(it))), written));
    }
    if !script.is_typed || !gives {
        return Ok(Default::default());
    }
    if has_token(function, "*") && has_token(function, "async") {
        refuse!("the lines return from an asynchronous generator, whose result the checker awaits");
    }
    let value = match () {
        () if has_token(function, "*") => argument(1),
        () if has_token(function, "async") => argument(0),
        () => written,
    };
    // An asynchronous function may return a promise of its result.
    let is_awaited_later = has_token(function, "async") && (!selection.is_async() || selection.exit == Exit::Value);
    let value = value.filter(|it| !is_awaited_later || it.kind() != "function_type");
    let spelled = |it: Node<'_>| match script.of(it) {
        text if is_awaited_later && !throws => format!("{text} | PromiseLike<{text}>"),
        text => text.to_owned(),
    };
    // The type arguments of `new Box(value)` may come from what is expected of it.
    let is_inferred =
        |it: Node<'_>| it.kind() == "new_expression" && it.child_by_field_name("type_arguments").is_none();
    let is_shaped = |it: &Node<'_>| {
        it.kind() == "return_statement" && (takes_type_from_context(*it) || it.named_child(0).is_some_and(is_inferred))
    };
    let is_expression = matches!(function.kind(), "arrow_function" | "function_expression")
        || function.parent().is_some_and(|it| it.kind() == "object");
    match value {
        Some(it) if it.kind() == "conditional_type" => {
            refuse!(
                "the function's result has a conditional type, which the checker may not settle in another function"
            )
        }
        Some(it) if selection.exit == Exit::Value => {
            Ok((promise(&format!("{{ value: {} }} | undefined", spelled(it))), value))
        }
        Some(it) => Ok((promise(&spelled(it)), value)),
        None if throws || (annotation.is_some() || is_expression) && selection.own_nodes.iter().any(is_shaped) => {
            refuse!("the type of what the lines return comes from around their function, and is not written there")
        }
        None if annotation.is_none() && parts_objects(selection) => {
            refuse!("the checker joins the objects that the function returns into one type; write that type first")
        }
        None => Ok(Default::default()),
    }
}

/// Whether the function returns object literals both in the lines and elsewhere.
fn parts_objects(selection: &Selection<'_>) -> bool {
    let returns = descendants(selection.function, |it| !is_function(it)).into_iter();
    let objects = returns
        .filter(|it| it.kind() == "return_statement" && it.named_child(0).is_some_and(|it| it.kind() == "object"));
    let (inside, outside): (Vec<_>, Vec<_>) = objects.partition(|&it| selection.holds(it));
    !inside.is_empty() && !outside.is_empty()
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
        && script.tests(selection.function).iter().any(|it| {
            it.start_byte() < selection.lines.start
                && script.uses_in(it.byte_range()).iter().any(|it| it.is_same(variable))
        });
    let is_optional =
        holder.kind() == "optional_parameter" || holder.kind() == "variable_declarator" && value.is_none();
    let is_assigned_a_part = written.contains('|') && value.is_some();
    (is_variable && !(is_narrowed || is_optional || is_assigned_a_part)).then(|| written.to_owned())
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
