"""Checking a stream of cases on every core, in constant memory."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from threading import Thread

from probant.cases import BadCase, Case
from probant.errors import ModelError, ProbantError
from probant.pipeline import Checker, Pending
from probant.results import Result
from probant.sources.library import Library

# Enough cases under way that no core waits, even when each holds a single claim.
WINDOW = 4 * (os.cpu_count() or 1)
# Input that takes longer than this to come is not waited for while results are due.
PATIENCE_SECONDS = 0.02

Outcome = tuple[Case, Result] | BadCase
_Started = tuple[Case, Pending] | BadCase
_Arrival = Case | BadCase | Exception | None


def check_cases(cases: Iterable[Case | BadCase], checker: Checker) -> Iterator[Outcome]:
    """Each case with its result, in input order, as soon as it is ready.

    A case that cannot be used becomes a BadCase, and the rest go on; ModelError ends the run.
    Cases are read on another thread, so a caller that waits for each result before it sends more is answered.
    """
    arrivals: Queue[_Arrival] = Queue(WINDOW)
    Thread(target=_read_ahead, args=(cases, arrivals), daemon=True).start()
    started: deque[_Started] = deque()
    while True:
        try:
            arrival = arrivals.get(timeout=PATIENCE_SECONDS if started else 1)
        except Empty:
            if started:
                yield _finish(started.popleft())
            continue
        if arrival is None or isinstance(arrival, Exception):
            break
        started.append(_start(arrival, checker))
        if len(started) >= WINDOW:
            yield _finish(started.popleft())
    yield from map(_finish, started)
    if arrival is not None:
        raise arrival


def _read_ahead(cases: Iterable[Case | BadCase], arrivals: Queue[_Arrival]) -> None:
    """Queue every case, then None, or the exception that ended the reading."""
    try:
        for case in cases:
            arrivals.put(case)
    except Exception as error:
        arrivals.put(error)
    else:
        arrivals.put(None)


def _start(case: Case | BadCase, checker: Checker) -> _Started:
    if isinstance(case, BadCase):
        return case
    try:
        return case, checker.submit(case.report, Library.load(case.sources), id=case.id, name='"report"')
    except ModelError:
        raise
    except ProbantError as error:
        return BadCase(case.line, case.id, error.message)


def _finish(started: _Started) -> Outcome:
    if isinstance(started, BadCase):
        return started
    case, pending = started
    return case, pending.result()
