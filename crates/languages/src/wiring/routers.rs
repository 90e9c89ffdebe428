//! The routers, prefixes and routes of one file while they are gathered, and how they are written as wires.

use std::ops::{Index, IndexMut, Range};

use codegraph_extract::Node;
use codegraph_facts::{EdgeKind, ExprId, NodeKind, Reference, SymbolId, Wire, WireFlags, WireId, WireKind, join_url};
use rustc_hash::FxHashMap;

use super::actions::Target;
use super::reader::Reader;
use super::resources::Scope;
use super::rules::{Action, Receiver, Rule};
use super::shapes::Shape;
use super::values::{Call, Item, Value};

/// How deep lists of routes are followed into each other.
const MAX_LIST_DEPTH: usize = 3;
/// Lists and blocks that are read several times over would otherwise give wires without end.
const MAX_RELATIONS: usize = 30_000;
/// A supertype is among the first references of a type.
const MAX_HEADING: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RouterId(usize);

#[derive(Default)]
pub struct Routers {
    all: Vec<Router>,
    /// Nests, mounts and anchors.
    relations: Vec<Wire>,
    of_file: Option<RouterId>,
    of_type: FxHashMap<SymbolId, RouterId>,
    of_outer: FxHashMap<ExprId, RouterId>,
}

#[derive(Default)]
pub struct Router {
    pub path: String,
    pub verbs: Option<String>,
    pub flags: WireFlags,
    pub parent: Option<RouterId>,
    /// What names it, if it is made elsewhere.
    pub outer: Option<ExprId>,
    /// `None` unless it is a route. Empty if the route holds its own code, or its handler cannot be told.
    pub handlers: Option<Vec<ExprId>>,
    /// Whether a framework is seen to make it.
    pub is_sure: bool,
    pub scope: Scope,
    range: Range<usize>,
    /// The symbol that it annotates.
    subject: Option<SymbolId>,
}

impl Index<RouterId> for Routers {
    type Output = Router;

    fn index(&self, id: RouterId) -> &Router {
        &self.all[id.0]
    }
}

impl IndexMut<RouterId> for Routers {
    fn index_mut(&mut self, id: RouterId) -> &mut Router {
        &mut self.all[id.0]
    }
}

impl Routers {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn has_room(&self) -> bool {
        self.all.len() + self.relations.len() < MAX_RELATIONS
    }

    /// A router and those above it. A file can nest routers in a circle, so the count is bounded.
    fn chain(&self, id: RouterId) -> impl Iterator<Item = &Router> {
        std::iter::successors(Some(&self[id]), |router| Some(&self[router.parent?])).take(64)
    }

    fn relate(&mut self, kind: WireKind, parent: Option<RouterId>, subject: Option<RouterId>) -> Option<&mut Wire> {
        let id = |router: Option<RouterId>| router.map_or(WireId::NONE, |router| WireId::at(router.0));
        let mut wire = Wire::new(kind);
        (wire.parent, wire.subject) = (id(parent), id(subject));
        (self.relations.len() < MAX_RELATIONS).then(|| self.relations.push(wire))?;
        self.relations.last_mut()
    }

    fn anchor(&mut self, router: RouterId, symbol: SymbolId, expr: ExprId) {
        if let Some(wire) = self.relate(WireKind::Anchor, None, Some(router)) {
            (wire.symbol, wire.expr) = (symbol, expr);
        }
    }

    fn put_under(&mut self, parent: RouterId, child: RouterId) {
        match self[child].parent {
            None if self[child].outer.is_none() && parent != child => self[child].parent = Some(parent),
            _ => _ = self.relate(WireKind::Nest, Some(parent), Some(child)),
        }
    }
}

impl<'t> Reader<'_, '_, 't> {
    pub fn router_under(&mut self, parent: Option<RouterId>, range: Range<usize>) -> RouterId {
        let scope = parent.map(|parent| self.routers[parent].scope.clone()).unwrap_or_default();
        self.routers.all.push(Router { parent, range, scope, is_sure: true, ..Router::default() });
        RouterId(self.routers.all.len() - 1)
    }

    /// The router that a function is handed. Whoever calls the function puts it under one of their own.
    pub fn parameter_router(&mut self, function: Node<'t>, is_typed: bool) -> RouterId {
        let router = self.router_under(None, function.range());
        self.routers[router].is_sure = is_typed;
        let name = function.field("name").map_or("", Node::text);
        if self.frameworks.iter().any(|framework| framework.entries.contains(&name)) {
            let method = self.places.symbol_at(self.w, function.range().start);
            self.routers.anchor(router, self.w.facts.symbols[method.index()].parent, ExprId::UNKNOWN);
        }
        router
    }

    pub fn receiver(&mut self, rule: &Rule, call: &Call<'t>, target: Target) -> Option<RouterId> {
        match target {
            Target::Router(router) => Some(router),
            Target::Outer => {
                let expr = call.receiver.as_ref().map_or(ExprId::UNKNOWN, |receiver| self.expr_of_item(receiver));
                let known = self.routers.of_outer.get(&expr).copied();
                let router = known.unwrap_or_else(|| self.router_under(None, call.range.clone()));
                self.routers.of_outer.insert(expr, router);
                self.routers[router].outer = Some(expr).filter(|expr| expr.is_known());
                Some(router)
            }
            Target::Around if call.form == Receiver::Annotation => {
                let owner = self.w.facts.symbols[call.subject?.index()].parent;
                let own = self.routers.of_type.get(&owner).copied();
                own.or_else(|| rule.has("inherits").then(|| self.router_of_base(owner, call))?)
            }
            Target::Around if rule.action == Action::New => None,
            Target::Around if rule.has("fresh") => Some(self.router_under(None, call.range.clone())),
            Target::Around => {
                let around = self.current.or(self.routers.of_file).unwrap_or_else(|| {
                    let root = self.router_under(None, 0..0);
                    *self.routers.of_file.insert(root)
                });
                Some(self.side_of(around, rule, call))
            }
        }
    }

    /// A type without a prefix of its own has that of the type that it extends.
    fn router_of_base(&mut self, owner: SymbolId, call: &Call<'t>) -> Option<RouterId> {
        let start = self.w.spans().get(owner.index())?.start as usize;
        let heading = self.places.indices_in(self.w, start..call.range.start).take(MAX_HEADING);
        let is_base =
            |it: &Reference| { it.source } == owner && matches!(it.kind(), EdgeKind::Extends | EdgeKind::Implements);
        let base = heading.map(|index| self.w.facts.references[index]).find(is_base)?;
        let router = self.router_under(None, call.range.clone());
        self.routers[router].outer = Some(base.expr);
        self.routers.of_type.insert(owner, router);
        Some(router)
    }

    /// The router of another annotation on the same symbol, if one gives the path and the other the method.
    pub fn twin_annotation(&self, call: &Call<'t>, paths: &[String], verbs: &Option<String>) -> Option<RouterId> {
        let last = self.routers.all.last().filter(|last| last.subject.is_some() && last.subject == call.subject)?;
        let completes = paths.is_empty() && last.verbs.is_none() || verbs.is_none() && last.path.is_empty();
        (completes && call.receiver.is_none()).then(|| RouterId(self.routers.all.len() - 1))
    }

    /// Adds what a call says to a router. Several paths become as many prefixes above it.
    pub fn extend(
        &mut self,
        router: RouterId,
        call: &Call<'t>,
        rule: &Rule,
        paths: Vec<String>,
        verbs: Option<String>,
    ) -> RouterId {
        let flags_of = |path: &str| match rule.has("rooted") && path.starts_with(['/', '~']) {
            true => rule.flags | WireFlags::ABSOLUTE,
            false => rule.flags,
        };
        let own = &mut self.routers[router];
        (own.range.end, own.verbs) = (call.range.end, verbs.or(own.verbs.take()));
        match &paths[..] {
            [] => own.flags |= rule.flags - WireFlags::REPLACES,
            [path] => {
                own.flags |= flags_of(path);
                let path = path.trim_start_matches('~');
                own.path = if own.path.is_empty() { path.to_owned() } else { join_url(&own.path, path, rule.flags) };
            }
            _ => {
                let parent = own.parent.take();
                for path in paths {
                    let prefix = self.router_under(parent, call.range.clone());
                    (self.routers[prefix].flags, self.routers[prefix].path) = (flags_of(&path), path);
                    self.routers.put_under(prefix, router);
                }
            }
        }
        router
    }

    /// On a type, an annotation is a prefix for those of its methods. On anything else it is a route.
    pub fn annotate(&mut self, router: RouterId, subject: SymbolId, rule: &Rule) {
        self.routers[router].subject = Some(subject);
        if self.w.facts.symbols[subject.index()].kind().is_type() && !rule.has("decorates") {
            self.routers.of_type.insert(subject, router);
        } else {
            self.routers[router].handlers = Some(vec![self.expr_of_symbol(subject)]);
        }
    }

    pub fn anchor_at(&mut self, router: RouterId, target: Node<'t>) {
        let name = if self.shape(target) == Some(Shape::Member) { target.last().unwrap_or(target) } else { target };
        match (self.places.symbol_named_at(self.w, name.range().start), self.expr_of(target)) {
            (Some(symbol), _) => self.routers.anchor(router, symbol, ExprId::UNKNOWN),
            (None, expr) if expr.is_known() => self.routers.anchor(router, SymbolId::NONE, expr),
            _ => {}
        }
    }

    pub fn nest(&mut self, parent: RouterId, inner: &Item<'t>, depth: usize) {
        match &inner.value {
            Value::Router(child) => self.routers.put_under(parent, *child),
            Value::List(items) if depth < MAX_LIST_DEPTH && self.routers.has_room() => {
                // A string after the first item names the list, and no module.
                let items = items.iter().enumerate().filter(|(index, item)| *index == 0 || item.text().is_none());
                items.for_each(|(_, item)| self.nest(parent, item, depth + 1));
            }
            Value::Text(module) if self.frameworks.iter().any(|it| it.options.contains(&"modules")) => {
                let (expr, name) = (self.w.module(module), self.w.facts.intern(module));
                self.refer_to_module(name, inner.node.range().start, expr);
                self.mount(parent, expr, "");
            }
            Value::Closure if inner.node == inner.origin => {}
            Value::Other | Value::Closure => {
                self.routers_named(inner).into_iter().for_each(|it| self.mount(parent, it, ""))
            }
            _ => {}
        }
    }

    pub fn mount(&mut self, parent: RouterId, expr: ExprId, file: &str) {
        let file = self.w.facts.intern(file);
        let is_named = expr.is_known() || !file.is_empty();
        if let Some(wire) = is_named.then(|| self.routers.relate(WireKind::Mount, Some(parent), None)).flatten() {
            (wire.expr, wire.text) = (expr, file);
        }
    }

    /// The last string of the argument is the end of the file's path.
    pub fn mount_file(&mut self, parent: RouterId, file: &Item<'t>, form: Option<&str>) {
        let written = file.text().or(file.origin.text().rsplit(['"', '\'']).nth(1)).unwrap_or_default();
        let path = written.rsplit(['}']).next().unwrap_or(written).trim_start_matches(['.', '/']);
        self.mount(parent, ExprId::UNKNOWN, &form.map_or(path.into(), |form| form.replace('*', path)));
    }

    pub fn write_routers(&mut self) {
        let says_something = |router: &Router| router.handlers.is_some() || !router.path.is_empty() || router.is_sure;
        if !self.routers.all.iter().any(says_something) && self.routers.relations.is_empty() {
            return;
        }
        // The routers come first, so that their numbers are those of their wires.
        let mut wires: Vec<Wire> = (0..self.routers.all.len()).map(|index| self.wire_of(RouterId(index))).collect();
        wires.append(&mut self.routers.relations);
        self.w.facts.wires.splice(0..0, wires);
    }

    fn wire_of(&mut self, id: RouterId) -> Wire {
        let chain: Vec<&Router> = self.routers.chain(id).collect();
        let verbs = chain.iter().find_map(|router| router.verbs.clone()).unwrap_or(Wire::ANY_METHOD.into());
        let path =
            chain.iter().rev().fold(String::new(), |prefix, router| join_url(&prefix, &router.path, router.flags));
        let Router { flags, parent, outer, subject, ref range, .. } = self.routers[id];
        let (range, handlers) = (range.clone(), self.routers[id].handlers.take());
        let kind =
            if handlers.is_some() { WireKind::Route } else { outer.map_or(WireKind::Group, |_| WireKind::Outer) };
        let mut wire = Wire::new(kind);
        (wire.text, wire.flags) = (self.w.facts.intern(&self.routers[id].path), flags);
        (wire.parent, wire.expr) = (parent.map_or(WireId::NONE, |it| WireId::at(it.0)), outer.unwrap_or_default());
        let owner = if range.is_empty() { SymbolId::FILE } else { self.places.symbol_at(self.w, range.start) };
        let around = self.w.facts.symbols[owner.index()];
        if parent.is_none() && outer.is_none() {
            self.routers.anchor(id, owner, ExprId::UNKNOWN);
            // A module stands for what its variables hold, and for its closures that have no name.
            if { around.parent } == SymbolId::FILE && matches!(around.kind(), NodeKind::Variable | NodeKind::Constant) {
                self.routers.anchor(id, SymbolId::FILE, ExprId::UNKNOWN);
            }
        }
        if let Some(handlers) = handlers {
            let parent = if subject.is_some() && owner != SymbolId::FILE { around.parent } else { owner };
            wire.label = self.w.facts.intern(&verbs);
            wire.symbol = self.w.mark_out(NodeKind::Route, &format!("{verbs} {path}"), range.clone(), parent);
            self.places.hand_over(self.w, range.start + 1..range.end, parent, wire.symbol);
            self.hand_to(wire.symbol, &handlers);
        }
        wire
    }
}
