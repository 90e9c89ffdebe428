//! The harder cases of `rename`, `extract`, `inline` and `move`.

mod extract;
mod inline;
mod origins;
mod reflection;
mod relocate;
mod rename;
