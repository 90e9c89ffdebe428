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

fn committed(project: Project) -> Project {
    [&["init", "-b", "main"][..], &["add", "."], &["commit", "-m", "Start"]]
        .iter()
        .for_each(|step| git(&project, step));
    project
}

fn replace(project: &Project, path: &str, old: &str, new: &str) {
    project.write(path, std::fs::read_to_string(project.root.join(path)).unwrap().replace(old, new));
}

#[test]
fn diff_starts_from_the_symbols_that_changed() {
    let shop = committed(shop());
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
    let shop = committed(shop());
    shop.write(".gitattributes", "*.py filter=mark diff=mark\n");
    for key in ["filter.mark.clean", "diff.mark.textconv", "diff.external", "core.fsmonitor"] {
        git(&shop, &["config", key, "touch marker; cat"]);
    }
    replace(&shop, "pay/card.py", "return 0", "return 1");
    assert_has(&shop.run(&["diff"]).ok(), "Gift::charge");
    assert!(!shop.root.join("marker").exists());
}

#[test]
fn a_deleted_file_selects_the_tests_of_its_importers() {
    let project = committed(
        Project::new(&[
            ("lib.py", "def total():\n    pass\n"),
            ("app.py", "import lib\n\ndef start():\n    lib.total()\n"),
            ("tests/test_direct.py", "from lib import total\n\ndef test_it():\n    total()\n"),
            ("tests/test_far.py", "from app import start\n\ndef test_it():\n    start()\n"),
            ("tests/test_other.py", "def test_it():\n    lib = 1\n"),
        ])
        .indexed(),
    );
    std::fs::remove_file(project.root.join("lib.py")).unwrap();
    let expected = ["tests/test_direct.py", "tests/test_far.py"];
    assert_eq!(project.pipe(&["affected", "--stdin", "-q"], "lib.py\n").ok(), expected.join("\n") + "\n");
    assert_eq!(project.run(&["diff", "--json"]).json()["affectedTests"], json!(expected));
    assert_has(&project.run(&["diff"]).ok(), "tests/test_direct.py: uses what was removed");
    let unknown = project.run(&["affected", "-q", "lib.md"]);
    assert_has(&unknown.stderr, "warning: Unknown path `lib.md`");
    assert_eq!(unknown.ok(), "");
}

#[test]
fn diff_finds_the_users_of_a_renamed_method_in_any_language() {
    let project = committed(
        Project::new(&[
            ("Box.java", "class Box {\n  public int weigh(int a) {\n    return a;\n  }\n}\n"),
            ("Scale.java", "class Scale {\n  int weigh() { return 1; }\n  int read() { return weigh(); }\n}\n"),
            ("test/CrateTest.java", "class CrateTest {\n  @Test void heavy() { new Box().weigh(1); }\n}\n"),
            ("sum.c", "static int *tally(int a) {\n  return 0;\n}\nint main() { tally(1); }\n"),
            ("door.ts", "export class Door {\n  async unlock(key: string) {\n  }\n}\n"),
            ("hall.ts", "import { Door } from './door';\nnew Door().unlock('a');\n"),
            ("load.js", "var fn = require(first);\nvar join = first.join;\nrequire(second).join();\n"),
        ])
        .indexed(),
    );
    replace(&project, "Box.java", "weigh", "measure");
    replace(&project, "sum.c", "*tally", "*count");
    replace(&project, "door.ts", "unlock", "open");
    project.write("load.js", "var fn = require(third);\nfunction load(list) { list.join(); }\nrequire(second);\n");
    let broken = "still used: tally sum.c:4, unlock hall.ts:2, weigh test/CrateTest.java:2\n";
    let answer = project.run(&["diff"]).ok();
    assert_has(&answer, broken);
    assert_has(&answer, "test/CrateTest.java: uses what was removed");
}

#[test]
fn a_range_must_end_at_the_files_as_they_are() {
    let shop = committed(shop());
    replace(&shop, "pay/card.py", "return 0", "return 1");
    git(&shop, &["commit", "-am", "Charge for gifts"]);
    shop.write("untracked.py", "def fresh():\n    pass\n");
    assert_eq!(names(&shop.run(&["diff", "HEAD~1..main", "--json"]).json()["changedSymbols"]), ["Gift::charge"]);
    replace(&shop, "shop/till.py", "return 1", "return 3");
    assert_has(&shop.run(&["diff", "HEAD~1..HEAD"]).fails(), "the files differ from its end");
}

#[test]
fn a_possible_call_ranks_above_a_distant_test() {
    let shop = shop();
    shop.write("tests/test_zoo.py", "def test_it(thing):\n    thing.charge(1)\n");
    let answer = shop.run(&["affected", "pay/card.py"]).ok();
    assert_has(&answer, "close to the change\n  tests/test_zoo.py: possibly calls Card::charge");
}

#[test]
fn paths_may_be_relative_to_the_working_folder() {
    let shop = shop();
    let run = |arguments: &[&str]| Outcome::of(shop.command(arguments).current_dir(shop.root.join("shop")), "").ok();
    for path in ["order.py", "shop/order.py", "../shop/order.py"] {
        assert_has(&run(&["affected", "-q", path]), "tests/test_order.py");
    }
    assert_has(&run(&["node", "-f", "../pay/card.py"]), "class Gift");
    assert_has(&run(&["deps", "../pay"]), "pay (2 files)");
    assert!(run(&["overview", "."]).starts_with("shop: "));
    assert!(!run(&["files", "."]).contains("card.py"));
}
