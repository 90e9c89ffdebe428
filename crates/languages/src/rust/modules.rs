//! Which file a module is in, and which crate a name means.

use codegraph_facts::{Facts, FactsBuilder, Space};
use codegraph_resolve::{Files, Source, Target};

use crate::shared::paths::{self, child, file_name, folder, folders, join, stem};

/// Starts the specifier of `mod name;`: the inline modules around it, a space, and its name or `#[path]`.
pub const CHILD: &str = "mod ";
/// Starts the specifier of the module this many levels above the file.
pub const SUPER: &str = "super ";
pub const CRATE: &str = "crate";
/// Starts the specifier of another crate.
pub const EXTERN: &str = "extern ";
/// Starts the setting for `extern crate … as name`, which holds in all modules of the crate.
pub const ALIAS: &str = "alias ";

/// What the prelude has besides the types of the library table.
const PRELUDE: &str = "Copy Clone Send Sync Sized Unpin Drop Default Debug Hash Eq PartialEq Ord PartialOrd From TryFrom \
    TryInto FromIterator Extend ToOwned ToString Fn FnMut FnOnce size_of align_of";

/// `#[path]` can make modules contain each other.
const MAX_DEPTH: usize = 32;

pub fn read_manifest(text: &str, facts: &mut FactsBuilder) -> Result<(), String> {
    let manifest: toml::Table = text.parse().map_err(|error: toml::de::Error| error.message().to_owned())?;
    let get = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    if let Some(package) = get("package", "name") {
        facts.set("package", &package.replace('-', "_"));
        facts.set("library", &get("lib", "name").unwrap_or(package).replace('-', "_"));
        if text.contains("wasm-bindgen") || text.contains("napi") {
            let mut offers = crate::wiring::Offers::default();
            offers.module(facts, crate::wiring::JAVASCRIPT, &package.replace('-', "_"));
            offers.finish(facts);
        }
        facts.set("path", get("lib", "path").unwrap_or("src/lib.rs"));
    }
    let tables = ["dependencies", "dev-dependencies", "build-dependencies"].map(|name| manifest.get(name));
    let shared = manifest.get("workspace").and_then(|workspace| workspace.get("dependencies"));
    for (name, dependency) in tables.into_iter().chain([shared]).filter_map(|table| table?.as_table()).flatten() {
        if let Some(package) = dependency.get("package").and_then(toml::Value::as_str) {
            facts.set(&format!("{EXTERN}{}", name.replace('-', "_")), &package.replace('-', "_"));
        }
    }
    Ok(())
}

/// A manifest is found by its names, and a module's parent by the paths that the module may have.
pub fn labels(path: &str, facts: Facts<'_>, label: &mut dyn FnMut(&str)) {
    for (key, value) in facts.settings() {
        match key {
            "package" | "library" => label(&format!("{EXTERN}{value}")),
            CHILD => candidates(path, value).iter().for_each(|candidate| label(candidate)),
            _ if key.starts_with(ALIAS) => label(key),
            _ => {}
        }
    }
}

fn split(specifier: &str) -> (&str, &str) {
    specifier.strip_prefix(CHILD).and_then(|rest| rest.split_once(' ')).unwrap_or_default()
}

/// Where a module may be. Any file can be a crate's root, and then its modules are beside it and not below it.
fn candidates(parent: &str, specifier: &str) -> Vec<String> {
    let (inline, name) = split(specifier);
    let is_path = name.ends_with(".rs");
    let has_own_folder =
        !(matches!(file_name(parent), "mod.rs" | "lib.rs" | "main.rs") || is_path && inline.is_empty());
    let roots =
        has_own_folder.then(|| stem(parent)).into_iter().chain([folder(parent)]).filter_map(|root| join(root, inline));
    let names = if is_path { vec![name.to_owned()] } else { vec![format!("{name}.rs"), format!("{name}/mod.rs")] };
    roots
        .flat_map(|root| names.iter().filter_map(move |name| join(&root, name)))
        .filter(|path| path != parent)
        .collect()
}

fn child_file<'a>(files: &mut dyn Files<'a>, parent: Source<'a>, specifier: &str) -> Option<Source<'a>> {
    candidates(parent.path(), specifier).iter().find_map(|path| files.file(path))
}

/// The file that declares this one as a module, and the inline modules around that declaration.
fn parent_of<'a>(files: &mut dyn Files<'a>, file: Source<'a>) -> Option<(Source<'a>, &'a str)> {
    let mut parents = files.labelled(file.path());
    parents.sort_by_key(|parent| !matches!(file_name(parent.path()), "lib.rs" | "mod.rs"));
    parents.into_iter().find_map(|parent| {
        let mut declared = parent
            .each_setting(CHILD)
            .filter(|specifier| candidates(parent.path(), specifier).iter().any(|path| path == file.path()));
        let specifier = declared
            .find(|specifier| child_file(files, parent, specifier).is_some_and(|own| own.path() == file.path()))?;
        Some((parent, split(specifier).0))
    })
}

fn root_of<'a>(files: &mut dyn Files<'a>, file: Source<'a>) -> Source<'a> {
    let top = std::iter::successors(Some(file), |&file| Some(parent_of(files, file)?.0))
        .take(MAX_DEPTH)
        .last()
        .unwrap_or(file);
    if matches!(file_name(top.path()), "lib.rs" | "main.rs") || file_name(folder(top.path())) == "bin" {
        return top;
    }
    // A module that a macro declares has no parent to be seen, but it is under the sources of a crate.
    let sources = folders(top.path()).find(|around| file_name(around) == "src");
    sources
        .and_then(|sources| ["lib.rs", "main.rs"].iter().find_map(|name| files.file(&child(sources, name))))
        .unwrap_or(top)
}

pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    if specifier == CRATE {
        return Target::File(root_of(files, from));
    }
    if let Some(name) = specifier.strip_prefix(EXTERN) {
        return other_crate(files, from, name);
    }
    let Some(levels) = specifier.strip_prefix(SUPER).and_then(|levels| levels.parse().ok()) else {
        return child_file(files, from, specifier).map_or(Target::Unknown, Target::File);
    };
    let up = |(file, inline): (Source<'a>, &'a str), _: usize| {
        if inline.is_empty() { parent_of(files, file) } else { Some((file, folder(inline))) }
    };
    (0..levels).try_fold((from, ""), up).map_or(Target::Unknown, |(file, inline)| Target::Inside(file, inline))
}

fn other_crate<'a>(files: &mut dyn Files<'a>, from: Source<'a>, name: &str) -> Target<'a> {
    if matches!(name, "std" | "core" | "alloc") && files.labelled(&format!("{EXTERN}{name}")).is_empty() {
        return Target::Foreign;
    }
    let alias = format!("{ALIAS}{name}");
    let root = files.labelled(&alias).into_iter().find(|it| it.path() == root_of(files, from).path());
    let label = format!("{EXTERN}{}", root.and_then(|it| it.setting(&alias)).unwrap_or(name));
    let renamed = folders(from.path()).find_map(|around| files.file(&child(around, "Cargo.toml"))?.setting(&label));
    let manifest = paths::nearest(
        from.path(),
        files.labelled(&renamed.map_or(label.clone(), |package| format!("{EXTERN}{package}"))),
    );
    let library = manifest.and_then(|manifest| files.file(&join(folder(manifest.path()), manifest.setting("path")?)?));
    library.map_or(Target::Foreign, Target::File)
}

pub fn unbound<'a>(files: &mut dyn Files<'a>, from: Source<'a>, name: &str, space: Space) -> Target<'a> {
    if space == Space::MACRO {
        Target::Package(super::macros::MACROS.to_owned())
    } else if space.contains(Space::TYPE) && name.starts_with(char::is_lowercase) {
        other_crate(files, from, name)
    } else if PRELUDE.split_ascii_whitespace().any(|known| known == name) {
        Target::Foreign
    } else {
        // A macro may have made it.
        Target::Unknown
    }
}
