import { useMemo } from "preact/hooks";
import { download } from "../../api/client.ts";
import type { Job, Results } from "../../api/types.ts";
import { api } from "../../api/routes.ts";
import { useAction } from "../../api/useAction.ts";
import { useQuery } from "../../state/location.ts";
import { groupingsOf, modeNamed, useModes } from "../../state/modes.ts";
import { BasketButton } from "../../ui/BasketButton.tsx";
import { FilterField, Select } from "../../ui/Fields.tsx";
import { counted, integer } from "../../ui/format.ts";
import { Icon } from "../../ui/Icon.tsx";
import { Facts } from "../../ui/Page.tsx";
import { Await, Empty, Failure, Notice } from "../../ui/States.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { isActive } from "../jobs/job.ts";
import { Pictures } from "../pictures/Pictures.tsx";
import { conditionFacts } from "./conditions.ts";
import { keysText, ResultsTable } from "./ResultsTable.tsx";
import { useResults } from "./useResults.ts";
import type { Statistic } from "./values.ts";

const groupingTexts: Partial<Record<string, string>> = {
  api: "By API function",
  call: "By API call",
  sm: "By SM",
  time: "All shapes, timed",
  "range launch": "Each range",
  "nvtx kernel": "By range name",
  "nvtx range": "Without running numbers",
  "nvtx launch": "Each range",
};

const groupingText = ({ request }: Job, by: string) =>
  groupingTexts[`${request.mode ?? ""} ${by}`] ?? groupingTexts[by] ?? `By ${by}`;

const statistics: [Statistic, string][] = [
  ["overall", "overall"],
  ["avg", "mean"],
  ["min", "minimum"],
  ["max", "maximum"],
  ["sum", "sum"],
];

function AllRows({ results }: { results: Results }) {
  const { query, push, replace } = useQuery();
  const { mode, by, conditions, columns, rows } = results;
  const grouping = modeNamed(useModes(), mode)?.groupings.find(({ name }) => name === by);
  const wanted = query.q?.toLowerCase() ?? "";
  const shown = useMemo(
    () => (wanted ? rows.filter((row) => keysText(row).toLowerCase().includes(wanted)) : rows),
    [rows, wanted],
  );
  // nvprof's report of a metric has its least, most and mean, and no overall value.
  const usual = conditions.imported_from === "nvprof" && mode === "kernel" ? "avg" : "overall";
  const [statistic] = statistics.find(([key]) => key === query.statistic) ?? [usual];
  return (
    <>
      {rows[0]?.end_ns === undefined && (
        <div class="toolbar">
          <FilterField
            label="Filter the table"
            placeholder={`Search ${counted(rows.length, "row")}`}
            value={query.q}
            onInput={(q) => replace({ q })}
          />
          {grouping?.summarises && (
            <Select
              label="Over the calls"
              value={statistic}
              options={statistics}
              onChange={(value) => push({ statistic: value })}
            />
          )}
        </div>
      )}
      {shown.length > 0 ? (
        <ResultsTable columns={columns} rows={shown} statistic={statistic} />
      ) : (
        <Empty title="No row holds this text" />
      )}
    </>
  );
}

export function ResultsSection({ job, by }: { job: Job; by: string }) {
  const { linkWith } = useQuery();
  const live = isActive(job);
  const answer = useResults(job.id, by, live);
  const saving = useAction();
  const offered = groupingsOf(useModes(), job);

  return (
    <>
      <div class="results-bar">
        {offered.length > 1 ? (
          <Tabs
            label="Rows"
            current={by}
            tabs={offered.map((key) => ({
              key,
              text: groupingText(job, key),
              href: linkWith({ by: key, sort: null, statistic: null }),
            }))}
          />
        ) : (
          <h2>{groupingText(job, by)}</h2>
        )}
        <div class="actions">
          <BasketButton names={job.request.metrics} />
          <button
            type="button"
            class="button"
            onClick={() =>
              saving.start(() =>
                download(api.results(job.id, { by, format: "csv" }), `job-${job.id}-by-${by}.csv`),
              )
            }
          >
            <Icon name="download" /> {saving.busy ? "Exporting…" : "Export CSV"}
          </button>
        </div>
      </div>
      {saving.error && <Failure error={saving.error} />}
      <Await answer={answer} what="the results">
        {(results) => (
          <>
            {!live && !results.complete && (
              <Notice tone="warn">
                These results are incomplete: they hold what was collected before the job ended.
              </Notice>
            )}
            {results.next && (
              <Notice tone="warn">
                The table and pictures hold only the first {integer(results.rows.length)} rows. The
                CSV has them all.
              </Notice>
            )}
            {results.rows.length === 0 ? (
              <Empty title={live ? "No rows yet" : "This job has no such rows"} />
            ) : (
              <>
                <Pictures {...{ results, live }} job={job.id} />
                <AllRows results={results} />
              </>
            )}
            <section class="card" aria-label="Conditions">
              <Facts facts={conditionFacts(results)} />
            </section>
          </>
        )}
      </Await>
    </>
  );
}
