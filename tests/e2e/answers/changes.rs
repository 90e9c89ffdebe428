//! `affected` and `diff`.

use std::process::Command;

use serde_json::json;

use super::{names, shop};
use crate::harness::{Outcome, Project, assert_has};

#[test]
fn affected_ranks_tests_and_gives_reasons() {
    let shop = shop();
    assert_has(&shop.run(&["affected", "shop/order.py"]).ok(), "  tests/test_order.py: uses Order");
    assert_has(&shop.run(&["affected", "pay/card.py"]).ok(), "tests/test_cart.py: 3 steps away, via Cart::checkout");
    assert_eq!(shop.run(&["affected", "pay/card.py", "--depth", "2", "--quiet"]).ok(), "");
    let piped = shop.pipe(&["affected", "--stdin", "--quiet"], "./pay/card.py\r\nREADME.md\nshop\\order.py\n");
    assert_eq!(piped.ok(), "tests/test_order.py\ntests/test_cart.py\n");
    assert_eq!(
        shop.run(&["affected", "pay/card.py", "--filter", "shop/t*", "--json"]).json()["affectedTests"],
        json!(["shop/till.py"])
    );
    assert_has(&shop.run(&["affected", "nope.py"]).ok(), "Unknown path `nope.py`");
    assert_eq!(shop.run(&["affected", "--json"]).json()["affectedTests"], json!([]));
}

#[test]
fn a_test_that_loads_code_by_name_is_found() {
    let project = Project::new(&[
        ("commands/purgecache.py", "def handle():\n    pass\n"),
        ("commands/untested.py", "def handle():\n    pass\n"),
        ("tests/test_admin.py", "def test_it():\n    run_command('purgecache')\n"),
    ])
    .indexed();
    assert_has(&project.run(&["affected", "commands/purgecache.py"]).ok(), "tests/test_admin.py: mentions purgecache");
    assert_has(&project.run(&["affected", "commands/untested.py"]).ok(), "No test was found");
}

fn git(project: &Project, arguments: &[&str]) {
    let mut command = Command::new("git");
    command
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
        .args(arguments)
        .current_dir(&project.root);
    Outcome::of(command.env("GIT_CONFIG_GLOBAL", "/dev/null"), "").ok();
}

fn committed_shop() -> Project {
    let shop = shop();
    [&["init", "-b", "main"][..], &["add", "."], &["commit", "-m", "Start"]].iter().for_each(|step| git(&shop, step));
    shop
}

fn replace(project: &Project, path: &str, old: &str, new: &str) {
    project.write(path, std::fs::read_to_string(project.root.join(path)).unwrap().replace(old, new));
}

#[test]
fn diff_starts_from_the_symbols_that_changed() {
    let shop = committed_shop();
    assert_eq!(shop.run(&["diff"]).ok(), "Nothing has changed.\n");
    git(&shop, &["checkout", "-b", "work"]);
    replace(&shop, "shop/till.py", "charge(amount)", "charge(amount + 1)");
    git(&shop, &["commit", "-am", "Add a fee"]);
    shop.write("shop/né w.py", "def fresh():\n    pass\n");
    assert_eq!(names(&shop.run(&["diff", "--json"]).json()["changedSymbols"]), ["fresh"]);

    let found = shop.run(&["diff", "main", "--json"]).json();
    assert_eq!(names(&found["changedSymbols"]), ["Till::settle", "fresh"]);
    assert_eq!(names(&found["dependents"]), ["Cart::checkout"]);
    assert_eq!(found["affectedTests"], json!(["tests/test_cart.py"]));

    replace(&shop, "pay/card.py", "def debit_bank_account", "def withdraw");
    assert_has(&shop.run(&["diff"]).ok(), "No longer defined, but still used: debit_bank_account pay/card.py:6");
    assert_has(&shop.run(&["diff", "nope"]).fails(), "`ref` must be");
}

#[test]
fn diff_takes_a_patch_where_there_is_no_repository() {
    let shop = shop();
    let patch = "--- a/pay/card.py\n+++ b/pay/card.py\n@@ -11 +11 @@\n-        return 1\n+        return 0\n";
    assert_has(&shop.pipe(&["diff", "--stdin"], patch).ok(), "pay/card.py: Gift::charge :10");
    assert_has(&shop.pipe(&["diff", "--stdin"], "hello").fails(), "`patch` is not a unified diff");
}

#[cfg(unix)]
#[test]
fn diff_runs_no_program_that_the_repository_names() {
    let shop = committed_shop();
    shop.write(".gitattributes", "*.py filter=mark diff=mark\n");
    for key in ["filter.mark.clean", "diff.mark.textconv", "diff.external", "core.fsmonitor"] {
        git(&shop, &["config", key, "touch marker; cat"]);
    }
    replace(&shop, "pay/card.py", "return 0", "return 1");
    assert_has(&shop.run(&["diff"]).ok(), "Gift::charge");
    assert!(!shop.root.join("marker").exists());
}
