use serde_json::json;

use super::{assert_lacks, variants};
use crate::harness::{Outcome, Project, assert_has};

const REGISTRY: &str = r#"
[project.core]
root = "../../../project"
[project."café"]
root = "~/../café"
[project.alone]
root = "../../../alone"

[cluster.shop]
projects = ["core", "Café"]
"#;

const PLACE: &str = "../home/.config/codegraph/projects.toml";

/// The project publishes a package in each of four languages, and the one beside it uses them.
fn cluster() -> Project {
    let project = Project::new(&[
        ("src/money/__init__.py", "def round_cents(x):\n    return x\n"),
        ("package.json", r#"{ "name": "@shop/money", "main": "dist/index.js" }"#),
        ("src/index.ts", "export function formatCents(x: number) {}\n"),
        ("Cargo.toml", "[package]\nname = \"shop-money\"\n"),
        ("src/lib.rs", "pub fn add_cents() {}\n"),
        ("go.mod", "module example.test/money\n"),
        ("tax/tax.go", "package tax\n\nfunc Levy() {}\n"),
        ("../café/till.py", "from money import round_cents\ndef settle(): round_cents(1)\ndef close(): settle()\n"),
        ("../café/decoy.py", "from decimal import round_cents\ndef decoy(): round_cents(1)\n"),
        ("../café/page.ts", "import { formatCents } from '@shop/money';\nfunction show() { formatCents(1); }\n"),
        ("../café/Cargo.toml", "[package]\nname = \"cafe\"\n"),
        ("../café/src/main.rs", "fn main() { shop_money::add_cents(); }\n"),
        ("../café/go.mod", "module example.test/cafe\n"),
        ("../café/main.go", "package main\n\nimport \"example.test/money/tax\"\n\nfunc main() { tax.Levy() }\n"),
        ("../alone/use.py", "from money import round_cents\ndef stranger(): round_cents(1)\n"),
    ]);
    project.write(PLACE, REGISTRY);
    project.indexed()
}

#[test]
fn imports_resolve_across_a_cluster_through_package_names() {
    let project = cluster();
    let crossings = project.run(&["cross-project"]).ok();
    for line in [
        "round_cents core/src/money/__init__.py:1, at café/till.py:1, café/till.py:2",
        "formatCents core/src/index.ts:1, at café/page.ts:1, café/page.ts:2",
        "add_cents core/src/lib.rs:1, at café/src/main.rs:1",
        "Levy core/tax/tax.go:3, at café/main.go:5",
    ] {
        assert_has(&crossings, line);
    }
    ["decoy", "alone"].iter().for_each(|name| assert_lacks(&crossings, name));
    let pair = &project.run(&["cross-project", "shop", "--json"]).json()["dependencies"][0];
    assert_eq!((&pair["from"], &pair["to"]), (&json!("café"), &json!("core")));
}

#[test]
fn callers_and_impact_cross_the_border_when_asked_and_stay_fresh() {
    let project = cluster();
    assert_has(&project.run(&["callers", "round_cents"]).ok(), "No callers");
    assert_has(&project.run(&["impact", "round_cents", "--cluster"]).ok(), "café/till.py:3 close");
    let mut server = project.serve();
    let mut callers = || server.tool("callers", json!({ "symbol": "round_cents", "cluster": true }));
    assert_has(&callers(), "def settle(): round_cents(1)");
    project.write("../café/tips.py", "import money\ndef tip(): money.round_cents(2)\n");
    std::fs::remove_file(project.root.join("../café/till.py")).unwrap();
    for answer in [callers(), project.run(&["callers", "round_cents", "--cluster"]).ok()] {
        assert_has(&answer, "café/tips.py");
        assert_lacks(&answer, "settle");
    }
    let alone =
        Outcome::of(project.command(&["callers", "x", "--cluster"]).current_dir(project.root.join("../alone")), "");
    assert_has(&alone.fails(), "is in no cluster");
}

#[test]
fn the_registry_reads_the_same_however_it_is_saved_and_names_its_faults() {
    let project = cluster();
    let expected = project.run(&["projects"]).ok();
    assert_has(&expected, "café, in shop");
    for variant in variants(REGISTRY) {
        project.write(PLACE, variant);
        assert_eq!(project.run(&["projects"]).ok(), expected);
    }
    for (from, to, cause) in [
        ("\"core\",", "\"cor\",", "no project is called that"),
        ("projects =", "members =", "unknown field `members`"),
        ("~/../café", "~/../gone", "gone does not exist"),
        ("~/../café", "../../../project/src", "lies in `core`"),
    ] {
        project.write(PLACE, REGISTRY.replace(from, to));
        assert_has(&project.run(&["cross-project"]).fails(), cause);
    }
}
