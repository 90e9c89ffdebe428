import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { zipSync } from "fflate";
import { test } from "../support/app";
import { drop } from "../support/chromium";
import { nativeExport, repository, SHOP } from "../support/projects";

const IGNORED = {
  ".gitignore": "secret.py\n",
  "secret.py": "def hidden(): pass\n",
  "shop/.gitignore": "drafts/\n",
  "shop/drafts/old.py": "def hidden(): pass\n",
  "node_modules/left/index.js": "function hidden() {}\n",
  ".codegraph/config.json": '{ "exclude": ["pay/refund.py"] }',
  "huge.py": "x = 1\n".repeat(200_000),
};

test("every fixture gives the native export", async ({ app, folder }) => {
  const fixtures = readdirSync(join(repository, "fixtures"), { withFileTypes: true }).filter((it) => it.isDirectory());
  expect(fixtures).not.toHaveLength(0);
  for (const { name } of fixtures) {
    cpSync(join(repository, "fixtures", name), folder(name), { recursive: true });
    await app.open(folder(name));
    const exported = await app.exported();
    expect(exported).toContain('"type":"edge"');
    expect(exported, name).toBe(nativeExport(folder(name)));
  }
});

test("ignore rules apply before a dropped folder is listed or read", async ({ app, page, folder }) => {
  const touched = await page.evaluateHandle(() => {
    const paths: string[] = [];
    const getEntry = DataTransferItem.prototype.webkitGetAsEntry;
    // The classes of entries have no global names, so they are reached through the first of each kind.
    const spy = (entry: FileSystemEntry, method: string) => {
      const prototype = Object.getPrototypeOf(entry);
      const original = prototype[method];
      prototype[method] = function (this: FileSystemEntry, ...args: unknown[]) {
        paths.push(this.fullPath);
        return original.apply(this, args);
      };
    };
    DataTransferItem.prototype.webkitGetAsEntry = function () {
      const root = getEntry.call(this) as FileSystemDirectoryEntry;
      spy(root, "createReader");
      root.getFile(".gitignore", {}, (file) => spy(file, "file"));
      return root;
    };
    return paths;
  });
  const root = folder("shop", { ...SHOP, ...IGNORED });
  await app.open(root);
  const paths = await touched.jsonValue();
  expect(paths).toEqual(expect.arrayContaining(["/shop/pay", "/shop/pay/money.py"]));
  expect(paths.filter((path) => /node_modules|drafts|secret|refund/.test(path))).toEqual([]);
  expect(await app.exported()).toBe(nativeExport(root));
  await app.details.getByText("Skipped").click();
  await expect(app.details).toContainText("huge.py because it is larger than the limit");
});

test("the picker, a zip and a tar.gz give the same graph", async ({ app, page, folder }) => {
  const files = { ...SHOP, ...IGNORED };
  const root = folder("shop", files);
  const members = Object.entries({ ...files, "../escape.py": "def hidden(): pass" });
  const zip = zipSync(Object.fromEntries(members.map(([path, text]) => [`shop-main/${path}`, Buffer.from(text)])));
  const archives = folder("archives", { "zipped.zip": zip });
  execFileSync("tar", ["-czf", join(archives, "tarred.tar.gz"), "-C", root, "."]);

  await page.getByLabel("Choose a folder").setInputFiles(root);
  await app.reaches("ready");
  const expected = nativeExport(root);
  expect(await app.exported()).toBe(expected);

  await page.getByRole("link", { name: "All projects" }).click();
  await page.getByLabel("Choose a file").setInputFiles(join(archives, "zipped.zip"));
  await app.shows("zipped");
  expect(await app.exported()).toBe(expected);

  await app.open(join(archives, "tarred.tar.gz"));
  await app.shows("tarred");
  expect(await app.exported()).toBe(expected);
});

test("several folders dropped together make one project", async ({ app, folder }) => {
  const root = folder("both", SHOP);
  await app.open(join(root, "shop"), join(root, "pay"));
  await app.shows("pay + shop");
  expect(await app.exported()).toBe(nativeExport(root));
});

test("the sample is this project's own source", async ({ app, page }) => {
  await page.getByRole("button", { name: "Try the sample" }).click();
  await app.reaches("ready");
  await app.focus("Intake");
  await expect(app.details).toContainText("crates/web/src/intake.rs");
});

test("indexing shows its progress and can be cancelled", async ({ app, page, site, folder }) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  site.intercept = async (name, content) => (name.includes("python.wasm") ? held.then(() => content) : content);
  await app.reaches("empty");
  await drop(page, folder("shop", SHOP));
  await app.reaches("indexing");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.getByText("Parsing 0 of 5 files")).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await app.reaches("empty");
  await expect.poll(() => page.workers()).toHaveLength(0);
  release();
  expect(await app.open(folder("shop"))).toContain("Indexed 5 files");
});
