import { useMemo } from "preact/hooks";
import type { Results } from "../../api/types.ts";
import { useQuery } from "../../state/location.ts";
import { quantity } from "../../ui/format.ts";
import { Card, Facts } from "../../ui/Page.tsx";
import { chosenColumn, largest, reasonOf, total, valueOf } from "../results/values.ts";
import { Pickers } from "./Pickers.tsx";

export function SmMap({ results }: { results: Results }) {
  const { query } = useQuery();
  const { columns, rows, next } = results;
  const launches = useMemo(() => {
    const all = Map.groupBy(rows, ({ index }) => String(index));
    // A launch that was cut short would show working SMs as idle.
    if (next) all.delete(String(rows.at(-1)?.index));
    return all;
  }, [rows, next]);
  const [launch, sms] =
    [...launches].find(([index]) => index === query.launch) ?? [...launches][0] ?? [];
  const hasEnded = sms?.some((row) => valueOf(row, "cycles") !== null);
  const column = chosenColumn(columns, query.column ?? (hasEnded ? "cycles" : "blocks"));
  if (!launch || !sms || !column) return null;

  const values = sms.map((row) => valueOf(row, column.name)).filter((value) => value !== null);
  const most = largest(values);
  const busy = values.filter((value) => value > 0);
  const bySm = new Map(sms.map((row) => [row.smid, row]));
  // Idle SMs have no rows. Imbalance is over the mean of all SMs, so its sum counts those too.
  // It is 0 while the kernel has not ended.
  const imbalances = sms.map((row) => valueOf(row, "imbalance"));
  const smCount = Math.round(total(imbalances));
  const squares = Math.max(largest(rows.map(({ smid = 0 }) => smid)) + 1, smCount);

  return (
    <Card title="SMs" hint="Each square is an SM, by the %smid that the kernel itself reads.">
      <Pickers
        subject={["launch", "Launch"]}
        subjects={[...launches].map(([index, [first]]) => [
          index,
          `${index}: ${first?.name ?? ""}`,
        ])}
        chosen={launch}
        columns={columns}
        column={column}
      />
      <ol class="sm-map">
        {Array.from({ length: squares }, (_, smid) => {
          const row = bySm.get(smid);
          const value = row ? valueOf(row, column.name) : 0;
          const share = value && value / most;
          const text = !row
            ? "ran no block"
            : value === null
              ? `null: ${reasonOf(row, column.name)}`
              : quantity(value);
          // Steps, so that each has a text colour that can be read on it.
          const shade = share === null ? "unmeasured" : `heat-${Math.ceil(share * 8)}`;
          return (
            <li key={smid} class={shade} title={`SM ${smid}: ${text}`}>
              {smid}
              <span class="unseen">: {text}</span>
            </li>
          );
        })}
      </ol>
      <div class="spread">
        {busy.length > 0 ? (
          <Facts
            facts={{
              "SMs at work": smCount > 0 ? `${busy.length} of ${smCount}` : busy.length,
              "Least of those": quantity(Math.min(...busy)),
              Most: quantity(most),
              "Most cycles over the mean": smCount > 0 && `${largest(imbalances).toFixed(2)}×`,
            }}
          />
        ) : (
          <p class="hint">
            No SM has a value above 0. Hatched ones are null, and the table says why.
          </p>
        )}
        {most > 0 && (
          <p class="heat-key hint">
            0
            <span>
              {[1, 2, 3, 4, 5, 6, 7, 8].map((step) => (
                <span key={step} class={`heat-${step}`} />
              ))}
            </span>
            {quantity(most)}
          </p>
        )}
      </div>
    </Card>
  );
}
