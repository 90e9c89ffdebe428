#!/usr/bin/env python3
"""Times this project beside the peer and beside bare parsing, on the same copy of a corpus, in one run."""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import corpus
from indexers import Indexer, Peer

NEW_FUNCTION = {
    "python": (".py", "\ndef {}():\n    pass\n"),
    "rust": (".rs", "\nfn {}() {{}}\n"),
    "go": (".go", "\nfunc {}() {{}}\n"),
    "c": (".c", "\nvoid {}(void) {{}}\n"),
    "cpp": (".cc", "\nvoid {}() {{}}\n"),
    "java": (".java", "\nclass {} {{}}\n"),
    "typescript": (".ts", "\nexport function {}() {{}}\n"),
    "javascript": (".js", "\nfunction {}() {{}}\n"),
}


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def cold_index(indexer: Indexer, project: Path) -> dict[str, float]:
    shutil.rmtree(project / ".codegraph", ignore_errors=True)
    began = time.perf_counter()
    process = subprocess.Popen(
        [indexer.binary, "init", "--yes"], cwd=project, env=indexer.env,
        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{indexer.name}: init failed")
    elapsed = time.perf_counter() - began
    counts = json.loads(indexer.run(project, "status", "--json"))
    return {
        "files": counts["fileCount"],
        "symbols": counts["nodeCount"],
        "index ms": 1000 * elapsed,
        "index cpu ms": 1000 * (usage.ru_utime + usage.ru_stime),
        "index peak MB": usage.ru_maxrss / 1024,
        "on disk MB": sum(path.stat().st_size for path in (project / ".codegraph").rglob("*")) / 2**20,
    }


def bare_parse_ms(indexer: Indexer, project: Path) -> float:
    """The time to read and parse the indexed files, and do nothing else."""
    paths = "".join(f"{file['path']}\n" for file in json.loads(indexer.run(project, "files", "--json")))
    floor = Path(os.environ.get("FLOOR", "target/release/examples/floor")).resolve()
    return float(subprocess.run([floor], cwd=project, input=paths, capture_output=True, text=True, check=True).stdout)


def daily_use(indexer: Indexer, project: Path, language: str, seed: int) -> dict[str, float]:
    suffix, template = NEW_FUNCTION[language]
    chance = random.Random(seed)
    sources = sorted(
        path for path in project.rglob(f"*{suffix}")
        if path.is_file() and 4000 < path.stat().st_size < 100_000
        and not re.search("test|vendor|build|dist|target", str(path.relative_to(project)))
    )
    sample = chance.sample(sources, min(30, len(sources)))
    called = {name for path in sample for name in re.findall(r"\b([A-Za-z]\w{7,})\(", path.read_text(errors="replace"))}
    names = chance.sample(sorted(called), 30)

    def add_function(path: Path) -> str:
        name = f"added_{indexer.name}_{chance.randrange(10**9)}"
        with open(path, "a") as file:
            file.write(template.format(name))
        return name

    def median(actions) -> float:
        return statistics.median(timed(action) for action in actions)

    def edit_and_sync(path: Path) -> None:
        add_function(path)
        indexer.run(project, "sync")

    figures = {
        "cli sync, no change ms": median(lambda: indexer.run(project, "sync") for _ in range(3)),
        "cli sync, one edit ms": median(lambda p=path: edit_and_sync(p) for path in sample[:3]),
        "cli query ms": median(lambda n=name: indexer.run(project, "query", n) for name in names[:5]),
    }
    began = time.perf_counter()
    with indexer.serve(project) as client:
        client.tool("search", query=names[0])
        figures["mcp first answer ms"] = 1000 * (time.perf_counter() - began)
        for tool, key in (("search", "query"), ("callers", "symbol"), ("impact", "symbol")):
            figures[f"mcp {tool} ms"] = median(partial(client.tool, tool, **{key: name}) for name in names)
        questions = [f"how does {a} relate to {b}" for a, b in zip(names[:10], names[10:])]
        figures["mcp explore ms"] = median(lambda q=question: client.tool("explore", query=q) for question in questions)

        def visible(path: Path, name: str) -> bool:
            return f"{path.name}:" in client.tool("search", query=name, limit=1)

        stale, waits = 0, []
        for path in sample[3:8]:
            name, began = add_function(path), time.perf_counter()
            if not visible(path, name):
                stale += 1
                while not visible(path, name) and time.perf_counter() - began < 30:
                    time.sleep(0.02)
            waits.append(1000 * (time.perf_counter() - began))
        figures["mcp edit to answer ms"] = statistics.median(waits)
        figures["stale answers of 5"] = stale
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--only", choices=("ours", "peer"))
    parser.add_argument("--index-only", action="store_true")
    parser.add_argument("--seed", type=int, default=1, help="picks the names asked and the files edited")
    parser.add_argument("--need", action="append", default=[], metavar="ROW=RATIO",
                        help="fail unless peer/ours reaches RATIO, as in 'index ms=5'")
    args = parser.parse_args()
    results, floor = {}, None
    with tempfile.TemporaryDirectory() as scratch:
        project = corpus.copy(args.corpus, scratch)
        for kind in (Indexer, Peer):
            if args.only in (None, kind.name):
                indexer = kind()
                results[kind.name] = cold_index(indexer, project)
                if kind is Indexer:
                    floor = bare_parse_ms(indexer, project)
                if not args.index_only:
                    language = corpus.catalogue()[args.corpus]["language"]
                    results[kind.name] |= daily_use(indexer, project, language, args.seed)
    print(f"{args.corpus:26}", *(f"{name:>10}" for name in results), " peer/ours" if len(results) == 2 else "")
    ratios = {}
    for row in next(iter(results.values())):
        values = [figures[row] for figures in results.values()]
        if len(values) == 2 and values[0]:
            ratios[row] = values[1] / values[0]
        print(f"{row:26}", *(f"{value:10.1f}" for value in values), f"{ratios[row]:9.1f}x" if row in ratios else "")
    if floor:
        print(f"bare parsing takes {floor:.0f} ms; indexing takes {results['ours']['index ms'] / floor:.2f} times that")
    short = [
        f"{row} {ratios[row]:.1f}x, not {need}x"
        for row, need in (item.split("=") for item in args.need) if ratios[row] < float(need)
    ]
    if args.need and results["ours"].get("stale answers of 5"):
        short.append("stale answers")
    if args.need and ratios["files"] > 1.15:
        short.append("far fewer files indexed than the peer")
    sys.exit("; ".join(short) or None)


if __name__ == "__main__":
    main()
