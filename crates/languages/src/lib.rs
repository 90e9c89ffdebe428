//! The supported languages, and extraction and resolution put together for them.

use codegraph_facts::{Facts, FactsBuilder, FileId, Symbol};

pub use codegraph_extract::{Refusal, decode};
pub use codegraph_resolve::{Key, Link, Resolution, World};

/// A kind of file: source code in one language, or a manifest that says how imports are resolved.
pub struct Language {
    /// The public name, such as `typescript`. The index stores it.
    pub id: &'static str,
    pub extensions: &'static [&'static str],
    /// The name of its grammar, as in the C function `tree_sitter_<name>`. A manifest has none.
    pub grammar: Option<&'static str>,
}

static ALL: &[Language] = &[Language { id: "python", extensions: &["py"], grammar: Some("python") }];

impl Language {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        ALL.iter()
    }

    pub fn by_id(id: &str) -> Option<&'static Self> {
        Self::all().find(|language| language.id == id)
    }

    /// The language of a file by its name, in any letter case.
    pub fn of_path(path: &str) -> Option<&'static Self> {
        let extension = path.rsplit_once('.')?.1;
        Self::all().find(|language| language.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension)))
    }

    /// A manifest is part of the [`World`] but has no symbols, and users do not see it as an indexed file.
    pub fn is_manifest(&self) -> bool {
        self.grammar.is_none()
    }

    /// Hands in a grammar that is not linked into this build.
    pub fn load_grammar(&self, _grammar: tree_sitter::Language) {}

    /// The bytes of a file's facts, for [`Facts::read`].
    pub fn extract(&self, _content: &[u8]) -> Result<Vec<u8>, Refusal> {
        let mut builder = FactsBuilder::default();
        builder.symbols.push(Symbol::default());
        Ok(builder.finish())
    }
}

/// The keys under which [`World::publishers`] must find this file, ascending.
pub fn published_keys(_language: &Language, _path: &str, _facts: Facts<'_>) -> Vec<Key> {
    Vec::new()
}

/// The keys whose look-ups may give something else now that a file has changed, appeared or gone, ascending.
pub fn changed_keys(_language: &Language, _path: &str, _old: Option<Facts<'_>>, _new: Option<Facts<'_>>) -> Vec<Key> {
    Vec::new()
}

/// How deep the evaluator goes unless a test says otherwise.
pub const DEFAULT_DEPTH: u32 = 160;

/// Resolves each file, sharing work among them. Results do not depend on the order or on how files are split among
/// calls, so each thread may pull from one queue.
pub fn resolve(
    _world: &dyn World,
    _language_of: &dyn Fn(FileId) -> &'static Language,
    _depth: u32,
    files: &mut dyn Iterator<Item = FileId>,
    done: &mut dyn FnMut(FileId, Resolution),
) {
    files.for_each(|file| done(file, Resolution::default()));
}
