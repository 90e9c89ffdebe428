import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { test } from "../support/app";
import { drop } from "../support/chromium";
import { SHOP } from "../support/projects";
import type { Site } from "../support/site";

const TYPESCRIPT = {
  "a.ts": "import { b } from './b';\nexport function a() { b(); }\n",
  "b.ts": "export function b() {}\n",
};

const modules = (site: Site) =>
  [...new Set(site.served.flatMap(({ name }) => /(\w+)\.wasm-[^/]+\.xz$/.exec(name)?.[1] ?? []))].sort();
const gzipped = (site: Site) => site.served.reduce((sum, { content }) => sum + gzipSync(content).length, 0);

test("the first screen is under 300 KB, and a TypeScript project under 2 MB", async ({ page, site, folder }) => {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.goto(site.url, { waitUntil: "networkidle" });
  await expect(page.getByText("Drop a folder here")).toBeVisible();
  expect(gzipped(site)).toBeLessThan(300_000);

  await page.clock.resume();
  await drop(page, folder("typed", TYPESCRIPT));
  await expect(page.getByRole("status")).toContainText("Indexed 2 files");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await expect.poll(() => site.served.some(({ name }) => name.includes("viewer-"))).toBe(true);
  expect(modules(site)).toEqual(["core", "typescript"]);
  expect(gzipped(site)).toBeLessThan(2_000_000);
});

test("files are parsed by one worker a core, and the workers end", async ({ app, page, folder }) => {
  const started: string[] = [];
  page.on("worker", (worker) => started.push(worker.url()));
  const cores = Math.min(await page.evaluate(() => navigator.hardwareConcurrency), 16);
  await app.open(
    folder("many", Object.fromEntries(Array.from({ length: 50 * cores }, (_, n) => [`${n}.py`, "def f(): pass"]))),
  );
  expect(started.filter((url) => url.includes("parser.worker"))).toHaveLength(cores);
  await expect.poll(() => page.workers()).toHaveLength(1);
});

test("a file that makes the parser trap is skipped, and the rest is indexed", async ({ app, site, folder }) => {
  // No known file traps, so the worker is made to when one with a mark is copied into wasm's memory.
  const trap = `const set = Uint8Array.prototype.set;
    Uint8Array.prototype.set = function (bytes, at) {
      if (bytes[0] === 35 && bytes[1] === 63) throw new WebAssembly.RuntimeError("unreachable");
      set.call(this, bytes, at);
    };`;
  site.intercept = (name, content) => (name.includes("parser.worker") ? Buffer.from(trap + content) : content);
  expect(await app.open(folder("shop", { ...SHOP, "odd.py": "#?\n" }))).toContain("Indexed 5 files");
  await app.details.getByText("Skipped").click();
  await expect(app.details).toContainText("odd.py because the parser failed on it");
});

test("after a first visit the app works offline, with the languages that it has met", async ({
  app,
  page,
  site,
  folder,
}) => {
  await app.open(folder("shop", SHOP));
  const kept = () =>
    page.evaluate(async () =>
      (await (await caches.open((await caches.keys())[0] ?? "")).keys()).map((it) => it.url).join(),
    );
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await expect
    .poll(kept)
    .toMatch(/^(?=.*core\.wasm)(?=.*python\.wasm)(?=.*viewer-)(?=.*parser\.worker)(?=.*engine\.worker)/);
  site.stop();
  await page.reload();
  await app.focus("settle");
  await expect(app.source).toContainText("self.gateway.charge(amount)");
  expect(await app.open(folder("other", { "a.py": "def a(): pass" }))).toContain("Indexed 1 file");

  await drop(page, folder("typed", TYPESCRIPT));
  await expect(page.getByRole("alert")).toContainText("the typescript grammar could not be downloaded");
});

test("every language can be kept for offline use", async ({ app, page, site, folder }) => {
  await page.getByRole("button", { name: "Keep every language" }).click();
  await expect(page.getByText("Every language works offline")).toBeVisible();
  site.stop();
  await page.reload();
  expect(await app.open(folder("typed", TYPESCRIPT))).toContain("Indexed 2 files");
});
