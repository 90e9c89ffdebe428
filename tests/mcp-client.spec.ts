/** The official TypeScript client against the native server. */

import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "@playwright/test";
import { test } from "./support/app";
import { binary, native, SHOP } from "./support/projects";

/** For each tool, a call and a part of its answer. */
const CALLS: Record<string, [args: Record<string, unknown>, answer: string]> = {
  explore: [{ query: "How does Cart.checkout reach round_cents?" }, "self.gateway.charge(amount)"],
  search: [{ query: "round" }, "pay/money.py"],
  node: [{ symbol: "Till.settle" }, "Takes the money"],
  callers: [{ symbol: "round_cents" }, "pay/gateway.py:5"],
  callees: [{ symbol: "checkout" }, "settle"],
  impact: [{ symbol: "round_cents" }, "settle"],
  affected: [{ files: ["pay/money.py"] }, "tests/test_money.py"],
  files: [{}, "cart.py"],
  status: [{}, "6 files"],
  context: [{ task: "change how settle charges" }, "shop/till.py"],
  overview: [{}, "Gateway"],
  path: [{ from: "checkout", to: "round_cents" }, "settle"],
  deps: [{ file: "shop/till.py" }, "gateway.py"],
  dead: [{ exported: true }, "refund"],
  diff: [{}, "round_cents"],
  export: [{}, '"type":"node"'],
  definition: [{ file: "shop/cart.py", line: 10, column: 26 }, "shop/till.py:7"],
  references: [{ file: "shop/till.py", line: 7, column: 8 }, "shop/cart.py:10"],
  signature: [{ file: "shop/cart.py", line: 10, column: 34 }, "def settle(self, amount)"],
  type: [{ file: "shop/cart.py", line: 10, column: 21 }, "Till"],
  rename: [{ symbol: "settle", newName: "pay" }, "+        return self.till.pay(amount)"],
  extract: [{ file: "pay/refund.py", startLine: 2, endLine: 2, newName: "undo" }, "+def undo(anything):"],
  inline: [{ symbol: "round_cents" }, "round(amount, 3))"],
  move: [{ symbol: "Gateway", targetFile: "pay/bank.py" }, "+from pay.bank import Gateway"],
  routes: [{}, "0 routes"],
  remember: [{ text: "settle never retries" }, "Kept note 1"],
  notes: [{}, "never retries"],
  start: [{ task: "change how settle charges" }, "never retries"],
  forget: [{ ids: ["1"] }, "Forgot 1 note"],
  concept: [{ action: "save", name: "Whole cents", symbol: "round_cents" }, "Saved"],
  concepts: [{ name: "whole cents" }, "pay/money.py"],
  export_memory: [{}, "Whole cents"],
  import_memory: [{ lines: '{"type": "note", "text": "imported"}' }, "Imported 1 note"],
  register_edit: [{ files: ["shop/till.py"] }, "Registered 1 file"],
  feedback: [{ query: "rounding", files: ["pay/money.py"] }, "Recorded"],
  analytics: [{}, "shop/till.py"],
  tune: [{ reset: true }, "defaults"],
  embed: [{ off: true }, "off"],
  source: [{ action: "add", target: "shop" }, "2 files"],
  sources: [{}, "shop"],
  search_sources: [{ query: "customer" }, "about to buy"],
  projects: [{}, "in all"],
  cross_project: [{}, "None of shop"],
};

for (const [mode, revision] of [
  ["legacy", "2025-11-25"],
  ["auto", "2026-07-28"],
] as const) {
  test(`the official client lists and calls every tool, in revision ${revision}`, async ({ folder }) => {
    const cwd = folder("shop", {
      ...SHOP,
      "tests/test_money.py": "from pay.money import round_cents\ndef test_it(): round_cents(1)\n",
    });
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=", ...args], { cwd, stdio: "pipe" });
    git("init");
    git("add", ".");
    git("commit", "--message", "Start");
    folder("shop", { "pay/money.py": SHOP["pay/money.py"].replace("2", "3") });
    const names = [
      ...native(cwd, "reference")
        .toString()
        // `online.spec.ts` calls the others, against its mock services.
        .matchAll(/MCP tool `codegraph_(\w+)`, in the group `(?!online)/g),
    ].map((match) => match[1]);

    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const registry = '[project.shop]\nroot = "../shop"\n[cluster.all]\nprojects = ["shop"]\n';
    const HOME = folder("home", { "projects.toml": registry });
    const env = { CODEGRAPH_MCP_TOOLS: names.join(), CODEGRAPH_REGISTRY: `${HOME}/projects.toml`, HOME };
    await client.connect(new StdioClientTransport({ command: binary, args: ["serve", "--mcp"], cwd, env }));
    try {
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      const { tools } = await client.listTools();
      expect(tools.map((tool) => tool.name).sort()).toEqual(
        Object.keys(CALLS)
          .map((name) => `codegraph_${name}`)
          .sort(),
      );
      for (const [name, [args, answer]] of Object.entries(CALLS)) {
        const result = await client.callTool({ name: `codegraph_${name}`, arguments: args });
        expect.soft(result.content, name).toEqual([{ type: "text", text: expect.stringContaining(answer) }]);
        expect.soft(result.isError, name).toBeFalsy();
      }
    } finally {
      await client.close();
    }
  });
}
