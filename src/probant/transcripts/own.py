"""probant's own transcripts: one event a line, written as the run goes, so that a crash loses nothing."""

import hashlib
import json
import os
import re
import secrets
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, Self

import msgspec

from probant.decoding import read_text, well_formed
from probant.errors import ProbantError
from probant.llm.chat import json_object
from probant.messages import Message
from probant.state import state_root
from probant.transcripts.events import Event, Start

LARGEST_FILE = 1_000_000_000
_KNOWN_TYPES = ("start", "prompt", "speech", "step", "end")
_DECODER: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


def own_transcripts(folder: Path) -> list[Path]:
    """The runs whose workspace was `folder`, the latest first."""
    return sorted(_home(folder).glob("*.jsonl"), key=lambda path: (path.stat().st_mtime_ns, path), reverse=True)


def new_transcript_path(folder: Path) -> Path:
    """Where a run that starts now in the workspace `folder` is kept."""
    return _home(folder) / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}.jsonl"


def read_own(path: Path) -> list[Event]:
    """The events of a transcript, less those of unknown types and a half-written last line. Raises ProbantError."""
    events: list[Event] = []
    lines = re.split(r"\r\n?|\n", _text(path).rstrip())
    for number, line in enumerate(lines, 1):
        try:
            events += [_DECODER.decode(line)] if line.strip() else []
        except (ValueError, RecursionError):
            record = json_object(line)
            if record and record.get("type") == "start" and record.get("format", 1) != 1:
                raise ProbantError(Message("own.newer", path=path, format=record["format"])) from None
            if not events:
                break
            if record.get("type") in _KNOWN_TYPES if record else number < len(lines):
                raise ProbantError(Message("own.damaged", path=path, line=number)) from None
    if not events or not isinstance(events[0], Start):
        raise ProbantError(Message("own.foreign", path=path))
    return events


class Transcript:
    """A run's events, in memory and on disk. Safe to add to from several threads."""

    def __init__(self, path: Path, *, resume: bool = False, on_event: Callable[[Event], None] | None = None) -> None:
        """Make the file, readable by its owner alone, or go on with it. Raises ProbantError."""
        self.path = path
        self.events = read_own(path) if resume else []
        self._on_event = on_event
        self._lock = threading.RLock()
        try:
            self._file = self._reopen() if resume else self._create()
        except FileExistsError:
            raise ProbantError(Message("own.exists", path=path)) from None
        except BlockingIOError:
            raise ProbantError(Message("own.in_use", path=path)) from None
        except OSError as error:
            raise self._unwritable(error) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._file.close()
        if not self.events:
            self.path.unlink(missing_ok=True)

    def add(self, event: Event) -> Event:
        """Write the event, and return it as it will be read back."""
        try:
            line = msgspec.json.encode(event)
        except UnicodeEncodeError:
            line = well_formed(json.dumps(msgspec.to_builtins(event), ensure_ascii=False)).encode()
            event = _DECODER.decode(line)
        with self._lock:
            try:
                self._file.write(line + b"\n")
                self._file.flush()
            except OSError as error:
                raise self._unwritable(error) from None
            self.events.append(event)
            if self._on_event:
                self._on_event(event)
        return event

    def discard(self) -> None:
        """Forget a run that never began, so that it does not pass for the latest."""
        with self._lock:
            self.events.clear()
            self._file.seek(self._file.truncate(0))

    def _create(self) -> BinaryIO:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _claimed(open(self.path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)))

    def _reopen(self) -> BinaryIO:
        file = _claimed(self.path.open("r+b"))
        data = file.read()
        if b"\0" in data[:4]:
            file.close()
            raise ProbantError(Message("own.not_utf8", path=self.path))
        whole, newline, last = data.rstrip().rpartition(b"\n")
        if newline and not json_object(last):
            file.seek(file.truncate(len(whole) + 1))
        elif not data.endswith(b"\n"):
            file.write(b"\n")
        return file

    def _unwritable(self, error: OSError) -> ProbantError:
        return ProbantError(Message("own.unwritable", path=self.path, detail=error.strerror))


def _home(folder: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()
    return state_root() / "transcripts" / digest[:16]


def _text(path: Path) -> str:
    """A line may be cut in the middle of a character, which must not make the rest pass for another encoding."""
    try:
        with path.open("rb") as file:
            if path.is_file() and path.stat().st_size <= LARGEST_FILE and file.read(8) == b'{"type":':
                return '{"type":' + file.read().decode(errors="replace")
    except OSError:
        pass
    return read_text(path, LARGEST_FILE)


def _claimed(file: BinaryIO) -> BinaryIO:
    """Two runs that wrote to one file would garble each other's turns."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise
    return file
