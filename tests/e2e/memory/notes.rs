use serde_json::json;

use super::{assert_lacks, data_file, variants};
use crate::harness::{Project, SHOP, assert_has};

#[test]
fn notes_are_kept_listed_and_forgotten() {
    let project = Project::new(SHOP).indexed();
    assert_has(&project.run(&["remember", "Prices are whole cents", "--tag", "Money"]).ok(), "Kept note 1");
    project.run(&["remember", "--type", "locked", "Never log a card number"]).ok();
    assert_has(&project.run(&["remember", "Prices  are whole cents"]).ok(), "Kept note 1");
    let notes = project.run(&["notes", "--json"]).json()["notes"].take();
    assert_eq!((&notes[0]["type"], &notes[0]["expires"]), (&json!("locked"), &json!(null)));
    assert_eq!((&notes[1]["tags"], notes.as_array().unwrap().len()), (&json!(["money"]), 2));
    assert_lacks(&project.run(&["notes", "money"]).ok(), "card");

    assert_has(&project.run(&["forget", "2", "9"]).fails(), "no note 9");
    assert_has(&project.run(&["forget", "2"]).ok(), "Forgot 1 note");
    assert_has(&project.run(&["remember", "Something new"]).ok(), "Kept note 3");
    assert_lacks(&project.run(&["notes"]).ok(), "card");
}

#[test]
fn a_note_that_is_too_long_is_refused() {
    let (project, words) = (Project::new(SHOP).indexed(), |count| "word ".repeat(count));
    project.run(&["remember", &words(20)]).ok();
    assert_has(&project.run(&["remember", &words(21)]).fails(), "21 words, and the limit is 20");
    project.run(&["remember", "-t", "locked", &words(60)]).ok();
    assert_has(&project.run(&["remember", "-t", "locked", &words(61)]).fails(), "the limit is 60");
    assert_has(&project.run(&["remember", &"語".repeat(401)]).fails(), "401 characters");
    assert_eq!(project.run(&["notes"]).ok().lines().count(), 2);
}

#[test]
fn only_locked_notes_outlast_a_week() {
    let project = Project::new(SHOP).indexed();
    project.run(&["remember", "checkout is being rewritten"]).ok();
    project.run(&["remember", "-t", "locked", "checkout never retries"]).ok();
    let age = |hours: i64| {
        let update = "UPDATE notes SET created = created - ?1, expires = expires - ?1";
        rusqlite::Connection::open(data_file(&project)).unwrap().execute(update, [hours * 3_600_000]).unwrap();
    };
    age(7 * 24 - 1);
    assert_has(&project.run(&["notes"]).ok(), "rewritten");
    age(1);
    for answer in [project.run(&["notes"]).ok(), project.run(&["node", "checkout"]).ok()] {
        assert_has(&answer, "never retries");
        assert_lacks(&answer, "rewritten");
    }
}

#[test]
fn an_agent_remembers_and_answers_show_what_bears_on_them() {
    let project = Project::new(SHOP).indexed();
    let mut server = project.serve();
    assert_has(&server.request("tools/list", json!({})).to_string(), "codegraph_remember");
    assert_lacks(&server.tool("explore", json!({ "query": "round_cents" })), "Noted");
    server.tool("remember", json!({ "text": "round_cents rounds half to even", "type": "fact" }));
    project.run(&["remember", "The staging database is read-only"]).ok();
    for (tool, arguments) in [
        ("explore", json!({ "query": "how does checkout round" })),
        ("node", json!({ "symbol": "round_cents" })),
        ("impact", json!({ "symbol": "round_cents" })),
    ] {
        let answer = server.tool(tool, arguments);
        assert_has(&answer, "half to even");
        assert_lacks(&answer, "staging");
    }
    assert_eq!(project.run(&["node", "round_cents", "--json"]).json()["memory"][0]["note"]["type"], "fact");

    let start = server.tool("start", json!({ "task": "change how round_cents rounds" }));
    assert_has(&start, "staging");
    assert_has(&start, "def round_cents");
    assert_eq!(start.matches("half to even").count(), 1, "{start}");
    // Reading files from elsewhere and downloading are not for an agent to decide.
    for name in ["source", "embed", "import_memory"] {
        assert_eq!(server.call(name, json!({})), json!(null));
    }
}

#[test]
fn remarks_stay_within_an_answers_budget() {
    let body = "    total = round_cents(total) + 1\n".repeat(200);
    let project = Project::new(&[("till.py", &format!("def settle_bill(total):\n{body}"))]).indexed();
    let note = |n| json!({ "type": "note", "text": format!("settle_bill has quirk number {n} to mind") }).to_string();
    project.pipe(&["import-memory", "--stdin"], &(0..40).map(note).collect::<Vec<_>>().join("\n")).ok();
    for (tool, most) in [("explore", 1500), ("context", 1500), ("start", 2000)] {
        let answer = project.run(&[tool, "settle_bill", "--max-chars", &most.to_string()]).ok();
        assert!(answer.len() <= most && answer.contains("quirk") && answer.contains(" more; "), "{answer}");
    }
}

#[test]
fn an_export_reads_back_however_it_is_saved() {
    let project = Project::new(SHOP).indexed();
    project.run(&["remember", "-t", "locked", "Le café est arrondi"]).ok();
    project.run(&["concept", "save", "Monnaie décimale", "--body", "a\nb", "-s", "round_cents", "-t", "Caisse"]).ok();
    project.run(&["feedback", "rounding", "lib/money.py"]).ok();
    let exported = project.run(&["export-memory"]).ok();
    for variant in variants(&exported) {
        let other = Project::new(SHOP).indexed();
        other.write("mémoire.jsonl", variant);
        for _ in 0..2 {
            assert_has(&other.run(&["import-memory", "mémoire.jsonl"]).ok(), "1 note, 2 concepts and 1 feedback");
        }
        assert_eq!(other.run(&["export-memory"]).ok(), exported);
    }
}

#[test]
fn a_faulty_import_changes_nothing() {
    let project = Project::new(SHOP).indexed();
    let good = r#"{"type": "note", "text": "fine"}"#;
    for (bad, cause) in [
        ("{", "EOF"),
        (r#"{"type": "note", "text": "x", "kind": "wish"}"#, "`wish` is none of"),
        (r#"{"type": "codegraph-memory", "version": 2}"#, "version 2"),
    ] {
        let message = project.pipe(&["import-memory", "--stdin"], &format!("{good}\n\n{bad}\n")).fails();
        assert!(message.contains("line 3") && message.contains(cause), "{message}");
    }
    assert_lacks(&project.run(&["notes"]).ok(), "fine");
}
