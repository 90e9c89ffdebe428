//! Answers questions about an index: search, ranking, paths, impact, communities and packing.
//!
//! Everything here reads a [`View`](codegraph_index::View) and returns plain data. Ties are broken by path and
//! position, never by a node's number, so an updated index answers as a fresh one does.

pub mod affected;
pub mod calls;
pub mod communities;
pub mod dead;
pub mod deps;
pub mod excerpt;
pub mod flow;
pub mod impact;
mod leiden;
pub mod lookup;
mod order;
pub mod outline;
pub mod pack;
pub mod patch;
pub mod paths;
pub mod question;
pub mod rank;
pub mod relations;
pub mod removed;
pub mod role;
pub mod search;
pub mod source;
mod weights;

pub use calls::Certainty;
pub use lookup::{Definition, lookup};
pub use role::Role;
pub use source::Sources;
pub use weights::Weights;
