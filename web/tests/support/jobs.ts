import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";
import type { Health, Job, JobRequest } from "../../src/api/types.ts";
import { open, pageTest } from "./browser.ts";
import { buildDir, recordingsDir, type Server, type Setup } from "./server.ts";

// An older CUPTI reads other values out of an image, with no error.
const cuptiOfRecordings = 130000;

/** What each recording was made with. It holds the counters of these names and no others. */
export const recordings = {
  divergent: { metrics: ["branch_efficiency", "achieved_occupancy", "flop_count_sp"] },
  divergent_20: { metrics: ["branch_efficiency"] },
  tour: { metrics: ["preset:roofline", "preset:stalls", "sm__throughput", "dram__throughput"] },
  source_dot: {
    metrics: [
      "smsp__branch_targets_threads_divergent",
      "inst_executed",
      "thread_inst_executed",
      "memory_l2_theoretical_sectors_global",
      "memory_l2_theoretical_sectors_global_ideal",
      "memory_l1_wavefronts_shared",
      "memory_l1_wavefronts_shared_ideal",
    ],
    cwd: resolve(".."),
  },
  sm_ramp: { mode: "sm" },
  sm_forever: { mode: "sm" },
  sample_phases: {
    mode: "sample",
    interval_ms: 10,
    metrics: [
      "sm__cycles_active.avg.pct_of_peak_sustained_elapsed",
      "dram__bytes_read.sum.per_second",
      "dram__bytes_write.sum.per_second",
    ],
  },
  trace: { mode: "trace" },
  survey: { mode: "survey" },
  stalls: { mode: "stalls", cwd: resolve("..") },
  explain_loop: { mode: "explain" },
  pytorch: { metrics: ["sm__ctas_launched.sum"] },
  nvtx_kernel: {
    mode: "nvtx",
    metrics: [
      "sm__ctas_launched.sum",
      "gpu__time_duration.sum",
      "smsp__thread_inst_executed_per_inst_executed.ratio",
      "smsp__sass_inst_executed.sum",
    ],
  },
} satisfies Record<string, Partial<JobRequest>>;

type Recording = keyof typeof recordings;

/** A command that stands in for a program, and says again what it said on an H100. */
export const playing = (name: Recording) => [
  join(buildDir, "tests/play_recording"),
  join(recordingsDir, `${name}.zst`),
];

/** Gives the job's id when it has ended. */
export async function runJob(server: Server, request: Partial<JobRequest>) {
  let job = await server.ask<Job>("/profile", request);
  while (!job.finished_at) {
    await setTimeout(100);
    job = await server.ask<Job>(`/profile/${job.id}`);
  }
  return job.id;
}

export const play = (server: Server, name: Recording) =>
  runJob(server, { ...recordings[name], command: playing(name) });

export async function openPlayed(page: Page, server: Server, name: Recording) {
  const id = await play(server, name);
  await open(page, `/ui/jobs/${id}?chip=GH100`);
  return id;
}

/** A page test in a browser that has followed the server's sign-in link. */
export function jobTest(
  name: string,
  body: (page: Page, server: Server) => Promise<void>,
  setup?: Setup,
) {
  pageTest(
    name,
    async (page, server, t) => {
      const { cupti_version } = await server.ask<Health>("/health");
      if (cupti_version < cuptiOfRecordings) {
        t.skip("The recordings need CUPTI 13.0 or later.");
        return;
      }
      await open(page, `/ui/jobs?chip=GH100#token=${server.token()}`);
      await body(page, server);
    },
    setup,
  );
}

/** The texts of the results table's rows, each by its column's title. */
export async function resultRows(page: Page) {
  const table = page.getByRole("table", { name: "Results" });
  await table.waitFor();
  const [titles = [], ...rows] = await table
    .locator("tr[aria-rowindex]")
    .evaluateAll((all) =>
      all.map((row) =>
        [...row.querySelectorAll<HTMLElement>("th, td")].map((cell) => cell.innerText.trim()),
      ),
    );
  return rows.map((cells) =>
    Object.fromEntries(titles.map((title, index) => [title.split("\n")[0] ?? "", cells[index]])),
  );
}
