//! The browser app's files, if `cargo xtask wasm` has built them. A debug build reads them from disk.

use bytes::Bytes;
use codegraph_edge_api::{Media, Refusal};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Response, StatusCode};

#[derive(rust_embed::Embed)]
#[folder = "../../www/dist"]
#[allow_missing = true]
struct Built;

/// The empty path is the page, which is told that there are hosted indexes.
pub fn file(path: &str) -> Result<Response<Bytes>, Refusal> {
    let (media_type, content) = if path.is_empty() {
        let missing = "this server was built without the browser app; `cargo xtask edge` adds it";
        let page = Built::get("index.html").ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, missing))?;
        let page = String::from_utf8_lossy(&page.data).replace("content=\"browser\"", "content=\"edge\"");
        ("text/html; charset=utf-8", page.into())
    } else {
        let media_type = match path.rsplit('.').next() {
            Some("js") => "text/javascript",
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ => Media::Snapshot.name(),
        };
        (media_type, Bytes::from_owner(Built::get(path).ok_or_else(Refusal::no_route)?.data))
    };
    let mut response = Response::new(content);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    Ok(response)
}
