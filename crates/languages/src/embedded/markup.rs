//! Cuts markup into tags, scripts and expressions. It takes any text, as browsers do.

use std::ops::Range;

use crate::shared::text::quoted_length;

/// How expressions are set off from the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holes {
    None,
    /// `{value}`, also in tags.
    Braces,
    /// `{{ value }}`.
    DoubleBraces,
}

pub enum Piece<'s> {
    Open(Tag<'s>),
    Close(&'s str),
    Script(Tag<'s>, Range<usize>),
    /// Without its braces.
    Hole(Range<usize>),
}

pub struct Tag<'s> {
    pub name: &'s str,
    /// Where the name starts.
    pub offset: usize,
    pub attributes: Vec<Attribute<'s>>,
    /// The expressions in its attributes.
    pub holes: Vec<Range<usize>>,
}

pub struct Attribute<'s> {
    pub name: &'s str,
    pub offset: usize,
    /// Without its quotes.
    pub value: Range<usize>,
}

impl Tag<'_> {
    pub fn value(&self, name: &str) -> Option<Range<usize>> {
        self.attributes.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(|attribute| attribute.value.clone())
    }
}

/// The pieces from an offset on. A tag that closes itself is followed by a [`Piece::Close`].
pub fn pieces(source: &str, start: usize, holes: Holes) -> Vec<Piece<'_>> {
    let (mut scanner, mut pieces) = (Scanner { source, at: start, holes }, Vec::new());
    while let Some(skipped) = memchr::memchr2(b'<', b'{', scanner.rest().as_bytes()) {
        scanner.at += skipped;
        let rest = scanner.rest();
        if rest.starts_with("<!--") {
            scanner.pass("-->");
        } else if rest.starts_with("</") {
            scanner.at += 2;
            pieces.push(Piece::Close(scanner.word()));
        } else if rest.starts_with('<') && rest[1..].starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            scanner.tag(&mut pieces);
        } else if rest.starts_with('{') && holes == Holes::Braces {
            pieces.push(Piece::Hole(scanner.hole()));
        } else if rest.starts_with("{{") && holes == Holes::DoubleBraces {
            scanner.at += 2;
            pieces.push(Piece::Hole(scanner.pass("}}")));
        } else {
            scanner.at += 1;
        }
    }
    pieces
}

struct Scanner<'s> {
    source: &'s str,
    at: usize,
    holes: Holes,
}

impl<'s> Scanner<'s> {
    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    /// Goes past the next `end`, and gives what was before it.
    fn pass(&mut self, end: &str) -> Range<usize> {
        let inside = self.at..self.rest().find(end).map_or(self.source.len(), |length| self.at + length);
        self.at = (inside.end + end.len()).min(self.source.len());
        inside
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'s str {
        let taken = &self.rest()[..self.rest().find(|letter| !is_wanted(letter)).unwrap_or(self.rest().len())];
        self.at += taken.len();
        taken
    }

    fn word(&mut self) -> &'s str {
        self.take_while(|letter| !letter.is_whitespace() && !"<>/={".contains(letter))
    }

    fn tag(&mut self, pieces: &mut Vec<Piece<'s>>) {
        self.at += 1;
        let mut tag = Tag { offset: self.at, name: self.word(), attributes: Vec::new(), holes: Vec::new() };
        loop {
            self.take_while(|letter| letter.is_whitespace() || letter == '/' || letter == '=');
            match self.rest().as_bytes().first() {
                None | Some(b'>' | b'<') => break,
                Some(b'{') if self.holes == Holes::Braces => tag.holes.push(self.hole()),
                Some(b'{') => self.at += 1,
                _ => self.attribute(&mut tag),
            }
        }
        let (name, is_empty) = (tag.name, self.source[..self.at].ends_with('/'));
        self.at += usize::from(self.rest().starts_with('>'));
        if is_empty || !["script", "style"].iter().any(|raw| name.eq_ignore_ascii_case(raw)) {
            pieces.push(Piece::Open(tag));
            return pieces.extend(is_empty.then_some(Piece::Close(name)));
        }
        let is_end =
            |at: &usize| self.rest().get(at + 2..at + 2 + name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
        let length = memchr::memmem::find_iter(self.rest().as_bytes(), "</").find(is_end).unwrap_or(self.rest().len());
        let inside = self.at..self.at + length;
        self.at = inside.end;
        pieces.extend(name.eq_ignore_ascii_case("script").then_some(Piece::Script(tag, inside)));
    }

    fn attribute(&mut self, tag: &mut Tag<'s>) {
        let (offset, name) = (self.at, self.word());
        let mut value = self.at..self.at;
        if let Some(after) = self.rest().trim_start().strip_prefix('=') {
            self.at = self.source.len() - after.trim_start().len();
            match self.rest().chars().next() {
                Some('{') if self.holes == Holes::Braces => tag.holes.push(self.hole()),
                Some(quote @ ('"' | '\'')) => {
                    self.at += 1;
                    value.start = self.at;
                    // A script's attributes are plain text, and may hold the braces of a type.
                    let has_holes = self.holes == Holes::Braces && tag.name != "script";
                    let is_text = |letter| letter != quote && (letter != '{' || !has_holes);
                    self.take_while(is_text);
                    while self.rest().starts_with('{') {
                        tag.holes.push(self.hole());
                        self.take_while(is_text);
                    }
                    value.end = self.at;
                    self.at = (self.at + 1).min(self.source.len());
                }
                _ => value = self.at..self.at + self.take_while(|it| !it.is_whitespace() && it != '>').len(),
            }
        }
        tag.attributes.push(Attribute { name, offset, value });
    }

    fn hole(&mut self) -> Range<usize> {
        let inside = self.at + 1..self.at + balanced(self.rest().as_bytes(), [b'{', b'}']);
        self.at = (inside.end + 1).min(self.source.len());
        inside
    }
}

/// Where the bracket that starts a text is closed, or else the end of the text. Strings and comments do not count.
pub fn balanced(text: &[u8], [open, close]: [u8; 2]) -> usize {
    let (mut depth, mut at) = (0, 0);
    while let Some(&byte) = text.get(at) {
        let follows = |test: fn(&u8) -> bool| at > 0 && test(&text[at - 1]);
        let past =
            |end: &[u8]| memchr::memmem::find(&text[at + 1..], end).map_or(text.len() - at, |it| it + 1 + end.len());
        at += match byte {
            // An apostrophe in the text of nested markup starts no string.
            b'"' | b'\'' if !follows(u8::is_ascii_alphanumeric) => {
                Some(quoted_length(&text[at..])).filter(|&it| text[at + it - 1] == byte).unwrap_or(1)
            }
            b'/' if text[at..].starts_with(b"/*") && !follows(u8::is_ascii_alphanumeric) => past(b"*/"),
            b'/' if text[at..].starts_with(b"//") && follows(u8::is_ascii_whitespace) => past(b"\n"),
            b'\\' => 2,
            _ if byte == close && depth == 1 => return at,
            _ => {
                depth += i32::from(byte == open) - i32::from(byte == close);
                1
            }
        };
    }
    text.len()
}

/// The text with all but some stretches turned into spaces. Each stretch is ended as a statement is.
pub fn keeping(source: &str, kept: impl IntoIterator<Item = Range<usize>>) -> Option<String> {
    let mut text: Vec<u8> = source.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    for range in kept {
        text[range.clone()].copy_from_slice(source[range.clone()].as_bytes());
        // The line break ends a comment that runs up to the closing tag.
        text[range.end..].iter_mut().zip(b"\n;").for_each(|(byte, end)| *byte = *end);
    }
    String::from_utf8(text).ok()
}
