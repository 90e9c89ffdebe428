//! Members that a value has although its own type does not declare them.

use codegraph_facts::{DeclKind, Name};

use super::members::{Search, is_receiver_of};
use super::{Candidates, Evaluator, Question, Values};
use crate::keys::Realm;
use crate::value::{Found, Value};

impl<'a> Evaluator<'a> {
    /// Where the project can extend foreign types, their names keep their library's, to tell namesakes apart.
    pub(super) fn foreign_member(&self, owner: &str, name: &'a str) -> Value<'a> {
        if !self.rules.traits {
            return Value::Foreign(name);
        }
        let library = match owner.split("::").next().unwrap_or_default() {
            "core" | "alloc" => "std",
            other => other,
        };
        Value::Foreign(self.arena.alloc_str(&[library, "::", name].concat()))
    }

    /// A member that the project adds to a foreign type.
    pub(super) fn foreign_extension(
        &mut self,
        owner: &'a str,
        holder: Value<'a>,
        receiver: Value<'a>,
        search: Search<'a>,
    ) -> Option<Value<'a>> {
        if self.rules.extends_foreign && !owner.is_empty() {
            return self.added_member(owner, holder, receiver, search);
        }
        if !self.rules.traits || owner.is_empty() {
            return None;
        }
        let (root, name) = foreign_parts(owner);
        let all = self.extensions_named(Name::new(name)).iter().copied();
        let mut extensions: Candidates<'a> = all.filter(|extension| !extension.def.decl().bases.is_empty()).collect();
        extensions.sort_by_key(|extension| !is_receiver_of(receiver, extension.def));
        self.among_extensions(
            &extensions,
            holder,
            receiver,
            search,
            |_, target| matches!(target, Value::Opaque(other, _) if foreign_parts(other).0 == root),
        )
    }

    /// What all extensions of a foreign type have under a name, or else the project's interfaces that they adopt.
    fn added_member(
        &mut self,
        owner: &'a str,
        holder: Value<'a>,
        receiver: Value<'a>,
        search: Search<'a>,
    ) -> Option<Value<'a>> {
        let (mut own, mut adopted) = (Candidates::new(), Values::new());
        for extension in self.extensions_named(Name::new(owner)).iter().map(|extension| extension.def) {
            if matches!(self.value(extension.file, extension.decl().value), Value::Opaque(..)) {
                self.members_in(extension, holder, search.name, search.space, &mut own);
                adopted.extend(self.values(extension.file, extension.decl().bases));
            }
        }
        self.fix_members(&own, receiver, |_, holder| holder).or_else(|| {
            adopted.into_iter().find_map(|base| {
                let Value::Instance(def, arguments) = base else { return None };
                self.own_or_inherited(def, arguments, receiver, search.name, search.space)
            })
        })
    }

    /// Whether some extension has a member of this name. The supertypes of a foreign type are not known.
    pub(super) fn may_be_added(&mut self, search: Search<'a>) -> bool {
        let realm = Realm::methods(self.rules);
        self.rules.extends_foreign
            && !search.declared
            && self
                .ask(Question::Added(realm, search.name), |this| {
                    for file in this.publishers(realm.key(search.name)) {
                        for scope in
                            file.facts.decl_ids().map(|id| file.def(id)).filter(|def| def.kind() == DeclKind::Extension)
                        {
                            if file.facts.bindings_named(scope.id, search.name).next().is_some()
                                && matches!(this.value(file, scope.decl().value), Value::Opaque(..))
                            {
                                return Value::Unknown;
                            }
                        }
                    }
                    Value::Null
                })
                .is_unknown()
    }

    /// A member that every value has, from the library or from an extension of all types that meet a bound.
    pub(super) fn universal(
        &mut self,
        holder: Value<'a>,
        receiver: Value<'a>,
        search: Search<'a>,
    ) -> Option<Value<'a>> {
        if search.declared {
            return None;
        }
        let extensions = if self.rules.traits { self.blanket_extensions(search.name) } else { &[] };
        let extended = self.among_extensions(extensions, holder, receiver, search, |this, target| {
            let bound = this.upper_bound(target);
            let bounds = if let Value::Both(bounds) = bound { bounds } else { std::slice::from_ref(&bound) };
            bounds.iter().all(|&bound| match bound {
                Value::Instance(def, _) if def.in_project() => this.is_subtype(holder, bound),
                Value::Decls(_) => this.signature_of(holder).is_some(),
                _ => true,
            })
        });
        extended.or_else(|| {
            let Value::Instance(root, _) = self.builtin(Name::new(self.rules.root), &[]) else { return None };
            self.own_or_inherited(root, &[], receiver, search.name, search.space)
        })
    }

    fn among_extensions(
        &mut self,
        extensions: &[Found<'a>],
        holder: Value<'a>,
        receiver: Value<'a>,
        search: Search<'a>,
        mut applies: impl FnMut(&mut Self, Value<'a>) -> bool,
    ) -> Option<Value<'a>> {
        for extension in extensions.iter().map(|extension| extension.def) {
            let mut own = Candidates::new();
            self.members_in(extension, holder, search.name, search.space, &mut own);
            let mut found = self.fix_members(&own, receiver, |_, holder| holder);
            for base in
                if found.is_none() { self.values(extension.file, extension.decl().bases) } else { Values::new() }
            {
                let Value::Instance(def, arguments) = base else { continue };
                let provides = def.in_project() && self.bindings(def, search.name).next().is_some();
                let inherited =
                    provides.then(|| self.own_or_inherited(def, arguments, receiver, search.name, search.space));
                found = found.or(inherited.flatten());
            }
            if found.is_some() {
                let target = self.value(extension.file, extension.decl().value);
                if applies(self, target) {
                    return found;
                }
            }
        }
        None
    }
}

/// A foreign type's library, if known, and its own name.
fn foreign_parts(name: &str) -> (&str, &str) {
    name.split_once("::").unwrap_or(("", name))
}
