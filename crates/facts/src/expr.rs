//! The small expression form that all languages are lowered to.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::{DeclId, ExprId, List, Space, Text};

/// As much of an expression or a type as decides what a name after it can mean.
///
/// Local variables do not appear: each use points straight at the expression that the variable holds there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Unknown,
    /// `null`, `None`, `nil`: nothing is called on it, so any alternative is preferred.
    Null,
    /// A value of a type of the standard library, such as a literal.
    Builtin(Text, List),
    /// A name that no local variable has, looked up from a scope outwards.
    Name(Text, DeclId, Space),
    Member(ExprId, Text, Space),
    /// A declaration of this file.
    Decl(DeclId),
    /// What an import string names.
    Module(Text),
    /// The receiver inside a type or an extension.
    This(DeclId),
    /// The receiver, seen as its supertypes.
    Super(DeclId),
    /// A type parameter of a declaration, by position.
    Generic(DeclId, u32),
    Call(ExprId, List),
    Construct(ExprId, List),
    /// A type or function with type arguments; in some languages also a subscript.
    Apply(ExprId, List),
    /// A value of this type.
    Instance(ExprId),
    /// The type of this value.
    TypeOf(ExprId),
    /// What subscripting this gives.
    Index(ExprId),
    /// What iterating this gives.
    Element(ExprId),
    Await(ExprId),
    /// What a pointer, option or result holds.
    Unwrap(ExprId),
    Tuple(List),
    /// A tuple's part, by position.
    Part(ExprId, u32),
    /// The part of a value that a variant's pattern binds. The list is the variant, then the value.
    Payload(List, u32),
    /// One of these, as in a union or a conditional.
    Either(List),
    /// All of these, as in an intersection or several bounds.
    Both(List),
    /// The type that a call expects of one of its arguments.
    Expected(ExprId, u32),
    /// A parameter of a function type.
    Parameter(ExprId, u32),
    /// The value of a variable that has no written type.
    Inferred(ExprId),
    /// An argument passed by name, or an associated type that is fixed by name.
    Named(Text, ExprId),
    /// An argument that stands for any number of arguments, or a parameter that a call may leave out.
    Spread(ExprId),
    /// What the first means, unless only the second leads to something of the project's or takes the call.
    Or(ExprId, ExprId),
    /// The extension functions that a [`Expr::Name`] sees and that suit a receiver. The receiver comes first.
    Extending(ExprId, ExprId),
    /// A name that is a call if it means a function that needs no arguments.
    Read(ExprId),
}

impl Expr {
    /// The position in [`Expr::Parameter`] that stands for the function's result.
    pub const RESULT: u32 = u32::MAX;
    /// The position in [`Expr::Payload`] that fills the gaps of a written type, such as `Vec<_>`, from a value.
    pub const COMPLETED: u32 = u32::MAX - 1;
    /// The position in [`Expr::Parameter`] that stands for the receiver that a function gives its body.
    pub const RECEIVER: u32 = u32::MAX - 2;
    /// Added to the position in [`Expr::Part`] where it is a subscript, which gives a mapping's value and not its key.
    pub const SUBSCRIPT: u32 = 1 << 31;
    /// The name in [`Expr::Named`] of a closure that follows the parentheses.
    pub const TRAILING: &str = "@trailing";
}

#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C, packed)]
pub(crate) struct StoredExpr {
    first: u32,
    second: u32,
    tag: u8,
    space: Space,
}

/// Derives both directions of the encoding from one table of tags and fields.
macro_rules! encoding {
    ($($tag:literal $variant:ident $(($first:ident $(, $second:ident $(, $space:ident)?)?))?,)*) => {
        #[allow(clippy::useless_transmute, reason = "a field is an id or a plain number, and both are stored alike")]
        impl StoredExpr {
            #[inline]
            pub(crate) fn encode(expr: Expr) -> Self {
                let mut stored = Self::default();
                match expr {
                    $(Expr::$variant $(($first $(, $second $(, $space)?)?))? => {
                        stored.tag = $tag;
                        $(stored.first = zerocopy::transmute!($first);
                        $(stored.second = zerocopy::transmute!($second);
                        $(stored.space = $space;)?)?)?
                    })*
                }
                stored
            }

            #[inline]
            pub(crate) fn decode(self) -> Expr {
                match self.tag {
                    $($tag => {
                        $(let $first = zerocopy::transmute!(self.first);
                        $(let $second = zerocopy::transmute!(self.second);
                        $(let $space = self.space;)?)?)?
                        Expr::$variant $(($first $(, $second $(, $space)?)?))?
                    })*
                    _ => Expr::Unknown,
                }
            }
        }
    };
}

encoding! {
    0 Unknown, 1 Null, 2 Builtin(a, b), 3 Name(a, b, space), 4 Member(a, b, space), 5 Decl(a), 6 Module(a),
    7 This(a), 8 Super(a), 9 Generic(a, b), 10 Call(a, b), 11 Construct(a, b), 12 Apply(a, b), 13 Instance(a),
    14 TypeOf(a), 15 Index(a), 16 Element(a), 17 Await(a), 18 Unwrap(a), 19 Tuple(a), 20 Part(a, b),
    21 Payload(a, b), 22 Either(a), 23 Both(a), 24 Expected(a, b), 25 Parameter(a, b), 26 Inferred(a),
    27 Named(a, b), 28 Spread(a), 29 Or(a, b), 30 Extending(a, b), 31 Read(a),
}
