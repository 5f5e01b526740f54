// A form holds a text for each option of a job. The server's /modes says which there are.
import { split } from "shlex";
import { splitList, type Query } from "../../api/query.ts";
import { shellLine } from "../../api/shell.ts";
import type { JobRequest, Mode, Option } from "../../api/types.ts";
import type { ViewQuery } from "../../state/location.ts";
import { modeNamed } from "../../state/modes.ts";

type Value = string | number | boolean | string[] | Record<string, string>;

const pairLines = (pairs: Value) => Object.entries(pairs).map(([name, text]) => `${name}=${text}`);

/** A value that one line cannot hold as it is stands in JSON's quotes. */
const pairsText = (pairs: Value) =>
  Object.entries(pairs)
    .map(
      ([name, text]) => `${name}=${/^"|[\r\n]/.test(String(text)) ? JSON.stringify(text) : text}`,
    )
    .join("\n");

function unquoted(text: string) {
  try {
    return text.startsWith('"') ? (JSON.parse(text) as string) : text;
  } catch {
    return text;
  }
}

/** Each option of the request's mode that is not at its default, with its value. */
function givenIn(modes: Mode[], request: Partial<JobRequest>): [Option, Value][] {
  const values: Partial<Record<string, Value | null>> = request;
  return (modeNamed(modes, request.mode)?.options ?? []).flatMap((option) => {
    const value = values[option.name];
    const isDefault = value == null || JSON.stringify(value) === JSON.stringify(option.default);
    return isDefault ? [] : [[option, value]];
  });
}

function textOf({ type }: Option, value: Value) {
  if (Array.isArray(value)) return type === "words" ? shellLine(value) : value.join(",");
  return typeof value === "object" ? pairsText(value) : String(value);
}

export const formOf = (modes: Mode[], request: JobRequest): Query => ({
  mode: request.mode,
  ...Object.fromEntries(
    givenIn(modes, request).map(([option, value]) => [option.name, textOf(option, value)]),
  ),
});

/** The options that were given besides the program, by label. */
export const optionFacts = (modes: Mode[], request: JobRequest) =>
  Object.fromEntries(
    givenIn(modes, request)
      .filter(([{ type }]) => type !== "words")
      .map(([option, value]) => [
        option.label,
        Array.isArray(value) ? value.join(", ") : textOf(option, value),
      ]),
  );

/** The arguments of `counterbook` that run the same job. */
export function profileCommand(modes: Mode[], request: Partial<JobRequest>): string[] {
  const { mode, command = [] } = request;
  const flags = givenIn(modes, request).flatMap(([option, value]) => {
    const { type, flag } = option;
    if (type === "words") return [];
    if (type === "pairs") return pairLines(value).flatMap((pair) => [flag, pair]);
    if (type === "boolean") return [value ? flag : flag.replace("--", "--no-")];
    return [flag, textOf(option, value)];
  });
  return [
    "profile",
    ...(mode ? ["--mode", mode] : []),
    ...flags,
    ...(command.length > 0 ? ["--", ...command] : []),
  ];
}

function number(text: string) {
  if (!Number.isFinite(Number(text))) throw new Error("This has to be a number.");
  return Number(text);
}

const pairs = (text: string) =>
  Object.fromEntries(
    text
      .split(/\r?\n/)
      .filter((line) => line.trim())
      .map((line) => {
        const [, name, value = ""] = /^\s*([^=\s][^=]*?)\s*=(.*)$/s.exec(line) ?? [];
        if (!name) throw new Error(`Write “${line}” as NAME=TEXT.`);
        return [name, unquoted(value)];
      }),
  );

const readers: Record<Option["type"], (text: string) => Value> = {
  text: String,
  file: String,
  integer: number,
  number,
  boolean: (text) => text === "true",
  names: splitList,
  words: split,
  pairs,
};

/** The request that a form stands for, and what is wrong in it, by field. */
export function readForm(modes: Mode[], form: ViewQuery) {
  const faults: ViewQuery = {};
  const values: Record<string, Value | undefined> = { mode: form.mode };
  for (const { name, type } of modeNamed(modes, form.mode)?.options ?? []) {
    const text = form[name];
    try {
      if (text?.trim()) values[name] = readers[type](text);
    } catch (error) {
      faults[name] = error instanceof Error ? error.message : String(error);
    }
  }
  return { request: values as Partial<JobRequest>, faults };
}
