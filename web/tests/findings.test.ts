import assert from "node:assert/strict";
import type { Job } from "../src/api/types.ts";
import { assertUsable, card, open, queryOf, shows } from "./support/browser.ts";
import { jobTest, openPlayed, play, resultRows } from "./support/jobs.ts";

jobTest("a source job opens on its findings, with each under its line", async (page, server) => {
  await openPlayed(page, server, "source_dot");
  const findings = card(page, "Findings");
  await shows(findings, /lacks the values to check for .*low occupancy/);
  await findings.locator("p", { hasText: "bank conflicts" }).getByRole("link").click();
  assert.equal(queryOf(page).kernel, "strided(float const*, float*)");
  const line = card(page, "Source").locator("tr", { hasText: /tile\[.*\] = / });
  await shows(line.locator("+ tr"), /bank conflicts.*Pad each row/s);
  await assertUsable(page);
});

jobTest("a job of mode explain has its findings, over all launches", async (page, server) => {
  await openPlayed(page, server, "explain_loop");
  const findings = card(page, "Findings");
  await shows(findings.locator("li"), /varied in step N.*latency.*8 blocks for 132 SMs/s);
  // The few launches that were measured would give each kernel another time and share.
  assert.equal(await card(page, "Time").count(), 0);
  await assertUsable(page);
  await page.setViewportSize({ width: 400, height: 800 });
  const { x = NaN, width = NaN } = (await findings.getByText("8 blocks for").boundingBox()) ?? {};
  assert.ok(width > 250 && x + width <= 400);

  // Two launches in each of 300 steps, all of them timed.
  await page.getByRole("link", { name: "All shapes, timed" }).click();
  await page.getByRole("columnheader", { name: "Grid" }).waitFor();
  const [varied] = await resultRows(page);
  assert.equal(varied?.Calls, "600");
  assert.match(varied.duration ?? "", /^[\d,]+$/);
  assert.equal(await page.getByLabel("Over the calls").count(), 0);

  await page.getByRole("link", { name: "By line" }).click();
  await shows(card(page, "Source"), "long_scoreboard");
  assert.doesNotMatch(await card(page, "Source").innerText(), /null/);
  await assertUsable(page);
});

jobTest("findings that cannot be had say why", async (page, server) => {
  await page.route(/findings$/, (route) => route.fulfill({ status: 502 }), { times: 1 });
  await openPlayed(page, server, "tour");
  await shows(card(page, "Findings").getByRole("alert"), "502");
  await page.getByRole("button", { name: "Try again" }).click();
  await shows(card(page, "Findings"), "at roof");
});

jobTest("findings and the roofline are read again when the job ends", async (page, server) => {
  const id = await play(server, "tour");
  const job = await server.ask<Job>(`/profile/${id}`);
  const whileRunning = {
    [`/profile/${id}`]: { ...job, state: "running" },
    [`/profile/${id}/findings`]: { program: [], kernels: [], unchecked: [] },
    [`/profile/${id}/roofline`]: { kernels: [] },
  };
  for (const [url, json] of Object.entries(whileRunning)) {
    await page.route(url, (route) => route.fulfill({ json }));
  }
  await open(page, `/ui/jobs/${id}?chip=GH100`);
  // The job is asked for sooner than the findings, so its end is seen first.
  await page.waitForResponse(/findings$/);
  await page.unrouteAll();
  await shows(card(page, "Findings"), "at roof");
  await shows(card(page, "Roofline"), "of the DRAM roof");
});
