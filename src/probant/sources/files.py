"""Files as sources: reading them, and giving each an id of its own."""

import hashlib
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from probant.decoding import decode, read_bytes, well_formed
from probant.errors import ProbantError
from probant.messages import Message
from probant.sources.document import Document
from probant.sources.documents import is_document
from probant.sources.folders import Entry, walk
from probant.sources.source import Source

MAX_FILE_BYTES = 50_000_000
MAX_DOCUMENT_BYTES = 200_000_000
"""Pictures are most of their weight."""
MAX_TOTAL_BYTES = 500_000_000
MAX_FILES = 50_000

# A few documents are extracted at once, so that a bad one is named even if nothing cites it.
_FEW_DOCUMENTS = 5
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
        total += 0 if isinstance(sources[-1], Document) else len(sources[-1].text)
        if total > MAX_TOTAL_BYTES:
            raise _too_much(entries[0].origin)
    documents = [source for source in sources if isinstance(source, Document)]
    for document in documents if len(documents) <= _FEW_DOCUMENTS else ():
        document.extract()
    return sources


def source_from_bytes(name: str, data: bytes) -> Source:
    """A source for a file's content, of any format. What cannot be read becomes a source with a `problem`."""
    names = Source(well_formed(name), "")
    if len(data) > _limit(name):
        return replace(names, problem=Message("source.oversized", path=names.id, megabytes=_limit(name) // 10**6))
    return with_content(names, data, lambda: data)


def with_content(names: Source, data: bytes, load: Callable[[], bytes]) -> Source:
    """`names` with the text of `data`. A document keeps no bytes, and gets them from `load` when it is needed."""
    name = names.origin or names.id
    names = replace(names, sha256=hashlib.sha256(data).hexdigest(), is_work=True)
    if is_document(name, data):
        return Document(names, load)
    text = decode(data)
    return replace(names, text=text or "", problem=Message("source.binary", path=name) if text is None else None)


def _limit(name: str) -> int:
    return MAX_DOCUMENT_BYTES if name.lower().endswith((".pdf", ".docx", ".pptx")) else MAX_FILE_BYTES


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
        data = read_bytes(path, _limit(path.name))
    except ProbantError as error:
        return replace(source, problem=error.message)
    if not path.is_file():  # A pipe cannot be read again.
        return with_content(source, data, lambda: data)
    return with_content(source, data, partial(_read_again, path.absolute(), zlib.crc32(data)))


def _read_again(path: Path, checksum: int) -> bytes:
    data = read_bytes(path, _limit(path.name))
    if zlib.crc32(data) != checksum:
        raise ProbantError(Message("document.changed", path=_printable(path.name)))
    return data
