//! Routes, and the answers that lead through them and across languages.

use crate::harness::{Project, fixtures};

fn listing(project: &Project, arguments: &[&str]) -> String {
    let found = project.run(&[&["routes", "--json"], arguments].concat()).json();
    let line = |route: &serde_json::Value| {
        let handler = route["handler"]["qualifiedName"].as_str().unwrap_or("-");
        format!("{} {} {handler}\n", route["method"].as_str().unwrap(), route["path"].as_str().unwrap())
    };
    found["routes"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn every_framework_gives_the_routes_that_its_fixture_lists() {
    let expected = std::fs::read_to_string(fixtures().join("routes/expected.txt")).unwrap();
    assert_eq!(listing(&Project::fixture("routes").indexed(), &["--tests"]), expected);
}

#[test]
fn a_url_finds_its_route_and_a_handler_shows_its_url() {
    let project = Project::fixture("routes").indexed();
    assert_eq!(listing(&project, &["https://host/shop/orders/7?x=1"]), "GET /shop/orders/:id show\n");
    assert_eq!(listing(&project, &["/shop", "--method", "delete"]), "DELETE /shop/orders clear\n");
    assert!(project.run(&["callers", "punch"]).ok().contains("GET|POST /kiosk/fares/<code>"));
    assert!(project.run(&["callers", "GET /shop/orders/:id"]).ok().contains("loadOrder"));
}

#[test]
fn flows_and_impact_follow_a_request_into_another_language() {
    let project = Project::fixture("routes").indexed();
    assert!(project.run(&["impact", "ward"]).ok().contains("admit"));
    assert!(project.run(&["path", "admit", "ring"]).ok().contains("POST /shop/orders"));
}

#[test]
fn an_edit_of_a_prefix_or_a_manifest_moves_the_routes_of_other_files() {
    let server = |prefix| format!("const app = require('express')();\napp.use('{prefix}', require('./users'));\n");
    let users = "const router = require('express').Router();\nrouter.get('/:id', () => {});\nmodule.exports = router;";
    let page = "export default function Home() {}";
    let project = Project::new(&[("app.js", &server("/v1")), ("users.js", users), ("pages/home.js", page)]).indexed();
    assert_eq!(listing(&project, &[]), "GET /v1/:id -\n");
    project.write("app.js", server("/v2"));
    project.write("package.json", r#"{ "dependencies": { "next": "15" } }"#);
    assert_eq!(listing(&project, &[]), "PAGE /home Home\nGET /v2/:id -\n");
    project.write("package.json", "{}");
    assert_eq!(listing(&project, &[]), "GET /v2/:id -\n");
}

#[test]
fn routers_that_mount_each_other_or_nest_without_end_are_indexed() {
    let circle = "const a = Router(), b = Router();\na.use('/b', b);\nb.use('/a', a);\na.get('/x', () => {});";
    let doubling: String = (0..200).map(|n| format!("l{} = [l{n}, l{n}] + [l{n}]\n", n + 1)).collect();
    let urls = format!("from django.urls import path\nl0 = path('x', print)\n{doubling}path('y', l200)\n");
    let markup = format!("{}{}", "<A>{#each a as b}\n".repeat(3000), "{'\n".repeat(3000));
    let nested =
        format!("Rails.application.routes.draw do\n{}{}", "resources :a, :b do\n".repeat(40), "end\n".repeat(41));
    let project =
        Project::new(&[("a.js", circle), ("routes.rb", &nested), ("urls.py", &urls), ("Deep.svelte", &markup)])
            .indexed();
    assert!(listing(&project, &["--file", "a.js"]).contains("/x -"));
}

#[test]
fn one_answer_crosses_from_python_into_rust() {
    let answer = Project::fixture("bridges").indexed().run(&["path", "work", "lib.rs:count"]).ok();
    assert!(answer.contains("loom/use.py") && answer.contains("engine/src/lib.rs"), "{answer}");
}

#[test]
fn impact_crosses_from_rust_to_c_and_from_c_to_python() {
    let project = Project::fixture("bridges").indexed();
    assert!(project.run(&["impact", "lib.rs:dry"]).ok().contains("rinse"));
    assert!(project.run(&["impact", "wring_out"]).ok().contains("loom/use.py"));
}

#[test]
fn line_ends_and_encodings_change_no_route_and_no_edge() {
    let graph = |project: &Project| -> Vec<String> {
        let export = project.run(&["export", "--format", "jsonl"]).ok();
        let rows = export.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        rows.map(|row| ["name", "startLine", "source", "target", "line"].map(|key| row[key].to_string()).join(" "))
            .collect()
    };
    for fixture in ["routes", "embedded", "bridges"] {
        let project = Project::fixture(fixture).indexed();
        let clean = graph(&project);
        for file in project.run(&["files", "--json"]).json().as_array().unwrap() {
            let path = file["path"].as_str().unwrap();
            let text = std::fs::read_to_string(project.root.join(path)).unwrap().replace('\n', "\r\n");
            project
                .write(path, format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        }
        assert_eq!(graph(&project), clean, "{fixture}");
    }
}

#[test]
fn irregular_nouns_hosts_and_lists_of_paths_give_the_right_paths() {
    let express =
        "import express from 'express';\nconst app = express();\nfunction show() {}\napp.get(['/a', '/b'], show);\n";
    let go = "package main\nimport \"net/http\"\nfunc hook() {}\nfunc main() { http.HandleFunc(\"POST example.com/hook\", hook) }\n";
    let rails = "Rails.application.routes.draw do\n  resources :people, only: [] do\n    resources :notes, only: :index\n  end\nend\n";
    let project = Project::new(&[("app.js", express), ("main.go", go), ("config/routes.rb", rails)]).indexed();
    assert_eq!(listing(&project, &["http://localhost/a?x=1"]), "GET /a show\n");
    assert_eq!(listing(&project, &["hook"]), "POST /hook hook\n");
    assert_eq!(listing(&project, &["notes"]), "GET /people/:person_id/notes -\n");
}
