//! What `/metrics` tells Prometheus.

use std::time::Duration;

use bytes::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Response, StatusCode};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, String); 2], Counter>,
    durations: Family<[(&'static str, &'static str); 1], Histogram>,
    pub snapshots_opened: Counter,
    pub warm_bytes: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("codegraph"),
            requests: Family::default(),
            // From half a millisecond to two minutes.
            durations: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.0005, 2.0, 19))),
            snapshots_opened: Counter::default(),
            warm_bytes: Gauge::default(),
        };
        let Self { registry, requests, durations, snapshots_opened, warm_bytes } = &mut metrics;
        registry.register("requests", "Requests by route and status", requests.clone());
        registry.register("request_duration_seconds", "The time to a response, by route", durations.clone());
        registry.register("snapshots_opened", "Questions that found no warm sandbox", snapshots_opened.clone());
        registry.register("warm_bytes", "The memory of the sandboxes that wait for a question", warm_bytes.clone());
        metrics
    }

    pub fn count(&self, route: &'static str, status: StatusCode, time: Duration) {
        self.requests.get_or_create(&[("route", route.to_owned()), ("status", status.as_str().to_owned())]).inc();
        self.durations.get_or_create(&[("route", route)]).observe(time.as_secs_f64());
    }

    pub fn response(&self) -> Response<Bytes> {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a string takes all");
        let mut response = Response::new(text.into());
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE));
        response
    }
}
