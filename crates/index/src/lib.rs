//! The index of a project: built from its files, updated as they change, and read through a [`View`].
//!
//! Nothing here touches a clock, a thread or a file but through a [`Host`], so every host gets the same graph.

mod host;
mod index;
mod limits;
mod skip;
mod view;

pub use bytes::Bytes;
pub use host::{DiskHost, Entry, EntryKind, Host, MemoryHost, Metadata, Stamp};
pub use index::{Error, Index, Phase, Progress, Report};
pub use limits::*;
pub use skip::Skip;
pub use view::{Counts, Edge, File, Node, NodeId, Possible, Posting, Statistics, View};
