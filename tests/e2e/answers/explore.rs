//! `explore` and `context`.

use super::{names, shop};
use crate::harness::{Project, assert_has};

#[test]
fn a_flow_is_followed_from_its_start_to_matching_words() {
    let answer = shop().run(&["explore", "How does Cart.checkout end up debiting the bank?"]).ok();
    assert_has(
        &answer,
        "\
Flow: Cart::checkout → debit_bank_account (4 hops)
1 Cart::checkout shop/cart.py:10
2 Till::settle shop/till.py:8  called by 1 at :13
3 Card::charge pay/card.py:5  dispatch from 2 at :9 via Gateway::charge; or Gift::charge
4 debit_bank_account pay/card.py:14  called by 3 at :6
",
    );
    let order = ["10\t def checkout", "8\t def settle", "5\t def charge", "14\tdef debit"]
        .map(|line| answer.find(line).unwrap());
    assert!(order.is_sorted(), "{answer}");
}

#[test]
fn a_name_at_the_end_of_a_short_question_is_its_destination() {
    let shop = shop();
    for question in
        ["How does checkout reach debit_bank_account?", "How does a cart checkout reach debit_bank_account?"]
    {
        assert_has(&shop.run(&["explore", question]).ok(), "Flow: Cart::checkout → debit_bank_account (4 hops)");
    }
}

#[test]
fn a_flow_admits_what_it_does_not_reach() {
    let answer = shop().run(&["explore", "How does Cart.checkout reach get_user_by_id?"]).ok();
    assert!(
        answer.starts_with("No short chain of calls was found") && answer.contains("12\tdef get_user_by_id(id):"),
        "{answer}"
    );
    let answer = shop().run(&["explore", "How does Cart.checkout charge the bank and then get_user_by_id?"]).ok();
    assert_has(&answer, "No call on this way leads to get_user_by_id shop/till.py:12.");
}

#[test]
fn a_flow_that_ends_in_a_library_says_where_it_leaves_the_project() {
    let source = "import os\n\ndef save():\n    flush()\n\ndef flush():\n    os.write_all()\n\ndef write_all(): pass\n";
    let answer = Project::new(&[("disk.py", source)])
        .run(&["explore", "How does `save` flush the data and then os.write_all?"])
        .ok();
    assert_has(&answer, "at :7, which is outside this project.");
}

#[test]
fn a_message_finds_its_literal_and_the_condition() {
    let answer = shop().run(&["explore", "Crash\nValueError: the basket of <Thing 7> has nothing in it"]).ok();
    assert_has(&answer, "1 shop/cart.py:12 Cart::checkout: has the message");
    assert_has(&answer, "11\t     if not self.items:");
}

#[test]
fn a_label_is_followed_from_its_constant_to_its_use() {
    let source = "LABEL = 'Keep history'\ndef draw_checkbox():\n    return LABEL\ndef history(): pass\n";
    let answer =
        Project::new(&[("a.py", source)]).indexed().run(&["explore", "wrong when \"Keep history\" is on"]).ok();
    assert_has(&answer, "has the message");
    assert_has(&answer, "2\tdef draw_checkbox():\n3\t    return LABEL");
}

#[test]
fn frames_are_matched_by_path_and_function_although_lines_drift() {
    let trace = "It fails\nTraceback (most recent call last):\n  File \"/srv/app/shop/cart.py\", line 90, in checkout\n  \
                 File \"C:\\app\\shop\\till.py\", line 1, in settle\n  File \"/usr/lib/json/card.py\", line 6, in loads\nKeyError";
    assert_has(&shop().run(&["explore", trace]).ok(), "1 shop/till.py:8 Till::settle: innermost frame in the project");

    let project = Project::new(&[
        ("src/a.js", "function outer() {\n  inner();\n}\nfunction inner() {\n  return x.y;\n}\n"),
        ("main/b.go", "package main\nfunc first() {\n\tsecond()\n}\nfunc second() {\n\tpanic(1)\n}\n"),
        ("app/C.java", "class C {\n  void up() { down(); }\n  void down() {\n    throw null;\n  }\n}\n"),
    ])
    .indexed();
    for (trace, frame) in [
        ("TypeError\n    at inner (/app/src/a.js:5:12)\n    at outer (/app/src/a.js:2:3)", "src/a.js:5 inner"),
        ("panic: 1\nmain.second(...)\n\t/x/main/b.go:60 +0x1d\nmain.first()\n\t/x/main/b.go:3", "main/b.go:5 second"),
        ("Oops\n\tat app.C.down(C.java:4)\n\tat app.C.up(C.java:2)", "app/C.java:4 C::down"),
    ] {
        assert_has(&project.run(&["explore", trace]).ok(), &format!("1 {frame}: innermost frame"));
    }
}

#[test]
fn bare_names_give_definitions_paths_and_what_is_missing() {
    let answer = shop().run(&["explore", "Cart.checkout debit_bank_account no_such_name"]).ok();
    assert_has(
        &answer,
        "Path: Cart::checkout (:13) → Till::settle (:9 dispatch) → Card::charge (:6) → debit_bank_account",
    );
    assert_has(&answer, "Unknown symbol `no_such_name`");
    assert_has(&answer, "15\t    return -amount");
}

#[test]
fn other_languages_and_other_topics() {
    let shop = shop();
    for question in ["请问debit_bank_account是做什么的", "Wo wird debit_bank_account eigentlich überall aufgerufen?"]
    {
        assert_has(&shop.run(&["explore", question]).ok(), "14\tdef debit_bank_account(amount):");
    }
    let answer = shop.run(&["explore", "kubernetes autoscaling"]).ok();
    assert_eq!(answer, "Nothing in this project's code is about that. It nowhere has `kubernetes`, `autoscaling`.\n");
    assert_has(&shop.run(&["explore", "What is the architecture of this project?"]).ok(), "A small shop.");
    assert_has(&shop.run(&["explore", "find dead code"]).ok(), "_forgotten_helper");
}

#[test]
fn long_functions_are_folded_around_what_matters_within_the_budget() {
    let filler: String = (0..150).map(|step| format!("    total = total + {step}\n")).collect();
    let body = format!("def compute(total):\n{filler}    if total < 0:\n        refund_customer(total)\n{filler}");
    let files: Vec<_> = (0..9).map(|index| (format!("part{index}.py"), body.as_str())).collect();
    let project = Project::new(&files.iter().map(|(path, text)| (path.as_str(), *text)).collect::<Vec<_>>()).indexed();
    for budget in [1000, 3000, 12_000] {
        let answer = project.run(&["explore", "refund the customer", "--max-chars", &budget.to_string()]).ok();
        assert!(answer.len() <= budget, "{} characters", answer.len());
        assert_has(&answer, "152\t    if total < 0:\n153\t        refund_customer(total)\n");
        assert_has(&answer, "-303\n");
    }
    let answer = project.run(&["explore", "refund the customer", "--max-files", "2"]).ok();
    assert_eq!(answer.matches("def compute").count(), 2);
}

#[test]
fn context_has_the_compatible_shape() {
    let shop = shop();
    let context = shop.run(&["context", "refuse to checkout an empty cart", "--format", "json"]).json();
    assert_eq!(names(&context["entryPoints"])[0], "Cart::checkout");
    assert!(names(&context["nodes"]).contains(&"Till::settle"));
    assert_has(&context["codeBlocks"].to_string(), "        if not self.items:");
    assert_eq!(context["stats"]["edgeCount"], context["edges"].as_array().unwrap().len());
    let brief = shop.run(&["context", "refuse to checkout an empty cart", "--no-code"]).ok();
    assert_has(&brief, "- Cart::checkout calls Till::settle at :13");
    assert!(!brief.contains("```"));
}

#[test]
fn a_flow_crosses_with_blocks_queues_and_calls_by_name() {
    let source = "\
class Console:
    def show(self, text):
        with self:
            self.pending = text
    def __exit__(self, *error):
        paint_screen()
def paint_screen(): pass

class Pool:
    def __init__(self): self.jobs = []
    def submit(self, job): self.jobs.append(job)
    def drain_in_worker(self): return self.jobs.pop()

class Template:
    def render(self): expand_variables()
class Widget:
    def render(self): pass
def expand_variables(): pass
def respond(template): template.render()
";
    let project = Project::new(&[("a.py", source)]).indexed();
    for (question, hop) in [
        (
            "How does Console.show paint the screen?",
            "Console::__exit__ a.py:5  runs implicitly on the Console that 1 has at :3",
        ),
        (
            "How does Pool.submit reach the worker?",
            "Pool::drain_in_worker a.py:12  no call: uses jobs at :12, which 1 writes at :11",
        ),
        (
            "How does respond() expand variables?",
            "Template::render a.py:15  possibly called by 1 at :19 (by name, 1 of 2)",
        ),
    ] {
        assert_has(&project.run(&["explore", question]).ok(), &format!("\n2 {hop}"));
    }
}

#[test]
fn a_short_question_whose_own_words_are_absent_gets_no_source() {
    let answer = shop().run(&["explore", "where is the redis pool of the bank account"]).ok();
    assert_has(&answer, "no source is shown");
    assert!(!answer.contains('\t'), "{answer}");
}

#[test]
fn a_traceback_opens_with_the_function_that_raised() {
    let project = Project::new(&[
        ("app/jobs.py", "def outer():\n    inner()\n\n\ndef inner():\n    return 1 / 0\n"),
        ("app/report.py", "def render():\n    print('Traceback (most recent call last):')\n"),
    ])
    .indexed();
    let trace = "Traceback (most recent call last):\n  File \"/srv/app/jobs.py\", line 2, in outer\n  \
                 File \"/srv/app/jobs.py\", line 6, in inner\nZeroDivisionError: division by zero";
    let answer = project.run(&["explore", trace]).ok();
    assert_has(&answer, "\napp/jobs.py\n5\tdef inner():");
    assert!(!answer.contains("has the message"), "{answer}");
}
