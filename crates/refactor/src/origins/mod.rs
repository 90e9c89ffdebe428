//! Where a Python value can come from, where no type is written for it.
//!
//! The index resolves each file by itself, so it never learns a parameter from the calls. This goes backwards from one
//! expression through the whole project. It does not tell a container from its contents or a class from its objects,
//! and says where it has lost the trail. It misses what is put into a container under another name.

mod expressions;
mod members;
mod parameters;
mod solver;
mod variables;

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use codegraph_facts::FileId;
use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, Mentions, mentions};
use tree_sitter::Node;

use crate::script::{Import, Script, Use, is_field};
use parameters::Parameter;
use solver::Solver;

/// Past this many steps, or files read, nothing more is answered.
const MAX_STEPS: usize = 100_000;
const MAX_FILES: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin<'a> {
    /// It or a subclass, or an object of one.
    Class(NodeId),
    Function(Place<'a>),
    /// Something of this module of the standard library.
    Standard(&'a str),
    /// Something of another library.
    Library,
    Unknown,
}

const BUILT_IN: Origin<'_> = Origin::Standard("builtins");

#[derive(Clone, Copy)]
pub struct Place<'a> {
    file: FileId,
    node: Node<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question<'a> {
    Expression(Place<'a>),
    /// What is got by subscripting, iterating or entering a value.
    Contents(Place<'a>),
    /// With its scope.
    Variable(Place<'a>, &'a str),
    Member(NodeId, &'a str),
    Result(Place<'a>),
    /// That of a special method of a class.
    SpecialResult(NodeId, &'a str),
    /// A value that is put into a container, if it is one.
    Filling(Place<'a>, Place<'a>),
    /// What a call gives to a function's parameter, if it is one of that function.
    Argument(Place<'a>, Place<'a>, Parameter<'a>),
    /// Something unknown, if a class inherits members from outside the project.
    Inherited(NodeId),
}

struct File<'a> {
    script: Script<'a>,
    mentions: Mentions,
    imports: Vec<Import<'a>>,
    /// The uses of each variable, by its scope and name.
    variables: HashMap<(Node<'a>, &'a str), Vec<Use<'a>>>,
    /// By the offset of the name.
    symbols: HashMap<usize, NodeId>,
}

pub struct Origins<'a> {
    view: &'a View,
    documents: BTreeMap<FileId, &'a Document<'a>>,
    files: BTreeMap<FileId, Option<Rc<File<'a>>>>,
    /// Where a name follows a dot.
    attributes: BTreeMap<&'a str, Rc<[(FileId, usize)]>>,
    solver: Solver<Question<'a>, Origin<'a>>,
    steps: usize,
}

impl<'a> Origins<'a> {
    /// `documents` are all of the project's Python.
    pub fn new(view: &'a View, documents: &'a [Document<'a>]) -> Self {
        let documents = documents.iter().map(|it| (it.file.id, it)).collect();
        Self { view, documents, files: BTreeMap::new(), attributes: BTreeMap::new(), solver: Solver::new(), steps: 0 }
    }

    /// Those of the expression that is just this text, or whose last name it is. `None` past the limits.
    pub fn of(&mut self, file: FileId, range: Range<usize>) -> Option<BTreeSet<Origin<'a>>> {
        let node = self.documents.get(&file)?.node_at(range)?;
        let place = Place { file, node }.with_receiver();
        self.read(place);
        while self.steps < MAX_STEPS && self.files.len() <= MAX_FILES {
            let Some(question) = self.solver.advance() else { return Some(self.read(place)) };
            self.steps += 1;
            let outcome = self.work_out(question);
            self.or_unknown(outcome);
        }
        None
    }

    /// This and the methods that it calls add to the answer, and give `None` where the trail is lost.
    fn work_out(&mut self, question: Question<'a>) -> Option<()> {
        match question {
            Question::Expression(place) => self.expression(place),
            Question::Contents(place) => self.contents(place),
            Question::Variable(scope, name) => self.variable(scope, name),
            Question::Member(class, name) => self.member(class, name),
            Question::Result(function) => self.result(function),
            Question::SpecialResult(class, name) => self.special_result(class, name),
            Question::Filling(container, value) => self.filling(container, value),
            Question::Argument(callee, function, parameter) => self.possible_argument(callee, function, parameter),
            Question::Inherited(class) => self.inherited(class),
        }
    }

    fn or_unknown(&mut self, outcome: Option<()>) {
        outcome.unwrap_or_else(|| self.solver.add(Origin::Unknown));
    }

    fn include(&mut self, beside: Place<'a>, nodes: impl IntoIterator<Item = Node<'a>>) {
        nodes.into_iter().for_each(|node| self.solver.include(Question::Expression(beside.to(node))));
    }

    fn include_field(&mut self, place: Place<'a>, field: &str) -> Option<()> {
        place.field(field).map(|it| self.solver.include(Question::Expression(it)))
    }

    fn read(&mut self, place: Place<'a>) -> BTreeSet<Origin<'a>> {
        self.solver.read(Question::Expression(place))
    }

    fn file(&mut self, id: FileId) -> Option<Rc<File<'a>>> {
        let (view, document) = (self.view, *self.documents.get(&id)?);
        let is_spent = self.files.len() > MAX_FILES;
        let read = || {
            let script = (!is_spent).then(|| Script::new(document).ok())??;
            let mut variables = HashMap::<_, Vec<_>>::new();
            for (used, scope) in script.uses.iter().filter_map(|it| Some((it, it.scope?))) {
                variables.entry((scope, used.name)).or_default().push(*used);
            }
            let offset = |id| document.offset(view.symbol(id).name_line, view.symbol(id).name_column);
            let symbols = view.nodes_of(id).skip(1).map(|it| (offset(it.id), it.id)).collect();
            Some(Rc::new(File {
                imports: script.imports(),
                mentions: mentions(view, document),
                variables,
                symbols,
                script,
            }))
        };
        self.files.entry(id).or_insert_with(read).clone()
    }

    fn text(&self, place: Place<'a>) -> &'a str {
        self.documents[&place.file].of(place.node)
    }

    /// The name at a position.
    fn place_at(&self, file: FileId, line: u32, column: u16) -> Option<Place<'a>> {
        let document = self.documents.get(&file)?;
        Some(Place { file, node: document.node_at(document.word_at(document.offset(line, column))?)? })
    }

    fn name_of(&self, id: NodeId) -> Option<Place<'a>> {
        let symbol = self.view.symbol(id);
        self.place_at(self.view.node(id).file, symbol.name_line, symbol.name_column)
    }

    /// Each `x.name` in the project that is followed by a text that is picked.
    fn attributes_named(&mut self, name: &'a str, picks: impl Fn(&str) -> bool) -> Vec<Place<'a>> {
        let documents = &self.documents;
        let places = self.attributes.entry(name).or_insert_with(|| {
            let all = documents.iter().flat_map(|(&file, it)| it.places_of(name).map(move |at| (file, at)));
            all.filter(|(file, at)| documents[file].text[..*at].ends_with('.')).collect()
        });
        let picked = places.iter().filter(|(file, at)| picks(&documents[file].text[at + name.len()..]));
        let around = |&(file, at): &(FileId, usize)| {
            Some(Place { file, node: documents[&file].node_at(at..at + name.len())?.parent()? })
        };
        picked.filter_map(around).filter(|it| it.node.kind() == "attribute").collect()
    }
}

impl<'a> Place<'a> {
    fn to(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|it| self.to(it))
    }

    /// All of `x.name` for its last name, and anything else as it is.
    fn with_receiver(self) -> Self {
        self.parent().filter(|_| is_field(self.node, "attribute")).unwrap_or(self)
    }

    fn parent(self) -> Option<Self> {
        self.node.parent().map(|it| self.to(it))
    }
}

impl Ord for Place<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.file, self.node.id()).cmp(&(other.file, other.node.id()))
    }
}

impl PartialOrd for Place<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Place<'_> {}

impl Hash for Place<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.node.id().hash(state);
    }
}
