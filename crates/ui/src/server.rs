//! The HTTP side. Everything lies below a path that is a secret token, so the page's relative requests all carry it.

use std::net::TcpListener;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, RawQuery, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use codegraph_projects::Indexed;
use codegraph_tools::{Caller, Map, Registry};
use constant_time_eq::constant_time_eq;

use crate::assets;

/// Dropped files come as JSON inside JSON, which can double their size.
const MAX_BODY_BYTES: usize = 2 * codegraph_tools::MAX_PIPED_BYTES;

pub struct Site {
    project: Arc<dyn Indexed>,
    registry: Registry,
    port: u16,
    /// Such as `/0123…/`.
    base: String,
}

type Shared = State<Arc<Site>>;

impl Site {
    pub fn new(project: Arc<dyn Indexed>, registry: Registry, port: u16) -> Self {
        Self { project, registry, port, base: format!("/{}/", uuid::Uuid::new_v4().simple()) }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.base)
    }

    /// Another site's page can reach this port, under its own name too once that name points here.
    fn admits(&self, request: &Request) -> bool {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header(HOST).unwrap_or_default();
        // The port is not compared, since a tunnel may have changed it.
        let is_local = matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
        let is_own_page = header(ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
        let start = request.uri().path().as_bytes().get(..self.base.len()).unwrap_or_default();
        is_local && is_own_page && constant_time_eq(start, self.base.as_bytes())
    }

    /// Serves until the process is stopped.
    pub fn serve(self, listener: TcpListener) -> Result<()> {
        let site = Arc::new(self);
        let below = |path| format!("{}{path}", site.base);
        let router = Router::new()
            .route(&below(""), get(async || asset("")))
            .route(&below("assets/{name}"), get(async |Path(name): Path<String>| asset(&format!("assets/{name}"))))
            .route(&below("api/tools/{name}"), post(tool))
            .route(&below("api/export/{format}"), post(export))
            .fallback(async || StatusCode::NOT_FOUND)
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(from_fn_with_state(site.clone(), guard))
            .with_state(site.clone());
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().thread_stack_size(codegraph_index::STACK_SIZE).build()?.block_on(async {
            listener.set_nonblocking(true)?;
            Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await?)
        })
    }
}

async fn guard(State(site): Shared, request: Request, next: Next) -> Response {
    if !site.admits(&request) {
        return (StatusCode::FORBIDDEN, "Open the address that `codegraph ui` printed.").into_response();
    }
    let headers = [
        (CACHE_CONTROL, "no-store"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
    ];
    (headers, next.run(request).await).into_response()
}

fn asset(path: &str) -> Response {
    match assets::get(path) {
        Some((media_type, content)) => ([(CONTENT_TYPE, media_type)], content).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn tool(State(site): Shared, Path(name): Path<String>, RawQuery(query): RawQuery, body: Bytes) -> Response {
    answer(move || {
        let tool =
            site.registry.get(&name).filter(|tool| tool.read_only || tool.name == codegraph_knowledge::VIEW.name);
        let tool = tool.context("there is no such tool")?;
        let arguments = &serde_json::from_slice(&body).context("the arguments are not a JSON object")?;
        let json = query.as_deref() != Some("text");
        site.project.run(tool, codegraph_tools::Request { arguments, json, caller: Caller::Remote })
    })
    .await
}

/// Exports are downloads, so the limits on a remote answer do not apply. The format is all that the page can choose.
async fn export(State(site): Shared, Path(format): Path<String>) -> Response {
    answer(move || {
        let tool = site.registry.get("export").context("there is no export tool")?;
        let arguments = &Map::from_iter([("format".to_owned(), format.into())]);
        site.project.run(tool, codegraph_tools::Request { arguments, json: false, caller: Caller::CommandLine })
    })
    .await
}

async fn answer(work: impl FnOnce() -> Result<Vec<u8>> + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(bytes)) => bytes.into_response(),
        Ok(Err(error)) => (StatusCode::BAD_REQUEST, format!("{error:#}")).into_response(),
        Err(crash) => (StatusCode::INTERNAL_SERVER_ERROR, crash.to_string()).into_response(),
    }
}
