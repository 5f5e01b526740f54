import { useState } from "preact/hooks";
import { splitList } from "../../api/query.ts";
import { api } from "../../api/routes.ts";
import { flags } from "../../api/shell.ts";
import type { Plan } from "../../api/types.ts";
import { useApi } from "../../api/useApi.ts";
import { basket, fillBasket, useNameList } from "../../state/basket.ts";
import { useChip } from "../../state/chip.ts";
import { links, useQuery } from "../../state/location.ts";
import { CopyButton } from "../../ui/Copy.tsx";
import { TextField } from "../../ui/Fields.tsx";
import { counted, integer, passCount } from "../../ui/format.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { NameLink } from "../../ui/Names.tsx";
import { Card, Facts, Page } from "../../ui/Page.tsx";
import { isUsable, Resolutions } from "../../ui/Resolutions.tsx";
import { Await, Empty, Notice } from "../../ui/States.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { Costs } from "./Costs.tsx";
import { Groups } from "./Groups.tsx";
import { Presets } from "./Presets.tsx";

const modes = [
  { key: "kernel", text: "Kernels and ranges" },
  { key: "source", text: "Source" },
  { key: "sample", text: "Sampling" },
];

function Cost({ plan }: { plan: Plan }) {
  const { chip, passes, runs, groups, metrics, raw_counters, costliest } = plan;
  return (
    <section class="card figures" aria-label="Cost" aria-live="polite">
      <Facts
        facts={{
          Passes: integer(passes),
          Runs: runs > 1 && runs,
          Groups: integer(groups.length),
          Metrics: integer(metrics.length),
          "Raw counters": raw_counters.length > 0 && integer(raw_counters.length),
        }}
      />
      {runs > 1 && <p class="hint">Device-level metrics take a run of the program of their own.</p>}
      {plan.note && <p class="hint">{plan.note}</p>}
      {costliest && costliest.passes_saved > 0 && (
        <p class="hint">
          Leaving out <NameLink name={costliest.name} href={links.name(chip, costliest.name)} />{" "}
          saves {passCount(costliest.passes_saved)}.
        </p>
      )}
    </section>
  );
}

function AddNames({ onAdd }: { onAdd: (names: string[]) => void }) {
  const [text, setText] = useState("");
  return (
    <form
      class="inline-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) onAdd(splitList(text));
        setText("");
      }}
    >
      <TextField
        label="Add names"
        placeholder="ipc, dram__bytes.sum"
        value={text}
        onInput={setText}
      />
      <button class="button">Add</button>
    </form>
  );
}

export function PlanView() {
  const chip = useChip().chip.name;
  const { query, push, linkWith } = useQuery();
  const { mode } = query;
  const { names, isBasket, change } = useNameList();

  const resolved = useApi(names.length > 0 ? api.resolve(chip, names) : null);
  const unusable =
    resolved.data?.names.filter((name) => !isUsable(name)).map(({ input }) => input) ?? [];
  const usable = names.filter((name) => !unusable.includes(name));
  const call = usable.length > 0 ? api.plan({ chip, metrics: usable, mode }) : null;
  const plan = useApi(call);
  const plannedMode = mode ?? plan.data?.mode ?? "kernel";

  return (
    <Page
      title={`Plan for ${chip}`}
      lead="What a set of metrics costs. Each pass beyond the first runs every kernel again."
      equivalents={
        call ? { call, command: ["plan", ...usable, ...flags({ chip, mode })] } : undefined
      }
      actions={
        names.length > 0 && (
          <>
            {isBasket && (
              <CopyButton
                text={location.origin + linkWith({ metrics: names })}
                what="a link to this list"
              />
            )}
            <a
              class="button"
              href={links.compare(chip, isBasket ? { basket: true } : { metrics: names })}
            >
              Compare on another chip
            </a>
            <a
              class="button primary"
              href={links.newJob(chip, {
                metrics: usable,
                mode: plannedMode === "kernel" ? null : plannedMode,
              })}
            >
              Profile these
            </a>
          </>
        )
      }
    >
      {!isBasket && (
        <Notice tone="info">
          <p>
            This list comes from the address. Your basket holds{" "}
            {counted(basket.value.length, "name")}.
          </p>
          <button
            type="button"
            class="button"
            onClick={() => {
              fillBasket(names);
              push({ metrics: null });
            }}
          >
            Make this my basket
          </button>
        </Notice>
      )}
      <div class="side-and-main plan">
        <div class="stack">
          <Card
            title="Names"
            actions={
              names.length > 0 && (
                <button type="button" class="text-button" onClick={() => change([])}>
                  Clear
                </button>
              )
            }
          >
            <AddNames onAdd={(added) => change([...names, ...added])} />
            {names.length > 0 && (
              <Await answer={resolved} what="the names">
                {(answer) => (
                  <Resolutions
                    list={names}
                    names={answer.names}
                    chip={chip}
                    fixed={resolved.loading ? undefined : answer.fixed}
                    onChange={change}
                    action={(input) => (
                      <IconButton
                        icon="cross"
                        label={`Remove ${input}`}
                        onClick={() => change(names.filter((name) => name !== input))}
                      />
                    )}
                  />
                )}
              </Await>
            )}
          </Card>
          <Presets chip={chip} names={names} onChange={change} />
        </div>
        <div class="stack">
          {unusable.length > 0 && (
            <Notice tone="warn">
              The plan leaves out {counted(unusable.length, "name")} that {chip} cannot collect.
            </Notice>
          )}
          {call ? (
            <>
              <Tabs
                label="Plan for"
                current={plannedMode === "nvtx" ? "kernel" : plannedMode}
                tabs={modes.map((tab) => ({ ...tab, href: linkWith({ mode: tab.key }) }))}
              />
              <Await
                answer={resolved.loading ? { ...plan, error: undefined } : plan}
                what="the plan"
              >
                {(answer) => (
                  <>
                    <Cost plan={answer} />
                    {answer.groups.length > 0 && <Groups plan={answer} />}
                    {answer.costs.length > 0 && <Costs plan={answer} />}
                  </>
                )}
              </Await>
            </>
          ) : (
            <Empty title="Nothing to plan yet">
              <p>
                Pick a preset, or press + beside any name in the{" "}
                <a href={links.catalog(chip)}>catalog</a> or the{" "}
                <a href={links.nvprofTable(chip)}>nvprof table</a>.
              </p>
            </Empty>
          )}
        </div>
      </div>
    </Page>
  );
}
