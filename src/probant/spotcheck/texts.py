"""The text of a result's sources, which the result does not hold.

A result may come from anyone, so a path in it proves nothing: a text is used only if it has the recorded hash.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from probant.decoding import read_bytes
from probant.errors import ProbantError
from probant.results import SourceRecord
from probant.spotcheck.stored import Stored

if TYPE_CHECKING:
    from probant.cases.case import Row
    from probant.sources.source import Source

LARGEST_FILE = 500_000_000


class _Trail(msgspec.Struct):
    """What leads to the input: `transcript` in the result of an audit or a run, `path` in a batch's state."""

    transcript: str | None = None
    path: str | None = None


class Texts:
    """Finds a source among those that the user gave again, else in the file, cases or transcript that it came from."""

    def __init__(self, stored: Stored, given: Iterable["Source"] = ()) -> None:
        wanted = {record.sha256 for result in stored.results for record in result.sources} if given else ()
        self._by_digest = {source.sha256: source for source in given if source.sha256 and source.sha256 in wanted}
        self._stored = stored
        self._digests: dict[Path, str | None] = {}
        self._found: dict[SourceRecord, Source | None] = {}
        self._rows: dict[Path, list[Row]] = {}
        self._recalled: set[int] = set()
        # The check may have run here, in the result's folder, or above it, as with `-o out/result.json`.
        self._folders = list(dict.fromkeys([Path.cwd(), *stored.path.absolute().parents]))

    def source(self, record: SourceRecord) -> "Source | None":
        """The source as it was checked, if it can be had and read."""
        if record not in self._found:
            source = self._by_digest.get(record.sha256 or "") or self._reread(record) or self._recall(record)
            self._found[record] = source if source and not source.problem else None
        return self._found[record]

    def changed(self, record: SourceRecord) -> bool:
        """Whether the file is there with another content, and nowhere as it was checked."""
        if not record.sha256 or record.sha256 in self._by_digest:
            return False
        digests = set(map(self._digest, self._places(record.origin))) - {None}
        return bool(digests) and record.sha256 not in digests

    def _reread(self, record: SourceRecord) -> "Source | None":
        for path in self._places(record.origin):
            if record.sha256 and self._digest(path) == record.sha256:
                from probant.sources.library import Library

                with suppress(ProbantError):
                    return next((source for source in Library.load([path]) if source.sha256 == record.sha256), None)
        return None

    def _recall(self, record: SourceRecord) -> "Source | None":
        if not record.sha256 or record.origin:
            return None
        if (index := self._holders[record.sha256]) not in self._recalled:
            self._recalled.add(index)
            self._by_digest |= {source.sha256: source for source in self._inputs(index)}
        return self._by_digest.get(record.sha256)

    @cached_property
    def _holders(self) -> dict[str | None, int]:
        """For each hash, the index of a result that has it."""
        return {record.sha256: index for index, result in enumerate(self._stored.results) for record in result.sources}

    def _inputs(self, index: int) -> Iterator["Source"]:
        """The sources in a result's transcript, or in its case. Of a case file, no other case is parsed."""
        from probant.spotcheck.given import case_rows, row_sources, transcript_sources

        for path in self._files(_trail(self._stored.records[index]).transcript):
            with suppress(ProbantError):
                yield from transcript_sources(path)
        place = self._stored.places[index]
        for path in self._case_files:
            if path not in self._rows:
                self._rows[path] = case_rows(path)
            yield from row_sources(self._rows[path][place : place + 1])

    @cached_property
    def _case_files(self) -> list[Path]:
        with suppress(ProbantError):
            for state in self._files(f"{self._stored.path.resolve()}.state"):
                return self._files(_trail(read_bytes(state, LARGEST_FILE)).path)
        return []

    def _files(self, name: str | None) -> list[Path]:
        """Where an input may be, also if it was moved along with the result."""
        beside = self._places(name and name.replace("\\", "/").rpartition("/")[2])
        return [path for path in dict.fromkeys([*self._places(name), *beside]) if _size(path)]

    def _places(self, written: str | None) -> Iterator[Path]:
        # A check on Windows writes backslashes. Two in front name another machine, which is not ours to call.
        origin = (written or "").replace("\\", "/")
        if origin and not origin.startswith(("//", "/??/")):
            yield from dict.fromkeys(folder / origin for folder in self._folders)

    def _digest(self, path: Path) -> str | None:
        if path not in self._digests:
            self._digests[path] = None
            with suppress(OSError):
                if (size := _size(path)) is not None:
                    with path.open("rb") as file:
                        # No more than its stated size: some of the system's files claim none, and never end.
                        self._digests[path] = hashlib.sha256(file.read(size)).hexdigest()
        return self._digests[path]


def _size(path: Path) -> int | None:
    """None unless it is an ordinary file, within the limit."""
    with suppress(OSError, ValueError):
        if path.is_file() and (size := path.stat().st_size) <= LARGEST_FILE:
            return size
    return None


def _trail(data: bytes) -> _Trail:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(data, type=_Trail)
    return _Trail()
