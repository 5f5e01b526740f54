"""steps.py STEPS LOOP...: runs a transformer of six layers again and again.

A LOOP is `eager` or `graph` and a batch size, as in eager:40. Each step is an NVTX range, and all
lie between cudaProfilerStart and cudaProfilerStop. Prints each loop's time, and that of them all.
"""

import json
import sys
import time
from collections.abc import Callable

import torch

torch.manual_seed(0)
on_gpu = {"device": "cuda", "dtype": torch.bfloat16}
model = torch.nn.Sequential(
    *(
        torch.nn.TransformerEncoderLayer(1024, 16, 4096, dropout=0, batch_first=True, **on_gpu)
        for _ in range(6)
    )
).requires_grad_(False)


def step_of(loop: str) -> Callable[[], object]:
    kind, batch = loop.split(":")
    tokens = torch.randn(int(batch), 1024, 1024, **on_gpu)
    for _ in range(3):
        model(tokens)
    if kind == "eager":
        return lambda: model(tokens)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        model(tokens)
    return lambda: (tokens, graph.replay())


steps = {loop: step_of(loop) for loop in sys.argv[2:]}
torch.cuda.synchronize()
began = time.perf_counter()
torch.cuda.profiler.start()
loops = {}
for loop, step in steps.items():
    for number in range(int(sys.argv[1])):
        with torch.cuda.nvtx.range(f"{loop} step {number}"):
            step()
        if number == 0:
            torch.cuda.synchronize()
            start = time.perf_counter()
    torch.cuda.synchronize()
    loops[loop] = time.perf_counter() - start
torch.cuda.profiler.stop()
print(json.dumps({"seconds": time.perf_counter() - began, "after_first_step": loops}))
