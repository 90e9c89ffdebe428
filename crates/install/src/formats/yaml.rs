//! YAML, as far as block tables go, with lists in either style.

use std::ops::Range;

use serde_json::Value;

use super::lines::{self, has_content, indentation};
use super::{Format, Insertion};
use crate::receipts::Receipt;

pub const FORMAT: Format = Format { parse: |text| Ok(serde_norway::from_str(text)?), insert, remove };

/// A member of a table, or an item of a list.
#[derive(Clone)]
struct Block<'a> {
    lines: Range<usize>,
    /// The lines after its first.
    body: Range<usize>,
    margin: &'a str,
    /// The text before the colon, or the dash.
    key: &'a str,
    /// What follows the colon, from just after it and without a comment.
    inline: Range<usize>,
}

fn insert(text: &str, insertion: &Insertion<'_>, receipt: &mut Receipt) -> Option<String> {
    let Insertion { into, key, value } = *insertion;
    if into.is_empty() {
        return Some(lines::insert(text, text.len(), &spell("", key, value)));
    }
    let holder = find(text, into)?;
    let (inline, end) = (&text[holder.inline.clone()], holder.inline.end);
    if matches!(inline.trim(), "{}" | "[]" | "null" | "~") {
        receipt.empty.insert(into.join("/"), inline.to_owned());
        return insert(&[&text[..holder.inline.start], &text[end..]].concat(), insertion, receipt);
    }
    if inline.ends_with(']') {
        return Some(format!("{}, {value}{}", &text[..end - 1], &text[end - 1..]));
    }
    let deeper = format!("{}  ", holder.margin);
    let margin = blocks(text, holder.body).first().map_or(deeper.as_str(), |first| first.margin);
    Some(lines::insert(text, holder.lines.end, &spell(margin, key, value)))
}

fn remove(text: &str, path: &[&str], receipt: &Receipt) -> Option<String> {
    let above = &path[..path.len().checked_sub(1)?];
    let Some(block) = find(text, path) else {
        // An item of a list on one line.
        let list = find(text, above)?.inline;
        let (lead, rest) = text[list.clone()].split_once('[')?;
        let mut items: Vec<&str> = rest.strip_suffix(']')?.split(',').collect();
        items.remove(path.last()?.parse().ok().filter(|&at| at < items.len())?);
        return Some(format!("{}{lead}[{}]{}", &text[..list.start], items.join(","), &text[list.end..]));
    };
    let mut edited = lines::remove(text, block.lines);
    let emptied = find(&edited, above).filter(|holder| holder.body.is_empty()).map(|holder| holder.inline.start);
    if let Some((at, spelling)) = emptied.zip(receipt.empty.get(&above.join("/"))) {
        edited.insert_str(at, spelling);
    }
    Some(edited)
}

/// Anything but a table is spelled as in JSON, which YAML reads.
fn spell(margin: &str, key: Option<&str>, value: &Value) -> String {
    match (key, value) {
        (None, _) => format!("{margin}- {value}"),
        (Some(key), Value::Object(table)) => {
            let members = table.iter().map(|(key, value)| spell(&format!("{margin}  "), Some(key), value));
            format!("{margin}{key}:\n{}", members.collect::<Vec<_>>().join("\n"))
        }
        (Some(key), _) => format!("{margin}{key}: {value}"),
    }
}

fn find<'a>(text: &'a str, path: &[&str]) -> Option<Block<'a>> {
    let (last, above) = path.split_last()?;
    let all = blocks(text, if above.is_empty() { 0..text.len() } else { find(text, above)?.body });
    match last.parse::<usize>() {
        Ok(position) => all.get(position).cloned(),
        Err(_) => all.into_iter().find(|block| block.key == *last),
    }
}

/// The outermost blocks of some lines.
fn blocks(text: &str, within: Range<usize>) -> Vec<Block<'_>> {
    let mut all: Vec<Block<'_>> = Vec::new();
    for (at, line) in lines::numbered(text).filter(|(at, line)| within.contains(at) && has_content(line)) {
        let (margin, end) = (indentation(line), at + line.len());
        let is_item = line[margin.len()..].starts_with("- ");
        match all.last_mut() {
            // A list may stand level with its key.
            Some(open) if margin.len() > open.margin.len() || is_item && open.key != "-" => {
                (open.lines.end, open.body.end) = (end, end);
            }
            _ => {
                let content = line.split(" #").next().unwrap_or(line).trim_end();
                let colon = content.find(':').map_or(content.len(), |at| at + 1);
                let key = if is_item { "-" } else { content[..colon].trim_matches([' ', ':', '"', '\'']) };
                all.push(Block { lines: at..end, body: end..end, margin, key, inline: at + colon..at + content.len() });
            }
        }
    }
    all
}
