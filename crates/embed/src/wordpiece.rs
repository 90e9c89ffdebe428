//! BERT's tokenizer: split at spaces and punctuation, then take the longest known pieces of each word.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

/// As in `tokenizer.json`.
#[derive(Deserialize)]
pub struct Definition {
    normalizer: Normalizer,
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Normalizer {
    lowercase: bool,
    strip_accents: Option<bool>,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: FxHashMap<String, u32>,
    unk_token: String,
    continuing_subword_prefix: String,
    max_input_chars_per_word: usize,
}

pub struct WordPiece {
    definition: Definition,
    first: u32,
    last: u32,
    unknown: u32,
}

impl WordPiece {
    pub fn new(definition: Definition) -> Result<Self> {
        let Vocabulary { vocab, unk_token, continuing_subword_prefix, .. } = &definition.model;
        ensure!(!continuing_subword_prefix.is_empty(), "only WordPiece tokenizers are read");
        let id = |token: &str| vocab.get(token).copied().with_context(|| format!("the tokenizer has no {token}"));
        Ok(Self { first: id("[CLS]")?, last: id("[SEP]")?, unknown: id(unk_token)?, definition })
    }

    /// Every token is below this.
    pub fn size(&self) -> usize {
        self.definition.model.vocab.values().max().map_or(0, |&id| id as usize + 1)
    }

    pub fn encode(&self, text: &str, most: usize) -> Vec<u32> {
        let (text, mut tokens) = (self.normalize(text), vec![self.first]);
        for word in text.split_whitespace() {
            if tokens.len() >= most {
                break;
            }
            tokens.extend(self.pieces(word).unwrap_or_else(|| vec![self.unknown]));
        }
        tokens.truncate(most - 1);
        tokens.push(self.last);
        tokens
    }

    /// Puts spaces around each character that is a word of its own.
    fn normalize(&self, text: &str) -> String {
        let Normalizer { lowercase, strip_accents } = self.definition.normalizer;
        let text = if lowercase { text.to_lowercase() } else { text.to_owned() };
        let strips = strip_accents.unwrap_or(lowercase);
        let text: String =
            if strips { text.nfd().filter(|c| c.is_ascii() || !c.is_mark_nonspacing()).collect() } else { text };
        let mut spaced = String::with_capacity(text.len());
        for c in text.chars() {
            match c {
                _ if c.is_ascii_alphanumeric() || c.is_whitespace() => spaced.push(c),
                _ if c.is_ascii_punctuation() || c.is_punctuation() || is_ideograph(c) => spaced.extend([' ', c, ' ']),
                _ if c.is_other() || c == char::REPLACEMENT_CHARACTER => {}
                _ => spaced.push(c),
            }
        }
        spaced
    }

    fn pieces(&self, word: &str) -> Option<Vec<u32>> {
        let Vocabulary { vocab, continuing_subword_prefix: prefix, max_input_chars_per_word, .. } =
            &self.definition.model;
        if word.chars().count() > *max_input_chars_per_word {
            return None;
        }
        let (mut pieces, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let start = if pieces.is_empty() { "" } else { prefix };
            let whole = [start, rest].concat();
            let mut lengths = rest.char_indices().rev().map(|(at, c)| at + c.len_utf8());
            let (length, id) = lengths.find_map(|length| Some((length, vocab.get(&whole[..start.len() + length])?)))?;
            pieces.push(*id);
            rest = &rest[length..];
        }
        Some(pieces)
    }
}

fn is_ideograph(c: char) -> bool {
    matches!(c as u32, 0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x2ceaf | 0x2f800..=0x2fa1f)
}
