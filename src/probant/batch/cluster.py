"""A batch on Dask: one task a case. The scheduler gives the tasks of a lost worker to the others."""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from probant.batch import Wait
from probant.batch.workers import Workers, worker_check, worker_versions
from probant.cases import BadCase, Case
from probant.errors import ProbantError
from probant.messages import Message
from probant.results import Result
from probant.settings import Settings
from probant.version import __version__

CONNECT_SECONDS = 10
# Leaves work for machines that join later.
_SMALLEST_WINDOW = 128
_LOOK_EVERY_SECONDS = 5
_ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}")


@contextmanager
def on_cluster(settings: Settings, address: str, tell: Callable[[Message], None]) -> Iterator[Workers]:
    """Workers behind a running scheduler. No model is loaded in this process."""
    # Dask hangs as it exits after an address that it could not parse.
    if not _ADDRESS.fullmatch(address):
        raise ProbantError(Message("batch.bad_address", address=address or '""'))
    try:
        import distributed
    except ImportError as error:
        raise ProbantError(Message("batch.needs_dask")) from error
    # Dask logs a traceback for each failure that is put into one sentence here.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise ProbantError(Message("batch.no_scheduler", address=address)) from error
    with client:
        cluster = _Cluster(client, address, tell)
        try:
            versions = cluster.wait(cluster.submit(worker_versions, settings))
        except (ImportError, AttributeError, distributed.KilledWorker) as error:
            raise ProbantError(Message("batch.worker_version", version=__version__)) from error
        if versions.probant != __version__:
            raise ProbantError(Message("batch.worker_version", version=__version__))

        def start(case: Case) -> Wait:
            return partial(finish, case, cluster.submit(worker_check, settings, versions, case))

        def finish(case: Case, future: Any) -> Result | BadCase:
            try:
                outcome: Result | BadCase = cluster.wait(future)
            except distributed.KilledWorker:
                return BadCase(case.line, case.id, Message("cases.killed_workers"))
            return outcome

        yield Workers(versions, start, max(_SMALLEST_WINDOW, 4 * cluster.threads()))


class _Cluster:
    """Dask's client, with the loss of the scheduler and the lack of workers put into words."""

    def __init__(self, client: Any, address: str, tell: Callable[[Message], None]) -> None:
        self._client, self._address, self._tell = client, address, tell

    def submit(self, function: Callable[..., object], *arguments: object) -> Any:
        with self._connected():
            # Wrapped, so that Dask does not search a case's lists and texts for the keys of other tasks.
            return self._client.submit(partial(function, *arguments), pure=False)

    def wait(self, future: Any) -> Any:
        told = False
        with self._connected():
            while True:
                try:
                    return future.result(timeout=_LOOK_EVERY_SECONDS)
                except TimeoutError:
                    if not told and (told := not self.threads()):
                        self._tell(Message("batch.no_workers", address=self._address))

    def threads(self) -> int:
        with self._connected():
            return int(sum(self._client.nthreads().values()))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise ProbantError(Message("batch.scheduler_lost", address=self._address)) from error
