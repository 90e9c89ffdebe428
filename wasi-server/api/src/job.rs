//! Work for the sandbox. A job crosses into it as JSON, followed by its inputs as they are.

use http::HeaderMap;
use http::header::{ACCEPT, CONTENT_TYPE};
use serde::{Deserialize, Serialize};

use crate::Limits;

#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Takes an archive and perhaps the snapshot of its base. It gives a summary, and attaches the new snapshot.
    Index(Limits),
    /// Takes a snapshot, which the questions after it are about.
    Open,
    /// Takes the request's body.
    Ask { id: String, question: Question },
    /// Gives the OpenAPI document of a server that stores its uploads.
    OpenApi,
}

#[derive(Serialize, Deserialize)]
pub enum Question {
    Describe,
    Tool { name: String, json: bool },
    Mcp { headers: Vec<(String, String)> },
}

impl Question {
    /// Takes only the headers of the protocol, so that no credential enters the sandbox.
    pub(crate) fn mcp(headers: &HeaderMap) -> Self {
        let wanted = headers
            .iter()
            .filter(|&(name, _)| name == ACCEPT || name == CONTENT_TYPE || name.as_str().starts_with("mcp-"));
        let text = wanted.filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned())));
        Self::Mcp { headers: text.collect() }
    }
}
