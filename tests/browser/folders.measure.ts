/** Times the app on real projects: `FOLDERS=a:b npm run measure`. It checks results, and never a time. */

import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "../support/app";
import { drop } from "../support/chromium";
import { native } from "../support/projects";

const digest = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");

async function timed(label: string, action: () => Promise<unknown>) {
  const began = performance.now();
  await action();
  console.log(`${label}: ${Math.round(performance.now() - began)} ms`);
}

test("drop, search and reopen", async ({ app, page, folder }) => {
  const given = process.env.FOLDERS?.split(delimiter) ?? [];
  expect(given, "set FOLDERS").not.toHaveLength(0);
  const root = folder("project");
  for (const source of given) {
    const copy = given.length > 1 ? join(root, basename(source)) : root;
    cpSync(source, copy, { recursive: true, filter: (path) => basename(path) !== ".codegraph" });
  }
  const ready = () =>
    page.waitForFunction(() => /ready|error/.test(document.body.dataset.state ?? ""), null, { timeout: 0 });
  const drawn = () => page.waitForFunction(() => document.querySelector(".card"));

  await timed("drop to ready", () => drop(page, root).then(ready));
  console.log(await page.locator(".notice").innerText());
  await timed("then the architecture", drawn);
  await page.goBack();
  await timed("then kept", () => page.waitForFunction(() => document.querySelector(".recents, [role=alert]")));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.goForward();
  await drawn();

  const waits = await app.searchBox.evaluate(async (box: HTMLInputElement) => {
    const waits: number[] = [];
    box.focus();
    for (const word of ["HttpResponse", "getValue", "parse", "connection"]) {
      for (let length = 1; length <= word.length; length++) {
        const began = performance.now();
        box.value = word.slice(0, length);
        box.dispatchEvent(new Event("input"));
        do await new Promise((resolve) => setTimeout(resolve));
        while (document.querySelector(".results[aria-busy=true]"));
        waits.push(Math.round(performance.now() - began));
      }
    }
    return waits.sort((a, b) => a - b);
  });
  console.log(`a letter to its results: median ${waits[waits.length >> 1]} ms, longest ${waits.at(-1)} ms`);
  await timed("reload to ready", () => page.reload().then(ready));

  await timed("native init", async () => native(root, "init"));
  expect(digest(await app.save("Export the graph"))).toBe(digest(native(root, "export")));
  console.log("The export equals the native one.");
});
