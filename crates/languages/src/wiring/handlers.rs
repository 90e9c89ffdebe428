//! From an argument to the expressions that may name its handler or its router.

use codegraph_extract::Node;
use codegraph_facts::{
    Decl, DeclId, DeclKind, EdgeKind, Expr, ExprId, Reference, Space, SymbolId, Text, Wire, WireKind,
};

use super::reader::Reader;
use super::shapes::Shape;
use super::values::{Item, Value, last_word};

/// Methods that give a handler which stands for their receiver.
const STANDS_FOR_RECEIVER: [&str; 2] = ["bind", "as_view"];
/// The methods through which a class serves as a handler.
const ENTRY_POINTS: [&str; 6] = ["get", "post", "put", "patch", "delete", "dispatch"];
const MAX_WRAPPERS: usize = 6;

impl<'t> Reader<'_, '_, 't> {
    /// What the first pass made of a name, a member or a call. A local variable has nothing.
    pub fn expr_of(&mut self, node: Node<'t>) -> ExprId {
        let node = self.core(node);
        let name = match self.shape(node) {
            Some(Shape::Call | Shape::Method) => match self.callee(node).1 {
                Some(name) if matches!(name.text(), "require" | "import") => node,
                Some(inner) if self.is_call(inner) => return self.expr_of(inner),
                name => name.unwrap_or(node),
            },
            Some(Shape::Member) => node.last().unwrap_or(node),
            Some(Shape::Name) => node,
            _ => return ExprId::UNKNOWN,
        };
        let last = self.places.indices_in(self.w, name.range()).next_back();
        last.map_or(ExprId::UNKNOWN, |index| self.w.facts.references[index].expr)
    }

    pub fn expr_of_item(&mut self, item: &Item<'t>) -> ExprId {
        Some(self.expr_of(item.node)).filter(|expr| expr.is_known()).unwrap_or_else(|| self.expr_of(item.origin))
    }

    pub fn expr_of_symbol(&mut self, symbol: SymbolId) -> ExprId {
        let mut decl = Decl::new(DeclKind::Variable, Text::EMPTY, DeclId::FILE);
        decl.symbol = symbol;
        let decl = self.w.facts.declare(decl);
        self.w.facts.add(Expr::Decl(decl))
    }

    fn arguments(&self, call: Node<'t>) -> Vec<Node<'t>> {
        let mut nodes = Vec::new();
        self.argument_nodes(call, &mut nodes);
        let value = |node: Node<'t>| node.last().filter(|_| self.shape(node) == Some(Shape::Pair)).unwrap_or(node);
        nodes.into_iter().map(|node| self.core(value(node))).collect()
    }

    /// Whether a node is a closure, or a wrapper around one.
    pub fn holds_closure(&self, node: Node<'t>) -> bool {
        let inner = |&node: &Node<'t>| self.is_call(node).then(|| self.arguments(node).pop())?;
        std::iter::successors(Some(node), inner).take(MAX_WRAPPERS).any(|it| self.shape(it) == Some(Shape::Function))
    }

    /// The first is the handler, and the others are further ways into it.
    pub fn handlers(&mut self, item: &Item<'t>) -> Vec<ExprId> {
        if let Value::List(parts) = &item.value {
            return match &parts[..] {
                [class, Item { value: Value::Text(method), .. }] => {
                    let class = self.class_of(class);
                    vec![self.method_of(class, method)]
                }
                parts => parts.last().filter(|last| last.each().len() == 1).map_or(Vec::new(), |last| {
                    Some(self.expr_of_item(last)).filter(|expr| expr.is_known()).into_iter().collect()
                }),
            };
        }
        let named = Some(self.expr_of(item.node)).filter(|expr| expr.is_known() && !self.is_call(item.node));
        let mut candidates = Vec::from_iter(named);
        if candidates.is_empty() && item.text().is_none() {
            self.candidates(item.origin, &mut candidates, 0);
        }
        candidates.retain(|expr| expr.is_known());
        let Some(&first) = candidates.first() else { return Vec::new() };
        let mut handlers = vec![self.w.group(Expr::Tuple, &candidates)];
        if item.origin.text().contains(".as_view(") {
            handlers.extend(ENTRY_POINTS.map(|method| self.method_of(first, method)));
        }
        handlers
    }

    /// Innermost first, since a wrapper is the handler only if it wraps nothing.
    fn candidates(&mut self, node: Node<'t>, found: &mut Vec<ExprId>, depth: usize) {
        let last_of = |this: &mut Self, wanted: EdgeKind| {
            let references = this.places.references_in(this.w, node.range());
            references.iter().rfind(|reference| reference.kind() == wanted).map(|reference| reference.expr)
        };
        match self.shape(node) {
            Some(Shape::Element) => found.extend(last_of(self, EdgeKind::Calls)),
            // A closure that only loads a module stands for that module.
            Some(Shape::Function) if node.field("body").is_some_and(|body| body.text().starts_with("import(")) => {
                found.extend(last_of(self, EdgeKind::Imports));
            }
            Some(Shape::Call | Shape::Method) if depth < MAX_WRAPPERS => {
                match self.callee(node) {
                    (Some(receiver), Some(name)) if STANDS_FOR_RECEIVER.contains(&last_word(name.text())) => {
                        return self.candidates(receiver, found, depth + 1);
                    }
                    _ => self.arguments(node).into_iter().rev().for_each(|it| self.candidates(it, found, depth + 1)),
                }
                if !self.holds_closure(node) {
                    found.push(self.expr_of(node));
                }
            }
            Some(Shape::Member) if node.text().ends_with("::class") => {
                let class = self.class_of(&Item::new(Value::Other, node));
                found.extend([self.method_of(class, "__invoke"), class]);
            }
            _ => found.push(self.expr_of(node)),
        }
    }

    /// The class that `Name::class` or a plain name means.
    pub fn class_of(&mut self, item: &Item<'t>) -> ExprId {
        let name = item.origin.first().filter(|_| item.origin.text().ends_with("::class")).unwrap_or(item.origin);
        self.places.references_in(self.w, name.range()).last().map_or(ExprId::UNKNOWN, |reference| reference.expr)
    }

    pub fn method_of(&mut self, class: ExprId, name: &str) -> ExprId {
        let instance = self.w.instance(class);
        self.w.implied_member(instance, name, Space::TERM)
    }

    /// What may name a router in an argument that is not known to be one.
    pub fn routers_named(&mut self, item: &Item<'t>) -> Vec<ExprId> {
        if self.shape(item.origin) == Some(Shape::Tokens) {
            let paths = item.origin.text().trim_matches(['[', ']', '(', ')']).split(',');
            return paths.map(|path| self.expr_of_path(path.trim())).collect();
        }
        // Methods that configure a router give it back, so the call that a chain starts with may have made it.
        let earlier = |&call: &Node<'t>| self.callee(call).0.map(|it| self.core(it)).filter(|&it| self.is_call(it));
        let start = std::iter::successors(Some(item.origin).filter(|&it| self.is_call(it)), earlier).skip(1).last();
        [self.expr_of_item(item)].into_iter().chain(start.map(|start| self.expr_of(start))).collect()
    }

    /// For a path such as `crate::users::list`, which the first pass saw only as tokens.
    fn expr_of_path(&mut self, path: &str) -> ExprId {
        let mut names = path.split("::");
        let first = match names.next().unwrap_or_default() {
            module @ ("crate" | "self" | "super") => self.w.module(module),
            name => self.w.peek(name, if path.contains("::") { Space::TYPE } else { Space::TERM }),
        };
        names.fold(first, |owner, name| self.w.implied_member(owner, name, Space::ANY))
    }

    pub fn refer_to_module(&mut self, name: Text, offset: usize, module: ExprId) {
        let ((line, column), source) = (self.w.position(offset), self.places.symbol_at(self.w, offset));
        self.w.facts.references.push(Reference::new(EdgeKind::Imports, name, module, source, line, column));
    }

    /// States the handlers of a route or a listener.
    pub fn hand_to(&mut self, symbol: SymbolId, handlers: &[ExprId]) {
        let own = self.w.facts.symbols[symbol.index()];
        for &expr in handlers {
            let mut wire = Wire::new(WireKind::Handler);
            (wire.symbol, wire.expr, wire.line, wire.column) = (symbol, expr, own.name_line, own.name_column);
            self.loose.push(wire);
        }
    }
}
