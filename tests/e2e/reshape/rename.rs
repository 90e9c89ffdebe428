//! `rename` in each language: what it follows, what it lists and what it refuses.

use crate::harness::{Project, assert_has};
use crate::refactor::{assert_gives, assert_refuses, assert_renames, read};

#[test]
fn rename_takes_go_examples_along() {
    let files = |till: &str, pay: &str| {
        let examples =
            [till, &format!("{till}_{pay}"), &format!("{till}_{pay}_twice"), &format!("{till}_PayAll"), "Tills"];
        let source =
            format!("type {till} struct{{}}\nfunc ({till}) {pay}() {{}}\nfunc ({till}) PayAll() {{}}\nvar Tills int\n");
        let tests = examples.map(|subject| format!("func Example{subject}() {{}}\n")).concat();
        [format!("package shop\n{source}"), format!("package shop_test\n{tests}")]
    };
    for (command, after) in
        [("rename Till.Pay Settle", files("Till", "Settle")), ("rename Till Safe", files("Safe", "Pay"))]
    {
        let before = files("Till", "Pay");
        let [before, after] = [&before, &after].map(|[source, tests]| [("a.go", &**source), ("a_test.go", &**tests)]);
        assert_gives(&before, command, &after);
    }
}

#[test]
fn rename_doubts_an_assigned_handler_whose_name_is_put_together() {
    let visitor = "class V:\n    def visit(self, it): getattr(self, f'visit_{it}')()\n    visit_Add = make('+')\n";
    assert_refuses(&[("a.py", visitor)], "rename visit_Add on_add", "put its name together");
    assert_refuses(&[("a.py", &format!("{visitor}class Add: pass\n"))], "rename Add Sum", "put its name together");
}

#[test]
fn rename_doubts_a_stored_keyword_and_a_printed_exception() {
    let bar = "class Bar:\n    def __init__(self): self.item = 0\n\
               def make(**given):\n    for key in given: setattr(Bar(), key, 1)\nmake(item=1)\n";
    assert_refuses(&[("a.py", bar)], "rename item entry", "may become an attribute");
    let error = "class TillError(Exception): pass\nexpected = 'shop TillError: it is empty'\n";
    assert_refuses(&[("a.py", error)], "rename TillError SafeError", "a string that may name it");
}

#[test]
fn rename_sees_a_module_that_a_parameter_is_named_after() {
    let user = "import nodes\ndef f(nodes: list[nodes.@]) -> nodes.@: pass\n";
    assert_renames("nodes.py:1", &[("nodes.py", "class @: pass\n"), ("a.py", user)]);
}

#[test]
fn rename_follows_imports_and_overrides_and_leaves_namesakes() {
    assert_renames(
        "a.py:2",
        &[
            ("a.py", "__all__ = ['@']\ndef @(): pass\nclass B:\n    def run(self): pass\n"),
            ("p/__init__.py", "from a import @ as @\n"),
            ("b.py", "import a, p\nfrom p import @ as r\ndef f(run):\n    run(a.@(), r(), p.@, a.B().run(), run=1)\n"),
        ],
    );
    assert_renames(
        "Dog.run",
        &[(
            "a.ts",
            "interface Pet { @(): void }\nclass Dog implements Pet { @() {} }\nclass Cat implements Pet { @() {} }\n\
         function run(pet: Pet) { pet.@(); new Cat().@() }\n",
        )],
    );
    assert_renames(
        "Job.run",
        &[(
            "src/lib.rs",
            "trait Job { fn @(&self); }\nstruct A;\nimpl Job for A { fn @(&self) {} }\nstruct B;\nimpl B { fn run(&self) {} }\n\
         fn f(a: A, b: B) { let run = 1; a.@(); b.run(); assert!(Job::@(&a) == ()); drop(run) }\n",
        )],
    );
    assert_renames(
        "job.run",
        &[(
            "a.go",
            "package a\ntype job interface{ @() }\ntype x struct{}\nfunc (x) @() {}\nfunc run(j job) { j.@(); x{}.@() }\n",
        )],
    );
    assert_renames(
        "A.run",
        &[(
            "A.java",
            "class A { void @() {} void @(int n) { @(); } }\nclass B extends A { void @() { int run = 1; super.@(run); } }\n",
        )],
    );
    assert_renames(
        "a.c:2",
        &[
            ("a.h", "int @(void);\n"),
            ("a.c", "#include \"a.h\"\nint @(void) { return 0; }\n"),
            ("b.c", "#include \"a.h\"\nint f(void) { return @(); }\nint g(int run) { return run; }\n"),
        ],
    );
    assert_renames(
        "A.run",
        &[(
            "a.cpp",
            "struct A { virtual void @(); };\nvoid A::@() {}\nstruct B : A { void @() override { A::@(); } };\n",
        )],
    );
}

#[test]
fn rename_works_in_the_other_languages() {
    for file in [
        ("a.cs", "class A { public virtual void @() {} }\nclass B : A { public override void @() { base.@(); } }\n"),
        ("a.kt", "open class A {\n    open fun @() {}\n}\nfun f(a: A, run: Int) = a.@() to run\n"),
        ("a.swift", "class A {\n    func @() {}\n}\nfunc f(a: A) { a.@() }\n"),
        ("a.php", "<?php\nclass A { function @() {} }\nfunction f(A $a, $run) { $a->@($run); }\n"),
        ("a.rb", "class A\n  def @; end\nend\nA.new.@\n"),
        ("a.dart", "class A { void @() {} }\nvoid f(A a) { a.@(); }\n"),
        ("a.scala", "class A { def @(): Unit = {} }\nobject B { def f(a: A) = a.@() }\n"),
    ] {
        assert_renames("A.run", &[file]);
    }
}

#[test]
fn rename_reaches_what_has_no_edge_of_its_own() {
    assert_renames(
        "A.run",
        &[
            ("Cargo.toml", "[package]\nname = \"shop\"\n"),
            (
                "src/lib.rs",
                "/// ```\n/// # use shop::{A, B};\n/// A.@();\n/// B.run();\n/// ```\npub struct A;\npub struct B;\n\
          impl A { pub fn @(&self) {} }\nimpl B { pub fn run(&self) {} }\n",
            ),
        ],
    );
    assert_renames("B.run", &[("a.py", "class _A(Generic[T]):\n    @: int\nclass B(_A[int]):\n    @ = 1\nB(@=2)\n")]);
    assert_renames("A.run", &[("a.ts", "class A { constructor(private @: number) { this.@ = @ + 1 } }\n")]);
    assert_renames("A.run", &[("a.ts", "class A { @(): void; @(x?: 1) {} }\n")]);
    assert_renames("run", &[("a.ts", "export function @(): void\nexport function @(x?: 1) { return 'run' }\n")]);
}

#[test]
fn rename_takes_along_what_a_value_ties_together() {
    for source in [
        // Literals, by each way in which a type is expected of them.
        "const a: A = { @: 1 }\nconst other = { run: 1, x: 2, y: 3 }\nother.run\n",
        "function f(a: A[]): A { a.push({ '@': 1, n: 1 }); return { @() {}, n: 1 } }\n",
        "const a = { @: 1, n: 1 }\nfunction f(it: A) {}\nf(a)\na.@\n",
        "const a = { @: 1, n: 1 } satisfies A\nconst b = { ...a, @: 2 }\n",
        "function f(a: A) { return Object.assign({ @: 1 }, a).@ }\n",
        "function f(a: A) { test('run', () => expect(a).toMatchObject({ @: 1 })) }\n",
        // Other types, and the strings that are known to be keys.
        "interface B { @: 1 }\nfunction f(it: A | B) { return '@' in it }\n",
        "function f(it: { @: 1 }) { return it.@ }\nfunction g(a: A) { f(a) }\n",
        "type B = Omit<A, 'n' | '@'>\ntype C = A['@']\n",
        "interface B { run: 1; x: 1; y: 1 }\nclass C { private run = 1; n = 1 }\n",
        "function f(work: (this: A) => void) {}\nf(function () { this.@ })\n",
        "class C<T> { a: A }\nexport declare namespace C { interface D extends C<1> {} }\nfunction f(d: C.D) { d.a.@ }\n",
    ] {
        assert_renames("A.run", &[("a.ts", &format!("interface A {{ @: any; n: 1 }}\n{source}"))]);
    }
    let shorthand = |name: &str, entry: &str| {
        format!(
            "interface A {{ {name}(): void }}\nfunction f({{ {entry} }}: A, a: A): A {{ ({{ {entry} }} = a); on(); return {{ {entry} }} }}\n"
        )
    };
    assert_gives(&[("a.ts", &shorthand("on", "on"))], "rename A.on go", &[("a.ts", &shorthand("go", "go: on"))]);

    let union = "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\ndef f(x: A | B): x.run()\n";
    assert_has(&Project::new(&[("a.py", union)]).run(&["rename", "A.run", "go"]).ok(), "also renames B::run a.py:4");
}

#[test]
fn rename_lists_what_may_stand_in_and_what_leaves_the_project() {
    for (source, reason) in [
        ("interface B { run: 1 }", "types go by shape"),
        ("send({ run: 1 })", "types go by shape"),
        ("export const b = { ...unknown, run: 1, x: 1, y: 1 }", "types go by shape"),
        ("function f(a: A) { return JSON.stringify([a]) }", "outside the project"),
        ("const a: A = JSON.parse('')", "outside the project"),
        ("import { rm } from 'fs'\nconst a: A = { run: 1, n: 1 }\nrm('', a)", "outside the project"),
        ("function f(a?: A) { return (a || performance).run }", "a member of another type"),
        ("const a: A = performance", "a type from outside"),
        ("const a: A = { run: 1, n: 1 }\nconst b: RequestInit = { headers: a }", "a type from outside"),
        ("function f(all: Record<string, 1>) { return all.run }", "`Record`"),
        ("const a: A = { run: 1, n: 1 }\nconst text = '{\"run\": 1}'", "a string"),
        ("function f(a: A, key: keyof A) { return a[key] }", "a computed key"),
        ("const a: A = { run: 1, n: 1 }\nget('run')", "a string"),
        ("const a: A = { run: 1, n: 1, go: 1 }", "taken by a key"),
        ("class B extends Array implements A { run = 1; n = 1; x = this[0] }\nfunction f(it) { it.run }", "is unknown"),
    ] {
        assert_refuses(&[("a.ts", &format!("interface A {{ run: 1; n: 1 }}\n{source}\n"))], "rename A.run go", reason);
    }
    assert_refuses(
        &[("a.ts", "const traps: ProxyHandler<{}> = { has() {} }\n")],
        "rename has go",
        "a type from outside",
    );
    let text = [(
        "a.py",
        "class A:\n    def upper(self): pass\n    def run(self): pass\ndef f(x: A | str): x.upper(), x.run()\n",
    )];
    assert_refuses(&text, "rename upper go", "a.py:4");
    assert_gives(&text, "rename run go", &[("a.py", &text[0].1.replace("run", "go"))]);
    let list = [("a.ts", "class A extends Array { run() {} push() {} }\n")];
    assert_refuses(&list, "rename A.push go", "a supertype from outside");
    assert_refuses(&list, "rename A.run pop", "inherits from outside");
    assert_renames("A.run", &[("a.ts", "class A extends Array { @() {} }\n")]);
    assert_refuses(&[("a.ts", "export const { run } = load()\n")], "rename run go", "refused");

    let module = ("a.ts", "export function run() {}\nfunction f(x: any) { x.run() }\n");
    assert_renames("run", &[("a.ts", &module.1.replacen("run", "@", 1)), ("b.ts", "import { @ } from './a'\n")]);
    let whole = [module, ("b.ts", "export * from './a'\n"), ("c.ts", "import * as b from './b'\n")];
    assert_refuses(&whole, "rename run go", "a.ts:2");
}

#[test]
fn rename_knows_pythons_subclasses_decorators_and_examples() {
    let classes = "class Base: pass\nclass A(Base):\n    @ = 1\nclass Other: pass\nclass B(Other):\n    run = 1\n";
    assert_renames("A.run", &[("a.py", &format!("{classes}def f(a: Base, b: Other): return a.@, b.run\n"))]);

    let decorated = |body: &str| format!("def mark(f):\n    {body}\n    return f\n@mark\ndef run(): pass\n");
    let marked = decorated("f.is_marked = True; SEEN.add(f.__code__)");
    assert_gives(&[("a.py", &marked)], "rename run go", &[("a.py", &marked.replace("run", "go"))]);
    for body in ["ALL[f.__name__] = f", "register(f)"] {
        assert_refuses(&[("a.py", &decorated(body))], "rename run go", "a decorator");
    }

    let example = |package: &str| format!("\"\"\"\n>>> from {package} import @\n>>> @()\n\"\"\"\n");
    assert_renames("run", &[("a.py", "class @: pass\n"), ("b.py", &example("a"))]);
    let foreign = example("asyncio").replace('@', "run");
    assert_refuses(&[("a.py", "class run: pass\n"), ("b.py", &foreign)], "rename run go", "an example");
}

#[test]
fn rename_follows_pytests_fixtures() {
    let classes = ("a.py", "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n");
    let shared = (
        "conftest.py",
        "from a import A, B\n@pytest.fixture\ndef a(): yield A()\n@pytest.fixture()\ndef b(): return B()\n",
    );
    let test = |name: &str| format!("def test_it(a, b):\n    a.{name}()\n    b.run()\n");
    assert_gives(&[classes, shared, ("t/test_a.py", &test("run"))], "rename A.run go", &[("t/test_a.py", &test("go"))]);
    let cases = format!("@pytest.mark.parametrize('b, a', CASES)\n{}", test("run"));
    assert_refuses(&[classes, shared, ("t/test_a.py", &cases)], "rename A.run go", "test_a.py:3");
}

#[test]
fn rename_follows_a_local_function_that_is_also_assigned() {
    let source = "def f(a):\n    if a:\n        @ = make(a)\n    else:\n        def @(x): return x\n    return lambda it: @(it)\n\
        def g(run): return run()\n";
    assert_renames("run", &[("a.py", source)]);
}

#[test]
fn rename_takes_a_namespace_along_with_its_type() {
    let source = "export namespace @ { export function of() {} }\nexport type @<T> = T[]\n@.of()\n";
    assert_renames("a.ts:2", &[("a.ts", source), ("b.ts", "import { @ } from './a'\nlet all: @<1> = @.of()\n")]);
}

#[test]
fn rename_refuses_a_variable_that_an_import_binds_too() {
    let source = "try:\n    import run\nexcept ImportError:\n    run = None\nprint(run)\n";
    assert_refuses(&[("a.py", source)], "rename a.py:4 go", "a.py:2 has the same variable");
}

#[test]
fn rename_follows_defaults_embedded_fields_and_commonjs() {
    assert_renames("A.run", &[("a.py", "class A:\n    @ = 1\n    def f(self, n=@): return run\n")]);
    assert_renames("a.go:2", &[("a.go", "package a\ntype @ struct{}\ntype B struct{ @ }\nvar b = B{@: @{}}.@\n")]);
    let user = ("b.js", "const { @ } = require('./a')\n@()\n");
    assert_renames("a.js:1", &[("a.js", "function @() {}\nmodule.exports = { @ }\n"), user]);
    assert_renames("run", &[("a.ts", "export class @ {}\n"), ("b.ts", "let id: import('./a').@\n")]);
    assert_refuses(&[("a.ts", "export type T = 1\n"), ("b.ts", "let t: import('./a').T\n")], "rename T U", "b.ts:1");
    let held = |name: &str, entry: &str| format!("function {name}() {{}}\nconst all = {{ {entry} }}\nall.add()\n");
    assert_gives(&[("a.js", &held("add", "add"))], "rename add plus", &[("a.js", &held("plus", "add: plus"))]);
}

#[test]
fn rename_follows_a_trait_to_foreign_types() {
    let source = "trait T { type @; }\nimpl T for String { type @ = u8; }\nfn f(t: &dyn T<@ = u8>, i: &dyn Other<run = u8>) {}\n";
    assert_renames("T.run", &[("src/lib.rs", source)]);
    let source = "trait T { fn run(&self); }\nimpl T for u8 { fn run(&self) {} }\nfn f() { 1u8.run() }\n";
    assert_refuses(&[("src/lib.rs", source)], "rename T.run go", "lib.rs:3");
}

#[test]
fn rename_refuses_what_has_the_name_in_another_role() {
    for tag in ["", " `json:\",omitempty\"`"] {
        let source = format!(
            "package a\nimport \"encoding/json\"\ntype U struct {{\n\tName string `json:\"name\"`\n\tAge int{tag}\n}}\n"
        );
        assert_refuses(&[("a.go", &source)], "rename U.Age Years", "an encoder");
    }
    assert_refuses(&[("a.py", "size = 5\nclass C:\n    size = size\n")], "rename a.py:1 n", "a.py:3");
    assert_refuses(&[("a.py", "class E(Exception):\n    code = 1\n")], "rename code args", "inherits from outside");
}

#[cfg(unix)]
#[test]
fn rename_minds_only_a_link_that_leaves_the_indexed_files() {
    let project = Project::new(&[("a.py", "def run(): pass\n"), ("t/b.py", "")]);
    std::os::unix::fs::symlink("../a.py", project.root.join("t/same.py")).unwrap();
    project.run(&["rename", "run", "go", "--apply"]).ok();
    std::os::unix::fs::symlink("../../other.py", project.root.join("t/other.py")).unwrap();
    assert_has(&project.run(&["rename", "go", "run", "--apply"]).fails(), "t/other.py  (not searched");
}

#[test]
fn rename_keeps_a_private_name_private() {
    let source = |name: &str| {
        format!("class A {{\n  {name}() {{ this.{name}() }}\n}}\nclass B {{ #run() {{ this.#run() }} }}\n")
    };
    assert_gives(&[("a.ts", &source("#run"))], "rename a.ts:2 #go", &[("a.ts", &source("#go"))]);
}

#[test]
fn rename_lists_code_in_strings() {
    let source = [(
        "a.py",
        "class A:\n    seen = set()\ndef look_up(): pass\nexec(f'a.seen.add({1})')\nexec('x = look_up(1)')\n",
    )];
    assert_refuses(&source, "rename A.seen met", "a.py:4");
    assert_refuses(&source, "rename look_up find", "a.py:5");
    assert_refuses(&[("a.py", "def look_up(): pass\nname = 'look_up'\n")], "rename look_up find", "a.py:2");
    for handler in ["on_idlist", "on_id_list"] {
        let source = format!("class IdList: pass\ndef {handler}(): pass\nname = f'on_{{kind}}'\n");
        assert_refuses(&[("a.py", &source)], "rename IdList Ids", "put its name together");
    }
    for text in ["f'look_up{mode}'", "f'look{mode}'", "f'{verb}_up'", "verb + '_up'"] {
        let source = format!("def look_up(): pass\nname = {text}\n");
        assert_refuses(&[("a.py", &source)], "rename look_up find", "put its name together");
    }
}

#[test]
fn rename_follows_a_ruby_attribute_to_its_variable() {
    let source = |name: &str| {
        format!(
            "class A\n  attr_accessor :{name}\n  def f\n    self.{name} = @{name} + @n\n  end\nend\n\
             class B\n  def f\n    @size\n  end\nend\nA.new.{name}\n"
        )
    };
    assert_gives(&[("a.rb", &source("size"))], "rename A.size big", &[("a.rb", &source("big"))]);
    assert_refuses(&[("a.rb", &source("size"))], "rename A.size n", "taken by a variable at a.rb:4");
}

#[test]
fn rename_works_in_visual_basic() {
    let source = |first: &str, second: &str| {
        format!(
            "Module M\n  Public Sub {first}()\n  End Sub\n  Sub Main()\n    Dim n\n    {second}()\n  End Sub\nEnd Module\n"
        )
    };
    let files = [("a.vb", &*source("Hello", "hello"))];
    assert_gives(&files, "rename Hello Greet", &[("a.vb", &source("Greet", "Greet"))]);
    assert_refuses(&files, "rename Hello N", "a.vb:5");
    assert_refuses(&files, "rename Hello Loop", "keyword");
    assert_refuses(&files, "rename Main Start", "a meaning of its own");
}

#[test]
fn rename_follows_class_patterns() {
    let classes = "class A:\n    def __init__(self):\n        self.@ = 1\nclass B:\n    run = 2\n";
    let source = format!("{classes}def f(a):\n    match a:\n        case A(@=t): pass\n        case B(run=t): pass\n");
    assert_renames("A.run", &[("a.py", &source)]);
    let unknown = source.replace('@', "run").replace("case B", "case object");
    assert_refuses(&[("a.py", &unknown)], "rename A.run s", "a.py:9  case object(run=t)");
    let function = |name: &str| format!("def {name}(a):\n    match a:\n        case A(run=t): pass\n");
    assert_gives(&[("a.py", &function("run"))], "rename run go", &[("a.py", &function("go"))]);
}

#[test]
fn rename_follows_ruby_aliases_and_suffixes() {
    let source = "class A\n  def @; end\n  def run?; end\n  alias a @\n  alias b :@\n  alias_method :c, :@\n  private :@, :run?\nend\n";
    assert_renames("a.rb:2", &[("a.rb", source)]);
    let elsewhere = "class A\n  def run; end\nend\nclass B < A\n  alias a run\n  ALL = %i[run]\nend\n";
    assert_refuses(&[("a.rb", elsewhere)], "rename A.run go", "a.rb:5");
    assert_refuses(&[("a.rb", elsewhere)], "rename A.run go", "a.rb:6");
    assert_refuses(&[("a.rb", elsewhere)], "rename B C?", "only a method's name");

    let asking = |name: &str| format!("class Box\n  def {name}; true; end\nend\nBox.new.{name}\n");
    for name in ["fine", "fine?"] {
        assert_gives(&[("a.rb", &asking("ok?"))], &format!("rename Box.ok? {name}"), &[("a.rb", &asking(name))]);
    }
}

#[test]
fn rename_follows_a_promoted_parameter() {
    let source = "<?php\nclass A { function __construct(public int $@ = 1) { $fee = $@; } }\n\
        function f($run) { return $run; }\nnew A(@: 2);\nf(run: 3);\n";
    assert_renames("A.run", &[("a.php", source)]);
    let source = source.replace('@', "run");
    assert_refuses(&[("a.php", &source)], "rename A.run fee", "taken by a variable at a.php:2");
    assert_refuses(&[("a.php", &(source + "new $class(run: 4);\n"))], "rename A.run go", "a.php:6");
}

#[test]
fn rename_lists_a_string_that_is_the_name() {
    for file in [
        ("a.lua", "local M = {}\nfunction M.tidy() end\nM[\"tidy\"]()\n"),
        ("a.php", "<?php\nfunction tidy($x) {}\narray_map(\"tidy\", []);\n"),
        ("a.php", "<?php\nclass A { function tidy() {} }\ncall_user_func([new A(), 'tidy']);\n"),
        ("a.php", "<?php\nclass A { function tidy() {} }\ncall_user_func([new A(), 'TIDY']);\n"),
        ("a.zig", "const A = struct { tidy: u8 };\nfn f(a: A) u8 {\n    return @field(a, \"tidy\");\n}\n"),
    ] {
        assert_refuses(&[file], "rename tidy neat", &format!("{}:3", file.0));
    }
    assert_renames("run", &[("a.php", "<?php\nfunction @() { echo 'run away'; }\n")]);
}

#[test]
fn rename_follows_kotlin_labels() {
    let source = |name: &str| {
        format!(
            "fun Int.{name}(f: () -> Unit) {{\n    println(this@{name})\n}}\nfun g(n: Int) {{\n    n.{name} {{\n        \
             return@{name}\n    }}\n    run each@{{\n        return@each\n    }}\n}}\n"
        )
    };
    assert_gives(&[("a.kt", &source("each"))], "rename each every", &[("a.kt", &source("every"))]);
    let nested = "fun each(f: () -> Unit) {}\nfun g() {\n    run every@{\n        each {\n            return@every\n        }\n    }\n}\n";
    assert_refuses(&[("a.kt", nested)], "rename each every", "a.kt:5");
}

#[test]
fn rename_lists_the_names_of_a_swift_property_wrapper() {
    let source = |name: &str| {
        format!(
            "@propertyWrapper struct W {{ var wrappedValue: Int }}\nstruct V {{\n  @W var {name} = 0\n  \
             func f() {{ print(_{name}, ${name}) }}\n}}\nstruct U {{\n  var _count = 0\n  func f() {{ print(_count) }}\n}}\n"
        )
    };
    let files = [("a.swift", &*source("count"))];
    assert_refuses(&files, "rename V.count n", "2 more places");
    assert_gives(&files, "rename V.count n --possible rename", &[("a.swift", &source("n"))]);
}

#[test]
fn rename_ignores_case_where_the_language_does() {
    let total = ("a.php", "<?php\nfunction getTotal() {}\nclass Till {}\n");
    let user = ("b.php", "<?php\n$gettotal = gettotal();\n$till = new till();\nfunction two() {}\n");
    assert_refuses(&[total, user], "rename getTotal sum2", "1 more place may mean it too:\nb.php:2");
    assert_refuses(&[total, user], "rename Till Box", "1 more place may mean it too:\nb.php:3");
    assert_refuses(&[total, user], "rename getTotal Two", "taken by two");
    let typed = ("b.php", "<?php\nfunction f($till): till { return till::open(); }\n");
    assert_refuses(&[total, typed], "rename Till Box", "2 more places");
    let methods = |a: &str, b: &str| {
        format!("<?php\nclass A {{ function {a}() {{}} }}\nclass B extends A {{ function {b}() {{}} }}\n")
    };
    assert_gives(&[("a.php", &methods("go", "Go"))], "rename A.go run", &[("a.php", &methods("run", "run"))]);

    let pascal = |a: &str, b: &str| format!("program A;\nprocedure {a};\nbegin end;\nbegin\n  {b};\nend.\n");
    for name in ["Greet", "HELLO"] {
        let command = format!("rename Hello {name}");
        assert_gives(&[("a.pas", &pascal("Hello", "hello"))], &command, &[("a.pas", &pascal(name, name))]);
    }
}

#[test]
fn rename_spells_out_shorthands() {
    assert_gives(
        &[("a.js", "export function run() {}\nexport const all = { run }\n")],
        "rename run go",
        &[("a.js", "export function go() {}\nexport const all = { run: go }\n")],
    );
    assert_gives(
        &[("src/lib.rs", "struct A { n: u8 }\nfn f(n: u8) -> u8 { let A { n } = A { n }; n }\n")],
        "rename A.n size",
        &[("src/lib.rs", "struct A { size: u8 }\nfn f(n: u8) -> u8 { let A { size: n } = A { size: n }; n }\n")],
    );
}

#[test]
fn a_java_class_takes_its_constructor_and_its_file_along() {
    let project = Project::new(&[
        ("Cart.java", "public class Cart { Cart() {} }\n"),
        ("Shop.java", "class Shop { Cart c = new Cart(); }\n"),
    ]);
    project.run(&["rename", "Cart", "Basket", "--apply"]).ok();
    assert_eq!(read(&project, "Basket.java"), "public class Basket { Basket() {} }\n");
    assert_eq!(read(&project, "Shop.java"), "class Shop { Basket c = new Basket(); }\n");
    assert!(!project.root.join("Cart.java").exists());
}

#[test]
fn rename_refuses_collisions_and_shadowing() {
    let python = [(
        "a.py",
        "import os\ndef f(): pass\ndef g(x):\n    return f(), len(x)\nclass A:\n    def m(self): pass\nclass B(A):\n    def n(self): pass\n",
    )];
    assert_refuses(
        &[("a.ts", "declare global { interface Window { n: 1 } }\n")],
        "rename Window Pane",
        "only declares",
    );
    assert_refuses(
        &[("a.cpp", "struct A {\n  int operator[](int);\n};\n")],
        "rename a.cpp:2 at",
        "a meaning of its own",
    );
    assert_refuses(&python, "rename f g", "taken by g a.py:3");
    assert_refuses(&python, "rename f os", "taken by an import");
    assert_refuses(&python, "rename f x", "would mean a local variable");
    assert_refuses(&python, "rename f len", "`len` at a.py:4 means something outside the project");
    assert_refuses(&python, "rename A.m n", "taken by B::n");
    assert_refuses(&python, "rename f class", "keyword");
    assert_refuses(&python, "rename f a-b", "one name");
    assert_refuses(&[("a.py", "def f(): pass\n"), ("b.py", "def f(): pass\n")], "rename f g", "could be any of");
    assert_refuses(
        &[("src/lib.rs", "struct A;\nimpl Drop for A { fn drop(&mut self) {} }\n")],
        "rename A.drop end",
        "outside the project",
    );
}

#[test]
fn possible_references_wait_for_a_ruling() {
    let source = |first: &str, second: &str, third: &str| {
        format!("class A:\n    def {first}(self): pass\ndef f(x, y):\n    x.{second}()\n    y.{third}()\n")
    };
    let files = [("a.py", &*source("save", "save", "save"))];
    assert_refuses(&files, "rename save keep", "a.py:4  x.save()");
    assert_gives(&files, "rename save keep --possible skip", &[("a.py", &source("keep", "save", "save"))]);
    assert_gives(
        &files,
        "rename save keep --possible rename --except a.py:5",
        &[("a.py", &source("keep", "keep", "save"))],
    );
    assert_refuses(&files, "rename save keep --possible skip --except a.py:1", "not one of the possible");
    assert_refuses(
        &[("a.py", "class A:\n    def save(self): pass\ngetattr(load(), 'save')\n")],
        "rename save keep",
        "a.py:3",
    );
}

#[test]
fn a_variant_in_a_macros_pattern_is_no_variable() {
    let source = "enum E { On, Off }\nuse E::*;\nfn f(e: E) {\n    assert!(match e { On => true, _ => false });\n}\n";
    let project = Project::new(&[("src/lib.rs", source)]);
    project.run(&["rename", "E.On", "Lit", "--possible", "rename", "--apply"]).ok();
    assert_eq!(read(&project, "src/lib.rs"), source.replace("On", "Lit"));
}

#[test]
fn rename_leaves_a_key_that_has_the_name_of_a_function_beside_it() {
    let source =
        |name: &str| format!("export function f() {{\n  let {name} = () => 1\n  use({{ run: () => {name}() }})\n}}\n");
    let project = Project::new(&[("a.ts", &source("run"))]);
    let export = project.run(&["export"]).ok();
    let line = export.lines().find(|it| it.contains("\"id\":\"function:") && it.contains("f::run")).unwrap();
    let node: serde_json::Value = serde_json::from_str(line).unwrap();
    project.run(&["rename", node["id"].as_str().unwrap(), "go", "--apply"]).ok();
    assert_eq!(read(&project, "a.ts"), source("go"));
}

#[test]
fn rename_refuses_a_style_that_the_crate_denies() {
    assert_refuses(&[("src/lib.rs", "#![forbid(non_camel_case_types)]\nenum E { On }\n")], "rename On ON_X", "denies");
}
