//! Other programs count a line's columns in other units than bytes.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Byte,
    Utf16,
    Char,
}

impl Unit {
    pub fn count(self, text: &str) -> usize {
        text.chars().map(|c| self.width(c)).sum()
    }

    /// The length in bytes of a line's first columns, or of all of it.
    pub fn bytes(self, line: &str, columns: usize) -> usize {
        let mut counted = 0;
        let is_past = |&(_, c): &(usize, char)| {
            counted += self.width(c);
            counted > columns
        };
        line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)
    }

    fn width(self, c: char) -> usize {
        match self {
            Self::Byte => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Char => 1,
        }
    }
}
