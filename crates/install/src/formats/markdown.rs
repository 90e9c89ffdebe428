//! A marked block in a file of instructions.

use anyhow::{Result, bail};

use super::lines;

const START: &str = "<!-- CODEGRAPH_START -->";
const END: &str = "<!-- CODEGRAPH_END -->";

/// Writes the block where it is or at the end, or without `content` removes it.
pub fn set_block(text: &str, content: Option<&str>) -> Result<String> {
    let marked = |mark| lines::numbered(text).filter(|(_, line)| line.trim() == mark).collect::<Vec<_>>();
    let block = content.map(|content| format!("{START}\n{content}\n{END}"));
    Ok(match (&marked(START)[..], &marked(END)[..], block) {
        ([], [], None) => text.to_owned(),
        ([], [], Some(block)) => lines::append(text, &block),
        (&[(start, _)], &[(last, line)], block) if start < last => match block {
            Some(block) => {
                let rest = &text[last + lines::without_line_end(line).len()..];
                [&text[..start], &block.replace('\n', lines::line_end(text)), rest].concat()
            }
            None => lines::detach(text, start..last + line.len()),
        },
        _ => bail!("it must have one {START} and then one {END}, or neither"),
    })
}
