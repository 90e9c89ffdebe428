/** What the Sources view must do alike in a static page and under `codegraph ui`. */

import { expect } from "@playwright/test";
import type { App } from "./app";
import { drop } from "./chromium";
import type { Files } from "./projects";

/** Drops a folder, searches and reads it, and removes it again. */
export async function useSources({ page }: App, folder: (name: string, files?: Files) => string): Promise<void> {
  const pane = (name: string) =>
    page.getByRole("navigation", { name: "Knowledge" }).getByRole("link", { name }).click();
  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: "Sources" }).click();
  await expect(page.getByRole("region", { name: "Add a source" })).toBeVisible();
  const handbook = folder("handbook", {
    "café/menu.txt": Buffer.from("\ufeffMenu\r\nLa crème <b>brûlée</b> est prête.\r\n", "utf16le"),
    "creme.png": new Uint8Array(2500),
    ".private": "creme",
  });
  await drop(page, handbook);
  await expect(page.getByRole("list", { name: "Sources" })).toContainText("2 files");
  await page.reload();

  await page.getByRole("link", { name: "handbook" }).click();
  await expect(page.getByRole("list", { name: "Files of the source" })).toContainText("image · 2.5 kB");
  await pane("Search");
  await page.getByRole("searchbox", { name: "Search the sources" }).fill("creme");
  const matches = page.getByRole("list", { name: "Matches" });
  await expect(matches.getByRole("listitem")).toHaveCount(2);
  await expect(matches.locator("mark")).toHaveText("crème");
  await matches.getByRole("link", { name: "2 La crème" }).click();
  await expect(page.getByRole("region", { name: "Text" }).locator("mark")).toHaveText(
    "La crème <b>brûlée</b> est prête.",
  );

  await pane("Sources");
  await page.getByRole("button", { name: "Remove handbook" }).click();
  await expect(page.getByRole("link", { name: "handbook" })).toBeHidden();
}

/** The concept "Whole cents" is attached to `round_cents`. */
export async function seeConcept(app: App): Promise<void> {
  await app.focus("charge");
  await expect(app.card("round_cents")).toContainText("Whole cents");
  await app.card("round_cents").click();
  await expect(app.details.getByRole("list", { name: "Concepts" })).toContainText("Never a float");
}
