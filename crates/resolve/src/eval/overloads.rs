//! Chooses among the functions of one name, by the number and the types of the arguments.

use codegraph_facts::{DeclFlags, DeclKind};
use smallvec::SmallVec;

use super::arguments::{Arguments, receiver_count, same_labels};
use super::fit::{Fit, UNDECIDED, same_erased};
use super::{Candidates, Evaluator, MAX_NAMESAKES};
use crate::Overloads;
use crate::value::{Def, Found, Param, Value};

#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    /// The overload that takes the arguments, which may be a mere declaration.
    pub signature: Found<'a>,
    /// The one that has its body. `None` if the arguments do not tell the overloads apart.
    pub target: Option<Def<'a>>,
}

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
        let may_be_elsewhere = self.rules.overloads == Overloads::BestInherited || self.rules.traits;
        if let [only] = all {
            return Choice {
                signature: *only,
                target: (!may_be_elsewhere || arguments.suit(*only)).then_some(only.def),
            };
        }
        // With headers, a definition in another file is only reached through a prototype that is in sight.
        let is_seen = |found: &Found<'a>| std::ptr::eq(found.def.file, arguments.file) || found.def.file.is_header;
        let has_headers = self.rules.prototypes && all.iter().any(is_seen);
        let seen = all.iter().copied().filter(|found| !has_headers || is_seen(found));
        let mut fitting: Candidates<'a> = seen.clone().filter(|&found| arguments.suit(found)).collect();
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
        // Where each platform has a body in a file of its own, a call in one of them means that one.
        let mut nearest_first = Candidates::from_slice(all);
        nearest_first.sort_by_key(|found| self.rules.prototypes && !std::ptr::eq(found.def.file, arguments.file));
        Choice { signature, target: is_clear.then(|| self.definition(signature, &nearest_first)) }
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
        let mut tied: Candidates<'a> =
            fitting.iter().zip(scores).filter(|pair| pair.1 == best).map(|pair| *pair.0).collect();
        self.drop_roundabout(&mut tied, arguments);
        let first = tied
            .iter()
            .copied()
            .find(|found| found.def.is(DeclFlags::CONST) == arguments.is_constant)
            .unwrap_or(tied[0]);
        (first, best.is_some() && tied.iter().all(|&other| self.same_parameters(first, other)))
    }

    /// Of overloads that take the arguments as the same types, keeps those that leave the fewest parameters out.
    fn drop_roundabout(&mut self, tied: &mut Candidates<'a>, arguments: Arguments<'a>) {
        let cost = |found: &Found<'a>| {
            (found.def.is(DeclFlags::VARIADIC), found.def.file.facts.list(found.def.decl().params).len())
        };
        let Some(plainest) = tied.iter().copied().min_by_key(cost) else { return };
        let own = arguments.placed(plainest).unwrap_or_default();
        tied.retain(|other| {
            let is_alike = |(own, theirs): (&(usize, _), (usize, _))| {
                let wanted = self.parameter(plainest, own.0);
                let takes_any = matches!(wanted, Value::Param(_)) && self.upper_bound(wanted).is_unknown();
                takes_any && other.def.is(DeclFlags::VARIADIC) || same_erased(wanted, self.parameter(*other, theirs.0))
            };
            cost(other) == cost(&plainest)
                || !own.iter().zip(arguments.placed(*other).unwrap_or_default()).all(is_alike)
        });
    }

    /// Whether two methods implement traits for one type, so that only what is left out of the facts tells them apart.
    fn are_rival_implementations(&self, first: Found<'a>, second: Found<'a>) -> bool {
        let (Some(owner), Some(other)) = (first.def.outer(), second.def.outer()) else { return false };
        let is_being_written =
            matches!(Param::receiver(owner).find(first.env), Some(Value::Param(receiver)) if receiver.owner == owner);
        self.rules.traits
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
        let [own, other] = [a, b].map(|function| self.extended(function.def.found()).unwrap_or(Value::Null));
        same_erased(own, other) && self.same_parameter_lists(a, b)
    }

    pub(super) fn same_parameter_lists(&mut self, a: Found<'a>, b: Found<'a>) -> bool {
        let [count, other] = [a, b].map(|found| found.def.file.facts.list(found.def.decl().params).len());
        count == other
            && same_labels(a.def, b.def)
            && a.def.is(DeclFlags::VARIADIC) == b.def.is(DeclFlags::VARIADIC)
            && (0..count.min(16)).all(|index| {
                let (own, other) = (self.parameter(a, index), self.parameter(b, index));
                same_erased(own, other)
            })
    }

    pub(super) fn score(&mut self, function: Found<'a>, arguments: Arguments<'a>) -> Option<Fit> {
        let (file, is_variadic) = (arguments.file, function.def.is(DeclFlags::VARIADIC));
        let (mut total, mut is_sure) = (0, true);
        if let (1, Some(wanted)) = (receiver_count(function), self.extended(function)) {
            let given = self.value(file, file.facts.list(arguments.list).next()?);
            total += self.fit(wanted, given)?;
        }
        for (index, argument) in arguments.placed(function)? {
            let (wanted, given) = (self.parameter(function, index), self.value(file, argument));
            let spread = || given.parts().first().copied().filter(|_| is_variadic);
            let fit = self.fit(wanted, given).or_else(|| self.fit(wanted, spread()?))?;
            total += fit;
            let takes_any =
                self.is_root(wanted) || matches!(wanted, Value::Param(_)) && self.upper_bound(wanted).is_unknown();
            is_sure &= fit > UNDECIDED
                || takes_any && !matches!(given, Value::Unknown | Value::Foreign(_) | Value::Opaque("", _))
                || self.rules.overloads != Overloads::BestInherited;
        }
        // A variadic overload is the last resort, and among equals one that is not generic comes first.
        Some(if is_variadic || !is_sure {
            total * 2
        } else {
            total * 2 + 1000 + Fit::from(function.def.generics().len() == 0)
        })
    }
}

fn same_constness(a: Found<'_>, b: Found<'_>) -> bool {
    a.def.is(DeclFlags::CONST) == b.def.is(DeclFlags::CONST)
}
