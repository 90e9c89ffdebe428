//! Lowers nodes to the expression form, and records the references among them.

use codegraph_facts::{EdgeKind, Expr, ExprId, List, Reference, Space, Text};
use smallvec::SmallVec;

use crate::{Node, Role, Walker};

pub(super) type Exprs = SmallVec<[ExprId; 8]>;

/// More alternatives than this say nothing more about a type.
const MAX_ALTERNATIVES: usize = 8;

/// The type that the surroundings ask of one node, from which a closure or a literal takes its own.
#[derive(Clone, Default)]
pub(super) struct Expectation {
    node: std::ops::Range<usize>,
    /// Not yet stored, since few nodes ask for it.
    expr: Option<Expr>,
    id: ExprId,
}

impl Walker<'_> {
    /// Records the facts inside a node, and gives its value.
    pub fn lower<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        node.into().map_or(ExprId::UNKNOWN, |node| self.act(node))
    }

    /// Lowers the children of a node whose own value does not matter.
    pub fn visit(&mut self, node: Node<'_>) -> ExprId {
        for actor in node.actors() {
            self.act(actor);
        }
        ExprId::UNKNOWN
    }

    fn act(&mut self, node: Node<'_>) -> ExprId {
        let Some(role) = node.role() else { return self.visit(node) };
        match role {
            Role::Skip | Role::Comment => ExprId::UNKNOWN,
            Role::Hook(hook) => hook(self, node),
            Role::Name(space) => self.name(node, space),
            Role::Member(object, name, space) => {
                let object = self.lower(node.field(object));
                node.field(name).map_or(ExprId::UNKNOWN, |name| self.member(object, name, space))
            }
            Role::Call(callee, arguments) => {
                let callee = self.callee(node.field(callee));
                self.call(callee, node.items(arguments))
            }
            Role::Apply => {
                let generic = self.lower(node.first());
                self.apply(generic, node.last().into_iter().flat_map(Node::children))
            }
            Role::This => self.this(),
            Role::Super => self.enclosing_type().map_or(ExprId::UNKNOWN, |decl| self.add(Expr::Super(decl))),
            Role::Null => self.add(Expr::Null),
            Role::Literal(name) => {
                self.visit(node);
                self.builtin(name, &[])
            }
            Role::Collection(name) => {
                let items = self.lower_each(node.children());
                let item = self.either(&items);
                self.builtin(name, &[item])
            }
            Role::First => self.value_of(node, node.first()),
            Role::Last => self.value_of(node, node.last()),
            Role::Field(field) => self.value_of(node, node.field(field)),
            Role::Typed(field) => {
                let written = self.value_of(node, node.field(field));
                self.instance(written)
            }
            Role::Unary(operation) => {
                let operand = self.value_of(node, node.first());
                self.unary(operation, operand)
            }
            Role::Group(operation) => {
                let parts = self.lower_each(node.children());
                self.group(operation, &parts)
            }
            Role::Block => self.block(|walker| walker.visit(node)),
            Role::Sequence => self.block(|walker| walker.value_of(node, node.last())),
            Role::Return => {
                let value = self.lower_result(node.first());
                self.returns(value);
                self.exit()
            }
            Role::Exit => {
                self.visit(node);
                self.exit()
            }
        }
    }

    /// Lowers all children, and gives the value of one, which is expected to be what the node is.
    pub fn value_of(&mut self, node: Node<'_>, chosen: Option<Node<'_>>) -> ExprId {
        let expectation = (self.expectation.node == node.range()).then(|| self.expectation.clone());
        let mut value = ExprId::UNKNOWN;
        for child in node.children() {
            if Some(child) != chosen {
                self.act(child);
                continue;
            }
            if let Some(expectation) = &expectation {
                self.expectation = Expectation { node: child.range(), ..*expectation };
            }
            value = self.act(child);
        }
        value
    }

    /// Lowers one node inside another, which is expected to be what the outer one is.
    pub fn lower_for(&mut self, outer: Node<'_>, inner: Option<Node<'_>>) -> ExprId {
        if let Some(inner) = inner.filter(|_| self.expectation.node == outer.range()) {
            self.expectation.node = inner.range();
        }
        self.lower(inner)
    }

    pub fn lower_each<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Exprs {
        nodes.into_iter().map(|node| self.act(node)).collect()
    }

    /// Lowers a type, and gives a value of it.
    pub fn lower_type<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let written = self.lower(node);
        self.instance(written)
    }

    /// Lowers a node where a value like `expected` is wanted.
    pub fn lower_expecting<'t>(&mut self, node: impl Into<Option<Node<'t>>>, expected: ExprId) -> ExprId {
        let Some(node) = node.into() else { return ExprId::UNKNOWN };
        self.expectation = Expectation { node: node.range(), expr: None, id: expected };
        self.act(node)
    }

    /// What the surroundings expect of a node. Ask before lowering anything inside it.
    pub fn expected(&mut self, node: Node<'_>) -> ExprId {
        match self.expectation.expr {
            _ if self.expectation.node != node.range() => ExprId::UNKNOWN,
            Some(expr) => self.add(expr),
            None => self.expectation.id,
        }
    }

    /// Lowers a name or a path, and makes the reference to its last part one of this kind.
    pub fn lower_as<'t>(&mut self, node: impl Into<Option<Node<'t>>>, kind: EdgeKind) -> ExprId {
        let before = self.facts.references.len();
        let value = self.lower(node);
        if let Some(index) = self.reference_to(value, before) {
            self.facts.references[index].set_kind(kind);
        }
        value
    }

    fn reference_to(&self, mut value: ExprId, since: usize) -> Option<usize> {
        while let Expr::Apply(inner, _) | Expr::Instance(inner) = self.facts.expr(value) {
            value = inner;
        }
        let names_it = |reference: &Reference| reference.kind() == EdgeKind::References && { reference.expr } == value;
        Some(since + self.facts.references[since..].iter().rposition(names_it)?)
    }

    pub fn add(&mut self, expr: Expr) -> ExprId {
        let id = *self.shared.entry(expr).or_insert_with(|| self.facts.add(expr));
        self.locals.narrowed(id)
    }

    /// Nothing can be done with an unknown operand, so that is not stored.
    pub fn unary(&mut self, operation: impl FnOnce(ExprId) -> Expr, operand: ExprId) -> ExprId {
        if operand.is_known() { self.add(operation(operand)) } else { operand }
    }

    pub fn group(&mut self, operation: impl FnOnce(List) -> Expr, parts: &[ExprId]) -> ExprId {
        let list = self.facts.list(parts);
        self.facts.add(operation(list))
    }

    pub fn instance(&mut self, of: ExprId) -> ExprId {
        match self.facts.expr(of) {
            Expr::Builtin(..) | Expr::Null => of,
            _ => self.unary(Expr::Instance, of),
        }
    }

    pub fn either(&mut self, alternatives: &[ExprId]) -> ExprId {
        self.combine(Expr::Either, alternatives)
    }

    /// A value whose members are looked for in each of these in turn.
    pub fn both(&mut self, parts: &[ExprId]) -> ExprId {
        self.combine(Expr::Both, parts)
    }

    fn combine(&mut self, operation: fn(List) -> Expr, parts: &[ExprId]) -> ExprId {
        let mut distinct = Exprs::new();
        for &part in parts {
            if distinct.len() < MAX_ALTERNATIVES && !distinct.contains(&part) {
                distinct.push(part);
            }
        }
        match distinct[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.group(operation, &distinct),
        }
    }

    /// A value of a library type, with a value of each type argument.
    pub fn builtin(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let name = self.facts.intern(name);
        if arguments.iter().any(|argument| argument.is_known()) {
            self.group(|list| Expr::Builtin(name, list), arguments)
        } else {
            self.add(Expr::Builtin(name, List::EMPTY))
        }
    }

    pub fn apply<'t>(&mut self, generic: ExprId, arguments: impl IntoIterator<Item = Node<'t>>) -> ExprId {
        let arguments = self.lower_each(arguments);
        if arguments.is_empty() { generic } else { self.group(|list| Expr::Apply(generic, list), &arguments) }
    }

    pub fn this(&mut self) -> ExprId {
        self.enclosing_type().map_or(ExprId::UNKNOWN, |decl| self.add(Expr::This(decl)))
    }

    /// What an import string names.
    pub fn module(&mut self, specifier: &str) -> ExprId {
        let specifier = self.facts.intern(specifier);
        self.add(Expr::Module(specifier))
    }

    /// A use of a name. That of a local variable is not a reference to any symbol.
    pub fn name(&mut self, node: Node<'_>, space: Space) -> ExprId {
        self.name_at(node.text(), node.range().start, space)
    }

    pub fn name_at(&mut self, text: &str, offset: usize, space: Space) -> ExprId {
        let name = self.facts.intern(text);
        let (value, is_variable) = self.look_up(name, space);
        if !is_variable {
            self.refer_at(EdgeKind::References, name, offset, value);
        }
        value
    }

    pub fn member(&mut self, object: ExprId, name: Node<'_>, space: Space) -> ExprId {
        self.member_at(object, name.text(), name.range().start, space)
    }

    pub fn member_at(&mut self, object: ExprId, text: &str, offset: usize, space: Space) -> ExprId {
        let name = self.facts.intern(text);
        let expr = Expr::Member(object, name, space);
        let declared = *self.shared.entry(expr).or_insert_with(|| self.facts.add(expr));
        self.refer_at(EdgeKind::References, name, offset, declared);
        self.locals.narrowed(declared)
    }

    /// A member that the source implies without naming it.
    pub fn implied_member(&mut self, object: ExprId, name: &str, space: Space) -> ExprId {
        let name = self.facts.intern(name);
        self.unary(|object| Expr::Member(object, name, space), object)
    }

    pub fn refer(&mut self, kind: EdgeKind, name: Node<'_>, value: ExprId) {
        let text = self.facts.intern(name.text());
        self.refer_at(kind, text, name.range().start, value);
    }

    pub fn refer_at(&mut self, kind: EdgeKind, name: Text, offset: usize, value: ExprId) {
        let (name, (line, column)) = (self.as_written(name, offset), self.position(offset));
        self.facts.references.push(Reference::new(kind, name, value, self.symbol, line, column));
    }

    /// Lowers what is about to be called. Pass the result to [`Self::call`] or [`Self::construct`].
    pub fn callee<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Callee {
        let node = node.into();
        let variable = node.filter(|node| matches!(node.role(), Some(Role::Name(_))));
        self.callee_with(variable, |walker| walker.lower(node))
    }

    /// As [`Self::callee`]. If `lower` makes no reference to its result, the call is recorded at `name`.
    pub fn callee_with(&mut self, name: Option<Node<'_>>, lower: impl FnOnce(&mut Self) -> ExprId) -> Callee {
        let before = self.facts.references.len();
        let value = lower(self);
        let reference = self.reference_to(self.locals.unnarrowed(value), before).or_else(|| {
            self.refer(EdgeKind::Calls, name?, value);
            Some(self.facts.references.len() - 1)
        });
        Callee { value, reference }
    }

    pub fn call<'t>(&mut self, callee: Callee, arguments: impl IntoIterator<Item = Node<'t>>) -> ExprId {
        self.invoke(Expr::Call, EdgeKind::Calls, callee, arguments)
    }

    pub fn construct<'t>(&mut self, callee: Callee, arguments: impl IntoIterator<Item = Node<'t>>) -> ExprId {
        self.invoke(Expr::Construct, EdgeKind::Instantiates, callee, arguments)
    }

    fn invoke<'t>(
        &mut self,
        operation: fn(ExprId, List) -> Expr,
        kind: EdgeKind,
        callee: Callee,
        arguments: impl IntoIterator<Item = Node<'t>>,
    ) -> ExprId {
        // A closure among the arguments refers back to the call.
        let call = self.facts.add(Expr::Unknown);
        let mut values = Exprs::new();
        for argument in arguments {
            let expr = Some(Expr::Expected(call, values.len() as u32));
            self.expectation = Expectation { node: argument.range(), expr, id: ExprId::UNKNOWN };
            values.push(self.act(argument));
        }
        let list = self.facts.list(&values);
        self.facts.replace(call, operation(callee.value, list));
        self.relabel(callee, kind, call)
    }

    /// A call whose arguments are not written as such.
    pub fn call_with(&mut self, callee: Callee, arguments: &[ExprId]) -> ExprId {
        let call = self.group(|list| Expr::Call(callee.value, list), arguments);
        self.relabel(callee, EdgeKind::Calls, call)
    }

    /// Makes the reference that names a callee one of this kind, to this expression.
    pub fn relabel(&mut self, callee: Callee, kind: EdgeKind, call: ExprId) -> ExprId {
        if let Some(index) = callee.reference {
            self.facts.references[index].expr = call;
            self.facts.references[index].set_kind(kind);
        }
        call
    }

    /// The result of a call that the source implies without naming it.
    pub fn implied_call(&mut self, object: ExprId, method: &str, arguments: &[ExprId]) -> ExprId {
        let callee = self.implied_member(object, method, Space::TERM);
        if callee.is_known() { self.group(|list| Expr::Call(callee, list), arguments) } else { callee }
    }

    /// Records a decorator or annotation of the current symbol. One that takes arguments is a call as well.
    pub fn decorator(&mut self, node: Option<Node<'_>>) {
        let before = self.facts.references.len();
        let value = self.lower_as(node, EdgeKind::Decorates);
        let call = self.facts.references[before..].iter().find(|reference| { reference.expr } == value).copied();
        if let (Expr::Call(callee, _), Some(mut decoration)) = (self.facts.expr(value), call) {
            decoration.expr = callee;
            decoration.set_kind(EdgeKind::Decorates);
            self.facts.references.push(decoration);
        }
    }
}

/// What is called, and the reference that names it.
#[derive(Clone, Copy)]
pub struct Callee {
    pub value: ExprId,
    reference: Option<usize>,
}
