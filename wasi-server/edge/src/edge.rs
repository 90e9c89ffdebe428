//! From a request to its response.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use bytes::Bytes;
use codegraph_edge_api::{
    Guard, Id, Job, MAX_QUESTION_BYTES, Media, Question, Refusal, Reply, Route, with_safe_headers,
};
use futures_util::TryStreamExt;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Frame, Incoming};
use hyper::header::{CONTENT_LENGTH, LOCATION};
use hyper::http::request::Parts;
use hyper::{Request, Response, StatusCode};
use serde_json::{Map, Value};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::app;
use crate::body::{self, Body, whole};
use crate::metrics::Metrics;
use crate::options::Options;
use crate::sandbox::Sandboxes;
use crate::store::Store;
use crate::warm::Warm;

/// Far more than writing the OpenAPI document takes, whatever limits the requests have.
const START_TIME: Duration = Duration::from_secs(60);

/// A summary is counts and warnings. The host parses it, so the sandbox may not make it large.
const MAX_SUMMARY_BYTES: usize = 1 << 20;

pub struct Edge {
    options: Options,
    guard: Guard,
    store: Store,
    sandboxes: Sandboxes,
    warm: Warm,
    metrics: Metrics,
    openapi: Bytes,
    uploads: Arc<Semaphore>,
    queries: Arc<Semaphore>,
    workers: Arc<Semaphore>,
}

impl Edge {
    pub async fn start(options: Options, guard: Guard) -> Result<Arc<Self>> {
        let store = Store::open(&options.store).await?;
        let (sandboxes, openapi) = tokio::task::block_in_place(|| {
            let sandboxes = Sandboxes::compile(&options)?;
            let outcome = sandboxes.start().and_then(|mut it| it.run(&Job::OpenApi, Vec::new(), START_TIME));
            let (reply, _) = outcome.map_err(|it| anyhow!("the guest does not work here: {}", it.message))?;
            anyhow::Ok((sandboxes, reply.body))
        })?;
        let (metrics, places) = (Metrics::new(), |count| Arc::new(Semaphore::new(count)));
        Ok(Arc::new(Self {
            warm: Warm::new(options.warm_memory.0, metrics.warm_bytes.clone()),
            uploads: places(options.max_uploads.into()),
            queries: places(options.max_queries.into()),
            workers: places(options.workers()),
            options,
            guard,
            store,
            sandboxes,
            metrics,
            openapi,
        }))
    }

    pub fn longest_request(&self) -> Duration {
        let Options { max_wait, max_index_time, max_query_time, .. } = self.options;
        max_wait.saturating_mul(2).saturating_add(max_index_time).saturating_add(max_query_time)
    }

    pub async fn handle(self: Arc<Self>, request: Request<Incoming>) -> Response<Body> {
        let (began, (request, mut body)) = (Instant::now(), request.into_parts());
        let (route, outcome) = match self.guard.admit(&request) {
            Ok(route) => (route.label(), self.respond(route, &request, &mut body).await),
            Err(refusal) => ("refused", Err(refusal)),
        };
        body::discard(&request, body);
        let error = outcome.as_ref().err().map(|refusal| refusal.message.clone());
        let (response, time) = (outcome.unwrap_or_else(whole), began.elapsed());
        self.metrics.count(route, response.status(), time);
        let (method, path, status) = (request.method.as_str(), request.uri.path(), response.status().as_u16());
        tracing::info!(method, path, route, status, micros = time.as_micros() as u64, error, "request");
        with_safe_headers(response)
    }

    async fn respond(self: &Arc<Self>, route: Route, request: &Parts, body: &mut Incoming) -> Outcome {
        let query_place = || place(&self.queries, "requests");
        match route {
            Route::Health => Ok(whole(Reply::healthy())),
            Route::OpenApi => Ok(whole(Reply::new(StatusCode::OK, Media::Json, self.openapi.clone()))),
            Route::Metrics => Ok(whole(self.metrics.response())),
            Route::App(path) => app::file(&path).map(whole),
            Route::Upload { base } => self.upload(base, request, body).await,
            Route::List => {
                let _place = query_place()?;
                Ok(whole(Reply::json(StatusCode::OK, &self.store.list().await?)))
            }
            Route::Delete(id) => {
                let _place = query_place()?;
                self.store.delete(&id).await?;
                self.warm.forget(&id);
                Ok(whole(Reply::new(StatusCode::NO_CONTENT, Media::Text, "")))
            }
            Route::Snapshot(id) => self.download(&id, query_place()?).await,
            Route::Ask(id, question) => {
                let _place = query_place()?;
                let body = body::read(request, body, MAX_QUESTION_BYTES, self.options.max_wait).await?;
                self.ask(id, question, body).await.map(whole)
            }
        }
    }

    async fn upload(self: &Arc<Self>, base: Option<Id>, request: &Parts, body: &mut Incoming) -> Outcome {
        let (place, limits) = (place(&self.uploads, "uploads")?, self.options.limits());
        let mut inputs = vec![body::read(request, body, limits.upload_bytes, self.options.max_wait).await?];
        if let Some(base) = base {
            inputs.push(self.store.read(&base).await?);
        }
        // The place goes with the work, which does not stop when a client leaves.
        let (id, (reply, snapshot), _place) = self
            .off_thread(move |edge| {
                let id = Id::of_upload(&inputs[0]);
                Ok((id, edge.sandboxes.start()?.run(&Job::Index(limits), inputs, edge.options.max_index_time)?, place))
            })
            .await?;
        if !reply.is_ok() {
            return Ok(whole(reply));
        }
        let summary = Some(&reply.body).filter(|body| body.len() <= MAX_SUMMARY_BYTES);
        let mut summary: Map<String, Value> =
            summary.and_then(|it| serde_json::from_slice(it).ok()).unwrap_or_default();
        summary.shift_insert(0, "id".into(), id.to_string().into());
        summary.insert("snapshotBytes".into(), snapshot.len().into());
        // Only what the store has is acknowledged.
        self.store.put(&id, snapshot).await?;
        let mut response = whole(Reply::json(StatusCode::CREATED, &summary.into()));
        response.headers_mut().insert(LOCATION, format!("/v1/indexes/{id}").try_into().expect("an id is plain"));
        Ok(response)
    }

    async fn ask(self: &Arc<Self>, id: Id, question: Question, body: Bytes) -> Result<Reply, Refusal> {
        // Another replica may have deleted what a warm sandbox still holds.
        self.store.check(&id).await.inspect_err(|refusal| {
            if refusal.status == StatusCode::NOT_FOUND {
                self.warm.forget(&id);
            }
        })?;
        let worker = tokio::time::timeout(self.options.max_wait, self.workers.clone().acquire_owned()).await;
        let worker = worker.map_err(|_| busy("questions"))?.expect("the semaphore is never closed");
        let warm = self.warm.take(&id);
        let snapshot = if warm.is_none() { self.store.read(&id).await? } else { Bytes::new() };
        self.off_thread(move |edge| {
            let _worker = worker;
            let mut sandbox = match warm {
                Some(sandbox) => sandbox,
                None => {
                    edge.metrics.snapshots_opened.inc();
                    let mut sandbox = edge.sandboxes.start()?;
                    let (opened, _) = sandbox.run(&Job::Open, vec![snapshot], edge.options.max_index_time)?;
                    if !opened.is_ok() {
                        return Ok(opened);
                    }
                    sandbox
                }
            };
            let job = Job::Ask { id: id.to_string(), question };
            let (reply, _) = sandbox.run(&job, vec![body], edge.options.max_query_time)?;
            edge.warm.keep(id, sandbox);
            Ok(reply)
        })
        .await
    }

    async fn download(&self, id: &Id, place: OwnedSemaphorePermit) -> Outcome {
        let object = self.store.get(id).await?;
        let mut response = Response::from(Reply::new(StatusCode::OK, Media::Snapshot, ""));
        response.headers_mut().insert(CONTENT_LENGTH, object.meta.size.into());
        let frames = object.into_stream().map_ok(move |bytes| {
            let _held_to_the_end = &place;
            Frame::data(bytes)
        });
        Ok(response.map(|_| StreamBody::new(frames).boxed_unsync()))
    }

    async fn off_thread<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let edge = self.clone();
        let outcome = tokio::task::spawn_blocking(move || work(&edge)).await;
        outcome.unwrap_or_else(|crash| Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, crash)))
    }
}

type Outcome = Result<Response<Body>, Refusal>;

fn place(places: &Arc<Semaphore>, of: &str) -> Result<OwnedSemaphorePermit, Refusal> {
    places.clone().try_acquire_owned().map_err(|_| busy(of))
}

fn busy(with: &str) -> Refusal {
    Refusal::new(StatusCode::TOO_MANY_REQUESTS, format!("the server is at its limit of {with} at once; try again"))
}
