//! Variables, and the tables that serve as modules and classes. A table has the members that are assigned to it.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclFlags, DeclId, DeclKind, Expr, ExprId, NodeKind, Space, SymbolFlags};

use super::{expressions, modules, types};
use crate::shared::text::is_shouted;
use crate::shared::{names, packages};

/// Larger tables are data, and their entries are not worth a declaration each.
const MAX_FIELDS: usize = 200;

fn new_table(w: &mut Walker<'_>) -> DeclId {
    let table = w.anonymous(DeclKind::Type);
    w.flag(table, DeclFlags::LITERAL);
    table
}

/// Where the members that are assigned through a path are bound.
#[derive(Clone, Copy)]
struct Holder {
    table: DeclId,
    /// The table itself, or the package of a global one.
    scope: DeclId,
}

/// The table that a path leads to. One that this file did not make gets a stand-in, through which the rest shows.
fn holder(w: &mut Walker<'_>, path: Node<'_>) -> Option<Holder> {
    let mut value = Some(path).filter(|path| path.is_path()).map(|path| w.quietly(|w| w.lower(path)))?;
    let whole = value;
    loop {
        value = match w.facts.expr(value) {
            Expr::Inferred(inner) => inner,
            Expr::Both(parts) => w.facts.items(parts).next()?,
            Expr::Decl(table) if w.decl(table).kind() == DeclKind::Type => return Some(held(w, table)),
            _ => break,
        };
    }
    let key = w.facts.intern(&format!("{}.", path.text()));
    let is_local = w.is_local(path, Space::TERM);
    if let Some(table) = w.defined(DeclId::FILE, key).filter(|_| !is_local) {
        return Some(held(w, table));
    }
    let table = new_table(w);
    let own = w.add(Expr::Decl(table));
    if is_local {
        let both = w.both(&[own, whole]);
        w.assign(path, ExprId::UNKNOWN, both);
        return Some(held(w, table));
    }
    w.remember(DeclId::FILE, key, table);
    let outer = match path.field("table") {
        Some(outer) => Some(holder(w, outer)?),
        None => None,
    };
    let name = w.facts.intern(path.field("field").unwrap_or(path).text());
    let variable = w.defined(outer.map_or(DeclId::FILE, |outer| outer.table), name);
    let is_global = outer.map_or(variable.is_none_or(|known| w.symbol_of(known).is(SymbolFlags::EXPORTED)), |outer| {
        outer.scope != outer.table
    });
    if is_global {
        packages::make_partial(w, table, path.text());
    }
    match variable.filter(|&known| w.decl(known).kind() == DeclKind::Variable) {
        Some(variable) => {
            let before = w.decl(variable).value;
            w.decl(variable).value = w.both(&[own, before]);
        }
        None => {
            w.facts.bind(outer.map_or(DeclId::FILE, |outer| outer.scope), name, own, Space::TERM, BindingFlags::WEAK)
        }
    }
    Some(held(w, table))
}

fn held(w: &mut Walker<'_>, table: DeclId) -> Holder {
    let shared = w.decl(table).value;
    Holder { table, scope: if let Expr::Decl(shared) = w.facts.expr(shared) { shared } else { table } }
}

/// Lets the methods of a class see the fields of the table that its constructor makes.
pub fn lend_fields(w: &mut Walker<'_>, class: Option<Node<'_>>, object: ExprId) {
    let class = class.filter(|name| name.is("identifier") && w.in_function()).and_then(|name| holder(w, name));
    if let Some(class) = class.filter(|class| { w.decl(class.table).bases }.is_empty()) {
        w.decl(class.table).bases = w.facts.list(&[object]);
    }
}

fn add_member(w: &mut Walker<'_>, holder: Holder, decl: DeclId, name: &str, flags: BindingFlags) {
    let (text, value) = (w.facts.intern(name), w.add(Expr::Decl(decl)));
    w.facts.bind(holder.scope, text, value, Space::TERM, flags);
    if w.defined(holder.table, text).is_none() {
        w.remember(holder.table, text, decl);
    }
}

/// Binds a definition under a plain name. A global belongs to the file wherever it is assigned.
fn bind(w: &mut Walker<'_>, decl: DeclId, is_local: bool) {
    let (name, value) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
    w.mark(decl, SymbolFlags::EXPORTED, !is_local);
    if is_local {
        w.bind(name, value, Space::TERM, BindingFlags::PRIVATE);
    } else {
        w.facts.bind(DeclId::FILE, name, value, Space::TERM, BindingFlags::empty());
    }
}

/// Whether a name has been declared with `local`.
fn is_declared(w: &mut Walker<'_>, name: Node<'_>) -> bool {
    let text = w.facts.intern(name.text());
    w.is_local(name, Space::TERM)
        || w.defined(DeclId::FILE, text).is_some_and(|known| !w.symbol_of(known).is(SymbolFlags::EXPORTED))
}

pub fn function(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    node.field("name").map_or(ExprId::UNKNOWN, |target| define_function(w, target, node, node, node.has("local")))
}

fn define_function(
    w: &mut Walker<'_>,
    target: Node<'_>,
    statement: Node<'_>,
    code: Node<'_>,
    is_local: bool,
) -> ExprId {
    let (path, name) = (target.field("table"), target.field("field").or(target.field("method")).unwrap_or(target));
    let (owner, is_method) = (path.and_then(|path| holder(w, path)), target.is("method_index_expression"));
    let is_local = is_local || path.is_none() && is_declared(w, name);
    let decl = w.define(if is_method { NodeKind::Method } else { NodeKind::Function }, name, statement);
    match (path, owner) {
        (Some(path), Some(owner)) => {
            w.symbol_of(decl).qualifier = w.facts.intern(&path.text().replace('.', "::"));
            w.mark(decl, SymbolFlags::EXPORTED, true);
            let (scope, text) = (w.scope(), w.decl(decl).name);
            w.forget(scope, text, decl);
            add_member(w, owner, decl, name.text(), BindingFlags::empty());
        }
        (None, _) => bind(w, decl, is_local),
        _ => _ = w.lower(path),
    }
    let receiver = path.filter(|_| owner.is_some()).map_or(ExprId::UNKNOWN, |path| w.quietly(|w| w.lower(path)));
    let table = owner.map_or(ExprId::UNKNOWN, |owner| w.add(Expr::Decl(owner.table)));
    let receiver = w.both(&[table, receiver]);
    w.within(decl, |w| expressions::body(w, code, receiver, is_method));
    w.add(Expr::Decl(decl))
}

pub fn assignment(w: &mut Walker<'_>, statement: Node<'_>) -> ExprId {
    let (node, is_local) = (statement.child("assignment_statement").unwrap_or(statement), statement.has("local"));
    let mut values = node.child("expression_list").into_iter().flat_map(Node::children);
    for target in node.child("variable_list").into_iter().flat_map(|list| list.fields("name")) {
        match values.next() {
            Some(code) if code.is("function_definition") && !target.is("bracket_index_expression") => {
                define_function(w, target, statement, code, is_local);
            }
            value if target.is("identifier") => variable(w, target, statement, value, is_local),
            value => field(w, target, statement, value),
        }
    }
    w.lower_each(values);
    ExprId::UNKNOWN
}

fn variable(w: &mut Walker<'_>, name: Node<'_>, statement: Node<'_>, value: Option<Node<'_>>, is_local: bool) {
    let written = name.next().filter(|next| !matches!(next.field_name(), "name" | "attribute"));
    let declared = types::written(w, written);
    if w.in_function() || w.is_local(name, Space::TERM) {
        let value = w.lower(value);
        let value = w.both(&[value, declared]);
        return if is_local {
            w.declare(name, ExprId::UNKNOWN, value, Space::TERM)
        } else {
            w.assign(name, ExprId::UNKNOWN, value)
        };
    }
    value.inspect(|&value| modules::note_object(w, name, value));
    let (text, is_local) = (w.facts.intern(name.text()), is_local || is_declared(w, name));
    // `local print = print` is read before it is declared.
    let is_copy = value.is_some_and(|value| value.text() == name.text());
    let decl = match w.defined(DeclId::FILE, text).filter(|_| !statement.has("local")) {
        Some(earlier) => w.redefine(earlier),
        None => {
            w.define(if is_shouted(name.text()) { NodeKind::Constant } else { NodeKind::Variable }, name, statement)
        }
    };
    // What only names something of another module stands for that thing.
    let is_import = value.is_some_and(|value| value.text().starts_with("require") || value.is("dot_index_expression"));
    let held = if is_import { w.lower(value) } else { w.on_behalf_of(decl, |w| w.lower(value)) };
    let held = w.both(&[held, declared]);
    w.initialize(decl, ExprId::UNKNOWN, held);
    match () {
        () if is_import && is_local => w.bind(text, held, Space::TERM, BindingFlags::PRIVATE),
        () if is_copy || value.is_none() => {}
        () => bind(w, decl, is_local),
    }
}

fn field(w: &mut Walker<'_>, target: Node<'_>, statement: Node<'_>, value: Option<Node<'_>>) {
    let (path, name) = (target.field("table"), target.field("field").filter(|_| target.is("dot_index_expression")));
    // Inside a function, only the receiver's fields are worth following.
    let is_followed = !w.in_function() || path.is_some_and(|path| path.text() == "self");
    let Some((owner, name)) = path.filter(|_| is_followed && name.is_some()).and_then(|path| holder(w, path)).zip(name)
    else {
        w.lower_each([target].into_iter().chain(value));
        return;
    };
    let text = w.facts.intern(name.text());
    let decl = if w.in_function() || name.text().starts_with("__") {
        w.hidden(DeclKind::Variable, text)
    } else {
        let decl = w.define(NodeKind::Field, name, statement);
        w.symbol_of(decl).qualifier = w.facts.intern(&path.map_or("", Node::text).replace('.', "::"));
        w.forget(w.scope(), text, decl);
        decl
    };
    let held = w.on_behalf_of(decl, |w| w.lower(value));
    w.initialize(decl, ExprId::UNKNOWN, held);
    add_member(w, owner, decl, name.text(), BindingFlags::WEAK);
}

pub fn constructor(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let table = new_table(w);
    let (holder, own, mut items) = (held(w, table), w.add(Expr::Decl(table)), Vec::new());
    for (index, entry) in node.children().enumerate() {
        let name =
            entry.field("name").filter(|name| name.is("identifier") && names::mark_before(w, *name) != Some('['));
        let (Some(name), Some(value)) = (name.filter(|_| index < MAX_FIELDS), entry.field("value")) else {
            w.lower(entry.field("name").filter(|_| name.is_none()));
            items.push(w.lower(entry.field("value")));
            continue;
        };
        let text = w.facts.intern(name.text());
        if value.is("function_definition") {
            let decl = w.define(NodeKind::Function, name, entry);
            w.forget(w.scope(), text, decl);
            add_member(w, holder, decl, name.text(), BindingFlags::empty());
            w.within(decl, |w| expressions::body(w, value, own, false));
        } else {
            let held = w.lower(value);
            let is_named = matches!(w.facts.expr(held), Expr::Name(..) | Expr::Member(..) | Expr::Decl(_));
            let decl = w.hidden(DeclKind::Variable, text);
            w.initialize(decl, ExprId::UNKNOWN, held);
            let member = if is_named { held } else { w.add(Expr::Decl(decl)) };
            w.facts.bind(table, text, member, Space::TERM, BindingFlags::empty());
        }
    }
    if items.is_empty() {
        return own;
    }
    let item = w.either(&items);
    let list = w.builtin("list", &[item]);
    w.both(&[own, list])
}
