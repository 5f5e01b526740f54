import { useMemo, useState } from "preact/hooks";
import type { Column, Row, RowKeys } from "../../api/types.ts";
import { CommandLine } from "../../ui/Copy.tsx";
import { DataTable, type TableColumn } from "../../ui/DataTable.tsx";
import { integer, quantity } from "../../ui/format.ts";
import { useWidth } from "../../ui/useWidth.ts";
import { cautionsIn, ColumnName, Footnotes, reasonsIn, Value } from "./Value.tsx";
import { largest, summaryOf, total, valueOf, type Statistic } from "./values.ts";

type SizedColumn = TableColumn<Row> & { width: number };

// In pixels: the table's borders and scroll bar, and a cell with so many characters.
const frameWidth = 14;
const textWidth = (characters: number) => characters * 7.9 + 26;

const keyTitles: [keyof RowKeys, string][] = [
  ["index", "#"],
  ["rank", "Rank"],
  ["name", "Name"],
  ["range", "Range"],
  ["invocations", "Calls"],
  ["file", "File"],
  ["line", "Line"],
  ["function", "Function"],
  ["pc", "PC"],
  ["opcode", "Opcode"],
  ["sass", "Instruction"],
  ["stall", "Stall"],
  ["smid", "SM"],
  ["start_ns", "Start (ns)"],
  ["end_ns", "End (ns)"],
];

// They matter less than the values, so they come after them.
const trailingKeyTitles: [keyof RowKeys, string][] = [
  ["grid", "Grid"],
  ["block", "Block"],
  ["dynamic_shared", "Dynamic shared"],
  ["sms", "SMs"],
  ["block_ids", "Block ids"],
  ["bytes", "Bytes"],
  ["depth", "Depth"],
  ["launches", "Launches"],
  ["stream", "Stream"],
  ["host", "Host"],
  ["pid", "PID"],
  ["thread", "Thread"],
];

function keyText(row: Row, key: keyof RowKeys): string {
  const value = row[key] ?? "";
  if (Array.isArray(value)) return value.join("×");
  if (typeof value === "string") return key === "file" ? (value.split("/").at(-1) ?? "") : value;
  if (key === "pc") return `0x${value.toString(16).padStart(4, "0")}`;
  return /_ns$|bytes|invocations/.test(key) ? integer(value) : String(value);
}

/** All that the table shows of a row but its values. */
export const keysText = (row: Row) =>
  [row.short_name, ...[...keyTitles, ...trailingKeyTitles].map(([key]) => keyText(row, key))].join(
    "\n",
  );

// The rows in sight change, so a column's width is fixed from a sample of all of them.
function widthFor(rows: Row[], text: (row: Row) => string, titleWidth: number) {
  const step = Math.ceil(rows.length / 300);
  const sample = rows.filter((_, index) => index % step === 0 || index === rows.length - 1);
  return Math.max(textWidth(largest(sample.map((row) => text(row).length))), titleWidth);
}

function keyColumns(titles: typeof keyTitles, rows: Row[]): SizedColumn[] {
  return titles.flatMap(([key, title]) => {
    const first = rows.find((row) => row[key] != null)?.[key];
    if (first === undefined) return [];
    return {
      key,
      title,
      class: typeof first === "number" ? "number" : `code key-${key}`,
      width: widthFor(rows, (row) => keyText(row, key), textWidth(title.length + 1)),
      cell: (row) => keyText(row, key),
      sortBy(row) {
        const value = row[key] ?? null;
        return Array.isArray(value)
          ? value.reduce((product, extent) => product * extent, 1)
          : value;
      },
    };
  });
}

function valueColumn(
  column: Column,
  { rows, statistic }: ResultsTableProps,
  notes: { footnotes: string[]; cautions: string[] },
  widestTitle: number,
): SizedColumn {
  const text = (row: Row) => {
    const partial = (summaryOf(row, column.name)?.count ?? Infinity) < (row.invocations ?? 1);
    const marks = (partial ? "(100 of 100)" : "") + (row.cautions[column.name] ? "†1" : "");
    return quantity(valueOf(row, column.name, statistic) ?? 0) + marks;
  };
  const titleWidth = textWidth(Math.max(column.name.length, column.unit?.length ?? 0) + 3);
  return {
    key: `value:${column.name}`,
    class: "number",
    width: widthFor(rows, text, Math.min(titleWidth, widestTitle)),
    title: (
      <span>
        <ColumnName column={column} />
        <span class="column-unit-text">{column.unit}</span>
      </span>
    ),
    cell: (row) => <Value row={row} column={column.name} statistic={statistic} {...notes} />,
    sortBy: (row) => valueOf(row, column.name, statistic),
  };
}

/** The name takes the room that the other columns leave. One that is cut short can be opened. */
function withFittedName(columns: SizedColumn[], room: number, onOpen: (name: string) => void) {
  return columns.map((column): SizedColumn => {
    if (column.key !== "name") return column;
    const left = room - total(columns.map(({ width }) => width)) + column.width;
    const width = Math.max(left, Math.min(column.width, room * 0.42, 340));
    const cell = ({ name = "", short_name }: Row) =>
      textWidth(name.length) <= width ? (
        name
      ) : (
        <button type="button" class="one-line" title={name} onClick={() => onOpen(name)}>
          {short_name}
        </button>
      );
    return { ...column, width, cell };
  });
}

interface ResultsTableProps {
  columns: Column[];
  rows: Row[];
  statistic: Statistic;
}

export function ResultsTable({ columns, rows, statistic }: ResultsTableProps) {
  const { box, width } = useWidth();
  const [opened, setOpened] = useState("");
  const reasons = useMemo(() => reasonsIn(rows), [rows]);
  const cautions = useMemo(() => cautionsIn(rows), [rows]);
  const tableColumns = useMemo(() => {
    const widestTitle = width < 600 ? 150 : 260;
    const notes = { footnotes: reasons, cautions };
    const values = columns.map((column) =>
      valueColumn(column, { columns, rows, statistic }, notes, widestTitle),
    );
    const all = [...keyColumns(keyTitles, rows), ...values, ...keyColumns(trailingKeyTitles, rows)];
    return withFittedName(all, width - frameWidth, setOpened);
  }, [columns, rows, statistic, reasons, cautions, width]);

  return (
    <div ref={box} class="stack tight">
      <DataTable
        label="Results"
        class="results"
        columns={tableColumns}
        rows={rows}
        rowHeight={34}
      />
      {opened && (
        <div class="commands" role="status">
          <CommandLine label="name" line={opened} />
        </div>
      )}
      <Footnotes reasons={reasons} cautions={cautions} columns={columns} />
    </div>
  );
}
