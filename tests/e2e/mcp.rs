//! The MCP server on the wire: revisions, bad input, the choice of project, and how it ends.

use std::io::Read;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Mcp, Project, SHOP, assert_has, binary};

fn start(project: &Project) -> Mcp {
    Mcp::start(&mut project.command(&["serve", "--mcp"]))
}

fn callers(client: &mut Mcp) -> String {
    client.tool("callers", json!({ "symbol": "round_cents" }))
}

fn listed(client: &mut Mcp) -> Vec<Value> {
    client.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
}

fn signal(client: &Mcp, name: &str) {
    let script = format!("kill -{name} {}", client.server.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

#[test]
fn every_revision_with_a_handshake_is_spoken() {
    let project = Project::new(SHOP).indexed();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut client = start(&project);
        let server = client.initialize(revision, json!({}));
        assert_eq!(
            (&server["protocolVersion"], &server["serverInfo"]["name"]),
            (&json!(revision), &json!("codegraph"))
        );
        assert_has(&callers(&mut client), "checkout");
    }
}

#[test]
fn the_revision_without_a_handshake_is_spoken() {
    let project = Project::new(SHOP).indexed();
    let mut client = start(&project);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": { "roots": {} },
    });
    assert_has(&client.request("server/discover", json!({ "_meta": meta })).to_string(), "2026-07-28");
    let call = json!({ "name": "codegraph_callers", "arguments": { "symbol": "round_cents" }, "_meta": meta });
    client.send(json!({ "jsonrpc": "2.0", "id": "call", "method": "tools/call", "params": call }));
    // The next message is the answer: this revision has no requests from the server.
    assert_has(&client.receive()["result"].to_string(), "checkout");
}

#[test]
fn a_batch_gets_one_reply() {
    let project = Project::new(SHOP).indexed();
    let mut client = start(&project);
    client.initialize("2025-03-26", json!({}));
    client.send(json!([
        { "jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": { "name": "codegraph_status" } },
        { "jsonrpc": "2.0", "method": "notifications/roots/list_changed" },
        { "jsonrpc": "2.0", "id": "b", "method": "ping" },
    ]));
    let replies = client.receive();
    let mut ids: Vec<_> = replies.as_array().unwrap().iter().map(|reply| reply["id"].as_str().unwrap()).collect();
    ids.sort_unstable();
    assert_eq!(ids, ["a", "b"]);
}

#[test]
fn the_default_list_is_small_and_unlisted_tools_can_be_called() {
    let project = Project::new(SHOP).indexed();
    let mut client = project.serve();
    let tools = listed(&mut client);
    assert!(json!(tools).to_string().len() < 8000);
    assert_eq!(tools[0]["name"], "codegraph_explore");
    assert_eq!(tools[0]["_meta"]["anthropic/alwaysLoad"], true);
    assert!(tools.iter().all(|tool| tool["inputSchema"]["properties"]["projectPath"].is_object()));
    assert!(tools.iter().all(|tool| tool["name"] != "codegraph_affected"));
    client.tool("affected", json!({ "files": ["app.py"] }));
    for (method, key) in [("resources/list", "resources"), ("prompts/list", "prompts")] {
        assert_eq!(client.request(method, json!({}))["result"][key], json!([]));
    }
}

#[test]
fn the_tools_setting_both_lists_and_restricts() {
    let project = Project::new(SHOP).indexed();
    let mut command = project.command(&["serve", "--mcp"]);
    let mut client = Mcp::start(command.env("CODEGRAPH_MCP_TOOLS", "callers, affected")).initialized();
    let names: Vec<Value> = listed(&mut client).iter().map(|tool| tool["name"].clone()).collect();
    assert_eq!(names, ["codegraph_callers", "codegraph_affected"]);
    assert_eq!(client.request("tools/call", json!({ "name": "codegraph_status" }))["error"]["code"], -32602);
}

#[test]
fn bad_requests_are_refused_one_by_one() {
    let project = Project::new(SHOP).indexed();
    let mut client = project.serve();
    let oversized = json!({ "jsonrpc": "2.0", "id": 77, "method": "ping", "params": { "x": "x".repeat(2 << 20) } });
    for (line, id, code) in [
        ("{\"jsonrpc\": ".to_owned(), Value::Null, -32700),
        ("[".repeat(100_000), Value::Null, -32700),
        ("[]".to_owned(), Value::Null, -32600),
        ("{\"id\": 5}".to_owned(), json!(5), -32600),
        (oversized.to_string(), json!(77), -32600),
    ] {
        client.send("");
        client.send(line);
        let reply = client.receive();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{reply}");
    }
    assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
    for (arguments, named) in [(json!({ "symbol": 1 }), "`symbol`"), (json!({ "projectPath": 1 }), "`projectPath`")] {
        let result = client.call("callers", arguments);
        assert_eq!(result["isError"], true);
        assert_has(&result.to_string(), named);
    }
    assert_has(&callers(&mut client), "checkout");
}

#[test]
fn the_first_call_builds_the_index_and_says_so() {
    let project = Project::new(SHOP);
    let mut client = project.serve();
    listed(&mut client);
    assert!(!project.root.join(".codegraph").exists());
    assert_has(&callers(&mut client), "had no index");
    assert!(!callers(&mut client).contains("had no index"));
}

#[test]
fn a_first_call_that_meets_the_warm_up_does_not_claim_to_have_built_the_index() {
    let project = Project::new(SHOP).indexed();
    for _ in 0..30 {
        assert!(!callers(&mut project.serve()).contains("had no index"));
    }
}

#[test]
fn project_path_opens_only_what_is_indexed() {
    let (home, other) = (Project::new(&[("a.py", "")]).indexed(), Project::new(SHOP));
    let mut client = home.serve();
    let question = json!({ "symbol": "round_cents", "projectPath": other.root.join("lib") });
    assert_has(&client.tool("callers", question.clone()), "not indexed");
    assert!(!other.root.join(".codegraph").exists() && !other.root.join("lib/.codegraph").exists());
    let _other = other.indexed();
    assert_has(&client.tool("callers", question), "checkout");
    assert!(!callers(&mut client).contains("checkout"));
    assert_eq!(client.call("status", json!({ "projectPath": "nowhere" }))["isError"], true);
}

#[test]
fn the_clients_root_comes_before_the_working_folder() {
    let (home, other) = (Project::new(&[("a.py", "")]).indexed(), Project::new(&[]));
    SHOP.iter().for_each(|(path, text)| other.write(&format!("my shop/{path}"), text));
    let mut client = start(&home);
    client.initialize("2025-06-18", json!({ "roots": { "listChanged": true } }));
    let give_root = |client: &mut Mcp, folder: String| {
        let asked = client.receive();
        assert_eq!(asked["method"], "roots/list");
        let roots = json!([{ "uri": format!("file://{folder}") }]);
        client.send(json!({ "jsonrpc": "2.0", "id": asked["id"], "result": { "roots": roots } }));
    };
    give_root(&mut client, format!("{}/my%20shop", other.root.display()));
    assert_has(&callers(&mut client), "checkout");

    client.send(json!({ "jsonrpc": "2.0", "method": "notifications/roots/list_changed" }));
    give_root(&mut client, home.root.display().to_string());
    assert!(!callers(&mut client).contains("checkout"));
}

#[cfg(unix)]
#[test]
fn a_long_first_index_reports_progress_and_then_says_how_far_it_is() {
    let project = Project::new(SHOP);
    let filler: String = (0..4000).map(|n| format!("def f{n}(x):\n    return [g(x, {n}) for g in x.y.z]\n")).collect();
    (0..120).for_each(|n| project.write(&format!("filler/{n}.py"), format!("# {n}\n{filler}")));
    let mut client = project.serve();
    let call = json!({ "name": "codegraph_callers", "arguments": { "symbol": "round_cents" }, "_meta": { "progressToken": "t" } });
    client.send(json!({ "jsonrpc": "2.0", "id": "slow", "method": "tools/call", "params": call }));
    let progress = client.receive();
    assert_eq!(
        (&progress["method"], &progress["params"]["progressToken"]),
        (&json!("notifications/progress"), &json!("t"))
    );

    // Stopping the process makes the index outlast the call's patience on any machine.
    signal(&client, "STOP");
    std::thread::sleep(std::time::Duration::from_secs(5));
    signal(&client, "CONT");
    let reply = std::iter::repeat_with(|| client.receive()).find(|message| message["id"] == "slow").unwrap();
    assert_has(&reply["result"].to_string(), "Still indexing");
    let answer = std::iter::repeat_with(|| callers(&mut client)).find(|answer| !answer.contains("Still indexing"));
    assert_has(&answer.unwrap(), "checkout");
}

#[test]
fn closing_the_input_ends_the_server_silently_after_its_last_answer() {
    let project = Project::new(SHOP).indexed();
    let mut client = project.serve();
    client.send(json!({ "jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": { "name": "codegraph_status" } }));
    client.input = None;
    assert_has(&client.receive().to_string(), "2 files");
    client.wait_for_end();
    let mut said = String::new();
    client.server.stderr.take().unwrap().read_to_string(&mut said).unwrap();
    assert_eq!((client.server.wait().unwrap().code(), said.as_str()), (Some(0), ""));
}

#[cfg(unix)]
#[test]
fn signals_end_the_server() {
    let project = Project::new(SHOP).indexed();
    for name in ["TERM", "HUP"] {
        let mut client = project.serve();
        signal(&client, name);
        client.wait_for_end();
        assert_eq!(client.server.wait().unwrap().code(), Some(0));
    }
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_its_parent_though_its_input_stays_open() {
    let project = Project::new(SHOP).indexed();
    let mut shell = Command::new("sh");
    shell.args(["-c", "\"$0\" serve --mcp; true"]).arg(binary()).current_dir(&project.root);
    let mut client = Mcp::start(&mut shell).initialized();
    client.server.kill().unwrap();
    client.wait_for_end();
}
