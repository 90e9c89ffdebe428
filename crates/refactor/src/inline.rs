//! `inline`: each call of a function that is one expression becomes that expression.

use std::collections::BTreeSet;

use codegraph_facts::EdgeKind;
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Meaning, ancestors, children, descendants, mentions};
use codegraph_tools::text::located;
use tree_sitter::Node;

use crate::change::{Change, Draft, Piece, copy};
use crate::script::{self, Access, Importer, Needs, Script, Use, has_token, holds, is_field, is_function};
use crate::verify::{Strictness, files_with, verify};
use crate::{Result, refuse};

/// Expressions that need no brackets around them, wherever they stand.
const ATOMS: [&str; 17] = [
    "identifier",
    "string",
    "template_string",
    "true",
    "false",
    "none",
    "null",
    "undefined",
    "this",
    "call",
    "attribute",
    "subscript",
    "list",
    "array",
    "tuple",
    "dictionary",
    "parenthesized_expression",
];

const LITERALS: [&str; 9] = ["integer", "float", "number", "string", "true", "false", "none", "null", "undefined"];

/// Nodes that run some of their parts only on a condition, or later, or more than once.
const UNCERTAIN: [&str; 10] = [
    "boolean_operator",
    "conditional_expression",
    "ternary_expression",
    "comparison_operator",
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
    "binary_expression",
    "optional_chain",
];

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
            let call = callee.parent().filter(|_| is_field(callee, "function"));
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
    needs.export(&exported, &mut draft)?;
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

    fn expand(&self, caller: &Script<'_>, call: Node<'_>) -> Result<Vec<Piece>> {
        let (script, here) = (self.script, caller.document.location(call.start_byte()));
        let arguments = self.bind(caller, call)?;
        self.check_order(caller, &arguments, &here)?;
        let is_quoted = |node: Node<'_>| caller.is_python && ancestors(node).any(|it| it.kind() == "interpolation");
        let is_plain = |text: &str| !text.contains(['"', '\'', '\n', '\\', '#', '!', ':', '{']);
        let is_private = script.is_python
            && descendants(self.body, |_| true).iter().any(|it| {
                it.kind() == "identifier" && script.of(*it).starts_with("__") && !script.of(*it).ends_with("__")
            });
        if is_quoted(call) && !is_plain(script.of(self.body)) || is_private || has_token(call, "optional_chain") {
            refuse!("the expression cannot be written where the call at {here} stands");
        }

        let (mut pieces, mut done) = (Vec::new(), self.body.start_byte());
        for used in script.uses_in(self.body.byte_range()) {
            let Some(place) = self.parameters.iter().position(|it| it.variable.is_same(used)) else { continue };
            pieces.extend(copy(script.document, done..used.node.start_byte()));
            done = used.node.end_byte();
            pieces.extend(
                (used.node.kind() == "shorthand_property_identifier").then(|| format!("{}: ", used.name).into()),
            );
            let (owner, value) = match (arguments[place], self.parameters[place].default) {
                (Some(value), _) => (caller, value),
                (None, Some(default)) => (script, default),
                (None, None) => {
                    pieces.push("undefined".into());
                    continue;
                }
            };
            let is_captured = |it: &Use<'_>| {
                script.is_shadowed(it.name, used.node) && self.parameters.iter().all(|own| own.variable.name != it.name)
            };
            let is_method = is_field(used.node, "function") && value.kind() == "member_expression";
            let is_echoed = used.node.next_sibling().is_some_and(|it| it.kind() == "=") && is_quoted(used.node);
            if owner.uses_in(value.byte_range()).iter().any(is_captured)
                || is_method
                || is_echoed
                || is_quoted(used.node) && !is_plain(owner.of(value))
            {
                refuse!("the argument `{}` at {here} would mean something else inside the expression", owner.of(value));
            }
            let is_loose = self.parameters[place]
                .written_type
                .is_some_and(|it| script.is_typed && matches!(script.of(it), "any" | "unknown"));
            let copied = copy(owner.document, value.byte_range());
            let is_cast = used.node.parent().is_some_and(|it| it.kind() == "as_expression");
            pieces.extend(if is_loose && caller.is_typed && (is_cast || !is_roomy(used.node)) {
                cast(bracket(copied, !is_atom(value)), ["any".into()])
            } else {
                bracket(copied, !is_atom(value) && !fits(value, used.node))
            });
        }
        pieces.extend(copy(script.document, done..self.body.end_byte()));

        let is_unbound = is_field(call, "function") && self.body.kind() == "member_expression";
        let body = self
            .parameters
            .iter()
            .position(|it| script.of(self.body) == it.variable.name)
            .and_then(|at| arguments[at])
            .unwrap_or(self.body);
        let whole = match self.cast().filter(|_| caller.is_typed) {
            Some(written) => cast(bracket(pieces, !is_atom(body)), copy(script.document, written.byte_range())),
            None => bracket(pieces, !is_atom(body) && !fits(body, call)),
        };
        let statement = ancestors(call)
            .find(|it| it.kind() == "expression_statement")
            .filter(|it| it.start_byte() == call.start_byte());
        let opens = whole
            .iter()
            .find(|it| !it.text.is_empty())
            .is_some_and(|it| it.text.starts_with(['(', '[', '`', '+', '-', '/', '{']));
        if is_unbound
            || !caller.is_python
                && opens
                && statement.is_some()
                && !caller.document.text[..call.start_byte()].trim_end().ends_with([';', '{'])
        {
            refuse!("the expression would join what stands beside the call at {here}");
        }
        Ok(whole)
    }

    /// The argument of each parameter.
    fn bind<'c>(&self, caller: &Script<'_>, call: Node<'c>) -> Result<Vec<Option<Node<'c>>>> {
        let here = caller.document.location(call.start_byte());
        let given = match call.child_by_field_name("arguments") {
            Some(list) if matches!(list.kind(), "argument_list" | "arguments") => children(list),
            other => other.into_iter().collect(),
        };
        let mut bound = vec![None; self.parameters.len()];
        for (position, argument) in given.into_iter().enumerate() {
            let label = argument.child_by_field_name("name").filter(|_| argument.kind() == "keyword_argument");
            let place = label.map_or(Some(position), |label| {
                self.parameters.iter().position(|it| it.variable.name == caller.of(label))
            });
            let is_tagged = argument.kind() == "template_string" && argument.parent() == Some(call);
            match place.and_then(|place| bound.get_mut(place)) {
                Some(slot @ None)
                    if !argument.kind().contains("splat") && argument.kind() != "spread_element" && !is_tagged =>
                {
                    *slot = if label.is_some() { argument.child_by_field_name("value") } else { Some(argument) };
                }
                _ => refuse!("the arguments at {here} do not match the parameters one to one"),
            }
        }
        for (parameter, argument) in self.parameters.iter().zip(&bound) {
            // In JavaScript `undefined` asks for the default too, and in Python a default is made only once.
            let is_safe = match (parameter.default, argument) {
                (Some(_), Some(argument)) => {
                    caller.is_python || is_literal(*argument) && argument.kind() != "undefined"
                }
                (Some(default), None) => is_literal(default),
                (None, argument) => argument.is_some() || !caller.is_python && !caller.is_typed,
            };
            if !is_safe {
                refuse!("the value of `{}` at {here} is not certain", parameter.variable.name);
            }
        }
        Ok(bound)
    }

    /// Arguments are worked out once each, from left to right, before any of the body.
    fn check_order(&self, caller: &Script<'_>, arguments: &[Option<Node<'_>>], here: &str) -> Result<()> {
        let script = self.script;
        let mut placed = Vec::new();
        for (parameter, argument) in self.parameters.iter().zip(arguments) {
            let Some(argument) = argument.filter(|&it| !is_literal(it) && it.kind() != "this") else { continue };
            let uses: Vec<Node<'_>> = script
                .all_of(parameter.variable)
                .filter(|it| it.reads() && holds(&self.body.byte_range(), it.node))
                .map(|it| it.node)
                .collect();
            let within = |node: Node<'a>| {
                ancestors(node).take_while(|&it| it != self.body).filter_map(|it| Some((it, it.parent()?)))
            };
            let is_postponed = |&node: &Node<'a>| {
                within(node).any(|(_, parent)| is_function(parent) || parent.kind() == "generator_expression")
            };
            if let Some(variable) =
                caller.uses_in(argument.byte_range()).first().filter(|_| argument.kind() == "identifier")
            {
                // Only the function that has a variable can change it, and it is not running meanwhile.
                let changes: Vec<_> =
                    caller.all_of(variable).filter(|it| matches!(it.access, Access::Write | Access::Update)).collect();
                let owner = |node| ancestors(node).find(|&it| is_function(it));
                let is_shared = changes.iter().any(|it| {
                    owner(it.node) != variable.scope.and_then(owner)
                        || arguments.iter().flatten().any(|other| holds(&other.byte_range(), it.node))
                });
                if !is_shared && (changes.is_empty() || !uses.iter().any(is_postponed)) {
                    continue;
                }
            }
            let is_uncertain = |(node, parent): (Node<'_>, Node<'_>)| {
                let is_lazy =
                    parent.kind() != "binary_expression" || ["&&", "||", "??"].iter().any(|it| has_token(parent, it));
                let is_first = node.prev_named_sibling().is_none()
                    && !parent.kind().ends_with("comprehension")
                    && parent.kind() != "conditional_expression";
                let is_source =
                    node.kind() == "for_in_clause" && node.prev_named_sibling().is_some_and(|it| is_field(it, "body"));
                is_function(parent)
                    || script.of(parent).contains("?.") && !is_first
                    || UNCERTAIN.contains(&parent.kind())
                        && is_lazy
                        && !is_source
                        && !(is_first && parent.kind() != "generator_expression")
                        && !(parent.kind() == "comparison_operator" && children(parent).len() == 2)
            };
            let acts = |it: &Node<'_>| {
                it.child_count() > 0
                    && !is_field(*it, "function")
                    && !it.kind().starts_with("string")
                    && !matches!(it.kind(), "keyword_argument" | "pair" | "type_arguments")
            };
            let is_in_turn = |&used: &Node<'a>| {
                let is_earlier = |it: &Node<'_>| {
                    it.end_byte() <= used.start_byte()
                        && !within(used)
                            .any(|(node, _)| node.kind() == "for_in_clause" && !holds(&node.byte_range(), *it))
                };
                !within(used).any(is_uncertain)
                    && !descendants(self.body, |it| {
                        !is_field(it, "function")
                            || it.kind() != "attribute" && it.kind() != "member_expression"
                            || script.of(it).contains('(')
                    })
                    .iter()
                    .any(|it| is_earlier(it) && acts(it))
            };
            match uses[..] {
                [only] if is_in_turn(&only) => placed.push((argument.start_byte(), only.start_byte())),
                _ => refuse!(
                    "`{}` at {here} would not be worked out exactly once and in its turn; give it a variable first",
                    caller.of(argument)
                ),
            }
        }
        placed.sort_unstable();
        if !placed.is_sorted_by_key(|it| it.1) {
            refuse!("the arguments at {here} would be worked out in another order; give them variables first");
        }
        Ok(())
    }
}

fn is_literal(node: Node<'_>) -> bool {
    LITERALS.contains(&node.kind()) && !descendants(node, |_| true).iter().any(|it| it.kind() == "interpolation")
}

fn is_atom(node: Node<'_>) -> bool {
    let is_chain = matches!(node.kind(), "call_expression" | "member_expression" | "subscript_expression")
        && !descendants(node, |it| it.kind() != "arguments").iter().any(|it| it.kind() == "optional_chain");
    is_chain
        || ATOMS.contains(&node.kind())
        || node.kind().ends_with("comprehension")
        || node.kind() == "generator_expression"
}

/// Whether a node stands where any single expression may.
fn is_roomy(node: Node<'_>) -> bool {
    let parent = node.parent().map_or("", |it| it.kind());
    matches!(
        parent,
        "argument_list"
            | "arguments"
            | "return_statement"
            | "parenthesized_expression"
            | "list"
            | "array"
            | "tuple"
            | "template_substitution"
    ) || matches!(parent, "keyword_argument" | "pair" | "variable_declarator") && is_field(node, "value")
        || matches!(parent, "assignment" | "assignment_expression") && is_field(node, "right")
        || matches!(parent, "if_statement" | "elif_clause" | "while_statement") && is_field(node, "condition")
}

fn fits(value: Node<'_>, place: Node<'_>) -> bool {
    let is_number = LITERALS.contains(&value.kind()) && !is_field(place, "object");
    is_number
        || is_roomy(place)
            && !matches!(value.kind(), "expression_list" | "sequence_expression" | "named_expression" | "yield")
}

fn bracket(pieces: Vec<Piece>, is_needed: bool) -> Vec<Piece> {
    if is_needed { [vec!["(".into()], pieces, vec![")".into()]].concat() } else { pieces }
}

fn cast(value: Vec<Piece>, written: impl IntoIterator<Item = Piece>) -> Vec<Piece> {
    bracket(value.into_iter().chain([" as ".into()]).chain(written).collect(), true)
}
