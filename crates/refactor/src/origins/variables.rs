//! What is bound to a name, or put into what it holds.

use codegraph_facts::NodeKind;
use codegraph_index::NodeId;
use codegraph_languages::is_standard_python_module;
use codegraph_navigate::{ancestors, children};
use tree_sitter::Node;

use super::expressions::arguments_of;
use super::{BUILT_IN, Origin, Origins, Place, Question};
use crate::script::{Access, Import, Imported, holds, is_field};
use crate::words::is_in;

/// The methods that put their arguments into a standard container.
const FILLERS: &str = "append appendleft add insert extend update setdefault put put_nowait";

/// Decorators that change neither what a function is given nor what it gives.
const TRANSPARENT: &str = "staticmethod classmethod abstractmethod override overload final contextmanager \
    asynccontextmanager cache lru_cache property cached_property fixture";

impl<'a> Origins<'a> {
    pub(super) fn name(&mut self, place: Place<'a>) -> Option<()> {
        let file = self.file(place.file)?;
        let used = file.script.uses_in(place.node.byte_range()).first()?;
        match (used.scope, file.mentions.get(&place.node.start_byte()).and_then(|it| it.targets().first())) {
            (Some(scope), _) => self.solver.include(Question::Variable(place.to(scope), used.name)),
            (None, Some(&id)) => self.symbol(id)?,
            (None, None) => (!file.script.document.text.contains("import *")).then(|| self.solver.add(BUILT_IN))?,
        }
        Some(())
    }

    pub(super) fn symbol(&mut self, id: NodeId) -> Option<()> {
        let name = self.name_of(id).filter(|_| self.view.node(id).kind != NodeKind::File)?;
        self.solver.include(Question::Expression(name));
        Some(())
    }

    pub(super) fn variable(&mut self, scope: Place<'a>, name: &'a str) -> Option<()> {
        let file = self.file(scope.file)?;
        for used in file.variables.get(&(scope.node, name)).into_iter().flatten() {
            let place = scope.to(used.node);
            let outcome = match used.access {
                Access::Read => self.put_into(place),
                Access::Declare => self.declared(scope, place),
                Access::Write | Access::Update => self.assigned(place),
            };
            self.or_unknown(outcome);
        }
        if scope.node == file.script.root { self.stored_from_outside(scope, name) } else { Some(()) }
    }

    fn declared(&mut self, scope: Place<'a>, name: Place<'a>) -> Option<()> {
        let (file, holder) = (self.file(name.file)?, name.parent()?);
        match holder.node.kind() {
            "class_definition" => self.solver.add(Origin::Class(self.symbol_named_at(name)?)),
            "function_definition" if self.decorators(holder).iter().any(|it| it.ends_with("property")) => {
                self.solver.include(Question::Result(holder));
            }
            "function_definition" => self.solver.add(Origin::Function(holder)),
            _ => match file.imports.iter().find(|it| holds(&it.item.byte_range(), name.node)) {
                Some(import) => self.imported(name, import)?,
                None => self.parameter(scope, name)?,
            },
        }
        Some(())
    }

    fn imported(&mut self, place: Place<'a>, import: &Import<'a>) -> Option<()> {
        let file = self.file(place.file)?;
        let meant = |node: Node<'_>| file.mentions.range(node.byte_range()).flat_map(|it| it.1.targets()).next();
        match (meant(import.item), meant(import.statement), import.what) {
            (Some(&id), ..) => self.symbol(id)?,
            // That module passes on something from outside the project.
            (None, Some(&module), Imported::Name(name)) => {
                let home = self.view.node(module).file;
                let binding = self.file(home)?.script.bindings(name).next()?.node;
                self.solver.include(Question::Expression(Place { file: home, node: binding }));
            }
            _ => {
                let written = import.statement.child_by_field_name("module_name").unwrap_or(import.item);
                let top = self.text(place.to(written)).split(['.', ' ']).next().filter(|it| !it.is_empty())?;
                self.solver.add(if is_standard_python_module(top) { Origin::Standard(top) } else { Origin::Library });
            }
        }
        Some(())
    }

    /// What the statement around a name or an attribute gives to it.
    pub(super) fn assigned(&mut self, target: Place<'a>) -> Option<()> {
        let is_pattern = |kind: &str| kind.contains("pattern") && kind != "as_pattern" || is_in("tuple list", kind);
        let whole = ancestors(target.node).find(|it| it.parent().is_none_or(|it| !is_pattern(it.kind())))?;
        let statement = target.to(whole).parent()?;
        let question = match statement.node.kind() {
            "delete_statement" => return Some(()),
            "assignment" if self.annotation(statement.field("type")).is_some() => return Some(()),
            "assignment" | "augmented_assignment" if whole == target.node => {
                Question::Expression(statement.field("right")?)
            }
            "assignment" | "for_statement" | "for_in_clause" => Question::Contents(statement.field("right")?),
            "named_expression" => Question::Expression(statement.field("value")?),
            "as_pattern" => Question::Contents(target.to(statement.node.named_child(0)?)),
            _ => return None,
        };
        self.solver.include(question);
        Some(())
    }

    /// As by `all[key] = value` or `all[key].append(value)`.
    pub(super) fn put_into(&mut self, container: Place<'a>) -> Option<()> {
        let rest = &self.documents[&container.file].text[container.node.end_byte()..];
        if !rest.starts_with(['[', '.']) || !may_store(rest) {
            return Some(());
        }
        let is_subscripted =
            |it: &Node<'_>| is_field(*it, "value") && it.parent().is_some_and(|it| it.kind() == "subscript");
        let whole = ancestors(container.node).find(|it| !is_subscripted(it))?;
        let taker = container.to(whole).parent()?;
        let given = match taker.node.kind() {
            "assignment" if is_field(whole, "left") => taker.field("right").map(|it| vec![it.node]),
            "attribute" if is_in(FILLERS, self.text(taker.field("attribute")?)) => Some(arguments_of(taker.parent()?)?),
            _ => None,
        };
        given.into_iter().flatten().for_each(|it| self.solver.include(Question::Filling(container, container.to(it))));
        Some(())
    }

    /// The project's own classes have methods like `append` too, and keep what they are given in their fields.
    pub(super) fn filling(&mut self, container: Place<'a>, value: Place<'a>) -> Option<()> {
        let is_standard = self.read(container).iter().any(|it| matches!(it, Origin::Standard(_)));
        self.include(value, is_standard.then_some(value.node));
        Some(())
    }

    pub(super) fn symbol_named_at(&self, name: Place<'a>) -> Option<NodeId> {
        self.files.get(&name.file)?.as_ref()?.symbols.get(&name.node.start_byte()).copied()
    }

    pub(super) fn class_around(&self, place: Place<'a>) -> Option<NodeId> {
        let class = ancestors(place.node).find(|it| it.kind() == "class_definition")?;
        self.symbol_named_at(place.to(class).field("name")?)
    }

    pub(super) fn is_wrapped(&self, function: Place<'a>) -> bool {
        self.decorators(function).iter().any(|it| !is_in(TRANSPARENT, it))
    }

    /// Their last names.
    pub(super) fn decorators(&self, function: Place<'a>) -> Vec<&'a str> {
        let parts =
            function.node.parent().filter(|it| it.kind() == "decorated_definition").map(children).unwrap_or_default();
        let written = parts.into_iter().filter(|it| it.kind() == "decorator").map(|it| self.text(function.to(it)));
        written.filter_map(|it| it.split('(').next()?.trim().rsplit(['.', '@']).next()).collect()
    }
}

/// Whether the text after a name may assign to it or fill it.
pub fn may_store(rest: &str) -> bool {
    let line = rest.lines().next().unwrap_or_default();
    line.contains('=') && !line.starts_with('(') || line.split(['.', '(']).skip(1).any(|it| is_in(FILLERS, it))
}
