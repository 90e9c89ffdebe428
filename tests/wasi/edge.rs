//! `codegraph-edge` over HTTP, with a folder as its store.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Outcome, Project, SHOP, assert_has, fixtures};
use crate::server::{Server, TOKEN, append, command, status_line, tar_gz, tar_gz_with, wait_until, zip};

/// Some megabytes of code, which takes far more time and memory than the shop does.
fn large() -> Vec<u8> {
    let text: String = (0..4000).map(|n| format!("def f{n}(x):\n    return f{}(x) + g(x)\n", n + 1)).collect();
    tar_gz_with(|tar| (0..12).for_each(|n| append(tar, &format!("m{n}.py"), &text)))
}

#[test]
fn an_upload_is_described_asked_downloaded_and_deleted() {
    let (server, native) = (Server::start(&[]), Project::new(SHOP).indexed());
    let id = server.upload(&zip(SHOP));
    assert_eq!((id.len(), server.upload(&zip(SHOP))), (64, id.clone()));
    let index = format!("/v1/indexes/{id}");
    let described = server.get(&index).json(200);
    assert_eq!((&described["id"], &described["languages"]), (&json!(id), &json!({ "python": 2 })));
    assert_eq!(server.get("/v1/indexes").json(200)["indexes"][0]["id"], id);

    assert_eq!(server.callers(&id).json(200), native.run(&["callers", "round_cents", "--json"]).json());
    assert_has(&server.tool(&id, "explore?format=text", json!({ "query": "checkout" })).text(200), "def checkout(x)");
    assert_has(&server.tool(&id, "callers", json!({})).refusal(400), "`symbol` is required");
    assert_has(&server.tool(&id, "callers", json!([])).refusal(400), "not a JSON object");
    assert_has(&server.tool(&id, "export", json!({ "output": "x" })).refusal(400), "not an argument");
    assert_has(&server.tool(&id, "nothing", json!({})).refusal(404), "no tool");
    assert_eq!(server.get(&format!("{index}/mcp")).headers["allow"], "POST");
    assert_eq!(server.metric("snapshots_opened_total"), 1);
    assert_eq!(server.metric(r#"requests_total{route="tool",status="400"}"#), 3);

    native.write("got.codegraph", server.get(&format!("{index}/snapshot")).body);
    assert_eq!(native.run(&["export", "--snapshot", "got.codegraph"]).ok(), native.run(&["export"]).ok());

    server.send("DELETE", &index, &[], b"").text(204);
    assert_eq!(server.metric("warm_bytes"), 0);
    assert_has(&server.callers(&id).refusal(404), "no index");
    server.send("DELETE", &index, &[], b"").refusal(404);
    server.get("/v1/indexes/..%2Flog/snapshot").refusal(400);

    let log: Vec<Value> = server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(log.iter().any(|line| line["message"] == "compiled" && line["cached"] == true), "{log:?}");
    assert!(log.iter().any(|line| line["route"] == "upload" && line["status"] == 201), "{log:?}");
}

#[test]
fn every_fixture_at_once_gives_the_native_export() {
    let (server, native) = (Server::start(&[]), Project::fixture(".").indexed());
    let id = server.upload(&tar_gz_with(|tar| tar.append_dir_all("top", fixtures()).unwrap()));
    assert_eq!(server.tool(&id, "export", json!({})).text(200), native.run(&["export"]).ok());
}

#[test]
fn a_base_spares_what_has_not_changed() {
    let server = Server::start(&[]);
    let base = server.upload(&tar_gz(&[SHOP[0], SHOP[1], ("old.py", "def old(): pass\n")]));
    let files = [SHOP[0], ("app.py", &SHOP[1].1.replace("checkout", "pay_bill")), ("new.py", "def new(): pass\n")];
    let made = server.post(&format!("/v1/indexes?base={base}"), &tar_gz(&files)).json(201);
    assert_eq!(made["changes"], json!({ "added": 1, "modified": 1, "removed": 1 }));
    let export = server.tool(made["id"].as_str().unwrap(), "export", json!({})).text(200);
    assert_eq!(export, Project::new(&files).indexed().run(&["export"]).ok());
    assert_has(&server.callers(&base).text(200), "checkout");
    assert_has(&server.post("/v1/indexes?base=gone", &tar_gz(SHOP)).refusal(404), "no index gone");
    assert_has(&server.post(&format!("/v1/indexes?bse={base}"), &tar_gz(SHOP)).refusal(400), "`base`");
}

#[test]
fn every_tool_of_the_openapi_document_is_there() {
    let server = Server::start(&[]);
    let (id, document) = (server.upload(&zip(SHOP)), server.get("/openapi.json").json(200));
    let callers = &document["paths"]["/v1/indexes/{id}/tools/callers"]["post"];
    assert_eq!(callers["requestBody"]["content"]["application/json"]["schema"]["required"], json!(["symbol"]));
    for path in document["paths"].as_object().unwrap().keys().filter(|path| path.contains("/tools/")) {
        let answer = server.post(&path.replace("{id}", &id), b"{}");
        assert!(matches!(answer.status, 200 | 400 | 422), "{path}: {}", answer.text(answer.status));
    }
}

#[test]
fn links_and_paths_that_climb_are_left_out() {
    let server = Server::start(&[]);
    let id = server.upload(&tar_gz_with(|tar| {
        append(tar, "kept.py", "def kept(): pass\n");
        append(tar, "../out.py", "def out(): pass\n");
        append(tar, "a/../../far.py", "def far(): pass\n");
        for (kind, name) in [(tar::EntryType::Symlink, "soft.py"), (tar::EntryType::Link, "hard.py")] {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(kind);
            header.set_size(0);
            tar.append_link(&mut header, name, "kept.py").unwrap();
        }
    }));
    assert_eq!(server.tool(&id, "view_paths", json!({})).json(200), json!(["kept.py"]));
}

#[test]
fn a_corrupt_archive_is_refused_and_not_stored() {
    let server = Server::start(&[]);
    for archive in [zip(SHOP), tar_gz(SHOP)] {
        assert_has(&server.post("/v1/indexes", &archive[..archive.len() - 9]).refusal(400), "the archive");
    }
    assert_has(&server.post("/v1/indexes", b"shop.zip").refusal(415), "--data-binary");
    assert_eq!(server.get("/v1/indexes").json(200)["total"], 0);
}

#[test]
fn a_damaged_snapshot_is_reported_and_mended_by_an_upload() {
    let server = Server::start(&[]);
    let id = server.upload(&zip(SHOP));
    let mut snapshot = fs::read(server.stored(&id)).unwrap();
    let name = snapshot.windows(8).position(|window| window == b"checkout").unwrap();
    snapshot[name] = b'x';
    fs::write(server.stored(&id), snapshot).unwrap();
    assert_has(&server.callers(&id).refusal(500), "damaged; upload the repository again");
    assert_eq!(server.post(&format!("/v1/indexes?base={id}"), &zip(SHOP)).json(201)["changes"]["added"], 2);
    assert_has(&server.callers(&id).text(200), "checkout");
}

#[test]
fn sizes_past_a_limit_are_refused() {
    let server = Server::start(&["--max-upload", "20kB", "--max-unpacked", "100kB", "--max-files", "3"]);
    let start = "POST /v1/indexes HTTP/1.1\r\nhost: localhost\r\n";
    assert_has(&status_line(server.raw(&format!("{start}content-length: 20001\r\n\r\n"))), "413");
    let chunked = format!("{start}transfer-encoding: chunked\r\n\r\n{:x}\r\n{}\r\n", 20_001, "x".repeat(20_001));
    assert_has(&status_line(server.raw(&chunked)), "413");
    assert_has(&server.post("/v1/indexes", &vec![0; 8 << 20]).refusal(413), "20000 bytes");
    for pack in [zip, tar_gz] {
        assert_has(&server.post("/v1/indexes", &pack(&[("zeros", &"0".repeat(100_001))])).refusal(413), "0.1 MB");
        let many = ["a.py", "b.py", "c.py", "d.py"].map(|path| (path, ""));
        assert_has(&server.post("/v1/indexes", &pack(&many)).refusal(413), "3 entries");
        server.upload(&pack(&many[..3]));
    }
    let id = server.upload(&zip(SHOP));
    server.tool(&id, "explore", json!({ "query": "x".repeat(1 << 20) })).refusal(413);
}

#[test]
fn a_trap_or_a_time_out_fails_one_request_only() {
    let small = Server::start(&["--max-memory", "12MB"]);
    let shop = small.upload(&zip(SHOP));
    assert_has(&small.post("/v1/indexes", &large()).refusal(413), "memory limit of 12.0 MB");
    assert_has(&small.callers(&shop).text(200), "checkout");

    let hasty = Server::start(&["--max-index-time", "1ms"]);
    assert_has(&hasty.post("/v1/indexes", &large()).refusal(413), "time limit of 1ms");
    hasty.get("/healthz").text(200);

    let curt = Server::start(&["--max-query-time", "1ms"]);
    let id = curt.upload(&large());
    assert_has(&curt.tool(&id, "export", json!({})).refusal(413), "time limit of 1ms");
    assert_eq!(curt.metric("warm_bytes"), 0);
    let shop = curt.upload(&zip(SHOP));
    wait_until(|| curt.callers(&shop).status == 200);
}

#[test]
fn requests_past_the_concurrency_limits_get_429() {
    let server = Server::start(&["--max-uploads", "1", "--max-queries", "1"]);
    let id = server.upload(&zip(SHOP));
    let upload = server.begin("/v1/indexes", &tar_gz(SHOP));
    assert_eq!(server.post("/v1/indexes", &zip(SHOP)).headers["retry-after"], "1");
    server.callers(&id).text(200);
    let question = server.begin(&format!("/v1/indexes/{id}/tools/status"), b"{}");
    server.callers(&id).refusal(429);
    assert_has(&upload.finish(), "201");
    assert_has(&question.finish(), "200");
    server.upload(&zip(SHOP));
}

#[test]
fn a_body_that_stalls_gives_up_its_place() {
    let server = Server::start(&["--max-uploads", "1", "--max-wait", "2s"]);
    assert_has(&status_line(server.begin("/v1/indexes", &zip(SHOP)).stream), "408");
    server.upload(&zip(SHOP));
}

#[test]
fn warm_sandboxes_stay_within_their_budget() {
    let roomy = Server::start(&[]);
    roomy.callers(&roomy.upload(&zip(SHOP))).text(200);
    let budget = roomy.metric("warm_bytes") * 3 / 2;
    let server = Server::start(&["--warm-memory", &budget.to_string()]);
    let (first, second) = (server.upload(&zip(SHOP)), server.upload(&tar_gz(SHOP)));
    for id in [&first, &first, &second, &second, &first] {
        assert_has(&server.callers(id).text(200), "checkout");
        assert!((1..=budget).contains(&server.metric("warm_bytes")));
    }
    assert_eq!(server.metric("snapshots_opened_total"), 3);
}

#[test]
fn the_guard_wants_its_own_names_and_its_token() {
    let open = Server::start(&[]);
    let status = |server: &Server, headers: &[(&str, &str)]| server.send("GET", "/v1/indexes", headers, b"").status;
    assert_eq!(status(&open, &[("origin", &format!("http://{}", open.address))]), 200);
    assert_eq!(status(&open, &[("origin", "http://other.test")]), 403);
    assert_eq!(status(&open, &[("host", "other.test")]), 403);

    let server = Server::of(command(&["--host", "edge.test"]).env("CODEGRAPH_EDGE_TOKEN", TOKEN));
    let bearer = format!("Bearer {TOKEN}");
    assert_eq!(server.post("/v1/indexes", &zip(SHOP)).headers["www-authenticate"], "Bearer");
    server.get("/metrics").refusal(401);
    assert_eq!(status(&server, &[("authorization", "Bearer another-token-of-some-length")]), 401);
    assert_eq!(status(&server, &[("authorization", &bearer), ("host", "edge.test")]), 200);
    assert_eq!(status(&server, &[("authorization", &bearer), ("host", "other.test")]), 403);
    server.get("/healthz").text(200);
    assert!(!server.log().contains(TOKEN));
}

#[test]
fn an_unsafe_start_is_refused() {
    let scratch = Project::new(&[]);
    let fails = |command: &mut Command| Outcome::of(command.current_dir(&scratch.root), "").fails();
    assert_has(&fails(&mut command(&["--listen", "0.0.0.0:0"])), "needs a bearer token");
    assert_has(&fails(command(&[]).env("CODEGRAPH_EDGE_TOKEN", "")), "16 or more");
    assert_has(&fails(&mut command(&["--store", "gs://bucket"])), "a folder or s3://");
}

#[test]
fn a_stop_lets_an_upload_finish() {
    let mut server = Server::start(&[]);
    let upload = server.begin("/v1/indexes", &zip(SHOP));
    assert!(Command::new("sh").arg("-c").arg(format!("kill {}", server.process.id())).status().unwrap().success());
    wait_until(|| server.log().contains("stopping"));
    assert_has(&upload.finish(), "201");
    assert!(server.process.wait().unwrap().success());
}
