"""Measures a block of this process. The command runs the job, and its agent is loaded here."""

import ctypes
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from counterbook._command import Answer, Error, error_in, executable, flags
from counterbook._job import Job, Results

if TYPE_CHECKING:
    import pandas


class _Runner:
    """A `counterbook measure`, which runs one block's job after another."""

    def __init__(self) -> None:
        self.surroundings = _surroundings()
        self.process = subprocess.Popen(
            [executable(), "measure"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the program
        )
        self.last: Measurement | None = None

    def send(self, words: list[str]) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(json.dumps(words).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self) -> Answer:
        assert self.process.stdout is not None
        line = self.process.stdout.readline()
        answer: Answer = json.loads(line) if line else _ENDED
        return answer

    def end(self) -> None:
        """Any job fails as interrupted."""
        self.process.kill()
        self.process.communicate()


def _surroundings() -> object:
    return os.getpid(), os.getcwd(), dict(os.environ)


_ENDED = {"code": "no_answer", "detail": "counterbook measure has ended.", "suggestions": []}
_runner: _Runner | None = None
_measuring = threading.Lock()


def _ready_runner() -> _Runner:
    global _runner
    if _runner is not None and _runner.process.poll() is None:  # never so in a forked child
        if _runner.last is not None:
            _runner.last._await_end()
        if _runner.surroundings == _surroundings():
            return _runner
        _runner.end()
    _runner = _Runner()
    return _runner


class Measurement:
    """The launches of one `with` block. Its job is stored while the program goes on."""

    def __init__(self, options: Mapping[str, object]) -> None:
        self._options = options
        self._runner: _Runner | None = None
        self._agent: ctypes.CDLL | None = None
        self._passes = 1
        self._end: Answer | None = None

    def __enter__(self) -> "Measurement":
        if self._runner is not None:
            raise Error("already_measured", "A measurement is for one block. Call measure again.")
        if not _measuring.acquire(blocking=False):
            raise Error("already_measuring", "Another block of this process is being measured.")
        try:
            is_attached = self._attach()
        except BaseException:
            self.__exit__()
            if self._runner is not None:
                self._end = _ENDED
                self._runner.end()
            raise
        if not is_attached:
            self.__exit__()
            job = self.job  # which raises the cause
            raise Error("not_attached", f"Job {job.id} ended before the block began.")
        return self

    def __exit__(self, *_: object) -> None:
        if self._agent is not None:
            self._agent.counterbook_detach()
            self._agent = None
        _measuring.release()

    def repeat(self, function: Callable[[], object]) -> "Measurement":
        """Calls the function once, or as often as the metrics' passes need."""
        with self:
            assert self._agent is not None
            rotated = 0
            for _ in range(4 * self._passes + 8):  # its kernels may never repeat
                function()
                before, rotated = rotated, self._agent.counterbook_rotated_launches()
                if rotated == before:
                    break
        return self

    @property
    def job(self) -> Job:
        """Raises JobFailed, which has the job, unless that succeeded."""
        if self._runner is None or self._agent is not None:
            raise Error("not_measured", "The values are there once the block has ended.")
        end = self._await_end()
        if "code" in end:
            raise error_in(end)
        return Job(end, self._options.get("data_dir")).checked()

    def results(
        self, by: str | None = None, sort: str | None = None, top: int | None = None
    ) -> Results:
        return self.job.results(by, sort, top)

    def to_pandas(self, by: str | None = None) -> "pandas.DataFrame":
        return self.job.to_pandas(by)

    def _repr_html_(self) -> str:
        return self.job._repr_html_()

    def _attach(self) -> bool:
        self._runner = _ready_runner()
        self._runner.last = self
        self._runner.send([*flags(self._options), "--", *(sys.orig_argv or [sys.executable])])
        answer = self._runner.receive()
        if "address" not in answer:
            self._end = answer
            return False
        self._passes = answer["passes"]
        self._agent = ctypes.CDLL(answer["agent"])
        return bool(self._agent.counterbook_attach(answer["address"].encode()))

    def _await_end(self) -> Answer:
        assert self._runner is not None
        if self._end is None:
            self._end = self._runner.receive()
        return self._end
