/** The package's extension, and the installer's entry, in pi. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./support/app";
import { startModel, startPi } from "./support/pi";
import { binary, native, repository, SHOP } from "./support/projects";

const EXTENSION = ["-e", join(repository, "pkg")];
const CALLERS = { name: "codegraph_callers", args: { symbol: "round_cents" } };

/** The servers that run in a folder. */
function serversIn(folder: string): string[] {
  return readdirSync("/proc").filter((id) => {
    try {
      return (
        readlinkSync(`/proc/${id}/cwd`) === folder && readFileSync(`/proc/${id}/cmdline`, "utf8").includes("--mcp")
      );
    } catch {
      return false;
    }
  });
}

for (const [ending, path] of [
  ["its input closes", dirname(binary)],
  ["SIGTERM", dirname(binary)],
  ["SIGKILL", dirname(binary)],
  // Without a native command the package runs its own.
  ["SIGKILL", "/nowhere"],
] as const) {
  test(`one server answers from the first call until ${ending}, with ${path} as the path`, async ({ folder }) => {
    const [cwd, model] = [folder("shop", SHOP), await startModel()];
    native(cwd, "init");
    const { child, prompt } = startPi(cwd, folder("home"), model.url, path, EXTENSION);
    try {
      await prompt("Hello");
      const explore = model.asked[0]?.tools.find((tool) => tool.function.name === "codegraph_explore");
      expect(explore?.function.parameters.required).toEqual(["query"]);
      expect(model.asked[0]?.messages[0]?.content).toContain("Ask it before you grep");
      expect(serversIn(cwd)).toEqual([]);

      await prompt(CALLERS);
      expect(model.asked.at(-1)?.messages.at(-1)?.content).toContain("pay/gateway.py:5");
      const servers = serversIn(cwd);
      await prompt({ ...CALLERS, args: { symbol: " " } });
      expect(model.asked.at(-1)?.messages.at(-1)?.content).toContain("must not be empty");
      expect([servers.length, serversIn(cwd)]).toEqual([1, servers]);

      if (ending === "its input closes") child.stdin.end();
      else child.kill(ending);
      await expect.poll(() => serversIn(cwd)).toEqual([]);
    } finally {
      child.kill("SIGKILL");
    }
  });
}

test("a folder without an index gets no guidance, and no index", async ({ folder }) => {
  const [cwd, model] = [folder("shop", SHOP), await startModel()];
  const { child, prompt } = startPi(cwd, folder("home"), model.url, dirname(binary), EXTENSION);
  await prompt("Hello").finally(() => child.kill("SIGKILL"));
  expect(model.asked[0]?.messages[0]?.content).not.toContain("Ask it before you grep");
  expect(readdirSync(cwd)).not.toContain(".codegraph");
});

test("pi's own client takes the installer's entry", async ({ folder }) => {
  const [cwd, home, model] = [folder("shop", SHOP), folder("home"), await startModel()];
  execFileSync(binary, ["install", "--yes", "--target", "pi"], { cwd, env: { HOME: home }, stdio: "pipe" });
  const { child, prompt } = startPi(cwd, home, model.url, dirname(binary), []);
  await prompt({ ...CALLERS, name: "mcp__codegraph__codegraph_callers" }).finally(() => child.kill("SIGKILL"));
  expect(model.asked.at(-1)?.messages.at(-1)?.content).toContain("pay/gateway.py:5");
});
