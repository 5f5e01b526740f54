"""Look up NVIDIA GPU metrics, translate old names, and profile programs.

Each function runs the command of its name, and needs no server. Keywords are that command's flags,
as in `chip="H100"` or `launch_count=3`. An answer is the JSON of the HTTP API.
"""

from collections.abc import Sequence
from os import PathLike

from counterbook._command import Answer, Error, ask
from counterbook._job import Job, JobFailed, Results
from counterbook._measure import Measurement

__all__ = [
    "Answer",
    "Error",
    "Job",
    "JobFailed",
    "Measurement",
    "Results",
    "compare",
    "diff",
    "explain",
    "job",
    "measure",
    "plan",
    "profile",
    "resolve",
    "search",
    "show",
    "translate",
]

Command = Sequence[str | PathLike[str]]


def search(*words: str, **options: object) -> Answer:
    """A chip's metrics that fit the words, the best first."""
    return ask("search", words, options)


def show(name: str, **options: object) -> Answer:
    """One metric in full, with its guide."""
    return ask("show", [name], options)


def translate(*names: str, **options: object) -> Answer:
    """The expressions that give nvprof's numbers."""
    return ask("translate", names, options)


def resolve(*names: str, **options: object) -> Answer:
    """What a chip makes of names in any spelling."""
    return ask("resolve", names, options)


def plan(*names: str, **options: object) -> Answer:
    """The passes of a set, and its groups of one pass."""
    return ask("plan", names, options)


def compare(first_chip: str, second_chip: str, *names: str, **options: object) -> Answer:
    """What changes between two chips, and what becomes of these names."""
    return ask("compare", [first_chip, second_chip, *names], options)


def profile(command: Command, **options: object) -> Job:
    """Runs a program to its end. Raises JobFailed, which has the job, unless that succeeds."""
    answer = ask("profile", _words(command), {**options, "top": 1}, runs_program=True)
    return Job(answer["job"], options.get("data_dir")).checked()


def measure(*metrics: str, **options: object) -> Measurement:
    """For a `with` block of this process, or a function that may be repeated."""
    return Measurement({"metrics": metrics, **options})


def job(id: str | int, data_dir: object = None) -> Job:
    """A stored job, or with an id such as "group:12" all of a launcher's ranks."""
    return Job(ask("job", [id], {"data_dir": data_dir}), data_dir)


def explain(subject: Job | Command, **options: object) -> Answer:
    """What bounds each kernel of a job, or of a program that is run for it, and what to try."""
    if isinstance(subject, Job):
        answer = ask("explain", [subject.id], {"data_dir": subject.data_dir, **options})
    else:
        answer = ask("explain", _words(subject), options, runs_program=True)
        Job(answer["job"], options.get("data_dir")).checked()
    findings: Answer = answer["findings"]
    return findings


def diff(a: Job | str | PathLike[str], b: Job | str | PathLike[str], **options: object) -> Answer:
    """What changed between two jobs, ids or files. `failures` has what `fail_if` found."""
    jobs = [each for each in (a, b) if isinstance(each, Job)]
    if len({str(each.data_dir) for each in jobs}) > 1:
        raise ValueError("The jobs are in two data folders. Export one, and give its file.")
    folder = {"data_dir": jobs[0].data_dir} if jobs else {}
    return ask(
        "diff", [each.id if isinstance(each, Job) else each for each in (a, b)], folder | options
    )


def _words(command: Command) -> Command:
    if isinstance(command, str):
        raise TypeError('A command is a list, such as ["./app", "16"]. No shell reads it.')
    return command
