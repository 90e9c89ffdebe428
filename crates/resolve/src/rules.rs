//! What a language tells the evaluator.

use std::borrow::Cow;

use codegraph_facts::{Facts, Space};

use crate::{Files, Library, Natives, Source};

pub struct Rules {
    /// Languages of one family see each other's packages.
    pub family: &'static str,
    pub library: &'static Library,
    /// The library type whose members every value has.
    pub root: &'static str,
    /// The package that every file sees, in case the project itself defines it.
    pub prelude: Option<&'static str>,

    /// What an import string names.
    pub import: for<'a> fn(&mut dyn Files<'a>, Source<'a>, &str) -> Target<'a>,
    /// What a module or package, given by its path or name, holds besides its bindings.
    pub submodule: Option<SubmoduleRule>,
    /// What a name that nothing binds can mean.
    pub unbound: Option<UnboundRule>,
    /// How imports reach modules that are written in another language.
    pub natives: Option<&'static Natives>,
    /// The files whose names and imports a file sees as its own, such as the library that it is a part of.
    pub hosts: Option<HostRule>,
    /// The full name of the package that a file declares under this name.
    pub package: for<'p> fn(&'p str, &'p str) -> Cow<'p, str>,
    /// The labels by which [`Files::labelled`] finds a file.
    pub labels: LabelRule,
    /// Whether a file's text can become part of another, so that its private names are seen there.
    pub is_header: fn(&str) -> bool,
    /// Whether a file is built only under unusual settings, so a namesake elsewhere is preferred.
    pub is_unlikely: fn(&str) -> bool,
    /// Where a module keeps what other files may use, if not among its own names.
    pub exports: Option<Space>,
    /// Whether a nested module sees the names around it.
    pub modules_nest: bool,
    /// Whether a file sees another's functions only through the prototypes in the headers that it includes.
    pub prototypes: bool,
    /// Whether a function is also looked for in the namespaces of its arguments' types.
    pub argument_namespaces: bool,

    pub members: Members,
    pub inheritance: Inheritance,
    pub overloads: Overloads,
    /// Whether members can be added to a type from outside its definition.
    pub extensions: bool,
    /// Whether an extension can implement an interface for any type, a foreign one included.
    pub traits: bool,
    /// Whether an extension can give a foreign type members of its own.
    pub extends_foreign: bool,
    /// Whether a call must repeat its function's labels, in their order.
    pub argument_labels: bool,
    /// Whether having an interface's methods is enough to implement it.
    pub implicit_interfaces: bool,
    pub inherits_constructors: bool,
    /// Whether a constructor of one parameter converts an argument without being asked.
    pub converting_constructors: bool,
    /// Whether a variable that holds a function counts as that function, as a property may stand in for a method.
    pub variables_are_called: bool,
    /// Whether a library function can return a project's type without being given one.
    pub open_results: bool,
    /// Whether pointers are left out of the facts, so that following or indexing one changes nothing.
    pub bare_pointers: bool,
    /// For an operation such as [`Decl::ELEMENT`](codegraph_facts::Decl::ELEMENT), methods that do it when chained.
    pub protocols: &'static [(&'static str, &'static [&'static str])],
}

type SubmoduleRule = for<'a> fn(&mut dyn Files<'a>, &str, &str) -> Target<'a>;
type UnboundRule = for<'a> fn(&mut dyn Files<'a>, Source<'a>, &str, Space) -> Target<'a>;
type HostRule = for<'a> fn(&mut dyn Files<'a>, Source<'a>) -> Vec<Source<'a>>;
type LabelRule = fn(&str, Facts<'_>, &mut dyn FnMut(&str));

impl Rules {
    /// The most common choices, for a language to start from.
    pub const fn plain(family: &'static str, library: &'static Library) -> Self {
        Self {
            family,
            library,
            root: "Object",
            prelude: None,
            import: |_, _, _| Target::Foreign,
            submodule: None,
            unbound: None,
            natives: None,
            hosts: None,
            package: |_, declared| Cow::Borrowed(declared),
            labels: |_, _, _| {},
            is_header: |_| false,
            is_unlikely: |_| false,
            exports: None,
            modules_nest: true,
            prototypes: false,
            argument_namespaces: false,
            members: Members::Qualified,
            inheritance: Inheritance::Linear,
            overloads: Overloads::FirstFit,
            extensions: false,
            traits: false,
            extends_foreign: false,
            argument_labels: false,
            implicit_interfaces: false,
            inherits_constructors: true,
            converting_constructors: false,
            variables_are_called: false,
            open_results: true,
            bare_pointers: false,
            protocols: &[],
        }
    }
}

/// What a module rule found.
pub enum Target<'a> {
    File(Source<'a>),
    /// A module inside a file, by the names that lead to it, joined by `/`.
    Inside(Source<'a>, &'a str),
    Package(String),
    /// Known to be outside the project.
    Foreign,
    Unknown,
}

/// Where a type's members can be named without a receiver.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Members {
    Qualified,
    /// In the type's body, but not in its methods.
    InBody,
    /// Everywhere inside the type, inherited ones too.
    InScope,
}

/// The order in which supertypes are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inheritance {
    /// Left to right, each type before its own supertypes, classes before interfaces.
    Linear,
    /// The least deeply nested first.
    Shallowest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overloads {
    /// The first signature that takes the arguments.
    FirstFit,
    /// The closest match among those of the nearest type that has the name.
    BestFit,
    /// The closest match, inherited ones included.
    BestInherited,
}
