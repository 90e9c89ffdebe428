//! Builds the scopes in which a file offers its symbols to other languages.

use codegraph_facts::{
    BindingFlags, Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, FactsBuilder, Space, SymbolId, Text, Wire,
};

/// The scope of each bridge so far.
#[derive(Default)]
pub struct Offers(Vec<DeclId>);

impl Offers {
    pub fn scope(&mut self, facts: &mut FactsBuilder, bridge: &str) -> DeclId {
        let name = facts.intern(bridge);
        self.0.iter().copied().find(|scope| { facts.decls[scope.index()].name } == name).unwrap_or_else(|| {
            self.0.push(facts.declare(Decl::new(DeclKind::Module, name, DeclId::FILE)));
            self.0[self.0.len() - 1]
        })
    }

    /// `result` is a value of a class that is offered too, or unknown.
    pub fn function(&mut self, facts: &mut FactsBuilder, bridge: &str, name: &str, symbol: SymbolId, result: ExprId) {
        let scope = self.scope(facts, bridge);
        Self::member(facts, scope, name, symbol, result);
    }

    pub fn member(facts: &mut FactsBuilder, scope: DeclId, name: &str, symbol: SymbolId, result: ExprId) -> DeclId {
        let decl = declare(facts, DeclKind::Function, scope, name, symbol);
        (facts.decls[decl.index()].value, facts.decls[decl.index()].flags) = (result, DeclFlags::VARIADIC);
        decl
    }

    pub fn class(&mut self, facts: &mut FactsBuilder, bridge: &str, name: &str, symbol: SymbolId) -> DeclId {
        let scope = self.scope(facts, bridge);
        declare(facts, DeclKind::Type, scope, name, symbol)
    }

    /// Makes an import of this name lead to the bridge.
    pub fn module(&mut self, facts: &mut FactsBuilder, bridge: &str, name: &str) {
        let scope = self.scope(facts, bridge);
        declare(facts, DeclKind::Variable, scope, &[Wire::MODULE, name].concat(), SymbolId::NONE);
    }

    pub fn finish(self, facts: &mut FactsBuilder) {
        for scope in self.0 {
            let name = facts.intern(Wire::ANY_OFFER);
            facts.bind(scope, name, ExprId::UNKNOWN, Space::ANY, BindingFlags::empty());
        }
    }
}

fn declare(facts: &mut FactsBuilder, kind: DeclKind, scope: DeclId, name: &str, symbol: SymbolId) -> DeclId {
    let name: Text = facts.intern(name);
    let mut decl = Decl::new(kind, name, scope);
    decl.symbol = symbol;
    let decl = facts.declare(decl);
    let value = facts.add(Expr::Decl(decl));
    facts.bind(scope, name, value, Space::ANY, BindingFlags::empty());
    decl
}
