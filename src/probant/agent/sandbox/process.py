"""Running one process tree for a bounded time, keeping a bounded part of its output."""

import os
import secrets
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

KEPT_AT_EACH_END = 100_000
ENDLESS_OUTPUT = 200_000_000
_POLL_SECONDS = 0.05
_MARK = "PROBANT_COMMAND"

Stop = Literal["time", "output", "interrupted"]


@dataclass(frozen=True)
class Outcome:
    """How a command ended. `exit_code` is None if it was `stopped`. Standard error is mixed into `output`."""

    output: str
    exit_code: int | None
    stopped: Stop | None = None
    truncated: bool = False
    refused: tuple[str, ...] = ()
    """Protected files that the command created, which were set aside."""


@dataclass
class _Output:
    head: bytearray = field(default_factory=bytearray)
    tail: bytearray = field(default_factory=bytearray)
    size: int = 0

    def add(self, data: bytes) -> None:
        room = KEPT_AT_EACH_END - len(self.head)
        self.head += data[:room]
        self.tail += data[room:]
        del self.tail[:-KEPT_AT_EACH_END]
        self.size += len(data)

    @property
    def truncated(self) -> bool:
        return self.size > 2 * KEPT_AT_EACH_END

    def text(self) -> str:
        if not self.truncated:
            return (self.head + self.tail).decode(errors="replace")
        # Half a line can read as another figure: "12 failed" as "2 failed".
        head = self.head.rpartition(b"\n")[0] or self.head
        tail = self.tail.partition(b"\n")[2] or self.tail
        gap = f"\n[output truncated: {self.size - len(head) - len(tail)} bytes left out]\n"
        return head.decode(errors="replace") + gap + tail.decode(errors="replace")


def run_process(
    arguments: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    seconds: float,
    *,
    descriptors: Sequence[int] = (),
    interrupted: Callable[[], bool] = bool,
    contained: bool = False,
) -> Outcome:
    """Run to the end or to a limit, and leave no descendant. `contained` says that a PID namespace sees to that."""
    mark, deadline, output = secrets.token_hex(8), time.monotonic() + seconds, _Output()
    stopped: Stop | None = None
    # In a session of its own, it has no terminal to read or to type into.
    process = subprocess.Popen(
        arguments,
        cwd=folder,
        env={**environment, _MARK: mark},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=descriptors,
        start_new_session=True,
    )
    with process, selectors.DefaultSelector() as selector:
        assert process.stdout
        selector.register(process.stdout, selectors.EVENT_READ)

        def read(patience: float) -> bool:
            for key, _ in selector.select(patience):
                if data := os.read(key.fd, 1 << 16):
                    output.add(data)
                    return True
                selector.unregister(key.fd)
            return False

        try:
            while not stopped and process.poll() is None:
                if selector.get_map():
                    read(_POLL_SECONDS)
                else:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_POLL_SECONDS)
                if interrupted():
                    stopped = "interrupted"
                elif time.monotonic() > deadline:
                    stopped = "time"
                elif output.size > ENDLESS_OUTPUT:
                    stopped = "output"
        finally:
            if not contained:
                _kill_strays(process.pid, mark)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        last_read = time.monotonic() + 1
        while selector.get_map() and time.monotonic() < last_read:
            read(_POLL_SECONDS)
    # As a shell numbers a death by signal.
    code = process.returncode if process.returncode >= 0 else 128 - process.returncode
    return Outcome(output.text(), None if stopped else code, stopped, output.truncated)


def _kill_strays(session: int, mark: str) -> None:
    """Kill what left the process group: it is still in the session, or carries this command's mark."""
    import psutil

    born = psutil.Process().create_time()
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            other = psutil.Process(pid)
            if other.create_time() >= born and (os.getsid(pid) == session or other.environ().get(_MARK) == mark):
                for doomed in [other, *other.children(recursive=True)]:
                    with suppress(psutil.Error):
                        doomed.kill()
