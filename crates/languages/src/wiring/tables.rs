//! Files that only list routes: Play's `routes` and Drupal's `*.routing.yml`.

use std::ops::Range;

use codegraph_extract::Walker;
use codegraph_facts::{Expr, ExprId, NodeKind, Space, SymbolId, Wire, WireFlags, WireId, WireKind, join_url};

use crate::language::{Language, Reader};
use crate::shared::text::unquoted;

pub static PLAY: Language = Language {
    id: "play-routes",
    extensions: &["routes"],
    grammar: None,
    reader: Reader::Scanned { is_named: |name| name == "routes", read: play },
    rules: crate::java::JAVA.rules,
};

pub static DRUPAL: Language = Language {
    id: "drupal-routes",
    extensions: &[],
    grammar: None,
    reader: Reader::Scanned { is_named: |name| name.ends_with(".routing.yml"), read: drupal },
    rules: crate::php::PHP.rules,
};

/// The group that all routes of the file are under.
const FILE: WireId = WireId(0);

fn lines(source: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    source.split_inclusive('\n').scan(0, |start, line| {
        *start += line.len();
        Some((*start - line.len()..*start, line.trim_end()))
    })
}

fn add(w: &mut Walker<'_>, kind: WireKind, text: &str, parent: WireId) -> WireId {
    let mut wire = Wire::new(kind);
    (wire.text, wire.parent) = (w.facts.intern(text), parent);
    w.facts.wires.push(wire);
    WireId::at(w.facts.wires.len() - 1)
}

/// Adds a route that no router of the first pass knows of.
pub fn route(w: &mut Walker<'_>, verbs: &str, path: &str, range: Range<usize>, parent: WireId, handler: ExprId) {
    let name = format!("{verbs} {}", join_url("", path, WireFlags::empty()));
    let symbol = w.mark_out(NodeKind::Route, &name, range.clone(), SymbolId::FILE);
    for kind in [WireKind::Route, WireKind::Handler] {
        let (id, label, position) = (add(w, kind, path, parent), w.facts.intern(verbs), w.position(range.start));
        let wire = &mut w.facts.wires[id.index()];
        (wire.symbol, wire.label, wire.expr, (wire.line, wire.column)) = (symbol, label, handler, position);
    }
}

fn play(w: &mut Walker<'_>) {
    add(w, WireKind::Group, "", WireId::NONE);
    let anchor = add(w, WireKind::Anchor, "", WireId::NONE).index();
    (w.facts.wires[anchor].subject, w.facts.wires[anchor].symbol) = (FILE, SymbolId::FILE);
    for (range, line) in lines(w.source()) {
        let mut words = line.split_whitespace();
        let (Some(verb), Some(path), Some(target)) = (words.next(), words.next(), words.next()) else { continue };
        let target = target.split('(').next().unwrap_or(target).trim_start_matches('@');
        let Some((owner, member)) = target.rsplit_once('.').filter(|_| path.starts_with('/')) else { continue };
        if verb == "->" {
            let prefix = add(w, WireKind::Group, path, FILE);
            add(w, WireKind::Mount, &format!("{owner}.routes"), prefix);
        } else if super::actions::VERBS.contains(&verb) {
            let (package, class) = owner.rsplit_once('.').unwrap_or(("", owner));
            let package = w.module(package);
            let class = w.implied_member(package, class, Space::ANY);
            let candidates = [w.instance(class), class].map(|owner| w.implied_member(owner, member, Space::TERM));
            let handler = w.group(Expr::Tuple, &candidates);
            route(w, verb, path, range, FILE, handler);
        }
    }
}

fn drupal(w: &mut Walker<'_>) {
    let all: Vec<_> =
        lines(w.source()).filter(|(_, line)| !matches!(line.trim().chars().next(), None | Some('#'))).collect();
    for entry in all.chunk_by(|_, (_, next)| next.starts_with(' ')) {
        let value =
            |key: &str| entry.iter().find_map(|(_, line)| Some(unquoted(line.trim().strip_prefix(key)?.trim())));
        let Some(path) = value("path:") else { continue };
        let listed = entry.iter().skip_while(|(_, line)| !line.trim().starts_with("methods:"));
        let listed = listed.enumerate().take_while(|(index, (_, line))| *index == 0 || line.trim().starts_with('-'));
        let words = listed.flat_map(|(_, (_, line))| line.split(|letter: char| !letter.is_ascii_uppercase()));
        let verbs = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("|");
        let target =
            value("_controller:").and_then(|it| it.split_once("::")).or(value("_form:").zip(Some("buildForm")));
        let handler = target.map_or(ExprId::UNKNOWN, |(class, method)| {
            let class = super::php_class(w, class);
            let instance = w.instance(class);
            w.implied_member(instance, method, Space::FUNCTION)
        });
        let range = entry[0].0.start..entry[entry.len() - 1].0.end;
        route(w, if verbs.is_empty() { Wire::ANY_METHOD } else { &verbs }, path, range, WireId::NONE, handler);
    }
}
