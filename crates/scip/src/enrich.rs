//! `codegraph enrich`: where a compiler knows better than the resolver, its word stands.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use codegraph_commands::clap::builder::PossibleValuesParser;
use codegraph_commands::clap::{Arg, ArgMatches, value_parser};
use codegraph_commands::{App, Command, note, project_flags, say, warn};
use codegraph_facts::{Confidence, EdgeKind, NodeKind, SymbolFlags};
use codegraph_index::{NodeId, Ruling, Rulings, View};
use codegraph_navigate::{Document, Meaning, Unit, is_word_char, mentions};
use codegraph_query::paths;
use codegraph_query::relations::symbol_at;
use codegraph_tools::text::{count, some};
use prost::Message;

use crate::indexers::{self, INDEXERS};
use crate::schema::{self, DEFINITION, Index, Occurrence};

pub const ENRICH: Command = Command {
    name: "enrich",
    define: |command| {
        let file = Arg::new("index").value_name("FILE").value_parser(value_parser!(PathBuf));
        let run = Arg::new("run")
            .long("run")
            .value_name("LANGUAGE")
            .value_parser(PossibleValuesParser::new(INDEXERS.map(|it| it.0)));
        command.about("Let a compiler's SCIP index settle what the resolver could not").args(project_flags()).args([
            file.help("The index [default: index.scip in the project's root]"),
            run.conflicts_with("index").help("Run that language's installed indexer, which may build the project"),
        ])
    },
    run,
};

/// An index is decoded whole, and takes several times its size.
const MAX_INDEX_BYTES: u64 = 1 << 30;

#[derive(Default)]
struct Tally {
    settled: usize,
    confirmed: usize,
    corrected: usize,
    external: usize,
    added: usize,
}

fn run(app: &App, matches: &ArgMatches) -> Result<()> {
    let (project, scratch) = (app.project(matches)?, tempfile::tempdir()?);
    let mut file = matches.get_one::<PathBuf>("index").cloned().unwrap_or_else(|| project.root().join("index.scip"));
    if let Some(language) = matches.get_one::<String>("run") {
        file = scratch.path().join("index.scip");
        note(&format!("running the indexer for {language}"));
        indexers::run(language, project.root(), &file)?;
    }
    let metadata =
        file.metadata().with_context(|| format!("cannot read {}; name an index, or pass --run", file.display()))?;
    ensure!(
        metadata.len() <= MAX_INDEX_BYTES,
        "{} is larger than the limit of {} MB",
        file.display(),
        MAX_INDEX_BYTES >> 20
    );
    let index = Index::decode(&std::fs::read(&file)?[..]).ok().filter(|index| index.metadata.is_some());
    let index = index.with_context(|| format!("{} is not a SCIP index", file.display()))?;
    let made = metadata.modified()?.duration_since(UNIX_EPOCH)?.as_millis() as u64;

    let (rulings, tally, outdated) =
        project.read(|it| read(it.view, &index, &folder_of(&index, project.root()), made))??;
    (app.meter)(None);
    if !outdated.is_empty() {
        warn(&format!("left out what has changed since that index was made: {}", some(&outdated, 5, String::clone)));
    }
    let files = rulings.len();
    ensure!(files > 0, "{} describes no file of this project as it is now", file.display());
    project.enrich(rulings)?;
    let Tally { settled, confirmed, corrected, external, added } = tally;
    say(&format!(
        "Read {}: {settled} possible references settled, {external} found to leave the project, {confirmed} inferred ones \
         confirmed, {corrected} corrected, {added} added.",
        count(files, "file")
    ))
}

/// Where in the project an index begins. One from another machine is taken to begin at the root.
fn folder_of(index: &Index, root: &Path) -> String {
    let address = index.metadata.iter().find_map(|it| url::Url::parse(&it.project_root).ok()?.to_file_path().ok());
    address.and_then(|path| Some(path.strip_prefix(root).ok()?.to_str()?.to_owned())).unwrap_or_default()
}

type Located<'a> = Vec<(Range<usize>, &'a Occurrence)>;

fn read(view: &View, index: &Index, folder: &str, made: u64) -> Result<(Vec<Rulings>, Tally, Vec<String>)> {
    let (mut files, mut outdated) = (Vec::new(), Vec::new());
    // A symbol that is defined in the index and is none of ours has an empty list.
    let mut definitions = HashMap::<&str, Vec<NodeId>>::new();
    for described in &index.documents {
        let defined = described.occurrences.iter().filter(|it| it.symbol_roles & DEFINITION != 0);
        defined.for_each(|it| _ = definitions.entry(&it.symbol).or_default());
        let Some(file) = view.file_at(&paths::normalize(&format!("{folder}/{}", described.relative_path))) else {
            continue;
        };
        let document = Document::open(view, file.id)?;
        let Some(located) = locate(&document, described).filter(|_| file.modified <= made) else {
            outdated.push(file.path.to_owned());
            continue;
        };
        let place = |id| document.offset(view.symbol(id).name_line, view.symbol(id).name_column);
        let ours: HashMap<usize, NodeId> =
            view.nodes_of(file.id).filter(|it| it.kind != NodeKind::File).map(|it| (place(it.id), it.id)).collect();
        for (range, occurrence) in located.iter().filter(|(_, it)| it.symbol_roles & DEFINITION != 0) {
            definitions.entry(&occurrence.symbol).or_default().extend(ours.get(&range.start));
        }
        files.push((document, located));
    }
    let (mut tally, own) = (
        Tally::default(),
        definitions.keys().map(|symbol| package_of(symbol)).collect::<std::collections::HashSet<_>>(),
    );
    let meaning =
        |symbol: &str| definitions.get(symbol).map(Vec::as_slice).or(own.contains(&package_of(symbol)).then_some(&[]));
    let rule = |(document, located): &(Document<'_>, Located<'_>)| Rulings {
        path: document.file.path.to_owned(),
        content_hash: document.file.content_hash,
        rulings: rule(view, document, located, &meaning, &mut tally),
    };
    let rulings = files.iter().map(rule).collect();
    Ok((rulings, tally, outdated))
}

/// The scheme, the package manager and the package's name.
fn package_of(symbol: &str) -> Vec<&str> {
    symbol.split(' ').take(3).collect()
}

/// The global names of a document. `None` if they do not fall on the words of the file as it is.
fn locate<'a>(document: &Document<'_>, described: &'a schema::Document) -> Option<Located<'a>> {
    let units: &[Unit] = match described.position_encoding {
        schema::UTF8 => &[Unit::Byte],
        schema::UTF16 => &[Unit::Utf16],
        schema::UTF32 => &[Unit::Char],
        _ => &[Unit::Utf16, Unit::Byte],
    };
    let is_border =
        |at: usize| !(document.text[..at].ends_with(is_word_char) && document.text[at..].starts_with(is_word_char));
    units.iter().find_map(|&unit| {
        let spans = described.occurrences.iter().filter(|it| !it.is_local()).filter_map(|it| Some((it.span()?, it)));
        let place = |([line, start, end], occurrence): ([usize; 3], _)| {
            let line = document.line(line as u32 + 1);
            let [start, end] = [start, end].map(|column| line.start + unit.bytes(&document.text[line.clone()], column));
            (start..end, occurrence)
        };
        let located: Located<'a> = spans.filter(|(span, _)| span[1] < span[2]).map(place).collect();
        let misses = located
            .iter()
            .filter(|(range, _)| range.is_empty() || !is_border(range.start) || !is_border(range.end))
            .count();
        // Indexers misplace a few names, such as those that a macro makes.
        (20 * misses <= located.len()).then_some(located)
    })
}

/// Only what differs from the graph becomes a ruling. `meaning` gives nothing for a symbol of another package.
fn rule<'a>(
    view: &View,
    document: &Document<'_>,
    located: &Located<'_>,
    meaning: &impl Fn(&str) -> Option<&'a [NodeId]>,
    tally: &mut Tally,
) -> Vec<Ruling> {
    let (known, file) = (mentions(view, document), document.file.id);
    let mut edges = HashMap::<_, Vec<_>>::new();
    for edge in view.nodes_of(file).flat_map(|node| view.outgoing(node.id)).filter(|edge| edge.file == file) {
        edges.entry((edge.line, usize::from(edge.column))).or_default().push(edge);
    }
    let whole = view.whole_facts(file);
    let sources: HashMap<_, _> =
        whole.facts().references().iter().map(|it| ((it.line, usize::from(it.column)), it.source)).collect();
    let mut places = BTreeMap::<(usize, usize), Vec<&Occurrence>>::new();
    located.iter().for_each(|(range, it)| places.entry((range.start, range.end)).or_default().push(it));

    let mut rulings = Vec::new();
    for ((start, end), said) in
        places.into_iter().filter(|(_, said)| said.iter().all(|it| it.symbol_roles & DEFINITION == 0))
    {
        let (name, position, mention) = (&document.text[start..end], document.position(start), known.get(&start));
        let (ours, is_external) =
            (edges.get(&position).map_or(&[][..], Vec::as_slice), said.iter().all(|it| meaning(&it.symbol).is_none()));
        // A symbol that is defined twice, as under two build settings, does not say which is meant.
        let mut targets: Vec<NodeId> =
            said.iter().filter_map(|it| <[NodeId; 1]>::try_from(meaning(&it.symbol)?).ok()).flatten().collect();
        targets.retain(|&id| !matches!(view.node(id).kind, NodeKind::Module | NodeKind::Namespace));
        targets.dedup();
        let agrees = ours.iter().any(|edge| targets.contains(&edge.target));
        targets.retain(|&id| view.name(id) == name);
        let written = mention
            .map_or(if document.text[end..].starts_with('(') { EdgeKind::Calls } else { EdgeKind::References }, |it| {
                it.kind
            });
        let kind = |id: NodeId| match view.node(id).kind {
            kind if written.is_call() && (kind.is_type() || kind == NodeKind::EnumMember) => EdgeKind::Instantiates,
            _ if written.is_call() && view.node(id).flags.contains(SymbolFlags::CONSTRUCTOR) => EdgeKind::Calls,
            _ => written,
        };
        let found: Vec<(EdgeKind, NodeId)> = targets.iter().map(|&id| (kind(id), id)).collect();
        let (counter, targets) = match mention.map(|it| &it.meaning) {
            _ if written == EdgeKind::Implements => continue,
            _ if agrees && ours.iter().all(|edge| edge.confidence == Confidence::Exact) => continue,
            _ if agrees => (&mut tally.confirmed, ours.iter().map(|edge| (edge.kind, edge.target)).collect()),
            Some(Meaning::Possible) if is_external => (&mut tally.external, found),
            // Indexers name a library's trait where the graph names the project's implementation of it, which says more.
            _ if found.is_empty() => continue,
            Some(Meaning::Possible) => (&mut tally.settled, found),
            Some(_) => (&mut tally.corrected, found),
            None => (&mut tally.added, found),
        };
        *counter += 1;
        let source =
            sources.get(&position).copied().unwrap_or_else(|| view.node(symbol_at(view, file, position.0)).symbol);
        let targets = targets.into_iter().map(|(kind, id)| (kind, view.public_id(id))).collect();
        rulings.extend(position.1.try_into().ok().map(|column| Ruling {
            line: position.0,
            column,
            source: source.0,
            targets,
        }));
    }
    rulings
}
