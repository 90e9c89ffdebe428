//! Names that a program puts together from text.

use codegraph_facts::NodeKind;
use codegraph_index::NodeId;
use codegraph_navigate::Document;
use codegraph_query::Role;
use codegraph_query::role::family;

use super::group::Group;
use super::literals::{function_around, looks_up_by_name};
use super::names::is_distinctive;
use crate::Result;

const MAX_LONGER_NAMES: usize = 2000;

impl Group<'_> {
    /// As a visitor does, which finds `visit_For` by the text `visit_` and the name of the class `For`.
    pub fn may_be_composed(&self, id: NodeId) -> Result<bool> {
        let (view, name, kind) = (self.view, self.name, self.view.node(id).kind);
        if !matches!(self.family, "python" | "javascript" | "ruby" | "php" | "lua")
            || self.family == "javascript" && !self.is_member && kind.is_callable() && !self.is_in_namespace()
        {
            return Ok(false);
        }
        let (mut starts, mut ends) = (Vec::<String>::new(), Vec::new());
        if kind.is_type() {
            // The class `IdList` may be handled by `visit_IdList`, `visit_idlist` or `visit_id_list`.
            let parted = |(at, c): (usize, char)| (at > 0 && c.is_uppercase()).then_some('_').into_iter().chain([c]);
            let snake: String = name.char_indices().flat_map(parted).collect();
            for spelling in [name.to_owned(), name.to_lowercase(), snake.to_lowercase()] {
                let longer = view.names_containing(&spelling, MAX_LONGER_NAMES);
                let longer = longer.into_iter().flat_map(|it| view.named_ignoring_case(&it));
                starts.extend(
                    longer
                        .filter(|&it| view.node(it).kind.is_callable() || view.node(it).kind == NodeKind::Field)
                        .filter_map(|it| Some(view.name(it).strip_suffix(spelling.as_str())?.to_owned())),
                );
            }
        } else {
            let is_seam = |&(at, c): &(usize, char)| {
                name[..at].ends_with('_') || c == '_' || c.is_uppercase() && !name[..at].ends_with(char::is_uppercase)
            };
            starts.extend(name.char_indices().filter(is_seam).map(|(at, _)| name[..at].to_owned()));
            // In `f"load{suffix}"` the suffix may be empty.
            starts.extend(is_distinctive(name).then(|| name.to_owned()));
            let tails = name.match_indices('_').map(|(at, _)| &name[at..]).filter(|it| it.len() > 1 && *it != name);
            let spellings = |tail| {
                ['"', '\'', '`']
                    .map(|it| [format!("}}{tail}{it}"), format!("+ {it}{tail}{it}"), format!("+{it}{tail}{it}")])
            };
            ends.extend(tails.flat_map(spellings).flatten());
        }
        starts.retain(|start| !start.trim_matches('_').is_empty());
        let endings = ["{", "${", "#{", "%s", "\" +", "' +", "\"+", "'+", "\" .", "' ."];
        let is_joined = |text: &str, at: usize, start: &str| {
            text[..at].ends_with(['"', '\'', '`']) && endings.iter().any(|it| text[at + start.len()..].starts_with(it))
        };
        for file in view.files().iter().filter(|file| !starts.is_empty() && family(view, file.id) == self.family) {
            let document = Document::open(view, file.id)?;
            let text = &document.text;
            let ended = ends.iter().flat_map(|end| text.match_indices(end.as_str()));
            let started = starts.iter().flat_map(|start| text.match_indices(start.as_str()));
            let mut places = ended.chain(started.filter(|&(at, start)| is_joined(text, at, start)));
            // Other code may hand such a text to any file, but a test makes its inputs and expectations so.
            let is_test = || Role::of_file(view, file.id) == Role::Test;
            let is_looked_up = |at| looks_up_by_name(&document, document.node_at(at..at + 1).and_then(function_around));
            // As a registry does, which takes each `_func_…` for the function that the rest of the name stands for.
            let is_taken_apart = |start: &String| {
                let tests = ["swith(\"", "swith('", "sWith(\"", "sWith('"].map(|it| format!("{it}{start}"));
                let mut tests = tests.iter().flat_map(|it| text.match_indices(it.as_str()));
                start.ends_with('_')
                    && start != "test_"
                    && tests.any(|(at, it)| {
                        text[at + it.len()..].starts_with(['"', '\'']) && (self.is_unused() || is_looked_up(at))
                    })
            };
            if starts.iter().any(is_taken_apart)
                || places.any(|(at, _)| self.family != "python" || !is_test() || is_looked_up(at))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
