//! The commands, flags and JSON keys of CodeGraph 1.6.1 from npm, which scripts and plugins rely on.

use serde_json::Value;

use crate::harness::{Project, SHOP, assert_has};

const NODE: &str =
    "id kind name qualifiedName filePath language startLine endLine visibility isExported isAsync isStatic";
const EDGE: &str = "source target kind metadata line column provenance";
const BRIEF: &str = "name kind filePath startLine";
const DEFINITION: &str = "name kind filePath startLine id qualifiedName language";
const HEAD: &str = "symbol targets ambiguous aggregation filteredOut";

/// Each command, and the keys at some places of its JSON.
const SHAPES: &[(&str, &[(&str, &str)])] = &[
    (
        "query round -l 5 -k function -j",
        &[("/0", "node score"), ("/0/node", NODE), ("/0/node", "startColumn endColumn isAbstract updatedAt signature")],
    ),
    (
        "callers round_cents -f money.py -l 5 -j",
        &[
            ("", HEAD),
            ("", "file callers total limit truncated definitions"),
            ("/targets/0", DEFINITION),
            ("/callers/0", BRIEF),
            ("/callers/0", "relationships"),
            ("/definitions/0", "definition roots callers edges total limit truncated"),
            ("/definitions/0/callers/0", "id relationships"),
            ("/definitions/0/edges/0", EDGE),
            ("/definitions/0/edges/0/metadata", "confidence resolvedBy refName"),
        ],
    ),
    (
        "callees checkout --file app.py --limit 5 --json",
        &[
            ("", HEAD),
            ("", "callees total limit truncated definitions"),
            ("/callees/0", BRIEF),
            ("/definitions/0", "definition roots callees edges total limit truncated"),
        ],
    ),
    ("callers nothing_of_that_name -j", &[("", HEAD), ("", "note callers")]),
    (
        "impact round_cents -f money.py -d 3 -j",
        &[
            ("", HEAD),
            ("", "depth nodeCount edgeCount affected definitions"),
            ("/affected/0", BRIEF),
            ("/definitions/0", "definition roots nodeCount edgeCount affected edges"),
            ("/definitions/0/definition", DEFINITION),
            ("/definitions/0/affected/0", "id"),
        ],
    ),
    ("affected lib/money.py -d 3 -f test_* -j", &[("", "changedFiles affectedTests totalDependentsTraversed")]),
    ("files --filter lib --pattern *.py -j", &[("/0", "path language nodeCount size")]),
    (
        "status . -j",
        &[
            ("", "initialized version projectPath indexPath lastIndexed fileCount nodeCount edgeCount dbSizeBytes"),
            ("", "walSizeBytes backend journalMode nodesByKind languages worktreeMismatch"),
            ("/pendingChanges", "added modified removed"),
            ("/index", "builtWithVersion builtWithExtractionVersion currentExtractionVersion reindexRecommended state"),
            ("/index", "pendingRefs"),
        ],
    ),
    (
        "context round the cents at checkout -f json -n 5 -p .",
        &[
            ("", "query summary entryPoints nodes edges codeBlocks relatedFiles"),
            ("/entryPoints/0", NODE),
            ("/nodes/0", NODE),
            ("/edges/0", EDGE),
            ("/codeBlocks/0", "filePath startLine endLine language content nodeName nodeKind"),
            ("/stats", "nodeCount edgeCount fileCount codeBlockCount totalCodeSize"),
        ],
    ),
];

/// Each command, in an order in which they work, and a part of what it prints.
const COMMANDS: &[(&str, &str)] = &[
    ("status", "not indexed"),
    ("init . -i -f -v -y", "Indexed 3 files"),
    ("index . -f -v", "Indexed 3 files"),
    ("sync .", "up to date"),
    ("query kind:function path:lib lang:python name:round", "round_cents"),
    ("explore how does checkout round -p . --max-files 2", "return round_cents(x)"),
    ("context round cents --format markdown --no-code", "lib/money.py"),
    ("node round_cents -p . -f money.py", "round(x, 2)"),
    ("node --file app.py --offset 3 --limit 1", "def checkout"),
    ("node -f app.py --symbols-only", "checkout"),
    ("files --format tree --max-depth 1", "lib"),
    ("files --format flat --no-metadata", "lib/money.py"),
    ("files --format grouped", "python"),
    ("affected --stdin -q", "test_app.py\n"),
    ("unlock .", "nothing to unlock"),
    ("daemon", "no daemon"),
    ("daemons", "no daemon"),
    ("telemetry off", "no telemetry"),
    ("upgrade 2.0.0 --check -f", "never updates itself"),
    ("help callers", "--limit"),
    ("--no-color version", "."),
    ("uninit . -f", "Removed"),
];

fn shop() -> Project {
    let project = Project::new(SHOP);
    project.write("test_app.py", "from app import checkout\n\ndef test_it():\n    checkout(1)\n");
    project
}

#[track_caller]
fn assert_keys(answer: &Value, place: &str, keys: &str) {
    for key in keys.split(' ') {
        assert!(answer.pointer(&format!("{place}/{key}")).is_some(), "no {place}/{key} in {answer:#}");
    }
}

#[test]
fn json_has_every_key() {
    let project = shop();
    assert_keys(&project.run(&["status", "-j"]).json(), "", "initialized version projectPath indexPath lastIndexed");
    for (command, places) in SHAPES {
        let answer = project.run(&Vec::from_iter(command.split(' '))).json();
        places.iter().for_each(|(place, keys)| assert_keys(&answer, place, keys));
    }
}

#[test]
fn every_command_takes_its_flags() {
    let project = shop();
    for (command, part) in COMMANDS {
        assert_has(&project.pipe(&Vec::from_iter(command.split(' ')), "lib/money.py\n").ok(), part);
    }
    assert_has(&project.run(&["context", "x", "--format", "yaml"]).fails(), "markdown");
    assert_has(&project.run(&[]).ok(), "Usage:");
}
