use std::fs;

use serde_json::json;

use super::{assert_lacks, variants};
use crate::harness::{Project, SHOP, assert_has};

fn with_handbook() -> Project {
    let project = Project::new(SHOP).indexed();
    project.write("../handbook/refunds.md", "# Refunds\n\nA refund takes a week.\nChargebacks take longer.\n");
    project.write("../handbook/art/refund flow.PNG", vec![7; 5000]);
    project.write("../handbook/talk.mp4", "refund");
    project.write("../handbook/deploy.pem", "refund key");
    project.write("../handbook/.hidden", "refund");
    project.write("docs/日本語.txt", "返金には一週間かかります。\nA refund, in Japanese.\n");
    assert_has(&project.run(&["source", "add", "../handbook"]).ok(), "deploy.pem (it may hold secrets)");
    project.run(&["source", "add", "docs/日本語.txt", "--name", "Japan"]).ok();
    project
}

#[test]
fn text_is_searched_in_full_and_other_files_by_name_and_size() {
    let project = with_handbook();
    let search = |arguments: &[&str]| project.run(&[&["search-sources"], arguments].concat()).ok();
    let all = search(&["refunded"]);
    assert_has(&all, "handbook: refunds.md (text, 59 B)\n1\t# Refunds\n3\tA refund takes a week.");
    assert_has(&all, "art/refund flow.PNG (image, 5.0 kB)");
    assert_has(&all, "Japan: 日本語.txt");
    ["talk.mp4", "deploy.pem", ".hidden"].iter().for_each(|name| assert_lacks(&all, name));
    assert_lacks(&search(&["refund", "--source", "japan"]), "handbook");
    assert_has(&search(&["talk", "--kind", "video"]), "talk.mp4");
    assert_eq!(search(&["--min-kb", "2"]).lines().count(), 1);
    assert_has(&search(&["一週間"]), "1\t返金には一週間かかります。");
    assert_has(&search(&["\"takes a week\""]), "3\tA refund");
    assert_has(&search(&["\"week a takes\""]), "No file");
    assert_has(&search(&["chargebacks zeppelin"]), "No file has all the words");
    assert_has(&search(&["week* NOT (\"x", "path:'"]), "refunds.md");
    let hit = &project.run(&["search-sources", "chargeback", "--json"]).json()["hits"][0];
    assert_eq!(hit["snippets"], json!([{ "line": 4, "parts": ["", "Chargebacks", " take longer."] }]));
    assert_has(&project.run(&["sources", "handbook", "refunds.md", "--offset", "4"]).ok(), "4\tChargebacks");
}

#[test]
fn reindexing_follows_the_files_and_removing_leaves_them() {
    let (project, moved) = (with_handbook(), |project: &Project| project.root.with_file_name("handbook"));
    project.write("../handbook/refunds.md", "Now it takes a day.\n");
    fs::remove_file(moved(&project).join("talk.mp4")).unwrap();
    assert_has(&project.run(&["source", "reindex"]).ok(), "1 gone");
    assert_has(&project.run(&["search-sources", "day"]).ok(), "refunds.md");
    assert_has(&project.run(&["search-sources", "chargebacks"]).ok(), "No file");
    assert_has(&project.run(&["source", "add", "lib", "-n", "handbook"]).fails(), "another source");

    fs::rename(moved(&project), project.root.with_file_name("away")).unwrap();
    assert_has(&project.run(&["source", "reindex"]).fails(), "`handbook` was left as it is");
    assert_has(&project.run(&["sources", "handbook"]).ok(), "2 files");

    project.run(&["source", "remove", "Japan"]).ok();
    assert!(project.root.join("docs/日本語.txt").exists());
    assert_has(&project.run(&["search-sources", "Japanese"]).ok(), "No file");
    assert_eq!(project.run(&["sources", "--json"]).json()["sources"].as_array().unwrap().len(), 1);
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let project = Project::new(SHOP).indexed();
    for variant in variants("Menu\nLa crème brûlée est prête.\n") {
        project.write("Re\u{301}sume\u{301}s/e\u{301}te\u{301}.txt", variant);
        project.run(&["source", "add", "Re\u{301}sume\u{301}s"]).ok();
        let hit = &project.run(&["search-sources", "creme été", "-s", "résumés", "--json"]).json()["hits"][0];
        assert_eq!(hit["snippets"], json!([{ "line": 2, "parts": ["La ", "crème", " brûlée est prête."] }]));
        let read = project.run(&["sources", "Résumés", "été.txt", "--json"]).json();
        assert_eq!(read["lines"], json!(["Menu", "La crème brûlée est prête."]));
    }
    project.write("latin.txt", b"La cr\xe8me\n");
    assert_has(&project.run(&["source", "add", "latin.txt"]).ok(), "some characters of latin.txt (it is not UTF-8)");
}
