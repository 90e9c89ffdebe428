import { expect, type Locator } from "@playwright/test";
import { test } from "../support/app";
import { SHOP } from "../support/projects";

const box = async (locator: Locator) => (await locator.boundingBox()) ?? Promise.reject(new Error("it is not shown"));

test("the architecture opens into a part's symbols, and the files into a folder's", async ({ app, page, folder }) => {
  await app.open(folder("store", SHOP));
  await expect(app.card("shop")).toBeVisible();
  await expect(app.graph.locator(".edge")).toHaveCount(1);
  await app.card("pay").click();
  await app.card("Gateway").click();
  await app.shows("Gateway");

  await page.getByRole("link", { name: "Files", exact: true }).click();
  await app.card("shop").click();
  await expect(app.graph.getByRole("link")).toHaveCount(2);
  await app.card("till.py").click();
  await expect(app.source).toContainText("class Till");
  await page.getByRole("navigation", { name: "Files" }).getByRole("link", { name: "cart.py" }).click();
  await expect(app.source).toContainText("class Cart");
});

test("a symbol stands between its callers and its callees", async ({ app, folder }) => {
  await app.open(folder("store", SHOP));
  await app.focus("settle");
  const [caller, focus, callee] = [
    await box(app.card("checkout")),
    await box(app.card("settle")),
    await box(app.card("charge")),
  ];
  expect(caller.x).toBeLessThan(focus.x);
  expect(focus.x).toBeLessThan(callee.x);
});

test("impact and paths are lit up", async ({ app, page, folder }) => {
  await app.open(folder("store", SHOP));
  await app.focus("round_cents");
  const lit = app.graph.locator(".card.lit strong");
  await page.getByRole("link", { name: "Impact" }).click();
  await expect(lit).toContainText(["charge", "settle", "checkout"]);
  await expect(app.details.getByRole("list", { name: "3 steps away" })).toContainText("checkout");

  await app.focus("checkout");
  await page.getByRole("link", { name: "Path" }).click();
  await page.getByRole("searchbox", { name: "Path to" }).fill("round_cents");
  await page.keyboard.press("Enter");
  await expect(lit).toHaveText(["checkout", "settle", "charge", "round_cents"]);
  await expect(app.graph.locator(".edge.lit")).toHaveCount(3);
});

test("the graph is dragged, and zoomed by wheel, buttons and keys", async ({ app, page, folder }) => {
  await app.open(folder("store", SHOP));
  const [card, other] = [app.card("shop"), app.card("pay")];
  const [start, frame] = [await box(card), await box(app.graph)];
  const dragFrom = async (x: number, y: number) => {
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 60, y, { steps: 4 });
    await page.mouse.up();
  };
  await dragFrom(frame.x + 20, frame.y + 20);
  expect((await box(card)).x).toBeCloseTo(start.x + 60, 0);

  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await box(card)).width).toBeGreaterThan(start.width);
  await page.getByRole("button", { name: "Fit the graph" }).click();
  expect(await box(card)).toEqual(start);
  await page.getByRole("button", { name: "Zoom out" }).click();
  expect((await box(card)).width).toBeLessThan(start.width);
  await page.keyboard.press("0");
  expect(await box(card)).toEqual(start);

  const still = await box(other);
  await dragFrom(start.x + start.width / 2, start.y + 20);
  await expect.poll(async () => (await box(card)).x).toBeCloseTo(start.x + 60, 0);
  expect(await box(other)).toEqual(still);
});

test("a tangled project is summarised, with no card over another", async ({ app, page, folder }) => {
  const numbers = Array.from({ length: 80 }, (_, n) => n);
  const uses = (n: number) => [1, 7, 19, 33].map((step) => `import p${(n + step) % 80}.m\n`).join("");
  await app.open(
    folder(
      "tangle",
      Object.fromEntries(numbers.map((n) => [`p${n}/m.py`, `${uses(n)}from p0.m import f0\ndef f${n}(): f0()\n`])),
    ),
  );
  await page.getByRole("link", { name: "Files", exact: true }).click();
  await expect(app.graph).toContainText("24 of 80 entries");
  expect(await app.graph.locator(".edge:not(.minor)").count()).toBeLessThan(24);
  const drawn = await app.graph
    .locator(".card > *")
    .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  const shared = (a: DOMRect, b: DOMRect) =>
    Math.min(
      Math.min(a.right, b.right) - Math.max(a.left, b.left),
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
    );
  const overlaps = drawn.flatMap((a, n) => drawn.slice(n + 1).filter((b) => shared(a, b) > 1));
  expect(overlaps).toEqual([]);

  await app.focus("f0");
  await expect(app.graph).toContainText("7 of 79");
});
