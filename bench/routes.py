#!/usr/bin/env python3
"""Times rotate, survey, range, stalls and explain beside Nsight Compute, and checks their values.

Usage: bench/routes.py [BUILD_DIR [ROUTE...]], after `make targets TARGETS=all`. It needs PyTorch.
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from processes import megabytes_of
from profiling import BUILD, ROOT, Timing, launches, timed

Row = dict[str, Any]
NCU = ["ncu", "--clock-control=none", "--cache-control=none"]
COUNTERBOOK = str(BUILD / "bin/counterbook")
MARKED = "--no-profile-from-start"

INSTRUCTIONS = "smsp__inst_executed.sum"
BLOCKS = "sm__ctas_launched.sum"
WARPS = "sm__warps_launched.sum"
TENSOR = "sm__inst_executed_pipe_tensor.sum"
RATES = [
    "sm__throughput.avg.pct_of_peak_sustained_elapsed",
    "dram__bytes_read.sum.per_second",
    "lts__t_sector_hit_rate.pct",
]
SURVEYED = {
    "dram_read": "dram__bytes_read.sum",
    "dram_write": "dram__bytes_write.sum",
    "sm_active": "sm__cycles_active.avg.pct_of_peak_sustained_elapsed",
    "tensor_busy": "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed",
    "occupancy": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "instructions": "sm__inst_executed.sum",
}
# The GPU waits for the host in the last two.
LOOPS = ("eager:40", "graph:40", "graph:9", "eager:2", "eager:1")
STEPS = 200


def steps(count: int, *loops: str) -> list[str]:
    return ["python3", str(ROOT / "tests/gpu/programs/steps.py"), str(count), *loops]


@cache
def bare(count: int, *loops: str) -> Timing:
    return timed(steps(count, *loops))


def profiled(options: list[str], command: list[str]) -> tuple[Timing, Row]:
    with tempfile.NamedTemporaryFile("r") as report:
        profile = [COUNTERBOOK, "profile", "--json", "--output", report.name, *options, "--"]
        timing = timed([*profile, *command])
        return timing, json.loads(Path(report.name).read_text())["results"]


def report(what: str, value: float, at_most: float | None = None, at_least: float = 0) -> None:
    verdict = "met" if at_least <= value <= (value if at_most is None else at_most) else "MISSED"
    target = f"{at_least}+" if at_most is None else at_most
    print(f"{value:10.3f} {target:>6} {verdict:6} {what}", flush=True)


def worst(pairs: Iterable[tuple[float, float]]) -> float:
    return max(abs(ours - theirs) / theirs for ours, theirs in pairs if theirs)


def report_loops(route: str, timing: Timing, at_most: float) -> None:
    for loop, alone in bare(STEPS, *LOOPS).report["after_first_step"].items():
        ratio = timing.report["after_first_step"][loop] / alone
        report(f"{route}: {loop}, steps of {alone / (STEPS - 1) * 1e3:.1f} ms", ratio, at_most)


def rotate() -> None:
    counts = [BLOCKS, TENSOR]
    names = ["-m", ",".join([*counts, *RATES]), MARKED]
    one, many = steps(1, "eager:40"), steps(STEPS, "eager:40")
    mine, results = profiled([*names, "--replay", "rotate"], many)
    replayed = profiled([*names, "--replay", "application", "--by", "shape"], one)[1]
    theirs = timed([*NCU, "--profile-from-start=off", "--metrics", names[1], *one])
    added = mine.whole - bare(STEPS, "eager:40").whole
    added_by_ncu = theirs.whole - bare(1, "eager:40").whole
    measured = sum(row["invocations"] for row in results["rows"])
    in_step = sum(row["invocations"] for row in replayed["rows"])
    each = (mine.loop - bare(STEPS, "eager:40").loop) / measured
    print(
        f"rotate: {results['conditions']['passes']} passes for {replayed['conditions']['passes']},"
        f" {measured} launches at {each * 1e3:.2f} ms, {added:.2f} s added;"
        f" ncu: {in_step} at {theirs.loop / in_step * 1e3:.0f} ms, {added_by_ncu:.2f} s"
    )
    report("rotate: ncu's cost of a launch, over ours", theirs.loop / in_step / each, at_least=50)
    report("rotate: what the job adds, over what ncu adds to one step", added / added_by_ncu, 0.25)
    by_shape = {(row["symbol"], *row["grid"]): row["values"] for row in results["rows"]}
    pairs = [(by_shape[(row["symbol"], *row["grid"])], row["values"]) for row in replayed["rows"]]
    extremes = [(name, end) for name in counts for end in ("min", "max")]
    ends = ((ours[name][end], its[name][end]) for ours, its in pairs for name, end in extremes)
    report("rotate: worst error of a count", worst(ends), 0)
    for name in RATES:
        rates = ((ours[name]["overall"], its[name]["overall"]) for ours, its in pairs)
        report(f"rotate: worst error of {name}", worst(rates), 0.05)


def survey() -> None:
    timing = profiled([MARKED, "--by", "kernel"], steps(STEPS, *LOOPS))[0]
    report_loops("survey", timing, 1.1)
    print(f"survey: {timing.whole - bare(STEPS, *LOOPS).whole:.2f} s added to the whole command")


def peak_of_worker(task: str) -> float:
    """The same program also looks for GPUs before a job, so its task has to be named."""
    found = subprocess.getoutput(f"pgrep -nf '[/]counterbook-worker {task} '")
    try:
        return megabytes_of(int(found), "VmHWM") if found else 0
    except (OSError, IndexError):  # it has just ended
        return 0


def survey_memory() -> None:
    def peak(count: int) -> float:
        options = ["profile", MARKED, "--by", "kernel", "--top", "1", "--"]
        peaks = {"worker": 0.0, "sampler": 0.0}
        with subprocess.Popen([COUNTERBOOK, *options, *steps(count, "eager:4")]) as job:
            while job.poll() is None:
                for process, task in (("worker", "run"), ("sampler", "helper")):
                    peaks[process] = max(peaks[process], peak_of_worker(task))
                time.sleep(0.2)
        for process, size in peaks.items():
            print(f"survey: over {count} steps, the {process} took {size:.0f} MB")
        return sum(peaks.values())

    report("survey: memory for ten times the steps", peak(4000) / peak(400), 1.2)


def survey_values() -> None:
    # The clock falls under sustained load, which moves a share of the peak but not its cycles.
    cycles = "tensor_cycles={} * sm__cycles_elapsed.avg"
    sampled = cycles.format(SURVEYED["tensor_busy"].replace("active", "active_realtime"))
    options = ["--mode", "survey", "-m", "preset:survey", "--expr", sampled, MARKED]
    results = profiled(options, steps(20, *LOOPS[:2]))[1]
    names = [f"--expr={label}={name}" for label, name in SURVEYED.items()]
    names += ["--expr", cycles.format(SURVEYED["tensor_busy"]), "--ranges", "step 9", MARKED]
    counted = profiled(names, steps(10, "eager:40"))[1]["rows"]
    for loop in LOOPS[:2]:
        in_loop = (row for row in results["rows"] if row.get("range", "").startswith(loop))
        both = zip((row for row in in_loop if row["kind"] == "kernel"), counted * 20, strict=True)
        # A loop's first kernel finds no other's writes in L2, and so writes less to DRAM.
        next(both)
        long = [(a["values"], b["values"]) for a, b in both if a["values"]["duration"] >= 500e3]
        for label in counted[0]["values"]:
            pairs = [(ours[label], its[label]) for ours, its in long]
            total = sum(ours for ours, _ in pairs), sum(its for _, its in pairs)
            report(
                f"survey: {loop}, error of {label} over {len(long)} launches", worst([total]), 0.05
            )
            report(f"survey: {loop}, the worst of them", worst(pairs), 0.05)


def isolate() -> None:
    count = 300
    alone = timed(launches(count)).loop
    name = SURVEYED["instructions"]
    mine, results = profiled(["--isolate"], launches(count))
    theirs = timed([*NCU, "--metrics", ",".join(SURVEYED.values()), *launches(count)])
    print(f"isolate: {(mine.loop - alone) / count * 1e3:.3f} ms a launch")
    ratio = (theirs.loop - alone) / (mine.loop - alone)
    report("isolate: ncu's cost of a launch, over ours", ratio, at_least=100)
    kernels = [row for row in results["rows"] if row["kind"] == "kernel"]
    both = zip(kernels, profiled(["-m", name], launches(count))[1]["rows"], strict=True)
    error = worst((a["values"]["instructions"], b["values"][name]) for a, b in both)
    report("isolate: worst error of instructions", error, 0)


def ranges() -> None:
    names = ["-m", f"{WARPS},{TENSOR}", MARKED]
    timing, results = profiled(["--mode", "range", *names], steps(STEPS, *LOOPS))
    report_loops("range", timing, 1.3)
    total = profiled(["--mode", "nvtx", *names], steps(1, "eager:40"))[1]["rows"][0]["values"]
    rows = [row["values"] for row in results["rows"] if ":40 " in row["name"]]
    error = worst((row[name], total[name]) for row in rows for name in total)
    report(f"range: worst error of a count in {len(rows)} steps", error, 0)


def samples_by_ncu(program: str) -> dict[str, dict[int, Counter[str]]]:
    """For each kernel and each instruction's offset, the samples of each reason."""
    page = ["--section=SourceCounters", "--page=source", "--print-source=sass", "--csv"]
    text = subprocess.run([*NCU, *page, program], check=True, capture_output=True, text=True).stdout
    kernels = {}
    for part in text.split('"Kernel Name",')[1:]:
        title, *lines = part.splitlines()
        rows = list(csv.DictReader(lines))
        reasons = [name for name in rows[0] if name.startswith("stall_") and "(" not in name]
        start = int(rows[0]["Address"], 16)
        kernels[title.strip('"').split("(")[0]] = {
            int(row["Address"], 16) - start: Counter({name: int(row[name]) for name in reasons})
            for row in rows
        }
    return kernels


def stalls() -> None:
    timing = profiled(["--mode", "stalls", MARKED], steps(STEPS, *LOOPS))[0]
    report_loops("stalls", timing, 1.1)
    print(f"stalls: {timing.whole - bare(STEPS, *LOOPS).whole:.2f} s added to the whole command")


def stall_lines() -> None:
    program = str(BUILD / "tests/programs/waits")
    rows = profiled(["--mode", "stalls", "--by", "instruction"], [program])[1]["rows"]
    by_line = profiled(["--mode", "stalls"], [program])[1]["rows"]
    for kernel, instructions in samples_by_ncu(program).items():
        own = [row for row in rows if row["short_name"] == kernel]
        lines: dict[str, Counter[str]] = defaultdict(Counter)
        for offset, samples in instructions.items():
            place = min((abs(row["pc"] - offset), f"{row['file']}:{row['line']}") for row in own)
            lines[place[1]] += samples
        line, reasons = max(lines.items(), key=lambda item: item[1].total())
        top = max(
            (row for row in by_line if row["short_name"] == kernel),
            key=lambda row: row["values"]["samples"],
        )
        print(f"stalls: {kernel}, {top['file']}:{top['line']} {top['stall']}")
        print(f"   ncu: {kernel}, {line} {reasons.most_common(1)[0][0]}")


def explain() -> None:
    mine = timed([COUNTERBOOK, "explain", "--", *steps(50, "eager:40")])
    theirs = timed([*NCU, "--set=full", "--profile-from-start=off", *steps(1, "eager:40")])
    added = mine.whole - 2 * bare(50, "eager:40").whole
    added_by_ncu = theirs.whole - bare(1, "eager:40").whole
    print(f"explain: {added:.2f} s added to two runs; ncu: {added_by_ncu:.2f} s")
    report(
        "explain: what it adds, over what ncu's full set adds to a step", added / added_by_ncu, 0.1
    )


def first_value() -> None:
    alone = statistics.median(timed(launches(1)).whole for _ in range(3))
    for options in (["-m", INSTRUCTIONS], ["--mode", "survey"], ["--mode", "trace"]):
        whole = statistics.median(profiled(options, launches(1))[0].whole for _ in range(3))
        print(f"start: {whole - alone:.2f} s added to a program of {alone:.2f} s, by {options}")


def measure() -> None:
    env = {"PYTHONPATH": str(ROOT / "python"), "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}
    program = ["python3", str(ROOT / "tests/gpu/programs/blocks.py")]
    found = json.loads(subprocess.check_output(program, env=os.environ | env))
    report("measure: seconds for a block of one pass, after the first", found["seconds"], 0.05)


def main() -> None:
    routes = [
        rotate,
        survey,
        survey_memory,
        survey_values,
        isolate,
        ranges,
        stalls,
        stall_lines,
        explain,
        first_value,
        measure,
    ]
    for route in routes:
        if route.__name__ in sys.argv[2:] or not sys.argv[2:]:
            route()


if __name__ == "__main__":
    main()
