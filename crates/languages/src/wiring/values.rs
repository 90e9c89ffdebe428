//! What the pass knows of an expression, and of a call.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use codegraph_extract::Node;
use codegraph_facts::SymbolId;

use super::routers::RouterId;
use super::rules::Receiver;
use crate::shared::text::is_word_char;

#[derive(Clone)]
pub enum Value<'t> {
    /// What is not known of it is written `${…}`.
    Text(Cow<'t, str>),
    Router(RouterId),
    List(Rc<[Item<'t>]>),
    Closure,
    /// A library whose members are the functions of a bridge.
    Bridge(Rc<str>),
    Other,
}

/// A value as an argument, an entry or a variable has it.
#[derive(Clone)]
pub struct Item<'t> {
    pub key: &'t str,
    pub value: Value<'t>,
    pub node: Node<'t>,
    /// Where it was written, if `node` is a variable that holds it.
    pub origin: Node<'t>,
}

/// A call, or something that is read as one.
pub struct Call<'t> {
    pub node: Node<'t>,
    pub form: Receiver,
    pub receiver: Option<Item<'t>>,
    pub name: &'t str,
    /// From the name to the end of the arguments.
    pub range: Range<usize>,
    pub arguments: Vec<Item<'t>>,
    /// The symbol that it annotates.
    pub subject: Option<SymbolId>,
}

impl<'t> Item<'t> {
    pub fn new(value: Value<'t>, node: Node<'t>) -> Self {
        Self { key: "", value, node, origin: node }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Its text, or else a hole that says what fills it.
    pub fn text_or_hole(&self) -> Cow<'_, str> {
        let hole = || format!("${{{}}}", if self.node.is_path() { self.node.text() } else { "…" });
        self.text().map_or_else(|| hole().into(), Cow::Borrowed)
    }

    /// The items of a list, or else itself.
    pub fn each(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }
}

/// The last word of a name or a path, without type arguments.
pub fn last_word(text: &str) -> &str {
    let text = text.split('<').next().unwrap_or(text).trim_end_matches(|c| !is_word_char(c));
    &text[text.trim_end_matches(is_word_char).len()..]
}
