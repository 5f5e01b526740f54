"""Runs the executable."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

Answer = dict[str, Any]


class Error(Exception):
    """A request that could not be met. `code` is stable, and `detail` has the cause and the fix."""

    def __init__(self, code: str, detail: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(code, detail, suggestions)
        self.code = code
        self.detail = detail
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        return self.detail + (f" Try: {', '.join(self.suggestions)}" if self.suggestions else "")


def error_in(problem: Answer) -> Error:
    return Error(problem["code"], problem["detail"], problem["suggestions"])


def executable() -> str:
    """The one that was installed with this package, even where its environment is not active."""
    packages = Path(__file__).parents[1]
    roots = (
        [packages, *packages.parents[2:3]] if packages.name.endswith("-packages") else [packages]
    )
    beside = [root / "bin/counterbook" for root in roots]
    found = next((str(path) for path in beside if path.is_file()), shutil.which("counterbook"))
    if found is None:
        raise Error("not_installed", "The command counterbook is not on PATH.")
    return found


def flags(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--expr" if name == "expressions" else "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            yield from (f"{flag}={key}={text}" for key, text in value.items())
        elif isinstance(value, list | tuple):
            yield from (f"{flag}={item}" for item in value)
        elif value is not None and value != "":
            yield f"{flag}={str(value).lower() if isinstance(value, bool) else value}"


def ask(
    command: str, words: Sequence[object], options: Mapping[str, object], runs_program: bool = False
) -> Answer:
    """A program's output goes to our standard error as it comes."""
    texts = [str(word) for word in words]
    # `explain` takes what follows -- for a program, so the mark stands only where it has to.
    if runs_program or any(text.startswith("-") for text in texts):
        texts.insert(0, "--")
    ended = subprocess.run(
        [executable(), command, "--json", *flags(options), *texts],
        stdin=None if runs_program else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=None if runs_program else subprocess.PIPE,
        check=False,
    )
    if not ended.stdout:
        said = os.fsdecode(ended.stderr or b"").strip()
        raise Error("no_answer", said or f"counterbook ended with status {ended.returncode}.")
    answer: Answer = json.loads(ended.stdout)
    if ended.returncode != 0 and "code" in answer:
        raise error_in(answer)
    return answer
