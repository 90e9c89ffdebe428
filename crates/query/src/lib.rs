//! Answers questions about an index: search, ranking, paths, impact, communities and packing.
//!
//! Everything here reads a [`View`](codegraph_index::View) and returns plain data. Ties are broken by path and
//! position, never by a node's number, so an updated index answers as a fresh one does.

pub mod affected;
pub mod calls;
pub mod dead;
pub mod excerpt;
pub mod impact;
pub mod lookup;
pub mod patch;
pub mod paths;
pub mod relations;
pub mod role;
pub mod search;
pub mod source;

pub use calls::Certainty;
pub use lookup::{Definition, lookup};
pub use role::Role;
pub use source::Sources;
