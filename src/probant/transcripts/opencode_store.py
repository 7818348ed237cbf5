"""opencode's SQLite database, opened for reading only."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from probant.errors import ProbantError
from probant.messages import Message
from probant.transcripts.beside import head
from probant.transcripts.events import Event
from probant.transcripts.opencode import read_session
from probant.transcripts.records import Json, parsed

_Query = Callable[..., list[Any]]
_LATEST = """SELECT id, time_updated FROM session WHERE directory IN (?, ?) AND parent_id IS NULL
    ORDER BY time_updated DESC LIMIT 1"""


def is_database(path: Path) -> bool:
    return path.suffix == ".db" and head(path).startswith("SQLite format 3")


def last_used(database: Path, folder: Path) -> float | None:
    """When the latest session in `folder` was last written to, in seconds."""
    with _opened(database) as query:
        return next((time / 1000 for _, time in query(_LATEST, str(folder), folder.as_posix())), None)


def read_latest(database: Path, folder: Path) -> list[Event]:
    """The latest session in `folder`, or else in the nearest folder above it, with its sub-agents'."""
    with _opened(database) as query:
        for place in (folder, *folder.parents):
            for name, _ in query(_LATEST, str(place), place.as_posix()):
                return read_session(_export(query, name), partial(_export, query), database.parent).events()
    raise ProbantError(Message("transcript.none_here", folder=folder))


def _export(query: _Query, session_id: str) -> Json:
    """The session as `opencode export` would give it."""
    parts = defaultdict(list)
    for message_id, data in query("SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id", session_id):
        parts[message_id].append(parsed(data))
    rows = query("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id", session_id)
    messages = [{"info": parsed(data), "parts": parts[message_id]} for message_id, data in rows]
    for (directory,) in query("SELECT directory FROM session WHERE id = ?", session_id):
        return {"info": {"id": session_id, "directory": directory}, "messages": messages}
    return {}


@contextmanager
def _opened(database: Path) -> Iterator[_Query]:
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            yield lambda statement, *values: connection.execute(statement, values).fetchall()
    except sqlite3.Error as error:
        raise ProbantError(Message("transcript.bad_database", path=database, detail=error)) from None
