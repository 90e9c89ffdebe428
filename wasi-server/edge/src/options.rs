//! The command line.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use codegraph_edge_api::Limits;
use humantime::parse_duration;

const GUEST: &str = "codegraph.wasm";

/// Indexes uploaded repositories in a WASI sandbox, and answers questions about them over HTTP
#[derive(clap::Parser)]
#[command(name = "codegraph-edge", version, after_help = "CODEGRAPH_EDGE_TOKEN sets the bearer token.")]
pub struct Options {
    /// The address to serve on. One that is not loopback needs a token
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8710")]
    pub listen: SocketAddr,
    /// Where snapshots are kept: a folder, or s3://BUCKET/PREFIX
    #[arg(long, value_name = "PLACE", default_value = "codegraph-indexes")]
    pub store: String,
    /// A name that clients may give as Host, besides those of loopback. May be repeated
    #[arg(long, value_name = "NAME")]
    pub host: Vec<String>,
    /// The WASI module [default: codegraph.wasm beside this program, or in ../wasi]
    #[arg(long, value_name = "FILE")]
    guest: Option<PathBuf>,
    /// Where compiled code is kept [default: wasmtime's cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// The least level to log: error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    pub log: tracing::Level,

    /// The size of an upload
    #[arg(long, help_heading = "Limits", value_name = "SIZE", default_value_t = Size(Limits::DEFAULT.upload_bytes))]
    max_upload: Size,
    /// The size of all that an upload holds
    #[arg(long, help_heading = "Limits", value_name = "SIZE", default_value_t = Size(Limits::DEFAULT.unpacked_bytes))]
    max_unpacked: Size,
    /// The entries in an upload
    #[arg(long, help_heading = "Limits", value_name = "N", default_value_t = Limits::DEFAULT.files)]
    max_files: usize,
    /// The uploads under way at once
    #[arg(long, help_heading = "Limits", value_name = "N", default_value_t = 2)]
    pub max_uploads: u16,
    /// The other requests to the store under way at once, running or waiting
    #[arg(long, help_heading = "Limits", value_name = "N", default_value_t = 256)]
    pub max_queries: u16,
    /// The questions that run at once [default: the number of cores]
    #[arg(long, help_heading = "Limits", value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// The time to receive a body, and the time for a question to get a worker
    #[arg(long, help_heading = "Limits", value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    pub max_wait: Duration,
    /// The time to index an upload, or to open a snapshot
    #[arg(long, help_heading = "Limits", value_name = "TIME", default_value = "120s", value_parser = parse_duration)]
    pub max_index_time: Duration,
    /// The time to answer a question
    #[arg(long, help_heading = "Limits", value_name = "TIME", default_value = "15s", value_parser = parse_duration)]
    pub max_query_time: Duration,
    /// The memory of one sandbox
    #[arg(long, help_heading = "Limits", value_name = "SIZE", default_value = "2GB")]
    pub max_memory: Size,
    /// The memory of all the sandboxes that are kept ready for questions
    #[arg(long, help_heading = "Limits", value_name = "SIZE", default_value = "1GB")]
    pub warm_memory: Size,
}

impl Options {
    pub fn limits(&self) -> Limits {
        Limits { upload_bytes: self.max_upload.0, unpacked_bytes: self.max_unpacked.0, files: self.max_files }
    }

    pub fn workers(&self) -> usize {
        self.workers.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn guest(&self) -> Result<PathBuf> {
        if let Some(guest) = &self.guest {
            return Ok(guest.clone());
        }
        let program = std::env::current_exe()?;
        let places = [program.with_file_name(GUEST), program.with_file_name("../wasi").join(GUEST)];
        places.into_iter().find(|place| place.exists()).with_context(|| {
            format!("there is no {GUEST} beside this program; build it with `cargo xtask wasm wasi`, or pass --guest")
        })
    }
}

/// Bytes, written in the decimal units that messages use too.
#[derive(Clone, Copy)]
pub struct Size(pub u64);

impl std::str::FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(text.parse::<ByteSize>()?.0))
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        ByteSize(self.0).display().si().fmt(out)
    }
}
