//! Collects facts and lays them out as one buffer.

use hashbrown::HashTable;
use zerocopy::IntoBytes;

use crate::expr::StoredExpr;
use crate::reader::{Header, SECTIONS, Word};
use crate::{
    Binding, BindingFlags, Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, FileFlags, List, Name, Reference, Setting,
};
use crate::{Space, Symbol, Text, Wire};

/// The tables of one file while they grow. It starts with the empty text, the unknown expression and the file's scope.
pub struct FactsBuilder {
    pub flags: FileFlags,
    pub symbols: Vec<Symbol>,
    pub references: Vec<Reference>,
    pub decls: Vec<Decl>,
    pub terms: Vec<u8>,
    pub wires: Vec<Wire>,
    /// Holds for all that is declared and bound while it is set.
    pub condition: Condition,
    pub(crate) bindings: Vec<(DeclId, Binding)>,
    pub(crate) exprs: Vec<StoredExpr>,
    pub(crate) lists: Vec<Word>,
    pub(crate) settings: Vec<Setting>,
    pub(crate) text: String,
    pub(crate) text_ends: Vec<Word>,
    interned: HashTable<(u32, Text)>,
}

/// What is known of the settings under which code is compiled.
#[derive(Clone, Copy, Default)]
pub struct Condition {
    pub unlikely: bool,
    pub wrapper: ExprId,
}

impl Default for FactsBuilder {
    fn default() -> Self {
        Self {
            flags: FileFlags::empty(),
            symbols: Vec::new(),
            references: Vec::new(),
            decls: vec![Decl::new(DeclKind::Module, Text::EMPTY, DeclId::FILE)],
            terms: Vec::new(),
            wires: Vec::new(),
            condition: Condition::default(),
            bindings: Vec::new(),
            exprs: vec![StoredExpr::encode(Expr::Unknown)],
            lists: vec![Word::ZERO],
            settings: Vec::new(),
            text: String::new(),
            text_ends: vec![Word::ZERO],
            interned: HashTable::with_capacity(200),
        }
    }
}

/// The table takes its tags from the top bits.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl FactsBuilder {
    /// Gives equal names one id.
    pub fn intern(&mut self, text: &str) -> Text {
        let name = Name::new(text);
        self.find(name).unwrap_or_else(|| {
            let id = self.prose(text);
            self.interned.insert_unique(widen(name.hash), (name.hash, id), |&(hash, _)| widen(hash));
            id
        })
    }

    /// The id of a name, if the file has it.
    #[inline]
    pub fn find(&self, name: Name<'_>) -> Option<Text> {
        let is_same = |&(hash, id): &(u32, Text)| hash == name.hash && self.text(id) == name.text;
        self.interned.find(widen(name.hash), is_same).map(|entry| entry.1)
    }

    /// Stores text that is never compared, such as a signature.
    pub fn prose(&mut self, text: &str) -> Text {
        if text.is_empty() {
            return Text::EMPTY;
        }
        self.text.push_str(text);
        self.text_ends.push(Word::new(self.text.len() as u32));
        Text::at(self.text_ends.len() - 1)
    }

    /// Takes back this text, which is not interned, and all later ones.
    pub fn forget_from(&mut self, first: Text) {
        self.text_ends.truncate(first.index().max(1));
        self.text.truncate(self.text_ends.last().map_or(0, |end| end.get() as usize));
    }

    pub fn text(&self, id: Text) -> &str {
        let end_of = |index: usize| self.text_ends[index].get() as usize;
        &self.text[end_of(id.index().saturating_sub(1))..end_of(id.index())]
    }

    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(StoredExpr::encode(expr));
        ExprId::at(self.exprs.len() - 1)
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs[id.index()].decode()
    }

    /// Fills in an expression whose id was needed before its parts were known.
    pub fn replace(&mut self, id: ExprId, expr: Expr) {
        assert!(id.is_known(), "the unknown expression is shared");
        self.exprs[id.index()] = StoredExpr::encode(expr);
    }

    pub fn list(&mut self, items: &[ExprId]) -> List {
        if items.is_empty() {
            return List::EMPTY;
        }
        let id = List::at(self.lists.len());
        self.lists.push(Word::new(items.len() as u32));
        self.lists.extend(items.iter().map(|item| Word::new(item.0)));
        id
    }

    pub fn items(&self, id: List) -> impl ExactSizeIterator<Item = ExprId> {
        self.lists[id.index() + 1..][..self.lists[id.index()].get() as usize].iter().map(|word| ExprId(word.get()))
    }

    pub fn declare(&mut self, mut decl: Decl) -> DeclId {
        if self.condition.unlikely {
            decl.flags = { decl.flags } | DeclFlags::UNLIKELY;
        }
        self.decls.push(decl);
        DeclId::at(self.decls.len() - 1)
    }

    pub fn bind(&mut self, scope: DeclId, name: Text, value: ExprId, space: Space, flags: BindingFlags) {
        let (hash, wrapper) = (Name::new(self.text(name)).hash, self.condition.wrapper);
        let flags = if self.condition.unlikely { flags | BindingFlags::UNLIKELY } else { flags };
        self.bindings.push((scope, Binding { hash, name, value, wrapper, space, flags }));
    }

    /// Whether any scope binds this name so far.
    pub fn is_bound(&self, name: Text) -> bool {
        self.bindings.iter().any(|(_, binding)| { binding.name } == name)
    }

    /// How many bindings there are so far.
    pub fn binding_count(&self) -> usize {
        self.bindings.len()
    }

    /// Binds in `to` as well what `from` has bound since there were `count` bindings.
    pub fn share_bindings(&mut self, count: usize, from: DeclId, to: DeclId) {
        for index in count..self.bindings.len() {
            let (scope, binding) = self.bindings[index];
            self.bindings.extend((scope == from).then_some((to, binding)));
        }
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let setting = Setting { key: self.intern(key), value: self.intern(value) };
        self.settings.push(setting);
    }

    /// The buffer that [`Facts::read`](crate::Facts::read) reads.
    pub fn finish(mut self) -> Vec<u8> {
        self.bindings.sort_by_key(|&(scope, binding)| (scope, binding.hash));
        let mut next = 0;
        for (index, decl) in self.decls.iter_mut().enumerate() {
            decl.first_binding = next as u32;
            next += self.bindings[next..].iter().take_while(|(scope, _)| scope.index() == index).count();
        }
        let bindings: Vec<Binding> = self.bindings.iter().map(|&(_, binding)| binding).collect();
        let sections: [&[u8]; SECTIONS] = [
            self.symbols.as_bytes(),
            self.references.as_bytes(),
            self.decls.as_bytes(),
            bindings.as_bytes(),
            self.exprs.as_bytes(),
            self.lists.as_bytes(),
            self.settings.as_bytes(),
            self.text_ends.as_bytes(),
            self.text.as_bytes(),
            &self.terms,
            self.wires.as_bytes(),
        ];
        let header = Header { flags: self.flags, lengths: sections.map(|section| section.len() as u32) };
        [&[header.as_bytes()], &sections[..]].concat().concat()
    }
}
