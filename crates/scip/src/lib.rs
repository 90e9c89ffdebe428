//! SCIP, the format in which compilers' indexers say what each name means: read by `enrich`, and written by `export`.

mod enrich;
mod export;
mod indexers;
mod schema;

pub use enrich::ENRICH;
pub use export::EXPORT;
