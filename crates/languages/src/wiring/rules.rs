//! Reads the tables in `frameworks/`.
//!
//! ```text
//! [express] express !other "text      Used if the file has one of these names or texts, and none that follows a `!`.
//! routers app *Router                 Receivers, parameters and types that are routers, though nothing here makes them.
//! root Route                          A receiver that stands for the router around the call.
//! options modules extensions          A string names a module of routes. A call on a router may add routes to it.
//! entry boot                          A method that is handed the router which its type is mounted on.
//! bridge C c                          A receiver whose members are the functions of a bridge.
//! .get|post(path, .., handler) add named
//! ```
//!
//! A rule names calls, gives their arguments [roles](Role), and ends with an [action](Action) and its options. The
//! first rule that fits is used.
//!
//! | Name | Matches | Parameter | Takes |
//! |---|---|---|---|
//! | `get` | a call without a receiver | `path` | the next argument, which must fit |
//! | `.get` | a call on a router | `path?` | the same, if it fits |
//! | `web.get` | a call on that name | `inner..` | all that are left |
//! | `web?.get` | either of those | `..` | all but the last |
//! | `*.get` | any call of that name | `a\|b=path` | a named argument, or an entry of a map among the arguments |
//! | `@Get`, `<Route`, `{}` | an annotation, an element, a map | `a=path!` | the same, which must be there |
//!
//! | Option | Meaning |
//! |---|---|
//! | `GET`, `named` | The method if no argument gives one: this one, or the one in the call's name |
//! | `keeps-slash` and the like | A flag of the wire |
//! | `rooted` | A path that starts with `/` or `~` takes no prefix |
//! | `regex`, `query` | The path may have anchors, or a query, which are left out |
//! | `decorates` | The call must be a decorator, and what it decorates is the handler |
//! | `located`, `chained` | It must have a path; it must have none, and follow a call that gave one |
//! | `fresh` | It adds to a new router, and not to the one around it |
//! | `transparent` | Its path is no prefix for a router that it is given as a handler |
//! | `strings`, `implied` | The handler may be named in a string; it may be left to convention |
//! | `bare` | It is a route without a handler |
//! | `sure` | Its name is so unusual that its receiver need not be known |
//! | `inherits` | A type without such an annotation has its supertype's |
//! | `path=api`, `file=*.rb`, `on=member` | The path if none is given; the form of a file's name; a side of a resource |
//! | `namespace` | Its path is also the module of its controllers |
//! | `rails`, `single`, `api` | Of a resource: whose conventions; it has one member; it has no forms |

use codegraph_extract::Walker;
use codegraph_facts::{Name, WireFlags};
use memchr::memmem::Finder;

#[derive(Default)]
pub struct Framework {
    markers: Vec<Marker>,
    vetoes: Vec<Name<'static>>,
    routers: Vec<&'static str>,
    pub roots: Vec<&'static str>,
    pub options: Vec<&'static str>,
    pub entries: Vec<&'static str>,
    pub bridges: Vec<(&'static str, &'static str)>,
    pub rules: Vec<Rule>,
}

enum Marker {
    Name(Name<'static>),
    Text(Box<Finder<'static>>),
}

pub struct Rule {
    pub names: Vec<(Receiver, Name<'static>)>,
    pub parameters: Vec<Parameter>,
    pub action: Action,
    pub flags: WireFlags,
    options: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    None,
    Router,
    Named(&'static str),
    Any,
    Annotation,
    Element,
    Map,
}

pub struct Parameter {
    pub keys: Vec<&'static str>,
    pub role: Role,
    pub is_required: bool,
    pub takes_rest: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ignored,
    /// One path, or a list of alternatives. With `..`, the segments of one.
    Path,
    Verbs,
    Handler,
    /// Routers and routes that go under this one, or the name of their module.
    Inner,
    /// As `Inner`, and a closure is run with this router.
    Body,
    /// The end of the path of a file whose routes go under this one.
    File,
    /// A URL, or the name of an event or a module.
    Name,
    /// The namespace of the controllers under this router, and the controller itself.
    Module,
    Controller,
    /// The method of the controller.
    Action,
    Only,
    Except,
    /// `member` or `collection`.
    On,
    /// The names of blocks that [`Action::Define`] has kept.
    Concerns,
    Parameter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Makes a router that is under no other.
    New,
    /// Makes one under the receiver, and gives the new one.
    Branch,
    /// The same, but gives the receiver.
    Add,
    /// Changes the router that the receiving call has just made. On any other, it branches.
    Set,
    /// Makes the usual routes for a collection of things.
    Resource,
    /// Keeps a block of routes under a name.
    Define,
    Request,
    /// These three name a bridge in their first option.
    Send,
    Listen,
    Open,
    /// Gives the native module of this name.
    Import,
}

impl Framework {
    pub fn is_used(&self, w: &Walker<'_>) -> bool {
        let has = |name: &Name<'_>| w.facts.find(*name).is_some();
        let is_marked = |marker: &Marker| match marker {
            Marker::Name(name) => has(name),
            Marker::Text(text) => text.find(w.source().as_bytes()).is_some(),
        };
        self.markers.iter().any(is_marked) && !self.vetoes.iter().any(has)
    }

    pub fn is_router(&self, name: &str) -> bool {
        self.routers.iter().any(|pattern| pattern.strip_prefix('*').map_or(*pattern == name, |end| name.ends_with(end)))
    }

    /// For a parameter, of which a lone `*` says nothing.
    pub fn has_router_name(&self, name: &str) -> bool {
        !self.routers.contains(&"*") && self.is_router(name)
    }

    pub fn has_router_type(&self, parameter: &str) -> bool {
        let written = parameter.split_once([':', ' ']).map_or("", |(_, written)| written);
        let mut types = self.routers.iter().filter_map(|pattern| pattern.strip_prefix(':'));
        types.any(|it| written.contains(it) || parameter.starts_with(it))
    }
}

impl Rule {
    pub fn has(&self, option: &str) -> bool {
        self.options.contains(&option)
    }

    /// What follows `name=` among the options.
    pub fn option(&self, name: &str) -> Option<&'static str> {
        self.options.iter().find_map(|option| option.strip_prefix(name)?.strip_prefix('='))
    }

    /// The method that holds if no argument names one.
    pub fn verb(&self) -> Option<&'static str> {
        self.options.iter().copied().find(|option| option.starts_with(char::is_uppercase))
    }

    pub fn bridge(&self) -> String {
        [codegraph_facts::Wire::BRIDGE, self.options[0]].concat()
    }
}

/// # Panics
///
/// On a malformed table, which a test rules out.
pub fn parse(table: &'static str) -> Vec<Framework> {
    let mut frameworks: Vec<Framework> = Vec::new();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        if first.starts_with('[') {
            frameworks.push(Framework::default());
        }
        let framework = frameworks.last_mut().expect("a table starts with a framework");
        match first {
            "routers" => framework.routers.extend(words),
            "root" => framework.roots.extend(words),
            "options" => framework.options.extend(words),
            "entry" => framework.entries.extend(words),
            "bridge" => framework.bridges.extend(words.next().zip(words.next())),
            _ if first.starts_with('[') => words.for_each(|word| match word.split_at(1) {
                ("!", name) => framework.vetoes.push(Name::new(name)),
                ("\"", text) => {
                    framework.markers.push(Marker::Text(Box::new(Finder::new(&text.replace("\\s", " ")).into_owned())))
                }
                _ => framework.markers.push(Marker::Name(Name::new(word))),
            }),
            _ => framework.rules.push(rule(line).unwrap_or_else(|| panic!("malformed rule: {line}"))),
        }
    }
    frameworks
}

fn rule(line: &'static str) -> Option<Rule> {
    let (names, rest) = line.split_once('(')?;
    let (parameters, rest) = rest.split_once(')')?;
    let mut words = rest.split_whitespace();
    let action = match words.next()? {
        "new" => Action::New,
        "branch" => Action::Branch,
        "add" => Action::Add,
        "set" => Action::Set,
        "resource" => Action::Resource,
        "define" => Action::Define,
        "request" => Action::Request,
        "send" => Action::Send,
        "listen" => Action::Listen,
        "open" => Action::Open,
        "import" => Action::Import,
        _ => return None,
    };
    let flag = |word: &str| WireFlags::from_name(&word.to_uppercase().replace('-', "_"));
    Some(Rule {
        names: names.split_whitespace().flat_map(names_of).collect(),
        parameters: parameters.split_terminator(',').map(|it| parameter(it.trim())).collect::<Option<_>>()?,
        action,
        flags: words.clone().filter_map(flag).collect(),
        options: words.collect(),
    })
}

fn names_of(group: &'static str) -> Vec<(Receiver, Name<'static>)> {
    let (receivers, names) = match (group.split_at(1), group.split_once('.')) {
        (("@", names), _) => (vec![Receiver::Annotation], names),
        (("<", names), _) => (vec![Receiver::Element], names),
        (("{", _), _) => (vec![Receiver::Map], ""),
        (_, Some(("", names))) => (vec![Receiver::Router], names),
        (_, Some(("*", names))) => (vec![Receiver::Any], names),
        (_, Some((owner, names))) => match owner.strip_suffix('?') {
            Some(owner) => (vec![Receiver::Named(owner), Receiver::None], names),
            None => (vec![Receiver::Named(owner)], names),
        },
        (_, None) => (vec![Receiver::None], group),
    };
    receivers.into_iter().flat_map(|receiver| names.split('|').map(move |name| (receiver, Name::new(name)))).collect()
}

fn parameter(text: &'static str) -> Option<Parameter> {
    let (keys, written) = text.split_once('=').unwrap_or(("", text));
    let role = match written.trim_end_matches(['?', '!', '.']) {
        "" | "_" => Role::Ignored,
        "path" => Role::Path,
        "verbs" => Role::Verbs,
        "handler" => Role::Handler,
        "inner" => Role::Inner,
        "body" => Role::Body,
        "file" => Role::File,
        "name" => Role::Name,
        "module" => Role::Module,
        "controller" => Role::Controller,
        "action" => Role::Action,
        "only" => Role::Only,
        "except" => Role::Except,
        "concerns" => Role::Concerns,
        "on" => Role::On,
        "parameter" => Role::Parameter,
        _ => return None,
    };
    let takes_rest = written.ends_with("..");
    let is_required = if keys.is_empty() { !written.ends_with('?') && !takes_rest } else { written.ends_with('!') };
    Some(Parameter { keys: keys.split_terminator('|').collect(), role, is_required, takes_rest })
}
