//! Answers MCP requests from the registry.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use codegraph_projects::{Indexed, NotIndexed, Projects, describe};
use codegraph_tools::{Caller, Map, Registry, Request, Tool, Value, printable};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler};

use crate::HAS_THREADS;
use crate::catalog::{Catalog, Home, Served};
use crate::offer::{Offer, PROJECT_PATH};
use crate::roots::Roots;

const INSTRUCTIONS: &str = "\
codegraph answers from a graph of this project's symbols and calls, which is never older than the files. Ask it before \
you grep or read: codegraph_explore takes a question, a bug report or some names, and returns the relevant source with \
line numbers and the calls that connect it. Before a change, codegraph_callers lists every call site and \
codegraph_impact what depends on it. An edge that is called certain comes from scopes, imports and types, and needs no \
checking; one that is called possible shares only the name. Names in answers can be passed back as they are.";

/// How often a waiting call reports progress.
const TICK: Duration = Duration::from_millis(250);

/// How long a call waits for indexing. Most projects are done by then, and no client gives up sooner.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Server {
    offer: Offer,
    catalog: Catalog,
    roots: Roots,
}

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("codegraph", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Page, _: Context) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.offer.list()))
    }

    async fn call_tool(&self, call: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.offer.get(&call.name) else {
            return Err(ErrorData::invalid_params(format!("Unknown tool: {:.80}", call.name), None));
        };
        let result = match self.answer(tool, call.arguments.unwrap_or_default(), &context).await {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => {
                let content = vec![ContentBlock::text(printable(&format!("{error:#}")))];
                // Agents drop a tool that fails, and a missing index is no fault of the tool or the call.
                if error.is::<NotIndexed>() { CallToolResult::success(content) } else { CallToolResult::error(content) }
            }
        };
        Ok(result.into())
    }

    /// Brings an existing index up to date while the model is still thinking.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if HAS_THREADS && let Ok(Served { project, progress, .. }) = self.project(None, &context.peer, false).await {
            // The first call meets any error again, and reports it.
            let _ = off_thread(move || project.read(|_| ()).map(|()| progress.set(None))).await;
        }
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.roots.forget().await;
        self.on_initialized(context).await;
    }

    // Some clients ask for these whatever the server declares, and show an error if it refuses.

    async fn list_prompts(&self, _: Page, _: Context) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::default())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::default())
    }

    async fn list_resource_templates(&self, _: Page, _: Context) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::default())
    }
}

impl Server {
    /// The default tools on one open project, for a host with a transport of its own.
    pub fn of_project(registry: &Registry, others: Arc<dyn Projects>, project: Arc<dyn Indexed>) -> Self {
        let offer = Offer::new(registry, None).expect("only a choice of tools can be wrong");
        Self::new(offer, Catalog::new(others, Home::Opened(project), false))
    }

    pub(crate) fn new(offer: Offer, catalog: Catalog) -> Self {
        Self { offer, catalog, roots: Roots::default() }
    }

    async fn project(&self, asked: Option<&Path>, client: &Peer<RoleServer>, may_start: bool) -> Result<Served> {
        let roots = if self.catalog.wants_roots() { self.roots.get(client).await } else { Default::default() };
        self.catalog.get(asked, &roots, may_start)
    }

    async fn answer(
        &self,
        tool: &'static Tool,
        mut arguments: Map<String, Value>,
        context: &Context,
    ) -> Result<String> {
        let asked = match arguments.shift_remove(PROJECT_PATH) {
            None | Some(Value::Null) => None,
            Some(Value::String(path)) => Some(path),
            Some(_) => bail!("`{PROJECT_PATH}` must be a string"),
        };
        let served = self.project(asked.as_deref().map(Path::new), &context.peer, true).await?;
        let Served { project, progress, is_new } = served.clone();
        let work = off_thread(move || {
            let answer = project.run(tool, Request { arguments: &arguments, json: false, caller: Caller::Remote });
            progress.set(None);
            let mut text = String::from_utf8(answer?).map_err(|_| anyhow!("the answer is not text"))?;
            if is_new.swap(false, Relaxed) {
                text += &format!("\n({} had no index, so one was built first.)\n", project.root().display());
            }
            Ok(text)
        });
        tokio::select! {
            biased;
            answer = work => answer,
            excuse = report_progress(&served, context) => Ok(excuse),
        }
    }
}

/// Tells the client how far indexing is. It returns only if that outlasts the call's patience, with what to say.
async fn report_progress(served: &Served, context: &Context) -> String {
    let began = tokio::time::Instant::now();
    let mut ticks = 0.0;
    loop {
        tokio::time::sleep(TICK).await;
        let state = match served.progress.get() {
            Some(progress) => describe(progress),
            None if !served.project.is_built() => "waiting for another process to finish the index".to_owned(),
            None => continue,
        };
        if began.elapsed() >= PATIENCE {
            let root = served.project.root().display();
            return format!("Still indexing {root}: {state}. There is no answer yet; call again in a few seconds.");
        }
        if let Some(token) = context.meta.get_progress_token() {
            // The number must only grow, and each phase counts from zero.
            ticks += 1.0;
            let _ =
                context.peer.notify_progress(ProgressNotificationParam::new(token, ticks).with_message(state)).await;
        }
    }
}

/// Runs `work` where it does not hold up other requests. It goes on if the caller stops waiting.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    if HAS_THREADS { tokio::task::spawn_blocking(work).await? } else { work() }
}
