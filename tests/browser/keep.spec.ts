import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { test } from "../support/app";
import { native, nativeExport, SHOP } from "../support/projects";

/** Goes to the welcome screen, and waits until the project is kept. */
async function recent(page: Page) {
  await page.getByRole("link", { name: "All projects" }).click();
  const link = page.getByRole("region", { name: "Recent projects" }).getByRole("link");
  await expect(link).toContainText("5 files · Python");
  return link;
}

test("a recent project reopens after a reload without parsing, and can be removed", async ({ app, page, folder }) => {
  await app.open(folder("shop", SHOP));
  const link = await recent(page);
  const started: string[] = [];
  page.on("worker", (worker) => started.push(worker.url()));
  await page.reload();
  await app.reaches("empty");
  await link.click();
  await app.focus("settle");
  await page.reload();
  await app.shows("settle");
  expect(started.join()).toContain("engine.worker");
  expect(started.join()).not.toContain("parser.worker");

  await recent(page);
  await page.getByRole("button", { name: "Remove shop" }).click();
  await expect(link).toBeHidden();
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("this browser does not keep it");
});

test("dropping a folder again indexes only what changed", async ({ app, page, folder }) => {
  const root = folder("shop", SHOP);
  await app.open(root);
  await recent(page);
  expect(await app.open(root)).toContain("nothing to parse");

  folder("shop", { "pay/money.py": "def round_up(amount): pass\n", "shop/gift.py": "def wrap(): pass\n" });
  rmSync(join(root, "pay/refund.py"));
  expect(await app.open(root)).toContain("1 added, 1 changed, 1 removed");
  expect(await app.exported()).toBe(nativeExport(root));
  await app.focus("settle");
  await expect(app.source).toContainText("Takes the money");
});

test("the page and the command line read each other's snapshots", async ({ app, folder }) => {
  const root = folder("shop", SHOP);
  await app.open(root);
  const expected = nativeExport(root);
  const saved = folder("saved", {
    "page.codegraph": await app.save("Save a snapshot"),
    "native.codegraph": native(root, "export", "--format", "snapshot"),
  });
  expect(native(saved, "export", "--snapshot", "page.codegraph").toString()).toBe(expected);
  await app.open(join(saved, "native.codegraph"));
  await app.shows("native");
  expect(await app.exported()).toBe(expected);
});

test("a snapshot whose index is unusable is rebuilt from its sources", async ({ app, folder }) => {
  const root = folder("shop", SHOP);
  const expected = nativeExport(root);
  const snapshot = native(root, "export", "--format", "snapshot");
  await app.open(join(folder("saved", { "old.codegraph": snapshot.subarray(0, -64) }), "old.codegraph"));
  expect(await app.exported()).toBe(expected);
});
