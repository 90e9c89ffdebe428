//! What each form of expression passes on.

use codegraph_facts::NodeKind;
use codegraph_index::NodeId;
use codegraph_navigate::{children, descendants, is_word_char};
use tree_sitter::Node;

use super::{BUILT_IN, Origin, Origins, Place, Question};
use crate::script::{has_token, is_function};
use crate::words::is_in;

/// Standard functions that can give anything, or something that holds anything later. The others give something of
/// their own or of their arguments.
const OPEN_CALLS: &str = "getattr attrgetter load loads import_module __import__ eval globals locals vars getmembers \
    defaultdict deque Queue ContextVar SimpleNamespace Namespace parse_args Mock MagicMock patch object create_autospec \
    new_class namedtuple make_dataclass WeakKeyDictionary WeakValueDictionary entry_points";

/// What leads from a class or an object to classes that are related to it.
const RELATIVES: &str = "__class__ __mro__ mro __bases__ __subclasses__";

/// The methods of standard containers that give some of their contents.
const TAKERS: &str = "get pop popleft popitem setdefault keys values items copy get_nowait union";

/// What a class gives when it is subscripted, iterated or entered.
const OPENERS: [&str; 7] = ["__getitem__", "__iter__", "__next__", "__aiter__", "__anext__", "__enter__", "__aenter__"];

/// Types that say nothing of a value, or nothing of what it holds.
const OPEN_TYPES: &str = "Any object Callable Self";

impl<'a> Origins<'a> {
    pub(super) fn expression(&mut self, place: Place<'a>) -> Option<()> {
        let parts = children(place.node);
        match place.node.kind() {
            "none" | "ellipsis" => {}
            "string"
            | "concatenated_string"
            | "integer"
            | "float"
            | "true"
            | "false"
            | "comparison_operator"
            | "not_operator" => self.solver.add(BUILT_IN),
            "identifier" => self.name(place)?,
            "attribute" => self.attribute(place)?,
            "call" => self.call(place)?,
            "lambda" => self.solver.add(Origin::Function(place)),
            "subscript" => self.solver.include(Question::Contents(place.field("value")?)),
            "keyword_argument" | "named_expression" => self.include_field(place, "value")?,
            "assignment" => self.include_field(place, "right")?,
            "conditional_expression" => self.include(place, parts.into_iter().step_by(2)),
            "list_splat" | "dictionary_splat" => self.solver.include(Question::Contents(place.to(*parts.first()?))),
            "parenthesized_expression" | "await" | "boolean_operator" | "pair" => self.include(place, parts),
            "binary_operator" | "unary_operator" => {
                self.include(place, parts.iter().copied());
                // A class's own operator may give anything.
                let mut operands = parts.into_iter().flat_map(|it| self.read(place.to(it)));
                operands.all(|it| !matches!(it, Origin::Class(_))).then_some(())?;
            }
            "list" | "dictionary" | "set" | "tuple" | "expression_list" => {
                self.solver.add(BUILT_IN);
                // An empty one is there to be filled, perhaps under another name.
                (!parts.is_empty() || place.node.kind() == "tuple").then(|| self.include(place, parts))?;
            }
            // A comprehension.
            _ => self.include_field(place, "body").map(|()| self.solver.add(BUILT_IN))?,
        }
        Some(())
    }

    pub(super) fn contents(&mut self, place: Place<'a>) -> Option<()> {
        for origin in self.read(place) {
            self.solver.add(origin);
            if let Origin::Class(class) = origin {
                self.solver.include(Question::Inherited(class));
                OPENERS.into_iter().for_each(|it| self.solver.include(Question::SpecialResult(class, it)));
            }
        }
        Some(())
    }

    pub(super) fn special_result(&mut self, class: NodeId, name: &'a str) -> Option<()> {
        for origin in self.solver.read(Question::Member(class, name)) {
            let Origin::Function(function) = origin else { return None };
            self.solver.include(Question::Result(function));
        }
        Some(())
    }

    fn attribute(&mut self, place: Place<'a>) -> Option<()> {
        let (view, file, key) = (self.view, self.file(place.file)?, place.field("attribute")?);
        let (name, mention) = (self.text(key), file.mentions.get(&key.node.start_byte()));
        let meant = mention.and_then(|it| it.targets().iter().copied().find(|&id| view.name(id) == name));
        match meant.and_then(|id| Some((id, view.parent(id)?))) {
            Some((id, holder)) if view.node(holder).kind == NodeKind::File => return self.symbol(id),
            // The index knows of type tests, which are not followed here.
            Some((_, holder)) if view.node(holder).kind.is_type() => {
                self.solver.include(Question::Member(holder, name))
            }
            _ => {}
        }
        for origin in self.read(place.field("object")?) {
            match origin {
                Origin::Class(class) if !is_in(RELATIVES, name) => self.solver.include(Question::Member(class, name)),
                Origin::Function(_) => self.solver.add(Origin::Unknown),
                _ => self.solver.add(origin),
            }
        }
        Some(())
    }

    fn call(&mut self, place: Place<'a>) -> Option<()> {
        let callee = place.field("function")?;
        let variable = self.file(place.file)?.script.uses_in(callee.node.byte_range()).first().copied();
        // A container does not count as called when something that is taken from it is.
        let is_taken = callee.node.kind() == "subscript"
            || variable.is_some_and(|it| it.node == callee.node && it.scope.is_some());
        for origin in self.read(callee) {
            match origin {
                Origin::Class(class) => {
                    self.solver.add(origin);
                    self.solver.include(Question::SpecialResult(class, "__call__"));
                }
                Origin::Function(function) => self.solver.include(Question::Result(function)),
                Origin::Standard(_) if origin != BUILT_IN || !is_taken => {
                    let outcome = self.standard_call(place, origin);
                    self.or_unknown(outcome);
                }
                _ => self.solver.add(origin),
            }
        }
        Some(())
    }

    fn standard_call(&mut self, call: Place<'a>, origin: Origin<'a>) -> Option<()> {
        let (callee, arguments) = (call.field("function")?, arguments_of(call)?);
        match (self.text(callee.field("attribute").unwrap_or(callee)), &arguments[..]) {
            ("super", _) => self.class_around(call).map(|it| self.solver.add(Origin::Class(it))),
            ("cast", &[written, value]) => {
                self.annotation(Some(call.to(written))).unwrap_or_else(|| self.include(call, [value]));
                Some(())
            }
            (name, _) => {
                let container = callee.field("object").filter(|_| is_in(TAKERS, name));
                self.solver.add(if name == "open" { Origin::Standard("io") } else { origin });
                self.include(call, container.map(|it| it.node));
                for &argument in
                    arguments.iter().filter(|_| !is_in("str len repr int bool open isinstance getattr", name))
                {
                    self.solver.include(Question::Contents(call.to(argument)));
                }
                (container.is_some() || !is_in(OPEN_CALLS, name) && !arguments.is_empty()).then_some(())
            }
        }
    }

    pub(super) fn result(&mut self, function: Place<'a>) -> Option<()> {
        let body = function.field("body")?;
        if function.node.kind() == "lambda" {
            return self.include_field(function, "body");
        } else if self.annotation(function.field("return_type")).is_some() {
            return Some(());
        }
        let own = descendants(body.node, |it| !is_function(it));
        for exit in own.into_iter().filter(|it| it.is_named() && matches!(it.kind(), "return_statement" | "yield")) {
            let question = if has_token(exit, "from") { Question::Contents } else { Question::Expression };
            children(exit).into_iter().for_each(|it| self.solver.include(question(body.to(it))));
        }
        (!self.is_wrapped(function)).then_some(())
    }

    /// Adds the types that an annotation names, unless it leaves something open.
    pub(super) fn annotation(&mut self, written: Option<Place<'a>>) -> Option<()> {
        let (place, mut origins) = (written?, Vec::new());
        let (file, text) = (self.file(place.file)?, self.text(place));
        if text.split(|c| !is_word_char(c)).any(|it| is_in(OPEN_TYPES, it)) {
            return None;
        }
        for (&at, mention) in file.mentions.range(place.node.byte_range()) {
            let word = file.script.document.word_at(at)?;
            let (name, rest) = (&file.script.document.text[word.clone()], &file.script.document.text[word.end..]);
            match mention.targets().first() {
                _ if rest.starts_with('.') => {}
                Some(&id) if matches!(self.view.node(id).kind, NodeKind::Class | NodeKind::Enum) => {
                    origins.push(Origin::Class(id));
                }
                None if rest.starts_with('[') || is_in("str bytes int float bool", name) => origins.push(BUILT_IN),
                // An alias, a protocol, a container without its contents, or a type from elsewhere.
                _ => return None,
            }
        }
        origins.into_iter().for_each(|it| self.solver.add(it));
        Some(())
    }
}

pub fn arguments_of(call: Place<'_>) -> Option<Vec<Node<'_>>> {
    let list = call.field("arguments")?.node;
    Some(if list.kind() == "argument_list" { children(list) } else { vec![list] })
}
