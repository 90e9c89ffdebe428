//! A file's text, with its positions and its syntax tree.

use std::cell::OnceCell;
use std::ops::Range;

use codegraph_facts::{FileId, Symbol};
use codegraph_index::{File, View};
use codegraph_tools::Error;
use tree_sitter::{Node, Tree};

pub struct Document<'v> {
    pub file: File<'v>,
    pub text: String,
    line_starts: Vec<usize>,
    tree: OnceCell<Option<Tree>>,
}

impl<'v> Document<'v> {
    pub fn open(view: &'v View, file: FileId) -> Result<Self, Error> {
        let changed = || Error::Failed(format!("{} has changed meanwhile; try again", view.path(file)));
        let text = view.source(file).ok_or_else(changed)?;
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Ok(Self { file: view.file(file), text, line_starts, tree: OnceCell::new() })
    }

    /// Lines start at 1 and columns at 0, in bytes. A position past the end of its line or the file is that end.
    pub fn offset(&self, line: u32, column: impl Into<usize>) -> usize {
        let line = self.line(line);
        self.text.floor_char_boundary(line.end.min(line.start.saturating_add(column.into())))
    }

    pub fn position(&self, offset: usize) -> (u32, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (line as u32, offset - self.line_starts[line - 1])
    }

    /// Without its line end.
    pub fn line(&self, number: u32) -> Range<usize> {
        let start = self.line_starts.get(number.max(1) as usize - 1).copied().unwrap_or(self.text.len());
        start..start + self.text[start..].lines().next().map_or(0, str::len)
    }

    pub fn line_around(&self, offset: usize) -> Range<usize> {
        self.line(self.position(offset).0)
    }

    /// The whole lines of one of its symbols.
    pub fn lines_of(&self, symbol: Symbol) -> Range<usize> {
        self.line(symbol.start_line).start..self.line(symbol.end_line).end
    }

    /// The line around an offset, as `path:line`.
    pub fn location(&self, offset: usize) -> String {
        format!("{}:{}", self.file.path, self.position(offset).0)
    }

    /// The word that an offset is in or just after.
    pub fn word_at(&self, offset: usize) -> Option<Range<usize>> {
        let start = self.text[..offset].trim_end_matches(is_word_char).len();
        let end = self.text.len() - self.text[offset..].trim_start_matches(is_word_char).len();
        (start < end).then_some(start..end)
    }

    /// Where a name stands as a word of its own, in code or not.
    pub fn places_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        let is_alone = |&at: &usize| {
            !self.text[..at].ends_with(is_word_char) && !self.text[at + name.len()..].starts_with(is_word_char)
        };
        self.text.match_indices(name).map(|(at, _)| at).filter(is_alone)
    }

    /// `None` for a language that is read without a grammar.
    pub fn root(&self) -> Option<Node<'_>> {
        self.tree.get_or_init(|| self.file.language.parse(&self.text)).as_ref().map(Tree::root_node)
    }

    /// The smallest node around some text.
    pub fn node_at(&self, range: Range<usize>) -> Option<Node<'_>> {
        self.root()?.descendant_for_byte_range(range.start, range.end)
    }

    pub fn of(&self, node: Node<'_>) -> &str {
        &self.text[node.byte_range()]
    }
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The node itself, and then those around it.
pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent)
}

/// The named children that are no comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

/// The node and all inside it, in the order of the text. It looks into a node below the first only if `enters` says so.
pub fn descendants<'t>(node: Node<'t>, enters: impl Fn(Node<'t>) -> bool) -> Vec<Node<'t>> {
    let (mut all, mut cursor) = (vec![node], node.walk());
    let mut is_new = cursor.goto_first_child();
    while cursor.node() != node {
        if is_new {
            all.push(cursor.node());
        }
        is_new = is_new && enters(cursor.node()) && cursor.goto_first_child() || cursor.goto_next_sibling();
        if !is_new {
            cursor.goto_parent();
        }
    }
    all
}
