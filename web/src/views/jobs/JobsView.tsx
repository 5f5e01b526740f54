import type { Call } from "../../api/client.ts";
import type { Job, JobPage, Mode } from "../../api/types.ts";
import { splitList } from "../../api/query.ts";
import { api } from "../../api/routes.ts";
import { flags } from "../../api/shell.ts";
import { useApi, usePolling } from "../../api/useApi.ts";
import { useChip } from "../../state/chip.ts";
import { links, useQuery } from "../../state/location.ts";
import { useModes } from "../../state/modes.ts";
import { token } from "../../state/token.ts";
import { Status } from "../../ui/Badge.tsx";
import { moment } from "../../ui/format.ts";
import { Page } from "../../ui/Page.tsx";
import { Await, Empty } from "../../ui/States.tsx";
import { Table } from "../../ui/Table.tsx";
import { Import } from "./Import.tsx";
import { canBeCompared, isActive, programOf, runTime } from "./job.ts";
import { Readiness } from "./Readiness.tsx";
import { SignedIn } from "./SignedIn.tsx";

interface JobRowProps {
  job: Job;
  modes: Mode[];
  picked: boolean;
  onPick: () => void;
}

function JobRow({ job, modes, picked, onPick }: JobRowProps) {
  const { id, state, request, created_at, group, rank, warnings } = job;
  const chip = useChip().chip.name;
  return (
    <tr>
      <td>
        <input
          type="checkbox"
          aria-label={`Pick job ${id}`}
          checked={picked}
          disabled={!picked && !canBeCompared(modes, job)}
          onChange={onPick}
        />
      </td>
      <td>
        <a class="name-link one-line" href={links.job(chip, id)} title={programOf(job)}>
          <strong>Job {id}</strong> <code>{programOf(job)}</code>
        </a>
        <span class="hint one-line">
          {group && (
            <>
              Rank {rank} of <a href={links.job(chip, group)}>{group}</a> ·{" "}
            </>
          )}
          {[...request.metrics, ...Object.keys(request.expressions)].join(", ")}
        </span>
        {warnings[0] && (
          <em class="hint one-line" title={warnings[0]}>
            {warnings[0]}
          </em>
        )}
      </td>
      <td>
        <Status status={state} />
      </td>
      <td>{request.mode}</td>
      <td>{moment(created_at)}</td>
      <td class="number">{runTime(job)}</td>
    </tr>
  );
}

function JobList({ call }: { call: Call<JobPage> }) {
  const chip = useChip().chip.name;
  const { query, replace, linkWith } = useQuery();
  const modes = useModes();
  const page = useApi(call);
  usePolling(page, page.data?.jobs.some(isActive) ? 1000 : 5000);
  const picked = splitList(query.picked);
  const pick = (id: string) =>
    replace({
      picked: picked.includes(id) ? picked.filter((one) => one !== id) : [...picked, id].slice(-2),
    });

  return (
    <>
      <Await answer={page} what="the jobs">
        {({ jobs, next }) =>
          jobs.length === 0 ? (
            <Empty title="No jobs yet">
              <p>
                <a href={links.newJob(chip)}>Profile a program</a> here, or with counterbook profile
                in a shell.
              </p>
            </Empty>
          ) : (
            <>
              <Table
                label="Jobs"
                class="job-list"
                head={[
                  <span class="unseen">Pick</span>,
                  "Job",
                  "State",
                  "Mode",
                  "Submitted",
                  "Took",
                ]}
                numbersFrom={5}
              >
                {jobs.map((job) => (
                  <JobRow
                    key={job.id}
                    job={job}
                    modes={modes}
                    picked={picked.includes(job.id)}
                    onPick={() => pick(job.id)}
                  />
                ))}
              </Table>
              <div class="spread">
                {picked.length === 2 ? (
                  <a class="button" href={links.twoJobs(chip, ...picked)}>
                    Show jobs {picked.join(" and ")} side by side
                  </a>
                ) : (
                  <p class="hint">Tick two jobs to see them side by side.</p>
                )}
                <div class="actions">
                  {query.after && (
                    <a class="button" href={linkWith({ after: null })}>
                      Newest
                    </a>
                  )}
                  {next && (
                    <a class="button" href={linkWith({ after: next })}>
                      Older
                    </a>
                  )}
                </div>
              </div>
            </>
          )
        }
      </Await>
      <Import onImported={page.reload} />
    </>
  );
}

export function JobsView() {
  const chip = useChip().chip.name;
  const paging = { limit: 25, after: useQuery().query.after };
  const call = api.jobs(paging);
  return (
    <Page
      title="Jobs"
      lead="Programs profiled on the server’s machine, from this page or from a shell."
      equivalents={{ call, command: ["jobs", ...flags(paging)] }}
      actions={
        <>
          {token.value && (
            <button type="button" class="button" onClick={() => (token.value = "")}>
              Sign out
            </button>
          )}
          <a class="button primary" href={links.newJob(chip)}>
            New job
          </a>
        </>
      }
    >
      <Readiness />
      <SignedIn>
        <JobList call={call} />
      </SignedIn>
    </Page>
  );
}
