//! Parameters, closures, function types and extension functions.

use codegraph_extract::{Arity, Node, Walker};
use codegraph_facts::{Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, Space, SymbolId};

use super::definitions;

/// A parameter whose type has been lowered. That of a variadic one is the type of each argument.
#[derive(Clone, Copy)]
pub struct Parameter<'t> {
    pub name: Option<Node<'t>>,
    pub value: ExprId,
    pub arity: Arity,
}

impl<'t> Parameter<'t> {
    pub fn lower(
        w: &mut Walker<'_>,
        name: Option<Node<'t>>,
        written: Option<Node<'_>>,
        default: Option<Node<'_>>,
    ) -> Self {
        let value = w.lower_type(written);
        w.lower_expecting(default, value);
        Self { name, value, arity: if default.is_some() { Arity::Optional } else { Arity::Required } }
    }

    pub fn variadic_if(self, is_variadic: bool) -> Self {
        Self { arity: if is_variadic { Arity::Variadic } else { self.arity }, ..self }
    }

    /// Adds it to the current function, whose callers may pass it by name.
    pub fn take(self, w: &mut Walker<'_>) {
        self.take_as(w, self.name.map_or("_", |name| name.text().trim_start_matches('$')));
    }

    pub fn take_as(self, w: &mut Walker<'_>, label: &str) {
        let (scope, is_required) = (w.scope(), self.arity == Arity::Required);
        let (required, named) = (w.decl(scope).required, named(w, label, self.value));
        let stored = if is_required { named } else { w.add(Expr::Spread(named)) };
        w.parameter(stored, self.arity);
        // A call that names its arguments may leave out any that has a default, and not only the last ones.
        w.decl(scope).required = required.saturating_add(is_required.into());
        self.declare(w);
    }

    /// Makes it a variable of the code that follows.
    pub fn declare(self, w: &mut Walker<'_>) {
        let held = self.held(w);
        self.name.inspect(|&name| w.declare(name, held, ExprId::UNKNOWN, Space::VALUE));
    }

    pub fn held(self, w: &mut Walker<'_>) -> ExprId {
        if self.arity == Arity::Variadic { w.builtin("Array", &[self.value]) } else { self.value }
    }
}

/// An argument that is passed by name.
pub fn named(w: &mut Walker<'_>, name: &str, value: ExprId) -> ExprId {
    let name = w.facts.intern(name);
    w.add(Expr::Named(name, value))
}

/// An argument, with its name if it has one.
pub fn argument(w: &mut Walker<'_>, node: Node<'_>, name: Option<Node<'_>>, value: Option<Node<'_>>) -> ExprId {
    let value = w.lower_for(node, value);
    name.map_or(value, |name| named(w, name.text(), value))
}

/// Gives the current type a constructor that is written as part of its heading, and has no symbol.
pub fn implied_constructor(w: &mut Walker<'_>, parameters: &[Parameter<'_>]) {
    let constructor = w.anonymous(DeclKind::Function);
    w.flag(constructor, DeclFlags::DECLARATION);
    w.bind_role(constructor, Decl::CONSTRUCTOR);
    w.within(constructor, |w| parameters.iter().for_each(|parameter| parameter.take(w)));
}

/// Records a call of a constructor of `made`, a value, that is written as a keyword such as `this` or `super`.
pub fn delegate<'t>(
    w: &mut Walker<'_>,
    keyword: Node<'_>,
    made: ExprId,
    arguments: impl IntoIterator<Item = Node<'t>>,
) {
    let callee = w.callee_with(Some(keyword), |w| w.implied_member(made, Decl::CONSTRUCTOR, Space::FUNCTION));
    w.call(callee, arguments);
}

/// A value of a function type.
pub fn function_type(w: &mut Walker<'_>, lower: impl FnOnce(&mut Walker<'_>) -> ExprId) -> ExprId {
    let decl = w.anonymous(DeclKind::Function);
    w.within(decl, |w| {
        let result = lower(w);
        w.result(result);
    });
    w.add(Expr::Decl(decl))
}

/// Lowers a closure. `lower` gets the function type that is expected of it, and gives the value of its body.
pub fn closure(w: &mut Walker<'_>, node: Node<'_>, lower: impl FnOnce(&mut Walker<'_>, ExprId) -> ExprId) -> ExprId {
    let (expected, decl) = (w.expected(node), w.anonymous(DeclKind::Function));
    w.within(decl, |w| {
        w.expect_result(expected);
        let value = lower(w, expected);
        finish(w, value);
    });
    w.add(Expr::Decl(decl))
}

/// Ends a function whose body has this value.
pub fn finish(w: &mut Walker<'_>, value: ExprId) {
    if value.is_known() {
        w.returns(value);
    }
    w.infer_result("Iterator", None);
}

/// Declares a closure's next parameter, and gives its value.
pub fn closure_parameter(
    w: &mut Walker<'_>,
    expected: ExprId,
    name: Option<Node<'_>>,
    written: Option<Node<'_>>,
) -> ExprId {
    let (declared, value) = (w.lower_type(written), w.expected_parameter(expected));
    w.parameter(declared, Arity::Required);
    name.inspect(|&name| w.declare(name, declared, value, Space::VALUE));
    if declared.is_known() { declared } else { value }
}

/// Declares the names by which a closure without a parameter list reaches its arguments.
pub fn implicit_parameters(w: &mut Walker<'_>, expected: ExprId, names: &[&str]) {
    w.flag(w.scope(), DeclFlags::VARIADIC);
    for (index, name) in names.iter().enumerate() {
        let value = w.unary(|expected| Expr::Parameter(expected, index as u32), expected);
        let value = w.unary(Expr::Inferred, value);
        w.alias(name, value, Space::VALUE);
    }
}

/// Lowers code in which the members of `receiver` need no qualifier, and gives what that code gives or returns.
pub fn with_receiver(w: &mut Walker<'_>, receiver: ExprId, lower: impl FnOnce(&mut Walker<'_>) -> ExprId) -> ExprId {
    let (declared, scope) = (w.decl(w.scope()).value, w.anonymous(DeclKind::Extension));
    w.decl(scope).value = receiver;
    w.within(scope, |w| {
        let body = w.anonymous(DeclKind::Function);
        w.decl(body).value = declared;
        w.within(body, |w| {
            let value = lower(w);
            finish(w, value);
        });
        w.decl(body).value
    })
}

/// Lets a function be found as an extension of the type that it gives to [`Walker::base`].
pub fn bind_extending(w: &mut Walker<'_>, decl: DeclId) {
    let name = w.decl(decl).name;
    let name = [Decl::EXTENDING, w.facts.text(name)].concat();
    let text = w.facts.intern(&name);
    if !w.in_function() {
        definitions::bind_as(w, decl, text, Space::FUNCTION);
        w.bind_extension(decl, &name);
    }
}

/// Binds the extension functions of a type that has just been lowered in the scope around it. With a receiver, all
/// its members are such.
pub fn export_extensions(w: &mut Walker<'_>, owner: DeclId, receiver: Option<ExprId>) {
    let receiver = receiver.map(|receiver| w.facts.list(&[receiver]));
    for id in (owner.index() + 1..w.facts.decls.len()).map(DeclId::at) {
        let member = w.decl(id);
        let is_callable = matches!(member.kind(), DeclKind::Function | DeclKind::Variable);
        if { member.parent } == owner && is_callable && { member.symbol } != SymbolId::NONE {
            member.bases = receiver.unwrap_or(member.bases);
            if !{ member.bases }.is_empty() {
                bind_extending(w, id);
            }
        }
    }
}
