"""Time whole processes and take their peak memory, on Linux and macOS."""

import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

PROBANT = (sys.executable, "-m", "probant")
PARSE_JSON_LINES = "import json, sys; [json.loads(line) for line in open(sys.argv[1], encoding='utf-8')]"
VERDICT_CODES = (0, 1, 3)
STOPPED_CODES = (-signal.SIGKILL,)

_LAUNCHER = (sys.executable, "-I", "-S", Path(__file__).with_name("launcher.py"))


class Run(NamedTuple):
    """Peak memory is that of the largest process, if the command starts others."""

    seconds: float
    processor_seconds: float
    peak_megabytes: float
    output: str


def measure(
    command: Sequence[object],
    given: str = "",
    *,
    passing: Sequence[int] = (0,),
    cores: int = 0,
    client: Callable[[subprocess.Popen[str]], object] | None = None,
    **options: Any,
) -> Run:
    """Run `command` on the input `given`, and require an exit code in `passing`.

    `cores` confines it to that many (Linux only). `client` talks to it while it runs, and may `terminate` it.
    `options` go to `Popen`.
    """
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with tempfile.NamedTemporaryFile("r") as figures:
        line = [str(part) for part in (*_LAUNCHER, figures.name, cores, *command)]
        with subprocess.Popen(line, encoding="utf-8", **pipes, **options) as process:
            try:
                if client:
                    client(process)
                output, errors = process.communicate(given)
            finally:
                process.terminate()
        *costs, code = figures.read().split() or [None]
    if code is None or int(code) not in passing:
        sys.exit(f"{' '.join(map(str, command))} exited with {code}.\n{errors}")
    return Run(*map(float, costs), output)


def probant(*arguments: object, **options: Any) -> Run:
    """A command that may end with any verdict."""
    return measure([*PROBANT, *arguments], passing=VERDICT_CODES, **options)


def python(code: str, *arguments: object) -> Run:
    return measure([sys.executable, "-c", code, *arguments])


def fastest(work: Callable[[], Run], runs: int = 3, seconds: float = float("inf")) -> Run:
    """The best of `runs`, or of fewer once they have taken `seconds` in all."""
    done = [work()]
    while len(done) < runs and sum(run.seconds for run in done) < seconds:
        done.append(work())
    return min(done)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], words: int) -> None:
    """In Markdown. The first `words` columns are aligned left, and the figures after them right."""
    rule = ["---" if column < words else "---:" for column in range(len(header))]
    for row in (header, rule, *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
