//! What code does by being loaded, such as adding itself to a registry. Whoever loaded it before must still do so.

use codegraph_facts::EdgeKind;
use codegraph_navigate::{ancestors, children, descendants, mentions};
use codegraph_query::Role;
use tree_sitter::Node;

use super::Move;
use crate::script::{Import, Needs, Use, any_holds, is_function, is_imported, libraries_on_load};
use crate::verify::files_with;
use crate::words::is_in;
use crate::{Result, refuse};

/// Decorators that keep nothing of what they are given.
const PURE: &str = "dataclass contextmanager asynccontextmanager wraps lru_cache cache overload final total_ordering \
    runtime_checkable unique no_type_check deprecated";

impl Move<'_> {
    /// It is given to a decorator, is a subclass that its base finds, or comes from a call of the project's code.
    pub(super) fn acts_on_load(&self) -> Result<bool> {
        let (view, source) = (self.view, self.source);
        let known = mentions(view, source.document);
        let has_hooks = || -> Result<bool> {
            let hooks = files_with(view, source.document.file.id, &["__subclasses__", "__init_subclass__"])?;
            Ok(!hooks.is_empty())
        };
        let named = |node: Node<'_>| known.range(node.byte_range()).flat_map(|it| it.1.targets()).copied();
        for node in descendants(self.statement, |it| !is_function(it) && it.kind() != "block") {
            let acts = match node.kind() {
                "decorator" => self.may_keep(node),
                "class_definition" => {
                    node.child_by_field_name("superclasses").is_some_and(|it| named(it).next().is_some())
                        && has_hooks()?
                }
                "call" | "call_expression" => node.child_by_field_name("function").is_some_and(|callee| {
                    named(callee).next_back().is_some_and(|it| !view.node(it).kind.is_type())
                        && view.incoming(self.id).all(|it| it.kind == EdgeKind::Contains)
                }),
                _ => false,
            };
            if acts {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether what stays in the old file has a call for a statement, a decorator that may keep its definition, or fills
    /// the symbol in.
    pub(super) fn leaves_actions(&self) -> bool {
        let fills_it = |it: &Use<'_>| it.name == self.name && self.is_acted_on(it);
        let staying = children(self.source.root).into_iter().filter(|&it| !any_holds(&self.code, it));
        staying.flat_map(|it| children(it).into_iter().map(move |part| (it.kind(), part))).any(|(statement, part)| {
            statement == "expression_statement" && matches!(part.kind(), "call" | "call_expression")
                || part.kind() == "decorator" && self.may_keep(part)
        }) || self.source.uses.iter().any(fills_it)
    }

    /// Refuses to take code away from a statement before it that prepares what the code uses while its file loads.
    pub(super) fn check_preparations(&self, needs: &Needs<'_>) -> Result<()> {
        let source = self.source;
        let earlier = source.uses_in(0..self.statement.start_byte()).iter();
        for used in earlier.filter(|it| !any_holds(&self.code, it.node) && self.is_acted_on(it)) {
            let statement = source.of(source.top_statement(used.node));
            // What the file defines itself is prepared by the time that it is imported.
            let need = needs.names.get(used.name).filter(|it| !it.imports.is_empty());
            let is_later = |it: &Import<'_>| it.statement.start_byte() > used.node.start_byte();
            if need.is_some_and(|it| it.uses.iter().any(|&it| !source.is_deferred(it)))
                || statement.contains("sys.path") && needs.names.values().flat_map(|it| &it.imports).any(is_later)
            {
                refuse!("it relies on what {} does before it", source.document.location(used.node.start_byte()));
            }
        }
        Ok(())
    }

    /// Refuses to make other files import a test, a program that nothing imports, or a library that may be missing.
    pub(super) fn check_new_users(&self, is_needed_at_home: bool) -> Result<()> {
        let (view, Some(target)) = (self.view, self.target) else { return Ok(()) };
        let [old, new] = [self.source, target].map(|it| it.document.file.id);
        if !is_needed_at_home && view.incoming(self.id).all(|it| [old, new].contains(&it.file)) {
            return Ok(());
        } else if Role::of_file(view, new) == Role::Test && Role::of_file(view, old) != Role::Test {
            refuse!("its users would come to import {}, which is a test", self.path);
        }
        let is_action = |it: &Node<'_>| {
            it.kind() == "expression_statement"
                && it.named_child(0).is_some_and(|it| it.kind().starts_with("call") || it.kind().starts_with("await"))
        };
        let is_program = !self.is_type && !is_imported(view, new) && !self.path.ends_with("__init__.py");
        if let Some(action) = children(target.root).into_iter().find(is_action).filter(|_| is_program) {
            refuse!("its users would come to run {}", target.document.location(action.start_byte()));
        }
        match libraries_on_load(view, new)?.difference(&libraries_on_load(view, old)?).next() {
            Some(library) => refuse!("its users would come to need `{library}`, which {} loads", self.path),
            None => Ok(()),
        }
    }

    /// Whether a statement that runs while the file loads calls a variable's method, or assigns to a part of it.
    fn is_acted_on(&self, used: &Use<'_>) -> bool {
        let statement = ancestors(used.node).find(|it| it.kind().ends_with("statement"));
        statement.is_some_and(|it| it.kind() == "expression_statement" && it.start_byte() == used.node.start_byte())
            && self.source.document.text[used.node.end_byte()..].starts_with(['.', '['])
            && !self.source.is_deferred(used.node)
    }

    fn may_keep(&self, decorator: Node<'_>) -> bool {
        let name = self.source.of(decorator).split('(').next().and_then(|it| it.rsplit(['.', '@']).next());
        !name.is_some_and(|it| is_in(PURE, it))
    }
}
