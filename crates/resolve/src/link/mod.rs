//! Turns one file's references into edges.

mod hierarchy;
mod interfaces;
mod wires;

use codegraph_facts::{
    Binding, Confidence, DeclFlags, DeclKind, EdgeKind, Expr, FileId, Name, NodeKind, Reference, SymbolRef,
};
use smallvec::SmallVec;

use crate::eval::{Evaluator, Invoked};
use crate::lookup::File;
use crate::value::{Def, Value};
use crate::{Link, Resolution};

/// What became of one reference. With no targets and nothing unknown, it leaves the project.
#[derive(Default)]
struct Outcome {
    targets: SmallVec<[(SymbolRef, EdgeKind); 2]>,
    unknown: bool,
    inferred: bool,
    is_from_class: bool,
}

impl Outcome {
    fn add(&mut self, def: Def<'_>, kind: EdgeKind) {
        if let Some(target) = def.symbol().map(|symbol| (symbol, kind)).filter(|new| !self.targets.contains(new)) {
            self.targets.push(target);
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn resolve_file(&mut self, id: FileId) -> Resolution {
        self.rules = self.world.rules(id);
        let file = self.open(id);
        let mut resolution = Resolution::default();
        for (index, reference) in file.facts.references().iter().enumerate() {
            self.memo.reset();
            let (source, outcome) = self.settle(file, reference);
            let source = source.unwrap_or(SymbolRef { file: id, symbol: reference.source });
            let confidence = if outcome.inferred { Confidence::Inferred } else { Confidence::Exact };
            let (line, column) = (reference.line, reference.column);
            resolution.possible.extend((outcome.unknown && outcome.targets.is_empty()).then_some(index as u32));
            let link = |(target, kind)| Link { source, target, kind, confidence, line, column };
            resolution.links.extend(outcome.targets.into_iter().map(link));
        }
        self.link_hierarchy(file, &mut resolution.links);
        self.link_wires(file, &mut resolution);
        resolution.lookups = self.memo.take_lookups(id);
        resolution
    }

    /// Also gives the edge's source, if that is not the symbol around the reference.
    fn settle(&mut self, file: &'a File<'a>, reference: &Reference) -> (Option<SymbolRef>, Outcome) {
        let (mut outcome, mut source, mut subject) = (Outcome::default(), None, reference.expr);
        let (expr, is_call) = match file.facts.expr(subject) {
            Expr::Read(named) => self.as_call(file, named).map_or((Expr::Unknown, false), |call| (call, true)),
            expr => (expr, reference.kind().is_call()),
        };
        match expr {
            call @ (Expr::Call(callee, _) | Expr::Construct(callee, _)) if is_call => {
                // In Go, `table[row][column]` looks like two lists of type arguments.
                let mut generic = callee;
                while let Expr::Apply(inner, _) = file.facts.expr(generic) {
                    generic = inner;
                }
                let named = self.meaning(file, generic);
                outcome.inferred = self.memo.is_inferred();
                self.settle_call(file, call, named, &mut outcome);
                return (None, outcome);
            }
            // An extension gives a supertype to the type that it adds to.
            Expr::Tuple(pair) if reference.kind() == EdgeKind::Implements => {
                let mut pair = file.facts.list(pair);
                let owner = self.value(file, pair.next().unwrap_or_default());
                source = if let Value::Instance(def, _) = owner { def.symbol() } else { None };
                subject = pair.next().unwrap_or_default();
            }
            _ => {}
        }
        outcome.is_from_class = reference.kind() == EdgeKind::Extends
            && file.rules.members == crate::Members::InScope
            && matches!(
                file.facts.symbol(reference.source).kind(),
                NodeKind::Class | NodeKind::Struct | NodeKind::Enum
            );
        let meaning = self.meaning(file, subject);
        outcome.inferred = self.memo.is_inferred();
        // What was written as a call may have turned out to be a variable that is read.
        let is_read = matches!(file.facts.expr(subject), Expr::Read(_));
        for meaning in meaning.each() {
            self.settle_mention(meaning, if is_read { EdgeKind::References } else { reference.kind() }, &mut outcome);
        }
        (source, outcome)
    }

    fn settle_mention(&mut self, meaning: Value<'a>, kind: EdgeKind, outcome: &mut Outcome) {
        match meaning {
            Value::Unknown => outcome.unknown = true,
            Value::Package(package) if kind == EdgeKind::Imports => {
                let file = self.package_file(package);
                self.settle_mention(file, kind, outcome);
            }
            Value::Module(module) if kind == EdgeKind::Imports => outcome.add(module, kind),
            Value::Decls(all @ [first, ..]) => match first.def.kind() {
                // A module that only qualifies a name is not what the code is about, but a type that it adds to is.
                DeclKind::Module | DeclKind::Namespace if kind != EdgeKind::Imports => {
                    let is_merged = |def: &Def<'a>| {
                        matches!(def.kind(), DeclKind::Type | DeclKind::Alias) && def.outer() == first.def.outer()
                    };
                    all.iter().map(|found| found.def).find(is_merged).inspect(|&def| outcome.add(def, kind));
                }
                DeclKind::Module => match self.read(meaning) {
                    Value::Module(module) => outcome.add(module, kind),
                    _ => outcome.add(first.def, kind),
                },
                DeclKind::Function => outcome.add(self.definition(*first, all), kind),
                _ => {
                    let body = all.iter().find(|found| !found.def.is(DeclFlags::DECLARATION));
                    let def = self.main_part(body.unwrap_or(first).def);
                    // Some languages list classes and interfaces alike.
                    let adopts = kind == EdgeKind::Extends && def.is(DeclFlags::INTERFACE) && outcome.is_from_class;
                    outcome.add(def, if adopts { EdgeKind::Implements } else { kind });
                }
            },
            _ => {}
        }
    }

    fn settle_call(&mut self, file: &'a File<'a>, call: Expr, named: Value<'a>, outcome: &mut Outcome) {
        // Calling a variable or a field is a use of it, whatever it holds.
        let holders = named.each().filter_map(|one| one.decls().first()).map(|found| found.def);
        for holder in holders.filter(|def| is_holder(*def)) {
            outcome.add(holder, if self.rules.variables_are_called { EdgeKind::Calls } else { EdgeKind::References });
        }
        let is_held = !outcome.targets.is_empty();
        let invoked = self.invoked(file, call);
        outcome.inferred |= invoked.len() > 1 || is_held && self.memo.is_inferred();
        for invoked in invoked {
            match invoked {
                Invoked::Function(choice) => match choice.target {
                    Some(def) if def.is(DeclFlags::LITERAL) => outcome.add(def, EdgeKind::Instantiates),
                    Some(def) if self.is_out_of_scope(file, def) => {}
                    Some(def) => {
                        // A constructor with a name of its own is called through its type.
                        let is_making = def.is(DeclFlags::CONSTRUCTOR) && choice.signature.unbound;
                        let made = is_making.then(|| self.held(choice.signature));
                        if let Some(Value::Instance(made, _)) = made {
                            outcome.add(made, EdgeKind::Instantiates);
                        }
                        outcome.add(def, EdgeKind::Calls);
                    }
                    None => outcome.unknown |= choice.signature.def.in_project(),
                },
                Invoked::Constructor(made, constructor) => {
                    let made = self.concrete(made);
                    match made {
                        Value::Instance(def, _) => outcome.add(def, EdgeKind::Instantiates),
                        _ => outcome.unknown |= made.is_unknown(),
                    }
                    if let Some(def) = constructor.and_then(|choice| choice.target) {
                        outcome.add(def, EdgeKind::Calls);
                    }
                }
                Invoked::Foreign(_) => {}
                Invoked::Unknown => outcome.unknown = true,
            }
        }
    }

    /// Whether a method is one that a trait adds to a foreign type, in a file that does not use that trait.
    /// The type must then have a method of that name itself.
    fn is_out_of_scope(&mut self, file: &'a File<'a>, method: Def<'a>) -> bool {
        let owner = method.outer().filter(|owner| self.rules.traits && owner.kind() == DeclKind::Extension);
        let Some(owner) = owner.filter(|owner| !std::ptr::eq(owner.file, file)) else { return false };
        let [Value::Instance(interface, _)] = self.values(owner.file, owner.decl().bases)[..] else { return false };
        let facts = &file.facts;
        // As the `use super::*` of a file's tests is, which brings nothing new.
        let is_of_own_file = |glob: &Binding| matches!(facts.expr(glob.value), Expr::Decl(_));
        interface.in_project()
            && match self.value(owner.file, owner.decl().value) {
                Value::Instance(extended, _) => !extended.in_project(),
                other => matches!(other, Value::Opaque(..)),
            }
            && facts.decl_ids().all(|scope| facts.bindings_named(scope, Name::new("")).all(is_of_own_file))
            && facts.references().iter().all(|reference| facts.text(reference.name) != interface.name())
    }

    /// The type behind a receiver's own type.
    fn concrete(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Param(param) => self.bound_of(param),
            Value::Both([first, ..]) => *first,
            _ => value,
        }
    }
}

/// Whether a name that is called stands for a value: a variable, a property or an object.
fn is_holder(def: Def<'_>) -> bool {
    def.kind() == DeclKind::Variable
        || def.is(DeclFlags::GETTER)
        || def.kind() == DeclKind::Type && def.is(DeclFlags::LITERAL)
}
