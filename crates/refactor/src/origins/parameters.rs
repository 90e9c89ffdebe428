//! What a function's callers, or pytest, give to a parameter.

use codegraph_facts::EdgeKind;
use codegraph_index::NodeId;
use codegraph_navigate::{Meaning, ancestors, children, is_word_char, related};
use codegraph_query::relations::owner;
use codegraph_query::{Role, paths};
use tree_sitter::Node;

use super::expressions::arguments_of;
use super::{BUILT_IN, Origin, Origins, Place, Question};
use crate::hierarchy::kin;
use crate::script::holds;
use crate::words::is_in;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Parameter<'a> {
    name: &'a str,
    /// Among the arguments of a call that leaves out the receiver. A `*rest` or a `**rest` has none.
    position: Option<usize>,
}

impl<'a> Origins<'a> {
    pub(super) fn parameter(&mut self, function: Place<'a>, name: Place<'a>) -> Option<()> {
        let listed = children(function.field("parameters")?.node);
        let index = listed.iter().position(|it| holds(&it.byte_range(), name.node))?;
        let (written, id) = (name.to(listed[index]), self.symbol_named_at(function.field("name")?)?);
        let (decorators, title) = (self.decorators(function), self.view.name(id));
        let class = owner(self.view, id).filter(|_| !decorators.contains(&"staticmethod"));
        let is_rest = self.text(written).starts_with('*');
        // An operator's other side is most often of the same class.
        if let Some(class) =
            class.filter(|_| index == 0 && !is_rest || is_in("__eq__ __ne__ __lt__ __le__ __gt__ __ge__", title))
        {
            self.solver.add(Origin::Class(class));
            return (index == 0).then_some(());
        } else if self.annotation(written.field("type")).is_some() {
            return Some(());
        } else if is_rest {
            self.solver.add(BUILT_IN);
        }
        self.include_field(written, "value");
        if title.starts_with("test") && Role::of_file(self.view, function.file) == Role::Test
            || decorators.contains(&"fixture")
        {
            self.given_by_pytest(function, self.text(name));
            return Some(());
        }
        let before = listed[..index].iter().filter(|it| it.kind() != "positional_separator").count();
        let position = before.checked_sub(usize::from(class.is_some())).filter(|_| !is_rest);
        self.given_by_callers(function, id, Parameter { name: self.text(name), position })?;
        // Python, a base class from elsewhere or a decorator may call it too.
        class.filter(|_| title != "__init__").inspect(|&it| self.solver.include(Question::Inherited(it)));
        ((title == "__init__" || !title.ends_with("__")) && !self.is_wrapped(function)).then_some(())
    }

    fn given_by_callers(&mut self, function: Place<'a>, id: NodeId, parameter: Parameter<'a>) -> Option<()> {
        let (view, mut is_called) = (self.view, false);
        let edges = related(view, id).into_iter().flat_map(|it| view.incoming(it));
        for edge in edges.filter(|it| it.kind.is_call() || it.kind == EdgeKind::References) {
            let name = self.place_at(edge.file, edge.line, edge.column)?;
            let outcome = self.argument(name.with_receiver(), parameter);
            self.or_unknown(outcome);
            is_called = true;
        }
        for callee in self.attributes_named(self.text(function.field("name")?), |_| true) {
            let at = callee.field("attribute")?.node.start_byte();
            if self.file(callee.file)?.mentions.get(&at).is_some_and(|it| it.meaning == Meaning::Possible) {
                self.solver.include(Question::Argument(callee, function, parameter));
            }
        }
        is_called.then_some(())
    }

    pub(super) fn possible_argument(
        &mut self,
        callee: Place<'a>,
        function: Place<'a>,
        parameter: Parameter<'a>,
    ) -> Option<()> {
        let meant = self.read(callee);
        if meant.contains(&Origin::Function(function)) {
            self.argument(callee, parameter)?;
        }
        (!meant.contains(&Origin::Unknown)).then_some(())
    }

    /// The trail is lost if the function is not called here, but handed on.
    fn argument(&mut self, callee: Place<'a>, parameter: Parameter<'a>) -> Option<()> {
        let call = callee.parent().filter(|it| it.field("function") == Some(callee))?;
        let mut given = arguments_of(call)?;
        // As in `Base.method(self, …)`.
        let is_class =
            |it: Place<'a>| self.text(it).rsplit('.').next().is_some_and(|it| it.starts_with(char::is_uppercase));
        let has_receiver = callee.field("object").is_some_and(is_class)
            && given.first().is_some_and(|&it| self.text(call.to(it)) == "self");
        given.drain(..usize::from(has_receiver));
        let first_spread = given.iter().position(|it| it.kind().ends_with("splat")).unwrap_or(usize::MAX);
        let is_meant = |&(index, node): &(usize, Node<'a>)| match call.to(node).field("name") {
            _ if parameter.position.is_none() => true,
            Some(keyword) if node.kind() == "keyword_argument" => self.text(keyword) == parameter.name,
            _ => index >= first_spread || Some(index) == parameter.position,
        };
        let meant: Vec<_> = given.into_iter().enumerate().filter(is_meant).map(|it| it.1).collect();
        self.include(call, meant);
        Some(())
    }

    fn given_by_pytest(&mut self, function: Place<'a>, name: &'a str) {
        let view = self.view;
        let decorated = ancestors(function.node).filter(|it| it.kind() == "decorated_definition").flat_map(children);
        let tables = decorated.filter_map(|it| function.to(it.named_child(0)?).field("arguments"));
        for table in tables.map(|it| children(it.node)) {
            let [names, rows, ..] = table[..] else { continue };
            let names: Vec<&str> =
                self.text(function.to(names)).split(|c| !is_word_char(c)).filter(|it| !it.is_empty()).collect();
            let Some(column) = names.iter().position(|&it| it == name) else { continue };
            // A row that cannot be taken apart gives all that it holds.
            let cell = |row: Node<'a>| {
                let is_param = function.to(row).field("function").is_some_and(|it| self.text(it).ends_with("param"));
                let cells = if is_param {
                    arguments_of(function.to(row))
                } else {
                    is_in("tuple list", row.kind()).then(|| children(row))
                };
                let cells = cells.filter(|it| it.iter().all(|it| it.kind() != "list_splat"));
                cells.filter(|_| is_param || names.len() > 1).and_then(|it| it.get(column).copied()).unwrap_or(row)
            };
            let cells: Vec<_> = if is_in("tuple list", rows.kind()) {
                children(rows).into_iter().map(cell).collect()
            } else {
                vec![rows]
            };
            return self.include(function, cells);
        }
        let classes = self.class_around(function).map(|it| kin(view, it)).unwrap_or_default();
        let folder = paths::folder(view.path(function.file));
        let mut fixtures = Vec::new();
        for id in view.named(name).into_iter().filter(|&id| view.node(id).kind.is_callable()) {
            let path = view.path(view.node(id).file);
            // Of those that it can see, the nearest counts.
            let distance = match owner(view, id) {
                Some(class) => classes.contains(&class).then_some(0),
                None if view.node(id).file == function.file => Some(1),
                None => {
                    (paths::file_name(path) == "conftest.py" && folder.starts_with(paths::folder(path))).then_some(2)
                }
            };
            let fixture = self.name_of(id).and_then(Place::parent).filter(|&it| it != function);
            fixtures.extend(distance.zip(fixture.filter(|&it| self.decorators(it).contains(&"fixture"))));
        }
        let nearest = fixtures.iter().map(|it| it.0).min();
        for (_, fixture) in fixtures.into_iter().filter(|it| Some(it.0) == nearest) {
            self.solver.include(Question::Result(fixture));
        }
        if nearest.is_none() {
            self.solver.add(if name == "tmp_path" { Origin::Standard("pathlib") } else { Origin::Library });
        }
    }
}
