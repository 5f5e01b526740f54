import { useRoute } from "preact-iso/router";
import { api } from "../../api/routes.ts";
import type { MetricDetails } from "../../api/types.ts";
import { useApi } from "../../api/useApi.ts";
import { useChip } from "../../state/chip.ts";
import { links } from "../../state/location.ts";
import { Passes } from "../../ui/Badge.tsx";
import { BasketButton } from "../../ui/BasketButton.tsx";
import { ChipStrip } from "../../ui/ChipStrip.tsx";
import { CopyButton } from "../../ui/Copy.tsx";
import { counted, sentence } from "../../ui/format.ts";
import { Name, NameLink, NameList } from "../../ui/Names.tsx";
import { Card, Facts, Page } from "../../ui/Page.tsx";
import { Await } from "../../ui/States.tsx";
import { Breakdown } from "./Breakdown.tsx";
import { Guide } from "./Guide.tsx";
import { SuffixPicker } from "./SuffixPicker.tsx";

const methods: Partial<Record<string, string>> = {
  hardware: "hardware counters",
  software: "software (instrumented code)",
};

function RawCounters({ metric }: { metric: MetricDetails }) {
  return (
    <Card title="Raw counters" hint="What the hardware counts for it, by Perfworks’ own ids.">
      {metric.raw_counters.length === 0 ? (
        <p class="hint">None.</p>
      ) : (
        <ul class="rows capped" tabIndex={0} aria-label="Raw counters">
          {metric.raw_counters.map(({ id, name }) => (
            <li key={id} class="spread">
              {name ? (
                <NameLink name={name} href={links.metric(metric.chip, name)} />
              ) : (
                <span class="hint">no public name</span>
              )}
              <code class="hint">{id}</code>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}

function Details({ metric, asked }: { metric: MetricDetails; asked: string }) {
  const { chip, name, breakdown, nvprof, free_metrics, chips } = metric;
  // The last answer stays on screen while that for another suffix loads.
  const latest = asked.startsWith(`${metric.base}.`) ? asked : name;
  return (
    <>
      <div class="card">
        <Facts
          facts={{
            Cost: <Passes passes={metric.passes} />,
            Unit: metric.unit,
            Type: metric.type,
            "Hardware unit": (
              <a href={links.catalog(chip, { hardware_unit: metric.hardware_unit })}>
                {metric.hardware_unit}
              </a>
            ),
            "Collected by": methods[metric.collection_method] ?? metric.collection_method,
            Scope: metric.scope,
            Modes: metric.modes.join(", ") || "none",
          }}
        />
      </div>
      <Guide metric={metric} />
      <div class="columns">
        <div class="stack">
          <SuffixPicker metric={metric} />
          {breakdown.length > 0 && (
            <Card title="Breakdown" hint="A throughput is as high as the busiest of its parts.">
              <Breakdown
                parts={breakdown}
                chip={chip}
                suffix={latest.slice(metric.base.length) || metric.default_suffix}
              />
            </Card>
          )}
        </div>
        <div class="stack">
          <Card title="Chips" hint={`Listed on ${counted(chips.length, "chip")}.`}>
            <ChipStrip marked={chips} link={(other) => links.metric(other, name)} />
          </Card>
          <RawCounters metric={metric} />
          {nvprof.length > 0 && (
            <Card
              title="In nvprof"
              hint="The old names whose expressions use it."
              actions={<a href={links.translateBack(chip, metric.base)}>See their expressions</a>}
            >
              <NameList names={nvprof} link={(legacy) => links.translate(chip, legacy)} />
            </Card>
          )}
          {free_metrics.length > 0 && (
            <Card title="Free with it" hint="These need no further raw counter.">
              <NameList names={free_metrics} link={(other) => links.metric(chip, other)} />
            </Card>
          )}
        </div>
      </div>
    </>
  );
}

export function MetricView() {
  const { chip } = useChip();
  const { name = "" } = useRoute().params;
  const call = api.metric(chip.name, name);
  const answer = useApi(call);
  const spelt = (!answer.loading && answer.data?.name) || name;

  return (
    <Page
      title={`${spelt} on ${chip.name}`}
      heading={<Name name={spelt} />}
      lead={answer.data && sentence(answer.data.description)}
      actions={
        <>
          <CopyButton text={spelt} what="the name" />
          {answer.data?.passes != null && <BasketButton names={[spelt]} />}
        </>
      }
      equivalents={{ call, command: ["show", name, "--chip", chip.name] }}
    >
      <Await
        answer={answer}
        what="the metric"
        suggestionLink={(other) => links.name(chip.name, other)}
      >
        {(metric) => <Details metric={metric} asked={spelt} />}
      </Await>
    </Page>
  );
}
