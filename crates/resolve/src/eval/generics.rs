//! Type parameters: their bounds, working them out from arguments, and putting them in.

use codegraph_facts::{DeclFlags, DeclKind, Name, Space};

use super::{Candidates, Evaluator, Values};
use crate::value::{Def, Env, Found, Fuel, Param, Value};

/// Type parameters with what is known of them.
pub(super) type Solution<'a> = Vec<(Param<'a>, Value<'a>)>;

/// A function type carries along no more than this of what was fixed around it.
const MAX_ENV: usize = 24;

impl<'a> Evaluator<'a> {
    pub(crate) fn bound_of(&mut self, param: Param<'a>) -> Value<'a> {
        let (owner, decl) = (param.owner, param.owner.decl());
        if !param.is_receiver() {
            let bound = owner.file.facts.list(decl.generics).nth(param.index as usize);
            return bound.map_or(Value::Unknown, |bound| self.value(owner.file, bound));
        }
        if decl.kind() == DeclKind::Extension {
            self.value(owner.file, decl.value)
        } else {
            let own = self.generic_instance(owner).parts();
            Value::Instance(self.main_part(owner), own)
        }
    }

    /// All that is known of a type parameter or an associated type. Other values stand for themselves.
    pub(super) fn upper_bound(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Param(param) => self.bound_of(param),
            Value::Associated(_, def) => {
                let bounds = self.values(def.file, def.decl().bases);
                self.both(&bounds)
            }
            _ => value,
        }
    }

    /// What using a member of `owner` on a value fixes. `None` if it is an extension for other type arguments.
    pub(super) fn fix_owner(&mut self, owner: Def<'a>, holder: Value<'a>, receiver: Value<'a>) -> Option<Env<'a>> {
        let own = (Param::receiver(owner), receiver);
        let mut env = match (owner.kind(), holder) {
            (DeclKind::Extension, _) => {
                let target = self.value(owner.file, owner.decl().value);
                if self.conflicts(target, holder) {
                    return None;
                }
                let mut env = Solution::new();
                match target {
                    // An extension that names no arguments uses the type's own parameters.
                    Value::Instance(def, []) => env.extend(def.generics().zip(holder.parts().iter().copied())),
                    _ => self.unify(target, holder, &mut env),
                }
                env
            }
            (_, Value::Instance(_, arguments @ [_, ..])) => owner.generics().zip(arguments.iter().copied()).collect(),
            _ => return Some(self.keep(&[own])),
        };
        env.push(own);
        Some(self.keep(&env))
    }

    #[inline]
    pub(crate) fn substitute(&mut self, value: Value<'a>, env: &[(Param<'a>, Value<'a>)]) -> Value<'a> {
        if env.is_empty() { value } else { self.replace(value, env, &mut Fuel::full()) }
    }

    fn replace(&mut self, value: Value<'a>, env: &[(Param<'a>, Value<'a>)], fuel: &mut Fuel) -> Value<'a> {
        if let Value::Param(param) = value {
            return param.find(env).unwrap_or(value);
        }
        if value.parts().is_empty() && value.decls().is_empty() {
            return value;
        }
        if !fuel.burn() {
            return Value::Unknown;
        }
        let parts: Values<'a> = value.parts().iter().map(|&part| self.replace(part, env, fuel)).collect();
        match value {
            Value::Instance(def, _) => Value::Instance(def, self.keep(&parts)),
            Value::Opaque(name, _) => Value::Opaque(name, self.keep(&parts)),
            Value::Tuple(_) => Value::Tuple(self.keep(&parts)),
            Value::Either(_) => self.either(&parts),
            Value::Both(_) => self.both(&parts),
            Value::Type(_) => self.type_of(parts[0]),
            Value::Associated(_, def) => self.project(parts[0], def),
            Value::Decls(functions) => {
                let functions: Candidates<'a> =
                    functions.iter().map(|&found| self.replace_in(found, env, fuel)).collect();
                Value::Decls(self.keep(&functions))
            }
            _ => value,
        }
    }

    fn replace_in(&mut self, found: Found<'a>, env: &[(Param<'a>, Value<'a>)], fuel: &mut Fuel) -> Found<'a> {
        let mut joined: Solution<'a> =
            found.env.iter().map(|&(param, known)| (param, self.replace(known, env, fuel))).collect();
        joined.extend(env.iter().filter(|pair| pair.0.find(found.env).is_none()));
        joined.truncate(MAX_ENV);
        Found { env: self.keep(&joined), ..found }
    }

    /// What a value's type supplies for an associated type.
    fn project(&mut self, base: Value<'a>, associated: Def<'a>) -> Value<'a> {
        let pending = Value::Associated(self.arena.alloc(base), associated);
        if !matches!(base, Value::Instance(..)) {
            return pending;
        }
        let supplied = self.step(|this| {
            let supplied = *this.declared(base, Name::new(associated.name()), Space::TYPE)?.decls().first()?;
            (!supplied.def.is(DeclFlags::DECLARATION) && supplied.def.kind() == DeclKind::Alias)
                .then(|| this.held(supplied))
        });
        supplied.unwrap_or(pending)
    }

    /// Learns the parameters in `pattern` from the value that stands in its place. What is known already stays.
    pub(super) fn unify(&mut self, pattern: Value<'a>, actual: Value<'a>, solution: &mut Solution<'a>) {
        self.match_up(pattern, actual, solution, &mut Fuel::full());
    }

    fn match_up(&mut self, pattern: Value<'a>, actual: Value<'a>, solution: &mut Solution<'a>, fuel: &mut Fuel) {
        if !actual.is_informative()
            || pattern.parts().is_empty() && !matches!(pattern, Value::Param(_) | Value::Decls(_))
            || !fuel.burn()
        {
            return;
        }
        match (pattern, actual) {
            (Value::Param(param), _) if param.find(solution).is_some() || pattern.resembles(actual) => {}
            (Value::Param(param), _) => {
                solution.push((param, actual));
                if !param.is_receiver() {
                    let bound = self.bound_of(param);
                    self.match_up(bound, actual, solution, fuel);
                }
            }
            (Value::Either(options) | Value::Both(options), _) => {
                let known = solution.len();
                let (bare, shaped): (Values<'a>, Values<'a>) =
                    options.iter().copied().partition(|option| matches!(option, Value::Param(_)));
                shaped.into_iter().for_each(|option| self.match_up(option, actual, solution, fuel));
                if solution.len() == known || matches!(pattern, Value::Both(_)) {
                    bare.into_iter().for_each(|option| self.match_up(option, actual, solution, fuel));
                }
            }
            (_, Value::Either(options) | Value::Both(options)) => {
                options.iter().for_each(|&option| self.match_up(pattern, option, solution, fuel));
            }
            (_, Value::Param(_) | Value::Associated(..)) => {
                let bound = self.upper_bound(actual);
                self.match_up(pattern, bound, solution, fuel);
            }
            (Value::Decls(_), _) | (Value::Instance(..), Value::Decls(_)) => {
                let Some(wanted) = self.signature_of(pattern) else { return };
                let result = match actual {
                    Value::Type(_) => self.instance_of(actual),
                    _ => self.signature_of(actual).map_or(Value::Unknown, |given| self.held(given)),
                };
                let wanted = self.held(wanted);
                self.match_up(wanted, result, solution, fuel);
            }
            (Value::Instance(def, wanted), _) => {
                let actual = match actual {
                    Value::Tuple(parts) => self.builtin(Name::new("tuple"), &[self.either(parts)]),
                    _ => actual,
                };
                match (self.upcast(actual, def), actual) {
                    (Some(given), _) => self.match_parts(wanted, given.parts(), solution, fuel),
                    (None, Value::Instance(own, held)) => {
                        let lender = self.lender(own, held).unwrap_or(Value::Unknown);
                        self.match_up(pattern, lender, solution, fuel);
                    }
                    _ => {}
                }
            }
            (Value::Type(_), Value::Type(_)) => {
                let instance = self.instance_of(actual);
                self.match_parts(pattern.parts(), &[instance], solution, fuel);
            }
            (Value::Tuple(wanted), Value::Tuple(given)) | (Value::Opaque(_, wanted), Value::Opaque(_, given)) => {
                self.match_parts(wanted, given, solution, fuel);
            }
            _ => {}
        }
    }

    fn match_parts(&mut self, wanted: &[Value<'a>], given: &[Value<'a>], solution: &mut Solution<'a>, fuel: &mut Fuel) {
        wanted.iter().zip(given).for_each(|(&wanted, &given)| self.match_up(wanted, given, solution, fuel));
    }

    /// Whether two uses of one generic type have arguments that are plainly different types.
    fn conflicts(&mut self, a: Value<'a>, b: Value<'a>) -> bool {
        a.parts().iter().zip(b.parts()).any(|(&a, &b)| {
            let b = if matches!(b, Value::Param(param) if param.is_receiver()) { self.upper_bound(b) } else { b };
            matches!((a, b), (Value::Instance(a, _), Value::Instance(b, _)) if a != b && (a.in_project() || b.in_project()))
        })
    }
}
