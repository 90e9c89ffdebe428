//! The core as a wasm module for JavaScript. These bindings only convert types: structures cross as JSON text.

mod archive;
mod extract;
mod intake;
mod project;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// A panic is a bare trap in wasm, so its message goes to the console first.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}
