import type { Job, Mode } from "../../api/types.ts";
import { api } from "../../api/routes.ts";
import { shellLine } from "../../api/shell.ts";
import { groupingsOf } from "../../state/modes.ts";
import { duration } from "../../ui/format.ts";

export const isActive = ({ state }: Job) => state === "queued" || state === "running";

export const canBeCompared = (modes: Mode[], job: Job) =>
  job.progress.rows > 0 && groupingsOf(modes, job).includes("kernel");

/** A job has no command where it samples the GPU as it is, or came from a file that names none. */
export const programOf = ({ request: { command, mode } }: Job) =>
  shellLine(command) || (mode === "sample" ? "whatever runs on the GPU" : "an unknown program");

export const runTime = ({ started_at, finished_at }: Job) =>
  started_at && finished_at && duration(1e6 * (Date.parse(finished_at) - Date.parse(started_at)));

export const resultsEquivalents = (id: string, by: string) => ({
  call: api.results(id, { by }),
  command: ["results", id, "--by", by],
});
