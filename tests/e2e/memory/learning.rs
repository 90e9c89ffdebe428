use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::{assert_lacks, data_file};
use crate::harness::{Outcome, Project, SHOP, assert_has};

const TWIN: &str = "def send(parcel):\n    return weigh(parcel, postage)\n";

fn twins() -> Project {
    Project::new(&[("air.py", TWIN), ("rail.py", TWIN), ("sea.py", TWIN), ("other.py", "def idle(): pass\n")]).indexed()
}

fn first_place(answer: &str) -> &str {
    answer.split_once("\n1 ").unwrap_or_else(|| panic!("{answer}")).1.split(':').next().unwrap()
}

const QUESTION: &str = "postage when weighing parcels";

#[test]
fn a_file_that_was_read_or_edited_ranks_higher() {
    let project = twins();
    let first = || first_place(&project.run(&["explore", QUESTION]).ok()).to_owned();
    assert_eq!(first(), "air.py");
    project.run(&["node", "--file", "sea.py"]).ok();
    assert_eq!(first(), "sea.py");
    assert_has(&project.run(&["register-edit", "rail.py", "other.py", "README.md"]).ok(), "Registered 2 files");
    assert_eq!(first(), "rail.py");
    let unlearnt = Outcome::of(project.command(&["explore", QUESTION]).env("CODEGRAPH_LEARN", "0"), "").ok();
    assert_eq!(first_place(&unlearnt), "air.py");
}

#[test]
fn an_edit_that_the_watcher_sees_counts_and_a_checkout_does_not() {
    let project = twins();
    // File times are coarse, so the index is made older than any edit.
    let ignore = File::options().append(true).open(project.root.join(".codegraph/.gitignore")).unwrap();
    let (now, second) = (SystemTime::now(), Duration::from_secs(1));
    let date = |path: &str, ago| File::open(project.root.join(path)).unwrap().set_modified(now - second * ago).unwrap();
    ignore.set_modified(now - second * 100).unwrap();
    ["air.py", "rail.py", "sea.py", "other.py"].iter().for_each(|path| date(path, 200));
    let checked_out = (0..30).map(|n| format!("new{n}.py")).chain(["sea.py".to_owned()]);
    checked_out.for_each(|path| {
        project.write(&path, if path == "sea.py" { format!("{TWIN}\n") } else { String::new() });
        date(&path, 50);
    });
    project.run(&["index"]).ok();

    let mut server = project.serve();
    assert_eq!(first_place(&server.tool("explore", json!({ "query": QUESTION }))), "air.py");
    project.write("rail.py", format!("{TWIN}\n"));
    for _ in 0..2 {
        assert_eq!(first_place(&server.tool("explore", json!({ "query": QUESTION }))), "rail.py");
    }
    assert_has(&server.tool("analytics", json!({})), "rail.py: shown 3, read 0, edited 1");
}

#[test]
fn analytics_shows_questions_heat_and_misses() {
    let project = Project::new(&[SHOP[0], SHOP[1], ("unused.py", "def idle(): pass\n")]).indexed();
    let mut server = project.serve();
    // Enough to fill the spool more than once.
    let long = format!("round_cents {}", "and round ".repeat(15));
    (0..300).for_each(|_| drop(server.tool("explore", json!({ "query": long }))));
    server.tool("explore", json!({ "query": "quaternion slerp gimbal" }));
    server.tool("explore", json!({ "query": "checkout" }));
    server.tool("feedback", json!({ "query": "checkout", "files": ["unused.py"] }));
    let report = project.run(&["analytics", "--json"]).json();
    assert_eq!((&report["queryCount"], &report["queries"][0]["count"]), (&json!(302), &json!(300)));
    assert_eq!((&report["hotFiles"][0]["path"], &report["coldFiles"]), (&json!("app.py"), &json!(["unused.py"])));
    let text = project.run(&["analytics"]).ok();
    assert_has(&text, "gimbal: found nothing");
    assert_has(&text, "checkout: did not show unused.py");
    assert_lacks(text.split_once("misses").unwrap().1, "round_cents");
    assert_has(&project.run(&["feedback", "x", "nowhere.py"]).fails(), "Unknown path");
}

#[test]
fn with_learning_off_nothing_is_written() {
    let project = Project::new(SHOP).indexed();
    Outcome::of(project.command(&["explore", "checkout"]).env("CODEGRAPH_LEARN", "0"), "").ok();
    assert_eq!(std::fs::read_dir(project.home()).unwrap().count(), 0);
    assert!(data_file(&project).starts_with(project.home()));
}

#[test]
fn tuning_learns_which_file_is_right_for_which_topic() {
    let project = twins();
    let lines = (0..40).map(|n| {
        let (topic, file) = if n % 2 == 0 { ("postage", "sea.py") } else { ("weighing", "rail.py") };
        json!({ "type": "feedback", "query": format!("{topic} of {n} parcels"), "files": [file] }).to_string()
    });
    project.pipe(&["import-memory", "--stdin"], &lines.collect::<Vec<_>>().join("\n")).ok();
    let first = |query| first_place(&project.run(&["explore", query]).ok()).to_owned();
    assert_eq!(first("the postage of parcels"), "air.py");
    assert_has(&project.run(&["tune"]).ok(), "precedent");
    assert_eq!([first("the postage of parcels"), first("the weighing of parcels")], ["sea.py", "rail.py"]);
}

/// Each question has words of its own, so that none is much like another.
fn tuned(project: &Project, right: impl Fn(usize) -> &'static str) -> Value {
    let own = |n: usize| n.to_string().bytes().map(|digit| char::from(digit - b'0' + b'f')).collect::<String>();
    let line = |n| {
        json!({ "type": "feedback", "query": format!("{QUESTION} xq{0} zq{0}", own(n)), "files": [right(n)] })
            .to_string()
    };
    project.pipe(&["import-memory", "--stdin"], &(0..30).map(line).collect::<Vec<_>>().join("\n")).ok();
    project.run(&["tune", "--json"]).json()
}

#[test]
fn tuning_is_adopted_only_if_it_does_better_on_held_out_questions() {
    let project = twins();
    assert_has(&project.run(&["tune"]).fails(), "too few");
    assert_eq!(tuned(&project, |_| "air.py")["adopted"], false);

    let report = tuned(&project, |_| "sea.py");
    assert_eq!(
        (&report["adopted"], &report["after"]["meanReciprocalRank"].as_f64().map(f64::round)),
        (&json!(true), &Some(1.0))
    );
    assert_eq!(first_place(&project.run(&["explore", "sending of parcels"]).ok()), "sea.py");
    project.run(&["tune", "--reset"]).ok();
    assert_eq!(first_place(&project.run(&["explore", "sending of parcels"]).ok()), "air.py");
}
