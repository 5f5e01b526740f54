import type { Finding, Findings, KernelFindings } from "../../api/types.ts";
import type { Loaded } from "../../api/useApi.ts";
import { useQuery } from "../../state/location.ts";
import { counted, duration, words } from "../../ui/format.ts";
import { Card } from "../../ui/Page.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { Failure } from "../../ui/States.tsx";

const mostKernels = 12;
const wholePercent = (percent: number) => `${percent.toFixed(0)}%`;

export function Advice({ finding, sourceLink }: { finding: Finding; sourceLink?: string }) {
  const { rule, summary, advice, gain, file, line } = finding;
  return (
    <p>
      <span class={`badge ${rule === "at_roof" ? "good" : "warn"}`}>
        {words(rule)}
        {gain !== null && `: up to ${wholePercent(100 * gain)}`}
      </span>{" "}
      {sourceLink && line !== null && (
        <a class="code" href={sourceLink} title={file ?? undefined}>
          {file?.split("/").at(-1)}:{line}
        </a>
      )}{" "}
      {summary}{" "}
      <span class="hint">
        <Prose text={advice} />
      </span>
    </p>
  );
}

function Kernel({ kernel }: { kernel: KernelFindings }) {
  const { name, short_name, range, share, bound, pct_of_roof, findings } = kernel;
  const { linkWith } = useQuery();
  const sourceLink = linkWith({ by: "line", kernel: name, sort: null, statistic: null });
  return (
    <li class="explained">
      <div>
        <h3 class="code" title={name}>
          {short_name} {range && <span class="hint">in {range}</span>}
        </h3>
        <p class="hint">
          {kernel.duration !== null && duration(kernel.duration)}
          {share !== null && `, ${wholePercent(100 * share)} of the time`}
        </p>
        <p class="hint">
          {bound ? `Bound by ${bound}` : "Its bound was not measured"}
          {pct_of_roof !== null && `, ${wholePercent(pct_of_roof)} busy`}
        </p>
      </div>
      <div class="stack tight">
        {findings.map((finding) => (
          <Advice key={finding.rule} {...{ finding, sourceLink }} />
        ))}
      </div>
    </li>
  );
}

/** Shown only where the job's values allow a conclusion. */
export function FindingsCard({ answer: { data, error, reload } }: { answer: Loaded<Findings> }) {
  if (error && error.code !== "no_kernels") {
    return (
      <Card title="Findings">
        <Failure error={error} retry={reload} />
      </Card>
    );
  }
  const { program = [], kernels = [], unchecked = [] } = data ?? {};
  const isJudged = kernels.some(({ bound, findings }) => bound ?? findings.length > 0);
  if (program.length === 0 && !isJudged) return null;
  return (
    <Card title="Findings" hint="Kernels by their time. Each gain is an estimate.">
      {program.map((finding) => (
        <Advice key={finding.rule} finding={finding} />
      ))}
      {isJudged && (
        <>
          <ol class="rows">
            {kernels.slice(0, mostKernels).map((kernel) => (
              <Kernel key={kernel.name} kernel={kernel} />
            ))}
          </ol>
          {kernels.length > mostKernels && (
            <p class="hint">
              counterbook explain has {counted(kernels.length - mostKernels, "more kernel")}.
            </p>
          )}
          {unchecked.length > 0 && (
            <p class="hint">
              This job lacks the values to check for {unchecked.map(words).join(", ")}.
            </p>
          )}
        </>
      )}
    </Card>
  );
}
