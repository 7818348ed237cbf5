"""Where a batch's cases are checked: on this process's threads, in other processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from typing import NamedTuple

from probant.batch import WINDOW, Start, start_case
from probant.cases import BadCase, Case
from probant.errors import ModelError, ProbantError
from probant.messages import Message
from probant.nli import usable_cores
from probant.pipeline import Checker
from probant.results import Result, Versions
from probant.settings import Settings

# Starting processes costs about as much as this many cases without a reviewer.
PROCESSES_FROM = 500

_opening = threading.Lock()


class Workers(NamedTuple):
    """What makes the results, how to start a case, and how many to keep under way."""

    versions: Versions
    start: Start
    window: int


def open_workers(
    settings: Settings, cases: int | None, scheduler: str | None, tell: Callable[[Message], None]
) -> AbstractContextManager[Workers]:
    """The best place for that many cases."""
    if scheduler is not None:
        from probant.batch.cluster import on_cluster

        return on_cluster(settings, scheduler, tell)
    # The model frees the interpreter's lock, so threads share one copy of it. The program's checks do not.
    if settings.reviewer == "none" and (cases or 0) >= PROCESSES_FROM and usable_cores() > 1:
        return _in_processes(settings)
    return _in_threads(settings)


def worker_versions(settings: Settings) -> Versions:
    """Run on a worker: what its results are made by."""
    with _opening:
        return _checker(settings).versions


def worker_check(settings: Settings, versions: Versions, case: Case) -> Result | BadCase:
    """Run on a worker, which keeps one checker for all its tasks. It must have the same `versions` as the others."""
    if (own := worker_versions(settings)) != versions:
        raise ModelError(Message("batch.workers_differ", one=versions, other=own))
    return start_case(_checker(settings), case)()


@cache
def _checker(settings: Settings) -> Checker:
    return Checker(settings)


@contextmanager
def _in_threads(settings: Settings) -> Iterator[Workers]:
    with Checker(settings) as checker:
        yield Workers(checker.versions, partial(start_case, checker), WINDOW)


@contextmanager
def _in_processes(settings: Settings) -> Iterator[Workers]:
    versions = worker_versions(settings)
    # Windows cannot wait for more than 61 processes.
    pool = ProcessPoolExecutor(min(usable_cores(), 61), multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield Workers(versions, lambda case: pool.submit(worker_check, settings, versions, case).result, WINDOW)
    except BrokenExecutor as error:
        raise ProbantError(Message("batch.process_died")) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
