import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import type { Results } from "../src/api/types.ts";
import { assertUsable, card, fact, open, queryOf, shows } from "./support/browser.ts";
import {
  jobTest,
  openPlayed,
  play,
  playing,
  recordings,
  resultRows,
  runJob,
} from "./support/jobs.ts";

const numberIn = (text = "") => Number(/[\d.,]+/.exec(text)?.[0].replaceAll(",", ""));

/** Each bar's figure, and how much of its track it fills, in percent. */
const barsIn = (picture: Locator) =>
  picture.locator("li").evaluateAll((bars) =>
    bars.map((bar) => {
      const width = (part: string) => bar.querySelector(part)?.getBoundingClientRect().width ?? NaN;
      const figure = parseFloat(bar.querySelector(".number")?.textContent ?? "");
      return { figure, filled: (100 * width(".bar span")) / width(".bar") };
    }),
  );

jobTest("the roofline, stalls and throughputs of four unlike kernels", async (page, server) => {
  await openPlayed(page, server, "tour");
  const roofline = card(page, "Roofline");
  const legend = roofline.locator(".legend li");
  await shows(legend, /product<float>.* in FP32 .* of the FP32 roof/);
  await shows(legend, /tensor_product.* in Tensor FP16 /);
  await shows(legend, /read_device.* of the DRAM roof/);
  await shows(card(page, "Findings").locator("li"), /read_device.*dram.*at roof/s);
  await assertUsable(page);

  // NVIDIA's data sheet gives the H100 SXM 33.5 TFLOP/s in FP64, and 3.35 TB/s.
  await roofline.getByRole("link", { name: "FP64" }).click();
  await shows(roofline, "3 kernels not drawn");
  await shows(roofline.locator(".roof.current"), /FP64 33\.\d TFLOP\/s/);
  await shows(roofline.locator(".roof.current"), /DRAM 3\.3\d TB\/s/);
  const product = (await resultRows(page)).find(({ Name }) => Name?.includes("product<double>"));
  const teraflops = (2 * 1024 ** 3) / numberIn(product?.duration?.replace(/†\d/, "")) / 1000;
  await shows(legend, `${teraflops.toPrecision(3)} TFLOP/s`);

  // The point stands as many decades under the roof as its rate says.
  const heightOf = async (shape: Locator) => {
    const { y = NaN, height = NaN } = (await shape.first().boundingBox()) ?? {};
    return y + height / 2;
  };
  const tick = (text: string) =>
    heightOf(roofline.locator(`g:has(> text:text-is("${text}")) line`));
  const decade = (await tick("1 T")) - (await tick("10 T"));
  const drop = (await heightOf(roofline.locator(".point circle"))) - (await tick("10 T"));
  assert.ok(Math.abs(drop / decade - Math.log10(10 / teraflops)) < 0.03);

  await card(page, "Time")
    .getByRole("link", { name: /read_device/ })
    .click();
  await shows(card(page, "Stalls").locator("li").first(), "long_scoreboard");
  const stalls = await barsIn(card(page, "Stalls"));
  assert.ok(Math.abs(stalls.reduce((sum, { figure }) => sum + figure, 0) - 100) < 0.6);
  await shows(card(page, "Throughput").locator("li").first(), "dram__throughput");
  for (const { figure, filled } of [...stalls, ...(await barsIn(card(page, "Throughput")))]) {
    assert.ok(Math.abs(figure - filled) < 0.5);
  }
});

jobTest("source lines are shaded by the chosen value", async (page, server) => {
  await openPlayed(page, server, "source_dot");
  const source = card(page, "Source");
  await source.getByLabel("Kernel").selectOption("dot(float const*, float const*, float*)");
  // One warp of each of the 60 blocks splits, at this line and no other.
  await shows(source.locator("tr"), /^60\d+ +if \(threadIdx\.x == 0\)/);
  const shaded = await source
    .locator("tbody tr:not(.gap, .advice)")
    .evaluateAll((lines) =>
      lines
        .filter((line) => !/[,/] 0\)$/.test(getComputedStyle(line).backgroundColor))
        .map((line) => line.lastElementChild?.textContent.trim()),
    );
  assert.deepEqual(shaded, ["if (threadIdx.x == 0) {"]);
  await source.getByLabel("Value").selectOption("inst_executed");
  await assertUsable(page);

  await page.getByRole("link", { name: "By opcode" }).click();
  await shows(card(page, "Opcodes").locator("li"), /^FADD/);
  await assertUsable(page);
  await page.getByRole("link", { name: "By instruction" }).click();
  await page.getByRole("columnheader", { name: "PC", exact: true }).waitFor();
  assert.equal((await resultRows(page))[1]?.PC, "0x0010");
  await assertUsable(page);
});

jobTest("work that grows with the SM's id is a ramp on the map", async (page, server) => {
  await openPlayed(page, server, "sm_ramp");
  const map = card(page, "SMs");
  await shows(fact(map, "SMs at work"), "132 of 132");
  // The last of 1 to 132 is 1.985 times their mean.
  await shows(fact(map, "Most cycles over the mean"), /^1\.9[789]×/);
  const shades = await map.locator("li").evaluateAll((sms) => sms.map((sm) => sm.classList.value));
  assert.deepEqual(shades, shades.toSorted());
  assert.deepEqual([shades[0], shades.at(-1)], ["heat-1", "heat-8"]);
  await assertUsable(page);

  await openPlayed(page, server, "sm_forever");
  await shows(fact(map, "SMs at work"), /^4$/);
  await map.getByLabel("Value").selectOption("cycles");
  await shows(map.locator(".unmeasured"), "null: the kernel had not ended");
  await assertUsable(page);
});

jobTest("the timeline is read with the pointer, and its zoom is a step", async (page, server) => {
  const id = await openPlayed(page, server, "sample_phases");
  const timeline = card(page, "Timeline");
  await shows(timeline, /highest (100|99\.\d+)/);
  await assertUsable(page);

  const { rows } = await server.ask<Results>(`/profile/${id}/results?limit=5000`);
  const [active = ""] = recordings.sample_phases.metrics;
  const half = rows.filter(({ values }) => Math.abs(Number(values[active]) - 50) < 1);
  const middleMs = (half[half.length >> 1]?.start_ns ?? NaN) / 1e6;
  const wholeMs = (rows.at(-1)?.end_ns ?? NaN) / 1e6;
  const chart = timeline.locator(".u-over").first();
  const { width = NaN } = (await chart.boundingBox()) ?? {};
  await chart.hover({ position: { x: (width * middleMs) / wholeMs, y: 40 } });
  await shows(timeline.locator(".spread").first(), /(50|49\.\d+|50\.\d+) at /);

  await page.mouse.down();
  await chart.hover({ position: { x: width - 10, y: 40 } });
  await page.mouse.up();
  await timeline.getByRole("link", { name: "Show all" }).waitFor();
  assert.ok(Math.abs(Number(queryOf(page).from_ms) - middleMs) < wholeMs / 100);
  await page.goBack();
  await timeline.getByRole("link", { name: "Show all" }).waitFor({ state: "detached" });
});

jobTest("a survey's timeline has ranges and kernels above the counters", async (page, server) => {
  await openPlayed(page, server, "survey");
  await page.getByRole("link", { name: "By launch" }).click();
  const timeline = card(page, "Timeline");
  await shows(timeline.getByRole("group", { name: "Ranges" }).locator("span").first(), "step 0");
  const boxOf = (lane: RegExp) =>
    timeline.getByRole("group", { name: lane }).locator('[title^="copy:"]').first().boundingBox();
  const [kernel, reads, tensor] = await Promise.all(
    [/^Stream/, /^dram_busy/, /^tensor/].map(boxOf),
  );
  assert.ok(kernel && reads && tensor);
  assert.deepEqual([reads.x, reads.width], [kernel.x, kernel.width]);
  assert.ok(reads.height > 0.8 * kernel.height);
  assert.equal(tensor.height, 0);
  // A kernel too short to measure is not drawn as one that measured 0.
  const unmeasured = timeline.getByRole("group", { name: /^tensor/ }).getByTitle(/too short/);
  assert.equal((await unmeasured.first().boundingBox())?.height, kernel.height);
  await assertUsable(page);
});

jobTest("a range that comes again is not drawn over the launches between", async (page, server) => {
  const id = await play(server, "survey");
  const results = await server.ask<Results>(`/profile/${id}/results?by=launch&limit=3`);
  const rows = results.rows.map((row, index) => (index === 1 ? row : { ...row, range: "step" }));
  await page.route(/results\?/, (route) =>
    route.fulfill({ json: { ...results, rows, next: null } }),
  );
  await open(page, `/ui/jobs/${id}?chip=GH100&by=launch`);
  assert.equal(await card(page, "Timeline").getByTitle("step").count(), 2);
});

jobTest("two processes' streams of one number are two lanes", async (page, server) => {
  const id = await play(server, "survey");
  const results = await server.ask<Results>(`/profile/${id}/results?by=launch&limit=2`);
  const rows = results.rows.map((row, index) => ({ ...row, stream: 7, pid: 100 + index }));
  await page.route(/results\?/, (route) =>
    route.fulfill({ json: { ...results, rows, next: null } }),
  );
  await open(page, `/ui/jobs/${id}?chip=GH100&by=launch`);
  const lanes = card(page, "Timeline").getByRole("heading", { name: /^Stream/ });
  assert.deepEqual(await lanes.allTextContents(), [
    "Stream 7, process 100",
    "Stream 7, process 101",
  ]);
});

jobTest("stalls stand beside their source lines, and by kernel as bars", async (page, server) => {
  await openPlayed(page, server, "stalls");
  await shows(card(page, "Source").locator("tr"), /\d+\s*barrier.*__syncthreads_count/s);
  await assertUsable(page);
  await page.getByRole("link", { name: "By kernel" }).click();
  await page.getByLabel("Kernel in the pictures").selectOption("for_barrier(float*)");
  await shows(card(page, "Stalls").locator("li").first(), /^barrier/);
  assert.equal(await page.getByRole("alert").count(), 0);
});

jobTest("a formula is not a stall for its label", async (page, server) => {
  const expressions = { stall_one: "branch_efficiency / 2", stall_two: "branch_efficiency / 4" };
  const id = await runJob(server, { expressions, command: playing("divergent_20") });
  await open(page, `/ui/jobs/${id}?chip=GH100`);
  assert.equal((await resultRows(page))[0]?.stall_one, "47");
  assert.equal(await card(page, "Stalls").count(), 0);
});
