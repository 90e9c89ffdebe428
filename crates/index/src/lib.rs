//! The index of a project: built from its files, updated as they change, and read through a [`View`].
//!
//! An index is a stack of immutable layers in one format. The lowest is the snapshot; each update adds a small one
//! with the files that it read or resolved again, and a file's topmost entry is the one that counts.
//!
//! Nothing here touches a clock, a thread or a file but through a [`Host`], so every host gets the same graph.
//!
//! ```
//! use std::sync::Arc;
//! use codegraph_index::{Index, MemoryHost};
//!
//! let host = Arc::new(MemoryHost::from_iter([("shop/cart.py", "def checkout(): pass")]));
//! let mut index = Index::new(host.clone());
//! index.sync(&|_| {})?;
//! host.write("shop/till.py", "def settle(): pass");
//! assert_eq!(index.sync(&|_| {})?.files_added, 1);
//! assert_eq!(index.view().files().len(), 2);
//! # Ok::<(), codegraph_index::Error>(())
//! ```

mod codec;
mod host;
mod index;
mod layer;
mod limits;
mod parallel;
mod paths;
mod saved;
mod scan;
mod skip;
mod stored;
mod update;
mod view;

pub use bytes::Bytes;
pub use host::{DiskHost, Entry, EntryKind, Host, Medium, MemoryHost, Metadata, Stamp};
pub use index::{Error, Fold, Index, Phase, Progress, Report};
pub use layer::{FORMAT, LayerId, WholeFacts};
pub use limits::*;
pub use scan::{Rules, Sifted, is_secret};
pub use skip::Skip;
pub use update::{Extraction, Ruling, Rulings, Update, content_hash};
pub use view::{Counts, Edge, File, Node, NodeId, Possible, Posting, Receiver, Route, Statistics, View};
