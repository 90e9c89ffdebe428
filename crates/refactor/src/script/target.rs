//! Whether a file can be imported under the name that its path gives it.

use codegraph_index::View;
use codegraph_languages::{Language, is_standard_python_module};
use codegraph_navigate::mentions;
use codegraph_query::paths;

use super::loading::is_imported;
use super::{Importer, Script};
use crate::packages::Packages;
use crate::verify::files_with;
use crate::{Result, refuse};

/// Endings of files that Python does not import, or that hold only types.
const UNLOADED: [&str; 5] = [".pyi", ".pyw", ".d.ts", ".d.mts", ".d.cts"];

/// Refuses a file that imports would not reach, or that would take the place of another module.
pub fn check_target(view: &View, source: &Script<'_>, path: &str) -> Result<()> {
    if path.ends_with(".cjs") {
        refuse!("{path} is a CommonJS module by its ending, and cannot have `export`");
    }
    if let Some(manifest) = commonjs_manifest(view, path).filter(|_| commonjs_manifest(view, source.path()).is_none()) {
        refuse!("{manifest} makes {path} a CommonJS module, which cannot have `export`");
    }
    if let Some(ending) = UNLOADED.iter().find(|it| path.ends_with(**it) && !source.path().ends_with(**it)) {
        refuse!("code cannot be imported from a `{ending}` file");
    }
    if let Some(ending) = UNLOADED.iter().find(|it| source.path().ends_with(**it) && !path.ends_with(**it)) {
        refuse!("a `{ending}` file only declares it, so it can move only to another such file");
    }
    let existing = view.file_at(path).map(|file| file.id);
    // Imports are known to reach it.
    if existing.is_some_and(|file| is_imported(view, file)) {
        return Ok(());
    }
    let module = Importer::new(view, source.path(), source).specifier(path)?;
    if let Some(rival) = rival_of(view, source, path, &module) {
        refuse!("{path} and {rival} would be imported by the same name; choose another");
    }
    if !source.is_python || module.contains('.') {
        return Ok(());
    }
    if is_standard_python_module(&module) {
        refuse!("`{module}` is a module of Python's standard library; choose another name for {path}");
    }
    for document in files_with(view, source.document.file.id, &[&module])? {
        let Ok(script) = Script::new(&document) else { continue };
        let known = mentions(view, &document);
        let is_hidden = script.imports().iter().any(|import| {
            import.module.split('.').next() == Some(module.as_str())
                && known.range(import.statement.byte_range()).all(|(_, it)| it.targets().is_empty())
        });
        if is_hidden && existing.is_none() {
            refuse!("{path} would hide the `{module}` that {} imports; choose another name", document.file.path);
        }
    }
    Ok(())
}

/// The nearest `package.json`, if it says that the file is CommonJS.
fn commonjs_manifest<'v>(view: &'v View, path: &str) -> Option<&'v str> {
    let is_undecided = [".js", ".jsx", ".ts", ".tsx"].iter().any(|it| path.ends_with(it));
    let packages = Packages::of(view);
    let nearest = packages.manifest_of(path).filter(|_| is_undecided)?;
    (packages.settings(nearest)["type"] == "commonjs").then(|| view.path(nearest))
}

/// Another file that an import of this one may find instead, or whose imports would find this one.
fn rival_of<'v>(view: &'v View, source: &Script<'_>, path: &str, module: &str) -> Option<&'v str> {
    let stem_of = |path: &str| path.rsplit_once('.').map_or(path, |it| it.0).to_owned();
    let (stem, language) = (stem_of(path), source.document.file.language);
    let is_rival = |other: &str| {
        if source.is_python {
            // A package comes before a module of its name, and a module before a folder that is no package.
            let is_module = |it: &str| it.ends_with(".py");
            let is_hidden_folder = || {
                let folder = stem_of(other);
                paths::is_within(path, &folder)
                    && (stem == format!("{folder}/__init__")
                        || view.file_at(&format!("{folder}/__init__.py")).is_none())
            };
            return is_module(other) && (other.starts_with(&format!("{stem}/")) || is_hidden_folder());
        }
        let is_spelled_out = paths::file_name(module).contains('.');
        let is_typed = Language::of_path(other).is_some_and(|it| it.id.starts_with('t'));
        !is_spelled_out && stem_of(other) == format!("{stem}/index")
            || stem_of(other) == stem && (!is_spelled_out || source.is_typed && is_typed)
    };
    let files = view.files().into_iter().filter(|it| it.language.family() == language.family());
    files.map(|it| it.path).find(|&other| other != path && is_rival(other))
}
