//! Refactorings that are right, or refuse.
//!
//! Each only plans a [`Change`]: edits whose new text remembers where it came from. The project is then indexed as it
//! would be, and every name must still mean what it meant. Only after that may the change be written.

mod change;
mod extract;
mod hierarchy;
mod inline;
mod origins;
mod packages;
mod relocate;
mod rename;
mod script;
mod tools;
mod verify;
mod words;

pub use change::{Change, Draft, Piece};
pub use rename::{Doubts, rename};
pub use tools::{TOOLS, deliver};

/// Ends a refactoring with the reason.
macro_rules! refuse {
    ($($reason:tt)*) => {
        return Err(codegraph_tools::Error::Failed(format!("refused: {}", format_args!($($reason)*))))
    };
}
pub(crate) use refuse;

type Result<T, E = codegraph_tools::Error> = std::result::Result<T, E>;
