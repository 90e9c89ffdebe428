//! The names of its own file that some code needs, and how another file gets them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use codegraph_facts::{EdgeKind, FileId, NodeKind};
use codegraph_index::View;
use codegraph_navigate::{Document, ancestors, children, descendants, mentions};
use tree_sitter::Node;

use super::loading::{is_for_types, packages_of};
use super::{Access, Import, Imported, Importer, Script, Use, any_holds, has_token};
use crate::change::Draft;
use crate::words::is_in;
use crate::{Result, refuse};

/// Names whose value depends on the file that they are written in.
const FILE_BOUND: [&str; 9] =
    ["__name__", "__file__", "__package__", "__spec__", "globals", "__dirname", "__filename", "require", "module"];

/// Python's usual built-in names. Those that libraries often define too, such as `pow` and `open`, are left out.
const OF_PYTHON: &str = "bool bytes callable chr classmethod dict enumerate float frozenset getattr hasattr hash id int \
    isinstance issubclass iter len list map next object ord print property range repr reversed set setattr sorted \
    staticmethod str super tuple type zip NotImplemented StopIteration";

pub struct Needs<'a> {
    home: &'a Script<'a>,
    code: Vec<Range<usize>>,
    pub names: BTreeMap<&'a str, Need<'a>>,
    builtins: BTreeSet<&'a str>,
}

pub struct Need<'a> {
    pub uses: Vec<Node<'a>>,
    /// Empty if the file defines the name itself.
    pub imports: Vec<Import<'a>>,
    /// The files of the project that getting it loads.
    pub loads: Vec<FileId>,
}

impl<'a> Needs<'a> {
    /// Of the uses in some code, those that `counts` picks.
    pub fn of(view: &View, home: &'a Script<'a>, code: &[Range<usize>], counts: impl Fn(&Use<'a>) -> bool) -> Self {
        let (mut names, mut builtins) = (BTreeMap::<_, Need<'_>>::new(), BTreeSet::new());
        let known = mentions(view, home.document);
        // A quoted annotation mentions names too.
        let quoted =
            code.iter().flat_map(|it| known.range(it.clone())).filter(|it| !it.1.is_member).filter_map(|(&at, _)| {
                let word = home.document.word_at(at)?;
                let node = home.document.node_at(word.clone()).filter(|it| it.kind() == "string_content")?;
                let name = &home.document.text[word];
                Some(Use { node, name, access: Access::Read, scope: home.bindings(name).next().map(|_| home.root) })
            });
        for used in code
            .iter()
            .flat_map(|it| home.uses_in(it.clone()))
            .copied()
            .chain(quoted)
            .chain(in_doctests(home, code))
            .filter(|it| counts(it))
        {
            if used.scope.is_none() {
                builtins.insert(used.name);
            } else if used.scope == Some(home.root) && home.bindings(used.name).any(|it| !any_holds(code, it.node)) {
                let need = names.entry(used.name).or_insert_with(|| {
                    let imports = home.import_of(used.name);
                    let named = imports
                        .iter()
                        .flat_map(|it| known.range(it.statement.byte_range()))
                        .flat_map(|(_, it)| it.targets());
                    let files = named.filter(|&&id| view.node(id).kind == NodeKind::File).map(|&id| view.node(id).file);
                    let loads = if imports.is_empty() { vec![home.document.file.id] } else { files.collect() };
                    Need { uses: Vec::new(), imports, loads }
                });
                need.uses.push(used.node);
            }
        }
        Self { home, code: code.to_vec(), names, builtins }
    }

    /// Refuses a place where a local variable hides one of the names.
    pub fn check_at(&self, script: &Script<'_>, place: Node<'_>) -> Result<()> {
        match self.names.keys().chain(&self.builtins).find(|name| script.is_shadowed(name, place)) {
            Some(name) => refuse!("`{name}` means something else at {}", script.document.location(place.start_byte())),
            None => Ok(()),
        }
    }

    /// The names that another file lacks, or has only as types. Refuses if one cannot mean there what it means at home.
    pub fn lacking(&self, view: &View, other: Option<&Script<'_>>) -> Result<Vec<&'a str>> {
        let home = self.home;
        let is_located = |it: &&Node<'_>| {
            any_holds(&self.code, **it)
                && (it.kind() == "meta_property"
                    || it.kind() == "import" && !home.is_python
                    || it.kind() == "global_statement")
        };
        let located = descendants(home.root, |it| {
            self.code.iter().any(|code| it.end_byte() > code.start && it.start_byte() < code.end)
        })
        .iter()
        .find(is_located)
        .map(|&it| home.of(it));
        if let Some(text) = located.or(FILE_BOUND.into_iter().find(|it| self.builtins.contains(it))) {
            refuse!("`{text}` in it depends on the file that it is in");
        }
        if let Some(name) = self.builtins.iter().find(|name| other.is_some_and(|it| it.bindings(name).next().is_some()))
        {
            refuse!("it needs the built-in `{name}`, which {} defines otherwise", other.map_or("", Script::path));
        }
        let has_star = stars(home).next().is_some();
        if let Some(name) = self.builtins.iter().find(|name| has_star && !is_built_in(name)) {
            refuse!("it needs `{name}`, which {} may have from an `import *`; import it by name there", home.path());
        }
        let mut lacking = Vec::new();
        for (&name, need) in &self.names {
            let is_rebound =
                |it: &Use<'_>| if home.is_python { home.is_deferred(it.node) } else { it.access != Access::Declare };
            if need.imports.is_empty()
                && home.bindings(name).any(|it| is_rebound(it) && (home.is_python || any_holds(&self.code, it.node)))
            {
                refuse!("it needs `{name}`, a variable that is assigned to while the program runs");
            }
            let is_conditional = |it: &Use<'_>| {
                ancestors(it.node).any(|it| matches!(it.kind(), "if_statement" | "try_statement"))
                    && !self.is_for_checker(it.node)
            };
            if need.imports.is_empty()
                && matches!(Vec::from_iter(home.bindings(name))[..], [only] if is_conditional(only))
            {
                refuse!("it needs `{name}`, which {} has only under a condition", home.path());
            }
            match other.filter(|it| it.bindings(name).next().is_some()) {
                None if other.is_some_and(|it| self.may_have_from_star(it, name)) => refuse!(
                    "it needs `{name}`, which {} may have from an `import *`; import it by name there",
                    other.map_or("", Script::path)
                ),
                None => lacking.push(name),
                Some(other) if self.is_same_in(view, other, name)? => {
                    let is_usable = self.is_type_only(name) || other.import_of(name).iter().all(|it| !it.is_type);
                    lacking.extend((!is_usable).then_some(name));
                }
                Some(other) => refuse!("it needs `{name}`, which means something else in {}", other.path()),
            }
        }
        Ok(lacking)
    }

    /// Whether a file uses the name without binding it, and takes all the names of some module other than the home.
    fn may_have_from_star(&self, other: &Script<'_>, name: &str) -> bool {
        let home = codegraph_query::paths::module_name(self.home.path());
        let is_foreign = |module: Node<'_>| other.of(module).rsplit('.').next() != Some(home);
        other.uses.iter().any(|it| it.name == name && it.scope.is_none())
            && stars(other).filter_map(|it| it.child_by_field_name("module_name")).any(is_foreign)
    }

    fn is_same_in(&self, view: &View, other: &Script<'_>, name: &str) -> Result<bool> {
        let (own, theirs) = (&self.names[name].imports, other.import_of(name));
        let importer = Importer::new(view, other.path(), other);
        let mut is_alike = !own.is_empty();
        for import in own {
            let module = importer.rebase(&import.module, self.home.path())?;
            is_alike &= theirs.iter().any(|it| it.module == module && it.what == import.what);
        }
        let meaning = |script: &Script<'_>, imports: &[Import<'_>]| match imports.first() {
            Some(import) => mentions(view, script.document)
                .range(import.item.byte_range())
                .next()
                .map(|(_, it)| it.targets().to_vec()),
            None => Some(
                view.nodes_of(script.document.file.id)
                    .map(|it| it.id)
                    .filter(|&id| view.qualified_name(id) == name)
                    .collect(),
            ),
        };
        let (here, there) = (meaning(self.home, own).unwrap_or_default(), meaning(other, &theirs).unwrap_or_default());
        Ok(is_alike || here.iter().any(|id| there.contains(id)))
    }

    /// Whether a node is under `if TYPE_CHECKING`, and so never runs.
    fn is_for_checker(&self, node: Node<'_>) -> bool {
        self.home.is_python && ancestors(node).any(|it| is_for_types(self.home.document, it))
    }

    pub fn is_type_only(&self, name: &str) -> bool {
        self.names[name].uses.iter().all(|&it| self.home.is_in_type(it) || it.kind() == "string_content")
    }

    /// Adds the import of one name, and exports it if its home has not.
    pub fn supply(
        &self,
        name: &str,
        importer: &mut Importer<'_>,
        as_type: bool,
        exports: &mut BTreeSet<String>,
    ) -> Result<()> {
        let (home, need) = (self.home, &self.names[name]);
        for import in &need.imports {
            importer.repeat(&Import { is_type: import.is_type || as_type, ..import.clone() }, home)?;
        }
        if need.imports.is_empty() {
            importer.add(
                home.path(),
                name,
                name,
                as_type || home.bindings(name).all(|it| is_type_declaration(it.node) || self.is_for_checker(it.node)),
            )?;
            exports.extend((!home.is_exported(name)).then(|| name.to_owned()));
        }
        Ok(())
    }

    pub fn export(&self, view: &View, names: &BTreeSet<String>, draft: &mut Draft) -> Result<()> {
        let home = self.home;
        let statements: BTreeMap<usize, Node<'_>> = names
            .iter()
            .flat_map(|name| home.bindings(name))
            .filter(|it| it.access == Access::Declare)
            .map(|it| home.top_statement(it.node))
            .map(|it| (it.start_byte(), it))
            .collect();
        for (at, statement) in statements {
            if !statement.kind().ends_with("declaration") && statement.kind() != "function_signature" {
                refuse!("it needs what {} defines, which cannot simply be exported", home.document.location(at));
            }
            home.exporting(view, statement)?.into_iter().for_each(|(at, text)| draft.insert(home.path(), at, text));
        }
        Ok(())
    }

    /// The imports of the home file that nothing needs once a statement has gone from it.
    pub fn idle_imports(
        &self,
        view: &View,
        gone: &[Range<usize>],
        is_kept: impl Fn(&str) -> bool,
    ) -> Result<Vec<Import<'a>>> {
        let home = self.home;
        // Whoever imports a package can reach its modules, as in `package.module.name`.
        let ways_in = packages_of(view, home.document.file.id).into_iter().chain([home.document.file.id]);
        let importers_of = |file| {
            let edges = view.incoming(view.node_id(file, Default::default()));
            edges.filter(|it| it.kind == EdgeKind::Imports).map(|it| it.file)
        };
        let importers: BTreeSet<_> = ways_in.flat_map(importers_of).collect();
        let importers = importers
            .into_iter()
            .filter(|_| home.is_python)
            .map(|file| Document::open(view, file))
            .collect::<Result<Vec<_>>>()?;
        let module = codegraph_query::paths::module_name(home.path());
        let is_idle = |import: &Import<'_>| {
            let name = import.local;
            // An import in a function serves that function alone.
            let bound = home.uses_in(import.item.byte_range()).iter().find(|it| it.name == name);
            let scope = bound.filter(|_| home.is_python).map_or(Some(home.root), |it| it.scope);
            let is_used_at = |at: usize| {
                !gone.iter().any(|it| it.contains(&at))
                    && !import.statement.byte_range().contains(&at)
                    && home.uses_in(at..at + 1).first().is_none_or(|it| it.scope == scope)
                    && home.document.node_at(at..at + 1).is_none_or(|it| {
                        !matches!(it.kind(), "comment" | "string_fragment" | "property_identifier")
                            && ancestors(it).all(|it| it.child_by_field_name("source").is_none())
                    })
            };
            // Any name of a Python module can be imported from it.
            let is_taken = |other: &Document<'_>| {
                let is_through = |at: usize| {
                    other.text[..at].ends_with(&format!("{module}."))
                        || other.node_at(at..at + 1).is_some_and(|it| {
                            ancestors(it).any(|it| {
                                it.kind() == "import_from_statement"
                                    && it
                                        .child_by_field_name("module_name")
                                        .is_some_and(|it| other.of(it).ends_with(module))
                            })
                        })
                };
                other.places_of(name).any(is_through)
                    || other.text.contains("import *")
                        && importers_of(home.document.file.id).any(|it| it == other.file.id)
            };
            let was_used = gone
                .iter()
                .flat_map(|it| home.uses_in(it.clone()))
                .any(|it| it.name == name && (it.scope == scope || !home.is_python));
            was_used
                && !is_kept(name)
                && !home.document.places_of(name).any(is_used_at)
                && !importers.iter().any(is_taken)
                && !home.path().ends_with("__init__.py")
        };
        let is_binding = |it: &Import<'_>| {
            it.statement.kind() != "export_statement"
                && !any_holds(gone, it.statement)
                && it.what != Imported::Name("default")
        };
        Ok(home.imports().into_iter().filter(|it| is_binding(it) && is_idle(it)).collect())
    }
}

pub fn is_type_declaration(name: Node<'_>) -> bool {
    name.parent().is_some_and(|it| matches!(it.kind(), "interface_declaration" | "type_alias_declaration"))
}

/// A file's `from module import *` statements.
fn stars<'a>(script: &Script<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    children(script.root).into_iter().filter(|&it| has_token(it, "wildcard_import"))
}

fn is_built_in(name: &str) -> bool {
    ["Error", "Exception", "Warning"].iter().any(|end| name.ends_with(end)) || is_in(OF_PYTHON, name)
}

/// The file's names that Python's examples use, which are run among the globals of their module.
fn in_doctests<'a>(home: &'a Script<'a>, code: &[Range<usize>]) -> Vec<Use<'a>> {
    let (document, mut uses) = (home.document, Vec::new());
    for range in code.iter().filter(|it| home.is_python && document.text[(*it).clone()].contains(">>> ")) {
        for bound in home.uses.iter().filter(|it| it.scope == Some(home.root) && it.access != Access::Read) {
            let is_run = |at: &usize| {
                let line = document.text[document.line_around(*at)].trim_start();
                range.contains(at)
                    && (line.starts_with(">>> ") || line.starts_with("... "))
                    && !document.text[..*at].ends_with('.')
            };
            let node = document.places_of(bound.name).find(is_run).and_then(|at| document.node_at(at..at + 1));
            uses.extend(node.map(|node| Use { node, access: Access::Read, ..*bound }));
        }
    }
    uses
}
