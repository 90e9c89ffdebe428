//! Routes that name their controller by convention or in a string, as those of Rails and Laravel do.

use codegraph_facts::{ExprId, Space};

use super::actions::Target;
use super::binding::Bound;
use super::reader::Reader;
use super::routers::RouterId;
use super::rules::{Role, Rule};
use super::values::{Call, Item, Value};
use crate::shared::packages;
use crate::shared::text::pascal_case;

/// What a router hands down to the routes under it, besides its path.
#[derive(Clone, Default)]
pub struct Scope {
    modules: Vec<String>,
    controller: ExprId,
    /// Inside a resource, the routers of one member and of the whole collection.
    sides: Option<[RouterId; 2]>,
    /// The router around the outermost resource.
    outside: Option<RouterId>,
    /// Whether the members of a nested resource have paths without their owner.
    is_shallow: bool,
}

/// The action, its methods, whether it is about one member, and the end of its path.
type Usual = (&'static str, &'static str, bool, &'static str);

const RAILS: [Usual; 7] = [
    ("index", "GET", false, ""),
    ("create", "POST", false, ""),
    ("new", "GET", false, "new"),
    ("edit", "GET", true, "edit"),
    ("show", "GET", true, ""),
    ("update", "PATCH|PUT", true, ""),
    ("destroy", "DELETE", true, ""),
];

const LARAVEL: [Usual; 7] = [
    ("index", "GET", false, ""),
    ("create", "GET", false, "create"),
    ("store", "POST", false, ""),
    ("show", "GET", true, ""),
    ("edit", "GET", true, "edit"),
    ("update", "PUT|PATCH", true, ""),
    ("destroy", "DELETE", true, ""),
];

impl<'t> Reader<'_, '_, 't> {
    pub fn resource(
        &mut self,
        rule: &Rule,
        call: &Call<'t>,
        bound: &Bound<'_, 't>,
        target: Target,
    ) -> Option<Value<'t>> {
        let parent = self.receiver(rule, call, target);
        let (is_rails, is_single) = (rule.has("rails"), rule.has("single"));
        let (only, except) = (self.listed(call, bound, Role::Only), self.listed(call, bound, Role::Except));
        for name in bound.texts(Role::Name) {
            // Each name reads the block again, so nested ones multiply.
            if !self.routers.has_room() {
                break;
            }
            let parameter = |name: &str| match is_rails {
                true => format!(":{name}"),
                false => format!("{{{}}}", singular(name.rsplit('/').next().unwrap_or(name)).replace('-', "_")),
            };
            // Laravel writes nested resources with dots.
            let (owners, own) = name.rsplit_once('.').map_or((None, name), |(owners, own)| (Some(owners), own));
            let owners = owners.into_iter().flat_map(|it| it.split('.')).map(|it| format!("{it}/{}/", parameter(it)));
            let path = bound.text(Role::Path).map_or_else(|| owners.collect::<String>() + own, str::to_owned);
            let collection = self.prefix(parent, call, path.clone());
            self.name_controller(collection, rule, bound);
            if bound.last(Role::Controller).is_none() {
                let plural = if is_single { plural(name) } else { name.to_owned() };
                self.routers[collection].scope.controller = self.controller_named(collection, &plural);
            }
            let scope = &mut self.routers[collection].scope;
            scope.is_shallow |= call.arguments.iter().any(|argument| argument.key == "shallow");
            let (scope, mut base) = (scope.clone(), collection);
            if let Some(outside) = scope.outside.filter(|_| scope.is_shallow && !is_single) {
                base = self.prefix(Some(outside), call, path);
                self.routers[base].scope = scope;
            }
            let key = bound.text(Role::Parameter).unwrap_or(if is_rails { "id" } else { own });
            let [member, nested] = [key.to_owned(), format!("{}_{key}", singular(name))]
                .map(|key| self.prefix(Some(base), call, if is_single { String::new() } else { parameter(&key) }));
            for (action, verbs, is_member, end) in if is_rails { RAILS } else { LARAVEL } {
                let is_left_out = only.as_ref().is_some_and(|only| !only.iter().any(|it| it == action))
                    || except.iter().flatten().any(|it| it == action)
                    || is_single && action == "index"
                    || rule.has("api") && !end.is_empty();
                if !is_left_out {
                    let route = self.prefix(Some(if is_member { member } else { collection }), call, end.to_owned());
                    let handler = self.method_of(self.routers[route].scope.controller, action);
                    (self.routers[route].verbs, self.routers[route].handlers) =
                        (Some(verbs.into()), Some(vec![handler]));
                }
            }
            let scope = &mut self.routers[nested].scope;
            (scope.sides, scope.outside) = (Some([member, collection]), scope.outside.or(parent));
            self.add_concerns(nested, bound);
            self.enter_closures(call, Some(nested));
        }
        Some(Value::Other)
    }

    /// Its symbol is only the head of the call, so that it does not take in the routes of a block.
    fn prefix(&mut self, parent: Option<RouterId>, call: &Call<'t>, path: String) -> RouterId {
        let head = self.w.source().get(call.range.clone()).and_then(|text| text.lines().next()).unwrap_or_default();
        let router = self.router_under(parent, call.range.start..call.range.start + head.len());
        self.routers[router].path = path;
        router
    }

    /// The actions that an argument lists, or a method that is called on the result.
    fn listed(&self, call: &Call<'t>, bound: &Bound<'_, 't>, role: Role) -> Option<Vec<String>> {
        let name = if role == Role::Only { "only" } else { "except" };
        let mut chained = call.node.ancestors().take_while(|&outer| self.is_call(outer));
        let chained = chained.find_map(|outer| self.callee(outer).1.filter(|it| it.text() == name)?.next());
        let written = bound.last(role).map(|item| item.origin).or(chained)?;
        Some(written.text().split(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect())
    }

    /// Reads each block that was defined under one of these names once more, inside a router.
    pub fn add_concerns(&mut self, router: RouterId, bound: &Bound<'_, 't>) {
        for name in bound.texts(Role::Concerns) {
            // A block is out of reach while it is read, so it cannot lead to itself.
            if let Some((name, block)) = self.concerns.remove_entry(name) {
                if self.routers.has_room() {
                    self.enter(block, Some(Item::new(Value::Router(router), block)));
                }
                self.concerns.insert(name, block);
            }
        }
    }

    /// Inside a resource, a call may be about one member or about the collection.
    pub fn side_of(&self, around: RouterId, rule: &Rule, call: &Call<'t>) -> RouterId {
        let asked = call.arguments.iter().find(|argument| argument.key == "on").and_then(Item::text);
        match (self.routers[around].scope.sides, asked.or(rule.option("on"))) {
            (Some([member, _]), Some("member")) => member,
            (Some([_, collection]), Some("collection")) => collection,
            _ => around,
        }
    }

    pub fn name_controller(&mut self, router: RouterId, rule: &Rule, bound: &Bound<'_, 't>) {
        let module =
            bound.text(Role::Module).or(rule.has("namespace").then(|| bound.all(Role::Path).next()?.text()).flatten());
        self.routers[router].scope.modules.extend(module.map(str::to_owned));
        if let Some(controller) = bound.last(Role::Controller) {
            self.routers[router].scope.controller = match controller.text() {
                Some(name) => self.controller_named(router, name),
                None => self.class_of(controller),
            };
        }
    }

    /// The handler of a route that gives it as `photos#show` or `PhotoController@show`, or leaves it to its path.
    pub fn named_handlers(&mut self, route: RouterId, given: Option<&Item<'t>>, bound: &Bound<'_, 't>) -> Vec<ExprId> {
        let path = self.routers[route].path.trim_matches('/').to_owned();
        let (controller, action) = match (given.map(Item::text), bound.text(Role::Action)) {
            (Some(None), _) => return Vec::new(),
            (Some(Some(text)), _) => text.split_once(['#', '@']).unwrap_or(("", text)),
            (None, Some(action)) => ("", action),
            (None, None) => path.rsplit_once('/').unwrap_or(("", &path)),
        };
        let class = match controller {
            "" => self.routers[route].scope.controller,
            name => self.controller_named(route, name),
        };
        vec![self.method_of(class, &action.replace('-', "_"))]
    }

    /// `admin/photos` is Rails's `Admin::PhotosController`. Laravel spells its classes out.
    fn controller_named(&mut self, router: RouterId, name: &str) -> ExprId {
        let outer = self.routers[router].scope.modules.iter().map(String::as_str);
        let parts: Vec<&str> = outer.filter(|_| !name.starts_with(['/', '\\'])).chain([name]).collect();
        let mut names: Vec<String> =
            parts.iter().flat_map(|it| it.split(['/', '\\'])).filter(|it| !it.is_empty()).map(pascal_case).collect();
        if name.rsplit(['/', '\\']).next().is_some_and(|last| last.starts_with(char::is_lowercase)) {
            let class = names.pop().unwrap_or_default() + "Controller";
            if names.is_empty() {
                return self.w.peek(&class, Space::ANY);
            }
            // Rails makes a module for each folder, so none need be written.
            let module = packages::parts(self.w, &names.join("."));
            return self.w.implied_member(module, &class, Space::ANY);
        }
        let base = ["App", "Http", "Controllers"].map(str::to_owned).into_iter();
        let is_whole = name.starts_with('\\') || names.first().is_some_and(|first| first == "App");
        let names: Vec<String> = base.filter(|_| !is_whole).chain(names).collect();
        super::php_class(self.w, &names.join("\\"))
    }
}

/// Nouns that the regular endings get wrong, as singular and plural.
const IRREGULAR: &[(&str, &str)] = &[
    ("person", "people"),
    ("child", "children"),
    ("man", "men"),
    ("woman", "women"),
    ("movie", "movies"),
    ("quiz", "quizzes"),
    ("index", "indices"),
    ("analysis", "analyses"),
    ("alias", "aliases"),
    ("medium", "media"),
    ("news", "news"),
    ("series", "series"),
    ("species", "species"),
];

/// What stands before the last word of a name, and that word's two forms if they are irregular.
fn irregular(name: &str) -> Option<(&str, (&'static str, &'static str))> {
    let (before, word) = name.split_at(name.rfind(['_', '-', '/']).map_or(0, |at| at + 1));
    Some((before, *IRREGULAR.iter().find(|forms| word == forms.0 || word == forms.1)?))
}

fn singular(name: &str) -> String {
    if let Some((before, (singular, _))) = irregular(name) {
        return [before, singular].concat();
    }
    let endings =
        [("ies", "y"), ("sses", "ss"), ("uses", "us"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("s", "")];
    let replaced = endings.iter().find_map(|(plural, singular)| Some([name.strip_suffix(plural)?, singular].concat()));
    replaced.unwrap_or_else(|| name.to_owned())
}

fn plural(name: &str) -> String {
    if let Some((before, (_, plural))) = irregular(name) {
        return [before, plural].concat();
    }
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "x", "ch", "sh"].iter().any(|ending| name.ends_with(ending)) => format!("{name}es"),
        None if name.ends_with('s') => name.to_owned(),
        None => format!("{name}s"),
    }
}
