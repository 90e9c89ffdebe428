//! Finds the keys that an edit changes.
//!
//! Another file learns of this one only by looking up a name, and then reads what that binding leads to. So each name
//! gets a fingerprint of all that can be reached from its bindings without another look-up. Positions, numbering and
//! code that no binding leads to, such as most of a function's body, are not part of it.

use std::hash::{Hash, Hasher};

use codegraph_facts::{Binding, DeclFlags, DeclId, Expr, ExprId, Facts, List, Text};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use crate::keys::{Realm, for_each_shared_binding, whole_file_keys};
use crate::{Key, Rules};

/// The keys whose look-ups may give something else now that a file has changed, appeared or gone, ascending.
pub fn changed_keys(rules: &Rules, path: &str, old: Option<Facts<'_>>, new: Option<Facts<'_>>) -> Vec<Key> {
    let [old, new] = [old, new].map(|facts| facts.map(|facts| fingerprints(rules, path, facts)).unwrap_or_default());
    let mut keys: Vec<Key> = old.keys().chain(new.keys()).copied().filter(|key| old.get(key) != new.get(key)).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

fn fingerprints(rules: &Rules, path: &str, facts: Facts<'_>) -> FxHashMap<Key, u64> {
    let mut prints: FxHashMap<Key, u64> = FxHashMap::default();
    let mut add = |key: Key, print: u64| {
        let entry = prints.entry(key).or_default();
        *entry = entry.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ print;
    };
    let mut tracer = Tracer::new(facts);
    let whole = tracer.whole_file();
    for key in whole_file_keys(rules, path, facts) {
        add(key, whole);
    }
    let realm = Realm::file(path);
    for scope in facts.decl_ids() {
        for binding in facts.bindings(scope) {
            add(realm.key(facts.name(binding.name)), tracer.binding(scope, binding));
        }
    }
    for_each_shared_binding(rules, path, facts, |realm, scope, binding| {
        add(realm.key(facts.name(binding.name)), tracer.binding(scope, binding));
    });
    prints
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Decl(DeclId),
    Expr(ExprId),
}

/// Writes out what an item leads to. An item seen before is written as its number, so cycles end.
struct Tracer<'a> {
    facts: Facts<'a>,
    /// Each declaration's place among those of the same scope, kind and name.
    places: Vec<u32>,
    seen: FxHashMap<Item, usize>,
    pending: Vec<Item>,
    hasher: Xxh3Default,
}

impl<'a> Tracer<'a> {
    fn new(facts: Facts<'a>) -> Self {
        let mut counts = FxHashMap::default();
        let places = facts.decl_ids().map(|id| facts.decl(id)).map(|decl| {
            *counts.entry((decl.parent, decl.name, decl.kind() as u8)).and_modify(|count| *count += 1).or_insert(0)
        });
        let (seen, pending, hasher) = Default::default();
        Self { facts, places: places.collect(), seen, pending, hasher }
    }

    fn whole_file(&mut self) -> u64 {
        self.facts.settings().for_each(|setting| setting.hash(&mut self.hasher));
        self.item(Item::Decl(DeclId::FILE));
        self.finish()
    }

    fn binding(&mut self, scope: DeclId, binding: &Binding) -> u64 {
        (self.facts.text(binding.name), binding.space, binding.flags.bits()).hash(&mut self.hasher);
        self.item(Item::Decl(scope));
        self.item(Item::Expr(binding.value));
        self.item(Item::Expr(binding.wrapper));
        self.finish()
    }

    fn finish(&mut self) -> u64 {
        while let Some(item) = self.pending.pop() {
            match item {
                Item::Decl(id) => self.decl(id),
                Item::Expr(id) => self.expr(id),
            }
        }
        self.seen.clear();
        let print = self.hasher.finish();
        self.hasher.reset();
        print
    }

    fn item(&mut self, item: Item) {
        let next = self.seen.len();
        let number = *self.seen.entry(item).or_insert_with(|| {
            self.pending.push(item);
            next
        });
        self.hasher.write_usize(number);
    }

    fn text(&mut self, text: Text) {
        self.facts.text(text).hash(&mut self.hasher);
    }

    fn list(&mut self, list: List) {
        self.hasher.write_usize(self.facts.list(list).len());
        self.facts.list(list).for_each(|item| self.item(Item::Expr(item)));
    }

    fn decl(&mut self, id: DeclId) {
        let (facts, decl) = (self.facts, self.facts.decl(id));
        (decl.kind() as u8, { decl.flags }.bits(), decl.required, self.places.get(id.index())).hash(&mut self.hasher);
        self.text(decl.name);
        // An edge to this declaration names it by what makes up its symbol's id.
        if let Some(symbol) = facts.symbols().get(decl.symbol.index()) {
            (facts.qualified_name(decl.symbol), symbol.kind(), symbol.ordinal).hash(&mut self.hasher);
        }
        // The members of an interface are the one thing that is listed, and not asked for by name.
        if decl.is(DeclFlags::INTERFACE) {
            facts.bindings(id).iter().for_each(|binding| self.text(binding.name));
        }
        self.item(Item::Decl(decl.parent));
        self.item(Item::Expr(decl.value));
        for list in [decl.params, decl.generics, decl.bases] {
            self.list(list);
        }
    }

    fn expr(&mut self, id: ExprId) {
        let expr = self.facts.expr(id);
        std::mem::discriminant(&expr).hash(&mut self.hasher);
        let (mut text, mut decl, mut operand, mut list, mut number) = (Text::EMPTY, None, None, List::EMPTY, 0);
        match expr {
            Expr::Unknown | Expr::Null => {}
            Expr::Builtin(name, arguments) => (text, list) = (name, arguments),
            Expr::Name(name, scope, space) => (text, decl, number) = (name, Some(scope), space.bits().into()),
            Expr::Member(of, name, space) => (text, operand, number) = (name, Some(of), space.bits().into()),
            Expr::Module(name) => text = name,
            Expr::Decl(id) | Expr::This(id) | Expr::Super(id) => decl = Some(id),
            Expr::Generic(id, index) => (decl, number) = (Some(id), index),
            Expr::Call(of, items) | Expr::Construct(of, items) | Expr::Apply(of, items) => {
                (operand, list) = (Some(of), items);
            }
            Expr::Instance(of) | Expr::TypeOf(of) | Expr::Index(of) | Expr::Element(of) => operand = Some(of),
            Expr::Await(of) | Expr::Unwrap(of) | Expr::Inferred(of) | Expr::Spread(of) => operand = Some(of),
            Expr::Tuple(items) | Expr::Either(items) | Expr::Both(items) => list = items,
            Expr::Payload(items, index) => (list, number) = (items, index),
            Expr::Part(of, index) | Expr::Expected(of, index) | Expr::Parameter(of, index) => {
                (operand, number) = (Some(of), index);
            }
            Expr::Named(name, of) => (text, operand) = (name, Some(of)),
            Expr::Read(of) => operand = Some(of),
            Expr::Or(first, second) | Expr::Extending(first, second) => {
                self.item(Item::Expr(first));
                operand = Some(second);
            }
        }
        self.hasher.write_u32(number);
        self.text(text);
        self.list(list);
        decl.map(Item::Decl).into_iter().chain(operand.map(Item::Expr)).for_each(|item| self.item(item));
    }
}
