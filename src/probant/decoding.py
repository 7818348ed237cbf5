"""Bytes and files as text."""

from pathlib import Path

import charset_normalizer

from probant.errors import ProbantError
from probant.messages import Message

# Left to choose among all code pages, charset-normalizer misreads most short French files.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes) -> str | None:
    """The text without its byte order mark, line ends untouched; None for binary data."""
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    return None if match is None or "\0" in str(match) else str(match)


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
