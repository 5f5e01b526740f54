import { useMemo } from "preact/hooks";
import { api } from "../api/routes.ts";
import type { Job, Mode } from "../api/types.ts";
import { useApi } from "../api/useApi.ts";

/** The server's ways of profiling, the default first. None until they have arrived. */
export function useModes(): Mode[] {
  const { data } = useApi(api.modes());
  return useMemo(() => {
    const named = (name: string) => data?.options.find((option) => option.name === name) ?? [];
    return (data?.modes ?? []).map((mode) => ({ ...mode, options: mode.options.flatMap(named) }));
  }, [data]);
}

export const modeNamed = (modes: Mode[], name?: string | null) =>
  modes.find((mode) => mode.name === name) ?? modes.at(0);

/** A job's groupings. The first is the one to open on, which is never a list of launches. */
export function groupingsOf(modes: Mode[], job: Job): string[] {
  const { request, processes, members, replay } = job;
  const hasRanks = members.length > 0 || processes.some(({ rank }) => rank !== null);
  const names = (modeNamed(modes, request.mode)?.groupings ?? [])
    .map(({ name }) => name)
    .filter((name) => hasRanks || name !== "rank")
    .filter((name) => replay !== "rotate" || name !== "launch");
  return names[0] === "launch" ? [...new Set([...names.slice(1, 2), ...names])] : names;
}
