/** The hooks' budgets, by a real tokenizer. The binary itself only estimates. */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { countTokens } from "gpt-tokenizer/encoding/cl100k_base";
import { test } from "./support/app";
import { binary, native, repository } from "./support/projects";

const digest = (seed: string) => createHash("sha256").update(seed).digest();

/** Names that cost far more tokens than words do. */
const COSTLY: Record<string, (seed: string) => string> = {
  "random letters": (seed) => String.fromCharCode(...digest(seed).map((byte) => 97 + (byte % 26))),
  hashes: (seed) => `h${digest(seed).toString("base64url").replaceAll("-", "_")}`,
  "rare characters": (seed) =>
    String.fromCharCode(...[...digest(seed).subarray(0, 8)].map((byte) => 0x7000 + 31 * byte)),
};

function expectBudgets(cwd: string, prompt: string, pattern: string) {
  native(cwd, "init");
  const hook = (name: string, event: object) =>
    `${execFileSync(binary, [name], { input: JSON.stringify({ cwd, ...event }) })}`;
  const stdout = `${execFileSync("grep", ["-rnI", pattern, "."], { cwd })}`;
  const grep = hook("grep-hook", {
    tool_name: "Bash",
    tool_input: { command: "grep -rn x" },
    tool_response: { stdout },
  });
  for (const [text, budget] of [
    [hook("prompt-hook", { prompt }), 640],
    [JSON.parse(grep).hookSpecificOutput.additionalContext, 320],
    [hook("session-hook", {}), 320],
  ]) {
    expect(text).toContain("\n- ");
    expect(countTokens(text), text).toBeLessThanOrEqual(budget);
  }
}

test("hooks keep their budgets on real code", ({ folder }) => {
  const cwd = folder("project");
  for (const name of ["index", "query", "tools"])
    cpSync(join(repository, "crates", name), join(cwd, name), { recursive: true });
  expectBudgets(
    cwd,
    "Make `rank`, `lookup`, `callers`, `dependents`, `search` and `View::source` quicker",
    "view.node",
  );
});

for (const [kind, name] of Object.entries(COSTLY)) {
  test(`hooks keep their budgets with ${kind} as names`, ({ folder }) => {
    const names = (file: number) => [0, 1, 2, 3].map((place) => name(`${file} ${place}`));
    const source = (file: number) => names(file).map((it, place) => `def ${it}(): ${names(file)[(place + 1) % 4]}()\n`);
    const files = Array.from({ length: 40 }, (_, file) => [
      `${name(`${file % 10}`)}/m${file}.py`,
      source(file).join(""),
    ]);
    const prompt = `Fix ${[...names(0), ...names(1)].map((it) => `\`${it}\``).join(", ")}`;
    expectBudgets(folder("project", Object.fromEntries(files)), prompt, "def ");
  });
}
