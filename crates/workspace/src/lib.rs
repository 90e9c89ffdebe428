//! A project on disk: its stored index, kept as fresh as its files.
//!
//! ```
//! use codegraph_workspace::{Options, Workspace};
//!
//! # let folder = tempfile::tempdir()?;
//! # let root = folder.path();
//! std::fs::write(root.join("cart.py"), "def checkout(): pass")?;
//! let project = Workspace::init(root, Options::default())?;
//! project.watch();
//! assert_eq!(project.read(|view| view.files().len())?, 1);
//!
//! std::fs::write(root.join("till.py"), "def settle(): pass")?;
//! assert_eq!(project.read(|view| view.files().len())?, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Any number of processes may use one project. Each answers from its own view and stores it afterwards. Whatever is
//! stored carries the stamps of the files that it was made from, so it may be behind but cannot be wrong.

mod error;
mod host;
mod live;
mod locate;
mod replace;
mod store;
mod watch;
mod workspace;

pub use codegraph_index::{Phase, Progress, Report, View};
pub use error::Error;
pub use host::in_parallel;
pub use locate::{first_indexed, git_folder, index_folder};
pub use replace::Replacement;
pub use workspace::{Options, Status, Workspace};
