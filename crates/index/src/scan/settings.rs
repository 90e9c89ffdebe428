//! The two settings files: `codegraph.json` at the root, and `config.json` in the index folder.

use std::collections::BTreeMap;

use codegraph_languages::Language;
use ignore::gitignore::Gitignore;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::patterns::{Inclusion, compile};
use crate::{DEFAULT_FILE_SIZE, MAX_FILE_SIZE};

pub const SHARED_SETTINGS: &str = "codegraph.json";

pub struct Settings {
    pub exclude: Gitignore,
    pub include: Inclusion,
    /// Ignored folders in which git repositories are indexed.
    pub repositories: Inclusion,
    pub deprioritize: Vec<String>,
    pub max_file_size: u64,
    pub warnings: Vec<String>,
    /// A hash of the files' text.
    pub digest: u64,
    /// With their dot, in lower case, the longest first.
    extensions: Vec<(String, &'static Language)>,
    /// Empty for all.
    languages: Vec<&'static str>,
}

/// The keys of one file that have not been read yet. A fault costs only its own key.
struct Keys<'a> {
    path: &'a str,
    unread: Map<String, Value>,
    warnings: &'a mut Vec<String>,
}

impl Settings {
    /// Takes the path and text of each file. Lists add up, and a later value wins.
    pub fn parse(files: &[(String, String)], mut warnings: Vec<String>) -> Self {
        let [mut exclude, mut include, mut repositories, mut deprioritize] = <[Vec<String>; 4]>::default();
        let (mut extensions, mut languages, mut max_file_size) = (Vec::new(), Vec::new(), DEFAULT_FILE_SIZE);
        for (path, text) in files {
            let mut keys = Keys::parse(path, text, &mut warnings);
            exclude.extend(keys.patterns("exclude"));
            // An `include` in an old `config.json` lists file types, and was never meant to beat `.gitignore`.
            if path == SHARED_SETTINGS {
                include = keys.patterns("include");
                repositories = keys.patterns("includeIgnored");
            }
            deprioritize.extend(keys.patterns("deprioritize"));
            extensions.extend(keys.extensions());
            let ids: Vec<String> = keys.take("languages", "a list of language ids").unwrap_or_default();
            languages.extend(ids.iter().filter_map(|id| keys.language(id)).map(|language| language.id));
            max_file_size = keys.max_file_size().unwrap_or(max_file_size);
            keys.finish();
        }
        extensions.reverse();
        extensions.sort_by_key(|(extension, _)| std::cmp::Reverse(extension.len()));
        Self {
            exclude: compile(&exclude, |_| {}),
            include: Inclusion::new(&include),
            repositories: Inclusion::new(&repositories),
            digest: crate::content_hash(&crate::codec::encode(&files)),
            deprioritize,
            max_file_size,
            warnings,
            extensions,
            languages,
        }
    }

    pub fn language_of(&self, path: &str) -> Option<&'static Language> {
        let has = |extension: &str| {
            let start = path.len().saturating_sub(extension.len());
            path.as_bytes()[start..].eq_ignore_ascii_case(extension.as_bytes())
        };
        let mapped = self.extensions.iter().find(|(extension, _)| has(extension)).map(|mapping| mapping.1);
        let language = mapped.or_else(|| Language::of_path(path))?;
        // Whoever asks for TypeScript means its files with markup too.
        let family = match language.id {
            "tsx" => "typescript",
            "jsx" => "javascript",
            id => id,
        };
        let is_wanted = self.languages.is_empty() || self.languages.iter().any(|&id| id == language.id || id == family);
        (is_wanted || language.is_manifest()).then_some(language)
    }
}

impl<'a> Keys<'a> {
    fn parse(path: &'a str, text: &str, warnings: &'a mut Vec<String>) -> Self {
        let mut keys = Self { path, unread: Map::new(), warnings };
        match jsonc_parser::parse_to_serde_value(text, &Default::default()) {
            Ok(Value::Object(object)) => keys.unread = object,
            Ok(Value::Null) => {}
            Ok(_) => keys.warn("it must hold a JSON object, so it is not used"),
            Err(fault) => keys.warn(format_args!("it is not valid JSON, so it is not used: {fault}")),
        }
        keys
    }

    fn take<T: DeserializeOwned>(&mut self, key: &str, expected: &str) -> Option<T> {
        let value = self.unread.remove(key).filter(|value| !value.is_null())?;
        serde_json::from_value(value).inspect_err(|_| self.warn(format_args!("`{key}` must be {expected}"))).ok()
    }

    fn patterns(&mut self, key: &str) -> Vec<String> {
        let patterns: Vec<String> = self.take(key, "a list of patterns").unwrap_or_default();
        // People write paths as their shell does.
        let patterns: Vec<String> = patterns
            .into_iter()
            .map(|pattern| pattern.strip_prefix("./").map_or_else(|| pattern.clone(), |rest| format!("/{rest}")))
            .collect();
        compile(&patterns, |place| self.warn(format_args!("pattern {place} of `{key}` is not valid")));
        patterns
    }

    fn extensions(&mut self) -> Vec<(String, &'static Language)> {
        let expected = r#"an object such as {".ext": "python"}"#;
        let mappings: BTreeMap<String, String> = self.take("extensions", expected).unwrap_or_default();
        let dotted = |extension: &str| format!(".{}", extension.trim_start_matches(['*', '.']));
        mappings.iter().filter_map(|(extension, id)| Some((dotted(extension), self.language(id)?))).collect()
    }

    fn language(&mut self, id: &str) -> Option<&'static Language> {
        let sources = || Language::all().filter(|language| !language.is_manifest());
        let language = sources().find(|language| language.id.eq_ignore_ascii_case(id));
        if language.is_none() {
            let known: Vec<&str> = sources().map(|language| language.id).collect();
            self.warn(format_args!("there is no language `{id}`; use one of {}", known.join(", ")));
        }
        language
    }

    fn max_file_size(&mut self) -> Option<u64> {
        let size: u64 = self.take("maxFileSize", "a number of bytes")?;
        if size > MAX_FILE_SIZE {
            self.warn(format_args!("`maxFileSize` can be at most {MAX_FILE_SIZE}, which is used instead"));
        }
        Some(size.min(MAX_FILE_SIZE))
    }

    fn finish(mut self) {
        for (key, value) in std::mem::take(&mut self.unread) {
            match (key.as_str(), value) {
                ("extractDocstrings" | "trackCallSites", Value::Bool(false)) => {
                    self.warn(format_args!("`{key}` cannot be turned off"));
                }
                ("extractDocstrings" | "trackCallSites" | "frameworks" | "version" | "rootDir" | "$schema", _) => {}
                ("include" | "includeIgnored", _) => self.warn(format_args!("`{key}` works only in {SHARED_SETTINGS}")),
                _ => self.warn(format_args!("there is no setting `{key}`")),
            }
        }
    }

    fn warn(&mut self, fault: impl std::fmt::Display) {
        self.warnings.push(format!("{}: {fault}", self.path));
    }
}
