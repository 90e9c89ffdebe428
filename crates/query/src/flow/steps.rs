//! Where control can go from a function, and by what means.

use std::rc::Rc;

use codegraph_facts::{EdgeKind, FileId, NodeKind, SymbolFlags};
use codegraph_index::{Edge, NodeId, Possible, View};
use rustc_hash::FxHashMap;

use crate::calls::candidates;
use crate::relations::{
    Receiver, can_dispatch, is_called_implicitly, is_code, is_data, members, overriders, place, receiver_at,
};
use crate::{Role, Weights};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub to: NodeId,
    pub link: Link,
    /// In the function that the step leaves.
    pub line: u32,
    /// How many functions that line could lead to in this way.
    pub choices: usize,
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
    /// This type is made here, and the language or a library calls the target on it.
    Implicit(NodeId),
    /// Both use this field or variable, the target at this line.
    Shared(NodeId, u32),
}

impl Step {
    /// In certain calls.
    pub fn cost(&self, weights: &Weights) -> f32 {
        let of_link = match self.link {
            Link::Call => 1.0,
            Link::Dispatch(_) => weights.hop_dispatch,
            Link::Possible => weights.hop_possible,
            Link::Passed | Link::Implicit(_) => weights.hop_indirect,
            Link::Shared(..) => weights.hop_shared,
        };
        of_link + weights.hop_choice * (self.choices as f32).log2()
    }
}

/// A name with more definitions than this gives no hint of which one runs.
const MAX_CHOICES: usize = 80;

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
    roles: FxHashMap<FileId, Role>,
}

impl<'a> Steps<'a> {
    pub fn new(view: &'a View) -> Self {
        let (known, possible, named, indirect, roles) = Default::default();
        Self { view, known, possible, named, indirect, roles }
    }

    /// In the order of the source.
    pub fn from(&mut self, id: NodeId) -> Rc<[Step]> {
        if let Some(steps) = self.known.get(&id) {
            return steps.clone();
        }
        let (view, node) = (self.view, self.view.node(id));
        let mut steps = Vec::new();
        let mut edges: Vec<Edge> = view.outgoing(id).filter(|edge| edge.file == node.file).collect();
        edges.sort_unstable_by_key(|edge| (edge.line, edge.column, edge.kind));
        edges.iter().for_each(|edge| self.along(edge, &mut steps));

        let in_file = self.possible.entry(node.file).or_insert_with(|| view.possible_in(node.file).collect());
        let own: Vec<Possible<'a>> =
            in_file.iter().filter(|it| it.source == id && it.kind.is_call()).copied().collect();
        for call in own {
            if !self.named.contains_key(call.name) {
                let found = self.worth_following(candidates(view, call.name, node.file));
                self.named.insert(call.name, found);
            }
            let targets = &self.named[call.name];
            steps.extend(targets.iter().map(|&to| Step {
                to,
                link: Link::Possible,
                line: call.line,
                choices: targets.len(),
            }));
        }

        let symbols = view.facts(node.file).symbols();
        let end = view.symbol(id).end_line;
        let later = view.nodes_of(node.file).zip(symbols).skip(node.symbol.index() + 1);
        for (inner, symbol) in later.take_while(|(_, symbol)| symbol.start_line <= end) {
            if { symbol.parent } == node.symbol && is_code(inner.kind) {
                steps.push(Step { to: inner.id, link: Link::Passed, line: symbol.name_line, choices: 1 });
            }
        }
        steps.retain(|step| step.to != id);
        self.known.entry(id).or_insert(steps.into()).clone()
    }

    fn along(&mut self, edge: &Edge, steps: &mut Vec<Step>) {
        let (view, target, line) = (self.view, self.view.node(edge.target), edge.line);
        let mut add = |targets: &[NodeId], link: &dyn Fn(NodeId) -> Link| {
            steps.extend(targets.iter().map(|&to| Step { to, link: link(to), line, choices: targets.len() }));
        };
        if !(edge.kind.is_call() || matches!(edge.kind, EdgeKind::References | EdgeKind::Decorates)) {
            return;
        }
        let is_constructor = |id| view.node(id).flags.contains(SymbolFlags::CONSTRUCTOR);
        if is_code(target.kind) {
            let is_call = edge.kind.is_call() || target.kind == NodeKind::Property;
            if !target.flags.contains(SymbolFlags::ABSTRACT) {
                add(&[body_of(view, target.id)], &|_| if is_call { Link::Call } else { Link::Passed });
            }
            let mut overrides = if is_constructor(target.id) { Vec::new() } else { self.indirect(target.id).to_vec() };
            if !overrides.is_empty() && receiver_at(view, edge.file, line, edge.column) != Receiver::Other {
                overrides.retain(|&other| can_dispatch(view, edge, other));
            }
            add(&overrides, &|_| Link::Dispatch(target.id));
        }
        if edge.kind == EdgeKind::Instantiates {
            let made = if target.kind.is_type() { Some(target.id) } else { crate::relations::owner(view, target.id) };
            if let Some(made) = made {
                let (constructors, others): (Vec<_>, Vec<_>) =
                    self.indirect(made).iter().partition(|&&id| is_constructor(id));
                add(if made == target.id { &constructors } else { &[] }, &|_| Link::Call);
                add(&others, &|_| Link::Implicit(made));
            }
        } else if is_data(target.kind)
            && target.kind != NodeKind::EnumMember
            && view.in_degree(target.id) <= 3 * MAX_SHARERS
        {
            let mut users: Vec<Edge> = view.incoming(target.id).filter(|it| it.source != edge.source).collect();
            users.sort_unstable_by_key(|it| (place(view, it.source), it.line));
            users.dedup_by_key(|it| it.source);
            let sharers = self.worth_following(users.iter().map(|it| it.source).collect());
            let at = |to| users.iter().find(|it| it.source == to).map_or(0, |it| it.line);
            add(if sharers.len() <= MAX_SHARERS { &sharers } else { &[] }, &|to| Link::Shared(target.id, at(to)));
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

    /// Those that are production code with a body, by place; none if there are too many.
    fn worth_following(&mut self, mut ids: Vec<NodeId>) -> Rc<[NodeId]> {
        let view = self.view;
        ids.retain(|&id| {
            let node = view.node(id);
            is_code(node.kind)
                && !node.flags.intersects(SymbolFlags::TEST | SymbolFlags::ABSTRACT | SymbolFlags::DECLARATION)
                && *self.roles.entry(node.file).or_insert_with(|| Role::of_file(view, node.file)) <= Role::Secondary
        });
        if ids.len() > MAX_CHOICES {
            ids.clear();
        }
        ids.sort_by_cached_key(|&id| place(view, id));
        ids.dedup();
        ids.into()
    }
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
