//! The one way to other files. Every look-up is recorded, whether or not it finds anything.

use std::cell::OnceCell;

use codegraph_facts::{Binding, DeclId, ExprId, Facts, FileId, Name};
use smallvec::SmallVec;

use crate::eval::Evaluator;
use crate::keys::Realm;
use crate::memo::Slot;
use crate::value::{Def, Value};
use crate::{Key, Rules};

/// The project's files as a language's module rules see them.
pub trait Files<'a> {
    fn file(&mut self, path: &str) -> Option<Source<'a>>;

    /// The files to which [`Rules::labels`] gives this label, by path.
    fn labelled(&mut self, label: &str) -> Vec<Source<'a>>;

    /// A file that stands for the package of this name, if the project has one.
    fn package(&mut self, name: &str) -> Option<Source<'a>>;
}

/// A file of which a module rule may read the path, the settings and the package.
#[derive(Clone, Copy)]
pub struct Source<'a>(pub(crate) &'a File<'a>);

impl<'a> Source<'a> {
    pub fn path(self) -> &'a str {
        self.0.path
    }

    pub fn settings(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.facts.settings()
    }

    pub fn setting(self, key: &str) -> Option<&'a str> {
        self.0.facts.setting(key)
    }

    /// The values of a key that may be given more than once.
    pub fn each_setting(self, key: &str) -> impl Iterator<Item = &'a str> {
        self.settings().filter(move |setting| setting.0 == key).map(|setting| setting.1)
    }

    /// The name that it declares for its package.
    pub fn package(self) -> &'a str {
        self.0.root().name()
    }
}

/// A file that the evaluator has opened.
pub(crate) struct File<'a> {
    /// `None` for a standard library.
    pub id: Option<FileId>,
    pub path: &'a str,
    pub facts: Facts<'a>,
    pub realm: Realm,
    pub rules: &'static Rules,
    /// What the rules say of its path.
    pub is_header: bool,
    pub is_unlikely: bool,
    slots: OnceCell<&'a [[Slot; 2]]>,
}

impl<'a> File<'a> {
    fn new(id: Option<FileId>, path: &'a str, facts: Facts<'a>, rules: &'static Rules) -> Self {
        let (is_header, is_unlikely) = ((rules.is_header)(path), (rules.is_unlikely)(path));
        Self { id, path, facts, realm: Realm::file(path), rules, is_header, is_unlikely, slots: OnceCell::new() }
    }
    pub fn root(&'a self) -> Def<'a> {
        self.def(DeclId::FILE)
    }

    pub fn def(&'a self, id: DeclId) -> Def<'a> {
        Def { file: self, id }
    }
}

pub(crate) type FileList<'a> = SmallVec<[&'a File<'a>; 4]>;

impl<'a> Evaluator<'a> {
    pub(crate) fn open(&mut self, id: FileId) -> &'a File<'a> {
        if self.files.len() <= id.index() {
            self.files.resize(id.index() + 1, None);
        }
        let (world, arena, rules_of) = (self.world, self.arena, self.rules_of);
        self.files[id.index()]
            .get_or_insert_with(|| arena.alloc(File::new(Some(id), world.path(id), world.facts(id), rules_of(id))))
    }

    pub(crate) fn library(&mut self) -> &'a File<'a> {
        let rules: &'static Rules = self.rules;
        if let Some(&(_, file)) = self.libraries.iter().find(|entry| std::ptr::eq(entry.0, rules.library)) {
            return file;
        }
        let file = self.arena.alloc(File::new(None, "", rules.library.facts(), rules));
        self.libraries.push((rules.library, file));
        file
    }

    /// Where an expression's meaning and its value are kept.
    #[inline]
    pub(crate) fn slots(&self, file: &'a File<'a>, expr: ExprId) -> &'a [Slot; 2] {
        &file.slots.get_or_init(|| self.arena.alloc_slice_fill_default(file.facts.expr_count()))[expr.index()]
    }

    /// What a scope binds under a name.
    #[inline]
    pub(crate) fn bindings(&mut self, scope: Def<'a>, name: Name<'a>) -> impl Iterator<Item = &'a Binding> + use<'a> {
        if scope.in_project() {
            self.memo.record(scope.file.realm.key(name), scope.file.id);
        }
        scope.file.facts.bindings_named(scope.id, name)
    }

    /// The files of this family that publish a key, by path. The key covers all that their matching bindings lead to.
    pub(crate) fn publishers(&mut self, key: Key) -> FileList<'a> {
        self.publishers_in(Some(self.rules.family), key)
    }

    /// The same for another family, or for all.
    pub(crate) fn publishers_in(&mut self, family: Option<&str>, key: Key) -> FileList<'a> {
        self.memo.record(key, None);
        let mut ids = std::mem::take(&mut self.scratch);
        self.world.publishers(key, &mut ids);
        let rules_of = self.rules_of;
        let is_wanted = |&id: &FileId| family.is_none_or(|family| rules_of(id).family == family);
        let mut files: FileList<'a> = ids.drain(..).filter(is_wanted).map(|id| self.open(id)).collect();
        self.scratch = ids;
        files.sort_unstable_by_key(|file| file.path);
        files
    }

    /// Notes that a file's settings are read.
    pub(crate) fn source(&mut self, file: &'a File<'a>) -> Source<'a> {
        self.memo.record(file.realm.itself(), file.id);
        Source(file)
    }
}

impl<'a> Files<'a> for Evaluator<'a> {
    fn file(&mut self, path: &str) -> Option<Source<'a>> {
        self.publishers(Realm::file(path).itself()).into_iter().find(|file| file.path == path).map(Source)
    }

    fn labelled(&mut self, label: &str) -> Vec<Source<'a>> {
        let (rules, mut files) = (self.rules, self.publishers(Realm::labels(self.rules).key(Name::new(label))));
        files.retain(|file| {
            let mut has_label = false;
            (rules.labels)(file.path, file.facts, &mut |own| has_label |= own == label);
            has_label
        });
        files.into_iter().map(Source).collect()
    }

    fn package(&mut self, name: &str) -> Option<Source<'a>> {
        if let Value::Module(file) = self.package_file(name) { Some(Source(file.file)) } else { None }
    }
}
