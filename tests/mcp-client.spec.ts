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
        .matchAll(/MCP tool `codegraph_(\w+)`/g),
    ].map((match) => match[1]);

    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const env = { CODEGRAPH_MCP_TOOLS: names.join() };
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
