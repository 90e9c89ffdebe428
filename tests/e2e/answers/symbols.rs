//! `search`, `node`, `callers`, `callees`, `impact` and `files`.

use serde_json::json;

use super::{names, shop};
use crate::harness::{Project, assert_has};

#[test]
fn search_finds_names_however_they_are_written() {
    let shop = shop();
    let first = |query: &str| shop.run(&["query", query, "--json"]).json()[0]["node"]["qualifiedName"].clone();
    for query in ["get_user_by_id", "getUserById", "getUser", "get_us", "user id", "ser_by", "get_usre_by_id"] {
        assert_eq!(first(query), "get_user_by_id", "{query}");
    }
    assert_eq!(first("Gift.charge"), "Gift::charge");
    assert_eq!(first("charge path:gateway"), "Gateway::charge");
    assert_eq!(first("kind:class name:rush"), "RushOrder");
    assert_eq!(shop.run(&["query", "zebra", "--json"]).json(), json!([]));
    assert_has(&shop.run(&["query", "save", "--limit", "1"]).ok(), "… more match; --limit 50 shows more");
    assert_has(&shop.run(&["query", "Cart lang:go"]).ok(), "No symbol passes the filters");
    assert_has(&shop.run(&["query", "Cart", "--kind", "klass"]).fails(), "`kind` must be");
}

#[test]
fn callers_accounts_for_every_call_of_the_name() {
    let shop = shop();
    assert_eq!(
        shop.run(&["callers", "Order.save"]).ok(),
        "\
Callers of Order::save (shop/order.py:7)
7 calls of save: 3 certain, 1 dispatch, 1 possible, 1 to Record::save shop/order.py:2, 1 to Draft::save shop/order.py:17
certain
  shop/cart.py:16 Cart::keep: order.save()
  shop/order.py:13 RushOrder::save: super().save()
  tests/test_order.py:5 test_saving: Order().save()
dispatch, via Record::save
  shop/order.py:22 flush: record.save()
possible (the receiver's type is unknown)
  shop/order.py:24 flush: row.save(force=True)
overrides (1): Record::save shop/order.py:2
overridden by (1): RushOrder::save shop/order.py:12
"
    );
    let found = shop.run(&["callers", "Order::save", "--json", "--limit", "2"]).json();
    assert_eq!(names(&found["callers"]), ["Cart::keep", "RushOrder::save"]);
    assert_eq!((&found["total"], &found["truncated"], &found["ambiguous"]), (&json!(4), &json!(true), &json!(false)));
    assert_eq!(found["definitions"][0]["edges"][0]["line"], 16);
}

#[test]
fn empty_answers_say_which_kind_of_empty() {
    let shop = shop();
    assert_has(&shop.run(&["callers", "chekout"]).ok(), "Unknown symbol `chekout`. Nearest: Cart::checkout");
    assert_has(&shop.run(&["callers", "Till.save"]).ok(), "Unknown symbol `Till.save`");
    assert_has(&shop.run(&["callers", "save", "--file", "till.py"]).ok(), "`save` is not defined in `till.py`");
    assert_has(
        &shop.run(&["callers", "_called_by_string"]).ok(),
        "It may still be live: it is named at shop/till.py:24",
    );
    assert_has(&shop.run(&["callers", "_forgotten_helper"]).ok(), "may be dead code");
    assert_has(&shop.run(&["node", "--file", "shop/nope.py"]).ok(), "Unknown path `shop/nope.py`");
    let filtered = shop.run(&["impact", "save", "--file", "till.py", "--json"]).json();
    assert_eq!((&filtered["filteredOut"], &filtered["affected"]), (&json!(true), &json!([])));
}

#[test]
fn a_symbol_can_be_named_in_many_ways() {
    let shop = shop();
    let id = shop.run(&["query", "settle", "--json"]).json()[0]["node"]["id"].as_str().unwrap().to_owned();
    for name in ["Till::settle", "shop.till.Till.settle()", "till.py::settle", "shop/till.py:9", "till.settle", &id] {
        assert_has(&shop.run(&["node", name]).ok(), "method Till::settle  shop/till.py:8-9\n8\t    def settle");
    }
    let inherited =
        Project::new(&[("a.py", "class Base:\n    def run(self): pass\nclass Job(Base): pass\n")]).indexed();
    assert_has(&inherited.run(&["node", "Job.run"]).ok(), "method Base::run");
}

#[test]
fn node_reads_a_file_in_pages_or_as_an_outline() {
    let shop = shop();
    let mut server = shop.serve();
    let absolute = shop.root.join("pay/card.py");
    assert_eq!(
        server.tool("node", json!({"file": absolute, "offset": 4, "limit": 2})).trim_end(),
        "pay/card.py (python, 15 lines, 5 symbols)\n4\tclass Card(Gateway):\n5\t    def charge(self, amount):\n\
         … 6-15 follow; offset=6 reads on"
    );
    assert_has(
        &server.tool("node", json!({"file": "card.py", "symbolsOnly": true})),
        "\n  10-11 def charge(self, amount)",
    );
    assert_has(&server.tool("node", json!({"symbol": "charge", "file": "card.py", "line": 11})), "method Gift::charge");
    assert_has(
        &server.tool("node", json!({"symbol": "Gateway"})),
        "subtypes (2): Card pay/card.py:4, Gift pay/card.py:9",
    );
}

#[test]
fn callees_names_the_overrides_that_a_call_may_run() {
    let answer = shop().run(&["callees", "settle"]).ok();
    assert_has(&answer, "Gateway::charge pay/gateway.py:2, at :9: return self.gateway.charge(amount)");
    assert_has(&answer, "dispatch to Card::charge pay/card.py:5, Gift::charge pay/card.py:10");
}

#[test]
fn impact_goes_through_dispatch_and_stops_at_its_depth() {
    let shop = shop();
    let affected = |depth| shop.run(&["impact", "debit_bank_account", "--depth", depth, "--json"]).json();
    assert_eq!(names(&affected("2")["affected"]), ["debit_bank_account", "Card::charge", "Till::settle"]);
    assert_eq!(affected("4")["nodeCount"], 5);
    let answer = shop.run(&["impact", "debit_bank_account", "--depth", "4"]).ok();
    assert_has(&answer, "must change with it (1)\n  pay/card.py:6 Card::charge: calls\n");
    assert_has(&answer, "shop/till.py:9 Till::settle: calls Card::charge (dispatch)");
    assert_has(&answer, "tests that reach it (1): tests/test_cart.py");
}

#[test]
fn files_are_listed_by_folder_and_pattern() {
    let shop = shop();
    assert_eq!(shop.run(&["files", "pay", "--no-metadata"]).ok(), "2 files\npay/\n  card.py\n  gateway.py\n");
    assert_eq!(
        shop.run(&["files", "--max-depth", "1"]).ok(),
        "8 files\npay/ (2 files)\nshop/ (4 files)\ntests/ (2 files)\n"
    );
    let matching = shop.run(&["files", "--pattern", "*cart.py", "--format", "flat", "--no-metadata"]).ok();
    assert_eq!(matching, "2 files\nshop/cart.py\ntests/test_cart.py\n");
    assert_eq!(shop.run(&["files", "--filter", "nope", "--json"]).json(), json!([]));
    assert_has(&shop.run(&["files", "--pattern", "[a"]).fails(), "`pattern` is not a valid glob");
}

#[test]
fn tests_do_not_crowd_out_production_callers() {
    let unsure: String = (0..8).map(|index| format!("def use{index}(thing):\n    thing.store()\n")).collect();
    let project = Project::new(&[("box.py", "class Box:\n    def store(self): pass\n"), ("users.py", &unsure)]);
    (0..30).for_each(|index| project.write(&format!("tests/test_{index}.py"), "from box import Box\nBox().store()\n"));
    let answer = project.indexed().run(&["callers", "store", "--limit", "12"]).ok();
    assert_has(&answer, "users.py:16 use7: thing.store()");
    assert_has(&answer, "… 26 more, 26 of them in tests");
}

#[test]
fn a_member_that_its_class_mentions_does_not_affect_all_users_of_the_class() {
    let source = "class Model:\n    def save(self): pass\n    save.writes = True\nclass Page(Model): pass\n";
    let found = Project::new(&[("a.py", source)]).indexed().run(&["impact", "save", "--json"]).json();
    assert_eq!(names(&found["affected"]), ["Model::save", "Model"]);
}

#[test]
fn a_field_and_a_method_of_one_name_are_kept_apart() {
    let code = "struct Entry {\n    path: u8,\n}\nimpl Entry {\n    fn path(&self) -> u8 { self.path }\n}\n";
    let project = Project::new(&[("lib.rs", code)]).indexed();
    assert_has(&project.run(&["callers", "Entry::path"]).ok(), "has 2 definitions");
}
