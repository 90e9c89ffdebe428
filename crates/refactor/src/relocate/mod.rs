//! `move`: a top-level symbol goes to another file, with the imports that it needs, and its users follow it.

mod arrival;
mod departure;
mod effects;
mod late;
mod onlookers;
mod users;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use codegraph_facts::FileId;
use codegraph_index::{NodeId, View};
use codegraph_languages::Language;
use codegraph_navigate::{Document, children};
use tree_sitter::Node;

use crate::change::{Change, Draft};
use crate::script::{self, Access, Needs, Script, any_holds, is_type_declaration};
use crate::verify::{Strictness, files_with, verify};
use crate::{Result, refuse};

struct Move<'a> {
    view: &'a View,
    id: NodeId,
    name: &'a str,
    source: &'a Script<'a>,
    statement: Node<'a>,
    /// The lines of the symbol and of the helpers that go along, in order.
    code: Vec<Range<usize>>,
    path: &'a str,
    /// `None` for a file that is made.
    target: Option<&'a Script<'a>>,
    is_type: bool,
    /// A manifest names it in its old file, or some code goes through all the names there.
    must_stay_named: bool,
    way: Way,
}

/// How the symbol is reached afterwards. The first with which all files load is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// Every user imports it from the target.
    Direct,
    /// A Python file that the target imports does so inside its functions.
    Late,
    /// The old file passes it on, and the users stay with that.
    PassedOn,
    /// The same, and the old Python file imports it where it stood.
    InPlace,
}

pub fn relocate(view: &View, root: Option<&Path>, id: NodeId, path: &str) -> Result<Change> {
    let (home, name) = (view.node(id).file, view.name(id));
    let document = script::open(view, home)?;
    let source = Script::new(&document)?;
    let (statement, holder) = source.definition(view, id)?;
    if source.is_python && name.starts_with("__") && name.ends_with("__") {
        refuse!("the language gives `{name}` a meaning of its own, in the module that has it");
    }
    let language = Language::of_path(path).map_or("", |it| it.id);
    if path == source.path()
        || language.get(..1) != document.file.language.id.get(..1)
        || !matches!(language, "python" | "typescript" | "tsx" | "javascript" | "jsx")
    {
        refuse!("{path} must be another file in the language of {}", source.path());
    }
    let is_module = |script: &Script<'_>| {
        script.is_python
            || children(script.root).iter().all(|it| it.kind() == "comment")
            || children(script.root).iter().any(|it| it.kind().ends_with("port_statement"))
    };
    let existing = view.file_at(path).map(|file| script::open(view, file.id)).transpose()?;
    let target = existing.as_ref().map(Script::new).transpose()?;
    if !is_module(&source) || !target.as_ref().is_none_or(is_module) {
        refuse!("only files with `import` and `export` can be mended, not CommonJS modules or scripts");
    }
    script::check_target(view, &source, path)?;
    target.iter().chain([&source]).try_for_each(Script::check_handwritten)?;

    let lines = source.lines_defining(name, statement)?;
    let is_taken = |name: &str| target.iter().flat_map(|it| &it.uses).any(|it| it.name == name);
    let helpers = source.helpers_of(view, lines.clone(), |it| !is_taken(it.name));
    let is_type = holder.child_by_field_name("name").is_some_and(is_type_declaration);
    let is_entry_point = source.is_python && root.is_some_and(|it| !script::entry_points(view, it, id).is_empty());
    let must_stay_named = is_entry_point || script::lister_of(view, home)?.is_some();
    let users = files_with(view, home, &[name])?;
    onlookers::check(view, id, &source, target.as_ref(), &users)?;
    let ways = [Way::Direct, Way::Late, Way::PassedOn, Way::InPlace];
    let mut first_refusal = None;
    for way in ways.into_iter().filter(|it| source.is_python || matches!(it, Way::Direct | Way::PassedOn)) {
        for along in [&helpers[..], &[]].into_iter().take(if helpers.is_empty() { 1 } else { 2 }) {
            let mut code: Vec<_> = along.iter().map(|it| it.1.clone()).chain([lines.clone()]).collect();
            code.sort_by_key(|it| it.start);
            let plan = Move {
                view,
                id,
                name,
                source: &source,
                statement,
                code,
                path,
                target: target.as_ref(),
                is_type,
                must_stay_named,
                way,
            };
            match plan.carry_out(&users) {
                Ok(mut change) => {
                    let names = along.iter().map(|it| format!("`{}`", it.0)).collect::<Vec<_>>().join(", ");
                    change.notes.extend((!along.is_empty()).then(|| format!("What only it uses goes along: {names}.")));
                    return Ok(change);
                }
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
    }
    Err(first_refusal.expect("one way is always tried"))
}

impl Move<'_> {
    fn carry_out(&self, users: &[Document<'_>]) -> Result<Change> {
        let (view, source, mut draft) = (self.view, self.source, Draft::default());
        let needs = Needs::of(view, source, &self.code, |_| true);
        self.check_bindings()?;
        self.check_fixtures()?;
        self.check_guards(&needs)?;
        self.check_preparations(&needs)?;
        source.check_unpatched(view, &Vec::from_iter(needs.names.keys().copied().chain([self.name])))?;
        let is_passed_on = self.redirect_users(users, &needs, &mut draft)?;
        let is_needed_at_home = self.depart(&needs, is_passed_on, &mut draft)?;
        self.check_new_users(is_needed_at_home)?;
        self.arrive(&needs, is_needed_at_home, &mut draft)?;
        let change = draft.finish(view)?;
        script::check_loading(view, &change, source.path())?;
        let others: Vec<FileId> = users.iter().map(|it| it.file.id).collect();
        verify(view, &change, &others, &BTreeSet::new(), Strictness::Moved)?;

        Ok(change)
    }

    /// The word that makes it its file's default export. It has its own name in the target.
    fn default_keyword(&self) -> Option<Range<usize>> {
        let keyword = self.statement.children(&mut self.statement.walk()).find(|it| it.kind() == "default")?;
        Some(keyword.start_byte()..keyword.next_sibling()?.start_byte())
    }

    fn check_bindings(&self) -> Result<()> {
        let (source, name) = (self.source, self.name);
        let bound = self.code.iter().flat_map(|it| source.uses_in(it.clone()));
        for it in bound.filter(|it| it.scope == Some(source.root) && it.access != Access::Read) {
            if source.is_deferred(it.node) && source.bindings(it.name).any(|it| !any_holds(&self.code, it.node)) {
                refuse!("it assigns `{}`, which only code in {} can do", it.name, source.path());
            }
            if it.name != name && !source.is_deferred(it.node) && script::holds(&self.statement.byte_range(), it.node) {
                refuse!("its statement binds other names too");
            }
        }

        let mut own = self.code.iter().flat_map(|it| source.uses_in(it.clone()));
        if own.any(|it| matches!(it.name, "locals" | "vars") && it.scope.is_none() && !source.is_deferred(it.node)) {
            refuse!("it reads the variables of {} by their names", source.path());
        }
        if !source.is_exported(name) && source.bindings(name).count() > 1 {
            refuse!("it has overloads and is not exported; export it first");
        }
        let mut targets =
            children(source.root).into_iter().filter_map(|it| it.named_child(0)?.child_by_field_name("left"));
        if source.is_typed && targets.any(|it| it.child_by_field_name("object").is_some_and(|it| source.of(it) == name))
        {
            refuse!("{} gives it members, which TypeScript wants in the file that defines it", source.path());
        }
        let has_other = |it: &&Script<'_>| {
            it.uses.iter().any(|used| used.name == name && used.scope.is_none_or(|scope| scope == it.root))
                && it.import_of(name).is_empty()
        };
        match self.target.filter(has_other) {
            Some(target) => refuse!("{} has another `{name}`", target.path()),
            None => Ok(()),
        }
    }

    fn check_fixtures(&self) -> Result<()> {
        let (source, name) = (self.source, self.name);
        let is_fixture =
            |statement| source.of(statement).lines().any(|it| it.starts_with('@') && it.contains("fixture"));
        let is_run_by_pytest =
            source.is_python && (name.to_lowercase().starts_with("test") || is_fixture(self.statement));
        let parameters = source.uses_in(self.statement.byte_range()).iter();
        let mut parameters =
            parameters.filter(|it| is_run_by_pytest && it.access == Access::Declare && it.name != name);
        match parameters.find(|it| source.bindings(it.name).any(|it| is_fixture(source.top_statement(it.node)))) {
            Some(it) => refuse!("pytest finds the fixture `{}` only in {}", it.name, source.path()),
            None => Ok(()),
        }
    }

    /// One of the files may be only for one platform.
    fn check_guards(&self, needs: &Needs<'_>) -> Result<()> {
        let Some(target) = self.target else { return Ok(()) };
        let [old, new] = [self.source, target].map(|it| script::guards_on_load(self.view, it.document.file.id));
        let (old, new) = (old?, new?);
        match new.difference(&old).chain(old.difference(&new).filter(|_| !needs.names.is_empty())).next() {
            Some(guard) => {
                refuse!("the users of one of the two files would come to run {guard}, which may stop them from loading")
            }
            None => Ok(()),
        }
    }
}
