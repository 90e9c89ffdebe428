//! Assignments. In JavaScript they also define things: fields, CommonJS exports and methods on a prototype.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, NodeKind, Space, SymbolFlags};

use super::{classes, functions, imports};

pub fn plain(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(left), right) = (node.field("left"), node.field("right")) else { return w.visit(node) };
    let target = w.lower(left);
    let value = w.lower_expecting(right, target);
    if left.is("identifier") && w.is_local(left, Space::VALUE) && !w.declared_type(left).is_known() {
        // A variable keeps the type that it starts with, unless it starts with none.
        let is_open = matches!(w.facts.expr(target), Expr::Null | Expr::Unknown | Expr::Either(_));
        if is_open && w.facts.expr(value) != Expr::Null {
            w.assign(left, ExprId::UNKNOWN, value);
        }
    }
    value
}

pub fn defining(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else { return w.visit(node) };
    if left.text() == "module.exports" {
        let value = imports::default_value(w, left, right, node);
        imports::export_whole(w, value);
        return value;
    }
    let (Some(object), Some(name)) = (left.field("object"), left.field("property")) else { return plain(w, node) };
    match (object.text(), object.text().strip_suffix(".prototype")) {
        ("exports" | "module.exports", _) => {
            let value = exported(w, name, right, node);
            imports::export_one(w, name.text(), value);
            value
        }
        ("this", _) if !w.is_local(object, Space::VALUE) => field(w, node, name),
        (owner, None) | (_, Some(owner))
            if object.is_path() && !owner.contains('.') && functions::is_function(right) =>
        {
            attach(w, owner, name, node)
        }
        (owner, None) | (_, Some(owner)) if right.is("assignment_expression") && object.is_path() => {
            // `a.x = a.y = function …` gives one method two names.
            let (value, owner) = (w.lower(right), w.facts.intern(owner));
            if let (Some(owner), Expr::Decl(_)) = (w.defined(w.scope(), owner), w.facts.expr(value)) {
                let holder = members_of(w, owner);
                w.bind_in(holder, name.text(), value, Space::TERM, BindingFlags::empty());
            }
            value
        }
        (_, None) if name.text() == "prototype" && right.is("object") => {
            let (members, owner) = (w.lower(right), w.facts.intern(object.text()));
            if let Some(class) = w.defined(w.scope(), owner).filter(|&class| w.decl(class).kind() == DeclKind::Type) {
                w.within(class, |w| w.base(members));
            }
            members
        }
        _ => plain(w, node),
    }
}

fn exported(w: &mut Walker<'_>, name: Node<'_>, value: Node<'_>, statement: Node<'_>) -> ExprId {
    let decl = match value.kind() {
        "identifier" | "member_expression" | "assignment_expression" | "unary_expression" => return w.lower(value),
        _ if functions::is_function(value) => w.define(NodeKind::Function, name, statement),
        "class" => w.define(NodeKind::Class, name, statement),
        _ => w.define(NodeKind::Variable, name, statement),
    };
    w.mark(decl, SymbolFlags::EXPORTED, true);
    match w.decl(decl).kind() {
        DeclKind::Function => functions::body(w, decl, value, ExprId::UNKNOWN),
        DeclKind::Type => classes::class_body(w, decl, value),
        _ => {
            let held = w.on_behalf_of(decl, |w| w.lower(value));
            w.initialize(decl, ExprId::UNKNOWN, held);
        }
    }
    w.add(Expr::Decl(decl))
}

fn field(w: &mut Walker<'_>, node: Node<'_>, name: Node<'_>) -> ExprId {
    let value = plain(w, node);
    if let Some(class) = w.enclosing_type().filter(|&class| w.decl(class).kind() == DeclKind::Type) {
        let text = w.facts.intern(name.text());
        // Binding a method to its object does not make it something else.
        if w.defined(class, text).is_none_or(|earlier| w.decl(earlier).kind() == DeclKind::Variable) {
            let decl = w.define_from_method(class, name, node);
            w.initialize(decl, ExprId::UNKNOWN, value);
            let field = w.add(Expr::Decl(decl));
            w.bind_in(class, name.text(), field, Space::TERM, BindingFlags::WEAK);
        }
    }
    value
}

/// Makes a function a method of the class or the object that it is assigned to.
fn attach(w: &mut Walker<'_>, owner: &str, name: Node<'_>, node: Node<'_>) -> ExprId {
    let text = w.facts.intern(owner);
    let Some(owner_decl) = w.defined(w.scope(), text) else { return plain(w, node) };
    let holder = members_of(w, owner_decl);
    let (extension, own) = (w.hidden(DeclKind::Extension, text), w.add(Expr::Decl(holder)));
    w.decl(extension).value = w.instance(own);
    w.within(extension, |w| {
        let decl = w.define(NodeKind::Method, name, node);
        w.flag(decl, DeclFlags::RECEIVER);
        node.field("right").inspect(|&function| functions::body(w, decl, function, ExprId::UNKNOWN));
        w.decl(decl).flags = { w.decl(decl).flags } - DeclFlags::RECEIVER;
        let method = w.add(Expr::Decl(decl));
        w.bind_in(holder, name.text(), method, Space::TERM, BindingFlags::empty());
        method
    })
}

/// The scope that holds what is assigned to something's properties.
fn members_of(w: &mut Walker<'_>, owner: DeclId) -> DeclId {
    let (decl, marker) = (*w.decl(owner), w.facts.intern("@members"));
    if decl.kind() == DeclKind::Type {
        return owner;
    }
    w.defined(owner, marker).unwrap_or_else(|| {
        let literal = w.hidden(DeclKind::Type, decl.name);
        w.flag(literal, DeclFlags::LITERAL);
        w.remember(owner, marker, literal);
        let own = w.add(Expr::Decl(literal));
        if decl.kind() == DeclKind::Variable {
            w.within(literal, |w| w.base(decl.value));
            w.decl(owner).value = own;
        } else {
            w.bind(decl.name, own, Space::TERM, BindingFlags::empty());
        }
        literal
    })
}

/// A function whose prototype is used is a class, and its body the constructor.
pub fn function_or_constructor(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let is_class = |name: &Node<'_>| {
        name.text().starts_with(char::is_uppercase)
            && node.field("body").is_some_and(|body| body.text().contains("this"))
            && (w.source().contains(&format!("{}.prototype", name.text())) || !node.text().contains("return"))
    };
    let Some(name) = node.field("name").filter(is_class) else { return functions::declaration(w, node) };
    let class = w.define(NodeKind::Class, name, node);
    imports::declare(w, class, Space::ANY, node);
    w.within(class, |w| {
        let constructor = w.anonymous(DeclKind::Function);
        w.bind_role(constructor, Decl::CONSTRUCTOR);
        functions::body(w, constructor, node, ExprId::UNKNOWN);
    });
    ExprId::UNKNOWN
}
