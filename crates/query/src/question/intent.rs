//! What kind of answer a question wants, and which of its words only say so.

use codegraph_facts::words::is_stop_word;

use super::Mention;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// How one thing leads to another.
    Flow,
    /// Little but names, whose definitions are wanted.
    Names,
    /// How the project is laid out.
    Overview,
    /// Which code is unused.
    Dead,
    /// A bug report, a task or a topic: anything else.
    Topic,
}

/// A longer text is a report, whatever it opens with.
const MAX_QUESTION_WORDS: usize = 45;

impl Intent {
    pub(super) fn of(text: &str, mentions: &[Mention<'_>], has_frames: bool) -> Self {
        let count = text.split_whitespace().count();
        if count > MAX_QUESTION_WORDS || has_frames {
            return Self::Topic;
        }
        let words = plain_words(text);
        let only = |allowed: &str| words.iter().all(|word| is_in(allowed, word) || is_in(ABOUT_THE_PROJECT, word));
        let has = |list: &str| words.iter().any(|word| is_in(list, word));
        let follows =
            |first: &str, second: &str| words.windows(2).any(|it| is_in(first, &it[0]) && is_in(second, &it[1]));
        let is_named = |token: &&str| {
            let at = token.as_ptr() as usize - text.as_ptr() as usize;
            let is_here = |mention: &&Mention<'_>| (at..at + token.len()).contains(&mention.at);
            mentions
                .iter()
                .find(is_here)
                .is_some_and(|it| it.is_code || token.starts_with(char::is_uppercase) && !it.ids.is_empty())
        };
        let named = text.split_whitespace().filter(is_named).count();
        let is_prose = |token: &str| token != "and" && is_stop_word(token) || is_chatter(token) || token.ends_with(':');
        let known = mentions.iter().filter(|mention| !mention.ids.is_empty()).count();
        if has(LAYOUT) && only(LAYOUT) {
            Self::Overview
        } else if has(UNUSED) && only(UNUSED) {
            Self::Dead
        } else if named == 0 && words.last().is_some_and(|last| is_in("work works handled implemented done", last)) {
            // "How does caching work?" has neither a start nor an end.
            Self::Topic
        } else if words.first().is_some_and(|first| first == "trace")
            || follows("how", "does do is are did") && !follows("do", "i we you")
            || words.first().is_some_and(|first| first == "how") && !follows("how", "to can do should many")
            || follows("what", "happens")
            || follows("flow path paths chain route", "from") && has("to")
            || follows("call", "path chain flow")
            || [" -> ", "→", " => "].iter().any(|arrow| text.contains(arrow)) && count <= 2 * known + 1 && known > 1
        {
            Self::Flow
        } else if named > 0 && 2 * named >= count && !text.split_whitespace().any(is_prose) || count == 1 && known == 1
        {
            Self::Names
        } else {
            Self::Topic
        }
    }
}

const LAYOUT: &str = "overview architecture structure structured organised organized layout laid modules components \
                      packages entry";
const UNUSED: &str = "dead unused unreferenced uncalled";
const ABOUT_THE_PROJECT: &str = "a all an and any are code codebase describe do does explain find functions give high how \
                                 in is level list main me methods of out overall point points project repo repository s \
                                 show symbols the there this what where which";

fn plain_words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub(super) fn wants_tests(text: &str) -> bool {
    let words = plain_words(text.lines().next().unwrap_or_default());
    let asks = |pair: &[String]| {
        is_in("tests examples", &pair[0]) && is_in("for of that cover covering", &pair[1])
            || is_in("which what unit existing", &pair[0]) && is_in("test tests", &pair[1])
    };
    words.windows(2).any(asks) || words.last().is_some_and(|last| last == "tested")
}

/// Whether a word is about the asking and not about the code. Such a word is rare in source, so it would mislead.
#[rustfmt::skip]
pub(super) fn is_filler(word: &str, intent: Intent) -> bool {
    let of_flows = || matches!(
        word,
        "get" | "gets" | "end" | "ends" | "ended" | "up" | "reach" | "reaches" | "lead" | "leads" | "flow" | "flows"
            | "work" | "works" | "out" | "happen" | "happens" | "go" | "goes" | "cause" | "causes" | "relate"
            | "relates" | "turn" | "turns" | "trace" | "Trace" | "make" | "makes" | "way" | "do" | "handled" | "implemented" | "done"
    );
    intent == Intent::Flow && of_flows() || word.len() <= 10 && matches!(
        word.to_ascii_lowercase().as_str(),
        "about" | "actually" | "also" | "am" | "because" | "being" | "could" | "couldn" | "didn" | "doesn" | "doing"
            | "don" | "eventually" | "having" | "hello" | "here" | "hi" | "however" | "into" | "isn" | "just" | "like"
            | "ll" | "maybe" | "me" | "might" | "my" | "please" | "probably" | "really" | "seem" | "seems" | "should"
            | "shouldn" | "something" | "thanks" | "them" | "think" | "those" | "through" | "ve" | "very" | "wasn"
            | "who" | "won"
    )
}

/// Whether a word is one that any report or commit has, whatever it is about.
#[rustfmt::skip]
pub(super) fn is_chatter(word: &str) -> bool {
    word.len() <= 12 && matches!(
        word.to_ascii_lowercase().as_str(),
        "add" | "added" | "adding" | "allow" | "avoid" | "broken" | "bug" | "can" | "cannot" | "cause" | "causes"
            | "correct" | "correctly" | "crash" | "crashes" | "do" | "fail" | "fails" | "feat" | "fix" | "fixed"
            | "fixes" | "implement" | "improve" | "incorrect" | "incorrectly" | "instead" | "issue" | "make" | "no"
            | "not" | "problem" | "properly" | "regression" | "support" | "unexpected" | "use" | "used" | "uses"
            | "using" | "work" | "working" | "works" | "wrong" | "handled" | "implemented" | "happen" | "happens"
    )
}

/// Whether a word only sets the scene where it stands: "Where is…", "when the user…".
pub(super) fn is_framing(word: &str, before: &str) -> bool {
    before.is_empty() && word.eq_ignore_ascii_case("where")
        || word == "user" && ["when the ", "when a "].iter().any(|phrase| before.ends_with(phrase))
}
