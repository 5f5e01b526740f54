import { splitList } from "../api/query.ts";
import { api } from "../api/routes.ts";
import type { Chip, Resolution, Translation } from "../api/types.ts";
import { useApi } from "../api/useApi.ts";
import { useChipMatches } from "../state/chip.ts";
import { links } from "../state/location.ts";
import { counted, listedName } from "../ui/format.ts";

/** One place that the search box can lead to. */
export interface Hit {
  group: string;
  href: string;
  /** A name, set as one; else `text`. */
  name?: string;
  text?: string;
  detail?: string | null;
  status?: string;
  passes?: number | null;
}

const typingMs = 80;
const isCommand = (text: string) =>
  /(^|[\s/])(nvprof|ncu|nv-nsight-cu-cli)(\.exe)?\s+\S*[-./]|^--?[a-z][\w-]*[\s=]/.test(text);

function legacyHits(table: Translation[], text: string, chip: string) {
  const wanted = text.toLowerCase().replace(/\s+/g, "_");
  const hit = (translation: Translation): Hit => ({
    group: "nvprof names",
    href: links.translate(chip, listedName(translation)),
    name: listedName(translation),
    detail: translation.meaning,
    status: translation.status,
  });
  const same = (entry: Translation) => [entry.nvprof, listedName(entry)].includes(wanted);
  return {
    exact: table.filter(same).map(hit),
    partial: table
      .filter((entry) => !same(entry) && entry.nvprof.includes(wanted))
      .sort(
        (a, b) =>
          Number(!a.expression) - Number(!b.expression) || a.nvprof.length - b.nvprof.length,
      )
      .slice(0, 4)
      .map(hit),
  };
}

function resolvedHits(resolution: Resolution | undefined, chip: string) {
  if (!resolution) return { understood: [], guesses: [] };
  const { input, status, metrics, modes, reason, suggestions } = resolution;
  const [only = ""] = metrics;
  const isMetric =
    metrics.length === 1 && ["ok", "rewritten"].includes(status) && input.includes("__");
  const understood: Hit = isMetric
    ? { group: "Exact", href: links.name(chip, only), name: only, detail: reason }
    : { group: "Exact", href: links.plan(chip, [input]), name: input, detail: reason, status };
  return {
    understood: modes.length > 0 ? [understood] : [],
    guesses: suggestions
      .slice(0, modes.length > 0 ? 0 : 4)
      .map((name): Hit => ({ group: "Did you mean", href: links.name(chip, name), name })),
  };
}

function listHits(names: string[], chip: string): Hit[] {
  const amount = counted(names.length, "name");
  const plan = { group: "List", href: links.plan(chip, names), text: `Plan these ${amount}` };
  const translate = {
    group: "List",
    href: links.translate(chip, names.join(",")),
    text: `Translate these ${amount}`,
  };
  return names.some((name) => name.includes("__")) ? [plan] : [translate, plan];
}

const examples = (chip: string): Hit[] =>
  [
    {
      href: links.metric(chip, "gpu__time_duration.sum"),
      name: "gpu__time_duration.sum",
      detail: "A Perfworks metric",
    },
    {
      href: links.translate(chip, "gld_efficiency"),
      name: "gld_efficiency",
      detail: "An nvprof name",
    },
    {
      href: links.catalog(chip, { q: "bank conflict" }),
      name: "bank conflict",
      detail: "Plain words",
    },
    {
      href: links.plan(chip, ["preset:occupancy"]),
      name: "preset:occupancy",
      detail: "A ready set",
    },
    {
      href: links.command(chip, "nvprof -m ipc ./app"),
      name: "nvprof -m ipc ./app",
      detail: "A command to rewrite",
    },
  ].map((example) => ({ ...example, group: "For example" }));

/** What the text could mean, the likeliest first. */
export function useSearch(typed: string, chip: string, chips: Chip[]) {
  const text = typed.trim();
  const names = splitList(text);
  const command = isCommand(text);
  const list =
    !command &&
    names.length > 1 &&
    (text.includes(",") || names.every((name) => name.includes("_")));
  const single = text !== "" && !command && !list;

  const metrics = useApi(single ? api.metrics(chip, { q: text, limit: 6 }) : null, typingMs);
  const resolved = useApi(single ? api.resolve(chip, [text]) : null, typingMs);
  const table = useApi(single ? api.nvprofTable(chip) : null);

  const chipText = single && text.length > 2 ? text : "";
  const fitting = useChipMatches(chips, chipText, false);
  if (command) {
    const href = links.command(chip, text);
    const rewrite: Hit = {
      group: "Command",
      href,
      text: "Rewrite this command",
      detail: text,
    };
    return { hits: [rewrite], busy: false };
  }
  if (!single) return { hits: list ? listHits(names, chip) : examples(chip), busy: false };

  const resolution = resolved.data?.names[0];
  const legacy = legacyHits(table.data?.translations ?? [], text, chip);
  const { understood, guesses } = resolvedHits(resolution, chip);
  const { total = 0, metrics: matches = [] } = metrics.data ?? {};
  const found = matches.map(({ name, description, passes }): Hit => ({
    group: "Metrics",
    href: links.metric(chip, name),
    name,
    detail: description,
    passes,
  }));
  if (total > matches.length) {
    const href = links.catalog(chip, { q: text });
    found.push({
      group: "Metrics",
      href,
      text: `All ${counted(total, "match", "matches")} in the catalog`,
    });
  }
  const otherChips = (chipText ? fitting.matches : [])
    .slice(0, 3)
    .map(({ chip: { name }, products }) => ({
      group: "Chips",
      href: links.catalog(name),
      text: name,
      detail: products.join(", "),
    }));

  const exact =
    legacy.exact.length > 0 ? legacy.exact.map((one) => ({ ...one, group: "Exact" })) : understood;
  const matched = [...found, ...legacy.partial];
  const all: Hit[] = [
    ...exact,
    // The catalog's matches are base names, and a guess keeps the suffix that was typed.
    ...(/__\w+\.\w/.test(text) ? guesses.slice(0, 1) : []),
    ...otherChips,
    ...matched,
    ...(matched.length + otherChips.length < 3 ? guesses : []),
  ];
  const hits = all.filter(({ href }, index) => all.findIndex((one) => one.href === href) === index);
  const busy = metrics.loading || resolved.loading || table.loading || fitting.loading;
  const unusable = resolution && !["ok", "rewritten", "unknown"].includes(resolution.status);
  return {
    hits,
    busy,
    remark:
      metrics.error?.message ??
      (busy
        ? hits.length === 0 && "Searching…"
        : (unusable && exact.length === 0 && resolution.reason) ||
          (hits.length === 0 && `Nothing on ${chip} fits. Try fewer words.`)),
  };
}
