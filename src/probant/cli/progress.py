"""What `batch` and `eval` say on standard error as they go through a case file."""

import hashlib
import io
import os
import stat
import sys
import time
from collections.abc import Generator, Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from rich.progress import BarColumn, Progress, TextColumn

from probant.batch import Outcome, check_cases
from probant.cases import BadCase, read_cases, read_rows
from probant.cli.streams import Terminal, input_name, open_input, tell
from probant.messages import Language, Message
from probant.pipeline import Checker

MOST_PROBLEMS_TOLD = 10
LOG_EVERY_SECONDS = 30


class Survey(NamedTuple):
    """A case file's SHA-256 and number of cases. Neither is known of a pipe."""

    digest: str | None = None
    total: int | None = None


def survey(stream: io.BufferedReader, name: str) -> Survey:
    """Go through a stream that is not yet read, and leave it at its start."""
    if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode) or stream.tell():
        return Survey()
    with open(stream.fileno(), "rb", closefd=False) as copy:
        digest = hashlib.file_digest(copy, "sha256").hexdigest()
        copy.seek(0)
        count = sum(1 for _ in read_rows(copy, name))
    os.lseek(stream.fileno(), 0, os.SEEK_SET)
    return Survey(digest, count)


def check_file(path: Path, checker: Checker, lang: Language, *, labelled: bool, counter: bool) -> Iterator[Outcome]:
    """The outcomes of a case file, as `followed` tells them."""
    name = input_name(path, lang)
    stream = open_input(path)
    total = survey(stream, name).total
    outcomes = check_cases(read_cases(stream, name, labelled=labelled), checker)
    return followed(outcomes, name, lang, total=total, counter=counter)


def followed(
    outcomes: Iterable[Outcome], name: str, lang: Language, *, total: int | None, done: int = 0, counter: bool
) -> Generator[Outcome, None, None]:
    """Tell the first bad lines. With `counter`, a terminal also sees a bar, and a log gets a line now and then."""
    has_bar = counter and sys.stderr.isatty()
    columns = BarColumn(24), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=Terminal(stderr=True), transient=True, redirect_stdout=False, disable=not has_bar)
    task = bar.add_task(_progress(done, total, None).say(lang), total=total, completed=done)
    started = logged = time.monotonic()
    problems = 0
    with bar:
        for count, outcome in enumerate(outcomes, 1):
            now = time.monotonic()
            progress = _progress(done + count, total, (now - started) / count)
            if has_bar:
                bar.update(task, completed=done + count, description=progress.say(lang))
            elif counter and now > logged + LOG_EVERY_SECONDS:
                tell(progress, lang)
                logged = now
            yield outcome
            if isinstance(outcome, BadCase) and (problems := problems + 1) <= MOST_PROBLEMS_TOLD:
                tell(outcome.message(name), lang)


def _progress(done: int, total: int | None, seconds_each: float | None) -> Message:
    if total is None or seconds_each is None:
        return Message("cli.progress", count=done)
    left = timedelta(seconds=round(max(0, total - done) * seconds_each))
    return Message("batch.progress", count=done, total=total, left=left)
