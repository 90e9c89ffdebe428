//! Which parameter takes which argument.

use codegraph_facts::{DeclFlags, Expr, ExprId, Facts, List, Space};
use smallvec::SmallVec;

use crate::lookup::File;
use crate::value::{Def, Found, Param};

/// Later arguments say nothing more about which overload is meant.
const MAX_PLACED: usize = 16;

/// The arguments of a call, evaluated only when they are needed.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    pub file: &'a File<'a>,
    pub list: List,
    /// Whether the receiver may not be changed.
    pub is_constant: bool,
}

/// The leading arguments, each after the position of its parameter.
type Placed = SmallVec<[(usize, ExprId); 8]>;

impl<'a> Arguments<'a> {
    pub fn of(file: &'a File<'a>, callee: ExprId, list: List) -> Self {
        let is_constant = matches!(file.facts.expr(callee), Expr::Name(_, _, space) | Expr::Member(_, _, space) if space.contains(Space::CONSTANT));
        Self { file, list, is_constant }
    }

    /// Those that go to `found`'s parameters, which leaves out a receiver that is passed by hand.
    pub fn for_function(self, found: Found<'a>) -> impl ExactSizeIterator<Item = ExprId> + Clone + use<'a> {
        self.file.facts.list(self.list).skip(receiver_count(found))
    }

    /// Whether a function takes this many arguments, under these names.
    pub fn suit(self, function: Found<'a>) -> bool {
        let (decl, mut given) = (function.def.decl(), self.for_function(function));
        let (count, most) = (given.len(), function.def.file.facts.list(decl.params).len());
        given.any(|argument| matches!(self.file.facts.expr(argument), Expr::Spread(_)))
            || count >= decl.required.into()
                && (count <= most || decl.is(DeclFlags::VARIADIC))
                && self.placed(function).is_some()
    }

    /// `None` if an argument has a name or a label that the function does not take.
    pub fn placed(self, function: Found<'a>) -> Option<Placed> {
        let facts = &function.def.file.facts;
        let params = facts.list(function.def.decl().params);
        let has_names = params.clone().next().is_some_and(|first| label(facts, first).is_some());
        if has_names && function.def.file.rules.argument_labels {
            return self.placed_in_order(function);
        }
        let mut placed = Placed::new();
        for (index, argument) in self.for_function(function).enumerate().take(MAX_PLACED) {
            let place = match self.file.facts.expr(argument) {
                Expr::Spread(_) => break,
                Expr::Named(name, _) => match self.file.facts.text(name) {
                    Expr::TRAILING => params.len().saturating_sub(1),
                    name if has_names => params.clone().position(|param| label(facts, param) == Some(name))?,
                    _ if self.file.rules.argument_labels => index,
                    _ => break,
                },
                _ => index,
            };
            placed.push((place, argument));
        }
        Some(placed)
    }

    /// Each argument goes to the next parameter with its label, past those that may be left out.
    fn placed_in_order(self, function: Found<'a>) -> Option<Placed> {
        let facts = &function.def.file.facts;
        let params: SmallVec<[ExprId; 8]> = facts.list(function.def.decl().params).collect();
        let is_optional = |param: ExprId| matches!(facts.expr(param), Expr::Spread(_));
        let (mut placed, mut next) = (Placed::new(), 0);
        for argument in self.for_function(function) {
            let given = match self.file.facts.expr(argument) {
                Expr::Spread(_) => return Some(placed),
                _ => label(&self.file.facts, argument).unwrap_or("_"),
            };
            let reach = params[next..].iter().position(|&param| !is_optional(param));
            let mut open = next..reach.map_or(params.len(), |reach| next + reach + 1);
            let place = match given {
                Expr::TRAILING => open.next_back(),
                _ => open.find(|&place| label(facts, params[place]) == Some(given)),
            };
            let goes_on = given == "_" && next > 0 && function.def.is(DeclFlags::VARIADIC);
            next = place.map(|place| place + 1).or(goes_on.then_some(next))?;
            placed.extend((placed.len() < MAX_PLACED).then_some((next - 1, argument)));
        }
        params[next..].iter().all(|&param| is_optional(param)).then_some(placed)
    }
}

fn label<'a>(facts: &Facts<'a>, item: ExprId) -> Option<&'a str> {
    let item = if let Expr::Spread(inner) = facts.expr(item) { inner } else { item };
    if let Expr::Named(name, _) = facts.expr(item) { Some(facts.text(name)) } else { None }
}

/// Whether two functions have the same labels, where those are part of a function's name.
pub(crate) fn same_labels<'a>(a: Def<'a>, b: Def<'a>) -> bool {
    let labels = |def: Def<'a>| def.file.facts.list(def.decl().params).map(move |param| label(&def.file.facts, param));
    !a.file.rules.argument_labels || !b.file.rules.argument_labels || labels(a).eq(labels(b))
}

/// One if the receiver is passed as the first argument: to a method through its type, or to an extension function
/// that is called as the plain function that it also is.
pub(super) fn receiver_count(found: Found<'_>) -> usize {
    let is_plain = || !{ found.def.decl().bases }.is_empty() && Param::receiver(found.def).find(found.env).is_none();
    usize::from(found.def.is(DeclFlags::RECEIVER) && (found.unbound || is_plain()))
}
