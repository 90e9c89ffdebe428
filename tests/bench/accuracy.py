#!/usr/bin/env python3
"""Precision and recall of call edges against what the language's compiler resolves.

An edge is right if it runs from the innermost function around a call to the declaration that the compiler chose:
that overload, and the interface's method rather than an implementation. A prototype counts as its definition,
and any constructor as its class. An edge is not judged if no call of that name is known on its line (macros,
code that is compiled out, receivers that the compiler cannot type). Recall counts only callees in the corpus.
Listed is recall plus the missed calls that are at least kept as possible.
"""

import argparse
import csv
import functools
import gzip
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field

import corpus
import indexers
from indexers import Call, Node

Definition = tuple[str, str, int]  # name, path, line of the name


@dataclass(eq=False)
class Site:
    path: str
    start: int
    line: int
    name: str
    # Each is a right answer; empty where the callee is outside the corpus.
    targets: list[Definition] = field(default_factory=list)

    def could_mean(self, name: str) -> bool:
        return name == self.name or any(name == target[0] for target in self.targets)


@dataclass
class Verdict:
    inside: int
    right: int
    wrong: list[tuple[Call, Site]]
    missed: list[Site]
    unjudged: int

    @property
    def precision(self) -> float:
        return 100 * self.right / max(1, self.right + len(self.wrong))

    @property
    def recall(self) -> float:
        return 100 * (1 - len(self.missed) / self.inside)


def read_truth(name: str) -> list[Site]:
    sites: dict[tuple[str, str, str], Site] = {}
    with gzip.open(corpus.DATA / f"truth/{name}.calls.tsv.gz", "rt", encoding="utf-8", newline="") as file:
        for path, start, line, column, written, target, target_path, target_line in csv.reader(
            file, delimiter="\t", quoting=csv.QUOTE_NONE
        ):
            site = sites.setdefault((path, line, column), Site(path, int(start), int(line), written))
            if target_path != "-":
                site.targets.append((target, target_path, int(target_line)))
    return _unchanged(name, list(sites.values()))


def _unchanged(name: str, sites: list[Site]) -> list[Site]:
    """Leaves out the files that an unpinned package has changed since its truth was made."""
    if corpus.catalogue()[name]["sha256"] != "-":
        return sites
    root = corpus.folder(name)

    @functools.cache
    def lines(path: str) -> list[bytes]:
        return (root / path).read_bytes().split(b"\n") if (root / path).exists() else []

    places = {place for site in sites for place in [(site.name, site.path, site.line), *site.targets]}
    changed = {path for word, path, line in places if word.encode() not in b"".join(lines(path)[line - 1 : line])}
    kept = [site for site in sites if changed.isdisjoint([site.path, *(target[1] for target in site.targets)])]
    if changed:
        print(f"{name}: {len(changed)} files have changed; {len(kept)} of {len(sites)} sites are left", file=sys.stderr)
    return kept


def judge(name: str, nodes: list[Node], calls: list[Call]) -> Verdict:
    sites = read_truth(name)
    at_line, defined_at, functions = defaultdict(list), defaultdict(set), defaultdict(list)
    for node in nodes:
        if node.kind in ("function", "method"):
            functions[node.path].append(node)
    for site in sites:
        for line in range(site.start, site.line + 1):
            at_line[site.path, line].append(site)
        for target, path, line in site.targets:
            defined_at[target, path].add(line)

    def definition(node: Node) -> Definition:
        """A node stands for the first definition of its name in its range, so a wide range gains nothing."""
        inside = (line for line in defined_at[node.name, node.path] if node.start <= line <= node.end)
        return node.name, node.path, min(inside, default=0)

    def from_innermost(call: Call) -> bool:
        around = (node for node in functions[call.caller.path] if node.start < call.line < node.end)
        return all(node.start <= call.caller.start and call.caller.end <= node.end for node in around)

    # Keyed by site, so that saying a right thing twice earns nothing.
    right, wrong, unjudged = set(), {}, 0
    for call in set(calls):
        nearby, meant = at_line.get((call.caller.path, call.line), []), definition(call.callee)
        matches = frozenset(site for site in nearby if meant in site.targets)
        if matches and from_innermost(call):
            right.add(matches)
        elif call.synthesized:
            continue
        elif rival := next((site for site in nearby if site.could_mean(call.callee.name)), None):
            wrong[rival, call.callee] = call, rival
        else:
            unjudged += 1
    found = set().union(*right)
    inside = [site for site in sites if site.targets]
    return Verdict(
        inside=len(inside),
        right=min(len(right), len(found)),
        wrong=sorted(wrong.values(), key=lambda pair: (pair[1].path, pair[1].line, pair[0].callee.path)),
        missed=[site for site in inside if site not in found],
        unjudged=unjudged,
    )


def show(verdict: Verdict, count: int) -> None:
    for call, site in _spread(verdict.wrong, count):
        print(f"  wrong  {site.path}:{site.line} {site.name} in {call.caller.name}"
              f" -> {call.callee.path}:{call.callee.start}, should be {site.targets or 'outside the corpus'}")
    for site in _spread(verdict.missed, count):
        print(f"  missed {site.path}:{site.line} {site.name} -> {site.targets}")


def _spread(items: list, count: int) -> list:
    return items[:: max(1, len(items) // count)][:count] if count else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="*", help="corpus names or languages (default: all with truth)")
    parser.add_argument("--peer", action="store_true", help="measure the peer instead")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print N wrong and N missed calls")
    parser.add_argument("--need", type=float, nargs=3, default=(0, 0, 0), metavar=("PRECISION", "RECALL", "LISTED"))
    args = parser.parse_args()
    indexer, short = indexers.chosen(args.peer), False
    entries = [
        entry for entry in corpus.catalogue().values()
        if entry["truth"] != "-" and (not args.corpora or {entry["name"], entry["language"]} & set(args.corpora))
    ] or sys.exit("no such corpus with truth")
    for entry in entries:
        with tempfile.TemporaryDirectory() as scratch:
            project = corpus.copy(entry["name"], scratch)
            indexer.index(project)
            verdict = judge(entry["name"], *indexer.graph(project))
            possible = indexer.possible(project)
        hidden = sum((site.path, site.line, site.name) not in possible for site in verdict.missed)
        listed = 100 * (1 - hidden / verdict.inside)
        show(verdict, args.show)
        short |= verdict.precision < args.need[0] or verdict.recall < args.need[1] or listed < args.need[2]
        print(f"{entry['name']:22} {entry['language']:11} precision {verdict.precision:5.1f}"
              f"  recall {verdict.recall:5.1f}  listed {listed:5.1f}  of {verdict.inside} calls"
              f"  ({verdict.unjudged} edges not judged)", flush=True)
    sys.exit(short)


if __name__ == "__main__":
    main()
