import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { token } from "../state/token.ts";
import { asApiError, needsToken, send, type ApiError, type Call } from "./client.ts";

export interface Loaded<Answer> {
  /** While `loading`, this is still the answer to the previous call. */
  data?: Answer;
  error?: ApiError;
  loading: boolean;
  reload: () => void;
}

// What the catalog says never changes under a running server, so going back needs no request.
const remembered = new Map<string, unknown>();
const rememberedAnswers = 60;
const changes = (call: Call) => /^\/(profile|devices|health)/.test(call.url);

function remember(key: string, answer: unknown) {
  remembered.set(key, answer);
  const [oldest = ""] = remembered.keys();
  if (remembered.size > rememberedAnswers) remembered.delete(oldest);
}

/** Keeps the answer to `call` current. `delayMs` lets a typist finish the word first. */
export function useApi<Answer>(call: Call<Answer> | null, delayMs = 0): Loaded<Answer> {
  const key = call && JSON.stringify(call);
  const credential = call && needsToken(call) && token.value;
  const [attempt, setAttempt] = useState(0);
  const [last, setLast] = useState<{ key?: string; data?: Answer; error?: ApiError }>({});
  const reload = useCallback(() => setAttempt((count) => count + 1), []);

  useEffect(() => {
    if (key === null) return;
    if (remembered.has(key)) {
      setLast({ key, data: remembered.get(key) as Answer });
      return;
    }
    const current = JSON.parse(key) as Call<Answer>;
    const controller = new AbortController();
    const timer = setTimeout(() => {
      send(current, controller.signal).then(
        (data) => {
          if (!changes(current)) remember(key, data);
          if (!controller.signal.aborted) setLast({ key, data });
        },
        (error: unknown) => {
          if (!controller.signal.aborted) setLast({ key, error: asApiError(error) });
        },
      );
    }, delayMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key, credential, attempt, delayMs]);

  if (key === null) return { loading: false, reload };
  if (remembered.has(key)) return { data: remembered.get(key) as Answer, loading: false, reload };
  if (last.key !== key) return { data: last.data, loading: true, reload };
  return { data: last.data, error: last.error, loading: false, reload };
}

/**
 * Asks again `intervalMs` after each answer, so a slow server never has two requests waiting.
 * When that turns null it asks once more, as the last answer may be from before the end.
 */
export function usePolling({ data, error, reload }: Loaded<unknown>, intervalMs: number | null) {
  const wasPolling = useRef(false);
  useEffect(() => {
    if (wasPolling.current && intervalMs === null) reload();
    wasPolling.current = intervalMs !== null;
  }, [reload, intervalMs]);
  useEffect(() => {
    if (intervalMs === null || !(data ?? error)) return;
    const timer = setTimeout(reload, intervalMs);
    return () => clearTimeout(timer);
  }, [data, error, reload, intervalMs]);
}
