import type { Column, Results, Row } from "../../api/types.ts";
import { useQuery } from "../../state/location.ts";
import { Select } from "../../ui/Fields.tsx";
import { counted, duration, percent, quantity } from "../../ui/format.ts";
import { Card } from "../../ui/Page.tsx";
import { durationIn, reasonOf, total, valueOf } from "../results/values.ts";
import { Bars } from "./Bars.tsx";
import type { PictureProps } from "./Pictures.tsx";
import { hasRoofline, Roofline } from "./Roofline.tsx";

/** The name that tells a stall's reason. A label counts only on a formula over stall counters. */
const stallName = ({ name, expression, nvprof }: Column) => {
  if (nvprof) return nvprof;
  if (!expression?.includes("_issue_stalled_")) return "";
  return /^[\w.]+$/.test(expression) ? expression : name;
};

const stallIn = (column: Column) =>
  /(?:^stall_|^stalled_|_issue_stalled_)(\w+?)(?:_per_\w+)?(?:\.|$)/.exec(stallName(column))?.[1];

/**
 * Bars compare only values of one form, so this is the largest family among the stall columns.
 * In preset:stalls that is the chip's own reasons, and not nvprof's buckets.
 */
function stallColumns(columns: Column[]) {
  const form = (column: Column) => stallName(column).replace(stallIn(column) ?? "", "");
  const families = [...Map.groupBy(columns.filter(stallIn), form).values()];
  return families.sort((a, b) => b.length - a.length)[0] ?? [];
}

const isShareOfPeak = (column: Column) =>
  /^[\w.]+\.pct_of_peak\w+$/.test(column.expression ?? "") && !stallIn(column);

const isPercent = ({ unit }: Column) => unit === "percent";

const barsOf = (row: Row, columns: Column[], label: (column: Column) => string) =>
  columns.map((column) => {
    const value = valueOf(row, column.name);
    const text =
      value === null
        ? reasonOf(row, column.name)
        : isPercent(column)
          ? percent(value / 100)
          : quantity(value);
    return { label: (column.status === "approximate" ? "≈ " : "") + label(column), value, text };
  });

function TimeBars({ results, column, chosen }: { results: Results; column: string; chosen?: Row }) {
  const { linkWith } = useQuery();
  const { rows } = results;
  const sum = total(rows.map((row) => valueOf(row, column, "sum")));
  const bars = rows.map((row) => {
    const value = valueOf(row, column, "sum");
    return {
      label: row.short_name ?? "",
      title: row.name,
      value,
      // NVTX ranges nest, so they are no shares of one whole.
      text:
        value === null
          ? reasonOf(row, column)
          : duration(value) + ("domain" in row ? "" : ` · ${percent(value / (sum || 1))}`),
      href: chosen && linkWith({ kernel: row.name }),
      current: row === chosen,
    };
  });
  return (
    <Card title="Time" hint="Summed over the calls of each.">
      <Bars bars={bars} most={8} />
    </Card>
  );
}

export function KernelPictures({ job, live, results }: PictureProps) {
  const { query, push } = useQuery();
  const { columns, rows } = results;
  const time = durationIn(columns)?.name;
  const stalls = stallColumns(columns);
  const shares = columns.filter(isShareOfPeak);
  const roofline = hasRoofline(results);
  const longest =
    time &&
    rows.toSorted((a, b) => (valueOf(b, time, "sum") ?? 0) - (valueOf(a, time, "sum") ?? 0))[0];
  const chosen = rows.find(({ name }) => name === query.kernel) ?? (longest || rows[0]);
  const perKernel = roofline || stalls.length > 1 || shares.length > 0;
  // Mode explain measures a few launches of each kernel. Its findings have the time of all.
  const comparesTime = time && rows.length > 1 && results.mode !== "explain";
  if (!chosen || !(perKernel || comparesTime)) return null;
  const { invocations = 1 } = chosen;
  const calls = invocations > 1 ? ` Over ${counted(invocations, "measured call")}.` : "";

  const cards = [
    comparesTime && (
      <TimeBars results={results} column={time} chosen={perKernel ? chosen : undefined} />
    ),
    shares.length > 0 && (
      <Card title="Throughput" hint={`As a share of each unit’s peak.${calls}`}>
        <Bars
          full={100}
          most={24}
          bars={barsOf(chosen, shares, ({ name }) =>
            name.replace(".avg.pct_of_peak_sustained_elapsed", ""),
          )}
        />
      </Card>
    ),
    stalls.length > 1 && (
      <Card title="Stalls" hint={`Why warps did not issue.${calls}`}>
        <Bars
          full={stalls.every(isPercent) ? 100 : 0}
          most={8}
          bars={barsOf(chosen, stalls, (column) => stallIn(column) ?? "")}
        />
      </Card>
    ),
  ].filter(Boolean);

  return (
    <>
      {perKernel && rows.length > 1 && (
        <Select
          label="Kernel in the pictures"
          value={chosen.name}
          options={rows.map(({ name = "" }) => name)}
          onChange={(kernel) => push({ kernel })}
        />
      )}
      <div class="columns">
        {roofline && <Roofline job={job} live={live} chosen={chosen.name ?? ""} />}
        {roofline && cards.length > 0 ? <div class="stack">{cards}</div> : cards}
      </div>
    </>
  );
}
