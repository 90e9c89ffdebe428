//! What expressions evaluate to.

use std::hash::{Hash, Hasher};

use codegraph_facts::{Decl, DeclId, DeclKind, SymbolId, SymbolRef};

use crate::lookup::File;

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Unknown,
    Null,
    /// What a name means, before it is read. Once read, only functions remain as this: an overload set.
    Decls(&'a [Found<'a>]),
    Module(Def<'a>),
    /// Names that are spread over files.
    Package(&'a str),
    /// A module, type or function outside the project, by the last part of its name.
    Foreign(&'a str),
    /// A value of a type outside the project, with the type's name if known, and its type arguments.
    Opaque(&'a str, &'a [Value<'a>]),
    Instance(Def<'a>, &'a [Value<'a>]),
    /// The type of this value, as something that is itself named, called or passed.
    Type(&'a Value<'a>),
    /// A value of a type parameter.
    Param(Param<'a>),
    /// A value of the associated type that this value's type supplies.
    Associated(&'a Value<'a>, Def<'a>),
    Tuple(&'a [Value<'a>]),
    Either(&'a [Value<'a>]),
    Both(&'a [Value<'a>]),
}

/// A declaration in any file.
#[derive(Clone, Copy)]
pub(crate) struct Def<'a> {
    pub file: &'a File<'a>,
    pub id: DeclId,
}

/// A declaration, with what the way to it has fixed of the type parameters around it.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub def: Def<'a>,
    pub env: Env<'a>,
    /// Reached through its type and not through a value of it.
    pub unbound: bool,
}

pub(crate) type Env<'a> = &'a [(Param<'a>, Value<'a>)];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Param<'a> {
    pub owner: Def<'a>,
    pub index: u32,
}

impl<'a> Param<'a> {
    const RECEIVER: u32 = u32::MAX;

    /// The receiver's own type is a parameter of every type, so that inherited methods can return it.
    pub fn receiver(owner: Def<'a>) -> Self {
        Self { owner, index: Self::RECEIVER }
    }

    pub fn is_receiver(self) -> bool {
        self.index == Self::RECEIVER
    }

    pub fn find(self, env: &[(Self, Value<'a>)]) -> Option<Value<'a>> {
        env.iter().find(|pair| pair.0 == self).map(|pair| pair.1)
    }
}

impl<'a> Def<'a> {
    #[inline]
    pub fn decl(self) -> Decl {
        self.file.facts.decl(self.id)
    }

    #[inline]
    pub fn kind(self) -> DeclKind {
        self.decl().kind()
    }

    #[inline]
    pub fn is(self, flags: codegraph_facts::DeclFlags) -> bool {
        self.decl().is(flags)
    }

    pub fn name(self) -> &'a str {
        self.file.facts.text(self.decl().name)
    }

    pub fn outer(self) -> Option<Self> {
        self.file.facts.outer(self.id).map(|id| Self { id, ..self })
    }

    pub fn in_project(self) -> bool {
        self.file.id.is_some()
    }

    pub fn symbol(self) -> Option<SymbolRef> {
        let symbol: SymbolId = self.decl().symbol;
        (symbol.index() < self.file.facts.symbols().len()).then_some(SymbolRef { file: self.file.id?, symbol })
    }

    pub fn generics(self) -> impl ExactSizeIterator<Item = Param<'a>> {
        (0..self.file.facts.list(self.decl().generics).len() as u32).map(move |index| Param { owner: self, index })
    }

    pub fn found(self) -> Found<'a> {
        Found { def: self, env: &[], unbound: false }
    }
}

impl PartialEq for Def<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.file, other.file)
    }
}

impl Eq for Def<'_> {}

impl Hash for Def<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.file), self.id).hash(state);
    }
}

/// Values share their parts, so going through one in full could take exponential time.
const COMPARED_LEVELS: u32 = 3;

impl<'a> Value<'a> {
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// Whether it says anything about what can be done with it.
    pub fn is_informative(self) -> bool {
        self.alternatives(|value| !matches!(value, Self::Unknown | Self::Null)).next().is_some()
    }

    /// The value itself, or each of the values that it may be, that pass a test.
    pub fn alternatives(self, test: impl Fn(&Self) -> bool) -> impl Iterator<Item = Self> {
        let (single, several) = match self {
            Self::Either(alternatives) => (None, alternatives),
            _ => (Some(self), &[][..]),
        };
        single.into_iter().chain(several.iter().copied()).filter(test)
    }

    pub fn each(self) -> impl Iterator<Item = Self> {
        self.alternatives(|_| true)
    }

    pub fn decls(self) -> &'a [Found<'a>] {
        if let Self::Decls(found) = self { found } else { &[] }
    }

    pub fn parts(self) -> &'a [Self] {
        match self {
            Self::Opaque(_, parts) | Self::Instance(_, parts) => parts,
            Self::Tuple(parts) | Self::Either(parts) | Self::Both(parts) => parts,
            Self::Type(inner) | Self::Associated(inner, _) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// Whether two values are the same in their top levels.
    pub fn resembles(self, other: Self) -> bool {
        self.resembles_within(other, COMPARED_LEVELS)
    }

    fn resembles_within(self, other: Self, levels: u32) -> bool {
        let same_head = match (self, other) {
            (Self::Decls(a), Self::Decls(b)) => a.iter().map(|found| found.def).eq(b.iter().map(|found| found.def)),
            (Self::Module(a), Self::Module(b)) | (Self::Instance(a, _), Self::Instance(b, _)) => a == b,
            (Self::Associated(_, a), Self::Associated(_, b)) => a == b,
            (Self::Package(a), Self::Package(b)) | (Self::Foreign(a), Self::Foreign(b)) => a == b,
            (Self::Opaque(a, _), Self::Opaque(b, _)) => a == b,
            (Self::Param(a), Self::Param(b)) => a == b,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        };
        let (own, others) = (self.parts(), other.parts());
        same_head
            && (levels == 0
                || own.len() == others.len() && own.iter().zip(others).all(|(a, b)| a.resembles_within(*b, levels - 1)))
    }

    /// Whether a library that is given this could hand something of the project's back.
    pub fn may_hold_ours(self) -> bool {
        self.may_hold_ours_within(COMPARED_LEVELS)
    }

    fn may_hold_ours_within(self, levels: u32) -> bool {
        match self {
            Self::Unknown | Self::Decls(_) | Self::Param(_) | Self::Associated(..) => true,
            Self::Instance(def, _) if def.in_project() => true,
            _ => self.parts().iter().any(|part| levels == 0 || part.may_hold_ours_within(levels - 1)),
        }
    }
}

/// A budget for work that is not memoised. It is local to one step, so running out does not depend on the order.
pub(crate) struct Fuel(u32);

impl Fuel {
    pub const fn full() -> Self {
        Self(96)
    }

    pub fn burn(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 > 0
    }
}
