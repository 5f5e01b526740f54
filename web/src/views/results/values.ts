import type { Column, Row, Summary } from "../../api/types.ts";

export type Statistic = "overall" | "avg" | "min" | "max" | "sum";

/** A plain number stands for all of its row's launches. */
export function summaryOf(row: Row, column: string): Summary | null {
  const value = row.values[column] ?? null;
  return typeof value === "number"
    ? {
        overall: value,
        min: value,
        max: value,
        avg: value,
        sum: value,
        count: row.invocations ?? 1,
      }
    : value;
}

export const valueOf = (row: Row, column: string, statistic: Statistic = "overall") =>
  summaryOf(row, column)?.[statistic] ?? null;

export const reasonOf = (row: Row, column: string) => row.reasons[column] ?? "Not measured.";

/** Unlike Math.max, this takes an array of any length. It is at least 0. */
export const largest = (values: (number | null)[]) =>
  values.reduce<number>((most, value) => Math.max(most, value ?? 0), 0);

export const total = (values: (number | null)[]) =>
  values.reduce<number>((sum, value) => sum + (value ?? 0), 0);

export const namesIn = (rows: Row[]) => [...new Set(rows.map(({ name = "" }) => name))];

export const durationIn = (columns: Column[]) =>
  columns.find(
    ({ expression }) => expression === "duration" || expression === "gpu__time_duration.sum",
  );

/** The column that the URL names, else the first that is no launch or device attribute. */
export const chosenColumn = (columns: Column[], name?: string) =>
  columns.find((column) => column.name === name) ??
  columns.find((column) => !/^(launch|device)__/.test(column.name)) ??
  columns[0];
