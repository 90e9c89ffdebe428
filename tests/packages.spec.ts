/** What a release ships, installed outside the checkout and run under an empty home folder. */

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "@playwright/test";
import { test } from "./support/app";
import { repository } from "./support/projects";

/** `cargo xtask test` packs the debug binary, and `cargo xtask dist --check` names the release itself. */
const DIST = process.env.CODEGRAPH_DIST ?? join(repository, "target/dist-debug");

const shipped = (ending: string) => join(DIST, readdirSync(DIST).find((name) => name.endsWith(ending)) ?? ending);

async function expectToWork(command: string, folder: (name: string) => string) {
  const [root, env] = [folder("project"), { HOME: folder("home"), PATH: process.env.PATH ?? "" }];
  cpSync(join(repository, "crates/index"), root, { recursive: true });
  expect(`${execFileSync(command, ["init"], { cwd: root, env })}`).toContain("Indexed");
  const cwd = join(root, "src/view");
  expect(`${execFileSync(command, ["node", "--file", "edges.rs"], { cwd, env })}`).toContain("src/view/edges.rs");
  const refused = spawnSync(command, ["query", "x"], { cwd: env.HOME, env, encoding: "utf8" });
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/^error: .* home folder/)]);

  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: ["serve", "--mcp"], cwd, env }));
  const answer = await client
    .callTool({ name: "codegraph_callers", arguments: { symbol: "content_hash" } })
    .finally(() => client.close());
  expect(JSON.stringify(answer.content)).toContain("src/view/files.rs");
}

test("the release archive", async ({ folder }) => {
  const prefix = folder("prefix");
  execFileSync("tar", ["-xzf", shipped(".tar.gz"), "--strip-components=1", "-C", prefix]);
  expect(readFileSync(join(prefix, "share/man/man1/codegraph.1"), "utf8")).toContain(".SS callers");
  const complete = "source share/bash-completion/completions/codegraph; complete -p codegraph";
  expect(`${execFileSync("bash", ["-c", complete], { cwd: prefix })}`).toContain("_codegraph");
  expect(existsSync(shipped("-wasi.wasm"))).toBe(true);
  await expectToWork(join(prefix, "bin/codegraph"), folder);
});

test("the npm tarball", async ({ folder }) => {
  const cwd = folder("user", { "package.json": "{}" });
  execFileSync("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", shipped(".tgz")], { cwd });
  await expectToWork(join(cwd, "node_modules/.bin/codegraph"), folder);
});

test("cargo install from a git URL", async ({ folder }) => {
  test.skip(!process.env.CODEGRAPH_DIST, "it is a second release build, so only `cargo xtask dist --check` makes it");
  test.setTimeout(0);
  const cwd = folder("prefix");
  execFileSync("cargo", ["install", "--locked", "--git", `file://${repository}`, "--root", cwd, "codegraph-cli"], {
    cwd,
  });
  await expectToWork(join(cwd, "bin/codegraph"), folder);
});
