//! Chooses among the functions of one name, by the number and the types of the arguments.

use codegraph_facts::{Decl, DeclFlags, DeclKind, Expr, Name, Space};
use smallvec::SmallVec;

use super::calls::Arguments;
use super::inheritance::is_instance_of;
use super::{Candidates, Evaluator, MAX_NAMESAKES};
use crate::Overloads;
use crate::value::{Def, Found, Fuel, Param, Value};

#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    /// The overload that takes the arguments, which may be a mere declaration.
    pub signature: Found<'a>,
    /// The one that has its body. `None` if the arguments do not tell the overloads apart.
    pub target: Option<Def<'a>>,
}

/// How well an argument suits a parameter.
pub(super) type Fit = u32;

const EXACT: Fit = 40;
/// Less one for each step up the hierarchy.
const SUBTYPE: Fit = 36;
const FUNCTION: Fit = 20;
/// The same for every overload, so that what is not known decides nothing.
const UNDECIDED: Fit = 8;
const CONVERTED: Fit = 4;

impl<'a> Evaluator<'a> {
    pub(super) fn choose(&mut self, all: &'a [Found<'a>], arguments: Arguments<'a>) -> Choice<'a> {
        let per_file = all.iter().take(MAX_NAMESAKES).filter(|found| std::ptr::eq(found.def.file, all[0].def.file));
        if all.len() >= MAX_NAMESAKES && per_file.count() == MAX_NAMESAKES {
            return Choice { signature: all[0], target: None };
        }
        let choice = self.choose_in_sight(all, arguments);
        if self.has_foreign_overloads(choice.signature.def) && !self.takes_surely(choice.signature, arguments) {
            Choice { target: None, ..choice }
        } else {
            choice
        }
    }

    /// Whether a function implements a foreign generic trait for a foreign type, as its library may do for other types.
    fn has_foreign_overloads(&mut self, function: Def<'a>) -> bool {
        let Some(owner) =
            function.outer().filter(|owner| owner.kind() == DeclKind::Extension && !owner.decl().bases.is_empty())
        else {
            return false;
        };
        let is_ours = |value: Value<'a>| matches!(value, Value::Instance(def, _) if def.in_project());
        !is_ours(self.value(owner.file, owner.decl().value))
            && self
                .values(owner.file, owner.decl().bases)
                .iter()
                .all(|&base| !is_ours(base) && !base.parts().is_empty())
    }

    fn takes_surely(&mut self, function: Found<'a>, arguments: Arguments<'a>) -> bool {
        let Some(first) = arguments.for_function(function).next() else { return false };
        let (wanted, given) = (self.parameter(function, 0), self.value(arguments.file, first));
        self.is_subtype(given, wanted)
    }

    fn choose_in_sight(&mut self, all: &'a [Found<'a>], arguments: Arguments<'a>) -> Choice<'a> {
        // With inherited overloads or traits, a call that fits none of those in sight is for one that is not.
        let may_be_elsewhere = self.rules.overloads == Overloads::BestInherited || self.rules.has_traits();
        if let [only] = all {
            return Choice {
                signature: *only,
                target: (!may_be_elsewhere || takes_count(*only, arguments)).then_some(only.def),
            };
        }
        // With headers, a definition in another file is only reached through a prototype that is in sight.
        let is_seen = |found: &Found<'a>| {
            std::ptr::eq(found.def.file, arguments.file) || (self.rules.is_header)(found.def.file.path)
        };
        let has_headers = self.rules.bare_pointers && all.iter().any(is_seen);
        let seen = all.iter().copied().filter(|found| !has_headers || is_seen(found));
        let mut fitting: Candidates<'a> = seen.clone().filter(|&found| takes_count(found, arguments)).collect();
        if fitting.is_empty() && may_be_elsewhere {
            return Choice { signature: all[0], target: None };
        }
        if fitting.is_empty() {
            fitting.extend(seen);
        }
        let (signature, is_clear) = match self.rules.overloads {
            _ if fitting.len() == 1 => (fitting[0], true),
            Overloads::FirstFit => (self.first_fit(&fitting, arguments), true),
            _ => self.best_fit(&fitting, arguments),
        };
        Choice { signature, target: is_clear.then(|| self.definition(signature, all)) }
    }

    fn first_fit(&mut self, fitting: &[Found<'a>], arguments: Arguments<'a>) -> Found<'a> {
        let signatures = fitting.iter().copied().filter(|found| found.def.is(DeclFlags::DECLARATION));
        signatures.into_iter().find(|&found| self.score(found, arguments).is_some()).unwrap_or(fitting[0])
    }

    fn best_fit(&mut self, fitting: &[Found<'a>], arguments: Arguments<'a>) -> (Found<'a>, bool) {
        // Most sets are one function with its prototypes or the methods that it overrides.
        if fitting[1..]
            .iter()
            .all(|&other| self.same_parameters(fitting[0], other) && same_constness(fitting[0], other))
        {
            return (fitting[0], !self.are_rival_implementations(fitting[0], fitting[1]));
        }
        let scores: SmallVec<[Option<Fit>; 8]> = fitting.iter().map(|&found| self.score(found, arguments)).collect();
        let best = scores.iter().copied().max().flatten();
        let tied: Candidates<'a> =
            fitting.iter().zip(scores).filter(|pair| pair.1 == best).map(|pair| *pair.0).collect();
        let first = tied
            .iter()
            .copied()
            .find(|found| found.def.is(DeclFlags::CONST) == arguments.is_constant)
            .unwrap_or(tied[0]);
        (first, best.is_some() && tied.iter().all(|&other| self.same_parameters(first, other)))
    }

    /// Whether two methods implement traits for one type, so that only what is left out of the facts tells them apart.
    fn are_rival_implementations(&self, first: Found<'a>, second: Found<'a>) -> bool {
        let (Some(owner), Some(other)) = (first.def.outer(), second.def.outer()) else { return false };
        let is_being_written =
            matches!(Param::receiver(owner).find(first.env), Some(Value::Param(receiver)) if receiver.owner == owner);
        self.rules.has_traits()
            && owner != other
            && !owner.decl().bases.is_empty()
            && owner.kind() == DeclKind::Extension
            && !is_being_written
    }

    /// The function that has the body which a prototype or signature stands for.
    pub(crate) fn definition(&mut self, chosen: Found<'a>, all: &[Found<'a>]) -> Def<'a> {
        if !chosen.def.is(DeclFlags::DECLARATION) {
            return chosen.def;
        }
        let count = |found: &Found<'a>| found.def.file.facts.list(found.def.decl().params).len();
        let bodies = all.iter().filter(|found| !found.def.is(DeclFlags::DECLARATION));
        if self.rules.overloads == Overloads::FirstFit {
            return bodies.map(|found| found.def).next().unwrap_or(chosen.def);
        }
        let is_overloaded = all.iter().any(|other| {
            other.def.is(DeclFlags::DECLARATION)
                && count(other) == count(&chosen)
                && !self.same_parameters(chosen, *other)
        });
        let mut bodies = bodies.filter(|&&found| count(&found) == count(&chosen) && same_constness(found, chosen));
        let same = bodies.clone().find(|&&found| self.same_parameters(chosen, found));
        same.or(bodies.next().filter(|_| !is_overloaded)).map_or(chosen.def, |found| found.def)
    }

    /// Whether two functions take the same types, as an override or a prototype does.
    pub(crate) fn same_parameters(&mut self, a: Found<'a>, b: Found<'a>) -> bool {
        let [count, other] = [a, b].map(|found| found.def.file.facts.list(found.def.decl().params).len());
        count == other
            && a.def.is(DeclFlags::VARIADIC) == b.def.is(DeclFlags::VARIADIC)
            && (0..count.min(16)).all(|index| {
                let (own, other) = (self.parameter(a, index), self.parameter(b, index));
                same_erased(own, other)
            })
    }

    fn score(&mut self, function: Found<'a>, arguments: Arguments<'a>) -> Option<Fit> {
        let (file, is_variadic) = (arguments.file, function.def.is(DeclFlags::VARIADIC));
        let (mut total, mut is_sure) = (0, true);
        for (index, argument) in arguments.for_function(function).enumerate().take(16) {
            if matches!(file.facts.expr(argument), Expr::Named(..) | Expr::Spread(_)) {
                break;
            }
            let (wanted, given) = (self.parameter(function, index), self.value(file, argument));
            let spread = || given.parts().first().copied().filter(|_| is_variadic);
            let fit = self.fit(wanted, given).or_else(|| self.fit(wanted, spread()?))?;
            total += fit;
            is_sure &= fit > UNDECIDED
                || self.is_root(wanted) && !matches!(given, Value::Unknown | Value::Foreign(_) | Value::Opaque("", _))
                || self.rules.overloads != Overloads::BestInherited;
        }
        // A variadic overload is the last resort, and among equals one that is not generic comes first.
        Some(if is_variadic || !is_sure {
            total * 2
        } else {
            total * 2 + 1000 + Fit::from(function.def.generics().len() == 0)
        })
    }

    /// Whether a value is known to be of a type.
    pub(super) fn is_subtype(&mut self, value: Value<'a>, of: Value<'a>) -> bool {
        self.fit(of, value).is_some_and(|fit| fit > FUNCTION)
    }

    /// `None` if a value plainly cannot be passed where another is wanted.
    fn fit(&mut self, wanted: Value<'a>, given: Value<'a>) -> Option<Fit> {
        self.fit_within(wanted, given, true, &mut Fuel::full())
    }

    fn fit_within(&mut self, wanted: Value<'a>, given: Value<'a>, converts: bool, fuel: &mut Fuel) -> Option<Fit> {
        let wants_any = self.is_root(wanted);
        match (wanted, given) {
            _ if !fuel.burn() => Some(UNDECIDED),
            (Value::Unknown, _) | (_, Value::Unknown) => Some(UNDECIDED),
            (Value::Param(a), Value::Param(b)) if a == b => Some(EXACT),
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
            (Value::Instance(..), Value::Decls([function, ..])) | (Value::Decls(_), Value::Decls([function, ..])) => {
                match self.signature_of(wanted) {
                    Some(signature) => Some(self.function_fit(signature, *function)).flatten(),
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
            (Value::Instance(def, _), Value::Opaque(name, _)) => {
                let may_be = !def.in_project() && (name.is_empty() || def.is(DeclFlags::INTERFACE) || wants_any);
                may_be.then_some(UNDECIDED).or_else(|| self.conversion(wanted, given, converts, fuel))
            }
            (Value::Instance(def, _), Value::Foreign(_)) => (!def.in_project()).then_some(UNDECIDED),
            (Value::Opaque(..), Value::Opaque(name, _)) if !name.is_empty() => Some(UNDECIDED),
            _ => Some(UNDECIDED),
        }
    }

    fn is_root(&self, value: Value<'a>) -> bool {
        matches!(value, Value::Instance(def, _) if def.name() == self.rules.root)
    }

    fn function_fit(&mut self, wanted: Found<'a>, given: Found<'a>) -> Option<Fit> {
        let [expected, taken] = [wanted, given].map(|found| found.def.file.facts.list(found.def.decl().params).len());
        let is_closure = given.def.decl().name.is_empty();
        let is_lenient = self.rules.overloads == Overloads::FirstFit || wanted.def.is(DeclFlags::VARIADIC);
        (expected == taken || !is_closure || is_lenient).then_some(FUNCTION)
    }

    /// Whether a constructor turns the given value into the wanted one without being asked.
    fn conversion(&mut self, wanted: Value<'a>, given: Value<'a>, converts: bool, fuel: &mut Fuel) -> Option<Fit> {
        if !converts || !self.rules.bare_pointers {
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

fn takes_count<'a>(function: Found<'a>, arguments: Arguments<'a>) -> bool {
    let (decl, mut given) = (function.def.decl(), arguments.for_function(function));
    let (count, most) = (given.len(), function.def.file.facts.list(decl.params).len());
    given.any(|argument| matches!(arguments.file.facts.expr(argument), Expr::Spread(_)))
        || count >= decl.required.into() && (count <= most || decl.is(DeclFlags::VARIADIC))
}

fn same_constness(a: Found<'_>, b: Found<'_>) -> bool {
    a.def.is(DeclFlags::CONST) == b.def.is(DeclFlags::CONST)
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
        (Value::Param(a), _) | (_, Value::Param(a)) if a.is_receiver() => true,
        _ => std::mem::discriminant(&a) == std::mem::discriminant(&b),
    }
}

/// The one generic type whose argument is not erased.
fn is_array(def: Def<'_>) -> bool {
    !def.in_project() && def.name() == "Array"
}
