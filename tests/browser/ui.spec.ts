/** `codegraph ui`: the same app against the native index. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { expect } from "@playwright/test";
import { App, test as base } from "../support/app";
import { seeConcept, useSources } from "../support/knowledge";
import { binary, native, nativeExport, SHOP } from "../support/projects";

const test = base.extend<{ ui: { url: URL; stop(): void } }>({
  ui: async ({ folder }, use) => {
    const server = spawn(binary, ["ui"], { cwd: folder("store", SHOP), stdio: ["ignore", "pipe", "ignore"] });
    const [address] = await once(createInterface(server.stdout), "line");
    await use({ url: new URL(address), stop: () => server.kill() });
    server.kill();
  },
});

test("the app follows the native index as files change", async ({ page, ui, folder }) => {
  const app = new App(page);
  await page.goto(ui.url.href);
  await app.reaches("ready");
  await app.focus("round_cents");
  const root = folder("store", {
    "shop/tip.py": "from pay.money import round_cents\ndef tip(x): return round_cents(x)\n",
  });
  await expect(app.card("tip")).toBeVisible();
  folder("store", { "pay/money.py": `# A new first line.\n${SHOP["pay/money.py"]}` });
  await expect(app.source).toContainText("A new first line");
  expect(page.workers()).toEqual([]);

  const expected = nativeExport(root);
  expect(await app.exported()).toBe(expected);
  const saved = folder("saved", { "store.codegraph": await app.save("Save a snapshot") });
  expect(native(saved, "export", "--snapshot", "store.codegraph").toString()).toBe(expected);

  ui.stop();
  await expect(page.getByRole("alert")).toContainText("has stopped");
  await app.reaches("error");
});

test("sources and concepts are those of the command line", async ({ page, ui, folder }) => {
  const [app, root] = [new App(page), folder("store")];
  native(root, "source", "add", folder("policies", { "returns.md": "Returns are free.\n" }));
  native(root, "concept", "save", "Whole cents", "--summary", "Never a float", "--symbol", "round_cents");
  await page.goto(ui.url.href);
  await useSources(app, folder);
  await seeConcept(app);

  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: "Sources" }).click();
  folder("policies", { "returns.md": "Returns cost postage.\n" });
  await page.getByRole("button", { name: "Re-index policies" }).click();
  await expect(page.getByRole("status")).toContainText("Re-indexed");
  expect(native(root, "search-sources", "postage").toString()).toContain("returns.md");
  const add = await page.request.post(`${ui.url}api/tools/source`, { data: { action: "add", target: ".." } });
  expect(await add.text()).toBe("there is no such tool");
});

test("the server wants its token, its own host name and its own origin", async ({ ui: { url } }) => {
  const status = async (path: string, headers = {}) => {
    const sent = request(new URL(path, url), { method: "POST", headers }).end("{}");
    const [response] = await once(sent, "response");
    return response.resume().statusCode;
  };
  const tool = "api/tools/status";
  expect(url.hostname).toBe("127.0.0.1");
  expect(await status(tool)).toBe(200);
  expect(await status(tool, { origin: url.origin })).toBe(200);
  expect(await status(`/${tool}`)).toBe(403);
  expect(await status(`/${"0".repeat(32)}/${tool}`)).toBe(403);
  expect(await status(tool, { host: `other.test:${url.port}` })).toBe(403);
  expect(await status(tool, { origin: "http://other.test" })).toBe(403);
});
