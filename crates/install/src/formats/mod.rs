//! A settings file as both text and value. Each format only splices text; what the splice means is checked here.

mod json;
mod lines;
pub mod markdown;
mod toml;
mod yaml;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::receipts::Receipt;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Document {
    /// Without its byte order mark.
    pub text: String,
    mark: &'static str,
    value: Value,
    format: &'static Format,
    receipt: Receipt,
}

/// A path leads through keys, and through positions in lists. A splice gives `None` for a layout that it does not know.
struct Format {
    parse: fn(&str) -> Result<Value>,
    insert: fn(&str, &Insertion<'_>, &mut Receipt) -> Option<String>,
    remove: fn(&str, &[&str], &Receipt) -> Option<String>,
}

/// A new member of a table, or without a key a new item of a list.
struct Insertion<'a> {
    into: &'a [&'a str],
    key: Option<&'a str>,
    value: &'a Value,
}

const PROSE: Format = Format { parse: |_| Ok(Value::Null), insert: |_, _, _| None, remove: |_, _, _| None };

impl Document {
    pub fn parse(path: &Path, text: &str, receipt: Receipt) -> Result<Self> {
        let format = match path.extension().and_then(|it| it.to_str()) {
            Some("md") => &PROSE,
            Some("toml") => &toml::FORMAT,
            Some("yaml") => &yaml::FORMAT,
            _ => &json::FORMAT,
        };
        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = text[mark.len()..].to_owned();
        Ok(Self { value: (format.parse)(&text).context("it cannot be parsed")?, text, mark, format, receipt })
    }

    /// The whole text. With `tidy`, the tables and lists that an install made go if they are empty again.
    pub fn finish(mut self, tidy: bool) -> Result<(String, Receipt)> {
        for made in self.receipt.made.clone().iter().rev().filter(|_| tidy) {
            let path: Vec<&str> = made.split('/').filter(|key| !key.is_empty()).collect();
            if self.get(&path).is_some_and(|value| pruned(value).is_null()) {
                self.remove(&path)?;
            }
        }
        Ok((format!("{}{}", self.mark, self.text), self.receipt))
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        self.value.pointer(&pointer(path))
    }

    pub fn items(&self, path: &[&str]) -> &[Value] {
        self.get(path).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn was_made(&self, path: &[&str]) -> bool {
        self.receipt.made.contains(&path.join("/"))
    }

    pub fn set(&mut self, path: &[&str], value: &Value) -> Result<()> {
        if self.get(path) == Some(value) {
            return Ok(());
        }
        self.remove(path)?;
        let known = (0..path.len()).rfind(|&length| self.get(&path[..length]).is_some()).unwrap_or(0);
        let nested = path[known + 1..].iter().rfold(value.clone(), |value, key| json!({ *key: value }));
        self.receipt.made.extend((known + 1..path.len()).map(|length| path[..length].join("/")));
        self.insert(&Insertion { into: &path[..known], key: Some(path[known]), value: &nested })
    }

    /// Adds an item to a list, unless it is there.
    pub fn include(&mut self, path: &[&str], item: &Value) -> Result<()> {
        if self.get(path).is_none() {
            self.receipt.made.insert(path.join("/"));
            self.set(path, &json!([item]))
        } else if self.items(path).contains(item) {
            Ok(())
        } else {
            self.insert(&Insertion { into: path, key: None, value: item })
        }
    }

    pub fn exclude(&mut self, path: &[&str], picks: impl Fn(&Value) -> bool) -> Result<()> {
        while let Some(at) = self.items(path).iter().position(&picks) {
            self.remove(&[path, &[&at.to_string()]].concat())?;
        }
        Ok(())
    }

    pub fn remove(&mut self, path: &[&str]) -> Result<()> {
        if self.get(path).is_none() {
            return Ok(());
        }
        let mut expected = self.value.clone();
        match path.split_last().and_then(|(last, above)| Some((last, expected.pointer_mut(&pointer(above))?))) {
            Some((last, Value::Object(table))) => _ = table.shift_remove(*last),
            Some((last, Value::Array(list))) => _ = list.remove(last.parse()?),
            _ => {}
        }
        self.accept((self.format.remove)(&self.text, path, &self.receipt), path, |value| {
            pruned(value) == pruned(&expected)
        })
    }

    fn insert(&mut self, insertion: &Insertion<'_>) -> Result<()> {
        let Insertion { into, key, value } = *insertion;
        let holder = self.get(into).unwrap_or(&Value::Null);
        let (fits, kind) = if key.is_some() { (holder.is_object(), "table") } else { (holder.is_array(), "list") };
        ensure!(fits || holder.is_null(), "{} is not a {kind}", describe(into));
        let before = pruned(&self.value);
        let text = (self.format.insert)(&self.text, insertion, &mut self.receipt);
        self.accept(text, into, |after| {
            let mut rest = after.clone();
            let taken = match (rest.pointer_mut(&pointer(into)), key) {
                (Some(Value::Object(table)), Some(key)) => table.shift_remove(key),
                (Some(Value::Array(list)), None) => list.iter().position(|it| it == value).map(|at| list.remove(at)),
                _ => None,
            };
            taken.as_ref() == Some(value) && pruned(&rest) == before
        })
    }

    fn accept(&mut self, text: Option<String>, path: &[&str], is_right: impl Fn(&Value) -> bool) -> Result<()> {
        let parsed = text.and_then(|text| Some(((self.format.parse)(&text).ok().filter(is_right)?, text)));
        (self.value, self.text) = parsed
            .with_context(|| format!("{} is written in a form that cannot be edited in place", describe(path)))?;
        Ok(())
    }
}

fn pointer(path: &[&str]) -> String {
    path.iter().map(|key| format!("/{key}")).collect()
}

fn describe(path: &[&str]) -> String {
    if path.is_empty() { "its content".to_owned() } else { format!("`{}`", path.join(".")) }
}

/// Without what is empty, since TOML and YAML have no text for a table that has lost its last member.
fn pruned(value: &Value) -> Value {
    match value {
        Value::Object(table) => {
            let kept: Value = table.iter().map(|(key, it)| (key, pruned(it))).filter(|it| !it.1.is_null()).collect();
            if kept == json!({}) { Value::Null } else { kept }
        }
        Value::Array(list) if list.is_empty() => Value::Null,
        other => other.clone(),
    }
}
