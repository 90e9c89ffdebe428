//! `inline` of calls whose arguments or types do not simply fit into the body.

use crate::harness::{Project, assert_has};
use crate::refactor::{assert_gives, assert_refuses};

/// The body of a Python function that returned only the call.
#[track_caller]
fn assert_becomes(parameters: &str, body: &str, call: &str, after: &str) {
    let before = format!("def g(): pass\ndef f({parameters}):\n    return {body}\ndef h(x):\n    return {call}\n");
    assert_gives(&[("a.py", &before)], "inline f", &[("a.py", &format!("def g(): pass\ndef h(x):\n{after}"))]);
}

#[test]
fn inline_names_an_argument_that_cannot_stand_in_the_body() {
    assert_becomes("a, b", "a + a", "f(g(), 1)", "    a = g()\n    return a + a\n");
    assert_becomes("a, b", "a", "f(1, g())", "    b = g()\n    return 1\n");
    assert_becomes("a, b", "a and b", "f(x, g())", "    b = g()\n    return x and b\n");
    assert_becomes("a, b", "g() + a", "f(g(), 1)", "    a = g()\n    return g() + a\n");
    assert_becomes("a, b", "a is None or b", "f(1, x)", "    a = 1\n    return a is None or x\n");
    assert_becomes("a, b", "b - a", "f(g(), g())", "    a = g()\n    return g() - a\n");
    assert_becomes("a, b", "[a + x for x in b]", "f(x, x)", "    a = x\n    b = x\n    return [a + x for x in b]\n");
    assert_gives(
        &[(
            "a.ts",
            "const twice = (n: number) => n + n\n\
                export function f(g: () => number) {\n  return twice(g())\n}\n",
        )],
        "inline twice",
        &[("a.ts", "export function f(g: () => number) {\n  const n: number = g()\n  return n + n\n}\n")],
    );
    assert_gives(
        &[("a.js", "const f = n => m => n + m\nexport function h(g) {\n  f(g())(1)\n}\n")],
        "inline f",
        &[("a.js", "export function h(g) {\n  const n = g()\n  ;(m => n + m)(1)\n}\n")],
    );
}

#[test]
fn inline_applies_the_function_in_place_where_no_variable_can_go() {
    assert_becomes("a, b", "a + a", "x and f(g(), 1)", "    return x and (lambda a, b: a + a)(g(), 1)\n");
    assert_becomes("a, b", "a + a", "g() + f(g(), 1)", "    return g() + (lambda a, b: a + a)(g(), 1)\n");
    assert_becomes("a, b", "a", "f(*x)", "    return (lambda a, b: a)(*x)\n");
    assert_gives(
        &[("a.py", "def f(a):\n    return lambda: a\ndef h(all):\n    for x in all:\n        yield f(x)\n")],
        "inline f",
        &[("a.py", "def h(all):\n    for x in all:\n        yield (lambda a: lambda: a)(x)\n")],
    );
    assert_gives(
        &[("a.js", "const f = (a = 1) => a + 1\nexport function h(x) {\n  x.go()\n  f(x)\n}\n")],
        "inline f",
        &[("a.js", "export function h(x) {\n  x.go()\n  ;((a = 1) => a + 1)(x)\n}\n")],
    );
}

#[test]
fn inline_binds_every_kind_of_parameter() {
    assert_becomes(
        "a, *rest, b=(), **more",
        "g(a, *rest, k=b, **more)",
        "f(1, x, 3, b=2, z=x), f(1)",
        "    more = {\"z\": x}\n    return g(1, x, 3, k=2, **more), g(1, k=())\n",
    );
    assert_becomes("*rest", "len(rest)", "f(x)", "    return len((x,))\n");
    assert_refuses(
        &[("a.py", "def g(): pass\ndef f(a=[]):\n    return a\ndef h(x):\n    return f()\n")],
        "inline f",
        "the value of `a` at a.py:5 is not certain",
    );
    assert_gives(
        &[("a.js", "const f = (n, { big }) => (big ? n : 0);\nexport const h = (o) => f(1, o);\n")],
        "inline f",
        &[("a.js", "export const h = (o) => (o.big ? 1 : 0);\n")],
    );
    assert_gives(
        &[("a.py", "async def f(a):\n    return await a.read()\nasync def h(x):\n    return await f(x)\n")],
        "inline f",
        &[("a.py", "async def h(x):\n    return await x.read()\n")],
    );
    assert_gives(
        &[("a.js", "const f = async (a) => a.read();\nexport const h = async (x) => (await f(x)).size;\n")],
        "inline f",
        &[("a.js", "export const h = async (x) => (await x.read()).size;\n")],
    );
}

#[test]
fn inline_keeps_what_typescript_knew() {
    assert_gives(
        &[(
            "a.ts",
            "function last<T>(all: T[]): T | undefined {\n  return all[all.length - 1];\n}\n\
                export const f = (a: string[], b: any) => [last(a), last<1 | 2>(b), last(b)];\n",
        )],
        "inline last",
        &[(
            "a.ts",
            "export const f = (a: string[], b: any) => [a[a.length - 1] as string | undefined, b[b.length - 1] as (1 | 2) | undefined, (<T>(all: T[]): T | undefined => all[all.length - 1])(b)];\n",
        )],
    );
    assert_gives(
        &[("a.ts", "const pop = (all: any[]): number => all.pop();\nexport const f = (a: unknown[]) => pop(a);\n")],
        "inline pop",
        &[("a.ts", "export const f = (a: unknown[]) => (a as any[]).pop();\n")],
    );
    assert_gives(
        &[(
            "a.ts",
            "const isKey = (it: unknown): it is string | number => typeof it === 'string' || typeof it === 'number';\n\
                export const f = (a: {}) => (isKey(a) ? a.toString(2) : '');\n",
        )],
        "inline isKey",
        &[(
            "a.ts",
            "export const f = (a: {}) => (typeof a === 'string' || typeof a === 'number' ? a.toString(2) : '');\n",
        )],
    );
    assert_gives(
        &[(
            "a.ts",
            "const isId = (it: unknown): it is number => Number.isInteger(it);\n\
                export function f(a: {}): number {\n  return isId(a) ? a : 0;\n}\n",
        )],
        "inline isId",
        &[(
            "a.ts",
            "export function f(a: {}): number {\n  return ((it: unknown): it is number => Number.isInteger(it))(a) ? a : 0;\n\
                }\n",
        )],
    );
    assert_refuses(
        &[("a.ts", "function f(a: 1): 1;\nfunction f(a: 2): 2;\nfunction f(a: number) {\n  return a;\n}\nf(1);\n")],
        "inline f",
        "the type of each call comes from an overload of `f`, which its body",
    );
}

#[test]
fn inline_knows_a_decorator_that_only_marks() {
    assert_gives(
        &[(
            "a.py",
            "def mark(f):\n    f.seen = True\n    return f\n@mark\ndef f(a):\n    return a.size\n\
                print(f(mark))\n",
        )],
        "inline f",
        &[(
            "a.py",
            "def mark(f):\n    f.seen = True\n    return f\n@mark\ndef f(a):\n    return a.size\n\
                print(mark.size)\n",
        )],
    );
    assert_refuses(
        &[("a.py", "def mark(f):\n    return lambda a: 1\n@mark\ndef f(a):\n    return a.size\nprint(f(mark))\n")],
        "inline f",
        "`@mark` may put another function in the place of `f`",
    );
}

#[test]
fn inline_refuses_a_function_that_must_stay_one() {
    assert_refuses(
        &[
            ("a.py", "def f():\n    return 1\ndef g():\n    return f()\n"),
            ("t.py", "import a\ndef test(monkeypatch):\n    monkeypatch.setattr(a, 'f', int)\n"),
        ],
        "inline f",
        "t.py replaces `f` in a.py, which would no longer reach the code",
    );
    assert_refuses(
        &[("a.js", "const f = function again(n) { return n && again(n - 1) }\nf(2)\n")],
        "inline f",
        "`again` in it needs a function of its own around it",
    );
}

#[test]
fn inline_leaves_a_call_that_it_cannot_replace() {
    assert_gives(
        &[(
            "a.py",
            "def g(): pass\ndef f(a, b):\n    return g(a)\n\
                def h(x):\n    return f(1, 2), [f(1, 2) for g in x]\n",
        )],
        "inline f",
        &[(
            "a.py",
            "def g(): pass\ndef f(a, b):\n    return g(a)\n\
                def h(x):\n    return g(1), [f(1, 2) for g in x]\n",
        )],
    );
    assert_refuses(
        &[("a.py", "def g(): pass\ndef f(a, b):\n    return g(a)\ndef h(x):\n    return [f(1, 2) for g in x]\n")],
        "inline f",
        "`g` means something else at a.py:5",
    );
    assert_refuses(
        &[(
            "a.py",
            "def g(): pass\ndef f(a, b):\n    return a + a\n\
                def h(x):\n    return x and f(g(), 1), f(g(), 2), f(g(), 3), f(g(), 4)\n",
        )],
        "inline f",
        "the value of `a` at a.py:5 needs a variable, and none can be put",
    );
}

#[test]
fn inline_passes_over_a_page_with_the_same_word() {
    assert_gives(
        &[
            ("a.js", "const get = (o) => o.n;\nexport const h = (o) => get(o);\n"),
            ("a.html", "<p>How to get it</p>\n<script>go()</script>\n"),
        ],
        "inline get",
        &[("a.js", "export const h = (o) => o.n;\n")],
    );
}

#[test]
fn inline_says_what_it_has_left() {
    let project = Project::new(&[("a.py", "def f():\n    return len\nf()\n[f() for len in []]\n")]);
    assert_has(&project.run(&["inline", "f"]).ok(), "The definition stays, since 1 call could not be replaced");
}

#[test]
fn javascript_keeps_its_call_of_a_typescript_function() {
    let files =
        [("a.ts", "export function f(n: number) { return n + 1 }\n"), ("b.js", "import { f } from './a'\nf(1)\n")];
    assert_refuses(&files, "inline f", "JavaScript cannot hold");
}

#[test]
fn a_name_that_is_a_type_and_a_value_or_an_expected_error_is_refused() {
    let twofold = "function f<it>(it: it) { return [it] as it[] }\nexport const all = f(Date.now())\n";
    assert_refuses(&[("a.ts", twofold)], "inline f", "both a type and a value");
    let expected = "function f(n: number) { return String(n) }\n// @ts-expect-error\nf('1')\n";
    assert_refuses(&[("a.ts", expected)], "inline f", "an error is expected");
}

#[test]
fn an_argument_of_a_narrower_type_gets_that_of_its_parameter() {
    let head = "interface O { a?: number; b?: number }\n";
    let before = format!("{head}function f(o: O) {{ return o.b }}\nconst c = {{ a: 1 }}\nexport const r = f(c)\n");
    let after = format!("{head}const c = {{ a: 1 }}\nexport const r = (c as O).b\n");
    assert_gives(&[("a.ts", &before)], "inline f", &[("a.ts", &after)]);
    let narrowing = "function f(n: string | number) { return typeof n === 'string' && n.length }\n";
    let user = |code: &str| format!("export function g(it: any) {{\n  {code}\n}}\n");
    let after = user("const n: string | number = it\n  return typeof n === 'string' && n.length");
    assert_gives(&[("a.ts", &format!("{narrowing}{}", user("return f(it)")))], "inline f", &[("a.ts", &after)]);
    let literal = "function f(): string { return 'dev' }\nexport const r = f() === 'prod'\n";
    assert_gives(&[("a.ts", literal)], "inline f", &[("a.ts", "export const r = ('dev' as string) === 'prod'\n")]);
}

#[test]
fn a_name_in_a_string_keeps_the_definition_but_no_import() {
    let home = ("a.ts", "export const f = (n: number) => n + 1\n");
    assert_gives(
        &[home, ("b.ts", "import { f } from './a'\ntest('f', f(2))\n")],
        "inline f",
        &[home, ("b.ts", "test('f', 2 + 1)\n")],
    );
    let head = "def do_it(): return 1\nglobals()[name]()\n";
    assert_gives(&[("a.py", &format!("{head}do_it()\n"))], "inline do_it", &[("a.py", &format!("{head}1\n"))]);
}

#[test]
fn code_that_depends_on_its_place_is_refused() {
    let deep = "def depth(): return sys._getframe(2)\ndef f(): return depth()\nf()\n";
    assert_refuses(&[("a.py", deep)], "inline f", "counts the calls");
    let setting = [("a.py", "N=1\ndef f(): return N\n"), ("b.py", "import a\nfrom a import f\na.N=5\nf()\n")];
    assert_refuses(&setting, "inline f", "replaces `N`");
}

#[test]
fn a_file_that_passes_it_on_loses_only_its_own_import() {
    let (home, passed) = (("a.ts", "export const f = (n: number) => n + 1\n"), "export { f } from './a'\n");
    let user = format!("import {{ f }} from './a'\n{passed}f(2)\n");
    assert_gives(&[home, ("b.ts", &user)], "inline f", &[home, ("b.ts", &format!("{passed};(2 + 1)\n"))]);
}

#[test]
fn what_a_module_keeps_to_itself_goes_whatever_other_files_say() {
    let (home, other) = ("const f = (n: number) => n + 1\nexport const r = f(2)\n", ("b.ts", "it.f('f')\n"));
    assert_gives(&[("a.ts", home), other], "inline f", &[("a.ts", "export const r = 2 + 1\n")]);
}
