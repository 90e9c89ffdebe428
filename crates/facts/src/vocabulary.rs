//! The public names of node kinds, edge kinds and confidence.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, FromRepr, IntoStaticStr, VariantArray};

macro_rules! vocabulary {
    ($($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(Display, EnumString, FromRepr, IntoStaticStr, VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[repr(u8)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &'static [Self] = <Self as VariantArray>::VARIANTS;

            pub fn as_str(self) -> &'static str {
                self.into()
            }
        }
    )*};
}

vocabulary! {
    NodeKind {
        File, Module, Namespace, Class, Struct, Union, Interface, Trait, Protocol, Enum, EnumMember, TypeAlias,
        Function, Method, Property, Field, Variable, Constant, Route, Component,
    }

    EdgeKind {
        Contains, Calls, Instantiates, Imports, Extends, Implements, Overrides, References, Decorates,
    }

    /// How a resolved reference was settled. Answers call both *certain*.
    Confidence {
        /// By scope, import or declared type.
        Exact,
        /// By a type that the source does not spell out.
        Inferred,
    }

    Visibility {
        Public, Protected, Internal, Private,
    }
}

impl NodeKind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    /// Whether symbols of this kind have instances and members.
    pub fn is_type(self) -> bool {
        use NodeKind::{Class, Enum, Interface, Protocol, Struct, Trait, Union};
        matches!(self, Class | Struct | Union | Interface | Trait | Protocol | Enum)
    }
}

impl EdgeKind {
    pub fn is_call(self) -> bool {
        matches!(self, Self::Calls | Self::Instantiates)
    }
}
