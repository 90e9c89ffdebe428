//! What frameworks make of code: routes, requests, events and functions for other languages.
//!
//! This is a second pass over a file's tree, made only if the file has a name that some framework gives a meaning to.
//! [`shapes`] says what calls, strings and lists look like in each grammar, and the tables in `frameworks/` say what
//! each call does. The pass follows routers through variables and closures, and states what it found as wires. For what
//! leaves the file it reuses the references of the first pass, so it needs no hook in any language.

mod actions;
mod binding;
mod exports;
mod handlers;
mod offers;
pub mod pages;
mod places;
mod reader;
mod resources;
mod routers;
mod rules;
mod shapes;
mod tables;
mod values;

use std::sync::LazyLock;

use codegraph_extract::{Node, Walker};
use codegraph_facts::{ExprId, Space};
use codegraph_resolve::{Natives, Target};

use crate::Language;
pub use offers::Offers;
use rules::Framework;
use shapes::{Shape, Shapes};
pub use tables::{DRUPAL, PLAY, route};

pub const PYTHON: &str = "@@python";
pub const JAVASCRIPT: &str = "@@javascript";
const REACT_NATIVE: &str = "@@react-native";
const TAURI: &str = "@@tauri";
/// Named after the family, so it has every function of C and C++ too.
const C: &str = "@@c";

/// The setting of a file that only loads a native module and hands its members on.
const LOADER: &str = "native loader";

pub static PYTHON_NATIVES: Natives =
    Natives { bridge: PYTHON, is_native: |_, _| false, is_stub: |path| path.ends_with(".pyi"), stubs_are_named: true };

pub static JAVASCRIPT_NATIVES: Natives = Natives {
    bridge: JAVASCRIPT,
    // What a build puts beside the sources is seldom checked in, so such an import finds nothing.
    is_native: |specifier, target| match target {
        Target::File(source) => source.setting(LOADER).is_some(),
        Target::Unknown => specifier.split('/').any(|part| part == "pkg" || part.contains("wasm") || part == "native"),
        _ => specifier.ends_with(".node") || specifier.ends_with(".wasm"),
    },
    is_stub: |path| path.ends_with(".d.ts"),
    stubs_are_named: false,
};

/// How one group of languages is read.
struct Dialect {
    languages: &'static [&'static str],
    table: LazyLock<(Shapes, Vec<Framework>)>,
    /// Finds what the file offers to other languages.
    exports: Option<fn(&mut Walker<'_>, Node<'_>)>,
}

macro_rules! dialect {
    ($languages:expr, $shapes:ident, $file:literal, $exports:expr) => {
        Dialect {
            languages: &$languages,
            table: LazyLock::new(|| table(shapes::$shapes, include_str!(concat!("frameworks/", $file, ".txt")))),
            exports: $exports,
        }
    };
}

static DIALECTS: [Dialect; 12] = [
    dialect!(
        ["typescript", "tsx", "javascript", "jsx", "svelte", "vue", "astro", "html", "arkts"],
        JAVASCRIPT,
        "javascript",
        Some(exports::javascript)
    ),
    dialect!(["python"], PYTHON, "python", None),
    dialect!(["go"], GO, "go", Some(exports::go)),
    dialect!(["rust"], RUST, "rust", Some(exports::rust)),
    dialect!(["java"], JAVA, "jvm", Some(exports::jvm)),
    dialect!(["kotlin"], KOTLIN, "jvm", Some(exports::jvm)),
    dialect!(["csharp"], CSHARP, "csharp", Some(crate::embedded::razor::note_first_class)),
    dialect!(["php"], PHP, "php", None),
    dialect!(["ruby"], RUBY, "ruby", None),
    dialect!(["swift"], SWIFT, "swift", None),
    dialect!(["objc"], NONE, "none", Some(exports::objective_c)),
    dialect!(["c", "cpp", "cuda"], NONE, "none", Some(exports::c)),
];

fn table(shapes: &[(Shape, &'static str)], rules: &'static str) -> (Shapes, Vec<Framework>) {
    let kinds = shapes.iter().flat_map(|&(shape, kinds)| kinds.split_whitespace().map(move |kind| (kind, shape)));
    (kinds.collect(), rules::parse(rules))
}

/// Adds a file's wires, and the symbols that they need, to its facts.
pub fn add(language: &Language, w: &mut Walker<'_>, root: Node<'_>) {
    let Some(dialect) = DIALECTS.iter().find(|dialect| dialect.languages.contains(&language.id)) else { return };
    let (shapes, frameworks) = &*dialect.table;
    let used: Vec<&Framework> = frameworks.iter().filter(|framework| framework.is_used(w)).collect();
    if !used.is_empty() {
        reader::read(w, root, shapes, used);
    }
    if let Some(exports) = dialect.exports {
        exports(w, root);
    }
}

/// The class of this full name.
fn php_class(w: &mut Walker<'_>, name: &str) -> ExprId {
    let (namespace, class) = name.trim_start_matches('\\').rsplit_once('\\').unwrap_or(("", name));
    let namespace = w.module(&format!("\\{namespace}"));
    w.implied_member(namespace, class, Space::TYPE)
}

#[cfg(all(test, feature = "all-grammars"))]
mod tests {
    use super::*;

    #[test]
    fn tables_are_well_formed_and_name_only_kinds_that_a_grammar_has() {
        for dialect in &DIALECTS {
            let grammars = dialect.languages.iter().filter_map(|id| Language::by_id(id)?.joined_grammar());
            let grammars: Vec<_> = grammars.collect();
            for kind in dialect.table.0.keys() {
                assert!(grammars.iter().any(|grammar| grammar.has_kind(kind)), "{:?}: `{kind}`", dialect.languages);
            }
        }
    }
}
