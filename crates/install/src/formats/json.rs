//! JSON with comments. A new member goes first, where it needs no comma on another member's line.

use anyhow::Result;
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{ParseOptions, parse_to_ast, parse_to_serde_value};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::{Format, Insertion, lines};
use crate::receipts::Receipt;

pub const FORMAT: Format = Format { parse, insert, remove };

fn options() -> ParseOptions {
    ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    }
}

fn parse(text: &str) -> Result<Value> {
    Ok(parse_to_serde_value(text, &options())?)
}

fn insert(text: &str, insertion: &Insertion<'_>, receipt: &mut Receipt) -> Option<String> {
    let Some(root) = parse_to_ast(text, &Default::default(), &options()).ok()?.value else {
        receipt.made.insert(String::new());
        return insert(&lines::insert(text, text.len(), "{}"), insertion, receipt);
    };
    let holder = find(&root, insertion.into)?;
    let (open, close, first) = (holder.start() + 1, holder.end() - 1, members(holder).first().copied());
    let key = insertion.key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default();
    let gap = &text[open..first.map_or(close, |first| first.start)];
    let line_break = skip_trivia(gap, false);
    let is_broken = gap[line_break..].starts_with(['\r', '\n']);
    if first.is_some() && !is_broken {
        return Some(format!("{}{key}{},{}", &text[..open], insertion.value, &text[open..]));
    }

    let margin_at = |at: usize| lines::indentation(&text[text[..at].rfind('\n').map_or(0, |end| end + 1)..]);
    let step = members(&root).first().map(|it| margin_at(it.start)).filter(|it| !it.is_empty()).unwrap_or("  ");
    let margin = first.map_or_else(|| [margin_at(open), step].concat(), |first| margin_at(first.start).to_owned());
    let mut pretty = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(step.as_bytes()));
    insertion.value.serialize(&mut pretty).ok()?;
    let end = lines::line_end(text);
    let member =
        format!("\n{key}{}", String::from_utf8(pretty.into_inner()).ok()?).replace('\n', &[end, &margin].concat());
    let (before, after) = text.split_at(open + line_break);
    if is_broken {
        return Some([before, &member, if first.is_some() { "," } else { "" }, after].concat());
    }
    receipt.empty.insert(insertion.into.join("/"), gap.to_owned());
    Some([before, &member, end, margin_at(open), after].concat())
}

fn remove(text: &str, path: &[&str], receipt: &Receipt) -> Option<String> {
    let root = parse_to_ast(text, &Default::default(), &options()).ok()?.value?;
    let Some((last, above)) = path.split_last() else {
        let after = &text[root.end()..];
        let line_end = after.len() - after.strip_prefix(lines::line_end(text)).unwrap_or(after).len();
        return Some(lines::remove(text, root.start()..root.end() + line_end));
    };
    let holder = find(&root, above)?;
    let (all, at) = (members(holder), position(holder, last)?);
    let comma_after = |member: Range| {
        Some(member.end + skip_trivia(&text[member.end..], true)).filter(|&at| text[at..].starts_with(','))
    };
    let mut edited = text.to_owned();
    if let Some(comma) = comma_after(all[at]) {
        edited.remove(comma);
    }
    // A member that has lines to itself takes them along.
    let before = text[..all[at].start].trim_end_matches([' ', '\t']);
    let is_alone = before.ends_with('\n') && edited[all[at].end..].trim_start_matches(' ').starts_with(['\r', '\n']);
    edited.replace_range(if is_alone { lines::without_line_end(before).len() } else { all[at].start }..all[at].end, "");
    if comma_after(all[at]).is_none() && at > 0 {
        edited.remove(comma_after(all[at - 1])?);
    }
    if let Some(spelling) = receipt.empty.get(&above.join("/")).filter(|_| all.len() == 1) {
        let inside = holder.start() + 1..holder.end() - 1 - (text.len() - edited.len());
        if edited[inside.clone()].trim() == spelling.trim() {
            edited.replace_range(inside, spelling);
        }
    }
    Some(edited)
}

fn find<'a>(root: &'a Node<'a>, path: &[&str]) -> Option<&'a Node<'a>> {
    let found = path.iter().try_fold(root, |holder, key| match holder {
        Node::Object(table) => Some(&table.properties[position(holder, key)?].value),
        Node::Array(list) => list.elements.get(position(holder, key)?),
        _ => None,
    });
    found.filter(|it| matches!(it, Node::Object(_) | Node::Array(_)))
}

/// Of a key that is there twice, readers take the last.
fn position(holder: &Node<'_>, key: &str) -> Option<usize> {
    match holder {
        Node::Object(table) => table.properties.iter().rposition(|member| member.name.as_str() == key),
        _ => key.parse().ok(),
    }
}

fn members(holder: &Node<'_>) -> Vec<Range> {
    match holder {
        Node::Object(table) => table.properties.iter().map(Ranged::range).collect(),
        Node::Array(list) => list.elements.iter().map(Ranged::range).collect(),
        _ => Vec::new(),
    }
}

/// The length of the spaces and comments that a text starts with.
fn skip_trivia(text: &str, past_line_ends: bool) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c| matches!(c, ' ' | '\t') || past_line_ends && matches!(c, '\r' | '\n'));
        rest = match rest.get(..2) {
            Some("//") => rest.trim_start_matches(|c| !matches!(c, '\r' | '\n')),
            Some("/*") => rest[2..].split_once("*/").map_or("", |(_, after)| after),
            _ => return text.len() - rest.len(),
        };
    }
}
