//! Binds references to definitions. Reads facts, never source text.
//!
//! One lazy, memoised evaluator serves every language; a language supplies only its [`Rules`]. All that is read of
//! other files goes through [`Key`]s that are recorded, so an edit re-resolves exactly those who could see it.

mod bridges;
mod changes;
mod eval;
mod inspect;
mod keys;
mod library;
mod link;
mod lookup;
mod memo;
mod rules;
mod value;
mod world;

use bumpalo::Bump;
use codegraph_facts::FileId;

pub use bridges::Natives;
pub use changes::changed_keys;
pub use eval::{INCLUDE, shared_folders};
pub use inspect::type_of;
pub use keys::published_keys;
pub use library::Library;
pub use lookup::{Files, Source};
pub use rules::{Inheritance, Members, Overloads, Rules, Target};
pub use world::{Key, Link, Resolution, World};

/// How many evaluations may wait on each other. Real code stays far below it; it bounds the stack.
pub const DEFAULT_DEPTH: u32 = 120;

/// Past this the memo is dropped and begun again, so that memory does not grow with the project.
const MEMO_BYTES: usize = 48 << 20;

/// Resolves each file, sharing work among them.
///
/// Results depend neither on the order nor on how files are split among calls, so threads may pull from one queue.
pub fn resolve(
    world: &dyn World,
    rules_of: &dyn Fn(FileId) -> &'static Rules,
    depth: u32,
    files: &mut dyn Iterator<Item = FileId>,
    done: &mut dyn FnMut(FileId, Resolution),
) {
    let mut next = files.next();
    while let Some(first) = next {
        let arena = Bump::new();
        let mut evaluator = eval::Evaluator::new(world, rules_of, &arena, depth, rules_of(first));
        while let Some(file) = next.filter(|_| evaluator.bytes() < MEMO_BYTES) {
            done(file, evaluator.resolve_file(file));
            next = files.next();
        }
    }
}
