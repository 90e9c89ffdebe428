//! Languages that are another language inside markup, or with a few words added.
//!
//! None has a grammar of its own. What the host grammar cannot take is blanked, byte for byte, so positions stay true.

mod arkts;
mod components;
mod kernels;
mod liquid;
mod markup;
pub mod razor;
mod template;

pub use arkts::ARKTS;
pub use components::{ASTRO, HTML, SVELTE, VUE, VUE_WITH_JSX};
pub use kernels::{CUDA, METAL};
pub use liquid::LIQUID;
