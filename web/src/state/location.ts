import { signal } from "@preact/signals";
import { useLocation } from "preact-iso/router";
import { longestUrl, withQuery, type Query } from "../api/query.ts";

/** A query that the server would refuse as too long goes in the fragment, which it never sees. */
export function address(path: string, query: Query): string {
  const url = withQuery(path, query);
  return url.length <= longestUrl ? url : url.replace("?", "#?");
}

export const links = {
  catalog: (chip: string, filters: Query = {}) => address("/ui/metrics", { chip, ...filters }),
  metric: (chip: string, name: string) =>
    address(`/ui/metrics/${encodeURIComponent(name)}`, { chip }),
  translate: (chip: string, nvprof?: string) => address("/ui/translate", { chip, nvprof }),
  translateBack: (chip: string, perfworks: string) => address("/ui/translate", { chip, perfworks }),
  command: (chip: string, command?: string) => address("/ui/translate/command", { chip, command }),
  nvprofTable: (chip: string) => address("/ui/translate/table", { chip }),
  plan: (chip: string, metrics?: string[], mode?: string | null) =>
    address("/ui/plan", { chip, metrics, mode }),
  compare: (chip: string, query: Query = {}) => address("/ui/compare", { chip, ...query }),
  jobs: (chip: string) => address("/ui/jobs", { chip }),
  newJob: (chip: string, form: Query = {}) => address("/ui/jobs/new", { chip, ...form }),
  job: (chip: string, id: string) => address(`/ui/jobs/${encodeURIComponent(id)}`, { chip }),
  twoJobs: (chip: string, a?: string, b?: string) => address("/ui/jobs/compare", { chip, a, b }),
  reference: (chip: string, show?: string) => address("/ui/api", { chip, show }),
  /** Wherever a name of any kind is explained. */
  name(chip: string, name: string): string {
    if (/^(preset:|launch__|device__)/.test(name)) return links.plan(chip, [name]);
    return name.includes("__") ? links.metric(chip, name) : links.translate(chip, name);
  },
};

// The router does not notice a step back that changes only the fragment.
const fragmentChanges = signal(0);
addEventListener("hashchange", () => fragmentChanges.value++);

export type ViewQuery = Partial<Record<string, string>>;

/** A view's state is its query string. */
export function useQuery() {
  const { path, query: searched, route } = useLocation();
  // Reading the signal renders the caller again when the fragment changes.
  const isInFragment = fragmentChanges.value >= 0 && location.hash.startsWith("#?");
  const query: ViewQuery = isInFragment
    ? Object.fromEntries(new URLSearchParams(location.hash.slice(1)))
    : searched;
  const linkWith = (changes: Query) => address(path, { ...query, ...changes });
  return {
    query,
    linkWith,
    /** A step that the back button undoes. One that leads nowhere is not a step. */
    push: (changes: Query) =>
      route(linkWith(changes), location.href === new URL(linkWith(changes), location.href).href),
    /** For keystrokes, which should not each be a step. */
    replace: (changes: Query) => route(linkWith(changes), true),
  };
}
