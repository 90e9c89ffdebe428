use std::fs;

use serde_json::json;

use super::assert_lacks;
use crate::harness::{Project, SHOP, assert_has};

const ROUND: &str = SHOP[0].1;

fn attached() -> Project {
    let project = Project::new(SHOP).indexed();
    let summary = "Money is never a float";
    project.run(&["concept", "save", "Whole cents", "-k", "invariant", "--summary", summary, "-s", "round_cents"]).ok();
    project
}

#[test]
fn concepts_are_related_and_walked_by_hops() {
    let project = attached();
    project.run(&["concept", "link", "Ledger", "-r", "depends_on", "-t", "WHOLE CENTS"]).ok();
    project.run(&["concept", "link", "Audit", "-t", "Ledger"]).ok();
    let reached = |hops| {
        let concepts = project.run(&["concepts", "whole cents", "--hops", hops, "--json"]).json()["concepts"].take();
        concepts.as_array().unwrap().iter().map(|it| format!("{} {}", it["hops"], it["name"])).collect::<Vec<_>>()
    };
    assert_eq!(reached("1"), [r#"0 "Whole cents""#, r#"1 "Ledger""#]);
    assert_eq!(reached("2")[2], r#"2 "Audit""#);
    assert_has(&project.run(&["concepts"]).ok(), "depends_on Whole cents");

    assert_has(&project.run(&["concept", "delete", "Ledger", "-t", "Whole cents"]).fails(), "only the name");
    project.run(&["concept", "unlink", "Ledger", "-t", "Whole cents"]).ok();
    assert_eq!(reached("2").len(), 1);
    project.run(&["concept", "delete", "ledger"]).ok();
    assert_lacks(&project.run(&["concepts"]).ok(), "Ledger");
    assert_has(&project.run(&["concept", "attach", "Audit", "-s", "nothing"]).fails(), "Unknown symbol");
}

#[test]
fn a_name_is_the_same_however_its_accents_are_encoded() {
    let project = Project::new(SHOP).indexed();
    project.run(&["concept", "save", "Caf\u{e9}", "--summary", "First"]).ok();
    project.run(&["concept", "save", "CAFE\u{301}", "-k", "risk"]).ok();
    assert_eq!(project.run(&["concepts"]).ok(), "risk Café: First\n");
}

#[test]
fn answers_show_the_concepts_of_their_code() {
    let project = attached();
    project.run(&["concept", "save", "Entry point", "-f", "app.py"]).ok();
    for command in [["explore", "round_cents"], ["node", "round_cents"], ["impact", "round_cents"]] {
        assert_has(&project.run(&command).ok(), "invariant Whole cents: Money is never a float");
    }
    assert_has(&project.run(&["impact", "round_cents"]).ok(), "Entry point");
    assert_lacks(&project.run(&["node", "round_cents"]).ok(), "Entry point");
    assert_lacks(&project.run(&["node", "checkout"]).ok(), "Whole cents");
}

#[test]
fn an_attachment_follows_its_symbol_and_not_a_namesake() {
    let project = Project::new(&[SHOP[0], ("old/money.py", ROUND)]).indexed();
    project.run(&["concept", "save", "Whole cents", "-s", "round_cents", "-f", "lib/money.py"]).ok();
    project.run(&["index"]).ok();
    assert_has(&project.run(&["concepts"]).ok(), "at round_cents lib/money.py:1");

    // It is copied first, and then removed.
    project.write("pay/cents.py", format!("\n{ROUND}"));
    project.write("lib/money.py", format!("{ROUND}def other(): pass\n"));
    project.run(&["concepts"]).ok();
    project.write("lib/money.py", "def other(): pass\n");
    assert_has(&project.run(&["node", "pay/cents.py::round_cents"]).ok(), "at round_cents pay/cents.py:2");
    assert_lacks(&project.run(&["node", "old/money.py::round_cents"]).ok(), "Whole cents");

    project.write("pay/cents.py", "def left(): pass\n");
    project.write("new.py", "def round_cents(ledger, when):\n    raise NotImplementedError(ledger.name)\n");
    assert_has(&project.run(&["concepts"]).ok(), "lost its target, round_cents pay/cents.py");
    assert_has(&project.run(&["node", "left"]).ok(), "lost its target");
    project.run(&["concept", "detach", "Whole cents", "-s", "round_cents"]).ok();
    assert_eq!(project.run(&["concepts", "--json"]).json()["concepts"][0]["attachments"], json!([]));
}

#[test]
fn an_attachment_follows_a_renamed_file() {
    let project = Project::new(SHOP).indexed();
    project.run(&["concept", "save", "Entry point", "-f", "app.py"]).ok();
    fs::rename(project.root.join("app.py"), project.root.join("lib/main.py")).unwrap();
    assert_has(&project.run(&["node", "checkout"]).ok(), "Entry point (at lib/main.py)");
}

#[test]
fn a_lost_attachment_comes_back_with_its_symbol() {
    let project = attached();
    project.write("lib/money.py", "");
    assert_eq!(project.run(&["concepts", "--json"]).json()["concepts"][0]["attachments"][0]["lost"], true);
    project.write("lib/money.py", ROUND);
    assert_has(&project.run(&["concepts"]).ok(), "at round_cents");
}
