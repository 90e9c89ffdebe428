//! Finds the string literal that an error message was made from.

use codegraph_facts::terms::{Term, Terms};
use codegraph_facts::{EdgeKind, FileId, SymbolId, words};
use codegraph_index::{NodeId, View};
use rustc_hash::FxHashMap;

use crate::relations::{is_data, is_hub};
use crate::source::Source;
use crate::{Role, Sources};

/// How many files and symbols are read for one message: those with the most of its rare words.
const MAX_FILES: usize = 12;
const MAX_SYMBOLS: usize = 5;

/// A literal needs this many of its words in the message, in order, unless that has two, and this share of them.
const MIN_WORDS: usize = 3;
const MIN_SHARE: f32 = 0.75;

/// The symbols with a literal that a message matches, each with its line and a share from 0 to 1.
pub(super) fn matches(view: &View, messages: &[&str], sources: &mut Sources<'_>) -> Vec<(NodeId, u32, f32)> {
    let mut all: Vec<(NodeId, u32, f32)> = Vec::new();
    for message in messages {
        let wanted = plain_words(message);
        let mut found: Vec<(NodeId, u32, usize)> = Vec::new();
        for (file, symbol) in holders(view, message) {
            let (source, range) = (sources.of(file), view.facts(file).symbol(symbol));
            let id = view.node_id(file, symbol);
            let is_own = |&(line, _): &(u32, usize)| crate::relations::symbol_at(view, file, line) == id;
            let best = literals(&source, range.start_line, range.end_line)
                .map(|(line, literal)| (line, matched(&plain_words(&literal), &wanted)))
                .filter(|entry| entry.1 >= MIN_WORDS.max(wanted.len() / 3).min(wanted.len().max(2)))
                .filter(is_own)
                .min_by_key(|entry| std::cmp::Reverse(entry.1));
            found.extend(best.map(|(line, count)| (id, line, count)));
        }
        let most = found.iter().map(|entry| entry.2).max().unwrap_or(0);
        found.retain(|entry| entry.2 == most);
        let share = (most as f32 / 6.0).min(1.0) / (found.len() as f32).sqrt();
        for (id, line, _) in found {
            // A constant only holds the text. The code that uses it is what raises the error.
            let constant = Some(id).filter(|&id| is_data(view.node(id).kind) && !is_hub(view, id));
            let uses =
                constant.into_iter().flat_map(|id| view.incoming(id)).filter(|edge| edge.kind == EdgeKind::References);
            let mut uses: Vec<_> = uses.filter(|edge| Role::of(view, edge.source) == Role::Production).collect();
            uses.sort_by_key(|edge| (view.path(edge.file), edge.line));
            let users = uses.iter().take(3).map(|edge| (edge.source, edge.line, share));
            for entry in [(id, line, share)].into_iter().chain(users) {
                if all.iter().all(|known| known.0 != entry.0) {
                    all.push(entry);
                }
            }
        }
    }
    all
}

fn holders(view: &View, message: &str) -> Vec<(FileId, SymbolId)> {
    let mut terms: Vec<Term> = words::terms_of(message);
    terms.sort_unstable();
    terms.dedup();
    let (mut scores, mut rarities) = (vec![0.0; view.file_bound()], Vec::new());
    for &term in &terms {
        let files: Vec<FileId> = view.postings(term).filter(|it| it.presence.count() > 0).map(|it| it.file).collect();
        let rarity = (1.0 + view.statistics().files as f32 / (1 + files.len()) as f32).ln();
        files.iter().for_each(|file| scores[file.index()] += rarity);
        rarities.push(rarity);
    }
    let is_production = |file| Role::of_file(view, file) < Role::Example;
    let files = super::text::best_files(view, &scores, MAX_FILES, |file| f32::from(is_production(file)));
    let mut symbols = FxHashMap::<NodeId, f32>::default();
    for file in files.into_iter().filter(|&file| is_production(file)) {
        let table = Terms::of(view.facts(file));
        for (&term, rarity) in terms.iter().zip(&rarities) {
            table.hits(term, |hit| {
                *symbols.entry(view.node_id(file, hit.symbol)).or_default() += rarity * f32::from(hit.count > 0)
            });
        }
    }
    let mut symbols: Vec<(NodeId, f32)> = symbols.into_iter().collect();
    super::keep_best(view, &mut symbols, MAX_SYMBOLS);
    symbols.into_iter().map(|(id, _)| view.node(id)).map(|node| (node.file, node.symbol)).collect()
}

/// The quoted text of each line, joined with that of the lines that only go on with it.
fn literals(source: &Source, first: u32, last: u32) -> impl Iterator<Item = (u32, String)> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let quoted = |line: &str| {
        let open = line.find(QUOTES).filter(|_| !crate::excerpt::is_remark(line) && line.len() < 400)?;
        let close = line.rfind(&line[open..=open]).filter(|&close| close > open).unwrap_or(line.len());
        Some(line[open + 1..close].to_owned())
    };
    let goes_on =
        move |number: &u32| source.line(*number).trim_start_matches([' ', '\t', '+', 'f']).starts_with(QUOTES);
    (first..=last.min(source.line_count())).flat_map(move |number| {
        let own = quoted(source.line(number));
        let rest: Vec<String> = (number + 1..number + 6)
            .take_while(|next| own.is_some() && goes_on(next))
            .filter_map(|next| quoted(source.line(next)))
            .collect();
        let joined = own.as_ref().filter(|_| !rest.is_empty()).map(|own| format!("{own} {}", rest.join(" ")));
        own.into_iter().chain(joined).map(move |text| (number, text))
    })
}

/// The words in lower case, without placeholders such as `%s`, `%(name)s`, `{name}` and `${name}`.
fn plain_words(text: &str) -> Vec<String> {
    let is_placeholder = |range: &std::ops::Range<usize>| {
        let before = &text[..range.start];
        let in_braces = before.rfind('{').is_some_and(|open| !before[open..].contains(['}', ' ']));
        in_braces || before.ends_with(['%', '$', '\\', ')']) || before.ends_with("%(")
    };
    words::identifiers(text.as_bytes())
        .filter(|range| !is_placeholder(range))
        .map(|range| text[range].to_lowercase())
        .collect()
}

/// How many of a literal's words the message has in order; zero if that is too small a share of either.
fn matched(literal: &[String], message: &[String]) -> usize {
    let mut lengths = vec![0; message.len() + 1];
    for word in literal {
        let mut diagonal = 0;
        for (index, other) in message.iter().enumerate() {
            let next = if word == other { diagonal + 1 } else { lengths[index].max(lengths[index + 1]) };
            diagonal = std::mem::replace(&mut lengths[index + 1], next);
        }
    }
    let common = lengths[message.len()];
    if common as f32 >= MIN_SHARE * literal.len() as f32 || common == message.len() && common >= MIN_WORDS {
        common
    } else {
        0
    }
}
