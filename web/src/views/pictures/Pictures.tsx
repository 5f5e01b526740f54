import type { FunctionComponent } from "preact";
import type { Results } from "../../api/types.ts";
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
  // These pictures are of one run's rows, which a group has once for each rank.
  const repeats =
    rows[0]?.invocations === undefined && rows.some(({ rank }) => rank !== rows[0]?.rank);
  const Picture = repeats ? undefined : pictures.get(by);
  return (
    <>
      {by === "kernel" && rows.some(({ symbol, invocations }) => symbol && invocations) && (
        <FindingsCard job={props.job} live={props.live} />
      )}
      {Picture && <Picture {...props} />}
    </>
  );
}
