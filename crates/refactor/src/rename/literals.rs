//! What becomes of a string, as far as the code around it shows.

use crate::words::is_in;
use codegraph_navigate::{Document, ancestors, children, descendants, is_word_char, locals};
use tree_sitter::Node;

/// Python's ways to reach an attribute or a global by a name that is not written out.
const LOOK_UPS: &str = "getattr hasattr setattr delattr attrgetter methodcaller";
const NAMESPACES: [&str; 9] =
    ["getmembers(", "globals()", "locals()", "vars(", "__dict__", "exec(", "eval(", " dir(", "etattr__("];

/// They compare or keep a string, and do not take it for a key.
const KEEPERS: &str = "toBe toEqual toStrictEqual toContain push unshift includes";

pub fn is_string(node: Node<'_>) -> bool {
    let is_text =
        |it: Node<'_>| ["string", "heredoc", "char_literal", "regex"].iter().any(|part| it.kind().contains(part));
    !node.kind().contains("identifier") && node.kind() != "regex_flags" && ancestors(node).take(2).any(is_text)
}

/// As in `describe("name", () => …)`, `expect(…, "name")` and `pytest.param(…, id="name")`.
pub fn is_test_title(document: &Document<'_>, literal: Node<'_>) -> bool {
    if keyword_of(document, literal).is_some_and(|it| is_in("id ids", it)) {
        let arguments = ancestors(literal).find(|it| it.kind() == "argument_list");
        return arguments.is_some_and(|it| is_in("param parametrize fixture", callee_name(document, it)));
    }
    let callee = literal.parent().and_then(|it| it.parent()?.child_by_field_name("function"));
    if callee.is_some_and(|it| document.of(it) == "expect") && literal.prev_named_sibling().is_some() {
        return true;
    }
    let runner = callee.and_then(|it| document.of(it).split(['.', '(']).next());
    literal.prev_named_sibling().is_none()
        && literal.next_named_sibling().is_some_and(|it| it.kind().contains("function"))
        && runner.is_some_and(|it| is_in("describe suite test it", it))
}

/// Whether it is the name in `getattr` or `hasattr` of anything but what a file imports.
pub fn is_asked_for(document: &Document<'_>, node: Node<'_>) -> bool {
    let Some(arguments) = ancestors(node).take(3).find(|it| it.kind() == "argument_list") else { return false };
    let is_imported =
        |it: Node<'_>| it.kind() == "identifier" && locals::binding_of(document, it.byte_range()).is_none();
    is_in("getattr hasattr", callee_name(document, arguments)) && !arguments.named_child(0).is_some_and(is_imported)
}

/// Whether it is a sentence for people: that of an error, a warning, a log or a failed assertion.
pub fn is_message(document: &Document<'_>, literal: Node<'_>) -> bool {
    let is_joining = |it: &Node<'_>| is_in("parenthesized_expression binary_operator binary_expression", it.kind());
    let whole = ancestors(literal).skip(1).take_while(is_joining).last().unwrap_or(literal);
    let is_shown = whole.parent().is_some_and(|parent| match parent.kind() {
        "assert_statement" => parent.named_child(0) != Some(whole),
        "argument_list" | "arguments" => {
            let name = callee_name(document, parent);
            ["Error", "Exception", "Warning"].iter().any(|end| name.ends_with(end))
                || is_in("warn warning log debug info", name)
        }
        _ => false,
    });
    is_shown && document.of(whole).contains(' ')
}

/// Whether a JavaScript string only tells one kind of thing from another, or is only compared.
pub fn is_no_key(document: &Document<'_>, literal: Node<'_>) -> bool {
    let is_part = |it: &Node<'_>| {
        is_in("parenthesized_expression literal_type union_type type_annotation array switch_body", it.kind())
    };
    let is_tag = |node: Option<Node<'_>>| {
        let name = node.map_or("", |it| document.of(it).trim_end_matches(')')).to_lowercase();
        name.ends_with("type") || name.ends_with("kind")
    };
    let union = ancestors(literal).skip(1).take_while(|it| is_in("literal_type union_type", it.kind())).last();
    let mut alternatives = union.into_iter().flat_map(|it| descendants(it, |_| true));
    if alternatives.any(|it| it.kind() == "string_fragment" && !document.of(it).chars().all(is_word_char)) {
        return true;
    }
    let Some(taker) = ancestors(literal).skip(1).find(|it| !is_part(it)) else { return false };
    match taker.kind() {
        "switch_case" => is_tag(ancestors(taker).nth(2).and_then(|it| it.child_by_field_name("value"))),
        "binary_expression" => {
            taker.child_by_field_name("operator").is_some_and(|it| is_in("=== !== == !=", it.kind()))
                && (is_tag(taker.child_by_field_name("left")) || document.of(taker).starts_with("typeof "))
        }
        "pair" => is_tag(taker.child_by_field_name("key")) && !is_tag(Some(literal)),
        "property_signature" | "required_parameter" | "optional_parameter" => is_tag(taker.named_child(0)),
        "arguments" => is_in(KEEPERS, callee_name(document, taker)) && !looks_up_by_name(document, document.root()),
        _ => false,
    }
}

/// Whether some Python or JavaScript reaches members by names that are not written there.
pub fn looks_up_by_name(document: &Document<'_>, code: Option<Node<'_>>) -> bool {
    let Some(code) = code else { return true };
    let is_computed = |node: Node<'_>| match node.kind() {
        "argument_list" => {
            let name = callee_name(document, node);
            let mut names = children(node).into_iter().take(if name.ends_with("attr") { 2 } else { 1 });
            is_in(LOOK_UPS, name) && !names.any(|it| it.kind() == "string" && !document.of(it).contains('{'))
        }
        "subscript_expression" => {
            node.child_by_field_name("index").is_some_and(|it| !is_in("string number", it.kind()))
        }
        "for_in_statement" => node.child_by_field_name("operator").is_some_and(|it| it.kind() == "in"),
        "arguments" => node
            .prev_named_sibling()
            .is_some_and(|callee| ["Object.", "Reflect."].iter().any(|start| document.of(callee).starts_with(start))),
        _ => false,
    };
    NAMESPACES.iter().any(|it| document.of(code).contains(it))
        || descendants(code, |_| true).into_iter().any(is_computed)
}

/// The outermost function around a node, or else its file.
pub fn function_around(node: Node<'_>) -> Option<Node<'_>> {
    ancestors(node).filter(|it| it.kind() == "function_definition").last().or(ancestors(node).last())
}

/// The keyword that a Python string is passed for, alone or in a list.
pub fn keyword_of<'d>(document: &'d Document<'_>, literal: Node<'_>) -> Option<&'d str> {
    let taker = ancestors(literal).skip(1).find(|it| !is_in("list tuple parenthesized_expression", it.kind()))?;
    Some(document.of(taker.child_by_field_name("name").filter(|_| taker.kind() == "keyword_argument")?))
}

/// The last name of what a list of arguments is passed to.
pub fn callee_name<'d>(document: &'d Document<'_>, arguments: Node<'_>) -> &'d str {
    let call = arguments.parent();
    let callee = call.and_then(|it| it.child_by_field_name("function").or(it.child_by_field_name("constructor")));
    callee.and_then(|it| document.of(it).rsplit('.').next()).unwrap_or_default()
}
