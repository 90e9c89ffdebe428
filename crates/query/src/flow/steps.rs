//! Where control can go from a function, and by what means.

use std::rc::Rc;

use codegraph_facts::terms::{Term, Terms};
use codegraph_facts::{EdgeKind, FileId, NodeKind, SymbolFlags, SymbolId, words};
use codegraph_index::{Edge, NodeId, Possible, View};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::calls::candidates;
use crate::relations::{
    Receiver, can_dispatch, is_called_implicitly, is_code, is_data, members, overridden, overriders, owner, place,
    popularity, receiver_at,
};
use crate::source::Source;
use crate::{Role, Sources, Weights, paths};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub to: NodeId,
    pub link: Link,
    /// In the function that the step leaves.
    pub line: u32,
    /// How many functions that line could lead to in this way.
    pub choices: usize,
    /// The same, with each counted by how likely it is against the target.
    rivals: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Call,
    /// A call of this member, which the target overrides.
    Dispatch(NodeId),
    /// A call of the target's name on something of unknown type.
    Possible,
    /// The target is defined here or handed on, to be called later.
    Passed,
    /// This type is made here or is in the signature, and the language or a library calls the target on it.
    Implicit(NodeId),
    /// Both use this field or variable, the target at this line.
    Shared(NodeId, u32),
    /// The same, where what the field holds is called.
    Stored(NodeId, u32),
}

impl Link {
    /// The line in the target, if no call leads there.
    pub fn hand_over(self) -> Option<u32> {
        if let Self::Shared(_, line) | Self::Stored(_, line) = self { Some(line) } else { None }
    }
}

impl Step {
    fn among(choices: usize, to: NodeId, link: Link, line: u32) -> Self {
        Self { to, link, line, choices, rivals: choices as f32 }
    }
    /// In certain calls.
    pub fn cost(&self, weights: &Weights) -> f32 {
        let of_link = match self.link {
            Link::Call => 1.0,
            Link::Dispatch(_) => weights.hop_dispatch,
            Link::Possible => weights.hop_possible,
            Link::Passed | Link::Implicit(_) => weights.hop_indirect,
            Link::Shared(..) => weights.hop_shared,
            Link::Stored(..) => weights.hop_stored,
        };
        of_link + weights.hop_choice * self.rivals.log2()
    }
}

/// A name with more definitions than this gives no hint of which one runs.
const MAX_CHOICES: usize = 80;

/// How much likelier a member is to run if the caller has the name of its type.
const NAMED_ODDS: f32 = 20.0;

/// A call by name is followed only to where it goes at least once in so many times.
const MAX_RIVALS: f32 = 16.0;

/// A field with more users than this is common state, and no hand-over.
const MAX_SHARERS: usize = 8;

/// Works out steps, and remembers them for the length of a question.
pub struct Steps<'a> {
    view: &'a View,
    known: FxHashMap<NodeId, Rc<[Step]>>,
    possible: FxHashMap<FileId, Vec<Possible<'a>>>,
    named: FxHashMap<&'a str, Rc<[NodeId]>>,
    /// The overrides of a function, or the implicitly called members of a type.
    indirect: FxHashMap<NodeId, Rc<[NodeId]>>,
    /// The term for the name of a member's type.
    owners: FxHashMap<NodeId, Option<Term>>,
    roles: FxHashMap<FileId, Role>,
    sources: Sources<'a>,
}

impl<'a> Steps<'a> {
    pub fn new(view: &'a View) -> Self {
        let (known, possible, named, indirect, owners, roles) = Default::default();
        Self { view, known, possible, named, indirect, owners, roles, sources: Sources::new(view) }
    }

    /// In the order of the source.
    pub fn from(&mut self, id: NodeId) -> Rc<[Step]> {
        if let Some(steps) = self.known.get(&id) {
            return steps.clone();
        }
        let (view, node) = (self.view, self.view.node(id));
        let mut steps = Vec::new();
        let mut edges: Vec<Edge> = view.outgoing(id).filter(|edge| edge.file == node.file).collect();
        edges.retain(|edge| edge.kind == EdgeKind::Calls || !is_data(view.node(edge.target).kind));
        edges.sort_by_cached_key(|edge| (edge.line, edge.column, edge.kind));
        edges.iter().for_each(|edge| self.along(edge, &mut steps));

        let calls = || view.possible_in(node.file).filter(|it| it.kind.is_call()).collect();
        let in_file: &[Possible<'a>] = self.possible.entry(node.file).or_insert_with(calls);
        let (start, end) = (view.symbol(id).start_line, view.symbol(id).end_line);
        let within = in_file[in_file.partition_point(|it| it.line < start)..].iter().take_while(|it| it.line <= end);
        let mut own: Vec<Possible<'a>> = within.filter(|it| it.source == id).copied().collect();
        let mut names = FxHashSet::default();
        own.retain(|call| names.insert(call.name));
        for call in own {
            if !self.named.contains_key(call.name) {
                let found = self.worth_following(candidates(view, call.name, node.file));
                self.named.insert(call.name, found);
            }
            let targets = self.named[call.name].clone();
            self.fork(id, call.line, &targets, Link::Possible, &mut steps);
        }
        self.protocols(id, &mut steps);

        let symbols = view.facts(node.file).symbols();
        let later = (0..).map(SymbolId).zip(symbols).skip(node.symbol.index() + 1);
        for (inner, symbol) in later.take_while(|(_, symbol)| symbol.start_line <= end) {
            if { symbol.parent } == node.symbol && is_code(symbol.kind()) {
                steps.push(Step::among(1, view.node_id(node.file, inner), Link::Passed, symbol.name_line));
            }
        }
        steps.retain(|step| step.to != id);
        self.known.entry(id).or_insert(steps.into()).clone()
    }

    fn along(&mut self, edge: &Edge, steps: &mut Vec<Step>) {
        let (view, target, line) = (self.view, self.view.node(edge.target), edge.line);
        let mut add = |targets: &[NodeId], link: &dyn Fn(NodeId) -> Link| {
            steps.extend(targets.iter().map(|&to| Step::among(targets.len(), to, link(to), line)));
        };
        if !(edge.kind.is_call() || matches!(edge.kind, EdgeKind::References | EdgeKind::Decorates)) {
            return;
        }
        let is_constructor = |id| view.node(id).flags.contains(SymbolFlags::CONSTRUCTOR);
        if is_code(target.kind) {
            let is_call = edge.kind.is_call() || target.kind == NodeKind::Property;
            let body = Some(body_of(view, target.id)).filter(|&body| has_body(view, body));
            add(body.as_slice(), &|_| if is_call { Link::Call } else { Link::Passed });
            let mut overrides = if is_constructor(target.id) { Vec::new() } else { self.indirect(target.id).to_vec() };
            if !overrides.is_empty() && receiver_at(view, edge.file, line, edge.column) != Receiver::Other {
                overrides.retain(|&other| can_dispatch(view, edge, other));
            }
            self.fork(edge.source, line, &overrides, Link::Dispatch(target.id), steps);
        } else if target.kind.is_type()
            && (edge.kind == EdgeKind::Instantiates || line == view.symbol(edge.source).name_line)
        {
            let implicit: Vec<NodeId> =
                self.indirect(target.id).iter().copied().filter(|&id| !is_constructor(id)).collect();
            add(&implicit, &|_| Link::Implicit(target.id));
        } else if edge.kind == EdgeKind::Calls {
            self.hand_over(edge, Link::Stored, steps);
        }
    }

    /// The steps from a function to others that use a field that it writes. They are many and seldom right, so they are
    /// worked out only on request.
    pub fn shared(&mut self, id: NodeId) -> Vec<Step> {
        let view = self.view;
        let mut edges: Vec<Edge> = view.outgoing(id).filter(|edge| edge.kind == EdgeKind::References).collect();
        edges.sort_by_cached_key(|edge| (edge.line, edge.column));
        edges.retain(|edge| {
            is_data(view.node(edge.target).kind) && is_write(&self.sources.of(edge.file), edge, view.name(edge.target))
        });
        let (mut seen, mut steps) = (FxHashSet::default(), Vec::new());
        edges
            .iter()
            .filter(|edge| seen.insert(edge.target))
            .for_each(|edge| self.hand_over(edge, Link::Shared, &mut steps));
        steps
    }

    fn hand_over(&mut self, edge: &Edge, link: fn(NodeId, u32) -> Link, steps: &mut Vec<Step>) {
        let (view, field) = (self.view, edge.target);
        if !matches!(view.node(field).kind, NodeKind::Field | NodeKind::Variable)
            || popularity(view, field) > 3 * MAX_SHARERS
        {
            return;
        }
        let users: Vec<Edge> = view.incoming(field).filter(|it| it.source != edge.source).collect();
        let sharers = self.worth_following(users.iter().map(|it| it.source).collect());
        for &to in sharers.iter().filter(|_| sharers.len() <= MAX_SHARERS) {
            let at = users.iter().filter(|it| it.source == to).map(|it| it.line).min().unwrap_or(0);
            steps.push(Step::among(sharers.len(), to, link(field, at), edge.line));
        }
    }

    /// Steps to functions of which one runs. Variables are named after their types, so `template.render()` is likelier
    /// to run `Template.render` than any other.
    fn fork(&mut self, from: NodeId, line: u32, targets: &[NodeId], link: Link, steps: &mut Vec<Step>) {
        let (view, node) = (self.view, self.view.node(from));
        let terms = Terms::of(view.facts(node.file));
        let odds = |&target: &NodeId| {
            let owner =
                *self.owners.entry(target).or_insert_with(|| words::terms_of(view.name(owner(view, target)?)).pop());
            let mut is_named = false;
            owner
                .into_iter()
                .for_each(|term| terms.hits(term, |hit| is_named |= hit.symbol == node.symbol && hit.count > 0));
            let (here, there) = (view.path(node.file), view.path(view.node(target).file));
            let of_place = 1 + u8::from(paths::folder(here) == paths::folder(there)) + 2 * u8::from(here == there);
            f32::from(of_place) * if is_named { NAMED_ODDS } else { 1.0 }
        };
        let odds: Vec<f32> = if targets.len() > 1 { targets.iter().map(odds).collect() } else { vec![1.0] };
        let total: f32 = odds.iter().sum();
        // Every override does run from a call of its base, but most namesakes never run from a call by name.
        let least = if link == Link::Possible { total / MAX_RIVALS } else { 0.0 };
        let likely = targets.iter().zip(odds).filter(|entry| entry.1 >= least);
        steps.extend(likely.map(|(&to, odds)| Step { to, link, line, choices: targets.len(), rivals: total / odds }));
    }

    /// Steps to the members that a method's own syntax runs, as `with self:` runs `__exit__`.
    fn protocols(&mut self, id: NodeId, steps: &mut Vec<Step>) {
        const PROTOCOLS: [(&str, &str); 5] = [
            ("__enter__", "with self:"),
            ("__exit__", "with self:"),
            ("__iter__", " in self:"),
            ("__iter__", "list(self)"),
            ("__call__", " self("),
        ];
        let view = self.view;
        let Some(holder) = view.parent(id).filter(|&it| view.node(it).kind == NodeKind::Class) else { return };
        for &member in self.indirect(holder).iter() {
            for (_, syntax) in PROTOCOLS.iter().filter(|protocol| protocol.0 == view.name(member)) {
                let (source, symbol) = (self.sources.of(view.node(id).file), view.symbol(id));
                let line = (symbol.name_line + 1..=symbol.end_line).find(|&line| source.line(line).contains(syntax));
                steps.extend(line.map(|line| Step::among(1, member, Link::Implicit(holder), line)));
            }
        }
    }

    fn indirect(&mut self, id: NodeId) -> Rc<[NodeId]> {
        if !self.indirect.contains_key(&id) {
            let view = self.view;
            let mut found = if view.node(id).kind.is_type() { members(view, id) } else { overriders(view, id) };
            found.retain(|&member| !view.node(id).kind.is_type() || is_called_implicitly(view, member));
            let found = self.worth_following(found.into_iter().map(|member| body_of(view, member)).collect());
            self.indirect.insert(id, found);
        }
        self.indirect[&id].clone()
    }

    /// The functions that call this one, hand it on, or may call it; none if there are too many.
    pub fn callers(&mut self, id: NodeId) -> Rc<[NodeId]> {
        let view = self.view;
        let called =
            [id].into_iter().chain(overridden(view, id)).filter(|&it| view.incoming(it).nth(5 * MAX_CHOICES).is_none());
        let edges = called
            .flat_map(|it| view.incoming(it))
            .filter(|it| matches!(it.kind, EdgeKind::Calls | EdgeKind::References));
        let mut callers: Vec<NodeId> = edges.map(|edge| edge.source).chain(view.parent(id)).collect();
        let by_name = view.possible_named(view.name(id)).filter(|it| it.kind.is_call()).take(MAX_CHOICES + 1);
        let by_name: Vec<NodeId> = by_name.map(|it| it.source).collect();
        callers.extend(by_name.iter().filter(|_| by_name.len() <= MAX_CHOICES));
        self.worth_following(callers)
    }

    /// Whether a symbol is production code with a body.
    pub fn is_worth_following(&mut self, id: NodeId) -> bool {
        let (view, node) = (self.view, self.view.node(id));
        has_body(view, id)
            && !node.flags.contains(SymbolFlags::TEST)
            && *self.roles.entry(node.file).or_insert_with(|| Role::of_file(view, node.file)) <= Role::Secondary
    }

    /// Those that are worth following, by place; none if there are too many.
    fn worth_following(&mut self, mut ids: Vec<NodeId>) -> Rc<[NodeId]> {
        let view = self.view;
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|&id| self.is_worth_following(id));
        if ids.len() > MAX_CHOICES {
            ids.clear();
        }
        ids.sort_by_cached_key(|&id| place(view, id));
        ids.into()
    }
}

/// Whether a mention of a field, by its look, assigns to it or puts something in it.
fn is_write(source: &Source, edge: &Edge, name: &str) -> bool {
    const PUTS: [&str; 9] = [".push", ".append", ".add", ".insert", ".put", ".send", ".enqueue", ".offer", ".set"];
    let after = source.line(edge.line).get(usize::from(edge.column) + name.len()..).unwrap_or_default();
    let is_put = words::identifiers(after.as_bytes()).take(4).any(|word| {
        let called = after.get(word.start.saturating_sub(1)..word.end).unwrap_or_default();
        PUTS.iter().any(|put| called.get(..put.len()).is_some_and(|start| start.eq_ignore_ascii_case(put)))
    });
    is_put || after.starts_with(" = ") || after.starts_with(" <- ") || after.starts_with('[') && after.contains("] = ")
}

pub(super) fn has_body(view: &View, id: NodeId) -> bool {
    let node = view.node(id);
    // Outside a class, a property is only part of a type.
    let is_signature = || view.parent(id).is_some_and(|it| view.node(it).kind != NodeKind::Class);
    is_code(node.kind)
        && !node.flags.intersects(SymbolFlags::ABSTRACT | SymbolFlags::DECLARATION)
        && !(node.kind == NodeKind::Property && is_signature())
}

/// The definition of a prototype, if the project has one.
pub fn body_of(view: &View, id: NodeId) -> NodeId {
    let is_prototype = |id| view.node(id).flags.contains(SymbolFlags::DECLARATION);
    if !is_prototype(id) {
        return id;
    }
    let name = view.qualified_name(id);
    let namesakes = view.named(view.name(id)).into_iter();
    let bodies = namesakes
        .filter(|&other| !is_prototype(other) && is_code(view.node(other).kind) && view.qualified_name(other) == name);
    bodies.min_by_key(|&other| (view.node(other).file != view.node(id).file, place(view, other))).unwrap_or(id)
}
