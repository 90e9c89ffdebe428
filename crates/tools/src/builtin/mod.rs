//! The tools that work on every host.

mod export;
mod status;

use crate::Tool;

pub(crate) static ALL: &[&Tool] = &[&status::TOOL, &export::TOOL];
