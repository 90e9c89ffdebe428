//! `extract` of lines that leave early, yield or narrow a type.

use crate::refactor::{assert_gives, assert_refuses};

#[test]
fn extract_makes_no_method_for_a_self_of_another_class() {
    assert_gives(
        &[("a.py", "class A:\n    def f(self):\n        return self.real\nA.f(1)\n")],
        "extract a.py 3 3 part",
        &[(
            "a.py",
            "def part(self):\n    return self.real\n\n\n\
                class A:\n    def f(self):\n        return part(self)\nA.f(1)\n",
        )],
    );
}

#[test]
fn extract_refuses_a_result_of_a_conditional_type() {
    let source = "export function f<S>(): S extends true ? undefined : any {\n  return undefined\n}\n";
    assert_refuses(&[("a.ts", source)], "extract a.ts 2 2 part", "a conditional type");
}

#[test]
fn extract_reports_an_early_exit() {
    assert_gives(
        &[("a.py", "def f(x):\n    if x:\n        return 1, 2\n    g()\n")],
        "extract a.py 2 3 part",
        &[(
            "a.py",
            "def part(x):\n    if x:\n        return True, (1, 2)\n    return False, None\n\n\n\
                def f(x):\n    is_done, result = part(x)\n    if is_done:\n        return result\n    g()\n",
        )],
    );
    assert_gives(
        &[("a.py", "def f(x):\n    for y in x:\n        if y:\n            break\n")],
        "extract a.py 3 4 part",
        &[(
            "a.py",
            "def part(y):\n    if y:\n        return True\n    return False\n\n\n\
                def f(x):\n    for y in x:\n        if part(y):\n            break\n",
        )],
    );
    assert_gives(
        &[("a.py", "def f(x):\n    for y in x:\n        x = g(y)\n        break\n    return x\n")],
        "extract a.py 3 4 part",
        &[(
            "a.py",
            "def part(y):\n    x = g(y)\n    return x\n\n\n\
                def f(x):\n    for y in x:\n        x = part(y)\n        break\n    return x\n",
        )],
    );
    assert_refuses(
        &[("a.py", "def f(x):\n    if x:\n        return\n    y = 1\n    g(y)\n")],
        "extract a.py 2 4 part",
        "the lines are left early on some paths only, and `y` is needed after",
    );
    assert_refuses(
        &[(
            "a.py",
            "def f(x):\n    for y in x:\n        if y:\n            break\n        if x:\n            continue\n",
        )],
        "extract a.py 3 6 part",
        "the jumps at a.py:4 and a.py:6 leave the lines for different places",
    );
    assert_gives(
        &[("a.ts", "function f(n: number): string {\n  if (n > 1) return 'many';\n  return 'one';\n}\n")],
        "extract a.ts 2 2 part",
        &[(
            "a.ts",
            "function part(n: number): { value: string } | undefined {\n  if (n > 1) return { value: 'many' };\n  return undefined;\n\
                }\n\n\
                function f(n: number): string {\n  const result = part(n);\n  if (result) return result.value;\n  return 'one';\n\
                }\n",
        )],
    );
    assert_gives(
        &[("a.js", "function f(n) {\n  if (n) return;\n  g();\n}\n")],
        "extract a.js 2 2 part",
        &[(
            "a.js",
            "function part(n) {\n  if (n) return true;\n  return false;\n}\n\n\
                function f(n) {\n  if (part(n)) return;\n  g();\n}\n",
        )],
    );
    assert_gives(
        &[("a.py", "async def f(x):\n    yield 1\n    if x:\n        return\n")],
        "extract a.py 3 4 part",
        &[(
            "a.py",
            "def part(x):\n    if x:\n        return True\n    return False\n\n\n\
                async def f(x):\n    yield 1\n    if part(x):\n        return\n",
        )],
    );
}

#[test]
fn extract_delegates_to_a_generator() {
    assert_gives(
        &[("a.py", "def f(x):\n    y = yield x\n    g(y)\n")],
        "extract a.py 2 2 part",
        &[(
            "a.py",
            "def part(x):\n    y = yield x\n    return y\n\n\n\
                def f(x):\n    y = yield from part(x)\n    g(y)\n",
        )],
    );
    assert_refuses(
        &[("a.py", "async def f(x):\n    yield x\n")],
        "extract a.py 2 2 part",
        "the `yield` at a.py:2 cannot move out of an asynchronous generator",
    );
    assert_gives(
        &[("a.ts", "class A {\n  n = 1;\n  *f(): Generator<number, void> {\n    yield this.n;\n  }\n}\n")],
        "extract a.ts 4 4 part",
        &[(
            "a.ts",
            "class A {\n  n = 1;\n  *f(): Generator<number, void> {\n    const part = function* (this: A): Generator<number, void> {\n      yield this.n;\n    };\n    yield* part.call(this);\n  }\n\
                }\n",
        )],
    );
}

#[test]
fn extract_keeps_narrowed_types() {
    assert_gives(
        &[(
            "a.ts",
            "function f(a: any) {\n  if (a) {\n    let s = a.b;\n    if (s) return s;\n  }\n  {\n    let s = a.c;\n    g(s);\n  }\n\
                }\n",
        )],
        "extract a.ts 7 8 part",
        &[(
            "a.ts",
            "function part(a: any) {\n  let s = a.c;\n  g(s);\n}\n\n\
                function f(a: any) {\n  if (a) {\n    let s = a.b;\n    if (s) return s;\n  }\n  {\n    part(a);\n  }\n\
                }\n",
        )],
    );
    assert_gives(
        &[(
            "a.ts",
            "function f(all: (string | null)[]) {\n  let it = all[0];\n  if (it) {\n    it.trim();\n  }\n  it = null;\n\
                }\n",
        )],
        "extract a.ts 4 4 part",
        &[(
            "a.ts",
            "function f(all: (string | null)[]) {\n  let it = all[0];\n  if (it) {\n    type PartIt = typeof it;\n    const part = (it: PartIt) => {\n      it.trim();\n    };\n    part(it);\n  }\n  it = null;\n\
                }\n",
        )],
    );
    assert_gives(
        &[("a.ts", "function f(n: number | null, m: number) {\n  n = m + m;\n  return n < 2;\n}\n")],
        "extract a.ts 2 2 part",
        &[(
            "a.ts",
            "function f(n: number | null, m: number) {\n  const part = () => {\n    return m + m;\n  };\n  n = part();\n  return n < 2;\n\
                }\n",
        )],
    );
    assert_gives(
        &[("a.ts", "class A {\n  all: string[];\n  constructor() {\n    this.all = [];\n  }\n}\n")],
        "extract a.ts 4 4 part",
        &[(
            "a.ts",
            "class A {\n  all: string[];\n  constructor() {\n    const part = (): string[] => {\n      return [];\n    };\n    this.all = part();\n  }\n\
                }\n",
        )],
    );
    assert_gives(
        &[("a.ts", "function f() {\n  let x: 1 | null = null;\n  x = 1;\n  return x;\n}\n")],
        "extract a.ts 2 2 part",
        &[(
            "a.ts",
            "function part() {\n  let x: 1 | null = null;\n  return x;\n}\n\n\
                function f() {\n  let x: 1 | null = part();\n  x = 1;\n  return x;\n}\n",
        )],
    );
    assert_refuses(
        &[("a.ts", "function f(a: { k: 1; n: 1 } | { k: 2 }) {\n  if (a.k === 2) return;\n  g(a.n);\n}\n")],
        "extract a.ts 2 2 part",
        "the type of `a` is narrowed at a.ts:2, which would not hold across a",
    );
}

#[test]
fn blank_lines_stay_and_a_directive_goes_with_its_line() {
    assert_gives(
        &[("a.py", "def f():\n    print(1)\n\n\ndef g(): pass\n")],
        "extract a.py 2 4 part",
        &[("a.py", "def part():\n    print(1)\n\n\ndef f():\n    part()\n\n\ndef g(): pass\n")],
    );
    let line = "  // @ts-expect-error\n  show(1);\n";
    assert_gives(
        &[("a.ts", &format!("function f() {{\n{line}{line}}}\n"))],
        "extract a.ts 3 4 part",
        &[("a.ts", &format!("function part() {{\n{line}}}\n\nfunction f() {{\n  part();\n{line}}}\n"))],
    );
}

#[test]
fn a_generator_cannot_pass_on_the_end_of_an_iterator() {
    let source = "def f(it):\n    with suppress(StopIteration):\n        yield next(it)\n";
    assert_refuses(&[("a.py", source)], "extract a.py 3 3 part", "StopIteration");
    let source = "async function* f<T>(it: T): AsyncGenerator<1, T> {\n  return it;\n}\n";
    assert_refuses(&[("a.ts", source)], "extract a.ts 2 2 part", "asynchronous generator");
}

#[test]
fn an_inherited_field_may_be_assigned_elsewhere() {
    let class = |body: &str| format!("class A extends Error {{\n  constructor() {{\n    super();\n{body}  }}\n}}\n");
    let after = class("    const part = () => {\n      this.name = 'a';\n    };\n    part();\n");
    assert_gives(&[("a.ts", &class("    this.name = 'a';\n"))], "extract a.ts 4 4 part", &[("a.ts", &after)]);
}

#[test]
fn a_constant_keeps_the_type_of_its_value() {
    let source = "function f() {\n  const mode = 'a';\n  use(mode);\n}\n";
    assert_refuses(&[("a.ts", source)], "extract a.ts 2 2 part", "would widen");
    let source = "function f(it: A) {\n  for (const key in it.all) {\n    use(it.all[key]);\n  }\n}\n";
    assert_refuses(&[("a.ts", source)], "extract a.ts 3 3 part", "narrowed");
}

#[test]
fn what_the_checker_knows_only_inside_one_function_is_refused() {
    for (body, reason) in [
        ("const { data, error } = r\n  if (error) throw error\n  return data.length", "is narrowed"),
        ("const missing = !r\n  if (missing) throw 1\n  return r.length", "is narrowed"),
        ("process.exit(1)\n  return r", "never returns"),
        ("const d = () => r\n  d.cancel = 1", "gives a function a member"),
        ("if (r) return { r }\n  return { why: 1 }", "joins the objects"),
        ("let state = State.Idle\n  state = r", "would widen"),
    ] {
        assert_refuses(&[("a.ts", &format!("function f(r: R) {{\n  {body}\n}}\n"))], "extract a.ts 2 2 part", reason);
    }
}

#[test]
fn what_an_asynchronous_function_returns_may_be_a_promise() {
    let head = "async function f(): Promise<void> {\n";
    let line = "  return new Promise((r) => r())\n";
    let after = format!("function part(): void | PromiseLike<void> {{\n{line}}}\n\n{head}  return part()\n}}\n");
    assert_gives(&[("a.ts", &format!("{head}{line}}}\n"))], "extract a.ts 2 2 part", &[("a.ts", &after)]);
}
