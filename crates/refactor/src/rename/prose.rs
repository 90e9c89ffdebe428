//! The old name in a comment or a docstring.

use codegraph_navigate::Document;

use super::audit::{Audit, Verdict};
use super::examples::Examples;
use super::names::is_distinctive;

impl Audit<'_> {
    /// Comments follow a name that can mean nothing else. An example in one may be run as a test.
    pub(super) fn judge_prose(
        &self,
        document: &Document<'_>,
        at: usize,
        examples: Option<&Examples>,
    ) -> Option<Verdict> {
        let (group, view) = (self.group, self.group.view);
        let (line, end, number) = (document.line_around(at), at + group.name.len(), document.position(at).0);
        let (before, after) = (&document.text[line.start..at], &document.text[end..line.end]);
        let example = examples.filter(|it| it.holds(at));
        match example.and_then(|it| it.mentions.get(&at)) {
            Some(mention) if mention.targets().iter().any(|id| group.ids.contains(id)) => return Some(Verdict::Rename),
            Some(mention) if !mention.targets().is_empty() => return None,
            _ => {}
        }
        let is_link = group.family == "rust"
            && (after.starts_with("`]") || after.starts_with("()`]"))
            && match before.rsplit_once("[`") {
                Some((_, "")) => self.is_unique,
                Some((_, path)) => {
                    group.ids.iter().any(|&id| view.qualified_name(id).ends_with(&format!("{path}{}", group.name)))
                }
                None => false,
            };
        let is_heading = group.family == "go"
            && before == "// "
            && group.ids.iter().any(|&id| {
                let start = view.symbol(id).start_line;
                view.node(id).file == document.file.id
                    && number < start
                    && (number..start).all(|line| document.text[document.line(line)].starts_with("//"))
            });
        // In an example that is run, a member's name alone is a keyword or a variable.
        let is_its_own = example.is_some() && group.is_member && !before.ends_with(['.', ':']);
        if self.is_unique && is_distinctive(group.name) && !before.ends_with('/') && !is_its_own
            || is_link
            || is_heading
        {
            return Some(Verdict::Rename);
        }
        let is_example = example.is_some()
            || group.family == "python" && (before.contains(">>>") || before.trim_start().starts_with("..."));
        let is_example = is_example && !(group.family == "python" && before.contains("  # "));
        let is_qualified = before.ends_with('.') || before.ends_with("::");
        let fits = if group.is_member {
            is_qualified || after.starts_with([':', ',']) || after.starts_with('=') && !group.is_function()
        } else {
            !before.ends_with('.') || group.family == "python"
        };
        (is_example && fits && !group.is_local()).then_some(Verdict::Doubt("an example that may be run as a test"))
    }
}
