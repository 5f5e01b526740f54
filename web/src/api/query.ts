export type Query = Record<string, string | number | boolean | string[] | null | undefined>;

/** The server refuses a URL of 8 KiB. */
export const longestUrl = 7000;

export const withoutEmpty = (query: Query) =>
  Object.entries(query).filter(([, value]) => value != null && String(value) !== "");

/** Lists are joined with commas, which stay readable, as colons do. */
export function withQuery(path: string, query: Query): string {
  const pairs = withoutEmpty(query).map(
    ([key, value]) =>
      `${key}=${encodeURIComponent(String(value).toWellFormed()).replace(/%2C|%3A/g, decodeURIComponent)}`,
  );
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}

// Nsight Compute's labels, such as "DRAM Throughput", are names too.
const isLabel = (text: string) => /(^| )[A-Z][a-z]+( |$)/.test(text) && !text.includes("_");

/** Names as people type and paste them: by commas, spaces or lines. */
export function splitList(text = "") {
  const names = text
    .split(/[,\t\r\n]/)
    .flatMap((part) => (isLabel(part) ? part.trim() : part.split(/\s/)));
  return [...new Set(names.filter(Boolean))];
}

/** The text with one name in it replaced, wherever that stands whole, and so not in a path. */
export const withNameSwapped = (text: string, old: string, replacement: string) =>
  text.replace(/(event:)?([^\s,='"]+)/g, (whole, _, name: string) =>
    name.toLowerCase() === old.toLowerCase() ? replacement : whole,
  );

export const swapped = (names: string[], old: string, replacement: string) =>
  names.map((name) => (name === old ? replacement : name));
