//! `inline`: each call of a function that is one expression becomes that expression.

mod expansion;
mod order;

use std::collections::BTreeSet;

use codegraph_facts::EdgeKind;
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Meaning, ancestors, children, descendants, mentions};
use codegraph_tools::text::located;
use tree_sitter::Node;

use crate::change::{Change, Draft};
use crate::script::{self, Access, Importer, Needs, Script, Use, has_token, holds, is_field, is_function};
use crate::verify::{Strictness, files_with, verify};
use crate::{Result, refuse};

struct Function<'a> {
    script: &'a Script<'a>,
    node: Node<'a>,
    body: Node<'a>,
    parameters: Vec<Parameter<'a>>,
}

struct Parameter<'a> {
    variable: &'a Use<'a>,
    default: Option<Node<'a>>,
    written_type: Option<Node<'a>>,
}

pub fn inline(view: &View, id: NodeId, keep: bool) -> Result<Change> {
    let (home, name) = (view.node(id).file, view.name(id));
    let document = script::open(view, home)?;
    let script = Script::new(&document)?;
    let (statement, holder) = script.definition(view, id)?;
    let function = Function::read(&script, holder, name)?;
    let needs = Needs::of(view, &script, function.node.byte_range(), |it| {
        holds(&function.body.byte_range(), it.node)
            || function.cast().is_some_and(|cast| holds(&cast.byte_range(), it.node))
    });

    let mut documents = files_with(view, home, &[name])?;
    let aliased = view.incoming(id).map(|edge| edge.file).collect::<BTreeSet<_>>();
    for file in aliased.into_iter().filter(|&file| documents.iter().all(|it| it.file.id != file)).collect::<Vec<_>>() {
        documents.push(script::open(view, file)?);
    }
    let (mut draft, mut calls, mut other_use, mut idle_imports) = (Draft::default(), 0, None, Vec::new());
    let mut exported = BTreeSet::new();
    let scripts = documents
        .iter()
        .map(|it| if it.file.id == home { Ok(None) } else { Script::new(it).map(Some) })
        .collect::<Result<Vec<_>>>()?;
    for caller in scripts.iter().map(|it| it.as_ref().unwrap_or(&script)) {
        let (known, before) = (mentions(view, caller.document), calls);
        let mut places: BTreeSet<usize> = caller.document.places_of(name).collect();
        places.extend(known.iter().filter(|(_, it)| it.targets().contains(&id)).map(|(at, _)| *at));
        let (mut done, mut is_needed) = (Vec::new(), false);
        for at in places {
            let Some(node) = caller.document.word_at(at).and_then(|word| caller.document.node_at(word)) else {
                continue;
            };
            let mention = known.get(&at);
            let callee =
                node.parent().filter(|_| is_field(node, "attribute") || is_field(node, "property")).unwrap_or(node);
            // The graph also follows a variable that holds the function, and which may hold another.
            let is_imported = |it: &Use<'_>| {
                caller.all_of(it).all(|it| matches!(it.access, Access::Read | Access::Declare))
                    && (it.name == name || caller.imports().iter().any(|import| import.local == it.name))
                    && (it.scope.is_none_or(|scope| scope == caller.root)
                        || caller.imports().iter().any(|import| import.local == it.name))
            };
            let is_direct = mention.is_some_and(|it| it.targets() == [id])
                && caller.uses_in(node.byte_range()).first().map_or(caller.of(node) == name, is_imported);
            let call = callee.parent().filter(|_| is_field(callee, "function") && is_direct);
            match (mention.filter(|it| it.targets().contains(&id)), call) {
                (Some(_), Some(call)) => {
                    if done.iter().any(|&outer: &Node<'_>| holds(&outer.byte_range(), call)) {
                        refuse!(
                            "the call at {} is inside another; name its result first",
                            caller.document.location(at)
                        );
                    }
                    needs.check_at(caller, call)?;
                    draft.replace(caller.path(), call.byte_range(), function.expand(caller, call)?);
                    done.push(call.child_by_field_name("arguments").unwrap_or(call));
                    calls += 1;
                }
                (Some(it), _)
                    if it.kind == EdgeKind::Imports
                        && !ancestors(node).any(|it| it.kind() == "export_statement")
                        && !caller.path().ends_with("__init__.py") => {}
                (None, _) if caller.path() == script.path() && holds(&statement.byte_range(), node) => {}
                (None, _)
                    if mention.is_none_or(|it| it.meaning != Meaning::Possible)
                        && !(node.kind().starts_with("string") && caller.of(node).rsplit('.').next() == Some(name)) => {
                }
                _ => {
                    other_use.get_or_insert(caller.document.location(at));
                    is_needed = true;
                }
            }
        }
        if caller.path() != script.path() {
            let mut importer = Importer::new(view, caller.path(), caller);
            for needed in if calls > before { needs.lacking(view, Some(caller))? } else { Vec::new() } {
                for &file in &needs.names[needed].loads {
                    if script.is_python && script::loads(view, file, &[caller.document.file.id])? {
                        refuse!("{} would have to import `{needed}` from a file that imports it", caller.path());
                    }
                }
                needs.supply(needed, &mut importer, false, &mut exported)?;
            }
            draft.insert(caller.path(), caller.end_of_imports(), importer.text("import", ""));
            let is_own = |item: Node<'_>| known.range(item.byte_range()).any(|(_, it)| it.targets().contains(&id));
            idle_imports.extend(
                (!is_needed)
                    .then(|| (caller, caller.imports().into_iter().filter(|it| is_own(it.item)).collect::<Vec<_>>())),
            );
        }
    }
    if calls == 0 {
        refuse!("nothing is known to call {}", located(view, id));
    }
    needs.export(view, &exported, &mut draft)?;
    if let Some(place) = &other_use {
        draft.notes.push(format!("The definition stays, since {place} may use it without calling it."));
    } else if !keep {
        draft.replace(script.path(), script.paragraph_of(script.lines_of(statement)?), []);
        let is_called_at_home = view.incoming(id).any(|it| it.file == home);
        let idle = needs
            .idle_imports(view, statement.byte_range(), |name| is_called_at_home && needs.names.contains_key(name))?;
        script.cut_imports(&idle, false, &mut draft)?;
    }
    // Another file may import it from one that has stopped using it.
    for (caller, imports) in idle_imports.iter().filter(|_| other_use.is_none() || !script.is_python) {
        caller.cut_imports(imports, false, &mut draft)?;
    }
    let change = draft.finish(view)?;
    let others: Vec<_> = documents.iter().map(|it| it.file.id).collect();
    verify(view, &change, &others, &BTreeSet::new(), Strictness::Moved)?;
    Ok(change)
}

impl<'a> Function<'a> {
    fn read(script: &'a Script<'a>, holder: Node<'a>, name: &str) -> Result<Self> {
        let node = if is_function(holder) {
            Some(holder)
        } else {
            holder.child_by_field_name("value").or(holder.child_by_field_name("right"))
        };
        let Some(node) = node.filter(|&it| is_function(it)) else { refuse!("`{name}` is not a function") };
        let body = node.child_by_field_name("body").and_then(|body| match body.kind() {
            "block" | "statement_block" => {
                let is_docstring = |it: &Node<'_>| {
                    it.kind() == "expression_statement" && it.named_child(0).is_some_and(|it| it.kind() == "string")
                };
                let [only] = children(body).into_iter().filter(|it| !is_docstring(it)).collect::<Vec<_>>()[..] else {
                    return None;
                };
                children(only).pop().filter(|_| only.kind() == "return_statement")
            }
            _ => Some(body),
        });
        let Some(body) = body else { refuse!("the body of `{name}` is more than one `return` of an expression") };
        let is_shared = holder.kind() == "variable_declarator"
            && (holder.child_by_field_name("type").is_some()
                || holder.parent().is_some_and(|it| children(it).len() > 1));
        if is_shared
            || script.bindings(name).count() > 1
            || has_token(node, "async")
            || has_token(node, "*")
            || node.parent().is_some_and(|it| it.kind() == "decorated_definition")
        {
            refuse!(
                "`{name}` is asynchronous, a generator, decorated, overloaded, or declared with a type or with others"
            );
        }
        let is_bound = |it: &&Node<'_>| {
            matches!(it.kind(), "this" | "yield" | "named_expression" | "meta_property")
                || it.kind() == "identifier"
                    && [name, "arguments", "locals", "vars", "eval", "_getframe", "stacklevel"]
                        .contains(&script.of(**it))
                    && !is_field(**it, "attribute")
        };
        if let Some(&it) = descendants(body, |_| true).iter().find(is_bound) {
            refuse!("`{}` in its body needs a function of its own around it", script.of(it));
        }
        if node.child_by_field_name("return_type").is_some_and(|it| !matches!(it.kind(), "type" | "type_annotation")) {
            refuse!("`{name}` narrows its argument's type, which its body alone may not");
        }

        let listed = node
            .child_by_field_name("parameters")
            .map(children)
            .or(node.child_by_field_name("parameter").map(|it| vec![it]));
        let mut parameters = Vec::new();
        for item in listed.unwrap_or_default().into_iter().filter(|it| !it.kind().ends_with("_separator")) {
            let named = ["name", "pattern", "left"]
                .into_iter()
                .find_map(|field| item.child_by_field_name(field))
                .or(item.named_child(0).filter(|_| item.kind() == "typed_parameter"));
            let variable = Some(named.unwrap_or(item))
                .filter(|it| it.kind() == "identifier")
                .and_then(|it| script.uses_in(it.byte_range()).first());
            let Some(variable) =
                variable.filter(|&it| script.all_of(it).all(|it| matches!(it.access, Access::Read | Access::Declare)))
            else {
                refuse!("the parameter `{}` is not one name that is only read", script.of(item));
            };
            let default = item.child_by_field_name("value").or(item.child_by_field_name("right"));
            parameters.push(Parameter {
                variable,
                default,
                written_type: item.child_by_field_name("type").and_then(|it| it.named_child(0)),
            });
        }
        let function = Self { script, node, body, parameters };
        let is_generic = |it: &&Use<'_>| it.node.kind() == "type_identifier" && it.scope == Some(node);
        let copied = [Some(body), function.cast()].into_iter().flatten().flat_map(|it| script.uses_in(it.byte_range()));
        if let Some(it) = copied.into_iter().find(is_generic) {
            refuse!("it needs its type parameter `{}`, which is not written at the calls", it.name);
        }
        Ok(function)
    }

    /// The type that TypeScript must be told of the expression, which alone might get another.
    fn cast(&self) -> Option<Node<'a>> {
        let written = self.node.child_by_field_name("return_type").filter(|_| self.script.is_typed)?.named_child(0)?;
        Some(written).filter(|it| !matches!(self.script.of(*it), "string" | "number" | "boolean" | "void"))
    }
}
