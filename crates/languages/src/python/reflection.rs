//! Strings that name an attribute: in `getattr` and its kin, in a test's patches, and in `__slots__`.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{EdgeKind, Expr, ExprId, Space};

use super::annotations::last_name;
use crate::shared::text::is_word_char;

/// Refers to what a call selects by name. `first` is the value of its first argument.
pub fn selected(w: &mut Walker<'_>, function: Node<'_>, arguments: Node<'_>, first: ExprId) {
    let text = function.text();
    // Nearly all calls end here.
    if !["attr", "patch", "patch.object", "patch.dict", ".spy", "vars", "dir", "getmembers", "attribute__"]
        .iter()
        .any(|end| text.ends_with(end))
    {
        return;
    }
    let mut strings = arguments.children().map(plain_string);
    match (last_name(function), strings.next().flatten(), strings.next().flatten()) {
        ("patch" | "dict" | "setattr" | "delattr", Some(path), _) => dotted(w, path),
        ("getattr" | "hasattr" | "setattr" | "delattr" | "object" | "spy", None, Some(name)) => member(w, first, name),
        // Any attribute may be meant, unless the name is put together from some text.
        ("getattr" | "hasattr" | "setattr" | "vars" | "dir" | "getmembers" | "__getattribute__", None, None)
            if first.is_known()
                && !arguments
                    .children()
                    .nth(1)
                    .is_some_and(|it| it.text().contains(['"', '\'']) && !it.is("subscript")) =>
        {
            let name = w.facts.intern("__dict__");
            let all = w.add(Expr::Member(first, name, Space::ANY));
            w.refer_at(EdgeKind::References, name, arguments.range().start, all);
        }
        _ => {}
    }
}

/// Refers to the attributes that a class lists for the language itself.
pub fn listed(w: &mut Walker<'_>, name: Node<'_>, list: Option<Node<'_>>) {
    if matches!(name.text(), "__slots__" | "__match_args__") {
        let this = w.this();
        let items = list.into_iter().flat_map(|list| list.children().chain([list]));
        items.filter_map(plain_string).for_each(|name| member(w, this, name));
    }
}

/// The text of a string that has neither escapes nor placeholders.
pub fn plain_string(node: Node<'_>) -> Option<Node<'_>> {
    let content = Some(node).filter(|it| it.is("string") && !it.has("interpolation"))?.child("string_content")?;
    (!content.text().contains('\\')).then_some(content)
}

fn member(w: &mut Walker<'_>, object: ExprId, name: Node<'_>) {
    if name.text().chars().all(is_word_char) && !name.text().ends_with("__") {
        w.member(object, name, Space::ANY);
    }
}

/// As in `patch("shop.till.settle")`, which imports the first part.
fn dotted(w: &mut Walker<'_>, path: Node<'_>) {
    let is_name = |part: &str| !part.is_empty() && part.chars().all(is_word_char);
    let Some((top, rest)) = path.text().split_once('.').filter(|_| path.text().split('.').all(is_name)) else { return };
    let (mut value, mut at) = (w.module(top), path.range().start + top.len() + 1);
    for part in rest.split('.') {
        value = w.member_at(value, part, at, Space::ANY);
        at += part.len() + 1;
    }
}
