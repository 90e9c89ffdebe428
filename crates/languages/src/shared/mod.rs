//! What several languages need and the walker does not know.

pub mod conditions;
pub mod definitions;
pub mod flow;
pub mod functions;
pub mod names;
pub mod packages;
pub mod paths;
pub mod scanning;
pub mod text;

/// The library of a language whose types are not followed.
pub static NO_LIBRARY: codegraph_resolve::Library = codegraph_resolve::Library::new("type Object");
