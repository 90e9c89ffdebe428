//! `rename` where names are also strings or data, and where a library may know them.

use crate::refactor::{assert_gives, assert_refuses, assert_renames};

const CLASSES: &str = "class A:\n    def __init__(self): self.@ = 1\nclass B:\n    def __init__(self): self.run = 1\n";

#[test]
fn strings_that_select_an_attribute_follow_it() {
    for source in [
        "getattr(A(), '@'), hasattr(B(), 'run')\n",
        "import sys\nsetattr(A(), '@', 1), getattr(sys, 'run'), patch.object(A(), '@'), patch('a.B.run')\n",
        "class C(A):\n    __slots__ = ('@', 'n')\nclass D(B):\n    __slots__ = 'run'\n",
    ] {
        assert_renames("A.run", &[("a.py", &format!("{CLASSES}{source}"))]);
    }
    let test = "from p import a\nmonkeypatch.setattr(a, '@', f)\npatch('p.a.@')\npatch('subprocess.run')\n";
    assert_renames("run", &[("p/__init__.py", ""), ("p/a.py", "def @(): pass\n"), ("test_a.py", test)]);
}

#[test]
fn strings_that_may_select_it_are_listed() {
    for source in [
        "def f(x): getattr(x, 'run')",
        "def f(x: IO): hasattr(x, 'run')",
        "class C:\n    shown = ['run']",
        "def f(x):\n    for name in ['run']: getattr(x, name)",
        "def f(x, run):\n    for key, value in locals().items(): setattr(x, key, value)",
        "def f(x): return {k: v for k, v in x.__dict__.items() if k != 'run'}",
        "from proxies import Proxy\nit: list[A]\nProxy(it, 'run')",
        "def f(x=B()): return x.run",
    ] {
        assert_refuses(&[("a.py", &format!("{}{source}\n", CLASSES.replace('@', "run")))], "rename A.run go", "a.py:");
    }
    assert_refuses(&[("a.py", "def run(): pass\ndef f(x): getattr(x, 'run')\n")], "rename run go", "a.py:2");
}

#[test]
fn a_script_in_a_string_is_listed() {
    for script in ["import shop\\nshop.run(1)", "from shop import walk, run"] {
        let files = [("shop/a.py", "def run(): pass\n"), ("b.py", &format!("start('{script}')\n"))];
        assert_refuses(&files, "rename run go", "b.py:1");
    }
}

#[test]
fn strings_that_select_nothing_stay() {
    for source in [
        "runner.invoke(main, ['run'])\nattrs.get('run')\n",
        "raise ValueError('call x.run first')\n",
        "'{run}'.join([]).format(run=1), pytest.param(1, id='run')\n",
    ] {
        assert_renames("A.run", &[("a.py", &format!("{CLASSES}{source}"))]);
    }
    for source in [
        "function f(it: any) { switch (it.type) { case 'run': return { kind: 'run' } } }",
        "interface B { type: 'run' | 'walk'; speed: 'run' | 'half-way' }\nclass C { #run = 1 }",
        "test('it', () => { order.push('run'); expect(order).toEqual(['run']) })",
    ] {
        assert_renames("A.run", &[("a.ts", &format!("interface A {{ @: 1 }}\nconst a: A = {{ @: 1 }}\n{source}\n"))]);
    }
    let keyed = "const a = { run() {} }\nkeys.push('run')\nfunction f(x: any) { x[keys.pop()] }\n";
    assert_refuses(&[("a.ts", keyed)], "rename run go", "a.ts:2");
}

#[test]
fn a_name_that_only_a_test_puts_together_is_no_look_up() {
    let (source, test) = (("a.py", "def look_up(): pass\n"), "def test_it(verb): assert f'{verb}_up'\n");
    assert_gives(&[source, ("test_a.py", test)], "rename look_up find", &[("a.py", "def find(): pass\n")]);
    let test = "def test_it(verb): getattr(a, f'{verb}_up')\n";
    assert_refuses(&[source, ("test_a.py", test)], "rename look_up find", "put its name together");
    assert_renames("run", &[("a.py", "def @(): pass\ndef f(n): return globals()[f'_{n}'], globals().values()\n")]);
}

#[test]
fn a_class_takes_its_repr_along() {
    let class = "class @:\n    def __repr__(self): return f'<{type(self).__name__} 1>'\n";
    assert_renames("run", &[("a.py", &format!("{class}assert repr(@()) == '<@ 1>'\n"))]);
    assert_renames("run", &[("a.ts", "class @ extends Error {\n  constructor() { super(); this.name = '@' }\n}\n")]);
    assert_refuses(&[("a.ts", "class run {}\nexpect(it.name).toBe('run')\n")], "rename run go", "a.ts:2");
    assert_refuses(&[("a.py", "class run: pass\nxml = '<run at=1>'\n")], "rename run go", "a.py:2");
}

#[test]
fn fields_and_enums_that_meet_data_are_listed() {
    let record = "from dataclasses import *\n@dataclass\nclass A:\n    run: int\n";
    for source in ["A(**load())", "asdict(A(1))"] {
        assert_refuses(&[("a.py", &format!("{record}{source}\n"))], "rename A.run go", "keys of a dictionary");
    }
    assert_refuses(&[("a.py", &format!("{record}replace(A(1), run=2)\n"))], "rename A.run go", "a keyword");

    let stored = "class D:\n    def __set_name__(self, owner, name): self.key = '_' + name\nclass A:\n    run = D()\n    _run = 1\n";
    for command in ["rename A.run go", "rename A._run _go"] {
        assert_refuses(&[("a.py", stored)], command, "a descriptor");
    }

    let slots = "class A:\n    __slots__ = ('_run',)\n    NAMES = [it[1:] for it in __slots__]\n    def f(self): self._run = 1\n";
    assert_refuses(&[("a.py", slots)], "rename A._run _go", "reads the names");
    let fallback = "try:\n    from fast import A\nexcept ImportError:\n    class A:\n        run = 1\n";
    assert_refuses(&[("a.py", fallback)], "rename A.run go", "stands in for");

    let states = "from enum import Enum\nclass S(Enum):\n    @ = 1\n    def is_on(self): pass\n";
    assert_renames("S.run", &[("a.py", &format!("{states}def f(s: S): return s is S.@ or S(1)\n"))]);
    for source in ["S[text]", "S(1).name", "Column(S)"] {
        assert_refuses(&[("a.py", &format!("{}{source}\n", states.replace('@', "run")))], "rename S.run go", "enum's");
    }
}

#[test]
fn a_standard_supertype_has_only_its_own_members() {
    assert_renames("A.run", &[("a.py", "class A(dict):\n    def @(self): pass\n")]);
    let embedding = "package a\nimport \"net/http\"\ntype A interface {\n\thttp.Handler\n\t@()\n}\n";
    assert_renames("A.run", &[("a.go", embedding)]);
    assert_renames("A.run", &[("a.ts", "class A extends EventTarget { @() {} }\n")]);
    let table = [("a.py", "class A(dict):\n    def get(self): pass\n    def run(self): pass\n")];
    assert_refuses(&table, "rename A.get go", "a supertype from outside");
    assert_refuses(&table, "rename A.run keys", "inherits from outside");
}

#[test]
fn pytests_cases_and_doctests_have_types() {
    let classes = "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n";
    let test = |name: &str| {
        format!(
            "from a import A, B\n@pytest.mark.parametrize('a, b', [(A(), B), pytest.param(A(), B, id='x')])\n\
             def test_it(a, b):\n    a.{name}()\n    b().run()\n"
        )
    };
    assert_gives(&[("a.py", classes), ("test_a.py", &test("run"))], "rename A.run go", &[("test_a.py", &test("go"))]);

    let example = |class: &str, name: &str| format!("    '''\n    >>> x = {class}()\n    >>> x.{name}()\n    '''\n");
    let [first, second] = [example("A", "@"), example("B", "run")];
    let source = format!("class A:\n{first}    def @(self): pass\nclass B:\n{second}    def run(self): pass\n");
    assert_renames("A.run", &[("a.py", &source)]);
}

#[test]
fn any_string_may_select_where_a_key_is_worked_out() {
    let python = "class A:\n    def __init__(self): self.run = 1\n";
    for source in [
        "    def get(self, key): return getattr(self, key)\nKEY = 'run'",
        "def f(x, key): getattr(x, key)\nf(A(), 'run')",
    ] {
        assert_refuses(&[("a.py", &format!("{python}{source}\n"))], "rename A.run go", "a.py:4");
    }
    for source in ["'{run}'.format(**A().__dict__)", "dumps(vars(A()))"] {
        assert_refuses(&[("a.py", &format!("{python}{source}\n"))], "rename A.run go", "fields become keys");
    }
    assert_renames("A.run", &[("a.py", &format!("{CLASSES}A().__dict__.update(A().__dict__)\nvars(B()), 'ran'\n"))]);

    for (source, reason) in [
        ("const key: keyof A = 'run'", "a string"),
        ("function f(a: A, key: any) { a[key] }\nconst key = 'run'", "a string"),
        ("JSON.stringify(new A())", "fields become keys"),
    ] {
        assert_refuses(&[("a.ts", &format!("class A {{ run = 1 }}\n{source}\n"))], "rename A.run go", reason);
    }
    let user = ("b.js", "import * as all from './a.js'\nconst key = 'run'\nall[key]()\n");
    assert_refuses(&[("a.js", "export function run() {}\n"), user], "rename run go", "b.js:2");
}

#[test]
fn what_may_stand_in_for_it_is_listed() {
    let python = "class A:\n    def run(self): pass\ndef f(a: A): a.run()\n";
    for source in
        ["f(Fake())\nclass Fake:\n    def run(self): pass", "a = Mock()\na.run.return_value = 1", "f(Mock(run=1))"]
    {
        assert_refuses(
            &[("a.py", &format!("from unittest.mock import Mock\n{python}{source}\n"))],
            "rename A.run go",
            "may mean it",
        );
    }
    let script = "class A { run() {} }\nclass Fake { run() {} }\nfunction f(a = new A()) { a.run() }\nf(new Fake())\n";
    assert_refuses(&[("a.js", script)], "rename A.run go", "a.js:2");
    let structs = "package a\ntype A struct{ run int }\ntype B struct{ run int }\nvar b = B(A{})\n";
    assert_refuses(&[("a.go", structs)], "rename A.run go_on", "a.go:3");
}

#[test]
fn a_name_that_is_printed_or_called_from_a_page_is_listed() {
    assert_refuses(
        &[("a.go", "package a\ntype Till int\nvar want = `cannot read *a.Till`\n")],
        "rename Till Safe",
        "a.go:3",
    );
    let files = [("a.js", "function showAll() {}\n"), ("a.py", "page = '<a onclick=\"showAll()\">'\n")];
    assert_refuses(&files, "rename showAll show", "a.py:1");
}

#[test]
fn the_output_that_tests_expect_is_listed() {
    let source = ("a.ts", "export interface A { run: 1 }\nexport function walk() {}\n");
    let snapshot = ("__snapshots__/a.test.ts.snap", "{ run: 1, walk: 2 }");
    assert_refuses(&[source, snapshot], "rename A.run go", "a.test.ts.snap");
    assert_gives(&[source, snapshot], "rename walk go", &[snapshot]);
    let data = ("fixtures/deep/a.meta", "run: 1");
    assert_gives(&[source, data], "rename A.run go", &[data]);
    assert_refuses(
        &[source, data, ("a.test.ts", "expect(a).toMatchFileSnapshot(path)\n")],
        "rename A.run go",
        "a.meta",
    );

    assert_refuses(&[("src/lib.rs", "#[test]\nfn run() { assert_snapshot!(1) }\n")], "rename run go", "its snapshot");
    assert_refuses(&[("a.py", "class State(Enum): ON = 1\nwant = 'A(it=State.ON)'\n")], "rename State Mode", "a.py:2");
}

#[test]
fn a_name_in_all_follows_through_a_star_import() {
    let package = "from .a import *\n__all__ = ['@']\n";
    assert_renames("run", &[("p/__init__.py", package), ("p/a.py", "def @(): pass\n")]);
    let lazy = [("p/__init__.py", "__all__ = ['run']\n"), ("p/a.py", "def run(): pass\n")];
    assert_refuses(&lazy, "rename run go", "p/__init__.py:1");
}

#[test]
fn an_import_path_follows_in_code_and_is_listed_in_a_manifest() {
    let (package, module) = (("src/p/__init__.py", ""), ("src/p/a.py", "def @(): pass\n"));
    assert_renames("run", &[package, module, ("settings.py", "HOOKS = ['p.a.@', 'p.a:@']\n")]);
    let files =
        [package, ("src/p/a.py", "def run(): pass\n"), ("pyproject.toml", "[project.scripts]\np = \"p.a:run\"\n")];
    assert_refuses(&files, "rename run go", "pyproject.toml:2");
    assert_gives(&files, "move run src/p/b.py", &[("src/p/a.py", "from p.b import run\n")]);
}

#[test]
fn a_method_that_a_registry_collects_is_listed() {
    let by_start =
        "class A:\n    def _do_it(self): pass\nall = [name[4:] for name in vars(A) if name.startswith('_do_')]\n";
    assert_refuses(&[("a.py", by_start)], "rename _do_it _go", "a.py:2");
    let joined = "class A:\n    def _do_it(self): pass\ndef f(x, name): getattr(x, '_do_'+name)\n";
    assert_refuses(&[("a.py", joined)], "rename _do_it _go", "put its name together");
    let whole = "class A:\n    def __init__(self): self.all = dict(getmembers(self))\n    def run(self): self.run()\nkind = 'run'\n";
    assert_refuses(&[("a.py", whole)], "rename A.run go", "a.py:4");
    assert_refuses(&[("a.py", "class A:\n    def run(self): pass\nkind = 'run'\n")], "rename A.run go", "a.py:3");
}

#[test]
fn a_standard_supertype_fixes_only_the_names_that_it_has() {
    let class =
        |name: &str| format!("from html.parser import HTMLParser\nclass A(HTMLParser):\n    def {name}(self): pass\n");
    assert_renames("A.run", &[("a.py", &class("@"))]);
    assert_refuses(&[("a.py", &class("handle_data"))], "rename handle_data go", "a supertype from outside");
    let visitor = "import ast\nclass A(ast.NodeVisitor):\n    def visit_Name(self): pass\n";
    assert_refuses(&[("a.py", visitor)], "rename visit_Name go", "a supertype from outside");
    let go = "package a\nimport \"log/slog\"\ntype A struct{ slog.Handler }\nfunc (A) Enabled() {}\n";
    assert_refuses(&[("a.go", go)], "rename Enabled On", "a supertype from outside");
}

#[test]
fn a_member_follows_into_a_base_class_and_a_metaclass() {
    let base = "from collections import UserDict\nclass Base(UserDict):\n    def f(self): self.@()\nclass A(Base):\n    def @(self): pass\n";
    assert_renames("A.run", &[("a.py", base)]);
    let meta = "class M(type):\n    def __init__(cls, *rest): cls.@ = 1\nclass A(metaclass=M):\n    @ = 0\nA().@\n";
    assert_renames("M.run", &[("a.py", meta)]);
}

#[test]
fn a_function_that_stands_in_for_a_parameter_is_refused() {
    let source = "def f(run=None):\n    if not run:\n        def run(): pass\n    run()\nf(run=print)\n";
    assert_refuses(&[("a.py", source)], "rename run go", "a.py:1");
}

#[test]
fn a_class_follows_into_the_call_that_its_repr_shows() {
    let source = |name: &str| {
        format!("class {name}:\n    def __repr__(self): return '{name}(1)'\nassert repr({name}()) == '{name}(1)'\n")
    };
    assert_gives(&[("a.py", &source("Till"))], "rename Till Safe", &[("a.py", &source("Safe"))]);
    assert_refuses(&[("a.py", &format!("{}execute('Till(id)')\n", source("Till")))], "rename Till Safe", "a.py:4");
}

#[test]
fn an_interface_is_not_in_a_programs_output_or_in_a_page() {
    let (text, page) = ("export const token = 'Till'\n", ("docs/a.html", "<h1>Till</h1>\n"));
    let source = |name: &str| format!("export interface {name} {{}}\n{text}");
    assert_gives(&[("a.ts", &source("Till")), page], "rename Till Safe", &[("a.ts", &source("Safe")), page]);
}

#[test]
fn the_tokens_of_a_rust_macro() {
    let class = "struct A;\nimpl A { fn run(&self) {} }\n";
    let in_body = format!("{class}macro_rules! m {{ () => {{ impl B {{ fn f(&self) {{ self.a.run() }} }} }} }}\n");
    assert_refuses(&[("src/lib.rs", &in_body)], "rename A.run go", "src/lib.rs:3");
    assert_renames(
        "A.run",
        &[("src/lib.rs", &format!("{}macro_rules! m {{ ($run:expr) => {{ $run }} }}\n", class.replace("run", "@")))],
    );
    let forward =
        |name: &str| format!("trait T {{ fn {name}(); }}\nmacro_rules! m {{ () => {{ fn {name}() {{}} }} }}\n");
    assert_gives(
        &[("src/lib.rs", &forward("go_on"))],
        "rename go_on carry_on",
        &[("src/lib.rs", &forward("carry_on"))],
    );
    let pattern = |name: &str| format!("enum E {{ {name}(u8) }}\nfn f(e: E) -> bool {{ matches!(e, E::{name}(_)) }}\n");
    assert_gives(&[("src/lib.rs", &pattern("On"))], "rename E.On Up", &[("src/lib.rs", &pattern("Up"))]);
    let shorthand = "struct P { run: u8 }\nfn f(run: u8) { assert_eq!(g(), P { run }); }\n";
    assert_refuses(&[("src/lib.rs", shorthand)], "rename P.run go", "src/lib.rs:2");
    let foreign = "enum Ordering { Less }\nmacro_rules! m { () => { std::cmp::Ordering::Less } }\n";
    assert_refuses(&[("src/lib.rs", foreign)], "rename Ordering.Less Fewer", "src/lib.rs:2");
}

#[test]
fn a_function_that_only_a_computed_name_reaches_is_listed() {
    let visitor =
        "class A:\n    def visit(self, it): getattr(self, type(it).__name__.upper())()\n    def NAME(self): pass\n";
    assert_refuses(&[("a.py", visitor)], "rename NAME WORD", "nothing else does");
    let mirror = [
        ("p/__init__.py", "def run(): pass\nrun()\n"),
        ("q.py", "import p\nrun = p.run\nassert vars(p).keys() <= set(dir())\n"),
    ];
    assert_refuses(&mirror, "rename run go --file p/__init__.py", "goes through a module");
}

#[test]
fn names_in_other_disguises_are_listed() {
    let field = "class A:\n    def __init__(self): self.run = 1\n";
    assert_refuses(&[("a.py", &format!("{field}A().__dict__.update(run=2)\n"))], "rename A.run go", "a.py:3");
    assert_refuses(&[("a.py", "class Till: pass\nmatch(r'<a\\.(Safe|Till) object')\n")], "rename Till Box", "a.py:2");
    assert_refuses(
        &[("a.py", "class OldTill: pass\n"), ("test_a.py", "expect('an OldTill')\n")],
        "rename OldTill Box",
        "test_a.py:1",
    );
    let loaded = [
        ("a.ts", "export const run = 1\n"),
        ("b.mjs", "import { make } from 'x'\nconst { run } = await make().import('./a')\n"),
    ];
    assert_refuses(&loaded, "rename run go --file a.ts", "b.mjs:2");
    assert_refuses(
        &[("a.ts", "enum E { run }\nexport const f = (it: any) => E[it]\n")],
        "rename run go",
        "its enum's names",
    );
    let descriptor = "Object.defineProperty(f, 'name', { get: () => 1 })\n";
    assert_refuses(&[("a.ts", descriptor)], "rename get read", "outside the project");
    let go = "package a\ntype A struct{}\nfunc (A) Run() {}\n";
    for code in [
        "var page = `{{ .Run | html }}`",
        "func f(v reflect.Value, n string) { v.MethodByName(n); eval(\"1 + Run()\") }",
    ] {
        assert_refuses(&[("a.go", &format!("{go}{code}\n"))], "rename Run Go", "a.go:4");
    }
    assert_refuses(&[("a.go", "package a\nvar _ = 1\n")], "rename _ one", "a meaning of its own");
}

#[test]
fn an_example_keeps_its_own_names() {
    let source = |name: &str| {
        format!(
            "struct A;\n/// ```\n/// struct B;\n/// impl B {{ fn go_on() {{}} }}\n/// B::go_on();\n/// ```\nimpl A {{ fn {name}() {{}} }}\n"
        )
    };
    assert_gives(&[("src/lib.rs", &source("go_on"))], "rename go_on run", &[("src/lib.rs", &source("run"))]);
    let keyword = "class A:\n    '''\n    >>> A(go_on=1)\n    '''\n    def __init__(self, **all): self.go_on = all\n";
    assert_refuses(&[("a.py", keyword)], "rename go_on run", "an example");
}

#[test]
fn what_cannot_reach_a_modules_export_is_not_listed() {
    let source = |name: &str| format!("export function {name}() {{}}\nexport const css = `rgb${{1}}`\n");
    assert_gives(&[("a.ts", &source("rgbToHex"))], "rename rgbToHex toHex", &[("a.ts", &source("toHex"))]);
    assert_renames("A.run", &[("a.ts", "export class A { @ = import.meta.run }\n")]);
}

#[test]
fn a_key_of_a_tests_data_is_listed() {
    let source = ("a.ts", "export interface A { run: 1; walk: 2; hop: 3 }\n");
    assert_refuses(&[source, ("__fixtures__/a.json", "{ \"run\": 1, \"walk\": 2 }")], "rename A.run go", "a.json");
    assert_renames("A.run", &[("a.ts", &source.1.replace("run", "@")), ("__fixtures__/a.json", "{ \"run\": 1 }")]);
}

#[test]
fn a_package_that_nothing_links_to_it_is_left_out() {
    let (home, page) =
        (("package.json", "{ \"name\": \"lib\" }"), ("site/a.js", "export const f = (it) => it.run()\n"));
    let source = "export class A { @() {} }\n";
    assert_renames("A.run", &[home, ("a.ts", source), ("site/package.json", "{}"), page]);
    let loader = ("site/a.js", "export const f = async (path) => (await import(path)).it.run()\n");
    let files = [home, ("a.ts", &source.replace('@', "run")), ("site/package.json", "{}"), loader];
    assert_refuses(&files, "rename A.run go", "site/a.js:1");
    let user = ("site/package.json", "{ \"devDependencies\": { \"lib\": \"*\" } }");
    assert_refuses(&[home, ("a.ts", &source.replace('@', "run")), user, page], "rename A.run go", "site/a.js:1");
}

#[test]
fn an_example_follows_the_trait_that_it_implements() {
    let manifest = ("Cargo.toml", "[package]\nname = \"shop\"\n");
    let example = "/// ```{.rust}\n/// struct B;\n/// impl shop::T for B { fn @(&self) { self.@() } }\n/// ```\n";
    assert_renames("T.run", &[manifest, ("src/lib.rs", &format!("{example}pub trait T {{ fn @(&self); }}\n"))]);
}

#[test]
fn an_exported_macro_is_at_the_root_of_its_crate() {
    let macros = "#[macro_export]\nmacro_rules! @ { () => { $crate::@!(1) } }\n";
    let (manifest, root) = (("Cargo.toml", "[package]\nname = \"shop\"\n"), ("src/lib.rs", "mod macros;\n"));
    assert_renames(
        "run",
        &[manifest, root, ("src/macros.rs", macros), ("tests/a.rs", "use shop::@;\nfn f() { @!(); }\n")],
    );
}

#[test]
fn a_go_interface_that_other_types_may_implement_is_listed() {
    let source = "package a\ntype A interface {\n\tRun()\n\tReset()\n}\n";
    assert_refuses(&[("a.go", source)], "rename A.Run Go", "which types implement it");
    let implemented = format!("{source}type B struct{{}}\nfunc (B) Run() {{}}\nfunc (B) Reset() {{}}\n");
    assert_refuses(&[("a.go", &implemented)], "rename A.Reset Clear", "outside the project may implement it");
    let asserted = implemented.replace("package a", "package a\nimport \"os/exec\"\nvar _ A = (*exec.Cmd)(nil)");
    assert_refuses(&[("a.go", &asserted)], "rename A.Run Go", "outside the project may implement it");
}

#[test]
fn what_a_base_class_leaves_to_its_subclasses_is_renamed_in_all() {
    let subclasses = "class A(Base):\n    @ = 1\nclass B(Base):\n    @ = 2\n";
    assert_renames("A.run", &[("a.py", &format!("class Base:\n    def f(self): return self.@\n{subclasses}"))]);
    let test = "import p\ndef test():\n    [getattr(p, it) for it in ALL if it != 'go_on']\n";
    assert_refuses(
        &[("p/__init__.py", ""), ("p/a.py", "go_on = 1\n"), ("test_a.py", test)],
        "rename go_on run",
        "test_a.py:3",
    );
}

#[test]
fn a_trait_that_a_file_does_not_use_takes_none_of_its_calls() {
    let own = "trait T { fn @(&self); }\nimpl T for str { fn @(&self) {} }\n";
    let user = ("src/b.rs", "fn f(it: &str) { it.run() }\nmod tests { use super::*; }\n");
    let files = [("src/lib.rs", "mod a;\nmod b;\n"), ("src/a.rs", &own.replace('@', "run")), user];
    assert_refuses(&files, "rename T.run go", "src/b.rs:1");
    assert_refuses(&[("src/lib.rs", "fn run() { struct A; check(\"{a::run::A}\") }\n")], "rename run go", "a string");
}

#[test]
fn a_member_of_an_unknown_value_may_be_that_of_a_module_that_is_handed_on() {
    let (a, b) = (("a.py", "def run(): pass\n"), ("b.py", "def run(): pass\n"));
    let user = "import a, b\nregister(a)\ndef f(rule): rule.run()\n";
    assert_refuses(&[a, b, ("c.py", user)], "rename run go --file a.py", "c.py:3");
    assert_gives(&[a, b, ("c.py", user)], "rename run go --file b.py", &[("c.py", user)]);
}

#[test]
fn a_name_that_a_format_takes_from_the_module_or_a_twin_class_has_is_listed() {
    let files = [("a.py", "digit = 1\nnumber = '%(digit)s+' % locals()\n")];
    assert_refuses(&files, "rename digit figure", "looks names up");
    assert_refuses(&files, "move number b.py", "by their names");
    let twins =
        "if TYPE_CHECKING:\n    class A(NamedTuple):\n        run: int\nelse:\n    A = namedtuple('A', 'run')\n";
    assert_refuses(&[("a.py", twins)], "rename A.run go", "stands in for another");
}

#[test]
fn a_move_keeps_the_imports_that_another_function_or_file_reaches() {
    let stays = "def g():\n    import os\n    return os.sep\n";
    let home = format!("def f():\n    import os\n    return os.name\n\n\n{stays}");
    assert_gives(&[("a.py", &home)], "move f b.py", &[("a.py", stays)]);
    let files = [
        ("p/__init__.py", "from .a import g\n"),
        ("p/a.py", "import os\n\n\ndef g(): pass\n\n\ndef f(): return os.name\n"),
        ("c.py", "import p\nprint(p.a.os.sep)\n"),
    ];
    assert_gives(&files, "move f p/b.py", &[("p/a.py", "import os\n\n\ndef g(): pass\n")]);
}

#[test]
fn a_move_after_which_a_star_would_miss_a_name_is_refused() {
    let files = [
        ("a.py", "__all__ = ['A', 'B']\nclass A: pass\nclass B(A): pass\n"),
        ("b.py", "from c import KINDS\n"),
        ("c.py", "from a import *\nKINDS = [A, B]\n"),
    ];
    assert_refuses(&files, "move B b.py", "import each other");
}

#[test]
fn a_returned_instance_whose_type_arguments_come_from_outside_is_not_extracted() {
    let text = "class Box<T, E> { constructor(it: E) {} }\nfunction f() {\n  run<Box<string, number>>(() => {\n    return new Box(1);\n  });\n}\n";
    assert_refuses(&[("a.ts", text)], "extract a.ts 4 4 part", "comes from around");
}

#[test]
fn a_move_hides_no_name_that_its_target_has_from_a_star() {
    let files =
        [("a.py", "from math import sqrt\ndef f(): return sqrt(4)\n"), ("b.py", "from cmath import *\nI = sqrt(-1)\n")];
    assert_refuses(&files, "move f b.py", "b.py may have from an `import *`");
}

#[test]
fn a_move_keeps_the_imports_that_a_star_takes_however_it_is_spaced() {
    let files = [
        ("a.py", "import os\n\n\ndef g(): pass\n\n\ndef f(): return os.name\n"),
        ("c.py", "from a  import *\nprint(os.sep)\n"),
    ];
    assert_gives(&files, "move f b.py", &[("a.py", "import os\nfrom b import f\n\n\ndef g(): pass\n")]);
}
