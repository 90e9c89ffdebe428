//! Keeps of `package.json` and `tsconfig.json` what decides how imports are resolved.

use codegraph_facts::FactsBuilder;
use serde_json::Value;

/// Settings that map a pattern to a target have the pattern after one of these.
pub const EXPORTS: &str = "exports ";
pub const IMPORTS: &str = "imports ";
pub const PATHS: &str = "paths ";

pub fn is_config(name: &str) -> bool {
    name.ends_with(".json") && (name.contains("tsconfig") || name.starts_with("jsconfig"))
}

fn parse(text: &str) -> Result<Value, String> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|error| error.to_string())
}

pub fn package(text: &str, facts: &mut FactsBuilder) -> Result<(), String> {
    let json = parse(text)?;
    set_all(facts, "name", &json["name"]);
    for entry in ["source", "types", "typings", "module", "main"] {
        set_all(facts, "entry", &json[entry]);
    }
    match json["exports"].as_object().filter(|map| map.keys().all(|key| key.starts_with('.'))) {
        Some(_) => set_patterns(facts, EXPORTS, &json["exports"]),
        None => set_all(facts, &format!("{EXPORTS}."), &json["exports"]),
    }
    crate::pages::note_frameworks(&json, facts);
    set_patterns(facts, IMPORTS, &json["imports"]);
    Ok(())
}

pub fn config(text: &str, facts: &mut FactsBuilder) -> Result<(), String> {
    let json = parse(text)?;
    set_all(facts, "extends", &json["extends"]);
    for reference in json["references"].as_array().into_iter().flatten() {
        set_all(facts, "references", &reference["path"]);
    }
    set_all(facts, "baseUrl", &json["compilerOptions"]["baseUrl"]);
    set_patterns(facts, PATHS, &json["compilerOptions"]["paths"]);
    Ok(())
}

fn set_patterns(facts: &mut FactsBuilder, prefix: &str, map: &Value) {
    for (pattern, targets) in map.as_object().into_iter().flatten() {
        set_all(facts, &format!("{prefix}{pattern}"), targets);
    }
}

/// Every string inside a value, under any condition: whichever leads to a source file is the one wanted.
fn set_all(facts: &mut FactsBuilder, key: &str, value: &Value) {
    match value {
        Value::String(text) => facts.set(key, text),
        Value::Array(items) => items.iter().for_each(|item| set_all(facts, key, item)),
        Value::Object(conditions) => conditions.values().for_each(|item| set_all(facts, key, item)),
        _ => {}
    }
}
