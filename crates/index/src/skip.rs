//! Why something that looks like source code is not in the index.

use codegraph_languages::Refusal;
use serde::{Deserialize, Serialize};

/// Reads as the end of "skipped, because …".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Skip {
    #[error("it is larger than the limit of {limit} bytes")]
    TooLarge { limit: u64 },
    /// The extractor's reason.
    #[error("{0}")]
    Refused(String),
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    #[error("its name says that it holds secrets")]
    Secret,
    #[error("its name is not valid Unicode")]
    BadName,
    #[error("the parser failed on it, which is a fault in codegraph")]
    Crashed,
    #[error("it is a symbolic link")]
    Link,
    #[error("it is not a regular file")]
    Special,
    #[error("it is nested more than {} folders deep", crate::MAX_FOLDER_DEPTH)]
    TooDeep,
}

impl From<Refusal> for Skip {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.to_string())
    }
}

impl From<std::io::Error> for Skip {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.kind().to_string())
    }
}
