// Running a job again, and bringing jobs in and out.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { join as shellLine } from "shlex";
import type { Job } from "../src/api/types.ts";
import {
  assertUsable,
  card,
  downloadedLines,
  fact,
  open,
  shellLines,
  shows,
} from "./support/browser.ts";
import {
  jobTest,
  openPlayed,
  play,
  playing,
  recordings,
  resultRows,
  runJob,
} from "./support/jobs.ts";

const profile = `counterbook profile -m branch_efficiency`;

jobTest(
  "Run again sends a shell's request whole",
  async (page, server) => {
    const flags = `--invocation 2 --env 'TWO=first\nsecond=2' --env 'QUOTED="a"'`;
    await server.shell(`cd /usr && ${profile} ${flags} -- ${shellLine(playing("divergent_20"))}`);
    await open(page, "/ui/jobs/1?chip=GH100");
    await shows(fact(card(page, "Options"), "Working folder"), "/usr");
    await page.getByRole("link", { name: "Run again" }).click();
    await page.getByRole("button", { name: "Run" }).click();
    await page.waitForURL("/ui/jobs/2?chip=GH100");
    const { request } = await server.ask<Job>("/profile/2");
    assert.deepEqual(request, (await server.ask<Job>("/profile/1")).request);
    assert.equal(request.env.TWO, "first\nsecond=2");

    await open(page, `/ui/jobs/new?chip=GH100&command=true&env=HOME="C:%5Cusers"`);
    assert.ok((await shellLines(page)).command.includes(String.raw`'HOME="C:\users"'`));
  },
  {},
);

jobTest(
  "a bad field is shown at Run, under its label, though its part was closed",
  async (page) => {
    for (const [text, fault] of [
      ["many", "This has to be a number"],
      ["0", "This must be at least 1"],
    ]) {
      await open(
        page,
        `/ui/jobs/new?chip=GH100&command=true&metrics=ipc&launch_count=${text ?? ""}`,
      );
      await page.getByText("More options").click();
      await page.getByRole("button", { name: "Run" }).click();
      await shows(page.locator(".field", { hasText: "Launches to profile" }), fault ?? "");
    }
  },
);

jobTest("a link with a wrong token leaves the good one, and signing out drops it", async (page) => {
  const checked = page.waitForResponse((response) => response.status() === 401);
  await open(page, "/ui/metrics?chip=GH100#token=wrong");
  await checked;
  await open(page, "/ui/jobs?chip=GH100");
  await card(page, "Import").waitFor();
  await page.getByRole("button", { name: "Sign out" }).click();
  await card(page, "Sign in").waitFor();
});

jobTest(
  "with no GPU, the examples open, and go out and in again as files",
  async (page, server) => {
    await page.getByRole("button", { name: "Add example jobs" }).click();
    await page.getByRole("link", { name: "Job 3" }).waitFor();
    assert.ok(await page.getByLabel("Pick job 3").isDisabled());
    assert.equal(await page.getByRole("row", { name: /This is an example/ }).count(), 3);
    await assertUsable(page);
    await page.getByRole("link", { name: "Job 1" }).click();
    await shows(page.locator(".notice"), "recorded on an H100");
    await shows(card(page, "Findings"), "at roof");
    await assertUsable(page);
    const saved = (name: string) => downloadedLines(page, page.getByRole("button", { name }));
    const [report, exported] = [await saved("Save report"), await saved("Export job")];

    await open(page, "/ui/jobs?chip=GH100");
    const dataTransfer = await page.evaluateHandle((text) => {
      const dragged = new DataTransfer();
      dragged.items.add(new File([text], "job.jsonl"));
      return dragged;
    }, exported.join("\n"));
    await card(page, "Import").dispatchEvent("drop", { dataTransfer });
    await page.waitForURL("/ui/jobs/4?chip=GH100");
    assert.equal((await resultRows(page)).length, 4);

    const path = join((await server.shell("echo $COUNTERBOOK_DATA_DIR")).trim(), "report.html");
    writeFileSync(path, report.join("\n"));
    const offline = await page.context().newPage();
    await page.context().setOffline(true);
    await offline.goto(pathToFileURL(path).href);
    await shows(offline.locator("body"), /Findings.*read_device.*Values by kernel/s);
  },
  { gpu: null },
);

jobTest(
  "a rank's job leads to all ranks, side by side",
  async (page, server) => {
    for (const rank of [0, 1]) {
      await server.shell(
        `RANK=${rank} LOCAL_RANK=0 WORLD_SIZE=2 counterbook profile --mode trace -- ${shellLine(playing("trace"))} ${rank + 1}`,
      );
    }
    await open(page, "/ui/jobs/2?chip=GH100");
    await page.getByRole("link", { name: "See all ranks" }).click();
    await shows(page.locator("h1"), "group:1");
    await page.getByRole("link", { name: "By rank" }).click();
    await shows(card(page, "Ranks").locator("li").first(), "rank 1");
    await assertUsable(page);
  },
  {},
);

jobTest(
  "any job that fits can be set beside another, and a label gives no meaning",
  async (page, server) => {
    const request = {
      expressions: { duration: "branch_efficiency / 1000" },
      command: playing("divergent_20"),
    };
    const id = await runJob(server, request);
    await server.shell("for i in $(seq 34); do counterbook examples; done");
    await open(page, `/ui/jobs/compare?chip=GH100&b=${await play(server, "divergent_20")}`);
    await page.getByLabel("Job A").selectOption(id);
    await open(page, `/ui/jobs/compare?chip=GH100&a=${id}&b=${await runJob(server, request)}`);
    await shows(page.locator(".pair tbody tr"), /duration.*0\.094\s*0\.094\s*same/s);
    await page.setViewportSize({ width: 400, height: 800 });
    const { x = NaN, width = NaN } = (await page.locator(".pair td").last().boundingBox()) ?? {};
    assert.ok(x + width <= 400);
  },
  {},
);

jobTest(
  "a source that was not found is named as the cause, and opcodes can be filtered",
  async (page, server) => {
    const id = await runJob(server, {
      ...recordings.source_dot,
      cwd: "/usr",
      command: playing("source_dot"),
    });
    await open(page, `/ui/jobs/${id}?chip=GH100`);
    await shows(card(page, "Source"), "was not found when the job ran");
    await open(page, `/ui/jobs/${id}?chip=GH100&by=opcode&q=fadd`);
    assert.deepEqual(
      (await resultRows(page)).map((row) => row.Opcode),
      ["FADD"],
    );
  },
);

jobTest(
  "each of a timeline's samples is drawn and read over its whole width",
  async (page, server) => {
    const id = await openPlayed(page, server, "sample_phases");
    const { rows } = await server.ask<{ rows: { start_ns: number; end_ns: number }[] }>(
      `/profile/${id}/results?limit=5000`,
    );
    const { start_ns = NaN, end_ns = NaN } = rows.at(-1) ?? {};
    await open(page, `/ui/jobs/${id}?chip=GH100&from_ms=${start_ns / 1e6}&to_ms=${end_ns / 1e6}`);
    const timeline = card(page, "Timeline");
    const chart = timeline.locator(".u-over").first();
    const { width = NaN } = (await chart.boundingBox()) ?? {};
    await chart.hover({ position: { x: width * 0.9, y: 40 } });
    await shows(timeline.locator(".spread").first(), ` at ${(start_ns / 1e9).toPrecision(3)} s`);
    const isDrawn = await timeline
      .locator("canvas")
      .first()
      .evaluate((canvas: HTMLCanvasElement) => {
        const strip =
          canvas.getContext("2d")?.getImageData(canvas.width * 0.8, 0, 1, canvas.height).data ??
          new Uint8ClampedArray();
        return strip.some((red, at) => at % 4 === 0 && Math.abs(red - (strip[at + 1] ?? red)) > 40);
      });
    assert.ok(isDrawn);
  },
);

jobTest(
  "a file that fails is named, and once mended opens on nvprof's means",
  async (page, server) => {
    const path = join((await server.shell("echo $COUNTERBOOK_DATA_DIR")).trim(), "old.csv");
    const input = card(page, "Import").locator("input");
    writeFileSync(path, "nothing of use");
    await input.setInputFiles(path);
    await shows(card(page, "Import"), "stopped at old.csv");
    assert.equal(await input.inputValue(), "");

    writeFileSync(
      path,
      `"Device","Kernel","Invocations","Metric Name","Metric Description","Min","Max","Avg"
"Tesla K80 (0)","add(float*)",2,"ipc","Executed IPC",1.0,2.0,1.5
"Tesla K80 (0)","add(float*)",2,"stall_sync","Issue Stall Reasons (Synchronization)",30%,30%,30%
"Tesla K80 (0)","add(float*)",2,"stall_other","Issue Stall Reasons (Other)",70%,70%,70%`,
    );
    await input.setInputFiles(path);
    assert.equal((await resultRows(page))[0]?.ipc, "1.5");
    await shows(page.locator(".lead"), "an unknown program");
    await shows(card(page, "Stalls"), /other70.0%sync30.0%/);
  },
);
