"""The real agent, command and worker over a stand-in for the driver. tests/gpu has counters."""

import ctypes
import json
import os
import sys
import threading
from pathlib import Path

import pytest

import counterbook

BUILD = Path(os.environ["COUNTERBOOK_BUILD_DIR"]).resolve()
GRID = "launch__grid_size"


@pytest.fixture
def gpu(tmp_path):
    cupti = ctypes.CDLL(f"{BUILD}/tests/python/libstand_in_cupti.so")
    cupti.driver = ctypes.CDLL(f"{BUILD}/tests/python/libstand_in_driver.so")
    uuid = json.loads((tmp_path / "devices.json").read_text())["devices"][0]["uuid"]
    (ctypes.c_ubyte * 16).in_dll(cupti.driver, "gpu_uuid")[:] = bytes.fromhex(uuid)
    return cupti


def grids(run):
    return [row["values"][GRID] for row in run.results().rows]


def test_each_block_has_its_own_launches_and_nothing_stays(gpu):
    def held():
        return [len(os.listdir(f"/proc/self/{what}")) for what in ("fd", "task")]

    runs = []
    for block in range(1, 6):
        gpu.launch(b"outside", 99)
        with counterbook.measure(GRID) as run:
            gpu.launch(b"inside", block)
            gpu.launch(b"inside", 10 * block)
        assert not gpu.is_subscribed()
        runs.append((run, held()))
    assert [grids(run) for run, _ in runs] == [[1, 10], [2, 20], [3, 30], [4, 40], [5, 50]]
    assert runs[-1][1] == runs[0][1]
    assert list(runs[0][0].to_pandas(by="kernel")["invocations"]) == [2]


def test_threads_that_launch_as_blocks_begin_and_end_are_not_stuck(gpu):
    stop = threading.Event()

    def keep_launching():
        while not stop.is_set():
            gpu.launch(b"beside", 1)

    threads = [threading.Thread(target=keep_launching, daemon=True) for _ in range(2)]
    for thread in threads:
        thread.start()
    try:
        for _ in range(20):
            with counterbook.measure(GRID, kernels="inside") as run:
                gpu.launch(b"inside", 7)
            assert grids(run) == [7]
    finally:
        stop.set()
    for thread in threads:
        thread.join(10)
        assert not thread.is_alive()


def test_a_launch_does_not_reach_hooks_that_are_still_being_added(gpu):
    launched = ctypes.c_char_p.in_dll(gpu, "launched_at_each_enabling")
    launched.value = b"early"
    try:
        run = counterbook.measure(GRID).repeat(lambda: gpu.launch(b"step", 3))
    finally:
        launched.value = None
    assert grids(run) == [3]


def test_an_older_graph_is_one_row_and_a_capture_is_left_alone(gpu):
    status = ctypes.c_int.in_dll(gpu.driver, "capture_status")
    with counterbook.measure(GRID, "launch__sm_count") as run:
        for graph in (64, 128, 64):
            gpu.launch_graph(ctypes.c_void_p(graph))
        status.value = 1
        gpu.launch(b"captured", 1)
        status.value = 0
    names = [row["name"] for row in run.results().rows]
    assert names == ["[CUDA graph 1]", "[CUDA graph 2]", "[CUDA graph 1]"]


def test_a_function_of_one_pass_is_called_once(gpu):
    assert grids(counterbook.measure(GRID).repeat(lambda: gpu.launch(b"step", 3))) == [3]


def test_another_profiler_is_named_before_the_block_runs(gpu):
    gpu.cuptiSubscribe(None, gpu.is_subscribed, None)
    try:
        with pytest.raises(counterbook.JobFailed, match=r"torch\.profiler") as raised:
            counterbook.measure(GRID).repeat(pytest.fail)
        assert raised.value.code == "cupti_in_use"
        assert gpu.is_subscribed()
    finally:
        gpu.cuptiUnsubscribe(None)
    assert grids(counterbook.measure(GRID).repeat(lambda: gpu.launch(b"step", 3))) == [3]


def test_misuse_is_an_error_and_the_next_block_works(gpu, monkeypatch):
    with pytest.raises(counterbook.Error, match="branch_efficency"):
        counterbook.measure("branch_efficency").repeat(pytest.fail)
    with pytest.raises(counterbook.Error, match="--replay"):
        counterbook.measure(GRID, replay="kernel").repeat(pytest.fail)
    with pytest.raises(counterbook.JobFailed, match="no kernel"):
        counterbook.measure(GRID).repeat(lambda: None).results()

    run = counterbook.measure(GRID)
    with pytest.raises(ZeroDivisionError), run:
        gpu.launch(b"step", 4)
        with pytest.raises(counterbook.Error, match="Another block"):
            counterbook.measure(GRID).repeat(pytest.fail)
        with pytest.raises(counterbook.Error, match="once the block has ended"):
            run.results()
        gpu.launch(b"step", 1 // 0)
    assert grids(run) == [4]

    monkeypatch.setenv("COUNTERBOOK_JOB", "1")
    with pytest.raises(counterbook.Error, match="under counterbook already"):
        counterbook.measure(GRID).repeat(pytest.fail)


@pytest.mark.parametrize("ending", ["pass", "os._exit(0)", "os.fork() and os.wait()"])
def test_an_agent_that_the_driver_loads_hands_over_however_its_program_ends(gpu, ending):
    uuid = bytes((ctypes.c_ubyte * 16).in_dll(gpu.driver, "gpu_uuid"))
    program = f"""
import ctypes, os
cupti, driver = ctypes.CDLL({gpu._name!r}), ctypes.CDLL({gpu.driver._name!r})
(ctypes.c_ubyte * 16).in_dll(driver, "gpu_uuid")[:] = {uuid!r}
ctypes.CDLL(os.environ["CUDA_INJECTION64_PATH"]).InitializeInjection()
cupti.launch(b"step", 5)
{ending}"""
    job = counterbook.profile([sys.executable, "-c", program], metrics=[GRID], timeout_s=20)
    assert grids(job) == [5]
    assert job.results().complete
