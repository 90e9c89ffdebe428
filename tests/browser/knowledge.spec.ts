/** Knowledge sources and concepts in a page without a native side. */

import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "../support/app";
import { drop } from "../support/chromium";
import { seeConcept, useSources } from "../support/knowledge";
import { native, SHOP } from "../support/projects";

test("sources are kept in the browser, and an export's concepts show on the graph", async ({ app, page, folder }) => {
  const shop = folder("shop", SHOP);
  await app.open(shop);
  // The project is reloaded below, so it must have been kept by then.
  await page.getByRole("link", { name: "All projects" }).click();
  await page.getByRole("region", { name: "Recent projects" }).getByRole("link").click();
  await useSources(app, folder);

  native(shop, "concept", "save", "Whole cents", "--summary", "Never a float", "--symbol", "round_cents");
  await drop(page, join(folder("saved", { "memory.jsonl": native(shop, "export-memory") }), "memory.jsonl"));
  await expect(page.getByRole("status")).toContainText("1 concept");
  await seeConcept(app);
});
