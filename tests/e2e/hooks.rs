//! The hooks, fed as Claude Code feeds them. `tests/hooks.spec.ts` counts their tokens.

use serde_json::{Value, json};

use crate::harness::{Outcome, Project, SHOP, assert_has};

fn hook(project: &Project, name: &str, mut event: Value) -> String {
    event["cwd"] = json!(project.root);
    let outcome = project.pipe(&[name], &event.to_string());
    assert_eq!(outcome.stderr, "");
    outcome.ok()
}

#[test]
fn a_coding_request_gets_symbols_and_other_prompts_get_nothing() {
    let project = Project::new(SHOP);
    project.write("chores.py", "def run_tests(): pass\ndef commit_changes(): pass\ndef good_morning(): pass\n");
    let project = project.indexed();
    let ask = |prompt| hook(&project, "prompt-hook", json!({ "prompt": prompt }));
    for prompt in ["why does round_cents lose a penny?", "make the cents round to even"] {
        assert!(ask(prompt).starts_with("<codegraph_context>\n"), "{prompt}");
        assert_has(&ask(prompt), "round_cents lib/money.py:1; called by checkout");
    }
    for prompt in [
        "checkout",
        "good morning, how are you today?",
        "run the tests and commit the changes",
        "git checkout -b round_cents",
        "/review round_cents",
        "write a poem about lighthouses and money",
    ] {
        assert_eq!(ask(prompt), "", "{prompt}");
    }
    let event = json!({ "prompt": "why does round_cents lose a penny?" }).to_string();
    assert_eq!(Outcome::of(project.command(&["prompt-hook"]).env("CODEGRAPH_NO_PROMPT_HOOK", "1"), &event).ok(), "");
}

#[test]
fn hits_in_several_files_are_mapped_to_their_symbols() {
    let project = Project::new(SHOP).indexed();
    let after = |tool, input, response| {
        hook(&project, "grep-hook", json!({ "tool_name": tool, "tool_input": input, "tool_response": response }))
    };
    let numbered = "./lib/money.py:1:def round_cents(x):\napp.py:4:    return round_cents(x)\n";
    let files = json!({ "filenames": [project.root.join("app.py"), "lib/money.py"], "numFiles": 2 });
    for answer in [
        after("Grep", json!({ "pattern": "round_cents" }), json!({ "content": numbered, "filenames": [] })),
        after("Grep", json!({ "pattern": r"round_\w+\(" }), files),
        after("Bash", json!({ "command": "rg -n round_cents | head" }), json!({ "stdout": numbered })),
        after(
            "Bash",
            json!({ "command": "grep -rl 'round_cents\\|x1'" }),
            json!({ "stdout": "app.py\nlib/money.py\n" }),
        ),
    ] {
        let output = &serde_json::from_str::<Value>(&answer).unwrap()["hookSpecificOutput"];
        assert_eq!(output["hookEventName"], "PostToolUse");
        assert_has(
            output["additionalContext"].as_str().unwrap(),
            "round_cents lib/money.py:1; used by checkout\n- checkout",
        );
    }
    assert_eq!(after("Bash", json!({ "command": "cat log" }), json!({ "stdout": numbered })), "");
    assert_eq!(
        after("Bash", json!({ "command": "rg -n x" }), json!({ "stdout": "app.py:3:x\napp.py:4:x\na.txt:1:x" })),
        ""
    );
}

#[test]
fn hooks_never_index_and_never_fail() {
    let project = Project::new(SHOP);
    let event = json!({ "prompt": "why does round_cents lose a penny?" });
    for name in ["prompt-hook", "grep-hook", "session-hook"] {
        assert_eq!(hook(&project, name, event.clone()), "");
        for input in ["", "not JSON", "[]", r#"{"cwd": "nowhere", "prompt": 3}"#] {
            assert_eq!(project.pipe(&[name], input).ok(), "");
        }
    }
    assert!(!project.root.join(".codegraph").exists());
    assert_has(&hook(&project.indexed(), "session-hook", json!({ "source": "startup" })), "2 source files");
}
