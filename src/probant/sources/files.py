"""Files as sources: reading them, and giving each an id of its own."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from probant.decoding import decode, read_bytes
from probant.errors import ProbantError
from probant.messages import Message
from probant.sources.folders import Entry, walk
from probant.sources.source import Source

MAX_FILE_BYTES = 50_000_000
MAX_TOTAL_BYTES = 500_000_000
MAX_FILES = 50_000

Reader = Callable[[bytes], str | None]
"""A file's text, or None if it has none."""

# These can be all ASCII, but their bytes are not what a person reads in them.
_READERS: dict[str, Reader] = dict.fromkeys((".pdf", ".rtf"), lambda _: None)
_LABEL = re.compile(r"[A-Za-z]{0,6}[-_]?\d+")


def read_sources(paths: Iterable[str], exclude: Path | None) -> list[Source]:
    """One source for each file named or found in a named folder, however many times it is reached."""
    excluded = _identity(str(exclude)) if exclude else None
    files: dict[object, list[Entry]] = {}
    for path in paths:
        for entry in _entries(path):
            files.setdefault(entry if entry.problem else _identity(entry.origin), []).append(entry)
            if len(files) > MAX_FILES:
                raise _too_much(path)
    files.pop(excluded, None)
    sources: list[Source] = []
    total = 0
    for entries, id in zip(files.values(), _ids([entries[0] for entries in files.values()]), strict=True):
        sources.append(_read(entries, _printable(id)))
        total += len(sources[-1].text)
        if total > MAX_TOTAL_BYTES:
            raise _too_much(entries[0].origin)
    return sources


def _identity(path: str) -> object:
    """The same for every name of a file: through a link, or in another letter case on macOS."""
    try:
        status = Path(path).stat()
    except OSError:
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else Path(path).resolve()


def _printable(name: str) -> str:
    """A file's name need not be valid UTF-8, but results must be."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _too_much(path: str) -> ProbantError:
    return ProbantError(Message("source.too_much", path=path, files=MAX_FILES, megabytes=MAX_TOTAL_BYTES // 10**6))


def _entries(path: str) -> Iterator[Entry]:
    # Unlike pathlib's, these tests do not take "" for ".", nor raise on a text given in place of a path.
    if os.path.isdir(path):  # noqa: PTH112
        yield from walk(path)
    elif os.path.exists(path):  # noqa: PTH110
        yield Entry(path, PurePath(path).name)
    else:
        raise ProbantError(Message("source.missing", path=path or '""'))


def _ids(entries: list[Entry]) -> list[str]:
    """For each file, the first of its possible ids that no other file could have."""
    choices = [_possible_ids(entry) for entry in entries]
    claimed = Counter(id for ids in choices for id in set(ids))
    return [
        next((id for id in ids if claimed[id] == 1), PurePath(entry.origin).as_posix())
        for ids, entry in zip(choices, entries, strict=True)
    ]


def _possible_ids(entry: Entry) -> list[str]:
    """`s3.txt` is cited as `s3`, but `src/app.py` is clearer than `app`."""
    stem = entry.relative.rpartition(".")[0]
    paths = [entry.relative, PurePath(entry.origin).as_posix()]
    return [stem, *paths] if _LABEL.fullmatch(stem) else paths


def _read(entries: list[Entry], id: str) -> Source:
    """The source for a file that was reached by each of `entries`."""
    entry, path = entries[0], Path(entries[0].origin)
    paths = [name for origin, relative, _ in entries for name in (relative, origin, os.path.abspath(origin))]  # noqa: PTH100
    if not entry.problem:
        paths.append(os.path.realpath(path))
    source = Source(id, "", _printable(entry.origin), problem=entry.problem, paths=tuple(dict.fromkeys(paths)))
    if entry.problem:
        return source
    try:
        data = read_bytes(path, MAX_FILE_BYTES)
    except ProbantError as error:
        return replace(source, problem=error.message)
    text = _READERS.get(path.suffix.lower(), decode)(data)
    problem = Message("source.binary", path=source.origin) if text is None else None
    return replace(source, text=text or "", sha256=hashlib.sha256(data).hexdigest(), problem=problem)
