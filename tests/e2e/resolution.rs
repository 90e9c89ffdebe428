//! Checks the edges that the comments in `fixtures/` state. `fixtures/README.md` explains them.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::harness::{Project, fixtures};

const COMMENTS: [&str; 6] = ["// => ", "# => ", " -- => ", "% => ", " ' => ", "*> => "];

struct Graph {
    nodes: HashMap<String, Value>,
    rows: Vec<Value>,
}

fn text<'a>(row: &'a Value, key: &str) -> &'a str {
    row[key].as_str().unwrap_or_default()
}

impl Graph {
    fn of(project: &Project) -> Self {
        let export = project.run(&["export", "--format", "jsonl"]).ok();
        let rows = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let (nodes, rows): (Vec<Value>, Vec<Value>) = rows.partition(|row| row["type"] == "node");
        Self { nodes: nodes.into_iter().map(|node| (text(&node, "id").to_owned(), node)).collect(), rows }
    }

    fn node(&self, name: &str) -> &Value {
        self.nodes.values().find(|node| node["qualifiedName"] == name).unwrap_or_else(|| panic!("no {name}"))
    }

    /// What differs between a line's edges and its comment.
    fn mismatches(&self, path: &str, line: usize, stated: &str) -> Vec<String> {
        let items: Vec<(&str, &str)> = stated.split(", ").filter(|item| *item != "-").map(kind_and_target).collect();
        let kinds: BTreeSet<&str> = items.iter().map(|item| item.0).chain(["calls", "possible"]).collect();
        let (mut unmatched, mut faults) = (items.clone(), Vec::new());
        for row in self.rows.iter().filter(|row| row["line"] == line) {
            let (source, target) = (&self.nodes[text(row, "source")], self.nodes.get(text(row, "target")));
            let kind = match (text(row, "kind"), target) {
                ("calls" | "instantiates", None) => "possible",
                ("instantiates", _) => "calls",
                (kind, _) => kind,
            };
            // An implicit `implements` edge is placed at the interface.
            let is_here = source["filePath"] == path
                || kind == "implements" && target.is_some_and(|node| node["filePath"] == path);
            if !is_here || !kinds.contains(kind) {
                continue;
            }
            let fits = |item: &(&str, &str)| {
                item.0 == kind && target.map_or(row["name"] == item.1, |node| names(item.1, node))
            };
            unmatched.retain(|item| !fits(item));
            if !items.iter().any(fits) {
                let name = target
                    .map_or(text(row, "name").to_owned(), |node| format!("{} {}", node["filePath"], node["signature"]));
                faults.push(format!("{path}:{line} has {kind} {name}"));
            }
        }
        faults.extend(unmatched.iter().map(|(kind, target)| format!("{path}:{line} lacks {kind} {target}")));
        faults
    }
}

fn kind_and_target(item: &str) -> (&str, &str) {
    match item.split_once(' ') {
        Some(pair @ ("extends" | "implements" | "overrides" | "decorates" | "references", _)) => pair,
        _ => item.strip_prefix('?').map_or(("calls", item), |name| ("possible", name)),
    }
}

fn names(item: &str, node: &Value) -> bool {
    let (item, parameters) = item.split_at(item.find('(').unwrap_or(item.len()));
    let (file, name) =
        item.split_once(':').filter(|(file, name)| file.contains('.') && !name.starts_with(':')).unwrap_or(("", item));
    node["qualifiedName"] == name
        && text(node, "filePath").ends_with(file)
        && text(node, "signature").contains(parameters)
}

fn in_markup(line: &str) -> Option<(&str, &str)> {
    line.strip_suffix(" -->")?.split_once("<!-- => ")
}

#[test]
fn every_fixture_resolves_as_its_comments_say() {
    let (mut faults, mut checked) = (Vec::new(), 0);
    for folder in std::fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir())
    {
        let graph = Graph::of(&Project::fixture(folder.file_name().unwrap().to_str().unwrap()).indexed());
        for path in graph.nodes.values().filter(|node| node["kind"] == "file").map(|node| text(node, "filePath")) {
            for (index, line) in std::fs::read_to_string(folder.join(path)).unwrap().lines().enumerate() {
                if let Some((_, stated)) = COMMENTS.iter().find_map(|mark| line.split_once(mark)).or(in_markup(line)) {
                    faults.extend(graph.mismatches(path, index + 1, stated));
                    checked += 1;
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(checked > 100, "only {checked} lines were checked");
}

#[test]
fn definitions_have_their_kind_signature_and_doc() {
    for (fixture, name, kind, signature, doc) in [
        ("python", "round_cents", "function", "def round_cents(amount)", "Rounds to whole cents."),
        ("python", "Ledger::newest", "property", "def newest(self) -> \"Optional[Entry]\"", ""),
        ("typescript", "Shape", "interface", "interface Shape", "Something with an area."),
        ("javascript", "Depot::dispatch", "method", "Depot.prototype.dispatch = function ()", ""),
        ("go", "First", "function", "func First[T any](items []T) T", ""),
        ("rust", "Drive::Sprung", "enum_member", "Sprung", ""),
        ("csharp", "Item", "class", "public class Item(string name) : IPriced", "Something on a shelf."),
        ("csharp", "IDoor::Shut", "method", "void Shut()", ""),
        ("php", "Item", "class", "class Item extends Thing implements Priced", "Something on a shelf."),
        ("ruby", "Shop::Item::crate", "property", "attr_reader :crate", ""),
        ("swift", "Item", "class", "class Item", "Something on a shelf."),
        ("objc", "Size", "enum", "typedef NS_ENUM(NSInteger, Size)", ""),
        ("kotlin", "Crate::price", "method", "fun price()", ""),
        ("dart", "Item::make", "method", "factory Item.make()", ""),
        ("lua", "Item::new", "function", "function Item.new()", "Makes something for a shelf."),
        ("zig", "Item", "struct", "const Item = struct", "Something on a shelf."),
        ("solidity", "Shop", "class", "contract Shop is Left, Right", "Sells what is in stock."),
        ("powershell", "Get-Price", "function", "function global:Get-Price { 1 }", ""),
        ("bash", "version", "function", "version()", ""),
        ("java", "Banner", "class", "public class Banner extends Sheet implements Printable", "Draws text."),
        ("java", "Banner::print", "method", "public void print()", ""),
        ("c", "regulate", "function", "int regulate(int level)", ""),
        ("cpp", "paint::Brush::width_", "field", "int width_ GUARDED_BY(lock_)", ""),
    ] {
        let graph = Graph::of(&Project::fixture(fixture).indexed());
        let node = graph.node(name);
        assert_eq!([text(node, "kind"), text(node, "signature"), text(node, "docstring")], [kind, signature, doc]);
    }
}

#[test]
fn only_an_unwritten_type_makes_an_edge_inferred() {
    let source = "class A:\n    def go(self): ...\ndef make(): return A()\ndef f(a: A):\n    a.go()\n    make().go()\n";
    let graph = Graph::of(&Project::new(&[("a.py", source)]).indexed());
    let method = &graph.node("A::go")["id"];
    let calls = graph.rows.iter().filter(|row| row["kind"] == "calls" && row["target"] == *method);
    assert_eq!(calls.map(|row| text(row, "confidence")).collect::<Vec<_>>(), ["exact", "inferred"]);
}

#[test]
fn code_that_runs_in_circles_or_very_deep_is_indexed() {
    let lines = |line: &dyn Fn(usize) -> String| (0..700).map(line).collect::<Vec<_>>().join("\n");
    let files = [
        ("chain.py", format!("x = (a{})", "\n.b()".repeat(2000))),
        ("variables.py", lines(&|n| format!("a{n} = a{}\na{n}.x()", n + 1))),
        ("bases.py", lines(&|n| format!("class A{n}(A{}, A{}):\n def f(s): s.g()", n + 1, (n + 2) % 700))),
        ("aliases.ts", "type A<T> = B<[T, T]>; type B<T> = A<T | T[]>; let a: A<1>; a.b();".to_owned()),
        ("globs.rs", lines(&|n| format!("mod m{n} {{ pub use super::m{}::*; fn f() {{ g() }} }}", (n + 1) % 700))),
        (
            "deref.rs",
            "struct A<T>(T); impl<T> Deref for A<T> { type Target = A<A<T>>; } fn f(a: A<u8>) { a.x() }".to_owned(),
        ),
        ("macros.rs", format!("fn f() {{ {}{} }}", "m!(g(\n".repeat(300), "))\n".repeat(300))),
        ("Nest.java", format!("{}{}", "class A {\n".repeat(700), "}\n".repeat(700))),
        ("groups.c", format!("{}int x;\n{}", "#if A\n".repeat(700), "#endif\n".repeat(700))),
        ("fine.py", "def fine(): pass\nfine()".to_owned()),
    ];
    let files: Vec<(&str, &str)> = files.iter().map(|(path, text)| (*path, text.as_str())).collect();
    let graph = Graph::of(&Project::new(&files).indexed());
    assert_eq!(graph.nodes.values().filter(|node| node["kind"] == "file").count(), files.len());
    assert_eq!(graph.mismatches("fine.py", 2, "fine"), [""; 0]);
}

#[test]
fn line_ends_and_encodings_do_not_change_the_graph() {
    let graph_of = |path: &str, bytes: Vec<u8>| {
        let project = Project::new(&[]);
        project.write(path, bytes);
        let graph = Graph::of(&project.indexed());
        let nodes = graph
            .nodes
            .values()
            .map(|node| ["id", "signature", "docstring", "endLine"].map(|key| node[key].to_string()));
        (nodes.collect::<BTreeSet<_>>(), graph.rows)
    };
    for path in ["c/drivers/motor.c", "c/tools/limits.h", "python/src/shop/ledger.py", "rust/parts/src/spring.rs"] {
        let source = std::fs::read_to_string(fixtures().join(path)).unwrap();
        let utf16 = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let clean = graph_of(path, source.clone().into());
        for saved in [source.replace('\n', "\r\n").into(), source.replace('\n', "\r").into(), utf16] {
            assert_eq!(graph_of(path, saved), clean, "{path}");
        }
    }
}

#[test]
fn each_app_resolves_an_alias_through_its_own_configuration() {
    let config = |library: &str| format!(r#"{{ "compilerOptions": {{ "paths": {{ "money": ["../{library}"] }} }} }}"#);
    let (user, library) = ("import { price } from 'money';\nprice();", "export function price() {}");
    let project = Project::new(&[
        ("shop/tsconfig.json", &config("euro")),
        ("admin/tsconfig.json", &config("dollar")),
        ("shop/a.ts", user),
        ("admin/a.ts", user),
        ("euro.ts", library),
        ("dollar.ts", library),
    ]);
    let graph = Graph::of(&project.indexed());
    assert_eq!(graph.mismatches("shop/a.ts", 2, "euro.ts:price"), [""; 0]);
    assert_eq!(graph.mismatches("admin/a.ts", 2, "dollar.ts:price"), [""; 0]);
}

#[test]
fn a_syntax_error_costs_only_its_own_statement() {
    let project = Project::new(&[
        ("a.py", "def first(): pass\ndef broken():\n    sum = = 1\ndef last(): first()\n"),
        ("a.ts", "function first() {}\nfunction broken() {\n  let sum = ; }\nfunction last() { first(); }\n"),
    ]);
    let graph = Graph::of(&project.indexed());
    assert_eq!(graph.mismatches("a.py", 4, "a.py:first"), [""; 0]);
    assert_eq!(graph.mismatches("a.ts", 4, "a.ts:first"), [""; 0]);
}

#[test]
fn a_name_with_marks_in_it_can_be_asked_for() {
    let apple = Project::fixture("objc").indexed();
    for name in ["Item.tagWithText:loud:", "[Item tagWithText:loud:]", "tagWithText", "Item.tagWithText"] {
        assert!(apple.run(&["callers", name]).ok().contains("Till.swift:3"), "{name}");
    }
    let ruby = Project::new(&[("cart.rb", "class Cart\n  def save! = nil\n  def close = save!\nend\n")]);
    assert!(ruby.run(&["callers", "Cart#save!"]).ok().contains("cart.rb:3"));
}

#[test]
fn a_call_on_a_value_of_two_types_counts_once() {
    let source =
        "class A { m() {} }\nclass B { m() {} }\nfunction f(a: A, b: B, c: A | B) {\n  a.m();\n  b.m();\n  c.m();\n}\n";
    let answer = Project::new(&[("a.ts", source)]).indexed().run(&["callers", "A.m"]).ok();
    assert!(answer.contains("3 calls"), "{answer}");
}

#[test]
fn callers_name_a_manifest_that_cannot_be_read() {
    let project = Project::new(&[("tsconfig.json", "{\"compilerOptions\": {"), ("a.ts", "export function f() {}\n")]);
    let answer = project.indexed().run(&["callers", "f"]).ok();
    assert!(answer.contains("tsconfig.json"), "{answer}");
}
