import assert from "node:assert/strict";
import { assertUsable, card, fact, open, pageTest, shows } from "./support/browser.ts";

pageTest("the suffix picker explains each suffix, and leads to its full name", async (page) => {
  await open(page, "/ui/metrics/dram__bytes_read?chip=GH100");
  const suffixes = card(page, "Suffixes");
  await shows(suffixes.locator('li[aria-current="true"]'), /^\.sum\s*1 pass/);
  await suffixes.getByRole("link", { name: ".sum.per_second", exact: true }).click();
  await shows(fact(page, "Unit"), "byte/second");
  await suffixes.getByRole("link", { name: ".max", exact: true }).click();
  await shows(page.locator("h1"), "dram__bytes_read.max.per_second");
  await shows(card(page, "In nvprof"), "dram_read_throughput");
  await shows(card(page, "Free with it"), "dram__sectors_read");
});

pageTest("a throughput shows its cost and its parts as a tree", async (page) => {
  await open(page, "/ui/metrics/sm__throughput?chip=GH100");
  await shows(fact(page, "Cost"), "8 passes");
  const nested = card(page, "Breakdown").locator("li li a");
  await assertUsable(page);
  const part = await nested.first().innerText();
  await nested.first().click();
  await shows(page.locator("h1"), part);
});

pageTest("the strip of chips links those that have the metric, and no other", async (page) => {
  await open(page, "/ui/metrics/ctc__rx_bytes?chip=GH100");
  const strip = card(page, "Chips");
  await shows(strip.locator("s"), "TU104");
  assert.equal(await strip.getByRole("link", { name: "TU104" }).count(), 0);
  await strip.getByRole("link", { name: "GB100" }).click();
  await page.waitForURL("/ui/metrics/ctc__rx_bytes?chip=GB100");
});

pageTest("a misspelt metric's page offers the right one", async (page) => {
  await open(page, "/ui/metrics/dram__byte_read.sum?chip=GH100");
  await page.getByRole("alert").getByRole("link", { name: "dram__bytes_read.sum" }).first().click();
  await shows(fact(page, "Unit"), "byte");
});

pageTest("a metric has its guide, its name in words and its place in the GPU", async (page) => {
  await open(page, "/ui/metrics/l1tex__data_bank_conflicts_pipe_lsu_mem_shared?chip=GH100");
  await shows(card(page, "How to read it"), "other traffic");
  const name = card(page, "Its name in words");
  await shows(name.locator("li", { hasText: "pipe_lsu" }), "load and store unit");
  await shows(name.locator(".place .place .place .place").first(), /^SM\s*L1$/);
});
