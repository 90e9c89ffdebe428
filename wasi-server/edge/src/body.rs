//! The bodies of requests and responses.

use std::time::Duration;

use bytes::Bytes;
use codegraph_edge_api::{Refusal, check_size, declared_size};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Body as _, Incoming};
use hyper::header::EXPECT;
use hyper::http::request::Parts;
use hyper::{Response, StatusCode};
use tokio::time::timeout;

/// How long the rest of a refused body is taken and thrown away.
const LINGER: Duration = Duration::from_secs(5);

pub type Body = UnsyncBoxBody<Bytes, object_store::Error>;

pub fn whole(response: impl Into<Response<Bytes>>) -> Response<Body> {
    response.into().map(|bytes| Full::new(bytes).map_err(|never| match never {}).boxed_unsync())
}

pub async fn read(request: &Parts, body: &mut Incoming, limit: u64, time: Duration) -> Result<Bytes, Refusal> {
    check_size(declared_size(request), limit)?;
    let collect = async {
        let mut bytes = Vec::with_capacity(declared_size(request) as usize);
        while let Some(frame) = body.frame().await {
            let broken = |_| Refusal::new(StatusCode::BAD_REQUEST, "the request's body was cut off");
            let data = frame.map_err(broken)?.into_data().unwrap_or_default();
            check_size((bytes.len() + data.len()) as u64, limit)?;
            bytes.extend_from_slice(&data);
        }
        Ok(bytes.into())
    };
    timeout(time, collect).await.unwrap_or_else(|_| {
        let limit = humantime::format_duration(time);
        Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, format!("the request's body took over the limit of {limit}")))
    })
}

/// Closing on a client that is still sending resets the connection, and it would never see why it was refused.
pub fn discard(request: &Parts, mut body: Incoming) {
    // A client that waits to be asked for its body would take reading as a yes.
    if !body.is_end_stream() && !request.headers.contains_key(EXPECT) {
        tokio::spawn(timeout(LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
    }
}
