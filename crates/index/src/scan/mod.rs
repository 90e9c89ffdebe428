//! Which files count, and which of them have changed.

mod conventions;
mod patterns;
mod rules;
mod settings;
mod survey;

pub use conventions::is_secret;
pub(crate) use patterns::{compile, matches_within};
pub use rules::{Rules, Sifted};
pub(crate) use survey::{Candidate, Findings, Survey, Suspects};
