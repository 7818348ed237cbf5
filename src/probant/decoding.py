"""Bytes and files as text."""

import re
from pathlib import Path

from probant.errors import ProbantError
from probant.messages import Message

# Left to choose among all code pages, charset-normalizer misreads most short French files.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# It also rejects what is "messy" for prose, as short tables and coloured logs are.
_ANY_MESS = 100.0
# One random byte in ten is such a character; a log may hold a stray one.
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_MOST_CONTROLS = 0.02
_SURROGATE = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str | None:
    """The text without its byte order mark, line ends untouched; None for binary data."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_ANY_MESS, preemptive_behaviour=False)
    # Its own ranking prefers "Â©" to "©" in one long English page out of a hundred.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        return None
    head = str(match)[:8000]
    return str(match) if len(_CONTROL.findall(head)) <= _MOST_CONTROLS * len(head) else None


def well_formed(text: str) -> str:
    """The text with U+FFFD for each half of a surrogate pair, which JSON can hold and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file or pipe of at most `limit` bytes, else a ProbantError."""
    try:
        if path.is_dir():
            raise ProbantError(Message("source.folder", path=path))
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise ProbantError(Message("source.missing", path=path)) from None
    except OSError as error:
        raise ProbantError(Message("source.unreadable", path=path, cause=error.strerror)) from None
    if len(data) > limit:
        raise ProbantError(Message("source.oversized", path=path, megabytes=f"{limit / 1e6:.3g}"))
    return data


def read_text(path: Path, limit: int) -> str:
    """The text of a file or pipe of at most `limit` bytes, else a ProbantError."""
    text = decode(read_bytes(path, limit))
    if text is None:
        raise ProbantError(Message("source.binary", path=path))
    return text
