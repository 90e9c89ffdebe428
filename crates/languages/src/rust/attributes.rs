//! Attributes: which items are tests, which are compiled under usual settings, and what they derive.

use codegraph_extract::{Node, Walker};
use codegraph_facts::{DeclId, EdgeKind, ExprId, Space, SymbolFlags};

use crate::shared::text::is_word_char;

/// Attributes that say nothing about who uses an item.
const INERT: &str = "allow warn deny forbid expect cfg cfg_attr doc inline cold must_use deprecated derive repr \
    track_caller non_exhaustive path macro_use macro_export rustfmt clippy default ignore should_panic";

/// The insides of the attributes above a node, with their offsets.
pub fn above(node: Node<'_>) -> impl Iterator<Item = (&str, usize)> {
    let attributes = node.before().take_while(|sibling| sibling.is("attribute_item"));
    attributes.filter_map(|item| Some((item.text().strip_prefix("#[")?.strip_suffix(']')?, item.range().start + 2)))
}

/// Lowers a list of items or statements, each under the conditions of its attributes. Gives the last one's value.
pub fn items(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    let (outer, mut value) = (w.facts.condition, ExprId::UNKNOWN);
    let expected = if node.is("block") { w.expected(node) } else { ExprId::UNKNOWN };
    for child in node.children() {
        if child.is("attribute_item") {
            w.facts.condition.unlikely |= rules_out(child.text());
            continue;
        }
        let own = w.lower_expecting(child, if child.next().is_none() { expected } else { ExprId::UNKNOWN });
        value = if child.text().ends_with(';') { ExprId::UNKNOWN } else { own };
        w.facts.condition = outer;
    }
    w.facts.condition = outer;
    value
}

/// Whether a text starts with a `cfg` that fails on Linux with all features, outside tests.
pub fn rules_out(attribute: &str) -> bool {
    attribute.strip_prefix("#[cfg(").is_some_and(|mut condition| !holds(&mut condition, 0))
}

fn holds(rest: &mut &str, depth: usize) -> bool {
    let text = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
    let (name, after) = text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()));
    if let Some(inside) = after.trim_start().strip_prefix('(').filter(|_| depth < 16) {
        *rest = inside;
        let mut values = Vec::new();
        while rest.trim_start_matches([' ', '\t', '\r', '\n', ',']).starts_with(is_word_char) {
            values.push(holds(rest, depth + 1));
        }
        *rest = rest.split_once(')').map_or("", |(_, after)| after);
        return match name {
            "not" => !values.contains(&true),
            "any" => values.contains(&true),
            _ => !values.contains(&false),
        };
    }
    let (value, after) = after.split_at(after.find([',', ')']).unwrap_or(after.len()));
    *rest = after;
    match name {
        "feature" | "unix" | "debug_assertions" | "target_has_atomic" => true,
        _ => {
            ["linux", "unix", "x86_64", "64", "little", "gnu", "unwind"].contains(&value.trim_matches([' ', '=', '"']))
        }
    }
}

/// Sets what an item's attributes say about it, and records the project's macros and traits among them.
pub fn apply(w: &mut Walker<'_>, decl: DeclId, node: Node<'_>) {
    for (text, offset) in above(node) {
        let path = &text[..text.find(|c| !is_word_char(c) && c != ':').unwrap_or(text.len())];
        let name = path.rsplit(':').next().unwrap_or(path);
        let is_test = matches!(name, "test" | "bench" | "rstest")
            || text.starts_with("cfg(test")
            || text.starts_with("cfg(all(test");
        w.mark(decl, SymbolFlags::TEST, is_test);
        if name == "derive" {
            for derived in text[path.len()..]
                .split(|c| !is_word_char(c) && c != ':')
                .filter(|name| !name.is_empty() && !name.contains(':'))
            {
                let (value, name) = (w.peek(derived, Space::TYPE), w.facts.intern(derived));
                let at = offset + (derived.as_ptr().addr() - text.as_ptr().addr());
                w.on_behalf_of(decl, |w| w.refer_at(EdgeKind::Implements, name, at, value));
            }
        } else if !is_test && !INERT.split(' ').any(|inert| Some(inert) == path.split(':').next()) {
            w.mark(decl, SymbolFlags::DECORATED, true);
            if name == path {
                let (value, name) = (w.peek(name, Space::TERM), w.facts.intern(name));
                w.on_behalf_of(decl, |w| w.refer_at(EdgeKind::Decorates, name, offset, value));
            }
        }
    }
}
