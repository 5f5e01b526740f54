#!/usr/bin/env python3
"""Times the catalog's lookups beside Nsight Compute, and its build beside plain CUPTI calls.

Usage: bench/catalog.py [BUILD_DIR [PART...]], after `make build`. It needs no GPU. The parts:
  lookups   `search` and `show`, against ncu's queries. Needs ncu on PATH.
  memory    the server's peak while it builds, and after requests to every chip.
  build     the whole build against one config image for each metric, whose answers it compares.
"""

import csv
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cupti_host
from processes import megabytes_of

BUILD = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent / "build")
KEPT_DATA = BUILD / "test-data"


def counterbook(data_dir: Path | str, *arguments: str) -> list[str]:
    return [str(BUILD / "bin/counterbook"), *arguments, "--data-dir", str(data_dir)]


def seconds_for(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def race(name: str, ours: list[str], ncu_options: list[str], target: int) -> None:
    """Takes turns, so that both meet the same load, and compares the medians."""
    mine: list[float] = []
    theirs: list[float] = []
    for _ in range(21):
        theirs.append(seconds_for(["ncu", *ncu_options, "--chips", "gh100"]))
        mine += [seconds_for(counterbook(KEPT_DATA, *ours, "--chip", "gh100")) for _ in range(5)]
    fast, slow = statistics.median(mine) * 1e3, statistics.median(theirs) * 1e3
    print(
        f"{name:32} {fast:5.1f} ms, ncu {slow:4.0f} ms: {slow / fast:4.1f} times (target {target})"
    )


def lookups() -> None:
    seconds_for(counterbook(KEPT_DATA, "build"))
    for text in ["branch", "l2 hit rate", "sectors"]:
        race(f"search {text}", ["search", text], ["--query-metrics"], 20)
    for base in ["dram__bytes_read", "sm__throughput"]:
        suffixes = ["--query-metrics-mode", "suffix", "--metrics", base]
        race(f"show {base}", ["show", base], suffixes, 15)


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = counterbook(folder, "serve", "--port", "0", "--no-profile")
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        try:
            assert server.stdout
            measure_server(server.pid, re.findall(r"http://[^/\s]+", server.stdout.readline())[0])
        finally:
            server.terminate()
            server.wait()


def measure_server(pid: int, address: str) -> None:
    def get(path: str) -> bytes:
        with urllib.request.urlopen(address + path) as reply:
            return bytes(reply.read())

    def peak() -> str:
        return f"{megabytes_of(pid, 'VmHWM'):.0f} MB (target 200)"

    def visit(chip: str) -> None:
        metrics = f"/chips/{chip}/metrics"
        for query in ["limit=10000", "format=csv", "q=sectors", "q=l2+hit+rate"]:
            get(f"{metrics}?{query}")
        names = [row["name"] for row in json.loads(get(f"{metrics}?q=inst&mode=kernel"))["metrics"]]
        for name in names:
            get(f"{metrics}/{name}")
        get(f"{metrics}/sm__throughput?suffix_details=true")
        get(f"/translate?chip={chip}&nvprof=all")
        get(f"/plan?chip={chip}&metrics={','.join(names[:20])}")
        get(f"/compare?from=TU104&to={chip}")

    while not json.loads(get("/health"))["catalog"]["complete"]:
        time.sleep(0.5)
    print(f"The server's peak while it builds: {peak()}", flush=True)
    with ThreadPoolExecutor(16) as clients:
        list(clients.map(visit, [chip["name"] for chip in json.loads(get("/chips"))["chips"]]))
    print(f"And with 16 clients over every chip: {peak()}", flush=True)


def table_of(data_dir: Path | str, chip: str) -> dict[str, dict[str, str]]:
    command = counterbook(data_dir, "search", "--chip", chip, "--csv")
    text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {row["name"]: row for row in csv.DictReader(text.splitlines())}


def check_answers(data_dir: Path | str) -> tuple[float, float]:
    """Holds every metric's passes and modes against one config image for each list that it is in.

    Returns CUPTI's seconds for the range profiling list, and for the sampling list.
    """
    seconds = [0.0, 0.0]
    differences = []
    count = 0
    for chip in cupti_host.chips():
        answers = []
        for sampling in (False, True):
            names = cupti_host.default_names(chip, sampling).items()
            start = time.perf_counter()
            answers.append({b: cupti_host.passes(chip, [name], sampling) for b, name in names})
            seconds[sampling] += time.perf_counter() - start
        ranged, sampled = answers
        table = table_of(data_dir, chip)
        assert table.keys() == ranged.keys() | sampled.keys()
        count += len(table)
        for base, row in table.items():
            in_range, in_sample = ranged.get(base), sampled.get(base)
            passes = in_sample if in_range is None else in_range
            expected = (passes, in_range is not None, cupti_host.is_one_pass(in_sample))
            listed = int(row["passes"]) if row["passes"] else None
            found = (listed, "kernel" in row["modes"], "sample" in row["modes"])
            if found != expected:
                differences.append(f"{chip} {base}: {found}, and CUPTI says {expected}")
    print(f"{len(differences)} of {count} answers differ, with {cupti_host.LIBRARY.name}.")
    if differences:
        raise SystemExit("\n".join(differences))
    return seconds[0], seconds[1]


def build() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ours = seconds_for(counterbook(folder, "build"))
        size = sum(file.stat().st_size for file in Path(folder).iterdir())
        print(f"The whole catalog: {ours:.1f} s, {size / 1e6:.1f} MB (target 40)", flush=True)
        ranged, sampled = check_answers(folder)
    for lists, plain in [("the range list", ranged), ("both lists", ranged + sampled)]:
        print(f"An image for each of {lists}: {plain:.0f} s, {plain / ours:.1f} times (target 4)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in [lookups, memory, build]}
    for chosen in sys.argv[2:] or parts:
        parts[chosen]()
