import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";
import { assertUsable, card, fact, open, pageTest, queryOf, shows } from "./support/browser.ts";

const box = (page: Page) => page.getByRole("combobox", { name: "Search" });

const destinations: [string, string][] = [
  ["dram__bytes_read.sum", "/ui/metrics/dram__bytes_read.sum"],
  ["DRAM__BYTES_READ.SUM", "/ui/metrics/dram__bytes_read.sum"],
  ["dram__byts_read.sum", "/ui/metrics/dram__bytes_read.sum"],
  ["branch_efficiency", "/ui/translate"],
  ["ipc, achieved_occupancy", "/ui/translate"],
  ["dram__bytes.sum sm__cycles_active.avg", "/ui/plan"],
  ["preset:roofline", "/ui/plan"],
  ["nvprof --metrics ipc ./a.out", "/ui/translate/command"],
  ["ncu --metrics dram__bytes.sum ./a.out", "/ui/translate/command"],
];

pageTest("Enter leads from any kind of text to its view, however soon it comes", async (page) => {
  await open(page, "/ui/api?chip=GH100");
  for (const [text, path] of destinations) {
    await box(page).fill(text);
    await page.keyboard.press("Enter");
    await page.waitForURL((url) => url.pathname !== "/ui/api");
    assert.equal(new URL(page.url()).pathname, path, text);
    await page.goBack();
    await shows(page.locator("h1"), "API");
  }
});

pageTest("results come while typing, and the keyboard alone reaches one", async (page) => {
  await open(page, "/ui/metrics?chip=GH100");
  await page.keyboard.press("/");
  await page.keyboard.type("bank conflict");
  const options = page.locator('[role="listbox"][aria-busy="false"] [role="option"]');
  await shows(options, "bank_conflicts");
  await assertUsable(page);
  const second = await options.nth(1).locator(".name").innerText();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(page.locator("h1"), second);
  await fact(page, "Cost").waitFor();
});

pageTest("no text, a misspelt name, a product and nonsense each get an answer", async (page) => {
  await open(page, "/ui/metrics?chip=GH100");
  await box(page).click();
  await page.getByRole("option", { name: /gld_efficiency/ }).click();
  await card(page, "gld_efficiency").waitFor();

  await box(page).fill("acheived_occupancy");
  await page.getByRole("option", { name: /achieved_occupancy/ }).click();
  await card(page, "achieved_occupancy").waitFor();

  await box(page).fill("rtx 4090");
  await page.getByRole("option", { name: /AD102/ }).click();
  assert.deepEqual(queryOf(page), { chip: "AD102" });

  await box(page).fill("qqqq zzzz");
  await shows(page.getByRole("status"), "Nothing on AD102 fits");
});

pageTest("Enter waits for the chip that the server takes the text for", async (page) => {
  await open(page, "/ui/metrics?chip=GH100");
  await page.route("/chips/sm_86", (route) => setTimeout(1500).then(() => route.continue()));
  await box(page).fill("sm_86");
  await page.keyboard.press("Enter");
  await shows(page.locator("h1"), "GA102 metrics");
});
