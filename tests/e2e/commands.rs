//! The commands that manage an index, and what the command line does with bad input.

use std::process::Command;

use crate::harness::{Outcome, Project, SHOP, assert_has, spawn_piped};

#[test]
fn an_index_is_made_updated_rebuilt_and_removed() {
    let project = Project::new(SHOP);
    assert_eq!(project.run(&["status", "--json"]).json()["initialized"], false);
    assert_has(&project.run(&["init", "--yes"]).ok(), "Indexed 2 files");
    assert!(project.root.join(".codegraph/codegraph.db").is_file());
    assert_has(&project.run(&["init", "-i"]).ok(), "up to date");

    project.write("refund.py", "def refund(): pass\n");
    assert_has(&project.run(&["sync"]).ok(), "1 file added");
    assert_eq!(project.run(&["sync", "--quiet"]).ok(), "");
    assert_has(&project.run(&["index", "lib", "--verbose"]).ok(), "python: 3 files");
    assert_eq!(project.run(&["status", "lib", "--json"]).json()["fileCount"], 3);

    assert_has(&project.run(&["uninit"]).fails(), "--force");
    assert_has(&project.pipe(&["uninit"], "n\n").ok(), "Nothing was removed");
    assert_has(&project.pipe(&["uninit"], "y\n").ok(), "Removed");
    assert!(!project.root.join(".codegraph/codegraph.db").exists());
    assert_has(&project.run(&["uninit", "--force"]).ok(), "no index");
}

#[test]
fn a_question_builds_a_missing_index_and_says_so() {
    let project = Project::new(SHOP);
    let refused = Outcome::of(project.command(&["callers", "round_cents"]).env("CODEGRAPH_AUTO_INDEX", "0"), "");
    assert_has(&refused.fails(), "codegraph init");

    let answered = project.run(&["callers", "round_cents", "--json"]);
    assert_has(&answered.stderr, "no index yet");
    assert_eq!(answered.json()["callers"][0]["name"], "checkout");
    assert_eq!(project.run(&["callers", "round_cents"]).stderr, "");
}

#[test]
fn a_wrong_path_is_named_and_never_means_the_project_above() {
    let project = Project::new(SHOP).indexed();
    for arguments in [&["init", "nowhere"][..], &["index", "nowhere"], &["sync", "nowhere"], &["status", "nowhere"]] {
        assert_has(&project.run(arguments).fails(), "nowhere does not exist");
    }
    assert_has(&project.run(&["uninit", "--force", "nowhere"]).fails(), "nowhere does not exist");
    assert_has(&project.run(&["query", "checkout", "--path", "nowhere"]).fails(), "nowhere does not exist");
    assert_has(&project.run(&["init", "app.py"]).fails(), "app.py is a file");
}

#[test]
fn an_empty_folder_is_a_project_with_a_warning() {
    let outcome = Project::new(&[("notes.txt", "hello")]).run(&["init"]);
    assert_has(&outcome.stderr, "found no source files");
    assert_has(&outcome.stderr, "python");
    outcome.ok();
}

#[test]
fn a_bad_settings_file_is_named_and_the_rest_is_indexed() {
    for settings in ["codegraph.json", ".codegraph/config.json"] {
        let project = Project::new(SHOP);
        project.write(settings, "{ \"exclude\": [ }");
        let outcome = project.run(&["init"]);
        assert_has(&outcome.stderr, settings);
        assert_has(&outcome.ok(), "Indexed 2 files");
        assert_has(&project.run(&["query", "checkout"]).stderr, settings);
    }
}

#[cfg(unix)]
#[test]
fn an_unreadable_file_is_named_and_the_rest_is_indexed() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let project = Project::new(SHOP);
    project.write("locked.py", "def hidden(): pass\n");
    set_permissions(project.root.join("locked.py"), Permissions::from_mode(0o000)).unwrap();
    let mut command = project.command(&["init"]);
    if project.root.metadata().unwrap().uid() == 0 {
        // Root reads everything, so a copy of the binary runs as nobody, who may not reach the build folder.
        let binary = project.root.with_file_name("codegraph");
        assert!(Command::new("cp").arg(command.get_program()).arg(&binary).status().unwrap().success());
        for folder in project.root.ancestors().take(2) {
            set_permissions(folder, Permissions::from_mode(0o777)).unwrap();
        }
        command = Command::new(binary);
        command.arg("init").current_dir(&project.root).uid(65534);
    }
    let outcome = Outcome::of(&mut command, "");
    assert_has(&outcome.stderr, "skipped locked.py, because it cannot be read");
    assert_has(&outcome.ok(), "Indexed 2 files");
}

#[test]
fn mistakes_in_the_command_exit_with_one_before_anything_is_indexed() {
    let project = Project::new(SHOP);
    assert_has(&project.run(&["calers", "x"]).fails(), "callers");
    assert_has(&project.run(&["callers"]).fails(), "<SYMBOL>");
    assert_has(&project.run(&["callers", " "]).fails(), "must not be empty");
    assert_has(&project.run(&["callers", "x", "--limit", "many"]).fails(), "--limit");
    assert_has(&project.run(&["export", "--format", "yaml"]).fails(), "jsonl");
    assert!(!project.root.join(".codegraph").exists());
}

#[test]
fn the_version_has_four_spellings() {
    let project = Project::new(&[]);
    for spelling in ["-v", "-V", "--version", "version"] {
        assert_eq!(project.run(&[spelling]).ok().trim(), env!("CARGO_PKG_VERSION"));
    }
}

#[test]
fn colour_is_used_only_when_asked_for_or_on_a_terminal() {
    let project = Project::new(&[]);
    assert!(project.run(&["sync", "nowhere"]).fails().starts_with("error: "));
    assert!(project.run(&["sync", "nowhere", "--color"]).fails().starts_with('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_a_clean_exit() {
    let project = Project::new(&[]);
    // Enough to fill the pipe, so that the write fails whichever side is quicker.
    project.write("many.py", (0..2000).map(|n| format!("def f{n}(): pass\n")).collect::<String>());
    let project = project.indexed();
    let mut export = spawn_piped(&mut project.command(&["export"]));
    drop(export.stdout.take());
    let output = export.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

/// `format-1.codegraph` was saved by the first version that had snapshots. It must never be made again.
#[test]
fn a_snapshot_of_the_first_format_opens() {
    let project = Project::new(&[]);
    project.write("old.codegraph", include_bytes!("format-1.codegraph"));
    let callers = project.run(&["callers", "total", "--snapshot", "old.codegraph"]).ok();
    assert_has(&callers, "till.py:5 pay: return total([1, 2])");
}

#[test]
fn a_saved_snapshot_answers_without_its_project() {
    let project = Project::new(SHOP).indexed();
    let snapshot = project.command(&["export", "--format", "snapshot"]).output().unwrap().stdout;
    let elsewhere = Project::new(&[]);
    elsewhere.write("shop.codegraph", &snapshot);
    assert_eq!(elsewhere.run(&["export", "--snapshot", "shop.codegraph"]).ok(), project.run(&["export"]).ok());
    assert_has(&elsewhere.run(&["node", "checkout", "--snapshot", "shop.codegraph"]).ok(), "return round_cents(x)");

    elsewhere.write("cut.codegraph", &snapshot[..20]);
    assert_has(&elsewhere.run(&["status", "--snapshot", "cut.codegraph"]).fails(), "cannot open the snapshot");
}
