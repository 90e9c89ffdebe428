//! `rename` of a Python member, where the value that has it is followed back to where it is made.

use crate::refactor::{assert_gives, assert_refuses, assert_renames};

const ALONE: &str = "class A:\n    def @(self): pass\n";
const RIVAL: &str = "class B:\n    def run(self): pass\n";

#[track_caller]
fn assert_listed(source: &str) {
    assert_refuses(&[("a.py", &format!("{ALONE}{RIVAL}{source}\n").replace('@', "run"))], "rename A.run go", "a.py:");
}

#[test]
fn a_value_is_followed_through_calls_fields_and_containers() {
    for source in [
        "def f(x, y): x.@(), y.run()\nf(A(), B())\nf(y=B(), x=A())",
        "def same(it): return it\nsame(A()).@()",
        "class C:\n    def __init__(self, it): self.it = it\n    def f(self): self.it.@()\nC(A())",
        "class C:\n    def __init__(self, it): self.it = it\nclass D(C):\n    def __init__(self): C.__init__(self, B())\nD().it.run()",
        "def f(all):\n    for key, it in all.items(): it.@()\nf({1: A()})",
        "def f(make): make().@()\nf(lambda: A())\nf(A)",
        "def f(*all): getattr(all[0], '@')\nf(A(), A())",
        "class C:\n    def __init__(self, it): self.it = it\n    def __enter__(self): return self.it\nwith C(A()) as it: it.@()",
        "def f(x): x.run()\ndef g(n):\n    if n: g(n - 1)\n    f(B())",
    ] {
        assert_renames("A.run", &[("a.py", &format!("{ALONE}{RIVAL}{source}\n"))]);
    }
}

#[test]
fn a_fixture_of_a_class_is_followed() {
    let test = "from a import A, B\nclass TestA:\n    @pytest.fixture\n    def it(self): return A()\n    def test(self, it): it.run()\n";
    let after = test.replace("it.run", "it.go");
    let source = format!("{ALONE}{RIVAL}").replace('@', "run");
    assert_gives(&[("a.py", &source), ("test_a.py", test)], "rename A.run go", &[("test_a.py", &after)]);
}

#[test]
fn a_lost_trail_is_listed() {
    for source in [
        "def f(x): x.run()",
        "def f(x): x.run()\nf(A())\nf(B())",
        "@dataclass\nclass C:\n    it: object = A()\ndef f(x): x.run()\nf(C(B()).it)",
        "class C:\n    def __init__(self): self.it = A()\ndef f(x): x.run()\nsetattr(C(), 'it', B())\nf(C().it)",
        "class C(B):\n    def __add__(self, other): return A()\ndef f(x): x.run()\nf(C() + C())",
        "def f(x): x.run()\nf(B())\nlater(f)",
        "import plugins\ndef f(x): x.run()\nf(A())\nf(plugins.load())",
        "def fill(all): all.append(A())\ndef f(x): x[0].run()\nall = []\nall.append(B())\nfill(all)\nf(all)",
        "import asyncio\ndef f(x): x.run()\nf(A())\nf(asyncio.Runner())",
    ] {
        assert_listed(source);
    }
}

#[test]
fn a_trail_may_be_partly_lost_if_nothing_else_has_the_name() {
    let source = "class A:\n    def settle(self): pass\ndef f(x): x.settle()\nlater(f)\n";
    assert_refuses(&[("a.py", source)], "rename A.settle pay", "a.py:3");
    let called = format!("{source}f(A())\n");
    assert_gives(&[("a.py", &called)], "rename A.settle pay", &[("a.py", &called.replace("settle", "pay"))]);
}

#[test]
fn a_value_that_takes_the_place_of_the_first_is_listed() {
    for source in [
        "class P:\n    def make(self): return A()\n    def f(self): self.make().run()\nclass Q(P):\n    def make(self): return B()",
        "class P:\n    def __init__(self): self.it = A()\n    def f(self): self.it.run()\nP().it = B()",
        "all = [A()]\nall.append(B())\nfor it in all: it.run()",
        "{1: A()}.get(2, B()).run()",
        "all={1:A}\ndef add(key,it): all[key]=it\nadd(2,B)\nall[2]().run()",
    ] {
        assert_listed(source);
    }
}

#[test]
fn a_type_that_lacks_the_member_says_nothing() {
    assert_renames("A.run", &[("a.py", &format!("{ALONE}def f(x: object): x.@()\nf(A())\n"))]);
}

#[test]
fn a_class_that_a_method_names_from_its_own_class_is_followed() {
    let source =
        "class C:\n    class A:\n        def @(self): pass\n    def f(self) -> A: return self.A()\nC().f().@()\n";
    assert_renames("A.run", &[("a.py", source)]);
}
