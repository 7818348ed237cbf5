"""Which client wrote a transcript, told from its records and never from its name."""

import os
from pathlib import Path

from probant.errors import ProbantError
from probant.messages import Message
from probant.transcripts import claude_code, codex, mini_swe_agent, opencode
from probant.transcripts.events import Event, Step
from probant.transcripts.opencode_store import is_database, read_latest
from probant.transcripts.records import Records

_END_BYTES = 300_000
_READERS = (claude_code, codex, mini_swe_agent, opencode)


class UnknownFormat(ProbantError):
    """The file is no transcript."""


def read_any(path: Path, data: bytes | None = None) -> list[Event]:
    """`data` stands for the file's content, where that has been read from a pipe."""
    if data is None and is_database(path):
        return read_latest(path, Path.cwd())
    records = Records(path, data)
    only_result = False
    for record in records:
        if record.get("type") == "start" and "client" in record:
            return _read_own(path, data)
        for reader in _READERS:
            if reader.recognises(record):
                events: list[Event] = reader.read(records).events()
                return events
        only_result = record.get("type") == "result" and "session_id" in record
    raise UnknownFormat(Message("transcript.only_result" if only_result else "transcript.unknown", path=path))


def read_end(path: Path) -> list[Event] | None:
    """The last steps of a long transcript of JSON lines. None if it is short, or they cannot be read by themselves."""
    try:
        if not path.is_file() or path.stat().st_size < 4 * _END_BYTES:
            return None
        with path.open("rb") as file:
            opening = file.readline(_END_BYTES)
            file.seek(-_END_BYTES, os.SEEK_END)
            events = read_any(path, opening + file.read().partition(b"\n")[2])
    except (OSError, ProbantError):
        return None
    # A sub-agent's earlier steps would stand without the edits that followed them.
    first = next((n for n, event in enumerate(events) if isinstance(event, Step) and not event.agent), len(events))
    return [events[0], *events[first:]]


def _read_own(path: Path, data: bytes | None) -> list[Event]:
    from tempfile import TemporaryDirectory

    from probant.transcripts.own import read_own

    if data is None:
        return read_own(path)
    with TemporaryDirectory() as folder:
        Path(folder, path.name).write_bytes(data)
        return read_own(Path(folder, path.name))
