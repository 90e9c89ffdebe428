import { expect } from "@playwright/test";
import { test } from "../support/app";
import { native, SHOP } from "../support/projects";

test.beforeEach(({ app, folder }) => app.open(folder("store", SHOP)));

test("results come as one types, and Enter takes the first for the whole text", async ({ app, page }) => {
  await app.searchBox.pressSequentially("ch");
  await expect(page.getByRole("option").filter({ hasText: "checkout" })).toBeVisible();
  await expect(page.getByRole("option").filter({ hasText: "charge" })).toBeVisible();
  await app.searchBox.pressSequentially("eck\n");
  await app.shows("checkout");
  await app.searchBox.fill("zzzzzz");
  await expect(page.getByText("Nothing has that name")).toBeVisible();
});

test("the details give kind, location, relations and confidence", async ({ app }) => {
  await app.focus("charge");
  await expect(app.details.locator("header")).toContainText(/method.*pay\/gateway.py:4–5/);
  const list = (name: string) => app.details.getByRole("list", { name, exact: true });
  await expect(list("Calls")).toContainText(/round_cents.*exact/);
  await expect(list("Possibly called by")).toContainText(/refund.*possible/);
  await expect(list("Called by")).toContainText(/settle.*(exact|inferred)/);
  await list("Called by").getByRole("link").click();
  await expect(app.source.locator(".site")).toContainText("self.gateway.charge(amount)");
});

test("the source is highlighted, and a click on a call goes to its definition", async ({ app }) => {
  await app.focus("charge");
  const colour = (text: string) =>
    app.source
      .getByText(text)
      .first()
      .evaluate((it) => getComputedStyle(it).color);
  await expect.poll(async () => (await colour("return")) === (await colour('"é😀"'))).toBe(false);
  // Characters of several bytes come before this call on its line.
  await app.source.locator(".inside").getByRole("link", { name: "round_cents", exact: true }).click();
  await app.shows("round_cents");
  await expect(app.source.locator(".inside").first()).toHaveText("def round_cents(amount):");
});

test("a question gets the answer of explore, which can be copied", async ({ app, page, context, folder }) => {
  const question = "How does Cart.checkout reach round_cents?";
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("link", { name: "Ask", exact: true }).click();
  await page.getByRole("textbox", { name: "Question" }).fill(question);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Copy for a chat" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  native(folder("store"), "init");
  const answer = native(folder("store"), "explore", question).toString();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`${question}\n\n${answer}`);

  await page.locator(".code", { hasText: "self.gateway.charge" }).getByRole("link").click();
  await app.shows("settle");
});
