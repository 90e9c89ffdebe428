//! Evaluates the conditions under which code is compiled: names joined by `!`, `&&`, `||` and parentheses.

use super::text::is_word_char;

/// Deeper parentheses count as true.
const MAX_NESTING: usize = 32;

/// Anything else in the text, such as a comparison, has the value of the name before it.
pub fn holds(condition: &str, is_set: impl Fn(&str) -> bool) -> bool {
    any(&mut { condition }, &is_set, 0)
}

fn any(rest: &mut &str, is_set: &dyn Fn(&str) -> bool, depth: usize) -> bool {
    let (mut some_held, mut all_hold, mut negated, mut expects_term) = (false, true, false, true);
    while let Some(first) = rest.chars().next() {
        let is_name = |c: char| is_word_char(c) || c == '.';
        let length = if is_name(first) { rest.find(|c| !is_name(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let (token, after) = rest.split_at(length);
        *rest = after;
        let term = match token {
            ")" => break,
            "(" if depth >= MAX_NESTING => return true,
            "(" => any(rest, is_set, depth + 1),
            "defined" => continue,
            _ if is_name(first) => is_set(token),
            _ => {
                negated ^= token == "!" && expects_term;
                if token == "|" && !expects_term {
                    (some_held, all_hold) = (some_held || all_hold, true);
                }
                expects_term |= matches!(token, "&" | "|");
                continue;
            }
        };
        if std::mem::take(&mut expects_term) {
            all_hold &= term != std::mem::take(&mut negated);
        }
    }
    some_held || all_hold
}

#[cfg(test)]
mod tests {
    #[test]
    fn operators_bind_as_in_c() {
        let holds = |condition| super::holds(condition, |name| name == "on");
        assert!(holds("off && off || on"));
        assert!(holds("!(off || off) && defined(on)"));
        assert!(!holds("on && !defined on"));
        assert!(!holds("off > on"));
    }
}
