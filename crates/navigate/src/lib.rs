//! What the name at a place in a file means: its definition, its uses, its signature and its type.
//!
//! The graph answers for symbols. Local variables are not in it, so those are followed in the file's syntax tree.

mod document;
pub mod locals;
mod mentions;
mod questions;
mod tools;
mod units;

pub use document::{Document, ancestors, children, descendants, is_word_char};
pub use mentions::{Meaning, Mention, Mentions, mentions};
pub use questions::{Cursor, Place, Signatures, Type, related};
pub use tools::TOOLS;
pub use units::Unit;
