import assert from "node:assert/strict";
import type { Plan } from "../src/api/types.ts";
import { assertUsable, card, fact, open, pageTest, shows } from "./support/browser.ts";

pageTest("the basket is filled from three views, and its passes follow", async (page, server) => {
  const tab = page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: "Plan" });
  await open(page, "/ui/metrics?chip=GH100&q=dram__bytes_read");
  await page.getByRole("button", { name: "Plan dram__bytes_read", exact: true }).click();
  await shows(tab, "1 name, 1 pass");
  for (const view of ["metrics/sm__throughput?", "translate?nvprof=branch_efficiency&"]) {
    await open(page, `/ui/${view}chip=GH100`);
    await page.getByRole("button", { name: "Add to plan" }).click();
  }

  await tab.click();
  const metrics = "dram__bytes_read,sm__throughput,branch_efficiency";
  const plan = await server.ask<Plan>(`/plan?chip=GH100&metrics=${metrics}`);
  await shows(fact(card(page, "Cost"), "Passes"), new RegExp(`^${plan.passes}$`));
  await shows(card(page, "Cost"), /Leaving out sm__throughput/);
  await page.getByRole("button", { name: "Copy the whole list" }).click();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), metrics);
  const blocks = plan.groups.reduce((sum, { passes }) => sum + passes, 0);
  assert.equal(await page.locator(".pass-chart span").count(), blocks);
  await assertUsable(page);

  await page.getByRole("button", { name: "Remove sm__throughput" }).click();
  await page.getByRole("button", { name: "Remove branch_efficiency" }).click();
  await shows(fact(card(page, "Cost"), "Passes"), /^1$/);
  await page.getByRole("link", { name: "Profile these" }).click();
  await page.waitForURL("/ui/jobs/new?chip=GH100&metrics=dram__bytes_read");
});

pageTest("a shared plan leaves the basket alone, and mends a bad name", async (page) => {
  await open(page, "/ui/plan?chip=GH100");
  await shows(page.locator(".empty"), "Nothing to plan yet");
  await shows(card(page, "Presets").locator("code"), "counterbook explain");
  await page.getByRole("button", { name: "Plan preset:stalls" }).click();
  await shows(card(page, "Groups"), "_issue_stalled_");

  await open(page, "/ui/plan?chip=GH100&metrics=ipc,dram__byts.sum");
  await shows(page.locator(".notice"), "Your basket holds 1 name");
  await shows(page.locator(".notice"), "leaves out 1 name");
  await assertUsable(page);
  await card(page, "Names").getByRole("button", { name: "dram__bytes.sum" }).click();
  await shows(card(page, "Groups"), "dram__bytes.sum");
  await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: "Plan" }).click();
  await shows(card(page, "Names"), "preset:stalls");
});

pageTest("a list too long for a URL is planned, and survives a reload", async (page, server) => {
  const { metrics } = await server.ask<{ metrics: { name: string }[] }>(
    "/chips/GH100/metrics?hardware_unit=lts&type=counter&mode=kernel&limit=220",
  );
  const names = metrics.map(({ name }) => name).join(" ");
  assert.ok(names.length > 8192);
  await open(page, "/ui/plan?chip=GH100");
  await page.getByLabel("Add names").fill(names);
  await page.keyboard.press("Enter");
  await shows(fact(card(page, "Cost"), "Metrics"), "220");
  await page.reload();
  await shows(fact(card(page, "Cost"), "Metrics"), "220");
});

pageTest("there is one basket, after Back, in a second tab, and in Compare", async (page) => {
  await open(page, "/ui/plan?chip=GH100");
  await page.getByLabel("Add names").fill("dram__bytes_read.sum dram__bytes_write.sum ipc");
  await page.keyboard.press("Enter");
  const other = await page.context().newPage();
  await open(other, "/ui/plan?chip=GH100");
  await other.getByRole("button", { name: "Remove ipc" }).click();
  await page.getByRole("button", { name: "Remove ipc" }).waitFor({ state: "detached" });

  await page.getByRole("link", { name: "Compare on another chip" }).click();
  await page.getByRole("combobox", { name: "To", exact: true }).fill("RTX 5090");
  await page.keyboard.press("Enter");
  await card(page, "Your list on GB202").getByRole("button", { name: "Apply 2 renames" }).click();
  await shows(card(other, "Names"), /dram__bytes_op_read.*dram__bytes_op_write/s);
  await page.goBack();
  await page.goBack();
  await shows(card(page, "Names"), "dram__bytes_op_read");
  assert.equal(await page.getByText("comes from the address").count(), 0);
});

pageTest("a second tab does not undo quick edits of the basket", async (page) => {
  await open(page, "/ui/plan?chip=GH100");
  const other = await page.context().newPage();
  await open(other, "/ui/metrics?chip=GH100");
  // A tab is told only of what other tabs store.
  const echoes = await other.evaluateHandle(() => {
    const values: (string | null)[] = [];
    addEventListener("storage", ({ newValue }) => values.push(newValue));
    for (const button of [...document.querySelectorAll<HTMLElement>("tbody button")].slice(0, 20)) {
      button.click();
    }
    return values;
  });
  await card(page, "Names").locator("li").nth(19).waitFor();
  assert.deepEqual(await echoes.jsonValue(), []);
});
