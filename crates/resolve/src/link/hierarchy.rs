//! The edges that no name in the source spells out: overrides, and members written outside their type.

use codegraph_facts::{Confidence, DeclFlags, DeclKind, EdgeKind, Space, SymbolFlags};

use crate::eval::Evaluator;
use crate::lookup::File;
use crate::value::{Def, Param, Value};
use crate::{Link, Overloads};

impl<'a> Evaluator<'a> {
    pub(super) fn link_hierarchy(&mut self, file: &'a File<'a>, links: &mut Vec<Link>) {
        for def in file.facts.decl_ids().map(|id| file.def(id)).filter(|def| def.symbol().is_some()) {
            self.memo.reset();
            if self.rules.implicit_interfaces && def.is(DeclFlags::INTERFACE) {
                self.link_implementers(def, links);
            }
            let Some(owner) = def.outer().filter(|owner| matches!(owner.kind(), DeclKind::Type | DeclKind::Extension))
            else {
                continue;
            };
            let own = self.bound_of(Param::receiver(owner));
            if let (DeclKind::Extension, Value::Instance(holder, _)) = (owner.kind(), own) {
                links.extend(link_at(def, holder, EdgeKind::Contains, def, Confidence::Exact));
            }
            if def.kind() == DeclKind::Function && !self.rules.implicit_interfaces {
                self.link_overrides(def, owner, own, links);
            }
        }
    }

    fn link_overrides(&mut self, method: Def<'a>, owner: Def<'a>, own: Value<'a>, links: &mut Vec<Link>) {
        let symbol = method.file.facts.symbol(method.decl().symbol);
        let is_prototype = method.is(DeclFlags::DECLARATION) && !symbol.is(SymbolFlags::ABSTRACT);
        let is_in_extension = owner.kind() == DeclKind::Extension;
        if is_prototype
            || method.is(DeclFlags::CONSTRUCTOR)
            || method.is(DeclFlags::STATIC) && (!is_in_extension || method.is(DeclFlags::SIDED))
        {
            return;
        }
        let supertypes = match own {
            // Where members are in scope, an extension continues its type; elsewhere it implements just what it names.
            Value::Instance(def, _) if !is_in_extension || self.rules.members == crate::Members::InScope => {
                self.supertypes(def)
            }
            _ => {
                let bases = self.values(owner.file, owner.decl().bases);
                self.keep(&bases)
            }
        };
        let (name, start) = (method.file.facts.name(method.decl().name), links.len());
        let is_overloaded =
            self.rules.overloads != Overloads::FirstFit && self.rules.members == crate::Members::InScope;
        for &supertype in supertypes {
            let all = self.declared(supertype, name, Space::FUNCTION).map_or(&[][..], Value::decls);
            let mut functions =
                all.iter().filter(|found| found.def.kind() == DeclKind::Function && found.def != method);
            let Some(&overridden) = functions.find(|&&found| !is_overloaded || self.overrides(method, found)) else {
                continue;
            };
            let target = self.definition(overridden, all);
            let link = link_at(method, method, EdgeKind::Overrides, target, Confidence::Exact);
            links.extend(link.filter(|link| !links[start..].contains(link)).into_iter().collect::<Vec<_>>());
        }
    }

    fn overrides(&mut self, method: Def<'a>, inherited: crate::value::Found<'a>) -> bool {
        let count = |def: Def<'a>| def.file.facts.list(def.decl().params).len();
        count(method) == count(inherited.def)
            && crate::eval::same_labels(method, inherited.def)
            && (0..count(method).min(16)).all(|index| {
                let (own, other) = (self.parameter(method.found(), index), self.parameter(inherited, index));
                // A raw supertype leaves its parameters open.
                matches!(other, Value::Param(_) | Value::Unknown)
                    || own.is_unknown()
                    || crate::eval::same_erased(own, other)
            })
    }
}

/// An edge between two declarations, placed at the name of one in the file being resolved.
pub(super) fn link_at(
    place: Def<'_>,
    source: Def<'_>,
    kind: EdgeKind,
    target: Def<'_>,
    confidence: Confidence,
) -> Option<Link> {
    let place = place.file.facts.symbol(place.decl().symbol);
    let (line, column) = (place.name_line, place.name_column);
    Some(Link { source: source.symbol()?, target: target.symbol()?, kind, confidence, line, column })
}
