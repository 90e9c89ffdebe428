//! Types that are written in parts, in any number of files. The parts share their members through a package.

use codegraph_facts::{Decl, DeclFlags, Expr, Name, Space};

use super::{Evaluator, Question, Values};
use crate::keys::Realm;
use crate::value::{Def, Value};

impl<'a> Evaluator<'a> {
    /// The package that has the members of all parts, if the type is partial.
    #[inline]
    pub(super) fn shared_by_parts(&self, def: Def<'a>) -> Option<&'a str> {
        let decl = Some(def.decl()).filter(|decl| decl.is(DeclFlags::PARTIAL))?;
        let Expr::Decl(shared) = def.file.facts.expr(decl.value) else { return None };
        Some(def.file.def(shared).name())
    }

    /// The part that stands for the whole type: one in a file of its name, and else the one nearest to the root.
    #[inline]
    pub(crate) fn main_part(&mut self, def: Def<'a>) -> Def<'a> {
        let Some(shared) = self.shared_by_parts(def) else { return def };
        let main = self.ask(Question::MainPart(Realm::package(self.rules, shared)), |this| {
            let parts = this.package_member(shared, Name::new(Decl::PART), Space::TYPE).map_or(&[][..], Value::decls);
            let rank = |def: Def<'a>| {
                (def.symbol().is_none(), !is_named_after(def), def.file.is_unlikely, def.file.path.len())
            };
            parts.iter().min_by_key(|part| rank(part.def)).map_or(Value::Unknown, |&part| this.single(part))
        });
        main.decls().first().map_or(def, |main| main.def)
    }

    /// The supertypes that a type's definition names, or any of its parts.
    pub(super) fn written_bases(&mut self, def: Def<'a>) -> Values<'a> {
        let Some(shared) = self.shared_by_parts(def) else { return self.values(def.file, def.decl().bases) };
        let parts = self.package_member(shared, Name::new(Decl::DERIVED_PART), Space::TYPE);
        let mut bases = Values::new();
        for part in parts.map_or(&[][..], Value::decls).iter().take(super::MAX_NAMESAKES).map(|part| part.def) {
            let env: Vec<_> = part.generics().zip(def.generics().map(Value::Param)).collect();
            for base in self.values(part.file, part.decl().bases) {
                let base = self.substitute(base, &env);
                bases.extend((!bases.iter().any(|known| known.resembles(base))).then_some(base));
            }
        }
        bases
    }
}

/// Whether a type's file has its name, in any letter case and with or without underscores.
fn is_named_after(def: Def<'_>) -> bool {
    let stem = def.file.path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map_or("", |name| name.0);
    let letters = |text: &'_ str| {
        text.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>()
    };
    letters(stem) == letters(def.name())
}
