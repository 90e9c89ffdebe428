//! The `wasi:http` component, set up as `wasmtime serve -Scli --dir FOLDER::/indexes` does.

use std::path::Path;
use std::sync::LazyLock;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::{Request, Response};
use serde_json::json;
use wasmtime::Store;
use wasmtime::component::{Component, Linker, ResourceTable};
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_http::p2::bindings::ProxyPre;
use wasmtime_wasi_http::p2::bindings::http::types::{ErrorCode, Scheme};
use wasmtime_wasi_http::{Error, RequestOptions, WasiBody, WasiHttpCtx, WasiHttpCtxView, WasiHttpHooks, WasiHttpView};

use crate::harness::{Project, SHOP, assert_has};
use crate::server::{Answer, TOKEN, tar_gz, zip};
use crate::{ENGINE, target};

static COMPONENT: LazyLock<ProxyPre<State>> = LazyLock::new(|| {
    let component = Component::from_file(&ENGINE, target("wasi/codegraph-http.wasm"));
    let mut linker = Linker::new(&ENGINE);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker).unwrap();
    wasmtime_wasi_http::p2::add_only_http_to_linker_async(&mut linker).unwrap();
    ProxyPre::new(linker.instantiate_pre(&component.expect("run `cargo xtask wasm component` first")).unwrap()).unwrap()
});

struct State {
    wasi: WasiCtx,
    http: WasiHttpCtx,
    table: ResourceTable,
    hooks: Offline,
}

struct Offline;

type Later<T> = Box<dyn Future<Output = Result<T, Error>> + Send>;

impl WasiHttpHooks for Offline {
    fn send_request(
        &mut self,
        _: Request<WasiBody>,
        _: Option<RequestOptions>,
        _: Later<()>,
    ) -> Later<(Response<WasiBody>, Later<()>)> {
        panic!("the component sends no requests")
    }
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl WasiHttpView for State {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView { ctx: &mut self.http, table: &mut self.table, hooks: &mut self.hooks }
    }
}

struct Runtime<'a> {
    mounted: &'a Path,
    environment: &'a [(&'a str, &'a str)],
}

impl Runtime<'_> {
    #[tokio::main(flavor = "current_thread")]
    async fn post(&self, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let mut wasi = WasiCtx::builder();
        wasi.envs(self.environment)
            .inherit_stderr()
            .preopened_dir(self.mounted, "/indexes", FsPerms::ReadOnly)
            .unwrap();
        let state = State { wasi: wasi.build(), http: WasiHttpCtx::new(), table: ResourceTable::new(), hooks: Offline };
        let mut store = Store::new(&ENGINE, state);

        let host = headers.iter().find(|header| header.0 == "host").map_or("localhost", |header| header.1);
        let request = Request::post(format!("http://{host}{path}"));
        let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let body = Full::new(Bytes::copy_from_slice(body)).map_err(|never| -> ErrorCode { match never {} });
        let request = store.data_mut().http().new_incoming_request(Scheme::Http, request.body(body).unwrap()).unwrap();
        let (sender, response) = tokio::sync::oneshot::channel();
        let out = store.data_mut().http().new_response_outparam(sender).unwrap();
        let proxy = COMPONENT.instantiate_async(&mut store).await.unwrap();
        let run = async { proxy.wasi_http_incoming_handler().call_handle(store, request, out).await.unwrap() };
        let read = async {
            let (head, body) = response.await.unwrap().unwrap().into_parts();
            let body = body.collect().await.unwrap().to_bytes().into();
            Answer { status: head.status.as_u16(), headers: head.headers, body }
        };
        tokio::join!(run, read).1
    }
}

#[test]
fn it_returns_a_snapshot_and_answers_for_a_mounted_one() {
    let (native, folder) = (Project::new(SHOP).indexed(), Project::new(&[]));
    let runtime = Runtime { mounted: &folder.root, environment: &[] };
    folder.write("shop.codegraph", runtime.post("/v1/indexes", &[], &zip(SHOP)).body);
    folder.write("next.codegraph", runtime.post("/v1/indexes?base=shop", &[], &tar_gz(SHOP)).body);
    for name in ["shop.codegraph", "next.codegraph"] {
        assert_eq!(folder.run(&["export", "--snapshot", name]).ok(), native.run(&["export"]).ok());
    }

    let callers = runtime.post("/v1/indexes/shop/tools/callers", &[], br#"{"symbol": "round_cents"}"#);
    assert_eq!(callers.json(200), native.run(&["callers", "round_cents", "--json"]).json());
    let params = json!({ "name": "codegraph_callers", "arguments": { "symbol": "round_cents" } });
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string();
    let headers = [("content-type", "application/json"), ("accept", "application/json, text/event-stream")];
    assert_has(&runtime.post("/v1/indexes/shop/mcp", &headers, call.as_bytes()).text(200), "checkout");

    runtime.post("/v1/indexes/gone/tools/status", &[], b"").refusal(404);
    runtime.post("/v1/indexes", &[], &zip(SHOP)[..100]).refusal(400);
    runtime.post("/v1/indexes", &[("content-length", "100000001")], b"").refusal(413);
    folder.write("bad.codegraph", b"CGSAVED\n\x01\0\0\0 and nothing more");
    assert_has(&runtime.post("/v1/indexes/bad/tools/status", &[], b"").refusal(500), "damaged");
}

#[test]
fn it_has_the_hosts_guard() {
    let folder = Project::new(&[]);
    let open = Runtime { mounted: &folder.root, environment: &[] };
    open.post("/v1/indexes", &[("host", "other.test")], &zip(SHOP)).refusal(403);
    open.post("/v1/indexes", &[("origin", "http://other.test")], &zip(SHOP)).refusal(403);
    let guarded = Runtime { environment: &[("CODEGRAPH_EDGE_TOKEN", TOKEN)], ..open };
    guarded.post("/v1/indexes", &[], &zip(SHOP)).refusal(401);
    let headers = [("host", "edge.test"), ("authorization", &format!("Bearer {TOKEN}"))];
    guarded.post("/v1/indexes", &headers, &zip(SHOP)).text(200);
}
