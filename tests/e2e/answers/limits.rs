//! Bad arguments, large answers, and source that is odd or missing.

use serde_json::json;

use super::shop;
use crate::harness::{Project, assert_has};

#[test]
fn a_bad_argument_is_named_and_a_number_is_clamped() {
    let shop = shop();
    let mut server = shop.serve();
    for (tool, arguments, message) in [
        ("callers", json!({"symbol": 3}), "`symbol` must be a string"),
        ("callers", json!({}), "`symbol` is required"),
        ("callers", json!({"symbol": "save", "limit": "5"}), "`limit` must be a number"),
        ("callers", json!({"symbol": "save", "fiel": "a.py"}), "`fiel` is not an argument of callers"),
        ("node", json!({"symbol": "save", "includeCode": "yes"}), "`includeCode` must be true or false"),
        ("files", json!({"format": "round"}), "`format` must be one of: tree, flat, grouped"),
        ("affected", json!({"files": [1]}), "`files` must be a list of strings"),
        ("explore", json!({"query": "x".repeat(100_001)}), "`query` is longer than the limit"),
        ("export", json!({"output": "stolen.jsonl"}), "`output` is not an argument"),
    ] {
        let result = server.call(tool, arguments);
        assert_eq!(result["isError"], true, "{result}");
        assert_has(result["content"][0]["text"].as_str().unwrap(), message);
    }
    assert_has(&server.tool("search", json!({"query": "save", "limit": -4})), "… more match; limit=50");
    assert_has(&server.tool("impact", json!({"symbol": "settle", "depth": 1e30})), "within 50 steps");
}

#[test]
fn controls_in_source_never_reach_the_terminal() {
    let source = "def paint():\n    \"\"\"\u{9b}2J \u{7f}\"\"\"\n    return '\u{1b}[31m \u{202e}'\ndef user():\n    paint() # \u{7}\n";
    let project = Project::new(&[("a.py", source), ("b\u{1b}[1m.py", "def paint_more(): pass\n")]).indexed();
    let commands: [&[&str]; 8] = [
        &["node", "paint"],
        &["node", "paint", "--json"],
        &["explore", "paint"],
        &["callers", "paint"],
        &["callers", "\u{1b}[2J"],
        &["files"],
        &["export"],
        &["export", "--format", "dot"],
    ];
    for command in commands {
        let answer = project.run(command).ok();
        assert!(!answer.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\u{7}', '\u{202e}']), "{command:?}: {answer:?}");
    }
    assert_has(&project.run(&["node", "paint"]).ok(), "'\\u{1b}[31m \\u{202e}'");
    assert_has(
        project.run(&["node", "a.py", "--json"]).json()["nodes"][0]["code"]["content"].as_str().unwrap(),
        "\u{9b}2J",
    );
}

#[test]
fn an_agent_gets_a_bounded_answer_that_says_how_to_go_on() {
    let source: String =
        (0..4000).map(|index| format!("def function_number_{index}(first, second):\n    pass\n")).collect();
    let project = Project::new(&[("many.py", &source)]).indexed();
    let mut server = project.serve();
    let page = server.tool("node", json!({"file": "many.py", "limit": 100_000}));
    assert!(page.len() <= 60_000 && page.trim_end().ends_with("reads on"));
    let outline = server.tool("node", json!({"file": "many.py", "symbolsOnly": true}));
    assert!(outline.len() <= 60_000 && outline.contains("more lines are past the size limit"));
    assert_has(&project.run(&["node", "many.py", "--symbols-only"]).ok(), "function_number_3999");
}

#[test]
fn an_answer_names_the_skipped_and_partly_parsed_files_that_concern_it() {
    let large = "def hidden(): target()\n".repeat(60_000);
    let broken = "from a import target\ndef fine():\n    target()\ndef broken(:\n    ))\n";
    let project = Project::new(&[
        ("a.py", "def target(): pass\n"),
        ("b.py", broken),
        ("large.py", &large),
        ("c.go", "package c\nfunc Calm() {}\n"),
    ])
    .indexed();
    let callers = project.run(&["callers", "target"]).ok();
    assert_has(&callers, "Partly parsed, so something may be missing: b.py");
    assert_has(&callers, "Not indexed: large.py (it is larger than the limit");
    assert_has(&project.run(&["node", "--file", "large.py"]).ok(), "large.py is not indexed, because it is larger");
    assert_has(&project.run(&["callers", "hidden"]).ok(), "Not indexed: large.py");
    assert!(!project.run(&["callers", "Calm"]).ok().contains(".py"));
}

#[test]
fn files_give_the_same_answer_however_they_are_saved() {
    let source = "def greet():\n    return 'héllo'\n\ndef main():\n    greet()\n";
    let utf16: Vec<u8> = [0xfeff].into_iter().chain(source.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let answers =
        [source.into(), format!("\u{feff}{}", source.replace('\n', "\r\n")).into_bytes(), utf16].map(|bytes| {
            let project = Project::new(&[]);
            project.write("a.py", bytes);
            let project = project.indexed();
            ["explore", "node", "callers"].map(|tool| project.run(&[tool, "greet"]).ok()).concat()
        });
    assert_has(&answers[0], "2\t    return 'héllo'\n");
    assert!(answers.iter().all(|answer| *answer == answers[0]), "{answers:#?}");
}

#[test]
fn no_text_crashes_a_tool() {
    let empty = Project::new(&[]).indexed();
    let pieces = [
        "é",
        "::",
        ".",
        "(",
        ")",
        "<",
        "\"",
        "`",
        "\n",
        " ",
        "/",
        "save",
        "Cart",
        "a.py:",
        "99999999999",
        "\0",
        "İ",
        "→",
        "how does ",
    ];
    for project in [shop(), empty] {
        let (mut server, mut seed) = (project.serve(), 1u64);
        for _ in 0..150 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let text: String =
                seed.to_be_bytes()[..6].iter().map(|&byte| pieces[usize::from(byte) % pieces.len()]).collect();
            let texts = [
                ("explore", "query"),
                ("context", "task"),
                ("search", "query"),
                ("callers", "symbol"),
                ("node", "file"),
            ];
            for (tool, key) in texts.into_iter().chain([("overview", "file"), ("deps", "file"), ("files", "path")]) {
                let result = server.call(tool, json!({key: text}));
                let said = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{tool} {text:?}: {result}"));
                assert!(result["isError"] != true || said.starts_with(['`', 'g']), "{tool} {text:?}: {said}");
            }
        }
    }
}

#[test]
fn an_updated_index_answers_as_a_fresh_one() {
    let shop = shop();
    let mut server = shop.serve();
    server.tool("status", json!({}));
    // These sort first but get the highest numbers in the updated index.
    shop.write(
        "admin/desk.py",
        "from shop.order import Order\nclass Desk(Order):\n    def save(self):\n        Order().save()\n",
    );
    shop.write(
        "pay/bank.py",
        "from pay.gateway import Gateway\nclass Bank(Gateway):\n    def charge(self, amount): pass\n",
    );
    let questions = [
        ("explore", "query", "saving an order fails"),
        ("explore", "query", "How does Cart.checkout charge?"),
        ("search", "query", "save"),
        ("callers", "symbol", "save"),
        ("callees", "symbol", "settle"),
        ("impact", "symbol", "Order"),
        ("overview", "file", "shop"),
    ];
    let updated = questions.map(|(tool, key, text)| server.tool(tool, json!({key: text})));
    assert_has(&updated[4], "Bank::charge");
    drop(server);
    shop.run(&["index"]).ok();
    let mut server = shop.serve();
    assert_eq!(updated, questions.map(|(tool, key, text)| server.tool(tool, json!({key: text}))));
}

#[test]
fn an_agent_gets_an_error_for_a_large_answer_that_cannot_be_cut() {
    let code: String = (0..400).map(|index| format!("def step{index}():\n    pass\n")).collect();
    let project = Project::new(&[("steps.py", &code)]).indexed();
    let mut server = project.serve();
    let result = server.call("export", json!({}));
    assert_eq!(result["isError"], true);
    assert_has(result["content"][0]["text"].as_str().unwrap(), "run `codegraph export` in a terminal");
    assert_has(&server.tool("export", json!({"format": "dot"})), "digraph");
    assert!(project.run(&["export"]).ok().len() > 60_000);
}
