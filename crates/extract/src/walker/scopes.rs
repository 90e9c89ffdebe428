//! The declarations that the walk is inside of, and what they gather: names, parameters, supertypes and results.

use codegraph_facts::{BindingFlags, Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, Space, SymbolId, Text};

use super::expressions::Exprs;
use crate::{Node, Walker};

pub(super) struct Frame {
    decl: DeclId,
    params: Exprs,
    generics: Exprs,
    bases: Exprs,
    returned: Exprs,
    yielded: Exprs,
    /// What the surroundings expect a closure to return.
    expected_result: ExprId,
    /// Whether its heading is being lowered, which does not see its members.
    in_heading: bool,
}

impl Frame {
    pub fn new(decl: DeclId) -> Self {
        let [params, generics, bases, returned, yielded] = Default::default();
        Self { decl, params, generics, bases, returned, yielded, expected_result: ExprId::UNKNOWN, in_heading: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    Required,
    Optional,
    Variadic,
}

impl Walker<'_> {
    /// Lowers the inside of a declaration.
    pub fn within<R>(&mut self, decl: DeclId, lower: impl FnOnce(&mut Self) -> R) -> R {
        self.frames.push(Frame::new(decl));
        let outer = self.locals.open();
        let result = self.on_behalf_of(decl, lower);
        self.locals.close(outer);
        let frame = self.frames.pop().expect("pushed above");
        let lists = [&frame.params, &frame.generics, &frame.bases].map(|items| self.facts.list(items));
        let stored = self.decl(decl);
        // A declaration that is entered again keeps what it gathered before.
        if !frame.params.is_empty() {
            stored.params = lists[0];
        }
        if !frame.generics.is_empty() {
            stored.generics = lists[1];
        }
        if !frame.bases.is_empty() {
            stored.bases = lists[2];
        }
        result
    }

    /// Lowers a type's parameters and supertypes, whose names cannot mean its own members.
    pub fn in_heading(&mut self, lower: impl FnOnce(&mut Self)) {
        self.frame().in_heading = true;
        lower(self);
        self.frame().in_heading = false;
    }

    /// Makes references from a declaration's symbol, while names keep their meaning.
    pub fn on_behalf_of<R>(&mut self, decl: DeclId, lower: impl FnOnce(&mut Self) -> R) -> R {
        let (outer, symbol) = (self.symbol, self.decl(decl).symbol);
        if symbol != SymbolId::NONE {
            self.symbol = symbol;
        }
        let result = lower(self);
        self.symbol = outer;
        result
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the file's frame is never left")
    }

    pub fn decl(&mut self, id: DeclId) -> &mut Decl {
        &mut self.facts.decls[id.index()]
    }

    pub fn flag(&mut self, id: DeclId, flags: DeclFlags) {
        let decl = self.decl(id);
        decl.flags = { decl.flags } | flags;
    }

    pub fn scope(&self) -> DeclId {
        self.frames.last().map_or(DeclId::FILE, |frame| frame.decl)
    }

    pub fn scope_kind(&self) -> DeclKind {
        self.facts.decls[self.scope().index()].kind()
    }

    /// The declarations around this point, innermost first.
    pub fn scopes(&self) -> impl Iterator<Item = (DeclId, Decl)> {
        self.frames.iter().rev().map(|frame| (frame.decl, self.facts.decls[frame.decl.index()]))
    }

    /// Where the look-up of a name starts. Passing over scopes that bind nothing lets more uses share it.
    pub fn scope_of_names(&self) -> DeclId {
        let binds = |kind| kind != DeclKind::Variable && (self.grammar.syntax.hoists || kind != DeclKind::Function);
        let mut open = self.frames.iter().rev().filter(|frame| !frame.in_heading).map(|frame| frame.decl);
        open.find(|decl| binds(self.facts.decls[decl.index()].kind())).unwrap_or(DeclId::FILE)
    }

    pub fn enclosing_type(&self) -> Option<DeclId> {
        let mut inner: Option<Decl> = None;
        self.scopes().find_map(|(id, decl)| {
            // In an object literal, only a method has the literal as its receiver.
            let is_receiver = !decl.is(DeclFlags::LITERAL) || inner.is_some_and(|inner| inner.is(DeclFlags::RECEIVER));
            inner = Some(decl);
            (matches!(decl.kind(), DeclKind::Type | DeclKind::Extension) && is_receiver).then_some(id)
        })
    }

    /// Whether names that are declared here are seen only by the code that follows.
    pub fn in_function(&self) -> bool {
        matches!(self.scope_kind(), DeclKind::Function | DeclKind::Variable)
    }

    /// Gives a name to a value in the current scope.
    pub fn bind(&mut self, name: Text, value: ExprId, space: Space, flags: BindingFlags) {
        if self.in_function() {
            return self.define_locally(name, value, space);
        }
        self.facts.bind(self.scope(), name, value, space, flags);
        if self.grammar.syntax.members_in_scope || self.scope_kind() == DeclKind::Module {
            self.locals.hide(name, space);
        }
    }

    /// Binds a declaration under its own name in the current scope.
    pub fn bind_decl(&mut self, decl: DeclId, space: Space) {
        let (name, value) = (self.decl(decl).name, self.add(Expr::Decl(decl)));
        self.bind(name, value, space, BindingFlags::empty());
    }

    /// Binds a value in any scope, under a name that need not be in the source.
    pub fn bind_in(&mut self, scope: DeclId, name: &str, value: ExprId, space: Space, flags: BindingFlags) {
        let name = self.facts.intern(name);
        self.facts.bind(scope, name, value, space, flags);
    }

    /// Binds a member that holds `value` and has no symbol.
    pub fn bind_unnamed(&mut self, name: &str, value: ExprId, space: Space) -> DeclId {
        let decl = self.anonymous(DeclKind::Variable);
        self.decl(decl).value = value;
        let member = self.add(Expr::Decl(decl));
        self.bind_in(self.scope(), name, member, space, BindingFlags::empty());
        decl
    }

    /// Binds a member under the name of what it does for its type, such as [`Decl::CONSTRUCTOR`].
    pub fn bind_role(&mut self, decl: DeclId, role: &str) {
        let (owner, value) = (self.decl(decl).parent, self.add(Expr::Decl(decl)));
        self.bind_in(owner, role, value, Space::FUNCTION, BindingFlags::empty());
    }

    /// Brings all the members of a value into the current scope.
    pub fn glob(&mut self, value: ExprId, flags: BindingFlags) {
        self.facts.bind(self.scope_of_names(), Text::EMPTY, value, Space::GLOB, flags);
    }

    /// Makes an extension known to those who look for the members of a type of this name.
    pub fn bind_extension(&mut self, extension: DeclId, type_name: &str) {
        let value = self.add(Expr::Decl(extension));
        self.bind_in(DeclId::FILE, type_name, value, Space::EXTENSION, BindingFlags::empty());
    }

    pub fn parameter(&mut self, value: ExprId, arity: Arity) {
        self.frame().params.push(value);
        let (scope, count) = (self.scope(), self.frame().params.len());
        match arity {
            Arity::Required => self.decl(scope).required = u8::try_from(count).unwrap_or(u8::MAX),
            Arity::Variadic => self.flag(scope, DeclFlags::VARIADIC),
            Arity::Optional => {}
        }
    }

    /// A closure's next parameter, by the function type that is expected of the closure.
    pub fn expected_parameter(&mut self, expected: ExprId) -> ExprId {
        let index = self.frame().params.len() as u32;
        self.unary(|expected| Expr::Parameter(expected, index), expected)
    }

    /// Lets what a closure returns take its type from the function type that is expected of the closure.
    pub fn expect_result(&mut self, expected: ExprId) {
        self.frame().expected_result = self.unary(|expected| Expr::Parameter(expected, Expr::RESULT), expected);
    }

    /// Adds a type parameter to the current declaration, and gives the type.
    pub fn generic(&mut self, name: &str, space: Space) -> ExprId {
        let index = self.frame().generics.len() as u32;
        self.frame().generics.push(ExprId::UNKNOWN);
        let generic = self.add(Expr::Generic(self.scope(), index));
        self.alias(name, generic, space);
        generic
    }

    /// Notes that the type of this name has the members of `bound`, which is a value.
    pub fn bound(&mut self, name: &str, bound: ExprId) {
        let generic = self.peek(name, Space::TYPE);
        match self.facts.expr(generic) {
            Expr::Generic(owner, index) if owner == self.scope() => {
                let earlier = self.frame().generics[index as usize];
                let bounds = if earlier.is_known() { self.both(&[earlier, bound]) } else { bound };
                self.frame().generics[index as usize] = bounds;
            }
            Expr::Generic(..) | Expr::TypeOf(_) => {
                let value = self.instance(generic);
                let bounded = self.both(&[value, bound]);
                let bounded = self.add(Expr::TypeOf(bounded));
                self.alias(name, bounded, Space::TYPE);
            }
            _ => {}
        }
    }

    /// Adds a supertype, given as a value of it.
    pub fn base(&mut self, value: ExprId) {
        self.frame().bases.push(value);
    }

    pub fn has_bases(&mut self) -> bool {
        !self.frame().bases.is_empty()
    }

    /// States the current declaration's result or type, given as a value of it.
    pub fn result(&mut self, value: ExprId) {
        self.decl(self.scope()).value = value;
    }

    /// Lowers what the current function returns.
    pub fn lower_result(&mut self, node: Option<Node<'_>>) -> ExprId {
        let declared = self.decl(self.scope()).value;
        let expected = if declared.is_known() { declared } else { self.frame().expected_result };
        self.lower_expecting(node, expected)
    }

    pub fn returns(&mut self, value: ExprId) {
        self.frame().returned.push(value);
    }

    pub fn yields(&mut self, value: ExprId) {
        self.frame().yielded.push(value);
    }

    /// Ends a function that states no result. The names are those of the library types that wrap what it gives.
    pub fn infer_result(&mut self, generator: &str, future: Option<&str>) {
        let scope = self.scope();
        if self.decl(scope).value.is_known() {
            return;
        }
        let (returned, yielded) = (self.frame().returned.clone(), self.frame().yielded.clone());
        let value = self.either(if yielded.is_empty() { &returned } else { &yielded });
        let wrapper = if yielded.is_empty() { future } else { Some(generator) };
        let value = wrapper.map_or(value, |wrapper| self.builtin(wrapper, &[value]));
        self.result(value);
        self.flag(scope, DeclFlags::INFERRED);
    }
}
