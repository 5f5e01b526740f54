import { useEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { useChip } from "../state/chip.ts";
import { Passes, Status } from "../ui/Badge.tsx";
import { Combobox } from "../ui/Combobox.tsx";
import { Name } from "../ui/Names.tsx";
import { useSearch } from "./useSearch.ts";

const fieldId = "search";

function focusOnShortcut(event: KeyboardEvent) {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  const held = event.ctrlKey || event.metaKey;
  if (held ? event.key !== "k" : event.key !== "/" || typing) return;
  event.preventDefault();
  document.getElementById(fieldId)?.focus();
}

export function SearchBox() {
  const { chip, chips } = useChip();
  const { route } = useLocation();
  const [text, setText] = useState("");
  const { hits, busy, remark } = useSearch(text, chip.name, chips);

  useEffect(() => {
    addEventListener("keydown", focusOnShortcut);
    return () => removeEventListener("keydown", focusOnShortcut);
  }, []);

  return (
    <>
      <Combobox
        id={fieldId}
        label="Search"
        icon="search"
        placeholder="A metric, an nvprof name, plain words or a command of nvprof or ncu"
        text={text}
        onText={setText}
        busy={busy}
        footer={remark}
        choices={hits.map(({ group, href, name, text, detail, status, passes }) => ({
          key: href,
          group,
          pick: () => {
            route(href);
            document.getElementById("view")?.focus({ preventScroll: true });
          },
          content: (
            <>
              <span class="spread">
                {name ? <Name name={name} /> : <strong>{text}</strong>}
                {status && <Status status={status} />}
                {passes !== undefined && <Passes passes={passes} />}
              </span>
              {detail && <span class="hint one-line">{detail}</span>}
            </>
          ),
        }))}
      />
      <kbd class="wide-only" aria-hidden="true">
        /
      </kbd>
    </>
  );
}
