import { Fragment } from "preact";
import type { Finding, Row } from "../../api/types.ts";
import { useQuery } from "../../state/location.ts";
import { quantity } from "../../ui/format.ts";
import { Card } from "../../ui/Page.tsx";
import { Notice } from "../../ui/States.tsx";
import { Footnotes, reasonsIn, Value } from "../results/Value.tsx";
import { chosenColumn, largest, namesIn, reasonOf, valueOf } from "../results/values.ts";
import { Bars } from "./Bars.tsx";
import { Advice } from "./FindingsCard.tsx";
import { Pickers } from "./Pickers.tsx";
import type { PictureProps } from "./Pictures.tsx";

interface ListingProps {
  rows: Row[];
  column: string;
  findings: Finding[];
}

function Listing({ rows, column, findings }: ListingProps) {
  const cost = (row: Row) => valueOf(row, column);
  const most = largest(rows.map(cost)) || 1;
  const reasons = reasonsIn(rows.filter((row) => cost(row) === null));
  const hasStalls = rows.some(({ stall }) => stall);
  const cellsInRow = 3 + Number(hasStalls);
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
                      <td colSpan={cellsInRow} />
                    </tr>
                  )}
                  <tr style={{ "--cost": (cost(row) ?? 0) / most }}>
                    <td class="number">
                      <Value row={row} column={column} footnotes={reasons} />
                    </td>
                    <th scope="row" class="number">
                      {row.line ?? "none"}
                    </th>
                    {hasStalls && <td>{row.stall}</td>}
                    <td class="source">{row.source}</td>
                  </tr>
                  {findings
                    .filter(
                      (finding) => row.line && finding.line === row.line && finding.file === file,
                    )
                    .map((finding) => (
                      <tr key={finding.rule} class="advice">
                        <td colSpan={cellsInRow}>
                          <Advice finding={finding} />
                        </td>
                      </tr>
                    ))}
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
export function SourcePictures({ results, findings }: PictureProps) {
  const { query } = useQuery();
  const { columns, rows, by } = results;
  const kernels = namesIn(rows);
  const kernel = kernels.find((name) => name === query.kernel) ?? kernels[0] ?? "";
  const column = chosenColumn(columns, query.column);
  const own = rows.filter(({ name }) => name === kernel);
  if (!column) return null;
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
        <Listing
          rows={own}
          column={column.name}
          findings={findings?.kernels.find(({ name }) => name === kernel)?.findings ?? []}
        />
      ) : (
        <Opcodes rows={own} column={column.name} />
      )}
    </Card>
  );
}
