//! The index folder: damaged, full, copied, planted, or left by another tool.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::freshness::{caller, callers, callers_in, shop};
use crate::harness::{Outcome, Project, assert_has};

/// Has enough files for its index to be a snapshot file.
fn large_shop() -> Project {
    let project = shop();
    for file in 0..60 {
        let functions: String = (0..40).map(|number| format!("def helper_{file}_{number}(): pass\n")).collect();
        project.write(&format!("more/f{file}.py"), functions);
    }
    project
}

fn stored(project: &Project, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(project.root.join(".codegraph")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.to_str().unwrap().ends_with(ending)).collect()
}

#[test]
fn damage_heals_unasked() {
    let damages: [fn(Vec<u8>) -> Vec<u8>; 4] = [
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        |bytes| bytes.iter().map(|byte| byte.wrapping_mul(31) ^ 0x5a).collect(),
        |bytes| bytes.iter().enumerate().map(|(place, &byte)| if place < 200 { byte } else { 0 }).collect(),
        |mut bytes| {
            while let Some(place) = bytes.windows(6).position(|window| window == b"by_app") {
                bytes[place + 5] = b'e';
            }
            bytes
        },
    ];
    for project in [shop().indexed(), large_shop().indexed()] {
        let expected = project.run(&["export", "--format", "jsonl"]).ok();
        for (damage, ending) in damages.into_iter().flat_map(|damage| [(damage, ".layer"), (damage, ".db")]) {
            let spoil = || {
                stored(&project, ending)
                    .iter()
                    .for_each(|file| fs::write(file, damage(fs::read(file).unwrap())).unwrap())
            };
            spoil();
            assert_eq!(callers(&project), "app");
            spoil();
            assert!(project.run(&["export", "--format", "jsonl"]).ok() == expected);
            assert_eq!(project.run(&["callers", "round_cents"]).stderr, "", "it was healed only in memory");
        }
    }
}

#[test]
fn a_kill_at_any_moment_leaves_a_whole_index_and_no_litter() {
    let project = large_shop().indexed();
    for milliseconds in [0, 2, 4, 7, 10, 15, 20, 30] {
        project.write("app.py", caller(&format!("by_{milliseconds}")));
        let mut rebuild = crate::harness::spawn_piped(&mut project.command(&["index"]));
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        rebuild.kill().unwrap();
        rebuild.wait().unwrap();
        assert_eq!(callers(&project), milliseconds.to_string());
    }
    project.write(".codegraph/new-left.tmp", "half a snapshot");
    project.run(&["index"]).ok();
    assert_eq!((stored(&project, ".layer").len(), stored(&project, ".tmp").len()), (1, 0));
}

#[test]
fn nothing_stays_that_jest_would_take_for_its_snapshot() {
    let project = large_shop().indexed();
    let layer = stored(&project, ".layer").remove(0);
    std::fs::rename(&layer, layer.with_extension("snap")).unwrap();
    project.run(&["callers", "round_cents"]).ok();
    assert_eq!((stored(&project, ".layer").len(), stored(&project, ".snap").len()), (1, 0));
}

#[cfg(unix)]
#[test]
fn a_full_disk_fails_a_rebuild_but_not_an_answer() {
    let project = large_shop().indexed();
    let on_full_disk = |arguments: &str| {
        let mut shell = Command::new("sh");
        let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {arguments}");
        Outcome::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_codegraph")]).current_dir(&project.root), "")
    };
    let before = stored(&project, ".layer");
    project.write("app.py", caller("by_later"));
    assert_has(&on_full_disk("index").fails(), "cannot store the index");
    assert_eq!(callers_in(&on_full_disk("callers round_cents").ok()), "later");
    assert_eq!(callers(&project), "later");
    assert!(stored(&project, ".layer").contains(&before[0]), "the old index was lost");
}

/// A file in the folder's place stops even the superuser from writing there.
#[test]
fn a_project_that_cannot_hold_an_index_is_answered_from_memory() {
    let project = large_shop();
    project.write(".codegraph", "");
    assert_eq!(callers(&project), "app");
    assert_has(&project.run(&["init"]).fails(), ".codegraph");
}

#[test]
fn an_index_that_was_copied_in_is_rebuilt() {
    let (original, copy) = (shop().indexed(), shop());
    copy.write(".codegraph/codegraph.db", fs::read(original.root.join(".codegraph/codegraph.db")).unwrap());
    let is_built =
        |project: &Project| codegraph_workspace::Workspace::open(&project.root, Default::default()).unwrap().is_built();
    assert!(is_built(&original) && !is_built(&copy));
    assert_eq!(callers(&copy), "app");
    assert!(is_built(&copy));
}

#[test]
fn the_npm_tools_database_is_moved_aside() {
    let project = shop();
    let theirs = [&b"SQLite format 3\0"[..], &[0; 4080]].concat();
    project.write(".codegraph/codegraph.db", &theirs);
    project.write(".codegraph/codegraph.db-wal", "their log");
    assert_eq!(callers(&project), "app");
    assert_eq!(fs::read(project.root.join(".codegraph/codegraph.npm.db")).unwrap(), theirs);
    assert_eq!(fs::read(project.root.join(".codegraph/codegraph.npm.db-wal")).unwrap(), b"their log");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    for link in [".codegraph", ".codegraph/codegraph.db", ".codegraph/codegraph.db-journal", ".codegraph/lock"] {
        let project = large_shop();
        let outside = project.root.with_file_name("outside");
        fs::create_dir(&outside).unwrap();
        fs::create_dir_all(project.root.join(link).parent().unwrap()).unwrap();
        let target = if link == ".codegraph" { outside.clone() } else { outside.join("file") };
        std::os::unix::fs::symlink(target, project.root.join(link)).unwrap();

        assert_has(&project.run(&["init"]).fails(), "is a link");
        assert_eq!(callers(&project), "app");
        assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn odd_files_are_named_and_stop_nothing() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};

    let project = shop();
    project.write("../outside.py", caller("by_outside"));
    project.write("big.py", "x = 1\n".repeat(200_000));
    symlink("../outside.py", project.root.join("link.py")).unwrap();
    symlink(".", project.root.join("loop")).unwrap();
    fs::write(project.root.join(std::ffi::OsStr::from_bytes(b"caf\xe9.py")), "").unwrap();
    assert!(
        Command::new("mkfifo").args(["pipe.py", ".gitignore"]).current_dir(&project.root).status().unwrap().success()
    );

    assert_eq!(callers(&project), "app");
    let status = project.run(&["status"]).ok();
    for (file, reason) in [
        ("big.py", "larger than the limit"),
        ("link.py", "symbolic link"),
        ("caf\u{fffd}.py", "not valid Unicode"),
        ("pipe.py", "not a regular file"),
        (".gitignore", "cannot be read"),
    ] {
        assert_has(&status, file);
        assert_has(&status, reason);
    }
}

#[test]
fn the_home_folder_and_those_above_it_are_refused() {
    let project = shop();
    for home in [project.root.clone(), project.root.join("lib")] {
        for arguments in [&["init"][..], &["callers", "round_cents"]] {
            assert_has(&Outcome::of(project.command(arguments).env("HOME", &home), "").fails(), "home folder");
        }
    }
    assert!(!project.root.join(".codegraph").exists());
    Outcome::of(project.command(&["init", "--force"]).env("HOME", &project.root), "").ok();
}
