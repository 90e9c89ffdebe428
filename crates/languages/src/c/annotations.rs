//! Removes macros that are used as keywords, as in `API int f(void) NOTHROW;` and `int count GUARDED_BY(lock);`.
//!
//! Their definitions are in other files, so they are told by position: a declaration has one type and one name, and
//! any further word that is not a keyword must be a macro. Function bodies are passed over.

use std::ops::Range;

use super::tokens::{self, Kind, Token, blank};

const QUALIFIERS: &str = "static extern inline const volatile register virtual explicit constexpr consteval constinit \
    mutable friend typedef typename thread_local _Thread_local restrict __restrict __restrict__ __inline __inline__ \
    _Noreturn _Atomic __extension__ noexcept override final throw try";
const NUMBERS: &str = "unsigned signed long short int char double float void bool _Bool auto";
const TAGS: &str = "struct class union enum";
/// What follows these is not a plain declaration.
const OTHERS: &str =
    "using return static_assert _Static_assert requires concept decltype typeof __typeof__ asm __asm__";

fn is_among(list: &str, word: &[u8]) -> bool {
    word.len() < 16 && list.split(' ').any(|known| known.as_bytes() == word)
}

/// A word at the top level of a declaration, with the parentheses that follow it.
#[derive(Clone)]
struct Part {
    word: Range<usize>,
    end: usize,
    /// Whether `*` or `&` comes before it.
    is_after_pointer: bool,
}

impl Part {
    fn has_arguments(&self) -> bool {
        self.end > self.word.end
    }
}

#[derive(Default)]
struct Declaration {
    parts: Vec<Part>,
    has_number_type: bool,
    has_tag: bool,
    is_namespace: bool,
    is_other: bool,
    has_pointer: bool,
    has_parentheses: bool,
}

pub fn remove(text: &mut [u8]) {
    let (mut at, mut current) = (0, Declaration::default());
    // For each open brace, whether it is a type's.
    let mut scopes: Vec<bool> = Vec::new();
    while let Some(token) = tokens::next(text, at) {
        let (start, end) = (token.range.start, token.range.end);
        at = match token.kind {
            Kind::Word => word(text, &mut current, token),
            Kind::Mark(b'<') if !current.is_other => template_arguments(text, &mut current, end),
            Kind::Mark(b'[') => skip(text, end, b'[', b']'),
            Kind::Mark(b'(') => current.parenthesized(start, skip(text, end, b'(', b')')),
            Kind::Mark(b':') if text.get(end) == Some(&b':') => {
                let qualifies = !text[..start].last().is_some_and(u8::is_ascii_whitespace);
                current.parts.pop_if(|last| qualifies && !last.has_arguments());
                end + 1
            }
            Kind::Mark(mark @ (b';' | b'{' | b'}' | b'=' | b',' | b':' | b'-')) => {
                let finished = std::mem::take(&mut current);
                let in_type = if mark == b'}' { scopes.pop() } else { scopes.last().copied() } == Some(true);
                for part in surplus(text, &finished, mark, in_type) {
                    blank(&mut text[part.word.start..part.end]);
                }
                finished.rest(text, mark, start, &mut scopes)
            }
            Kind::Directive => {
                // A lone word on its own line, such as `__BEGIN_DECLS`.
                if let [lone] = &current.parts[..]
                    && !lone.has_arguments()
                    && looks_like_macro(&text[lone.word.clone()])
                {
                    blank(&mut text[lone.word.clone()]);
                    current = Declaration::default();
                }
                tokens::blank_comments(&mut text[token.range]);
                end
            }
            kind => {
                current.has_pointer |= matches!(kind, Kind::Mark(b'*' | b'&'));
                current.is_namespace |=
                    kind == Kind::Literal && tokens::next(text, end).is_some_and(|next| next.kind == Kind::Mark(b'{'));
                end
            }
        };
    }
}

impl Declaration {
    /// A declarator in parentheses, as in `(*name)(…)`, stands for the name.
    fn parenthesized(&mut self, start: usize, end: usize) -> usize {
        if !std::mem::replace(&mut self.has_parentheses, true) {
            self.parts.push(Part { word: start..start, end, is_after_pointer: self.has_pointer });
        }
        end
    }

    /// The offset after all that follows `mark` and still belongs to this declaration.
    fn rest(&self, text: &[u8], mark: u8, at: usize, scopes: &mut Vec<bool>) -> usize {
        let is_label =
            mark == b':' && self.parts.len() <= 2 && !self.has_tag && !self.has_parentheses && !self.has_number_type;
        if is_label || matches!(mark, b';' | b'}') {
            return at + 1;
        }
        let opens_scope = mark != b'=' && (self.is_namespace || self.has_tag && !self.has_parentheses);
        let end = rest_of(text, at, opens_scope);
        scopes.extend((opens_scope && text[..end].ends_with(b"{")).then_some(!self.is_namespace));
        end
    }
}

/// Passes over template arguments, and the parameters of a function that has them.
fn template_arguments(text: &[u8], current: &mut Declaration, at: usize) -> usize {
    let end = skip(text, at, b'<', b'>');
    let Some(last) = current.parts.last_mut().filter(|_| text.get(end) == Some(&b'(')) else { return end };
    current.has_parentheses = true;
    last.end = skip(text, end + 1, b'(', b')');
    last.end
}

/// The end of an operator's parameters, from the end of the word `operator`.
fn operator_end(text: &[u8], at: usize) -> usize {
    let at = at + if text[at..].trim_ascii_start().starts_with(b"()") { 3 } else { 0 };
    let open = text.iter().skip(at.saturating_sub(1)).take(80).position(|&byte| byte == b'(');
    open.map_or(at.min(text.len()), |open| skip(text, at + open, b'(', b')'))
}

/// Takes in a word, and gives the offset to go on from.
fn word(text: &[u8], current: &mut Declaration, token: Token) -> usize {
    let word = &text[token.range.clone()];
    let arguments = tokens::next(text, token.range.end).filter(|next| next.kind == Kind::Mark(b'('));
    let is_attribute = matches!(word, b"__attribute__" | b"__declspec" | b"alignas" | b"noexcept" | b"throw");
    if is_attribute || !word[0].is_ascii_uppercase() && (is_among(QUALIFIERS, word) || word == b"template") {
        return arguments
            .filter(|_| is_attribute)
            .map_or(token.range.end, |open| skip(text, open.range.end, b'(', b')'));
    }
    match word {
        b"namespace" => current.is_namespace = true,
        b"operator" => {
            let end = operator_end(text, token.range.end);
            current.has_parentheses = true;
            current.parts.push(Part { word: token.range, end, is_after_pointer: current.has_pointer });
            return end;
        }
        _ if is_among(NUMBERS, word) => current.has_number_type = true,
        _ if is_among(TAGS, word) => current.has_tag = true,
        _ if is_among(OTHERS, word) => current.is_other = true,
        _ => {
            let is_declarator = |open: &Token| {
                tokens::next(text, open.range.end)
                    .is_some_and(|first| matches!(first.kind, Kind::Mark(b'*' | b'&' | b'^')))
            };
            let end = arguments.filter(|open| !is_declarator(open)).map(|open| skip(text, open.range.end, b'(', b')'));
            current.has_parentheses |= end.is_some() && !looks_like_macro(word);
            current.parts.push(Part {
                word: token.range.clone(),
                end: end.unwrap_or(token.range.end),
                is_after_pointer: current.has_pointer,
            });
            return end.unwrap_or(token.range.end);
        }
    }
    token.range.end
}

fn looks_like_macro(word: &[u8]) -> bool {
    word.starts_with(b"__") || word.len() > 1 && !word.iter().any(u8::is_ascii_lowercase)
}

/// The parts of a declaration that are neither its type nor its name. `end` is the mark after them.
fn surplus(text: &[u8], declaration: &Declaration, end: u8, in_type: bool) -> Vec<Part> {
    let parts = &declaration.parts;
    let is_macro = |part: &Part| looks_like_macro(&text[part.word.clone()]);
    // Outside a class, `NAME(…);` cannot be a constructor. What the macro makes is unknown, and its arguments may not parse.
    if end == b';'
        && !in_type
        && !declaration.has_number_type
        && !declaration.has_tag
        && !declaration.is_other
        && parts.iter().all(|part| part.has_arguments() && is_macro(part))
    {
        return parts.clone();
    }
    if declaration.is_other || declaration.is_namespace || parts.len() < 2 {
        return Vec::new();
    }
    let last_plain = || parts.iter().rposition(|part| !is_macro(part));
    if declaration.has_tag
        && matches!(end, b'{' | b':')
        && !declaration.has_pointer
        && !parts.last().is_some_and(Part::has_arguments)
        && !declaration.has_parentheses
    {
        let name = last_plain().unwrap_or(parts.len() - 1);
        return [&parts[..name], &parts[name + 1..]].concat();
    }
    // The name is the function that takes the arguments, or else the last word that no macro would be.
    let first_name = usize::from(!declaration.has_number_type);
    let function = parts.iter().position(|part| part.has_arguments() && !is_macro(part));
    let dunder = || {
        parts
            .iter()
            .position(|part| part.has_arguments() && text[part.word.clone()].starts_with(b"__"))
            .filter(|&at| at >= first_name && last_plain().is_none_or(|plain| plain < first_name))
    };
    let name = function.or_else(dunder).or(last_plain().filter(|&at| at >= first_name));
    let name = name
        .or(parts.iter().skip(first_name).position(Part::has_arguments).map(|at| at + first_name))
        .unwrap_or(parts.len() - 1);
    let may_be_type = |part: &Part| !declaration.has_number_type && !part.is_after_pointer && !part.has_arguments();
    let before = &parts[..name];
    let is_constructor = before.iter().all(|part| is_macro(part) && part.has_arguments());
    let written_type =
        before.iter().rposition(|part| may_be_type(part) && !is_macro(part)).or(before.iter().position(may_be_type));
    // `LIST(item) all;` has a macro for its type.
    let written_type = written_type.or((is_constructor && function.is_none() && !declaration.has_number_type)
        .then(|| name.checked_sub(1))
        .flatten());
    parts
        .iter()
        .enumerate()
        .filter(|(at, _)| *at != name && Some(*at) != written_type)
        .map(|(_, part)| part.clone())
        .collect()
}

/// The offset after the bracket that closes one opened before `at`.
fn skip(text: &[u8], mut at: usize, open: u8, close: u8) -> usize {
    let mut depth = 1;
    while let Some(token) = tokens::next(text, at).filter(|_| depth > 0) {
        if open != b'{' && matches!(token.kind, Kind::Mark(b'{' | b'}' | b';')) {
            break;
        }
        depth += i32::from(token.kind == Kind::Mark(open)) - i32::from(token.kind == Kind::Mark(close));
        at = token.range.end;
    }
    at
}

/// Passes over initialisers, further declarators and a function's body. Stops inside a type's or namespace's brace.
fn rest_of(text: &[u8], mut at: usize, opens_scope: bool) -> usize {
    while let Some(token) = tokens::next(text, at) {
        at = token.range.end;
        match token.kind {
            Kind::Mark(b';' | b'}') => break,
            Kind::Mark(b'{') if opens_scope => break,
            Kind::Mark(b'{') => {
                at = skip(text, at, b'{', b'}');
                if tokens::next(text, at).is_none_or(|next| !matches!(next.kind, Kind::Mark(b',' | b'{' | b')' | b';')))
                {
                    break;
                }
            }
            _ => {}
        }
    }
    at
}
