import { useState } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { send, type Call } from "../../api/client.ts";
import { api } from "../../api/routes.ts";
import type { Imported } from "../../api/types.ts";
import { useAction } from "../../api/useAction.ts";
import { useApi } from "../../api/useApi.ts";
import { useChip } from "../../state/chip.ts";
import { links } from "../../state/location.ts";
import { Failure } from "../../ui/States.tsx";

/** Makes jobs of files, and on a machine with no GPU, of the examples. */
export function Import({ onImported }: { onImported: () => void }) {
  const chip = useChip().chip.name;
  const { route } = useLocation();
  const action = useAction();
  const [isOver, setOver] = useState(false);
  const [current, setCurrent] = useState("");
  const hasNoGpu = useApi(api.devices()).data?.devices.length === 0;

  const add = (sources: { name: string; call: Call<Imported> }[]) =>
    action.start(async () => {
      const ids = [];
      for (const { name, call } of sources) {
        setCurrent(name);
        ids.push(...(await send(call)).jobs.map(({ id }) => id));
        onImported();
      }
      if (ids.length === 1) route(links.job(chip, ids[0] ?? ""));
    });
  const addFiles = (files?: FileList | null) =>
    add([...(files ?? [])].map((file) => ({ name: file.name, call: api.import(file) })));

  return (
    <section
      class={isOver ? "card drop-zone over" : "card drop-zone"}
      aria-label="Import"
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        addFiles(event.dataTransfer?.files);
      }}
    >
      <label class="field">
        <span>
          {action.busy
            ? `Importing ${current}…`
            : "Drop an exported job here, or what nvprof or ncu printed, as text or CSV"}
        </span>
        <input
          type="file"
          multiple
          onChange={({ currentTarget: input }) => {
            addFiles(input.files);
            // Otherwise choosing the same file again is no change.
            input.value = "";
          }}
        />
      </label>
      {hasNoGpu && (
        <button
          type="button"
          class="button"
          onClick={() => add([{ name: "the examples", call: api.examples() }])}
        >
          Add example jobs, recorded on an H100
        </button>
      )}
      {action.error && (
        <>
          <p>Importing stopped at {current}.</p>
          <Failure error={action.error} />
        </>
      )}
    </section>
  );
}
