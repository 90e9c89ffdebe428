//! `move` among helpers and cycles.

use crate::refactor::{assert_gives, assert_refuses};

#[test]
fn move_takes_private_helpers_along() {
    assert_gives(
        &[(
            "a.py",
            "import re\n\n_WORD = re.compile('w')\n_BOTH = 1\n\n\n\
                def _find(s):\n    return _WORD.match(s)\n\n\ndef f(s):\n    return _find(s), _BOTH\n\n\n\
                def g():\n    return _BOTH\n",
        )],
        "move f b.py",
        &[
            ("a.py", "\n_BOTH = 1\n\n\ndef g():\n    return _BOTH\n"),
            (
                "b.py",
                "import re\nfrom a import _BOTH\n\n\n_WORD = re.compile('w')\n\n\n\
                def _find(s):\n    return _WORD.match(s)\n\n\ndef f(s):\n    return _find(s), _BOTH\n",
            ),
        ],
    );
    assert_gives(
        &[("a.mjs", "let count = 0;\n\nexport function next() {\n  return count++;\n}\n\nexport const other = 1;\n")],
        "move next b.mjs",
        &[
            ("a.mjs", "export const other = 1;\n"),
            ("b.mjs", "let count = 0;\n\nexport function next() {\n  return count++;\n}\n"),
        ],
    );
}

#[test]
fn move_allows_a_cycle_in_which_all_files_load() {
    assert_gives(
        &[("a.py", "def f(): pass\n"), ("b.py", "from c import g\n"), ("c.py", "from a import f\ndef g():\n    f()\n")],
        "move f b.py",
        &[
            ("a.py", ""),
            ("c.py", "def g():\n    from b import f\n\n    f()\n"),
            ("b.py", "from c import g\n\n\ndef f(): pass\n"),
        ],
    );
    assert_refuses(
        &[("a.py", "def f(): pass\n"), ("b.py", "from c import g\n"), ("c.py", "from a import f\ng = f()\n")],
        "move f b.py",
        "c.py and b.py would import each other, and the first would need `f`",
    );
    assert_gives(
        &[("a.py", "class A:\n    def m(self):\n        return g()\n\n\ndef g():\n    return A()\n")],
        "move A b.py",
        &[
            ("a.py", "from b import A\n\n\ndef g():\n    return A()\n"),
            ("b.py", "class A:\n    def m(self):\n        from a import g\n\n        return g()\n"),
        ],
    );
    assert_gives(
        &[("p/__init__.py", "from .a import A\n"), ("p/a.py", "class A: pass\n\n\nclass B(A): pass\n\n\nb = B()\n")],
        "move B p/b.py",
        &[
            ("p/a.py", "class A: pass\n\n\nfrom p.b import B\n\n\nb = B()\n"),
            ("p/b.py", "from p.a import A\n\n\nclass B(A): pass\n"),
        ],
    );
    assert_refuses(
        &[("a.mjs", "export const n = 1;\nexport const m = n + 1;\nexport const f = () => m;\n")],
        "move m b.mjs",
        "b.mjs and a.mjs would import each other, and the first would need `n`",
    );
    assert_refuses(
        &[("a.py", "def f(): pass\n"), ("b.py", "from c import g\n"), ("c.py", "from a import f\ndef g(): pass\n")],
        "move f b.py",
        "c.py and b.py would import each other, and the first would need `f`",
    );
    assert_gives(
        &[
            ("a.py", "def f(): pass\ndef g():\n    f()\ndef later(h):\n    return lambda: h()\nk = later(g)\n"),
            ("b.py", "from a import k\n"),
        ],
        "move f b.py",
        &[
            (
                "a.py",
                "def g():\n    from b import f\n\n    f()\ndef later(h):\n    return lambda: h()\n\
                k = later(g)\n",
            ),
            ("b.py", "from a import k\n\n\ndef f(): pass\n"),
        ],
    );
    assert_refuses(
        &[
            ("a.py", "def f(): pass\ndef g():\n    f()\ndef now(h):\n    return h()\nk = now(g)\n"),
            ("b.py", "from a import k\n"),
        ],
        "move f b.py",
        "b.py and a.py would import each other, and the first would need `k`",
    );
    assert_gives(
        &[("a.mjs", "export const n = 1;\nexport const f = () => n;\nexport const g = () => f();\n")],
        "move f b.mjs",
        &[
            ("a.mjs", "import { f } from \"./b.mjs\";\n\nexport const n = 1;\nexport const g = () => f();\n"),
            ("b.mjs", "import { n } from \"./a.mjs\";\n\nexport const f = () => n;\n"),
        ],
    );
    assert_refuses(
        &[
            ("a.mjs", "export const n = 1;\nexport const f = () => n;\nexport const g = f();\nf.seen = 1;\n"),
            ("b.mjs", "import { g } from './a.mjs';\nexport const h = g;\n"),
        ],
        "move f b.mjs",
        "b.mjs and a.mjs would import each other, and the first would need `g`",
    );
}

#[test]
fn move_writes_the_types_that_isolated_declarations_need() {
    assert_gives(
        &[
            ("tsconfig.json", "{ \"compilerOptions\": {\n\"isolatedDeclarations\": true } }"),
            (
                "a.ts",
                "const word = /w/;\nfunction f() {\n  word.test('');\n}\n\
                export const g = (): unknown => [f, word];\n",
            ),
        ],
        "move f b.ts",
        &[
            ("b.ts", "import { word } from \"./a\";\n\nexport function f(): void {\n  word.test('');\n}\n"),
            (
                "a.ts",
                "import { f } from \"./b\";\n\nexport const word: RegExp = /w/;\n\
                export const g = (): unknown => [f, word];\n",
            ),
        ],
    );
}

#[test]
fn move_keeps_annotations_postponed() {
    assert_gives(
        &[("a.py", "from __future__ import annotations\ndef f(a: Later): pass\n"), ("b.py", "'Doc.'\nimport os\n")],
        "move f b.py",
        &[
            ("a.py", "from __future__ import annotations\n"),
            ("b.py", "'Doc.'\nfrom __future__ import annotations\n\nimport os\n\n\ndef f(a: Later): pass\n"),
        ],
    );
    assert_refuses(
        &[("a.py", "from __future__ import annotations\ndef f(a: Later): pass\n"), ("b.py", "n: int = 1\n")],
        "move f b.py",
        "its annotations are postponed, and those of b.py are not",
    );
}

#[test]
fn move_keeps_a_package_as_quick_to_import() {
    assert_gives(
        &[
            ("p/__init__.py", "from . import b\n"),
            ("p/b.py", "n = 1\n"),
            ("p/a.py", "import numpy\ndef f():\n    return numpy.pi\n"),
        ],
        "move f p/b.py",
        &[("p/a.py", ""), ("p/b.py", "n = 1\n\n\ndef f():\n    import numpy\n\n    return numpy.pi\n")],
    );
    assert_refuses(
        &[("p/__init__.py", "from . import b\n"), ("p/b.py", "n = 1\n"), ("p/a.py", "import numpy\nPI = numpy.pi\n")],
        "move PI p/b.py",
        "importing the package would come to load `numpy`, which it now puts",
    );
}

#[test]
fn move_refuses_a_commonjs_package() {
    assert_refuses(
        &[("a.mjs", "export function f() {}\n"), ("package.json", "{ \"type\": \"commonjs\" }")],
        "move f b.js",
        "package.json makes b.js a CommonJS module, which cannot have `export`",
    );
    assert_gives(
        &[("a.mjs", "export function f() {}\n"), ("package.json", "{ \"type\": \"commonjs\" }")],
        "move f b.mjs",
        &[("a.mjs", ""), ("b.mjs", "export function f() {}\n")],
    );
}

#[test]
fn move_imports_no_name_that_may_not_be_there() {
    let source = |condition: &str| format!("from typing import *\nif {condition}:\n    P = 1\ndef f(a: 'P'): pass\n");
    let after = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from a import P\n\n\ndef f(a: 'P'): pass\n";
    assert_gives(&[("a.py", &source("TYPE_CHECKING"))], "move f b.py", &[("b.py", after)]);
    assert_refuses(&[("a.py", &source("WINDOWS"))], "move f b.py", "only under a condition");
}

#[test]
fn move_leaves_what_the_old_file_still_needs() {
    let listed = [("a.py", "from os import sep\nNAMES = ['sep']\n")];
    assert_gives(&listed, "move NAMES b.py", &[("a.py", "from os import sep\n")]);
    assert_refuses(&[("a.ts", "export function f() {}\nf.seen = 1;\n")], "move f b.ts", "gives it members");
}

#[test]
fn a_files_header_stays_first_and_its_pragmas_go_along() {
    let header = "/* Licence */\n// @ts-nocheck\n";
    let source = format!("{header}const n = 1;\nexport const m = n + 1;\n");
    assert_gives(
        &[("a.ts", &source)],
        "move n b.ts",
        &[
            ("a.ts", &format!("{header}import {{ n }} from \"./b\";\nexport const m = n + 1;\n")),
            ("b.ts", "// @ts-nocheck\n\nexport const n = 1;\n"),
        ],
    );
    assert_refuses(&[("a.ts", &source), ("b.ts", "export const k = 1;\n")], "move n b.ts", "@ts-nocheck");
}

#[test]
fn a_scripts_assertion_and_a_short_import_do_not_stand_in_the_way() {
    let script = "if __name__ == '__main__':\n    assert WINDOWS\n";
    assert_gives(
        &[("a.py", "def f(): pass\n"), ("b.py", "import c\n"), ("c.py", script)],
        "move f b.py",
        &[("a.py", "")],
    );
    assert_gives(
        &[
            ("p/__init__.py", "from p import q\n"),
            ("p/q/__init__.py", ""),
            ("p/q/a.py", "N = 1\ndef f(): return N\nM = N\n"),
        ],
        "move f p/q/b.py",
        &[("p/q/b.py", "from p.q.a import N\n\n\ndef f(): return N\n")],
    );
}

#[test]
fn a_cycle_may_not_come_before_a_class_or_what_a_function_reads() {
    let files = [
        ("core.ts", "import { u } from './u'\nexport class E { m() { u() } }\n"),
        ("u.ts", "function r() {}\nexport function u() { r() }\n"),
        ("b.ts", "import { E } from './core'\nexport class F extends E {}\n"),
    ];
    assert_refuses(&files, "move r b.ts", "would need `E`");
    let registry = "export const all = [];\nexport function add(x) { all.push(x) }\nexport const one = add(1);\n";
    assert_refuses(&[("a.mjs", registry)], "move one b.mjs", "`all` before it defines it");
}

#[test]
fn what_registers_itself_is_still_loaded() {
    let (registry, hello) =
        (("r.py", "def route(f): ALL.append(f)\n"), "from r import route\n@route\ndef hello(): pass\n");
    assert_gives(&[registry, ("a.py", hello)], "move hello b.py", &[("a.py", "from b import hello\n")]);
    let files = [
        ("r.mjs", "export function add() {}\n"),
        ("a.mjs", "import { add } from './r.mjs'; \nexport const one = add();\n"),
    ];
    assert_gives(&files, "move one b.mjs", &[("a.mjs", "import './b.mjs';\n")]);

    let user = ("u.py", "from a import Kind\n");
    let index = ("p/__init__.py", "from .run import run\n");
    assert_gives(&[index, ("p/run.py", "def run(): pass\n")], "move p/run.py:1 p/b.py", &[index]);
    assert_gives(&[("a.py", "class Kind: pass\nregister(Kind)\n"), user], "move Kind b.py", &[user]);
}

#[test]
fn a_mocked_module_and_a_stub_keep_their_symbols() {
    for test in ["import * as all from './a'\nvi.spyOn(all, 'f')\n", "vi.mock('./a', () => ({ f() {} }))\n"] {
        assert_refuses(
            &[("a.ts", "export function f() {}\n"), ("a.test.ts", test)],
            "move a.ts:1 b.ts",
            "replaces `f`",
        );
    }
    assert_refuses(&[("a.pyi", "class A: ...\n")], "move A b.py", "only declares it");
}

#[test]
fn a_folder_without_an_index_can_be_part_of_a_package() {
    assert_gives(
        &[("p/__init__.py", "N = 1\n"), ("p/q/a.py", "from .. import N\ndef f(): pass\nprint(N, f)\n")],
        "move f p/q/b.py",
        &[("p/q/a.py", "from .. import N\nfrom .b import f\nprint(N, f)\n")],
    );
}

#[test]
fn an_import_goes_though_another_has_its_name_in_a_path() {
    let source = "import { run } from './run';\nimport type { T } from './run';\nexport { run } from './run';\nexport let t = (run: T) => run;\nexport const f = run;\n";
    assert_gives(
        &[("run.ts", "export function run() {}\nexport type T = 1;\n"), ("a.ts", source)],
        "move f b.ts",
        &[("a.ts", "import type { T } from './run';\nexport { run } from './run';\nexport let t = (run: T) => run;\n")],
    );
}

#[test]
fn an_optional_import_is_not_made_a_required_one() {
    let source = "try:\n    from fast import pack\nexcept ImportError:\n    pass\ndef f(): pack()\n";
    assert_refuses(&[("a.py", source)], "move f b.py", "only under a condition");
    let source = "try:\n    from fast import pack\nexcept ImportError:\n    from slow import pack\n";
    let files = [("a.py", &*format!("{source}def f(): pack()\n"))];
    assert_gives(&files, "move f b.py", &[("a.py", source), ("b.py", "from a import pack\n\n\ndef f(): pack()\n")]);
}

#[test]
fn what_is_needed_in_less_plain_ways_is_found() {
    assert_refuses(
        &[("a.py", "from math import *\ndef f(r): return pi * len(r)\n")],
        "move f b.py",
        "`pi`, which a.py",
    );
    let setter = ("m.py", "import a\na.DEBUG = True\n");
    assert_refuses(&[("a.py", "DEBUG = False\ndef f(): return DEBUG\n"), setter], "move f b.py", "replaces `DEBUG`");
    assert_gives(
        &[("a.py", "size = 5\ntwice = size * 2\nclass C:\n    size = size\n")],
        "move C b.py",
        &[("b.py", "from a import size\n\n\nclass C:\n    size = size\n")],
    );
    assert_gives(
        &[("a.ts", "export type Id = string;\n"), ("m.ts", "export let id: import('./a').Id;\n")],
        "move Id b.ts",
        &[("a.ts", "export type { Id } from \"./b\";\n")],
    );
}

#[test]
fn a_name_stays_among_the_globals_and_leaves_an_indirect_import() {
    let rest = "text = '{word} {word}'.format(**globals())\n";
    assert_gives(
        &[("a.py", &format!("word = 'a'\n{rest}"))],
        "move word b.py",
        &[("a.py", &format!("from b import word\n\n\n{rest}"))],
    );
    let user = ("b.ts", "import { f } from './index';\nexport const g = () => f();\n");
    assert_gives(
        &[("a.ts", "export function f() {}\n"), ("index.ts", "export { f } from './a';\n"), user],
        "move f b.ts",
        &[("b.ts", "export function f() {}\n\nexport const g = () => f();\n")],
    );
}

#[test]
fn a_doctest_gets_the_names_that_it_uses() {
    let function = "def f():\n    '''\n    >>> list(islice(f(), 1))\n    '''\n";
    let files = [("a.py", &*format!("from itertools import islice\n{function}"))];
    assert_gives(&files, "move f b.py", &[("b.py", &format!("from itertools import islice\n\n\n{function}"))]);
}

#[test]
fn the_default_export_stays_that_of_its_file() {
    let user = ("c.ts", "import Till from './a'\nnew Till()\n");
    let after = [("a.ts", "export { Till as default } from \"./b\"\n"), ("b.ts", "export class Till {}\n"), user];
    assert_gives(&[("a.ts", "export default class Till {}\n"), user], "move Till b.ts", &after);
}

#[test]
fn what_the_old_file_prepares_is_not_lost() {
    let user = ("c.py", "from a import ALL\n");
    assert_gives(&[("a.py", "ALL = {}\nALL[1] = 2\n"), user], "move ALL b.py", &[user]);
    let setting = "import os\nos.environ['U'] = 'x'\nURL = os.environ['U']\n";
    assert_refuses(&[("a.py", setting)], "move URL b.py", "relies on what a.py:2 does");
}

#[test]
fn a_target_that_is_a_program_or_is_gone_through_is_refused() {
    let files = [
        ("a.ts", "export function f() {}\n"),
        ("b.ts", "import { f } from './a'\n"),
        ("cli.ts", "export {}\nmain()\n"),
    ];
    assert_refuses(&files, "move f cli.ts", "would come to run cli.ts:2");
    let files = [("a.py", "class A: pass\n"), ("b.py", "class B: pass\n"), ("c.py", "import b\ngetmembers(b)\n")];
    assert_refuses(&files, "move A b.py", "c.py:2 goes through");
    let files = [("a.py", "class A: pass\n"), ("c.py", "assert shown.startswith('<a.A object')\n")];
    assert_refuses(&files, "move A b.py", "printed with the name of its module");
    assert_refuses(&[files[0], ("test_a.py", "expect('a.A size=1')\n")], "move A b.py", "printed with the name");
}

#[test]
fn users_do_not_come_to_need_a_test_or_another_library() {
    let (home, user) = (("a.py", "def f(): pass\n"), ("c.py", "from a import f\n"));
    assert_refuses(&[home, user, ("b.py", "import IPython\n")], "move f b.py", "come to need `IPython`");
    assert_refuses(&[home, user, ("test_b.py", "X = 1\n")], "move f test_b.py", "which is a test");
    assert_refuses(&[home, ("join.py", "print(open('a.py').read())\n")], "move f b.py", "may read a.py as text");
}

#[test]
fn each_import_stays_relative_or_absolute() {
    let user = |module: &str| {
        format!("try:\n    from .{module} import f\nexcept ImportError:\n    from p.{module} import f\n")
    };
    let before = [("p/__init__.py", ""), ("p/a.py", "def f(): pass\n"), ("p/c.py", &user("a"))];
    assert_gives(&before, "move f p/b.py", &[("p/c.py", &user("b"))]);
}

#[test]
fn a_generated_file_is_left_to_its_generator() {
    let files = [("a.py", "\"\"\"Generated using ./make.\"\"\"\ndef f():\n    return 1\nf()\n")];
    for command in ["move f b.py", "inline f", "extract a.py 3 3 part", "rename f g"] {
        assert_refuses(&files, command, "is generated");
    }
}

#[test]
fn an_import_inside_a_function_does_not_come_before_its_name_is_there() {
    let source = "def f(n):\n    if n: return Later\nf(0)\nclass Later: pass\nLater()\n";
    assert_refuses(&[("a.py", source), ("c.py", "import a\n")], "move f b.py", "would need `Later`");
    let second = format!("def g(n):\n    if n: return Later\ng(0)\n{source}");
    assert_refuses(&[("a.py", &second), ("c.py", "import a\n")], "move f b.py", "would need `Later`");
    let hook = "class A:\n    def __init_subclass__(cls): pass\n    def f(n):\n        if n: return Later\nA.f(0)\nclass Later: pass\nLater()\n";
    assert_refuses(
        &[("p/a.py", hook), ("p/__init__.py", "from .a import A\nfrom .a import Later\n")],
        "move A p/b.py",
        "would need `Later`",
    );
}

#[test]
fn a_package_keeps_what_it_offers() {
    let files = [("package.json", "{}"), ("src/index.ts", "export function f() {}\n")];
    assert_gives(&files, "move f src/b.ts", &[("src/index.ts", "export { f } from \"./b\"\n")]);
    assert_gives(&[("p/__init__.py", "def f(): pass\n")], "move f p/b.py", &[("p/__init__.py", "from p.b import f\n")]);
}

#[test]
fn an_import_of_json_keeps_its_attributes_and_sets_no_example() {
    let data = "import data from './data.json' with { type: 'json' }\n";
    let (rest, code) = ("import './c.ts'\nimport { c } from './c.ts'\n", "export const f = () => data\n");
    let files = [("a.ts", &*format!("{data}{rest}{code}c(f)\n")), ("c.ts", "export const c = 1\n")];
    let project = crate::harness::Project::new(&files);
    project.run(&["move", "f", "b.ts", "--apply"]).ok();
    assert_eq!(crate::refactor::read(&project, "b.ts"), format!("{data}\n{code}"));
    crate::harness::assert_has(&crate::refactor::read(&project, "a.ts"), "import { f } from './b.ts'");
}

#[test]
fn a_test_stays_with_its_fixture() {
    let test = "@pytest.fixture\ndef till(): pass\ndef test_it(till): pass\n";
    assert_refuses(&[("test_a.py", test)], "move test_it test_b.py", "the fixture `till`");
}
