"""Checking a stream of cases on every core, in constant memory."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from queue import Empty, Queue
from threading import Thread

from probant.cases import BadCase, Case
from probant.errors import ModelError, ProbantError
from probant.messages import Message
from probant.pipeline import Checker
from probant.questions import read_answer
from probant.results import Result
from probant.sources.library import Library

# Enough cases under way that no core waits, even when each holds a single claim or waits for a chat model.
WINDOW = max(16, 4 * (os.cpu_count() or 1))
# Input that takes longer than this to come is not waited for while results are due.
PATIENCE_SECONDS = 0.02

Outcome = tuple[Case, Result] | BadCase
Wait = Callable[[], Result | BadCase]
Start = Callable[[Case], Wait]
"""Sets a case going, here or elsewhere, and gives a way to wait for it."""

_Started = tuple[Case, Wait] | BadCase
_Arrival = Case | BadCase | Exception | None


def check_cases(cases: Iterable[Case | BadCase], checker: Checker) -> Iterator[Outcome]:
    """Each case with its result, in input order, as soon as it is ready.

    A case that cannot be used becomes a BadCase, and the rest go on; ModelError ends the run.
    """
    return in_order(cases, partial(start_case, checker), WINDOW)


def start_case(checker: Checker, case: Case) -> Wait:
    """Read the case now, and judge it on the checker's threads."""
    try:
        answer = read_answer(case.report, Library.load(case.sources), case.question, '"report"')
        pending = answer.start(checker, case.id)
    except Exception as error:
        return partial(_failed, case, error)

    def wait() -> Result | BadCase:
        try:
            return pending.result()
        except Exception as error:
            return _failed(case, error)

    return wait


def in_order(cases: Iterable[Case | BadCase], start: Start, window: int) -> Iterator[Outcome]:
    """Keep `window` cases under way, and give their outcomes in input order.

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
        started.append(arrival if isinstance(arrival, BadCase) else (arrival, start(arrival)))
        if len(started) >= window:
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


def _finish(started: _Started) -> Outcome:
    if isinstance(started, BadCase):
        return started
    case, wait = started
    result = wait()
    return result if isinstance(result, BadCase) else (case, result)


def _failed(case: Case, error: Exception) -> BadCase:
    if isinstance(error, ModelError):
        raise error
    if isinstance(error, ProbantError):
        return BadCase(case.line, case.id, error.message)
    # A bug keeps its traceback, but must not stop a night's batch at the same case on every try.
    logging.getLogger(__name__).error("", exc_info=error)
    return BadCase(case.line, case.id, Message("cases.failed", cause=type(error).__name__))
