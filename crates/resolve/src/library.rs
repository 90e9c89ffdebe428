//! A language's standard library, as far as it hands the project's own types back.
//!
//! It is written as a table and read into ordinary facts, so the evaluator treats it like any file:
//!
//! ```text
//! type Vec VecDeque<T>: Iterable<T>        names that share one type; its supertypes
//!   pop first last -> Option<T>            methods that share a signature, with any arguments
//!   map<U>(fn(T) -> U) -> Vec<U>           parameters, where closures or results depend on them
//!   length: int                            a field
//!   Item = T                               an associated type
//! interface Iterable<T>                    a type that others may have as a supertype without the table saying so
//! Some<T>(T) -> Option<T>                  a function
//! Optional<T> = T                          an alias
//! extend<T>[List<T>]                       extension functions of a type, on the lines below
//! ```
//!
//! A type is a name with arguments, `Self`, `?` for an unknown one, `(A, B)`, `A | B`, `fn(A) -> B`, `fn[Receiver]()` or `typeof A`.
//! `each A`, `await A`, `result A` and `new A` are what iterating, awaiting, calling and constructing an `A` gives.
//! A name that the table lacks is a foreign type.

use std::sync::OnceLock;

use codegraph_facts::{BindingFlags, Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, Facts, FactsBuilder, Space};

pub struct Library {
    table: &'static str,
    facts: OnceLock<Vec<u8>>,
}

impl Library {
    pub const fn new(table: &'static str) -> Self {
        Self { table, facts: OnceLock::new() }
    }

    /// # Panics
    ///
    /// If the table is malformed.
    pub fn facts(&self) -> Facts<'_> {
        Facts::read(self.facts.get_or_init(|| read(self.table))).expect("just built")
    }
}

fn read(table: &'static str) -> Vec<u8> {
    let mut reader = Reader { facts: FactsBuilder::default(), rest: "", owner: DeclId::FILE, generics: Vec::new() };
    for line in table.lines().filter(|line| !line.trim_start().starts_with('#') && !line.trim().is_empty()) {
        if !line.starts_with(' ') {
            reader.owner = DeclId::FILE;
        }
        let owner = reader.owner;
        reader.generics.retain(|generic| generic.1 == owner);
        reader.rest = line;
        reader.line();
        assert!(reader.rest.trim().is_empty(), "cannot read `{}` in the library line `{line}`", reader.rest);
    }
    reader.facts.finish()
}

struct Reader {
    facts: FactsBuilder,
    rest: &'static str,
    /// The type whose members are being read.
    owner: DeclId,
    generics: Vec<(&'static str, DeclId, u32)>,
}

impl Reader {
    fn line(&mut self) {
        let scope = self.owner;
        let is_interface = scope == DeclId::FILE && self.eat("interface ");
        let is_type = is_interface || scope == DeclId::FILE && self.eat("type ");
        let names: Vec<&str> = std::iter::from_fn(|| self.word()).collect();
        let name = self.facts.intern(names.first().unwrap_or(&""));
        let id = self.facts.declare(Decl::new(DeclKind::Function, name, scope));
        let mut decl = self.facts.decls[id.index()];
        if self.eat("<") {
            let bounds = self.sequence(">", |reader, index| {
                let name = reader.word().unwrap_or_default();
                reader.generics.push((name, id, index));
                if reader.eat(":") { reader.value() } else { ExprId::UNKNOWN }
            });
            decl.generics = self.facts.list(&bounds);
        }
        let mut space = Space::FUNCTION;
        let outer = self.facts.decls[scope.index()];
        if scope == DeclId::FILE && names == ["extend"] {
            self.owner = id;
            self.signature(&mut decl);
            return self.facts.decls[id.index()] = decl;
        } else if outer.kind() == DeclKind::Function {
            self.signature(&mut decl);
            decl.bases = outer.bases;
            self.facts.decls[id.index()] = decl;
            let value = self.facts.add(Expr::Decl(id));
            for name in names {
                let text = self.facts.intern(&[Decl::EXTENDING, name].concat());
                self.facts.bind(DeclId::FILE, text, value, space, BindingFlags::empty());
            }
            return;
        } else if is_type {
            self.owner = id;
            decl.set_kind(DeclKind::Type);
            decl.flags = if is_interface { DeclFlags::INTERFACE } else { DeclFlags::empty() };
            let bases = if self.eat(":") { self.sequence("", |reader, _| reader.value()) } else { Vec::new() };
            (decl.bases, space) = (self.facts.list(&bases), Space::ANY);
        } else if self.eat("=") {
            decl.set_kind(DeclKind::Alias);
            (decl.value, space) = (self.value(), if scope == DeclId::FILE { Space::ANY } else { Space::TYPE });
        } else if self.eat(":") {
            decl.set_kind(DeclKind::Variable);
            (decl.value, space) = (self.value(), Space::VALUE | Space::FIELD);
        } else {
            self.signature(&mut decl);
        }
        self.facts.decls[id.index()] = decl;
        let value = self.facts.add(Expr::Decl(id));
        for name in names {
            let (text, is_role) = (self.facts.intern(name), name.starts_with('@'));
            self.facts.bind(scope, text, value, if is_role { Space::FUNCTION } else { space }, BindingFlags::empty());
        }
    }

    fn signature(&mut self, decl: &mut Decl) {
        if self.eat("[") {
            let receiver = self.sequence("]", |reader, _| reader.value());
            decl.bases = self.facts.list(&receiver);
        }
        if self.eat("(") {
            let params = self.sequence(")", |reader, _| reader.value());
            decl.params = self.facts.list(&params);
            decl.required = params.len() as u8;
        } else {
            decl.flags = DeclFlags::VARIADIC;
        }
        decl.value = if self.eat("->") { self.value() } else { self.facts.add(Expr::Null) };
    }

    fn value(&mut self) -> ExprId {
        let mut alternatives = vec![self.alternative()];
        while self.eat("|") {
            alternatives.push(self.alternative());
        }
        if let [only] = alternatives[..] {
            return only;
        }
        let list = self.facts.list(&alternatives);
        self.facts.add(Expr::Either(list))
    }

    fn alternative(&mut self) -> ExprId {
        if self.eat("(") {
            let parts = self.sequence(")", |reader, _| reader.value());
            let list = self.facts.list(&parts);
            return self.facts.add(Expr::Tuple(list));
        }
        let expr = match self.word() {
            None if self.eat("?") => return ExprId::UNKNOWN,
            None => panic!("a type is missing before `{}`", self.rest),
            Some("Self") => Expr::This(self.owner),
            Some("typeof") => Expr::TypeOf(self.alternative()),
            Some("each") => Expr::Element(self.alternative()),
            Some("result") => Expr::Parameter(self.alternative(), Expr::RESULT),
            Some("new") => Expr::Instance(self.alternative()),
            Some("await") => Expr::Await(self.alternative()),
            Some("fn") => {
                let mut decl = Decl::new(DeclKind::Function, Default::default(), DeclId::FILE);
                self.signature(&mut decl);
                Expr::Decl(self.facts.declare(decl))
            }
            Some(name) => match self.generics.iter().rfind(|generic| generic.0 == name) {
                Some(&(_, owner, index)) => Expr::Instance(self.facts.add(Expr::Generic(owner, index))),
                None => {
                    let arguments = if self.eat("<") { self.sequence(">", |reader, _| reader.value()) } else { vec![] };
                    Expr::Builtin(self.facts.intern(name), self.facts.list(&arguments))
                }
            },
        };
        self.facts.add(expr)
    }

    fn sequence(&mut self, close: &str, mut item: impl FnMut(&mut Self, u32) -> ExprId) -> Vec<ExprId> {
        let mut items = Vec::new();
        if close.is_empty() || !self.eat(close) {
            while items.is_empty() || self.eat(",") {
                items.push(item(self, items.len() as u32));
            }
            assert!(self.eat(close), "`{close}` is missing before `{}`", self.rest);
        }
        items
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> Option<&'static str> {
        let rest = self.rest.trim_start();
        // A name may end with `?`, which alone is the unknown type.
        let is_part = |&(at, c): &(usize, char)| c.is_ascii_alphanumeric() || "_@!".contains(c) || c == '?' && at > 0;
        let length = rest.char_indices().take_while(is_part).count();
        self.rest = &rest[length..];
        (length > 0).then(|| &rest[..length])
    }
}
