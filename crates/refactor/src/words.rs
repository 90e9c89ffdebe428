//! Lists of words, which are written as text to keep them short.

pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
