//! TOML, as far as a table with a header of its own goes. Editors of whole documents change their line ends.

use std::ops::Range;

use serde_json::Value;

use super::{Format, Insertion, lines};
use crate::receipts::Receipt;

pub const FORMAT: Format = Format { parse: |text| Ok(toml::from_str(text)?), insert, remove };

fn insert(text: &str, insertion: &Insertion<'_>, _: &mut Receipt) -> Option<String> {
    let (mut path, mut value) = ([insertion.into, &[insertion.key?]].concat(), insertion.value);
    if !value.is_object() {
        let table = tables(text).into_iter().find(|table| table.0 == insertion.into)?.1;
        return Some(lines::insert(text, table.end, &format!("{} = {value}", insertion.key?)));
    }
    while let Some((key, inner)) = value.as_object()?.iter().find(|member| member.1.is_object()) {
        path.push(key);
        value = inner;
    }
    // Strings, and lists of them, are spelled as in JSON.
    let members: String = value.as_object()?.iter().map(|(key, value)| format!("\n{key} = {value}")).collect();
    Some(lines::append(text, &format!("[{}]{members}", path.join("."))))
}

fn remove(text: &str, path: &[&str], _: &Receipt) -> Option<String> {
    let all = tables(text);
    if all.iter().any(|table| table.0.starts_with(path)) {
        let within = all.into_iter().filter(|table| table.0.starts_with(path));
        return Some(within.rfold(text.to_owned(), |text, table| lines::detach(&text, table.1)));
    }
    let (key, above) = path.split_last()?;
    let table = all.into_iter().find(|table| table.0 == above)?.1;
    let mut inside = lines::numbered(text).filter(|(at, _)| table.contains(at)).peekable();
    while inside.next_if(|(_, line)| line.split('=').next().map(str::trim) != Some(key)).is_some() {}
    let start = inside.peek()?.0;
    let end =
        inside.map(|(at, line)| at + line.len()).find(|&end| toml::from_str::<Value>(&text[start..end]).is_ok())?;
    Some(lines::remove(text, start..end))
}

/// Each table's keys, and its lines up to the last that is no comment.
fn tables(text: &str) -> Vec<(Vec<&str>, Range<usize>)> {
    let mut all: Vec<(Vec<&str>, Range<usize>)> = Vec::new();
    for (at, line) in lines::numbered(text).filter(|(_, line)| lines::has_content(line)) {
        if let Some((name, _)) = line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            all.push((name.split('.').map(|key| key.trim_matches([' ', '"', '\''])).collect(), at..at));
        }
        all.last_mut().into_iter().for_each(|table| table.1.end = at + line.len());
    }
    all
}
