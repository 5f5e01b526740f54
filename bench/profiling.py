#!/usr/bin/env python3
"""Times profiling beside Nsight Compute, in one run on this machine's GPU.

Usage: bench/profiling.py [BUILD_DIR [WORK...]], after `make targets TARGETS=all`.
Each program times its own loop, which ends when the profiler has given up its counters.
"""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build").resolve()

HARDWARE = "smsp__inst_executed.sum,dram__bytes_read.sum,gpu__time_duration.sum"
SOFTWARE = "smsp__sass_average_branch_targets_threads_uniform.pct"
NINE_PASSES = f"sm__throughput.avg.pct_of_peak_sustained_elapsed,{SOFTWARE}"


@dataclass
class Work:
    name: str
    metrics: str
    launches: int  # 0 for the PyTorch loop, whose whole time is compared
    target: float
    replay: str = "kernel"

    def command(self) -> list[str]:
        if self.launches == 0:
            return ["python3", str(ROOT / "tests/gpu/programs/training.py"), "15"]
        return launches(self.launches)


WORKS = [
    Work("hardware", HARDWARE, 1000, 18),
    Work("software", SOFTWARE, 1000, 60),
    Work("application", f"{HARDWARE},{SOFTWARE}", 500, 10, "application"),
    Work("nine-passes", NINE_PASSES, 40, 1.8),
    Work("pytorch", HARDWARE, 0, 10),
]


@dataclass
class Timing:
    loop: float  # summed over the program's runs
    runs: int
    whole: float
    report: Any  # the last run's


def launches(count: int) -> list[str]:
    return [str(BUILD / "tests/programs/launches"), str(count)]


def timed(command: list[str]) -> Timing:
    start = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    whole = time.perf_counter() - start
    reports = [json.loads(line) for line in output.splitlines() if line.startswith('{"seconds"')]
    seconds = sum(report["seconds"] for report in reports)
    return Timing(seconds, len(reports), whole, reports[-1] if reports else None)


def ours(options: list[str], command: list[str]) -> tuple[Timing, int]:
    """Also gives the passes. Fails unless every value was collected."""
    with tempfile.NamedTemporaryFile("r") as report:
        profile = [str(BUILD / "bin/counterbook"), "profile", "--json", "--output", report.name]
        timing = timed([*profile, *options, "--", *command])
        results = json.loads(Path(report.name).read_text())["results"]
    if not results["complete"]:
        sys.exit(f"Values are missing for {command}.")
    return timing, results["conditions"]["passes"]


def compare(work: Work) -> None:
    command = work.command()
    bare = timed(command)
    mine, passes = ours(["-m", work.metrics, "--replay", work.replay], command)
    ncu = ["ncu", "--clock-control=none", "--cache-control=none", f"--replay-mode={work.replay}"]
    theirs = timed([*ncu, "--metrics", work.metrics, *command])

    def cost_ms(timing: Timing) -> float:
        if work.launches == 0:
            return timing.loop * 1e3
        return (timing.loop - timing.runs * bare.loop) / work.launches * 1e3

    ratio = cost_ms(theirs) / cost_ms(mine)
    print(
        f"{work.name:12} {passes:6} {cost_ms(mine):10.3f} {cost_ms(theirs):10.3f} {ratio:7.1f}"
        f" {work.target:6} {'met' if ratio >= work.target else 'MISSED':6}"
        f" {bare.whole:6.2f} {mine.whole:6.2f} {theirs.whole:6.2f}",
        flush=True,
    )


def filtered_out() -> None:
    count = 100_000
    bare = timed(launches(count)).loop / count * 1e6
    each = ours(["-m", HARDWARE, "--kernels", "warm_up"], launches(count))[0].loop / count * 1e6
    print(f"\nA bare launch takes {bare:.2f} us, and one that is filtered out {each:.2f} us.")


def graph_nodes() -> None:
    print("\nms for a launch, and for a graph's node, which may cost twice as much:")
    for metrics, count in [(HARDWARE, 1000), (SOFTWARE, 1000), (NINE_PASSES, 20)]:
        plain, node = (
            ours(["-m", metrics], [*launches(count), *kind])[0].loop / count * 1e3
            for kind in ([], ["graph"])
        )
        verdict = "met" if node <= 2 * plain else "MISSED"
        print(f"{plain:8.3f} {node:8.3f} {node / plain:5.2f} {verdict:6} {metrics}")


def main() -> None:
    chosen = sys.argv[2:] or [*(work.name for work in WORKS), "filtered", "graph"]
    print("Added ms a launch (pytorch: ms for the loop), then seconds for the whole command.")
    print("work         passes       ours        ncu   ratio target          bare   ours    ncu")
    for work in WORKS:
        if work.name in chosen:
            compare(work)
    if "filtered" in chosen:
        filtered_out()
    if "graph" in chosen:
        graph_nodes()


if __name__ == "__main__":
    main()
