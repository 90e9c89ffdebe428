//! The refactorings: what each writes, and what it refuses.

use std::fs;

use serde_json::json;

use crate::harness::{Project, SHOP, assert_has};

type Files<'a> = &'a [(&'a str, &'a str)];

pub fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.root.join(path)).unwrap()
}

#[track_caller]
pub fn assert_gives(before: Files<'_>, command: &str, after: Files<'_>) {
    let project = Project::new(before);
    project.run(&Vec::from_iter(command.split(' ').chain(["--apply"]))).ok();
    after.iter().for_each(|(path, text)| assert_eq!(read(&project, path), *text, "{path}"));
}

#[track_caller]
pub fn assert_refuses(files: Files<'_>, command: &str, reason: &str) {
    let project = Project::new(files);
    assert_has(&project.run(&Vec::from_iter(command.split(' ').chain(["--apply"]))).fails(), reason);
    files.iter().for_each(|(path, text)| assert_eq!(read(&project, path), *text));
}

/// `@` stands where the name must change, and `run` where it must stay.
#[track_caller]
pub fn assert_renames(symbol: &str, files: Files<'_>) {
    let spelled = |name: &str| files.iter().map(|(path, text)| (*path, text.replace('@', name))).collect::<Vec<_>>();
    let (before, after) = (spelled("run"), spelled("go_on"));
    let [before, after] =
        [&before, &after].map(|files| Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_str()))));
    assert_gives(&before, &format!("rename {symbol} go_on"), &after);
}

#[test]
fn move_never_imports_from_a_script() {
    let head = "SEEN = []\ndef add(x):\n    SEEN.append(x)\n";
    for tail in ["if __name__ == \"__main__\":\n    add(1)\n", "add(1)\nprint(SEEN)\n"] {
        assert_refuses(&[("a.py", &format!("{head}{tail}"))], "move add b.py", "loaded twice");
    }
    let alone = "def add(x):\n    pass\n";
    let script = format!("{alone}if __name__ == \"__main__\":\n    add(1)\n");
    assert_gives(&[("a.py", &script)], "move add b.py", &[("b.py", alone)]);
}

#[test]
fn move_refuses_a_target_that_cannot_be_imported() {
    let body = "def f(): pass\n";
    let python = [("a.py", body), ("b/__init__.py", ""), ("c.py", "import requests\n")];
    assert_refuses(&python, "move f time.py", "standard library");
    assert_refuses(&python, "move f requests.py", "would hide");
    assert_refuses(&python, "move f b.py", "b/__init__.py");
    assert_refuses(&python, "move f d.pyi", "cannot be imported");
    assert_gives(&python, "move f b/time.py", &[("b/time.py", body)]);
    let export = "export function f() {}\n";
    assert_refuses(&[("a.mjs", export)], "move f b.cjs", "CommonJS");
    assert_refuses(&[("a.ts", export), ("b/index.ts", "export {}\n")], "move f b.ts", "b/index.ts");
}

#[test]
fn move_names_the_variable_that_is_assigned() {
    let counter = "export let count = 0;\nexport function inc() { count++ }\n";
    assert_refuses(&[("a.mjs", counter)], "move inc b.mjs", "it assigns `count`");
}

#[test]
fn what_real_projects_have_shown() {
    let shorthand = |field: &str, pattern: &str| {
        format!("struct A {{ {field}: u8 }}\nfn f(a: A) {{ let A {{ {pattern} }} = a; }}\n")
    };
    assert_gives(
        &[("src/lib.rs", &shorthand("n", "ref n"))],
        "rename A.n size",
        &[("src/lib.rs", &shorthand("size", "size: ref n"))],
    );

    let visitor = [(
        "a.py",
        "class For: pass\nclass V:\n    def visit(self, it): getattr(self, f'visit_{type(it).__name__}')()\n    def visit_For(self): pass\n",
    )];
    assert_refuses(&visitor, "rename For Loop", "put its name together");
    assert_refuses(&visitor, "rename visit_For on_loop", "put its name together");

    let strict = ("tsconfig.json", "{ \"compilerOptions\": {\n\"isolatedDeclarations\": true } }");
    assert_refuses(
        &[strict, ("a.ts", "function f() { return n }\nexport const n: unknown = 1;\n")],
        "move f b.ts",
        "isolatedDeclarations",
    );

    assert_gives(
        &[("a.ts", "export type T = 1;\nexport let t: T;\n"), ("x/c.ts", "import { t } from '../a.ts';\n")],
        "move T b.ts",
        &[("a.ts", "import type { T } from \"./b.ts\";\n\nexport let t: T;\n")],
    );
    let platform = [("a.py", "def f(): pass\n"), ("b.py", "import win\n"), ("win.py", "assert WINDOWS\n")];
    assert_refuses(&platform, "move f b.py", "win.py:1");
    assert_refuses(
        &[("a.ts", "function f(n?: number) {\n  n = 1;\n  return n < 2;\n}\n")],
        "extract a.ts 2 2 part",
        "narrowed",
    );
    assert_gives(
        &[("a.ts", "interface A { on: 1 }\nfunction f(a: A) { const { on } = a; return on }\n")],
        "rename A.on lit",
        &[("a.ts", "interface A { lit: 1 }\nfunction f(a: A) { const { lit: on } = a; return on }\n")],
    );
    let anonymous =
        [("a.go", "package a\ntype T struct{}\nfunc (T) Go() {}\nfunc f(x any) {\n\tx.(interface{ Go() }).Go()\n}\n")];
    assert_refuses(&anonymous, "rename T.Go Run", "a.go:5");
    assert_refuses(&anonymous, "rename a.go::f.Go Run", "which types implement it");
    assert_refuses(&[("a.py", "def _f(): pass\ndef g(n): return globals()['_' + n]\n")], "rename _f _h", "globals()");

    assert_refuses(&[("a.py", "def __getattr__(name): pass\n")], "move __getattr__ b.py", "a meaning of its own");

    assert_renames(
        "run",
        &[
            ("Cargo.toml", "[package]\nname = \"shop\"\n"),
            ("src/lib.rs", "/*!\n```\nuse shop::@;\n@();\n```\n*/\npub fn @() {}\n"),
        ],
    );

    let readme = [
        ("src/lib.rs", "#![doc = include_str!(\"../README.md\")]\npub fn run() {}\n"),
        ("README.md", "```\nshop::run();\n```\n"),
    ];
    assert_refuses(&readme, "rename run go", "README.md  (its examples");

    let chosen = |call: &str| {
        format!("def f(x):\n    return -x\ndef g(n, other):\n    pick = other or f\n    return pick(n), {call}\n")
    };
    assert_gives(&[("a.py", &chosen("f(n)"))], "inline f", &[("a.py", &chosen("(-n)"))]);

    assert_gives(
        &[("a.js", "function f() {\n  let n = 0;\n  later(() => n);\n  n++;\n}\n")],
        "extract a.js 4 4 count",
        &[(
            "a.js",
            "function f() {\n  let n = 0;\n  later(() => n);\n  const count = () => {\n    n++;\n  };\n  count();\n}\n",
        )],
    );
}

#[test]
fn only_apply_writes_and_it_keeps_the_encoding() {
    let project = Project::new(SHOP);
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let (windows, old_mac) = (
        |name| format!("\u{feff}# é\r\nfrom app import {name}\r\n"),
        |name| format!("from app import {name}\r{name}(1)\r"),
    );
    project.write("windows.py", windows("checkout"));
    project.write("mac.py", old_mac("checkout"));
    project.write("wide.py", utf16("from app import checkout\n"));
    assert_has(&project.run(&["rename", "checkout", "pay"]).ok(), "-def checkout(x):\n+def pay(x):\n");
    assert_eq!(read(&project, "app.py"), SHOP[1].1);

    // One file that cannot be written back keeps all the others as they are.
    project.write("zlatin.py", b"# \xe9\nfrom app import checkout\n");
    assert_has(&project.run(&["rename", "checkout", "pay", "--apply"]).fails(), "zlatin.py is not in UTF-8");
    assert_eq!(read(&project, "app.py"), SHOP[1].1);
    fs::remove_file(project.root.join("zlatin.py")).unwrap();

    assert_eq!(project.run(&["rename", "checkout", "pay", "--apply", "--json"]).json()["applied"], true);
    assert_eq!([read(&project, "windows.py"), read(&project, "mac.py")], [windows("pay"), old_mac("pay")]);
    assert_eq!(fs::read(project.root.join("wide.py")).unwrap(), utf16("from app import pay\n"));
}

#[test]
fn an_agent_may_refactor_only_when_the_user_has_said_so() {
    let project = Project::new(SHOP).indexed();
    let arguments = json!({ "symbol": "checkout", "newName": "pay", "apply": true });
    let call = json!({ "name": "codegraph_rename", "arguments": arguments });
    assert_eq!(project.serve().request("tools/call", call)["error"]["code"], -32602);
    let mut server =
        crate::harness::Mcp::start(project.command(&["serve", "--mcp"]).env("CODEGRAPH_MCP_TOOLS", "refactor"))
            .initialized();
    assert_has(&server.tool("rename", arguments), "Changed 1 file");
}

#[test]
fn extract_passes_parameters_and_results() {
    assert_gives(
        &[(
            "a.py",
            "def f(items, rate):\n    total = 0\n    for item in items:\n        tax = item * rate\n        total += tax\n    return total\n",
        )],
        "extract a.py 4 5 add",
        &[(
            "a.py",
            "def add(item, rate, total):\n    tax = item * rate\n    total += tax\n    return total\n\n\n\
            def f(items, rate):\n    total = 0\n    for item in items:\n        total = add(item, rate, total)\n    return total\n",
        )],
    );
    assert_gives(
        &[("a.py", "class A:\r\n    async def f(self, x):\r\n        x.go()\r\n        return await self.g(x)\r\n")],
        "extract a.py 4 4 rest",
        &[(
            "a.py",
            "class A:\r\n    async def rest(self, x):\r\n        return await self.g(x)\r\n\r\n    \
            async def f(self, x):\r\n        x.go()\r\n        return await self.rest(x)\r\n",
        )],
    );
    assert_gives(
        &[(
            "a.ts",
            "export function f(a: number, b: string[]) {\n  const n = a + b.length;\n  const m = n * 2;\n  return n + m;\n}\n",
        )],
        "extract a.ts 2 3 sizes",
        &[(
            "a.ts",
            "function sizes(a: number, b: string[]) {\n  const n = a + b.length;\n  const m = n * 2;\n  return { n, m };\n}\n\n\
            export function f(a: number, b: string[]) {\n  const { n, m } = sizes(a, b);\n  return n + m;\n}\n",
        )],
    );
    assert_gives(
        &[("a.js", "class A {\n  f(x) {\n    this.n = x;\n  }\n}\n")],
        "extract a.js 3 3 keep",
        &[("a.js", "class A {\n  f(x) {\n    const keep = () => {\n      this.n = x;\n    };\n    keep();\n  }\n}\n")],
    );
}

#[test]
fn extract_refuses_what_would_behave_differently() {
    for (source, lines, reason) in [
        ("def f(x):\n    if x:\n        y = 1\n    g(x and y)\n", "4 4", "may have no value"),
        ("def f(x):\n    g = lambda: x\n    x = 2\n    return g()\n", "3 3", "a closure shares `x`"),
        ("def f(x):\n    try:\n        x = 1\n        g()\n    except E:\n        return x\n", "3 4", "an exception"),
        ("def f(x):\n    if x:\n        g()\n", "2 2", "not whole statements"),
    ] {
        assert_refuses(&[("a.py", source)], &format!("extract a.py {lines} part"), reason);
    }
    assert_refuses(
        &[("a.ts", "function f(a: { b?: string }) {\n  if (!a.b) return;\n  a.b.trim();\n}\n")],
        "extract a.ts 3 3 part",
        "narrowed",
    );
    assert_refuses(
        &[("a.go", "package a\nfunc f() {\n\tg()\n}\n")],
        "extract a.go 3 3 part",
        "not Python, TypeScript or JavaScript",
    );
}

#[test]
fn inline_keeps_precedence_and_mends_imports() {
    assert_gives(
        &[
            (
                "a.py",
                "import math\n\nLIMIT = 3\n\n\ndef half(x, by=2):\n    \"\"\"Halves.\"\"\"\n    return math.floor(x) / by + LIMIT\n",
            ),
            ("b.py", "from a import half\n\ndef f(n):\n    return 2 * half(n + 1), half(by=4, x=n)\n"),
        ],
        "inline half",
        &[
            ("a.py", "\nLIMIT = 3\n"),
            (
                "b.py",
                "import math\nfrom a import LIMIT\n\ndef f(n):\n    return 2 * (math.floor(n + 1) / 2 + LIMIT), (math.floor(n) / 4 + LIMIT)\n",
            ),
        ],
    );
    assert_gives(
        &[("a.js", "const wrap = (value) => ({ value });\n\nexport const f = (n) => [wrap(n.x), [n].map(wrap)];\n")],
        "inline wrap",
        &[(
            "a.js",
            "const wrap = (value) => ({ value });\n\nexport const f = (n) => [({ value: n.x }), [n].map(wrap)];\n",
        )],
    );
}

#[test]
fn move_mends_imports_on_both_sides() {
    assert_gives(
        &[
            ("p/__init__.py", "from .a import other, size\n"),
            (
                "p/a.py",
                "import os\nimport sys\n\n\n# In bytes.\ndef size(path):\n    return os.stat(path)\n\n\ndef other():\n    return size(sys.argv)\n",
            ),
        ],
        "move size p/b.py",
        &[
            ("p/__init__.py", "from .a import other\nfrom .b import size\n"),
            ("p/a.py", "import sys\nfrom p.b import size\n\n\ndef other():\n    return size(sys.argv)\n"),
            ("p/b.py", "import os\n\n\n# In bytes.\ndef size(path):\n    return os.stat(path)\n"),
        ],
    );
    assert_gives(
        &[
            (
                "a.ts",
                "import { log } from './log.js';\n\nconst RATE = 2;\nlog(RATE);\n\nexport function tax(n: number) {\n  return log(n * RATE);\n}\n",
            ),
            ("log.ts", "export const log = (n: number) => n;\n"),
            ("lib/b.ts", "import { tax } from '../a.js';\n\nexport const total = tax(1);\n"),
            ("c.ts", "export { tax as levy } from './a.js';\nimport { total } from './lib/b.js';\n"),
        ],
        "move tax lib/b.ts",
        &[
            ("a.ts", "import { log } from './log.js';\n\nexport const RATE = 2;\nlog(RATE);\n"),
            (
                "lib/b.ts",
                "import { RATE } from '../a.js';\nimport { log } from '../log.js';\n\n\
              export function tax(n: number) {\n  return log(n * RATE);\n}\n\nexport const total = tax(1);\n",
            ),
            ("c.ts", "export { tax as levy } from './lib/b.js';\nimport { total } from './lib/b.js';\n"),
        ],
    );
}

#[test]
fn move_refuses_what_cannot_follow() {
    assert_refuses(&[("a.py", "class A: pass\nclass B(A): pass\nb = B()\n")], "move B b.py", "would import each other");
    assert_refuses(&[("a.py", "def f():\n    return __file__\n")], "move f b.py", "depends on the file");
    assert_refuses(&[("a.py", "def f(): pass\n"), ("b.py", "f = 1\n")], "move a.py:1 b.py", "has another `f`");
    assert_refuses(&[("a.js", "function f() {}\nmodule.exports = { f }\n")], "move f b.js", "CommonJS");
    assert_refuses(&[("a.py", "def f(): pass\n")], "move f ../b.py", "inside the project");
    assert_refuses(
        &[("a.py", "def f(): pass\n"), (".gitignore", "b.py\n"), ("b.py", "mine = 1\n")],
        "move f b.py",
        "b.py exists",
    );
}
