//! The file that holds it all.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::{assert_lacks, data_file};
use crate::harness::{Outcome, Project, SHOP, assert_has, spawn_piped};

fn git(project: &Project, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=test", "-c", "user.email="]).args(arguments);
    Outcome::of(git.current_dir(&project.root).env("HOME", project.home()), "").ok();
}

fn notes_in(project: &Project, folder: &Path) -> String {
    Outcome::of(project.command(&["notes"]).current_dir(folder), "").ok()
}

#[test]
fn it_is_shared_by_worktrees_and_outlives_cleaning_and_moving() {
    let project = Project::new(SHOP);
    [&["init"][..], &["add", "."], &["commit", "-m", "Start"]].iter().for_each(|it| git(&project, it));
    project.run(&["remember", "from the first checkout"]).ok();
    git(&project, &["worktree", "add", "../second"]);
    assert_has(&notes_in(&project, &project.root.with_file_name("second")), "first checkout");
    git(&project, &["clone", ".", "../clone"]);
    assert_lacks(&notes_in(&project, &project.root.with_file_name("clone")), "first checkout");

    git(&project, &["clean", "-ffdx"]);
    assert!(!project.root.join(".codegraph").exists());
    // A move to another disk is a copy and a removal.
    let moved = project.root.with_file_name("moved");
    Outcome::of(Command::new("cp").arg("-R").args([&project.root, &moved]), "").ok();
    fs::remove_dir_all(&project.root).unwrap();
    assert_has(&notes_in(&project, &moved), "first checkout");
}

#[test]
fn without_git_it_outlives_uninit_moving_and_a_first_commit() {
    let project = Project::new(SHOP).indexed();
    project.run(&["remember", "kept without git"]).ok();
    project.run(&["uninit", "--force"]).ok();
    assert_has(&project.run(&["notes"]).ok(), "kept without git");
    git(&project, &["init"]);
    assert_has(&project.run(&["notes"]).ok(), "kept without git");
    fs::remove_dir_all(project.root.join(".git")).unwrap();

    let moved = project.root.with_file_name("moved");
    fs::rename(&project.root, &moved).unwrap();
    assert_has(&notes_in(&project, &moved), "kept without git");
    project.write("app.py", "def other(): pass\n");
    assert_lacks(&project.run(&["notes"]).ok(), "kept without git");
}

#[test]
fn writers_at_once_lose_nothing_from_the_first_write_on() {
    let project = Project::new(SHOP).indexed();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let project = &project;
            scope.spawn(move || {
                (0..5).for_each(|n| drop(project.run(&["remember", &format!("{writer} says {n}")]).ok()))
            });
        }
    });
    assert_eq!(project.run(&["notes"]).ok().lines().count(), 20);
    let files = fs::read_dir(data_file(&project).parent().unwrap()).unwrap();
    assert_eq!(files.filter(|it| it.as_ref().unwrap().path().extension().unwrap() == "db").count(), 1);
}

#[test]
fn a_kill_in_mid_write_undoes_that_write_alone() {
    let project = Project::new(SHOP).indexed();
    project.run(&["remember", "from before the kill"]).ok();
    let (file, body) = (data_file(&project), "x".repeat(10_000));
    let line = |n| json!({ "type": "concept", "name": format!("c{n}"), "body": body }).to_string() + "\n";
    project.write("many.jsonl", (0..1500).map(line).collect::<String>());

    // More than SQLite's cache is written, so the file itself is changed before the write is whole.
    let size = file.metadata().unwrap().len();
    let mut writer = spawn_piped(&mut project.command(&["import-memory", "many.jsonl"]));
    while file.metadata().unwrap().len() == size {
        assert!(writer.try_wait().unwrap().is_none(), "it ended without writing");
        std::thread::yield_now();
    }
    writer.kill().unwrap();
    writer.wait().unwrap();
    let expected = if file.with_extension("db-journal").exists() { 0 } else { 1500 };
    assert_has(&project.run(&["notes"]).ok(), "before the kill");
    assert_eq!(project.run(&["concepts", "--json"]).json()["concepts"].as_array().unwrap().len(), expected);
}

#[test]
fn a_damaged_or_newer_file_is_reported_and_left_alone() {
    let project = Project::new(SHOP).indexed();
    project.run(&["remember", "round_cents is worth keeping"]).ok();
    let file = data_file(&project);
    let sound = fs::read(&file).unwrap();
    let (mut garbled, mut newer) = (sound.clone(), sound.clone());
    garbled[4096..].fill(0xab);
    // The last byte of SQLite's `user_version`.
    newer[63] = 2;
    let cut = sound[..sound.len() / 2].to_vec();
    for (bytes, cause) in [
        (Vec::new(), "damaged"),
        (b"text".repeat(500), "damaged"),
        (cut, "damaged"),
        (garbled, "damaged"),
        (newer, "format 2"),
    ] {
        fs::write(&file, &bytes).unwrap();
        assert_has(&project.run(&["remember", "more"]).fails(), cause);
        let answer = project.run(&["explore", "round_cents"]).ok();
        assert!(answer.contains("def round_cents") && answer.contains(cause), "{answer}");
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
    fs::write(&file, sound).unwrap();
    assert_has(&project.run(&["notes"]).ok(), "worth keeping");
}

/// `format-1.db` was written by the first version that had this file. It must never be made again.
#[test]
fn a_file_of_format_1_opens() {
    let project = Project::new(&[("pay/cents.py", SHOP[0].1), SHOP[1]]).indexed();
    fs::write(data_file(&project), include_bytes!("format-1.db")).unwrap();
    assert_has(&project.run(&["notes"]).ok(), "Never log a card number #security");
    let concepts = project.run(&["concepts", "Whole cents"]).ok();
    ["invariant Whole cents: Money is never a float", "refines Ledger", "at round_cents pay/cents.py:1"]
        .iter()
        .for_each(|part| assert_has(&concepts, part));
    assert_has(&project.run(&["search-sources", "refunded"]).ok(), "2\tRefunds take a week.");
    assert_has(&project.run(&["export-memory"]).ok(), r#""query":"rounding","files":["lib/money.py"]"#);
    project.run(&["remember", "and it still takes notes"]).ok();
}

#[test]
fn questions_are_answered_without_a_data_folder() {
    let project = Project::new(SHOP).indexed();
    let run = |arguments: &[&str]| Outcome::of(project.command(arguments).env("CODEGRAPH_DATA_DIR", "app.py/data"), "");
    assert_lacks(&run(&["explore", "checkout"]).ok(), "warning");
    assert_has(&run(&["remember", "anything"]).fails(), "CODEGRAPH_DATA_DIR");
}
