#!/usr/bin/env python3
"""Tries random refactorings on a git checkout, and tells which of them break its checks.

usage: refactor.py CHECKOUT SOURCE_PREFIX KIND COUNT CHECK_COMMAND [SEED]

KIND is rename, extract, inline or move. The changes pile up, the check runs once, and a failure is traced to its change
by bisection. The checkout is reset afterwards, so use a scratch one.
"""

import json
import os
import random
import re
import subprocess
import sys

CODEGRAPH = os.environ.get("CODEGRAPH", "codegraph")

# A draw that gets one of these was no candidate: nobody could make that change, so another is drawn.
NO_CANDIDATE = re.compile(
    "a meaning of its own|implements something outside|not whole statements|their function's docstring|is not a function"
    "|more than one `return`|nothing is known to call|not at the top level|Unknown symbol|must be another file"
)


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


def symbols(prefix):
    rows = map(json.loads, run(CODEGRAPH, "export").stdout.splitlines())
    nodes = (row for row in rows if row["type"] == "node" and row["kind"] not in ("file", "module", "route"))
    return [node for node in nodes if node["filePath"].startswith(prefix) and "_test." not in node["filePath"]]


def draw(kind, node, number, nodes):
    path, name = node["filePath"], node["name"]
    if kind == "rename" and not re.fullmatch(r"[#$\w]+", name):
        return None
    if kind == "rename":
        return [node["id"], name + ("_X" if name.isupper() else "_x" if name.islower() and not path.endswith(".go") else "X")]
    if kind == "inline":
        return [node["id"]] if node["kind"] == "function" else None
    if kind == "move":
        folder, extension = os.path.dirname(path), os.path.splitext(path)[1]
        others = sorted({it["filePath"] for it in nodes if os.path.dirname(it["filePath"]) == folder})
        return [node["id"], random.choice(others) if number % 3 == 0 else os.path.join(folder, f"moved{number}{extension}")]
    if node["kind"] not in ("function", "method") or node["endLine"] - node["startLine"] < 3:
        return None
    first = random.randint(node["startLine"] + 1, node["endLine"])
    return [path, str(first), str(first + random.randint(0, 7)), f"part{number}"]


def main(checkout, prefix, kind, count, check, seed="1"):
    os.chdir(checkout)
    random.seed(int(seed))
    passes = lambda: subprocess.run(check, shell=True, check=False, capture_output=True).returncode == 0
    commit = lambda: run("git", "rev-parse", "HEAD").stdout.strip()
    if not passes():
        sys.exit("the check fails before any change")
    steps, refused, tried, nodes = [(commit(), "nothing")], 0, set(), symbols(prefix)
    for _ in range(200 * int(count)):
        done, node = len(steps) - 1 + refused, random.choice(nodes)
        if done == int(count):
            break
        arguments = draw(kind, node, done, nodes)
        key = (node["filePath"], node["qualifiedName"]) if kind != "extract" else str(arguments)
        if not arguments or key in tried:
            continue
        tried.add(key)
        outcome, what = run(CODEGRAPH, kind, *arguments, "--apply"), f"{node['qualifiedName']} {' '.join(arguments[kind != 'extract':])}"
        if outcome.returncode == 0:
            run("git", "add", "--all")
            run("git", "-c", "user.name=trial", "-c", "user.email=", "commit", "--message", what)
            steps.append((commit(), what))
            nodes = symbols(prefix)
        elif outcome.returncode != 1:
            sys.exit(f"crashed on {what}: {outcome.stderr}")
        elif not NO_CANDIDATE.search(outcome.stderr):
            refused += 1
            print(f"refused {what}: {' '.join(outcome.stderr.split())[:330]}")

    good, bad = 0, len(steps) - 1
    is_sound = passes()
    while not is_sound and bad - good > 1:
        middle = (good + bad) // 2
        run("git", "reset", "--hard", steps[middle][0])
        good, bad = (middle, bad) if passes() else (good, middle)
    run("git", "reset", "--hard", steps[0][0])
    verdict = "the check passes" if is_sound else f"BROKEN by {steps[bad][1]} ({steps[bad][0]})"
    print(f"{kind}: {len(steps) - 1} applied, {refused} refused, {verdict}")
    sys.exit(not is_sound)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (6, 7) else sys.exit(__doc__)
