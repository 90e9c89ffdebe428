//! Facts for a language that a small scanner reads, without a grammar.

use crate::{Grammar, Refusal, Syntax, Walker, content, decode};

/// Makes symbols and references from offsets alone.
pub type Sketch = fn(&mut Walker<'_>);

/// The bytes of a file's facts.
pub fn sketch(content: &[u8], read: Sketch) -> Result<Vec<u8>, Refusal> {
    let source = decode(content);
    let line_starts = content::line_starts(&source)?;
    let grammar = Grammar::none(&PLAIN);
    let mut walker = Walker::new(&grammar, &source, &line_starts);
    walker.begin_file("");
    read(&mut walker);
    Ok(walker.finish())
}

static PLAIN: Syntax = Syntax { members_in_scope: false, ..Syntax::PLAIN };
