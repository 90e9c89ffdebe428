//! What the edge indexer's HTTP interface means, for the host and for the `wasi:http` component alike.
//!
//! A request passes the [`Guard`], becomes a [`Route`], and, if it needs an index, a [`Job`] for the sandbox. Nothing
//! here parses an upload or a snapshot, so the host links no parser.

mod guard;
mod job;
mod limits;
mod reply;
mod route;

pub use guard::{Guard, TOKEN_VARIABLE};
pub use job::{Job, Question};
pub use limits::{Limits, MAX_QUESTION_BYTES, check_size, declared_size};
pub use reply::{Head, Media, Refusal, Reply, with_safe_headers};
pub use route::{Id, Route};
