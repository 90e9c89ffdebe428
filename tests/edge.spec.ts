/** `codegraph-edge` with the official MCP client, and with the browser app. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { App, test as base } from "./support/app";
import { binary, nativeExport, SHOP } from "./support/projects";

const TOKEN = "a-token-for-the-tests";
const headers = { authorization: `Bearer ${TOKEN}` };
const archive = Buffer.from(zipSync(Object.fromEntries(Object.entries(SHOP).map(([at, it]) => [at, strToU8(it)]))));

const test = base.extend<{ edge: { url: string; id: string } }>({
  edge: async ({ folder }, use) => {
    const args = ["--listen", "127.0.0.1:0", "--store", folder("store"), "--log", "error"];
    const server = spawn(`${binary}-edge`, [...args, "--cache", join(binary, "../../tmp/compiled")], {
      env: { CODEGRAPH_EDGE_TOKEN: TOKEN },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [url] = await once(createInterface(server.stdout), "line");
    const { id } = await (await fetch(`${url}/v1/indexes`, { method: "POST", headers, body: archive })).json();
    await use({ url, id });
    server.kill();
  },
});

for (const [mode, revision] of [
  ["legacy", "2025-11-25"],
  ["auto", "2026-07-28"],
] as const) {
  test(`the official client asks a hosted index, in revision ${revision}`, async ({ edge }) => {
    const connect = async (requestInit: RequestInit) => {
      const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
      const url = new URL(`${edge.url}/v1/indexes/${edge.id}/mcp`);
      await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
      return client;
    };
    await expect(connect({})).rejects.toThrow();
    const client = await connect({ headers });
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("codegraph_explore");
    const query = "How does Cart.checkout reach round_cents?";
    const answer = await client.callTool({ name: "codegraph_explore", arguments: { query } });
    expect(answer.content).toEqual([{ type: "text", text: expect.stringContaining("self.gateway.charge(amount)") }]);
    expect((await client.callTool({ name: "codegraph_callers", arguments: {} })).isError).toBe(true);
    await client.close();
  });
}

test("a link to a hosted index asks for the token, and opens it", async ({ page, edge, folder }) => {
  const app = new App(page);
  await page.goto(`${edge.url}/#project=hosted/${edge.id}`);
  await expect(page.getByRole("alert")).toContainText("wants its token");
  await page.getByLabel("Token").fill(TOKEN);
  await page.getByRole("button", { name: "Sign in" }).click();
  await app.reaches("ready");
  await app.focus("round_cents");
  await expect(app.card("charge")).toBeVisible();
  await expect(app.source).toContainText("return round(amount, 2)");
  expect(await app.exported()).toBe(nativeExport(folder("shop", SHOP)));

  await page.getByRole("link", { name: "All projects" }).click();
  await expect(page.getByRole("link", { name: edge.id.slice(0, 12) })).toBeVisible();
  const buffer = Buffer.from(zipSync({ "tips.py": strToU8("def tip(): pass\n") }));
  await page.getByLabel("Upload an archive").setInputFiles({ name: "tips.zip", mimeType: "application/zip", buffer });
  await app.reaches("ready");
  await app.focus("tip");
});
