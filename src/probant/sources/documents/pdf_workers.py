"""Having PDFs read by other processes, one a core, which are kept for the next file."""

import atexit
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec

from probant.nli.cores import usable_cores
from probant.sources.documents.content import Unreadable
from probant.sources.documents.pdf_protocol import MAX_PAGES, Reply, Request, receive, send

_PAGES_WORTH_A_PROCESS = 100
_BYTES_WORTH_TWO_PROCESSES = 300_000

_idle: list[subprocess.Popen[bytes]] = []
_turns = threading.Semaphore(usable_cores())


def read_pages(data: bytes, most: int = MAX_PAGES) -> Reply:
    """The first pages, or all. A long file is shared among the cores."""
    if len(data) > _BYTES_WORTH_TWO_PROCESSES and most > _PAGES_WORTH_A_PROCESS and usable_cores() > 1:
        _idle.extend([_take(), _take()])  # The second starts while the first counts the pages.
    reply = _ask(Request(data, 0, min(most, 8)))
    first, last = len(reply.pages), min(most, reply.count)
    if first < last:
        share = max(_PAGES_WORTH_A_PROCESS, -((first - last) // usable_cores()))
        requests = [Request(data, start, min(start + share, last)) for start in range(first, last, share)]
        with ThreadPoolExecutor(len(requests)) as pool:
            reply.pages += [page for part in pool.map(_ask, requests) for page in part.pages]
    return reply


def _ask(request: Request) -> Reply:
    with _turns:
        worker, message = _take(), b""
        assert worker.stdin and worker.stdout
        try:
            with suppress(OSError):
                send(worker.stdin, request)
                message = receive(worker.stdout)
        finally:
            if message:
                _idle.append(worker)
            else:
                _stop(worker)
    reply = msgspec.msgpack.decode(message, type=Reply) if message else Reply(refusal="exhausts")
    if reply.refusal:
        raise Unreadable(reply.refusal, pages=MAX_PAGES)
    return reply


def _take() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (worker := _idle.pop()).poll() is not None:
            _stop(worker)
        return worker
    # -P: no module of the current folder, which may be someone else's project, is imported.
    command = [sys.executable, "-P", "-m", "probant.sources.documents.pdf_worker"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), worker:
        worker.kill()


@atexit.register
def _stop_all() -> None:
    while _idle:
        _stop(_idle.pop())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)  # Two processes must not talk to one worker.
