//! Names that a file offers to other languages.
//!
//! A file offers them in a scope that has the bridge's name. The declarations there are made for the purpose and lead to
//! nothing else of the file, so they mean the same under the rules of any language.

use codegraph_facts::{DeclId, DeclKind, Expr, Name, Wire};

use crate::Target;
use crate::eval::{Candidates, Evaluator, Values, shared_folders};
use crate::keys::Realm;
use crate::value::{Def, Value};

/// How a language imports modules that are written in another.
pub struct Natives {
    pub bridge: &'static str,
    /// Whether an import leads to a native module, although none is offered under its name.
    pub is_native: fn(&str, &Target<'_>) -> bool,
    /// Whether the file at this path may only describe a native module.
    pub is_stub: fn(&str) -> bool,
    /// Whether such a file is named after its module, or is in a folder that is.
    pub stubs_are_named: bool,
}

/// Parts a bridge's name from the path that its namesakes are chosen by.
const NEAR: char = '\n';

pub(crate) fn is_bridge(name: &str) -> bool {
    name.starts_with(Wire::BRIDGE)
}

impl<'a> Evaluator<'a> {
    /// A native module in place of what an import could not find.
    pub(crate) fn or_native(&mut self, target: Target<'a>, specifier: &'a str) -> Target<'a> {
        let Some(natives) = self.rules.natives else { return target };
        let is_missing = matches!(target, Target::Unknown | Target::Foreign);
        let is_native = (natives.is_native)(specifier, &target);
        if !(is_missing || is_native) || !self.has_bridge(natives.bridge) {
            return target;
        }
        match self.native_module(natives.bridge, specifier.rsplit(['/', '.']).next().unwrap_or_default()) {
            Some(module) => Target::Package(format!("{}{NEAR}{}", natives.bridge, module.file.path)),
            None if is_native => Target::Package(natives.bridge.to_owned()),
            None => target,
        }
    }

    pub(crate) fn has_bridge(&mut self, bridge: &str) -> bool {
        let key = Realm::bridge(bridge).key(Name::new(Wire::ANY_OFFER));
        // Opening every file that offers anything would cost more than most imports do.
        self.memo.record(key, None);
        self.world.publishers(key, &mut self.scratch);
        self.scratch.drain(..).next().is_some()
    }

    pub(crate) fn native_module(&mut self, bridge: &str, name: &str) -> Option<Def<'a>> {
        let name = [Wire::MODULE, &name.replace('-', "_")].concat();
        self.offers(bridge, Name::new(&name), "").first().map(|found| found.def)
    }

    /// A member of the package that stands for a bridge.
    pub(crate) fn native_member(&mut self, package: &'a str, name: Name<'a>) -> Value<'a> {
        let (bridge, near) = package.split_once(NEAR).unwrap_or((package, ""));
        self.memo.infer();
        let offers = self.offers(bridge, name, near);
        // The methods of one class may be written in several files.
        let each: Values<'a> = offers.iter().map(|&found| Value::Decls(self.keep(&[found]))).collect();
        match each[..] {
            [] if self.native_module(bridge, name.text).is_some() => Value::Package(package),
            [] => Value::Unknown,
            // Which of several files is built is a matter of settings.
            _ if offers
                .iter()
                .any(|it| it.def.kind() == DeclKind::Function && it.def.file.id != offers[0].def.file.id) =>
            {
                Value::Unknown
            }
            _ => self.either(&each),
        }
    }

    /// What the files that share most folders with `near` offer under a name.
    pub(crate) fn offers(&mut self, bridge: &str, name: Name<'_>, near: &str) -> Candidates<'a> {
        let mut found = Candidates::new();
        for file in self.publishers_in(None, Realm::bridge(bridge).key(name)) {
            let facts = &file.facts;
            let is_scope =
                |&id: &DeclId| facts.decl(id).kind() == DeclKind::Module && facts.text(facts.decl(id).name) == bridge;
            // These scopes are made last.
            let Some(scope) = (0..facts.decl_ids().len()).rev().map(DeclId::at).find(is_scope) else { continue };
            found.extend(facts.bindings_named(scope, name).filter_map(|binding| match facts.expr(binding.value) {
                Expr::Decl(id) => Some(file.def(id).found()),
                _ => None,
            }));
        }
        let nearest = found.iter().map(|it| shared_folders(near, it.def.file.path)).max();
        found.retain(|it| Some(shared_folders(near, it.def.file.path)) == nearest || it.def.kind() == DeclKind::Type);
        found
    }
}
