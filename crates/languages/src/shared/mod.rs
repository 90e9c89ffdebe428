//! What several languages need and the walker does not know.

pub mod conditions;
pub mod flow;
pub mod paths;
pub mod text;
