"""Drives an indexer as its users do: through its command line and its MCP server."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import corpus

PEER_PACKAGE = "@colbymchenry/codegraph@1.6.1"
CALL_KINDS = ("calls", "instantiates")
REPLY_SECONDS = 300
DATA_HOME = tempfile.TemporaryDirectory()


@dataclass(frozen=True)
class Node:
    kind: str
    name: str
    path: str
    start: int
    end: int


@dataclass(frozen=True)
class Call:
    caller: Node
    callee: Node
    line: int
    # The peer's synthesized dispatch edges: they earn recall and cost no precision.
    synthesized: bool = False


class Indexer:
    """This project's binary: $CODEGRAPH, or else the release build below this folder."""

    name = "ours"

    def __init__(self) -> None:
        self.binary = Path(os.environ.get("CODEGRAPH", "target/release/codegraph")).resolve()
        self.env = {
            **os.environ, "CODEGRAPH_MCP_TOOLS": "explore,node,search,callers,callees,impact",
            # What the binary learns from these runs stays out of the user's data folder.
            "CODEGRAPH_DATA_DIR": DATA_HOME.name,
        }
        if not self.binary.exists():
            sys.exit(f"no {self.binary.name} binary: build it, or set CODEGRAPH")

    def run(self, project: Path, *args: str) -> str:
        done = subprocess.run(
            [self.binary, *args], cwd=project, env=self.env, stdin=subprocess.DEVNULL,
            capture_output=True, text=True, errors="replace", check=False,
        )
        if done.returncode:
            sys.exit(f"{self.name}: `{' '.join(args)}` exited {done.returncode}: {done.stderr[-500:]}")
        return done.stdout

    def index(self, project: Path) -> None:
        shutil.rmtree(project / ".codegraph", ignore_errors=True)
        self.run(project, "init", "--yes")

    def graph(self, project: Path) -> tuple[list[Node], list[Call]]:
        """Every symbol, and every call that `callers` states as fact."""
        rows = self.export(project)
        nodes = {
            row["id"]: Node(row["kind"], row["name"], row["filePath"], row["startLine"], row["endLine"])
            for row in rows if row["type"] == "node"
        }
        calls = [
            Call(nodes[row["source"]], nodes[row["target"]], row["line"])
            for row in rows if row["type"] == "edge" and row["kind"] in CALL_KINDS
        ]
        return list(nodes.values()), calls

    def export(self, project: Path) -> list[dict]:
        return [json.loads(line) for line in self.run(project, "export", "--format", "jsonl").split("\n") if line]

    def possible(self, project: Path) -> set[tuple[str, int, str]]:
        """The (path, line, name) of every reference that is kept as unresolved."""
        return {(row["filePath"], row["line"], row["name"]) for row in self.export(project) if row["type"] == "possible"}

    def everything(self, project: Path) -> set:
        """The whole graph, in a form that two indexes of the same files must share."""
        return set(self.run(project, "export", "--format", "jsonl").split("\n"))

    @contextmanager
    def serve(self, project: Path) -> Iterator["McpClient"]:
        with subprocess.Popen(
            [self.binary, "serve", "--mcp"], cwd=project, env=self.env, encoding="utf-8",
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        ) as server:
            try:
                yield McpClient(server)
            finally:
                server.terminate()


class Peer(Indexer):
    """CodeGraph from npm, with telemetry, update checks and its daemon off."""

    name = "peer"

    def __init__(self) -> None:
        home = corpus.CACHE / "peer"
        if not (home / "node_modules").is_dir():
            home.mkdir(parents=True, exist_ok=True)
            subprocess.run(["npm", "install", "--silent", "--prefix", home, PEER_PACKAGE], check=True)
        self.binary = next(home.glob("node_modules/@colbymchenry/codegraph-*/bin/codegraph"))
        self.env = {
            **os.environ, "HOME": str(home), "DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0",
            "CODEGRAPH_NO_UPDATE_CHECK": "1", "CODEGRAPH_NO_DAEMON": "1",
            "CODEGRAPH_MCP_TOOLS": "explore,node,search,callers,callees,impact",
        }

    def graph(self, project: Path) -> tuple[list[Node], list[Call]]:
        with closing(sqlite3.connect(project / ".codegraph/codegraph.db")) as db:
            nodes = {
                id: Node(*rest)
                for id, *rest in db.execute("SELECT id, kind, name, file_path, start_line, end_line FROM nodes")
            }
            calls = [
                Call(nodes[source], nodes[target], line or 0, provenance == "heuristic")
                for source, target, kind, line, provenance
                in db.execute("SELECT source, target, kind, line, provenance FROM edges")
                if kind in CALL_KINDS
            ]
        return list(nodes.values()), calls

    def possible(self, project: Path) -> set[tuple[str, int, str]]:
        return set()  # It shows its users none.

    def everything(self, project: Path) -> set:
        nodes, calls = self.graph(project)
        return {*nodes, *calls}


class McpClient:
    def __init__(self, server: subprocess.Popen) -> None:
        self.server, self.last_id = server, 0
        signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"no reply in {REPLY_SECONDS} s"))
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})

    def tool(self, name: str, **arguments: object) -> str:
        result = self.request("tools/call", name=f"codegraph_{name}", arguments=arguments)
        return "".join(part.get("text", "") for part in result["content"])

    def request(self, method: str, **params: object) -> dict:
        self.last_id += 1
        self._send({"id": self.last_id, "method": method, "params": params})
        signal.alarm(REPLY_SECONDS)
        try:
            for line in self.server.stdout:
                reply = json.loads(line)
                if reply.get("id") == self.last_id and "method" not in reply:
                    return reply.get("result") or sys.exit(f"{method}: {reply}")
        finally:
            signal.alarm(0)
        sys.exit(f"the server ended during {method}")

    def _send(self, message: dict) -> None:
        self.server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self.server.stdin.flush()


def numbered_lines(answer: str) -> set[tuple[int, str]]:
    """The source lines that an answer shows, as (number, stripped text)."""
    return {(int(number), text.strip()) for number, text in re.findall(r"^ *(\d+)\t(.*)$", answer, re.MULTILINE)}


def chosen(use_peer: bool) -> Indexer:
    return Peer() if use_peer else Indexer()
