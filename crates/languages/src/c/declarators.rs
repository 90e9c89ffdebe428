//! Reads a declarator: the name inside it, and what it makes of the type before it. Pointers are left out.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{Expr, ExprId, Space};

pub struct Declarator<'t> {
    /// The qualified name, if there is one.
    pub name: Option<Node<'t>>,
    /// The part that has the parameters, if this declares a function and not a pointer to one.
    pub function: Option<Node<'t>>,
    /// The same, for a pointer to a function.
    pub pointee: Option<Node<'t>>,
    pub pointers: usize,
}

impl<'t> Declarator<'t> {
    pub fn read(node: Option<Node<'t>>) -> Self {
        let mut found = Self { name: None, function: None, pointee: None, pointers: 0 };
        let mut next = node;
        while let Some(node) = next {
            next = node.field("declarator");
            match node.kind().trim_start_matches("abstract_") {
                "function_declarator" => found.function = Some(node),
                "pointer_declarator" | "array_declarator" | "block_pointer_declarator" => {
                    found.pointee = found.function.take().or(found.pointee);
                    found.pointers += 1;
                }
                "init_declarator" => {}
                "reference_declarator" | "parenthesized_declarator" | "variadic_declarator" => next = node.last(),
                "attributed_declarator" => next = node.first(),
                "operator_cast" => found.name = Some(node),
                _ => {
                    found.name = Some(node);
                    let cast = last_part(node).field("declarator").filter(|_| last_part(node).is("operator_cast"));
                    found.function = found.function.or(cast);
                    break;
                }
            }
        }
        found
    }

    /// A value of the declared type, or of a function's result, given one of the type before the declarator.
    pub fn value(&self, w: &mut Walker<'_>, base: ExprId) -> ExprId {
        let is = |name| matches!(w.facts.expr(base), Expr::Builtin(text, _) if w.facts.text(text) == name);
        let value = match self.pointers {
            0 => base,
            _ if w.facts.expr(base) == Expr::Null => ExprId::UNKNOWN,
            _ if is("char") => w.builtin("chars", &[]),
            _ => base,
        };
        self.pointee.map_or(value, |function| super::functions::function_type(w, function, value))
    }
}

/// The last name of `a::b::c`.
pub fn last_part(name: Node<'_>) -> Node<'_> {
    std::iter::successors(Some(name), |name| name.fields("name").last()).last().unwrap_or(name)
}

/// The name as it is looked up: an operator's without spaces.
pub fn spelling(name: Node<'_>) -> std::borrow::Cow<'_, str> {
    match name.kind() {
        "operator_name" => name.text().split_whitespace().collect(),
        "operator_cast" => name.text().split('(').next().unwrap_or_default().trim_end().into(),
        _ => name.text().into(),
    }
}

/// The scopes of `a::b::c`, outermost first.
pub fn scopes<'t>(name: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let qualified = std::iter::successors(Some(name), |name| name.fields("name").last())
        .filter(|name| name.is("qualified_identifier"));
    qualified.filter_map(|name| name.field("scope"))
}

/// Lowers one name of a path, with its template arguments.
pub fn part(w: &mut Walker<'_>, owner: Option<ExprId>, node: Node<'_>, space: Space) -> ExprId {
    let node = if node.is("dependent_name") { node.first().unwrap_or(node) } else { node };
    let name = node.field("name").unwrap_or(node);
    let space = if name.is("type_identifier") && space == Space::TERM { Space::TYPE } else { space };
    let value = match owner {
        _ if name.is("decltype") => w.lower(name),
        Some(owner) => w.member_at(owner, &spelling(name), name.range().start, space),
        None => w.name_at(&spelling(name), name.range().start, space),
    };
    w.apply(value, node.items("arguments"))
}

/// What the scopes of a qualified name lead to, if it has any.
pub fn owner(w: &mut Walker<'_>, name: Node<'_>) -> Option<ExprId> {
    let root = (name.is("qualified_identifier") && name.field("scope").is_none())
        .then(|| w.add(Expr::Decl(codegraph_facts::DeclId::FILE)));
    scopes(name).fold(root, |owner, scope| Some(part(w, owner, scope, Space::TYPE)))
}

/// The last name of `a::b::c<T>`, with its template arguments.
pub fn unqualified(name: Node<'_>) -> Node<'_> {
    std::iter::successors(Some(name), |name| name.fields("name").last().filter(|_| name.is("qualified_identifier")))
        .last()
        .unwrap_or(name)
}
