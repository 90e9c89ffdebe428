//! Answers and refusals.

use std::fmt::Display;

use bytes::Bytes;
use http::header::{
    ALLOW, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS,
};
use http::{HeaderValue, Response, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub struct Reply {
    pub head: Head,
    pub body: Bytes,
}

/// All that the sandbox may say about a body. It can set no header, and so cannot make a browser run what it sends.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Head {
    pub status: u16,
    pub media: Media,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Media {
    Json,
    Text,
    Events,
    Snapshot,
}

impl Media {
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Text => "text/plain; charset=utf-8",
            Self::Events => "text/event-stream",
            Self::Snapshot => "application/octet-stream",
        }
    }
}

impl Reply {
    pub fn new(status: StatusCode, media: Media, body: impl Into<Bytes>) -> Self {
        Self { head: Head { status: status.as_u16(), media }, body: body.into() }
    }

    pub fn json(status: StatusCode, value: &Value) -> Self {
        Self::new(status, Media::Json, format!("{value}\n"))
    }

    pub fn healthy() -> Self {
        Self::json(StatusCode::OK, &json!({ "status": "ok" }))
    }

    pub fn is_ok(&self) -> bool {
        self.head.status == StatusCode::OK
    }
}

impl From<Reply> for Response<Bytes> {
    fn from(Reply { head, body }: Reply) -> Self {
        let mut response = Response::new(body);
        let status = StatusCode::from_u16(head.status).ok().filter(|it| (200..600).contains(&it.as_u16()));
        *response.status_mut() = status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(head.media.name()));
        response
    }
}

/// Why a request gets no answer. Its body is `{"error": message}`.
#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    allow: Option<&'static str>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string(), allow: None }
    }

    pub fn no_route() -> Self {
        Self::new(StatusCode::NOT_FOUND, "there is nothing at this path; /openapi.json lists what there is")
    }

    pub fn wrong_method(allow: &'static str) -> Self {
        Self { allow: Some(allow), ..Self::new(StatusCode::METHOD_NOT_ALLOWED, format!("this path takes {allow}")) }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self::json(refusal.status, &json!({ "error": refusal.message }))
    }
}

impl From<Refusal> for Response<Bytes> {
    fn from(refusal: Refusal) -> Self {
        let hint = match refusal.status {
            StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
            StatusCode::TOO_MANY_REQUESTS => Some((RETRY_AFTER, "1")),
            _ => refusal.allow.map(|methods| (ALLOW, methods)),
        };
        let mut response = Self::from(Reply::from(refusal));
        response.headers_mut().extend(hint.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}

/// Keeps browsers and caches from doing anything with a response but hand it over.
pub fn with_safe_headers<B>(mut response: Response<B>) -> Response<B> {
    let safe = [
        (CACHE_CONTROL, "no-store"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
    ];
    for (name, value) in safe {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
