//! Extension functions: those that are called on a value, but found through the scopes around the call.

use std::cmp::Reverse;

use codegraph_facts::{DeclKind, Expr, ExprId, Name, Space};
use smallvec::SmallVec;

use super::fit::{Fit, UNDECIDED};
use super::{Candidates, Evaluator, MAX_NAMESAKES, Question};
use crate::keys::Realm;
use crate::lookup::File;
use crate::value::{Def, Found, Param, Value};

impl<'a> Evaluator<'a> {
    /// `Null` if no function in sight suits the receiver, and `Unknown` if that cannot be told.
    pub(super) fn extending(&mut self, file: &'a File<'a>, receiver: ExprId, name: ExprId) -> Value<'a> {
        let Expr::Name(name, scope, _) = file.facts.expr(name) else { return Value::Null };
        let name = file.facts.name(name);
        let candidates = self.extension_functions(file.def(scope), name);
        if candidates.is_empty() {
            return Value::Null;
        }
        let receiver = self.value(file, receiver);
        if !receiver.is_informative() {
            return Value::Unknown;
        }
        let mut suited: SmallVec<[(Fit, Found<'a>); 4]> = SmallVec::new();
        for &found in candidates {
            let Some(wanted) = self.extended(found) else { continue };
            let mut env = vec![(Param::receiver(found.def), receiver)];
            self.unify(wanted, receiver, &mut env);
            env.extend(found.env);
            let found = Found { env: self.keep(&env), unbound: false, ..found };
            suited.extend(self.suits(wanted, receiver).map(|fit| (fit, found)));
        }
        suited.sort_by_key(|entry| Reverse(entry.0));
        if suited.first().is_some_and(|best| best.0 > UNDECIDED) {
            suited.retain(|entry| entry.0 > UNDECIDED);
        } else if suited.iter().any(|entry| entry.1.def.in_project()) {
            // One foreign type may derive from another. It may also have a member of a common name itself.
            if !name.text.chars().skip(2).any(char::is_uppercase) {
                return Value::Unknown;
            }
            self.memo.infer();
        }
        let mut chosen = Candidates::new();
        for (index, &(fit, found)) in suited.iter().enumerate() {
            let mut closer = suited[..index].iter().filter(|other| other.0 > fit);
            chosen.extend((!closer.any(|other| self.same_parameter_lists(other.1, found))).then_some(found));
        }
        self.decls(&chosen).unwrap_or(Value::Null)
    }

    /// A value of the type that a function extends.
    pub(super) fn extended(&mut self, function: Found<'a>) -> Option<Value<'a>> {
        let extended = function.def.file.facts.list(function.def.decl().bases).next()?;
        let extended = self.value(function.def.file, extended);
        Some(self.substitute(extended, function.env))
    }

    fn suits(&mut self, wanted: Value<'a>, receiver: Value<'a>) -> Option<Fit> {
        let bound = self.upper_bound(wanted);
        let is_for_any = matches!(wanted, Value::Param(_)) && bound.is_unknown() || self.is_root(bound);
        if is_for_any { Some(UNDECIDED + 1) } else { self.fit(wanted, receiver) }
    }

    /// Those of every scope and import around a place, nearest first. They do not hide each other.
    fn extension_functions(&mut self, scope: Def<'a>, name: Name<'a>) -> &'a [Found<'a>] {
        let standard = self.in_library(name, Space::FUNCTION).map_or(&[][..], Value::decls);
        // Most names are no extension's, and one look-up shows that.
        let realm = Realm::extensions(self.rules);
        let is_defined = self.ask(Question::Added(realm, name), |this| {
            if this.publishers(realm.key(name)).is_empty() { Value::Null } else { Value::Unknown }
        });
        if !is_defined.is_unknown() {
            return standard;
        }
        let all = self.ask(Question::ExtensionFunctions(scope, name), |this| {
            let hosts = this.hosts(scope.file).iter().map(|host| host.def);
            let mut all = Candidates::new();
            for scope in std::iter::successors(Some(scope), |scope| scope.outer()).chain(hosts) {
                let [private, public] = this.globs(scope);
                let imported =
                    private.iter().chain(public).map(|&glob| this.offered_by(glob, scope, name, Space::FUNCTION));
                let imported: Vec<_> = imported.collect();
                let own = match scope.kind() {
                    DeclKind::Namespace => this.package_member(this.package_name(scope), name, Space::FUNCTION),
                    DeclKind::Type | DeclKind::Extension => this.implicit_member(scope, name, Space::FUNCTION),
                    _ => None,
                };
                let own = own.and_then(|own| this.nearest(scope.file, own));
                for value in [this.bound_in(scope, name, Space::FUNCTION), own].into_iter().chain(imported).flatten() {
                    for found in value.decls() {
                        let is_new = all.len() < MAX_NAMESAKES && all.iter().all(|known| known.def != found.def);
                        all.extend(is_new.then_some(*found));
                    }
                }
            }
            all.extend_from_slice(standard);
            Value::Decls(this.keep(&all))
        });
        all.decls()
    }

    fn offered_by(&mut self, glob: Value<'a>, scope: Def<'a>, name: Name<'a>, space: Space) -> Option<Value<'a>> {
        match glob {
            Value::Module(module) => self.module_member(module, name, space),
            Value::Package(package) => self.package_member_for(scope.file, package, name, space),
            _ => {
                let holder = self.instance_of(glob);
                self.declared(holder, name, space)
            }
        }
    }
}
