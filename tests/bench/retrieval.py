#!/usr/bin/env python3
"""Asks `codegraph_explore` a real bug report, and checks whether the answer holds the code that was fixed.

file:  the fixed file is among the first five that the answer names.
code:  the answer shows, as `<number><TAB><text>`, a line that the fix changed or the line beside an insertion.

A task is a line of JSON with the report's `title` and `body`, and the fix's `file` and `lines`.
"""

import argparse
import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import corpus
import indexers

PATH = re.compile(r"[\w.\-/]+\.\w+")
REPORT_CHARS = 2000


def report(task: dict) -> str:
    return f"{task['title']}\n{task['body']}"[:REPORT_CHARS].strip()


def shows_fix(answer: str, project: Path, task: dict) -> bool:
    source = (project / task["file"]).read_text(errors="replace").split("\n")
    shown = indexers.numbered_lines(answer)
    return task["file"] in answer and any((line, source[line - 1].strip()) in shown for line in task["lines"])


def named_files(answer: str, query: str, project: Path) -> list[str]:
    words = PATH.findall(answer.replace(query, ""))
    return [word for word in dict.fromkeys(words) if len(word) < 200 and (project / word).is_file()]


def measure(client: indexers.McpClient, project: Path, tasks: list[dict], form: str, show: bool) -> tuple:
    files, code, sizes, seconds = 0, 0, [], []
    for task in tasks:
        query = task["title"] if form == "title" else report(task)
        began = time.perf_counter()
        answer = client.tool("explore", query=query)
        seconds.append(time.perf_counter() - began)
        file_hit = task["file"] in named_files(answer, query, project)[:5]
        code_hit = shows_fix(answer, project, task)
        files, code = files + file_hit, code + code_hit
        sizes.append(len(answer))
        if show and not code_hit:
            print(f"  {'no code' if file_hit else 'no file'} {task['file']}:{task['lines'][0]}  {task['title']}")
    return 100 * files / len(tasks), 100 * code / len(tasks), statistics.mean(sizes), statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", type=Path, help="a folder with a CORPUS.jsonl of tasks for each corpus")
    parser.add_argument("corpora", nargs="*", help="default: all in that folder")
    parser.add_argument("--peer", action="store_true", help="measure the peer instead")
    parser.add_argument("--form", choices=("title", "report"), help="ask with the title alone, or the whole report")
    parser.add_argument("--show", action="store_true", help="print each miss")
    parser.add_argument("--need", type=float, nargs=3, default=(0, 0, 1e9), metavar=("FILE", "CODE", "CHARS"))
    args = parser.parse_args()
    indexer, short = indexers.chosen(args.peer), False
    for name in args.corpora or sorted(path.stem for path in args.tasks.glob("*.jsonl")):
        with open(args.tasks / f"{name}.jsonl") as file:
            tasks = [json.loads(line) for line in file]
        with tempfile.TemporaryDirectory() as scratch:
            project = corpus.copy(name, scratch)
            indexer.index(project)
            forms = ("title", "report") if any(task["body"] for task in tasks) else ("title",)
            for form in [args.form] if args.form else forms:
                with indexer.serve(project) as client:
                    files, code, chars, seconds = measure(client, project, tasks, form, args.show)
                short |= files < args.need[0] or code < args.need[1] or chars > args.need[2]
                print(f"{name:12} {form:6} file {files:4.1f}%  code {code:4.1f}%  mean {chars:.0f} chars"
                      f"  median {1000 * seconds:.0f} ms  of {len(tasks)} tasks", flush=True)
    sys.exit(short)


if __name__ == "__main__":
    main()
