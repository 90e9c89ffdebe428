//! What a member is read from, where that can be one of several things.

use codegraph_index::NodeId;
use codegraph_navigate::Document;
use codegraph_query::relations::owner;

use super::group::Group;
use super::names::is_stand_in;
use super::standard;

/// The evaluator keeps this many alternatives of a union, and drops the others.
const MAX_ALTERNATIVES: usize = 8;

pub struct Receiver {
    /// Each type's name, without its arguments.
    alternatives: Vec<String>,
    /// The project's types among them and their arguments.
    symbols: Vec<NodeId>,
}

impl Group<'_> {
    pub fn receiver(&self, document: &Document<'_>, at: usize) -> Option<Receiver> {
        let (line, column) = document.position(at);
        let (text, symbols) = self.view.receiver_type_at(document.file.id, line, column)?;
        let mut depth = 0;
        let is_outermost = |c: &char| {
            let before = depth;
            depth += i32::from("<(".contains(*c)) - i32::from(">)".contains(*c));
            before == 0 && depth == 0
        };
        let outline: String = text.chars().filter(is_outermost).collect();
        // A type test puts what it has found first.
        let narrowed = outline.split(" & ").next().unwrap_or_default();
        let name = |it: &str| it.strip_prefix("type ").unwrap_or(it).to_owned();
        Some(Receiver { alternatives: narrowed.split(" | ").map(name).collect(), symbols })
    }

    /// Whether it can be a value from outside the project, which may have a member of the name as well.
    pub fn may_be_foreign(&self, receiver: &Receiver) -> bool {
        let is_foreign = |name: &String| {
            name.starts_with(char::is_alphabetic)
                && !name.contains(' ')
                && receiver.symbols.iter().all(|&id| self.view.name(id) != name)
                && standard::has_member(self.family, name, self.name) != Some(false)
        };
        receiver.alternatives.iter().any(is_foreign)
    }

    /// Whether the index seems wrong to take it for foreign: it is known only as standard types that lack the member, or by a name that may be that of its class.
    pub fn is_mistaken(&self, receiver: &Receiver) -> bool {
        let lacks_it =
            |name: &String| name == "object" || standard::has_member(self.family, name, self.name) == Some(false);
        let is_namesake = |&id: &NodeId| {
            owner(self.view, id).is_some_and(|it| receiver.symbols.is_empty() && receiver.has(self.view.name(it)))
        };
        receiver.alternatives.iter().all(lacks_it) || self.family == "python" && self.ids.iter().any(is_namesake)
    }
}

impl Receiver {
    pub fn only_type(&self) -> Option<NodeId> {
        Some(*self.symbols.first().filter(|_| self.symbols.len() == 1 && self.alternatives.len() == 1)?)
    }

    pub fn has(&self, name: &str) -> bool {
        self.alternatives.iter().any(|it| it == name)
    }

    pub fn is_module(&self) -> bool {
        self.alternatives.iter().all(|it| it.split(' ').next() == Some("module"))
    }

    pub fn is_stand_in(&self) -> bool {
        self.alternatives.iter().any(|it| is_stand_in(it))
    }

    pub fn names_any(&self, types: &[NodeId]) -> bool {
        self.symbols.iter().any(|it| types.contains(it))
    }

    pub fn is_cut(&self) -> bool {
        self.alternatives.len() >= MAX_ALTERNATIVES
    }
}
