//! Luau's types, as far as they name a table.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{BindingFlags, DeclId, Expr, ExprId, NodeKind, Space};

use crate::c::tokens::blank;
use crate::shared::text::is_word_char;

/// A value of a Luau type, if that is a name. A type is bound apart from the variable that often has its name.
pub fn written(w: &mut Walker<'_>, node: Option<Node<'_>>) -> ExprId {
    let Some(node) = node else { return ExprId::UNKNOWN };
    let named = match (node.kind(), node.first(), node.last()) {
        ("identifier", ..) => w.name(node, Space::TYPE),
        ("field_type", Some(module), Some(name)) => {
            let module = w.lower(module);
            w.member(module, name, Space::TYPE)
        }
        ("generic_type" | "optional_type", first, _) => return written(w, first),
        _ => ExprId::UNKNOWN,
    };
    w.instance(named)
}

pub fn definition(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let Some(name) = node.field("name").map(|name| name.first().unwrap_or(name)) else { return ExprId::UNKNOWN };
    let decl = w.define(NodeKind::TypeAlias, name, node);
    let (text, alias) = (w.decl(decl).name, w.add(Expr::Decl(decl)));
    w.forget(w.scope(), text, decl);
    w.bind(text, alias, Space::TYPE, BindingFlags::PRIVATE);
    w.bind_in(DeclId::FILE, name.text(), alias, Space::EXPORT, BindingFlags::empty());
    // By convention a class's type has the name of its table.
    w.decl(decl).value = w.on_behalf_of(decl, |w| {
        let (stated, table) = (written(w, node.last()), w.peek(name.text(), Space::VALUE));
        if stated.is_known() { stated } else { w.unary(|table| Expr::Or(ExprId::UNKNOWN, table), table) }
    });
    ExprId::UNKNOWN
}

pub fn cast(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let sides = [w.lower(node.first()), written(w, node.last())];
    w.both(&sides)
}

/// The grammar knows no packs or defaults of type parameters. Of a type's definition, only a plain name is needed.
pub fn simplify(source: &str) -> Option<String> {
    let mut text = source.as_bytes().to_vec();
    for at in memchr::memmem::find_iter(source.as_bytes(), "...").filter(|&at| at > 0) {
        if source.as_bytes()[at - 1].is_ascii_alphanumeric() {
            blank(&mut text[at..at + 3]);
        }
    }
    let mut lines = source
        .split_inclusive('\n')
        .scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
        .peekable();
    while let Some((start, line)) = lines.next() {
        let Some(rest) = line.trim_start_matches("export ").strip_prefix("type ").filter(|_| line.contains('=')) else {
            continue;
        };
        let name_end = start + line.len() - rest.trim_start_matches(is_word_char).len();
        let mut end = start + line.len();
        while let Some((at, line)) =
            lines.next_if(|(_, line)| line.starts_with([' ', '\t', '}', ')', '>', '|', '&', '\r', '\n']))
        {
            end = at + line.len();
        }
        let target = source[name_end..end]
            .rsplit_once("= ")
            .map_or("", |(_, target)| target.split('<').next().unwrap_or(target).trim());
        let is_name = !target.is_empty() && target.chars().all(|c| is_word_char(c) || c == '.');
        let simple = format!("={}", if is_name && !source[name_end..end].contains('{') { target } else { "{}" });
        if name_end + simple.len() <= start + line.trim_ascii_end().len() {
            blank(&mut text[name_end..end]);
            text[name_end..name_end + simple.len()].copy_from_slice(simple.as_bytes());
        }
    }
    String::from_utf8(text).ok()
}
