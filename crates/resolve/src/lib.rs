//! Binds references to definitions. Reads facts, never source text.

mod world;

pub use world::{Key, Link, Resolution, World};
