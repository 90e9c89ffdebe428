//! Liquid. Each file is a component, which others call with `render`, `include` and `section`.

use std::ops::Range;

use codegraph_extract::Walker;
use codegraph_facts::{BindingFlags, DeclId, EdgeKind, Expr, ExprId, NodeKind, Space, SymbolFlags};
use codegraph_resolve::{Files, Library, Rules, Source, Target};

use crate::language::{Language, Reader};
use crate::shared::paths::{child, folders, join};
use crate::shared::text::{is_word_char, unquoted};

pub static LIQUID: Language = Language {
    id: "liquid",
    extensions: &["liquid"],
    grammar: None,
    reader: Reader::Scanned { is_named: |_| false, read },
    rules: &RULES,
};

static LIBRARY: Library = Library::new("type Object");
static RULES: Rules = Rules { import, ..Rules::plain("liquid", &LIBRARY) };

const COMPONENT: &str = "default";
/// Tags whose insides are not Liquid.
const RAW: [&str; 6] = ["comment", "raw", "doc", "schema", "javascript", "stylesheet"];

/// The specifier is the folder that a theme has for the kind of file, then the name.
fn import<'a>(files: &mut dyn Files<'a>, from: Source<'a>, specifier: &str) -> Target<'a> {
    let (folder, name) = specifier.split_once('/').unwrap_or_default();
    let name = [name.trim_end_matches(".liquid"), ".liquid"].concat();
    let places =
        [folder, "_includes", ""].into_iter().flat_map(|inner| folders(from.path()).map(move |it| child(it, inner)));
    let mut paths = places.filter_map(|place| join(place.trim_end_matches('/'), &name));
    paths.find_map(|path| files.file(&path)).map_or(Target::Unknown, Target::File)
}

fn read(w: &mut Walker<'_>) {
    let source = w.source();
    let component = w.define_range(NodeKind::Component, "", 0..source.len());
    w.symbol_of(component).signature = Default::default();
    w.mark(component, SymbolFlags::EXPORTED, true);
    let value = w.add(Expr::Decl(component));
    w.bind_in(DeclId::FILE, COMPONENT, value, Space::ANY, BindingFlags::empty());
    w.on_behalf_of(component, |w| {
        let mut raw: Option<(&str, usize)> = None;
        for range in statements(source) {
            let text = &source[range.clone()];
            let (keyword, rest) = text.split_at(text.find(|letter| !is_word_char(letter)).unwrap_or(text.len()));
            match raw {
                Some((opener, start)) if keyword.strip_prefix("end") == Some(opener) => {
                    if opener == "schema" {
                        let name = schema_name(&source[start..range.start]);
                        w.define_range(NodeKind::Constant, name.as_deref().unwrap_or(opener), start..range.end);
                    }
                    raw = None;
                }
                Some(_) => {}
                None if RAW.contains(&keyword) => raw = Some((keyword, range.start)),
                None => statement(w, keyword, rest.trim_start(), range),
            }
        }
    });
}

fn schema_name(text: &str) -> Option<String> {
    let json = text.get(text.find("%}")? + 2..text.rfind("{%")?)?;
    Some(serde_json::from_str::<serde_json::Value>(json).ok()?["name"].as_str()?.to_owned())
}

/// The inside of each tag, and each line of a `liquid` tag, without the space around it.
fn statements(source: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = source[at..].find("{%").map(|skipped| at + skipped + 2) {
        at = source[start..].find("%}").map_or(source.len(), |length| start + length);
        let inside = source[start..at].trim_matches('-').trim();
        let lines =
            inside.strip_prefix("liquid").map_or_else(|| vec![inside], |lines| lines.lines().map(str::trim).collect());
        let offset = |part: &str| part.as_ptr().addr() - source.as_ptr().addr();
        found.extend(lines.into_iter().map(|line| offset(line)..offset(line) + line.len()));
    }
    found
}

fn statement(w: &mut Walker<'_>, keyword: &str, rest: &str, range: Range<usize>) {
    let (folder, rest) = match keyword {
        "assign" | "capture" => {
            let name = unquoted(rest.split(|it: char| it.is_whitespace() || it == '=').next().unwrap_or_default());
            let text = w.facts.intern(name);
            if !name.is_empty() && w.defined(DeclId::FILE, text).is_none() {
                let variable = w.define_range(NodeKind::Variable, name, range);
                w.remember(DeclId::FILE, text, variable);
            }
            return;
        }
        "render" | "include" => ("snippets", rest),
        "section" => ("sections", rest),
        "layout" => ("layout", rest),
        "content_for" => ("blocks", rest.split_once("type:").map_or("", |(_, kind)| kind.trim_start())),
        _ => return,
    };
    let written = rest.split(|it: char| it.is_whitespace() || it == ',').next().unwrap_or_default();
    // A bare name is a variable, unless it is a file's, as Jekyll and Eleventy write them.
    if written.starts_with(['"', '\'']) || written.ends_with(".liquid") {
        let (name, offset) = (unquoted(written), range.end - rest.len());
        let (module, name) = (w.module(&format!("{folder}/{name}")), w.facts.intern(name));
        let call = w.implied_call(module, COMPONENT, &[] as &[ExprId]);
        w.refer_at(EdgeKind::Imports, name, offset, module);
        w.refer_at(EdgeKind::Calls, name, offset, call);
    }
}
