//! Writes the new function and its call in Python.

use codegraph_navigate::{ancestors, children, descendants};
use tree_sitter::Node;

use super::{Exit, Flow, Selection};
use crate::change::{Draft, Piece};
use crate::script::{Access, Use, is_docstring};
use crate::{Result, refuse};

/// The lines become a method if they use `self`, and else a function before the statement that holds them.
pub fn write(
    selection: &Selection<'_>,
    flow: &Flow<'_>,
    name: &str,
    may_be_method: bool,
    draft: &mut Draft,
) -> Result<()> {
    let (script, first) = (selection.script, selection.statements[0]);
    let all: Vec<_> = selection.statements.iter().flat_map(|&it| descendants(it, |_| true)).collect();
    let is_class_bound = |it: &&Node<'_>| {
        let text = script.of(**it);
        it.kind() == "identifier"
            && (matches!(text, "super" | "__class__") || text.starts_with("__") && !text.ends_with("__"))
    };
    let class_bound =
        all.iter().find(is_class_bound).filter(|_| ancestors(first).any(|it| it.kind() == "class_definition"));
    let is_self = |it: &&Use<'_>| it.name == "self" && it.scope == Some(selection.function);
    let method = method_statement(selection)
        .filter(|_| may_be_method && (class_bound.is_some() || flow.parameters.iter().any(|it| is_self(&it))));
    if let Some(&node) = class_bound.filter(|_| method.is_none()) {
        refuse!("`{}` at {} works only inside its class", script.of(node), selection.at(node));
    }
    let is_first = children(selection.function.child_by_field_name("body").unwrap_or(first))[0] == first;
    if is_first && is_docstring(first) {
        refuse!("the lines begin with their function's docstring");
    }

    let parameters: Vec<&Use<'_>> = flow.parameters.iter().filter(|it| method.is_none() || !is_self(it)).collect();
    let declared: Vec<String> = method
        .map(|_| "self".to_owned())
        .into_iter()
        .chain(parameters.iter().map(|it| annotated(selection, it)))
        .collect();
    let results = flow.results.iter().map(|it| it.name).collect::<Vec<_>>().join(", ");
    let outer = method.map_or("", |it| script.margin(it));
    let (inner, waits) = (format!("{outer}{}", selection.step()), selection.is_async());

    let mut definition: Vec<Piece> =
        vec![format!("{outer}{}def {name}({}):\n", if waits { "async " } else { "" }, declared.join(", ")).into()];
    definition.extend(selection.body(&inner));
    let returned = selection.fallthrough().or(Some(results.as_str()).filter(|it| !it.is_empty()));
    definition.extend(returned.map(|it| format!("{inner}return {it}\n").into()));
    definition.push(if method.is_some() { "\n" } else { script.gap() }.into());
    // Before, since the statement may call it while the module loads.
    let at = script.lines_of(method.unwrap_or_else(|| script.top_statement(first)))?.start;
    draft.replace(script.path(), at..at, definition);

    let lead = if results.is_empty() { String::new() } else { format!("{results} = ") };
    let (wait, receiver) = (if waits { "await " } else { "" }, if method.is_some() { "self." } else { "" });
    let arguments = parameters.iter().map(|it| it.name).collect::<Vec<_>>().join(", ");
    let call = match (format!("{wait}{receiver}{name}({arguments})"), selection.yields(), selection.exit) {
        (call, false, _) => call,
        (call, true, Exit::Final | Exit::Flag(_)) => format!("(yield from {call})"),
        (call, true, _) => format!("yield from {call}"),
    };
    draft.replace(script.path(), selection.lines.clone(), selection.leave(&format!("{lead}{call}")));
    Ok(())
}

/// The statement that defines the function, if that is a method of a class with a `self` that stays what it is.
fn method_statement<'a>(selection: &Selection<'a>) -> Option<Node<'a>> {
    let (script, function) = (selection.script, selection.function);
    let statement = function.parent().filter(|it| it.kind() == "decorated_definition").unwrap_or(function);
    let receiver = script.uses_in(function.child_by_field_name("parameters")?.byte_range()).first()?;
    let is_fixed = script.all_of(receiver).all(|it| matches!(it.access, Access::Read | Access::Declare));
    let class = statement.parent()?.parent().filter(|it| it.kind() == "class_definition")?;
    // A protocol's methods are demands on other classes.
    let is_protocol = class.child_by_field_name("superclasses").is_some_and(|it| script.of(it).contains("Protocol"));
    (receiver.name == "self" && is_fixed && !is_protocol).then_some(statement)
}

/// A parameter keeps its annotation where that is not evaluated, and so cannot name something too early.
fn annotated(selection: &Selection<'_>, variable: &Use<'_>) -> String {
    let script = selection.script;
    let mut bindings = script.all_of(variable).filter(|it| it.access != Access::Read);
    let only = bindings.next().filter(|_| bindings.next().is_none() && script.postpones_annotations());
    let written = only.and_then(|it| it.node.parent()?.child_by_field_name("type"));
    let is_global = |it: &Node<'_>| {
        script.uses_in(it.byte_range()).iter().all(|it| it.scope.is_none_or(|scope| scope == script.root))
    };
    written.filter(is_global).map_or(variable.name.to_owned(), |it| format!("{}: {}", variable.name, script.of(it)))
}
