"""A result file that a later run can continue.

Results are appended one a line, so the file itself says how far a run got. `FILE.state` says what it is a run of.
"""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, Literal

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from probant.batch.records import Record, parse_record
from probant.cases import BadCase, Case
from probant.decoding import well_formed
from probant.errors import ProbantError
from probant.messages import Message
from probant.render.plain import json_text
from probant.results import Versions
from probant.settings import Settings

# These change no verdict, or count by their content through the versions.
_NOT_COMPARED = ("timeout", "record", "calibration", "local_model")
_SYNC_EVERY_SECONDS = 5


class State(Struct, kw_only=True):
    """What a result file was made from. `cases` is the input's SHA-256, or null for a pipe; `review` follows `path`."""

    format: Literal[1] = 1
    cases: str | None
    settings: dict[str, Any]
    path: str | None = None

    @classmethod
    def of(cls, path: Path, digest: str | None, settings: Settings, versions: Versions) -> "State":
        values = msgspec.json.decode(msgspec.json.encode(settings))
        if settings.base_url:  # It may hold a password.
            values["base_url"] = hashlib.sha256(settings.base_url.encode()).hexdigest()[:12]
        compared = {key: value for key, value in values.items() if key not in _NOT_COMPARED}
        return cls(cases=digest, settings=compared | msgspec.to_builtins(versions), path=well_formed(str(path)))


class ResultFile:
    """Nothing on disk changes until the first result is added."""

    def __init__(self, path: Path, state: State, overwrite: bool, closing: ExitStack) -> None:
        self._path, self._state, self._closing = path, state, closing
        self._state_path = Path(f"{path.resolve()}.state")
        self._continues = not overwrite and path.exists() and path.stat().st_size > 0
        self._kept_bytes = 0
        self._file: BinaryIO | None = None
        self._synced = time.monotonic()
        if self._continues and (obstacle := self._obstacle()):
            raise ProbantError(obstacle)

    def earlier(self, cases: Iterator[Case | BadCase]) -> Iterator[Record]:
        """The records of an earlier run, taking from `cases` the one that each answers."""
        if not self._continues:
            return
        with self._path.open("rb") as file:
            for number, line in enumerate(file, 1):
                record = parse_record(line) if line.endswith(b"\n") else None
                # A kill can cut the last line short, which is then done again.
                if record is None and not file.peek(1):
                    self._open()
                    return
                if record is None or (case := next(cases, None)) is None or case.id != record.id:
                    raise ProbantError(Message("batch.edited", path=self._path, line=number))
                self._kept_bytes += len(line)
                yield record

    def add(self, record: Record) -> None:
        """Append a record, where it survives a kill at once and a power cut within seconds."""
        file = self._file or self._open()
        file.write(json_text(record).encode() + b"\n")
        file.flush()
        if time.monotonic() > self._synced + _SYNC_EVERY_SECONDS:
            os.fsync(file.fileno())
            self._synced = time.monotonic()

    def _open(self) -> BinaryIO:
        self._file = self._closing.enter_context(self._path.open("ab"))
        # In this order, old results never stand beside a new state.
        self._file.truncate(self._kept_bytes)
        if not self._continues:
            with self._state_path.open("wb") as file:
                file.write(msgspec.json.encode(self._state) + b"\n")
                file.flush()
                os.fsync(file.fileno())
        return self._file

    def _obstacle(self) -> Message | None:
        try:
            saved = msgspec.json.decode(self._state_path.read_bytes(), type=State)
        except (FileNotFoundError, ValueError, msgspec.DecodeError):
            return Message("batch.exists", path=self._path)
        if saved.cases is None or self._state.cases is None:
            return Message("batch.from_pipe", path=self._path)
        if saved.cases != self._state.cases:
            return Message("batch.input_changed", path=self._path)
        before, now = saved.settings, self._state.settings
        changes = [
            f"{key}: {json_text(before.get(key))} → {json_text(now.get(key))}"
            for key in before | now
            if before.get(key) != now.get(key)
        ]
        return Message("batch.settings_changed", path=self._path, changes=", ".join(changes)) if changes else None


def holds_results(path: Path) -> bool:
    """Whether a batch wrote its results in that file."""
    with suppress(OSError):
        if path.is_file() and Path(f"{path.resolve()}.state").exists():
            with path.open("rb") as file:
                return file.read(1) == b"{"
    return False


@contextmanager
def open_results(path: Path, state: State, *, overwrite: bool) -> Iterator[ResultFile]:
    """Raises ProbantError if `path` holds something that this run cannot continue, or another run is writing it."""
    lock = FileLock(f"{path.resolve()}.lock", blocking=False)
    try:
        # The lock would make the missing folder.
        path.resolve().parent.stat()
        with lock, ExitStack() as closing:
            closing.callback(_remove, Path(lock.lock_file))
            yield ResultFile(path, state, overwrite, closing)
    except Timeout as error:
        raise ProbantError(Message("batch.in_use", path=path)) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ProbantError(Message("cli.cannot_write", path=path, detail=error.strerror)) from error


def _remove(lock: Path) -> None:
    # Windows refuses while the file is open, and filelock removes it there.
    with suppress(OSError):
        lock.unlink()
