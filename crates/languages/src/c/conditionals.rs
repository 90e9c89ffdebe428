//! Rewrites `#if` groups so that the code parses.
//!
//! The grammar takes a group whose branches are whole declarations or statements, and that is left alone. Where the
//! branches are whole items of a list, only the directives go. Where they split a construct, one branch stays.

use std::ops::Range;

use super::tokens::{self, Kind, blank};
use crate::shared::conditions;

/// Groups nested deeper than this are left as they are.
const MAX_NESTING: usize = 64;

/// Whether a macro that the file does not define is likely to be defined: on Linux, with optional features on.
pub fn is_usually_defined(name: &str) -> bool {
    const USUAL: [&str; 9] = [
        "__linux__",
        "__linux",
        "__unix__",
        "__GNUC__",
        "__x86_64__",
        "__KERNEL__",
        "__cplusplus",
        "__STDC__",
        "__STDC_VERSION__",
    ];
    USUAL.contains(&name)
        || name.starts_with(|c: char| c.is_ascii_digit() && c != '0')
        || name.starts_with("CONFIG_")
        || name.starts_with("HAVE_")
        || name == "IS_ENABLED"
}

/// Whether the branch that a directive such as `#ifndef X` opens is likely to be compiled.
pub fn holds(directive: &str, is_defined: impl Fn(&str) -> bool) -> bool {
    let (keyword, condition) = split(directive);
    let condition = condition.split("/*").next().and_then(|code| code.split("//").next()).unwrap_or_default();
    keyword == "else" || conditions::holds(condition, is_defined) != keyword.ends_with("ndef")
}

fn split(directive: &str) -> (&str, &str) {
    let rest = directive.trim_start_matches(['#', ' ', '\t']);
    rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()))
}

/// What a stretch of code does to the code around it.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// Brackets opened less those closed, and the least that this has been.
    balance: i32,
    lowest: i32,
    /// Its last mark, or zero if it has no code.
    last: u8,
    starts_with_else: bool,
}

impl Shape {
    fn then(self, next: Self) -> Self {
        Self {
            balance: self.balance + next.balance,
            lowest: self.lowest.min(self.balance + next.lowest),
            last: if next.last == 0 { self.last } else { next.last },
            starts_with_else: if self.last == 0 { next.starts_with_else } else { self.starts_with_else },
        }
    }

    fn is_balanced(self) -> bool {
        self.balance == 0 && self.lowest == 0
    }
}

struct Branch {
    directive: Range<usize>,
    shape: Shape,
}

pub fn straighten(text: &mut [u8]) {
    // The code outside all groups is the one branch of the outermost.
    let mut groups: Vec<Vec<Branch>> = vec![vec![Branch { directive: 0..0, shape: Shape::default() }]];
    let Some(end) = memchr::memmem::rfind(text, b"endif") else { return };
    let (mut at, mut skipped) = (0, 0);
    while let Some(token) = tokens::next(text, at).filter(|token| token.range.start < end) {
        at = token.range.end;
        let shape = match token.kind {
            Kind::Mark(mark @ (b'(' | b'{')) => Shape { balance: 1, last: mark, ..Shape::default() },
            Kind::Mark(mark @ (b')' | b'}')) => Shape { balance: -1, lowest: -1, last: mark, ..Shape::default() },
            Kind::Mark(mark) => Shape { last: mark, ..Shape::default() },
            Kind::Word | Kind::Literal => {
                Shape { last: b'a', starts_with_else: &text[token.range] == b"else", ..Shape::default() }
            }
            Kind::Directive => {
                let branch = Branch { directive: token.range.clone(), shape: Shape::default() };
                match (split(str::from_utf8(&text[token.range.clone()]).unwrap_or_default()).0, skipped) {
                    ("if" | "ifdef" | "ifndef", _) if groups.len() > MAX_NESTING => skipped += 1,
                    ("if" | "ifdef" | "ifndef", _) => groups.push(vec![branch]),
                    ("else" | "elseif" | "elif" | "elifdef" | "elifndef", 0) if groups.len() > 1 => groups
                        .last_mut()
                        .into_iter()
                        .for_each(|group| group.push(Branch { directive: token.range.clone(), shape: branch.shape })),
                    ("endif", 0) if groups.len() > 1 => {
                        let group = groups.pop().unwrap_or_default();
                        let before = groups
                            .iter()
                            .rev()
                            .filter_map(|group| group.last())
                            .map(|branch| branch.shape.last)
                            .find(|&last| last != 0);
                        let shape = close(text, &group, token.range, before.unwrap_or(b';'));
                        extend(&mut groups, shape);
                    }
                    ("endif", 1..) => skipped -= 1,
                    _ => {}
                }
                continue;
            }
        };
        extend(&mut groups, shape);
    }
}

fn extend(groups: &mut [Vec<Branch>], shape: Shape) {
    if let Some(branch) = groups.last_mut().and_then(|group| group.last_mut()) {
        branch.shape = branch.shape.then(shape);
    }
}

/// Rewrites a whole group, and gives the shape of what is left of it. `before` is the mark that precedes it.
fn close(text: &mut [u8], group: &[Branch], endif: Range<usize>, before: u8) -> Shape {
    let directive = |branch: &Branch| str::from_utf8(&text[branch.directive.clone()]).unwrap_or_default();
    let is_dead: Vec<bool> =
        group.iter().map(|branch| split(directive(branch)).1.split_whitespace().next() == Some("0")).collect();
    let live = || group.iter().zip(&is_dead).filter(|pair| !pair.1).map(|pair| pair.0.shape);
    let is_followed_by_else = tokens::next(text, endif.end).is_some_and(|token| &text[token.range] == b"else");
    let is_whole =
        |shape: Shape| shape.is_balanced() && matches!(shape.last, 0 | b';' | b'}') && !shape.starts_with_else;
    let stays = live().all(is_whole)
        && (matches!(before, b';' | b'}' | b'{' | b':') || live().all(|shape| shape.last == 0))
        && !is_followed_by_else;
    let keeps_all = stays
        || live().count() == 1 && group.len() == 1
        || live().all(|shape| shape.is_balanced() && matches!(shape.last, 0 | b';' | b'}' | b',' | b':'));
    // A lone semicolon stands in for the body that another branch has.
    let end_of = |index: usize| group.get(index + 1).map_or(endif.start, |next| next.directive.start);
    let keeps_all = keeps_all
        && (stays
            || (0..group.len()).all(|index| text[group[index].directive.end..end_of(index)].trim_ascii() != b";"));
    let chosen = (0..group.len()).find(|&index| !is_dead[index] && holds(directive(&group[index]), is_usually_defined));
    let chosen = chosen.or(is_dead.iter().position(|is_dead| !is_dead));
    let mut shape = Shape::default();
    for (index, branch) in group.iter().enumerate() {
        if is_dead[index] || !keeps_all && Some(index) != chosen {
            blank(&mut text[branch.directive.end..end_of(index)]);
        } else {
            shape = shape.then(branch.shape);
        }
        if !stays {
            blank(&mut text[branch.directive.clone()]);
        }
    }
    if !stays {
        blank(&mut text[endif]);
    }
    shape
}
