//! Cuts text into the terms that search matches on. Source code and questions go through the same rules.
//!
//! `getUserIDs` gives the stems `get`, `user` and `id`, and the whole `getuserids`, which `get_user_ids` gives too.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};

use crate::terms::Term;

/// A longer run of letters is data, such as base64, and nobody searches for it.
pub const MAX_IDENTIFIER: usize = 80;

static IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = byte >= 0x80 || byte == b'_' as usize || (byte as u8).is_ascii_alphanumeric();
        byte += 1;
    }
    table
};

/// The byte ranges of the runs of letters, digits, underscores and non-ASCII characters.
#[inline]
pub fn identifiers(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    // A bit for each of 64 bytes turns two unpredictable branches a word into bit counting.
    let (mut base, mut next, mut edges, mut inside) = (0, 0, 0u64, false);
    let mut edge = move || {
        while edges == 0 {
            if next > text.len() {
                return None;
            }
            let block = &text[next..text.len().min(next + 64)];
            let mask = block.iter().rev().fold(0u64, |mask, &byte| mask << 1 | u64::from(IS_WORD[byte as usize]));
            edges = mask ^ (mask << 1 | u64::from(inside));
            (inside, base, next) = (mask >> 63 == 1, next, next + 64);
        }
        let position = base + edges.trailing_zeros() as usize;
        edges &= edges - 1;
        Some(position)
    };
    std::iter::from_fn(move || Some(edge()?..edge()?))
}

/// The words of an identifier, cut at underscores and changes of case. Digits stay with the letters before them.
pub fn pieces(identifier: &str) -> impl Iterator<Item = &str> {
    let is_caseless = |c: char| !c.is_ascii() && !c.is_lowercase() && !c.is_uppercase();
    let mut rest = identifier;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut chars = rest.char_indices();
        let mut previous = chars.next()?.1;
        let end = chars.find(|&(at, c)| {
            let starts_word = || {
                // `HTTPServer` has two words, and `URLs` one.
                let mut after = rest[at + c.len_utf8()..].chars();
                after.next().is_some_and(|next| {
                    next.is_lowercase() && (next != 's' || after.next().is_some_and(char::is_lowercase))
                })
            };
            let cut = !c.is_alphanumeric()
                || is_caseless(c) != is_caseless(previous)
                || c.is_uppercase() && (!previous.is_uppercase() || starts_word());
            previous = c;
            cut
        });
        let (piece, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        rest = after;
        Some(piece)
    })
}

/// The term of one word; `None` if it is too common or too short to tell anything apart.
pub fn stem(piece: &str) -> Option<Term> {
    let word = piece.to_lowercase();
    // Status and error codes are worth finding, and the numbers of a table are not.
    let is_number = word.starts_with(|c: char| c.is_ascii_digit());
    if word.len() < 2 || is_number && word.len() != 3 || is_stop_word(&word) {
        return None;
    }
    Some(match word.as_str() {
        "ids" => Term::of("id"),
        _ if word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_lowercase()) => {
            Term::of(&Stemmer::create(Algorithm::English).stem(&word))
        }
        _ => Term::of(&word),
    })
}

/// The term of an identifier as a whole, whatever its case and underscores.
pub fn whole(identifier: &str) -> Term {
    if identifier.is_ascii() && identifier.len() <= MAX_IDENTIFIER {
        let (mut letters, mut length) = ([0; MAX_IDENTIFIER], 0);
        for byte in identifier.bytes().filter(u8::is_ascii_alphanumeric) {
            letters[length] = byte.to_ascii_lowercase();
            length += 1;
        }
        return Term::of_bytes(&letters[..length]);
    }
    Term::of(&identifier.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>())
}

/// The terms of one identifier. `stem` stands for [`stem`], so that a caller can put a cache in front of it.
pub fn split(identifier: &str, mut stem: impl FnMut(&str) -> Option<Term>, mut found: impl FnMut(Term)) {
    if identifier.len() > MAX_IDENTIFIER
        || identifier.len() != 3 && identifier.starts_with(|c: char| c.is_ascii_digit())
    {
        return;
    }
    let mut count = 0;
    pieces(identifier).inspect(|_| count += 1).filter_map(&mut stem).for_each(&mut found);
    if count > 1 {
        found(whole(identifier));
    }
}

/// The terms of any text, in order and with repeats.
pub fn terms_of(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    identifiers(text.as_bytes()).for_each(|range| split(&text[range], stem, |term| terms.push(term)));
    terms
}

/// English function words, and the keywords that most languages put in every function.
#[rustfmt::skip]
pub fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "an" | "and" | "are" | "as" | "at" | "be" | "been" | "but" | "by" | "did" | "does" | "for" | "from" | "had"
            | "how" | "if" | "in" | "is" | "it" | "its" | "of" | "on" | "or" | "our" | "so" | "than" | "that" | "the"
            | "their" | "there" | "these" | "they" | "this" | "to" | "was" | "we" | "were" | "what" | "when" | "which"
            | "why" | "will" | "with" | "would" | "you" | "your"
            | "def" | "elif" | "else" | "fn" | "func" | "let" | "pub" | "return" | "self" | "var" | "void"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_cut_into_words() {
        let cut = |identifier| pieces(identifier).collect::<Vec<_>>();
        assert_eq!(cut("__getHTTPServer_v2"), ["get", "HTTP", "Server", "v2"]);
        assert_eq!(cut("parseURLsAsync"), ["parse", "URLs", "Async"]);
        assert_eq!(cut("如何调用save方法—größeWert"), ["如何调用", "save", "方法", "größe", "Wert"]);
    }

    #[test]
    fn spellings_of_one_name_share_their_terms() {
        assert_eq!(terms_of("getUserIDs"), terms_of("get_user_ids"));
        assert_eq!(terms_of("the compilers"), terms_of("compiling 0x1f"));
    }

    #[test]
    fn words_are_found_across_block_borders() {
        for padding in 0..130 {
            let text = format!("{}ab, cde", " ".repeat(padding));
            let found: Vec<_> = identifiers(text.as_bytes()).map(|range| &text[range]).collect();
            assert_eq!(found, ["ab", "cde"]);
        }
    }
}
