//! Judges how well a value suits a type.

use codegraph_facts::{Decl, DeclFlags, DeclKind, Name, Space};

use super::Evaluator;
use super::inheritance::is_instance_of;
use crate::Overloads;
use crate::value::{Def, Found, Fuel, Value};

/// How well an argument suits a parameter.
pub(super) type Fit = u32;

const EXACT: Fit = 40;
/// Less one for each step up the hierarchy.
const SUBTYPE: Fit = 36;
const FUNCTION: Fit = 20;
/// The same for every overload, so that what is not known decides nothing.
pub(super) const UNDECIDED: Fit = 8;
const CONVERTED: Fit = 4;

impl<'a> Evaluator<'a> {
    /// Whether a value is known to be of a type.
    pub(super) fn is_subtype(&mut self, value: Value<'a>, of: Value<'a>) -> bool {
        self.fit(of, value).is_some_and(|fit| fit > FUNCTION)
    }

    /// `None` if a value plainly cannot be passed where another is wanted.
    pub(super) fn fit(&mut self, wanted: Value<'a>, given: Value<'a>) -> Option<Fit> {
        self.fit_within(wanted, given, true, &mut Fuel::full())
    }

    fn fit_within(&mut self, wanted: Value<'a>, given: Value<'a>, converts: bool, fuel: &mut Fuel) -> Option<Fit> {
        let wants_any = self.is_root(wanted);
        match (wanted, given) {
            _ if !fuel.burn() => Some(UNDECIDED),
            (Value::Unknown, _) | (_, Value::Unknown) => Some(UNDECIDED),
            (Value::Param(a), Value::Param(b)) if a == b => Some(EXACT),
            // All that is known of the argument is that its type has a member of this name.
            (Value::Instance(def, _), Value::Opaque(name, _)) if name.starts_with('.') && def.in_project() => {
                self.declared(wanted, Name::new(&name[1..]), Space::TERM).map(|_| SUBTYPE)
            }
            (Value::Instance(..), Value::Opaque(name, _)) if name.starts_with('.') => Some(UNDECIDED),
            (Value::Either(options) | Value::Both(options), _) => {
                options.iter().filter_map(|&option| self.fit_within(option, given, converts, fuel)).max()
            }
            (_, Value::Either(options) | Value::Both(options)) => {
                options.iter().filter_map(|&option| self.fit_within(wanted, option, converts, fuel)).max()
            }
            (Value::Param(_) | Value::Associated(..), _) => {
                let bound = self.upper_bound(wanted);
                self.fit_within(bound, given, converts, fuel)
            }
            (_, Value::Param(_) | Value::Associated(..)) => {
                let bound = self.upper_bound(given);
                self.fit_within(wanted, bound, converts, fuel)
            }
            (Value::Instance(def, _), Value::Null) => (!is_primitive(def)).then_some(UNDECIDED + Fit::from(!wants_any)),
            (_, Value::Null) => Some(UNDECIDED + 1),
            (Value::Decls([own, ..]), Value::Decls([function, ..])) if own.def == function.def => Some(EXACT),
            (Value::Instance(..), Value::Decls([function, ..])) | (Value::Decls(_), Value::Decls([function, ..])) => {
                match self.signature_of(wanted) {
                    // A function type suits a closure better than an interface that it can stand for.
                    Some(signature) => self
                        .function_fit(signature, *function)
                        .map(|fit| fit - Fit::from(wanted.decls().is_empty() && !self.rules.prototypes)),
                    None => {
                        matches!(wanted, Value::Instance(def, _) if def.is(DeclFlags::INTERFACE)).then_some(CONVERTED)
                    }
                }
            }
            (Value::Opaque(..), Value::Decls(_)) => Some(UNDECIDED),
            (Value::Instance(def, [wanted]), Value::Instance(own, [given])) if def == own && is_array(def) => {
                // An array of primitives is no other array.
                let is_strict =
                    [wanted, given].iter().any(|item| matches!(item, Value::Instance(def, _) if is_primitive(*def)));
                let fit = self.fit_within(*wanted, *given, false, fuel)?;
                (!is_strict || fit == EXACT || given.is_unknown()).then_some(fit.max(SUBTYPE - 15))
            }
            (Value::Instance(def, arguments), Value::Instance(own, held)) if def == own => {
                let held = arguments.iter().zip(held).map(|(&a, &b)| self.fit_within(a, b, false, fuel)).min();
                Some(held.map_or(EXACT, |fit| fit.map_or(CONVERTED, |fit| EXACT - Fit::from(fit < EXACT))))
            }
            (Value::Opaque(a, _), Value::Opaque(b, _)) if a == b && !a.is_empty() => Some(EXACT),
            (_, Value::Instance(own, held)) => {
                if wants_any {
                    return Some(UNDECIDED);
                }
                let ancestors = self.ancestors(own);
                let distance = ancestors.iter().position(|&ancestor| match (wanted, ancestor) {
                    (Value::Instance(def, _), _) => is_instance_of(ancestor, def),
                    (Value::Opaque(a, _), Value::Opaque(b, _)) => a == b,
                    _ => false,
                });
                if let Some(distance) = distance {
                    return Some(SUBTYPE - distance.min(14) as Fit);
                }
                let is_open = |ancestor: &Value<'a>| !matches!(ancestor, Value::Instance(def, _) if def.in_project());
                let may_be = match wanted {
                    Value::Instance(def, _) if def.in_project() => {
                        ancestors.iter().any(|ancestor| ancestor.is_unknown())
                            || self.rules.overloads == Overloads::FirstFit && def.is(DeclFlags::INTERFACE)
                    }
                    Value::Instance(def, _) if !def.is(DeclFlags::INTERFACE) => false,
                    Value::Decls(_) => self.signature_of(given).is_some(),
                    Value::Instance(..) if !own.in_project() && self.signature_of(wanted).is_some() => false,
                    _ => !is_primitive(own) && (!own.in_project() || ancestors.iter().any(is_open)),
                };
                let lent = self.lender(own, held).and_then(|lender| self.fit_within(wanted, lender, false, fuel));
                lent.map(|fit| fit - 1)
                    .or(may_be.then_some(CONVERTED))
                    .or_else(|| self.conversion(wanted, given, converts, fuel))
            }
            (Value::Instance(def, _), Value::Opaque(name, _))
                if self.rules.extends_foreign && def.is(DeclFlags::INTERFACE) =>
            {
                let adopts = self.extensions_named(Name::new(name)).iter().any(|extension| {
                    let adopted = self.values(extension.def.file, extension.def.decl().bases);
                    adopted.into_iter().any(|base| self.upcast(base, def).is_some())
                });
                Some(if adopts { SUBTYPE } else { CONVERTED })
            }
            (Value::Instance(def, _), Value::Opaque(name, _)) => {
                let may_be = !def.in_project() && (name.is_empty() || def.is(DeclFlags::INTERFACE) || wants_any);
                may_be.then_some(UNDECIDED).or_else(|| self.conversion(wanted, given, converts, fuel))
            }
            (Value::Instance(def, _), Value::Foreign(_)) => (!def.in_project()).then_some(UNDECIDED),
            (Value::Opaque(..), Value::Opaque(name, _)) if !name.is_empty() => Some(UNDECIDED),
            _ => Some(UNDECIDED),
        }
    }

    pub(super) fn is_root(&self, value: Value<'a>) -> bool {
        matches!(value, Value::Instance(def, _) if def.name() == self.rules.root)
    }

    fn function_fit(&mut self, wanted: Found<'a>, given: Found<'a>) -> Option<Fit> {
        let [expected, taken] = [wanted, given].map(|found| found.def.file.facts.list(found.def.decl().params).len());
        let is_closure = given.def.decl().name.is_empty();
        let is_lenient = self.rules.overloads == Overloads::FirstFit
            || wanted.def.is(DeclFlags::VARIADIC)
            || given.def.is(DeclFlags::VARIADIC);
        (expected == taken || !is_closure || is_lenient).then_some(FUNCTION)
    }

    /// Whether a constructor turns the given value into the wanted one without being asked.
    fn conversion(&mut self, wanted: Value<'a>, given: Value<'a>, converts: bool, fuel: &mut Fuel) -> Option<Fit> {
        if !converts || !self.rules.converting_constructors {
            return None;
        }
        let constructors = self.declared(wanted, Name::new(Decl::CONSTRUCTOR), Space::FUNCTION)?.decls();
        let mut single = constructors.iter().filter(|found| found.def.decl().required == 1);
        single.find_map(|&constructor| {
            let taken = self.parameter(constructor, 0);
            self.fit_within(taken, given, false, fuel).map(|_| CONVERTED)
        })
    }
}

/// Library tables spell the types that are never null and have no subtypes in lower case.
fn is_primitive(def: Def<'_>) -> bool {
    !def.in_project()
        && def.generics().len() == 0
        && def.name().starts_with(char::is_lowercase)
        && def.name() != "chars"
}

/// Whether two types are the same but for their type parameters.
pub(crate) fn same_erased<'a>(a: Value<'a>, b: Value<'a>) -> bool {
    match (a, b) {
        (Value::Instance(a, [own]), Value::Instance(b, [other])) if a == b && is_array(a) => same_erased(*own, *other),
        (Value::Instance(a, _), Value::Instance(b, _)) => a == b,
        (Value::Opaque(a, _), Value::Opaque(b, _)) => a == b,
        (Value::Decls([a, ..]), Value::Decls([b, ..])) => {
            let is_named = |def: Def<'a>| def.outer().is_some_and(|alias| alias.kind() == DeclKind::Alias);
            let count = |def: Def<'a>| def.file.facts.list(def.decl().params).len();
            if is_named(a.def) && is_named(b.def) { a.def == b.def } else { count(a.def) == count(b.def) }
        }
        (Value::Param(a), _) | (_, Value::Param(a)) if a.is_receiver() => true,
        _ => std::mem::discriminant(&a) == std::mem::discriminant(&b),
    }
}

/// The one generic type whose argument is not erased.
fn is_array(def: Def<'_>) -> bool {
    !def.in_project() && def.name() == "Array"
}
