//! Modules: what an import names, and what a module offers.

use codegraph_facts::{Binding, BindingFlags, DeclKind, Expr, Name, Space};
use smallvec::SmallVec;

use super::{Evaluator, Question, Values};
use crate::Target;
use crate::bridges::is_bridge;
use crate::lookup::File;
use crate::value::{Def, Value};

/// How many modules have their globs followed for one name. Each may have any number of them.
const MAX_GLOB_MODULES: usize = 256;

impl<'a> Evaluator<'a> {
    pub(super) fn import(&mut self, file: &'a File<'a>, specifier: Name<'a>) -> Value<'a> {
        self.ask(Question::Import(file.root(), specifier), |this| {
            if is_bridge(specifier.text) {
                return Value::Package(specifier.text);
            }
            let source = this.source(file);
            let target = (this.rules.import)(this, source, specifier.text);
            let target = this.or_native(target, specifier.text);
            this.target(target, specifier.text.rsplit(['/', '.', ':']).next().unwrap_or_default())
        })
    }

    pub(super) fn target(&mut self, target: Target<'a>, name: &'a str) -> Value<'a> {
        match target {
            Target::File(source) => Value::Module(source.0.root()),
            Target::Inside(source, path) => {
                let mut module = Value::Module(source.0.root());
                for name in path.split('/').filter(|name| !name.is_empty()) {
                    let inner = self.member(module, Name::new(name), Space::TYPE);
                    module = self.read(inner);
                }
                module
            }
            Target::Package(name) => Value::Package(self.arena.alloc_str(&name)),
            Target::Foreign => Value::Foreign(name),
            Target::Unknown => Value::Unknown,
        }
    }

    pub(super) fn module_member(&mut self, module: Def<'a>, name: Name<'a>, space: Space) -> Option<Value<'a>> {
        self.ask_for(Question::ModuleMember(module, name, space), |this| {
            this.instead_of_unlikely(module, name, space)
                .or_else(|| this.offered(module, name, space))
                .or_else(|| this.submodule(module.file.path, name).filter(|_| module.outer().is_none()))
                .or_else(|| this.through_globs(module, name, space, true))
        })
    }

    /// What a glob brings in under a name that the module itself binds only under unusual settings.
    pub(super) fn instead_of_unlikely(&mut self, module: Def<'a>, name: Name<'a>, space: Space) -> Option<Value<'a>> {
        let mut bindings = self.bindings(module, name).peekable();
        let is_ruled_out = self.rules.traits
            && bindings.peek().is_some()
            && bindings.all(|binding| self.is_unlikely(module.file, binding));
        is_ruled_out
            .then(|| self.through_globs(module, name, space, false))?
            .filter(|found| matches!(found, Value::Decls(_)))
    }

    fn offered(&mut self, module: Def<'a>, name: Name<'a>, space: Space) -> Option<Value<'a>> {
        self.bound_under(module, name, self.rules.exports.unwrap_or(space), space)
    }

    pub(super) fn submodule(&mut self, parent: &str, name: Name<'a>) -> Option<Value<'a>> {
        let target = self.rules.submodule?(self, parent, name.text);
        match self.or_native(target, name.text) {
            Target::Unknown => None,
            target => Some(self.target(target, name.text)),
        }
    }

    /// Whether a binding imports its own name from its own module, as `from . import x` does in a package's index.
    pub(super) fn imports_own_submodule(&mut self, scope: Def<'a>, binding: &Binding) -> bool {
        let facts = &scope.file.facts;
        let Expr::Member(module, name, _) = facts.expr(binding.value) else { return false };
        self.rules.submodule.is_some()
            && name == { binding.name }
            && matches!(facts.expr(module), Expr::Module(..))
            && matches!(self.meaning(scope.file, module), Value::Module(own) if own == scope)
    }

    /// Searches what a scope takes in whole. Globs often form circles, so they are walked here and not by recursion.
    ///
    /// Gives `Unknown` if the name may come from a module that cannot be seen.
    pub(super) fn through_globs(
        &mut self,
        scope: Def<'a>,
        name: Name<'a>,
        space: Space,
        outside: bool,
    ) -> Option<Value<'a>> {
        self.bindings(scope, Name::new("")).next()?;
        let mut modules: SmallVec<[Def<'a>; 8]> = [scope].into_iter().collect();
        let (mut next, mut fallback, mut seen) = (0, None, rustc_hash::FxHashSet::default());
        while let Some(&module) = modules.get(next) {
            if next == MAX_GLOB_MODULES {
                return Some(Value::Unknown);
            }
            let [private, public] = self.globs(module);
            let sees_private = next == 0 && !outside || self.rules.exports.is_none() && !self.rules.modules_nest;
            let sees_public = next > 0 || outside || self.rules.exports.is_none();
            next += 1;
            for &glob in private.iter().filter(|_| sees_private).chain(public.iter().filter(|_| sees_public)) {
                let found = match glob {
                    Value::Module(module) if module == scope || !seen.insert(module) => None,
                    Value::Module(module) => {
                        modules.extend(self.bindings(module, Name::new("")).next().map(|_| module));
                        let found = self.offered(module, name, space);
                        let is_hidden = found.is_some() && self.is_hidden_from(scope, module, name);
                        // `#[path]` can put a module inside another wherever its file is.
                        fallback = fallback.or(found.filter(|_| is_hidden && self.in_library(name, space).is_none()));
                        found.filter(|_| !is_hidden)
                    }
                    Value::Package(package) => self.package_member_for(scope.file, package, name, space),
                    Value::Foreign(_) | Value::Opaque(..) => {
                        fallback = fallback.or(outside.then_some(Value::Foreign(name.text)));
                        None
                    }
                    Value::Unknown => {
                        fallback = Some(Value::Unknown);
                        None
                    }
                    _ => {
                        let value = self.instance_of(glob);
                        self.declared(value, name, space | Space::FIELD)
                    }
                };
                if found.is_some() {
                    return found;
                }
            }
        }
        fallback
    }

    /// Whether a Rust module keeps a name to itself and the modules inside it, and a scope seems to be none of these.
    fn is_hidden_from(&mut self, scope: Def<'a>, module: Def<'a>, name: Name<'a>) -> bool {
        let stem = module.file.path.trim_end_matches(".rs");
        let folder = ["mod", "lib", "main"].iter().find_map(|it| stem.strip_suffix(it)).unwrap_or(stem);
        self.rules.traits
            && !scope.file.path.starts_with(folder)
            && self.bindings(module, name).all(|binding| binding.flags.contains(BindingFlags::PRIVATE))
    }

    /// The values of a scope's globs: those for itself alone, and those that it passes on.
    pub(super) fn globs(&mut self, scope: Def<'a>) -> [&'a [Value<'a>]; 2] {
        let lists = self.ask(Question::Globs(scope), |this| {
            let mut lists = [Values::new(), Values::new()];
            let globs = this.bindings(scope, Name::new("")).filter(|binding| binding.space == Space::GLOB);
            let (unlikely, likely): (Vec<&Binding>, Vec<&Binding>) =
                globs.partition(|binding| this.is_unlikely(scope.file, binding));
            for binding in likely.into_iter().chain(unlikely) {
                let value = this.glob_value(scope, binding.value);
                lists[usize::from(!binding.flags.contains(BindingFlags::PRIVATE))].push(value);
            }
            Value::Tuple(this.keep(&lists.map(|list| Value::Tuple(this.keep(&list)))))
        });
        [0, 1].map(|index| lists.parts().get(index).map_or(&[][..], |list| list.parts()))
    }

    /// The first name of a glob's path is not looked for among the globs beside it, which would be circular.
    fn glob_value(&mut self, scope: Def<'a>, path: codegraph_facts::ExprId) -> Value<'a> {
        let facts = &scope.file.facts;
        let mut steps: SmallVec<[(Name<'a>, Space); 4]> = SmallVec::new();
        let mut head = path;
        while let (Expr::Member(object, name, space), false) = (facts.expr(head), steps.len() > 16) {
            steps.push((facts.name(name), space));
            head = object;
        }
        let Expr::Name(first, _, space) = facts.expr(head) else { return self.value(scope.file, path) };
        let first = facts.name(first);
        let found = self.bound_in(scope, first, space).or_else(|| match scope.kind() {
            DeclKind::Module if !self.rules.modules_nest || scope.outer().is_none() => None,
            DeclKind::Namespace => self
                .package_member(self.package_name(scope), first, space)
                .or_else(|| scope.outer().map(|outer| self.look_up(outer, first, space))),
            _ => scope.outer().map(|outer| self.look_up(outer, first, space)),
        });
        let found = found.unwrap_or_else(|| self.unbound(scope, first, space, false));
        let start = self.read(found);
        steps.into_iter().rev().fold(start, |value, (name, space)| {
            let member = self.member(value, name, space);
            self.read(member)
        })
    }
}
