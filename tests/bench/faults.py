#!/usr/bin/env python3
"""Puts the indexer through crashes, races, damage and bad input, and checks that its answers stay right."""

import argparse
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import corpus
import indexers
from indexers import Indexer

SMALL = {
    "lib/money.py": "def round_cents(x):\n    return round(x, 2)\n",
    "app.py": "from lib.money import round_cents\n\ndef checkout(x):\n    return round_cents(x)\n",
}
CHECKS: list[Callable[["Trial"], None]] = []


class Trial:
    def __init__(self, indexer: Indexer, scratch: str, corpus_name: str, seed: int) -> None:
        self.indexer, self.scratch, self.corpus_name = indexer, Path(scratch), corpus_name
        self.chance = random.Random(seed)

    def small(self) -> Path:
        project = self.scratch / "small"
        for path, text in SMALL.items():
            (project / path).parent.mkdir(parents=True, exist_ok=True)
            (project / path).write_text(text)
        return project

    def real(self) -> Path:
        return corpus.copy(self.corpus_name, str(self.scratch))

    def start(self, project: Path, *args: str, **options) -> subprocess.Popen:
        options = {"env": self.indexer.env, "stdin": subprocess.DEVNULL, **options}
        return subprocess.Popen(
            [self.indexer.binary, *args], cwd=project, start_new_session=True, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options,
        )

    def expect_fresh(self, project: Path) -> None:
        """The graph must equal that of the same files indexed from nothing."""
        twin = self.scratch / "twin"
        shutil.copytree(project, twin, symlinks=True, ignore=shutil.ignore_patterns(".codegraph"))
        self.indexer.index(twin)
        different = self.indexer.everything(project) ^ self.indexer.everything(twin)
        assert not different, f"{len(different)} rows differ from a fresh index, such as {different.pop()}"
        shutil.rmtree(twin)


def check(function: Callable[[Trial], None]) -> Callable[[Trial], None]:
    CHECKS.append(function)
    return function


@check
def edits_match_a_fresh_index(trial: Trial) -> None:
    project = trial.real()
    trial.indexer.index(project)
    for _ in range(3):
        across = sorted(
            (call.callee.path, call.callee.name) for call in trial.indexer.graph(project)[1]
            if call.caller.path != call.callee.path
        )
        picked = dict(trial.chance.sample(across, 12))
        before = {path: (project / path).read_bytes() for path in picked}
        for step, (path, name) in enumerate(picked.items()):
            file = project / path
            if step % 4 == 0:
                file.write_bytes(re.sub(rb"\b%s\b" % re.escape(name.encode()), b"renamed_away", before[path]))
            elif step % 4 == 1:
                file.write_bytes(b"\n\n\n" + before[path])
            elif step % 4 == 2:
                file.rename(file.with_stem(f"{file.stem}_moved"))
            else:
                file.write_bytes(before[path][: len(before[path]) // 2])
        trial.indexer.run(project, "sync")
        trial.expect_fresh(project)
        for path, content in before.items():
            (project / path).write_bytes(content)
        trial.indexer.run(project, "sync")
    trial.expect_fresh(project)


@check
def killed_while_indexing(trial: Trial) -> None:
    project, began = trial.real(), time.perf_counter()
    trial.indexer.index(project)
    whole = time.perf_counter() - began
    for share in (0.3, 0.6, 0.8, 0.9, 0.97):
        process = trial.start(project, "index", "--force")
        time.sleep(whole * share)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        trial.indexer.run(project, "sync")
        trial.expect_fresh(project)


@check
def killed_during_the_first_index(trial: Trial) -> None:
    project, began = trial.real(), time.perf_counter()
    trial.indexer.index(project)
    whole = time.perf_counter() - began
    name = min(call.callee.name for call in trial.indexer.graph(project)[1] if call.caller.path != call.callee.path)
    right = trial.indexer.run(project, "callers", name)
    for share in (0.2, 0.5, 0.7, 0.9):
        shutil.rmtree(project / ".codegraph", ignore_errors=True)
        process = trial.start(project, "init", "--yes")
        time.sleep(whole * share)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        assert trial.indexer.run(project, "callers", name) == right, "answered from a partial index"


@check
def full_disk_keeps_the_old_index(trial: Trial) -> None:
    project = trial.real()
    trial.indexer.index(project)

    def limit_file_size() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    process = trial.start(project, "index", "--force", preexec_fn=limit_file_size)
    said = process.communicate()[0]
    assert process.returncode >= 0 and "panicked" not in said, f"exit {process.returncode}: {said[-200:]}"
    trial.expect_fresh(project)


@check
def damaged_index_heals(trial: Trial) -> None:
    project = trial.small()
    for damage in (
        lambda data: data[: len(data) // 2],
        lambda data: trial.chance.randbytes(len(data)),
        lambda data: data.replace(b"checkout", b"checkmut"),
    ):
        trial.indexer.index(project)
        for file in (project / ".codegraph").rglob("*"):
            if file.is_file() and not file.name.startswith((".", "config")):
                file.write_bytes(damage(file.read_bytes()))
        assert "checkout" in trial.indexer.run(project, "callers", "round_cents"), "the caller is lost"


@check
def answers_are_never_stale(trial: Trial) -> None:
    project = trial.small()
    trial.indexer.index(project)
    with trial.indexer.serve(project) as client:
        def callers() -> str:
            return client.tool("callers", symbol="round_cents")

        callers()
        app, stamp = project / "app.py", (project / "app.py").stat()
        app.write_text(SMALL["app.py"].replace("checkout", "pay_bill"))
        os.utime(app, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        assert "pay_bill" in callers(), "missed an edit that kept the size and time"
        (project / "new/deep").mkdir(parents=True)
        (project / "new/deep/refund.py").write_text(SMALL["app.py"].replace("checkout", "give_back"))
        assert "give_back" in callers(), "missed a file in a new folder"
        shutil.rmtree(project / "new")
        assert "give_back" not in callers(), "kept a deleted file"
    app.write_text(SMALL["app.py"].replace("checkout", "settle_up"))
    assert "settle_up" in trial.indexer.run(project, "callers", "round_cents"), "the command line was stale"


@check
def servers_share_a_project(trial: Trial) -> None:
    project = trial.small()
    trial.indexer.index(project)
    with trial.indexer.serve(project) as first, trial.indexer.serve(project) as second:
        for step in range(10):
            (project / f"user{step}.py").write_text(SMALL["app.py"].replace("checkout", f"use_{step}"))
            rebuild = trial.start(project, "index", "--force")
            for client in (first, second):
                assert f"use_{step}" in client.tool("callers", symbol="round_cents"), "a server fell behind"
            said = rebuild.communicate()[0]
            assert rebuild.returncode == 0, f"a rebuild beside the servers failed: {said[-200:]}"


@check
def odd_files_do_not_stop_the_rest(trial: Trial) -> None:
    project = trial.small()
    os.mkfifo(project / "pipe.ts")
    (project / "loop").symlink_to(project)
    (project / "gone.py").symlink_to("nowhere")
    (project / "deep.ts").write_text("x = " + "[" * 50_000 + "]" * 50_000)
    (project / "chain.py").write_text("x = a" + ".b()" * 50_000)
    (project / "open.cpp").write_text("template <" * 60_000)
    (project / "packed.js").write_text("function f(a){return g(a)};" * 33_000)
    (project / "video.ts").write_bytes(trial.chance.randbytes(800_000))
    (project / "cycle.py").write_text("class A(B): pass\nclass B(A): pass\ndef f(): return f()\nA().go(f().x())\n")
    (project / os.fsdecode(b"caf\xe9.py")).write_text("def fine(): pass\n")
    process = trial.start(project, "init", "--yes")
    began = time.perf_counter()
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        if time.perf_counter() - began > 20:
            os.killpg(process.pid, signal.SIGKILL)
        time.sleep(0.05)
    assert ended[1] == 0, "indexing failed or took over 20 s"
    assert ended[2].ru_maxrss < 2**20, "indexing took over 1 GB"
    assert "checkout" in trial.indexer.run(project, "callers", "round_cents"), "the good files are missing"


@check
def nothing_leaks(trial: Trial) -> None:
    project, secret = trial.small(), "tangerine" + "71942"
    outside = trial.scratch / "outside.py"
    outside.write_text(f"def private_key():\n    return '{secret}'\n")
    (project / "link.py").symlink_to(outside)
    (project / ".env").write_text(f"PRIVATE_KEY={secret}\n")
    (project / ".gitignore").write_text("local_settings.py\n")
    (project / "local_settings.py").write_text(f"PRIVATE_KEY = '{secret}'\n")
    trial.indexer.index(project)
    with trial.indexer.serve(project) as client:
        for file in ("../outside.py", str(outside), "link.py", ".env", "local_settings.py"):
            assert secret not in client.tool("node", file=file), f"read {file}"
        assert secret not in client.tool("explore", query="private_key PRIVATE_KEY .env"), "explore showed it"


@check
def a_shipped_index_folder_is_not_trusted(trial: Trial) -> None:
    project, outside = trial.small(), trial.scratch / "precious.txt"
    outside.write_text("keep me")
    (project / ".codegraph").mkdir()
    for name in ("codegraph.db", "codegraph.db-wal", ".gitignore", "lock"):
        (project / ".codegraph" / name).symlink_to(outside)
    for command in (("init", "--yes"), ("index", "--force"), ("callers", "round_cents")):
        trial.start(project, *command).communicate()
    assert outside.read_bytes() == b"keep me", "wrote through a link"
    outside.write_text("")
    trial.start(project, "index", "--force").communicate()
    assert outside.read_bytes() == b"", "wrote through a link"


@check
def bad_requests_do_not_end_the_server(trial: Trial) -> None:
    project = trial.small()
    trial.indexer.index(project)
    with trial.indexer.serve(project) as client:
        client.server.stdin.write('{"jsonrpc": \n[]\n\n' + "[" * 100_000 + "\n")
        for query in ("", '"(*', "\0", "é" * 20_000):
            client.tool("explore", query=query)
        assert "checkout" in client.tool("callers", symbol="round_cents", limit=10**12), "no answer afterwards"


@check
def the_server_ends_with_its_client(trial: Trial) -> None:
    project = trial.small()
    trial.indexer.index(project)
    for end in (lambda server: server.stdin.close(), lambda server: server.terminate()):
        with trial.indexer.serve(project) as client:
            client.tool("search", query="checkout")
            end(client.server)
            client.server.wait(timeout=2)


@check
def the_home_folder_is_refused(trial: Trial) -> None:
    project = trial.small()
    process = trial.start(project, "init", "--yes", env={**trial.indexer.env, "HOME": str(project)})
    process.communicate()
    assert process.returncode and not (project / ".codegraph/codegraph.db").exists(), "it was indexed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only checks with one of these in their name")
    parser.add_argument("--peer", action="store_true", help="measure the peer instead")
    parser.add_argument("--corpus", default="tokio-1.20")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    indexer, failed = indexers.chosen(args.peer), 0
    chosen = [
        function for function in CHECKS if not args.words or any(word in function.__name__ for word in args.words)
    ] or sys.exit("no such check")
    for function in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                function(Trial(indexer, scratch, args.corpus, args.seed))
            except (Exception, SystemExit) as fault:  # noqa: BLE001 (any failure fails this check alone)
                failed += 1
                print(f"{function.__name__}: {str(fault)[:300]}", flush=True)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
