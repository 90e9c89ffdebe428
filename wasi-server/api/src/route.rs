//! What a request asks for.

use std::fmt;

use http::request::Parts;
use http::{Method, StatusCode};
use sha2::{Digest, Sha256};

use crate::{Question, Refusal};

pub enum Route {
    Health,
    OpenApi,
    Metrics,
    /// A file of the browser app. The empty path is the page.
    App(String),
    List,
    Upload {
        base: Option<Id>,
    },
    Delete(Id),
    Snapshot(Id),
    Ask(Id, Question),
}

impl Route {
    pub fn of(request: &Parts) -> Result<Self, Refusal> {
        let path = request.uri.path().strip_prefix('/').unwrap_or_default();
        let parameter = |name| parameter(request.uri.query(), name);
        // The server leaves out the body of a reply to HEAD.
        let method = if request.method == Method::HEAD { "GET" } else { request.method.as_str() };
        let allow = |methods| Err(Refusal::wrong_method(methods));
        match (method, &path.split('/').collect::<Vec<_>>()[..]) {
            ("GET", ["healthz"]) => Ok(Self::Health),
            ("GET", ["openapi.json"]) => Ok(Self::OpenApi),
            ("GET", ["metrics"]) => Ok(Self::Metrics),
            ("GET", ["" | "service-worker.js"] | ["assets", _]) => Ok(Self::App(path.to_owned())),
            ("GET", ["v1", "indexes"]) => Ok(Self::List),
            ("POST", ["v1", "indexes"]) => Ok(Self::Upload { base: parameter("base")?.map(Id::parse).transpose()? }),
            (_, ["v1", "indexes"]) => allow("GET, POST"),
            ("GET", ["v1", "indexes", id]) => Ok(Self::Ask(Id::parse(id)?, Question::Describe)),
            ("DELETE", ["v1", "indexes", id]) => Ok(Self::Delete(Id::parse(id)?)),
            (_, ["v1", "indexes", _]) => allow("GET, DELETE"),
            ("GET", ["v1", "indexes", id, "snapshot"]) => Ok(Self::Snapshot(Id::parse(id)?)),
            ("POST", ["v1", "indexes", id, "tools", name]) => {
                let json = match parameter("format")? {
                    None | Some("json") => true,
                    Some("text") => false,
                    Some(_) => return Err(Refusal::new(StatusCode::BAD_REQUEST, "`format` must be json or text")),
                };
                Ok(Self::Ask(Id::parse(id)?, Question::Tool { name: (*name).to_owned(), json }))
            }
            ("POST", ["v1", "indexes", id, "mcp"]) => Ok(Self::Ask(Id::parse(id)?, Question::mcp(&request.headers))),
            (_, ["v1", "indexes", _, "mcp"] | ["v1", "indexes", _, "tools", _]) => allow("POST"),
            (_, ["healthz" | "openapi.json" | "metrics"] | ["v1", "indexes", _, "snapshot"]) => allow("GET"),
            _ => Err(Refusal::no_route()),
        }
    }

    /// One of a few words, for logs and metrics.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Health => "health",
            Self::OpenApi => "openapi",
            Self::Metrics => "metrics",
            Self::App(_) => "app",
            Self::List => "list",
            Self::Upload { .. } => "upload",
            Self::Delete(_) => "delete",
            Self::Snapshot(_) => "snapshot",
            Self::Ask(_, Question::Describe) => "describe",
            Self::Ask(_, Question::Tool { .. }) => "tool",
            Self::Ask(_, Question::Mcp { .. }) => "mcp",
        }
    }
}

/// The value of the only parameter that a route takes. A misspelt one would quietly do something else.
fn parameter<'a>(query: Option<&'a str>, name: &str) -> Result<Option<&'a str>, Refusal> {
    let Some(query) = query.filter(|query| !query.is_empty()) else { return Ok(None) };
    match query.split_once('=') {
        Some((given, value)) if given == name && !value.contains('&') => Ok(Some(value)),
        _ => Err(Refusal::new(StatusCode::BAD_REQUEST, format!("the only query parameter here is `{name}`"))),
    }
}

/// Names an index: the SHA-256 of its upload, or the name of a mounted snapshot. It is always safe as a file name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id(String);

impl Id {
    const EXTENSION: &str = ".codegraph";

    /// The length of a SHA-256 in hexadecimal.
    const MAX_LENGTH: usize = 64;

    pub fn of_upload(archive: &[u8]) -> Self {
        Self(format!("{:x}", Sha256::digest(archive)))
    }

    pub fn of_file(name: &str) -> Option<Self> {
        Self::parse(name.strip_suffix(Self::EXTENSION)?).ok()
    }

    fn parse(text: &str) -> Result<Self, Refusal> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
        if is_plain && (1..=Self::MAX_LENGTH).contains(&text.len()) {
            return Ok(Self(text.to_owned()));
        }
        let rule = format!("an index's id is up to {} letters, digits, `-` and `_`", Self::MAX_LENGTH);
        Err(Refusal::new(StatusCode::BAD_REQUEST, rule))
    }

    /// The name of its snapshot in a store.
    pub fn file(&self) -> String {
        format!("{self}{}", Self::EXTENSION)
    }

    pub fn missing(&self) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, format!("there is no index {self}"))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
