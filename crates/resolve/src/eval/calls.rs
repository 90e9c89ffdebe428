//! Calls: what is invoked, what it gives, and what it expects of a closure.

use codegraph_facts::{Decl, DeclFlags, Expr, Name, Space};
use smallvec::SmallVec;

use super::arguments::{Arguments, receiver_count};
use super::generics::Solution;
use super::inheritance::is_instance_of;
use super::overloads::Choice;
use super::{Evaluator, Values};
use crate::lookup::File;
use crate::value::{Found, Fuel, Param, Value};

/// One thing that a call may invoke.
#[derive(Clone, Copy)]
pub(crate) enum Invoked<'a> {
    Function(Choice<'a>),
    /// A value of the type that is made, and its constructor.
    Constructor(Value<'a>, Option<Choice<'a>>),
    /// Outside the project, on a receiver with these type arguments.
    Foreign(&'a [Value<'a>]),
    Unknown,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn invoked(&mut self, file: &'a File<'a>, call: Expr) -> SmallVec<[Invoked<'a>; 2]> {
        let (Expr::Call(callee, list) | Expr::Construct(callee, list)) = call else { return SmallVec::new() };
        let (constructs, arguments) = (matches!(call, Expr::Construct(..)), Arguments::of(file, callee, list));
        if let Some(invoked) = self.instead_of_unfit(file.facts.expr(callee), arguments) {
            return smallvec::smallvec![invoked];
        }
        let callee = match (self.value(file, callee), file.facts.expr(callee)) {
            (Value::Unknown, Expr::Name(name, ..)) if self.rules.argument_namespaces => {
                self.beside_arguments(file, file.facts.name(name), list).unwrap_or(Value::Unknown)
            }
            (callee, _) => callee,
        };
        callee.each().map(|callee| self.invoke(callee, arguments, constructs, &mut Fuel::full())).collect()
    }

    /// The second of two meanings, if it takes a call that the first does not.
    fn instead_of_unfit(&mut self, callee: Expr, arguments: Arguments<'a>) -> Option<Invoked<'a>> {
        let Expr::Or(first, second) = callee else { return None };
        let first @ [_, ..] = self.value(arguments.file, first).decls() else { return None };
        let second @ [_, ..] = self.value(arguments.file, second).decls() else { return None };
        let mut takes = |overloads| {
            let choice = self.choose(overloads, arguments);
            (choice.target.is_some() && self.score(choice.signature, arguments).is_some()).then_some(choice)
        };
        if takes(first).is_some() { None } else { takes(second).map(Invoked::Function) }
    }

    fn invoke(
        &mut self,
        callee: Value<'a>,
        arguments: Arguments<'a>,
        constructs: bool,
        fuel: &mut Fuel,
    ) -> Invoked<'a> {
        match callee {
            _ if !fuel.burn() => Invoked::Unknown,
            Value::Decls(overloads @ [first, ..]) => {
                let overloads = self.implemented_for_argument(*first, arguments).unwrap_or(overloads);
                Invoked::Function(self.choose(overloads, arguments))
            }
            Value::Type(_) => {
                // Of a class's supertypes, the first is the one that has constructors.
                let made = match self.instance_of(callee) {
                    Value::Both([first, ..]) => *first,
                    made => made,
                };
                let constructors = self.declared(made, Name::new(Decl::CONSTRUCTOR), Space::FUNCTION).map(Value::decls);
                let constructors = constructors.filter(|constructors| !constructors.is_empty());
                Invoked::Constructor(made, constructors.map(|constructors| self.choose(constructors, arguments)))
            }
            Value::Foreign(name)
                if constructs || self.rules.variables_are_called && name.starts_with(char::is_uppercase) =>
            {
                let made = Value::Opaque(name, &[]);
                let added = self
                    .rules
                    .extends_foreign
                    .then(|| self.declared(made, Name::new(Decl::CONSTRUCTOR), Space::FUNCTION));
                let added = added.flatten().map(Value::decls).filter(|added| !added.is_empty());
                Invoked::Constructor(made, added.map(|added| self.choose(added, arguments)))
            }
            Value::Foreign(_) | Value::Package(_) => Invoked::Foreign(&[]),
            Value::Opaque(_, held) => Invoked::Foreign(held),
            Value::Both(parts) => {
                let mut invoked = parts.iter().map(|&part| self.invoke(part, arguments, constructs, fuel));
                invoked.find(|invoked| !matches!(invoked, Invoked::Unknown)).unwrap_or(Invoked::Unknown)
            }
            Value::Param(_) | Value::Associated(..) => {
                let bound = self.upper_bound(callee);
                self.invoke(bound, arguments, constructs, fuel)
            }
            Value::Instance(def, held) => {
                let role = if constructs { Decl::CONSTRUCTOR } else { Decl::CALL };
                match self.declared(callee, Name::new(role), Space::FUNCTION).or_else(|| self.lender(def, held)) {
                    Some(operator) => self.invoke(operator, arguments, constructs, fuel),
                    None => {
                        let mut functions = self.supertypes(def).iter().filter(|base| matches!(base, Value::Decls(_)));
                        functions.next().map_or(Invoked::Unknown, |&base| self.invoke(base, arguments, false, fuel))
                    }
                }
            }
            Value::Module(module) => match self.module_member(module, Name::new(Decl::CALL), Space::TERM) {
                Some(exported) => {
                    let exported = self.read(exported);
                    self.invoke(exported, arguments, constructs, fuel)
                }
                None => Invoked::Unknown,
            },
            _ => Invoked::Unknown,
        }
    }

    /// `Trait::method(value)` calls the implementation for the value's type.
    fn implemented_for_argument(&mut self, method: Found<'a>, arguments: Arguments<'a>) -> Option<&'a [Found<'a>]> {
        let interface =
            method.def.outer().filter(|owner| receiver_count(method) == 1 && owner.is(DeclFlags::INTERFACE))?;
        // `<T as Trait>::method` has said which type is meant.
        Param::receiver(interface).find(method.env).filter(|&named| is_instance_of(named, interface))?;
        let receiver = self.value(arguments.file, arguments.file.facts.list(arguments.list).next()?);
        let members = self.declared(receiver, Name::new(method.def.name()), Space::FUNCTION)?.decls();
        let implemented = members.iter().find(|member| {
            member.def.outer().is_some_and(|owner| {
                self.values(owner.file, owner.decl().bases).iter().any(|&base| is_instance_of(base, interface))
            })
        })?;
        Some(self.keep(&[Found { unbound: true, ..*implemented }]))
    }

    pub(super) fn result_of(&mut self, file: &'a File<'a>, call: Expr) -> Value<'a> {
        let (Expr::Call(callee, list) | Expr::Construct(callee, list)) = call else { return Value::Unknown };
        let arguments = Arguments::of(file, callee, list);
        let results: Values<'a> =
            self.invoked(file, call).into_iter().map(|invoked| self.result(invoked, arguments)).collect();
        if let [only] = results[..] { only } else { self.either(&results) }
    }

    fn result(&mut self, invoked: Invoked<'a>, arguments: Arguments<'a>) -> Value<'a> {
        match invoked {
            Invoked::Function(Choice { signature, .. }) if signature.def.is(DeclFlags::PREDICATE) => {
                Value::Opaque("", &[])
            }
            Invoked::Function(Choice { signature, .. }) => {
                let result = self.held(signature);
                self.solve(result, signature, arguments, usize::MAX)
            }
            Invoked::Constructor(Value::Instance(def, []), Some(constructor)) if def.generics().len() > 0 => {
                let made = self.generic_instance(def);
                self.solve(made, constructor.signature, arguments, usize::MAX)
            }
            Invoked::Constructor(made, _) => made,
            Invoked::Foreign(held) if !self.rules.open_results => {
                let given = self.values(arguments.file, arguments.list);
                if held.iter().chain(&given).any(|value| value.may_hold_ours()) {
                    Value::Unknown
                } else {
                    Value::Opaque("", &[])
                }
            }
            Invoked::Foreign(_) | Invoked::Unknown => Value::Unknown,
        }
    }

    /// Puts into `value` what the arguments say of type parameters. Closures from `closures_from` on are not asked.
    fn solve(
        &mut self,
        value: Value<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
        closures_from: usize,
    ) -> Value<'a> {
        if !is_generic(value, &mut Fuel::full()) {
            return value;
        }
        let (file, mut solution) = (arguments.file, Solution::new());
        if let (1, Some(owner)) = (receiver_count(function), function.def.outer()) {
            let receiver =
                file.facts.list(arguments.list).next().map_or(Value::Unknown, |first| self.value(file, first));
            let own = self.extended(function).unwrap_or_else(|| self.bound_of(Param::receiver(owner)));
            self.unify(own, receiver, &mut solution);
        }
        for (index, argument) in arguments.placed(function).unwrap_or_default() {
            let wanted = self.parameter(function, index);
            if index != closures_from && is_generic(wanted, &mut Fuel::full()) {
                let given = self.value(file, argument);
                if index < closures_from || given.decls().is_empty() {
                    self.unify(wanted, given, &mut solution);
                }
            }
        }
        self.substitute(value, &solution)
    }

    pub(super) fn expected_argument(&mut self, file: &'a File<'a>, call: Expr, position: usize) -> Value<'a> {
        let (Expr::Call(callee, list) | Expr::Construct(callee, list)) = call else { return Value::Unknown };
        for invoked in self.invoked(file, call) {
            let (Invoked::Function(choice) | Invoked::Constructor(_, Some(choice))) = invoked else { continue };
            let Some(index) = position.checked_sub(receiver_count(choice.signature)) else { continue };
            let arguments = Arguments::of(file, callee, list);
            let index =
                arguments.placed(choice.signature).and_then(|placed| Some(placed.get(index)?.0)).unwrap_or(index);
            let wanted = self.parameter(choice.signature, index);
            // What matters of `F: Fn(T)` is its bound, with the parameters that were fixed on the way to the function.
            let is_own = matches!(wanted, Value::Param(param) if !param.is_receiver());
            let wanted = if is_own { self.upper_bound(wanted) } else { wanted };
            let wanted = if is_own { self.substitute(wanted, choice.signature.env) } else { wanted };
            self.memo.infer();
            return self.solve(wanted, choice.signature, arguments, index);
        }
        Value::Unknown
    }

    /// A value of what a function takes at a position.
    pub(crate) fn parameter(&mut self, function: Found<'a>, index: usize) -> Value<'a> {
        let (file, decl) = (function.def.file, function.def.decl());
        let mut params = file.facts.list(decl.params);
        let rest = params.clone().next_back().filter(|_| decl.is(DeclFlags::VARIADIC));
        let value = params.nth(index).or(rest).map_or(Value::Unknown, |param| self.value(file, param));
        self.substitute(value, function.env)
    }

    pub(super) fn parameter_of(&mut self, function: Value<'a>, index: u32) -> Value<'a> {
        match self.signature_of(function) {
            Some(signature) if index == Expr::RESULT => self.held(signature),
            Some(signature) if index == Expr::RECEIVER => self.extended(signature).unwrap_or(Value::Unknown),
            Some(signature) => self.parameter(signature, index as usize),
            None => Value::Unknown,
        }
    }

    /// The function that calling a value runs, whatever the arguments.
    pub(super) fn signature_of(&mut self, value: Value<'a>) -> Option<Found<'a>> {
        let mut pending: Values<'a> = [value].into_iter().collect();
        let mut fuel = Fuel::full();
        while let Some(value) = pending.pop().filter(|_| fuel.burn()) {
            match value {
                Value::Decls([first, ..]) => return Some(*first),
                Value::Either(parts) | Value::Both(parts) => pending.extend(parts.iter().rev().copied()),
                Value::Param(_) | Value::Associated(..) => pending.push(self.upper_bound(value)),
                Value::Instance(def, held) => {
                    let operator = self.declared(value, Name::new(Decl::CALL), Space::FUNCTION);
                    pending.extend(operator.or_else(|| self.lender(def, held)));
                }
                _ => {}
            }
        }
        None
    }
}

/// Whether a value may have type parameters in it.
fn is_generic(value: Value<'_>, fuel: &mut Fuel) -> bool {
    match value {
        Value::Param(param) => !param.is_receiver(),
        Value::Decls(_) => true,
        _ => !fuel.burn() || value.parts().iter().any(|&part| is_generic(part, fuel)),
    }
}
