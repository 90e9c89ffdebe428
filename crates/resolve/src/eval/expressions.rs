//! Gives each form of expression its value.

use codegraph_facts::{Decl, DeclFlags, DeclKind, Expr, ExprId, List, Name, Space};

use super::{Candidates, Evaluator, Values};
use crate::lookup::File;
use crate::value::{Found, Param, Value};

/// Later parts of a longer tuple are not followed.
const MAX_PARTS: usize = 16;

impl<'a> Evaluator<'a> {
    /// What an expression stands for. A name gives its declarations.
    pub(crate) fn meaning(&mut self, file: &'a File<'a>, id: ExprId) -> Value<'a> {
        match file.facts.expr(id) {
            Expr::Unknown => Value::Unknown,
            Expr::Null => Value::Null,
            Expr::This(owner) => Value::Param(Param::receiver(file.def(owner))),
            expr => self.remembered(&self.slots(file, id)[0], file.rules, |this| this.work_out(file, expr)),
        }
    }

    /// The value of an expression. A name gives what its declaration holds.
    pub(crate) fn value(&mut self, file: &'a File<'a>, id: ExprId) -> Value<'a> {
        match self.meaning(file, id) {
            // Variables can stand for each other in a circle, so reading one is a step of its own.
            Value::Decls(_) | Value::Either(_) => self.remembered(&self.slots(file, id)[1], file.rules, |this| {
                let meaning = this.meaning(file, id);
                this.read(meaning)
            }),
            value => value,
        }
    }

    pub(crate) fn values(&mut self, file: &'a File<'a>, list: List) -> Values<'a> {
        file.facts.list(list).take(MAX_PARTS).map(|item| self.value(file, item)).collect()
    }

    fn work_out(&mut self, file: &'a File<'a>, expr: Expr) -> Value<'a> {
        match expr {
            Expr::Unknown | Expr::Null | Expr::This(_) => Value::Unknown,
            Expr::Decl(id) => self.single(file.def(id).found()),
            Expr::Generic(owner, index) => self.type_of(Value::Param(Param { owner: file.def(owner), index })),
            Expr::Name(name, scope, space) => self.look_up(file.def(scope), file.facts.name(name), space),
            Expr::Module(specifier) => self.import(file, file.facts.name(specifier)),
            Expr::Member(object, name, space) => {
                let (receiver, name) = (self.value(file, object), file.facts.name(name));
                match (file.facts.expr(object), receiver) {
                    (Expr::Super(owner), _) => self.super_member(file.def(owner), receiver, name, space),
                    (_, Value::Package(package)) => self.qualified(file, package, name, space),
                    _ => self.member(receiver, name, space),
                }
            }
            Expr::Super(owner) => {
                // A method that is written outside its class has that class's supertypes.
                let class = match self.bound_of(Param::receiver(file.def(owner))) {
                    Value::Instance(class, _) if file.def(owner).kind() == DeclKind::Extension => class,
                    _ => file.def(owner),
                };
                let supertypes = self.supertypes(class);
                if supertypes.is_empty() { Value::Opaque("", &[]) } else { self.both(supertypes) }
            }
            Expr::Builtin(name, arguments) => {
                let arguments = self.values(file, arguments);
                self.builtin(file.facts.name(name), &arguments)
            }
            Expr::Call(..) | Expr::Construct(..) => self.result_of(file, expr),
            Expr::Expected(call, index) => self.expected_argument(file, file.facts.expr(call), index as usize),
            Expr::Apply(generic, arguments) => {
                let generic = self.value(file, generic);
                self.map_each(generic, |this, generic| this.apply(generic, file, arguments))
            }
            Expr::Tuple(parts) => {
                let parts = self.values(file, parts);
                Value::Tuple(self.keep(&parts))
            }
            Expr::Either(alternatives) => {
                let alternatives = self.values(file, alternatives);
                self.either(&alternatives)
            }
            Expr::Both(parts) => {
                let parts = self.values(file, parts);
                self.both(&parts)
            }
            Expr::Payload(list, index) => match self.values(file, list)[..] {
                [variant, whole] => self.payload(variant, whole, index),
                _ => Value::Unknown,
            },
            Expr::Named(_, inner) | Expr::Spread(inner) => self.value(file, inner),
            Expr::Or(first, second) => self.first_telling(file, first, second),
            Expr::Extending(receiver, name) => self.extending(file, receiver, name),
            Expr::Read(named) => match self.as_call(file, named) {
                Some(call) => self.result_of(file, call),
                None => self.meaning(file, named),
            },
            Expr::Inferred(inner) => {
                self.memo.infer();
                self.value(file, inner)
            }
            Expr::Instance(inner) => self.then(file, inner, Self::instance_of),
            Expr::TypeOf(inner) => self.then(file, inner, |this, value| this.type_of(value)),
            Expr::Part(inner, index) => self.then(file, inner, |this, value| {
                let item = (index >= Expr::SUBSCRIPT && matches!(value, Value::Instance(..)))
                    .then(|| this.operation(value, Decl::INDEX));
                item.flatten().unwrap_or_else(|| this.part(value, (index & !Expr::SUBSCRIPT) as usize))
            }),
            Expr::Parameter(inner, index) => self.then(file, inner, |this, value| this.parameter_of(value, index)),
            Expr::Index(inner) => self.then(file, inner, Self::index),
            Expr::Element(inner) => self.then(file, inner, Self::element),
            Expr::Await(inner) => self.then(file, inner, |this, value| this.unwrap(value, Decl::AWAIT)),
            Expr::Unwrap(inner) => self.then(file, inner, |this, value| this.unwrap(value, Decl::UNWRAP)),
        }
    }

    fn first_telling(&mut self, file: &'a File<'a>, first: ExprId, second: ExprId) -> Value<'a> {
        let is_foreign = |value: &Value<'a>| {
            matches!(value, Value::Null | Value::Foreign(_) | Value::Opaque(..) | Value::Package(_))
        };
        let first = self.meaning(file, first);
        if first.each().any(|value| !is_foreign(&value) && !value.is_unknown()) {
            return first;
        }
        match (first, self.meaning(file, second)) {
            (Value::Foreign(_), package @ Value::Package(_)) => package,
            (_, second) => {
                if is_foreign(&second) {
                    first
                } else {
                    second
                }
            }
        }
    }

    /// The call that reading a name amounts to, if it means a function that needs no arguments.
    pub(crate) fn as_call(&mut self, file: &'a File<'a>, named: ExprId) -> Option<Expr> {
        let functions =
            self.meaning(file, named).decls().iter().take_while(|found| found.def.kind() == DeclKind::Function);
        { functions }.any(|found| found.def.decl().required == 0).then_some(Expr::Call(named, List::EMPTY))
    }

    fn then(
        &mut self,
        file: &'a File<'a>,
        operand: ExprId,
        step: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let value = self.value(file, operand);
        self.map_each(value, step)
    }

    fn apply(&mut self, generic: Value<'a>, file: &'a File<'a>, arguments: List) -> Value<'a> {
        // The arguments of a class that shares its name with a namespace are the class's.
        if let Value::Both(parts) = generic
            && let Some(&class) = parts.iter().find(|part| matches!(part, Value::Type(_)))
            && parts.iter().any(|part| matches!(part, Value::Module(_)))
        {
            return self.apply(class, file, arguments);
        }
        // Elsewhere the same brackets may be a subscript.
        let is_typed = self.rules.members == crate::Members::InScope;
        let is_foreign_method = is_typed && matches!(generic, Value::Opaque("", _));
        if !is_foreign_method && !matches!(generic, Value::Type(_) | Value::Foreign(_) | Value::Decls(_)) {
            return self.index(generic);
        }
        let arguments: Values<'a> = self.values(file, arguments).into_iter().map(|a| self.instance_of(a)).collect();
        let arguments = self.keep(&arguments);
        match generic {
            Value::Type(&Value::Instance(def, _)) => self.type_of(Value::Instance(def, arguments)),
            Value::Foreign(name) => self.type_of(Value::Opaque(name, arguments)),
            Value::Opaque(..) => Value::Opaque("", arguments),
            Value::Decls(overloads) => {
                let takes_all = |found: &Found<'a>| found.def.generics().len() >= arguments.len();
                let is_choosy = is_typed && !self.rules.prototypes && overloads.iter().any(takes_all);
                let fixed = overloads.iter().filter(|found| !is_choosy || takes_all(found)).map(|found| {
                    let given = found.def.generics().zip(arguments.iter().copied()).filter(|pair| !pair.1.is_unknown());
                    Found { env: self.keep(&given.chain(found.env.iter().copied()).collect::<Vec<_>>()), ..*found }
                });
                Value::Decls(self.keep(&fixed.collect::<Candidates<'a>>()))
            }
            _ => generic,
        }
    }

    pub(super) fn index(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Tuple(parts) => self.either(parts),
            // It may be an array of such values, which the facts do not tell from one.
            _ if self.rules.bare_pointers => {
                self.operation(value, Decl::INDEX).map_or(value, |item| self.both(&[item, value]))
            }
            _ => self.operation(value, Decl::INDEX).unwrap_or(Value::Unknown),
        }
    }

    pub(super) fn element(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Tuple(parts) => self.either(parts),
            Value::Null => value,
            // Iterating an enum gives its members.
            Value::Type(&member @ Value::Instance(..)) => member,
            _ => self.operation(value, Decl::ELEMENT).unwrap_or(Value::Unknown),
        }
    }

    /// What is not a wrapper stands for itself: an `async` function's result, or what a plain pointer points to.
    fn unwrap(&mut self, value: Value<'a>, operation: &'static str) -> Value<'a> {
        match value {
            Value::Opaque(_, arguments) if !arguments.is_empty() => Value::Unknown,
            _ => self.operation(value, operation).unwrap_or(value),
        }
    }

    fn part(&mut self, value: Value<'a>, index: usize) -> Value<'a> {
        match value {
            Value::Tuple(parts) => parts.get(index).copied().unwrap_or(Value::Unknown),
            Value::Opaque(_, []) if !self.rules.open_results => value,
            Value::Both(parts) => parts
                .iter()
                .find(|part| matches!(part, Value::Tuple(_)))
                .map_or(Value::Unknown, |&tuple| self.part(tuple, index)),
            _ => self.positional_field(value, index).unwrap_or_else(|| self.element(value)),
        }
    }

    fn positional_field(&mut self, value: Value<'a>, index: usize) -> Option<Value<'a>> {
        let digit = "0123456789".get(index..=index)?;
        let field = self.declared(value, Name::new(digit), Space::FIELD)?;
        Some(self.read(field))
    }

    /// What matching `whole` against a variant or a type test binds.
    fn payload(&mut self, variant: Value<'a>, whole: Value<'a>, index: u32) -> Value<'a> {
        match variant {
            Value::Decls([found, ..]) if found.def.is(DeclFlags::PREDICATE) && index == Expr::RESULT => {
                let tested = self.held(*found);
                self.both(&[tested, whole])
            }
            _ if index == Expr::RESULT => whole,
            Value::Instance(def, arguments) if index == Expr::COMPLETED => {
                let mut filled: Values<'a> = arguments.iter().copied().collect();
                if let [gap @ Value::Unknown] = &mut filled[..] {
                    *gap = self.element(whole);
                }
                Value::Instance(def, self.keep(&filled))
            }
            _ if index == Expr::COMPLETED => variant,
            Value::Decls([found, ..]) if found.def.kind() == DeclKind::Function => {
                let mut env = Vec::new();
                let result = self.held(*found);
                self.unify(result, whole, &mut env);
                let part = self.parameter(*found, index as usize);
                self.substitute(part, &env)
            }
            Value::Type(_) => {
                let own = self.instance_of(variant);
                let is_same = matches!((own, whole), (Value::Instance(a, _), Value::Instance(b, _)) if a == b);
                self.positional_field(if is_same { whole } else { own }, index as usize).unwrap_or(Value::Unknown)
            }
            _ => Value::Unknown,
        }
    }
}
