//! Finds the types that implement an interface just by having its methods.

use codegraph_facts::{Confidence, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, Name, Space};

use super::hierarchy::link_at;
use crate::Link;
use crate::eval::{Evaluator, Question, same_erased};
use crate::keys::Realm;
use crate::value::{Def, Found, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn link_implementers(&mut self, interface: Def<'a>, links: &mut Vec<Link>) {
        let Some(required) = self.required_methods(interface) else { return };
        // A type that has none of the methods as its own gets its edges from the type that it embeds.
        let mut rarest_first: Vec<_> =
            required.into_iter().map(|(name, method)| (self.types_with_method(name), name, method)).collect();
        rarest_first.sort_by_key(|entry| entry.0.len());
        let mut seen = rustc_hash::FxHashSet::default();
        for holder in rarest_first.iter().flat_map(|entry| entry.0).map(|found| found.def) {
            if !seen.insert((holder.file.id, holder.id)) {
                continue;
            }
            self.memo.reset();
            let supplied =
                rarest_first.iter().map(|&(_, name, wanted)| Some((self.supplier(holder, name, wanted)?, wanted)));
            let Some(supplied) = supplied.collect::<Option<Vec<_>>>() else { continue };
            links.extend(link_at(interface, holder, EdgeKind::Implements, interface, Confidence::Exact));
            for (method, wanted) in supplied {
                // A promoted method is linked once, for the first type that needs it.
                if wanted.outer() == Some(interface) && method != wanted && seen.insert((method.file.id, method.id)) {
                    links.extend(link_at(wanted, method, EdgeKind::Overrides, wanted, Confidence::Exact));
                }
            }
        }
    }

    /// `None` if there are none, or if some are out of sight and none is the interface's own.
    fn required_methods(&mut self, interface: Def<'a>) -> Option<Vec<(Name<'a>, Def<'a>)>> {
        let embedded = self.ancestors(interface).iter().filter_map(|ancestor| match ancestor {
            Value::Instance(def, _) if def.is(DeclFlags::INTERFACE) => Some(*def),
            _ => None,
        });
        let mut required = Vec::new();
        for owner in [interface].into_iter().chain(embedded) {
            for name in owner.file.facts.bindings(owner.id).iter().map(|binding| owner.file.facts.name(binding.name)) {
                let methods =
                    self.bindings(owner, name).filter_map(|binding| match owner.file.facts.expr(binding.value) {
                        Expr::Decl(id) => Some((name, owner.file.def(id))),
                        _ => None,
                    });
                required.extend(methods.filter(|(_, def)| def.kind() == DeclKind::Function));
            }
        }
        required.iter().any(|(_, def)| def.in_project()).then_some(required)
    }

    fn types_with_method(&mut self, name: Name<'a>) -> &'a [Found<'a>] {
        let realm = Realm::methods(self.rules);
        let holders = self.ask(Question::ExtensionsNamed(realm, name), |this| {
            let mut holders = Vec::new();
            for file in this.publishers(realm.key(name)) {
                for binding in
                    file.facts.bindings(DeclId::FILE).iter().filter(|binding| binding.space == Space::EXTENSION)
                {
                    let Expr::Decl(id) = file.facts.expr(binding.value) else { continue };
                    if file.facts.bindings_named(id, name).next().is_some()
                        && let Value::Instance(holder, _) = this.value(file, file.facts.decl(id).value)
                    {
                        holders.push(holder.found());
                    }
                }
            }
            Value::Decls(this.keep(&holders))
        });
        holders.decls()
    }

    /// The method of `holder` that has the name and the types of `wanted`.
    fn supplier(&mut self, holder: Def<'a>, name: Name<'a>, wanted: Def<'a>) -> Option<Def<'a>> {
        let method = *self.declared(Value::Instance(holder, &[]), name, Space::FUNCTION)?.decls().first()?;
        let count = |def: Def<'a>| def.file.facts.list(def.decl().params).len();
        if method.def.kind() != DeclKind::Function || count(method.def) != count(wanted) && wanted.in_project() {
            return None;
        }
        let agree = |a: Value<'a>, b: Value<'a>| {
            let is_open = |value: Value<'a>| matches!(value, Value::Unknown | Value::Param(_));
            is_open(a)
                || is_open(b)
                || same_erased(a, b) && (!matches!(a, Value::Tuple(_)) || a.parts().len() == b.parts().len())
        };
        let takes_same = (0..count(wanted).min(16))
            .all(|index| agree(self.parameter(method, index), self.parameter(wanted.found(), index)));
        (takes_same && agree(self.held(method), self.held(wanted.found()))).then_some(method.def)
    }
}
