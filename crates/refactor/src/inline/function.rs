//! The function that is inlined, and what keeps one from being inlined at all.

use codegraph_index::View;
use codegraph_navigate::{ancestors, children, descendants, mentions};
use tree_sitter::Node;

use crate::script::{self, Access, Script, has_token, is_docstring, is_field, is_function};
use crate::{Result, refuse};

pub struct Function<'a> {
    pub script: &'a Script<'a>,
    pub name: &'a str,
    pub node: Node<'a>,
    /// The expression that it returns.
    pub body: Node<'a>,
    pub parameters: Vec<Parameter<'a>>,
    /// The function or declarator that has the name.
    holder: Node<'a>,
}

pub struct Parameter<'a> {
    pub node: Node<'a>,
    /// A name or a pattern, with its `*`, `**` or `...`.
    pub pattern: Node<'a>,
    pub takes: Takes,
    pub default: Option<Node<'a>>,
    /// Only in TypeScript.
    pub written_type: Option<Node<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Either,
    Position,
    Keyword,
    OtherPositions,
    OtherKeywords,
}

impl<'a> Function<'a> {
    pub fn read(script: &'a Script<'a>, holder: Node<'a>, name: &'a str) -> Result<Self> {
        let value = holder.child_by_field_name("value").or(holder.child_by_field_name("right"));
        let Some(node) = [Some(holder), value].into_iter().flatten().find(|&it| is_function(it)) else {
            refuse!("`{name}` is not a function")
        };
        let body = node.child_by_field_name("body").and_then(|body| match body.kind() {
            "block" | "statement_block" => {
                let [only] = children(body).into_iter().filter(|&it| !is_docstring(it)).collect::<Vec<_>>()[..] else {
                    return None;
                };
                children(only).pop().filter(|_| only.kind() == "return_statement")
            }
            _ => Some(body),
        });
        let Some(body) = body else { refuse!("the body of `{name}` is more than one `return` of an expression") };
        Ok(Self { script, name, node, body, parameters: parameters(script, node), holder })
    }

    /// Refuses a function whose calls do more than work out its body.
    pub fn check(&self, view: &View) -> Result<()> {
        let Self { script, name, node, holder, .. } = *self;
        if holder.kind() == "variable_declarator"
            && (holder.child_by_field_name("type").is_some()
                || holder.parent().is_some_and(|it| children(it).len() > 1))
        {
            refuse!("`{name}` is declared with a type of its own, or together with others");
        }
        if !script.is_python && script.bindings(name).count() > 1 {
            refuse!("the type of each call comes from an overload of `{name}`, which its body does not show");
        }
        if has_token(node, "*") || self.returned().is_some_and(|it| it.kind() == "asserts_annotation") {
            refuse!("`{name}` is a generator or an assertion, which no expression can stand for");
        }
        let generics = node.child_by_field_name("type_parameters").map(|it| script.uses_in(it.byte_range()));
        let is_twofold =
            |it: &&script::Use<'_>| script.all_of(it).filter(|it| it.access == Access::Declare).count() > 1;
        if let Some(it) = generics.into_iter().flatten().filter(|it| it.scope == Some(node)).find(is_twofold) {
            refuse!("`{}` is both a type and a value in it", it.name);
        }
        for decorator in self.decorators() {
            if !is_marker(view, script, decorator)? {
                refuse!("`{}` may put another function in the place of `{name}`", script.of(decorator));
            }
        }
        let owner =
            |it: Node<'a>| ancestors(it).find(|&it| it == node || is_function(it) && it.kind() != "arrow_function");
        let is_bound = |&it: &Node<'a>| match (it.kind(), script.of(it)) {
            ("this" | "yield" | "meta_property", _) | ("identifier", "arguments") if !script.is_python => {
                owner(it) == Some(node)
            }
            ("yield" | "named_expression", _) => true,
            ("identifier", "locals" | "vars" | "eval") => !is_field(it, "attribute"),
            _ => script.uses_in(it.byte_range()).first().is_some_and(|used| {
                let own = node.child_by_field_name("name").and_then(|it| script.uses_in(it.byte_range()).first());
                let is_itself =
                    used.name == name && used.scope == Some(script.root) || own.is_some_and(|it| it.is_same(used));
                used.node == it && used.reads() && is_itself
            }),
        };
        let parts = self.parameters.iter().map(|it| it.node).chain([self.body]);
        if let Some(it) = parts.flat_map(|it| descendants(it, |_| true)).find(is_bound) {
            refuse!("`{}` in it needs a function of its own around it", script.of(it));
        }
        script.check_frames(view, self.body.byte_range())
    }

    pub fn decorators(&self) -> Vec<Node<'a>> {
        let parts = self.node.parent().filter(|it| it.kind() == "decorated_definition").map(children);
        parts.into_iter().flatten().filter(|it| it.kind() == "decorator").collect()
    }

    pub fn is_async(&self) -> bool {
        has_token(self.node, "async")
    }

    /// TypeScript's annotation of the result, with its colon.
    pub fn returned(&self) -> Option<Node<'a>> {
        self.node.child_by_field_name("return_type").filter(|_| self.script.is_typed)
    }
}

fn parameters<'a>(script: &Script<'a>, function: Node<'a>) -> Vec<Parameter<'a>> {
    let listed = function.child_by_field_name("parameters").map(children);
    let listed = listed.unwrap_or_else(|| function.child_by_field_name("parameter").into_iter().collect());
    let (mut all, mut plain) = (Vec::<Parameter<'_>>::new(), Takes::Either);
    for node in listed {
        let named = ["name", "pattern", "left"].into_iter().find_map(|field| node.child_by_field_name(field));
        let pattern = named.or(node.named_child(0).filter(|_| node.kind() == "typed_parameter")).unwrap_or(node);
        let takes = match pattern.kind() {
            "positional_separator" => {
                all.iter_mut().for_each(|it| it.takes = Takes::Position);
                continue;
            }
            "keyword_separator" => {
                plain = Takes::Keyword;
                continue;
            }
            "list_splat_pattern" | "rest_pattern" => {
                plain = Takes::Keyword;
                Takes::OtherPositions
            }
            "dictionary_splat_pattern" => Takes::OtherKeywords,
            _ => plain,
        };
        let default = node.child_by_field_name("value").or(node.child_by_field_name("right"));
        let written_type =
            node.child_by_field_name("type").filter(|_| script.is_typed).and_then(|it| it.named_child(0));
        all.push(Parameter { node, pattern, takes, default, written_type });
    }
    all
}

/// Whether a decorator is a function of the project that always gives back the very function that it is given.
fn is_marker(view: &View, script: &Script<'_>, decorator: Node<'_>) -> Result<bool> {
    let Some(named) = decorator.named_child(0).filter(|it| matches!(it.kind(), "identifier" | "attribute")) else {
        return Ok(false);
    };
    let at = named.child_by_field_name("attribute").unwrap_or(named).start_byte();
    let known = mentions(view, script.document);
    let Some(&[id]) = known.get(&at).map(|it| it.targets()) else { return Ok(false) };
    let document = script::open(view, view.node(id).file)?;
    let home = Script::new(&document)?;
    let Ok((statement, function)) = home.definition(view, id) else { return Ok(false) };
    let given = parameters(&home, function).first().and_then(|it| home.uses_in(it.pattern.byte_range()).first());
    let (Some(given), Some(body), "function_definition") =
        (given, function.child_by_field_name("body"), statement.kind())
    else {
        return Ok(false);
    };
    let gives_back = |it: &Node<'_>| it.named_child(0).is_some_and(|it| home.of(it) == given.name);
    let is_rewired = |it: &Node<'_>| {
        it.kind() == "assignment"
            && it
                .child_by_field_name("left")
                .is_some_and(|it| ["__code__", "defaults__"].iter().any(|end| home.of(it).ends_with(end)))
    };
    let own = descendants(body, |it| !is_function(it));
    Ok(home.all_of(given).all(|it| matches!(it.access, Access::Read | Access::Declare))
        && children(body).last().is_some_and(|it| it.kind() == "return_statement")
        && own.iter().filter(|it| it.kind() == "return_statement").all(gives_back)
        && !own.iter().any(is_rewired))
}
