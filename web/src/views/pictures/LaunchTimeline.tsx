import type { Row } from "../../api/types.ts";
import { useQuery } from "../../state/location.ts";
import { Select } from "../../ui/Fields.tsx";
import { duration, integer, quantity } from "../../ui/format.ts";
import { Card } from "../../ui/Page.tsx";
import { durationIn, largest, reasonOf, valueOf } from "../results/values.ts";
import type { PictureProps } from "./Pictures.tsx";

const launchesAtOnce = 100;

interface Span {
  start: number;
  end: number;
  row: Row;
}

interface Block extends Span {
  title: string;
  text?: string;
  /** Of the lane, from 0 to 1. */
  height?: number;
  class?: string;
}

function Lane({ label, blocks, within }: { label: string; blocks: Block[]; within: Span }) {
  const percent = (time: number) => `${(100 * time) / (within.end - within.start || 1)}%`;
  return (
    <div class="lane" role="group" aria-label={label}>
      <h3>{label}</h3>
      <div>
        {blocks.map(({ start, end, title, text, height = 1, ...block }, index) => (
          <span
            key={index}
            class={block.class}
            title={title}
            style={{
              left: percent(start - within.start),
              width: percent(end - start),
              height: `${100 * height}%`,
            }}
          >
            {text}
          </span>
        ))}
      </div>
    </div>
  );
}

/** A range is drawn from its first launch to its last. */
function rangeBlocks(spans: Span[]): Block[] {
  const blocks: Block[] = [];
  for (const [index, span] of spans.entries()) {
    const last = blocks.at(-1);
    const name = span.row.range;
    if (!name) continue;
    if (last && spans[index - 1]?.row.range === name) last.end = Math.max(last.end, span.end);
    else blocks.push({ ...span, title: name, text: name, class: "named" });
  }
  return blocks;
}

/** Launches on a time axis: their ranges, their streams, and a lane for each counter. */
export function LaunchTimeline({ results: { columns, rows } }: PictureProps) {
  const { query, push } = useQuery();
  const time = durationIn(columns);
  const all = rows.flatMap((row) => {
    const length = time && valueOf(row, time.name);
    const start = row.start_ns;
    return start == null || length == null ? [] : { start, end: start + length, row };
  });
  const firsts = all.map((_, index) => index).filter((index) => index % launchesAtOnce === 0);
  const first = firsts.find((index) => String(index) === query.from) ?? 0;
  const spans = all.slice(first, first + launchesAtOnce);
  if (!spans[0]) return null;
  const within = { ...spans[0], end: largest(spans.map(({ end }) => end)) };
  const ranges = rangeBlocks(spans);
  // Each process numbers its own streams.
  const processOf = ({ row }: Span) =>
    row.rank == null ? `process ${row.pid ?? ""}` : `rank ${row.rank}`;
  const hasSeveral = new Set(spans.map(processOf)).size > 1;
  const streamOf = (span: Span) =>
    `Stream ${span.row.stream ?? ""}${hasSeveral ? `, ${processOf(span)}` : ""}`;
  const named = (span: Span): Block => {
    const text = span.row.short_name;
    return {
      ...span,
      text,
      title: `${text ?? ""}: ${duration(span.end - span.start)}`,
      class: "named",
    };
  };

  return (
    <Card
      title="Timeline"
      hint={`From ${duration(within.start)} to ${duration(within.end)}. A pale bar has a caution, and a hatched one is null.`}
    >
      {firsts.length > 1 && (
        <Select
          label="Launches"
          value={String(first)}
          options={firsts.map((index) => [String(index), `from ${integer(index)}`])}
          onChange={(from) => push({ from })}
        />
      )}
      {ranges.length > 0 && <Lane label="Ranges" blocks={ranges} within={within} />}
      {[...Map.groupBy(spans, streamOf)].map(([label, own]) => (
        <Lane key={label} label={label} blocks={own.map(named)} within={within} />
      ))}
      {columns.map(({ name, unit }) => {
        const most = largest(spans.map(({ row }) => valueOf(row, name)));
        if (name === time?.name || spans.every(({ row }) => valueOf(row, name) === null))
          return null;
        const top = unit === "percent" ? Math.max(most, 100) : most || 1;
        const blocks = spans.map((span) => {
          const value = valueOf(span.row, name);
          const title = (text: string) => `${span.row.short_name ?? ""}: ${text}`;
          if (value === null)
            return { ...span, title: title(reasonOf(span.row, name)), class: "unmeasured" };
          return {
            ...span,
            title: title(quantity(value)),
            height: value / top,
            class: span.row.cautions[name] ? "cautioned" : undefined,
          };
        });
        const label = `${name}, to ${quantity(top)} ${unit ?? ""}`;
        return <Lane key={name} {...{ label, blocks, within }} />;
      })}
    </Card>
  );
}
