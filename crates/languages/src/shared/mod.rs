//! What several languages need and the walker does not know.

pub mod conditions;
pub mod definitions;
pub mod flow;
pub mod functions;
pub mod names;
pub mod packages;
pub mod paths;
pub mod text;
