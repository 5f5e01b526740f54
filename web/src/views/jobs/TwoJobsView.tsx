import type { Job } from "../../api/types.ts";
import { api } from "../../api/routes.ts";
import { flags } from "../../api/shell.ts";
import { useApi, usePolling, type Loaded } from "../../api/useApi.ts";
import { useChip } from "../../state/chip.ts";
import { links, useQuery } from "../../state/location.ts";
import { useModes } from "../../state/modes.ts";
import { Status } from "../../ui/Badge.tsx";
import { Select } from "../../ui/Fields.tsx";
import { Card, Facts, Page } from "../../ui/Page.tsx";
import { Await, Empty, Failure } from "../../ui/States.tsx";
import { conditionFacts } from "../results/conditions.ts";
import { SideBySide } from "../results/SideBySide.tsx";
import { useResults } from "../results/useResults.ts";
import { namesIn } from "../results/values.ts";
import { canBeCompared, isActive, programOf } from "./job.ts";
import { SignedIn } from "./SignedIn.tsx";

function useSide(id: string | undefined) {
  const answer = useApi(id ? api.job(id) : null);
  const job = answer.loading ? undefined : answer.data;
  const live = job !== undefined && isActive(job);
  usePolling(answer, live ? 1000 : null);
  return { job, live, error: answer.error, results: useResults(job?.id, "kernel", live) };
}

interface SideProps {
  parameter: "a" | "b";
  side: ReturnType<typeof useSide>;
  jobs: Loaded<{ jobs: Job[] }>;
}

function Side({ parameter, side: { job, error, results }, jobs }: SideProps) {
  const chip = useChip().chip.name;
  const { query, push } = useQuery();
  const letter = parameter.toUpperCase();
  const modes = useModes();
  const offered = new Map(
    jobs.data?.jobs
      .filter((one) => canBeCompared(modes, one))
      .flatMap((one) =>
        [one.group ?? one.id, one.id].map((id) => [id, `${id}: ${programOf(one)}`]),
      ),
  );
  return (
    <Card
      title={letter}
      actions={
        job && (
          <>
            <Status status={job.state} /> <a href={links.job(chip, job.id)}>Open job {job.id}</a>
          </>
        )
      }
    >
      <Select
        label={`Job ${letter}`}
        blank="Choose a job"
        value={query[parameter]}
        options={[...offered]}
        onChange={(id) => push({ [parameter]: id, kernel_a: null, kernel_b: null })}
      />
      {error && <Failure error={error} />}
      {job && (
        <Await answer={results} what="the results">
          {(data) => <Facts facts={conditionFacts(data)} />}
        </Await>
      )}
    </Card>
  );
}

export function TwoJobsView() {
  const { query } = useQuery();
  const jobs = useApi(api.jobs({ limit: 10_000 }));
  const [a, b] = [useSide(query.a), useSide(query.b)];
  const { kernel_a, kernel_b } = query;
  const ids = a.job && b.job && { a: a.job.id, b: b.job.id };
  const call = ids && api.diff({ ...ids, kernel_a, kernel_b });
  const diff = useApi(call ?? null);
  usePolling(diff, a.live || b.live ? 1000 : null);
  const names = { a: namesIn(a.results.data?.rows ?? []), b: namesIn(b.results.data?.rows ?? []) };
  return (
    <Page
      title="Two jobs side by side"
      lead="What changed from A to B, kernel by kernel."
      equivalents={
        ids && call && { call, command: ["diff", ids.a, ids.b, ...flags({ kernel_a, kernel_b })] }
      }
    >
      <SignedIn>
        {jobs.error && <Failure error={jobs.error} retry={jobs.reload} />}
        <div class="columns">
          <Side parameter="a" side={a} jobs={jobs} />
          <Side parameter="b" side={b} jobs={jobs} />
        </div>
        {call && (
          <Await answer={diff} what="the differences">
            {(data) => <SideBySide diff={data} names={names} />}
          </Await>
        )}
        {!(query.a && query.b) && <Empty title="Choose two jobs that measured kernels" />}
      </SignedIn>
    </Page>
  );
}
