/** The npm package's class in a page of its user's own, bundled by Vite. */

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { build, preview } from "vite";
import { test } from "../support/app";
import { repository, SHOP } from "../support/projects";

const PROGRAM = `import { CodeGraph } from "codegraph-wasm";
const first = await CodeGraph.fromFiles(${JSON.stringify(SHOP)});
const graph = await CodeGraph.fromSnapshot(await first.save());
const [{ node }] = await graph.searchNodes("roundCents");
const callers = (await graph.getCallers(node.id, 2)).map((it) => it.node.name);
const { nodes } = await graph.getImpactRadius(node.id);
document.body.textContent = [...callers, nodes.size, (await graph.buildContext("settle")).includes("Till")].join();`;

test("a page indexes files and asks about them", async ({ page, folder }) => {
  const root = folder("site", { "index.html": '<script type="module" src="main.js"></script>', "main.js": PROGRAM });
  symlinkSync(join(repository, "node_modules"), join(root, "node_modules"));
  await build({ root, logLevel: "error", worker: { format: "es" }, build: { assetsInlineLimit: 0 } });
  const server = await preview({ root, preview: { host: "127.0.0.1", port: 0 } });
  try {
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    await expect(page.locator("body")).toHaveText("charge,settle,5,true");
  } finally {
    await server.close();
  }
});
