//! The facts that users see: definitions, and the places that mention them.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::{EdgeKind, ExprId, NodeKind, SymbolId, Text, Visibility};

/// A definition. Lines start at 1; columns start at 0, count bytes and stop at `u16::MAX`.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C, packed)]
pub struct Symbol {
    /// Empty for the file's own symbol, since facts do not know their path.
    pub name: Text,
    /// The type that a member is written outside of: `T` in `impl T`, `func (T)` and `T::f`.
    pub qualifier: Text,
    pub signature: Text,
    /// The first paragraph of the documentation.
    pub doc: Text,
    pub parent: SymbolId,
    /// Includes decorators and modifiers, but not the doc comment.
    pub start_line: u32,
    pub end_line: u32,
    pub name_line: u32,
    pub start_column: u16,
    pub end_column: u16,
    pub name_column: u16,
    /// The place among the file's symbols of the same kind and qualified name.
    pub ordinal: u16,
    pub flags: SymbolFlags,
    kind: u8,
    visibility: u8,
}

impl Symbol {
    #[inline]
    pub fn kind(&self) -> NodeKind {
        NodeKind::from_repr(self.kind).unwrap_or(NodeKind::Variable)
    }

    pub fn set_kind(&mut self, kind: NodeKind) {
        self.kind = kind as u8;
    }

    pub fn visibility(&self) -> Option<Visibility> {
        Visibility::from_repr(self.visibility.checked_sub(1)?)
    }

    pub fn set_visibility(&mut self, visibility: Option<Visibility>) {
        self.visibility = visibility.map_or(0, |visibility| visibility as u8 + 1);
    }

    #[inline]
    pub fn is(&self, flags: SymbolFlags) -> bool {
        { self.flags }.intersects(flags)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct SymbolFlags(u16);

bitflags::bitflags! {
    impl SymbolFlags: u16 {
        /// Other files or packages may use it.
        const EXPORTED = 1;
        const ASYNC = 1 << 1;
        const STATIC = 1 << 2;
        /// A member that subtypes supply, such as an interface's method.
        const ABSTRACT = 1 << 3;
        /// A prototype or overload signature, whose body is written elsewhere.
        const DECLARATION = 1 << 4;
        /// Marked as a test in the source, or inside something that is: `#[test]`, `#[cfg(test)]`, `@Test`.
        const TEST = 1 << 5;
        const CONSTRUCTOR = 1 << 6;
        /// Carries a decorator or annotation, so a framework may call it.
        const DECORATED = 1 << 7;
        /// Said in the source to override or implement something, which may be outside the project.
        const OVERRIDE = 1 << 8;
        const MACRO = 1 << 9;
    }
}

/// A mention of a name, at the position of that name.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C, packed)]
pub struct Reference {
    pub name: Text,
    pub expr: ExprId,
    /// The innermost symbol around it.
    pub source: SymbolId,
    pub line: u32,
    pub column: u16,
    kind: u8,
}

impl Reference {
    pub fn new(kind: EdgeKind, name: Text, expr: ExprId, source: SymbolId, line: u32, column: u16) -> Self {
        Self { name, expr, source, line, column, kind: kind as u8 }
    }

    /// The kind as written. A call that turns out to construct something gives an `instantiates` edge.
    #[inline]
    pub fn kind(&self) -> EdgeKind {
        EdgeKind::from_repr(self.kind).unwrap_or(EdgeKind::References)
    }

    pub fn set_kind(&mut self, kind: EdgeKind) {
        self.kind = kind as u8;
    }
}
