import type { FunctionComponent } from "preact";
import { api } from "../../api/routes.ts";
import type { Findings, Results } from "../../api/types.ts";
import { useApi, usePolling } from "../../api/useApi.ts";
import { FindingsCard } from "./FindingsCard.tsx";
import { KernelPictures } from "./KernelPictures.tsx";
import { LaunchTimeline } from "./LaunchTimeline.tsx";
import { RankBars } from "./RankBars.tsx";
import { SmMap } from "./SmMap.tsx";
import { SourcePictures } from "./SourcePictures.tsx";
import { Timeline } from "./Timeline.tsx";

export interface PictureProps {
  job: string;
  live: boolean;
  results: Results;
  findings?: Findings;
}

const pictures = new Map<string, FunctionComponent<PictureProps>>([
  ["kernel", KernelPictures],
  ["api", KernelPictures],
  ["launch", LaunchTimeline],
  ["line", SourcePictures],
  ["opcode", SourcePictures],
  ["rank", RankBars],
  ["sm", SmMap],
  ["sample", Timeline],
]);

export function Pictures(props: PictureProps) {
  const { by, rows } = props.results;
  const findings = useApi(by === "kernel" || by === "line" ? api.findings(props.job) : null);
  usePolling(findings, props.live ? 2000 : null);
  // These pictures are of one run's rows, which a group has once for each rank.
  const repeats =
    rows[0]?.invocations === undefined && rows.some(({ rank }) => rank !== rows[0]?.rank);
  const Picture = repeats ? undefined : pictures.get(by);
  return (
    <>
      <FindingsCard answer={findings} />
      {Picture && <Picture {...props} findings={findings.data} />}
    </>
  );
}
