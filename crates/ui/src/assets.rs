//! The app's files, if `cargo xtask wasm` has built them. A debug build reads them from disk.

use std::borrow::Cow;

/// The native index needs neither the wasm modules nor the sample.
#[derive(rust_embed::Embed)]
#[folder = "../../www/dist"]
#[allow_missing = true]
#[exclude = "*.xz"]
#[exclude = "*.tarz"]
#[exclude = "service-worker.js"]
struct Built;

/// A file's media type and content. The empty path is the page.
pub fn get(path: &str) -> Option<(&'static str, Cow<'static, [u8]>)> {
    if path.is_empty() {
        let page = String::from_utf8_lossy(&Built::get("index.html")?.data).into_owned();
        let page =
            page.replace("name=\"codegraph-host\" content=\"browser\"", "name=\"codegraph-host\" content=\"native\"");
        return Some(("text/html; charset=utf-8", page.into_bytes().into()));
    }
    let media_type = match path.rsplit_once('.')?.1 {
        "js" => "text/javascript",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        "woff2" => "font/woff2",
        _ => return None,
    };
    Some((media_type, Built::get(path)?.data))
}
