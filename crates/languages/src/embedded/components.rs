//! Svelte, Vue, Astro and HTML. The grammar gets their scripts, with all else blanked, and then each expression of the
//! markup on its own.

use std::ops::Range;

use codegraph_extract::{Node, Role, Syntax, Walker};
use codegraph_facts::{BindingFlags, DeclId, Expr, ExprId, NodeKind, Space, SymbolFlags};

use super::markup::{Holes, Piece, Tag, keeping, pieces};
use super::template::{Flavour, Template};
use crate::language::{Language, Reader, linked};
use crate::typescript::{self, AUTO_IMPORT, CODE, RULES, SYNTAX, TYPES, UNTYPED_CODE};

pub static SVELTE: Language = typed("svelte", &["svelte"], &SVELTE_SYNTAX, None);
pub static VUE: Language = typed("vue", &["vue"], &VUE_SYNTAX, Some(with_jsx));
/// Only ever chosen as a dialect.
pub static VUE_WITH_JSX: Language = with_elements("vue", &[], &VUE_SYNTAX);
pub static ASTRO: Language = with_elements("astro", &["astro"], &ASTRO_SYNTAX);

pub static HTML: Language = Language {
    id: "html",
    extensions: &["html", "htm"],
    grammar: Some("javascript"),
    reader: Reader::Source {
        syntax: &HTML_SYNTAX,
        linked: linked!("javascript", tree_sitter_javascript::LANGUAGE),
        dialect: None,
    },
    rules: &RULES,
};

pub const fn typed(
    id: &'static str,
    extensions: &'static [&'static str],
    syntax: &'static Syntax,
    dialect: Option<fn(&str) -> Option<&'static Language>>,
) -> Language {
    let linked = linked!("typescript", tree_sitter_typescript::LANGUAGE_TYPESCRIPT);
    Language {
        id,
        extensions,
        grammar: Some("typescript"),
        reader: Reader::Source { syntax, linked, dialect },
        rules: &RULES,
    }
}

const fn with_elements(id: &'static str, extensions: &'static [&'static str], syntax: &'static Syntax) -> Language {
    let linked = linked!("typescript", tree_sitter_typescript::LANGUAGE_TSX);
    Language {
        id,
        extensions,
        grammar: Some("tsx"),
        reader: Reader::Source { syntax, linked, dialect: None },
        rules: &RULES,
    }
}

fn with_jsx(source: &str) -> Option<&'static Language> {
    let names_jsx = |(at, _): (usize, &str)| source.get(at + 6..at + 9).is_some_and(|it| matches!(it, "tsx" | "jsx"));
    (source.match_indices("lang=").any(names_jsx) || source.contains("render(h")).then_some(&VUE_WITH_JSX)
}

static SVELTE_SYNTAX: Syntax = Syntax {
    roles: &[CODE, TYPES, &[("program", Role::Hook(|w, root| component(w, root, Flavour::Svelte)))]],
    prepare: Some(|source| scripts(source, Flavour::Svelte)),
    ..SYNTAX
};

static VUE_SYNTAX: Syntax = Syntax {
    roles: &[
        CODE,
        TYPES,
        &[("program", Role::Hook(|w, root| component(w, root, Flavour::Vue))), ("object", Role::Hook(options))],
    ],
    prepare: Some(|source| scripts(source, Flavour::Vue)),
    ..SYNTAX
};

static ASTRO_SYNTAX: Syntax = Syntax {
    roles: &[CODE, TYPES, &[("program", Role::Hook(|w, root| component(w, root, Flavour::Astro)))]],
    prepare: Some(|source| scripts(source, Flavour::Astro)),
    ..SYNTAX
};

static HTML_SYNTAX: Syntax = Syntax {
    roles: &[CODE, UNTYPED_CODE, &[("program", Role::Hook(|w, root| lower(w, root, Flavour::Html)))]],
    prepare: Some(|source| scripts(source, Flavour::Html)),
    ..SYNTAX
};

/// Astro's script between two fences, and the pieces of the markup.
fn parts(source: &str, flavour: Flavour) -> (Option<Range<usize>>, Vec<Piece<'_>>) {
    let fenced = source.trim_start().strip_prefix("---").filter(|_| flavour == Flavour::Astro).map(|inside| {
        let start = source.len() - inside.len();
        start..inside.find("\n---").map_or(source.len(), |length| start + length + 1)
    });
    let holes = match flavour {
        Flavour::Svelte | Flavour::Astro => Holes::Braces,
        Flavour::Vue => Holes::DoubleBraces,
        Flavour::Html => Holes::None,
    };
    (fenced.clone(), pieces(source, fenced.map_or(0, |script| script.end), holes))
}

fn scripts(source: &str, flavour: Flavour) -> Option<String> {
    let (fenced, pieces) = parts(source, flavour);
    let is_code = |tag: &Tag<'_>| {
        let kind = tag.value("type").map_or(String::new(), |kind| source[kind].to_ascii_lowercase());
        matches!(
            kind.rsplit(['/', '-']).next(),
            Some("" | "module" | "javascript" | "ecmascript" | "typescript" | "babel" | "jsx")
        )
    };
    let tagged = pieces.into_iter().filter_map(|piece| match piece {
        Piece::Script(tag, inside) if is_code(&tag) => Some(inside),
        _ => None,
    });
    let text = keeping(source, fenced.into_iter().chain(tagged))?;
    Some(if flavour == Flavour::Html { text } else { typescript::close_gaps(&text).unwrap_or(text) })
}

/// The whole file is a component, which is its default export and takes its name from its path.
fn component(w: &mut Walker<'_>, root: Node<'_>, flavour: Flavour) -> ExprId {
    let component = w.define_range(NodeKind::Component, "", 0..w.source().len());
    w.symbol_of(component).signature = Default::default();
    w.mark(component, SymbolFlags::EXPORTED, true);
    let value = w.add(Expr::Decl(component));
    w.bind_in(DeclId::FILE, "default", value, Space::EXPORT, BindingFlags::empty());
    w.on_behalf_of(component, |w| lower(w, root, flavour));
    if flavour == Flavour::Vue {
        allow_auto_imports(w);
    }
    ExprId::UNKNOWN
}

/// Lets a name that nothing else gives a meaning be one of the composables that Nuxt imports by itself.
fn allow_auto_imports(w: &mut Walker<'_>) {
    for index in 0..w.facts.references.len() {
        let written = w.facts.references[index].expr;
        let named = if let Expr::Call(callee, _) = w.facts.expr(written) { callee } else { written };
        if let own @ Expr::Name(name, _, Space::TERM) = w.facts.expr(named) {
            let module = w.module(&[AUTO_IMPORT, w.facts.text(name)].concat());
            let either = Expr::Or(w.facts.add(own), w.add(Expr::Member(module, name, Space::TERM)));
            w.facts.replace(named, either);
        }
    }
}

fn lower(w: &mut Walker<'_>, root: Node<'_>, flavour: Flavour) -> ExprId {
    w.visit(root);
    let pieces = parts(w.source(), flavour).1;
    Template::new(root, flavour, &pieces).lower(w);
    ExprId::UNKNOWN
}

/// Vue puts the `methods` and `computed` of a component's options on one object, which is `this` in all of them and the
/// scope of the markup.
fn options(w: &mut Walker<'_>, node: Node<'_>) -> ExprId {
    const LENDERS: [&str; 2] = ["methods", "computed"];
    let value = typescript::object(w, node);
    let Expr::Decl(literal) = w.facts.expr(value) else { return value };
    if let Some(key) = node.parent().and_then(|pair| pair.field("key")).filter(|_| w.scope() != DeclId::FILE) {
        let name = w.facts.intern(&format!("@{}", key.text()));
        w.remember(w.scope(), name, literal);
    } else if node.ancestors().take(3).any(|outer| outer.is("export_statement") && outer.has("default")) {
        let [methods, computed, watchers] = [LENDERS[0], LENDERS[1], "watch"].map(|key| {
            let name = w.facts.intern(&format!("@{key}"));
            w.defined(literal, name)
        });
        // Methods do not borrow from computed values, since supertypes must not run in a circle.
        for (user, lenders) in
            [(Some(literal), [methods, computed]), (watchers, [methods, computed]), (computed, [methods, None])]
        {
            let lenders: Vec<ExprId> = lenders.into_iter().flatten().map(|it| w.add(Expr::Decl(it))).collect();
            if let Some(user) = user {
                let spread: Vec<ExprId> = w.facts.items(w.facts.decls[user.index()].bases).collect();
                w.decl(user).bases = w.facts.list(&[lenders, spread].concat());
            }
        }
        w.glob(value, BindingFlags::PRIVATE);
    }
    value
}
