//! Fits the arguments of a call to the parameters of a rule.

use super::rules::{Parameter, Role, Rule};
use super::values::{Call, Item, Value};

/// The arguments that have a role, in the order of the rule.
#[derive(Default)]
pub struct Bound<'c, 't>(Vec<(&'static Parameter, &'c Item<'t>)>);

impl<'c, 't> Bound<'c, 't> {
    /// `is_sure` says that the call is known to be the framework's, so its arguments need not prove it.
    pub fn of(rule: &'static Rule, call: &'c Call<'t>, is_sure: bool) -> Option<Self> {
        let is_closure = |item: &Item<'_>| matches!(item.value, Value::Closure);
        // A named closure has its own name as a key, which no rule asks for.
        let is_positional =
            |item: &&Item<'_>| item.key.is_empty() || is_closure(item) && item.node.field("name").is_some();
        let positional: Vec<&Item<'t>> = call.arguments.iter().filter(is_positional).collect();
        let (mut bound, mut next) = (Self::default(), 0);
        for parameter in &rule.parameters {
            let fits = |item: &&Item<'_>| fits(rule, parameter, item, is_sure);
            let before = bound.0.len();
            if !parameter.keys.is_empty() {
                let entries = call.arguments.iter().chain(positional.iter().flat_map(|item| item.each()));
                let named = entries.filter(|item| parameter.keys.contains(&item.key)).filter(fits);
                bound.0.extend(named.map(|item| (parameter, item)));
            } else if parameter.takes_rest && parameter.role == Role::Ignored {
                next = next.max(positional.len().saturating_sub(1));
            } else {
                let most = if parameter.takes_rest { usize::MAX } else { 1 };
                let taken = positional[next..].iter().copied().take(most).take_while(fits);
                bound.0.extend(taken.map(|item| (parameter, item)));
                next += bound.0.len() - before;
            }
            if parameter.is_required && bound.0.len() == before {
                return None;
            }
        }
        Some(bound)
    }

    pub fn all(&self, role: Role) -> impl DoubleEndedIterator<Item = &'c Item<'t>> + use<'_, 'c, 't> {
        self.0.iter().filter(move |entry| entry.0.role == role).map(|entry| entry.1)
    }

    /// A later parameter wins, so a named argument can override a positional one.
    pub fn last(&self, role: Role) -> Option<&'c Item<'t>> {
        self.all(role).next_back()
    }

    pub fn text(&self, role: Role) -> Option<&'c str> {
        self.last(role)?.text()
    }

    /// Every string of a role, with those inside lists.
    pub fn texts(&self, role: Role) -> Vec<&'c str> {
        self.all(role).flat_map(Item::each).filter_map(Item::text).collect()
    }

    /// The alternatives for the path.
    pub fn paths(&self) -> Vec<String> {
        if self.0.iter().any(|entry| entry.0.role == Role::Path && entry.0.takes_rest) {
            return vec![self.texts(Role::Path).join("/")];
        }
        self.last(Role::Path).map_or(&[][..], Item::each).iter().map(|path| path.text_or_hole().into()).collect()
    }
}

fn fits(rule: &Rule, parameter: &Parameter, item: &Item<'_>, is_sure: bool) -> bool {
    let is_written = |item: &Item<'_>| item.text().is_some();
    match (parameter.role, &item.value) {
        (Role::Path, Value::Text(path)) => {
            is_sure || path.is_empty() || path.starts_with(['/', '*', '$']) || path.contains(" /")
        }
        (Role::Path, Value::List(paths)) => paths.iter().all(|path| is_written(path) && path.key.is_empty()),
        (Role::Path, Value::Other) => is_sure && (parameter.is_required || !parameter.keys.is_empty()),
        (Role::Path, _) => false,
        (Role::Name | Role::Module | Role::Action | Role::On | Role::Parameter, _) => is_written(item),
        (Role::Handler, Value::Text(_)) => rule.has("strings"),
        (Role::Handler, Value::List(_)) => is_sure,
        (Role::File, _) => item.origin.text().contains(['"', '\'', ':']) && !matches!(item.value, Value::Closure),
        _ => true,
    }
}
