//! No answer is older than the files, whatever is done to them.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::harness::{Mcp, Outcome, Project, assert_has};

pub const MONEY: (&str, &str) = ("lib/money.py", "def round_cents(x):\n    return round(x, 2)\n");

/// A file whose one function calls `round_cents`.
pub fn caller(name: &str) -> String {
    format!("from lib.money import round_cents\n\ndef {name}(x):\n    return round_cents(x)\n")
}

pub fn shop() -> Project {
    Project::new(&[MONEY, ("app.py", &caller("by_app"))])
}

/// The callers that an answer names, by what follows their `by_`.
pub fn callers_in(answer: &str) -> String {
    let words = answer.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let names: std::collections::BTreeSet<&str> = words.filter_map(|word| word.strip_prefix("by_")).collect();
    Vec::from_iter(names).join(" ")
}

pub fn callers(project: &Project) -> String {
    callers_in(&project.run(&["callers", "round_cents"]).ok())
}

fn ask(server: &mut Mcp) -> String {
    callers_in(&server.tool("callers", json!({ "symbol": "round_cents" })))
}

fn follow_changes(project: &Project, mut callers: impl FnMut() -> String) {
    let at = |path: &str| project.root.join(path);
    assert_eq!(callers(), "app");

    let modified = fs::metadata(at("app.py")).unwrap().modified().unwrap();
    project.write("app.py", caller("by_pay"));
    fs::File::options().write(true).open(at("app.py")).unwrap().set_modified(modified).unwrap();
    assert_eq!(callers(), "pay", "an edit that keeps the size and the time");

    project.write("app.py~", caller("by_save"));
    fs::rename(at("app.py~"), at("app.py")).unwrap();
    assert_eq!(callers(), "save", "an atomic save");

    project.write("one/deep/a.py", caller("by_one"));
    project.write("two/deep/a.py", caller("by_two"));
    assert_eq!(callers(), "one save two", "new folders");

    fs::rename(at("one"), at("../elsewhere")).unwrap();
    fs::rename(at("two"), at("one")).unwrap();
    assert_eq!(callers(), "save two", "a folder moved into another's place");
    project.write("one/deep/a.py", caller("by_moved"));
    assert_eq!(callers(), "moved save", "an edit in a moved folder");

    for (rules, text) in [
        (".gitignore", "deep/"),
        ("one/.codegraphignore", "a.py"),
        (".git/info/exclude", "one"),
        ("codegraph.json", r#"{"exclude": ["one"]}"#),
        (".codegraph/config.json", r#"{"exclude": ["one"]}"#),
        ("one/pyvenv.cfg", ""),
    ] {
        project.write(rules, text);
        assert_eq!(callers(), "save", "{rules} came");
        fs::remove_file(at(rules)).unwrap();
        assert_eq!(callers(), "moved save", "{rules} went");
    }

    fs::remove_dir_all(at("one")).unwrap();
    fs::remove_file(at("app.py")).unwrap();
    project.write("app.py/inside.py", caller("by_inside"));
    assert_eq!(callers(), "inside", "a file became a folder");
}

#[test]
fn commands_follow_changes() {
    let project = shop().indexed();
    follow_changes(&project, || callers(&project));
}

#[test]
fn a_watching_server_follows_changes() {
    let project = shop().indexed();
    let mut server = project.serve();
    follow_changes(&project, || ask(&mut server));
}

#[test]
fn a_server_without_a_watcher_follows_changes() {
    let project = shop().indexed();
    let mut server = Mcp::start(project.command(&["serve", "--mcp"]).env("CODEGRAPH_NO_WATCH", "1")).initialized();
    follow_changes(&project, || ask(&mut server));
}

#[test]
fn a_project_may_start_empty() {
    let project = Project::new(&[]).indexed();
    let mut server = project.serve();
    server.call("search", json!({ "query": "anything" }));
    project.write(MONEY.0, MONEY.1);
    project.write("app.py", caller("by_app"));
    assert_eq!(ask(&mut server), "app");
}

#[test]
fn a_server_follows_a_root_that_is_replaced() {
    let project = shop().indexed();
    let mut server = project.serve();
    assert_eq!(ask(&mut server), "app");
    fs::rename(&project.root, project.root.with_file_name("old")).unwrap();
    project.write(MONEY.0, MONEY.1);
    project.write("app.py", caller("by_new"));
    assert_eq!(ask(&mut server), "new");
    project.write("app.py", caller("by_newer"));
    assert_eq!(ask(&mut server), "newer");
}

/// The server is stopped meanwhile, so that the kernel's queue of events overflows.
#[cfg(target_os = "linux")]
#[test]
fn a_server_survives_a_flood_of_changes() {
    let project = shop().indexed();
    let mut server = project.serve();
    assert_eq!(ask(&mut server), "app");
    let id = server.server.id().to_string();
    let signal = |name: &str| assert!(Command::new("kill").args([name, &id]).status().unwrap().success());
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();

    signal("-STOP");
    (0..queue.min(100_000)).for_each(|number| project.write(&format!("lib/{}.log", number % 2), "x"));
    (0..2000).for_each(|number| project.write(&format!("branch/{}/f{number}.py", number % 40), "def f(): pass\n"));
    project.write("app.py", caller("by_flood"));
    signal("-CONT");
    assert_eq!(ask(&mut server), "flood");
    project.write("branch/7/f7.py", caller("by_after"));
    assert_eq!(ask(&mut server), "after flood");
    assert_eq!(project.run(&["status", "--json"]).json()["fileCount"], 2002);
}

#[test]
fn servers_and_rebuilds_share_a_project() {
    let project = shop().indexed();
    (0..40).for_each(|number| project.write(&format!("more/f{number}.py"), "def f(): pass\n"));
    let mut servers = [project.serve(), project.serve()];
    for step in 0..5 {
        project.write("app.py", caller(&format!("by_step{step}")));
        std::thread::scope(|scope| {
            scope.spawn(|| project.run(&["index", "--force"]).ok());
            servers.iter_mut().for_each(|server| assert_eq!(ask(server), format!("step{step}")));
        });
        assert_eq!(callers(&project), format!("step{step}"));
    }
}

#[test]
fn a_new_worktree_parses_only_what_differs() {
    let project = shop();
    project.write("only_here.py", caller("by_untracked"));
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]);
        Outcome::of(git.args(arguments).current_dir(&project.root), "").ok()
    };
    git(&["init", "--quiet"]);
    git(&["add", "app.py", "lib"]);
    git(&["commit", "--quiet", "--message", "Start"]);
    project.run(&["init"]).ok();
    git(&["worktree", "add", "--quiet", "trees/feature"]);
    project.write("trees/feature/new.py", caller("by_feature"));

    let root = project.root.join("trees/feature");
    let report = codegraph_workspace::Workspace::init(&root, Default::default()).unwrap().sync().unwrap();
    assert_eq!((report.files_added, report.files_modified, report.files_removed), (1, 0, 1));
    let answer = Outcome::of(project.command(&["callers", "round_cents"]).current_dir(&root), "").ok();
    assert_eq!(callers_in(&answer), "app feature");
    assert_eq!(callers(&project), "app untracked", "a worktree inside the project is not part of it");
}

#[test]
fn a_query_in_a_subfolder_indexes_its_repository_unless_told_not_to() {
    let project = shop();
    fs::create_dir(project.root.join(".git")).unwrap();
    let in_subfolder = || {
        let mut command = project.command(&["callers", "round_cents"]);
        command.current_dir(project.root.join("lib"));
        command
    };
    assert_has(&Outcome::of(in_subfolder().env("CODEGRAPH_AUTO_INDEX", "0"), "").fails(), "codegraph init");
    assert_eq!(callers_in(&Outcome::of(&mut in_subfolder(), "").ok()), "app");
    assert!(project.root.join(".codegraph/codegraph.db").exists());
}
