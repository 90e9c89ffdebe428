//! Other ways to write a name: in another letter case, or behind a mark that the compiler adds.

use codegraph_index::{NodeId, View};
use codegraph_navigate::{Document, Mentions, is_word_char, locals};
use codegraph_query::role::family;

use super::audit::Verdict;
use super::group::Group;
use crate::words::is_in;

impl Group<'_> {
    /// Where a name stands as a word, in any letter case that the language takes for the same.
    pub fn places_in(&self, document: &Document<'_>, name: &str) -> Vec<usize> {
        if !self.ignores_case {
            return document.places_of(name).collect();
        }
        let text = document.text.to_ascii_lowercase();
        let is_alone =
            |&at: &usize| !text[..at].ends_with(is_word_char) && !text[at + name.len()..].starts_with(is_word_char);
        text.match_indices(&name.to_ascii_lowercase()).map(|(at, _)| at).filter(is_alone).collect()
    }

    /// Where the name of a definition is written. Its symbol may point at a mark before it, or at its statement.
    pub fn name_of(&self, document: &Document<'_>, id: NodeId) -> usize {
        let symbol = self.view.symbol(id);
        let at = document.offset(symbol.name_line, symbol.name_column);
        let is_next = |&place: &usize| match document.text.get(at..place) {
            Some(lead) if self.family == "vbnet" => {
                let keyword = lead.split_whitespace().next_back().unwrap_or_default().to_ascii_lowercase();
                is_in("sub function property class structure interface enum", &keyword)
            }
            Some(":") => self.family == "ruby",
            Some("'" | "\"") => self.family == "javascript",
            _ => false,
        };
        self.places_in(document, self.name)
            .into_iter()
            .find(|&place| place >= at && (place == at || is_next(&place)))
            .unwrap_or(at)
    }

    /// The symbols that have a name, or one that the language takes for the same.
    pub fn named(&self, name: &str) -> Vec<NodeId> {
        let view = self.view;
        if !self.ignores_case {
            return view.named(name);
        }
        let is_type = |id| view.node(id).kind.is_type();
        let is_alike = |id| self.family != "php" || is_type(id) == self.ids.iter().any(|&own| is_type(own));
        let is_same = |&id: &NodeId| view.name(id) == name || ignores_case(view, id) && is_alike(id);
        view.named_ignoring_case(name).into_iter().filter(is_same).collect()
    }

    /// Swift keeps the wrapper of a property `count` in `_count`, and its projection in `$count`.
    pub fn wrapper_names(&self) -> Vec<String> {
        let is_property = self.ids.iter().map(|&id| self.view.node(id)).any(|node| {
            self.view.file(node.file).language.id == "swift" && !node.kind.is_callable() && !node.kind.is_type()
        });
        ["_", "$"].iter().filter(|_| is_property).map(|mark| format!("{mark}{}", self.name)).collect()
    }

    /// By the offset of the name behind its mark.
    pub fn judge_wrappers(&self, document: &Document<'_>, mentions: &Mentions) -> Vec<(usize, Verdict)> {
        let (view, mut verdicts) = (self.view, Vec::new());
        for name in self.wrapper_names() {
            let is_other = |at: usize| {
                let is_there = |&id: &NodeId| {
                    let symbol = view.symbol(id);
                    view.node(id).file == document.file.id
                        && document.offset(symbol.name_line, symbol.name_column) == at
                };
                let mut targets = mentions.get(&at).into_iter().flat_map(|it| it.targets());
                targets.any(|id| !self.ids.contains(id))
                    || view.named(&name).iter().any(is_there)
                    || locals::binding_of(document, at..at + name.len()).is_some()
            };
            let is_code =
                |at: usize| document.node_at(at..at + name.len()).is_some_and(|it| it.kind().contains("identifier"));
            let places = document.places_of(&name).filter(|&at| is_code(at) && !is_other(at));
            verdicts.extend(places.map(|at| (at + 1, Verdict::Doubt("a property wrapper makes this name from it"))));
        }
        verdicts
    }
}

pub fn ignores_case(view: &View, id: NodeId) -> bool {
    let node = view.node(id);
    match family(view, node.file) {
        // Its variables, properties and constants do not.
        "php" => node.kind.is_callable() || node.kind.is_type(),
        family => matches!(family, "pascal" | "powershell" | "vbnet" | "cobol" | "cfml" | "sql"),
    }
}
