/** The app as a user drives it. Every test that uses it also shows that no request leaves the page's origin. */

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { drop } from "./chromium";
import { type Files, write } from "./projects";
import { Site } from "./site";

export class App {
  constructor(readonly page: Page) {}

  get graph() {
    return this.page.getByRole("region", { name: "Graph" });
  }

  get source() {
    return this.page.getByRole("region", { name: "Source" });
  }

  get details() {
    return this.page.getByRole("complementary", { name: "Details" });
  }

  get searchBox() {
    return this.page.getByRole("searchbox", { name: "Search symbols and files" });
  }

  card(label: string) {
    return this.graph.getByRole("link").filter({ has: this.page.locator("strong").getByText(label, { exact: true }) });
  }

  reaches(state: "empty" | "indexing" | "ready" | "error") {
    return expect(this.page.locator("body")).toHaveAttribute("data-state", state);
  }

  /** Drops something, and waits for the message that it is open. */
  async open(...paths: string[]): Promise<string> {
    const status = this.page.getByRole("status");
    await status.getByRole("button").evaluateAll((buttons) => buttons.map((button) => (button as HTMLElement).click()));
    await drop(this.page, ...paths);
    const message = await status.or(this.page.getByRole("alert")).innerText();
    expect(await this.page.locator("body").getAttribute("data-state"), message).toBe("ready");
    return message;
  }

  async focus(name: string) {
    await this.searchBox.fill(name);
    await this.searchBox.press("Enter");
    await this.shows(name);
  }

  shows(name: string) {
    return expect(this.details.getByRole("heading", { level: 2 })).toHaveText(name);
  }

  async save(what: "Save a snapshot" | "Export the graph"): Promise<Buffer> {
    await this.page.getByRole("button", { name: "Save", exact: true }).click();
    const download = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: what }).click();
    return readFileSync(await (await download).path());
  }

  async exported(): Promise<string> {
    return (await this.save("Export the graph")).toString();
  }
}

interface Fixtures {
  site: Site;
  /** The app on the welcome screen of a static host. */
  app: App;
  /** Writes files into a scratch folder of this name, and returns its path. */
  folder(name: string, files?: Files): string;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await new Site().start();
    await use(site);
    site.stop();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  folder: async ({}, use) => {
    const scratch = mkdtempSync(join(tmpdir(), "codegraph-"));
    await use((name, files = {}) => write(join(scratch, name), files));
    rmSync(scratch, { recursive: true });
  },
  page: async ({ page, context }, use) => {
    const [origins, faults] = [new Set<string>(), [] as string[]];
    context.on("request", (request) => origins.add(new URL(request.url()).origin));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content Security Policy|panicked/.test(message.text()) && faults.push(message.text()),
    );
    await use(page);
    expect([...origins]).toEqual([new URL(page.url()).origin]);
    expect(faults).toEqual([]);
  },
  app: async ({ page, site }, use) => {
    await page.goto(site.url);
    await use(new App(page));
  },
});
