"""Which client wrote a transcript, told from its records and never from its name."""

from pathlib import Path

from probant.errors import ProbantError
from probant.messages import Message
from probant.transcripts import claude_code, codex, mini_swe_agent, opencode
from probant.transcripts.events import Event
from probant.transcripts.opencode_store import is_database, read_latest
from probant.transcripts.records import Records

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


def _read_own(path: Path, data: bytes | None) -> list[Event]:
    from tempfile import TemporaryDirectory

    from probant.transcripts.own import read_own

    if data is None:
        return read_own(path)
    with TemporaryDirectory() as folder:
        Path(folder, path.name).write_bytes(data)
        return read_own(Path(folder, path.name))
