//! How large a request may be.

use http::StatusCode;
use http::header::CONTENT_LENGTH;
use http::request::Parts;
use serde::{Deserialize, Serialize};

use crate::Refusal;

/// The most bytes of a tool's arguments or an MCP message. A pasted bug report is some tens of kilobytes.
pub const MAX_QUESTION_BYTES: u64 = 1 << 20;

/// What one upload may be.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub upload_bytes: u64,
    pub unpacked_bytes: u64,
    pub files: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self { upload_bytes: 100_000_000, unpacked_bytes: 1_000_000_000, files: 100_000 };
}

/// The size that a request claims for its body, so that one past the limit need not be read.
pub fn declared_size(request: &Parts) -> u64 {
    request.headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok()).unwrap_or(0)
}

pub fn check_size(size: u64, limit: u64) -> Result<(), Refusal> {
    if size <= limit {
        return Ok(());
    }
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the request's body is over the limit of {limit} bytes")))
}
