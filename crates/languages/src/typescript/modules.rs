//! Which file an import names.
//!
//! This follows TypeScript and Node, with two differences, as the project is seen without its build or its
//! `node_modules`: a workspace's packages are found by name, and a path into build output leads to its source.

use codegraph_facts::{DeclId, Facts, Space};
use codegraph_resolve::{Files, Source, Target};

use super::manifests::{EXPORTS, IMPORTS, PATHS};
use crate::shared::paths::{self, child, folder, folders, join};
use crate::shared::text::pascal_case;

const ENDINGS: [&str; 11] = [".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".cts", ".mjs", ".cjs", ".vue", ".ets"];
const BUILD_FOLDERS: [&str; 8] = ["dist", "lib", "build", "out", "esm", "cjs", "es", "types"];
/// Configurations can extend each other in a circle.
const MAX_CONFIGS: usize = 16;

/// Goes before the name of a Vue component that is used without an import.
pub const GLOBAL_COMPONENT: &str = "component ";
/// Goes before a name that Nuxt may import by itself.
pub const AUTO_IMPORT: &str = "auto ";

pub fn labels(path: &str, facts: Facts<'_>, label: &mut dyn FnMut(&str)) {
    facts.setting("name").into_iter().for_each(&mut *label);
    if path.split('/').any(|folder| matches!(folder, "composables" | "utils" | "stores")) {
        let exports = facts.bindings(DeclId::FILE).iter().filter(|binding| binding.space == Space::EXPORT);
        exports.for_each(|export| label(&[AUTO_IMPORT, facts.text(export.name)].concat()));
    }
    if let Some((_, inner)) = path.strip_suffix(".vue").and_then(|path| path.rsplit_once("components/")) {
        // Nuxt puts the folders before the file's name, as far as that does not start with them.
        let inner = inner.split('.').next().unwrap_or(inner).trim_end_matches("/index");
        let mut parts: Vec<String> = inner.split('/').map(pascal_case).collect();
        let own = parts.pop().unwrap_or_default();
        let kept = (0..parts.len()).find(|&start| own.starts_with(&parts[start..].concat())).unwrap_or(parts.len());
        label(&[GLOBAL_COMPONENT, &parts[..kept].concat(), &own].concat());
    }
}

pub fn resolve<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    let specifier = specifier.split('?').next().unwrap_or_default();
    if specifier.starts_with('.') {
        let path = join(folder(from.path()), specifier);
        let is_code = paths::stem(specifier) == specifier || ENDINGS.iter().any(|ending| specifier.ends_with(ending));
        let missing = if is_code { Target::Unknown } else { Target::Foreign };
        return path.and_then(|path| file_or_folder(files, &path)).map_or(missing, Target::File);
    }
    if specifier.starts_with("node:") {
        return Target::Foreign;
    }
    if specifier.starts_with(GLOBAL_COMPONENT) {
        return paths::nearest(from.path(), files.labelled(specifier)).map_or(Target::Foreign, Target::File);
    }
    if specifier.starts_with(AUTO_IMPORT) {
        let found = paths::nearest(from.path(), files.labelled(specifier));
        let is_nuxt = |package: Source<'_>| crate::pages::uses(package, "nuxt");
        return found
            .filter(|_| package_around(files, from).is_some_and(is_nuxt))
            .map_or(Target::Foreign, Target::File);
    }
    let found = through_config(files, from, specifier).or_else(|| through_package(files, from, specifier));
    let found = found.or_else(|| through_usual_alias(files, from, specifier));
    // No package can have such a name, so it is an alias that a bundler's settings define.
    let is_alias = specifier.starts_with(['~', '#', '$', '/']) || specifier.starts_with("@/");
    found.map_or(if is_alias { Target::Unknown } else { Target::Foreign }, Target::File)
}

fn package_around<'a>(files: &mut dyn Files<'a>, from: Source<'a>) -> Option<Source<'a>> {
    folders(from.path()).find_map(|around| files.file(&child(around, "package.json")))
}

/// The aliases that SvelteKit, Vue's tools and Nuxt define in generated settings, which are not checked in.
fn through_usual_alias<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Option<Source<'a>> {
    let (alias, inner) = specifier.split_once('/').unwrap_or((specifier, ""));
    let roots: &[&str] = match alias {
        "$lib" => &["src/lib"],
        "@" | "~" => &["src", "app", ""],
        "@@" | "~~" => &[""],
        _ => return None,
    };
    let package = folder(package_around(files, from)?.path());
    roots.iter().find_map(|root| file_or_index(files, &join(&join(package, root)?, inner)?))
}

fn file<'a>(files: &mut dyn Files<'a>, path: &str) -> Option<Source<'a>> {
    if let Some(component) = (path.ends_with(".svelte") || path.ends_with(".astro")).then(|| files.file(path)).flatten()
    {
        return Some(component);
    }
    let written = [".d.ts", ".d.mts", ".d.cts"].iter().chain(&ENDINGS).find_map(|ending| path.strip_suffix(ending));
    // A TypeScript file is imported by the name of what it compiles to.
    let exact = written.filter(|_| !path.ends_with(".d.ts")).and_then(|_| files.file(path));
    exact.or_else(|| ENDINGS.iter().find_map(|ending| files.file(&[written.unwrap_or(path), ending].concat())))
}

fn file_or_index<'a>(files: &mut dyn Files<'a>, path: &str) -> Option<Source<'a>> {
    file(files, path).or_else(|| file(files, &child(path, "index")))
}

fn file_or_folder<'a>(files: &mut dyn Files<'a>, path: &str) -> Option<Source<'a>> {
    file_or_index(files, path).or_else(|| {
        let package = files.file(&child(path, "package.json"))?;
        entry(files, package, "")
    })
}

/// The targets of the most specific pattern that matches.
fn mapped(manifest: Source<'_>, prefix: &str, specifier: &str) -> Vec<String> {
    let matches = manifest.settings().filter_map(|(key, target)| {
        let pattern = key.strip_prefix(prefix)?;
        match pattern.split_once('*') {
            Some((head, tail)) => {
                Some((head.len(), target.replace('*', specifier.strip_prefix(head)?.strip_suffix(tail)?)))
            }
            None => (pattern == specifier).then(|| (usize::MAX, target.to_owned())),
        }
    });
    let matches: Vec<(usize, String)> = matches.collect();
    let best = matches.iter().map(|entry| entry.0).max();
    matches.into_iter().filter(|entry| Some(entry.0) == best).map(|entry| entry.1).collect()
}

fn through_config<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Option<Source<'a>> {
    let names =
        folders(from.path()).flat_map(|around| ["tsconfig.json", "jsconfig.json"].map(|name| child(around, name)));
    let own = names.into_iter().find_map(|path| files.file(&path))?;
    // A root configuration often only refers to the ones that hold the settings.
    let referenced: Vec<Source<'a>> =
        own.each_setting("references").filter_map(|path| config_at(files, own, path)).collect();
    let siblings = referenced.into_iter().filter(|config| folder(config.path()) == folder(own.path()));
    [own].into_iter().chain(siblings).find_map(|config| {
        let chain = extended(files, config);
        let base = chain.iter().find_map(|config| join(folder(config.path()), config.setting("baseUrl")?));
        let with_paths = chain.iter().find(|config| config.settings().any(|setting| setting.0.starts_with(PATHS)));
        let mapped = with_paths.into_iter().flat_map(|&config| {
            let root = base.as_deref().unwrap_or(folder(config.path()));
            mapped(config, PATHS, specifier).into_iter().filter_map(move |target| join(root, &target))
        });
        let mut candidates = mapped.chain(base.as_deref().and_then(|base| join(base, specifier)));
        candidates.find_map(|path| file_or_folder(files, &path))
    })
}

/// A configuration and those that it extends, the ones that win first.
fn extended<'a>(files: &mut dyn Files<'a>, config: Source<'a>) -> Vec<Source<'a>> {
    let (mut chain, mut pending) = (Vec::new(), vec![config]);
    while let Some(config) = pending.pop().filter(|_| chain.len() < MAX_CONFIGS) {
        chain.push(config);
        pending.extend(config.each_setting("extends").filter_map(|path| config_at(files, config, path)));
    }
    chain
}

fn config_at<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Option<Source<'a>> {
    let path = if specifier.starts_with('.') {
        join(folder(from.path()), specifier)?
    } else {
        let (package, inner) = package_named(files, from, specifier)?;
        join(folder(package.path()), inner)?
    };
    [path.clone(), format!("{path}.json"), child(&path, "tsconfig.json")].iter().find_map(|path| files.file(path))
}

/// A package of the project, and the rest of the specifier after its name.
fn package_named<'a, 's>(
    files: &mut dyn Files<'a>,
    from: Source<'a>,
    specifier: &'s str,
) -> Option<(Source<'a>, &'s str)> {
    let end =
        specifier.match_indices('/').nth(specifier.starts_with('@').into()).map_or(specifier.len(), |slash| slash.0);
    let package = paths::nearest(from.path(), files.labelled(&specifier[..end]))?;
    Some((package, specifier[end..].trim_start_matches('/')))
}

fn through_package<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Option<Source<'a>> {
    if specifier.starts_with('#') {
        let package = package_around(files, from)?;
        return mapped(package, IMPORTS, specifier).iter().find_map(|target| source_of(files, package, target));
    }
    let (package, inner) = package_named(files, from, specifier)?;
    entry(files, package, inner)
}

fn entry<'a>(files: &mut dyn Files<'a>, package: Source<'a>, inner: &str) -> Option<Source<'a>> {
    let mut targets = mapped(package, EXPORTS, format!("./{inner}").trim_end_matches('/'));
    if inner.is_empty() {
        targets.extend(package.each_setting("entry").chain(["index"]).map(str::to_owned));
    } else {
        targets.push(inner.to_owned());
    }
    targets.iter().find_map(|target| source_of(files, package, target))
}

fn source_of<'a>(files: &mut dyn Files<'a>, package: Source<'a>, target: &str) -> Option<Source<'a>> {
    let root = folder(package.path());
    let is_output = |part: &&str| *part == "." || BUILD_FOLDERS.contains(&part.split('-').next().unwrap_or_default());
    let inner: Vec<&str> = target.split('/').skip_while(is_output).collect();
    let candidates = [join(root, target), join(&child(root, "src"), &inner.join("/")), join(root, &inner.join("/"))];
    candidates.iter().flatten().find_map(|path| file_or_index(files, path))
}
