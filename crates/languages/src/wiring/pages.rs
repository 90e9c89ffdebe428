//! Routes that follow from where a file is: those of Next.js, Nuxt, SvelteKit and Astro.

use codegraph_facts::{
    DeclId, Expr, ExprId, Facts, FactsBuilder, Name, NodeKind, Space, Symbol, SymbolId, Wire, WireFlags, WireKind,
};

use crate::shared::paths::{file_name, stem};

/// The file whose dependencies say which framework the files below it are for.
pub const MANIFEST: &str = "package.json";
const USES: &str = "framework";

const VERBS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "ALL"];
const SCRIPTS: &[&str] = &["js", "jsx", "ts", "tsx", "mjs"];

struct Convention {
    package: &'static str,
    /// Inside the project or its `src`.
    folders: &'static [&'static str],
    endings: &'static [&'static str],
    /// What the file must be called, if its name is not part of the path.
    name: Option<&'static str>,
    prefix: &'static str,
    serves: Serves,
}

#[derive(Clone, Copy, PartialEq)]
enum Serves {
    Page,
    /// The default export takes every method, or the one that the file's name ends in.
    Default,
    /// An export for each method.
    Exports,
}

const fn convention(
    package: &'static str,
    folders: &'static [&'static str],
    endings: &'static [&'static str],
    name: Option<&'static str>,
    prefix: &'static str,
    serves: Serves,
) -> Convention {
    Convention { package, folders, endings, name, prefix, serves }
}

/// The first that fits a file holds.
const CONVENTIONS: [Convention; 11] = [
    convention("next", &["app/"], SCRIPTS, Some("page"), "", Serves::Page),
    convention("next", &["app/"], SCRIPTS, Some("route"), "", Serves::Exports),
    convention("next", &["pages/api/"], SCRIPTS, None, "/api", Serves::Default),
    convention("next", &["pages/"], SCRIPTS, None, "", Serves::Page),
    convention("nuxt", &["pages/", "app/pages/"], &["vue", "tsx", "jsx"], None, "", Serves::Page),
    convention("nuxt", &["server/api/"], SCRIPTS, None, "/api", Serves::Default),
    convention("nuxt", &["server/routes/"], SCRIPTS, None, "", Serves::Default),
    convention("@sveltejs/kit", &["routes/"], &["svelte"], Some("+page"), "", Serves::Page),
    convention("@sveltejs/kit", &["routes/"], SCRIPTS, Some("+server"), "", Serves::Exports),
    convention("astro", &["pages/"], &["astro"], None, "", Serves::Page),
    convention("astro", &["pages/"], SCRIPTS, None, "", Serves::Exports),
];

pub(crate) fn note_frameworks(manifest: &serde_json::Value, facts: &mut FactsBuilder) {
    for Convention { package, .. } in CONVENTIONS.chunk_by(|a, b| a.package == b.package).map(|same| &same[0]) {
        if ["dependencies", "devDependencies"].iter().any(|list| !manifest[list][package].is_null()) {
            facts.set(USES, package);
        }
    }
}

pub(crate) fn uses(manifest: codegraph_resolve::Source<'_>, package: &str) -> bool {
    manifest.each_setting(USES).any(|used| used == package)
}

/// A quick test that no file with such a route fails.
pub fn may_be_page(path: &str) -> bool {
    let ending = path.rsplit('.').next().unwrap_or_default();
    (SCRIPTS.contains(&ending) || matches!(ending, "vue" | "svelte" | "astro"))
        && path.split('/').any(|folder| matches!(folder, "app" | "pages" | "routes" | "server"))
}

/// A file's facts with the routes that its place gives it, unless it has just those. `path` starts at the manifest.
pub fn with_routes(path: &str, manifest: Facts<'_>, facts: Facts<'_>) -> Option<Vec<u8>> {
    let routes = routes(path, manifest, facts).unwrap_or_default();
    let kept = facts.wires().iter().take_while(|wire| !wire.is(WireFlags::BY_PATH)).count();
    let earlier = facts.wires()[kept..].iter().filter(|wire| wire.kind() == WireKind::Route);
    let wanted = routes.iter().map(|(method, path, _)| (*method, path.as_str()));
    if earlier.clone().map(|wire| (facts.text(wire.label), facts.text(wire.text))).eq(wanted) {
        return None;
    }
    let mut builder = facts.reopen();
    builder.wires.truncate(kept);
    if let Some(first) = earlier.map(|wire| wire.symbol).next() {
        builder.symbols.truncate(first.index());
        builder.forget_from(facts.symbol(first).name);
    }
    for (method, path, handler) in routes {
        let own = if let Expr::Decl(decl) = facts.expr(handler) { facts.decl(decl).symbol } else { SymbolId::NONE };
        let line = facts.symbol(own).name_line.max(1);
        let mut symbol = Symbol::default();
        symbol.set_kind(NodeKind::Route);
        (symbol.start_line, symbol.name_line, symbol.end_line) = (line, line, line);
        symbol.name = builder.prose(&format!("{method} {path}"));
        let (label, text) = (builder.prose(method), builder.prose(&path));
        for kind in [WireKind::Route, WireKind::Handler] {
            let mut wire = Wire::new(kind);
            (wire.symbol, wire.expr, wire.line) = (SymbolId::at(builder.symbols.len()), handler, line);
            (wire.label, wire.text, wire.flags) = (label, text, WireFlags::BY_PATH);
            builder.wires.push(wire);
        }
        builder.symbols.push(symbol);
    }
    Some(builder.finish())
}

/// The method, path and handler of each.
fn routes(path: &str, manifest: Facts<'_>, facts: Facts<'_>) -> Option<Vec<(&'static str, String, ExprId)>> {
    let (path, ending) = (path.strip_prefix("src/").unwrap_or(path), path.rsplit('.').next()?);
    // SvelteKit names a page's layout after an `@`.
    let name = file_name(stem(path)).split('@').next()?;
    let (convention, inner) = CONVENTIONS.iter().find_map(|it| {
        let is_used = manifest.settings().any(|setting| setting == (USES, it.package));
        let inner = it.folders.iter().find_map(|folder| stem(path).strip_prefix(folder))?;
        (is_used && it.endings.contains(&ending) && it.name.is_none_or(|own| own == name)).then_some((it, inner))
    })?;
    let verb = VERBS.into_iter().find(|verb| inner.rsplit_once('.').is_some_and(|it| it.1.eq_ignore_ascii_case(verb)));
    let mut parts: Vec<&str> = verb.map_or(inner, |_| stem(inner)).split('/').collect();
    let is_private = |part: &&str| part.starts_with('_') && matches!(convention.package, "next" | "astro");
    if parts.iter().any(is_private) || [".d", ".test", ".spec"].iter().any(|ending| inner.ends_with(ending)) {
        return None;
    }
    parts.pop_if(|last| convention.name.is_some() || *last == "index");
    parts.retain(|part| *part != "index" || convention.package != "nuxt");
    // Groups and slots arrange files without showing in the path.
    parts.retain(|part| {
        !(part.starts_with('(') && part.ends_with(')') || part.starts_with('@') && convention.name.is_some())
    });
    let path = codegraph_facts::join_url(convention.prefix, &parts.join("/"), WireFlags::empty());
    let exported = |name| {
        let mut bindings = facts.bindings_named(DeclId::FILE, Name::new(name));
        bindings.find(|binding| binding.space == Space::EXPORT).map(|binding| binding.value)
    };
    let method_of = |verb| if verb == "ALL" { Wire::ANY_METHOD } else { verb };
    Some(match convention.serves {
        Serves::Page => vec![(Wire::PAGE, path, exported("default")?)],
        Serves::Default => vec![(verb.unwrap_or(Wire::ANY_METHOD), path, exported("default")?)],
        Serves::Exports => VERBS.iter().filter_map(|&it| Some((method_of(it), path.clone(), exported(it)?))).collect(),
    })
}
