//! Chooses which lines of a symbol to show, and prints them.

use std::fmt::Write;

use codegraph_facts::{FileId, NodeKind};
use codegraph_index::{NodeId, View};

use crate::Weights;
use crate::question::Question;
use crate::rank::unit_of;
use crate::source::{Source, clip};

/// Some lines of one symbol.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub id: NodeId,
    pub file: FileId,
    pub first: u32,
    pub last: u32,
    /// Ascending.
    pub lines: Vec<u32>,
    /// The line that opens the class or block around it.
    pub opener: Option<u32>,
}

/// A longer line is data, and its start says enough.
const MAX_LINE_BYTES: usize = 240;

/// How many lines of one symbol are weighed, so that a huge table costs no more than a long function.
const MAX_WEIGHED: u32 = 1500;

/// How many of the conditions and loops around a line are kept with it.
const MAX_GUARDS: usize = 3;

/// A symbol that gets fewer lines has none to spare for the comment above it.
const MIN_LINES_FOR_DOC: usize = 20;

/// What to keep when a symbol is too long.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub lines: usize,
    /// Lines that must be shown, with their conditions.
    pub focus: &'a [u32],
    pub question: &'a Question<'a>,
    pub weights: &'a Weights,
}

impl Excerpt {
    /// The whole symbol if it fits, and otherwise its head and the lines that matter most.
    pub fn of(view: &View, source: &Source, id: NodeId, wanted: Wanted<'_>) -> Self {
        let (node, symbol) = (view.node(id), view.symbol(id));
        let (first, last) = (symbol.start_line.max(1), symbol.end_line.min(source.line_count()));
        let first =
            if wanted.lines >= MIN_LINES_FOR_DOC && first <= last { with_short_doc(source, first) } else { first };
        let mut excerpt = Self { id, file: node.file, first, last, lines: Vec::new(), opener: None };
        let is_member = !crate::lookup::is_package_level(view, id) && node.kind != NodeKind::File;
        excerpt.opener = is_member.then(|| opener(source, symbol.name_line)).flatten();
        if first > last {
            return excerpt;
        }
        let mut uses = uses(view, source, id, first, last);
        let mut keep = vec![false; uses.len()];
        let index_of =
            |line: u32| line.checked_sub(first).map(|index| index as usize).filter(|&index| index < uses.len());
        let head = index_of(symbol.name_line).filter(|_| node.kind != NodeKind::File);
        let focus: Vec<usize> = wanted.focus.iter().filter_map(|&line| index_of(line)).collect();
        if let Some(head) = head {
            uses[head] = Use::Code;
            keep[head] = true;
        }
        let line = |index: usize| source.line(first + index as u32);
        let is_plain = |usage: &Use| matches!(usage, Use::Code | Use::Remark);
        if uses.iter().filter(|usage| is_plain(usage)).count() <= wanted.lines && node.kind != NodeKind::File {
            uses.iter().zip(&mut keep).for_each(|(usage, keep)| *keep |= is_plain(usage));
        }
        let with_guards = |keep: &mut [bool], index: usize, most: usize| {
            let mut added = usize::from(!std::mem::replace(&mut keep[index], true));
            let mut depth = indent(line(index));
            let outer = (index.saturating_sub(200)..index).rev().filter(|&above| {
                let opens = uses[above] != Use::Blank && uses[above] != Use::Remark && indent(line(above)) < depth;
                let opens = opens && line(above).contains(char::is_alphabetic);
                depth = if opens { indent(line(above)) } else { depth };
                opens
            });
            outer.take(most).for_each(|above| added += usize::from(!std::mem::replace(&mut keep[above], true)));
            added
        };
        focus.iter().for_each(|&index| _ = with_guards(&mut keep, index, MAX_GUARDS));
        let mut kept = keep.iter().filter(|&&keep| keep).count();
        if kept < wanted.lines && uses.iter().zip(&keep).any(|(usage, &keep)| !keep && *usage > Use::Inside) {
            for index in by_worth(&uses, &line, &focus, node.kind == NodeKind::File, wanted) {
                if kept >= wanted.lines {
                    break;
                }
                kept += with_guards(&mut keep, index, 1);
            }
        }
        excerpt.lines = (first..).zip(keep).filter(|entry| entry.1).map(|entry| entry.0).collect();
        if !excerpt.lines.is_empty() {
            excerpt.close_gaps(source, node.kind != NodeKind::File);
        }
        excerpt
    }

    pub fn is_whole(&self) -> bool {
        self.lines.len() as u32 == (self.last + 1).saturating_sub(self.first)
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.file == other.file && self.first <= other.first && other.last <= self.last
    }

    /// Takes in the lines of a symbol inside this one.
    pub fn absorb(&mut self, inner: &Self, source: &Source) {
        self.lines.extend(&inner.lines);
        self.lines.sort_unstable();
        self.lines.dedup();
        self.close_gaps(source, true);
    }

    /// A mark says less than the one line or the few brackets that it would stand for, and costs about as much.
    fn close_gaps(&mut self, source: &Source, at_edges: bool) {
        let (mut lines, mut next) = (Vec::new(), self.first);
        for &number in self.lines.iter().chain(&[self.last + 1]) {
            let size = || (next..number).map(|line| source.line(line).trim().len()).sum::<usize>();
            let is_inside = at_edges || next > self.first && number <= self.last;
            if is_inside && (next..number).len() <= 3 && size() <= if (next..number).len() == 1 { 70 } else { 24 } {
                lines.extend(next..number);
            }
            lines.extend((number <= self.last).then_some(number));
            next = number + 1;
        }
        self.lines = lines;
    }

    /// The lines as `<number><TAB><text>` without their shared indentation, and a mark for each cut.
    pub fn print(&self, source: &Source) -> String {
        self.write(source, true)
    }

    /// The line that says what the symbol is a member of, if it is one.
    pub fn print_opener(&self, source: &Source) -> String {
        self.opener
            .map(|line| format!("{line}\t{}\n", clip(source.line(line).trim(), MAX_LINE_BYTES / 2)))
            .unwrap_or_default()
    }

    /// The lines as they are, and a mark for each cut.
    pub fn plain(&self, source: &Source) -> String {
        self.write(source, false)
    }

    fn write(&self, source: &Source, numbered: bool) -> String {
        let texts = || self.lines.iter().map(|&number| source.line(number));
        let shared = texts().filter(|text| !text.trim().is_empty()).map(indent).min().unwrap_or(0);
        // One column is left, to show that it is inside its opener.
        let shared = shared.saturating_sub(usize::from(self.opener.is_some()));
        let (mut out, mut next) = (String::new(), self.first);
        let mark = |out: &mut String, from: u32, before: u32| match before.saturating_sub(from) {
            0 => Ok(()),
            1 => writeln!(out, "… {from}"),
            _ => writeln!(out, "… {from}-{}", before - 1),
        };
        for (&number, text) in self.lines.iter().zip(texts()) {
            let _ = mark(&mut out, next, number);
            let _ = match numbered {
                true => writeln!(
                    out,
                    "{number}\t{}",
                    clip(text.get(shared..).unwrap_or_default().trim_end(), MAX_LINE_BYTES)
                ),
                false => writeln!(out, "{}", clip(text, MAX_LINE_BYTES)),
            };
            next = number + 1;
        }
        let _ = mark(&mut out, next, self.last + 1);
        out
    }
}

/// Where the comment above a line starts, if it is short enough to show whole.
fn with_short_doc(source: &Source, first: u32) -> u32 {
    let is_comment = |&line: &u32| !source.line(line).trim().is_empty() && is_remark(source.line(line));
    let length = (1..first).rev().take(MAX_REMARK_LINES + 1).take_while(is_comment).count();
    if length <= MAX_REMARK_LINES { first - length as u32 } else { first }
}

/// The nearest line above that is indented less and is not just the end of a long header.
fn opener(source: &Source, first: u32) -> Option<u32> {
    let depth = Some(indent(source.line(first))).filter(|&depth| depth > 0)?;
    (1..first).rev().take(MAX_WEIGHED as usize * 4).find(|&number| {
        let line = source.line(number);
        let text = line.trim();
        let is_label = text.ends_with(':') && !text.contains(' ') || text.starts_with("where");
        indent(line) < depth
            && text.starts_with(char::is_alphabetic)
            && !is_label
            && (text.ends_with([':', '{', '(', ',', '>']) || text.len() < 60 && text.contains(' '))
    })
}

/// What a line is to the symbol that is being shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Blank,
    /// It belongs to a member, which is ranked by itself.
    Inside,
    /// The line with such a member's name.
    MemberHead,
    /// A long comment or documentation string, after its first line.
    Prose,
    Remark,
    Code,
}

/// A comment of more lines than this is folded even where there is room.
const MAX_REMARK_LINES: usize = 4;

fn uses(view: &View, source: &Source, id: NodeId, first: u32, last: u32) -> Vec<Use> {
    let (mut in_docstring, mut uses) = (false, Vec::new());
    for text in (first..=last).map(|number| source.line(number).trim()) {
        let marks = text.matches("\"\"\"").count();
        let is_doc =
            in_docstring || text.starts_with("\"\"\"") && text.len() > 3 || text == "\"\"\"" && uses.len() < 12;
        in_docstring = is_doc && (in_docstring != (marks % 2 == 1));
        uses.push(match text {
            "" if !in_docstring => Use::Blank,
            _ if is_doc || is_remark(text) => Use::Remark,
            _ => Use::Code,
        });
    }
    for run in uses.chunk_by_mut(|a, b| a == b).filter(|run| run[0] == Use::Remark && run.len() > MAX_REMARK_LINES) {
        run.fill(Use::Prose);
    }
    let node = view.node(id);
    let later = view.nodes_of(node.file).skip(node.symbol.index() + 1).map(|inner| (inner.id, view.symbol(inner.id)));
    for (_, member) in later.filter(|&(inner, member)| { member.parent } == node.symbol && unit_of(view, inner) != id) {
        let mut start = member.start_line.max(first);
        while start > first && matches!(uses.get((start - 1 - first) as usize), Some(Use::Remark | Use::Prose)) {
            start -= 1;
        }
        for line in start..=member.end_line.min(last) {
            uses[(line - first) as usize] = if line == member.name_line { Use::MemberHead } else { Use::Inside };
        }
    }
    uses
}

/// The lines worth showing, best first. A line gains from its neighbours, so that the best form runs.
fn by_worth<'a>(
    uses: &[Use],
    line: &dyn Fn(usize) -> &'a str,
    focus: &[usize],
    only_matches: bool,
    wanted: Wanted<'_>,
) -> Vec<usize> {
    let weights = wanted.weights;
    let factor = |usage: Use| match usage {
        Use::Code => 1.0,
        Use::Remark => 0.6,
        Use::MemberHead if !only_matches => 0.4,
        Use::Prose => 0.2,
        _ => 0.0,
    };
    let places: Vec<usize> =
        (0..uses.len()).filter(|&index| factor(uses[index]) > 0.0).take(MAX_WEIGHED as usize).collect();
    let mut own: Vec<f32> = places.iter().map(|&index| wanted.question.worth_of(line(index))).collect();
    let best = own.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    for (worth, index) in own.iter_mut().zip(&places) {
        *worth = (*worth / best).powi(2) + if focus.contains(index) { 2.0 } else { 0.0 };
    }
    let mut worths = own.clone();
    for order in [(0..own.len()).collect::<Vec<_>>(), (0..own.len()).rev().collect()] {
        let mut carried = 0.0;
        for at in order {
            worths[at] += carried;
            carried = (carried + own[at]) * weights.line_decay;
        }
    }
    // With nothing else to go by, a function's opening says most.
    let opening = |at: usize| if only_matches { 0.0 } else { weights.quiet_line / (1.0 + at as f32 / 20.0) };
    let worth = |at: usize| (worths[at] + opening(at)) * factor(uses[places[at]]);
    let mut order: Vec<(usize, f32)> = (0..places.len()).map(|at| (places[at], worth(at))).collect();
    order.retain(|&(index, worth)| worth > if only_matches || uses[index] == Use::Prose { 0.25 } else { 0.0 });
    order.sort_by_cached_key(|entry| crate::order::descending(entry.1));
    order.into_iter().map(|entry| entry.0).collect()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Whether a line is blank or, by its look, part of a comment.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim();
    matches!(line, "" | "*" | "#") || ["//", "/*", "* ", "*/", "# ", "-- "].iter().any(|mark| line.starts_with(mark))
}
