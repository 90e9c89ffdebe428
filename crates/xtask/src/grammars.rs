//! Compiles each grammar into a wasm module of its own, which the browser links when it meets the language.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::{setup, target_dir, wasm};

/// What scanners expect of a C library, and tree-sitter's headers for wasm leave out.
const SHIMS: [&str; 6] = [
    "-Dstatic_assert=_Static_assert",
    "-Disdigit(c)=((unsigned)(c) - '0' < 10)",
    "-Dexit(status)=abort()",
    "-Wno-macro-redefined",
    "-include",
    "wchar.h",
];

/// Grammars that come in a crate beside the one that is used.
const UNUSED: [&str; 1] = ["php_only"];

/// Every grammar that `codegraph-languages` can link, as its name and its packed module.
pub fn build(sh: &Shell) -> Result<Vec<(String, PathBuf)>> {
    let metadata: Value = serde_json::from_str(&cmd!(sh, "cargo metadata --format-version 1").read()?)?;
    let packages = metadata["packages"].as_array().context("cargo listed no packages")?;
    let package = |name: &str| {
        packages.iter().find(|package| package["name"] == name).with_context(|| format!("no package {name}"))
    };
    let folder = |name: &str| -> Result<PathBuf> {
        Ok(Path::new(package(name)?["manifest_path"].as_str().context("no manifest path")?).with_file_name(""))
    };
    let headers = folder("tree-sitter-language")?.join("wasm/include");
    let compiler = setup::wasm_cc(sh)?.compiler;

    let mut modules = Vec::new();
    for dependency in package("codegraph-languages")?["dependencies"].as_array().into_iter().flatten() {
        let Some(name) = dependency["name"].as_str().filter(|name| name.starts_with("tree-sitter-")) else { continue };
        let root = folder(name)?;
        // The folder's name holds the crate's version, so a module that exists is current.
        let cache = sh.create_dir(target_dir(sh).join("grammars").join(root.file_name().context("no folder name")?))?;
        let nested = sh.read_dir(&root)?;
        for source in [root].iter().chain(&nested).map(|folder| folder.join("src")) {
            let Ok(parser) = sh.read_file(source.join("parser.c")) else { continue };
            let grammar = grammar_name(&parser).with_context(|| format!("no grammar in {}", source.display()))?;
            if UNUSED.contains(&grammar) {
                continue;
            }
            modules.push((grammar.to_owned(), cache.join(format!("{grammar}.wasm.xz")), source));
        }
    }
    // A few lexers take clang minutes each, and should not wait for each other.
    let missing = modules.iter().filter(|(_, packed, _)| !packed.exists());
    missing.par_bridge().try_for_each(|(grammar, packed, source)| {
        eprintln!("Compiling the {grammar} grammar.");
        let (sh, module) = (&Shell::new()?, packed.with_extension(""));
        let files = ["parser.c", "scanner.c"].map(|file| source.join(file)).into_iter().filter(|file| file.exists());
        cmd!(sh, "{compiler} --target=wasm32-unknown-unknown -O3 -DNDEBUG -fPIC -fvisibility=hidden -nostdlib")
            .args(wasm::C_FEATURES)
            .args([format!("-I{}", headers.display()), format!("-I{}", source.display())])
            .args(SHIMS)
            .args(files)
            .arg("-Wl,-shared,--experimental-pic,--no-entry,--allow-undefined,--strip-all")
            .arg(format!("-Wl,--export=tree_sitter_{grammar}"))
            .arg("-o")
            .arg(&module)
            .quiet()
            .run()?;
        wasm::pack(sh, &module, packed)
    })?;
    Ok(modules.into_iter().map(|(grammar, packed, _)| (grammar, packed)).collect())
}

/// A generated parser ends with the function `tree_sitter_<name>(void)`.
fn grammar_name(parser: &str) -> Option<&str> {
    Some(parser.rsplit_once("*tree_sitter_")?.1.split_once('(')?.0)
}
