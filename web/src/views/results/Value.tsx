import type { Column, Row } from "../../api/types.ts";
import { quantity } from "../../ui/format.ts";
import { Name } from "../../ui/Names.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { reasonOf, summaryOf, type Statistic } from "./values.ts";

interface ValueProps {
  row: Row;
  column: string;
  statistic?: Statistic;
  /** The reasons that are listed as footnotes nearby. Any other is written out. */
  footnotes?: string[];
  /** The same for cautions. Any other is in its mark's tooltip alone. */
  cautions?: string[];
}

export function CautionMark({ text, listed }: { text: string; listed: string[] }) {
  return (
    <span class="hint" title={text}>
      †{listed.includes(text) && <sup>{listed.indexOf(text) + 1}</sup>}{" "}
    </span>
  );
}

export function Value(props: ValueProps) {
  const { row, column, statistic = "overall", footnotes = [], cautions = [] } = props;
  const summary = summaryOf(row, column);
  const value = summary?.[statistic] ?? null;
  if (summary && value !== null) {
    const { invocations = 1 } = row;
    const caution = row.cautions[column];
    return (
      <span title={String(value)}>
        {summary.count < invocations && (
          <span class="hint">{`(${summary.count} of ${invocations}) `}</span>
        )}
        {caution && <CautionMark text={caution} listed={cautions} />}
        {quantity(value)}
      </span>
    );
  }
  if (summary && statistic === "sum") {
    return (
      <span class="hint" title="This is not a count, so adding it up makes no sense.">
        no sum
      </span>
    );
  }
  const reason = reasonOf(row, column);
  const mark = footnotes.indexOf(reason) + 1;
  return (
    <span class="hint" title={reason}>
      null{mark > 0 ? <sup>{mark}</sup> : `: ${reason}`}
    </span>
  );
}

export function ColumnName({ column }: { column: Column }) {
  return (
    <span title={column.expression ?? undefined}>
      {column.status === "approximate" && <abbr title="approximate">≈ </abbr>}
      <Name name={column.name} />
    </span>
  );
}

interface FootnotesProps {
  reasons: string[];
  cautions?: string[];
  columns: Column[];
}

/** Why values are null or may be off, and how the approximate ones differ. */
export function Footnotes({ reasons, cautions = [], columns }: FootnotesProps) {
  const approximate = columns.filter(({ status }) => status === "approximate");
  if (reasons.length + cautions.length + approximate.length === 0) return null;
  return (
    <ul class="footnotes hint" aria-label="Notes on the values">
      {reasons.map((reason, index) => (
        <li key={reason}>
          <span>
            null<sup>{index + 1}</sup>
          </span>
          <Prose text={reason} />
        </li>
      ))}
      {cautions.map((caution, index) => (
        <li key={caution}>
          <span>
            †<sup>{index + 1}</sup>
          </span>
          <Prose text={caution} />
        </li>
      ))}
      {[...Map.groupBy(approximate, ({ note }) => note)].map(([note, alike]) => (
        <li key={note}>
          <span>≈</span>
          <p>
            <code>{alike.map(({ name }) => name).join(", ")}</code>: <Prose text={note} />
          </p>
        </li>
      ))}
    </ul>
  );
}

const textsIn = (rows: Row[], field: "reasons" | "cautions") =>
  [...new Set(rows.flatMap((row) => Object.values(row[field])))].slice(0, 30);

export const reasonsIn = (rows: Row[]) => textsIn(rows, "reasons");
export const cautionsIn = (rows: Row[]) => textsIn(rows, "cautions");
