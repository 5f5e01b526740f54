#!/usr/bin/env python3
"""Loads a server of its own on loopback with wrk, and reads its memory. Needs no GPU.

Usage: bench/serving.py [BUILD_DIR [WORK...]], after `make targets TARGETS=all`.
The works are lookups, crowd, scale and stalls. The server starts with no catalog.
"""

import json
import os
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from processes import megabytes_of

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build").resolve()
LOOKUP = "/chips/H100/metrics/dram__bytes_read"

# Each line of the file is a path, and then a body if it is to be posted.
WRK_SCRIPT = """
local requests, turn = {}, 0
function init(arguments)
  for line in io.lines(arguments[1]) do
    local path, body = line:match("(%S+) ?(.*)")
    local method = body == "" and "GET" or "POST"
    requests[#requests + 1] = wrk.format(method, path, nil, body ~= "" and body or nil)
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(summary, latency)
  local e = summary.errors
  local failed = e.connect + e.read + e.write + e.status + e.timeout
  print(string.format("=%f %f %d", summary.requests / summary.duration * 1e6,
                      latency:percentile(99) / 1e3, failed))
end
"""


@dataclass
class Rate:
    per_second: float
    p99_ms: float
    failed: int

    def __str__(self) -> str:
        return f"{self.per_second:.0f} a second, p99 {self.p99_ms:.1f} ms, {self.failed} failed"


class Server:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "requests.lua").write_text(WRK_SCRIPT)
        command = [f"{BUILD}/bin/counterbook", "serve", "--port", "0", f"--data-dir={folder}/data"]
        # The H100 of the recordings, so that jobs can play them.
        env = os.environ | {"COUNTERBOOK_DEVICES": str(ROOT / "tests/recordings/h100.json")}
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=env
        )
        assert self.process.stdout is not None
        self.url, self.token = re.findall(
            r"(http\S+)/ui/#token=(\w+)", self.process.stdout.readline()
        )[0]

    def read(self, path: str, body: object = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self.url + path, data, {"Authorization": f"Bearer {self.token}"}
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return bytes(answer.read())

    def json(self, path: str, body: object = None) -> Any:
        return json.loads(self.read(path, body))

    def megabytes(self, field: str = "VmRSS") -> float:
        return megabytes_of(self.process.pid, field)

    def start_load(self, requests: list[str], clients: int, seconds: int) -> Callable[[], Rate]:
        with tempfile.NamedTemporaryFile("w", dir=self.folder, delete=False) as file:
            file.write("\n".join(requests))
        load = [f"-c{clients}", f"-d{seconds}s", "-t1", "--timeout=60s"]
        command = ["wrk", *load, "-s", str(self.folder / "requests.lua"), self.url, "--", file.name]
        wrk = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

        def result() -> Rate:
            per_second, p99_ms, failed = wrk.communicate()[0].split("=")[-1].split()
            return Rate(float(per_second), float(p99_ms), int(failed))

        return result

    def rate(self, requests: list[str]) -> Rate:
        return self.start_load(requests, 16, 3)()

    def chips(self) -> list[str]:
        return [chip["name"] for chip in self.json("/chips")["chips"]]

    def names(self, chip: str) -> list[str]:
        listed = self.json(f"/chips/{chip}/metrics?mode=kernel&limit=10000")["metrics"]
        return [metric["name"] for metric in listed]


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def shuffled(items: list[str]) -> list[str]:
    return random.sample(items, len(items))


def varied_requests(server: Server) -> dict[str, list[str]]:
    """For every chip. They are far more than the server's cache holds."""
    chips = server.chips()
    legacy = [each["nvprof"] for each in server.json("/translate?nvprof=table")["translations"]]
    return {
        "lookup": shuffled(
            [f"/chips/{chip}/metrics/{name}" for chip in chips for name in server.names(chip)]
        ),
        "translate": shuffled(
            [f"/translate?chip={chip}&nvprof={name}" for chip in chips for name in legacy]
        ),
        "search": shuffled(
            [
                f"/chips/{chip}/metrics?q=sectors&offset={skip}"
                for chip in chips
                for skip in range(100)
            ]
        ),
    }


def first_asking(server: Server) -> float:
    """CUPTI counts a formula's passes when it is first asked for, on each kind of chip."""
    paths = [f"/translate?nvprof=table&event=table&chip={chip}" for chip in server.chips()]
    return seconds_for(lambda: [server.read(path) for path in paths])


def lookups(server: Server) -> None:
    same = {
        "lookup": LOOKUP,
        "translate": "/translate?chip=H100&nvprof=branch_efficiency",
        "search": "/chips/H100/metrics?q=sectors",
    }
    varied = varied_requests(server)
    print("\n16 connections     a second  /health  ratio  target  p99 ms  failed")
    for work, target in [("lookup", 0.5), ("translate", 0.5), ("search", 0.2)]:
        if work == "translate":
            print(f"The first asking of each translation: {first_asking(server):.1f} s in all")
        for label, requests in [("one URL", [same[work]]), ("all chips", varied[work])]:
            health, rate = server.rate(["/health"]), server.rate(requests)
            print(
                f"{work:9} {label:9} {rate.per_second:7.0f} {health.per_second:8.0f}"
                f" {rate.per_second / health.per_second:6.2f} {target:7}"
                f" {rate.p99_ms:7.1f} {rate.failed:7}",
                flush=True,
            )


def crowd(server: Server) -> None:
    mixed = shuffled([request for each in varied_requests(server).values() for request in each])
    result = server.start_load(mixed, 256, 60)
    memory, waits = [], []
    for _ in range(6):
        time.sleep(9.8)
        memory.append(round(server.megabytes()))
        # wrk reports nothing of a connection that starves, so a newcomer asks too.
        waits.append(seconds_for(lambda: server.read(LOOKUP)))
    rate = result()
    print(f"\n256 clients for 60 s on all chips: {rate}.")
    print(f"A new client waited at most {max(waits) * 1e3:.0f} ms. MB every 10 s: {memory}")


def stalls(server: Server) -> None:
    alone = server.rate([LOOKUP])

    def report(beside: str, rate: Rate) -> None:
        ratio = rate.per_second / alone.per_second
        print(f"Lookups beside {beside}: {ratio:.2f} of their rate alone; {rate}.")

    print()
    address = ("127.0.0.1", int(server.url.rsplit(":", 1)[1]))
    held = [socket.create_connection(address) for _ in range(400)]
    for unfinished in held[::2]:
        unfinished.send(b"GET /health HTTP/1.1\r\nX-Slow: ")
    looking_up = server.start_load([LOOKUP], 16, 3)
    for _ in range(6):
        time.sleep(0.5)
        for unfinished in held[::2]:
            unfinished.send(b"x")
    report("200 idle and 200 trickling connections", looking_up())
    for connection in held:
        connection.close()

    names = server.names("GH100")
    plans = [
        "/plan " + json.dumps({"chip": "GH100", "metrics": random.sample(names, 500)})
        for _ in range(500)
    ]
    planning = server.start_load(plans, 64, 6)
    time.sleep(1)
    report("64 clients that plan 500 names each", server.rate([LOOKUP]))
    planning()


def scale(server: Server) -> None:
    def compare(work: str, size: int, prepare: Callable[[int], Callable[[], object]]) -> None:
        costs = []
        for count in (size, 10 * size):
            costs.append((seconds_for(prepare(count)), server.megabytes()))
        (small, before), (large, after) = costs
        print(
            f"{work:34} {size:5} {small * 1e3:8.1f} {large * 1e3:8.1f}"
            f" {large / small:6.1f} {before:5.0f} {after:5.0f}"
        )

    def finished(job: dict[str, Any]) -> str:
        while job["state"] in ("queued", "running"):
            time.sleep(0.05)
            job = server.json(f"/profile/{job['id']}")
        return f"/profile/{job['id']}"

    def resolve(count: int) -> Callable[[], object]:
        full = [name + suffix for name in server.names("GH100") for suffix in ("", ".max")]
        return lambda: server.read(
            "/resolve", {"chip": "GH100", "name": random.sample(full, count)}
        )

    def results(count: int) -> Callable[[], object]:
        play = [
            str(BUILD / "tests/play_recording"),
            str(ROOT / "tests/recordings/nvprof_timing.zst"),
        ]
        command = ["sh", "-c", f'for _ in $(seq {count}); do "$@"; done', "sh", *play]
        job = finished(server.json("/profile", {"mode": "trace", "command": command}))
        return lambda: server.read(f"{job}/results?by=call&format=csv")

    def history(count: int) -> Callable[[], object]:
        have = len(server.json("/profile?limit=10000")["jobs"])
        jobs = [
            server.json("/profile", {"mode": "trace", "command": ["true"]})
            for _ in range(count - have)
        ]
        finished(jobs[-1])
        return lambda: server.read("/profile?limit=10000")

    print("\nTen times the work                  size       ms   10x ms  ratio    MB   10x")
    compare("names resolved", 500, resolve)
    compare("processes in a trace, read as CSV", 25, results)
    compare("jobs listed", 50, history)


def main() -> None:
    random.seed(1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the server is stopped too
    works = {work.__name__: work for work in (lookups, crowd, scale, stalls)}
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        try:
            while not server.json("/health")["catalog"]["complete"]:
                time.sleep(0.2)
            print(
                f"At most {server.megabytes('VmHWM'):.0f} MB while it built the catalog.",
                flush=True,
            )
            for name in sys.argv[2:] or works:
                works[name](server)
                print(
                    f"At most {server.megabytes('VmHWM'):.0f} MB so far; the target is 200.",
                    flush=True,
                )
        finally:
            server.process.send_signal(signal.SIGTERM)
            server.process.wait()


if __name__ == "__main__":
    main()
