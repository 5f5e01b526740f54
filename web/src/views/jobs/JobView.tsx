import { useLocation, useRoute } from "preact-iso/router";
import { download, respond, type Call } from "../../api/client.ts";
import type { Job } from "../../api/types.ts";
import { api } from "../../api/routes.ts";
import { useAction } from "../../api/useAction.ts";
import { useApi, usePolling } from "../../api/useApi.ts";
import { useChip } from "../../state/chip.ts";
import { links, useQuery } from "../../state/location.ts";
import { groupingsOf, useModes } from "../../state/modes.ts";
import { Status } from "../../ui/Badge.tsx";
import { integer, moment } from "../../ui/format.ts";
import { Facts, Page } from "../../ui/Page.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { Await, Failure, Notice } from "../../ui/States.tsx";
import { ResultsSection } from "../results/ResultsSection.tsx";
import { formOf, optionFacts } from "./form.ts";
import { canBeCompared, isActive, programOf, resultsEquivalents, runTime } from "./job.ts";
import { Output } from "./Output.tsx";
import { ProblemNotice } from "./Readiness.tsx";
import { SignedIn } from "./SignedIn.tsx";

function Progress({ job }: { job: Job }) {
  const { run, runs, rows, collected } = job.progress;
  const text =
    job.state === "queued"
      ? "Waiting for the GPU"
      : rows === 0
        ? "Running. Nothing to collect yet."
        : `${integer(collected)} of ${integer(rows)} collected so far`;
  return (
    <Notice tone="info">
      <p class="with-badge" role="status">
        <span class="spinner" /> {runs > 1 && `Run ${run} of ${runs}: `}
        {text}
      </p>
    </Notice>
  );
}

function JobBody({ job, by }: { job: Job; by: string }) {
  const { state, progress, error, warnings, stdout, stderr } = job;
  const chip = useChip().chip.name;
  const options = optionFacts(useModes(), job.request);
  const hasRows = progress.rows > 0 || state === "succeeded";
  return (
    <>
      {isActive(job) && <Progress job={job} />}
      {job.group && (
        <Notice tone="info">
          <p>
            This is rank {job.rank}, on {job.host}.{" "}
            <a href={links.job(chip, job.group)}>See all ranks</a>
          </p>
        </Notice>
      )}
      {error && <ProblemNotice problem={error} tone={state === "failed" ? "bad" : "warn"} />}
      {warnings.length > 0 && (
        <Notice tone="warn">
          {warnings.map((warning) => (
            <p key={warning}>
              <Prose text={warning} />
            </p>
          ))}
        </Notice>
      )}
      {hasRows ? (
        <ResultsSection key={job.id} job={job} by={by} />
      ) : (
        !isActive(job) && <p class="hint">This job collected nothing.</p>
      )}
      {Object.keys(options).length > 0 && (
        <section class="card options" aria-label="Options">
          <Facts facts={options} />
        </section>
      )}
      {(stdout || stderr) && (
        <div class="columns">
          {stdout && <Output title="Standard output" text={stdout} />}
          {stderr && <Output title="Standard error" text={stderr} />}
        </div>
      )}
    </>
  );
}

export function JobView() {
  const chip = useChip().chip.name;
  const { route } = useLocation();
  const { id = "" } = useRoute().params;
  const { query } = useQuery();
  const answer = useApi(api.job(id));
  const modes = useModes();
  const job = answer.loading || modes.length === 0 ? undefined : answer.data;
  const unreachable = answer.error?.status === 0;
  usePolling(answer, unreachable || (job && isActive(job)) ? 700 : null);
  const by = query.by ?? (job && groupingsOf(modes, job)[0]) ?? "";

  const action = useAction();
  const perform = (call: Call, then: () => void) => action.start(() => respond(call).then(then));
  const save = (ending: string, format?: string) =>
    action.start(() =>
      download(api.export(id, { format }), `job-${id.replace(":", "-")}.${ending}`),
    );
  function remove() {
    if (!confirm(`Delete job ${id} and its results? This cannot be undone.`)) return;
    perform(api.remove(id), () => route(links.jobs(chip), true));
  }

  return (
    <Page
      title={`Job ${id}`}
      heading={
        <span class="with-badge">
          Job {id} {job && <Status status={job.state} />}
          {job && (
            <span class="hint">
              {[
                moment(job.created_at),
                runTime(job),
                job.exit_code ? `exit code ${job.exit_code}` : null,
              ]
                .filter(Boolean)
                .join(" · ")}
            </span>
          )}
        </span>
      }
      lead={job && <code>{programOf(job)}</code>}
      equivalents={
        job &&
        (job.progress.rows > 0
          ? resultsEquivalents(id, by)
          : { call: api.job(id), command: ["job", id] })
      }
      actions={
        job &&
        (isActive(job) ? (
          <button
            type="button"
            class="button danger"
            onClick={() => perform(api.cancel(id), answer.reload)}
          >
            Cancel
          </button>
        ) : (
          <>
            <a class="button" href={links.newJob(chip, formOf(modes, job.request))}>
              Run again
            </a>
            {canBeCompared(modes, job) && (
              <a class="button" href={links.twoJobs(chip, id)}>
                Side by side
              </a>
            )}
            <button type="button" class="button" onClick={() => save("jsonl")}>
              Export job
            </button>
            <button type="button" class="button" onClick={() => save("html", "html")}>
              Save report
            </button>
            <button type="button" class="button danger" onClick={remove}>
              Delete
            </button>
          </>
        ))
      }
    >
      <SignedIn>
        {action.error && <Failure error={action.error} />}
        <Await answer={{ ...answer, data: job }} what="the job">
          {(current) => <JobBody job={current} by={by} />}
        </Await>
      </SignedIn>
    </Page>
  );
}
