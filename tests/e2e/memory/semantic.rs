//! With a real model. The first run downloads its 90 MB into the target folder.

use std::path::PathBuf;

use codegraph_embed::Model;

use super::assert_lacks;
use crate::harness::{Outcome, Project, assert_has};

const MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

const FILES: &[(&str, &str)] = &[
    ("auth.py", "def verify_password(user, secret):\n    return hash(secret) == user.password_hash\n"),
    ("image.py", "def shrink_picture(picture, width):\n    return picture.scale(width)\n"),
    ("mail.py", "def deliver_message(inbox, letter):\n    inbox.append(letter)\n"),
];

#[test]
fn a_question_finds_code_that_shares_none_of_its_words() {
    let (project, data) = (Project::new(FILES).indexed(), PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("data"));
    let run = |arguments: &[&str]| Outcome::of(project.command(arguments).env("CODEGRAPH_DATA_DIR", &data), "");
    let question = ["explore", "resize photo thumbnails"];
    assert_has(&run(&question).ok(), "Nothing in this project's code is about that");

    assert_has(&run(&["embed", MODEL]).ok(), "Embedded 3 symbols");
    assert_has(&run(&question).ok(), "1 image.py:1 shrink_picture: close in meaning");
    assert_has(&run(&["explore", "check login credentials"]).ok(), "1 auth.py:1");
    assert_lacks(&run(&["explore", "volcanic soil of Iceland"]).ok(), ".py");

    project.write("mail.py", "def parse_calendar(text):\n    return dates_in(text)\n");
    let folder = data.join("models").join(MODEL);
    assert_has(&run(&["embed", folder.to_str().unwrap()]).ok(), "Embedded 1 symbol; 2 were up to date, and 1 had gone");
    assert_has(&run(&["embed"]).ok(), "Embedded 0 symbols");
    run(&["embed", "--off"]).ok();
    assert_has(&run(&question).ok(), "Nothing in this project's code is about that");

    // The start of each vector as ONNX Runtime and Hugging Face's own tokenizer give it for this model.
    let expected = [
        ("How does QuerySet.bulk_create() work?", [-0.07448, -0.03938, -0.09542, 0.07438]),
        ("Crème brûlée — 返金 costs €3.50 🙂", [0.00170, -0.02748, -0.00590, 0.02272]),
        ("", [-0.11884, 0.04830, -0.00255, -0.01101]),
    ];
    let vectors = Model::load(&folder).unwrap().embed(&expected.map(|it| it.0), 64);
    for (vector, (text, start)) in vectors.iter().zip(expected) {
        assert!(vector.iter().zip(start).all(|(a, b)| (a - b).abs() < 1e-4), "{text}: {:?}", &vector[..4]);
    }
}

#[test]
fn nothing_is_downloaded_unless_a_model_is_named() {
    let project = Project::new(FILES).indexed();
    // Without a path there is no curl either.
    let run = |arguments: &[&str]| Outcome::of(project.command(arguments).env("PATH", ""), "");
    assert_has(&run(&["embed"]).fails(), "name a model");
    assert_has(&run(&["embed", "../up/x"]).fails(), "neither a folder nor");
    assert_has(&run(&["embed", MODEL]).fails(), "cannot run curl");
    project.write("model/config.json", r#"{ "model_type": "gpt2" }"#);
    assert_has(&run(&["embed", "model"]).fails(), "not that of a BERT model");
}
