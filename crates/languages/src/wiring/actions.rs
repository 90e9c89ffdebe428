//! Does what the rule for a call says.

use codegraph_facts::{EdgeKind, Expr, ExprId, NodeKind, Space, Wire, WireFlags, WireKind};

use super::binding::Bound;
use super::reader::Reader;
use super::routers::RouterId;
use super::rules::{Action, Framework, Receiver, Role, Rule};
use super::shapes::Shape;
use super::values::{Call, Item, Value, last_word};

pub const VERBS: [&str; 9] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"];

/// Functions whose first string is, near enough, their result.
const FORMATTERS: [&str; 4] = ["Sprintf", "sprintf", "format", "encodeURI"];

/// What platforms and libraries emit. A listener for one of these does not wait for the project's own code.
const STANDARD_EVENTS: &str = "abort activate beforeunload blur cancel change click close complete connect connection \
    contextmenu copy cut data dblclick disconnect done drain drop end ended error exit fetch finish hashchange input \
    install keydown keypress keyup line listening load message offline online open paste pause play popstate progress \
    readable ready request reset resize response scroll select start stop storage submit success timeout toggle unload \
    update upgrade wheel DOMContentLoaded SIGINT SIGTERM uncaughtException unhandledRejection";
const STANDARD_PREFIXES: [&str; 8] =
    ["mouse", "pointer", "touch", "drag", "focus", "animation", "transition", "visibility"];

/// No path is put together from more nodes.
const MAX_PATH_NODES: usize = 32;

/// What a call is made on.
#[derive(Clone, Copy)]
pub enum Target {
    /// The router around the call, if there is one.
    Around,
    Router(RouterId),
    /// Something that may be a router of another file or function.
    Outer,
}

impl<'t> Reader<'_, '_, 't> {
    /// `None` if no rule fits, in which case nothing was done.
    pub fn apply(&mut self, call: &Call<'t>) -> Option<Value<'t>> {
        if let Some(bridge) = call.receiver.as_ref().and_then(|receiver| self.bridge_of(receiver)) {
            self.state(WireKind::Send, &bridge, call.name, call.range.start);
            return None;
        }
        let rules = self.rules.get(call.name)?.clone();
        rules.into_iter().find_map(|(form, rule, framework)| {
            let target = self.target(form, framework, call)?;
            let is_sure = match target {
                Target::Around => true,
                Target::Router(router) => self.routers[router].is_sure,
                Target::Outer => false,
            } || rule.has("sure");
            let bound = Bound::of(rule, call, is_sure)?;
            let value = match rule.action {
                Action::New | Action::Branch | Action::Add | Action::Set => {
                    return self.route(rule, call, &bound, target, is_sure);
                }
                Action::Resource => return self.resource(rule, call, &bound, target),
                Action::Define => {
                    self.concerns.insert(bound.text(Role::Name)?.to_owned(), bound.last(Role::Body)?.origin);
                    return Some(Value::Other);
                }
                Action::Request => self.request(rule, call, &bound)?,
                Action::Open => Value::Bridge(rule.bridge().into()),
                Action::Send | Action::Listen | Action::Import => self.cross(rule, call, &bound)?,
            };
            self.enter_closures(call, None);
            Some(value)
        })
    }

    fn bridge_of(&self, receiver: &Item<'_>) -> Option<String> {
        let named = || self.frameworks.iter().flat_map(|it| &it.bridges).find(|it| it.0 == receiver.node.text());
        match &receiver.value {
            Value::Bridge(bridge) => Some(bridge.to_string()),
            _ => named().map(|(_, bridge)| [Wire::BRIDGE, bridge].concat()),
        }
    }

    fn target(&self, form: Receiver, framework: &Framework, call: &Call<'t>) -> Option<Target> {
        let name = |receiver: &Item<'t>| if receiver.node.is_path() { last_word(receiver.node.text()) } else { "" };
        match (form, &call.receiver) {
            (Receiver::Router, Some(Item { value: Value::Router(router), .. })) => Some(Target::Router(*router)),
            (Receiver::Router, Some(receiver)) if framework.roots.contains(&name(receiver)) => Some(Target::Around),
            (Receiver::Router, Some(receiver)) => {
                (matches!(receiver.value, Value::Other) && framework.is_router(name(receiver))).then_some(Target::Outer)
            }
            (Receiver::Named(owner), Some(receiver)) => (owner == name(receiver)).then_some(Target::Around),
            (Receiver::Any, Some(_)) => Some(Target::Around),
            (Receiver::None, Some(_)) => None,
            _ => (form == call.form).then_some(Target::Around),
        }
    }

    /// A call that no rule knows. Its callee may add routes to a router among the arguments.
    pub fn pass(&mut self, call: &Call<'t>) -> Value<'t> {
        let may_extend = self.frameworks.iter().any(|framework| framework.options.contains(&"extensions"));
        for argument in call.arguments.iter().chain(call.receiver.iter().filter(|_| may_extend)) {
            if let Value::Router(router) = argument.value {
                let callee = self.expr_of(call.node);
                self.mount(router, callee, "");
            }
        }
        self.enter_closures(call, None);
        let first = call.receiver.iter().chain(&call.arguments).find(|item| item.text().is_some());
        match (&call.receiver, first) {
            (Some(Item { value: router @ Value::Router(_), .. }), _) => router.clone(),
            (_, Some(text)) if FORMATTERS.contains(&call.name) => text.value.clone(),
            _ => Value::Other,
        }
    }

    fn route(
        &mut self,
        rule: &Rule,
        call: &Call<'t>,
        bound: &Bound<'_, 't>,
        target: Target,
        is_sure: bool,
    ) -> Option<Value<'t>> {
        let given = bound.last(Role::Handler);
        let nested = given.filter(|it| it.each().iter().any(|it| matches!(it.value, Value::Router(_))));
        let handler = given.filter(|_| nested.is_none()).map(|handler| self.handlers(handler));
        let is_closure = given.is_some_and(|it| self.holds_closure(it.origin));
        let is_unproved = !is_sure && !is_closure && handler.as_ref().is_some_and(Vec::is_empty);
        if is_unproved || !self.meets_options(rule, call, bound, target) {
            return None;
        }
        self.note_constants(bound);
        let receiver = self.receiver(rule, call, target);
        let is_fresh = |&router: &RouterId| {
            let made_here = call.receiver.as_ref().is_some_and(|it| it.node == it.origin && self.is_call(it.node));
            rule.action == Action::Set && made_here && self.routers[router].outer.is_none()
        };
        let (mut paths, mut verbs) = (bound.paths(), self.verbs(rule, call, bound));
        paths.extend(rule.option("path").filter(|_| paths.is_empty()).map(str::to_owned));
        paths.iter_mut().for_each(|path| *path = plain_path(path, rule, &mut verbs));
        // A handler that strips no prefix sees the whole path.
        paths.retain(|_| nested.is_none() || !rule.has("transparent"));
        let router = match receiver.filter(is_fresh).or_else(|| self.twin_annotation(call, &paths, &verbs)) {
            Some(router) => router,
            None => self.router_under(receiver, call.range.clone()),
        };
        let router = self.extend(router, call, rule, paths, verbs);
        self.name_controller(router, rule, bound);
        match (call.subject, handler) {
            (Some(subject), _) if rule.has("decorates") || call.receiver.is_none() || receiver.is_none() => {
                self.annotate(router, subject, rule);
            }
            (_, Some(handlers)) if !handlers.is_empty() => self.routers[router].handlers = Some(handlers),
            _ if rule.has("bare") => self.routers[router].handlers = Some(Vec::new()),
            _ if given.is_some() && nested.is_none() || rule.has("implied") => {
                self.routers[router].handlers = Some(self.named_handlers(router, given, bound));
            }
            _ => {}
        }
        for inner in nested.into_iter().chain(bound.all(Role::Inner)).chain(bound.all(Role::Body)) {
            self.nest(router, inner, 0);
        }
        self.add_concerns(router, bound);
        bound.all(Role::File).for_each(|file| self.mount_file(router, file, rule.option("file")));
        if !matches!(call.form, Receiver::Map | Receiver::Element) {
            let has_body = rule.parameters.iter().any(|parameter| parameter.role == Role::Body);
            self.enter_closures(call, has_body.then_some(router));
        }
        Some(Value::Router(receiver.filter(|_| rule.action == Action::Add).unwrap_or(router)))
    }

    /// Lets the names in a path be looked up, in case they are constants of another file.
    fn note_constants(&mut self, bound: &Bound<'_, 't>) {
        for path in bound.all(Role::Path).flat_map(Item::each).filter(|path| path.text_or_hole().contains("${")) {
            let parts = [path.origin].into_iter().chain(path.origin.descendants().take(MAX_PATH_NODES));
            for name in parts.filter(|part| part.is_path()) {
                let (hole, expr) = (format!("${{{}}}", name.text()), self.expr_of(name));
                if expr.is_known() && path.text_or_hole().contains(&hole) {
                    self.state(WireKind::Fill, "", &hole, name.range().start).expr = expr;
                }
            }
        }
    }

    /// The conditions of a rule that its parameters cannot state.
    fn meets_options(&self, rule: &Rule, call: &Call<'t>, bound: &Bound<'_, 't>, target: Target) -> bool {
        let has = |role| bound.last(role).is_some();
        let holds_routers =
            || bound.all(Role::Inner).flat_map(Item::each).any(|it| matches!(it.value, Value::Router(_)));
        let is_chained = || {
            let Target::Router(router) = target else { return false };
            let follows_call = call.receiver.as_ref().is_some_and(|receiver| self.is_call(receiver.node));
            (follows_call || !self.routers[router].path.is_empty())
                && call.arguments.iter().all(|it| it.text().is_none())
        };
        (call.form != Receiver::Map || has(Role::Handler) || has(Role::Path) || holds_routers())
            && (!rule.has("chained") || is_chained())
            && (!rule.has("located") || has(Role::Path))
            && (!rule.has("decorates") || call.subject.is_some())
    }

    pub fn is_call(&self, node: codegraph_extract::Node<'t>) -> bool {
        matches!(self.shape(node), Some(Shape::Call | Shape::Method))
    }

    /// The methods, joined by `|`.
    fn verbs(&self, rule: &Rule, call: &Call<'t>, bound: &Bound<'_, 't>) -> Option<String> {
        let written = bound.all(Role::Verbs).flat_map(Item::each).map(|it| it.text().unwrap_or(it.node.text()));
        let words = written.chain(rule.has("named").then_some(call.name)).map(|text| last_word(text).to_uppercase());
        // Names such as `GetMapping`, `HttpPost` and `MethodPut` hold their method.
        let verbs: Vec<&str> = words.filter_map(|word| VERBS.into_iter().find(|verb| word.contains(verb))).collect();
        if verbs.is_empty() { rule.verb().map(str::to_owned) } else { Some(verbs.join("|")) }
    }

    fn request(&mut self, rule: &Rule, call: &Call<'t>, bound: &Bound<'_, 't>) -> Option<Value<'t>> {
        let (path, has_base) = own_path(bound.text(Role::Name)?)?;
        let is_computed = bound.last(Role::Verbs).is_some_and(|verb| verb.text().is_none());
        let verb = self.verbs(rule, call, bound).filter(|_| !is_computed);
        let wire = self.state(WireKind::Request, verb.as_deref().unwrap_or(Wire::ANY_METHOD), path, call.range.start);
        wire.flags = if has_base { WireFlags::RELATIVE } else { rule.flags };
        Some(Value::Other)
    }

    fn cross(&mut self, rule: &Rule, call: &Call<'t>, bound: &Bound<'_, 't>) -> Option<Value<'t>> {
        let name = bound.text(Role::Name).filter(|name| !name.is_empty() && !name.contains("${"))?;
        let is_standard = STANDARD_EVENTS.split(' ').any(|standard| standard == name)
            || STANDARD_PREFIXES.iter().any(|it| name.starts_with(it))
                && name.bytes().all(|it| it.is_ascii_lowercase());
        match rule.action {
            _ if is_standard && rule.has("event") => return None,
            Action::Send => _ = self.state(WireKind::Send, &rule.bridge(), name, call.range.start),
            Action::Listen => self.listen(rule, call, name, bound.last(Role::Handler))?,
            _ => {
                let index = self.places.indices_in(self.w, call.range.clone()).next()?;
                let (module, name) = (self.w.module(&rule.bridge()), self.w.facts.intern(name));
                let reference = &mut self.w.facts.references[index];
                reference.set_kind(EdgeKind::References);
                let result = Some(reference.expr).filter(|expr| expr.is_known())?;
                self.w.facts.replace(result, Expr::Member(module, name, Space::ANY));
            }
        }
        Some(Value::Other)
    }

    /// A listener is a symbol of its own, so that a closure's calls are not taken for those of whoever registers it.
    fn listen(&mut self, rule: &Rule, call: &Call<'t>, event: &str, handler: Option<&Item<'t>>) -> Option<()> {
        let listener = match (call.subject, handler) {
            (Some(subject), _) => subject,
            (None, Some(handler)) => {
                let handlers = self.handlers(handler);
                if handlers.is_empty() && !self.holds_closure(handler.origin) {
                    return None;
                }
                let listener =
                    self.places.carve(self.w, NodeKind::Function, &format!("on {event}"), call.range.clone());
                self.hand_to(listener, &handlers);
                listener
            }
            _ => return None,
        };
        self.offers.function(&mut self.w.facts, &rule.bridge(), event, listener, ExprId::UNKNOWN);
        Some(())
    }

    /// Adds a wire from the symbol around an offset.
    fn state(&mut self, kind: WireKind, label: &str, text: &str, offset: usize) -> &mut Wire {
        let mut wire = Wire::new(kind);
        (wire.label, wire.text) = (self.w.facts.intern(label), self.w.facts.intern(text));
        (wire.line, wire.column) = self.w.position(offset);
        wire.symbol = self.places.symbol_at(self.w, offset);
        self.loose.push(wire);
        self.loose.last_mut().expect("just added")
    }
}

/// A path without the anchors of a regular expression, and without a method before it.
fn plain_path(path: &str, rule: &Rule, verbs: &mut Option<String>) -> String {
    match path.split_once(' ').filter(|(verb, _)| VERBS.contains(verb)) {
        Some((verb, path)) => {
            *verbs = Some(verb.to_owned());
            // A host may stand between the two.
            path[path.find('/').unwrap_or(0)..].trim().to_owned()
        }
        None if rule.has("regex") => path.trim_start_matches('^').trim_end_matches("\\Z").trim_end_matches('$').into(),
        None if rule.has("query") => path.split('?').next().unwrap_or(path).to_owned(),
        None => path.to_owned(),
    }
}

/// The path of a URL that may be the project's own, and whether something unknown goes before it.
fn own_path(url: &str) -> Option<(&str, bool)> {
    let mut rest = url;
    if let Some((_, after)) = url.split_once("://").filter(|(scheme, _)| !scheme.contains('/')) {
        let is_own = ["localhost", "127.0.0.1", "${", "%s", "{"].iter().any(|host| after.starts_with(host));
        rest = &after[after.find('/').filter(|_| is_own)?..];
    }
    let has_base = rest.starts_with(['$', '%', '{']);
    let path = &rest[rest.find('/').filter(|&slash| slash == 0 || has_base)?..];
    (!path.starts_with("//")).then(|| (path.split(['?', '#']).next().unwrap_or(path), has_base))
}
