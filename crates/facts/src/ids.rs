//! Typed handles into the tables of one file, and of one index.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub const fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A file of an index. The number carries no order and no meaning.
    FileId;
    /// A symbol of one file. A parent's number is below its children's.
    SymbolId;
    /// A declaration of one file. A parent's number is below its children's.
    DeclId;
    /// An expression of one file.
    ExprId;
    /// A string of one file. Equal names of one file have equal ids.
    Text;
    /// A list of expressions of one file.
    List;
    /// A wire of one file.
    WireId;
}

impl WireId {
    pub const NONE: Self = Self(u32::MAX);
}

impl SymbolId {
    /// The symbol that stands for the file itself.
    pub const FILE: Self = Self(0);
    pub const NONE: Self = Self(u32::MAX);
}

impl DeclId {
    /// The file's outermost scope.
    pub const FILE: Self = Self(0);
}

impl ExprId {
    pub const UNKNOWN: Self = Self(0);

    #[inline]
    pub const fn is_known(self) -> bool {
        self.0 != 0
    }
}

impl Text {
    pub const EMPTY: Self = Self(0);

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl List {
    pub const EMPTY: Self = Self(0);

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// A symbol anywhere in an index.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct SymbolRef {
    pub file: FileId,
    pub symbol: SymbolId,
}
