import { Fragment } from "preact";
import type { Results, Row } from "../../api/types.ts";
import { useQuery } from "../../state/location.ts";
import { quantity } from "../../ui/format.ts";
import { Card } from "../../ui/Page.tsx";
import { Notice } from "../../ui/States.tsx";
import { Footnotes, reasonsIn, Value } from "../results/Value.tsx";
import { chosenColumn, largest, namesIn, reasonOf, valueOf } from "../results/values.ts";
import { Bars } from "./Bars.tsx";
import { Pickers } from "./Pickers.tsx";

function Listing({ rows, column }: { rows: Row[]; column: string }) {
  const most = largest(rows.map((row) => valueOf(row, column))) || 1;
  const reasons = reasonsIn(rows.filter((row) => valueOf(row, column) === null));
  const hasStalls = rows.some(({ stall }) => stall);
  const files = Map.groupBy(
    rows.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)),
    ({ file }) => file,
  );
  return (
    <>
      {rows.every(({ line }) => !line) && (
        <Notice tone="info">
          This kernel has no line table. Build it with nvcc -lineinfo, or look by opcode.
        </Notice>
      )}
      {[...files].map(([file, lines]) => (
        <div key={file} class="listing" role="group" aria-label={file ?? "No file"} tabIndex={0}>
          <table>
            <caption>{file ?? "Instructions with no line"}</caption>
            <thead>
              <tr>
                <th scope="col" class="number">
                  Value
                </th>
                <th scope="col" class="number">
                  Line
                </th>
                {hasStalls && <th scope="col">Stall</th>}
                <th scope="col">Source</th>
              </tr>
            </thead>
            <tbody>
              {lines.map((row, index) => (
                <Fragment key={index}>
                  {(row.line ?? 0) - (lines[index - 1]?.line ?? Infinity) > 1 && (
                    <tr class="gap" aria-hidden="true">
                      <td colSpan={hasStalls ? 4 : 3} />
                    </tr>
                  )}
                  <tr style={{ "--cost": (valueOf(row, column) ?? 0) / most }}>
                    <td class="number">
                      <Value row={row} column={column} footnotes={reasons} />
                    </td>
                    <th scope="row" class="number">
                      {row.line ?? "none"}
                    </th>
                    {hasStalls && <td>{row.stall}</td>}
                    <td class="source">{row.source}</td>
                  </tr>
                </Fragment>
              ))}
            </tbody>
          </table>
          {file && lines.every(({ source }) => source == null) && (
            <Notice tone="info">
              This file was not found when the job ran, at that path or under the job’s folder. Run
              it again from the folder that holds the source.
            </Notice>
          )}
        </div>
      ))}
      <Footnotes reasons={reasons} columns={[]} />
    </>
  );
}

function Opcodes({ rows, column }: { rows: Row[]; column: string }) {
  const bars = rows.map((row) => {
    const value = valueOf(row, column);
    const text = value === null ? reasonOf(row, column) : quantity(value);
    return { label: row.opcode ?? "unknown", value, text };
  });
  return <Bars bars={bars} most={16} />;
}

/** One kernel's cost, by line or by opcode. */
export function SourcePictures({ results }: { results: Results }) {
  const { query } = useQuery();
  const { columns, rows, by } = results;
  const kernels = namesIn(rows);
  const kernel = kernels.find((name) => name === query.kernel) ?? kernels[0] ?? "";
  const column = chosenColumn(columns, query.column);
  if (!column) return null;
  const own = rows.filter(({ name }) => name === kernel);
  return (
    <Card
      title={by === "line" ? "Source" : "Opcodes"}
      hint={
        by === "line" &&
        "The lines that have instructions. The stronger the shade, the larger the value."
      }
    >
      <Pickers
        subject={["kernel", "Kernel"]}
        subjects={kernels}
        chosen={kernel}
        columns={columns}
        column={column}
      />
      {by === "line" ? (
        <Listing rows={own} column={column.name} />
      ) : (
        <Opcodes rows={own} column={column.name} />
      )}
    </Card>
  );
}
