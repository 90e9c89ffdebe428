//! Conditions that narrow the types of variables.

use codegraph_extract::{Branch, Node, Walker};
use codegraph_facts::ExprId;
use smallvec::SmallVec;

/// Notes what follows from a condition, already lowered, being true or false.
pub type Assume = fn(&mut Walker<'_>, Node<'_>, bool);

/// Going back over every earlier condition of a long chain would cost the square of its length.
const MAX_RECALLED: usize = 8;
/// Only the nearest operands count, or a long chain would be gone through again for each of its links.
const MAX_CONDITION_BYTES: usize = 400;

/// Lowers a chain of `if` arms as conditions with their bodies, then the `else`. Gives the value of any of them.
pub fn branches<'t>(
    w: &mut Walker<'_>,
    assume: Assume,
    arms: impl IntoIterator<Item = (Option<Node<'t>>, Option<Node<'t>>)>,
    otherwise: Option<Node<'t>>,
    mut lower: impl FnMut(&mut Walker<'_>, Option<Node<'t>>) -> ExprId,
) -> ExprId {
    let mut failed: SmallVec<[Node<'t>; 4]> = SmallVec::new();
    let (mut values, mut ends): (SmallVec<[ExprId; 4]>, SmallVec<[Branch; 2]>) = Default::default();
    let deny = |w: &mut Walker<'_>, failed: &[Node<'t>]| {
        failed.iter().take(MAX_RECALLED).for_each(|&condition| assume(w, condition, false));
    };
    for (index, (condition, body)) in arms.into_iter().enumerate() {
        // The first condition always runs, so what it assigns holds for all that follows.
        if index == 0 {
            w.lower(condition);
        }
        let (value, end) = w.branch(|w| {
            deny(w, &failed);
            w.lower(condition.filter(|_| index > 0));
            condition.inspect(|&condition| assume(w, condition, true));
            lower(w, body)
        });
        failed.extend(condition);
        values.push(value);
        ends.push(end);
    }
    let all_exit = ends.iter().all(|end| end.exits);
    if otherwise.is_some() {
        let (value, end) = w.branch(|w| {
            deny(w, &failed);
            lower(w, otherwise)
        });
        values.push(value);
        ends.push(end);
    }
    if all_exit {
        deny(w, &failed);
    } else if let ([only], [first, last]) = (&failed[..], &ends[..])
        && last.exits
        && !first.exits
    {
        assume(w, *only, true);
    }
    w.join(&ends, otherwise.is_some());
    w.either(&values)
}

/// Notes that a variable is of a type, which has been lowered before.
pub fn narrow(w: &mut Walker<'_>, subject: Option<Node<'_>>, written: Option<Node<'_>>) {
    let Some(subject) = subject else { return };
    let tested = w.quietly(|w| w.lower_type(written));
    w.narrow(subject, |w, before| w.both(&[tested, before]));
}

/// Passes what is known of a condition on to its operands, if it is a negation, a conjunction or in parentheses.
pub fn assume_operands(w: &mut Walker<'_>, assume: Assume, node: Node<'_>, holds: bool) {
    match (node.operator(), holds) {
        _ if node.text().len() > MAX_CONDITION_BYTES => {}
        ("&&" | "and", true) | ("||" | "or", false) => node.children().for_each(|side| assume(w, side, holds)),
        ("!" | "not", _) => node.children().take(1).for_each(|operand| assume(w, operand, !holds)),
        ("", _) if node.kind().starts_with("parenthesized") => {
            node.children().for_each(|inner| assume(w, inner, holds))
        }
        _ => {}
    }
}

/// Lowers `left && right` or `left || right`, where the right side runs only if the left is `holds`.
pub fn short_circuit(w: &mut Walker<'_>, assume: Assume, node: Node<'_>, holds: bool) -> ExprId {
    let left = w.lower(node.first());
    let right = w.block(|w| {
        node.first().filter(|left| left.text().len() < MAX_CONDITION_BYTES).inspect(|&left| assume(w, left, holds));
        let rest = w.lower_each(node.children().skip(1));
        rest.last().copied().unwrap_or_default()
    });
    if holds { right } else { w.either(&[left, right]) }
}
