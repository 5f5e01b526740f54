"""Measures blocks of its own, long after CUDA has started, and prints what it found as JSON."""

import json
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import torch

import counterbook

READ = "dram__bytes_read.sum"
values = torch.ones(1 << 28, device="cuda")  # 1 GiB
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    doubled = values * 2


def step() -> None:
    values.add_(1)


def overall(run: counterbook.Measurement, column: str) -> float:
    (row,) = run.results(by="kernel").rows
    return float(row["values"][column]["overall"] / row["invocations"])


def seconds_for_a_block() -> float:
    began = time.perf_counter()
    with counterbook.measure(READ, "ipc") as run:
        step()
    ended = time.perf_counter()
    reads.append(overall(run, READ))
    return ended - began


def count_on_gpu(stop: threading.Event) -> list[float]:
    with torch.cuda.stream(torch.cuda.Stream()):
        counter, launches = torch.zeros(1, dtype=torch.int64, device="cuda"), 0
        while not stop.is_set():
            counter.add_(1)
            launches += 1
        return [counter.item(), launches]


def measure_beside_threads() -> list[list[float]]:
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        counting = [pool.submit(count_on_gpu, stop) for _ in range(2)]
        try:
            for _ in range(20):
                run = counterbook.measure(READ, kernels="reduce_kernel").repeat(values.sum)
                reads.append(overall(run, READ))
        finally:
            stop.set()
    return [each.result() for each in counting]


reads: list[float] = []
seconds = [seconds_for_a_block() for _ in range(6)]
sum_after_blocks = values[0].item()
of_graph = counterbook.measure(READ).repeat(graph.replay)
of_passes = counterbook.measure(READ, "flop_count_sp").repeat(step)
counted = measure_beside_threads()
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]):
    try:
        counterbook.measure(READ).repeat(step).results()
        refusal = None
    except counterbook.Error as error:
        refusal = error.code
found = {
    "reads": [*reads, overall(of_graph, READ), overall(of_passes, READ)],
    "flops": overall(of_passes, "flop_count_sp"),
    "computed": [sum_after_blocks, doubled[0].item()],
    "counted": counted,
    "refusal": refusal,
    "seconds": statistics.median(seconds[1:]),
}
print(json.dumps(found))
