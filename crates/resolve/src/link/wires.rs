//! Settles what a file's wires name: handlers, routers, and the far ends of bridges.

use codegraph_facts::{
    Confidence, DeclFlags, DeclId, DeclKind, EdgeKind, Expr, ExprId, Name, Space, SymbolFlags, SymbolId, SymbolRef,
    Wire, WireId, WireKind,
};
use smallvec::SmallVec;

use crate::eval::Evaluator;
use crate::keys::Realm;
use crate::lookup::File;
use crate::value::{Def, Value};
use crate::{Link, Resolution};

/// How many aliases, factories and exports are followed to a router.
const MAX_HOLDERS: usize = 8;
/// A name that more symbols answer to is too common to say that any of them is meant.
const MAX_RECEIVERS: usize = 8;

type Defs<'a> = SmallVec<[Def<'a>; 4]>;

impl<'a> Evaluator<'a> {
    pub(super) fn link_wires(&mut self, file: &'a File<'a>, resolution: &mut Resolution) {
        let Some(id) = file.id else { return };
        let mut links = Vec::new();
        for (index, wire) in file.facts.wires().iter().enumerate() {
            self.memo.reset();
            let own = SymbolRef { file: id, symbol: wire.symbol };
            let (line, column) = (wire.line, wire.column);
            let link = |source, target, kind, confidence| Link { source, target, kind, confidence, line, column };
            let (label, name) = (file.facts.text(wire.label), file.facts.name(wire.text));
            match wire.kind() {
                WireKind::Outer | WireKind::Mount | WireKind::Anchor | WireKind::Fill => {
                    let holders = self.holders(file, wire.expr, wire.kind() == WireKind::Mount);
                    resolution.wired.extend(holders.iter().filter_map(|def| Some((WireId::at(index), def.symbol()?))));
                }
                WireKind::Handler => {
                    let Some(handler) = self.handler(file, wire.expr).and_then(Def::symbol) else { continue };
                    resolution.wired.push((WireId::at(index), handler));
                    links.push(link(own, handler, EdgeKind::References, Confidence::Exact));
                }
                WireKind::Send => {
                    let targets = self.far_ends(file, label, name, false);
                    links.extend(targets.into_iter().map(|it| link(own, it, EdgeKind::Calls, Confidence::Inferred)));
                }
                WireKind::Supply => {
                    let sources = self.far_ends(file, label, name, true);
                    links.extend(sources.into_iter().map(|it| link(it, own, EdgeKind::Calls, Confidence::Inferred)));
                }
                WireKind::Group | WireKind::Route | WireKind::Nest | WireKind::Request => {}
            }
        }
        if !links.is_empty() {
            // A handler that is named in its route has an edge from there already.
            let known: rustc_hash::FxHashSet<_> = resolution.links.iter().map(|it| (it.source, it.target)).collect();
            resolution.links.extend(links.into_iter().filter(|it| !known.contains(&(it.source, it.target))));
        }
        self.link_stub(file, resolution);
    }

    /// What a name is, what that was made from, and so on.
    fn holders(&mut self, mut file: &'a File<'a>, mut expr: ExprId, to_modules: bool) -> Defs<'a> {
        let mut found = Defs::new();
        for _ in 0..MAX_HOLDERS * 2 {
            let written = file.facts.expr(expr);
            if let Expr::Call(inner, _)
            | Expr::Construct(inner, _)
            | Expr::Apply(inner, _)
            | Expr::Inferred(inner)
            | Expr::Await(inner) = written
            {
                expr = inner;
                continue;
            }
            let mut meaning = self.meaning(file, expr);
            let mut module = None;
            if let Value::Module(whole) = meaning {
                module = Some(whole).filter(|_| to_modules);
                meaning = self.rules.exports.map_or(Value::Unknown, |_| self.default_export(whole));
            }
            let named = meaning.each().find_map(|one| one.decls().first()).map(|first| first.def);
            found.extend(named.or(module).filter(|def| def.symbol().is_some()));
            match (named, written) {
                (Some(def), _) if def.kind() == DeclKind::Variable => (file, expr) = (def.file, def.decl().value),
                // What was imported has no name in its own file, which then stands for it.
                (None, Expr::Name(name, ..)) if module.is_none() && to_modules => {
                    let mut bindings = file.facts.bindings_named(DeclId::FILE, file.facts.name(name));
                    let Some(Expr::Member(source, ..)) = bindings.next().map(|it| file.facts.expr(it.value)) else {
                        break;
                    };
                    expr = source;
                }
                _ => break,
            }
        }
        found
    }

    fn default_export(&mut self, module: Def<'a>) -> Value<'a> {
        self.member(Value::Module(module), Name::new("default"), Space::ANY)
    }

    /// The first candidate that can be called, or else the first that is anything of the project's.
    fn handler(&mut self, file: &'a File<'a>, expr: ExprId) -> Option<Def<'a>> {
        let candidates: SmallVec<[ExprId; 4]> = match file.facts.expr(expr) {
            Expr::Tuple(list) => file.facts.list(list).collect(),
            _ => [expr].into_iter().collect(),
        };
        let named: Defs<'a> =
            candidates.into_iter().filter_map(|it| self.holders(file, it, false).first().copied()).collect();
        named.iter().find(|&&def| self.is_callable(def)).or(named.first()).copied()
    }

    /// A variable counts if it holds a function, or what a wrapper made of one.
    fn is_callable(&mut self, def: Def<'a>) -> bool {
        let (facts, value) = (&def.file.facts, def.decl().value);
        let wrapped = if let Expr::Call(_, arguments) = facts.expr(value) { arguments } else { Default::default() };
        def.kind() != DeclKind::Variable
            || facts.list(wrapped).chain([value]).any(|it| matches!(self.value(def.file, it), Value::Decls(_)))
    }

    /// What a bridge offers under a name. One that is named after a family also has that family's global functions.
    fn far_ends(&mut self, from: &'a File<'a>, bridge: &str, name: Name<'a>, declared: bool) -> Vec<SymbolRef> {
        let mut found = Defs::new();
        if !declared {
            found.extend(self.offers(bridge, name, "").iter().map(|offer| offer.def));
        }
        let family = bridge.trim_start_matches(Wire::BRIDGE);
        for file in self.publishers_in(Some(family), Realm::package_of_family(family, "").key(name)) {
            let global = file.facts.bindings_named(DeclId::FILE, name).filter(|it| crate::keys::is_shared(it, false));
            let defs = global.filter_map(|binding| match file.facts.expr(binding.value) {
                Expr::Decl(id) => Some(file.def(id)),
                _ => None,
            });
            let is_function = |def: &Def<'a>| def.kind() == DeclKind::Function && !def.is(DeclFlags::MACRO);
            found.extend(defs.filter(|def| is_function(def) && def.is(DeclFlags::DECLARATION) == declared));
        }
        // A linker takes one function of a name, where an event goes to every listener.
        if !declared && found.iter().any(|def| def.outer().is_some_and(|scope| scope.id == DeclId::FILE)) {
            let nearest = found.iter().map(|def| crate::shared_folders(from.path, def.file.path)).max();
            found.retain(|def| Some(crate::shared_folders(from.path, def.file.path)) == nearest);
        }
        if found.len() > MAX_RECEIVERS { Vec::new() } else { found.iter().filter_map(|def| def.symbol()).collect() }
    }

    /// Leads from each symbol of a file that only describes a native module to the one that it describes.
    fn link_stub(&mut self, file: &'a File<'a>, resolution: &mut Resolution) {
        let (Some(natives), Some(id)) = (self.rules.natives, file.id) else { return };
        if !(natives.is_stub)(file.path) || !self.has_bridge(natives.bridge) {
            return;
        }
        let mut modules = file.path.rsplit(['/', '.']).filter_map(|part| self.native_module(natives.bridge, part));
        let Some(near) = modules.next().map(|it| it.file.path).or((!natives.stubs_are_named).then_some(file.path))
        else {
            return;
        };
        let facts = &file.facts;
        for (index, symbol) in facts.symbols().iter().enumerate().skip(1) {
            let owner = facts.symbol(symbol.parent);
            let is_member = owner.kind().is_type();
            if !is_member && { symbol.parent } != SymbolId::FILE {
                continue;
            }
            let outermost = facts.name(if is_member { owner.name } else { symbol.name });
            let name = match symbol.is(SymbolFlags::CONSTRUCTOR) || facts.text(symbol.name) == "__new__" {
                true => Name::new(codegraph_facts::Decl::CONSTRUCTOR),
                false => facts.name(symbol.name),
            };
            let target = self.offers(natives.bridge, outermost, near).into_iter().find_map(|offer| {
                let offered = &offer.def.file.facts;
                match is_member.then(|| self.bindings(offer.def, name).next().map(|it| offered.expr(it.value))) {
                    None => offer.def.symbol(),
                    Some(Some(Expr::Decl(member))) => offer.def.file.def(member).symbol(),
                    Some(_) => None,
                }
            });
            resolution.links.extend(target.map(|target| Link {
                source: SymbolRef { file: id, symbol: SymbolId::at(index) },
                target,
                kind: if symbol.kind().is_type() { EdgeKind::References } else { EdgeKind::Calls },
                confidence: Confidence::Inferred,
                line: symbol.name_line,
                column: symbol.name_column,
            }));
        }
    }
}
