//! MCP over streamable HTTP, without sessions, so that any replica can take any message.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use codegraph_edge_api::{Media, Refusal, Reply};
use codegraph_index::Bytes;
use codegraph_mcp::Server;
use codegraph_projects::{Indexed, Observer, Open, Projects};
use codegraph_tools::Registry;
use http::header::{CONTENT_TYPE, HOST};
use http::{Request, StatusCode};
use http_body_util::{BodyExt, Full};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::runtime::{Builder, Runtime};

pub struct Mcp {
    runtime: Runtime,
    service: StreamableHttpService<Arc<Server>, NeverSessionManager>,
}

impl Mcp {
    pub fn new(project: Arc<dyn Indexed>) -> Self {
        let server = Arc::new(Server::of_project(&Registry::default(), Arc::new(NoOthers), project));
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_sse_keep_alive(None);
        Self {
            runtime: Builder::new_current_thread().enable_time().build().expect("it opens nothing"),
            service: StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config),
        }
    }

    pub fn handle(&self, headers: Vec<(String, String)>, body: Bytes) -> Result<Reply, Refusal> {
        // The guard has checked the real name.
        let request = Request::post("/").header(HOST, "localhost");
        let request = headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        let request = request.body(Full::new(body)).map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, error))?;
        self.runtime.block_on(async {
            let (head, body) = self.service.handle(request).await.into_parts();
            let is = |media: Media| head.headers.get(CONTENT_TYPE).is_some_and(|it| it == media.name());
            let media = [Media::Json, Media::Events].into_iter().find(|&media| is(media)).unwrap_or(Media::Text);
            let Ok(body) = body.collect().await;
            // The task that served the message ends here, and frees what it holds.
            tokio::task::yield_now().await;
            Ok(Reply::new(head.status, media, body.to_bytes()))
        })
    }
}

/// Each hosted index has an address of its own, so `projectPath` leads nowhere.
struct NoOthers;

impl Projects for NoOthers {
    fn find(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn open(&self, _: &Path, _: Open, _: Observer) -> Result<Arc<dyn Indexed>> {
        bail!("this address serves one index; leave out `projectPath`")
    }

    fn uninit(&self, _: &Path) -> Result<bool> {
        Ok(false)
    }
}
