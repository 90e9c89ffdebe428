#!/usr/bin/env python3
"""Counts the calls and characters that it takes to see the code that a fix changed, with and without `explore`.

Without it, a script greps for the report's most telling words, and reads the files that match the rarest of them best.
With it, the script asks once, and reads the files that the answer names. Each stops as soon as it has shown a line of
the fix, or gives up after ten files. The tasks are those of retrieval.py.
"""

import argparse
import json
import math
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import corpus
import indexers
import retrieval

GREPS = 5
READS = 10
# What an agent's tools print at most.
GREP_LINES = 100
READ_LINES = 2000

# The text of one call, and whether it shows a line of the fix.
Step = tuple[str, bool]


def telling_words(query: str) -> list[str]:
    """Names that look like code come first, as they are written, and then the longest words."""
    words = dict.fromkeys(re.findall(r"[A-Za-z_]\w{3,}", query))
    return sorted(words, key=lambda word: 0 if re.search("_|[a-z][A-Z]", word) else 1 / len(word))[:GREPS]


def read(project: Path, paths: Iterable[str], task: dict) -> Iterator[Step]:
    for path in islice(paths, READS):
        lines = list(enumerate((project / path).read_text(errors="replace").split("\n"), 1))
        for start in range(0, len(lines), READ_LINES):
            page = dict(lines[start:start + READ_LINES])
            text = "".join(f"{number}\t{line}\n" for number, line in page.items())
            yield text, path == task["file"] and any(line in page for line in task["lines"])


def grep_and_read(project: Path, query: str, task: dict) -> Iterator[Step]:
    scores: Counter[str] = Counter()
    # It is told the language, and that the fix is not in a test.
    only = [f"--include=*{Path(task['file']).suffix}", "--exclude-dir=test*", "--exclude-dir=.codegraph"]
    for word in telling_words(query):
        found = subprocess.run(
            ["grep", "-rnw", *only, "--", word], cwd=project, capture_output=True, text=True, errors="replace", check=False,
        )
        hits = sorted(found.stdout.splitlines())
        paths = dict.fromkeys(hit.partition(":")[0] for hit in hits)
        scores.update(dict.fromkeys(paths, 1 / math.log(1 + max(len(paths), 1))))
        fixed = tuple(f"{task['file']}:{line}:" for line in task["lines"])
        yield "\n".join(hits[:GREP_LINES]), any(hit.startswith(fixed) for hit in hits[:GREP_LINES])
    yield from read(project, (path for path, _ in scores.most_common()), task)


def explore_and_read(client: indexers.McpClient, project: Path, query: str, task: dict) -> Iterator[Step]:
    answer = client.tool("explore", query=query)
    yield answer, retrieval.shows_fix(answer, project, task)
    yield from read(project, retrieval.named_files(answer, query, project), task)


def cost(steps: Iterable[Step]) -> tuple[bool, int, int]:
    """Whether the fix was reached, and the calls and characters that were spent."""
    calls = characters = 0
    for text, reached in steps:
        calls, characters = calls + 1, characters + len(text)
        if reached:
            return True, calls, characters
    return False, calls, characters


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", type=Path, help="a folder with a CORPUS.jsonl of tasks for each corpus")
    indexer = indexers.Indexer()
    for path in sorted(parser.parse_args().tasks.glob("*.jsonl")):
        asked = [(retrieval.report(task), task) for task in map(json.loads, path.read_text().splitlines())]
        with tempfile.TemporaryDirectory() as scratch:
            project = corpus.copy(path.stem, scratch)
            indexer.index(project)
            with indexer.serve(project) as client:
                ways = {
                    "grep and read": [cost(grep_and_read(project, *each)) for each in asked],
                    "explore": [cost(explore_and_read(client, project, *each)) for each in asked],
                }
        for way, costs in ways.items():
            reached, calls, characters = map(statistics.mean, zip(*costs))
            print(f"{path.stem:12} {way:14} reached {100 * reached:4.1f}%  mean {calls:.1f} calls, {characters:.0f} chars")


if __name__ == "__main__":
    main()
