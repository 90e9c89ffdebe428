import { truncateSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { zipSync } from "fflate";
import { test } from "../support/app";
import { drop } from "../support/chromium";
import { native, nativeExport, SHOP } from "../support/projects";

const MEGABYTE = 1 << 20;

function tarHeader(name: string, size: number): Buffer {
  const header = Buffer.alloc(512);
  header.write(name);
  header.write(size.toString(8).padStart(11, "0"), 124);
  header.write("        0", 148);
  header.write("ustar", 257);
  header.write(
    `${header
      .reduce((sum, byte) => sum + byte)
      .toString(8)
      .padStart(6, "0")}\0`,
    148,
  );
  return header;
}

test("each kind of bad file gets a clear message, and the open project stays", async ({ app, page, folder }) => {
  const root = folder("shop", SHOP);
  await app.open(root);
  native(root, "init");
  const zip = zipSync({ "a.py": Buffer.from(SHOP["shop/cart.py"]) });
  const filler = gzipSync(Buffer.alloc(MEGABYTE, "#\n"));
  const members = Array.from({ length: 480 }, (_, n) => [gzipSync(tarHeader(`${n}.py`, MEGABYTE)), filler]);
  const cases: [name: string, content: Uint8Array, message: string][] = [
    ["cut.zip", zip.subarray(0, 100), "the archive cannot be read"],
    ["flipped.zip", zip.map((byte, at) => (at === 60 ? byte ^ 1 : byte)), "the archive is damaged"],
    ["cut.tar.gz", Buffer.concat(members[0] ?? []).subarray(0, 300), "the archive is damaged"],
    ["bomb.tar.gz", Buffer.concat(members.flat()), "more than the limit of 500 MB"],
    ["liar.tar.gz", gzipSync(tarHeader("a.bin", 8e9)), "more than the limit of 2000 MB"],
    ["cut.codegraph", native(root, "export", "--format", "snapshot").subarray(0, 200), "damaged"],
    ["photo.png", Buffer.from("not code"), "it is not a folder, a zip or tar archive, or a snapshot"],
  ];
  for (const [name, content, message] of cases) {
    await drop(page, join(folder("bad", { [name]: content }), name));
    await expect(page.getByRole("alert"), name).toContainText(message);
    await app.reaches("error");
    await page.getByRole("button", { name: "Dismiss" }).click();
    await app.reaches("ready");
  }
  await app.focus("settle");
});

test("a folder without source, or with too much, is refused", async ({ app, page, folder }) => {
  await drop(page, folder("notes", { "todo.txt": "nothing" }));
  await expect(page.getByRole("alert")).toContainText("it has no source files");

  const names = Array.from({ length: 480 }, (_, n) => `${n}.py`);
  const root = folder("vast", Object.fromEntries(names.map((name) => [name, ""])));
  for (const name of names) truncateSync(join(root, name), MEGABYTE);
  await drop(page, root);
  await expect(page.getByRole("alert")).toContainText("a tab holds at most 500 MB");
  await app.reaches("error");
  await app.open(folder("shop", SHOP));
});

test("code nested past the limits fits a worker's stack", async ({ app, folder }) => {
  const root = folder("deep", {
    "deep.ts": `x = ${"[f(\n".repeat(20_000)}${")]\n".repeat(20_000)}`,
    "chain.py": `x = (a${".b()\n".repeat(20_000)})`,
    "returns.py": Array.from({ length: 2000 }, (_, n) => `def f${n}():\n    return f${n + 1}().g()\n`).join(""),
  });
  await app.open(root);
  expect(await app.exported()).toBe(nativeExport(root));
});

test("full storage is reported, and the project works all the same", async ({ app, page, context, site, folder }) => {
  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize: 4000 });
  await drop(page, folder("shop", SHOP));
  await expect(page.getByRole("alert")).toContainText("its storage is full");
  await app.reaches("ready");
  await app.focus("settle");
});

test("markup in names and source stays text", async ({ app, page, folder }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.open(folder(markup, { [`${markup}/${markup}.py`]: `def harmless(x="${markup}"):\n    """${markup}"""\n` }));
  await app.focus("harmless");
  await expect(app.details).toContainText(`${markup}/${markup}.py:1–2${`def harmless(x="${markup}")`}`);
  await expect(app.source).toContainText(`"""${markup}"""`);
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
  await expect(page.locator('meta[http-equiv="Content-Security-Policy"]')).toHaveAttribute(
    "content",
    /^default-src 'none'(?!.*'unsafe-)/,
  );
});
