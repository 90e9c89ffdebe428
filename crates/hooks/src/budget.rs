//! A block of context that stays within a number of tokens, without a tokenizer's tables in the binary.

use codegraph_tools::printable;

const OPEN: &str = "<codegraph_context>\n";
const CLOSE: &str = "</codegraph_context>";

pub struct Block {
    text: String,
    room: usize,
}

impl Block {
    pub fn new(tokens: usize, heading: &str) -> Self {
        let text = format!("{OPEN}{heading}\n");
        Self { room: tokens.saturating_sub(estimate(&text) + estimate(CLOSE)), text }
    }

    /// Adds a line if it fits, and tells whether it did.
    pub fn add(&mut self, line: &str) -> bool {
        // The project's own text must not end the block.
        let line = printable(line).replace('\n', " ").replace("</", "< /") + "\n";
        let Some(room) = self.room.checked_sub(estimate(&line)) else { return false };
        self.room = room;
        self.text += &line;
        true
    }

    pub fn finish(self) -> String {
        self.text + CLOSE
    }
}

/// Errs high: three letters of a word are a token, and fewer where they spell no word.
fn estimate(text: &str) -> usize {
    let is_one_piece = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_lowercase() || a.is_ascii_digit() && b.is_ascii_digit() || a == &b' '
    };
    let cost = |piece: &[u8]| {
        let is_consonant = |letter: &u8| !b"aeiou ".contains(&letter.to_ascii_lowercase());
        let is_wordlike = !piece.windows(4).any(|letters| letters.iter().all(is_consonant));
        if is_wordlike { piece.len().div_ceil(3) } else { (2 * piece.len()).div_ceil(3) }
    };
    text.as_bytes().chunk_by(is_one_piece).map(cost).sum()
}
