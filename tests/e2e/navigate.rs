//! Questions about a place in a file, and compilers' indexes. `tests/lsp.spec.ts` asks the same through an editor's client.

use std::fs;

use crate::harness::{Project, assert_has, fixtures};

const TILL: &str = "\
class Till:
    def settle(self, amount, tip):
        \"\"\"Takes the money.\"\"\"
def tills() -> list[Till]: ...
def pay(thing):
    till = tills()[0]
    till.settle(len([1, 2]), 3)
    thing.settle(till)
";

#[test]
fn a_place_has_a_definition_references_a_signature_and_a_type() {
    let project = Project::new(&[("till.py", TILL)]).indexed();
    let ask = |tool, line, column| project.run(&[tool, "till.py", line, column]).ok();
    assert_has(&ask("definition", "7", "11"), "1 definition, certain:\ntill.py:2:8  def settle(");
    assert_has(&ask("definition", "8", "11"), "1 definition, possible:");
    assert_has(&ask("definition", "8", "18"), "till.py:6:4");
    assert_has(&ask("definition", "7", "17"), "`len` is from outside the project");
    assert_has(
        &ask("references", "2", "8"),
        "certain:\ntill.py:7:9  till.settle(len([1, 2]), 3)\n1 reference, possible:\ntill.py:8:10",
    );
    assert_has(&ask("references", "6", "4"), "2 references");
    assert_has(
        &ask("signature", "7", "29"),
        "def settle(self, amount, tip)\n  Takes the money.\nThe place is in argument 2.",
    );
    assert_has(&ask("type", "6", "12"), "list<Till>\n  Till till.py:1");
    assert_eq!([ask("type", "6", "4"), ask("type", "8", "18")], ["Till\n  Till till.py:1\n"; 2]);
    assert_has(&ask("type", "8", "5"), "No type of `thing` is known");
    assert_has(&project.run(&["definition", "till.py", "99", "0"]).fails(), "from 1 to 8");
}

/// The fixture with the index that rust-analyzer 1.95.0 made of it, which must be the newer.
fn with_compilers_index() -> Project {
    let project = Project::fixture("scip");
    project.write("index.scip", fs::read(fixtures().join("scip/index.scip")).unwrap());
    project
}

#[test]
fn a_compilers_edges_stand_until_their_file_changes() {
    let project = with_compilers_index();
    let callers = || project.run(&["callers", "Till.settle"]).ok();
    assert_has(&callers(), "1 possible");
    assert_has(&project.run(&["enrich"]).ok(), "1 possible references settled");
    assert_has(&callers(), "1 certain");
    assert!(!project.run(&["callers", "Door.settle"]).ok().contains("1 possible"));
    assert_has(&project.run(&["rename", "Till.settle", "pay"]).ok(), "till.pay()");

    let edit =
        |path: &str| project.write(path, format!("// New.\n{}", fs::read_to_string(project.root.join(path)).unwrap()));
    edit("src/till.rs");
    assert_has(&callers(), "1 certain");
    edit("src/lib.rs");
    assert_has(&callers(), "1 possible");
    assert_has(&project.run(&["enrich"]).fails(), "has changed since");
}

#[test]
fn an_exported_index_is_read_back_and_other_files_are_refused() {
    let project = with_compilers_index();
    project.run(&["enrich"]).ok();
    project.run(&["export", "--format", "scip", "--output", "ours.scip"]).ok();
    project.run(&["index"]).ok();
    assert_has(
        &project.run(&["enrich", "ours.scip"]).ok(),
        "1 possible references settled, 0 found to leave the project",
    );
    assert_has(&project.run(&["enrich", "Cargo.toml"]).fails(), "not a SCIP index");
    assert_has(&project.run(&["enrich", "missing.scip"]).fails(), "--run");
    let without_path = crate::harness::Outcome::of(project.command(&["enrich", "--run", "go"]).env("PATH", ""), "");
    assert_has(&without_path.fails(), "cannot run scip-go");
}
