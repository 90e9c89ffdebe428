//! What a language tells the walker: the role of each kind of node.

use codegraph_facts::{Expr, ExprId, List, Space};

use crate::{Node, Walker};

pub struct Syntax {
    /// Several tables, so that dialects can share one. A later entry for a kind wins.
    pub roles: &'static [&'static [(&'static str, Role)]],
    /// Kinds whose insides are never looked at, which saves copying them.
    pub opaque: &'static [&'static str],
    /// Kinds that belong to the one definition inside them, such as an `export`.
    pub wrappers: &'static [&'static str],
    /// Kinds that belong to the definition after them, such as an attribute.
    pub attributes: &'static [&'static str],
    /// Whether a name in a function can mean something that is declared further down in it.
    pub hoists: bool,
    /// Whether that holds for variables too, and not only for nested definitions.
    pub hoists_variables: bool,
    /// Whether a type's members are in scope in its methods.
    pub members_in_scope: bool,
    /// Rewrites text that the grammar cannot take. Every byte must keep its offset.
    pub prepare: Option<fn(&str) -> Option<String>>,
    /// Whether `prepare` puts the text in lower case, so that names are shown as the file spells them.
    pub ignores_case: bool,
}

impl Syntax {
    /// The most common choices, for a language to start from.
    pub const PLAIN: Self = Self {
        roles: &[],
        opaque: &[],
        wrappers: &[],
        attributes: &[],
        hoists: false,
        hoists_variables: false,
        members_in_scope: true,
        prepare: None,
        ignores_case: false,
    };
}

/// Lowers a node that no plain role describes, and gives its value.
pub type Hook = fn(&mut Walker<'_>, Node<'_>) -> ExprId;

/// A node without a role has no value, and its children are lowered in turn.
#[derive(Clone, Copy)]
pub enum Role {
    Skip,
    Comment,
    Name(Space),
    /// The names of the fields that hold the object and the member.
    Member(&'static str, &'static str, Space),
    /// The names of the fields that hold the callee and the arguments.
    Call(&'static str, &'static str),
    /// A generic type: the first child, applied to the children of the last.
    Apply,
    This,
    Super,
    Null,
    /// A value of this library type.
    Literal(&'static str),
    /// A value of this library type that holds the children.
    Collection(&'static str),
    /// The value of the first child, as in parentheses.
    First,
    /// The value of the last child.
    Last,
    /// The value of the child in this field.
    Field(&'static str),
    /// A value of the type in this field, as in a cast.
    Typed(&'static str),
    /// An operation on the first child.
    Unary(fn(ExprId) -> Expr),
    /// An operation on all children.
    Group(fn(List) -> Expr),
    /// Has local variables of its own.
    Block,
    /// A block that has the value of its last child.
    Sequence,
    Return,
    /// Leaves the block for good, as `throw` and `continue` do.
    Exit,
    Hook(Hook),
}
