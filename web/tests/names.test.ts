// What the views keep when a name is mended, sorted or searched for.
import assert from "node:assert/strict";
import {
  card,
  downloadedLines,
  open,
  pageTest,
  queryOf,
  shellLines,
  shows,
} from "./support/browser.ts";

pageTest("the catalog's file and shell line hold what is on screen", async (page, server) => {
  await open(page, "/ui/metrics?chip=GH100&hardware_unit=smsp&sort=-passes");
  const first = await page
    .getByRole("table", { name: "Metrics" })
    .locator("a")
    .first()
    .ariaSnapshot();
  const lines = await downloadedLines(page, page.getByRole("link", { name: "Export CSV" }));
  assert.ok(first.includes(`"${lines[1]?.split(",")[0] ?? "?"}"`));
  const printed = await server.shell(`${(await shellLines(page)).command} --json`);
  const { metrics } = JSON.parse(printed) as { metrics: { passes: number | null }[] };
  assert.ok(lines.length > 101);
  assert.equal(metrics.length, lines.length - 1);
  const passes = metrics.map((metric) => metric.passes ?? -1);
  assert.deepEqual(
    passes,
    passes.toSorted((a, b) => b - a),
  );

  await open(page, "/ui/metrics?chip=GH100&q=branch_efficency");
  await page.locator(".empty").getByRole("link", { name: "branch_efficiency" }).waitFor();
});

pageTest(
  "a suffix keeps the place on the page, and a throughput's part keeps the suffix",
  async (page) => {
    await open(page, "/ui/metrics/sm__throughput?chip=GH100");
    const suffix = card(page, "Suffixes").getByRole("link", {
      name: ".avg.pct_of_peak_sustained_active",
    });
    await suffix.evaluate((link) => link.scrollIntoView({ block: "center" }));
    // The suffix's own answer never comes, as on a slow server.
    await page.route("**/chips/GH100/metrics/sm__throughput.*", () => undefined);
    await suffix.click();
    await shows(page.locator("h1"), "sustained_active");
    assert.ok((await page.evaluate(() => scrollY)) > 100);
    await card(page, "Breakdown").getByRole("link").first().click();
    await page.waitForURL(/metrics\/(?!sm__throughput)\w+\.avg\.pct_of_peak_sustained_active/);
  },
);

pageTest(
  "the chip picker drops abandoned text, and agrees with the server",
  async (page, server) => {
    await open(page, "/ui/metrics?chip=TU104");
    const picker = page.getByRole("combobox", { name: "Chip", exact: true });
    await picker.fill("rtx 30");
    await picker.blur();
    await picker.click();
    assert.equal(await picker.inputValue(), "");
    await page.keyboard.press("Enter");
    assert.equal(queryOf(page).chip, "TU104");
    await picker.fill("sm_86");
    await page.keyboard.press("Enter");
    await shows(page.locator("h1"), (await server.ask<{ name: string }>("/chips/sm_86")).name);
  },
);

pageTest("a suggestion replaces its name alone, in a list and in a command", async (page) => {
  const mend = () =>
    card(page, "gld_eficiency").getByRole("link", { name: "gld_efficiency" }).click();
  await open(page, "/ui/translate?chip=GH100&nvprof=ipc,gld_eficiency");
  await mend();
  assert.equal(queryOf(page).nvprof, "ipc,gld_efficiency");
  await open(page, "/ui/translate/command?chip=GH100&command=nvprof -m ipc,gld_eficiency ./a.out");
  await mend();
  assert.equal(queryOf(page).command, "nvprof -m ipc,gld_efficiency ./a.out");
});

pageTest("the whole table's filter finds what the table shows", async (page) => {
  await open(page, "/ui/translate/table?chip=GB202&q=event:warps_launched");
  await shows(page.getByRole("table"), "event:warps_launched");
  await open(page, "/ui/translate/table?chip=GB202&status=unavailable");
  const note = await page.getByRole("table").locator(".hint").first().innerText();
  await page.getByRole("searchbox").fill(note);
  await shows(page.getByRole("table"), note);
});

pageTest(
  "a suggestion mends a name with a hyphen, and leaves a program of that name",
  async (page) => {
    await open(
      page,
      "/ui/translate/command?chip=GH100&command=nvprof -m ipc,gld-efficiency ./gld-efficiency",
    );
    await card(page, "gld-efficiency").getByRole("link", { name: "gld_efficiency" }).click();
    assert.equal(queryOf(page).command, "nvprof -m ipc,gld_efficiency ./gld-efficiency");
  },
);

pageTest("where every name of a list is unknown, each has its own suggestions", async (page) => {
  await open(page, "/ui/translate?chip=GH100&nvprof=gld_eficiency,acheived_occupancy");
  await page.getByRole("button", { name: "achieved_occupancy", exact: true }).click();
  await card(page, "achieved_occupancy").waitFor();
  assert.equal(queryOf(page).nvprof, "gld_eficiency,achieved_occupancy");
});

pageTest("a second name is mended before the answer to the first, and both stay", async (page) => {
  await open(page, "/ui/plan?chip=GH100&metrics=gld_eficiency,acheived_occupancy");
  await page.route(/\/resolve/, () => undefined);
  for (const name of ["gld_efficiency", "achieved_occupancy"]) {
    await card(page, "Names").getByRole("button", { name, exact: true }).click();
  }
  assert.equal(queryOf(page).metrics, "gld_efficiency,achieved_occupancy");
});

pageTest("a label of Nsight Compute stays one name", async (page) => {
  await open(page, "/ui/metrics?chip=GH100");
  await page.getByRole("combobox", { name: "Search" }).fill("Achieved Occupancy");
  await page.keyboard.press("Enter");
  await shows(page.locator("main"), "sm__warps_active");
  await open(page, "/ui/plan?chip=GH100&metrics=Achieved Occupancy");
  await page.getByLabel("Add names").fill("SM Frequency, ipc dram__bytes.sum");
  await page.keyboard.press("Enter");
  await shows(card(page, "Groups"), /sm__warps_active/);
  assert.equal(queryOf(page).metrics, "Achieved Occupancy,SM Frequency,ipc,dram__bytes.sum");
});
