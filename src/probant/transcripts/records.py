"""A transcript's JSON records. Clients change their formats often, so a field of another type reads as absent."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from probant.decoding import decode, read_bytes, well_formed
from probant.errors import ProbantError
from probant.messages import Message

Json = dict[str, Any]

LARGEST_FILE = 1_000_000_000
_FIRST_VALUE = re.compile(rb'^(?:\{|\[\s*\{\s*")', re.MULTILINE)
_INDENTED_DOCUMENT = re.compile(rb'\{\r?\n\s+"(?:info|messages|trajectory_format)"')


class Records:
    """The objects of a file of JSON lines or of one JSON document, parsed as they are asked for."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        self.path = path
        self.damaged = False
        """A line before the last was begun and not finished."""
        data = read_bytes(path, LARGEST_FILE) if data is None else data
        # PowerShell's `>` writes UTF-16.
        self._data = (decode(data) or "").encode() if b"\0" in data[:4] else data.removeprefix(b"\xef\xbb\xbf")

    def __iter__(self) -> Iterator[Json]:
        # What a client printed on standard error may come first.
        first = _FIRST_VALUE.search(self._data)
        body = self._data[first.start() :] if first else self._data
        if _INDENTED_DOCUMENT.match(body) or body.startswith(b"["):
            if (document := _parse(body)) is not None:
                yield from tables(document) if isinstance(document, list) else [table(document)]
                return
            if body.startswith(b"{"):
                raise ProbantError(Message("transcript.cut_document", path=self.path))
        broken = False
        for line in io.BytesIO(body):
            if line.lstrip().startswith(b"{"):
                self.damaged |= broken
                record = _parse(line)
                broken = record is None
                yield table(record)


def _parse(data: bytes) -> object:
    try:
        return msgspec.json.decode(data)
    except (ValueError, RecursionError):
        pass
    # JavaScript cuts text in the middle of a surrogate pair, and Python writes NaN: msgspec takes neither.
    try:
        return json.loads(well_formed(json.dumps(json.loads(decode(data) or ""), ensure_ascii=False)))
    except (ValueError, RecursionError):
        return None


def parsed(source: str) -> Json:
    """The object that a text holds in JSON, if any."""
    return table(_parse(source.encode())) if source.lstrip().startswith("{") else {}


def field(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: object, *keys: str) -> str:
    # Not through `field`: this is most of the calls that reading makes.
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def number(value: object, *keys: str) -> int | None:
    found = field(value, *keys)
    return int(found) if type(found) is int or (type(found) is float and found.is_integer()) else None


def table(value: object, *keys: str) -> Json:
    return found if isinstance(found := field(value, *keys), dict) else {}


def tables(value: object, *keys: str) -> list[Json]:
    found = field(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def texts(value: object, *keys: str) -> list[str]:
    found = field(value, *keys)
    return [item for item in found if isinstance(item, str)] if isinstance(found, list) else []


def words(value: object, *keys: str) -> str:
    """A message's content, whether it is a string or a list of blocks."""
    return text(value, *keys) or "\n".join(filter(None, (text(block, "text") for block in tables(value, *keys))))
