import type { ComponentChildren } from "preact";
import { splitList, swapped } from "../api/query.ts";
import type { Resolution } from "../api/types.ts";
import { links } from "../state/location.ts";
import { Status } from "./Badge.tsx";
import { CopyButton } from "./Copy.tsx";
import { counted } from "./format.ts";
import { Name, NameLink } from "./Names.tsx";
import { Prose } from "./Prose.tsx";

interface ResolutionsProps {
  /** The list as it is now. The resolutions may still be those of an earlier one. */
  list: string[];
  names: Resolution[];
  /** The list with each certain replacement made. None while that is of an earlier list. */
  fixed?: string;
  chip: string;
  onChange: (names: string[]) => void;
  action?: (input: string) => ComponentChildren;
}

export const isUsable = ({ modes }: Resolution) => modes.length > 0;

function Resolved({
  resolution,
  chip,
  onSwap,
}: {
  resolution: Resolution;
  chip: string;
  onSwap: (other: string) => void;
}) {
  const { input, status, metrics, reason, suggestions } = resolution;
  const usable = isUsable(resolution);
  const [only = ""] = metrics;
  const hasPage = usable && /^(event:)?[\w.]+$/.test(input) && status !== "not_a_counter";
  return (
    <div>
      <span class="with-badge">
        {hasPage ? <NameLink name={input} href={links.name(chip, input)} /> : <Name name={input} />}
        {!usable && <Status status={status} />}
      </span>
      {!usable || status === "not_a_counter" ? (
        <p class="hint">
          <Prose text={reason} />
        </p>
      ) : (
        only !== input && (
          <p class="hint">
            {metrics.length === 1 ? <Name name={only} /> : counted(metrics.length, "metric")}
          </p>
        )
      )}
      {!usable && suggestions.length > 0 && (
        <div class="name-list">
          <span class="hint">Use</span>
          {suggestions.slice(0, 3).map((other) => (
            <button
              key={other}
              type="button"
              class="tag name-link"
              aria-label={other}
              onClick={() => onSwap(other)}
            >
              <Name name={other} />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

/** What one chip makes of each name of a list. */
export function Resolutions({ list, names, fixed, chip, onChange, action }: ResolutionsProps) {
  const broken = names.filter((name) => !isUsable(name));
  const renames = broken.filter(({ input }) => !splitList(fixed).includes(input)).length;
  return (
    <>
      <ul class="rows">
        {[...broken, ...names.filter(isUsable)].map((resolution) => (
          <li key={resolution.input} class="resolution">
            <Resolved
              {...{ resolution, chip }}
              onSwap={(other) => onChange(swapped(list, resolution.input, other))}
            />
            {action?.(resolution.input)}
          </li>
        ))}
      </ul>
      <div class="actions">
        {fixed !== undefined && renames > 0 && (
          <button type="button" class="button" onClick={() => onChange(splitList(fixed))}>
            Apply {counted(renames, "rename")}
          </button>
        )}
        <CopyButton text={String(list)} what="the whole list" />
      </div>
    </>
  );
}
